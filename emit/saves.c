/* Saving and restoring callee-saved registers. A VGPR is simply stored. SGPRs take a detour:
 *
 *     s_or_saveexec_b32 s40, -1          switch every lane on
 *     scratch_store_b32 off, v40, s32    the carrier's own lanes belong to the caller
 *     v_writelane_b32 v40, s30, 0
 *     v_writelane_b32 v40, s31, 1
 *     s_mov_b32 exec_lo, s40 */
#include "emit/saves.h"

#include "mir/registers.h"
#include "target/opcodes.h"

enum {
    EXEC_KEEPER = 40, /* s[40:41] is neither an argument nor preserved in any callable convention. */
    FIRST_SAVED_VGPR = REG_VGPR0 + 40,
    WIDEST_ACCESS = 4, /* in registers */
};

/* ---- What to save ---- */

/* amdgpu_gfx returns large results in registers that it otherwise preserves. */
static void find_results(const MirFunction *function, uint64_t *results)
{
    ARRAY_EACH (b, function->blocks) {
        const MirBlock *block = &function->blocks.items[b];
        if (!mir_is_return(block))
            continue;
        MIR_EACH_OPERAND (operand, block->last)
            if (operand_is_physical_vgpr(operand))
                for (unsigned part = 0; part < operand->width; part++)
                    bitset_add(results, operand->index + part);
    }
}

static void find_sgprs(const MirFunction *function, const RegisterUse *use, Saves *saves)
{
    const uint64_t *preserved = conventions[mir_symbol(function)->convention].saved_sgprs;
    for (unsigned word = 0; word < COUNT_OF(conventions->saved_sgprs); word++) {
        for (uint64_t left = use->written[word] & preserved[word]; left; left &= left - 1) {
            Register reg = (Register)(64 * word + bits_trailing_zeros(left));
            if (reg != REG_STACK_POINTER) /* It is restored by arithmetic. */
                saves->sgprs[saves->sgpr_count++] = reg;
        }
    }
}

static Carrier choose_carrier(const MirFunction *function, const Saves *saves, const RegisterUse *use,
                              const uint64_t *results)
{
    CallingConvention convention = mir_symbol(function)->convention;
    /* The best is a VGPR that the body never names, and that no callee changes. */
    Register end = (Register)(REG_VGPR0 + function->vgpr_limit);
    for (Register reg = REG_VGPR0; reg < end; reg++) {
        if (bitset_has(use->named, reg) || bitset_has(saves->all_lanes, reg))
            continue;
        if (!function->has_calls || convention_preserves(convention, reg))
            return (Carrier){operand_physical(reg, 1), .is_borrowed = false};
    }
    /* A callee-saved register that is no result holds nothing that matters at either end of the body. */
    Register reg = FIRST_SAVED_VGPR;
    while (bitset_has(saves->all_lanes, reg) || bitset_has(results, reg) ||
           !convention_preserves(convention, reg))
        reg++;
    return (Carrier){operand_physical(reg, 1), .is_borrowed = true};
}

static unsigned count_vgprs(const uint64_t *set)
{
    unsigned count = 0;
    for (unsigned word = REG_VGPR0 / 64; word < REG_COUNT / 64; word++)
        if (set[word])
            count += bits_count(set[word]);
    return count;
}

void saves_plan(const MirFunction *function, Saves *saves)
{
    uint64_t results[REG_COUNT / 64] = {0};
    find_results(function, results);
    /* A call's result is the return address, so that already counts as written. */
    RegisterUse use = mir_register_use(function);
    if (function->has_calls)
        bitset_add(use.written, REG_FRAME_POINTER);
    find_sgprs(function, &use, saves);

    /* The VGPRs into which the allocator has spilled SGPRs are like carriers, and need all their lanes saved.
     */
    memcpy(&saves->all_lanes[REG_VGPR0 / 64], function->whole_wave_vgprs, sizeof function->whole_wave_vgprs);
    while (saves->carrier_count * function->target->wave_size < saves->sgpr_count) {
        Carrier carrier = choose_carrier(function, saves, &use, results);
        bitset_add(saves->all_lanes, carrier.vgpr.index);
        saves->carriers[saves->carrier_count++] = carrier;
        if (carrier.is_borrowed)
            saves->slot_count++;
    }

    for (unsigned word = REG_VGPR0 / 64; word < REG_COUNT / 64; word++) {
        uint64_t changed = use.written[word] & ~results[word] & ~saves->all_lanes[word];
        for (; changed; changed &= changed - 1) {
            Register reg = (Register)(64 * word + bits_trailing_zeros(changed));
            if (convention_preserves(mir_symbol(function)->convention, reg))
                bitset_add(saves->active_lanes, reg);
        }
    }
    saves->slot_count += count_vgprs(saves->active_lanes) + count_vgprs(saves->all_lanes);
}

