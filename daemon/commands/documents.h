/* What the commands of fleets share: documents in files, and how each command runs. */
#pragma once

#include "commands/options.h"
#include "json/read.h"

/* A file of JSON or YAML. An error names the file. */
bool document_read(const char *path, struct md_arena *arena, struct md_error *error,
                   struct field *root);

/* Sets a member from an option's value, unless that is NULL. */
bool document_set(const struct field *root, const char *key, const char *word);

/* Writes the buffer and frees it. NULL is standard output. */
bool document_write(const char *path, struct buffer *contents, struct md_error *error);

struct invocation {
    const char *options[MAX_OPTIONS];
    size_t file_count;
    char **files;
    struct md_arena arena;
    struct md_error error;
};

/* `names` are as options_read takes them. Returns the exit status. */
int invoke(int count, char **arguments, const char *const *names, size_t least_files,
           size_t most_files, bool (*run)(struct invocation *invocation));
