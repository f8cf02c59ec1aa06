/* Invents inputs. Every value is a hash of the seed and of where it goes, so none depends on the order in
 * which they are asked for. */
#include "runtime/invent.h"

#include "runtime/float_bits.h"
#include "runtime/interpreter/buffer_descriptor.h"
#include "runtime/promise.h"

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
    EXTERN_LDS = 8192,
    MAX_PINNED_LOADS = 512, /* so that a loop that waits for another value ends */
    MAX_PINNED_GROUPS = 64,
    BUFFER_WORDS = 1024
};
#define FIRST_REGION UINT64_C(0x0000100000000000)

typedef struct {
    uint64_t seed;
    const Attempt *attempt;
    bool has_buffers, is_gfx9;
    const IrValue *image_call; /* if descriptors must have its dimension */
    const Reach *reach;
    const Pin *pins;
    uint32_t pin_count, pinned_loads;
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

/* One of the IR's own constants, or a neighbour. False if it has none of that kind. */
static bool borrow_constant(const Reach *reach, uint64_t random, const IrType *type, Uint128 *bits)
{
    static const GoalKind sides[4] = {GOAL_EQUAL, GOAL_EQUAL, GOAL_JUST_BELOW, GOAL_JUST_ABOVE};
    uint64_t choice = memory_hash(6, random);
    if (ir_type_is_float(type) && reach->floats.count)
        *bits = float_round(type->kind, reach->floats.items[choice / 4 % reach->floats.count]);
    else if (type->kind == IR_TYPE_INTEGER && reach->integers.count)
        *bits = reach->integers.items[choice / 4 % reach->integers.count] & wide_mask(type->bits);
    else
        return false;
    *bits = coverage_boundary(type, sides[choice % 4], *bits);
    return true;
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

static Uint128 invent_number(const Inventor *inventor, uint64_t random, Style style, const IrType *type)
{
    Uint128 bits;
    if (style == STYLE_MIXED && random >> 61 == 0 && borrow_constant(inventor->reach, random, type, &bits))
        return bits;
    return ir_type_is_float(type) ? invent_float(random, style, type->kind)
                                  : invent_integer(random, style, type->bits);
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
        else
            bits = invent_number(inventor, random, style, leaf);
        if (inventor->image_call && type->kind == IR_TYPE_VECTOR && type->count == 8 && i == 3)
            bits = (bits & bits_low_mask(28)) | (8u | inventor->image_call->image.dimension) << 28;
        leaves[i] = scalar_exact(bits & wide_mask(leaf->bits));
    }
}

/* ---- Promises and pins ---- */

static void keep_promise(const IrPromise *promise, const IrType *type, Scalar *leaves)
{
    for (uint64_t i = 0; promise && i < type->leaf_count; i++)
        leaves[i].bits = promise_conform(promise, leaf_type(type, i), leaves[i].bits);
}

static bool takes_pins(unsigned lane, uint64_t exec)
{
    return memory_hash(0, lane) % 4 || lane == bits_trailing_zeros(exec);
}

/* Gives whether the source has a pin. */
static bool apply_pins(const Inventor *inventor, const IrValue *source, Scalar *leaves)
{
    bool is_pinned = false;
    for (uint32_t i = 0; i < inventor->pin_count; i++) {
        const Pin *pin = &inventor->pins[i];
        for (uint64_t leaf = 0; pin->source == source && leaf < source->type->leaf_count; leaf++) {
            if (pin->leaf == EVERY_LEAF || pin->leaf == leaf)
                leaves[leaf].bits = pin->bits & wide_mask(leaf_type(source->type, leaf)->bits);
            is_pinned = true;
        }
    }
    return is_pinned;
}

/* One more than the value that an id is pinned to, or 0. */
static uint32_t pinned_count(const Inventor *inventor, IrIntrinsic id, uint32_t most)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < inventor->pin_count; i++) {
        const Pin *pin = &inventor->pins[i];
        if (pin->source->op == IR_INTRINSIC && pin->source->intrinsic == id && pin->bits < most)
            count = (uint32_t)pin->bits + 1;
    }
    return count;
}

static void invent_loaded(void *state, const FirstLoad *load, Scalar *leaves)
{
    Inventor *inventor = state;
    const IrValue *instruction = load->instruction;
    uint64_t random = memory_hash(inventor->seed, load->address);
    PointerPlace place = {ARGUMENT_REGIONS + random % (REGION_COUNT - ARGUMENT_REGIONS),
                          (random >> 32) % 512 * LANE_SPACING};
    invent_value(inventor, inventor->attempt->style, load->type, load->address, place, leaves);
    if (load->type != instruction->type)
        return;
    if (instruction->op == IR_CALL)
        keep_promise(instruction->callee->result.promise, load->type, leaves);
    keep_promise(ir_promise_of(inventor->reach->root->module, instruction), load->type, leaves);
    if (takes_pins(load->lane, load->exec) && inventor->pinned_loads < MAX_PINNED_LOADS)
        inventor->pinned_loads += apply_pins(inventor, instruction, leaves);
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
        Scalar *values = argument->values + lane * leaves;
        invent_value(inventor, style, argument->type, (uint64_t)index << 48 | (uint64_t)lane << 56, place,
                     values);
        if (argument->type != parameter->type)
            continue;
        keep_promise(parameter->promise, argument->type, values);
        if (takes_pins(lane, trial->exec))
            apply_pins(inventor, parameter->value, values);
    }
}

