#include "arm/dh.h"
#include "arm/dynamics.h"
#include "arm/kinematics.h"
#include "support/arms.h"
#include "support/check.h"

static const double g = 9.81;

#define ABOUT_Y "<axis xyz='0 1 0'/>" LIMIT

struct state {
    double q[MD_MAX_JOINTS], v[MD_MAX_JOINTS], a[MD_MAX_JOINTS], torque[MD_MAX_JOINTS];
};

static struct state random_state(const struct md_arm *arm)
{
    struct state s = {0};
    for (size_t j = 0; j < arm->joint_count; j++) {
        s.q[j] = uniform(-3, 3);
        s.v[j] = uniform(-3, 3);
        s.a[j] = uniform(-9, 9);
    }
    torque_at(arm, s.q, s.v, s.a, s.torque);
    return s;
}

SCENARIO(sines_match_libm)
{
    seed_random(1);
    for (int i = 0; i < 5000; i++) {
        md_lanes angle = {uniform(-1e-3, 1e-3), uniform(-7, 7), uniform(-1e3, 1e3),
                          uniform(-1e6, 1e6)},
                 sine, cosine;
        md_lanes_sincos(angle, &sine, &cosine);
        for (int lane = 0; lane < MD_LANES; lane++) {
            assert_near(sine[lane], sin(angle[lane]), 1e-15);
            assert_near(cosine[lane], cos(angle[lane]), 1e-15);
        }
    }
}

SCENARIO(a_double_pendulum_follows_lagrange)
{
    struct md_arm arm =
        arm_of(ROBOT(JOINT("upper", "revolute", "base",
                           ABOUT_Y "<dynamics damping='0.7'/>") POINT_MASS("upper", "3", "0 0 -0.8")
                         JOINT("lower", "continuous", "upper", "<origin xyz='0 0 -0.8'/>" ABOUT_Y)
                             POINT_MASS("lower", "2", "0 0 -0.5")));
    const double m1 = 3, m2 = 2, l1 = 0.8, l2 = 0.5;
    seed_random(2);
    for (int i = 0; i < 50; i++) {
        struct state s = random_state(&arm);
        double coupling = m2 * l1 * l2 * cos(s.q[1]), swirl = m2 * l1 * l2 * sin(s.q[1]);
        double lower = m2 * l2 * l2 * (s.a[0] + s.a[1]) + coupling * s.a[0] +
                       swirl * s.v[0] * s.v[0] + m2 * g * l2 * sin(s.q[0] + s.q[1]);
        double upper = lower + (m1 + m2) * l1 * (l1 * s.a[0] + g * sin(s.q[0])) +
                       coupling * (s.a[0] + s.a[1]) - swirl * pow(s.v[0] + s.v[1], 2);
        assert_near(s.torque[0], upper + 0.7 * s.v[0], 1e-11);
        assert_near(s.torque[1], lower, 1e-11);
    }
    assert_near(arm.joints[0].upper, 9, 0);
    check(isinf(arm.joints[1].upper));
}

SCENARIO(a_slide_on_a_turntable_feels_coriolis)
{
    struct md_arm arm = arm_of(ROBOT(
        JOINT("turn", "revolute", "base", "<axis xyz='0 0 -2'/>" LIMIT) "<link name='turn'/>" JOINT(
            "slide", "prismatic", "turn", LIMIT) POINT_MASS("slide", "4", "0 0 0")));
    seed_random(3);
    for (int i = 0; i < 50; i++) {
        struct state s = random_state(&arm);
        double r = s.q[1];
        assert_near(s.torque[0], 4 * (r * r * s.a[0] + 2 * r * s.v[1] * s.v[0]), 1e-11);
        assert_near(s.torque[1], 4 * (s.a[1] - r * s.v[0] * s.v[0]), 1e-11);
    }
}

SCENARIO(a_gimbal_follows_euler)
{
    /* The inertia is written in a frame that is a quarter turn about z: it is 0.3, 0.5 and 0.7. */
    struct md_arm arm = arm_of(ROBOT(
        JOINT("yaw", "revolute", "base", "<axis xyz='0 0 1'/>" LIMIT) "<link name='yaw'/>" JOINT(
            "pitch", "revolute", "yaw",
            ABOUT_Y) "<link name='pitch'><inertial><origin rpy='0 0 1.5707963267948966'/><mass "
                     "value='1'/>"
                     "<inertia ixx='0.5' iyy='0.3' izz='0.7'/></inertial></link>"));
    seed_random(4);
    for (int i = 0; i < 50; i++) {
        struct state s = random_state(&arm);
        double about_z = 0.3 * pow(sin(s.q[1]), 2) + 0.7 * pow(cos(s.q[1]), 2);
        double its_slope = (0.3 - 0.7) * sin(2 * s.q[1]);
        assert_near(s.torque[0], about_z * s.a[0] + its_slope * s.v[0] * s.v[1], 1e-11);
        assert_near(s.torque[1], 0.5 * s.a[1] - its_slope * s.v[0] * s.v[0] / 2, 1e-11);
    }
}

