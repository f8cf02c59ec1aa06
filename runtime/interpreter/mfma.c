/* CDNA's matrix intrinsics: D = A * B + C for one or more independent *blocks*, each matrix spread over the
 * 64 lanes. The shape and the types come from the intrinsic's name. The layouts are those of AMD's matrix
 * instruction calculator, written here from element to lane; the simulator has them the other way round. */
#include "runtime/interpreter/cdna_rules.h"

#include "runtime/interpreter/terms.h"
#include "runtime/model/small_float.h"

#include <stdlib.h>

enum { LANES = 64, LARGEST_SIDE = 32, LARGEST_DEPTH = 128, SCALED_RUN = 32 };

/* The operands. A dense product has cbsz, abid and blgp after C, and a sparse one its indices first. */
enum { A, B, C };
enum { CBSZ = C + 1, ABID, BLGP };
enum { INDICES = C + 1, SPARSE_CBSZ, SPARSE_ABID };
enum { FORMAT_A = C + 1, FORMAT_B, SCALE_BYTE_A, SCALE_A, SCALE_BYTE_B, SCALE_B };

/* The type of a factor's elements. */
typedef struct {
    unsigned width;
    IrTypeKind kind;  /* IR_TYPE_INTEGER for integers and for the floats that IR lacks */
    SmallFloat small; /* one of the latter */
    bool is_xf32;
} Element;

typedef struct {
    Machine *m;
    const Step *step;
    unsigned side, depth, blocks; /* A is `side` by `depth`, and D is square */
    Element elements[2];
    bool is_sparse, is_scaled;
    unsigned cbsz, abid, blgp;
    unsigned negated; /* a bit for each of A, B and C */
    Doubt doubt;      /* of the whole result */
} Product;

/* An element's lane, and its number among those of the lane. */
typedef struct {
    unsigned lane, index;
} Slot;

static unsigned immediate(const Product *p, unsigned operand)
{
    return (unsigned)p->step->operands[operand].constant->bits;
}

/* ---- The shape ---- */

static Element small_element(SmallFloat format)
{
    return (Element){small_float_width(format), IR_TYPE_INTEGER, format};
}

static Element element_named(const Machine *m, const char *name)
{
    static const struct {
        char name[5];
        Element element;
    } plain[] = {
        {"f16", {16, IR_TYPE_HALF}},   {"bf16", {16, IR_TYPE_BFLOAT}},
        {"f32", {32, IR_TYPE_FLOAT}},  {"xf32", {32, IR_TYPE_FLOAT, .is_xf32 = true}},
        {"f64", {64, IR_TYPE_DOUBLE}}, {"i8", {8, IR_TYPE_INTEGER}},
    };
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (strncmp(name, plain[i].name, strlen(plain[i].name)) == 0)
            return plain[i].element;
    return small_element(small_float_named(name, target_has(m->interpreter->target, FEATURE_FNUZ_FLOAT8)));
}

static void read_formats(Product *p)
{
    for (unsigned factor = A; factor <= B; factor++) {
        SmallFloat format = small_float_numbered(immediate(p, FORMAT_A + factor));
        if (!format || p->step->operands[factor].leaves < small_float_width(format))
            machine_stop(p->m, ENDING_UNSUPPORTED, "a scaled MFMA's format does not fit its operand");
        p->elements[factor] = small_element(format);
    }
}

/* From a name such as amdgcn.mfma.f32.32x32x8f16 or amdgcn.smfmac.f32.16x16x64.bf8.fp8. */
static void read_shape(Product *p)
{
    const char *name = ir_intrinsic_name(p->step->value->intrinsic);
    p->is_sparse = strstr(name, ".smfmac.");
    p->is_scaled = strstr(name, ".scale.");
    char *rest;
    p->side = (unsigned)strtoul(strchr(name, 'x') + 1, &rest, 10);
    p->depth = (unsigned)strtoul(rest + 1, &rest, 10);
    p->blocks = p->step->result.leaves * LANES / (p->side * p->side);
    if (p->is_scaled) {
        read_formats(p);
        return;
    }
    p->elements[A] = p->elements[B] = element_named(p->m, *rest == '.' ? rest + 1 : rest);
    if (p->elements[A].small)
        p->elements[B] = element_named(p->m, strrchr(rest, '.') + 1);
}

