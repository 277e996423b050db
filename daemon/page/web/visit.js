/* One stay at one address of the page. Its work ends when the user moves on. */

/** @typedef {(visit: Visit, name: string, query: URLSearchParams) => Promise<void>} View */

export class Visit {
  /**
   * @param {HTMLElement} main
   * @param {(errors: Error[]) => void} onTrouble It gets those of the tasks whose last run failed.
   */
  constructor(main, onTrouble) {
    this.main = main;
    this.onTrouble = onTrouble;
    this.over = false;
    /** @type {Map<Function, Error>} */
    this.errors = new Map();
    /** @type {ResizeObserver[]} */
    this.observers = [];
  }

  end() {
    this.over = true;
    for (const observer of this.observers) observer.disconnect();
  }

  /** @param {import("./dom.js").Child[]} children They start with a heading. */
  show(...children) {
    if (this.over) return;
    this.main.replaceChildren(...children.flatMap((child) => child || []));
    const title = /** @type {HTMLElement} */ (this.main.querySelector("h1"));
    document.title = `${title.textContent} · motiond`;
    title.focus();
  }

  /** @param {string} address Takes this one's place in the browser's history. */
  forward(address) {
    if (!this.over) location.replace(address);
  }

  /**
   * Makes work run one at a time. However often it is asked for meanwhile, it runs once more.
   * @param {() => Promise<unknown>} work
   * @returns {() => Promise<void>} It never fails.
   */
  task(work) {
    let last = Promise.resolve();
    let waiting = false;
    const run = async () => {
      waiting = false;
      if (this.over) return;
      await work().then(() => this.errors.delete(work), (error) => this.errors.set(work, error));
      if (!this.over) this.onTrouble([...this.errors.values()]);
    };
    return () => {
      if (!waiting) last = last.then(run);
      waiting = true;
      return last;
    };
  }

  /**
   * Rests at least three times as long as the task took, so that a busy daemon is asked less often.
   * @param {number} milliseconds
   * @param {() => Promise<void>} task
   */
  async every(milliseconds, task) {
    while (!this.over) {
      const start = performance.now();
      if (!document.hidden) await task();
      const rest = Math.max(this.errors.size ? 1000 : milliseconds, 3 * (performance.now() - start));
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
  }

  /**
   * Calls back once the element has a width, and whenever that changes.
   * @param {HTMLElement} element
   * @param {() => unknown} callback
   */
  onWidth(element, callback) {
    let width = 0;
    const observer = new ResizeObserver(() => {
      if (element.clientWidth && element.clientWidth !== width) callback();
      width = element.clientWidth;
    });
    observer.observe(element);
    this.observers.push(observer);
  }
}
