/* The hardware's shader stages and the registers that start them, which Mesa's list and PAL's metadata share.
 */
#pragma once

#include "object/metadata.h"
#include "object/reader.h"
#include "target/family.h"

typedef struct {
    char name[4];
    char entry_point[16]; /* PAL's name for it */
    CallingConvention convention;
    uint32_t rsrc1;           /* RSRC2 follows it */
    uint32_t wave32_register; /* 0 if the stage has none */
    uint32_t wave32_bit;
    /* Bits of RSRC1 on the processors that have wave32, as masks; 0 if the stage lacks one. */
    uint32_t memory_ordered;
    uint32_t wgp_mode;
} Stage;

enum {
    STAGE_COMPUTE,
    STAGE_EXPORT,
    STAGE_GEOMETRY,
    STAGE_HULL,
    STAGE_LOCAL,
    STAGE_PIXEL,
    STAGE_VERTEX,
    STAGE_COUNT
};

extern const Stage shader_stages[STAGE_COUNT];

/* Kernels and callable functions count as compute shaders. */
unsigned shader_stage_of(const Symbol *function);

/* A register's byte address, and its value. */
typedef struct {
    uint32_t address;
    uint32_t value;
} Setting;

enum { MAX_SETTINGS = 4 };

/* The registers that describe the function's code, apart from its scratch and wave size. Returns how many. */
unsigned shader_settings(const Target *target, const Symbol *function, Setting settings[MAX_SETTINGS]);
/* Notes what one register says about a shader of that stage. */
void shader_read_setting(const Target *target, unsigned stage, Setting setting, ShaderSettings *settings);

/* The units, in bytes, in which a compute shader and a pixel shader ask for LDS. */
enum { LDS_BLOCK = 512 };

/* The bytes in which a compute shader's register counts its LDS. */
static inline uint32_t lds_block(const Target *target)
{
    return target_has(target, FEATURE_LARGE_LDS) ? 1280 : LDS_BLOCK;
}

static inline uint32_t pixel_lds_block(const Target *target)
{
    return target_family(target)->pixel_lds_unit;
}

/* With no system, the driver gives these symbols the first two words of the descriptor of scratch memory. */
#define SCRATCH_BASE_LOW_SYMBOL "SCRATCH_RSRC_DWORD0"
#define SCRATCH_BASE_HIGH_SYMBOL "SCRATCH_RSRC_DWORD1"

/* The part of object_find_shader for PAL. */
bool pal_find_shader(const ObjectFile *object, String name, ShaderSettings *settings);
