/* Which physical registers instructions and functions read, write and keep alive. */
#pragma once

#include "mir/mir.h"

/* No register has this number or the next few, so passes give them to other things that they track. */
enum { REG_UNUSED = 192 };

/* A bit for each scalar register that can be written, but for flat_scratch. SCC takes the place of null. */
typedef Uint128 ScalarSet;

static inline ScalarSet scalar_set(unsigned reg, unsigned width)
{
    if (reg <= REG_EXEC_HI && reg != REG_NULL)
        return (ScalarSet)bits_low_mask(width) << reg;
    if (reg == REG_SCC)
        return (ScalarSet)1 << REG_NULL;
    return 0;
}

typedef struct {
    ScalarSet reads;
    ScalarSet writes;
} ScalarAccess;

/* If block `last` ends a loop, finds what is live into its blocks from what is live into later ones, and
 * returns its first block; else `last` + 1. What only dead scalar arithmetic reads is not live. */
uint32_t mir_loop_liveness(const MirFunction *function, ScalarSet *live_in, bool *settled, uint32_t last);
ScalarSet mir_live_out(const MirFunction *function, const ScalarSet *live_in, uint32_t block);

typedef struct {
    uint64_t named[REG_COUNT / 64]; /* a bit for each Register */
    uint64_t written[REG_COUNT / 64];
} RegisterUse;

/* Live-ins count as named, and all that a callee may change counts as written. */
RegisterUse mir_register_use(const MirFunction *function);

/* A pair of SGPRs that the function may overwrite anywhere; the allocator always leaves one. Fails, naming
 * `purpose`, if handwritten code does not. */
Operand mir_spare_pair(Context *c, const MirFunction *function, Location location, const char *purpose);

static inline bool mir_is_return(const MirBlock *block)
{
    return block->last && block->successors.count == 0 &&
           (block->last->machine.opcode == M_SI_RETURN || block->last->machine.opcode == M_s_setpc_b64);
}

static inline Operand mir_exec(const Target *target)
{
    return operand_physical(REG_EXEC_LO, target->mask_width);
}

static inline bool mir_overlap(const Operand *a, const Operand *b)
{
    return a->kind == OPERAND_PHYSICAL && b->kind == OPERAND_PHYSICAL && a->index < b->index + b->width &&
           b->index < a->index + a->width;
}

static inline bool mir_reads_operand(const Instruction *instruction, const Operand *operand)
{
    return !(operand->flags & OPERAND_DEF) ||
           (instruction_has(instruction, READS_RESULT) &&
            operand < instruction->operands + instruction_info(instruction)->result_count);
}

void mir_add_unnamed_scalars(const Target *target, uint32_t effects, ScalarAccess *access);

/* Named or not. A call's `writes` holds only its results. */
static inline ScalarAccess mir_scalar_access(const Target *target, const Instruction *instruction)
{
    uint32_t effects = instruction_info(instruction)->effects;
    ScalarAccess access = {0};
    if (effects & READS_EXEC)
        access.reads = target->wave_size == 64 ? scalar_set(REG_EXEC_LO, 2) : scalar_set(REG_EXEC_LO, 1);
    const Operand *end = instruction->operands + instruction->operand_count;
    for (const Operand *operand = instruction->operands; operand < end; operand++) {
        if (operand->index >= REG_VGPR0 || operand->kind != OPERAND_PHYSICAL)
            continue;
        ScalarSet set = scalar_set(operand->index, operand->width);
        if (operand->flags & OPERAND_DEF)
            access.writes |= set;
        if (mir_reads_operand(instruction, operand))
            access.reads |= set;
    }
    if (effects & (READS_SCC | READS_VCC | READS_M0 | CALLS | WRITES_SCC | WRITES_EXEC))
        mir_add_unnamed_scalars(target, effects, &access);
    return access;
}

/* Every scratch and flat access reads it without saying so. */
static inline bool mir_sets_flat_scratch(const Instruction *instruction)
{
    if (instruction_info(instruction)->result_count == 0)
        return false;
    unsigned result = instruction->operands[0].index;
    return result == REG_FLAT_SCRATCH_LO || result == REG_FLAT_SCRATCH_HI;
}

/* Scalar arithmetic that does nothing but compute registers which are not in `live`. */
static inline bool mir_is_dead_scalar(const Instruction *instruction, ScalarAccess access, ScalarSet live)
{
    const InstructionInfo *info = instruction_info(instruction);
    return format_is_scalar_arithmetic(info->format) && access.writes && !(access.writes & live) &&
           !(info->effects & (SIDE_EFFECTS | CALLS | BRANCHES | ENDS_FLOW)) &&
           !mir_sets_flat_scratch(instruction);
}

/* Whether it is one of the two adds after s_getpc_b64, whose literals depend on their distance from it. */
static inline bool mir_names_symbol(const Instruction *instruction)
{
    return instruction_info(instruction)->format == FORMAT_SOP2 &&
           instruction->operands[2].kind == OPERAND_SYMBOL;
}
