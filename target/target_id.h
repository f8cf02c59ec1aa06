/* Target IDs. An ID such as gfx942:sramecc+:xnack- is a processor's name, and the settings of the device that
 * the code insists on. A loader refuses the code on a device that is set the other way. A setting that the ID
 * leaves out may be either. Our code is right both ways, so settings only mark the object. */
#pragma once

#include "target/target.h"

typedef struct {
    String processor;
    String attributes; /* its settings as -mattr takes them, each followed by a comma */
} TargetId;

/* Fails on an ID that is malformed, or that gives its processor a setting which that lacks. The processor
 * need not be in our table: an option may be about to replace it. */
TargetId target_id_read(Context *c, String id, Location location);
/* The processor's name, and the settings that are not "either". */
void target_print_id(Text *out, const Target *target);

/* False if that is no setting's name. One that the processor lacks is ignored, as llc ignores it. */
bool target_apply_setting(Target *target, String name, bool on);
/* Those that are not "either", as in ,+sramecc,-xnack. */
void target_print_settings(Text *out, const Target *target);
/* The name of a setting that is on in one and off in the other, or NULL. */
const char *target_opposed_setting(const Target *a, const Target *b);

/* Fails if -mattr reverses a setting that -mcpu's ID gives. */
void target_check_options_agree(Context *c, String id, String attributes);

/* A *generic* processor, such as gfx11-generic, stands for several. It has only the instructions that all of
 * them have, and the hazards of each, so its code runs on any of them. */
bool target_is_generic(const Target *target);
/* Fails if the code object's version is too old to name the processor. */
void target_check_version(Context *c, const Target *target, Location location);

/* The numbers in a processor's name: gfx1103 has 11, 0 and 3, and gfx90a has 9, 0 and 10. */
typedef struct {
    uint16_t major, minor, stepping;
} IsaVersion;

IsaVersion target_isa_version(const Target *target);
