/* What a hazard is: a first instruction, a second that must not follow it too closely, and a cure. */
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

    /* Only gfx9 asks about the rest. */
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
    IS_SETREG = 1 << 27,
    IS_GETREG = 1 << 28,
    IS_M0_READ = 1 << 29,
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
    CURE_WAIT_STATES,
    CURE_DRAIN_VALU,
    CURE_VALU_NOP,
    CURE_VALU_MOVE,
    CURE_FLUSH_WRITE, /* the only one that goes after the second instruction */
    CURE_NEXT_ROW,    /* none yet: the next row describes a third instruction */
} Cure;

typedef struct {
    uint32_t kinds;
    uint16_t roles;
} Party;

enum { HAZARD_LIMITS = 2 };

typedef struct {
    uint8_t family; /* which processors have it */
    Party first, second;
    struct {
        uint32_t kind;
        uint8_t count;
    } safe_after[HAZARD_LIMITS]; /* so many instructions of either kind between */
    uint32_t closed_by;
    Cure cure;
    const char *reason;
} Hazard;

extern const Hazard hazard_table[];

/* A bit for each row that applies. */
uint64_t hazard_rows(const Target *target);
/* Only those of its Kinds that are `wanted` are sure to be found. */
unsigned hazard_kinds(const Instruction *machine, unsigned wanted);

static inline bool hazard_writes_exec(const Instruction *machine)
{
    const InstructionInfo *info = instruction_info(machine);
    for (unsigned i = 0; i < info->result_count; i++)
        if ((machine->operands[i].index | 1) == REG_EXEC_HI)
            return true;
    return info->effects & WRITES_EXEC;
}

/* A quick test: false only if the instruction is none of `kinds`. */
static inline bool hazard_may_be(const Instruction *machine, unsigned kinds)
{
    return kinds & ~(unsigned)(IS_TRANS | IS_MATRIX | IS_VALU_EXEC_WRITE) ||
           instruction_has(machine, TRANSCENDENTAL | MATRIX) || hazard_writes_exec(machine);
}

typedef struct {
    uint16_t reg, width;
} RoleUse;

enum { MAX_ROLE_USES = 16 };

/* The registers that have one of `roles`, named or not. Returns how many runs of them there are. */
unsigned hazard_registers(const Target *target, const Instruction *machine, unsigned roles, RoleUse *uses);
