/* Spilling to AGPRs. CDNA has up to 256 more vector registers, which matrix instructions, loads and stores
 * can name and ordinary arithmetic cannot.
 * Needs:  the bundles, and spill.c's choice among them.
 * Leaves: changed code, which must be analyzed again.
 *
 * Selection puts every vector value in VGPRs. When those run out, a spilled bundle simply changes its bank,
 * and each instruction that cannot name it there gets a temporary:
 *
 *     %1 = v_mfma %a, %b, %1             agpr %1 = v_mfma %a, %b, %1
 *     %2 = v_mul %1.sub0, ...     =>     %9 = COPY %1.sub0;  %2 = v_mul %9, ...
 *
 * So an accumulator costs next to nothing to spill, and is the first to go. It stays one tuple, in whichever
 * bank. Only what the AGPRs have no room for goes on to scratch memory. */
#include "regalloc/agprs.h"

#include "regalloc/pressure.h"
#include "target/legality.h"
#include "target/mfma.h"

enum { AGPR_BLOCK = 4 }; /* the AGPRs start at a multiple of this in the register file */

/* ---- Sharing the register file ---- */

static unsigned count_named_agprs(const Allocator *a)
{
    unsigned count = 0;
    ARRAY_EACH (i, a->named)
        if (register_is_agpr(a->named.items[i]))
            count = MAX(count, a->named.items[i] - REG_AGPR0 + 1);
    return count;
}

bool regalloc_set_agpr_limit(const Allocator *a, unsigned count)
{
    MirFunction *function = a->function;
    count = (unsigned)bits_align(count, AGPR_BLOCK);
    if (count > REG_COUNT - REG_AGPR0 || count >= function->vector_limit)
        return false;
    function->agpr_limit = count;
    function->vgpr_limit = MIN(function->vgpr_limit, function->vector_limit - count);
    return true;
}

void regalloc_provide_agprs(Allocator *a)
{
    /* Those that the code names must exist. Beyond half of the file, the others can be spilled. */
    unsigned wanted = MIN(regalloc_pressure(a, BANK_AGPR)->peak, a->function->vector_limit / 2);
    unsigned needed = MAX(count_named_agprs(a), wanted);
    a->pressure[BANK_AGPR] = NULL; /* it was measured under the old limit */
    if (needed > a->function->agpr_limit && !regalloc_set_agpr_limit(a, needed))
        diag_fail(a->context, DIAG_UNSUPPORTED, mir_first_location(a->function),
                  "'%.*s' needs %u AGPRs; its largest work-group has room for %u, VGPRs included",
                  STRING_ARGUMENTS(mir_symbol(a->function)->name), needed, a->function->vector_limit);
}

/* ---- Room for a bundle ---- */

/* Of that many AGPRs. It has only those that the code names, and those that calls change. */
static InterferenceTable empty_table(const Allocator *a, unsigned count)
{
    InterferenceTable agprs = interference_new(a, BANK_AGPR);
    interference_set_goal(&agprs, (Register)(REG_AGPR0 + count));
    interference_reset(&agprs);
    return agprs;
}

/* Where the AGPRs are taken. Their bank has just been assigned. */
static InterferenceTable survey_agprs(const Allocator *a)
{
    InterferenceTable agprs = empty_table(a, a->function->agpr_limit);
    ARRAY_EACH (i, a->leaders) {
        const Bundle *bundle = &a->bundles[a->leaders.items[i]];
        if (bundle->bank == BANK_AGPR)
            interference_add(&agprs, bundle);
    }
    return agprs;
}

/* The place is only a proof that it fits. The next round assigns the whole bank afresh. */
bool regalloc_take_agprs(InterferenceTable *agprs, Bundle *bundle)
{
    bundle->assigned = interference_first_fit(agprs, bundle, bundle->starts, ANY_REGISTER);
    if (bundle->assigned == UNASSIGNED)
        return false;
    interference_add(agprs, bundle);
    return true;
}

/* ---- What instructions accept ---- */

static bool is_inline_move(const Instruction *instruction)
{
    const Operand *source = &instruction->operands[1];
    return instruction->opcode == M_v_mov_b32 && encoding_is_plain(instruction->encoding) &&
           instruction->operand_count == 2 && source->kind == OPERAND_IMMEDIATE &&
           target_is_inline(source->immediate, DATA_B32);
}

