/* Walks each block backwards with the set of live scalar registers. It drops scalar arithmetic that nothing
 * reads, such as the restoring of exec before s_endpgm, and folds compares into what uses them. */
#include "optimize/peephole.h"

#include "mir/cursor.h"
#include "mir/registers.h"
#include "target/legality.h"
#include "target/opcodes.h"

enum { REACH = 8 }; /* how far a compare may be moved */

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
        if ((operand->flags & flags) == flags && mir_overlap(operand, other))
            return true;
    return false;
}

/* Calls and changes of the float mode would change what a compare gives; fences and barriers do not. */
static bool stops_compare(const Instruction *machine)
{
    if (machine->opcode == M_INLINEASM) /* it may do either */
        return true;
    return instruction_has(machine, SIDE_EFFECTS | READS_VCC | WRITES_EXEC) &&
           instruction_info(machine)->format != FORMAT_PSEUDO && !opcode_is_barrier(machine->opcode);
}

static bool is_plain_compare(const Instruction *machine)
{
    return instruction_info(machine)->cmpx != M_none && encoding_is_plain(machine->encoding);
}

/* The compare that makes `mask`, if it is near and could run just before `reader` instead. */
static MirInstruction *find_compare(const Walk *w, const MirInstruction *reader, const Operand *mask,
                                    unsigned reach)
{
    if (mask->kind != OPERAND_PHYSICAL)
        return NULL;
    MirInstruction *compare = reader->previous;
    for (unsigned distance = 1; compare && !has_overlap(compare, mask, 0); distance++) {
        if (distance == reach || stops_compare(&compare->machine))
            return NULL;
        compare = compare->previous;
    }
    if (!compare || !is_plain_compare(&compare->machine) ||
        !is_same_register(compare->machine.operands, mask))
        return NULL;
    Operand exec = mir_exec(w->function->target);
    const Operand *sources = &compare->machine.operands[1];
    for (const MirInstruction *between = compare->next; between != reader; between = between->next)
        if (has_overlap(between, &exec, OPERAND_DEF) || has_overlap(between, &sources[0], OPERAND_DEF) ||
            has_overlap(between, &sources[1], OPERAND_DEF))
            return NULL;
    return compare;
}

/* An instruction that switches off the lanes outside a mask, or inside it. */
typedef struct {
    MirInstruction *instruction;
    Operand mask;
    Operand save; /* gets the old exec, unless it is OPERAND_NONE */
    bool inverts; /* the lanes inside the mask go off */
} Narrowing;

static MirInstruction *add_mask_operation(const Cursor *at, Opcode opcode, Operand to, Operand a, Operand b)
{
    Operand operands[] = {to, a, b};
    opcode = target_mask_opcode(at->function->target, opcode);
    return cursor_insert(
        at, mir_new_instruction(at->function, opcode, operands, instruction_table[opcode].operand_count));
}

static bool is_mask_operation(const Walk *w, const MirInstruction *instruction, Opcode opcode)
{
    return instruction && instruction->machine.opcode == target_mask_opcode(w->function->target, opcode);
}

static bool read_narrowing(const Walk *w, MirInstruction *instruction, Narrowing *n)
{
    Operand exec = mir_exec(w->function->target);
    const Operand *operands = instruction->machine.operands;
    bool saves_inverted = is_mask_operation(w, instruction, M_s_and_not0_saveexec_b32);
    if (saves_inverted || is_mask_operation(w, instruction, M_s_and_saveexec_b32)) {
        *n = (Narrowing){instruction, operands[1], .inverts = saves_inverted};
        if (is_live(w, &operands[0]))
            n->save = operands[0];
        return true;
    }
    bool inverts = is_mask_operation(w, instruction, M_s_and_not1_b32);
    if (!inverts && !is_mask_operation(w, instruction, M_s_and_b32))
        return false;
    *n = (Narrowing){instruction, operands[2], .inverts = inverts};
    return is_same_register(&operands[0], &exec) && is_same_register(&operands[1], &exec);
}

static bool is_wanted_later(const Walk *w, const Narrowing *n, const Operand *mask)
{
    return is_live(w, mask) && !is_same_register(&n->save, mask);
}

/* Puts v_cmpx in the narrowing's place. If `other` is a register, it narrows exec too. */
static MirInstruction *use_cmpx(const Walk *w, const Narrowing *n, MirInstruction *compare, Operand other)
{
    Opcode opcode = n->inverts ? instruction_info(&compare->machine)->negated : compare->machine.opcode;
    Operand exec = mir_exec(w->function->target);
    const Operand *sources = &compare->machine.operands[1];
    if (opcode == M_none || mir_overlap(&n->save, &sources[0]) || mir_overlap(&n->save, &sources[1]) ||
        mir_overlap(&n->save, &other))
        return NULL;
    Cursor at = {w->function, w->block, n->instruction, n->instruction->reason};
    if (n->save.kind != OPERAND_NONE)
        add_mask_operation(&at, M_s_mov_b32, n->save, exec, exec);
    if (other.kind != OPERAND_NONE)
        add_mask_operation(&at, M_s_and_b32, exec, exec, other);
    mir_remove(w->block, compare);
    compare->machine.opcode = instruction_table[opcode].cmpx;
    compare->machine.operands++;
    compare->machine.operand_count--;
    compare->reason = at.reason;
    mir_insert(w->block, n->instruction, compare);
    mir_remove(w->block, n->instruction);
    return compare;
}

