/* The table of intrinsics (intrinsics.def): finding a row by its name, and checking a call against the row's
 * signature. */
#include "ir/intrinsic.h"

#include "ir/expanded.h"
#include "ir/image_name.h"

#include "ir/assembly.h"
#include "ir/fat_pointer.h"
#include "ir/wmma.h"

/* The terms of a signature. A term that appears twice in one signature stands for one type. */
/* clang-format off */
typedef enum {
    END,
    F, I, J, B, P,   /* floats, two kinds of integers, i1 and pointers: all scalars, or vectors of one length */
    FV, IV, JV, E,   /* a vector of floats, two of integers, and the element of the last argument */
    N, W,            /* any scalar integer; i32 or i64 */
    S, H, D,         /* half, float or double; half or float; float or double */
    T, X,            /* any scalar or vector; i32 or float */
    TO, FROM, BASE,  /* pointers */
    K1, K16, K32,    /* immediates */
    VOID, I1, I8, I16, I32, I64, F32, P4, P8, V2I32, V4I32, V8I32, V16I16, V2F16, V16F16, V8F32,
    F16, BF16, F64, P0, P3, V2I16, V2BF16, V2F32,
    RSRC,            /* a buffer descriptor: P8 or V4I32 */
    LOADED,          /* T, or a struct of T and a status word */
    BIAS, GRADIENT, COORDINATE, TEXEL,
    FACTOR_A, FACTOR_B, SUMS, INDICES, /* of a WMMA, which ir/wmma.c checks further */
    PAIR,            /* the result is a struct of the next two terms */
    IRREGULAR,       /* stands for a whole signature, which ir/expanded.c checks */
    ADDRESS,         /* an image's address arguments, which depend on its dimension and variant */
    /* Each of the rest is one type, so there is no choice to remember. */
    V4F16, V8F16, V32F16, V8BF16, V16BF16, V32BF16, V4F32, V16F32, V32F32, V4F64,
    V4I16, V8I16, V6I32, V16I32, V32I32,
} Term;

enum {
    INTEGERS = 1 << IR_TYPE_INTEGER, POINTERS = 1 << IR_TYPE_POINTER,
    HALVES = 1 << IR_TYPE_HALF, SINGLES = 1 << IR_TYPE_FLOAT, DOUBLES = 1 << IR_TYPE_DOUBLE,
    BFLOATS = 1 << IR_TYPE_BFLOAT, FLOATS = HALVES | SINGLES | DOUBLES | BFLOATS,
};
enum { NO_VECTOR = 0, COMMON_LENGTH = -1, ANY_VECTOR = -2, ANY_SHAPE = -3 };

