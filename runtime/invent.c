/* Invents inputs. Every value is a hash of the seed and of where it goes, so none depends on the order in
 * which they are asked for. */
#include "runtime/invent.h"

#include "runtime/float_bits.h"
#include "runtime/interpreter/buffer_descriptor.h"

typedef enum {
    STYLE_MIXED,   /* edge values, small ones and any bits, side by side */
    STYLE_PLAIN,   /* any integer, and floats of ordinary size */
    STYLE_SMALL,   /* from 1 to about 40 */
    STYLE_TINY,    /* from 0 to 3: any vector has such an element, and loops end */
    STYLE_ALIGNED, /* small multiples of 16, for byte offsets */
} Style;

typedef enum { LANES_ALL, LANES_SOME, LANES_ONE } Lanes;

/* What each attempt is like, in turn. A lone lane cannot race, and seldom meets undefined behaviour. */
typedef struct {
    Style style;
    Lanes lanes;
    bool strays;       /* some arguments have another style */
    uint16_t skew;     /* is added to pointer arguments, for code that expects them odd, or very round */
    AddressSpace flat; /* where a function's flat pointers lead, if not to global memory */
} Attempt;

/* clang-format off */
static const Attempt attempts[INVENTED_KINDS] = {
    {STYLE_MIXED,   LANES_SOME, true},
    {STYLE_PLAIN,   LANES_ALL,  true},
    {STYLE_SMALL,   LANES_SOME},
    {STYLE_MIXED,   LANES_ONE},
    {STYLE_TINY,    LANES_ALL},
    {STYLE_MIXED,   LANES_ALL},
    {STYLE_SMALL,   LANES_ONE,  true, .skew = 1},
    {STYLE_ALIGNED, LANES_SOME, .skew = 256},
    {STYLE_PLAIN,   LANES_ONE},
    {STYLE_TINY,    LANES_ONE},
    {STYLE_ALIGNED, LANES_ONE,  .skew = 256},
    {STYLE_ALIGNED, LANES_ONE,  .skew = 2},
    {STYLE_ALIGNED, LANES_ONE,  .skew = 3},
    {STYLE_SMALL,   LANES_SOME, .flat = SPACE_LDS},
    {STYLE_SMALL,   LANES_SOME, .flat = SPACE_PRIVATE},
};
/* clang-format on */

/* Each format meets each of its four modes, with the other format's alike and not. */
static const uint8_t caller_modes[] = {0x0, 0xf, 0x1, 0x6, 0xb, 0xc, 0x3, 0xa};

enum {
    REGION_COUNT = 240,
    ARGUMENT_REGIONS = 120,
    LANE_SPACING = 4096,
    EXTERN_LDS = 1024,
    BUFFER_WORDS = 1024
};
#define FIRST_REGION UINT64_C(0x0000100000000000)

typedef struct {
    uint64_t seed;
    const Attempt *attempt;
    bool has_buffers, is_gfx9;
    const IrValue *image_call; /* if descriptors must have its dimension */
} Inventor;

/* ---- Scalars ---- */

static Uint128 edge_integer(uint64_t random, unsigned width)
{
    static const uint8_t places[] = {0, 0, 1, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 63, 64};
    unsigned place = random % 4 == 0   ? width - 1
                     : random % 4 == 1 ? (random >> 8) % width
                                       : places[random >> 8 & 15];
    Uint128 bits = ((Uint128)1 << place % width) + (random >> 16 & 3) - 2 + (random >> 18 & 1);
    return random >> 20 & 3 ? bits : -bits;
}

