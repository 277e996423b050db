#include "doc/arm.h"

#include "base/scalar.h"
#include "doc/dh.h"
#include "json/write.h"

static const char *const dynamics_names[] = {
    [DYNAMICS_LEARN] = "learn", [DYNAMICS_EXACT] = "exact", [DYNAMICS_NONE] = "none", NULL};

const char default_load[] = "default";

static bool read_urdf(struct field field, struct md_arena *arena, struct arm_doc *doc,
                      struct md_urdf *urdf)
{
    const char *text = "";
    if (!read_text(field, SIZE_MAX, &text))
        return false;
    doc->urdf = md_arena_text(arena, text);
    return doc->urdf ? md_urdf_parse(text, strlen(text), field.arena, urdf, field.error) ||
                           md_fail_in(field.error, "urdf")
                     : md_fail_memory(field.error);
}

static bool read_dh(struct field field, struct md_arena *arena, struct arm_doc *doc,
                    struct md_urdf *urdf)
{
    if (!dh_read(field, urdf))
        return false;
    json_begin_values(arena, 0);
    doc->dh = json_dumps(field.value, JSON_COMPACT | JSON_SORT_KEYS);
    return json_end_values(field.error) && (doc->dh || md_fail_memory(field.error));
}

static bool read_model(const struct field *root, struct md_arena *arena, struct arm_doc *doc)
{
    struct field urdf = member(root, "urdf"), dh = member(root, "dh");
    struct joint_list joints;
    struct md_urdf parts;
    if (!urdf.value == !dh.value)
        return field_fail(*root, MD_MALFORMED, "must have one of urdf and dh");
    return joint_names_read(member(root, "joint_names"), &joints) &&
           (dh.value ? read_dh(dh, arena, doc, &parts) : read_urdf(urdf, arena, doc, &parts)) &&
           (md_arm_from_urdf(&parts, joints.names, joints.count, arena, &doc->arm, root->error) ||
            md_fail_in(root->error, "%s", dh.value ? "dh" : "urdf"));
}

/* A URDF may write any number for "none" or "unknown". A stored plan's limits must read back. */
static void bring_into_range(struct md_arm *arm)
{
    for (struct md_joint *joint = arm->joints; joint < arm->joints + arm->joint_count; joint++) {
        joint->velocity = joint->velocity < least_limit ? 0 : md_min(joint->velocity, no_limit);
        joint->torque = joint->torque < least_limit ? 0 : md_min(joint->torque, no_limit);
    }
}

/* Exporters often leave both limits at zero, so one message gives the whole remedy. */
static bool settle_torque_limits(struct arm_doc *doc, struct field limits, bool dynamics_given)
{
    struct field torque = member(&limits, md_arm_has_curves(&doc->arm) ? "torque_curve" : "torque");
    if (doc->dh && !dynamics_given && !md_arm_limits_torque(&doc->arm))
        doc->dynamics = DYNAMICS_NONE; /* a table brings no torque limits of its own */
    if (doc->dynamics == DYNAMICS_NONE && torque.value)
        return field_fail(torque, MD_IMPOSSIBLE,
                          "cannot be held with dynamics \"none\"; use \"exact\" or \"learn\"");
    doc->arm.guessed = doc->dynamics == DYNAMICS_LEARN;
    for (size_t j = 0; j < doc->arm.joint_count; j++) {
        struct md_joint *joint = &doc->arm.joints[j];
        if (doc->dynamics == DYNAMICS_NONE)
            joint->torque = 0;
        else if (joint->torque == 0)
            return md_fail(limits.error, MD_IMPOSSIBLE,
                           "joint %s has a zero or missing effort %slimit; give "
                           "%slimits.torque (or, for no torque limits, set dynamics to \"none\")",
                           joint->name, joint->velocity > 0 ? "" : "and velocity ",
                           joint->velocity > 0 ? "" : "limits.velocity and ");
    }
    return true;
}

