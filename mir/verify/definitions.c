/* Checks, until registers are allocated, that every register is written before it is read. */
#include "mir/dominators.h"
#include "mir/verify/verifier.h"

/* A block's place in a dominator tree: it dominates the blocks whose `first` lies in [first, first + size).
 */
typedef struct {
    uint32_t parent, first, size, next_child;
} TreeNode;

typedef struct {
    uint32_t count;
    uint32_t block, position; /* of the first def */
} Definitions;

static const TreeNode *dominator_tree(const Verifier *v, bool logical)
{
    uint32_t count = v->function->blocks.count;
    TreeNode *tree = ARENA_ARRAY(&v->context->scratch, TreeNode, count);
    const uint32_t *parents = mir_immediate_dominators(&v->context->scratch, v->function, logical);
    for (uint32_t b = 1; b < count; b++)
        tree[b].parent = parents[b];
    for (uint32_t b = count; b--;)
        tree[tree[b].parent].size += b ? ++tree[b].size : 1;
    for (uint32_t b = 1; b < count; b++) {
        TreeNode *parent = &tree[tree[b].parent];
        tree[b].first = parent->first + 1 + parent->next_child;
        parent->next_child += tree[b].size;
    }
    return tree;
}

static bool dominates(const TreeNode *tree, uint32_t above, uint32_t below)
{
    return tree[below].first - tree[above].first < tree[above].size;
}

static bool is_read(const Operand *operand, OperandKind kind)
{
    return operand->kind == kind && !(operand->flags & (OPERAND_DEF | OPERAND_UNDEF));
}

static const Definitions *find_definitions(Verifier *v)
{
    const MirFunction *function = v->function;
    Definitions *all = ARENA_ARRAY(&v->context->scratch, Definitions, function->registers.count);
    for (v->block = 0; v->block < function->blocks.count; v->block++) {
        const MirBlock *block = &function->blocks.items[v->block];
        uint32_t position = 0;
        for (v->instruction = block->first; v->instruction;
             v->instruction = v->instruction->next, position++) {
            MIR_EACH_OPERAND (operand, v->instruction) {
                if (operand->kind != OPERAND_VIRTUAL || !(operand->flags & OPERAND_DEF))
                    continue;
                const RegisterClassInfo *class = mir_class(function, operand->index);
                bool may_be_mask = class->bank == BANK_SGPR && class->width == function->target->mask_width;
                if (!all[operand->index].count++)
                    all[operand->index] = (Definitions){1, v->block, position};
                if (function->form == FORM_SSA &&
                    ((all[operand->index].count > 1 && !may_be_mask) || operand->width != class->width))
                    verify_fail(v, "in SSA form %%%u must be defined once, and whole", operand->index);
            }
        }
    }
    return all;
}

/* The wave skips a block only when no lane is in it, so it is enough that a def dominates in either graph. */
static void check_virtual(Verifier *v)
{
    const Definitions *all = find_definitions(v);
    const TreeNode *linear = dominator_tree(v, false), *logical = dominator_tree(v, true);
    for (v->block = 0; v->block < v->function->blocks.count; v->block++) {
        uint32_t position = 0;
        for (v->instruction = v->function->blocks.items[v->block].first; v->instruction;
             v->instruction = v->instruction->next, position++) {
            bool is_phi = v->instruction->machine.opcode == M_PHI;
            MIR_EACH_OPERAND (operand, v->instruction) {
                if (!is_read(operand, OPERAND_VIRTUAL))
                    continue;
                Definitions def = all[operand->index];
                uint32_t user = is_phi ? operand[1].index : v->block;
                if (!def.count)
                    verify_fail(v, "%%%u is read, but never defined", operand->index);
                bool comes_first = def.block == user ? is_phi || def.position < position
                                   : def.count > 1   ? def.block < user
                                                     : dominates(linear, def.block, user) ||
                                                         dominates(logical, def.block, user);
                if (!comes_first && v->function->form == FORM_SSA)
                    verify_fail(v, "%%%u can be read here without passing its definition in bb.%u",
                                operand->index, def.block);
            }
        }
    }
}

/* ---- Physical registers ---- */

static void add_registers(uint64_t *set, const Operand *operand)
{
    for (unsigned i = 0; i < operand->width; i++)
        bitset_add(set, operand->index + i);
}

static void add_writes(uint64_t *set, const MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction)
        if (operand->kind == OPERAND_PHYSICAL && operand->flags & OPERAND_DEF)
            add_registers(set, operand);
    if (instruction_has(&instruction->machine, WRITES_SCC))
        bitset_add(set, REG_SCC);
}

bool verify_is_always_set(const MirFunction *function, Register reg)
{
    bool is_called = !convention_is_entry(mir_symbol(function)->convention);
    if (reg == REG_STACK_POINTER || reg == REG_FRAME_POINTER)
        return is_called || function->has_calls;
    return (is_called && (reg | 1) == REG_RETURN_ADDRESS + 1) ||
           register_info(reg)->special & (SPECIAL_EXEC | SPECIAL_NULL | SPECIAL_APERTURE | SPECIAL_TTMP);
}

static void check_read(const Verifier *v, const uint64_t *set, Operand operand)
{
    for (unsigned i = 0; i < operand.width && !verify_is_always_set(v->function, (Register)operand.index);
         i++)
        if (!bitset_has(set, operand.index + i))
            verify_fail(v,
                        "%s is undefined here: it is not among the liveins, and nothing earlier in the block "
                        "has written it",
                        verify_name(v, &operand));
}

/* Before allocation a physical register does not outlive its block. */
static void check_physical(Verifier *v)
{
    const MirFunction *function = v->function;
    for (v->block = 0; v->block < function->blocks.count; v->block++) {
        uint64_t set[REG_COUNT / 64] = {0};
        if (v->block == 0 && function->untracked)
            memset(set, 0xff, sizeof set);
        for (uint32_t i = 0; v->block == 0 && i < function->live_ins.count; i++)
            add_registers(set, &function->live_ins.items[i]);
        const MirBlock *block = &function->blocks.items[v->block];
        for (v->instruction = block->first; v->instruction; v->instruction = v->instruction->next) {
            const Instruction *machine = &v->instruction->machine;
            MIR_EACH_OPERAND (operand, v->instruction)
                if (is_read(operand, OPERAND_PHYSICAL))
                    check_read(v, set, *operand);
            if (instruction_has(machine, READS_SCC))
                check_read(v, set, operand_physical(REG_SCC, 1));
            if (instruction_has(machine, READS_VCC))
                check_read(v, set, operand_physical(REG_VCC_LO, function->target->mask_width));
            add_writes(set, v->instruction);
        }
    }
}

void verify_definitions(Verifier *v)
{
    check_virtual(v);
    check_physical(v);
}
