/* Kills, and computations in inactive lanes. A *slice* is what such a computation is made of. It takes from
 * the pool only through set.inactive, since a load there could go anywhere in a lane that is not active. */
#include "fuzz/generator/lane_modes.h"

#include "target/instruction.h"

static bool is_shader_itself(const Generator *g)
{
    return convention_is_shader(g->body->function->convention);
}

static IrValue *emit_copy(Generator *g, IrIntrinsic intrinsic, IrValue *value)
{
    return emit_intrinsic(g, intrinsic, value->type, OPERANDS(value));
}

/* ---- Kills ---- */

/* Most lanes survive most kills, so that the rest of the program still matters. */
void add_kill(Generator *g)
{
    if (!is_shader_itself(g) || !(has(g, WITH_EXPORTS) || has(g, WITH_DERIVATIVES)))
        return;
    g->forbidden |= LOOSE;
    IrValue *tested = chance(g, 30) ? g->body->item : pick_variable(g, g->module->i32);
    IrValue *survives =
        BUILD(g, "(either (icmp/ne (and x #7) #<8) (icmp/ne (and x #12) #4) (icmp x _) i1)", tested);
    if (!is_on_every_path(g) && chance(g, 25))
        survives = splat(g, g->module->i1, 0);
    IrIntrinsic intrinsic = chance(g, 50) ? IR_amdgcn_kill : IR_amdgcn_wqm_demote;
    emit_intrinsic(g, intrinsic, g->module->void_type, OPERANDS(survives));
}

void add_initial_exec(Generator *g)
{
    if (!is_shader_itself(g) || has(g, WITH_DERIVATIVES) || !chance(g, 4))
        return;
    IrValue *mask = splat(g, g->module->i64, ONE_OF(g, uint64_t, UINT64_MAX, 0xff, 0x12345, 0x100f0000001));
    emit_intrinsic(g, IR_amdgcn_init_exec, g->module->void_type, OPERANDS(mask));
}

/* A derivative as front ends write it. Only a pixel shader has helpers to compute the operand. */
void add_quad_difference(Generator *g)
{
    if (g->body->function->convention != CONVENTION_PIXEL_SHADER || !is_on_every_path(g) ||
        !g->body->may_converge)
        return;
    g->forbidden |= LOOSE;
    IrValue *own = BUILD(g, "(add x (amdgcn.mbcnt.lo i32#-1 #0))", pick_variable(g, g->module->i32));
    IrValue *difference = BUILD(g, "(sub (amdgcn.update.dpp i32#0 x i32#<256 #15 #15 i1#1) x)", own);
    offer(g, with_traits(g, emit_copy(g, IR_amdgcn_wqm, difference), LOOSE));
}

/* ---- Interpolation ---- */

typedef struct {
    IrValue *i, *j, *channel, *attribute, *place;
    IrValue *is_high; /* NULL unless the parameters are halves */
    const IrType *result;
} Interpolation;

static IrValue *interpolate_from_lds(Generator *g, const Interpolation *x)
{
    const IrType *f32 = x->i->type;
    if (chance(g, 20))
        return emit_intrinsic(g, IR_amdgcn_interp_mov, f32,
                              OPERANDS(int32(g, below(g, 3)), x->channel, x->attribute, x->place));
    if (x->is_high) {
        IrValue *first = emit_intrinsic(g, IR_amdgcn_interp_p1_f16, f32,
                                        OPERANDS(x->i, x->channel, x->attribute, x->is_high, x->place));
        return emit_intrinsic(g, IR_amdgcn_interp_p2_f16, x->result,
                              OPERANDS(first, x->j, x->channel, x->attribute, x->is_high, x->place));
    }
    IrValue *first =
        emit_intrinsic(g, IR_amdgcn_interp_p1, f32, OPERANDS(x->i, x->channel, x->attribute, x->place));
    return emit_intrinsic(g, IR_amdgcn_interp_p2, f32,
                          OPERANDS(first, x->j, x->channel, x->attribute, x->place));
}

static IrValue *interpolate_in_quad(Generator *g, const Interpolation *x)
{
    const IrType *f32 = x->i->type;
    if (chance(g, 15))
        return emit_intrinsic(g, IR_amdgcn_lds_direct_load, f32,
                              OPERANDS(int32(g, 4 * below(g, 64) | below(g, 3) << 16)));
    IrValue *p =
        emit_intrinsic(g, IR_amdgcn_lds_param_load, f32, OPERANDS(x->channel, x->attribute, x->place));
    if (!x->is_high) {
        IrValue *first = emit_intrinsic(g, IR_amdgcn_interp_inreg_p10, f32, OPERANDS(p, x->i, p));
        return emit_intrinsic(g, IR_amdgcn_interp_inreg_p2, f32, OPERANDS(p, x->j, first));
    }
    bool truncates = chance(g, 50);
    IrValue *first =
        emit_intrinsic(g, truncates ? IR_amdgcn_interp_p10_rtz_f16 : IR_amdgcn_interp_inreg_p10_f16, f32,
                       OPERANDS(p, x->i, p, x->is_high));
    return emit_intrinsic(g, truncates ? IR_amdgcn_interp_p2_rtz_f16 : IR_amdgcn_interp_inreg_p2_f16,
                          x->result, OPERANDS(p, x->j, first, x->is_high));
}

