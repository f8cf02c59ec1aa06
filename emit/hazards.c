/* Hazards: pairs of instructions that the hardware does not interlock, and what must come between them.
 * Needs:  hardware instructions, with their waits.
 * Leaves: a workaround for every second instruction that can follow its first too closely, on any path.
 *
 *     v_readfirstlane_b32 s4, v0                v_readfirstlane_b32 s4, v0
 *     v_readlane_b32 s5, v1, s4     on gfx9 =>  s_nop 3
 *                                               v_readlane_b32 s5, v1, s4
 *
 * Each hazard is a row of the family's table (target/hazards.h). Its first instruction opens a *window*,
 * which later instructions age and close. A second instruction inside an open window needs the workaround.
 *
 * This is a forward dataflow analysis: open windows flow along the wave's edges until nothing changes.
 * Workarounds only ever close windows, so they are added as they are found. */
#include "emit/errata.h"
#include "emit/export_priority.h"
#include "emit/hazard_kinds.h"
#include "emit/mfma_hazards.h"
#include "emit/passes.h"
#include "emit/rare_hazards.h"
#include "emit/sgpr_reads.h"
#include "mir/cursor.h"
#include "mir/registers.h"
#include "target/legality.h"
#include "target/mfma.h"

typedef struct {
    Register reg;                  /* 0 if the hazard holds REGARDLESS */
    uint8_t row;                   /* of the family's table */
    uint8_t age[HAZARD_DISTANCES]; /* how much of each safe distance has passed */
} Window;

typedef ARRAY(Window) Windows;

typedef struct {
    Context *c;
    MirFunction *function;
    const Hazard *hazards;
    uint64_t rows;          /* a bit for each that applies */
    unsigned opening_kinds; /* the Kinds of their first instructions */
    unsigned all_kinds;     /* and all that they ask about */
    Windows open;
    Windows *entering; /* by block */
    bool *is_current;  /* by block: it has been walked since `entering` last changed */
    bool again;        /* a block that the walk has passed is no longer current */
} Watch;

/* ---- Windows ---- */

/* Of two windows on one register, the younger covers the older. Returns whether `into` changed. */
static bool add_window(Watch *w, Windows *into, Window window)
{
    ARRAY_EACH (i, *into) {
        Window *old = &into->items[i];
        if (old->row != window.row || old->reg != window.reg)
            continue;
        bool changed = false;
        for (unsigned d = 0; d < HAZARD_DISTANCES; d++) {
            changed |= window.age[d] < old->age[d];
            old->age[d] = MIN(old->age[d], window.age[d]);
        }
        return changed;
    }
    ARRAY_PUSH(&w->c->scratch, *into, window);
    return true;
}

static void open_windows(Watch *w, const Instruction *machine, unsigned kinds)
{
    if (kinds & IS_MATRIX && opcode_is_mfma(machine->opcode)) /* mfma_hazards.c watches what follows these */
        return;
    for (uint64_t rows = w->rows; rows; rows &= rows - 1) {
        uint8_t row = (uint8_t)bits_trailing_zeros(rows);
        Party first = w->hazards[row].first;
        if (!(kinds & first.kinds))
            continue;
        if (first.roles == REGARDLESS) {
            add_window(w, &w->open, (Window){0, row});
            continue;
        }
        RoleUse uses[MAX_ROLE_USES];
        unsigned count = hazard_registers(w->function->target, machine, first.roles, uses);
        for (unsigned i = 0; i < count; i++)
            for (unsigned part = 0; part < uses[i].width; part++)
                add_window(w, &w->open, (Window){(Register)(uses[i].reg + part), row});
    }
}

static void age_windows(Watch *w, unsigned kinds, unsigned wait_states)
{
    uint32_t kept = 0;
    ARRAY_EACH (i, w->open) {
        Window window = w->open.items[i];
        const Hazard *hazard = &w->hazards[window.row];
        bool is_closed = kinds & hazard->closed_by;
        for (unsigned d = 0; d < HAZARD_DISTANCES; d++) {
            if (kinds & hazard->safe_after[d].kinds) {
                window.age[d] += (uint8_t)wait_states;
                is_closed |= window.age[d] >= hazard->safe_after[d].count;
            }
        }
        if (!is_closed)
            w->open.items[kept++] = window;
    }
    w->open.count = kept;
}

static bool has_role(const Watch *w, const Instruction *machine, unsigned roles, Register reg)
{
    RoleUse uses[MAX_ROLE_USES];
    unsigned count = hazard_registers(w->function->target, machine, roles, uses);
    for (unsigned i = 0; i < count; i++)
        if (reg >= uses[i].reg && reg < uses[i].reg + uses[i].width)
            return true;
    return false;
}

