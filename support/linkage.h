/* The vocabulary of symbols and their callers, which IR, machine code and objects share. */
#pragma once

#include <stdbool.h>

typedef enum { LINKAGE_EXTERNAL, LINKAGE_WEAK, LINKAGE_INTERNAL } Linkage;
typedef enum { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN, VISIBILITY_PROTECTED } Visibility;

typedef enum {
    CONVENTION_C,
    CONVENTION_FAST,
    CONVENTION_GFX,
    CONVENTION_KERNEL,
    CONVENTION_PIXEL_SHADER,
    CONVENTION_VERTEX_SHADER,
    CONVENTION_GEOMETRY_SHADER,
    CONVENTION_COMPUTE_SHADER,
    CONVENTION_HULL_SHADER,   /* the control stage of tessellation */
    CONVENTION_LOCAL_SHADER,  /* a vertex shader in front of a hull shader */
    CONVENTION_EXPORT_SHADER, /* the stage in front of a geometry shader */
    CONVENTION_COUNT,
} CallingConvention;

/* Started by the hardware rather than called. */
static inline bool convention_is_entry(CallingConvention convention)
{
    return convention >= CONVENTION_KERNEL;
}

static inline bool convention_is_shader(CallingConvention convention)
{
    return convention > CONVENTION_KERNEL;
}

/* The operating system that the triple names. */
typedef enum { SYSTEM_NONE, SYSTEM_HSA, SYSTEM_PAL, SYSTEM_MESA } OperatingSystem;
