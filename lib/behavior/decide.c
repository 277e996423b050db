#include "behavior/decide.h"

#include "behavior/behaviors.h"
#include "behavior/probe.h"
#include "behavior/shield.h"

const char *md_progress_name(enum md_progress progress)
{
    static const char *const names[] = {"idle", "moving", "blocked", "arrived"};
    return progress < MD_STALE ? names[progress] : "stopped";
}

const char *md_progress_reason(enum md_progress progress)
{
    static const char *const reasons[] = {"stale", "out_of_order", "policy_nan"};
    return progress < MD_STALE ? NULL : reasons[progress - MD_STALE];
}

const char *md_kind_name(enum md_kind kind)
{
    static const char *const names[] = {"wall", "obstacle", "robot", "robot", "moving_obstacle"};
    return names[kind];
}

struct md_decision md_stop_for(enum md_progress reason)
{
    return (struct md_decision){
        .behavior = MD_STOP, .progress = reason, .off_course = NAN, .nearest.gap = INFINITY};
}

/* Each is where it will be when the command acts. */
static void offer_sensed(const struct md_rules *rules, struct md_objects sensed,
                         struct md_surroundings *around)
{
    for (size_t i = 0; i < sensed.count; i++) {
        struct md_object object = sensed.items[i];
        object.from = object.to = md_step2(object.from, object.velocity, rules->latency);
        bool moves = md_dot2(object.velocity, object.velocity) > 1e-4;
        md_surroundings_offer(around, &object, moves ? MD_MOVER : MD_OBSTACLE, NULL);
    }
}

/* On a detour the map is read as far as the target, so that what caused it stays in view. */
static void look_around(const struct md_world *world, const struct md_question *question,
                        struct md_surroundings *around)
{
    const struct md_rules *rules = world->rules;
    double reach = md_reach_of(rules);
    *around = (struct md_surroundings){.position = question->robot->member.position,
                                       .radius = rules->radius,
                                       .reach = reach,
                                       .neighbors = world->room};
    md_crowd_gather(world->crowd, rules, &question->robot->member, around);
    if (question->route && question->route->aim > 0)
        around->reach = md_clamp(
            md_distance2(md_route_target(question->route), around->position) + 1, reach, 3 * reach);
    md_floor_gather(world->floor, around);
    around->reach = 3 * reach;
    offer_sensed(rules, world->sensed, around);
    offer_sensed(rules, question->sensed, around);
}

static struct md_sighting sight(const struct md_surroundings *around,
                                const struct md_neighbor *neighbor)
{
    if (!neighbor)
        return (struct md_sighting){.gap = INFINITY};
    const struct md_object *object = &neighbor->object;
    return (struct md_sighting){neighbor->kind, neighbor->member,
                                md_nearest_on_segment(object->from, object->to, around->position),
                                neighbor->gap};
}

/* The target is where the reference will be in a while. */
static void follow_reference(struct md_situation *situation, struct md_reference reference)
{
    const double lead = 2; /* s */
    const struct md_rules *rules = situation->rules;
    struct md_vec2 position = situation->around.position;
    situation->reference = (struct md_reference){
        md_step2(reference.position, reference.velocity, rules->latency), reference.velocity};
    struct md_vec2 error = md_sub2(position, situation->reference.position);
    struct md_vec2 move = md_clip2(md_behavior_velocity(situation, MD_MOVE << 3), rules->max_speed);
    double speed = md_norm2(reference.velocity);
    struct md_course course = {.bearing = md_unit2(move),
                               .distance =
                                   md_min(md_norm2(error) + lead * speed, rules->sensing_range),
                               .speed = md_norm2(move),
                               .cruise = rules->max_speed,
                               .lateness = md_norm2(error) / rules->max_speed,
                               .left = speed > 0 ? INFINITY : md_norm2(error),
                               .error = error};
    course.target = md_step2(position, course.bearing, course.distance);
    situation->course = course;
}

/* What keeps the robot from heading for its target; or NULL. */
static const struct md_neighbor *find_blocker(const struct md_situation *situation, double within)
{
    const struct md_surroundings *around = &situation->around;
    double gap = md_kept_distance(situation->rules) + 0.05;
    return md_first_ahead(around, situation->course.bearing, gap, MD_MOVER, within).neighbor;
}

/* Of two robots that keep each other standing, the one of higher rank makes room. */
static bool must_give_way(const struct md_situation *situation)
{
    const struct md_surroundings *around = &situation->around;
    const struct md_robot *robot = situation->robot;
    for (size_t i = 0; i < around->count; i++) {
        const struct md_neighbor *peer = &around->neighbors[i];
        if (peer->kind == MD_PEER && peer->gap < md_kept_distance(situation->rules) + 0.4 &&
            md_dot2(peer->away, situation->course.bearing) < 0 &&
            (peer->member->rank < robot->member.rank || robot->stuck > 4))
            return true;
    }
    return false;
}

