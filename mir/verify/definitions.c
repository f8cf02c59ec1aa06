/* Checks, until registers are allocated, that every register is written before it is read. */
#include "mir/dominators.h"
#include "mir/verify/verifier.h"

/* A block's place in a dominator tree. It dominates those whose `first` is in [first, first + size). */
typedef struct {
    uint32_t parent;
    uint32_t first;
    uint32_t size;
    uint32_t next_child; /* counted from the place after `first` */
} TreeNode;

typedef struct {
    uint32_t count;
    uint32_t block; /* of the first def */
    uint32_t position;
} Definitions;

static const TreeNode *dominator_tree(const Verifier *v, bool logical)
{
    uint32_t count = v->function->blocks.count;
    TreeNode *tree = ARENA_ARRAY(&v->context->scratch, TreeNode, count);
    const uint32_t *parents = mir_immediate_dominators(&v->context->scratch, v->function, logical);
    for (uint32_t b = 0; b < count; b++)
        tree[b] = (TreeNode){.parent = parents[b], .size = 1};
    for (uint32_t b = count - 1; b > 0; b--)
        tree[tree[b].parent].size += tree[b].size;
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

static void note_definition(const Verifier *v, Definitions *definitions, const Operand *def,
                            uint32_t position)
{
    if (!definitions->count)
        *definitions = (Definitions){.block = v->block, .position = position};
    definitions->count++;
    const RegisterClassInfo *class = mir_class(v->function, def->index);
    bool may_be_mask = class->bank == BANK_SGPR && class->width == v->function->target->mask_width;
    bool is_repeated = definitions->count > 1 && !may_be_mask;
    if (v->function->form == FORM_SSA && (is_repeated || def->width != class->width))
        verify_fail(v, "in SSA form %%%u must be defined once, and whole", def->index);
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
            MIR_EACH_OPERAND (operand, v->instruction)
                if (operand->kind == OPERAND_VIRTUAL && operand->flags & OPERAND_DEF)
                    note_definition(v, &all[operand->index], operand, position);
        }
    }
    return all;
}

typedef struct {
    const Definitions *definitions; /* by virtual register */
    const TreeNode *linear;
    const TreeNode *logical;
} Facts;

/* Whether the register has been written by the time that the wave is at that position of that block. */
static bool is_defined_before(const Facts *facts, Definitions def, uint32_t block, uint32_t position)
{
    if (def.block == block)
        return def.position < position;
    if (def.count > 1)
        return def.block < block;
    /* The wave skips a block only when no lane is in it, so it is enough to dominate in either graph. */
    return dominates(facts->linear, def.block, block) || dominates(facts->logical, def.block, block);
}

static void check_virtual_read(const Verifier *v, const Facts *facts, const Operand *read, uint32_t position)
{
    Definitions def = facts->definitions[read->index];
    if (!def.count)
        verify_fail(v, "%%%u is read, but never defined", read->index);
    uint32_t block = v->block;
    if (v->instruction->machine.opcode == M_PHI) { /* it reads at the end of the predecessor */
        block = mir_phi_predecessor(read);
        position = UINT32_MAX;
    }
    if (v->function->form == FORM_SSA && !is_defined_before(facts, def, block, position))
        verify_fail(v, "%%%u can be read here without passing its definition in bb.%u", read->index,
                    def.block);
}

static void check_virtual(Verifier *v)
{
    Facts facts = {.definitions = find_definitions(v)};
    facts.linear = dominator_tree(v, false);
    facts.logical = dominator_tree(v, true);
    for (v->block = 0; v->block < v->function->blocks.count; v->block++) {
        uint32_t position = 0;
        for (v->instruction = v->function->blocks.items[v->block].first; v->instruction;
             v->instruction = v->instruction->next, position++) {
            MIR_EACH_OPERAND (operand, v->instruction)
                if (is_read(operand, OPERAND_VIRTUAL))
                    check_virtual_read(v, &facts, operand, position);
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
    if (reg == REG_STACK_POINTER || reg == REG_FRAME_POINTER)
        return mir_is_callable(function) || function->has_calls;
    if (reg == REG_RETURN_ADDRESS || reg == REG_RETURN_ADDRESS + 1)
        return mir_is_callable(function);
    return register_info(reg)->special & (SPECIAL_EXEC | SPECIAL_NULL | SPECIAL_APERTURE | SPECIAL_TTMP);
}

static void check_read(const Verifier *v, const uint64_t *set, Operand operand)
{
    if (verify_is_always_set(v->function, (Register)operand.index))
        return;
    for (unsigned i = 0; i < operand.width; i++)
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
        if (v->block == 0)
            ARRAY_EACH (i, function->live_ins)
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
