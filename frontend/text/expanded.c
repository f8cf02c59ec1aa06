/* Calls of the expanded intrinsics: their metadata, their alignment, and the forms that earlier versions of
 * LLVM gave them. */
#include "frontend/text/expanded.h"

String parse_metadata_argument(Parser *p)
{
    Lexer ahead = p->lexer;
    lexer_next(&ahead);
    parser_skip_node(p);
    return ahead.token.kind == TOKEN_STRING ? ahead.token.text : (String){0};
}

/* ---- Older forms ---- */

/* Before LLVM 22 the alignment was an argument, after the address. 0 stood for the element's own. */
static uint32_t take_alignment(Parser *p, uint32_t index, const IrType *data, Location location)
{
    IrValue **arguments = p->values.items;
    const IrValue *stated = arguments[index];
    if (stated->op != IR_CONSTANT || stated->type != p->module->i32 || (stated->bits & (stated->bits - 1)))
        diag_fail(p->c, ir_fault_of_non_literal(stated), location,
                  "the alignment must be a literal power of two");
    p->values.count--;
    memmove(arguments + index, arguments + index + 1, (p->values.count - index) * sizeof(IrValue *));
    return stated->bits ? (uint32_t)MIN(stated->bits, LIMIT_ALIGNMENT) : ir_type_scalar(data)->align;
}

static void push_zero(Parser *p, const IrType *type)
{
    parser_push(p, ir_constant(&p->c->module, type, 0));
}

static void upgrade_arguments(Parser *p, IrIntrinsic intrinsic, const IrType *type, Location location,
                              uint32_t *align)
{
    uint32_t count = p->values.count;
    if ((intrinsic == IR_masked_load || intrinsic == IR_masked_gather) && count == 4)
        *align = take_alignment(p, 1, type, location);
    else if ((intrinsic == IR_masked_store || intrinsic == IR_masked_scatter) && count == 4)
        *align = take_alignment(p, 2, p->values.items[0]->type, location);
    else if (intrinsic == IR_ptr_annotation && count == 4 &&
             p->values.items[1]->type->kind == IR_TYPE_POINTER)
        push_zero(p, p->values.items[1]->type);
    else if (intrinsic == IR_allow_ubsan_check && count == 0) /* it is llvm.allow.runtime.check */
        push_zero(p, p->module->i8);
    while (intrinsic == IR_objectsize && count >= 2 && p->values.count < 4)
        push_zero(p, p->module->i1);
}

/* ---- The call ---- */

static IrRounding rounding_named(Parser *p, String name, Location location)
{
    for (IrRounding rounding = 0; rounding < IR_ROUNDING_COUNT; rounding++)
        if (string_equal(name, string_from(ir_rounding_names[rounding])))
            return rounding;
    diag_fail(p->c, DIAG_INVALID, location,
              "llvm.fptrunc.round needs a fixed rounding mode, such as round.upward");
}

IrValue *parser_build_expanded(Parser *p, IrIntrinsic intrinsic, const IrType *type, Location location,
                               uint32_t align, String metadata)
{
    upgrade_arguments(p, intrinsic, type, location, &align);
    IrValue *call = parser_build(p, IR_INTRINSIC, type, location);
    call->intrinsic = (uint16_t)intrinsic;
    if (ir_keeps_alignment(call))
        call->memory.align = align;
    if (intrinsic == IR_fptrunc_round)
        call->detail = rounding_named(p, metadata, location);
    p->function->has_expanded_intrinsics = true;
    return call;
}
