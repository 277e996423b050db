/* cmocka, and the few things that every test wants beside it. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/scalar.h"

#include <jansson.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka leaves a failed test by longjmp, which the analyser must be told. */
#define fail_with(...) (print_error(__VA_ARGS__), _fail(__FILE__, __LINE__), abort())
#define check(condition) ((condition) ? (void)0 : fail_with("%s is false\n", #condition))

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line);
#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_near(value, wanted, slack)                                                          \
    assert_between(value, (wanted) - (slack), (wanted) + (slack))

void check_contains(const char *text, const char *part, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* What the tests allocate and report through. The arena is freed after each test. */
extern struct md_arena arena;
extern struct md_error error;

#define assert_ok(call) ((call) ? (void)0 : fail_with("%s\n", error.detail))
#define assert_fails(call, kind, part)                                                             \
    (check(!(call)), assert_contains(error.detail, part), check(error.status == (kind)))

int release_test_memory(void **state);

/* Defines a test, and adds it to those of its program. */
#define SCENARIO(name)                                                                             \
    static void name(void **unused);                                                               \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        add_test(#name, name);                                                                     \
    }                                                                                              \
    static void name(void **unused __attribute__((unused)))
void add_test(const char *name, CMUnitTestFunction test);

/* Runs the tests whose names match `pattern`, or all if it is NULL. Returns the exit status. */
int run_scenarios(const char *pattern, CMFixtureFunction setup, CMFixtureFunction teardown);

/* A property test sets this while it works on a seed, so that a failure names it. */
extern uint64_t seed_under_test;

/* These live until the test ends. */
void *allocate(size_t count, size_t size);
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
json_t *keep(json_t *value);

struct bytes {
    const char *data; /* followed by a NUL */
    size_t size;
};

struct bytes read_file(const char *path);
void write_file(const char *path, const char *text);

/* Seeded, so that a failure repeats. */
void seed_random(uint64_t seed);
double uniform(double low, double high);
size_t below(size_t count);