/* Its size is checked, since a bare direction would make the arm ten times too light. */
static bool read_gravity(struct field field, struct md_arm *arm)
{
    double *g = arm->gravity;
    if (field.value && !read_numbers(field, 3, 100, g))
        return false;
    return fabs(hypot(g[0], hypot(g[1], g[2])) - 1) > 0.1 ||
           field_fail(field, MD_IMPOSSIBLE,
                      "is an acceleration, and not a bare direction; multiply it by 9.81");
}

static bool read_loads(const struct field *root, struct md_arena *arena, struct arm_doc *doc)
{
    struct field loads = member(root, "loads");
    struct md_arm *arm = &doc->arm;
    if (!payload_read(member(root, "payload"), arm, &doc->payload) ||
        !md_arm_add_mass(arm, &arm->links[doc->payload.link], &doc->payload.mass, arena,
                         root->error))
        return false;
    if (loads.value && (!json_is_object(loads.value) || json_object_size(loads.value) > MAX_LOADS))
        return field_fail(loads, MD_MALFORMED,
                          "must be an object of at most %d names, each with a payload", MAX_LOADS);
    doc->loads = MD_NEW(arena, struct named_load, json_object_size(loads.value));
    if (!doc->loads)
        return md_fail_memory(root->error);
    const char *name;
    json_t *value;
    json_object_foreach(loads.value, name, value)
    {
        struct named_load *load = &doc->loads[doc->load_count++];
        if (!is_name(name))
            return field_fail(loads, MD_MALFORMED,
                              "must have names of at most %d letters, digits, '.', '_' and '-'",
                              NAME_BYTES);
        snprintf(load->name, sizeof load->name, "%s", name);
        if (!payload_read(member(&loads, name), arm, &load->payload))
            return false;
    }
    return true;
}

static void find_digests(struct arm_doc *doc)
{
    struct digest digest = digest_begin();
    digest_text(&digest, doc->urdf ? doc->urdf : doc->dh);
    digest_numbers(&digest, doc->arm.gravity, 3);
    payload_digest(&digest, &doc->payload);
    for (const struct md_joint *joint = doc->arm.joints;
         joint < doc->arm.joints + doc->arm.joint_count; joint++) {
        digest_text(&digest, joint->name);
        digest_numbers(&digest, (double[]){joint->viscous, joint->coulomb, joint->rotor}, 3);
    }
    struct digest whole = digest;
    doc->mechanics = digest_end(&digest);
    digest_text(&whole, dynamics_names[doc->dynamics]);
    limits_digest(&whole, &doc->arm);
    for (size_t i = 0; i < doc->load_count; i++) {
        digest_text(&whole, doc->loads[i].name);
        payload_digest(&whole, &doc->loads[i].payload);
    }
    doc->digest = digest_end(&whole);
}

bool arm_read(const struct field *root, const char *name, struct md_arena *arena,
              struct arm_doc *doc)
{
    int dynamics = DYNAMICS_LEARN;
    if (!read_object(root, WORDS("name", "urdf", "dh", "joint_names", "dynamics", "limits",
                                 "friction", "rotor_inertia", "gravity", "payload", "loads")) ||
        !read_own_name(member(root, "name"), name) ||
        !read_choice(member(root, "dynamics"), dynamics_names, &dynamics))
        return false;
    *doc = (struct arm_doc){.dynamics = dynamics};
    if (!read_model(root, arena, doc))
        return false;
    bring_into_range(&doc->arm);
    if (!limits_read(member(root, "limits"), dynamics != DYNAMICS_NONE, &doc->arm) ||
        !drives_read(root, &doc->arm) || !read_gravity(member(root, "gravity"), &doc->arm) ||
        !read_loads(root, arena, doc) ||
        !settle_torque_limits(doc, member(root, "limits"), member(root, "dynamics").value) ||
        !md_arm_check_limits(&doc->arm, root->error))
        return false;
    find_digests(doc);
    return true;
}

