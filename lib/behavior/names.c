#include "behavior/names.h"

#include <string.h>

const char *const md_basic_names[] = {"move", "avoid", "dodge", "gather", "formation", NULL};

static const struct md_name warehouse_names[MD_WAREHOUSE_BEHAVIORS] = {
    {"track"},     {"avoid>track"}, {"circle_left"}, {"circle_right"},
    {"pass_left"}, {"pass_right"},  {"slow"},        {"stop"}};

struct md_name md_behavior_name(md_behavior behavior)
{
    if (behavior < MD_WAREHOUSE_BEHAVIORS)
        return warehouse_names[behavior];
    struct md_name name = {""};
    char *end = name.text;
    for (size_t place = 0; md_task_at(behavior, place); place++)
        end = stpcpy(stpcpy(end, place ? ">" : ""),
                     md_basic_names[md_task_at(behavior, place) - MD_MOVE]);
    return name;
}

static bool spells(const char *name, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(name, word, length) == 0;
}

bool md_behavior_find(const char *name, size_t length, md_behavior *behavior)
{
    for (*behavior = 0; *behavior < MD_WAREHOUSE_BEHAVIORS; ++*behavior)
        if (spells(name, length, warehouse_names[*behavior].text))
            return true;
    *behavior = 0;
    for (size_t start = 0, place = 0, seen = 0; start <= length; place++) {
        const char *mark = memchr(name + start, '>', length - start);
        size_t size = mark ? (size_t)(mark - name) - start : length - start;
        unsigned task = MD_MOVE;
        while (task < MD_BASIC_END && !spells(name + start, size, md_basic_names[task - MD_MOVE]))
            task++;
        if (task == MD_BASIC_END || seen >> task & 1)
            return false;
        seen |= 1U << task;
        *behavior |= task << (3 * place + 3);
        start += size + 1;
    }
    return true;
}

/* True if the order has each task once, and those that cannot act are in ascending order. */
static bool is_first_of_its_kind(md_behavior order, unsigned tasks)
{
    bool fixed = false;
    unsigned last_idle = 0;
    for (size_t place = 0; tasks; place++) {
        unsigned task = md_task_at(order, place);
        if (!(tasks >> task & 1) || task < last_idle)
            return false;
        tasks &= ~(1U << task);
        last_idle = fixed ? task : 0;
        fixed = fixed || task == MD_MOVE || task == MD_FORMATION;
    }
    return true;
}

size_t md_list_orders(unsigned tasks, md_behavior orders[MD_MOST_ORDERS])
{
    size_t count = 0;
    for (md_behavior digits = 1U << 3 * __builtin_popcount(tasks); digits-- > 1;)
        if (is_first_of_its_kind(digits << 3, tasks))
            orders[count++] = digits << 3;
    return count;
}
