#include "live/table.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

void *table_find(const struct table *table, const char *name)
{
    void **node = tfind(name, &table->root, compare);
    return node ? *node : NULL;
}

void *table_add(struct table *table, const char *name, size_t size)
{
    char *object = calloc(1, size);
    if (!object || !tsearch(memcpy(object, name, strlen(name) + 1), &table->root, compare)) {
        free(object);
        return NULL;
    }
    table->count++;
    return object;
}

void table_remove(struct table *table, void *object)
{
    tdelete(object, &table->root, compare);
    table->count--;
}

void table_clear(struct table *table, void (*destroy)(void *object))
{
    tdestroy(table->root, destroy);
    *table = (struct table){0};
}

void *table_any(const struct table *table)
{
    return table->root ? *(void **)table->root : NULL;
}

struct tour {
    void (*visit)(void *object, void *context);
    void *context;
};

static void visit_node(const void *node, VISIT which, void *context)
{
    const struct tour *tour = context;
    if (which == postorder || which == leaf) /* libc's "postorder" is between the two children */
        tour->visit(*(void *const *)node, tour->context);
}

void table_each(const struct table *table, void (*visit)(void *object, void *context),
                void *context)
{
    twalk_r(table->root, visit_node, &(struct tour){visit, context});
}
