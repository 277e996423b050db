#include "http/listener.h"

#include "http/address.h"

#include <errno.h>
#include <stdio.h>
#include <systemd/sd-daemon.h>
#include <uv.h>

static bool fail_by_errno(struct md_error *error)
{
    return md_fail(error, MD_IMPOSSIBLE, "%s", uv_strerror(uv_translate_sys_error(errno)));
}

static bool open_new(const char *text, int *listener, struct md_error *error)
{
    struct sockaddr_storage address;
    address_parse(text, &address);
    *listener = socket(address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return (*listener >= 0 &&
            setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
            bind(*listener, (struct sockaddr *)&address, sizeof address) == 0 &&
            listen(*listener, SOMAXCONN) == 0) ||
           fail_by_errno(error);
}

static bool describe(struct listener *listener, struct md_error *error)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[64], port[8];
    if (getsockname(listener->socket, (struct sockaddr *)&address, &size) != 0 ||
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return fail_by_errno(error);
    snprintf(listener->address, sizeof listener->address,
             address.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    listener->loopback = address_is_loopback(&address);
    return true;
}

bool listener_open(const char *address, struct listener *listener, struct md_error *error)
{
    int passed = sd_listen_fds(true);
    listener->socket = passed > 0 ? SD_LISTEN_FDS_START : -1;
    if (passed > 1 ||
        (passed > 0 && sd_is_socket_inet(listener->socket, AF_UNSPEC, SOCK_STREAM, true, 0) <= 0))
        return md_fail(error, MD_MALFORMED,
                       "the socket unit must have one ListenStream, of TCP, and Accept=no");
    return ((passed > 0 || open_new(address, &listener->socket, error)) &&
            describe(listener, error)) ||
           md_fail_in(error, "cannot listen on %s", address);
}
