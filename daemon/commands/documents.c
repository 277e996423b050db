#include "commands/documents.h"

#include "json/yaml.h"

#include <stdlib.h>

bool document_read(const char *path, struct md_arena *arena, struct md_error *error,
                   struct field *root)
{
    const char *text;
    return file_read(path, arena, &text, error) &&
           (json_or_yaml_parse(text, arena, error, root) || md_fail_in(error, "%s", path));
}

bool document_set(const struct field *root, const char *key, const char *word)
{
    return !word || json_set(root->value, key, json_from_word(word, false, root->arena),
                             root->arena, root->error);
}

bool document_write(const char *path, struct buffer *contents, struct md_error *error)
{
    bool written = file_write(path ? path : "-", contents, error);
    buffer_free(contents);
    return written;
}

int invoke(int count, char **arguments, const char *const *names, size_t least_files,
           size_t most_files, bool (*run)(struct invocation *invocation))
{
    struct invocation invocation = {0};
    struct md_error *error = &invocation.error;
    int first;
    if (!options_read_all(count, arguments, names, invocation.options, &first, error))
        return exit_with(EXIT_USAGE, error);
    invocation.files = arguments + first;
    invocation.file_count = (size_t)(count - first);
    if (invocation.file_count < least_files || invocation.file_count > most_files) {
        md_error_set(error, MD_MALFORMED, "give %s file; see motiond %s --help",
                     invocation.file_count ? "only one" : "a", arguments[0]);
        return exit_with(EXIT_USAGE, error);
    }
    json_setup();
    bool done = run(&invocation);
    md_arena_free(&invocation.arena);
    return done ? EXIT_SUCCESS : exit_with(EXIT_FAILURE, error);
}
