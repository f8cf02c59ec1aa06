/* Waterfall loops: running an instruction once for each distinct value of an operand.
 *
 * Some operands, such as a buffer's descriptor, must be in SGPRs, and an SGPR holds one value for the whole
 * wave. If the lanes may disagree, the instruction goes into a loop. Each trip takes the value of the first
 * active lane and serves all lanes that have that value. They then leave the loop, and the rest go round:
 *
 *     result = load(x)     =>     do {
 *                                     first = readfirstlane(x);
 *                                     is_served = x == first;
 *                                     if (is_served)
 *                                         result = load(first);
 *                                 } while (!is_served);
 *
 * The loop is written as IR, so lane routing handles it like any other loop that lanes leave on different
 * trips.
 *
 * Needs:  the function's uniformity.
 * Leaves: every SCALAR argument of an intrinsic, and every inreg argument and pointer of a call, uniform. */
#include "lower/editor.h"

/* An instruction that needs a loop. */
typedef struct {
    IrValue *instruction;
    IndexArray divergent; /* the operands that must be scalar, but on which lanes may disagree */
} Site;

typedef ARRAY(Site) SiteArray;

/* ---- Writing the loops ---- */

/* Makes the operand `chosen`, which is uniform. Gives whether this lane is still served: it was so far, and
 * its own operand is the chosen one. The DAG builder takes this compare for any type, bit by bit. */
static IrValue *replace_operand(Editor *e, IrValue **operand, IrValue *chosen, IrValue *is_served)
{
    IrValue *agrees = EDIT_COMPARE(IR_EQ, *operand, chosen);
    *operand = chosen;
    return EDIT(AND, e->module->i1, is_served, agrees);
}

static void add_waterfall(IrFunction *function, const Site *site)
{
    IrValue *instruction = site->instruction;
    Editor editor = edit_begin(function, instruction);
    Editor *e = &editor;
    IrBlock *header = edit_new_block(e, "waterfall");
    IrBlock *latch = edit_new_block(e, "waterfall.next");

    /* The header chooses the lanes of this trip. */
    edit_branch(e, NULL, header, NULL);
    IrValue *is_served = NUMBER(e->module->i1, 1);
    ARRAY_EACH (i, site->divergent) {
        IrValue **operand = &instruction->operands[site->divergent.items[i]];
        IrValue *first = EDIT_INTRINSIC(amdgcn_readfirstlane, (*operand)->type, *operand);
        first->detail = true; /* so that the DAG builder can say why it is there */
        is_served = replace_operand(e, operand, first, is_served);
    }

    /* Only they run the body. */
    edit_branch(e, is_served, edit_new_block(e, "waterfall.body"), latch);
    IrValue *copy = edit_repeat_original(e);

    /* At the latch they leave. The other lanes have no result yet, and go round again. */
    edit_branch(e, NULL, latch, NULL);
    IrValue *result = NULL;
    if (instruction->type->kind != IR_TYPE_VOID)
        result = edit_phi(e, copy, copy->block, ir_poison(function->arena, instruction->type), header);
    edit_branch(e, is_served, edit_new_block(e, "waterfall.done"), header);
    edit_finish(e, result);
}

/* The number of the first lane in which the condition holds. */
static IrValue *first_lane_where(Editor *e, IrValue *condition)
{
    IrValue *mask = EDIT_INTRINSIC(amdgcn_ballot, e->module->i64, condition);
    IrValue *lane = EDIT_INTRINSIC(cttz, e->module->i64, mask, NUMBER(e->module->i1, 0));
    return edit_convert(e, lane, e->module->i32);
}

/* A sample that takes derivatives reads its neighbours' coordinates (see whole_quad.c), so no lane may leave
 * early. All lanes take every trip, and each keeps the result of the trip that has its own descriptor:
 *
 *     do {
 *         chosen = x in the first pending lane;
 *         sample = operation(chosen);
 *         if (x == chosen) { result = sample; is_pending = false; }
 *     } while (any lane is pending); */