/* No manual says what a field does in a shape that does not offer it. */
static void read_controls(Product *p)
{
    bool is_cdna3 = target_has(p->m->interpreter->target, FEATURE_MFMA_NEGATES);
    const Element *element = &p->elements[A];
    p->cbsz = immediate(p, CBSZ);
    p->abid = immediate(p, ABID);
    p->blgp = immediate(p, BLGP);
    bool offers_broadcast = p->cbsz <= 4 && 1u << p->cbsz <= p->blocks && p->abid < 1u << p->cbsz;
    bool offers_pattern = !is_cdna3 || p->blocks > 1 || (element->width == 32 && !element->is_xf32);
    if (element->kind == IR_TYPE_DOUBLE) {
        offers_broadcast = !p->cbsz && !p->abid;
        offers_pattern = is_cdna3;
        p->negated = p->blgp;
    }
    if (!offers_broadcast || p->blgp > (offers_pattern ? 7 : 0))
        p->doubt = DOUBT_CHOICE;
    if (p->doubt || element->kind == IR_TYPE_DOUBLE)
        p->cbsz = p->abid = p->blgp = 0;
}

/* ---- Where the elements lie ---- */

/* Of element `k` in a row of A or a column of B, which has `depth` of them. Consecutive elements share a
 * lane, in runs of at most 128 bits; only 6-bit floats have longer ones. */
static Slot factor_slot(const Product *p, unsigned factor, unsigned block, unsigned line, unsigned k)
{
    unsigned depth = p->is_sparse && factor == A ? p->depth / 2 : p->depth;
    unsigned lines = p->side * p->blocks, lanes_a_line = LANES / lines;
    unsigned run = depth / lanes_a_line;
    if (run * p->elements[factor].width == 256)
        run /= 2;
    return (Slot){k / run % lanes_a_line * lines + block * p->side + line,
                  k / run / lanes_a_line * run + k % run};
}

/* A lane holds four consecutive rows of a column, or one row if they are doubles. */
static Slot result_slot(const Product *p, unsigned block, unsigned row, unsigned column)
{
    unsigned height = p->elements[A].kind == IR_TYPE_DOUBLE ? 1 : 4;
    if (p->side == 4)
        return (Slot){row / height * 16 + block * 4 + column, row % height};
    unsigned bands = LANES / p->side;
    return (Slot){row / height % bands * p->side + column,
                  block * (p->side / bands) + row / height / bands * height + row % height};
}

/* The lane that blgp puts in the place of that one. */
static unsigned patterned_lane(unsigned pattern, unsigned lane)
{
    switch (pattern) {
    case 0: return lane;
    case 1: return lane % 32;
    case 2: return lane % 32 + 32;
    case 3: return (lane + 16) % LANES;
    default: return lane % 16 + 16 * (pattern - 4);
    }
}

/* ---- Terms ---- */

static Scalar field_of(const Product *p, unsigned operand, Slot slot, unsigned width)
{
    const Scalar *leaves = machine_operand(p->m, &p->step->operands[operand], slot.lane);
    unsigned leaf_width = ir_type_scalar(p->step->value->operands[operand]->type)->bits;
    return leaves_field(leaves, leaf_width, slot.index * width, width);
}

static Term element_term(const Product *p, unsigned operand, const Element *element, Slot slot)
{
    Scalar field = field_of(p, operand, slot, element->width);
    Term term;
    if (element->small)
        term = (Term){small_float_value(element->small, (uint32_t)field.bits), 0, field.doubt};
    else if (element->kind == IR_TYPE_INTEGER)
        term = integer_term(&field, 0, element->width, true);
    else
        term = float_term(p->m, &field, element->kind);
    if (element->kind == IR_TYPE_HALF && fabs(term.value) - term.error < 0x1p-14) /* gfx90a flushes these */
        term.error = fmax(term.error, fabs(term.value));
    if (element->is_xf32) { /* only ten bits of its fraction count */
        enum { COUNTED_BITS = 0x7fe000 };
        term.error += (fabs(term.value) + term.error) * 0x1p-10;
        if (isnan(term.value) && !(field.bits & COUNTED_BITS)) /* by those alone it is infinite */
            term.doubt = MAX(term.doubt, DOUBT_CHOICE);
    }
    if (p->negated >> operand & 1)
        term.value = -term.value;
    return term;
}

static bool scales_are_zero(const Product *p)
{
    for (unsigned lane = 0; lane < LANES; lane++) {
        Scalar a = field_of(p, SCALE_A, (Slot){lane}, 32), b = field_of(p, SCALE_B, (Slot){lane}, 32);
        if (a.bits || b.bits || a.doubt || b.doubt)
            return false;
    }
    return true;
}

