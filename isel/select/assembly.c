/* Selecting an INLINE_ASM node: puts its inputs in registers, and emits the one pseudo-instruction. */
#include "isel/select/assembly.h"

#include "isel/dag/assembly.h"

static bool is_in_bank(const Selector *s, const Operand *word, Bank bank)
{
    return word->kind == OPERAND_VIRTUAL && mir_bank(s->function, word) == bank;
}

/* A virtual register that holds the words. `wanted` has the right class, and no value. */
static Operand gather_input(Selector *s, Operand wanted, DagNode *const *nodes)
{
    Bank bank = mir_bank(s->function, &wanted);
    Operand words[DAG_MAX_WORDS] = {0};
    for (unsigned i = 0; i < wanted.width; i++)
        words[i] = select_value(s, nodes[i]);
    if (wanted.width == 1)
        return is_in_bank(s, words, bank) ? words[0] : select_copy(s, words[0], bank, 1);
    return select_sequence(s, bank, words, wanted.width);
}

/* AGPRs are filled by way of VGPRs, which can take any constant. */
static Operand virtual_input(Selector *s, Operand wanted, DagNode *const *nodes)
{
    Operand gathered = gather_input(s, wanted, nodes);
    if (mir_exact_bank(s->function, &wanted) == BANK_AGPR)
        return select_copy(s, gathered, BANK_AGPR, wanted.width);
    return gathered;
}

static void fill_named_input(Selector *s, Operand registers, DagNode *const *nodes)
{
    for (unsigned i = 0; i < registers.width; i++) {
        Operand word = select_value(s, nodes[i]);
        if (register_is_agpr(registers.index) && word.kind == OPERAND_IMMEDIATE)
            word = select_in_vgprs(s, word, 1);
        if (registers.index != REG_SCC)
            select_move(s, operand_part(registers, i, 1), word);
        else
            EMIT(M_s_bitcmp1_b32, word.kind == OPERAND_NONE ? operand_immediate(0) : word,
                 operand_immediate(0));
    }
}

/* Named registers are filled last, so that they are held as briefly as can be, and SCC last of all. */
static unsigned turn_of(const Operand *input)
{
    if (input->kind == OPERAND_VIRTUAL)
        return 0;
    return input->index == REG_SCC ? 2 : 1;
}

static void fill_inputs(Selector *s, const DagNode *node, unsigned turn)
{
    DagNode *const *words = node->operands;
    ARRAY_EACH (i, node->assembly->operands) {
        Operand *input = &node->assembly->operands.items[i];
        if (input->flags & OPERAND_DEF)
            continue;
        if (turn_of(input) == turn && input->kind == OPERAND_VIRTUAL)
            *input = operand_with(virtual_input(s, *input, words), input->flags);
        else if (turn_of(input) == turn)
            fill_named_input(s, *input, words);
        words += input->width;
    }
}

void select_assembly(Selector *s, DagNode *node)
{
    const DagAssembly *assembly = node->assembly;
    for (unsigned turn = 0; turn <= 2; turn++)
        fill_inputs(s, node, turn);
    node->selected = select_emit(s, M_INLINEASM, assembly->operands.items, assembly->operands.count);
    node->selected->machine.control = assembly->text;
    ARRAY_EACH (i, assembly->copies) {
        DagCopy copy = assembly->copies.items[i];
        if (copy.from.kind == OPERAND_PHYSICAL && copy.from.index == REG_SCC)
            EMIT(M_s_cselect_b32, copy.to, operand_immediate(1), operand_immediate(0));
        else
            select_move(s, copy.to, copy.from);
    }
}
