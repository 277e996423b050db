/* Writes one line to standard error. Control characters in it become question marks. */
#pragma once

#include <syslog.h>

/* `priority` is syslog's. The journal is told it, and adds the program's name itself. */
void log_at(int priority, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For something that went wrong. */
#define log_line(...) log_at(LOG_ERR, __VA_ARGS__)
