/* Copy expansion: turns each COPY into moves that the hardware has.
 * Needs:  physical registers; no VGPR source with a scalar destination.
 * Leaves: no COPY or IMPLICIT_DEF. SCC survives unless it is a destination, because a branch may be waiting
 *         for it.
 *
 * A COPY can be of any width, but a move carries one register or an aligned pair. As in memmove, tuples that
 * overlap are copied from the end that would otherwise be overwritten before it is read:
 *
 *     v[1:3] = COPY v[0:2]    =>    v_mov_b32 v3, v2
 *                                   v_mov_b32 v2, v1
 *                                   v_mov_b32 v1, v0 */
#include "emit/passes.h"
#include "mir/cursor.h"
#include "mir/registers.h"

typedef struct {
    Context *c;
    Cursor at;     /* in front of the COPY */
    Operand spare; /* a free pair of SGPRs, found when it is first needed */
} Expansion;

/* ---- One move ---- */

static Opcode move_opcode(Operand to, Operand from)
{
    if (operand_is_physical_agpr(&to))
        return operand_is_physical_agpr(&from) ? M_v_accvgpr_mov_b32 : M_v_accvgpr_write_b32;
    if (operand_is_physical_agpr(&from))
        return M_v_accvgpr_read_b32;
    if (operand_is_physical_vgpr(&to))
        return to.width == 2 ? M_v_mov_b64 : M_v_mov_b32;
    return to.width == 2 ? M_s_mov_b64 : M_s_mov_b32;
}

static void add_move(Expansion *x, Operand to, Operand from)
{
    MirInstruction *move = CURSOR_ADD(&x->at, move_opcode(to, from), to, from);
    move->machine.encoding = ENCODING_NATIVE; /* the short form takes any source */
}

/* Whether one move can carry that part of a tuple along with the next. */
static bool starts_pair(const Expansion *x, Operand tuple, unsigned part)
{
    unsigned reg = tuple.index + part;
    if (reg % 2 != 0 || part + 1 >= tuple.width || register_is_agpr(reg))
        return false;
    if (register_bank((Register)reg) == BANK_VGPR)
        return target_has_opcode(x->at.function->target, M_v_mov_b64);
    /* From m0 on, registers have names of their own, and of those only exec is a pair. */
    return reg < REG_M0 || reg == REG_EXEC_LO;
}

/* ---- Tuples ---- */

/* 2 if a pair can move from that part on, and otherwise 1. */
static unsigned move_width(const Expansion *x, Operand to, Operand from, unsigned part)
{
    return starts_pair(x, to, part) && starts_pair(x, from, part) ? 2 : 1;
}

static void move_part(Expansion *x, Operand to, Operand from, unsigned part, unsigned width)
{
    Operand source = operand_part(from, part, width);
    if (from.index == REG_NULL) /* Every part of null is null. */
        source.index = REG_NULL;
    add_move(x, operand_part(to, part, width), source);
}

static void copy_upwards(Expansion *x, Operand to, Operand from)
{
    unsigned part = 0;
    while (part < to.width) {
        unsigned width = move_width(x, to, from, part);
        move_part(x, to, from, part, width);
        part += width;
    }
}

static void copy_downwards(Expansion *x, Operand to, Operand from)
{
    unsigned left = to.width;
    while (left > 0) {
        unsigned width = left >= 2 ? move_width(x, to, from, left - 2) : 1;
        left -= width;
        move_part(x, to, from, left, width);
    }
}

/* ---- Registers that no plain move reaches ---- */

/* SCC is one bit, which only a compare can set. */
static void copy_to_scc(Expansion *x, Operand from)
{
    Opcode compare = from.width == 2 ? M_s_cmp_lg_u64 : M_s_cmp_lg_u32;
    CURSOR_ADD(&x->at, compare, from, operand_immediate(0));
}

static void copy_from_scc(Expansion *x, Operand to, Operand scc)
{
    if (operand_is_physical_vgpr(&to)) {
        add_move(x, to, scc);
        return;
    }
    Opcode select = to.width == 2 ? M_s_cselect_b64 : M_s_cselect_b32;
    CURSOR_ADD(&x->at, select, to, operand_immediate(1), operand_immediate(0));
}

/* The apertures are read-only registers that say where LDS and scratch lie among flat addresses. */
static bool is_aperture(unsigned reg)
{
    return reg >= REG_SHARED_BASE && reg <= REG_PRIVATE_LIMIT;
}

/* Only a 64-bit scalar move reads all of an aperture, so any other destination needs a pair in between. */
static void copy_aperture(Expansion *x, Operand to, Operand from)
{
    if (!operand_is_physical_vgpr(&to) && starts_pair(x, to, 0)) {
        add_move(x, to, from);
        return;
    }
    if (x->spare.kind == OPERAND_NONE)
        x->spare = mir_spare_pair(x->c, x->at.function, x->at.before->origin, "this copy");
    add_move(x, x->spare, from);
    move_part(x, to, x->spare, 0, 1);
    move_part(x, to, x->spare, 1, 1);
}

/* ---- The pass ---- */

static void expand_copy(Expansion *x, const Instruction *copy)
{
    /* The moves get flags of their own, so those of the COPY's operands are left behind. */
    Operand to = operand_physical(copy->operands[0].index, copy->operands[0].width);
    Operand from = operand_physical(copy->operands[1].index, copy->operands[1].width);
    if (to.index == from.index || to.index == REG_NULL)
        return;
    if (operand_is_physical_vgpr(&from) && !operand_is_physical_vgpr(&to))
        diag_fail(x->c, DIAG_INVALID, x->at.before->origin,
                  "a VGPR cannot be copied to an SGPR: it has a value for each lane, and V_READFIRSTLANE_B32 "
                  "must choose one");

    bool starts_inside_source = to.index > from.index && to.index < from.index + from.width;
    if (to.index == REG_SCC)
        copy_to_scc(x, from);
    else if (from.index == REG_SCC)
        copy_from_scc(x, to, from);
    else if (is_aperture(from.index) && from.width == 2)
        copy_aperture(x, to, from);
    else if (starts_inside_source && !planted(x->c, PLANT_COPY_ORDER))
        copy_downwards(x, to, from);
    else
        copy_upwards(x, to, from);
}

void emit_expand_copies(Context *c, MirFunction *function)
{
    Expansion x = {.c = c};
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            Opcode opcode = instruction->machine.opcode;
            if (opcode == M_COPY) {
                x.at = (Cursor){function, block, instruction, instruction->reason};
                if (!x.at.reason)
                    x.at.reason = "The value is needed in another register.";
                expand_copy(&x, &instruction->machine);
            }
            /* An IMPLICIT_DEF says that any value will do, so it needs no code. */
            if (opcode == M_COPY || opcode == M_IMPLICIT_DEF)
                mir_remove(block, instruction);
        }
    }
    function->form = FORM_HARDWARE;
}
