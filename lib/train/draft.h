/* A scenario that a generator is putting together. What does not fit is left out. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "train/scenario.h"

enum { MD_DRAFT_OBJECTS = 512, MD_DRAFT_ROBOTS = 40, MD_DRAFT_POINTS = 48 };

struct md_draft {
    struct md_scenario scenario;
    uint64_t random;
    double speed; /* m/s, of the routes */
    double lane;  /* m: the width that one robot needs, less the distance on one side */
    struct md_object walls[MD_DRAFT_OBJECTS], obstacles[MD_DRAFT_OBJECTS], movers[MD_DRAFT_OBJECTS];
    struct md_errand errands[MD_DRAFT_ROBOTS];
    struct md_vec2 points[MD_DRAFT_ROBOTS][MD_DRAFT_POINTS];
};

/* With NULL for `rules`, the robot is drawn at random too. NULL on failure. */
struct md_draft *md_draft_begin(const struct md_rules *rules, uint64_t seed, struct md_arena *arena,
                                struct md_error *error);

double md_draw(struct md_draft *draft, double low, double high);
int md_draw_whole(struct md_draft *draft, int least, int most);
struct md_vec2 md_draw_point(struct md_draft *draft, struct md_vec2 centre, double width,
                             double height);

/* The width of a gap that so many robots can pass through abreast. */
double md_draft_width(const struct md_draft *draft, double robots);

void md_draft_walls(struct md_draft *draft, const struct md_vec2 *corners, size_t count);
void md_draft_box(struct md_draft *draft, struct md_vec2 low, struct md_vec2 high);

/* A robot or a disc that would crowd another robot's start or goal is left out. */
void md_draft_robot(struct md_draft *draft, const struct md_vec2 *points, size_t count);
void md_draft_disc(struct md_draft *draft, struct md_vec2 centre, double radius);

/* Someone who will cross a robot's first leg as it comes by. */
void md_draft_walker(struct md_draft *draft);
