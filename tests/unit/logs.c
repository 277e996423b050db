/* Torque logs as loggers and people save them. */
#include "doc/torque_log.h"
#include "support/check.h"

static bool read_log(const char *text, const char *options, struct md_torque_log *log)
{
    struct md_arm arm;
    struct field query;
    struct log_doc doc;
    bare_arm_of(&(struct joint_list){2, {"shoulder_1", "elbow"}}, &arm);
    char *json = md_arena_text(&arena, text_of("{%s}", options));
    for (char *quote = json; (quote = strchr(quote, '\'')); quote++)
        *quote = '"';
    json_setup();
    bool read = json_parse(json, strlen(json), &arena, &error, &query) &&
                torque_log_begin(text, strlen(text), &query, "revision", &doc) &&
                torque_log_finish(&doc, &arm, log);
    json_set_alloc_funcs(malloc, free); /* for the other tests */
    return read;
}

#define NM "'unit': 'Nm'"

/*
 * Each has two samples, 4 ms apart, with torques 1 and 2, then 3 and 4; and positions a tenth of
 * those.
 */
SCENARIO(every_loggers_table_gives_the_same_log)
{
    static const struct {
        bool has_positions;
        const char *options, *text;
    } cases[] = {
        {true, "'unit': 'A', 'gains': [10, -10]",
         "timestamp target_q_0 target_q_1 target_current_0 target_current_1 target_moment_0 "
         "target_moment_1 actual_q_0 actual_q_1 actual_qd_0 actual_qd_1 actual_current_0 "
         "actual_current_1\r\n"
         "4029.5 9 9 9 9 9 9 0.1 0.2 9 9 0.1 -0.2\r\n4029.504 9 9 9 9 9 9 0.3 0.4 9 9 0.3 "
         "-0.4\r\n4029.508 9 9"},
        {true, NM,
         "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.name0,field.name1,"
         "field.name2,field.position0,field.position1,field.position2,field.effort0,field.effort1,"
         "field.effort2\n"
         "1700000000001000000,1,1700000000000000000,,elbow,finger,shoulder_1,0.2,9,0.1,2,9,1\n"
         "1700000000002000000,7,1700000000002000000,,gripper,9,9\n"
         "1700000000009000000,2,1700000000004000000,,elbow,finger,shoulder_1,0.4,9,0.3,4,9,3\n"},
        {true, NM,
         "__time,/joint_states/elbow/effort,/joint_states/elbow/position,/joint_states/elbow/"
         "velocity,/joint_states/shoulder_1/effort,/joint_states/shoulder_1/position,/odom/x\n"
         "1700000000.000,2,0.2,9,1,0.1,\n1700000000.002,,,,,,9\n1700000000.004,4,0.4,9,3,0.3,\n"},
        {true, NM,
         "time,success_rate,state.q[0],state.q[1],state.q_d[0],state.q_d[1],state.tau_J[0],state."
         "tau_J[1],state.tau_ext_hat_filtered[0],state.tau_ext_hat_filtered[1],cmd.tau_J_d[0],cmd."
         "tau_J_d[1]\n"
         "0,1,0.1,0.2,9,9,1,2,9,9,9,9\n4,1,0.3,0.4,9,9,3,4,9,9,9,9\n"},
        {true, NM,
         "duration, success rate, q[0], q[1],tau_J[0], tau_J[1],sent commands,tau_J_d[0], "
         "tau_J_d[1]\n731000,1,0.1,0.2,1,2,,9,9\n731004,1,0.3,0.4,3,4,,9,9\n"},
        {false, NM,
         "\xEF\xBB\xBFRun 5 of cell 2\n\nTime (ms);Torque J1 (Nm);Torque J2 "
         "(Nm)\n0;1,0;2\n2;NaN;2\n;;\n4;3;4\n"},
        {false, NM, "# t tau1 tau2\n0 1 2\n0.004 3 4"},
        {false, NM, "0\t1\t2\n0.004\t3\t4\n"},
        {false, NM ", 'time_column': 3, 'torque_columns': [2, 1], 'time_unit': 'us'",
         "2,1,0,9\n4,3,4000,9\n"},
        {true,
         NM ", 'time_column': 'clock', 'torque_columns': 'load_', 'position_columns': ['x', 'y'], "
            "'position_gains': 0.1",
         "y,x,clock,load_1,load_2\n2,1,0,1,2\n4,3,0.004,3,4\n"},
        {false, NM ", 'position_columns': 'none'",
         "t,q1,q2,effort1,effort2\n0,9,9,1,2\n0.004,9,9,3,4\n"},
        {false, "", "{\"unit\": \"Nm\", \"csv\": \"t,tau1,tau2\\n0,1,2\\n0.004,3,4\"}"},
        {true, NM,
         "{\"joint_names\": [\"elbow\", \"finger\", \"shoulder_1\"], \"time\": [0, 0.004], "
         "\"torque\": [[2, 9, 1], [4, 9, 3]], \"position\": [[0.2, 9, 0.1], [0.4, 9, 0.3]]}"},
    };
    for (seed_under_test = 1; seed_under_test <= MD_COUNT(cases); seed_under_test++) {
        struct md_torque_log log;
        assert_ok(
            read_log(cases[seed_under_test - 1].text, cases[seed_under_test - 1].options, &log));
        check(log.count == 2 && !log.position == !cases[seed_under_test - 1].has_positions);
        assert_near(log.time[0], 0, 0);
        assert_near(log.time[1], 0.004, 1e-6);
        for (int i = 0; i < 4; i++) {
            assert_near(log.torque[i], i + 1, 1e-12);
            assert_near(log.position ? 10 * log.position[i] : i + 1, i + 1, 1e-12);
        }
    }
    seed_under_test = 0;
}

