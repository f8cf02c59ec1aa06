/* Checks one instruction alone: its operands exist, suit the function's form, and can be encoded. */
#include "mir/assembly.h"
#include "mir/matrix.h"
#include "mir/verify/verifier.h"
#include "target/coding.h"
#include "target/legality.h"

static bool is_physical(const Operand *operand, Register reg)
{
    return operand->kind == OPERAND_PHYSICAL && operand->index == reg;
}

static void check_physical(const Verifier *v, const Operand *operand)
{
    Register reg = (Register)operand->index;
    if (operand->index >= REG_COUNT || !register_tuple_exists(reg, operand->width))
        verify_fail(v, "an operand names registers that do not exist");
    /* No result field can name SCC, but a copy to it becomes a compare. */
    if (operand->flags & OPERAND_DEF && !register_info(reg)->writable && reg != REG_SCC)
        verify_fail(v, "%s is a read-only register: it can be a source, but no instruction can write it",
                    verify_name(v, operand));
}

static void check_virtual(const Verifier *v, const Operand *operand)
{
    const MirFunction *function = v->function;
    if (function->form >= FORM_PHYSICAL)
        verify_fail(v, "%%%u is virtual, but by this stage registers must have been allocated",
                    operand->index);
    if (operand->index >= function->registers.count)
        verify_fail(v, "%%%u has no class", operand->index);
    const RegisterClassInfo *class = mir_class(function, operand->index);
    if (!operand->width || operand->part + operand->width > class->width)
        verify_fail(v, "%s lies outside its class, %s", verify_name(v, operand), class->name);
}

static void check_block(const Verifier *v, const Operand *operand)
{
    const Instruction *machine = &v->instruction->machine;
    if (operand->index >= v->function->blocks.count)
        verify_fail(v, "there is no block bb.%u", operand->index);
    if (v->function->form != FORM_HARDWARE && machine->opcode != M_PHI && !instruction_has(machine, BRANCHES))
        verify_fail(v, "only a branch or a PHI can name a block");
}

static bool can_be_tied(const MirFunction *function, const Operand *input, const Operand *result)
{
    if (!operand_is_register(input) || !operand_is_register(result) || !(result->flags & OPERAND_DEF))
        return false;
    if (mir_exact_bank(function, input) != mir_exact_bank(function, result))
        return false;
    return input->kind == OPERAND_VIRTUAL || is_physical(result, (Register)input->index);
}

static void check_operand(const Verifier *v, const Operand *operand)
{
    if (operand->flags & OPERAND_DEF && !operand_is_register(operand) && operand->kind != OPERAND_NONE)
        verify_fail(v, "a result must be a register");
    if (operand->kind == OPERAND_PHYSICAL)
        check_physical(v, operand);
    if (operand->kind == OPERAND_VIRTUAL)
        check_virtual(v, operand);
    if (operand->kind == OPERAND_BLOCK)
        check_block(v, operand);
    if (operand->flags & OPERAND_TIED &&
        !can_be_tied(v->function, operand, mir_tied_result(&v->instruction->machine, operand)))
        verify_fail(v, "a tied input must be able to share the result's register");
}

/* ---- Pseudo-instructions ---- */

static void check_banks(const Verifier *v, const Operand *result, const Operand *source)
{
    if (!operand_is_register(result) || !operand_is_register(source))
        verify_fail(v, "only registers can be copied; a constant needs S_MOV_B32 or V_MOV_B32_e32");
    if (mir_bank(v->function, result) == BANK_SGPR && mir_bank(v->function, source) == BANK_VGPR)
        verify_fail(
            v,
            "illegal copy from a VGPR to an SGPR: %s holds a value for each lane, and %s one for the whole "
            "wave. Use V_READFIRSTLANE_B32 if the lanes agree, or a waterfall loop if they may not",
            verify_name(v, source), verify_name(v, result));
}

static void check_copy(const Verifier *v, const Operand *result, const Operand *source)
{
    check_banks(v, result, source);
    bool is_boolean = (is_physical(result, REG_SCC) || is_physical(source, REG_SCC)) &&
                      MAX(result->width, source->width) <= 2;
    if (result->width != source->width && !is_boolean)
        verify_fail(v, "a copy's sides must be equally wide, but %s has %u bits and %s has %u",
                    verify_name(v, result), 32 * result->width, verify_name(v, source), 32 * source->width);
}

