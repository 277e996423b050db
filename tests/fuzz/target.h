/* A decoder under libFuzzer. A finding is a sanitizer's report, an abort, or a time-out. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

struct input {
    const char *data; /* followed by a NUL, and aligned for doubles */
    size_t size;
    struct md_arena arena; /* freed after each input */
    struct md_error error;
};

/* Returns whether the input was accepted. A refusal must give a cause. */
typedef bool target_function(struct input *input);

/* Defines a target. tests/fuzz/run.sh has its seeds. */
#define TARGET(name)                                                                               \
    static target_function fuzz_##name;                                                            \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_target(#name, fuzz_##name);                                                            \
    }                                                                                              \
    static bool fuzz_##name(struct input *input)
void add_target(const char *name, target_function *function);

/* Aborts, with the text, unless the condition holds. */
void insist(bool condition, const char *text);
