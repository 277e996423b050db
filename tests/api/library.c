/* libmotiond must give the daemon's answers. */
#include "api/client.h"

#include "public/motiond.h"
#include "support/arms.h"
#include "support/models.h"

static struct motiond_error fault;

#define assert_refused(call, kind, part)                                                           \
    (check(!(call)), assert_contains(fault.detail, part), check(fault.cause == (kind)))

static void expect_same_motion(struct motiond_plan *plan, size_t joints, const char *request)
{
    json_t *answer = expect(201, send_text("POST", "/v1/plans", request));
    const char *kinds[] = {"position", "velocity", "acceleration"};
    check(plan);
    assert_near(motiond_plan_duration(plan), number_at(answer, "duration"), 1e-8);
    for (size_t sample = json_array_size(at(answer, "trajectory.time")); sample-- > 0;) {
        double own[3][6];
        motiond_plan_sample(plan, 0.05 * (double)sample, own[0], own[1], own[2]);
        for (size_t kind = 0; kind < 3; kind++)
            for (size_t j = 0; j < joints; j++)
                assert_near(
                    own[kind][j],
                    number_at(answer, text_of("trajectory.%s.%zu.%zu", kinds[kind], sample, j)),
                    1e-8);
    }
    motiond_plan_free(plan);
}

SCENARIO(the_library_plans_as_the_daemon_does)
{
    const double corner[] = {0, 0, 1, 0, 1, 1},
                 reach[] = {0, 0, 0, 0, 0, 0, 1, 0.5, 0.8, 0, 0.3, 0, 0, 1, 0, 0, 0, 1};
    struct motiond_arm *arm = motiond_arm_new(2, &fault);
    check(arm && motiond_arm_set_limits(arm, MOTIOND_VELOCITY, (double[]){1, 2}, &fault));
    assert_refused(motiond_plan_polyline(arm, corner, 3, 0.01, &fault), MOTIOND_IMPOSSIBLE,
                   "acceleration");
    assert_refused(motiond_arm_set_limits(arm, MOTIOND_VELOCITY, (double[]){9, NAN}, &fault),
                   MOTIOND_MALFORMED, "joint 1");
    check(motiond_arm_set_limits(arm, MOTIOND_ACCELERATION, (double[]){3, 4}, &fault));
    assert_refused(motiond_plan_spline(arm, (double[]){0, 0, NAN, 1}, 2, &fault), MOTIOND_MALFORMED,
                   "waypoint 1");
    struct motiond_plan *plan = motiond_plan_polyline(arm, corner, 3, 0.01, &fault);
    motiond_arm_free(arm);
    expect_same_motion(
        plan, 2,
        "{'joint_names': ['a', 'b'], 'limits': {'velocity': [1, 2], 'acceleration': [3, 4]}, "
        "'period': 0.05, 'path': {'waypoints': [[0, 0], [1, 0], [1, 1]], 'tolerance': 0.01}}");

    assert_refused(motiond_arm_from_urdf("<robot", NULL, &fault), MOTIOND_MALFORMED, "line 1");
    json_t *stored = expect(201, put_example_arm("six", "{'dynamics': 'exact'}"));
    check((arm = motiond_arm_from_urdf(read_file(EXAMPLE_URDF).data, NULL, &fault)));
    assert_int_equal(motiond_arm_joints(arm), 6);
    assert_string_equal(motiond_arm_joint_name(arm, 5), text_at(stored, "joint_names.5"));
    plan = motiond_plan_spline(arm, reach, 3, &fault);
    motiond_arm_free(arm);
    expect_same_motion(plan, 6,
                       "{'arm': 'six', 'period': 0.05, 'path': {'fit': 'spline', 'waypoints': [[0, "
                       "0, 0, 0, 0, 0], [1, 0.5, 0.8, 0, 0.3, 0], [0, 1, 0, 0, 0, 1]]}}");
}

static const struct motiond_setting settings[] = {
    {"radius", 0.3}, {"max_speed", 1.5}, {"max_accel", 1.5}, {"period", 0.125}, {0}};

static const char *state_text(const char *robot, const struct motiond_state *state,
                              const char *route)
{
    return text_of("{'robot': '%s', 'position': [%.17g, %.17g], 'velocity': [%.17g, %.17g], "
                   "'heading': %.17g, 'route': %s, 'speed': 1}",
                   robot, state->position[0], state->position[1], state->velocity[0],
                   state->velocity[1], state->heading, route);
}