static Uint128 invent_integer(uint64_t random, Style style, unsigned width)
{
    Uint128 any = (Uint128)memory_hash(1, random) << 64 | memory_hash(2, random);
    uint64_t rest = random >> 8;
    switch (style) {
    case STYLE_SMALL: return width == 1 ? rest : 1 + rest % (rest >> 40 & 1 ? 40 : 7);
    case STYLE_TINY: return rest % 4;
    case STYLE_ALIGNED: return width <= 4 ? rest : rest % 8 * 16;
    case STYLE_PLAIN: return any;
    default: break;
    }
    switch (random % 8) {
    case 0:
    case 1: return any;
    case 2: return any & wide_mask(1 + rest % width);
    case 3: return (Uint128)(rest % 80) - 16;
    case 4: return rest % 3;
    default: return edge_integer(rest, width);
    }
}

static uint64_t edge_float(uint64_t random, IrTypeKind format)
{
    const FloatFormat *limits = &float_formats[format];
    const double edges[] = {0,
                            0,
                            1,
                            0.5,
                            1.5,
                            2.5,
                            255,
                            65504,
                            0x1p15,
                            0x1p23,
                            0x1p24,
                            0x1p31,
                            0x1p32,
                            0x1p52,
                            0x1p63,
                            0x1p64,
                            NAN,
                            INFINITY,
                            limits->largest,
                            limits->smallest_normal};
    uint64_t bits = float_round(format, edges[random % COUNT_OF(edges)]);
    unsigned step = random >> 16 & 7; /* to a neighbour: so denormals and signalling NaNs come too */
    return (bits + (step == 0) - (step == 1 && bits)) | (uint64_t)(random >> 20 & 3 ? 0 : 1)
                                                            << (limits->width - 1);
}

static uint64_t invent_float(uint64_t random, Style style, IrTypeKind format)
{
    uint64_t rest = memory_hash(3, random);
    double fraction = (double)(int64_t)rest * 0x1p-63;
    if (style == STYLE_TINY || style == STYLE_ALIGNED)
        return float_round(format, (double)(rest % 4));
    if (style == STYLE_SMALL)
        return float_round(format,
                           rest % 2 ? 0.25 * (double)(1 + rest / 2 % 40) : 0.125 + 8 * fabs(fraction));
    switch (style == STYLE_PLAIN ? 0 : random % 8) {
    case 0:
    case 1:
    case 2: return float_round(format, ldexp(fraction, (int)(random >> 8 & 7) - 1));
    case 3: return float_round(format, 0.5 * ((double)(rest % 33) - 16));
    case 4: return rest;
    default: return edge_float(rest, format);
    }
}

/* Global regions start just under a multiple of 2^32, so that a lost carry shows. */
static uint64_t region_start(AddressSpace space, uint64_t region)
{
    return space == SPACE_LDS || space == SPACE_PRIVATE ? (region + 1) << 22
                                                        : FIRST_REGION + (region << 38) - 256;
}

static Uint128 invent_descriptor(const Inventor *inventor, uint64_t random, uint64_t address)
{
    uint32_t records = random % 4 ? UINT32_MAX / 2 : 16 * (random >> 8 & 7);
    return buffer_view_encode(address, (uint32_t)(random >> 16 & 3) * 8, records, inventor->is_gfx9);
}

/* `place` says where the value's pointers lead: to a region, and an offset in it. */
typedef struct {
    uint64_t region, offset;
    AddressSpace flat;
} PointerPlace;

