/* Spill code: a spilled bundle lives in its slot, and each instruction that names it gets a temporary, which
 * is loaded before the instruction or stored just after.
 *
 * A load from memory is slow, so the code is cut into short *reload regions*. The loads of a region all go to
 * its start, where they wait together, and a temporary serves again within the region if it can. Both make
 * temporaries live longer, so a region ends when it has used up its *room* of registers.
 *
 * Nothing added here changes SCC, and what is added for an SGPR works under any exec, zero included. */
#include "regalloc/spill_code.h"

#include "regalloc/spill_slots.h"
#include "target/legality.h"

enum {
    LONGEST_REGION = 64, /* in instructions */
    NO_REGION = 0,
    WIDEST_ACCESS = 4, /* in VGPRs */
};

typedef enum { LOAD, STORE } Direction;

/* What has lately been done with one spilled bundle. */
typedef struct {
    uint32_t written_in; /* the last region that stored to its slot */
    uint32_t kept_in;    /* the region in which `temporary` may serve again, or NO_REGION */
    Operand temporary;   /* the last that it was given */
    uint32_t slot;       /* of that temporary's first register */
} History;

typedef struct {
    uint32_t number;
    uint32_t length;
    uint32_t room;
    MirInstruction *last_hoisted; /* its next load goes after this one, or if NULL at the block's start */
    bool has_far_address;
    Operand far_address; /* a VGPR that points into the frame, */
    uint32_t far_offset; /* this many bytes from its start */
} ReloadRegion;