const struct arm_doc *arm_copy(const struct arm_doc *doc, struct md_arena *arena)
{
    struct arm_doc *copy = md_arena_copy(arena, doc, sizeof *doc);
    if (!copy)
        return NULL;
    const char **model = doc->urdf ? &copy->urdf : &copy->dh;
    *model = md_arena_text(arena, *model);
    copy->arm.bodies =
        md_arena_copy(arena, doc->arm.bodies, doc->arm.body_count * sizeof *doc->arm.bodies);
    copy->loads = md_arena_copy(arena, doc->loads, doc->load_count * sizeof *doc->loads);
    struct md_link *links =
        md_arena_copy(arena, doc->arm.links, doc->arm.link_count * sizeof *links);
    bool copied = *model && copy->arm.bodies && copy->loads && links;
    for (size_t i = 0; copied && i < doc->arm.link_count; i++) {
        links[i].name = md_arena_text(arena, links[i].name);
        copied = links[i].name;
    }
    copy->arm.links = links;
    copy->arm.tool = copied ? &links[doc->arm.tool - doc->arm.links] : NULL;
    for (size_t j = 0; copied && j < doc->arm.joint_count; j++) {
        copy->arm.joints[j].name = md_arena_text(arena, doc->arm.joints[j].name);
        copied = copy->arm.joints[j].name;
    }
    return copied ? copy : NULL;
}

void arm_write(struct buffer *out, const char *name, const struct arm_doc *doc, bool with_model)
{
    put_open(out, NULL, '{');
    put_text(out, "name", name);
    put_text(out, "dynamics", dynamics_names[doc->dynamics]);
    joint_names_write(out, "joint_names", &doc->arm);
    limits_write(out, "limits", &doc->arm);
    drives_write(out, &doc->arm);
    put_fixed_array(out, "gravity", doc->arm.gravity, 3);
    payload_write(out, "payload", &doc->arm, &doc->payload);
    put_open(out, "loads", '{');
    for (size_t i = 0; i < doc->load_count; i++)
        payload_write(out, doc->loads[i].name, &doc->arm, &doc->loads[i].payload);
    put_close(out, '}');
    if (with_model && doc->urdf)
        put_text(out, "urdf", doc->urdf);
    if (with_model && doc->dh)
        put_raw(out, "dh", doc->dh);
    put_close(out, '}');
}

bool load_name_read(struct field field, const char **name)
{
    return read_text(field, NAME_BYTES, name) &&
           (!field.value || is_name(*name) ||
            field_fail(field, MD_MALFORMED, "must be at most %d letters, digits, '.', '_' and '-'",
                       NAME_BYTES));
}

bool arm_with_load(const struct arm_doc *doc, const char *name, const char *load,
                   struct md_arena *arena, struct loaded_arm *loaded, struct md_error *error)
{
    *loaded = (struct loaded_arm){
        name, load, doc->dynamics == DYNAMICS_LEARN, doc->arm, doc->payload.mass.mass, {""}};
    const struct payload *payload = NULL;
    for (size_t i = 0; i < doc->load_count; i++)
        payload = strcmp(doc->loads[i].name, load) == 0 ? &doc->loads[i].payload : payload;
    if (!payload && !loaded->learns && strcmp(load, default_load) != 0)
        return md_fail(error, MD_IMPOSSIBLE,
                       "the arm has no load %s, and does not learn; add it to the arm's loads",
                       load);
    struct digest digest = digest_begin();
    digest_text(&digest, doc->mechanics.text);
    digest_text(&digest, load);
    if (payload) {
        payload_digest(&digest, payload);
        loaded->known_mass += payload->mass.mass;
    }
    loaded->mechanics = digest_end(&digest);
    return !payload || md_arm_add_mass(&loaded->model, &doc->arm.links[payload->link],
                                       &payload->mass, arena, error);
}
