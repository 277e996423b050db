/* From a URDF's links and joints to the bodies that really move. */
#include "arm/arm.h"

#include "arm/kinematics.h"
#include "base/scalar.h"

#include <math.h>
#include <string.h>

enum { NONE = -1 };

struct link_node {
    int carrier;           /* the joint whose child this link is */
    int first_joint;       /* of those whose parent it is */
    int body;              /* NONE for the base */
    struct md_frame frame; /* of the link, in its body */
};

struct joint_node {
    int parent, child, next_sibling;
    int column; /* in q, if the joint was picked */
};

struct builder {
    const struct md_urdf *urdf;
    struct link_node *links;
    struct joint_node *joints;
    int *order; /* joints, depth first */
    struct md_body *bodies;
    struct md_arm *arm;
    struct md_error *error;
};

static int find_link(const struct md_urdf *urdf, const char *name)
{
    for (size_t i = 0; name && i < urdf->link_count; i++)
        if (strcmp(urdf->links[i].name, name) == 0)
            return (int)i;
    return NONE;
}

static int find_joint(const struct md_urdf *urdf, const char *name)
{
    for (size_t i = 0; i < urdf->joint_count; i++)
        if (strcmp(urdf->joints[i].name, name) == 0)
            return (int)i;
    return NONE;
}

static bool has_one_axis(const struct md_urdf_joint *joint)
{
    return joint->type == MD_REVOLUTE || joint->type == MD_CONTINUOUS ||
           joint->type == MD_PRISMATIC;
}

static bool connect_joint(struct builder *b, int index)
{
    const struct md_urdf_joint *joint = &b->urdf->joints[index];
    int parent = find_link(b->urdf, joint->parent), child = find_link(b->urdf, joint->child);
    if (find_joint(b->urdf, joint->name) != index)
        return md_fail(b->error, MD_IMPOSSIBLE, "two joints are named %s; rename one", joint->name);
    if (parent == NONE || child == NONE) {
        const char *missing = parent == NONE ? joint->parent : joint->child;
        return md_fail(b->error, MD_IMPOSSIBLE,
                       "the <%s> of joint %s (%s) is not a link of the URDF; name one that is",
                       parent == NONE ? "parent" : "child", joint->name,
                       missing ? missing : "missing");
    }
    if (b->links[child].carrier != NONE)
        return md_fail(b->error, MD_IMPOSSIBLE,
                       "link %s is the child of two joints; cut the loop, since an arm is a tree",
                       joint->child);
    b->joints[index] = (struct joint_node){parent, child, b->links[parent].first_joint, NONE};
    b->links[parent].first_joint = index;
    b->links[child].carrier = index;
    return true;
}

static bool connect_tree(struct builder *b, int *root)
{
    const struct md_urdf *urdf = b->urdf;
    for (size_t i = 0; i < urdf->link_count; i++) {
        b->links[i] = (struct link_node){NONE, NONE, NONE, md_frame_identity};
        if (find_link(urdf, urdf->links[i].name) != (int)i)
            return md_fail(b->error, MD_IMPOSSIBLE, "two links are named %s; rename one",
                           urdf->links[i].name);
    }
    for (size_t i = urdf->joint_count; i-- > 0;) /* backwards, to list siblings as written */
        if (!connect_joint(b, (int)i))
            return false;
    *root = NONE;
    for (size_t i = 0; i < urdf->link_count; i++) {
        if (b->links[i].carrier != NONE)
            continue;
        if (*root != NONE)
            return md_fail(b->error, MD_IMPOSSIBLE,
                           "links %s and %s both have no parent; join them with a fixed joint",
                           urdf->links[*root].name, urdf->links[i].name);
        *root = (int)i;
    }
    return true;
}

static bool order_joints(struct builder *b, int root)
{
    size_t count = 0;
    for (int joint = root == NONE ? NONE : b->links[root].first_joint; joint != NONE;) {
        b->order[count++] = joint;
        int next = b->links[b->joints[joint].child].first_joint;
        for (; next == NONE && joint != NONE; joint = b->links[b->joints[joint].parent].carrier)
            next = b->joints[joint].next_sibling;
        joint = next;
    }
    return count == b->urdf->joint_count ||
           md_fail(b->error, MD_IMPOSSIBLE,
                   "some joints form a loop; cut it, since an arm is a tree");
}