typedef struct {
    Allocator *a;
    MirFunction *function;
    Bank bank;
    const Spill *spills;         /* by leader */
    History *histories;          /* by leader */
    uint32_t first_slot;         /* of this round: a lane, or a word of the frame */
    uint32_t old_register_count; /* later registers are this round's temporaries */
    ReloadRegion region;
    /* Where code is being added, for which bundle, and why. */
    MirBlock *block;
    MirInstruction *before;
    uint32_t leader;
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

static Operand new_temporary(const Spiller *s, Bank bank, unsigned width)
{
    ARRAY_PUSH(s->function->arena, s->a->spilled_from, s->leader);
    return mir_new_register(s->function, bank, width);
}

/* ---- Reload regions ---- */

static void start_region(Spiller *s, MirInstruction *after)
{
    s->region = (ReloadRegion){
        .number = s->region.number + 1, .room = regalloc_reload_room(s->a, s->bank), .last_hoisted = after};
}

/* Makes what is added next come at the start of the region, after what has been hoisted there already. */
static void go_to_region_start(Spiller *s)
{
    const MirInstruction *last = s->region.last_hoisted;
    s->before = last ? last->next : s->block->first;
}

/* Returns whether there was that much. If not, the region ends after this instruction. */
static bool take_room(ReloadRegion *region, unsigned width)
{
    if (width > region->room) {
        region->room = 0;
        return false;
    }
    region->room -= width;
    return true;
}

/* A load must not move above a change of exec, and a temporary should not live across a call. */
static bool ends_region(const Instruction *machine)
{
    if (instruction_has(machine, CALLS | WRITES_EXEC))
        return true;
    const Operand *first = machine->operands;
    return machine->operand_count && first->kind == OPERAND_PHYSICAL && first->index == REG_EXEC_LO;
}

/* ---- Loads and stores ---- */

/* A VGPR that holds the address of that place in the frame. An SGPR would need an add that changes SCC. */
static Operand far_address(Spiller *s, uint32_t offset)
{
    ReloadRegion *region = &s->region;
    if (region->has_far_address && region->far_offset == offset)
        return region->far_address;
    MirInstruction *access = s->before;
    bool is_kept = take_room(region, 1);
    if (is_kept)
        go_to_region_start(s);
    Operand base = mir_frame_base(s->function);
    Operand address = new_temporary(s, BANK_VGPR, 1);
    MirInstruction *last = ADD(s, M_v_mov_b32, address, operand_immediate(offset));
    if (base.kind != OPERAND_NONE)
        last = ADD(s, M_v_add_nc_u32, address, base, address);
    if (is_kept) {
        region->last_hoisted = last;
        region->has_far_address = true;
        region->far_address = address;
        region->far_offset = offset;
    }
    s->before = access;
    return address;
}

/* Moves one to four VGPRs. */
static void access_frame(Spiller *s, Direction direction, Operand data, uint32_t slot)
{
    Operand base = mir_frame_base(s->function);
    Operand address = {.kind = OPERAND_NONE};
    uint32_t offset = 4 * (s->first_slot + slot);
    bool lacks_base = base.kind == OPERAND_NONE && target_scratch_needs_register(s->a->target);
    uint32_t reach = target_offset_reach(s->a->target, FORMAT_SCRATCH);
    if (offset >= reach || lacks_base) {
        address = far_address(s, offset - offset % reach);
        base = (Operand){.kind = OPERAND_NONE};
        offset %= reach;
    }
    add(s, mir_new_frame_access(s->function, direction == STORE, data, address, base, (int32_t)offset));
}

static void access_vgprs(Spiller *s, Direction direction, Operand vgprs, uint32_t slot)
{
    unsigned tuple_alignment = register_alignment(s->a->target, BANK_VGPR, 2);
    unsigned done = 0;
    while (done < vgprs.width) {
        bool is_aligned = (vgprs.part + done) % tuple_alignment == 0;
        unsigned width = is_aligned ? MIN(WIDEST_ACCESS, vgprs.width - done) : 1;
        access_frame(s, direction, operand_part(vgprs, done, width), slot + done);
        done += width;
    }
}

static void access_sgprs(const Spiller *s, Direction direction, Operand sgprs, uint32_t slot)
{
    unsigned wave_size = s->a->target->wave_size;
    for (unsigned i = 0; i < sgprs.width; i++) {
        unsigned place = s->first_slot + slot + i;
        Operand sgpr = operand_part(sgprs, i, 1);
        Operand vgpr = operand_physical(s->a->lane_vgprs.items[place / wave_size], 1);
        Operand lane = operand_immediate(place % wave_size);
        if (direction == LOAD)
            ADD(s, M_v_readlane_b32, sgpr, vgpr, lane);
        else
            ADD(s, M_v_writelane_b32, vgpr, sgpr, lane, operand_with(vgpr, OPERAND_TIED));
    }
}

static void access_slot(Spiller *s, Direction direction, Operand registers, uint32_t slot)
{
    static const char *const reasons[][2] = {
        [BANK_SGPR] = {[LOAD] = "This value was spilled for lack of SGPRs, and is needed again.",
                       [STORE] = "Too many SGPRs are live, so this value waits outside them."},
        [BANK_VGPR] = {[LOAD] = "This value was spilled for lack of VGPRs, and is needed again.",
                       [STORE] = "Too many VGPRs are live, so this value waits in scratch memory."},
        [BANK_AGPR] = {[LOAD] = "This value was spilled for lack of AGPRs, and is needed again.",
                       [STORE] = "Too many AGPRs are live, so this value waits in scratch memory."},
    };
    s->reason = reasons[s->bank][direction];
    registers.flags = 0;
    if (s->bank == BANK_SGPR)
        access_sgprs(s, direction, registers, slot);
    else
        access_vgprs(s, direction, registers, slot);
}

/* ---- Temporaries ---- */

/* Whether the bundle's last temporary can serve for `width` registers from that slot on. Part of a tuple
 * serves only as a single register, which needs no alignment. */
static bool is_still_loaded(const Spiller *s, const History *history, uint32_t slot, unsigned width)
{
    if (history->kept_in != s->region.number)
        return false;
    if (width == 1)
        return slot >= history->slot && slot < history->slot + history->temporary.width;
    return slot == history->slot && width == history->temporary.width;
}

static void reload(Spiller *s, MirInstruction *reader, Operand temporary, uint32_t slot, bool may_hoist)
{
    s->before = reader;
    if (may_hoist)
        go_to_region_start(s);
    access_slot(s, LOAD, temporary, slot);
    if (may_hoist)
        s->region.last_hoisted = s->before->previous;
}

/* Returns a temporary for `width` registers from that slot on, which holds them if they are to be read. */
static Operand get_temporary(Spiller *s, MirInstruction *user, uint32_t slot, unsigned width, bool is_read)
{
    History *history = &s->histories[s->leader];
    if (is_read && is_still_loaded(s, history, slot, width))
        return operand_part(history->temporary, slot - history->slot, width);

    Operand temporary = new_temporary(s, s->bank, width);
    bool has_room = take_room(&s->region, width);
    if (is_read) {
        bool may_hoist = has_room && s->bank != BANK_SGPR && history->written_in != s->region.number;
        reload(s, user, temporary, slot, may_hoist);
    }
    history->kept_in = has_room ? s->region.number : NO_REGION;
    history->temporary = temporary;
    history->slot = slot;
    return temporary;
}

static Operand rematerialize(Spiller *s, MirInstruction *user, const Instruction *move)
{
    Operand temporary = new_temporary(s, s->bank, move->operands[0].width);
    s->before = user;
    s->reason = "Registers are short, and making this constant again is cheaper than keeping it.";
    ADD(s, move->opcode, temporary, move->operands[1]);
    return temporary;
}

/* ---- Rewriting instructions ---- */

/* NULL unless the operand is being spilled. */
static const Spill *spill_of(const Spiller *s, const Operand *operand)
{
    if (operand->kind != OPERAND_VIRTUAL || operand->index >= s->old_register_count)
        return NULL;
    const Spill *spill = &s->spills[s->a->registers[operand->index].leader];
    return spill->is_spilled ? spill : NULL;
}

static bool names(const Operand *operand, uint32_t virtual_register)
{
    return operand->kind == OPERAND_VIRTUAL && operand->index == virtual_register;
}

/* If the instruction names different subregisters, it gets the whole register, because ties and relative
 * addressing rely on their lying together. */
Extent regalloc_find_extent(const MirFunction *function, const MirInstruction *instruction, Operand named)
{
    Extent extent = {named.part, named.width};
    MIR_EACH_OPERAND (operand, instruction) {
        if (!names(operand, named.index))
            continue;
        if (operand->part != named.part || operand->width != named.width)
            return (Extent){0, mir_class(function, named.index)->width, .is_read = true};
        if (!(operand->flags & OPERAND_DEF))
            extent.is_read = true;
    }
    return extent;
}

/* Gives one temporary to all of the instruction's operands that name the same register as `named`. */
static void replace_register(Spiller *s, MirInstruction *instruction, Operand named, const Spill *spill)
{
    const VirtualRegister *spilled = &s->a->registers[named.index];
    s->leader = spilled->leader;
    Operand temporary;
    unsigned first_held = 0; /* the subregister of the bundle at which the temporary starts */
    if (spill->constant_move) {
        temporary = rematerialize(s, instruction, &spill->constant_move->machine);
    } else {
        Extent extent = regalloc_find_extent(s->function, instruction, named);
        first_held = spilled->subregister + extent.first;
        temporary = get_temporary(s, instruction, spill->slot + first_held, extent.width, extent.is_read);
    }

    MIR_EACH_OPERAND (operand, instruction) {
        if (!names(operand, named.index))
            continue;
        unsigned subregister = spilled->subregister + operand->part;
        Operand replacement = operand_part(temporary, subregister - first_held, operand->width);
        *operand = operand_with(replacement, operand->flags);
        if (operand->flags & OPERAND_DEF) {
            s->histories[s->leader].written_in = s->region.number;
            s->before = instruction->next;
            access_slot(s, STORE, *operand, spill->slot + subregister);
        }
    }
}

/* Whether it writes a spilled bundle, and nothing needs to be stored for that. */
static bool is_needless_write(const Spiller *s, const MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (!machine->operand_count)
        return false;
    const Spill *spill = spill_of(s, &machine->operands[0]);
    if (!spill)
        return false;
    return instruction == spill->constant_move || machine->opcode == M_IMPLICIT_DEF ||
           regalloc_is_coalesced_copy(s->a, machine);
}

static void rewrite_instruction(Spiller *s, MirInstruction *instruction)
{
    const Instruction *machine = &instruction->machine;
    if (is_needless_write(s, instruction)) {
        mir_remove(s->block, instruction);
        return;
    }
    s->region.length++;
    if (!s->region.room || s->region.length > LONGEST_REGION)
        start_region(s, instruction->previous);
    s->origin = instruction->origin;
    for (uint32_t i = machine->operand_count; i--;) { /* sources first */
        const Spill *spill = spill_of(s, &machine->operands[i]);
        if (spill)
            replace_register(s, instruction, machine->operands[i], spill);
    }
    if (ends_region(machine))
        s->region.room = 0;
}

void regalloc_insert_spill_code(Allocator *a, Bank bank, Spill *spills)
{
    MirFunction *function = a->function;
    Spiller s = {.a = a, .function = function, .bank = bank, .spills = spills};
    s.first_slot = regalloc_give_slots(a, bank, spills);
    s.old_register_count = function->registers.count;
    s.histories = ARENA_ARRAY(a->arena, History, function->registers.count);
    ARRAY_EACH (b, function->blocks) {
        s.block = &function->blocks.items[b];
        start_region(&s, NULL);
        MirInstruction *instruction = s.block->first;
        while (instruction) {
            MirInstruction *next = instruction->next; /* this passes over the stores that are about to come */
            rewrite_instruction(&s, instruction);
            instruction = next;
        }
    }
}
