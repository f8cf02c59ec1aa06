/* Walks each block backwards with the set of live scalar registers. It drops scalar arithmetic that nothing
 * reads, such as the restoring of exec before s_endpgm, and folds compares into what uses them. */
#include "emit/peephole.h"

#include "emit/cursor.h"
#include "emit/registers.h"

typedef struct {
    MirFunction *function;
    MirBlock *block;
    ScalarSet live; /* after the instruction at hand */
} Walk;

static bool is_live(const Walk *w, const Operand *operand)
{
    return w->live & scalar_set(operand->index, operand->width);
}

static bool is_same_register(const Operand *a, const Operand *b)
{
    return a->kind == OPERAND_PHYSICAL && b->kind == OPERAND_PHYSICAL && a->index == b->index &&
           a->width == b->width;
}

static bool has_overlap(const MirInstruction *instruction, const Operand *other, unsigned flags)
{
    MIR_EACH_OPERAND (operand, instruction)
        if ((operand->flags & flags) == flags && emit_overlap(operand, other))
            return true;
    return false;
}

/* The compare that makes `mask`, if it is near and could run just before `reader` instead. */
static MirInstruction *find_compare(const Walk *w, const MirInstruction *reader, const Operand *mask,
                                    unsigned reach)
{
    MirInstruction *compare = reader->previous;
    for (; compare && !has_overlap(compare, mask, 0); compare = compare->previous)
        if (--reach == 0 || instruction_has(&compare->machine, SIDE_EFFECTS | READS_VCC | WRITES_EXEC))
            return NULL;
    if (!compare || instruction_info(&compare->machine)->format != FORMAT_VOPC ||
        instruction_has(&compare->machine, WRITES_EXEC) || compare->machine.encoding > ENCODING_E64 ||
        !is_same_register(compare->machine.operands, mask))
        return NULL;
    Operand exec = emit_exec(w->function->target), *sources = compare->machine.operands + 1;
    for (const MirInstruction *between = compare->next; between != reader; between = between->next)
        if (has_overlap(between, &exec, OPERAND_DEF) || has_overlap(between, &sources[0], OPERAND_DEF) ||
            has_overlap(between, &sources[1], OPERAND_DEF))
            return NULL;
    return compare;
}

/* "exec &= mask", where only a compare's own result is the mask, is what v_cmpx does. `save` may be NULL. */
static MirInstruction *fold_compare(const Walk *w, MirInstruction *narrow, const Operand *mask,
                                    const Operand *save)
{
    const Target *target = w->function->target;
    if (target->generation == GENERATION_GFX9 || mask->kind != OPERAND_PHYSICAL ||
        w->live & scalar_set(REG_SCC, 1) || (is_live(w, mask) && !(save && is_same_register(save, mask))))
        return narrow;
    MirInstruction *compare = find_compare(w, narrow, mask, save ? 1 : 8);
    if (!compare || (save && (emit_overlap(save, &compare->machine.operands[1]) ||
                              emit_overlap(save, &compare->machine.operands[2]))))
        return narrow;
    Cursor at = {w->function, w->block, narrow, narrow->reason};
    if (save)
        CURSOR_ADD(&at, target->mask_width == 2 ? M_s_mov_b64 : M_s_mov_b32, *save, emit_exec(target));
    mir_remove(w->block, compare);
    compare->machine.opcode++; /* its v_cmpx row */
    compare->machine.operands++;
    compare->machine.operand_count--;
    mir_insert(w->block, narrow, compare);
    mir_remove(w->block, narrow);
    return compare;
}

/* Returns what now stands in the instruction's place. */
static MirInstruction *simplify_exec_change(const Walk *w, MirInstruction *instruction)
{
    const Target *target = w->function->target;
    unsigned wide = target->mask_width == 2; /* each b64 row follows its b32 row */
    Operand exec = emit_exec(target), *operands = instruction->machine.operands;
    if (instruction->machine.opcode == M_s_and_saveexec_b32 + wide) {
        if (is_live(w, &operands[0]))
            return fold_compare(w, instruction, &operands[1], &operands[0]);
        Cursor at = {w->function, w->block, instruction, instruction->reason};
        MirInstruction *plain = CURSOR_ADD(&at, M_s_and_b32 + wide, exec, exec, operands[1]);
        mir_remove(w->block, instruction);
        return fold_compare(w, plain, &operands[1], NULL);
    }
    if (instruction->machine.opcode != M_s_and_b32 + wide || !is_same_register(&operands[0], &exec))
        return instruction;
    for (unsigned i = 1; i <= 2; i++)
        if (is_same_register(&operands[i], &exec))
            return fold_compare(w, instruction, &operands[3 - i], NULL);
    return instruction;
}

/* Logic, shifts and bit counts set SCC to whether their result is not zero. */
static bool sets_scc_if_nonzero(Opcode opcode)
{
    return (opcode >= M_s_lshl_b32 && opcode <= M_s_ashr_i64) ||
           (opcode >= M_s_and_b32 && opcode <= M_s_bfe_i64) ||
           (opcode >= M_s_abs_i32 && opcode <= M_s_not_b64);
}

static bool repeats_scc(const MirInstruction *instruction)
{
    const Instruction *test = &instruction->machine;
    return (test->opcode == M_s_cmp_lg_u32 || test->opcode == M_s_cmp_lg_u64) &&
           test->operands[1].kind == OPERAND_IMMEDIATE && test->operands[1].immediate == 0 &&
           instruction->previous && sets_scc_if_nonzero(instruction->previous->machine.opcode) &&
           is_same_register(instruction->previous->machine.operands, test->operands);
}

bool emit_peephole(Context *c, MirFunction *function)
{
    const ScalarSet *live_in = emit_scalar_liveness(c, function);
    bool has_emptied = false;
    ARRAY_EACH (b, function->blocks) {
        Walk w = {function, &function->blocks.items[b], emit_live_out(function, live_in, b)};
        for (MirInstruction *instruction = w.block->last; instruction; instruction = instruction->previous) {
            ScalarAccess access = emit_scalar_access(function->target, &instruction->machine);
            if (emit_is_dead_scalar(&instruction->machine, access, w.live) || repeats_scc(instruction)) {
                mir_remove(w.block, instruction);
                has_emptied |= w.block->first == mir_first_terminator(w.block);
                continue;
            }
            if (access.writes & scalar_set(REG_EXEC_LO, 1)) {
                instruction = simplify_exec_change(&w, instruction);
                access = emit_scalar_access(function->target, &instruction->machine);
            }
            w.live = (w.live & ~access.writes) | access.reads;
        }
    }
    return has_emptied;
}