/* Whether the instruction is, or may lead to, the second one of the window's hazard. */
static bool is_second(const Watch *w, const MirInstruction *instruction, unsigned kinds, Window window)
{
    const Hazard *hazard = &w->hazards[window.row];
    /* Anything may follow a call or return. But it takes longer than any wait states. */
    if (kinds & IS_DEPARTURE && hazard->workaround != WORKAROUND_FLUSH_WRITE &&
        hazard->workaround != WORKAROUND_WAIT_STATES)
        return true;
    if (!(kinds & hazard->second.kinds))
        return false;
    unsigned roles = hazard->second.roles;
    if (roles == REGARDLESS || has_role(w, &instruction->machine, roles, window.reg))
        return true;
    return instruction->machine.encoding == ENCODING_DUAL_X &&
           has_role(w, &instruction->next->machine, roles, window.reg);
}

/* ---- Workarounds ---- */

static unsigned wait_for_write(unsigned writer_kinds, Register reg)
{
    if (writer_kinds & IS_SALU)
        return WAIT_FOR_SALU_SGPRS;
    return reg >= REG_VCC_LO ? WAIT_FOR_VALU_VCC : WAIT_FOR_VALU_SGPRS;
}

/* The cursor stands just after the writer. */
static void flush_write(const Cursor *at, unsigned bits)
{
    if (at->before && at->before->machine.opcode == M_s_waitcnt_depctr) {
        at->before->machine.operands[0].immediate &= bits;
        return;
    }
    CURSOR_ADD(at, M_s_waitcnt_depctr, operand_immediate(bits));
    /* The literals that follow s_getpc_b64 are now a word further from the address that it gives. */
    for (MirInstruction *add = at->before; add && mir_names_symbol(&add->machine); add = add->next)
        add->machine.offset += 4;
}

static MirInstruction *add_idle_valu(const Cursor *at)
{
    const Instruction *second = &at->before->machine;
    /* At a call any VGPR may still be awaiting a load, so the instruction there names none. */
    if (!format_is_valu(instruction_format(second)))
        return CURSOR_ADD(at, M_v_cmp_eq_u32, operand_physical(REG_NULL, at->function->target->mask_width),
                          operand_immediate(0), operand_immediate(0));
    /* The second instruction's own source has been waited for. */
    Operand vgpr = operand_physical(second->operands[1].index, 1);
    MirInstruction *move = CURSOR_ADD(at, M_v_mov_b32, vgpr, vgpr);
    move->machine.encoding = ENCODING_NATIVE;
    return move;
}

static MirInstruction *add_workaround(Watch *w, const Cursor *at, Workaround workaround, unsigned wait_states)
{
    switch (workaround) {
    case WORKAROUND_WAIT_STATES: return CURSOR_ADD(at, M_s_nop, operand_immediate(wait_states - 1));
    case WORKAROUND_DRAIN_VALU:
        return CURSOR_ADD(at, M_s_waitcnt_depctr, operand_immediate(WAIT_FOR_VALU_VGPRS));
    case WORKAROUND_VALU_NOP: return cursor_add_bare(at, M_v_nop);
    case WORKAROUND_VALU_MOVE: return add_idle_valu(at);
    case WORKAROUND_FLUSH_WRITE:
    case WORKAROUND_IN_NEXT_ROW: break;
    }
    diag_fail(w->c, DIAG_INTERNAL, at->before->origin, "a hazard has no workaround that goes before it");
}

/* Returns the workaround that it put in front of the instruction, or NULL. Of several, it takes the one for
 * the window that would stay open longest, since that may close the others too. */
static MirInstruction *work_around(Watch *w, MirBlock *block, MirInstruction *instruction, unsigned kinds)
{
    const Hazard *worst = NULL;
    int most_missing = 0;
    uint32_t i = 0;
    while (i < w->open.count) {
        Window *window = &w->open.items[i];
        const Hazard *hazard = &w->hazards[window->row];
        if (!is_second(w, instruction, kinds, *window)) {
            i++;
        } else if (hazard->workaround == WORKAROUND_IN_NEXT_ROW) {
            window->row++; /* and it is looked at again, as a window of that row */
        } else if (hazard->workaround == WORKAROUND_FLUSH_WRITE) {
            if (kinds & IS_DEPARTURE) {
                i++;
                continue;
            }
            Cursor after = {w->function, block, instruction->next, hazard->reason};
            flush_write(&after, wait_for_write(kinds, window->reg));
            *window = ARRAY_LAST(w->open);
            w->open.count--;
        } else {
            int missing = MAX(hazard->safe_after[0].count - window->age[0], 1);
            if (missing > most_missing) {
                worst = hazard;
                most_missing = missing;
            }
            i++;
        }
    }
    if (!worst)
        return NULL;
    Cursor before = {w->function, block, instruction, worst->reason};
    return add_workaround(w, &before, worst->workaround, (unsigned)most_missing);
}

/* ---- The walk ---- */

static void hand_over(Watch *w, uint32_t from, uint32_t to)
{
    ARRAY_EACH (i, w->open) {
        if (add_window(w, &w->entering[to], w->open.items[i])) {
            w->is_current[to] = false;
            w->again |= to <= from;
        }
    }
}

