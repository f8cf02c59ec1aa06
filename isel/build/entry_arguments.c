/* The arguments that the hardware itself supplies: those of kernels and of pixel shaders. */
#include "isel/build/convention.h"

/* ---- Kernels. Their arguments lie in constant memory, and the first may be preloaded into SGPRs. ---- */

/* `live_ins` has the preloaded words that have been read so far, since small arguments share a word. */
static DagNode **preloaded_argument(Builder *b, const IrType *type, uint32_t offset, LiveOut **live_ins)
{
    Dag *dag = b->dag;
    Register first = kernel_first_preloaded_register(kernel_inputs(mir_symbol(b->machine)->kernel));
    uint32_t count = (uint32_t)bits_align(type->store_size, 4) / 4;
    DagNode **words = build_nodes(b, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t word = offset / 4 + i;
        if (!live_ins[word])
            live_ins[word] = build_live_in(b, (Register)(first + word));
        DagNode *whole = dag_from_live_out(dag, live_ins[word]);
        words[i] = OP32(LSHR, whole, WORD(8 * (offset % 4)));
    }
    return build_from_bits(b, type, words);
}

static bool is_preloaded(const Kernel *kernel, const IrParameter *parameter, uint32_t offset)
{
    if (parameter->attributes & IR_BYREF || ir_type_is_aggregate(parameter->type))
        return false;
    return offset + parameter->type->store_size <= 4 * kernel->preloaded_words;
}

/* A byref argument is not loaded: its value is its address. */
static DagNode **argument_in_memory(Builder *b, const IrParameter *parameter, uint32_t offset)
{
    Dag *dag = b->dag;
    DagNode *start = build_kernel_argument_pointer(b);
    DagNode *address = OP(ADD, TYPE_I64, start, INT(TYPE_I64, offset));
    if (parameter->attributes & IR_BYREF)
        return build_single(b, build_address_cast(b, parameter->type->space, SPACE_CONSTANT, address));
    return build_load(b, build_constant_access(address, 1), parameter->type);
}

void build_kernel_arguments(Builder *b)
{
    const Kernel *kernel = mir_symbol(b->machine)->kernel;
    LiveOut *live_ins[MAX_USER_SGPRS] = {0};
    ARRAY_EACH (i, b->function->parameters) {
        if (b->values[i].uses == 0)
            continue;
        const IrParameter *parameter = &b->function->parameters.items[i];
        uint32_t offset = kernel->arguments.items[i].offset;
        if (is_preloaded(kernel, parameter, offset))
            build_define_argument(b, parameter, preloaded_argument(b, parameter->type, offset, live_ins));
        else
            build_define_argument(b, parameter, argument_in_memory(b, parameter, offset));
    }
}

/* ---- Pixel shaders. Each VGPR argument or member of one is among 16 inputs, which can be left out. ---- */

enum {
    PIXEL_INPUT_COUNT = 16,
    /* Sets of them. */
    FIRST_INTERPOLATION = 0x1,
    PERSPECTIVE_INTERPOLATIONS = 0xf,
    INTERPOLATIONS = 0x7f,
    POSITION_W = 1 << 11,
    VGPRS_OF_FIRST_INTERPOLATION = 2,
};

/* The hardware needs at least one interpolation, and w needs one with perspective. */
static bool lacks_interpolation(uint32_t inputs)
{
    return !(inputs & INTERPOLATIONS) || (inputs & POSITION_W && !(inputs & PERSPECTIVE_INTERPOLATIONS));
}

/* Recursion follows the nesting of types, which the front end limits. */
static unsigned count_inputs(const IrType *type)
{
    if (!ir_type_is_aggregate(type))
        return 1;
    unsigned count = 0;
    for (uint32_t i = 0; i < type->count && type->scalar_count && count < PIXEL_INPUT_COUNT; i++)
        count += count_inputs(ir_type_member(type, i));
    return count;
}

/* An input that is *allocated* has its VGPRs, and one that is also *enabled* has a value in them. */
uint32_t build_choose_pixel_inputs(Builder *b, Places *places)
{
    enum { ALL_INPUTS = (1 << PIXEL_INPUT_COUNT) - 1 };
    uint32_t used = 0;
    unsigned count = 0;
    ARRAY_EACH (i, b->function->parameters) {
        const IrParameter *parameter = &b->function->parameters.items[i];
        if (parameter->attributes & IR_INREG || count >= PIXEL_INPUT_COUNT)
            continue;
        unsigned own = count_inputs(parameter->type);
        if (b->values[i].uses > 0)
            used |= (uint32_t)(bits_low_mask(own) << count) & ALL_INPUTS;
        count += own;
    }
    uint32_t allocated = used | b->function->pixel_inputs;
    uint32_t enabled = used;
    if (lacks_interpolation(allocated)) {
        enabled |= FIRST_INTERPOLATION;
        places->vgprs_used = VGPRS_OF_FIRST_INTERPOLATION;
    } else if (lacks_interpolation(used)) {
        enabled |= 1U << bits_trailing_zeros(allocated);
    }
    Symbol *symbol = mir_symbol(b->machine);
    symbol->pixel_inputs_enabled = enabled;
    symbol->pixel_inputs_allocated = allocated | enabled;
    return ALL_INPUTS & ~allocated;
}

static void skip_members(Builder *b, Places *places, const IrType *type, uint32_t *left_out)
{
    if (ir_type_is_aggregate(type)) {
        for (uint32_t i = 0; i < type->count && type->scalar_count; i++)
            skip_members(b, places, ir_type_member(type, i), left_out);
        return;
    }
    PartTypes parts = build_part_types(b, type);
    for (uint32_t i = 0; i < parts.count && !(*left_out & 1); i++)
        build_live_in(b, build_next_place(b, places, false).reg);
    *left_out >>= 1;
}

bool build_skip_pixel_inputs(Builder *b, Places *places, const IrType *type, uint32_t *left_out)
{
    unsigned count = MIN(count_inputs(type), PIXEL_INPUT_COUNT);
    bool is_skipped = *left_out & bits_low_mask(count);
    if (is_skipped)
        skip_members(b, places, type, left_out);
    else
        *left_out >>= count;
    return is_skipped;
}