SCENARIO(fixed_and_held_links_load_their_carrier)
{
    const char *urdf = ROBOT(
        JOINT("swing", "revolute", "base", ABOUT_Y) "<link name='swing'/>" JOINT(
            "bracket", "fixed", "swing", "<origin xyz='0 0 -0.2' rpy='0 1.5707963267948966 0'/>")
            POINT_MASS("bracket", "2", "0.3 0 0") JOINT("finger", "prismatic", "swing",
                                                        "<origin xyz='0 0 -1'/>" LIMIT)
                POINT_MASS("finger", "1", "0 0 0")
                    JOINT("thumb", "prismatic", "swing",
                          "<axis xyz='0 0 1'/><mimic joint='finger' offset='-2'/>" LIMIT)
                        POINT_MASS("thumb", "1",
                                   "0 0 0") "<transmission><joint name='swing'/></transmission>");
    struct md_arm arm;
    assert_ok(load_arm(urdf, (const char *[]){"swing", NULL}, &arm));
    assert_int_equal(arm.body_count, 1);
    seed_random(5);
    struct state s = random_state(&arm);
    assert_near(s.torque[0], (2 * 0.25 + 1 + 4) * s.a[0] + (2 * 0.5 + 1 + 2) * g * sin(s.q[0]),
                1e-11);
}

SCENARIO(a_mimic_loads_and_bounds_its_leader)
{
    struct md_arm arm = arm_of(ROBOT(
        JOINT("lift", "prismatic", "base", "<axis xyz='0 0 1'/>" LIMIT)
            POINT_MASS("lift", "5", "0 0 0") JOINT(
                "weight", "prismatic", "base",
                "<axis xyz='0 0 1'/><mimic joint='lift' multiplier='-2' offset='1'/>"
                "<dynamics damping='1' friction='3'/>" LIMIT) POINT_MASS("weight", "2", "0 0 0")));
    assert_int_equal(arm.joint_count, 1);
    assert_near(arm.joints[0].velocity, 5, 0);
    assert_near(arm.joints[0].lower, -4, 0);
    assert_near(arm.joints[0].upper, 5, 0);
    assert_near(arm.joints[0].coulomb, 6, 0);
    seed_random(6);
    struct state s = random_state(&arm);
    assert_near(s.torque[0], (5 + 4 * 2) * s.a[0] + (5 - 2 * 2) * g + 4 * s.v[0], 1e-11);
}

SCENARIO(branches_are_listed_depth_first_and_can_be_reordered)
{
    const char *urdf = ROBOT(
        JOINT("hand", "revolute", "left", ABOUT_Y) POINT_MASS("hand", "1", "0 0 -1")
            JOINT("left", "revolute", "base", ABOUT_Y) POINT_MASS("left", "1", "0 0 -1")
                JOINT("right", "revolute", "base", ABOUT_Y) POINT_MASS("right", "3", "0 0 -1"));
    struct md_arm arm = arm_of(urdf);
    assert_string_equal(
        text_of("%s %s %s", arm.joints[0].name, arm.joints[1].name, arm.joints[2].name),
        "left hand right");
    assert_ok(load_arm(urdf, (const char *[]){"right", "left", NULL}, &arm));
    seed_random(7);
    struct state s = random_state(&arm);
    assert_near(s.torque[0], 3 * (s.a[0] + g * sin(s.q[0])), 1e-11);
    assert_near(s.torque[1], 2 * (s.a[1] + g * sin(s.q[1])), 1e-11);
}

SCENARIO(path_coefficients_add_up_to_the_torque)
{
    struct md_arm arm = arm_of(read_file(EXAMPLE_URDF).data);
    seed_random(8);
    struct state path = random_state(&arm), moving = path;
    const double speed = 1.7, push = -2.3;
    md_lanes in[3][MD_MAX_JOINTS], a[MD_MAX_JOINTS], b[MD_MAX_JOINTS], c[MD_MAX_JOINTS];
    for (size_t j = 0; j < arm.joint_count; j++) {
        in[0][j] = md_splat(path.q[j]);
        in[1][j] = md_splat(path.v[j]);
        in[2][j] = md_splat(path.a[j]);
        moving.v[j] = path.v[j] * speed;
        moving.a[j] = path.v[j] * push + path.a[j] * speed * speed;
    }
    md_dynamics_on_path(&arm, in[0], in[1], in[2], a, b, c);
    torque_at(&arm, moving.q, moving.v, moving.a, moving.torque);
    for (size_t j = 0; j < arm.joint_count; j++)
        assert_near(a[j][0] * push + b[j][0] * speed * speed + c[j][0], moving.torque[j], 1e-10);
}

static struct md_arm dh_arm(const struct md_dh_row *rows, size_t count, bool modified)
{
    struct md_urdf urdf;
    struct md_arm arm;
    assert_ok(md_dh_describe(rows, count, modified, &arena, &urdf, &error) &&
              md_arm_from_urdf(&urdf, NULL, 0, &arena, &arm, &error));
    return arm;
}

