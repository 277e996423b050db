/* The real daemon as a child process, on a free loopback port, with a database in a new folder. */
#pragma once

#include "support/check.h"

#include <sqlite3.h>
#include <sys/types.h>

struct daemon {
    char folder[256];
    pid_t pid; /* 0 while it is not running */
    unsigned port;
    const char *config; /* a file for the next start, or NULL */
};
extern struct daemon motiond;

/* The teardown fails unless the daemon stops cleanly, which under sanitizers means with no leak. */
int daemon_setup(void **state);
int daemon_teardown(void **state);

void daemon_start(void);

/* Returns its exit status, or 128 plus the signal that ended it. */
int daemon_stop(int signal_number);

/* Kills it with no warning, and starts it again. */
void daemon_crash(void);

const char *in_folder(const char *name);
const char *daemon_log(void);

/* Runs the program to its end, with arguments that end with NULL. Returns its status and output. */
int run_motiond(const char *const *arguments, const char **output);

/* An outside connection, as an operator's would be. */
sqlite3 *open_database(void);

/* The rows, with | between columns and a space between rows. */
const char *query(const char *sql);

/* Polls, for what the daemon writes a moment after its reply. */
void await_query(const char *sql, const char *wanted);

void pause_briefly(void);
enum { PATIENCE = 2000 }; /* pauses, before a wait fails */
