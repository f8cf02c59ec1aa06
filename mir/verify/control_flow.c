/* Checks a function's two graphs: that the edges agree with the branches and the PHIs, and, until registers
 * are allocated, that loops and routing blocks have the shape that liveness relies on. */
#include "mir/edges.h"
#include "mir/verify/verifier.h"

static bool contains(IndexArray blocks, uint32_t block)
{
    ARRAY_EACH (i, blocks)
        if (blocks.items[i] == block)
            return true;
    return false;
}

/* `marks` has an entry for each block; those that this block leads to are set to its number plus one. */
static void check_branches(Verifier *v, const MirBlock *block, uint32_t *marks)
{
    for (v->instruction = block->first; v->instruction; v->instruction = v->instruction->next) {
        const MirInstruction *previous = v->instruction->previous;
        const Instruction *machine = &v->instruction->machine;
        const Operand *target = mir_branch_target(v->instruction);
        if (previous && instruction_has(&previous->machine, ENDS_FLOW))
            verify_fail(v, "nothing can reach this instruction; it needs a block of its own");
        if (previous && instruction_has(&previous->machine, BRANCHES) &&
            !instruction_has(machine, BRANCHES | ENDS_FLOW) && v->function->form != FORM_HARDWARE)
            verify_fail(v, "branches must come last in their block");
        if (!target && instruction_has(machine, BRANCHES) && instruction_info(machine)->format == FORMAT_SOPP)
            verify_fail(v, "a branch must name a block");
        if (target && !contains(block->successors, target->index))
            verify_fail(v, "bb.%u is not among the block's successors", target->index);
        if (target)
            marks[target->index] = v->block + 1;
    }
    if (mir_falls_through(block) && v->block + 1 < v->function->blocks.count) {
        if (!contains(block->successors, v->block + 1))
            verify_fail(v, "it falls through to bb.%u, which is not among its successors", v->block + 1);
        marks[v->block + 1] = v->block + 1;
    }
    ARRAY_EACH (i, block->successors)
        if (marks[block->successors.items[i]] != v->block + 1)
            verify_fail(v, "no branch leads to its successor bb.%u", block->successors.items[i]);
}

static void check_phis(Verifier *v, const MirBlock *block, const MirInstruction **named_by)
{
    for (v->instruction = block->first; v->instruction; v->instruction = v->instruction->next) {
        const Instruction *phi = &v->instruction->machine;
        if (phi->opcode != M_PHI)
            continue;
        if (v->instruction->previous && v->instruction->previous->machine.opcode != M_PHI)
            verify_fail(v, "PHIs must come first in their block");
        for (uint32_t i = 2; i < phi->operand_count; i += 2)
            named_by[phi->operands[i].index] = v->instruction;
        ARRAY_EACH (i, block->logical_predecessors)
            if (named_by[block->logical_predecessors.items[i]] != v->instruction)
                verify_fail(v, "this PHI has no value for the logical predecessor bb.%u",
                            block->logical_predecessors.items[i]);
        if (phi->operand_count != 1 + 2 * block->logical_predecessors.count || phi->operand_count == 1)
            verify_fail(v, "a PHI needs one value for each logical predecessor, and no others");
    }
}

static bool writes_exec(const MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->kind == OPERAND_PHYSICAL && operand->flags & OPERAND_DEF &&
            (operand->index == REG_EXEC_LO || operand->index == REG_EXEC_HI))
            return true;
    return instruction_has(&instruction->machine, WRITES_EXEC);
}

static bool touches_vgpr(const MirFunction *function, const MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction)
        if (operand_is_register(operand) && mir_bank(function, operand) == BANK_VGPR)
            return true;
    return false;
}

static void check_routing(Verifier *v, const MirBlock *block)
{
    if (block->is_routing && (block->logical_successors.count || block->logical_predecessors.count))
        verify_fail(v,
                    "a routing block can have no logical edges; give its neighbours 'logical-successors:'");
    /* An entry point may choose its lanes before any of them holds a value. */
    bool is_at_start = v->block == 0 && !mir_is_callable(v->function);
    for (v->instruction = block->first; v->instruction; v->instruction = v->instruction->next) {
        if (block->is_routing && touches_vgpr(v->function, v->instruction))
            verify_fail(v, "a routing block must not touch a VGPR");
        is_at_start &= !touches_vgpr(v->function, v->instruction);
        if (writes_exec(v->instruction) && !block->is_routing && !is_at_start)
            verify_fail(v, "until registers are allocated, exec may change only in a block marked (routing)");
    }
}

/* A loop runs from the target of a backward edge to the last block that has one to it. */
static void check_loops(Verifier *v)
{
    typedef struct {
        uint32_t first;
        uint32_t last;
    } Loop;
    ARRAY(Loop) open = {0};
    const MirFunction *function = v->function;
    for (v->block = 0; v->block < function->blocks.count; v->block++) {
        const MirBlock *block = &function->blocks.items[v->block];
        while (open.count && ARRAY_LAST(open).last < v->block)
            open.count--;
        Loop outer = open.count ? ARRAY_LAST(open) : (Loop){0, UINT32_MAX};
        uint32_t end = 0;
        ARRAY_EACH (i, block->predecessors) {
            uint32_t from = block->predecessors.items[i];
            if (from < outer.first || from > outer.last)
                verify_fail(v, "bb.%u jumps into the middle of the loop that starts at bb.%u", from,
                            outer.first);
            if (from >= v->block)
                end = MAX(end, from + 1);
        }
        if (end)
            ARRAY_PUSH(&v->context->scratch, open, (Loop){v->block, end - 1});
        ARRAY_EACH (i, block->logical_predecessors)
            if (block->logical_predecessors.items[i] >= v->block &&
                (!open.count || block->logical_predecessors.items[i] > ARRAY_LAST(open).last))
                verify_fail(v, "a logical edge comes back from bb.%u, but no branch does",
                            block->logical_predecessors.items[i]);
    }
}

void verify_control_flow(Verifier *v)
{
    const MirFunction *function = v->function;
    uint32_t *marks = ARENA_ARRAY(&v->context->scratch, uint32_t, function->blocks.count);
    const MirInstruction **named_by =
        ARENA_ARRAY(&v->context->scratch, const MirInstruction *, function->blocks.count);
    for (v->block = 0; v->block < function->blocks.count; v->block++) {
        const MirBlock *block = &function->blocks.items[v->block];
        check_branches(v, block, marks);
        if (function->form < FORM_PHYSICAL) {
            check_phis(v, block, named_by);
            check_routing(v, block);
        }
    }
    if (function->form < FORM_PHYSICAL)
        check_loops(v);
}
