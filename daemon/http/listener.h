/* The listening socket: the one that systemd passed, or else a new one. */
#pragma once

#include "base/error.h"

#include <netdb.h>

struct listener {
    int socket; /* or -1 */
    bool loopback;
    char address[96]; /* HOST:PORT, with the port that was really taken */
};

/* `address` is one that address_parse takes. */
bool listener_open(const char *address, struct listener *listener, struct md_error *error);