static bool pick_joint(struct builder *b, int index, struct md_arena *arena)
{
    const struct md_urdf_joint *joint = &b->urdf->joints[index];
    if (!has_one_axis(joint))
        return md_fail(b->error, MD_IMPOSSIBLE,
                       "joint %s is not revolute, continuous or prismatic; list only those in "
                       "joint_names",
                       joint->name);
    if (joint->leader)
        return md_fail(b->error, MD_IMPOSSIBLE,
                       "joint %s mimics %s and follows it; leave it out of joint_names",
                       joint->name, joint->leader);
    if (b->joints[index].column != NONE)
        return md_fail(b->error, MD_MALFORMED, "joint_names lists %s twice", joint->name);
    if (b->arm->joint_count == MD_MAX_JOINTS)
        return md_fail(b->error, MD_TOO_LARGE,
                       "at most %d joints can move; pick them in joint_names", MD_MAX_JOINTS);
    const char *name = md_arena_text(arena, joint->name);
    b->joints[index].column = (int)b->arm->joint_count;
    b->arm->joints[b->arm->joint_count++] = (struct md_joint){
        .name = name,
        .prismatic = joint->type == MD_PRISMATIC,
        .continuous = joint->type == MD_CONTINUOUS,
        .lower = -INFINITY,
        .upper = INFINITY,
        .velocity = md_max(joint->velocity, 0),
        .torque = md_max(joint->effort, 0),
    };
    return name || md_fail_memory(b->error);
}

static bool pick_joints(struct builder *b, const char *const *names, size_t count,
                        struct md_arena *arena)
{
    for (size_t i = 0; i < count; i++) {
        int index = find_joint(b->urdf, names[i]);
        if (index == NONE)
            return md_fail(b->error, MD_IMPOSSIBLE,
                           "joint_names[%zu] is %s, but the URDF has no such joint", i, names[i]);
        if (!pick_joint(b, index, arena))
            return false;
    }
    for (size_t i = 0; !count && i < b->urdf->joint_count; i++) {
        const struct md_urdf_joint *joint = &b->urdf->joints[b->order[i]];
        if (joint->type != MD_FIXED && !joint->leader && !pick_joint(b, b->order[i], arena))
            return false;
    }
    return b->arm->joint_count ||
           md_fail(b->error, MD_IMPOSSIBLE,
                   "no joint can move; an arm needs a revolute, continuous or prismatic one");
}

/* Follows a chain of mimics, so that the joint stands at multiplier * q[column] + offset. */
static bool find_driver(const struct builder *b, int index, struct md_body *body, int *column)
{
    const char *name = b->urdf->joints[index].name;
    body->multiplier = 1;
    for (int step = 0; step < MD_MAX_BODIES; step++) {
        const struct md_urdf_joint *joint = &b->urdf->joints[index];
        if (!joint->leader || !has_one_axis(joint)) {
            *column = body->multiplier == 0 ? NONE : b->joints[index].column;
            return true;
        }
        body->offset += body->multiplier * joint->offset;
        body->multiplier *= joint->multiplier;
        index = find_joint(b->urdf, joint->leader);
        if (index == NONE)
            return md_fail(b->error, MD_IMPOSSIBLE,
                           "joint %s mimics %s, but the URDF has no such joint", joint->name,
                           joint->leader);
    }
    return md_fail(b->error, MD_IMPOSSIBLE,
                   "the <mimic> elements from joint %s never end; one joint must lead", name);
}

/* A joint, and each that mimics it, bounds and brakes the coordinate that drives it. */
static void constrain_driver(struct md_joint *driver, const struct md_urdf_joint *joint,
                             const struct md_body *body)
{
    /* Exporters write a <limit> of all zeros where none was set. */
    bool unset =
        joint->lower == 0 && joint->upper == 0 && joint->effort == 0 && joint->velocity == 0;
    double gain = fabs(body->multiplier);
    if (joint->type != MD_CONTINUOUS && !unset) {
        double from = (joint->lower - body->offset) / body->multiplier;
        double to = (joint->upper - body->offset) / body->multiplier;
        driver->lower = md_max(driver->lower, body->multiplier > 0 ? from : to);
        driver->upper = md_min(driver->upper, body->multiplier > 0 ? to : from);
    }
    if (joint->velocity > 0)
        driver->velocity = md_min(driver->velocity, joint->velocity / gain);
    driver->viscous += gain * gain * joint->damping;
    driver->coulomb += gain * joint->friction;
}

