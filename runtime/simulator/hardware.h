/* What differs between the simulated processors. The other files ask for a property, and each family states
 * its own in families/. None of this comes from the compiler's tables, so that the two cannot share a
 * mistake. */
#pragma once

#include "runtime/simulator/simulator.h"

typedef struct Step Step;

typedef enum {
    COUNTER_VM,   /* gfx12's loadcnt */
    COUNTER_VS,   /* gfx12's storecnt */
    COUNTER_LGKM, /* gfx12's dscnt */
    COUNTER_EXP,
    COUNTER_SCALAR, /* the part of lgkmcnt that completes in any order; gfx12's kmcnt */
    COUNTER_SAMPLE,
    COUNTER_COUNT,
} Counter;
_Static_assert((int)COUNTER_COUNT == (int)WAIT_COUNTERS, "a MemoryAccess has room for each");

enum { QUEUE_LENGTH = 128 };

typedef struct {
    const char *name;
    uint8_t capacity; /* when the counter is full, the next instruction stalls until the oldest is done */
} CounterInfo;

/* Each scalar load in flight holds registers of its own, so this is reached only by loads into null. */
enum { SCALAR_CAPACITY = QUEUE_LENGTH - 1 };

/* The operand of s_waitcnt, taken apart. */
typedef struct {
    unsigned vm, exp, lgkm;
} WaitCounts;

/* The columns of the rules in wait_states.c. */
typedef enum {
    WAIT_STATES_GFX900,
    WAIT_STATES_GFX90A,
    WAIT_STATES_GFX942,
    WAIT_STATES_COLUMNS
} WaitStatesColumn;

/* The core that runs MFMAs: that of gfx90a, gfx942 or gfx950. */
typedef enum { NO_MATRIX_CORE, CDNA2, CDNA3, CDNA4 } MatrixCore;

/* The hazards, in hazards.c and wait_states.c, that only some processors of a kind have. */
typedef enum {
    ERRATUM_TRANSCENDENTAL_USE = 1 << 0,
    ERRATUM_EARLY_MAD_RESULT = 1 << 1,
    ERRATUM_DUAL_PARITY = 1 << 2,
    ERRATUM_PARTIAL_FORWARDING = 1 << 3,
    ERRATUM_MASK_WRITE = 1 << 4,
    ERRATUM_LAST_SHIFT_COUNT = 1 << 5,
    ERRATUM_PACKED_SELECT = 1 << 6,
} Erratum;

typedef struct {
    /* Starting a wave */
    bool has_wave32;           /* and so pairs its compute units */
    bool shares_sgprs;         /* between waves, so a descriptor counts them */
    uint8_t reserved_sgprs;    /* the last of that count, which hold vcc, xnack_mask and flat_scratch */
    bool has_accumulators;     /* they follow the VGPRs in one file */
    bool preloads_arguments;   /* into SGPRs, if the descriptor asks */
    bool separates_item_ids;   /* into v0, v1 and v2 */
    bool has_ids_in_ttmp;      /* the work-group's ids and the wave's number, for any function to read */
    bool needs_scratch_set_up; /* the code must say where its scratch is */
    bool hides_flat_scratch;   /* in two hardware registers, which s_setreg writes */
    bool has_large_lds;        /* LARGEST_LDS bytes, and not LDS_LIMIT */
    uint16_t pixel_lds_unit;   /* in bytes */

    /* Computing */
    bool keeps_other_half;       /* beside every 16-bit result */
    bool swaps_shifts_for_dpp;   /* DPP acts on the second source of a reversed shift */
    bool permutes_whole_wave;    /* ds_permute and ds_bpermute reach 64 lanes */
    bool interpolates_in_quads;  /* from registers that a direct load has filled, and not from LDS */
    bool has_shader_cycles;      /* a hardware register that counts them */
    bool has_long_shader_cycles; /* that has all 32 bits, and another has the next 32 */
    bool has_fixed_nan_mode;     /* no IEEE or DX10_CLAMP bit: min and max drop any NaN, clamp makes it 0 */
    bool has_short_pc;           /* of 48 bits, which s_getpc_b64 does not sign-extend */
    bool shares_dual_sources;    /* both halves may read one VGPR, and two moves any two */
    bool has_fnuz_floats;        /* its fp8 and bf8 are not the Open Compute Project's */
    MatrixCore matrix_core;
    bool frees_vgprs; /* on MSG_DEALLOC_VGPRS */

    /* Memory */
    bool has_gcn_descriptors;     /* two format fields, no choice of bounds, and an image's dimension */
    bool has_gfx10_formats;       /* a longer list of buffer formats, in a field of 7 bits */
    bool bypasses_by_level;       /* glc misses only the first cache, and dlc only the second */
    bool has_scope_field;         /* in each access, beside a temporal hint */
    bool loads_whole_registers;   /* its error correction cannot write half of one */
    bool flushes_atomic_sums;     /* of floats in global memory, whatever the mode */
    bool emulates_remote_atomics; /* below system scope */
    bool needs_write_back;        /* the groups of a launch need not share a second-level cache */
    bool orders_group_accesses;   /* the waves of a group reach global memory in order, through one cache */
    bool has_scratch_carry_fault; /* a scratch address goes wrong if its two bases carry out of two bits */

    /* Waiting */
    CounterInfo counters[COUNTER_COUNT];
    WaitCounts (*split_waitcnt)(unsigned operand);
    bool counts_stores_apart;    /* in COUNTER_VS */
    bool counts_samples_apart;   /* in COUNTER_SAMPLE */
    bool has_unordered_results;  /* two loads to one register may land in either order */
    bool has_fast_point_samples; /* a simple sample may overtake another */
    bool asks_for_events;        /* s_wait_event has a bit to wait for its event, not one to skip it */
    bool has_unordered_flat;     /* a flat access may overtake others or be overtaken */
    bool drains_before_barrier;  /* every counter must be zero there */

    /* Hazards */
    void (*prepare_hazards)(const Wave *wave, Step *step); /* when it is decoded; may be NULL */
    void (*check_hazards)(Wave *wave, const Step *step);
    void (*check_call)(Wave *wave); /* on a call or return; NULL if every hazard is forgotten there */
    uint8_t errata;
    WaitStatesColumn wait_states;
} Hardware;

static inline uint32_t hardware_lds_size(const Hardware *hardware)
{
    return hardware->has_large_lds ? LARGEST_LDS : LDS_LIMIT;
}

extern const Hardware hardware_gfx900, hardware_gfx90a, hardware_gfx942, hardware_gfx950,
    hardware_gfx94_generic;
extern const Hardware hardware_gfx103;
extern const Hardware hardware_gfx11, hardware_gfx1150, hardware_gfx1153, hardware_gfx11_generic;
extern const Hardware hardware_gfx12;

/* For the EF_AMDGPU_MACH field of an object's header. NULL if the simulator lacks that processor. */
const Hardware *hardware_find(unsigned machine);
