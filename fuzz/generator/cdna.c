/* CDNA's matrix products, transposing reads and conversions of small floats. Calls are made from the
 * signatures of their rows, so every shape that the processor has is fuzzed. */
#include "fuzz/generator/cdna.h"

#include "isel/build/cdna_intrinsics.h"
#include "target/mfma.h"

#include <ctype.h>

/* ---- Lockstep ---- */

bool is_in_lockstep(const Generator *g)
{
    return has(g, WITH_MATRIX) && target_has(g->target, FEATURE_ACCUMULATORS) &&
           g->body->function->convention == CONVENTION_KERNEL && g->body->may_converge;
}

/* Often the compiler cannot tell that the lanes agree. A side that none takes must then really be skipped,
 * because a matrix product would write the registers of the lanes that wait. */
IrValue *in_lockstep(Generator *g, IrValue *condition)
{
    if (!is_in_lockstep(g))
        return condition;
    IrValue *word = BUILD(g, "(amdgcn.readfirstlane x)", resize(g, condition, g->module->i32));
    if (chance(g, 50)) /* no work-item's number gives that product */
        word = BUILD(g, "(select (icmp/ne (mul y #0x9e3779b1) #0x12345) x #0)", word, g->body->item);
    return resize(g, word, condition->type);
}

/* ---- Rows and their signatures ---- */

/* One of the rows with that builder whose instruction the processor has; IR_INTRINSIC_COUNT if none. */
static IrIntrinsic any_row_of(Generator *g, CallBuilder *builder)
{
    /* RDNA 4 unpacks 8-bit floats with other instructions than those rows name. */
    bool has_all = builder == build_float8_unpacking && target_has_opcode(g->target, M_v_cvt_f32_fp8_gfx12);
    IndexArray rows = {0};
    for (IrIntrinsic row = 0; row < IR_INTRINSIC_COUNT; row++)
        if (intrinsic_lowerings[row].custom == builder &&
            (has_all || target_has_opcode(g->target, intrinsic_lowerings[row].opcode)))
            ARRAY_PUSH(g->arena, rows, row);
    return rows.count ? ANY_ITEM(g, rows) : IR_INTRINSIC_COUNT;
}

/* A term of the row's signature, in lower case, which is how recipes spell its type. Term 0 is the result,
 * and beyond the last they are empty. */
static const char *term_of(Generator *g, IrIntrinsic row, unsigned index)
{
    const char *next = signature_text(row) + strlen("(");
    for (unsigned i = 0; i < index; i++) {
        next += strcspn(next, ",)");
        next += strspn(next, ", )");
    }
    Text term = {.arena = g->arena};
    for (; isalnum((unsigned char)*next); next++)
        text_char(&term, (char)tolower((unsigned char)*next));
    return text_terminated(&term);
}

static Text start_call(Generator *g, IrIntrinsic row, bool is_exact)
{
    Text recipe = {.arena = g->arena};
    text_format(&recipe, "(%s%s:%s", ir_intrinsic_name(row), is_exact ? "" : "/loose", term_of(g, row, 0));
    return recipe;
}

/* ---- Matrix products ---- */

/* Broadcasts and lane patterns are for the shapes with several blocks. Doubles have signs instead, or
 * nothing. */
static void put_dense_controls(Generator *g, Opcode opcode, Text *recipe)
{
    const MfmaShape *shape = mfma_shape(opcode);
    MfmaControl control = {0};
    bool has_blocks = shape->blocks > 1 && shape->result != MATRIX_F64;
    if (has_blocks && chance(g, 50)) {
        control.cbsz = below(g, bits_length(shape->blocks));
        control.abid = below(g, 1U << control.cbsz);
    }
    if ((has_blocks || mfma_negates(g->target, opcode)) && chance(g, 50))
        control.blgp = below(g, 8);
    text_format(recipe, " i32#%u i32#%u i32#%u)", control.cbsz, control.abid, control.blgp);
}

/* Each nibble gives the places of two elements among four, the lower place first. */
static void put_sparse_controls(Generator *g, Text *recipe)
{
    text_format(recipe, " (select i1 i32#%s #%s) i32#0 i32#<2)", "0x4e9d8c49",
                chance(g, 50) ? "0xdc84e9e4" : "0x44444444");
}

/* Random bits make floats so far apart that most terms of a sum vanish. Small whole numbers do not. */
static void put_factor(Generator *g, const char *type, MatrixElement element, Text *recipe)
{
    const char *floats = strchr(type, 'f');
    bool is_plain_float = floats && (element == MATRIX_F16 || element == MATRIX_F32 || element == MATRIX_F64);
    if (is_plain_float && chance(g, 60))
        text_format(recipe, " (sitofp:%s (ashr %.*si32 #28))", type, (int)(floats - type), type);
    else
        text_format(recipe, " %s", type);
}

/* Only integers give an exact result. */
static IrValue *emit_product(Generator *g, IrIntrinsic row, IrValue *addend)
{
    Opcode opcode = intrinsic_lowerings[row].opcode;
    const MfmaShape *shape = mfma_shape(opcode);
    Text recipe = start_call(g, row, shape->result == MATRIX_I32);
    put_factor(g, term_of(g, row, 1), shape->a, &recipe);
    put_factor(g, term_of(g, row, 2), shape->b, &recipe);
    text_put(&recipe, " x");
    if (shape->is_sparse)
        put_sparse_controls(g, &recipe);
    else
        put_dense_controls(g, opcode, &recipe);
    return BUILD(g, text_terminated(&recipe), addend);
}