static void check_ssa_only(const Verifier *v, const Instruction *machine)
{
    if (v->function->form != FORM_SSA || machine->operands[0].kind != OPERAND_VIRTUAL)
        verify_fail(v, "PHI and REG_SEQUENCE exist only in SSA form, with a virtual result");
}

static void check_is_source(const Verifier *v, const Operand *operand)
{
    if (operand->flags & OPERAND_DEF)
        verify_fail(v, "it can have only one result");
}

static void check_phi(const Verifier *v, const Instruction *phi)
{
    check_ssa_only(v, phi);
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        const Operand *input = &phi->operands[i];
        if (i + 1 == phi->operand_count || input->kind != OPERAND_VIRTUAL || input[1].kind != OPERAND_BLOCK)
            verify_fail(v, "a PHI takes pairs of a virtual register and a block");
        check_is_source(v, input);
        check_copy(v, &phi->operands[0], input);
    }
}

static void check_reg_sequence(const Verifier *v, const Instruction *sequence)
{
    check_ssa_only(v, sequence);
    const Operand *result = &sequence->operands[0];
    unsigned width = 0;
    for (uint32_t i = 1; i < sequence->operand_count; i++) {
        const Operand *source = &sequence->operands[i];
        check_is_source(v, source);
        check_banks(v, result, source);
        width += source->width;
    }
    if (width != result->width)
        verify_fail(v, "the sources have %u bits in all, but the result has %u", 32 * width,
                    32 * result->width);
}

static bool is_sgpr_pair(const MirFunction *function, const Operand *operand)
{
    if (!operand_is_register(operand) || operand->width != 2 || mir_bank(function, operand) != BANK_SGPR)
        return false;
    return operand->kind == OPERAND_VIRTUAL || (operand->index <= REG_VCC_LO && operand->index % 2 == 0);
}

static void check_pseudo(const Verifier *v, const Instruction *machine)
{
    const Operand *operands = machine->operands;
    if (machine->opcode == M_COPY && v->function->form == FORM_HARDWARE)
        verify_fail(v, "by this stage copies must have been expanded, as postrapseudos does");
    switch (machine->opcode) {
    case M_PHI: check_phi(v, machine); break;
    case M_REG_SEQUENCE: check_reg_sequence(v, machine); break;
    case M_COPY: check_copy(v, &operands[0], &operands[1]); break;
    case M_IMPLICIT_DEF:
        if (!operand_is_register(operands))
            verify_fail(v, "a result must be a register");
        break;
    case M_SOFT_WAITCNT:
        if (operands[0].kind != OPERAND_IMMEDIATE)
            verify_fail(v, "this operand must be a number");
        break;
    case M_SI_PC_ADD_REL_OFFSET:
        if (!is_sgpr_pair(v->function, &operands[0]) || operands[1].kind != OPERAND_SYMBOL)
            verify_fail(v, "it takes a symbol, and gives a pair of SGPRs");
        break;
    default: break;
    }
}

/* ---- Real instructions ---- */

/* A physical register for a virtual operand, as good as any. Different SGPRs get different stand-ins, because
 * an instruction may read only so many. */
static unsigned stand_in(const Verifier *v, const Instruction *machine, const Operand *operand)
{
    enum { SGPR_SPACING = 12 }; /* a multiple of every alignment, with room for six operands of any width */
    if (mir_exact_bank(v->function, operand) == BANK_AGPR)
        return REG_AGPR0 + operand->part;
    if (mir_bank(v->function, operand) == BANK_VGPR)
        return REG_VGPR0 + operand->part;
    unsigned first_mention = 0;
    while (machine->operands[first_mention].kind != OPERAND_VIRTUAL ||
           machine->operands[first_mention].index != operand->index)
        first_mention++;
    return first_mention % MAX_ROW_OPERANDS * SGPR_SPACING + operand->part;
}