/* A turntable, a shoulder 0.5 m up with an arm of 0.8 m, and 2 kg at the tip. */
SCENARIO(both_dh_conventions_give_the_same_arm)
{
    const struct md_urdf_link none = {.centre = md_frame_identity},
                              tip = {.mass = 2, .centre = md_frame_identity};
    const struct md_dh_row standard[] = {{"a", MD_REVOLUTE, 0, M_PI / 2, 0.5, 0, none},
                                         {"b", MD_REVOLUTE, 0.8, 0, 0, 0.1, tip}};
    const struct md_dh_row modified[] = {{"a", MD_REVOLUTE, 0, 0, 0.5, 0, none},
                                         {"b", MD_REVOLUTE, 0, M_PI / 2, 0, 0.1, none},
                                         {"flange", MD_FIXED, 0.8, 0, 0, 0, tip}};
    const struct md_arm arms[] = {dh_arm(standard, 2, false), dh_arm(modified, 3, true)};
    seed_random(9);
    for (int i = 0; i < 20; i++) {
        struct state s = random_state(&arms[i % 2]);
        struct md_frame tool = md_tool_frame(&arms[i % 2], s.q);
        double lift = s.q[1] + 0.1;
        assert_near(tool.position[0], 0.8 * cos(lift) * cos(s.q[0]), 1e-12);
        assert_near(tool.position[1], 0.8 * cos(lift) * sin(s.q[0]), 1e-12);
        assert_near(tool.position[2], 0.5 + 0.8 * sin(lift), 1e-12);
        assert_near(s.torque[1],
                    2 * 0.8 *
                        (0.8 * (s.a[1] + s.v[0] * s.v[0] * sin(lift) * cos(lift)) + g * cos(lift)),
                    1e-11);
    }
}

SCENARIO(saved_forms_of_a_urdf_are_read_alike)
{
    const char *starts[] = {"\xEF\xBB\xBF", "\r\n <?xml version='1.0'?>\r\n",
                            "<?xml version='1.0' encoding='UTF-16'?><!-- ${not xacro} -->"};
    for (size_t i = 0; i < MD_COUNT(starts); i++)
        assert_near(arm_of(text_of("%s%s", starts[i], PENDULUM)).bodies[0].mass, 2, 0);
}

SCENARIO(unusable_urdfs_are_refused_with_the_cause)
{
    static const struct {
        const char *urdf, *cause;
    } cases[] = {
        {"<robot/>", "no links"},
        {"robot.urdf", "send the XML text"},
        {"<sdf/>", "<sdf>"},
        {ROBOT(""), "no joint can move"},
        {ROBOT("<xacro:include filename='a'/>"), "unexpanded xacro"},
        {ROBOT(POINT_MASS("a", "${kg}", "0 0 0")), "unexpanded xacro"},
        {ROBOT(POINT_MASS("a", "1,5", "0 0 0")), "value=\"1,5\""},
        {ROBOT(POINT_MASS("a", "nan", "0 0 0")), "finite number"},
        {ROBOT(POINT_MASS("a", "-1", "0 0 0")), "negative"},
        {ROBOT(POINT_MASS("a", "1", "0 0")), "three finite numbers"},
        {ROBOT("<link name='base'/>"), "two links are named base"},
        {ROBOT("<link name='a'/>"), "both have no parent"},
        {ROBOT(JOINT("a", "revolute", "base", "")), "<child> of joint a"},
        {ROBOT(JOINT("a", "ball", "base", "")), "\"ball\""},
        {ROBOT(JOINT("a", "floating", "base", "") "<link name='a'/>"), "joint_names"},
        {ROBOT(JOINT("a", "revolute", "a", "") "<link name='a'/>"), "loop"},
        {ROBOT(JOINT("a", "revolute", "base", "<axis xyz='0 0 0'/>") "<link name='a'/>"),
         "zero <axis>"},
        {ROBOT(JOINT("a", "revolute", "base", "") JOINT(
             "b", "revolute", "a", "<mimic joint='b'/>") "<link name='a'/><link name='b'/>"),
         "never end"},
        {"<!DOCTYPE robot [<!ENTITY a 'b'>]>" PENDULUM, "DOCTYPE"},
    };
    struct md_arm arm;
    for (size_t i = 0; i < MD_COUNT(cases); i++) {
        check(!load_arm(cases[i].urdf, NULL, &arm));
        assert_contains(error.detail, cases[i].cause);
    }
    assert_fails(load_arm(PENDULUM, (const char *[]){"elbow", NULL}, &arm), MD_IMPOSSIBLE, "elbow");
    const char *deep = "";
    for (int i = 0; i <= MD_URDF_MAX_DEPTH; i++)
        deep = text_of("<robot>%s", deep);
    assert_fails(load_arm(deep, NULL, &arm), MD_TOO_LARGE, "nest");
}

SCENARIO(a_massless_joint_needs_an_acceleration_limit)
{
    struct md_arm arm = arm_of(ROBOT(JOINT("a", "revolute", "base", LIMIT) "<link name='a'/>"));
    assert_fails(md_arm_check_limits(&arm, &error), MD_IMPOSSIBLE, "limits.acceleration");
}