/* ---- Saving and restoring ---- */

static void transfer_tuple(Cursor *at, Direction direction, Operand vgprs, int32_t offset)
{
    if (direction == RESTORE && vgprs.index == FIRST_SAVED_VGPR &&
        planted(at->function->module->context, PLANT_UNSAVED_REGISTER))
        return;
    Operand no_vgpr = {.kind = OPERAND_NONE};
    Operand stack_pointer = operand_physical(REG_STACK_POINTER, 1);
    cursor_insert(
        at, mir_new_frame_access(at->function, direction == SAVE, vgprs, no_vgpr, stack_pointer, offset));
}

/* How many members of the set, from `first` on, one access can carry. */
static unsigned access_width(const Target *target, const uint64_t *set, unsigned first)
{
    unsigned width = 1;
    while (width < WIDEST_ACCESS && first + width < REG_COUNT && bitset_has(set, first + width))
        width++;
    bool is_aligned = first % register_alignment(target, BANK_VGPR, width) == 0;
    return is_aligned ? width : 1;
}

/* Returns the offset after the last slot. */
static int32_t transfer_set(Cursor *at, Direction direction, const uint64_t *set, int32_t offset)
{
    unsigned reg = REG_VGPR0;
    while (reg < REG_COUNT) {
        if (!bitset_has(set, reg)) {
            reg++;
            continue;
        }
        unsigned width = access_width(at->function->target, set, reg);
        transfer_tuple(at, direction, operand_physical(reg, width), offset);
        offset += SAVE_SLOT_SIZE * (int32_t)width;
        reg += width;
    }
    return offset;
}

static void transfer_lanes(const Saves *saves, Cursor *at, Direction direction, unsigned carrier)
{
    unsigned lanes = at->function->target->wave_size;
    unsigned first = carrier * lanes;
    Operand vgpr = saves->carriers[carrier].vgpr;
    for (unsigned lane = 0; lane < lanes && first + lane < saves->sgpr_count; lane++) {
        Operand sgpr = operand_physical(saves->sgprs[first + lane], 1);
        if (direction == SAVE)
            CURSOR_ADD(at, M_v_writelane_b32, vgpr, sgpr, operand_immediate(lane));
        else
            CURSOR_ADD(at, M_v_readlane_b32, sgpr, vgpr, operand_immediate(lane));
    }
}

/* `offset` is that of the slots for borrowed carriers. */
static void transfer_sgprs(const Saves *saves, Cursor at, Direction direction, int32_t offset)
{
    at.reason = "The caller expects this SGPR back unchanged, so it waits in a lane of a VGPR.";
    for (unsigned i = 0; i < saves->carrier_count; i++) {
        Carrier carrier = saves->carriers[i];
        if (carrier.is_borrowed && direction == RESTORE)
            transfer_tuple(&at, RESTORE, carrier.vgpr, offset);
        transfer_lanes(saves, &at, direction, i);
        if (carrier.is_borrowed && direction == SAVE)
            transfer_tuple(&at, SAVE, carrier.vgpr, offset);
        if (carrier.is_borrowed)
            offset += SAVE_SLOT_SIZE;
    }
}

static void transfer_in_all_lanes(const Saves *saves, Cursor *at, Direction direction, int32_t offset)
{
    unsigned count = count_vgprs(saves->all_lanes);
    if (count == 0)
        return;
    const Target *target = at->function->target;
    Operand keeper = operand_physical(EXEC_KEEPER, target->mask_width);
    int32_t borrowed_offset = offset + SAVE_SLOT_SIZE * (int32_t)count;
    at->reason = "v_writelane ignores exec, so this VGPR is saved and restored in every lane.";
    CURSOR_ADD(at, target_mask_opcode(target, M_s_or_saveexec_b32), keeper, operand_immediate(-1));
    /* A carrier takes the SGPRs after its own lanes are saved, and gives them up before those come back. */
    if (direction == SAVE) {
        transfer_set(at, SAVE, saves->all_lanes, offset);
        transfer_sgprs(saves, *at, SAVE, borrowed_offset);
    } else {
        transfer_sgprs(saves, *at, RESTORE, borrowed_offset);
        transfer_set(at, RESTORE, saves->all_lanes, offset);
    }
    CURSOR_ADD(at, target_mask_opcode(target, M_s_mov_b32), mir_exec(target), keeper);
}

void saves_transfer(const Saves *saves, Cursor *at, Direction direction, int32_t offset)
{
    at->reason = "The caller expects this VGPR back unchanged.";
    int32_t next_offset = transfer_set(at, direction, saves->active_lanes, offset);
    transfer_in_all_lanes(saves, at, direction, next_offset);
}
