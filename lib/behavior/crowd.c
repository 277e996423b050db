#include "behavior/crowd.h"

static size_t bucket_of(int64_t x, int64_t y)
{
    return ((uint64_t)x * 0x9E3779B97F4A7C15 + (uint64_t)y * 0xC2B2AE3D27D4EB4F) >> 40 &
           (MD_CROWD_BUCKETS - 1);
}

void md_crowd_remove(struct md_member *member)
{
    if (!member->link)
        return;
    *member->link = member->next;
    if (member->next)
        member->next->link = member->link;
    member->link = NULL;
}

static void push(struct md_member **list, struct md_member *member)
{
    md_crowd_remove(member);
    member->next = *list;
    if (member->next)
        member->next->link = &member->next;
    member->link = list;
    *list = member;
}

void md_crowd_place(struct md_crowd *crowd, struct md_member *member)
{
    member->rank = member->rank ? member->rank : ++crowd->last_rank;
    member->cell[0] = (int64_t)floor(member->position.x / crowd->cell_size);
    member->cell[1] = (int64_t)floor(member->position.y / crowd->cell_size);
    push(&crowd->buckets[bucket_of(member->cell[0], member->cell[1])], member);
}

void md_crowd_set_rules(struct md_crowd *crowd, const struct md_rules *rules)
{
    struct md_member *all = NULL;
    for (size_t i = 0; i < MD_CROWD_BUCKETS; i++)
        while (crowd->buckets[i])
            push(&all, crowd->buckets[i]);
    crowd->cell_size = md_reach_of(rules) + rules->radius;
    while (all)
        md_crowd_place(crowd, all);
}

/* A robot that is parked or silent may be anywhere on its way to a stop. */
static void offer(const struct md_rules *rules, const struct md_member *other, double now,
                  struct md_surroundings *around)
{
    struct md_object object = {.from = other->position, .to = other->stop, .radius = rules->radius};
    bool parked = other->parked || md_is_silent(rules, other, now);
    if (!parked) {
        object.from = object.to = md_step2(other->position, other->velocity, now - other->time);
        object.velocity = other->velocity;
    }
    md_surroundings_offer(around, &object, parked ? MD_PARKED : MD_PEER, other);
}

void md_crowd_gather(const struct md_crowd *crowd, const struct md_rules *rules,
                     const struct md_member *self, struct md_surroundings *around)
{
    for (int64_t x = self->cell[0] - 1; x <= self->cell[0] + 1; x++)
        for (int64_t y = self->cell[1] - 1; y <= self->cell[1] + 1; y++)
            for (const struct md_member *other = crowd->buckets[bucket_of(x, y)]; other;
                 other = other->next) {
                struct md_vec2 apart = md_sub2(other->position, self->position);
                if (md_dot2(apart, apart) <= crowd->cell_size * crowd->cell_size && other != self &&
                    other->cell[0] == x && other->cell[1] == y)
                    offer(rules, other, self->time, around);
            }
}
