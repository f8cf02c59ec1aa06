/* Keeps float operations on their side of each change of the float mode.
 *
 * Needs:  `changes_mode` in the symbol of each function that has an instruction which concerns the mode.
 * Leaves: no float operation after a change of the mode in the same block.
 *
 * The MODE register is an input of every float instruction, but no operand says so. A DAG would share two
 * equal sums, or fuse a product with a later sum, across a write to it. A DAG covers only one block, so it is
 * enough to end the block at each write, and at each call that may hold one.
 *
 * An operation that is one instruction then rounds as the mode says. But expansions are proved only for
 * rounding to nearest: with another rounding, even an integer division could be wrong, since it starts from a
 * float's reciprocal. So each gets that rounding for as long as it runs:
 *
 *                                    %saved = s.getreg(rounding)
 *     %q = udiv i32 %a, %b     =>    s.setreg(rounding, nearest)
 *                                    %q = udiv i32 %a, %b
 *                                    s.setreg(rounding, %saved) */
#include "lower/float_mode.h"

#include "lower/editor.h"
#include "target/hardware_registers.h"

static const HardwareField rounding = {HWREG_MODE, MODE_ROUNDING_AT, MODE_FIELD_BITS};
static const HardwareField denormals = {HWREG_MODE, MODE_DENORMALS_AT, MODE_FIELD_BITS};

/* ---- What a function does to the mode ---- */

/* The bits of MODE that the instruction itself may change. */
static uint32_t bits_written(const IrValue *value)
{
    if (value->op != IR_INTRINSIC)
        return 0;
    if (ir_is_assembly(value))
        return value->assembly->may_change_mode ? UINT32_MAX : 0;
    switch (value->intrinsic) {
    case IR_set_rounding: return hardware_field_mask(rounding);
    case IR_set_fpenv:
    case IR_set_fpmode: return UINT32_MAX;
    case IR_amdgcn_s_setreg: {
        HardwareField field = hardware_field_of((unsigned)value->operands[0]->bits);
        return field.number == HWREG_MODE ? hardware_field_mask(field) : 0;
    }
    default: return 0;
    }
}

typedef struct {
    uint32_t written;    /* the bits of MODE */
    bool obeys_rounding; /* it has a constrained operation, so its callers and callees may change that */
} ModeUse;

static ModeUse survey(const IrFunction *function)
{
    ModeUse use = {0};
    ARRAY_EACH (b, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            use.written |= bits_written(value);
            use.obeys_rounding |= (value->flags & IR_OBEYS_ROUNDING) != 0;
        }
    }
    return use;
}

/* ---- Operations that need rounding to nearest ---- */

static bool intrinsic_is_expanded(IrIntrinsic intrinsic)
{
    static const IrIntrinsic expanded[] = {IR_sqrt, IR_sin,  IR_cos,   IR_exp, IR_exp2, IR_exp10,
                                           IR_log,  IR_log2, IR_log10, IR_pow, IR_powi, IR_amdgcn_fdiv_fast};
    for (size_t i = 0; i < COUNT_OF(expanded); i++)
        if (intrinsic == expanded[i])
            return true;
    return false;
}

static bool computes_bfloat(const IrValue *value)
{
    bool is_fused =
        value->op == IR_INTRINSIC && (value->intrinsic == IR_fma || value->intrinsic == IR_fmuladd);
    bool computes = ir_is_float_binary(value->op) || ir_is_float_cast(value->op) || is_fused;
    return computes && ir_type_scalar(value->type)->kind == IR_TYPE_BFLOAT;
}

static bool assumes_nearest(const IrValue *value)
{
    switch (value->op) {
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM: /* a word is divided by a constant without floats */
        return value->operands[1]->op != IR_CONSTANT || value->type->bits > 32;
    case IR_FPTRUNC: return value->flags & IR_NEEDS_NEAREST || computes_bfloat(value);
    case IR_FDIV:
    case IR_FREM: return true;
    default:
        return computes_bfloat(value) ||
               (value->op == IR_INTRINSIC && intrinsic_is_expanded(value->intrinsic));
    }
}