static void walk_block(Watch *w, uint32_t b)
{
    MirBlock *block = &w->function->blocks.items[b];
    w->is_current[b] = true;
    w->open.count = 0;
    ARRAY_EACH (i, w->entering[b])
        ARRAY_PUSH(&w->c->scratch, w->open, w->entering[b].items[i]);

    MirInstruction *instruction = block->first;
    while (instruction) {
        const Instruction *machine = &instruction->machine;
        if (rare_hazard_may_apply(machine))
            rare_hazard_guard(w->function, block, instruction);
        /* The halves of a dual issue count as one instruction. */
        if (machine->encoding == ENCODING_DUAL_Y ||
            (!w->open.count && !hazard_may_be(machine, w->opening_kinds))) {
            instruction = instruction->next;
            continue;
        }
        unsigned kinds = hazard_kinds(machine, w->all_kinds);
        if (w->open.count) {
            MirInstruction *added = work_around(w, block, instruction, kinds);
            if (added) {
                instruction = added; /* It ages windows like any other, so the walk goes on from it. */
                continue;
            }
            age_windows(w, kinds, hazard_wait_states(machine));
        }
        if (kinds & w->opening_kinds)
            open_windows(w, machine, kinds);
        /* A branch that is taken skips the block's other branches, and the time that they would take. */
        if (instruction->next && instruction_has(machine, BRANCHES) &&
            machine->operands[0].kind == OPERAND_BLOCK)
            hand_over(w, b, machine->operands[0].index);
        instruction = instruction->next;
    }
    ARRAY_EACH (i, block->successors)
        hand_over(w, b, block->successors.items[i]);
}

/* ---- Dual issues that lose their interlock ---- */

static bool reads_result_of(const Instruction *reader, const Instruction *writer)
{
    for (uint32_t i = 0; i < reader->operand_count; i++)
        if (mir_reads_operand(reader, &reader->operands[i]) &&
            mir_overlap(&reader->operands[i], writer->operands))
            return true;
    return false;
}

/* Both halves read before either writes, so the one whose result the other reads must go second. */
static void split_pair(Context *c, MirBlock *block, MirInstruction *x, MirInstruction *y)
{
    x->machine.encoding = ENCODING_NATIVE;
    y->machine.encoding = ENCODING_NATIVE;
    if (!reads_result_of(&y->machine, &x->machine))
        return;
    if (reads_result_of(&x->machine, &y->machine))
        diag_fail(c, DIAG_UNSUPPORTED, x->origin,
                  "this dual issue reads two VGPRs of one parity through one port, which is unsafe, and it "
                  "cannot be split because each half reads the other's result");
    mir_remove(block, y);
    mir_insert(block, x, y);
}

/* Our own pairs are safe as they are formed. Those of stored or lifted code may not be. */
static void split_unsafe_pairs(Context *c, MirFunction *function)
{
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (x, block)
            if (x->machine.encoding == ENCODING_DUAL_X &&
                target_pair_loses_interlock(function->target, &x->machine, &x->next->machine))
                split_pair(c, block, x, x->next);
    }
}

/* ---- The pass ---- */

static bool applies(const Watch *w, const Hazard *hazard)
{
    if (hazard->first.kinds == IS_TRANS && hazard->workaround == WORKAROUND_DRAIN_VALU &&
        planted(w->c, PLANT_MISSING_HAZARD))
        return false;
    return !hazard->only_in_wave64 || w->function->target->wave_size == 64;
}

void emit_hazards(Context *c, MirFunction *function)
{
    if (target_has(function->target, FEATURE_DUAL_PARITY_HAZARD) && !planted(c, PLANT_DUAL_PARITY))
        split_unsafe_pairs(c, function);
    if (target_family(function->target)->needs_export_priority)
        emit_export_priority(function);
    if (target_has_errata(function->target))
        emit_avoid_errata(function);

    const struct Family *family = target_family(function->target);
    Watch w = {c, function, family->hazards};
    for (unsigned row = 0; row < family->hazard_count; row++) {
        const Hazard *hazard = &family->hazards[row];
        if (!applies(&w, hazard))
            continue;
        w.rows |= UINT64_C(1) << row;
        w.opening_kinds |= hazard->first.kinds;
        w.all_kinds |= hazard->first.kinds | hazard->second.kinds | hazard->closed_by;
    }
    w.entering = ARENA_ARRAY(&c->scratch, Windows, function->blocks.count);
    w.is_current = ARENA_ARRAY(&c->scratch, bool, function->blocks.count);
    do {
        w.again = false;
        ARRAY_EACH (b, function->blocks)
            if (!w.is_current[b])
                walk_block(&w, b);
    } while (w.again);
    if (family->mfma_delays)
        emit_mfma_hazards(c, function);
    if (target_has(function->target, FEATURE_SGPR_READ_HAZARD) && !planted(c, PLANT_MISSING_HAZARD))
        emit_guard_sgpr_reads(c, function);
}