/* "exec &= a & b" can go in two steps, of which each may then be a v_cmpx. */
static MirInstruction *split_conjunction(const Walk *w, const Narrowing *n)
{
    MirInstruction *both = n->instruction->previous;
    if (n->inverts || !is_mask_operation(w, both, M_s_and_b32) ||
        !is_same_register(both->machine.operands, &n->mask))
        return NULL;
    for (unsigned side = 0; side < 2; side++) {
        const Operand *sources = &both->machine.operands[1];
        Operand mask = sources[side];
        Operand other = sources[1 - side];
        MirInstruction *compare = find_compare(w, both, &mask, REACH);
        if (!compare || other.kind != OPERAND_PHYSICAL || mir_overlap(&mask, &other) ||
            is_wanted_later(w, n, &mask))
            continue;
        MirInstruction *folded = use_cmpx(w, n, compare, other);
        if (folded) {
            mir_remove(w->block, both);
            return folded;
        }
    }
    return NULL;
}

/* Returns what now stands in the instruction's place, or NULL if it stays. */
static MirInstruction *simplify_exec_change(const Walk *w, MirInstruction *instruction)
{
    Narrowing n;
    if (!read_narrowing(w, instruction, &n) || n.mask.kind != OPERAND_PHYSICAL ||
        w->live & scalar_set(REG_SCC, 1) || is_wanted_later(w, &n, &n.mask) ||
        !target_has_opcode(w->function->target, M_v_cmpx_eq_u32))
        return NULL;
    /* Where exec must be saved too, v_cmpx saves no instruction, and pays only if nothing hid the compare's
     * latency. */
    unsigned reach = n.save.kind == OPERAND_NONE ? REACH : 1;
    MirInstruction *compare = find_compare(w, instruction, &n.mask, reach);
    if (compare)
        return use_cmpx(w, &n, compare, (Operand){0});
    return split_conjunction(w, &n);
}

/* Whether it compares with zero a result whose own instruction has just set SCC in the same way. */
static bool repeats_scc(const MirInstruction *instruction)
{
    const Instruction *test = &instruction->machine;
    return (test->opcode == M_s_cmp_lg_u32 || test->opcode == M_s_cmp_lg_u64) &&
           test->operands[1].kind == OPERAND_IMMEDIATE && test->operands[1].immediate == 0 &&
           instruction->previous && instruction_has(&instruction->previous->machine, SCC_IF_NONZERO) &&
           is_same_register(instruction->previous->machine.operands, test->operands);
}

/* Returns whether it emptied the block, but for its branches. */
static bool walk_block(Walk *w)
{
    bool has_emptied = false;
    MirInstruction *instruction = w->block->last;
    while (instruction) {
        ScalarAccess access = mir_scalar_access(w->function->target, &instruction->machine);
        if (mir_is_dead_scalar(&instruction->machine, access, w->live) || repeats_scc(instruction)) {
            mir_remove(w->block, instruction);
            has_emptied |= w->block->first == mir_first_terminator(w->block);
            instruction = instruction->previous;
            continue;
        }
        if (access.writes & scalar_set(REG_EXEC_LO, 1)) {
            MirInstruction *folded = simplify_exec_change(w, instruction);
            if (folded) {
                instruction = folded; /* which is walked in its turn */
                continue;
            }
        }
        w->live = (w->live & ~access.writes) | access.reads;
        instruction = instruction->previous;
    }
    return has_emptied;
}

/* The last block comes first, so outside loops the walk itself finds what is live. */
bool optimize_peephole(Context *c, MirFunction *function)
{
    uint32_t count = function->blocks.count;
    uint32_t known_from = count;
    ScalarSet *live_in = ARENA_ARRAY(&c->scratch, ScalarSet, count);
    bool *settled = ARENA_ARRAY(&c->scratch, bool, count);
    bool has_emptied = false;
    for (uint32_t b = count; b-- > 0;) {
        if (b < known_from)
            known_from = mir_loop_liveness(function, live_in, settled, b);
        Walk w = {function, &function->blocks.items[b], mir_live_out(function, live_in, b)};
        has_emptied |= walk_block(&w);
        live_in[b] = w.live;
    }
    return has_emptied;
}
