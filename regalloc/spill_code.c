/* Spill code: a spilled group lives in its slot, and each instruction that names it gets a temporary that is
 * loaded before or stored just after. The code is cut into short stretches. Within one, a temporary serves
 * again if it can, and the loads from memory all come first, so that they wait together.
 *
 * A VGPR's slot is in the frame, and an SGPR's is one lane of a reserved VGPR. Nothing added here changes
 * SCC, and what is added for an SGPR works under any exec, zero included. */
#include "regalloc/allocator.h"

typedef enum { LOAD, STORE } Direction;

/* What the current stretch knows of a group. Each field that names a stretch is stale unless it is that one.
 */
typedef struct {
    uint32_t written_in, held_in;
    Operand holder; /* the last temporary, */
    uint32_t slot;  /* and where its first part belongs */
} Recent;

typedef struct {
    Allocator *a;
    MirFunction *function;
    Bank bank;
    const Eviction *evictions;
    uint32_t first_slot; /* of this round: a lane, or a word of the frame */
    uint32_t register_count;
    Recent *recent;
    uint32_t stretch, stretch_length, stretch_room;
    MirInstruction *last_early; /* what the stretch's next load goes after */
    uint32_t far_offset;        /* 0, or 1 plus the place in the frame whose address the stretch has made */
    Operand far_address;
    /* Where code is being added, and why. */
    MirBlock *block;
    MirInstruction *before;
    uint32_t group;
    Location origin;
    const char *reason;
} Spiller;

static MirInstruction *add(const Spiller *s, MirInstruction *instruction)
{
    instruction->origin = s->origin;
    instruction->reason = s->reason;
    return mir_insert(s->block, s->before, instruction);
}

#define ADD(s, opcode, ...) add(s, MIR_NEW((s)->function, opcode, __VA_ARGS__))

static Operand new_temporary(const Spiller *s, unsigned width)
{
    ARRAY_PUSH(s->function->arena, s->a->spilled_from, s->group);
    return mir_new_register(s->function, s->bank, width);
}

static bool survives_calls(const Allocator *a, Register reg)
{
    ARRAY_EACH (i, a->calls)
        if (!convention_preserves(a->calls.items[i].convention, reg))
            return false;
    return true;
}

/* Sets a VGPR aside, in all of its lanes, for the whole function. */
static Register reserve_vgpr(Allocator *a)
{
    for (Register reg = REG_VGPR0, end = reg + a->target->processor->vgpr_count; reg < end; reg++) {
        if (regalloc_manages(a, reg) && !bitset_has(a->named, reg) && survives_calls(a, reg)) {
            bitset_add(a->reserved, reg);
            bitset_add(a->function->whole_wave_vgprs, reg - REG_VGPR0);
            return reg;
        }
    }
    regalloc_refuse(a, REGALLOC_OUT_OF_LANES);
}

/* Makes what is added next come at the start of the stretch, after what is already there. */
static void go_to_start(Spiller *s)
{
    s->before = s->last_early ? s->last_early->next : s->block->first;
}

/* A VGPR that holds the address of that place in the frame; a scalar add would change SCC. */
static Operand far_address(Spiller *s, uint32_t offset)
{
    if (s->far_offset == offset + 1)
        return s->far_address;
    MirInstruction *access = s->before;
    bool is_kept = s->stretch_room;
    if (is_kept)
        go_to_start(s);
    Operand base = mir_frame_base(s->function), address = new_temporary(s, 1);
    MirInstruction *last = ADD(s, M_v_mov_b32, address, operand_immediate(offset));
    if (base.kind != OPERAND_NONE)
        last = ADD(s, M_v_add_nc_u32, address, base, address);
    if (is_kept) {
        s->stretch_room--;
        s->last_early = last;
        s->far_offset = offset + 1;
        s->far_address = address;
    }
    s->before = access;
    return address;
}

/* Moves one to four VGPRs. */
static void access_frame(Spiller *s, Direction direction, Operand data, uint32_t slot)
{
    enum { REACH = 4096 };
    Operand base = mir_frame_base(s->function), address = {.kind = OPERAND_NONE};
    uint32_t offset = 4 * (s->first_slot + slot);
    bool needs_base = base.kind == OPERAND_NONE && target_has(s->a->target, FEATURE_SCRATCH_SET_UP);
    if (offset >= REACH || needs_base) {
        address = far_address(s, offset - offset % REACH);
        base = (Operand){.kind = OPERAND_NONE};
        offset %= REACH;
    }
    add(s, mir_new_frame_access(s->function, direction == STORE, data, address, base, (int32_t)offset));
}