static uint64_t invent_exec(uint64_t random, Lanes lanes, unsigned count)
{
    uint64_t all = bits_low_mask(count), one = UINT64_C(1) << memory_hash(4, random) % count;
    if (lanes != LANES_SOME)
        return lanes == LANES_ALL ? all : one;
    return (random & (random % 3 ? memory_hash(5, random) : UINT64_MAX) & all) | one;
}

/* Work-items that cannot tell themselves apart would only race, so a group spans the axes whose ids are
 * read. */
static void invent_group(const Inventor *inventor, Trial *trial, uint64_t random)
{
    const IrFunction *function = trial->function;
    const bool *uses = inventor->reach->uses.intrinsics;
    Lanes lanes = inventor->attempt->lanes;
    uint32_t wave = trial->wave_size, *group = trial->launch.group, items = wave;
    if (function->convention == CONVENTION_KERNEL) {
        bool tells_apart = uses[IR_amdgcn_workitem_id_x] || uses[IR_amdgcn_mbcnt_lo];
        if (lanes == LANES_ONE)
            items = 1;
        else if (lanes == LANES_ALL)
            items = wave << (uses[IR_amdgcn_s_barrier] || random % 2);
        else
            items = tells_apart ? 2 + random % (wave + wave / 4) : 1 + random % 2 * 3;
        items = MAX(items, function->min_group_size);
    }
    items = MIN(items, function->max_group_size);
    for (unsigned axis = 2; axis; axis--) {
        bool divides = items >= 4 && items / (4 / axis) * (4 / axis) >= MIN(items, function->min_group_size);
        group[axis] = uses[IR_amdgcn_workitem_id_x + axis] && divides ? 4 / axis : 1;
        items /= group[axis];
    }
    group[0] = items;
    for (unsigned axis = 0; axis < 3 && function->convention == CONVENTION_KERNEL; axis++) {
        uint32_t room = function->max_group_size / (group[(axis + 1) % 3] * group[(axis + 2) % 3]);
        uint32_t pinned = pinned_count(inventor, IR_amdgcn_workitem_id_x + axis, room);
        group[axis] = MAX(group[axis], pinned);
    }
    if (function->required_group_size[0])
        memcpy(group, function->required_group_size, sizeof function->required_group_size);
}

static void invent_launch(const Inventor *inventor, Trial *trial)
{
    const IrFunction *function = trial->function;
    const uint32_t *group = trial->launch.group;
    uint64_t random = memory_hash(inventor->seed, 0);
    Lanes lanes = inventor->attempt->lanes;
    invent_group(inventor, trial, random);
    for (unsigned axis = 0; axis < 3; axis++) {
        IrIntrinsic id = IR_amdgcn_workgroup_id_x + axis;
        bool twice =
            lanes != LANES_ONE && inventor->reach->uses.intrinsics[id] && (random >> (8 + 2 * axis)) % 4;
        uint32_t count = pinned_count(inventor, id, MAX_PINNED_GROUPS);
        count = MAX(count, twice ? 2U : 1U);
        if (function->max_group_count[axis])
            count = MIN(count, function->max_group_count[axis]);
        trial->launch.grid[axis] = group[axis] * count;
    }
    if (function->convention != CONVENTION_KERNEL)
        trial->exec = invent_exec(random, lanes, MIN(trial->wave_size, group[0] * group[1] * group[2]));
}

static uint32_t invent_dynamic_lds(const Subject *subject, const IrFunction *function)
{
    uint32_t fixed = subject->program ? program_fixed_lds_size(subject->program, function->symbol.name) : 0;
    return MIN(EXTERN_LDS, LDS_LIMIT - MIN(fixed, LDS_LIMIT));
}

Trial *trial_invent_pinned(const Subject *subject, Arena *arena, const IrFunction *function, uint64_t seed,
                           unsigned attempt, const Pin *pins, uint32_t pin_count)
{
    const Reach *reach = subject_reach(subject, function);
    Inventor *inventor = ARENA_NEW(arena, Inventor);
    *inventor = (Inventor){
        .seed = (uint32_t)memory_hash(seed, attempt),
        .attempt = &attempts[attempt % COUNT_OF(attempts)],
        .is_gfx9 = subject->target.generation == GENERATION_GFX9,
        .reach = reach,
        .pins = pins,
        .pin_count = pin_count,
    };
    for (unsigned intrinsic = IR_amdgcn_s_buffer_load; intrinsic <= IR_amdgcn_struct_buffer_store_format;
         intrinsic++)
        inventor->has_buffers |= reach->uses.intrinsics[intrinsic];
    inventor->image_call = inventor->is_gfx9 ? reach->uses.image_call : NULL;

    Trial *trial = trial_new(subject, arena, function);
    trial->seed = trial->memory.seed = inventor->seed;
    trial->is_invented = true;
    trial->caller_flushes = caller_modes[attempt % COUNT_OF(caller_modes)];
    if (!subject->native) { /* host code can follow only pointers to real buffers */
        trial->memory.invent = memory_hash_word;
        trial->invent = invent_loaded;
        trial->invent_state = inventor;
    }
    if (reach->uses.dynamic_lds)
        trial->extern_lds = invent_dynamic_lds(subject, function);
    invent_launch(inventor, trial);
    ARRAY_EACH (i, function->parameters)
        invent_argument(inventor, trial, i);
    trial_finish(subject, trial);
    return trial;
}

Trial *trial_invent(const Subject *subject, Arena *arena, const IrFunction *function, uint64_t seed,
                    unsigned attempt)
{
    return trial_invent_pinned(subject, arena, function, seed, attempt, NULL, 0);
}
