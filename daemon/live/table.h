/* Objects by name, in libc's balanced tree. An object's first member is its name, as an array. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Starts zeroed. */
struct table {
    void *root;
    size_t count;
};

/* Or NULL. */
void *table_find(const struct table *table, const char *name);

/* A new, zeroed object of `size` bytes with that name, which is not yet taken; or NULL. */
void *table_add(struct table *table, const char *name, size_t size);

/* These two leave it to the caller, or to `destroy`, to free the objects. */
void table_remove(struct table *table, void *object);
void table_clear(struct table *table, void (*destroy)(void *object));

/* Some object of the table, or NULL if it is empty. */
void *table_any(const struct table *table);

/* In the order of their names. `visit` may not change the table. */
void table_each(const struct table *table, void (*visit)(void *object, void *context),
                void *context);