static void access_lane(const Spiller *s, Direction direction, Operand sgpr, uint32_t slot)
{
    unsigned lane = s->first_slot + slot, wave_size = s->a->target->wave_size;
    Operand vgpr = operand_physical(s->a->lane_vgprs.items[lane / wave_size], 1);
    if (direction == LOAD)
        ADD(s, M_v_readlane_b32, sgpr, vgpr, operand_immediate(lane % wave_size));
    else
        ADD(s, M_v_writelane_b32, vgpr, sgpr, operand_immediate(lane % wave_size),
            operand_with(vgpr, OPERAND_TIED));
}

static void access_slot(Spiller *s, Direction direction, Operand registers, uint32_t slot)
{
    static const char *const reasons[][2] = {
        [BANK_SGPR] = {"This value was spilled for lack of SGPRs, and is needed again.",
                       "Too many SGPRs are live, so this value waits outside them."},
        [BANK_VGPR] = {"This value was spilled for lack of VGPRs, and is needed again.",
                       "Too many VGPRs are live, so this value waits in scratch memory."},
    };
    s->reason = reasons[s->bank][direction];
    registers.flags = 0;
    for (unsigned i = 0, width = 1; i < registers.width; i += width) {
        if (s->bank == BANK_SGPR) {
            access_lane(s, direction, operand_part(registers, i, 1), slot + i);
        } else {
            bool is_aligned = (registers.part + i) % register_alignment(s->a->target, BANK_VGPR, 2) == 0;
            width = is_aligned ? MIN(4, registers.width - i) : 1;
            access_frame(s, direction, operand_part(registers, i, width), slot + i);
        }
    }
}

/* NULL unless the operand is being spilled. */
static const Eviction *eviction_of(const Spiller *s, const Operand *operand)
{
    if (operand->kind != OPERAND_VIRTUAL || operand->index >= s->register_count)
        return NULL;
    const Eviction *eviction = &s->evictions[s->a->variables[operand->index].leader];
    return eviction->is_spilled ? eviction : NULL;
}

static bool names(const Operand *operand, uint32_t virtual_register)
{
    return operand->kind == OPERAND_VIRTUAL && operand->index == virtual_register;
}

/* Returns a temporary for `width` registers from that slot on, which holds them if they are to be read. */
static Operand fetch(Spiller *s, MirInstruction *instruction, uint32_t slot, unsigned width, bool is_read)
{
    Recent *recent = &s->recent[s->group];
    bool is_held =
        recent->held_in == s->stretch && (width == 1 ? slot - recent->slot < recent->holder.width
                                                     : slot == recent->slot && width == recent->holder.width);
    if (is_read && is_held)
        return operand_part(recent->holder, slot - recent->slot, width);
    Operand temporary = new_temporary(s, width);
    bool has_room = width <= s->stretch_room;
    s->stretch_room -= has_room ? width : s->stretch_room;
    if (is_read) {
        bool is_early = has_room && s->bank == BANK_VGPR && recent->written_in != s->stretch;
        s->before = instruction;
        if (is_early)
            go_to_start(s);
        access_slot(s, LOAD, temporary, slot);
        s->last_early = is_early ? s->before->previous : s->last_early;
    }
    *recent = (Recent){recent->written_in, has_room ? s->stretch : 0, temporary, slot};
    return temporary;
}

static Operand make_constant(Spiller *s, MirInstruction *instruction, const Instruction *move)
{
    Operand temporary = new_temporary(s, move->operands[0].width);
    s->before = instruction;
    s->reason = "Registers are short, and making this constant again is cheaper than keeping it.";
    ADD(s, move->opcode, temporary, move->operands[1]);
    return temporary;
}

/* Gives one temporary to all of the instruction's operands that name the same register as `first`, because
 * ties and relative addressing rely on their lying together. */
