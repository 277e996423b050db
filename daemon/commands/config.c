#include "commands/config.h"

#include "http/address.h"
#include "util/words.h"

#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static const char installed_file[] = SYSCONFDIR "/motiond/motiond.conf";

enum key { LISTEN, DB, TLS_CERTIFICATE, TLS_KEY, PLAIN_HTTP, DAYS, MEGABYTES, CONNECTIONS, STALL };

static const char *const keys[SETTING_COUNT + 1] = {
    "listen",       "db",           "tls_certificate",   "tls_key",
    "plain_http",   "history_days", "history_megabytes", "max_connections",
    "stall_seconds"};

const char *const config_option_names[1 + SETTING_COUNT + 1] = {
    "config=",          "listen=",       "db=",           "tls-certificate=",
    "tls-key=",         "plain-http",    "history-days=", "history-megabytes=",
    "max-connections=", "stall-seconds="};

static const struct config defaults = {
    .listen = "127.0.0.1:8470",
    .database = "motiond.db",
    .retention = {.days = 30, .megabytes = 2048},
    .peers = {.connections = MAX_CONNECTIONS, .stall_seconds = 10}};

/* A relative path starts at the folder of `file`, so that every command finds the same one. */
static bool set_path(char path[PATH_MAX], const char *value, const char *file,
                     struct md_error *error)
{
    const char *slash = file && *value != '/' ? strrchr(file, '/') : NULL;
    int size = snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - file) : 0,
                        slash ? file : "", value);
    return (*value && size < PATH_MAX) ||
           md_fail(error, MD_MALFORMED, "give a path of under %d bytes", PATH_MAX);
}

static bool set_address(char text[PATH_MAX], const char *value, struct md_error *error)
{
    struct sockaddr_storage address;
    const char *colon = strrchr(value, ':');
    snprintf(text, PATH_MAX, "%s", value);
    return (colon && !strchr(colon, ']') && address_parse(text, &address)) ||
           md_fail(error, MD_MALFORMED,
                   "\"%.80s\" must be an address and a port, such as 127.0.0.1:8470 or [::1]:8470",
                   value);
}

static bool set_count(int64_t *count, int64_t least, int64_t most, const char *value,
                      struct md_error *error)
{
    *count = strtoll(value, NULL, 10);
    return (*count >= least && *count <= most && !value[strspn(value, "0123456789")]) ||
           md_fail(error, MD_MALFORMED,
                   "\"%.80s\" must be a whole number from %lld to %lld, in plain digits", value,
                   (long long)least, (long long)most);
}

static bool set_switch(bool *on, const char *value, struct md_error *error)
{
    *on = strcasecmp(value, "yes") == 0 || strcasecmp(value, "true") == 0;
    return *on || strcasecmp(value, "no") == 0 || strcasecmp(value, "false") == 0 ||
           md_fail(error, MD_MALFORMED, "\"%.80s\" must be yes or no", value);
}

static bool set_value(struct config *config, enum key key, const char *value, const char *file,
                      struct md_error *error)
{
    switch (key) {
    case LISTEN:
        return set_address(config->listen, value, error);
    case DB:
        return set_path(config->database, value, file, error);
    case TLS_CERTIFICATE:
        return set_path(config->tls_certificate, value, file, error);
    case TLS_KEY:
        return set_path(config->tls_key, value, file, error);
    case PLAIN_HTTP:
        return set_switch(&config->plain_http, value, error);
    case DAYS:
        return set_count(&config->retention.days, 1, 100000, value, error);
    case MEGABYTES:
        return set_count(&config->retention.megabytes, 32, 100000000, value, error);
    case CONNECTIONS:
        return set_count(&config->peers.connections, 1, MAX_CONNECTIONS, value, error);
    default:
        return set_count(&config->peers.stall_seconds, 1, IDLE_SECONDS, value, error);
    }
}

/* `line` is 0 for an option. */
static bool set(struct config *config, enum key key, const char *value, int line,
                struct md_error *error)
{
    config->lines[key] = line;
    return set_value(config, key, value, line ? config->file : NULL, error) ||
           md_fail_in(error, "%s", keys[key]);
}

struct reading {
    struct config *config;
    FILE *file;
    int line;
    struct md_error *error;
};

/* A line may end in CR alone. inih would take a whole file of those for its first comment. */
static char *read_line(char *text, int size, void *context)
{
    struct reading *reading = context;
    int length = 0, c = EOF;
    while (length < size - 1 && (c = getc(reading->file)) != EOF && c != '\n' && c != '\r')
        text[length++] = (char)c;
    text[length] = '\0';
    if (c == '\r' && (c = getc(reading->file)) != '\n')
        ungetc(c, reading->file);
    reading->line++;
    return length || c != EOF ? text : NULL;
}

