/* Waterfall loops. Some operands must be in SGPRs, which hold one value for the whole wave. When lanes
 * disagree, the instruction runs once for each distinct value, for the lanes that have it:
 *
 *     do { first = readfirstlane(x); mine = x == first; if (mine) result = operation(first); } while (!mine);
 *
 * Written as IR, the loop needs nothing special from lane routing. */
#include "lower/editor.h"

static bool must_be_scalar(const IrValue *value, uint32_t index)
{
    if (value->op == IR_CALL)
        return value->callee->parameters.items[index].attributes & IR_INREG;
    uint32_t from_end = value->operand_count - 1 - index;
    switch (value->intrinsic) {
    case IR_amdgcn_s_buffer_load: return index == 0; /* a divergent offset makes it a vector load */
    case IR_amdgcn_raw_buffer_load:
    case IR_amdgcn_raw_buffer_load_format:
    case IR_amdgcn_raw_buffer_store:
    case IR_amdgcn_raw_buffer_store_format: return from_end == 1 || from_end == 3; /* soffset, descriptor */
    case IR_amdgcn_struct_buffer_load:
    case IR_amdgcn_struct_buffer_load_format:
    case IR_amdgcn_struct_buffer_store:
    case IR_amdgcn_struct_buffer_store_format: return from_end == 1 || from_end == 4;
    case IR_amdgcn_image_sample: return from_end == 3 || from_end == 4; /* sampler, descriptor */
    case IR_amdgcn_image_load:
    case IR_amdgcn_image_store: return from_end == 2;
    default: return false;
    }
}

static void add_waterfall(IrFunction *function, IrValue *value, const IndexArray *varying)
{
    Editor editor = edit_begin(function, value), *e = &editor;
    IrBlock *header = edit_new_block(e, "waterfall"), *latch = edit_new_block(e, "waterfall.next");
    edit_branch(e, NULL, header, NULL);
    IrValue *mine = NUMBER(e->module->i1, 1);
    ARRAY_EACH (i, *varying) {
        IrValue **operand = &value->operands[varying->items[i]];
        IrValue *first = EDIT_INTRINSIC(amdgcn_readfirstlane, (*operand)->type, *operand);
        first->detail = true; /* so that the builder can give the reason */
        /* The DAG builder takes this compare for any type: it is true when all bits agree. */
        mine = EDIT(AND, e->module->i1, mine, EDIT_COMPARE(IR_EQ, *operand, first));
        *operand = first;
    }
    edit_branch(e, mine, edit_new_block(e, "waterfall.body"), latch);
    IrValue *once = edit_repeat_original(e), *result = NULL;
    edit_branch(e, NULL, latch, NULL);
    if (value->type->kind != IR_TYPE_VOID)
        result = edit_phi(e, once, once->block, ir_poison(function->arena, value->type), header);
    edit_branch(e, mine, edit_new_block(e, "waterfall.done"), header);
    edit_finish(e, result);
}

/* A sample that takes derivatives needs its whole quad, so all lanes take every trip. Each keeps the result
 * of the trip that has its own descriptor:
 *
 *     do { first = x in the first pending lane; sample = operation(first);
 *          if (x == first) { result = sample; pending = false; } } while (any lane is pending); */
static void add_quad_waterfall(IrFunction *function, IrValue *value, const IndexArray *varying)
{
    Editor editor = edit_begin(function, value), *e = &editor;
    const IrType *i1 = e->module->i1, *i64 = e->module->i64;
    IrBlock *before = e->block;
    IrValue *pending = edit_open_loop(e, "waterfall", NUMBER(i1, 1));
    IrValue *nothing = ir_poison(function->arena, value->type);
    IrValue *earlier = edit_phi(e, nothing, before, nothing, e->block);
    IrValue *lane = EDIT_INTRINSIC(cttz, i64, EDIT_INTRINSIC(amdgcn_ballot, i64, pending), NUMBER(i1, 0));
    lane = edit_convert(e, lane, e->module->i32);
    IrValue *mine = NUMBER(i1, 1);
    ARRAY_EACH (i, *varying) {
        IrValue **operand = &value->operands[varying->items[i]];
        IrValue *first = EDIT_INTRINSIC(amdgcn_readlane, (*operand)->type, *operand, lane);
        mine = EDIT(AND, i1, mine, EDIT_COMPARE(IR_EQ, *operand, first));
        *operand = first;
    }
    IrValue *result = EDIT(SELECT, value->type, mine, edit_repeat_original(e), earlier);
    earlier->operands[1] = result;
    IrValue *still_pending = EDIT(SELECT, i1, mine, NUMBER(i1, 0), pending);
    IrValue *waiting = EDIT_INTRINSIC(amdgcn_ballot, i64, still_pending);
    edit_close_loop(e, pending, still_pending, EDIT_COMPARE(IR_EQ, waiting, NUMBER(i64, 0)));
    edit_finish(e, result);
}

bool expand_waterfalls(Context *c, IrFunction *function, const IrUniformity *uniformity)
{
    if (planted(c, PLANT_NO_WATERFALL))
        return false;
    /* All are found before any is added, because the analysis knows only the old blocks. */
    typedef struct {
        IrValue *value;
        IndexArray varying;
    } Site;
    ARRAY(Site) sites = {0};
    ARRAY_EACH (b, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            if (value->op != IR_CALL &&
                (value->op != IR_INTRINSIC || value->intrinsic < IR_amdgcn_s_buffer_load))
                continue;
            Site site = {value};
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (must_be_scalar(value, i) &&
                    ir_is_divergent_in(uniformity, value->operands[i], value->block))
                    ARRAY_PUSH(&c->scratch, site.varying, i);
            if (site.varying.count)
                ARRAY_PUSH(&c->scratch, sites, site);
        }
    }
    for (uint32_t i = sites.count; i--;) {
        IrValue *value = sites.items[i].value;
        if (expand_takes_derivatives(value) && value->type->kind != IR_TYPE_VOID)
            add_quad_waterfall(function, value, &sites.items[i].varying);
        else
            add_waterfall(function, value, &sites.items[i].varying);
    }
    if (sites.count)
        ir_link_blocks(function);
    return sites.count;
}
