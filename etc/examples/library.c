/* cc library.c $(pkg-config --cflags --libs motiond) */
#include <motiond.h>
#include <stdio.h>

static bool plan(struct motiond_error *error)
{
    const double velocity[] = {2, 2}, acceleration[] = {4, 4};
    const double waypoints[] = {0, 0, 0.6, 0.2, 1, 1};
    struct motiond_plan *motion = NULL;
    struct motiond_arm *arm = motiond_arm_new(2, error);
    if (arm && motiond_arm_set_limits(arm, MOTIOND_VELOCITY, velocity, error) &&
        motiond_arm_set_limits(arm, MOTIOND_ACCELERATION, acceleration, error))
        motion = motiond_plan_spline(arm, waypoints, 3, error);
    motiond_arm_free(arm);
    if (!motion)
        return false;
    double position[2], duration = motiond_plan_duration(motion);
    motiond_plan_sample(motion, duration / 2, position, NULL, NULL);
    printf("The move takes %.3f s, and passes (%.3f, %.3f).\n", duration, position[0], position[1]);
    motiond_plan_free(motion);
    return true;
}

static bool decide(struct motiond_error *error)
{
    const struct motiond_setting settings[] = {
        {"radius", 0.3}, {"max_speed", 1.5}, {"max_accel", 1.5}, {NULL, 0}};
    const double route[] = {0, 0, 20, 0};
    const struct motiond_state state = {.position = {1.2, 0.1}, .velocity = {0.9, 0}};
    const struct motiond_obstacle pallet = {.position = {2.7, 0.4}, .radius = 0.25};
    struct motiond_command command;
    struct motiond_fleet *fleet = motiond_fleet_new(1, MOTIOND_HOLONOMIC, settings, error);
    bool decided = fleet && motiond_fleet_set_route(fleet, 0, route, 2, 1.0, error) &&
                   motiond_fleet_decide(fleet, 0, &state, &pallet, 1, &command, error);
    if (decided)
        printf("The robot is %s, at (%.3f, %.3f) m/s.\n", command.status, command.velocity[0],
               command.velocity[1]);
    motiond_fleet_free(fleet);
    return decided;
}

int main(void)
{
    struct motiond_error error;
    if (plan(&error) && decide(&error))
        return 0;
    fprintf(stderr, "%s\n", error.detail);
    return 1;
}