static void invent_value(const Inventor *inventor, Style style, const IrType *type, uint64_t key,
                         PointerPlace place, Scalar *leaves)
{
    bool is_descriptor = inventor->has_buffers && type->kind == IR_TYPE_VECTOR && type->count == 4 &&
                         type->element->kind == IR_TYPE_INTEGER && type->element->bits == 32;
    for (uint64_t i = 0; i < type->leaf_count; i++) {
        const IrType *leaf = leaf_type(type, i);
        uint64_t random =
            memory_hash(inventor->seed, key + (is_descriptor ? 0 : i * UINT64_C(0x100000001b3)));
        Uint128 bits;
        if (is_descriptor || (leaf->kind == IR_TYPE_POINTER && leaf->space == SPACE_BUFFER))
            bits = invent_descriptor(inventor, random,
                                     region_start(SPACE_GLOBAL, place.region) + place.offset) >>
                   32 * i * is_descriptor;
        else if (leaf->kind == IR_TYPE_POINTER && leaf->space == SPACE_FLAT && place.flat)
            bits = (place.flat == SPACE_LDS ? SHARED_APERTURE : PRIVATE_APERTURE) +
                   region_start(place.flat, place.region) + place.offset;
        else if (leaf->kind == IR_TYPE_POINTER)
            bits = region_start(leaf->space, place.region) + place.offset + i % 16 * 256;
        else if (ir_type_is_float(leaf))
            bits = invent_float(random, style, leaf->kind);
        else
            bits = invent_integer(random, style, leaf->bits);
        if (inventor->image_call && type->kind == IR_TYPE_VECTOR && type->count == 8 && i == 3)
            bits = (bits & bits_low_mask(28)) | (8u | inventor->image_call->image.dimension) << 28;
        leaves[i] = scalar_exact(bits & wide_mask(leaf->bits));
    }
}

static void invent_loaded(void *state, const IrType *type, uint64_t address, Scalar *leaves)
{
    const Inventor *inventor = state;
    uint64_t random = memory_hash(inventor->seed, address);
    PointerPlace place = {ARGUMENT_REGIONS + random % (REGION_COUNT - ARGUMENT_REGIONS),
                          (random >> 32) % 512 * LANE_SPACING};
    invent_value(inventor, inventor->attempt->style, type, address, place, leaves);
}

/* ---- Trials ---- */

/* Half of them hold small integers, and the others floats. */
static void invent_buffer(const Inventor *inventor, Trial *trial, uint32_t index)
{
    uint32_t words[BUFFER_WORDS];
    uint64_t key = memory_hash(inventor->seed, index);
    for (unsigned i = 0; i < BUFFER_WORDS; i++)
        words[i] =
            (uint32_t)(key % 2 ? invent_integer(memory_hash(key, i), STYLE_SMALL, 32)
                               : invent_float(memory_hash(key, i), inventor->attempt->style, IR_TYPE_FLOAT));
    trial_add_buffer(trial, index, (ScalarKind){32}, words, sizeof words);
}

static void invent_argument(const Inventor *inventor, Trial *trial, uint32_t index)
{
    const IrParameter *parameter = &trial->function->parameters.items[index];
    Argument *argument = &trial->arguments[index];
    uint64_t random = memory_hash(inventor->seed, ~(uint64_t)index), leaves = argument->type->leaf_count;
    if (!trial->invent && argument->type->kind == IR_TYPE_POINTER && argument->type->space != SPACE_BUFFER) {
        invent_buffer(inventor, trial, index);
        return;
    }
    Style style = inventor->attempt->strays && random % 4 == 0 ? STYLE_SMALL : inventor->attempt->style;
    argument->per_lane = trial->function->convention != CONVENTION_KERNEL &&
                         !(parameter->attributes & IR_INREG) && trial->exec & (trial->exec - 1) &&
                         (random >> 8) % 8;
    uint64_t skew = parameter->align > 256 ? 256
                    : parameter->pointee   ? 0
                                           : bits_align(inventor->attempt->skew, MAX(parameter->align, 1));
    AddressSpace flat =
        trial->function->convention == CONVENTION_KERNEL ? SPACE_FLAT : inventor->attempt->flat;
    if (argument->per_lane)
        argument->values = ARENA_ARRAY(trial->memory.arena, Scalar, trial->wave_size * leaves);
    EACH_BIT (lane, argument->per_lane ? trial->exec : 1) {
        /* Each lane has its own scratch already. */
        bool is_private = argument->type->kind == IR_TYPE_POINTER && argument->type->space == SPACE_PRIVATE;
        PointerPlace place = {index % ARGUMENT_REGIONS, lane * (is_private ? 256 : LANE_SPACING) + skew,
                              flat};
        invent_value(inventor, style, argument->type, (uint64_t)index << 48 | (uint64_t)lane << 56, place,
                     argument->values + lane * leaves);
    }
}

