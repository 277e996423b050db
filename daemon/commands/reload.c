#include "commands/reload.h"

#include "util/log.h"

#include <systemd/sd-daemon.h>

static void read_settings(uv_work_t *work)
{
    struct reload *reload = OWNER(work, struct reload, work);
    reload->valid = config_load(&reload->next, &reload->options, &reload->error) &&
                    config_check_reload(reload->config, &reload->next, &reload->error) &&
                    config_prepare(&reload->next, &reload->identity, &reload->error);
}

static void take_settings(uv_work_t *work, int status)
{
    (void)status;
    struct reload *reload = OWNER(work, struct reload, work);
    reload->running = false;
    if (reload->abandoned) {
        identity_release(reload->identity);
        return;
    }
    if (reload->valid) {
        *reload->config = reload->next;
        reload->apply(reload, reload->identity);
        log_at(LOG_INFO, "the settings are reloaded");
    } else {
        log_line("the settings stay as they were: %s", reload->error.detail);
    }
    sd_notify(false, "READY=1");
    if (reload->again)
        reload_begin(reload, work->loop);
}

void reload_begin(struct reload *reload, uv_loop_t *loop)
{
    reload->again = reload->running; /* the file may have changed since it was read */
    if (reload->running || reload->abandoned)
        return;
    reload->running = true;
    reload->identity = NULL;
    sd_notify(false, "RELOADING=1");
    uv_queue_work(loop, &reload->work, read_settings, take_settings);
}
