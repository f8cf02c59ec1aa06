/* Processors, and the choices that -mcpu and -mattr make. */
#pragma once

#include "support/context.h"
#include "support/linkage.h"

/* Only the runtime may ask for this, since it keeps its own knowledge of the hardware. The compiler asks for
 * a Feature, or for a field of the processor's family (family.h). */
typedef enum { GENERATION_GFX9 = 1, GENERATION_GFX10, GENERATION_GFX11, GENERATION_GFX12 } Generation;

/* Passes ask for a feature, never for a processor's name. A family's file says which it has. */
typedef enum {
    FEATURE_DUAL_ISSUE = 1,
    FEATURE_PADDED_USER_SGPRS, /* in wave32, user and system SGPRs must total 16 */
    FEATURE_CU_MODE,           /* a work-group stays on one compute unit */
    FEATURE_EVEN_VGPR_TUPLES,
    FEATURE_WAVE32,             /* it has both wave sizes, and pairs its compute units */
    FEATURE_SHARED_SGPRS,       /* waves share the SGPRs, so a descriptor counts them */
    FEATURE_ACCUMULATORS,       /* the VGPR file also holds a0 to a255 */
    FEATURE_SCRATCH_SET_UP,     /* an entry point must set flat_scratch before it uses the stack */
    FEATURE_FORWARDING_HAZARDS, /* a VALU must often wait to read another's result */
    FEATURE_CACHE_SCOPES,       /* cache bits name a scope, and the second level may need writing back */
    FEATURE_BARRIER_DRAINS,     /* s_barrier must not be reached with memory operations outstanding */
    FEATURE_SEPARATE_ITEM_IDS,  /* a kernel gets them in v0, v1 and v2, not packed in v0 */
    FEATURE_NULL_REGISTER,      /* a result that nothing reads can be written to null */
    FEATURE_SEPARATE_HALVES,    /* a 16-bit result or load leaves the other half of its VGPR alone */
    FEATURE_REPLAYS,            /* XNACK may be on: after a page fault, loads run again */
    /* A dual issue can miss that a source is still being written, if its halves read two VGPRs of one parity
     * through one port. Such a pair encodes, and llc 22 emits it. */
    FEATURE_DUAL_PARITY_HAZARD,
    /* Below system scope its own cache does an atomic on another device's memory, so any operation works. */
    FEATURE_CACHED_REMOTE_ATOMICS,
    FEATURE_DLC,                /* accesses have a dlc bit, for the cache behind the first level */
    FEATURE_EXPORT_VALID_MASK,  /* an export must say if exec tells which pixels live */
    FEATURE_IGNORED_TRAPS,      /* s_trap can act as a no-op */
    FEATURE_WHOLE_WAVE_PERMUTE, /* ds_bpermute reaches 64 lanes, not just 32 */
    /* A buffer descriptor has its format in two fields and no choice of bounds check, and only an image's
     * descriptor says what its dimension is. */
    FEATURE_GCN_DESCRIPTORS,
    FEATURE_FNUZ_FLOAT8,      /* fp8 and bf8 have no infinity or -0, and a bias one above the OCP formats' */
    FEATURE_MFMA_NEGATES,     /* an MFMA of doubles has signs in the place of blgp */
    FEATURE_LARGE_LDS,        /* 160 KiB, not 64 */
    FEATURE_FLUSHING_ATOMICS, /* an atomic add of floats in global memory flushes denormals in every mode */
    FEATURE_TEMPORAL_HINTS, /* an access has a scope and a hint in place of cache bits; see cache_policy.h */
    FEATURE_NO_IEEE_MODE,   /* MODE has no IEEE bit, nor one for DX10's clamp */
    FEATURE_REGISTER_SOFFSET, /* a buffer's soffset is an SGPR or null, never a constant */
    FEATURE_IDS_IN_TTMP,      /* a work-group's ids are in ttmp9 and ttmp7, not in SGPRs of their own */
    FEATURE_SGPR_READ_HAZARD, /* once the VALU has read an SGPR, a reader can miss its later values */
    FEATURE_UNSIGNED_PC,   /* s_getpc_b64 extends the 48 bits of the address with zeros, not with its sign */
    FEATURE_SHIFT_ERRATUM, /* emit/errata.c describes these two */
    FEATURE_PACKED_FLOAT_ERRATUM,
    FEATURE_SIGNED_SCRATCH,       /* each part of a scratch address may be negative */
    FEATURE_LONG_CYCLE_COUNTER,   /* two hardware registers count cycles, with 64 bits between them */
    FEATURE_USER_EXCEPTION_FLAGS, /* they have a hardware register of their own, and there is no TRAPSTS */
    FEATURE_EVENT_REQUESTS, /* s_wait_event has a bit for each event to wait for, not for each to ignore */
    FEATURE_END,
} Feature;

