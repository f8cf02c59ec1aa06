/* Checking calls of the expanded intrinsics whose types no signature can describe. */
#include "ir/expanded.h"

const char *const ir_rounding_names[IR_ROUNDING_COUNT] = {
    [IR_TO_NEAREST_EVEN] = "round.tonearest", [IR_TO_NEAREST_AWAY] = "round.tonearestaway",
    [IR_TOWARD_ZERO] = "round.towardzero",    [IR_UPWARD] = "round.upward",
    [IR_DOWNWARD] = "round.downward",
};

bool ir_is_expanded(IrIntrinsic intrinsic)
{
    static const bool is_expanded[IR_INTRINSIC_COUNT] = {
#define INTRINSIC(id, ...) [IR_##id] = true,
#include "ir/intrinsics/expanded.def"
#undef INTRINSIC
    };
    return is_expanded[intrinsic];
}

bool ir_keeps_alignment(const IrValue *call)
{
    switch (call->intrinsic) {
    case IR_masked_load:
    case IR_masked_gather:
    case IR_masked_expandload:
    case IR_masked_store:
    case IR_masked_scatter:
    case IR_masked_compressstore:
    case IR_memset_pattern: return true;
    default: return false;
    }
}

/* ---- Checks ---- */

typedef struct {
    Context *c;
    const IrValue *call;
} Checker;

static void require(Checker k, bool holds, const char *rule)
{
    if (!holds)
        diag_fail(k.c, DIAG_INVALID, k.call->location, "llvm.%s %s", ir_intrinsic_name(k.call->intrinsic),
                  rule);
}

static void require_count(Checker k, uint32_t count)
{
    if (k.call->operand_count != count)
        diag_fail(k.c, DIAG_INVALID, k.call->location, "too %s arguments for llvm.%s",
                  k.call->operand_count < count ? "few" : "many", ir_intrinsic_name(k.call->intrinsic));
}

static const IrType *argument(Checker k, uint32_t index)
{
    return k.call->operands[index]->type;
}

static bool is_integer(const IrType *type, uint32_t bits)
{
    return type->kind == IR_TYPE_INTEGER && type->bits == bits;
}

static Uint128 immediate(Checker k, uint32_t index, uint32_t bits)
{
    const IrValue *value = k.call->operands[index];
    if (value->op != IR_CONSTANT || !is_integer(value->type, bits))
        diag_fail(k.c, ir_fault_of_non_literal(value), k.call->location,
                  "argument %u of llvm.%s must be a literal i%u", index + 1,
                  ir_intrinsic_name(k.call->intrinsic), bits);
    return value->bits;
}

static bool is_vector(const IrType *type)
{
    return type->kind == IR_TYPE_VECTOR;
}

static bool is_mask_for(const IrType *mask, const IrType *vector)
{
    return is_vector(mask) && is_vector(vector) && mask->count == vector->count &&
           is_integer(mask->element, 1);
}

/* Whether the first is a vector that holds the second one that many times. */
static bool is_multiple(const IrType *whole, const IrType *part, uint32_t times)
{
    return is_vector(whole) && is_vector(part) && whole->element == part->element &&
           whole->count == times * part->count;
}

/* ---- Memory ---- */

static void verify_masked(Checker k, const IrType *data, const IrType *address, const IrType *mask)
{
    IrIntrinsic intrinsic = k.call->intrinsic;
    require(k, is_mask_for(mask, data), "needs a vector, and a mask with an i1 for each element");
    const IrType *pointer = ir_type_scalar(address);
    require(k, pointer->kind == IR_TYPE_POINTER, "needs a pointer");
    if (intrinsic == IR_masked_gather || intrinsic == IR_masked_scatter)
        require(k, is_mask_for(mask, address), "needs a pointer for each element");
    else
        require(k, !is_vector(address), "needs one pointer");
    if (pointer->space == SPACE_BUFFER)
        diag_fail(k.c, DIAG_UNSUPPORTED, k.call->location,
                  "an access through a buffer descriptor; use the buffer intrinsics");
    bool is_packed = intrinsic == IR_masked_load || intrinsic == IR_masked_store;
    if (is_packed && data->element->bits % 8)
        diag_fail(k.c, DIAG_UNSUPPORTED, k.call->location, "llvm.%s of elements that are not whole bytes",
                  ir_intrinsic_name(intrinsic));
}

static void verify_masked_load(Checker k)
{
    require_count(k, 3);
    require(k, argument(k, 2) == k.call->type, "returns the type of its last argument");
    verify_masked(k, k.call->type, argument(k, 0), argument(k, 1));
}

static void verify_masked_store(Checker k)
{
    require_count(k, 3);
    require(k, k.call->type->kind == IR_TYPE_VOID, "returns nothing");
    verify_masked(k, argument(k, 0), argument(k, 1), argument(k, 2));
}

static void verify_object_size(Checker k)
{
    require_count(k, 4);
    require(k,
            k.call->type->kind == IR_TYPE_INTEGER && k.call->type->bits <= 64 &&
                argument(k, 0)->kind == IR_TYPE_POINTER,
            "takes a pointer and returns an integer of up to 64 bits");
    for (uint32_t i = 1; i < 4; i++)
        immediate(k, i, 1);
}

/* ---- Vectors ---- */

static void verify_subvector(Checker k, const IrType *whole, const IrType *part)
{
    require(k, is_vector(whole) && is_vector(part) && whole->element == part->element,
            "needs vectors of one kind of element");
    Uint128 first = immediate(k, k.call->operand_count - 1, 64);
    require(k, first % part->count == 0 && first + part->count <= whole->count,
            "needs an index within the vector that is a multiple of the part's length");
}