static void add_quad_waterfall(IrFunction *function, const Site *site)
{
    IrValue *instruction = site->instruction;
    Editor editor = edit_begin(function, instruction);
    Editor *e = &editor;
    const IrType *i1 = e->module->i1;
    const IrType *i64 = e->module->i64;

    IrBlock *before = e->block;
    IrValue *is_pending = edit_open_loop(e, "waterfall", NUMBER(i1, 1));
    IrValue *nothing = ir_poison(function->arena, instruction->type);
    IrValue *earlier_result = edit_phi(e, nothing, before, nothing, e->block);

    IrValue *lane = first_lane_where(e, is_pending);
    IrValue *is_served = NUMBER(i1, 1);
    ARRAY_EACH (i, site->divergent) {
        IrValue **operand = &instruction->operands[site->divergent.items[i]];
        IrValue *chosen = EDIT_INTRINSIC(amdgcn_readlane, (*operand)->type, *operand, lane);
        is_served = replace_operand(e, operand, chosen, is_served);
    }
    IrValue *sample = edit_repeat_original(e);
    IrValue *result = EDIT(SELECT, instruction->type, is_served, sample, earlier_result);
    earlier_result->operands[1] = result; /* what the phi gets on the way back */

    IrValue *is_still_pending = EDIT(SELECT, i1, is_served, NUMBER(i1, 0), is_pending);
    IrValue *pending_lanes = EDIT_INTRINSIC(amdgcn_ballot, i64, is_still_pending);
    IrValue *all_are_served = EDIT_COMPARE(IR_EQ, pending_lanes, NUMBER(i64, 0));
    edit_close_loop(e, is_pending, is_still_pending, all_are_served);
    edit_finish(e, result);
}

/* ---- Finding the instructions ---- */

static void note_scalar_operand(Context *c, const IrUniformity *uniformity, Site *site, uint32_t index)
{
    const IrValue *instruction = site->instruction;
    if (ir_is_divergent_in(uniformity, instruction->operands[index], instruction->block))
        ARRAY_PUSH(&c->scratch, site->divergent, index);
}

static Site examine(Context *c, const IrUniformity *uniformity, IrValue *instruction)
{
    Site site = {instruction};
    if (instruction->op == IR_CALL) {
        ARRAY_EACH (i, instruction->callee->parameters)
            if (instruction->callee->parameters.items[i].attributes & IR_INREG)
                note_scalar_operand(c, uniformity, &site, i);
        if (instruction->callee->is_indirect) /* a wave has one program counter */
            note_scalar_operand(c, uniformity, &site, instruction->operand_count - 1);
    } else if (instruction->op == IR_INTRINSIC) {
        uint32_t scalars = ir_scalar_arguments(instruction);
        for (uint32_t i = 0; scalars >> i; i++)
            if (scalars >> i & 1)
                note_scalar_operand(c, uniformity, &site, i);
    }
    return site;
}

static SiteArray find_sites(Context *c, const IrFunction *function, const IrUniformity *uniformity)
{
    SiteArray sites = {0};
    ARRAY_EACH (b, function->blocks) {
        IR_EACH_VALUE (instruction, function->blocks.items[b]) {
            Site site = examine(c, uniformity, instruction);
            if (site.divergent.count)
                ARRAY_PUSH(&c->scratch, sites, site);
        }
    }
    return sites;
}

bool lower_waterfalls(Context *c, IrFunction *function, const IrUniformity *uniformity)
{
    if (planted(c, PLANT_NO_WATERFALL))
        return false;
    /* All are found before any loop is added, because the uniformity analysis knows only the old blocks. */
    SiteArray sites = find_sites(c, function, uniformity);
    if (!sites.count)
        return false;
    /* From the last to the first, so that cutting a block moves only what lies before the next cut. */
    while (sites.count) {
        Site site = ARRAY_POP(sites);
        if (lower_takes_derivatives(site.instruction) && site.instruction->type->kind != IR_TYPE_VOID)
            add_quad_waterfall(function, &site);
        else
            add_waterfall(function, &site);
    }
    ir_link_blocks(function);
    return true;
}