/* Places the child link: in a new body if the joint moves, and otherwise in its parent's body. */
static bool place_child(struct builder *b, int index)
{
    const struct md_urdf_joint *joint = &b->urdf->joints[index];
    const struct link_node *parent = &b->links[b->joints[index].parent];
    struct link_node *child = &b->links[b->joints[index].child];
    child->body = parent->body;
    child->frame = md_frame_compose(parent->frame, joint->origin);

    struct md_body body = {.parent = parent->body, .prismatic = joint->type == MD_PRISMATIC};
    int column;
    if (!find_driver(b, index, &body, &column))
        return false;
    if (column == NONE && body.offset == 0)
        return true;
    if (joint->axis[0] == 0 && joint->axis[1] == 0 && joint->axis[2] == 0)
        return md_fail(b->error, MD_IMPOSSIBLE, "joint %s has a zero <axis>; give its direction",
                       joint->name);
    struct md_frame onto_axis = {.rotation = md_rotation_z_to(joint->axis)};
    struct md_frame back = {.rotation = md_mat3_transpose(onto_axis.rotation)};
    body.origin = md_frame_compose(child->frame, onto_axis);
    if (column == NONE) { /* it mimics a held joint, and so rests at its offset */
        struct md_frame held = md_joint_motion(body.prismatic, body.offset);
        child->frame = md_frame_compose(md_frame_compose(body.origin, held), back);
        return true;
    }
    if (b->arm->body_count == MD_MAX_BODIES)
        return md_fail(b->error, MD_TOO_LARGE, "at most %d joints can move, mimics included",
                       MD_MAX_BODIES);
    body.joint = (size_t)column;
    constrain_driver(&b->arm->joints[column], joint, &body);
    child->body = (int)b->arm->body_count;
    child->frame = back;
    b->bodies[b->arm->body_count++] = body;
    return true;
}

/* Of links that are equally far, the one deepest in the tree. */
static void find_tool(const struct builder *b)
{
    struct md_arm *arm = b->arm;
    double farthest = 0;
    for (size_t i = 0; i < b->urdf->joint_count; i++) {
        const struct joint_node *joint = &b->joints[b->order[i]];
        const struct md_link *link = &arm->links[joint->child];
        const double *p = link->frame.position;
        double distance = hypot(p[0], hypot(p[1], p[2]));
        if (joint->column == (int)arm->joint_count - 1 ||
            (arm->tool && link->body == arm->tool->body && distance >= farthest)) {
            arm->tool = link;
            farthest = distance;
        }
    }
}

static bool keep_links(const struct builder *b, struct md_arena *arena)
{
    struct md_link *links = MD_NEW(arena, struct md_link, b->urdf->link_count);
    bool kept = links;
    for (size_t i = 0; kept && i < b->urdf->link_count; i++) {
        links[i] = (struct md_link){md_arena_text(arena, b->urdf->links[i].name), b->links[i].body,
                                    b->links[i].frame};
        kept = links[i].name;
    }
    b->arm->links = links;
    b->arm->link_count = b->urdf->link_count;
    return kept || md_fail_memory(b->error);
}

static bool build(struct builder *b, const char *const *names, size_t name_count,
                  struct md_arena *arena)
{
    int root;
    if (!connect_tree(b, &root) || !order_joints(b, root) ||
        !pick_joints(b, names, name_count, arena))
        return false;
    for (size_t i = 0; i < b->urdf->joint_count; i++)
        if (!place_child(b, b->order[i]))
            return false;
    for (size_t i = 0; i < b->urdf->link_count; i++)
        if (b->links[i].body != NONE)
            md_body_add_mass(&b->bodies[b->links[i].body], &b->urdf->links[i], b->links[i].frame);
    if (!keep_links(b, arena))
        return false;
    find_tool(b);
    b->arm->bodies = md_arena_copy(arena, b->bodies, b->arm->body_count * sizeof *b->bodies);
    return b->arm->bodies || md_fail_memory(b->error);
}

bool md_arm_from_urdf(const struct md_urdf *urdf, const char *const *names, size_t name_count,
                      struct md_arena *arena, struct md_arm *arm, struct md_error *error)
{
    struct md_arena scratch = {0};
    struct builder builder = {.urdf = urdf,
                              .links = MD_NEW(&scratch, struct link_node, urdf->link_count),
                              .joints = MD_NEW(&scratch, struct joint_node, urdf->joint_count),
                              .order = MD_NEW(&scratch, int, urdf->joint_count),
                              .bodies = MD_NEW(&scratch, struct md_body, MD_MAX_BODIES),
                              .arm = arm,
                              .error = error};
    *arm = (struct md_arm){.gravity = {0, 0, -9.81}};
    bool built = builder.links && builder.joints && builder.order && builder.bodies
                     ? build(&builder, names, name_count, arena)
                     : md_fail_memory(error);
    md_arena_free(&scratch);
    return built;
}
