/* Copy expansion: turns each COPY into moves.
 * Needs:  physical registers; no VGPR source with a scalar destination.
 * Leaves: no COPY or IMPLICIT_DEF. SCC survives unless it is a destination, because a branch may be waiting
 *         for it. */
#include "emit/passes.h"
#include "mir/cursor.h"
#include "mir/registers.h"

static bool is_aperture(unsigned reg)
{
    return reg >= REG_SHARED_BASE && reg <= REG_PRIVATE_LIMIT;
}

typedef struct {
    Context *c;
    Cursor at;
    Operand spare; /* a pair, found when first needed */
} Expansion;

/* Moves one register, or an aligned pair. */
static void move(Expansion *x, Operand to, Operand from)
{
    bool pair = MAX(to.width, from.width) == 2, vector = to.index >= REG_VGPR0;
    if (to.index == REG_SCC) {
        CURSOR_ADD(&x->at, pair ? M_s_cmp_lg_u64 : M_s_cmp_lg_u32, from, operand_immediate(0));
    } else if (from.index == REG_SCC && !vector) {
        CURSOR_ADD(&x->at, pair ? M_s_cselect_b64 : M_s_cselect_b32, to, operand_immediate(1),
                   operand_immediate(0));
    } else {
        CURSOR_ADD(&x->at,
                   vector ? (pair ? M_v_mov_b64 : M_v_mov_b32)
                   : pair ? M_s_mov_b64
                          : M_s_mov_b32,
                   to, from)
            ->machine.encoding = ENCODING_NATIVE;
    }
}

static bool starts_pair(const Expansion *x, Operand tuple, unsigned part)
{
    unsigned reg = tuple.index + part;
    bool can_move = reg >= REG_VGPR0 ? target_has_opcode(x->at.function->target, M_v_mov_b64)
                                     : reg < REG_M0 || reg == REG_EXEC_LO;
    return reg % 2 == 0 && can_move && part + 1 < tuple.width;
}

/* Only a 64-bit scalar move reads all of an aperture. */
static void copy_aperture(Expansion *x, Operand to, Operand from)
{
    if (to.index < REG_VGPR0 && starts_pair(x, to, 0)) {
        move(x, to, from);
        return;
    }
    if (x->spare.kind == OPERAND_NONE)
        x->spare = emit_spare_pair(x->c, x->at.function, x->at.before->origin, "this copy");
    move(x, x->spare, from);
    for (unsigned part = 0; part < 2; part++)
        move(x, operand_part(to, part, 1), operand_part(x->spare, part, 1));
}

static void copy_tuple(Expansion *x, Operand to, Operand from)
{
    to = operand_physical(to.index, to.width);
    from = operand_physical(from.index, from.width);
    if (to.index == from.index || to.index == REG_NULL)
        return;
    if (to.index < REG_VGPR0 && from.index >= REG_VGPR0)
        diag_fail(x->c, DIAG_INVALID, x->at.before->origin,
                  "a VGPR cannot be copied to an SGPR: it has a value for each lane, and V_READFIRSTLANE_B32 "
                  "must choose one");
    if (to.index == REG_SCC || from.index == REG_SCC) {
        move(x, to, from);
        return;
    }
    if (is_aperture(from.index) && from.width == 2) {
        copy_aperture(x, to, from);
        return;
    }
    /* Where the two overlap, start at the end that is read before it is written. */
    bool downwards = to.index > from.index && to.index < from.index + from.width;
    downwards &= !planted(x->c, PLANT_COPY_ORDER);
    for (unsigned done = 0, width; done < to.width; done += width) {
        unsigned left = to.width - done, part = downwards ? left - 2 : done;
        width = left >= 2 && starts_pair(x, to, part) && starts_pair(x, from, part) ? 2 : 1;
        part = downwards ? left - width : done;
        move(x, operand_part(to, part, width),
             from.index == REG_NULL ? operand_physical(REG_NULL, width) : operand_part(from, part, width));
    }
}

void emit_expand_copies(Context *c, MirFunction *function)
{
    Expansion x = {.c = c};
    ARRAY_EACH (b, function->blocks) {
        MirBlock *block = &function->blocks.items[b];
        MIR_EACH_INSTRUCTION (instruction, block) {
            const Instruction *copy = &instruction->machine;
            if (copy->opcode != M_COPY && copy->opcode != M_IMPLICIT_DEF)
                continue;
            x.at = (Cursor){function, block, instruction, instruction->reason};
            if (!x.at.reason)
                x.at.reason = "The value is needed in another register.";
            if (copy->opcode == M_COPY)
                copy_tuple(&x, copy->operands[0], copy->operands[1]);
            mir_remove(block, instruction);
        }
    }
    function->form = FORM_HARDWARE;
}
