#include "doc/belief.h"

#include "json/write.h"

static void write_parameter(struct buffer *out, const char *key, const struct md_belief *belief,
                            const struct md_arm *model, int which, bool deviation)
{
    put_open(out, key, '[');
    for (size_t j = 0; j < model->joint_count; j++) {
        size_t parameter = md_joint_parameter(model, j, which);
        put_fixed(out, NULL,
                  deviation ? md_belief_deviation(belief, parameter) : belief->mean[parameter]);
    }
    put_close(out, ']');
}

static void write_drives(struct buffer *out, const struct md_belief *belief,
                         const struct md_arm *model, bool deviation)
{
    put_open(out, "friction", '{');
    write_parameter(out, "viscous", belief, model, MD_VISCOUS, deviation);
    write_parameter(out, "coulomb", belief, model, MD_COULOMB, deviation);
    put_close(out, '}');
    write_parameter(out, "rotor_inertia", belief, model, MD_ROTOR, deviation);
    write_parameter(out, "offset", belief, model, MD_OFFSET, deviation);
}

void belief_write(struct buffer *out, const struct md_belief *belief, const struct loaded_arm *arm)
{
    const struct md_arm *model = &arm->model;
    struct md_payload_estimate unknown = md_belief_payload(belief, model);
    put_open(out, "payload", '{');
    put_text(out, "link", model->tool->name);
    put_fixed(out, "mass", arm->known_mass + unknown.mass);
    put_fixed(out, "unknown_mass", unknown.mass);
    if (fabs(unknown.mass) > 3 * unknown.deviation)
        put_fixed_array(out, "center", unknown.centre, 3);
    put_close(out, '}');
    write_drives(out, belief, model, false);
    put_open(out, "deviation", '{');
    put_fixed(out, "payload", unknown.deviation);
    write_drives(out, belief, model, true);
    put_close(out, '}');
    put_open(out, "misfit", '[');
    for (size_t j = 0; j < model->joint_count; j++)
        put_fixed(out, NULL, sqrt(belief->misfit[j]));
    put_close(out, ']');
}
