#include "api/daemon.h"

#include "api/client.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct daemon motiond;

void pause_briefly(void)
{
    usleep(10000);
}

const char *in_folder(const char *name)
{
    return text_of("%s/%s", motiond.folder, name);
}

const char *daemon_log(void)
{
    return read_file(in_folder("log")).data;
}

void await_log(const char *part)
{
    for (int i = 0; i < PATIENCE && !strstr(daemon_log(), part); i++)
        pause_briefly();
    assert_contains(daemon_log(), part);
}

off_t file_size(const char *name)
{
    struct stat status;
    check(stat(in_folder(name), &status) == 0);
    return status.st_size;
}

/* In the child. Descriptor 3 is where systemd puts a socket. */
static void prepare_environment(void)
{
    for (size_t i = 0; motiond.environment && motiond.environment[i]; i++)
        putenv((char *)motiond.environment[i]);
    if (motiond.listener && dup2(motiond.listener, 3) == 3 && fcntl(3, F_SETFD, 0) == 0) {
        setenv("LISTEN_FDS", "1", true);
        setenv("LISTEN_PID", text_of("%d", getpid()), true);
    }
}

static pid_t spawn(const char *program, const char *const *arguments, const char *output)
{
    const char *all[16] = {program};
    for (size_t i = 0; arguments[i]; i++)
        all[i + 1] = arguments[i];
    int file = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    pid_t pid = fork();
    check(file >= 0 && pid >= 0);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0 &&
            chdir(motiond.folder) == 0) {
            prepare_environment();
            execvp(program, (char *const *)all);
        }
        _exit(127);
    }
    close(file);
    return pid;
}

static int await_exit(pid_t pid)
{
    int status = 0;
    for (int i = 0; waitpid(pid, &status, WNOHANG) == 0; i++) {
        if (i == PATIENCE)
            kill(pid, SIGKILL);
        pause_briefly();
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int run_motiond(const char *const *arguments, const char **output)
{
    int status = await_exit(spawn(MOTIOND, arguments, in_folder("output")));
    *output = read_file(in_folder("output")).data;
    return status;
}

const char *expect_run(int status, const char *part, const char *const *arguments)
{
    const char *output;
    int ended = run_motiond(arguments, &output);
    if (ended != status)
        fail_with("motiond %s ended with %d, and not %d: %s\n", *arguments, ended, status, output);
    assert_contains(output, part);
    return output;
}

const char *expect_script(const char *script)
{
    script = text_of("export MOTIOND_URL=http://127.0.0.1:%u MOTIOND_TOKEN=%s no_proxy='*' "
                     "PYTHONDONTWRITEBYTECODE=1\n%s",
                     motiond.port, motiond.token ? motiond.token : "", script);
    int status = await_exit(spawn("bash", (const char *[]){"-eo", "pipefail", "-c", script, NULL},
                                  in_folder("output")));
    const char *output = read_file(in_folder("output")).data;
    if (status != 0)
        fail_with("a script ended with %d: %s\n", status, output);
    return output;
}

const char *new_token(const char *name, const char *role)
{
    const char *line = RUN(0, "motiond_", "token", "create", name, "--role", role, OWN_DATABASE);
    return text_of("%.*s", (int)strcspn(line, "\n"), line);
}

void daemon_start(void)
{
    motiond.pid = spawn(MOTIOND,
                        (const char *[]){"serve", "--listen", "127.0.0.1:0", OWN_DATABASE,
                                         motiond.config ? "--config" : NULL, motiond.config, NULL},
                        in_folder("log"));
    await_log("listening on http");
    motiond.port = (unsigned)strtoul(strchr(strstr(daemon_log(), "://") + 1, ':') + 1, NULL, 10);
}

int listen_on(in_addr_t host)
{
    struct sockaddr_in address = {AF_INET, 0, {htonl(host)}, {0}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    check(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
          listen(listener, 16) == 0);
    return listener;
}

int daemon_stop(int signal_number)
{
    check(motiond.pid > 0);
    kill(motiond.pid, signal_number);
    int status = await_exit(motiond.pid);
    motiond.pid = 0;
    disconnect();
    return status;
}

void daemon_freeze(void)
{
    kill(motiond.pid, SIGSTOP);
    check(waitpid(motiond.pid, NULL, WUNTRACED) == motiond.pid);
}

void daemon_crash(void)
{
    daemon_stop(SIGKILL);
    daemon_start();
}

void restart_with(const char *settings)
{
    assert_int_equal(daemon_stop(SIGTERM), 0);
    motiond.config = in_folder("test.conf");
    write_file(motiond.config, settings);
    daemon_start();
}

void restart_with_shim(void)
{
    static const char *const preload[] = {"LD_PRELOAD=" BUILD_DIR "/tests/faults/shim.so",
                                          "ASAN_OPTIONS=verify_asan_link_order=0", NULL};
    assert_int_equal(daemon_stop(SIGTERM), 0);
    motiond.environment = preload;
    daemon_start();
}

void set_fault(const char *name, long value)
{
    check(symlink(text_of("%ld", value), in_folder("next-fault")) == 0);
    check(rename(in_folder("next-fault"), in_folder(text_of("fault-%s", name))) == 0);
}

int daemon_setup(void **state)
{
    (void)state;
    const char *temporary = getenv("TMPDIR");
    motiond = (struct daemon){0};
    snprintf(motiond.folder, sizeof motiond.folder, "%s/motiond-test-XXXXXX",
             temporary ? temporary : "/tmp");
    check(mkdtemp(motiond.folder));
    daemon_start();
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int daemon_teardown(void **state)
{
    int status = motiond.pid ? daemon_stop(SIGTERM) : 0;
    if (status != 0)
        fprintf(stderr, "the daemon ended with %d:\n%s\n", status, daemon_log());
    if (motiond.listener)
        close(motiond.listener);
    nftw(motiond.folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    release_test_memory(state);
    return status;
}

sqlite3 *open_database(void)
{
    sqlite3 *db;
    check(sqlite3_open_v2(in_folder("motiond.db"), &db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK);
    sqlite3_busy_timeout(db, 10000);
    return db;
}

static int append_row(void *context, int count, char **values, char **names)
{
    (void)names;
    const char **text = context;
    for (int i = 0; i < count; i++)
        *text = text_of("%s%s%s", *text,
                        i        ? "|"
                        : **text ? " "
                                 : "",
                        values[i] ? values[i] : "NULL");
    return 0;
}

const char *query(const char *sql)
{
    const char *text = "";
    sqlite3 *db = open_database();
    if (sqlite3_exec(db, sql, append_row, (void *)&text, NULL) != SQLITE_OK)
        fail_with("%s\n", sqlite3_errmsg(db));
    sqlite3_close(db);
    return text;
}

void await_query(const char *sql, const char *wanted)
{
    for (int i = 0; i < PATIENCE && strcmp(query(sql), wanted) != 0; i++)
        pause_briefly();
    assert_string_equal(query(sql), wanted);
}