static uint64_t invent_exec(uint64_t random, Lanes lanes, unsigned count)
{
    uint64_t all = bits_low_mask(count), one = UINT64_C(1) << memory_hash(4, random) % count;
    if (lanes != LANES_SOME)
        return lanes == LANES_ALL ? all : one;
    return (random & (random % 3 ? memory_hash(5, random) : UINT64_MAX) & all) | one;
}

/* Work-items that cannot tell themselves apart would only race, so a launch spans the axes whose ids are
 * read. */
static void invent_launch(const Subject *subject, Trial *trial, uint64_t random, Lanes lanes)
{
    const IrFunction *function = trial->function;
    const bool *uses = subject->uses;
    uint32_t wave = trial->wave_size, *group = trial->launch.group;
    bool is_kernel = function->convention == CONVENTION_KERNEL;
    uint32_t items = !is_kernel           ? wave
                     : lanes == LANES_ONE ? 1
                     : lanes == LANES_ALL ? wave << random % 2
                                          : 2 + random % (wave + wave / 4);
    if (is_kernel && lanes == LANES_SOME && !uses[IR_amdgcn_workitem_id_x] && !uses[IR_amdgcn_mbcnt_lo])
        items = 1 + random % 2 * 3;
    items = MIN(items, function->max_group_size);
    for (unsigned axis = 2; axis; axis--) {
        group[axis] = uses[IR_amdgcn_workitem_id_x + axis] && items >= 4 ? 4 / axis : 1;
        items /= group[axis];
    }
    group[0] = items;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (function->required_group_size[0])
            group[axis] = function->required_group_size[axis];
        bool twice =
            lanes != LANES_ONE && uses[IR_amdgcn_workgroup_id_x + axis] && (random >> (8 + 2 * axis)) % 4;
        trial->launch.grid[axis] = group[axis] << twice;
    }
    if (!is_kernel)
        trial->exec = invent_exec(random, lanes, MIN(wave, group[0] * group[1] * group[2]));
}

Trial *trial_invent(const Subject *subject, Arena *arena, const IrFunction *function, uint64_t seed,
                    unsigned attempt)
{
    unsigned row = attempt % COUNT_OF(attempts);
    Inventor *inventor = ARENA_NEW(arena, Inventor);
    *inventor = (Inventor){(uint32_t)memory_hash(seed, attempt), &attempts[row],
                           .is_gfx9 = subject->target.generation == GENERATION_GFX9};
    for (unsigned intrinsic = IR_amdgcn_s_buffer_load; intrinsic <= IR_amdgcn_struct_buffer_store_format;
         intrinsic++)
        inventor->has_buffers |= subject->uses[intrinsic];
    inventor->image_call = inventor->is_gfx9 ? subject->image_call : NULL;

    Trial *trial = trial_new(subject, arena, function);
    trial->seed = trial->memory.seed = inventor->seed;
    trial->is_invented = true;
    trial->caller_flushes = caller_modes[attempt % COUNT_OF(caller_modes)];
    if (!subject->native) { /* host code can follow only pointers to real buffers */
        trial->memory.invent = memory_hash_word;
        trial->invent = invent_loaded;
        trial->invent_state = inventor;
    }
    ARRAY_EACH (i, subject->module->globals)
        if (subject->module->globals.items[i]->space == SPACE_LDS &&
            !subject->module->globals.items[i]->type->size)
            trial->extern_lds = EXTERN_LDS;
    invent_launch(subject, trial, memory_hash(inventor->seed, 0), attempts[row].lanes);
    ARRAY_EACH (i, function->parameters)
        invent_argument(inventor, trial, i);
    trial_finish(subject, trial);
    return trial;
}
