#include "behavior/drive.h"

static struct md_vec2 next_velocity(const struct md_rules *rules, struct md_vec2 velocity,
                                    struct md_vec2 wanted, double seconds)
{
    struct md_vec2 change = md_sub2(md_clip2(wanted, rules->max_speed), velocity);
    return md_add2(velocity, md_clip2(change, rules->max_accel * seconds));
}

static md_control next_twist(const struct md_rules *rules, const struct md_motion *motion,
                             md_control wanted, double seconds)
{
    double speed = md_dot2(motion->velocity, motion->heading), change = rules->max_accel * seconds;
    return (md_control){md_clamp(md_clamp(wanted.x, -rules->max_speed, rules->max_speed),
                                 speed - change, speed + change),
                        md_clamp(wanted.y, -rules->max_turn_rate, rules->max_turn_rate)};
}

md_control md_drive_toward(const struct md_rules *rules, const struct md_motion *motion,
                           struct md_vec2 wanted, double seconds)
{
    const double settling = 0.1; /* s: a turn that ended within one period would chatter */
    if (rules->drive == MD_HOLONOMIC)
        return next_velocity(rules, motion->velocity, wanted, seconds);
    double speed = md_norm2(wanted), ahead = md_max(md_dot2(wanted, motion->heading), 0);
    md_control twist = {0};
    if (speed > 1e-9)
        twist = (md_control){ahead, md_angle2(motion->heading, wanted) / md_max(seconds, settling)};
    return next_twist(rules, motion, twist, seconds);
}

struct md_motion md_drive_step(const struct md_rules *rules, struct md_motion motion,
                               md_control control, double seconds)
{
    if (rules->drive == MD_HOLONOMIC) {
        motion.velocity = next_velocity(rules, motion.velocity, control, seconds);
    } else {
        md_control twist = next_twist(rules, &motion, control, seconds);
        motion.heading = md_turn2(motion.heading, md_direction2(twist.y * seconds));
        motion.velocity = md_scale2(motion.heading, twist.x);
    }
    motion.position = md_step2(motion.position, motion.velocity, seconds);
    return motion;
}

void md_drive_options(const struct md_rules *rules, const struct md_motion *motion,
                      md_control preferred, md_control options[MD_DRIVE_OPTIONS])
{
    double change = rules->max_accel * rules->period, most = rules->max_turn_rate;
    if (rules->drive == MD_DIFFERENTIAL) {
        const double turns[] = {preferred.y, 0, most / 3, -most / 3, most, -most};
        double speed = md_dot2(motion->velocity, motion->heading);
        const double speeds[] = {preferred.x, speed, speed - md_clamp(speed, -change, change)};
        for (size_t i = 0; i < MD_DRIVE_OPTIONS; i++)
            options[i] = (md_control){speeds[i % MD_COUNT(speeds)], turns[i / MD_COUNT(speeds)]};
        return;
    }
    const struct md_vec2 turn = md_direction2(2 * M_PI / (MD_DRIVE_OPTIONS - 2));
    struct md_vec2 asked = md_sub2(preferred, motion->velocity);
    struct md_vec2 step = md_scale2(md_unit2(md_norm2(asked) > 1e-9 ? asked : preferred), change);
    options[0] = motion->velocity;
    options[1] = md_step2(motion->velocity, asked, 0.3);
    for (size_t i = 2; i < MD_DRIVE_OPTIONS; i++, step = md_turn2(step, turn))
        options[i] =
            next_velocity(rules, motion->velocity, md_add2(motion->velocity, step), rules->period);
}