static void replace_register(Spiller *s, MirInstruction *instruction, Operand first, const Eviction *eviction)
{
    const Variable *variable = &s->a->variables[first.index];
    unsigned start = first.part, width = first.width;
    bool is_read = false;
    MIR_EACH_OPERAND (operand, instruction) {
        if (!names(operand, first.index))
            continue;
        is_read |= !(operand->flags & OPERAND_DEF);
        if (operand->part != first.part || operand->width != first.width) {
            start = 0;
            width = variable->width;
            is_read = true;
        }
    }
    s->group = variable->leader;
    uint32_t slot = eviction->slot + variable->offset;
    start = eviction->constant ? 0U - variable->offset : start; /* the move writes the whole group */
    Operand temporary = eviction->constant ? make_constant(s, instruction, &eviction->constant->machine)
                                           : fetch(s, instruction, slot + start, width, is_read);
    MIR_EACH_OPERAND (operand, instruction) {
        if (!names(operand, first.index))
            continue;
        unsigned part = operand->part;
        *operand = operand_with(operand_part(temporary, part - start, operand->width), operand->flags);
        if (operand->flags & OPERAND_DEF) {
            s->recent[s->group].written_in = s->stretch;
            s->before = instruction->next;
            access_slot(s, STORE, *operand, slot + part);
        }
    }
}

static void start_stretch(Spiller *s, MirInstruction *before)
{
    s->stretch++;
    s->stretch_length = s->far_offset = 0;
    s->stretch_room = regalloc_stretch_room(s->a, s->bank);
    s->last_early = before;
}

static void rewrite_instruction(Spiller *s, MirInstruction *instruction)
{
    enum { LONGEST_STRETCH = 64 };
    const Instruction *machine = &instruction->machine;
    const Eviction *result = machine->operand_count ? eviction_of(s, machine->operands) : NULL;
    if (result && (instruction == result->constant || machine->opcode == M_IMPLICIT_DEF ||
                   regalloc_is_inner_copy(s->a, machine))) {
        mir_remove(s->block, instruction);
        return;
    }
    if (!s->stretch_room || ++s->stretch_length > LONGEST_STRETCH)
        start_stretch(s, instruction->previous);
    s->origin = instruction->origin;
    for (uint32_t i = machine->operand_count; i--;) { /* sources first */
        const Eviction *eviction = eviction_of(s, &machine->operands[i]);
        if (eviction)
            replace_register(s, instruction, machine->operands[i], eviction);
    }
    bool names_exec = machine->operand_count && machine->operands->kind == OPERAND_PHYSICAL &&
                      machine->operands->index == REG_EXEC_LO;
    if (instruction_has(machine, CALLS | WRITES_EXEC) || names_exec)
        s->stretch_room = 0;
}

/* Returns the first of that many new slots. */
static uint32_t take_slots(Allocator *a, Bank bank, uint32_t count)
{
    if (bank == BANK_VGPR) {
        uint32_t first = (a->function->frame_size + 3) / 4;
        a->function->frame_size = count ? 4 * (first + count) : a->function->frame_size;
        return first;
    }
    a->lanes_used += count;
    while (a->lane_vgprs.count * a->target->wave_size < a->lanes_used) {
        Register vgpr = reserve_vgpr(a);
        ARRAY_PUSH(a->function->arena, a->lane_vgprs, vgpr);
    }
    return a->lanes_used - count;
}

void regalloc_insert_spill_code(Allocator *a, Bank bank, const Eviction *evictions, uint32_t slot_count)
{
    MirFunction *function = a->function;
    Spiller s = {a,
                 function,
                 bank,
                 evictions,
                 take_slots(a, bank, slot_count),
                 function->registers.count,
                 ARENA_ARRAY(a->arena, Recent, function->registers.count)};
    ARRAY_EACH (b, function->blocks) {
        s.block = &function->blocks.items[b];
        start_stretch(&s, NULL);
        for (MirInstruction *instruction = s.block->first, *next; instruction; instruction = next) {
            next = instruction->next;
            rewrite_instruction(&s, instruction);
        }
    }
}

void regalloc_isolate_lane_writes(Allocator *a)
{
    Operand apart = operand_physical(reserve_vgpr(a), 1);
    Spiller s = {a, a->function,
                 .reason =
                     "v_writelane ignores exec, so it works in a VGPR whose inactive lanes hold nothing."};
    ARRAY_EACH (b, a->function->blocks) {
        s.block = &a->function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, s.block) {
            Operand *result = instruction->machine.operands;
            if (instruction->machine.opcode != M_v_writelane_b32 || result->kind != OPERAND_VIRTUAL)
                continue;
            s.origin = instruction->origin;
            s.before = instruction->next;
            ADD(&s, M_COPY, *result, apart);
            s.before = instruction;
            MIR_EACH_OPERAND (operand, instruction) {
                if (operand->flags & OPERAND_TIED) {
                    ADD(&s, M_COPY, apart, *result);
                    *operand = operand_with(apart, OPERAND_TIED);
                }
            }
            *result = operand_with(apart, OPERAND_DEF);
        }
    }
}