static const struct {
    uint8_t kinds;  /* a set of IrTypeKinds, for the scalar */
    uint8_t widths; /* a set of powers of two; 0 for any width */
    int8_t length;
    bool partial;   /* LLVM takes other types here too */
} terms[] = {
    [F] = {FLOATS, 0, COMMON_LENGTH},       [I] = {INTEGERS, 0, COMMON_LENGTH},
    [J] = {INTEGERS, 0, COMMON_LENGTH, true},
    [B] = {INTEGERS, 1, COMMON_LENGTH},
    [P] = {POINTERS, 32 | 64, COMMON_LENGTH, true},
    [FV] = {FLOATS, 0, ANY_VECTOR},         [IV] = {INTEGERS, 0, ANY_VECTOR},
    [N] = {INTEGERS, 0, NO_VECTOR, true},      [W] = {INTEGERS, 32 | 64, NO_VECTOR, true},
    [S] = {HALVES | SINGLES | DOUBLES, 0, NO_VECTOR, true},
    [H] = {HALVES | SINGLES, 0, NO_VECTOR, true},
    [D] = {SINGLES | DOUBLES, 0, NO_VECTOR, true},
    [T] = {INTEGERS | FLOATS | POINTERS, 0, ANY_SHAPE, true},
    [X] = {INTEGERS | SINGLES, 32, NO_VECTOR, true},
    [TO] = {POINTERS, 32 | 64, NO_VECTOR, true},
    [FROM] = {POINTERS, 32 | 64, NO_VECTOR, true},
    [BASE] = {POINTERS, 64, NO_VECTOR, true},
    [K1] = {INTEGERS, 1},                   [K32] = {INTEGERS, 32},
    [K16] = {INTEGERS, 16},
    [VOID] = {1 << IR_TYPE_VOID},           [F32] = {SINGLES, 0, NO_VECTOR, true},
    [I1] = {INTEGERS, 1},                   [I8] = {INTEGERS, 8},
    [I16] = {INTEGERS, 16},                 [I32] = {INTEGERS, 32},
    [I64] = {INTEGERS, 64},                 [P8] = {POINTERS, 128, NO_VECTOR, true},
    [V2I32] = {INTEGERS, 32, 2, true},      [V4I32] = {INTEGERS, 32, 4, true},
    [V8I32] = {INTEGERS, 32, 8, true},      [V16I16] = {INTEGERS, 16, 16, true},
    [V2F16] = {HALVES, 0, 2, true},         [V16F16] = {HALVES, 0, 16, true},
    [V8F32] = {SINGLES, 0, 8, true},        [TEXEL] = {INTEGERS, 16 | 32, NO_VECTOR, true},
    [F16] = {HALVES},                       [BF16] = {BFLOATS},
    [F64] = {DOUBLES, 0, NO_VECTOR, true},  [V2I16] = {INTEGERS, 16, 2},
    [V2BF16] = {BFLOATS, 0, 2},             [V2F32] = {SINGLES, 0, 2},
    [BIAS] = {HALVES | SINGLES, 0, NO_VECTOR, true},
    [GRADIENT] = {HALVES | SINGLES, 0, NO_VECTOR, true},
    [COORDINATE] = {HALVES | SINGLES, 0, NO_VECTOR, true},
    [FACTOR_A] = {INTEGERS | FLOATS, 0, ANY_SHAPE}, [SUMS] = {INTEGERS | FLOATS, 0, ANY_VECTOR},
    [FACTOR_B] = {INTEGERS | FLOATS, 0, ANY_SHAPE}, [INDICES] = {INTEGERS, 8 | 16 | 32, NO_VECTOR, true},
    [JV] = {INTEGERS, 0, ANY_VECTOR},       [V4F64] = {DOUBLES, 0, 4},
    [V4F16] = {HALVES, 0, 4},               [V8F16] = {HALVES, 0, 8},       [V32F16] = {HALVES, 0, 32},
    [V8BF16] = {BFLOATS, 0, 8},             [V16BF16] = {BFLOATS, 0, 16},   [V32BF16] = {BFLOATS, 0, 32},
    [V4F32] = {SINGLES, 0, 4},              [V16F32] = {SINGLES, 0, 16},    [V32F32] = {SINGLES, 0, 32},
    [V4I16] = {INTEGERS, 16, 4},            [V8I16] = {INTEGERS, 16, 8},
    [V6I32] = {INTEGERS, 32, 6},            [V16I32] = {INTEGERS, 32, 16},  [V32I32] = {INTEGERS, 32, 32},
};

enum {
    PURE = 0,
    READS = IR_INTRINSIC_READS,
    WRITES = IR_INTRINSIC_WRITES | IR_INTRINSIC_EFFECTS,
    EFFECTS = IR_INTRINSIC_EFFECTS,
    CONVERGENT = IR_INTRINSIC_CONVERGENT,
    DIVERGENT = IR_INTRINSIC_DIVERGENT,
    UNIFORM = IR_INTRINSIC_UNIFORM,
    UPDATES = READS | WRITES | DIVERGENT,
};

enum { MUST_BE_SCALAR = 0x80 }; /* a mark on a term */

static const struct {
    char name[48];
    uint8_t properties;
    uint8_t signature[12];
} intrinsics[] = {
#define TERMS(...) {__VA_ARGS__}
#define SCALAR(term) (MUST_BE_SCALAR | (term))
#define INTRINSIC(id, name, properties, signature, ...) [IR_##id] = {name, properties, TERMS signature},
#include "ir/intrinsics.def"
#undef INTRINSIC
};

static const struct {
    const char *name;
    IrIntrinsic intrinsic;
} aliases[] = {
    {"memcpy.inline",                         IR_memcpy},
    {"memset.inline",                         IR_memset},
    {"allow.runtime.check",                   IR_allow_ubsan_check},
    {"experimental.stepvector",               IR_stepvector},
    {"experimental.vector.reverse",           IR_vector_reverse},
    {"experimental.vector.extract",           IR_vector_extract},
    {"experimental.vector.insert",            IR_vector_insert},
    {"experimental.vector.splice",            IR_vector_splice},
    {"experimental.vector.interleave2",       IR_vector_interleave2},
    {"experimental.vector.deinterleave2",     IR_vector_deinterleave2},
    {"amdgcn.ldexp",                          IR_ldexp},
};

/* By IrImageDimension. */
static const struct {
    uint8_t coordinates, gradients;
} dimensions[] = {{1, 2}, {2, 4}, {3, 6}, {3, 4}, {2, 2}, {3, 4}, {3, 0}, {4, 0}};
/* clang-format on */