/* The target judges only physical registers. */
static const char *why_illegal(const Verifier *v, const Instruction *machine)
{
    Operand operands[MAX_DECODED_OPERANDS];
    Instruction placed = *machine;
    placed.operands = operands;
    placed.operand_count = MIN(machine->operand_count, MAX_DECODED_OPERANDS);
    for (unsigned i = 0; i < placed.operand_count; i++) {
        const Operand *operand = &machine->operands[i];
        operands[i] = *operand;
        if (operand->kind != OPERAND_VIRTUAL)
            continue;
        operands[i].kind = OPERAND_PHYSICAL;
        operands[i].index = stand_in(v, machine, operand);
        /* Some atomics return their result in place of their data. */
        bool is_replaced = i == 1 && instruction_info(machine)->operands[0].slot == SLOT_ECHO;
        if (is_replaced && operands[0].index >= REG_VGPR0 && operands[1].index >= REG_VGPR0)
            operands[1].index = operands[0].index;
    }
    return target_why_illegal(v->function->target, &placed);
}

static void check_early_clobber(const Verifier *v, const Instruction *machine)
{
    const Operand *result = machine->operands;
    for (unsigned i = instruction_info(machine)->result_count; i < instruction_info(machine)->operand_count;
         i++) {
        const Operand *source = &machine->operands[i];
        bool is_accumulator = i == MIR_ACCUMULATOR && source->index == result->index;
        if (result->kind == OPERAND_PHYSICAL && source->kind == OPERAND_PHYSICAL && !is_accumulator &&
            source->index < result->index + result->width && result->index < source->index + source->width)
            verify_fail(v, "the result is written before %s is read, so they must not overlap",
                        verify_name(v, source));
    }
}

static const char *why_illegal_in_pair(const Verifier *v, const Instruction *machine)
{
    const MirInstruction *previous = v->instruction->previous;
    const MirInstruction *next = v->instruction->next;
    if (machine->encoding == ENCODING_DUAL_Y && (!previous || previous->machine.encoding != ENCODING_DUAL_X))
        return "the second half of a dual issue must follow a first";
    if (machine->encoding != ENCODING_DUAL_X)
        return NULL;
    if (!next || v->function->form != FORM_HARDWARE)
        return "a dual issue has two halves, and comes only after copies have been expanded";
    return target_why_illegal_pair(v->function->target, machine, &next->machine);
}

static void check_real(const Verifier *v, const Instruction *machine)
{
    const char *why = why_illegal(v, machine);
    if (!why)
        why = why_illegal_in_pair(v, machine);
    if (why)
        verify_fail(v, "%s", why);
    /* This is a rule for our allocator. Lifted code may break it, where llc has. */
    if (instruction_has(machine, EARLY_CLOBBER) && v->function->form == FORM_PHYSICAL)
        check_early_clobber(v, machine);
}

/* Such an instruction has no row to be printed from, so the complaint names only its block. */
static void check_opcode(const Verifier *v, const Instruction *machine)
{
    if (machine->opcode == M_none || machine->opcode >= M_COUNT)
        diag_fail(v->context, DIAG_INTERNAL, v->instruction->origin,
                  "in bb.%u: an instruction has no opcode; a table lacks an entry for it", v->block);
}

void verify_instruction(const Verifier *v)
{
    const Instruction *machine = &v->instruction->machine;
    check_opcode(v, machine);
    if (machine->operand_count < instruction_info(machine)->operand_count)
        verify_fail(v, "it has too few operands");
    MIR_EACH_OPERAND (operand, v->instruction)
        check_operand(v, operand);
    for (uint32_t i = instruction_info(machine)->operand_count; i < machine->operand_count; i++) {
        bool names_block = machine->operands[i].kind == OPERAND_BLOCK &&
                           (machine->opcode == M_PHI ||
                            (machine->opcode == M_s_setpc_b64 && v->function->form == FORM_HARDWARE));
        if (!operand_is_register(&machine->operands[i]) && !names_block)
            verify_fail(v, "only a register can stand here");
    }
    if (instruction_info(machine)->format == FORMAT_PSEUDO)
        check_pseudo(v, machine);
    else
        check_real(v, machine);
}
