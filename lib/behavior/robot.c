#include "behavior/robot.h"

/* 0 is the newest. */
static md_control sent_before(const struct md_robot *robot, size_t age)
{
    return robot->sent[(robot->sent_count - 1 - age) % MD_COUNT(robot->sent)];
}

static double periods_in_flight(const struct md_rules *rules)
{
    return md_min(rules->latency / rules->period + 1e-9, MD_MOST_IN_FLIGHT);
}

/* A robot that reports none is taken to follow its commands, as far as it was seen to move. */
static struct md_vec2 likely_velocity(const struct md_robot *robot, const struct md_rules *rules,
                                      struct md_vec2 position)
{
    md_control acting = sent_before(robot, (size_t)periods_in_flight(rules));
    double moved = md_distance2(position, robot->measured.position) + 3 * rules->position_noise;
    return md_clip2(md_drive_step(rules, robot->measured, acting, rules->period).velocity,
                    2 * moved / rules->period);
}

/*
 * Unfiltered, a robot creeps into its margin whenever the noise says that there is room. A jump
 * that noise cannot explain is believed at once.
 */
static struct md_vec2 likely_position(const struct md_robot *robot, const struct md_rules *rules,
                                      const struct md_motion *now, double elapsed)
{
    struct md_vec2 surprise =
        md_sub2(now->position, md_step2(robot->measured.position, now->velocity, elapsed));
    bool noise = md_norm2(surprise) < 5 * rules->position_noise;
    return noise ? md_step2(now->position, surprise, -0.75) : now->position;
}

static struct md_motion predict(const struct md_robot *robot, const struct md_rules *rules)
{
    struct md_motion motion = robot->measured;
    double periods = periods_in_flight(rules);
    size_t whole = (size_t)periods;
    if (periods - (double)whole > 1e-6)
        motion = md_drive_step(rules, motion, sent_before(robot, whole),
                               (periods - (double)whole) * rules->period);
    for (size_t age = whole; age-- > 0;)
        motion = md_drive_step(rules, motion, sent_before(robot, age), rules->period);
    return motion;
}

static struct md_vec2 claim(struct md_robot *robot, const struct md_rules *rules,
                            md_control control)
{
    struct md_vec2 velocity =
        md_drive_step(rules, robot->predicted, control, rules->period).velocity;
    robot->member.stop =
        md_step2(robot->predicted.position, velocity, md_stopping_time(rules, md_norm2(velocity)));
    return velocity;
}

void md_robot_report(struct md_robot *robot, const struct md_rules *rules, struct md_crowd *crowd,
                     const struct md_state *state)
{
    struct md_member *member = &robot->member;
    bool follows = member->link && !md_is_silent(rules, member, state->time);
    struct md_motion now = {state->position, state->velocity, {1, 0}};
    if (isnan(now.velocity.x))
        now.velocity = follows ? likely_velocity(robot, rules, now.position) : (struct md_vec2){0};
    if (rules->drive == MD_DIFFERENTIAL) {
        now.heading = md_direction2(state->heading);
        now.velocity = md_scale2(now.heading, md_dot2(now.velocity, now.heading));
    }
    if (follows && rules->position_noise > 0)
        now.position = likely_position(robot, rules, &now, state->elapsed);
    for (size_t i = 0; !follows && i < MD_COUNT(robot->sent); i++) /* it is taken to coast */
        robot->sent[i] = md_drive_toward(rules, &now, now.velocity, rules->period);
    robot->measured = now;
    robot->predicted = predict(robot, rules);
    robot->elapsed = state->elapsed;
    member->position = robot->predicted.position;
    member->velocity = robot->predicted.velocity;
    member->time = state->time;
    claim(robot, rules, (md_control){0});
    md_crowd_place(crowd, member);
}

struct md_vec2 md_robot_command(struct md_robot *robot, const struct md_rules *rules,
                                md_control control)
{
    robot->sent[robot->sent_count++ % MD_COUNT(robot->sent)] = control;
    return claim(robot, rules, control);
}

void md_robot_restart(struct md_robot *robot)
{
    robot->until_choice = robot->stalled = robot->stuck = robot->giving_way = robot->overruled = 0;
    robot->least_left = INFINITY;
    robot->has_chosen = false;
}
