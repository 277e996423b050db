#include "arm/kinematics.h"

#include <math.h>

struct md_frame md_joint_motion(bool prismatic, double value)
{
    double sine = prismatic ? 0 : sin(value), cosine = prismatic ? 1 : cos(value);
    return (struct md_frame){{{{cosine, -sine, 0}, {sine, cosine, 0}, {0, 0, 1}}},
                             {0, 0, prismatic ? value : 0}};
}

struct md_frame md_tool_frame(const struct md_arm *arm, const double *q)
{
    struct md_frame frame = arm->tool->frame;
    for (int i = arm->tool->body; i >= 0; i = arm->bodies[i].parent) {
        const struct md_body *body = &arm->bodies[i];
        double value = body->multiplier * q[body->joint] + body->offset;
        frame = md_frame_compose(body->origin,
                                 md_frame_compose(md_joint_motion(body->prismatic, value), frame));
    }
    return frame;
}