void add_interpolation(Generator *g)
{
    bool reads_lds = target_has_opcode(g->target, M_v_interp_p1_f32);
    if (g->body->function->convention != CONVENTION_PIXEL_SHADER || !has(g, WITH_FLOAT) ||
        !(reads_lds || target_has_opcode(g->target, M_lds_param_load)))
        return;
    const IrType *f32 = ir_type_float(g->module, IR_TYPE_FLOAT);
    Interpolation x = {.result = ir_type_float(g->module, IR_TYPE_HALF)};
    x.i = pick(g, f32);
    x.j = pick(g, f32);
    x.channel = int32(g, below(g, 4));
    x.attribute = int32(g, below(g, 33));
    x.place = int32(g, ONE_OF(g, uint32_t, 0, 0x40, 0x50100, 0x7fff0000));
    if (has(g, WITH_HALF) && chance(g, 40))
        x.is_high = splat(g, g->module->i1, below(g, 2));
    offer(g, with_traits(g, reads_lds ? interpolate_from_lds(g, &x) : interpolate_in_quad(g, &x),
                         LOOSE | DIVERGENT));
}

/* ---- Whole-wave mode ---- */

static bool is_word(const IrType *type, const void *i32)
{
    return type == i32;
}

static IrValue *start_slice(Generator *g, const IrType *type)
{
    IrValue *active = pick(g, type);
    return emit_intrinsic(g, IR_amdgcn_set_inactive, type, OPERANDS(active, any_constant(g, type)));
}

/* The last value of an earlier slice, which then lives in every lane across whatever lies between. */
static IrValue *earlier_slice(Generator *g)
{
    IrValue *result = find(g, is_word, g->module->i32);
    if (!result || result->op != IR_INTRINSIC || result->intrinsic != IR_amdgcn_strict_wwm)
        return NULL;
    bool may_leave_loop = g->body->graph.loop_count && result->block->id != 0;
    return may_leave_loop ? NULL : result->operands[0];
}

static IrValue *scalar_argument(Generator *g)
{
    const IrFunction *function = g->body->function;
    const IrParameter *parameter = &ANY_ITEM(g, function->parameters);
    bool is_scalar = function->convention == CONVENTION_KERNEL ||
                     (convention_is_shader(function->convention) && parameter->attributes & IR_INREG);
    return is_scalar && parameter->type == g->module->i32 ? parameter->value : NULL;
}

static IrValue *extend_slice(Generator *g, IrValue *value)
{
    IrValue *other = chance(g, 50) ? earlier_slice(g) : scalar_argument(g);
    if (other && chance(g, 60))
        return BUILD(g, "(add|xor|umax x y)", value, other);
    if (chance(g, 20))
        return BUILD(g, "(select (icmp/ult x y) (mul x #) y)", value, start_slice(g, value->type));
    return BUILD(
        g,
        "(add|xor|smin x (either (amdgcn.update.dpp i32# x (either i32#<256 i32#0x111 i32#0x114 i32#0x128) "
        "(either #15 #<16) (either #15 #<16) i1#<2) (amdgcn.ds.swizzle x #<0x8000) "
        "(amdgcn.readlane x #<32) (amdgcn.writelane i32# #<32 x) (amdgcn.mbcnt.lo i32#-1 #0) "
        "(amdgcn.ds.bpermute (and x #124) x) (trunc:i32 (lshr (mul (zext:i64 x) #) #20))))",
        value);
}

/* Any lane of the quad is computed, whether or not it is active. */
static IrValue *quad_slice(Generator *g)
{
    IrValue *value = build_with(g, "(mul (amdgcn.mbcnt.lo i32#-1 #0) #)", 0, NULL);
    return BUILD(g, "(xor (amdgcn.update.dpp i32#0 x i32#<256 #15 #15 i1#1) x)", value);
}

void add_whole_wave(Generator *g)
{
    if (!g->body->may_converge)
        return;
    g->forbidden |= LOOSE | OPEN_NAN;
    IrValue *result;
    if (chance(g, 15)) {
        bool may_be_plain = g->convention != CONVENTION_PIXEL_SHADER && chance(g, 40);
        result = emit_copy(g, may_be_plain ? IR_amdgcn_wqm : IR_amdgcn_strict_wqm, quad_slice(g));
    } else if (chance(g, 15)) {
        IrValue *value = start_slice(g, any_scalar_type(g));
        IrValue *lane = int32(g, below(g, 32));
        result = emit_copy(g, IR_amdgcn_wwm,
                           emit_intrinsic(g, IR_amdgcn_readlane, value->type, OPERANDS(value, lane)));
    } else {
        IrValue *value = start_slice(g, g->module->i32);
        for (unsigned steps = 1 + below(g, 4); steps > 0; steps--)
            value = extend_slice(g, value);
        result = emit_copy(g, IR_amdgcn_strict_wwm, value);
    }
    offer(g, with_traits(g, result, DIVERGENT));
}
