#include "commands/options.h"

#include "util/log.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_OPTION = 256, MOST_FILE_BYTES = 256 << 20 };

bool options_read_all(int count, char **arguments, const char *const *names, const char **values,
                      int *first_operand, struct md_error *error)
{
    struct option options[MAX_OPTIONS + 1] = {0};
    char bare[MAX_OPTIONS][32];
    for (int i = 0; i < MAX_OPTIONS && names[i]; i++) {
        snprintf(bare[i], sizeof bare[i], "%.*s", (int)strcspn(names[i], "="), names[i]);
        options[i] =
            (struct option){bare[i], strchr(names[i], '=') ? required_argument : no_argument, NULL,
                            FIRST_OPTION + i};
    }
    for (int option; (option = getopt_long(count, arguments, ":", options, NULL)) != -1;) {
        if (option < FIRST_OPTION)
            return md_fail(error, MD_MALFORMED, "%s %s; see motiond %s --help",
                           arguments[optind - 1],
                           option == ':' ? "needs a value" : "is not an option", arguments[0]);
        values[option - FIRST_OPTION] = optarg ? optarg : "true";
    }
    *first_operand = optind;
    return true;
}

bool options_read(int count, char **arguments, const char *const *names, const char **values,
                  const char **operand, struct md_error *error)
{
    int next;
    if (!options_read_all(count, arguments, names, values, &next, error))
        return false;
    if (operand && next < count)
        *operand = arguments[next++];
    return next == count ||
           md_fail(error, MD_MALFORMED, "%s is not an option; see motiond %s --help",
                   arguments[next], arguments[0]);
}

int exit_with(int status, const struct md_error *error)
{
    log_line("%s", error->detail);
    return status;
}

bool file_read_bytes(const char *path, struct md_arena *arena, const char **bytes, size_t *size,
                     struct md_error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    struct buffer contents = {0};
    char chunk[1 << 16];
    for (size_t got;
         file && contents.size <= MOST_FILE_BYTES && (got = fread(chunk, 1, sizeof chunk, file));)
        buffer_append(&contents, chunk, got);
    const char *fault = !file || ferror(file) ? strerror(errno) : NULL;
    if (contents.size > MOST_FILE_BYTES)
        fault = "it is larger than 256 MiB";
    if (file && file != stdin)
        fclose(file);
    *size = contents.size;
    *bytes = buffer_keep(&contents, arena);
    if (fault)
        return md_fail(error, MD_MALFORMED, "cannot read %s: %s", path, fault);
    return *bytes || md_fail_memory(error);
}

bool file_read(const char *path, struct md_arena *arena, const char **text, struct md_error *error)
{
    size_t size;
    return file_read_bytes(path, arena, text, &size, error) &&
           (strlen(*text) == size ||
            md_fail(error, MD_MALFORMED, "cannot read %s: it is not text in UTF-8; save it as that",
                    path));
}

bool file_write(const char *path, const struct buffer *contents, struct md_error *error)
{
    if (contents->failed)
        return md_fail_memory(error);
    FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "wb");
    bool written = file && fwrite(contents->data, 1, contents->size, file) == contents->size;
    written = file && (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
    return written || md_fail(error, MD_NOT_STORED, "cannot write %s: %s", path, strerror(errno));
}