/* The instructions for these round in one way, whatever the mode says. */
static bool rounds_to_whole_number(const IrValue *value)
{
    if (value->op != IR_INTRINSIC)
        return false;
    return value->intrinsic == IR_rint || value->intrinsic == IR_nearbyint || value->intrinsic == IR_lrint ||
           value->intrinsic == IR_llrint;
}

/* ---- Rewriting ---- */

static void end_block_after(IrFunction *function, IrValue *value)
{
    IrBlock *block = value->block;
    IrBlock *rest = ir_split_before(function, value->next);
    ir_append_branch(function, block, NULL, rest, NULL, value->location);
}

static void run_with_nearest(IrFunction *function, IrValue *value)
{
    const IrType *i32 = function->module->i32;
    const IrType *nothing = function->module->void_type;
    Editor editor = edit_begin_in_place(function, value);
    Editor *e = &editor;
    IrValue *field = NUMBER(i32, hardware_field_immediate(rounding));
    IrValue *saved = EDIT_INTRINSIC(amdgcn_s_getreg, i32, field);
    IrValue *before = EDIT_INTRINSIC(amdgcn_s_setreg, nothing, field, NUMBER(i32, 0));
    editor = edit_begin_in_place(function, value->next);
    IrValue *after = EDIT_INTRINSIC(amdgcn_s_setreg, nothing, field, saved);
    after->location = value->location;
    end_block_after(function, after);
    end_block_after(function, before);
}

/* A remainder is exact, so it is the same in every rounding mode. */
static void check_constraint(Context *c, const IrValue *value, bool sets_rounding)
{
    bool is_directed = value->flags & IR_DIRECTED || (value->flags & IR_OBEYS_ROUNDING && sets_rounding);
    bool ignores_mode = (assumes_nearest(value) && value->op != IR_FREM) || rounds_to_whole_number(value);
    if (is_directed && ignores_mode)
        diag_fail(c, DIAG_UNSUPPORTED, value->location,
                  "another rounding mode for this constrained operation, which rounds only to nearest");
}

/* Goes backwards, so that each cut moves only what lies between it and the one before. */
static void cut_block(Context *c, IrFunction *function, IrBlock *block, ModeUse use)
{
    bool sets_rounding = use.written & hardware_field_mask(rounding);
    IrValue *previous = NULL;
    for (IrValue *value = block->last; value; value = previous) {
        previous = value->previous;
        check_constraint(c, value, sets_rounding);
        value->flags &= ~(uint32_t)(IR_OBEYS_ROUNDING | IR_DIRECTED);
        if (value->op == IR_CALL || bits_written(value))
            end_block_after(function, value);
        else if ((sets_rounding || use.obeys_rounding) && assumes_nearest(value))
            run_with_nearest(function, value);
    }
}

/* LLVM wants such a caller to use constrained operations. This is a kindness to one that does not. */
static bool calls_mode_changer(const ModulePlan *plan, const Symbol *function)
{
    ARRAY_EACH (i, function->callees)
        if (plan->machine->symbols.items[function->callees.items[i]].changes_mode)
            return true;
    return false;
}

void lower_mode_changes(Context *c, ModulePlan *plan, IrFunction *function)
{
    Symbol *symbol = &plan->machine->symbols.items[function->symbol.index];
    if (!symbol->changes_mode && !calls_mode_changer(plan, symbol))
        return;
    ModeUse use = survey(function);
    if (use.written & hardware_field_mask(denormals)) {
        const DenormalMode either = {DENORMALS_DYNAMIC, DENORMALS_DYNAMIC};
        function->float_mode = (FloatMode){either, either};
        symbol->changes_denormals = true;
    }
    for (uint32_t b = function->blocks.count; b-- > 0;)
        cut_block(c, function, function->blocks.items[b], use);
    ir_link_blocks(function);
}