unsigned ir_intrinsic_properties(IrIntrinsic intrinsic)
{
    return intrinsics[intrinsic].properties;
}

const char *ir_intrinsic_name(IrIntrinsic intrinsic)
{
    return intrinsics[intrinsic].name;
}

bool ir_intrinsic_accesses_image(IrIntrinsic intrinsic)
{
    return strchr((const char *)intrinsics[intrinsic].signature, ADDRESS);
}

static Term term_of(uint8_t marked)
{
    return (Term)(marked & ~MUST_BE_SCALAR);
}

/* The argument that is a buffer's descriptor in either of its two types, or -1. */
static int descriptor_argument(IrIntrinsic intrinsic)
{
    const uint8_t *arguments = intrinsics[intrinsic].signature + 1;
    for (int i = 0; arguments[i] != END; i++)
        if (term_of(arguments[i]) == RSRC)
            return i;
    return -1;
}

bool ir_intrinsic_accesses_buffer(IrIntrinsic intrinsic)
{
    return intrinsic == IR_amdgcn_s_buffer_load || descriptor_argument(intrinsic) >= 0;
}

uint32_t ir_scalar_arguments(const IrValue *call)
{
    /* An image's address takes a varying number of arguments, so they are counted from the last. */
    const uint8_t *signature = intrinsics[call->intrinsic].signature;
    const uint8_t *term = signature + strlen((const char *)signature);
    uint32_t set = 0;
    for (uint32_t i = call->operand_count; i-- > 0;) {
        term--;
        if (*term == ADDRESS)
            break;
        if (*term & MUST_BE_SCALAR)
            set |= UINT32_C(1) << i;
    }
    return set;
}

/* ---- Names ---- */

/* What follows a known name must be types, or llvm.amdgcn.rsq.clamp would be read as llvm.amdgcn.rsq. */
static bool only_type_suffixes(String rest)
{
    while (rest.length) {
        if (ir_take_name_parts(&rest, ".half") || ir_take_name_parts(&rest, ".bfloat") ||
            ir_take_name_parts(&rest, ".float") || ir_take_name_parts(&rest, ".double") ||
            ir_take_name_parts(&rest, ".bf16"))
            continue;
        bool sized = rest.length > 2 && rest.bytes[1] && strchr("ifvpa", rest.bytes[1]) &&
                     rest.bytes[2] >= '0' && rest.bytes[2] <= '9';
        if (!sized && !string_starts_with(rest, STRING(".sl_")))
            return false;
        do
            rest = (String){rest.bytes + 1, rest.length - 1};
        while (rest.length && rest.bytes[0] != '.');
    }
    return true;
}

static bool is_named(String name, const char *spelling, IrIntrinsic intrinsic, IrIntrinsicName *found)
{
    *found = (IrIntrinsicName){intrinsic};
    if (ir_intrinsic_accesses_image(intrinsic))
        return ir_take_image_name(&name, found) && only_type_suffixes(name);
    return ir_take_name_parts(&name, spelling) && only_type_suffixes(name);
}

/* A buffer intrinsic has a second name, for a descriptor that is a pointer: raw.buffer.load is then
 * raw.ptr.buffer.load. This is how many bytes come before the ".ptr". */
static size_t length_before_ptr(const char *spelling)
{
    return (size_t)(strchr(spelling + strlen("amdgcn."), '.') - spelling);
}

static bool is_named_with_ptr(String name, IrIntrinsic intrinsic, IrIntrinsicName *found)
{
    if (descriptor_argument(intrinsic) < 0)
        return false;
    const char *spelling = intrinsics[intrinsic].name;
    size_t before = length_before_ptr(spelling);
    if (!string_starts_with(name, (String){spelling, before}))
        return false;
    String rest = {name.bytes + before, name.length - before};
    return ir_take_name_parts(&rest, ".ptr") && is_named(rest, spelling + before, intrinsic, found);
}

/* A quick look at the first byte, and at the first after "amdgcn.". */
static bool could_be_named(String name, const char *spelling)
{
    enum { SECOND = sizeof "amdgcn." - 1 };
    return name.length && name.bytes[0] == spelling[0] &&
           (!spelling[SECOND] || (name.length > SECOND && name.bytes[SECOND] == spelling[SECOND]));
}

/* amdgcn.fdot2.f16.f16 has a row of its own, and is not amdgcn.fdot2 with two type suffixes. So has
 * amdgcn.interp.p1.f16. */