bool regalloc_accepts_agpr(const Instruction *instruction, const Operand *operand)
{
    const InstructionInfo *info = instruction_info(instruction);
    if (instruction->opcode == M_COPY) {
        const Operand *source = &instruction->operands[1];
        return source->kind == OPERAND_VIRTUAL || source->index >= REG_VGPR0 || source->index <= REG_VCC_HI;
    }
    if (instruction->opcode == M_IMPLICIT_DEF || is_inline_move(instruction))
        return true;
    /* llvm-mc 22 would take our text for some atomics on AGPRs, and encode VGPRs. */
    bool is_atomic = info->effects & LOADS && info->effects & STORES;
    if (info->format == FORMAT_PSEUDO || is_atomic)
        return false;
    size_t index = operand->flags & OPERAND_TIED ? 0 : (size_t)(operand - instruction->operands);
    return index < info->operand_count && info->operands[index].accepts & ACCEPTS_AGPR;
}

/* An instruction has one bit to say which bank its result and its data are in. Only the two factors of a
 * matrix instruction have a bit each. */
static bool follows_shared_bit(const Instruction *instruction, const Operand *operand)
{
    if (!operand_is_register(operand) || instruction_format(instruction) == FORMAT_PSEUDO)
        return false;
    const Operand *operands = instruction->operands;
    bool is_factor = operand == &operands[MFMA_A] || operand == &operands[MFMA_B];
    return !(opcode_is_mfma(instruction->opcode) && is_factor) && regalloc_accepts_agpr(instruction, operand);
}

/* ---- Rewriting the code ---- */

typedef struct {
    Allocator *a;
    const Spill *spills;         /* by leader */
    uint32_t old_register_count; /* later registers are this round's temporaries */
    MirBlock *block;
} Mover;

static bool is_moved(const Mover *m, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL && operand->index < m->old_register_count &&
           m->spills[m->a->registers[operand->index].leader].is_spilled;
}

static void add_copy(const Mover *m, const MirInstruction *user, MirInstruction *before, Operand to,
                     Operand from)
{
    to.flags = 0;
    from.flags = 0;
    MirInstruction *copy = mir_insert(m->block, before, MIR_NEW(m->a->function, M_COPY, to, from));
    copy->origin = user->origin;
    copy->reason = "Too many VGPRs are live, so this value waits in an AGPR, which its user cannot name.";
}

/* Gives one temporary in VGPRs to all of the instruction's operands that name the same register as `named`.
 */
static void replace_register(const Mover *m, MirInstruction *instruction, Operand named)
{
    MirFunction *function = m->a->function;
    Extent extent = regalloc_find_extent(function, instruction, named);
    ARRAY_PUSH(function->arena, m->a->spilled_from, m->a->registers[named.index].leader);
    Operand temporary = mir_new_register(function, BANK_VGPR, extent.width);
    named.part = 0;
    if (extent.is_read)
        add_copy(m, instruction, instruction, temporary, operand_part(named, extent.first, extent.width));

    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL || operand->index != named.index)
            continue;
        Operand replacement = operand_part(temporary, operand->part - extent.first, operand->width);
        if (operand->flags & OPERAND_DEF)
            add_copy(m, instruction, instruction->next, *operand, replacement);
        *operand = operand_with(replacement, operand->flags);
    }
}

static bool shared_bit_says_vgprs(const Mover *m, const MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction)
        if (follows_shared_bit(&instruction->machine, operand) &&
            mir_exact_bank(m->a->function, operand) == BANK_VGPR)
            return true;
    return false;
}

static void rewrite_instruction(const Mover *m, MirInstruction *instruction)
{
    Instruction *machine = &instruction->machine;
    MIR_EACH_OPERAND (operand, instruction)
        if (is_moved(m, operand) && !regalloc_accepts_agpr(machine, operand))
            replace_register(m, instruction, *operand);
    MIR_EACH_OPERAND (operand, instruction)
        if (is_moved(m, operand) && follows_shared_bit(machine, operand) &&
            shared_bit_says_vgprs(m, instruction))
            replace_register(m, instruction, *operand);

    if (is_inline_move(machine) && is_moved(m, &machine->operands[0])) {
        machine->opcode = M_v_accvgpr_write_b32;
        machine->encoding = ENCODING_NATIVE;
    }
}

static void move_to_agprs(Allocator *a, const Spill *spills)
{
    MirFunction *function = a->function;
    Mover m = {a, spills, .old_register_count = function->registers.count};
    ARRAY_EACH (number, function->registers)
        if (spills[a->registers[number].leader].is_spilled)
            function->registers.items[number] =
                register_class_for(BANK_AGPR, mir_class(function, number)->width);

    ARRAY_EACH (b, function->blocks) {
        m.block = &function->blocks.items[b];
        MirInstruction *instruction = m.block->first;
        while (instruction) {
            MirInstruction *next = instruction->next; /* this passes over the copies that are about to come */
            rewrite_instruction(&m, instruction);
            instruction = next;
        }
    }
}

