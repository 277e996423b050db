#include "behavior/policy.h"

#include "behavior/behaviors.h"
#include "behavior/probe.h"
#include "behavior/way.h"

static md_behavior choose_fsa(struct md_situation *situation, void *context)
{
    (void)context;
    const struct md_neighbor *nearest = situation->around.nearest;
    return nearest && nearest->gap < md_kept_distance(situation->rules) ? MD_AVOID_MOVE
                                                                        : MD_MOVE_AVOID;
}

static md_behavior choose_lookahead(struct md_situation *situation, void *context)
{
    (void)context;
    const struct md_rules *rules = situation->rules;
    const struct md_surroundings *around = &situation->around;
    struct md_vec2 move =
        md_clip2(md_behavior_velocity(situation, MD_MOVE_AVOID), rules->max_speed);
    for (size_t i = 0; i < around->count; i++) {
        const struct md_object *object = &around->neighbors[i].object;
        struct md_vec2 next =
            md_step2(around->position, md_sub2(move, object->velocity), rules->period);
        if (md_distance_to(object, next) < md_kept_distance(rules) + rules->radius)
            return MD_AVOID_MOVE;
    }
    return MD_MOVE_AVOID;
}

/* True if, at that share of its speed, the robot meets nothing that moves for a while. */
static bool is_clear_at(const struct md_situation *situation, double share)
{
    const double seconds = 4, margin = 0.4;
    const struct md_course *course = &situation->course;
    return !md_first_met(&situation->around, md_scale2(course->bearing, share * course->speed),
                         md_kept_distance(situation->rules) + margin, MD_PEER, seconds)
                .neighbor;
}

/* In m. A side that cannot be followed to its end counts as long. */
static double cost_of_passing(struct md_situation *situation, enum md_side side)
{
    return md_min(md_detour_on(situation, side), 100) + 0.5 * md_pass_on(situation, side)->turn;
}

/* The side that is held wins a near tie. */
static md_behavior cheaper_side(double left, double right, md_behavior held)
{
    double bias = held == MD_PASS_LEFT ? 0.4 : held == MD_PASS_RIGHT ? -0.4 : -0.01;
    return left < right + bias ? MD_PASS_LEFT : MD_PASS_RIGHT;
}

static md_behavior choose_by_rule(struct md_situation *situation, void *context)
{
    (void)context;
    const struct md_robot *robot = situation->robot;
    md_behavior held = robot->behavior;
    if (robot->giving_way > 0)
        return MD_CIRCLE_RIGHT;
    const struct md_pass *left = md_pass_on(situation, MD_LEFT);
    const struct md_pass *right = md_pass_on(situation, MD_RIGHT);
    bool passing = held == MD_PASS_LEFT || held == MD_PASS_RIGHT;
    if (right->standing) {
        if (left->is_shut && right->is_shut && robot->stalled > 0.5 &&
            right->standing->gap < md_kept_distance(situation->rules) + 0.3)
            return MD_STOP;
        if (left->is_shut || right->is_shut)
            return left->is_shut ? MD_PASS_RIGHT : MD_PASS_LEFT;
        return cheaper_side(cost_of_passing(situation, MD_LEFT),
                            cost_of_passing(situation, MD_RIGHT), held);
    }
    if (!right->moving) /* with nothing in the way, a pass is a track */
        return passing && situation->around.nearest && situation->around.nearest->gap < 2
                   ? held
                   : MD_TRACK;
    if (right->moving->kind == MD_MOVER && md_min(left->turn, right->turn) > 0.6) {
        if (is_clear_at(situation, 0.5))
            return MD_SLOW;
        if (is_clear_at(situation, 0) && robot->stalled < 2)
            return MD_STOP;
    }
    return cheaper_side(left->turn + (right->moving->kind == MD_PEER ? 0.8 : 0), right->turn, held);
}

const struct md_policy md_fsa = {.choose = choose_fsa}, md_lookahead = {.choose = choose_lookahead};
const struct md_policy md_rule = {.choose = choose_by_rule, .interval = 0.25};
