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

int main(void)
{
    struct motiond_error error;
    if (plan(&error))
        return 0;
    fprintf(stderr, "%s\n", error.detail);
    return 1;
}
