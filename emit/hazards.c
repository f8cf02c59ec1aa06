/* Hazards: pairs of instructions that the hardware does not interlock, and what must come between them.
 * Needs:  hardware instructions, with their waits.
 * Leaves: a cure for every second instruction that can follow its first too closely, on any path.
 *
 * Each hazard is a row of the family's table. Its first instruction opens a window, which later instructions
 * age and close. Open windows flow along the linear edges. Cures only ever close windows, so they are added
 * as they are found. */
#include "emit/hazard_kinds.h"
#include "emit/passes.h"
#include "mir/cursor.h"
#include "mir/registers.h"
#include "target/legality.h"

typedef struct {
    Register reg; /* 0 if the hazard holds REGARDLESS */
    uint8_t row;
    uint8_t age[HAZARD_DISTANCES];
} Window;

typedef ARRAY(Window) Windows;

typedef struct {
    Context *c;
    MirFunction *function;
    const Hazard *hazards;
    uint64_t rows;
    unsigned opening_kinds, all_kinds;
    Windows open;
    Windows *entering; /* by block */
    bool *settled;     /* by block: it has been walked since `entering` last changed */
    bool again;        /* a block that the walk has passed is no longer settled */
} Watch;

/* Of two windows on one register, the younger covers the older. Returns whether `into` changed. */
static bool add_window(Watch *w, Windows *into, Window window)
{
    ARRAY_EACH (i, *into) {
        Window *old = &into->items[i];
        if (old->row != window.row || old->reg != window.reg)
            continue;
        bool changed = false;
        for (unsigned limit = 0; limit < HAZARD_DISTANCES; limit++) {
            changed |= window.age[limit] < old->age[limit];
            old->age[limit] = MIN(old->age[limit], window.age[limit]);
        }
        return changed;
    }
    ARRAY_PUSH(&w->c->scratch, *into, window);
    return true;
}

static void open_windows(Watch *w, const Instruction *machine, unsigned kinds)
{
    for (uint64_t rows = w->rows; rows; rows &= rows - 1) {
        uint8_t row = (uint8_t)bits_trailing_zeros(rows);
        Party first = w->hazards[row].first;
        if (!(kinds & first.kinds))
            continue;
        RoleUse uses[MAX_ROLE_USES];
        uses[0] = (RoleUse){0, 1};
        unsigned count = first.roles ? hazard_registers(w->function->target, machine, first.roles, uses) : 1;
        for (unsigned i = 0; i < count; i++)
            for (unsigned part = 0; part < uses[i].width; part++)
                add_window(w, &w->open, (Window){(Register)(uses[i].reg + part), row});
    }
}

static bool has_role(const Watch *w, const Instruction *machine, unsigned roles, Register reg)
{
    RoleUse uses[MAX_ROLE_USES];
    for (unsigned i = hazard_registers(w->function->target, machine, roles, uses); i--;)
        if ((unsigned)(reg - uses[i].reg) < uses[i].width)
            return true;
    return false;
}

static bool is_second(const Watch *w, const MirInstruction *instruction, unsigned kinds, Window window)
{
    const Hazard *hazard = &w->hazards[window.row];
    /* A call or return takes longer than any wait states. */
    if (kinds & IS_DEPARTURE && hazard->workaround != WORKAROUND_FLUSH_WRITE &&
        hazard->workaround != WORKAROUND_WAIT_STATES)
        return true;
    if (!(kinds & hazard->second.kinds))
        return false;
    return hazard->second.roles == REGARDLESS ||
           has_role(w, &instruction->machine, hazard->second.roles, window.reg) ||
           (instruction->machine.encoding == ENCODING_DUAL_X &&
            has_role(w, &instruction->next->machine, hazard->second.roles, window.reg));
}

/* s_waitcnt_depctr with one field at zero. */
enum { VA_VDST_0 = 0x0f9f, VA_SDST_0 = 0xf19f, VA_VCC_0 = 0xff9d, SA_SDST_0 = 0xff9e };

static void flush_write(Cursor *at, unsigned kinds, Register reg)
{
    unsigned bits = kinds & IS_SALU ? SA_SDST_0 : reg >= REG_VCC_LO ? VA_VCC_0 : VA_SDST_0;
    const MirInstruction *writer = at->before;
    at->before = writer->next;
    if (at->before && at->before->machine.opcode == M_s_waitcnt_depctr) {
        at->before->machine.operands[0].immediate &= bits;
        return;
    }
    CURSOR_ADD(at, M_s_waitcnt_depctr, operand_immediate(bits));
    /* The literals that follow s_getpc_b64 are now a word further from the address that it gives. */
    for (MirInstruction *add = at->before; add && emit_names_symbol(&add->machine); add = add->next)
        add->machine.offset += 4;
}

static MirInstruction *add_cure(const Cursor *at, Workaround cure, unsigned wait_states)
{
    if (cure == WORKAROUND_WAIT_STATES)
        return CURSOR_ADD(at, M_s_nop, operand_immediate(wait_states - 1));
    if (cure == WORKAROUND_VALU_NOP)
        return cursor_add_bare(at, M_v_nop);
    if (cure != WORKAROUND_VALU_MOVE)
        return CURSOR_ADD(at, M_s_waitcnt_depctr, operand_immediate(VA_VDST_0));
    /* At a call any VGPR may still be awaiting a load, so the cure there names none. */
    const Instruction *second = &at->before->machine;
    if (!format_is_valu(instruction_info(second)->format))
        return CURSOR_ADD(at, M_v_cmp_eq_u32, operand_physical(REG_NULL, at->function->target->mask_width),
                          operand_immediate(0), operand_immediate(0));
    Operand vgpr = operand_physical(second->operands[1].index, 1); /* which has been waited for */
    MirInstruction *move = CURSOR_ADD(at, M_v_mov_b32, vgpr, vgpr);
    move->machine.encoding = ENCODING_NATIVE;
    return move;
}

