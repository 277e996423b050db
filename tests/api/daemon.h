/* The real daemon as a child process, on a free loopback port, with a database in a new folder. */
#pragma once

#include "support/check.h"

#include <netinet/in.h>
#include <sqlite3.h>
#include <sys/types.h>

struct daemon {
    char folder[256];
    pid_t pid; /* 0 while it is not running */
    unsigned port;
    const char *config;             /* a file for the next start, or NULL */
    const char *const *environment; /* more NAME=VALUE for the next start, up to a NULL; or NULL */
    int listener;                   /* a socket to pass as systemd does, or 0 */
    const char *token;              /* that requests bear, or NULL */
    const char *trusted;            /* the certificate to expect over HTTPS; NULL for HTTP */
};
extern struct daemon motiond;

/* Arguments that keep a command away from the settings of an installed motiond. */
#define OWN_DATABASE "--db", "motiond.db"

/* The teardown fails unless the daemon stops cleanly, which under sanitizers means with no leak. */
int daemon_setup(void **state);
int daemon_teardown(void **state);

void daemon_start(void);

/* Returns its exit status, or 128 plus the signal that ended it. */
int daemon_stop(int signal_number);

/* A socket on a free port of that IPv4 address, for motiond.listener. The teardown closes it. */
int listen_on(in_addr_t host);

/* Returns once it has stopped in its tracks. SIGCONT lets it go on. */
void daemon_freeze(void);

/* Kills it with no warning, and starts it again. */
void daemon_crash(void);

/* Stops it cleanly, and starts it with this text as its file of settings, motiond.config. */
void restart_with(const char *settings);

/* Starts it again with tests/faults/shim.c, which set_fault then directs. A value of 0 ends one. */
void restart_with_shim(void);
void set_fault(const char *name, long value);

const char *in_folder(const char *name);
const char *daemon_log(void);

void await_log(const char *part);

/* Runs the program to its end, with arguments that end with NULL. Returns its status and output. */
int run_motiond(const char *const *arguments, const char **output);

/* Fails the test unless the program, with those arguments, ends so and prints that part. */
const char *expect_run(int status, const char *part, const char *const *arguments);
#define RUN(status, part, ...) expect_run(status, part, (const char *[]){__VA_ARGS__, NULL})

/* Runs it in bash, with $MOTIOND_URL and $MOTIOND_TOKEN. It must succeed. Returns its output. */
const char *expect_script(const char *script);

/* By the command line. */
const char *new_token(const char *name, const char *role);

/* An outside connection, as an operator's would be. */
sqlite3 *open_database(void);

/* The rows, with | between columns and a space between rows. */
const char *query(const char *sql);

/* Polls, for what the daemon writes a moment after its reply. */
void await_query(const char *sql, const char *wanted);

off_t file_size(const char *name);

void pause_briefly(void);

/* Before a wait fails: in seconds, and in pauses. It allows for a sanitizer on a crowded machine.
 */
enum { PATIENT_SECONDS = 300, PATIENCE = 100 * PATIENT_SECONDS };
