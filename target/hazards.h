/* A *hazard* is a pair of instructions for which the hardware does not stall although it should: if the
 * second follows the first too closely, it sees a stale value. A *workaround* is what the compiler must put
 * between. Each family lists its hazards in these terms, and emit/hazards.c applies the list. */
#pragma once

#include "target/instruction.h"

/* What an instruction is. */
typedef enum {
    IS_ANY = 1 << 0,
    IS_SALU = 1 << 1,
    IS_VALU = 1 << 2,
    IS_REAL_VALU = 1 << 3, /* not v_nop, which may be dropped before it is issued */
    IS_TRANS = 1 << 4,
    IS_MATRIX = 1 << 5,
    IS_PERMLANE = 1 << 6,
    IS_VALU_EXEC_WRITE = 1 << 7,
    IS_SALU_EXEC_WRITE = 1 << 8,
    IS_TWO_VGPR_READ = 1 << 9,
    IS_VALU_DRAIN = 1 << 10, /* waits until no VALU result is outstanding */
    IS_DEPARTURE = 1 << 11,  /* a call or return: anything may come next */

    /* The rest take longer to find, and are found only for families that ask about one of them. */
    IS_SMEM = 1 << 12,
    IS_NOT_SMEM = 1 << 13,
    IS_VMEM = 1 << 14,
    IS_NOT_VMEM = 1 << 15,
    IS_VMEM_LOAD = 1 << 16,
    IS_VMEM_STORE = 1 << 17,
    IS_SMEM_OVERWRITE = 1 << 18, /* a load into one of its own sources */
    IS_VMEM_OVERWRITE = 1 << 19,
    IS_DPP = 1 << 20,
    IS_LANE_READ = 1 << 21,
    IS_LANE_WRITE = 1 << 22,
    IS_DIV_FMAS = 1 << 23,
    IS_NOT_TRANS = 1 << 24,
    IS_HIGH_WRITE = 1 << 25,
    IS_DOT = 1 << 26,
    IS_SETREG = 1 << 27, /* s_denorm_mode too */
    IS_GETREG = 1 << 28,
    IS_M0_READ = 1 << 29,
    IS_DUAL = 1 << 30,

    RARE_KINDS = ~(IS_SMEM - 1) & INT32_MAX,
} Kind;

/* What a register is to an instruction. */
typedef enum {
    REGARDLESS = 0, /* the two instructions need share no register */
    VGPR_RESULT = 1 << 0,
    SGPR_RESULT = 1 << 1,
    VGPR_SOURCE = 1 << 2,
    SGPR_SOURCE = 1 << 3,
    MASK_SOURCE = 1 << 4,
    FACTOR = 1 << 5, /* the first two sources */
    LANE_SELECT = 1 << 6,
    WIDE_SOURCE = 1 << 7, /* more than 64 bits of VGPRs */
} Role;

typedef enum {
    WORKAROUND_WAIT_STATES = 1, /* s_nop */
    WORKAROUND_DRAIN_VALU,      /* a wait until no VALU result is outstanding */
    WORKAROUND_VALU_NOP,
    WORKAROUND_VALU_MOVE,   /* a VALU instruction that changes nothing, but is not dropped as v_nop may be */
    WORKAROUND_FLUSH_WRITE, /* a wait for the second instruction's result; the only one that goes after it */
    WORKAROUND_IN_NEXT_ROW, /* none yet: the next row describes a third instruction */
} Workaround;

/* One of a hazard's instructions: it is any of `kinds`, and the shared register has any of `roles` in it. */
typedef struct {
    uint32_t kinds;
    uint16_t roles;
} Party;

/* So many instructions of those kinds. */
typedef struct {
    uint32_t kinds;
    uint8_t count;
} Distance;

enum { HAZARD_DISTANCES = 2, MAX_HAZARDS = 64 };

typedef struct Hazard {
    Party first;
    Party second;
    Distance safe_after[HAZARD_DISTANCES]; /* either one, between the two, makes them safe */
    uint32_t closed_by;                    /* and so does one instruction of these kinds */
    Workaround workaround;
    const char *reason;
    bool only_in_wave64;
} Hazard;