/* A bit for each Feature. Tables write HAS(WAVE32) | HAS(DLC). */
typedef uint64_t FeatureSet;
#define HAS(name) ((FeatureSet)1 << FEATURE_##name)
_Static_assert(FEATURE_END <= 64, "a FeatureSet has 64 bits");

typedef struct {
    const char *name;
    const struct Family *family;
    FeatureSet features; /* beyond its family's */
    uint16_t elf_flags;
    uint16_t sgpr_count; /* that an instruction can name */
    uint16_t vgpr_count;
    uint16_t vgpr_file; /* the VGPRs that the waves of one SIMD share, in wave32 */
    uint16_t max_waves; /* on one SIMD */
} Processor;

typedef struct {
    const Processor *processor;
    Generation generation;
    FeatureSet features;
    uint16_t elf_flags; /* with the settings of xnack and sramecc, which do not change our code */
    uint8_t wave_size;
    uint8_t mask_width; /* the SGPRs in a lane mask */
    OperatingSystem system;
    uint8_t code_object_version;
} Target;

/* NULL if it is not in the table. */
const Processor *target_find_processor(String name);

/* `cpu` is a target ID (target_id.h), and the attributes apply after its settings. Empty strings mean gfx1100
 * and no attributes. Fails on a name that it does not know. The system is HSA and the code object version 6
 * until the caller says otherwise. */
Target target_choose(Context *c, String cpu, String attributes);
/* The same for the processor that an object's header names. False if it is not in the table. */
bool target_from_elf_flags(uint32_t flags, Target *target);

/* The processors and attributes that target_choose knows, as -mcpu=help lists them. */
void target_print_choices(Text *out);

/* What target_choose needs to give the same again, as in +wavefrontsize64,-xnack. */
void target_print_attributes(Text *out, const Target *target);
/* For an object's header. */
uint32_t target_elf_flags(const Target *target);
/* For its system. */
const char *target_usual_triple(const Target *target);

static inline void target_set_wave_size(Target *target, unsigned size)
{
    target->wave_size = (uint8_t)size;
    target->mask_width = (uint8_t)(size / 32);
}

static inline bool target_has(const Target *target, Feature feature)
{
    return target->features >> feature & 1;
}

/* Waves per SIMD with that many VGPRs, and the most VGPRs that still allow that many waves. */
unsigned target_occupancy(const Target *target, unsigned vgpr_count);
unsigned target_vgprs_for_occupancy(const Target *target, unsigned waves);
/* The SGPRs that a wave is given beyond those that it numbers: vcc, and on gfx9 flat_scratch and xnack_mask.
 */
unsigned target_extra_sgprs(const Target *target);
/* The most numbered SGPRs that still allow that many waves. */
unsigned target_sgprs_for_occupancy(const Target *target, unsigned waves);
/* The most VGPRs with which a whole work-group of that many work-items still fits. */
unsigned target_vgprs_for_group(const Target *target, unsigned group_size);
/* The same for VGPRs and AGPRs together. */
unsigned target_vector_registers_for_group(const Target *target, unsigned group_size);

/* The bytes of LDS that a work-group can have. */
static inline uint32_t target_lds_limit(const Target *target)
{
    return (target_has(target, FEATURE_LARGE_LDS) ? 160U : 64U) * 1024;
}

/* The bytes of stack that the hardware can give each lane. */
static inline uint32_t target_stack_limit(const Target *target)
{
    return 8191U * 1024 / target->wave_size;
}