static void watch_progress(struct md_robot *robot, const struct md_situation *situation)
{
    const struct md_course *course = &situation->course;
    const double patience = 3;                        /* s */
    double stride = md_min(0.3, 0.5 * course->speed); /* m */
    double left = isinf(course->left) ? md_norm2(course->error) : course->left;
    robot->stalled += robot->elapsed;
    robot->stuck += robot->elapsed;
    robot->giving_way -= robot->elapsed;
    if (left <= robot->least_left - stride || left <= stride) {
        robot->least_left = left;
        robot->stalled = 0;
    }
    if (md_distance2(robot->anchor, situation->around.position) >= stride) {
        robot->anchor = situation->around.position;
        robot->stuck = 0;
    }
    if (robot->stuck > 1.5 && robot->giving_way <= 0 && must_give_way(situation))
        robot->giving_way = 2 + md_min(robot->stalled / 4, 6);
    bool lost = robot->stalled > patience || robot->giving_way > 0;
    robot->overruled = lost ? patience : robot->overruled - robot->elapsed;
}

static bool choose(struct md_robot *robot, struct md_situation *situation,
                   const struct md_policy *policy)
{
    md_behavior held = robot->behavior;
    robot->until_choice -= robot->elapsed;
    robot->in_behavior += robot->elapsed;
    if (robot->until_choice > 1e-3)
        return false;
    robot->behavior = policy->choose(situation, policy->context);
    robot->until_choice = policy->interval;
    robot->in_behavior = robot->behavior == held ? robot->in_behavior : 0;
    bool switched = robot->has_chosen && robot->behavior != held;
    robot->has_chosen = true;
    return switched;
}

/* A stop that the shield has no quarrel with is zero at once. */
static void command(struct md_robot *robot, struct md_situation *situation, bool shield,
                    struct md_decision *decision)
{
    const struct md_rules *rules = situation->rules;
    const struct md_motion *motion = &robot->predicted;
    struct md_vec2 wanted = md_behavior_velocity(situation, decision->behavior);
    md_control limited = md_drive_toward(rules, motion, wanted, rules->period);
    decision->control = shield ? md_shield(rules, &situation->around, motion, wanted) : limited;
    decision->shielded = md_distance2(decision->control, limited) > 1e-6;
    bool stops = decision->behavior == MD_STOP && !decision->shielded;
    decision->control = stops ? (md_control){0} : decision->control;
    struct md_vec2 velocity = md_robot_command(robot, rules, decision->control);
    decision->velocity = stops ? (struct md_vec2){0} : velocity;
}

/* It is held at rest, or has crept for a while, or has gone round in vain for long. */
static const struct md_neighbor *blocked_by(const struct md_situation *situation,
                                            const struct md_decision *decision)
{
    const struct md_robot *robot = situation->robot;
    const struct md_course *course = &situation->course;
    double speed = md_norm2(robot->predicted.velocity);
    double nothing =
        0.05 * md_min(situation->rules->max_accel * situation->rules->period, course->speed);
    bool held = speed + md_norm2(decision->control) < nothing;
    bool creeps = robot->stalled > 2 && (robot->stuck > 2 || speed < course->speed / 4);
    bool wanders = robot->stalled > 15;
    if (!held && !creeps && !wanders)
        return NULL;
    const struct md_neighbor *blocker = find_blocker(situation, wanders ? course->distance : 0.5);
    return blocker || !decision->shielded ? blocker : situation->around.nearest;
}

struct md_decision md_decide(const struct md_world *world, const struct md_question *question)
{
    const struct md_rules *rules = world->rules;
    struct md_robot *robot = question->robot;
    struct md_route *route = question->route;
    struct md_situation situation = {rules, robot, .observation = question->observation};
    struct md_decision decision = md_stop_for(MD_IDLE);
    look_around(world, question, &situation.around);
    decision.nearest = sight(&situation.around, situation.around.nearest);
    if (route) {
        situation.course = md_route_follow(route, rules, &situation.around, robot->elapsed);
        situation.reference = (struct md_reference){
            robot->member.position, md_scale2(situation.course.bearing, situation.course.speed)};
        decision.off_course = fabs(situation.course.offset);
        decision.progress = route->arrived ? MD_ARRIVED : MD_MOVING;
    } else if (question->reference) {
        follow_reference(&situation, *question->reference);
        decision.off_course = md_norm2(situation.course.error);
        decision.progress = MD_MOVING;
    }
    robot->member.error = situation.course.error;

    if (decision.progress == MD_MOVING) {
        watch_progress(robot, &situation);
        decision.switched = choose(robot, &situation, question->policy);
        if (robot->behavior == MD_NO_ANSWER)
            decision.progress = MD_POLICY_FAILED;
        else
            decision.behavior = robot->behavior;
    } else {
        md_robot_restart(robot);
    }
    robot->member.parked = decision.progress != MD_MOVING;
    command(robot, &situation,
            rules->shield && (decision.progress == MD_MOVING || decision.progress == MD_ARRIVED),
            &decision);
    const struct md_neighbor *blocker =
        decision.progress == MD_MOVING ? blocked_by(&situation, &decision) : NULL;
    decision.blocker = sight(&situation.around, blocker);
    decision.progress = blocker ? MD_BLOCKED : decision.progress;
    return decision;
}
