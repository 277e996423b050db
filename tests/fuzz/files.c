/* The file formats. What a decoder accepts is then used, as the daemon would use it. */
#include "fuzz/target.h"

#include "arm/dynamics.h"
#include "doc/csv_waypoints.h"
#include "doc/map.h"
#include "doc/moveit_limits.h"
#include "doc/path.h"
#include "net/onnx.h"
#include "json/yaml.h"

TARGET(onnx)
{
    struct md_model model;
    size_t action;
    if (!md_onnx_load(input->data, input->size, &input->arena, &model, &input->error))
        return false;
    float *workspace = MD_NEW(&input->arena, float, model.net.workspace_floats);
    for (size_t i = 0; i < model.net.inputs; i++)
        workspace[i] = (float)i - 1.5F;
    if (md_net_best(md_net_run(&model.net, workspace), model.net.outputs, &action))
        insist(action < model.net.outputs, "the best action is not one of the model's");
    return true;
}

TARGET(urdf)
{
    struct md_urdf urdf;
    struct md_arm arm;
    double state[MD_MAX_JOINTS] = {0.5, -0.25}, torque[MD_MAX_JOINTS];
    if (!md_urdf_parse(input->data, input->size, &input->arena, &urdf, &input->error) ||
        !md_arm_from_urdf(&urdf, NULL, 0, &input->arena, &arm, &input->error))
        return false;
    md_dynamics_predict(&arm, state, state, state, torque);
    return true;
}

static void check_waypoints(const double *waypoints, size_t count, const struct joint_list *joints)
{
    for (size_t i = 0; i < count * joints->count; i++)
        insist(isfinite(waypoints[i]), "a waypoint is not finite");
}

/* MoveIt's limits, or a ROS trajectory. */
TARGET(yaml)
{
    struct field root;
    struct joint_list joints = {0};
    struct md_path path = {0};
    struct md_arm arm;
    if (!json_or_yaml_parse(input->data, &input->arena, &input->error, &root))
        return false;
    if (is_moveit_limits(&root)) {
        bare_arm_of(&(struct joint_list){2, {"shoulder_pan_joint", "elbow_joint"}}, &arm);
        return moveit_limits_read(root, true, &arm);
    }
    if (!path_read(root, &joints, &path))
        return false;
    check_waypoints(path.waypoints, path.waypoint_count, &joints);
    return true;
}

TARGET(csv)
{
    struct joint_list lists[] = {{0}, {2, {"shoulder_pan_joint", "elbow_joint"}}};
    struct joint_list *joints = &lists[input->size % 2];
    size_t count;
    double *waypoints;
    if (!csv_waypoints_read(input->data, MAX_WAYPOINTS, &input->arena, joints, &count, &waypoints,
                            &input->error))
        return false;
    check_waypoints(waypoints, count, joints);
    return true;
}

/* A Moving AI map; or a ROS map's YAML, a NUL, and its image. */
TARGET(maps)
{
    struct md_grid grid;
    struct md_objects walls;
    struct field yaml;
    size_t text_size = strlen(input->data);
    if (text_size == input->size) {
        if (!moving_ai_read(input->data, &input->arena, &grid, &input->error))
            return false;
        grid.cell = 0.05;
    } else if (!json_or_yaml_parse(input->data, &input->arena, &input->error, &yaml) ||
               !ros_map_read(&yaml, input->data + text_size + 1, input->size - text_size - 1,
                             &grid)) {
        return false;
    }
    if (!md_grid_walls(&grid, 4096, &input->arena, &walls, &input->error))
        return false;
    for (size_t i = 0; i < walls.count; i++)
        insist(isfinite(md_distance2(walls.items[i].from, walls.items[i].to)),
               "a wall is not finite");
    return true;
}