/* ---- Operands of inline assembly ---- */

static bool crosses_to_virtual_agprs(const Allocator *a, const Instruction *instruction)
{
    for (unsigned i = 0; instruction->opcode == M_COPY && i < 2; i++) {
        const Operand *side = &instruction->operands[i];
        if (side->kind == OPERAND_VIRTUAL && regalloc_bundle(a, side)->bank == BANK_AGPR)
            return true;
    }
    return false;
}

/* By leader: how many more copies a bundle needs in VGPRs than it would in AGPRs. Those in loops count more.
 */
static int64_t *count_savings(const Allocator *a)
{
    enum { DEEPEST_LOOP = 8 };
    int64_t *savings = ARENA_ARRAY(a->arena, int64_t, a->function->registers.count);
    ARRAY_EACH (b, a->function->blocks) {
        int64_t frequency = INT64_C(1) << 3 * MIN(a->loop_depths[b], DEEPEST_LOOP);
        MIR_EACH_INSTRUCTION (instruction, &a->function->blocks.items[b]) {
            const Instruction *machine = &instruction->machine;
            MIR_EACH_OPERAND (operand, instruction) {
                if (operand->kind != OPERAND_VIRTUAL || regalloc_bundle(a, operand)->bank != BANK_VGPR)
                    continue;
                int64_t *saving = &savings[a->registers[operand->index].leader];
                if (!regalloc_accepts_agpr(machine, operand))
                    *saving -= frequency * operand->width;
                else if (crosses_to_virtual_agprs(a, machine))
                    *saving += frequency * operand->width;
            }
        }
    }
    return savings;
}

typedef struct {
    unsigned taken;
    unsigned left_out;
} Choice;

/* Marks as spilled each bundle that would save copies, while that many AGPRs have room. */
static Choice choose_savers(const Allocator *a, const int64_t *savings, unsigned room, Spill *spills)
{
    InterferenceTable agprs = empty_table(a, room);
    Choice choice = {0};
    ARRAY_EACH (i, a->leaders) {
        uint32_t leader = a->leaders.items[i];
        if (savings[leader] <= 0)
            continue;
        spills[leader].is_spilled = regalloc_take_agprs(&agprs, &a->bundles[leader]);
        if (spills[leader].is_spilled)
            choice.taken++;
        else
            choice.left_out++;
    }
    return choice;
}

/* Inline assembly's operands are copied to AGPRs and back at each statement. An accumulator that goes from
 * one statement to the next had better stay there. */
bool regalloc_prefer_agprs(Allocator *a)
{
    MirFunction *function = a->function;
    if (!function->assemblies.count || !a->context->optimize)
        return false;
    /* A kernel without calls may divide the register file as it likes, and as in llc gives up to half. */
    bool is_alone = !mir_is_callable(function) && !function->has_calls;
    unsigned room =
        MAX(function->agpr_limit, is_alone ? function->vector_limit / 2 / AGPR_BLOCK * AGPR_BLOCK : 0);
    const int64_t *savings = count_savings(a);
    Spill *spills = ARENA_ARRAY(a->arena, Spill, function->registers.count);
    Choice choice = choose_savers(a, savings, room, spills);
    /* Those that stay in VGPRs still pass through AGPRs, and need room for that. */
    if (choice.left_out)
        choice = choose_savers(a, savings, room - MIN(room, regalloc_pressure(a, BANK_AGPR)->peak), spills);
    if (choice.taken)
        move_to_agprs(a, spills);
    return choice.taken > 0;
}

/* ---- Rounds ---- */

/* Each round keeps more VGPRs free. A few fill the AGPRs, or show that more would not help. */
static bool spill_to_agprs(Allocator *a)
{
    static const unsigned slacks[] = {4, 16, 52};
    while (a->agpr_rounds < COUNT_OF(slacks)) {
        InterferenceTable agprs = survey_agprs(a);
        const Spill *spills = regalloc_choose_spills(a, BANK_VGPR, slacks[a->agpr_rounds++], &agprs);
        if (spills) {
            move_to_agprs(a, spills);
            return true;
        }
    }
    return false;
}

bool regalloc_find_room_in_agprs(Allocator *a, Bank bank)
{
    if (bank == BANK_VGPR)
        return spill_to_agprs(a);
    /* Until then the only AGPRs are operands of inline assembly, which spilling would not make fewer. */
    return bank == BANK_AGPR && !a->agpr_rounds &&
           regalloc_set_agpr_limit(a, a->function->agpr_limit + AGPR_BLOCK);
}