static void verify_splice(Checker k)
{
    const IrType *type = k.call->type;
    require_count(k, 3);
    require(k, is_vector(type) && argument(k, 0) == type && argument(k, 1) == type,
            "needs vectors of one type");
    int64_t offset = (int32_t)immediate(k, 2, 32);
    int64_t least = k.call->intrinsic == IR_vector_splice ? -(int64_t)type->count : 0;
    require(k, offset >= least && offset <= type->count, "needs an offset within the vector's length");
}

/* The name ends in the number of parts. */
static uint32_t factor_of(Checker k)
{
    const char *name = ir_intrinsic_name(k.call->intrinsic);
    return (uint32_t)(name[strlen(name) - 1] - '0');
}

static void verify_interleave(Checker k)
{
    require_count(k, factor_of(k));
    for (uint32_t i = 0; i < factor_of(k); i++)
        require(k, is_multiple(k.call->type, argument(k, i), factor_of(k)), "joins equal vectors into one");
}

static void verify_deinterleave(Checker k)
{
    const IrType *parts = k.call->type;
    require_count(k, 1);
    require(k, parts->kind == IR_TYPE_STRUCT && parts->count == factor_of(k),
            "returns a struct of its parts");
    for (uint32_t i = 0; i < parts->count; i++)
        require(k, is_multiple(argument(k, 0), parts->fields[i], parts->count),
                "splits a vector into equal ones");
}

static void verify_selection(Checker k)
{
    require_count(k, 3);
    require(k, is_mask_for(argument(k, 1), argument(k, 0)),
            "needs a vector, and a mask with an i1 for each element");
    const IrType *result = k.call->intrinsic == IR_vector_compress ? argument(k, 0) : argument(k, 0)->element;
    require(k, k.call->type == result && argument(k, 2) == result,
            "has the wrong type of result or last argument");
}

static void verify_truncation(Checker k)
{
    require_count(k, 1);
    const IrType *source = argument(k, 0);
    const IrType *from = ir_type_scalar(source);
    const IrType *to = ir_type_scalar(k.call->type);
    require(k,
            ir_type_is_float(from) && ir_type_is_float(to) && from->bits > to->bits &&
                source->count == k.call->type->count,
            "turns floats into narrower ones");
}

/* ---- Any call ---- */

void ir_verify_irregular(Context *c, const IrValue *call)
{
    Checker k = {c, call};
    switch (call->intrinsic) {
    case IR_is_constant:
        require_count(k, 1);
        require(k, is_integer(call->type, 1), "returns an i1");
        break;
    case IR_ssa_copy:
        require_count(k, 1);
        require(k, argument(k, 0) == call->type, "returns the type of its argument");
        break;
    case IR_objectsize: verify_object_size(k); break;
    case IR_fptrunc_round: verify_truncation(k); break;
    case IR_masked_load:
    case IR_masked_gather:
    case IR_masked_expandload: verify_masked_load(k); break;
    case IR_masked_store:
    case IR_masked_scatter:
    case IR_masked_compressstore: verify_masked_store(k); break;
    case IR_vector_reverse:
        require_count(k, 1);
        require(k, is_multiple(call->type, argument(k, 0), 1), "returns a vector like its argument");
        break;
    case IR_vector_extract:
        require_count(k, 2);
        verify_subvector(k, argument(k, 0), call->type);
        break;
    case IR_vector_insert:
        require_count(k, 3);
        require(k, argument(k, 0) == call->type, "returns the type of its first argument");
        verify_subvector(k, call->type, argument(k, 1));
        break;
    case IR_vector_splice:
    case IR_vector_splice_left:
    case IR_vector_splice_right: verify_splice(k); break;
    case IR_vector_interleave2:
    case IR_vector_interleave3:
    case IR_vector_interleave4:
    case IR_vector_interleave5:
    case IR_vector_interleave6:
    case IR_vector_interleave7:
    case IR_vector_interleave8: verify_interleave(k); break;
    case IR_vector_deinterleave2:
    case IR_vector_deinterleave3:
    case IR_vector_deinterleave4:
    case IR_vector_deinterleave5:
    case IR_vector_deinterleave6:
    case IR_vector_deinterleave7:
    case IR_vector_deinterleave8: verify_deinterleave(k); break;
    case IR_vector_compress:
    case IR_vector_extract_last_active: verify_selection(k); break;
    case IR_get_active_lane_mask:
        require_count(k, 2);
        require(k,
                is_mask_for(call->type, call->type) && argument(k, 0)->kind == IR_TYPE_INTEGER &&
                    argument(k, 1) == argument(k, 0),
                "takes two integers of one type, and returns a mask");
        break;
    default:
        diag_fail(c, DIAG_INTERNAL, call->location, "nothing checks the types of llvm.%s",
                  ir_intrinsic_name(call->intrinsic));
    }
}

void ir_verify_scale(Context *c, const IrValue *call)
{
    uint32_t bits = ir_type_scalar(call->type)->bits;
    Checker k = {c, call};
    switch (call->intrinsic) {
    case IR_smul_fix:
    case IR_smul_fix_sat:
    case IR_sdiv_fix:
    case IR_sdiv_fix_sat: require(k, call->operands[2]->bits < bits, "needs a scale below the width"); break;
    case IR_umul_fix:
    case IR_umul_fix_sat:
    case IR_udiv_fix:
    case IR_udiv_fix_sat:
        require(k, call->operands[2]->bits <= bits, "needs a scale of at most the width");
        break;
    default: break;
    }
}