static IrValue *emit_scaled_product(Generator *g, IrIntrinsic row, IrValue *addend)
{
    static const unsigned widths[MFMA_FORMAT_COUNT] = {8, 8, 6, 6, 4};
    static const char scale[] =
        " i32#<4 (either (or (and i32 #0x03030303) #0x7c7c7c7c) i32#0x7f807e81 i32#64)";
    Text recipe = start_call(g, row, false);
    unsigned formats[2];
    for (unsigned i = 0; i < 2; i++) {
        formats[i] = below(g, MFMA_FORMAT_COUNT);
        /* The mask keeps the 8-bit formats away from their NaNs. */
        text_format(&recipe, " (and v%ui32 #0xbfbfbfbf)", chance(g, 30) ? 8 : widths[formats[i]]);
    }
    text_format(&recipe, " x i32#%u i32#%u", formats[0], formats[1]);
    if (chance(g, 25))
        text_put(&recipe, " i32#0 i32#0 i32#0 i32#0)");
    else
        text_format(&recipe, "%s%s)", scale, scale);
    return BUILD(g, text_terminated(&recipe), addend);
}

/* A product that leaves its addend alone takes twice its registers, which the lowest limit of VGPRs that the
 * fuzzer sets would not allow for the widest. So each of those gets an addend of its own. */
static IrValue *any_addend(Generator *g, IrIntrinsic row)
{
    const char *name = term_of(g, row, 0);
    Text recipe = {.arena = g->arena};
    text_format(&recipe, "(either %s %s %s %s#0)", name, name, name, name);
    IrValue *addend = build_with(g, text_terminated(&recipe), 0, NULL);
    if (addend->type->bits == 32 * 32 && !ir_is_constant(addend)) {
        IrValue *element = pick(g, addend->type->element);
        addend = BUILD(g, "(insertelement x y i32#<32)", addend, element);
    }
    return addend;
}

void add_matrix_product(Generator *g)
{
    if (!is_in_lockstep(g))
        return;
    g->forbidden |= LOOSE;
    IrIntrinsic row =
        any_row_of(g, ONE_OF(g, CallBuilder *, build_dense_product, build_dense_product, build_dense_product,
                             build_dense_product, build_sparse_product, build_scaled_product));
    if (row == IR_INTRINSIC_COUNT)
        return;
    bool is_scaled = intrinsic_lowerings[row].custom == build_scaled_product;
    IrValue *sum = any_addend(g, row);
    for (unsigned count = ONE_OF(g, unsigned, 1, 1, 2, 3); count > 0; count--)
        sum = is_scaled ? emit_scaled_product(g, row, sum) : emit_product(g, row, sum);
    facts_of(g, sum)->lives_long = g->body->block->id <= g->body->graph.exit && chance(g, 40);
    offer(g, sum);
}

const IrType *any_accumulator_type(Generator *g)
{
    return shaped(g, g->module->i32, ONE_OF(g, uint32_t, 4, 16));
}

IrValue *next_accumulator(Generator *g, IrValue *value)
{
    const IrType *type = value->type;
    if (!is_in_lockstep(g) || !length_of(type) || type->element != g->module->i32)
        return NULL;
    if (type->count != 4 && type->count != 16)
        return NULL;
    g->forbidden |= LOOSE;
    return emit_product(g, type->count == 4 ? IR_amdgcn_mfma_i32_4x4x4i8 : IR_amdgcn_mfma_i32_16x16x4i8,
                        value);
}

/* ---- The others ---- */

/* Each lane reads from its own window, and gets pieces of what others have read. */
void add_transposing_read(Generator *g)
{
    IrIntrinsic row = any_row_of(g, build_transposing_read);
    IrValue *window = find_window(g, ir_type_pointer(g->module, SPACE_LDS), 0);
    if (!is_in_lockstep(g) || !window)
        return;
    const IrType *type = shaped(g, g->module->i32, row == IR_amdgcn_ds_read_tr6_b96 ? 3 : 2);
    if (row == IR_amdgcn_ds_read_tr16_b64)
        type = shaped(g, ir_type_integer(g->module, 16), 4);
    g->forbidden |= LOOSE;
    IrValue *address = BUILD(g, "(offset x (either i32#0 i32#16 i32#48 (and i32 #48)))", window);
    offer(g, with_traits(g, emit_intrinsic(g, row, type, OPERANDS(address)), LOOSE));
}

void add_small_float_conversion(Generator *g)
{
    IrIntrinsic row = any_row_of(g, ONE_OF(g, CallBuilder *, build_float8_packing, build_float8_unpacking,
                                           build_small_float_conversion, build_small_float_conversion));
    if (row == IR_INTRINSIC_COUNT)
        return;
    Text recipe = start_call(g, row, false);
    for (unsigned i = 1; *term_of(g, row, i); i++) {
        const char *term = term_of(g, row, i);
        if (term[0] == 'k')
            term = strcmp(term, "k1") == 0 ? "i1#<2" : "i32#<4";
        else if (strcmp(term, "f32") == 0) /* most floats are beyond a small one's range */
            term = "(either f32 (sitofp:f32 (ashr i32 #27)) (uitofp:f32 (or (and i32 #3) #1)))";
        text_format(&recipe, " %s", term);
    }
    text_put(&recipe, ")");
    offer(g, build_with(g, text_terminated(&recipe), 0, NULL));
}