static bool is_name_of_longer_row(String name, IrIntrinsic intrinsic)
{
    const char *spelling = intrinsics[intrinsic].name;
    String rest = name;
    if (!ir_take_name_parts(&rest, spelling) || !rest.length)
        return false;
    return intrinsic == IR_amdgcn_fdot2 ||
           (strstr(spelling, ".interp.") && string_equal(rest, STRING(".f16")));
}

bool ir_find_intrinsic(String name, IrIntrinsicName *found)
{
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (could_be_named(name, intrinsics[i].name) &&
            is_named(name, intrinsics[i].name, (IrIntrinsic)i, found) &&
            !is_name_of_longer_row(name, (IrIntrinsic)i))
            return true;
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (is_named(name, aliases[i].name, aliases[i].intrinsic, found))
            return true;
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (is_named_with_ptr(name, (IrIntrinsic)i, found))
            return true;
    return false;
}

void ir_print_intrinsic_name(Text *out, const IrValue *call)
{
    const char *name = intrinsics[call->intrinsic].name;
    text_put(out, "llvm.");
    int descriptor = descriptor_argument(call->intrinsic);
    bool has_descriptor = descriptor >= 0 && (uint32_t)descriptor < call->operand_count;
    if (has_descriptor && call->operands[descriptor]->type->kind == IR_TYPE_POINTER) {
        size_t before = length_before_ptr(name);
        text_format(out, "%.*s.ptr", (int)before, name);
        name += before;
    }
    if (ir_intrinsic_accesses_image(call->intrinsic))
        ir_print_image_name(out, call);
    else
        text_put(out, name);
}

/* ---- Signatures ---- */

typedef struct {
    Context *c;
    const IrValue *call;
    uint32_t next;   /* argument */
    int64_t length;  /* that the COMMON_LENGTH terms share; negative until one is seen */
    uint64_t is_set; /* which of `bound` are */
    const IrType *bound[PAIR];
} Matcher;

static bool fits_shape(Matcher *m, int length, const IrType *type)
{
    uint32_t count = type->kind == IR_TYPE_VECTOR ? type->count : 0;
    switch (length) {
    case ANY_SHAPE: return true;
    case ANY_VECTOR: return count > 0;
    case COMMON_LENGTH:
        if (m->length < 0)
            m->length = count;
        return m->length == count;
    default: return count == (uint32_t)length;
    }
}

/* Replaces a term that offers a choice by the one that the type has chosen. */
static Term choose_term(Term term, const IrType **type)
{
    const IrType *given = *type;
    if (term == LOADED && given->kind == IR_TYPE_STRUCT && given->count == 2 &&
        given->fields[1]->kind == IR_TYPE_INTEGER && given->fields[1]->bits == 32)
        *type = given->fields[0];
    if (term == RSRC)
        return given->kind == IR_TYPE_POINTER ? P8 : V4I32;
    return term == LOADED ? T : term;
}

static bool points_into(const IrType *type, AddressSpace space)
{
    return type->kind == IR_TYPE_POINTER && type->space == space;
}

/* The few intrinsics that LLVM lowers for a buffer fat pointer. */
static bool takes_fat_pointer(const IrValue *call, Term term)
{
    if (ir_is_memory_intrinsic(call) || ir_is_expanded(call->intrinsic))
        return term == TO || term == FROM;
    if (call->intrinsic == IR_amdgcn_load_to_lds)
        return term == FROM;
    if (call->intrinsic == IR_amdgcn_make_buffer_rsrc)
        return term == P8;
    return call->intrinsic == IR_ptrmask && term == P;
}

static bool fits(Matcher *m, Term term, const IrType *type)
{
    const IrValue *call = m->call;
    if (term == E)
        return call->operand_count && type == call->operands[call->operand_count - 1]->type->element;
    if (term == P0)
        return points_into(type, SPACE_FLAT);
    if (term == P3)
        return points_into(type, SPACE_LDS);
    if (term == P4)
        return points_into(type, SPACE_CONSTANT);
    if (ir_type_is_fat(type))
        return takes_fat_pointer(call, term) && fits_shape(m, terms[term].length, type);
    const IrType *scalar = ir_type_scalar(type);
    return (terms[term].kinds >> scalar->kind & 1) && fits_shape(m, terms[term].length, type) &&
           (!terms[term].widths ||
            (bits_is_power_of_two(scalar->bits) && (terms[term].widths & scalar->bits)));
}