/* Returns the cure that it put in front of the instruction, if any. Of several, the longest comes first. */
static MirInstruction *cure_before(Watch *w, MirBlock *block, MirInstruction *instruction, unsigned kinds)
{
    const Hazard *worst = NULL;
    int most = 0;
    ARRAY_EACH (i, w->open) {
        Window *window = &w->open.items[i];
        if (!is_second(w, instruction, kinds, *window))
            continue;
        const Hazard *hazard = &w->hazards[window->row];
        int missing = MAX(hazard->safe_after[0].count - window->age[0], 1);
        if (hazard->workaround == WORKAROUND_IN_NEXT_ROW) {
            window->row++;
            i--;
        } else if (hazard->workaround != WORKAROUND_FLUSH_WRITE) {
            worst = missing > most ? hazard : worst;
            most = MAX(most, missing);
        } else if (!(kinds & IS_DEPARTURE)) {
            flush_write(&(Cursor){w->function, block, instruction, hazard->reason}, kinds, window->reg);
            w->open.items[i--] = ARRAY_LAST(w->open);
            w->open.count--;
        }
    }
    return worst ? add_cure(&(Cursor){w->function, block, instruction, worst->reason}, worst->workaround,
                            (unsigned)most)
                 : NULL;
}

static void age_windows(const Watch *w, Windows *open, unsigned kinds, unsigned by)
{
    uint32_t kept = 0;
    ARRAY_EACH (i, *open) {
        Window window = open->items[i];
        const Hazard *hazard = &w->hazards[window.row];
        bool closed = kinds & hazard->closed_by;
        for (unsigned limit = 0; limit < HAZARD_DISTANCES; limit++)
            if (kinds & hazard->safe_after[limit].kinds)
                closed |= (window.age[limit] += (uint8_t)by) >= hazard->safe_after[limit].count;
        if (!closed)
            open->items[kept++] = window;
    }
    open->count = kept;
}

static void hand_over(Watch *w, uint32_t from, uint32_t to)
{
    ARRAY_EACH (i, w->open) {
        if (add_window(w, &w->entering[to], w->open.items[i])) {
            w->settled[to] = false;
            w->again |= to <= from;
        }
    }
}

static void cure_block(Watch *w, uint32_t b)
{
    MirBlock *block = &w->function->blocks.items[b];
    w->settled[b] = true;
    w->open.count = 0;
    ARRAY_EACH (i, w->entering[b])
        ARRAY_PUSH(&w->c->scratch, w->open, w->entering[b].items[i]);
    for (MirInstruction *instruction = block->first; instruction;) {
        while (!w->open.count && instruction->next && !hazard_may_be(&instruction->machine, w->opening_kinds))
            instruction = instruction->next;
        const Instruction *machine = &instruction->machine;
        unsigned kinds = machine->encoding == ENCODING_DUAL_Y ? 0 : hazard_kinds(machine, w->all_kinds);
        if (w->open.count) {
            MirInstruction *cure = cure_before(w, block, instruction, kinds);
            if (cure) { /* it is an instruction like any other, so the walk goes on from it */
                instruction = cure;
                continue;
            }
            bool idles = machine->opcode == M_s_nop;
            age_windows(w, &w->open, kinds, idles ? (machine->operands[0].immediate & 15) + 1 : 1);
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

static bool reads_result_of(const Instruction *reader, const Instruction *writer)
{
    for (uint32_t i = 0; i < reader->operand_count; i++)
        if (emit_reads_operand(reader, &reader->operands[i]) &&
            emit_overlap(&reader->operands[i], writer->operands))
            return true;
    return false;
}

/* Both halves read before either writes, so the one whose result the other reads must go second. */
static void split_pair(Context *c, MirBlock *block, MirInstruction *x, MirInstruction *y)
{
    x->machine.encoding = y->machine.encoding = ENCODING_NATIVE;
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

void emit_hazards(Context *c, MirFunction *function)
{
    if (target_has(function->target, FEATURE_DUAL_PARITY_HAZARD) && !planted(c, PLANT_DUAL_PARITY))
        split_unsafe_pairs(c, function);
    const struct Family *family = target_family(function->target);
    Watch w = {c, function, family->hazards};
    for (unsigned row = 0; row < family->hazard_count; row++) {
        const Hazard *hazard = &family->hazards[row];
        if (hazard->only_in_wave64 && function->target->wave_size != 64)
            continue;
        if (planted(c, PLANT_MISSING_HAZARD) && hazard->first.kinds == IS_TRANS &&
            hazard->workaround == WORKAROUND_DRAIN_VALU)
            continue;
        w.rows |= UINT64_C(1) << row;
    }
    for (uint64_t rows = w.rows; rows; rows &= rows - 1) {
        const Hazard *hazard = &w.hazards[bits_trailing_zeros(rows)];
        w.opening_kinds |= hazard->first.kinds;
        w.all_kinds |= hazard->first.kinds | hazard->second.kinds | hazard->closed_by;
    }
    w.entering = ARENA_ARRAY(&c->scratch, Windows, function->blocks.count);
    w.settled = ARENA_ARRAY(&c->scratch, bool, function->blocks.count);
    do {
        w.again = false;
        ARRAY_EACH (b, function->blocks)
            if (!w.settled[b])
                cure_block(&w, b);
    } while (w.again);
}