/* Two robots meet head on, between a wall and an obstacle. */
static void expect_same_commands(enum motiond_drive drive, const char *drive_name)
{
    struct motiond_state states[] = {{.position = {0, 0}}, {.position = {6, 0.1}, .heading = M_PI}};
    struct motiond_command commands[2] = {0};
    const struct motiond_obstacle pillar = {.position = {3, -1.6}, .radius = 0.4};
    struct motiond_fleet *fleet = motiond_fleet_new(2, drive, settings, &fault);
    check(fleet && motiond_fleet_set_walls(fleet, (double[]){0, 1.5, 6, 1.5}, 1, &fault) &&
          motiond_fleet_set_route(fleet, 0, (double[]){0, 0, 6, 0}, 2, 1, &fault) &&
          motiond_fleet_set_route(fleet, 1, (double[]){6, 0, 0, 0}, 2, 1, &fault));
    expect(
        201,
        send_text(
            "PUT", text_of("/v1/fleets/%s", drive_name),
            text_of("{'clock': 'shared', 'period': 0.125, 'walls': [[[0, 1.5], [6, 1.5]]], "
                    "'robot': {'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5, 'drive': '%s'}}",
                    drive_name)));
    for (int tick = 0; tick < 160; tick++) {
        check(motiond_fleet_decide(fleet, tick / 8.0, states, &pillar, 1, commands, &fault));
        json_t *answer = expect(
            200, send_text("POST", text_of("/v1/fleets/%s/decisions", drive_name),
                           text_of("{'time': %g, 'obstacles': [{'position': [3, -1.6], 'radius': "
                                   "0.4}], 'robots': [%s, %s]}",
                                   tick / 8.0, state_text("a", &states[0], "[[0, 0], [6, 0]]"),
                                   state_text("b", &states[1], "[[6, 0], [0, 0]]"))));
        for (size_t i = 0; i < 2; i++) {
            json_t *decision = at(answer, text_of("decisions.%zu", i));
            assert_string_equal(commands[i].behavior, text_at(decision, "behavior"));
            assert_string_equal(commands[i].status, text_at(decision, "status"));
            for (size_t axis = 0; axis < 2; axis++) {
                assert_near(commands[i].velocity[axis],
                            number_at(decision, text_of("velocity.%zu", axis)), 1e-8);
                states[i].velocity[axis] = commands[i].velocity[axis];
                states[i].position[axis] += commands[i].velocity[axis] / 8;
            }
            if (drive == MOTIOND_DIFFERENTIAL)
                assert_near(commands[i].twist[1], number_at(decision, "twist.1"), 1e-8);
            states[i].heading += commands[i].twist[1] / 8;
        }
    }
    assert_string_equal(commands[0].status, "arrived");
    motiond_fleet_free(fleet);
}

SCENARIO(the_library_decides_as_the_daemon_does)
{
    expect_same_commands(MOTIOND_HOLONOMIC, "holonomic");
    expect_same_commands(MOTIOND_DIFFERENTIAL, "differential");
}

SCENARIO(the_library_refuses_what_it_cannot_decide_on)
{
    const struct motiond_state still = {0}, lost = {.position = {NAN, 0}};
    struct motiond_command command;
    struct bytes unlabelled = onnx_fixture("dueling_a2");
    struct bytes own = onnx_two_by_two((float[]){1, 0, 0, 1}, "Relu", "slow,stop", "position");
    assert_refused(motiond_fleet_new(1, MOTIOND_HOLONOMIC, settings + 1, &fault), MOTIOND_MALFORMED,
                   "radius");
    assert_refused(motiond_fleet_new(1, MOTIOND_HOLONOMIC,
                                     (struct motiond_setting[]){{"size", 1}, {0}}, &fault),
                   MOTIOND_MALFORMED, "size");
    struct motiond_fleet *fleet = motiond_fleet_new(1, MOTIOND_HOLONOMIC, settings, &fault);
    check(fleet && motiond_fleet_use_policy(fleet, "rule", &fault) &&
          motiond_fleet_use_onnx(fleet, own.data, own.size, &fault));
    assert_refused(motiond_fleet_use_policy(fleet, "best", &fault), MOTIOND_MALFORMED, "best");
    assert_refused(motiond_fleet_use_onnx(fleet, unlabelled.data, unlabelled.size, &fault),
                   MOTIOND_IMPOSSIBLE, "metadata");
    assert_refused(motiond_fleet_set_route(fleet, 1, NULL, 0, 1, &fault), MOTIOND_MALFORMED,
                   "no robot 1");
    assert_refused(motiond_fleet_set_walls(fleet, (double[]){0, 0, INFINITY, 0}, 1, &fault),
                   MOTIOND_MALFORMED, "wall 0");
    assert_refused(motiond_fleet_decide(fleet, 1, &lost, NULL, 0, &command, &fault),
                   MOTIOND_MALFORMED, "robot 0");
    check(motiond_fleet_set_route(fleet, 0, (double[]){0, 0, 6, 0}, 2, 1, &fault));
    check(motiond_fleet_decide(fleet, 1, &still, NULL, 0, &command, &fault));
    assert_string_equal(command.behavior, "slow");
    assert_refused(motiond_fleet_decide(fleet, 1, &still, NULL, 0, &command, &fault),
                   MOTIOND_MALFORMED, "after 1");
    motiond_fleet_free(fleet);
}