static int on_setting(void *context, const char *section, const char *name, const char *value)
{
    struct reading *reading = context;
    int key = 0;
    while (keys[key] && strcasecmp(name, keys[key]) != 0)
        key++;
    if (*section)
        return md_fail(reading->error, MD_MALFORMED, "there are no sections; remove [%s]", section);
    if (strstr(name, "\u00A0") || strstr(value, "\u00A0"))
        return md_fail(reading->error, MD_MALFORMED, "replace the no-break space with a plain one");
    if (*value == '"' || *value == '\'')
        return md_fail(reading->error, MD_MALFORMED, "remove the quotes");
    if (!keys[key])
        return md_fail(reading->error, MD_MALFORMED, "%.60s is an unknown key; the keys are %s",
                       name, join_words(keys).text);
    if (reading->config->lines[key])
        return md_fail(reading->error, MD_MALFORMED, "%s is also set on line %d; remove one",
                       keys[key], reading->config->lines[key]);
    return set(reading->config, (enum key)key, value, reading->line, reading->error);
}

static bool read_file(struct config *config, struct md_error *error)
{
    struct reading reading = {config, fopen(config->file, "re"), 0, error};
    /* Debian's inih takes these at run time. */
    ini_allow_multiline = false;
    ini_inline_comment_prefixes = ";#";
    ini_stop_on_first_error = true;
    ini_max_line = PATH_MAX + 64;
    md_error_set(error, MD_MALFORMED, "expected KEY = VALUE, in UTF-8");
    int line = reading.file ? ini_parse_stream(read_line, &reading, on_setting, &reading) : -1;
    bool read = (line >= 0 && !ferror(reading.file)) ||
                md_fail(error, MD_UNKNOWN, "cannot read %s: %s", config->file, strerror(errno));
    if (reading.file)
        fclose(reading.file);
    return read && (line == 0 || md_fail_in(error, "%s:%d", config->file, line));
}

bool config_load(struct config *config, const struct config_options *options,
                 struct md_error *error)
{
    const char *const *values = options->values + 1;
    *config = defaults;
    config->file = options->values[0];
    if (!config->file && !values[DB] && access(installed_file, F_OK) == 0)
        config->file = installed_file;
    if (config->file && !read_file(config, error))
        return false;
    for (int key = 0; key < SETTING_COUNT; key++)
        if (values[key] && !set(config, (enum key)key, values[key], 0, error))
            return false;
    return true;
}

bool config_find_database(struct config *config, const char *file, const char *database,
                          struct md_error *error)
{
    return config_load(config, &(struct config_options){{file, [1 + DB] = database}}, error);
}

/* Puts the place of the setting before the error, if it is in the file. Returns false. */
static bool blame(const struct config *config, enum key key, struct md_error *error)
{
    return config->lines[key] && md_fail_in(error, "%s:%d", config->file, config->lines[key]);
}

bool config_check_exposure(const struct config *config, bool loopback, struct md_error *error)
{
    return loopback || *config->tls_key || config->plain_http ||
           md_fail(error, MD_FORBIDDEN,
                   "listening beyond loopback needs a token, and TLS: set tls_certificate and "
                   "tls_key, or else plain_http = yes to send tokens in the clear");
}

static bool check_tls_file(const struct config *config, enum key key, const char *path,
                           struct md_error *error)
{
    if (!*path) {
        md_error_set(error, MD_MALFORMED, "TLS needs %s too", keys[key]);
        return blame(config, key == TLS_KEY ? TLS_CERTIFICATE : TLS_KEY, error);
    }
    return access(path, R_OK) == 0 ||
           md_fail(error, MD_UNKNOWN, "cannot read %.400s: %s", path, strerror(errno)) ||
           blame(config, key, error);
}

bool config_prepare(const struct config *config, struct identity **identity, struct md_error *error)
{
    struct sockaddr_storage address;
    *identity = NULL;
    if (*config->tls_certificate || *config->tls_key)
        return check_tls_file(config, TLS_CERTIFICATE, config->tls_certificate, error) &&
               check_tls_file(config, TLS_KEY, config->tls_key, error) &&
               ((*identity = identity_load(config->tls_certificate, config->tls_key, error)) ||
                blame(config, TLS_CERTIFICATE, error));
    address_parse(config->listen, &address);
    return config_check_exposure(config, address_is_loopback(&address), error) ||
           blame(config, LISTEN, error);
}

bool config_check_reload(const struct config *config, const struct config *next,
                         struct md_error *error)
{
    const bool changed[] = {[LISTEN] = strcmp(config->listen, next->listen) != 0,
                            [DB] = strcmp(config->database, next->database) != 0,
                            [TLS_KEY] = !*config->tls_key != !*next->tls_key,
                            [PLAIN_HTTP] = config->plain_http != next->plain_http};
    for (int key = 0; key <= PLAIN_HTTP; key++)
        if (changed[key])
            return md_fail(error, MD_CONFLICT, "this change of %s needs a restart", keys[key]) ||
                   blame(next, (enum key)key, error);
    return true;
}