static void match_type(Matcher *m, Term term, const IrType *type)
{
    term = choose_term(term, &type);
    bool is_remembered = term < PAIR;
    bool is_set = is_remembered && m->is_set >> term & 1;
    if (is_set ? m->bound[term] == type : fits(m, term, type)) {
        if (is_remembered) {
            m->is_set |= UINT64_C(1) << term;
            m->bound[term] = type;
        }
        return;
    }
    DiagnosticKind kind = terms[term].partial && !is_set ? DIAG_UNSUPPORTED : DIAG_INVALID;
    const char *name = intrinsics[m->call->intrinsic].name;
    if (m->next == 0)
        diag_fail(m->c, kind, m->call->location, "llvm.%s does not return %s", name,
                  ir_type_text(m->c, type));
    diag_fail(m->c, kind, m->call->location, "llvm.%s does not take %s as argument %u here", name,
              ir_type_text(m->c, type), m->next);
}

static void match_arguments(Matcher *m, Term term, unsigned count)
{
    const IrValue *call = m->call;
    for (unsigned i = 0; i < count; i++) {
        if (m->next == call->operand_count)
            diag_fail(m->c, DIAG_INVALID, call->location, "too few arguments for llvm.%s",
                      intrinsics[call->intrinsic].name);
        const IrValue *argument = call->operands[m->next++];
        match_type(m, term, argument->type);
        if ((term == K1 || term == K16 || term == K32) && argument->op != IR_CONSTANT)
            diag_fail(m->c, ir_fault_of_non_literal(argument), call->location,
                      "argument %u of llvm.%s must be a literal integer", m->next,
                      intrinsics[call->intrinsic].name);
    }
}

static void match_image_address(Matcher *m)
{
    unsigned variant = m->call->image.variant;
    unsigned dimension = m->call->image.dimension;
    if (variant & IR_IMAGE_OFFSET)
        match_arguments(m, I32, 1);
    if (variant & IR_IMAGE_BIAS)
        match_arguments(m, BIAS, 1);
    if (variant & IR_IMAGE_COMPARE)
        match_arguments(m, F32, 1);
    if (variant & IR_IMAGE_GRADIENT)
        match_arguments(m, GRADIENT, dimensions[dimension].gradients);
    Term coordinate = ir_image_has_sampler(m->call) ? COORDINATE : TEXEL;
    bool has_only_level = m->call->intrinsic == IR_amdgcn_image_getresinfo;
    match_arguments(m, coordinate, has_only_level ? 1 : dimensions[dimension].coordinates);
    if (variant & (IR_IMAGE_LEVEL | IR_IMAGE_CLAMP))
        match_arguments(m, coordinate, 1);
}

/* The rules on widths that a signature cannot state. */
static bool has_valid_widths(const IrValue *call)
{
    uint32_t bits = ir_type_scalar(call->type)->bits;
    switch (call->intrinsic) {
    case IR_bswap: return bits % 16 == 0;
    case IR_scmp:
    case IR_ucmp: return bits >= 2;
    case IR_ptrmask:
        return ir_index_bits(ir_type_scalar(call->type)) == ir_type_scalar(call->operands[1]->type)->bits;
    default: return true;
    }
}

void ir_verify_intrinsic(Context *c, const IrValue *call)
{
    if (ir_is_assembly(call)) {
        ir_verify_assembly(c, call);
        return;
    }
    Matcher m;
    m.c = c;
    m.call = call;
    m.next = 0;
    m.length = -1;
    m.is_set = 0;
    const char *name = intrinsics[call->intrinsic].name;
    const uint8_t *term = intrinsics[call->intrinsic].signature;
    if (*term == IRREGULAR) {
        ir_verify_irregular(c, call);
        return;
    }
    if (*term != PAIR) {
        match_type(&m, *term++, call->type);
    } else if (call->type->kind == IR_TYPE_STRUCT && call->type->count == 2) {
        match_type(&m, term[1], call->type->fields[0]);
        match_type(&m, term[2], call->type->fields[1]);
        term += 3;
    } else {
        diag_fail(c, DIAG_INVALID, call->location, "llvm.%s returns a struct of two fields", name);
    }
    for (; *term != END; term++) {
        if (*term == ADDRESS)
            match_image_address(&m);
        else
            match_arguments(&m, term_of(*term), 1);
    }
    if (m.next < call->operand_count)
        diag_fail(c, DIAG_INVALID, call->location, "too many arguments for llvm.%s", name);
    ir_verify_scale(c, call);
    if (m.is_set >> SUMS & 1)
        ir_wmma_layout(c, call);
    if (!has_valid_widths(call))
        diag_fail(c, DIAG_INVALID, call->location, "llvm.%s is not defined for integers of this width", name);
}
