/* Moves what is the same on every trip to the preheader of the innermost loop. The IR's optimiser has done
 * that for the IR; this is for what lowering adds, such as constants in registers and the reciprocal of a
 * divisor. Each value moved holds a register all through the loop, so a loop has a small budget. */
#include "isel/hoist.h"

enum { SGPR_BUDGET = 16, VGPR_BUDGET = 6, CROWDED_LOOP = 24 /* PHIs */ };

typedef struct {
    uint32_t block; /* that defines it */
    uint32_t uses;
    bool is_hoisted;
    bool is_overwritten; /* a user puts its own result there, so a constant would have to be copied anyway */
} Value;

typedef struct {
    MirFunction *function;
    Value *values;   /* by virtual register */
    uint32_t header; /* machine blocks */
    uint32_t preheader;
    int budget[2]; /* by Bank */
} Hoisting;

static void survey(Hoisting *h)
{
    ARRAY_EACH (b, h->function->blocks) {
        MIR_EACH_INSTRUCTION (instruction, &h->function->blocks.items[b]) {
            bool is_pseudo = instruction_info(&instruction->machine)->format == FORMAT_PSEUDO;
            MIR_EACH_OPERAND (operand, instruction) {
                if (operand->kind != OPERAND_VIRTUAL)
                    continue;
                Value *value = &h->values[operand->index];
                if (operand->flags & OPERAND_DEF)
                    value->block = b;
                else
                    value->uses++;
                value->is_overwritten |=
                    !(operand->flags & OPERAND_DEF) && (is_pseudo || operand->flags & OPERAND_TIED);
            }
        }
    }
}

static bool feeds_scc_reader(const MirInstruction *instruction)
{
    return instruction_has(&instruction->machine, WRITES_SCC) && instruction->next &&
           instruction_has(&instruction->next->machine, READS_SCC);
}

/* What depends on exec can move only if exec is the same in both places. */
static bool is_invariant(const Hoisting *h, const MirInstruction *instruction, bool same_exec)
{
    const Instruction *machine = &instruction->machine;
    const InstructionInfo *info = instruction_info(machine);
    bool computes =
        format_is_valu(info->format) || info->format == FORMAT_SOP1 || info->format == FORMAT_SOP2;
    if ((!computes && machine->opcode != M_COPY) || info->result_count != 1 ||
        machine->operand_count != info->operand_count ||
        info->effects & (READS_SCC | READS_VCC | SIDE_EFFECTS | MATRIX) || feeds_scc_reader(instruction))
        return false;
    if (!same_exec && (info->effects & CONVERGENT || info->format == FORMAT_VOPC))
        return false;
    for (unsigned i = 0; i < machine->operand_count; i++) {
        const Operand *operand = &machine->operands[i];
        if (operand->kind == OPERAND_PHYSICAL ||
            (i && operand->kind == OPERAND_VIRTUAL && h->values[operand->index].block >= h->header))
            return false;
    }
    return machine->operand_count > 2 || !h->values[machine->operands[0].index].is_overwritten;
}

static bool sets_float_mode(const Instruction *machine)
{
    return machine->opcode == M_s_setreg_imm32_b32 || machine->opcode == M_s_denorm_mode;
}

/* What follows a switch of the float mode stays. The block switches back before it ends. */
static void hoist_block(Hoisting *h, MirBlock *block, bool same_exec)
{
    MirBlock *preheader = &h->function->blocks.items[h->preheader];
    for (MirInstruction *instruction = block->first, *next; instruction; instruction = next) {
        if (sets_float_mode(&instruction->machine))
            return;
        next = instruction->next;
        const Operand *result = instruction->machine.operands;
        if (!is_invariant(h, instruction, same_exec) ||
            h->budget[mir_bank(h->function, result)] < result->width)
            continue;
        MIR_EACH_OPERAND (operand, instruction)
            if (operand->kind == OPERAND_VIRTUAL && h->values[operand->index].is_hoisted &&
                !--h->values[operand->index].uses)
                h->budget[mir_bank(h->function, operand)] += operand->width;
        h->budget[mir_bank(h->function, result)] -= result->width;
        h->values[result->index].block = h->preheader;
        h->values[result->index].is_hoisted = true;
        mir_remove(block, instruction);
        mir_insert(preheader, mir_first_terminator(preheader), instruction);
    }
}

static void hoist_loop(Hoisting *h, const Router *router, const IrLoop *loop, bool diverges)
{
    MirBlock *blocks = h->function->blocks.items;
    h->header = router->blocks[loop->header].body;
    h->preheader = router->blocks[loop->header - 1].body;
    unsigned phis = 0;
    for (const MirInstruction *phi = blocks[h->header].first; phi && phi->machine.opcode == M_PHI;
         phi = phi->next)
        phis++;
    h->budget[BANK_SGPR] = SGPR_BUDGET;
    h->budget[BANK_VGPR] = phis < CROWDED_LOOP ? VGPR_BUDGET : 0;
    for (uint32_t id = loop->header; id <= loop->latch; id++)
        hoist_block(h, &blocks[router->blocks[id].body], id == loop->header && !diverges);
}

void hoist_invariants(Context *c, const Router *router, const IrLayout *layout,
                      const IrUniformity *uniformity)
{
    Hoisting h = {router->selector->function};
    /* A call would make each value that is moved take a callee-saved register. */
    if (!layout->loop_count || h.function->has_calls)
        return;
    h.values = ARENA_ARRAY(&c->scratch, Value, h.function->registers.count);
    survey(&h);
    const IrLoop *latest = NULL; /* a loop is innermost if no other starts between its header and its latch */
    ARRAY_EACH (id, router->function->blocks) {
        const IrLoop *loop = layout->loop[id];
        latest = loop && loop->header == id ? loop : latest;
        if (loop && loop->latch == id && loop == latest)
            hoist_loop(&h, router, loop, uniformity->divergent_loop[id] == loop);
    }
}