/* Each run of 32 elements has a scale, in a lane of its own. */
static void apply_scale(const Product *p, unsigned factor, unsigned line, unsigned k, Term *term)
{
    unsigned byte = immediate(p, factor == A ? SCALE_BYTE_A : SCALE_BYTE_B) % 4;
    Scalar scale =
        field_of(p, factor == A ? SCALE_A : SCALE_B, (Slot){k / SCALED_RUN * p->side + line, byte}, 8);
    term->value *= small_float_scale((uint8_t)scale.bits);
    term->doubt = MAX(term->doubt, scale.doubt);
}

/* Gives a row of A, or a column of B. */
static void read_line(const Product *p, unsigned factor, unsigned block, unsigned line, Term *terms)
{
    if (factor == A)
        block = (block >> p->cbsz << p->cbsz) + p->abid;
    for (unsigned k = 0; k < (p->is_sparse && factor == A ? p->depth / 2 : p->depth); k++) {
        Slot slot = factor_slot(p, factor, block, line, k);
        if (factor == B)
            slot.lane = patterned_lane(p->blgp, slot.lane);
        terms[k] = element_term(p, factor, &p->elements[factor], slot);
        if (p->is_scaled)
            apply_scale(p, factor, line, k, &terms[k]);
    }
}

/* A sparse A keeps two of every four elements. Two bits beside each say which it is, and so which element of
 * B's column it meets. A register has room for several sets of those, of which abid picks one. */
static void pick_partners(const Product *p, unsigned row, const Term *column, Term *partners)
{
    unsigned set_size = p->depth / 2 * p->side / LANES, set_count = 16 / set_size;
    unsigned set = immediate(p, SPARSE_CBSZ) % 4 ? 0 : immediate(p, SPARSE_ABID) % set_count;
    for (unsigned k = 0; k < p->depth / 2; k++) {
        Slot slot = factor_slot(p, A, 0, row, k);
        slot.index += set * set_size;
        Scalar index = field_of(p, INDICES, slot, 2);
        partners[k] = column[k / 2 * 4 + (unsigned)index.bits];
        partners[k].doubt = MAX(partners[k].doubt, index.doubt);
    }
}

/* ---- The product ---- */

static void multiply_block(const Product *p, unsigned block)
{
    const IrType *type = p->step->operation.type;
    const Element result = {type->bits, type->kind};
    unsigned count = p->is_sparse ? p->depth / 2 : p->depth;
    Term(*columns)[LARGEST_DEPTH] = machine_scratch(p->m, LARGEST_SIDE * sizeof *columns);
    for (unsigned column = 0; column < p->side; column++)
        read_line(p, B, block, column, columns[column]);
    for (unsigned row = 0; row < p->side; row++) {
        Term factors[LARGEST_DEPTH], partners[LARGEST_DEPTH];
        read_line(p, A, block, row, factors);
        for (unsigned column = 0; column < p->side; column++) {
            if (p->is_sparse)
                pick_partners(p, row, columns[column], partners);
            Slot slot = result_slot(p, block, row, column);
            Sum sum = sum_products(element_term(p, C, &result, slot), factors,
                                   p->is_sparse ? partners : columns[column], count);
            sum.doubt = MAX(sum.doubt, p->doubt);
            machine_place(p->m, &p->step->result, slot.lane)[slot.index] =
                type->kind == IR_TYPE_INTEGER ? settle_integer(sum, true, false)
                                              : settle_float(p->m, sum, type->kind, count);
        }
    }
}

void run_mfma(Machine *m, const Step *step)
{
    m->lane = bits_trailing_zeros(m->frame->exec);
    if (m->wave_size != LANES)
        machine_stop(m, ENDING_UNSUPPORTED, "MFMA needs a wave of 64 lanes");
    if (m->frame->exec != UINT64_MAX)
        machine_stop(m, ENDING_UNDEFINED, "MFMA runs with inactive lanes");
    Product p = {m, step};
    read_shape(&p);
    if (!p.is_sparse && !p.is_scaled)
        read_controls(&p);
    /* To LLVM, two scales that are the constant 0 mean no scaling. Others may turn out to be that constant.
     */
    if (p.is_scaled && scales_are_zero(&p)) {
        p.is_scaled = false;
        if (!step->operands[SCALE_A].constant || !step->operands[SCALE_B].constant)
            p.doubt = DOUBT_CHOICE;
    }
    for (unsigned block = 0; block < p.blocks; block++)
        multiply_block(&p, block);
}