SCENARIO(a_table_that_is_unclear_is_refused_with_its_cause)
{
    static const struct {
        enum md_status status;
        const char *options, *text, *cause;
    } cases[] = {
        {MD_MALFORMED, "", "t,tau1,tau2\n0,1,2", "unit is required"},
        {MD_IMPOSSIBLE, NM, "t,actual_current_0,actual_current_1\n0,1,2", "holds amperes"},
        {MD_IMPOSSIBLE, NM, "t,tau1 (%),tau2 (%)\n0,1,2", "another unit"},
        {MD_IMPOSSIBLE, NM, "t,q1 [deg],q2 [deg],tau1,tau2\n0,1,2,1,2\n1,2,3,1,2", "degrees"},
        {MD_IMPOSSIBLE, NM, "t q1 q2 current1 current2\n0 1 2 1 2\n1 1 2.0001 1 2", "stood still"},
        {MD_MALFORMED, NM, "t,tau1,tau2,effort1,effort2\n0,1,2,1,2", "must say which"},
        {MD_MALFORMED, NM, "t,tau1,tau2,tau3\n0,1,2,3", "torque_columns is required"},
        {MD_MALFORMED, NM, "t,target_moment_0,target_moment_1\n0,1,2",
         "torque_columns is required"},
        {MD_MALFORMED, NM, "0,1,2,3,4", "torque_columns is required"},
        {MD_MALFORMED, NM, "when,tau1,tau2\n0,1,2", "time_column is required"},
        {MD_MALFORMED, NM ", 'torque_columns': ['a', 'b']", "t,a,c\n0,1,2", "\"b\""},
        {MD_MALFORMED, NM, "t,tau1,tau2\n0,1,2\n1,1,two", "line 3: column 3 has \"two\""},
        {MD_MALFORMED, NM, "t,tau1,tau2\n0,1,2\n1,1,5,2,5", "5 cells"},
        {MD_MALFORMED, NM, "t,tau1,tau2\n1,1,2\n0,1,2", "line 3: its time is earlier"},
        {MD_MALFORMED, NM, "t,tau1,tau2\n", "no row has"},
        {MD_IMPOSSIBLE, NM, "t,tau1,tau2\n1.7e18,1,2\n1.70000001e18,1,2",
         "time_unit must be given"},
        {MD_IMPOSSIBLE, NM,
         "%time,field.name0,field.name1,field.effort0,field.effort1\n1,elbow,wrist,1,2",
         "lacks joint shoulder_1"},
        {MD_MALFORMED, NM, "{\"unit\": \"Nm\"}", "give it once"},
    };
    struct md_torque_log log;
    for (size_t i = 0; i < MD_COUNT(cases); i++)
        assert_fails(read_log(cases[i].text, cases[i].options, &log), cases[i].status,
                     cases[i].cause);
}
