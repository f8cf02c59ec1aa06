/* Invents inputs. Every value is a hash of the seed and of where it goes, so none depends on the order in
 * which they are asked for. */
#include "runtime/compare/invent.h"

#include "ir/fat_pointer.h"
#include "runtime/compare/fat_arguments.h"
#include "runtime/compare/numbers.h"
#include "runtime/interpreter/buffer_descriptor.h"
#include "runtime/interpreter/promise.h"

typedef enum { LANES_ALL, LANES_SOME, LANES_ONE } Lanes;

/* What each attempt is like, in turn. A lone lane cannot race, and seldom meets undefined behaviour. */
typedef struct {
    Style style;
    Lanes lanes;
    bool strays;        /* some arguments have another style */
    uint16_t skew;      /* is added to pointer arguments, for code that expects them odd, or very round */
    AddressSpace flat;  /* where a function's flat pointers lead, if not to global memory */
    bool far_groups;    /* the groups that run are the last of a large grid */
    bool partial_group; /* the last along each axis, if the kernel allows that */
    bool is_reshaped;   /* the group has any shape, whatever `lanes` says */
    bool fills_group;   /* a kernel with barriers may be written for the size that it gives as its greatest */
    bool is_themed;     /* integer arguments, which are often counts, are mostly small whatever the style */
} Attempt;

/* clang-format off */
static const Attempt attempts[INVENTED_KINDS] = {
    {STYLE_MIXED,   LANES_SOME, true},
    {STYLE_PLAIN,   LANES_ALL,  true, .far_groups = true},
    {STYLE_SMALL,   LANES_SOME, .partial_group = true},
    {STYLE_MIXED,   LANES_ONE},
    {STYLE_TINY,    LANES_ALL},
    {STYLE_MIXED,   LANES_ALL,  .partial_group = true, .fills_group = true},
    {STYLE_SMALL,   LANES_ONE,  true, .skew = 1, .far_groups = true},
    {STYLE_ALIGNED, LANES_SOME, .skew = 256, .far_groups = true},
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
    REGION_BITS = 38,
    REGION_COUNT = 240,
    ARGUMENT_REGIONS = 120,
    LANE_SPACING = 4096,
    SHADER_EXTERN_LDS = 8192,
    MAX_RESHAPED_ITEMS = 256,
    SHORT_AXIS = 16,
    MAX_PINNED_LOADS = 512, /* so that a loop that waits for another value ends */
    BUFFER_WORDS = 1024
};
#define FIRST_REGION UINT64_C(0x0000100000000000)

typedef struct {
    uint64_t seed;
    Attempt attempt;
    bool is_gfx9;
    bool has_short_group_ids;  /* those of y and z share a register */
    const IrValue *image_call; /* if descriptors must have its dimension */
    const Reach *reach;
    Inputs inputs;
    Trial *trial;
    uint32_t pinned_loads;
} Inventor;

unsigned invent_tame_attempt(unsigned index)
{
    static const uint8_t rows[] = {9, 2, 6, 4};
    return rows[index % COUNT_OF(rows)] + index / COUNT_OF(rows) * INVENTED_KINDS;
}

/* Its launch and its style are drawn at random. */
static Attempt themed_attempt(uint64_t random)
{
    static const Style styles[] = {STYLE_SCALED,   STYLE_SCALED,   STYLE_SCALED, STYLE_SPARSE, STYLE_SPIKED,
                                   STYLE_REPEATED, STYLE_REPEATED, STYLE_MIXED,  STYLE_SMALL,  STYLE_WHOLE,
                                   STYLE_WHOLE,    STYLE_SPARSE,   STYLE_MIXED};
    static const Lanes lanes[] = {LANES_ALL, LANES_ALL, LANES_ALL, LANES_SOME, LANES_ONE};
    return (Attempt){styles[random % COUNT_OF(styles)],
                     lanes[(random >> 8) % COUNT_OF(lanes)],
                     .far_groups = random >> 20 & 1,
                     .partial_group = random >> 21 & 1,
                     .is_reshaped = (random >> 24) % 3 == 0,
                     .fills_group = (random >> 40) % 8 == 0,
                     .is_themed = true};
}

/* ---- Values ---- */

/* Global regions start just under a multiple of 2^32, so that a lost carry shows. */
static uint64_t region_start(AddressSpace space, uint64_t region)
{
    return space == SPACE_LDS || space == SPACE_PRIVATE || space == SPACE_CONSTANT_32
               ? (region + 1) << 22
               : FIRST_REGION + (region << REGION_BITS) - 256;
}

static Uint128 invent_descriptor(const Inventor *inventor, uint64_t random, uint64_t address)
{
    uint32_t records = random % 4 ? UINT32_MAX / 2 : 16 * (random >> 8 & 7);
    return buffer_view_encode(address, (uint32_t)(random >> 16 & 3) * 8, records, inventor->is_gfx9);
}

/* In half of the attempts, each argument and each region of memory has a theme of its own. */
static uint64_t theme_of(const Inventor *inventor, uint64_t key)
{
    uint64_t region = (key + LANE_SPACING) << 8 >> (8 + REGION_BITS);
    return memory_hash(inventor->seed, inventor->seed % 2 ? region : 0);
}

/* `place` says where the value's pointers lead: to a region, and an offset in it. */
typedef struct {
    uint64_t region, offset;
    AddressSpace flat;
} PointerPlace;

/* The words of a wide integer are invented one by one. That alone would never give a small number, such as a
 * shift needs, so this often leaves only the low ones. */
static void shorten_wide(Style style, const IrType *type, uint64_t random, Scalar *words)
{
    bool is_small = style == STYLE_SMALL || style == STYLE_TINY || style == STYLE_ALIGNED;
    if (!is_small && random % 2)
        return;
    uint64_t kept = is_small ? 1 : 1 + (random >> 8) % type->scalar_count;
    bool is_negative = !is_small && (random >> 1) % 4 == 0;
    for (uint64_t i = kept; i < type->scalar_count; i++)
        words[i].bits = is_negative ? wide_mask(leaf_type(type, i)->bits) : 0;
}

static bool is_descriptor(const Inventor *inventor, const IrType *type)
{
    return inventor->reach->uses.buffers && type->kind == IR_TYPE_VECTOR && type->count == 4 &&
           type->element->kind == IR_TYPE_INTEGER && type->element->bits == 32;
}

/* Lanes that lead to different places do so by their descriptors in half of the attempts, and otherwise by
 * their offsets. Recursion follows the nesting of types, which the front end limits. */
static void invent_fat_pointers(const Inventor *inventor, const IrType *type, PointerPlace place,
                                Scalar *leaves)
{
    if (type->kind == IR_TYPE_POINTER && type->is_wide) {
        uint64_t random = memory_hash(inventor->seed, place.region);
        uint64_t in_base = random >> 32 & 1 ? place.offset : 0;
        Uint128 descriptor =
            invent_descriptor(inventor, random, region_start(SPACE_GLOBAL, place.region) + in_base);
        fat_argument_make(type, descriptor, (uint32_t)(place.offset - in_base + (random >> 40 & 1) * 32),
                          leaves);
    }
    for (uint32_t i = 0; i < type->count && type->scalar_count; i++, place.offset += 256) {
        invent_fat_pointers(inventor, ir_type_member(type, i), place, leaves);
        leaves += ir_type_member(type, i)->scalar_count;
    }
}

static void invent_value(const Inventor *inventor, Style style, const IrType *type, uint64_t key,
                         PointerPlace place, Scalar *leaves)
{
    bool has_descriptor = is_descriptor(inventor, type);
    for (uint64_t i = 0; i < type->scalar_count; i++) {
        const IrType *leaf = leaf_type(type, i);
        uint64_t random =
            memory_hash(inventor->seed, key + (has_descriptor ? 0 : i * UINT64_C(0x100000001b3)));
        Uint128 bits;
        if (has_descriptor || (leaf->kind == IR_TYPE_POINTER && leaf->space == SPACE_BUFFER))
            bits = invent_descriptor(inventor, random,
                                     region_start(SPACE_GLOBAL, place.region) + place.offset) >>
                   32 * i * has_descriptor;
        else if (leaf->kind == IR_TYPE_POINTER && leaf->space == SPACE_FLAT && place.flat)
            bits = (place.flat == SPACE_LDS ? SHARED_APERTURE : PRIVATE_APERTURE) +
                   region_start(place.flat, place.region) + place.offset;
        else if (leaf->kind == IR_TYPE_POINTER)
            bits = region_start(leaf->space, place.region) + place.offset + i % 16 * 256;
        else
            bits = number_invent(inventor->reach, leaf, style, theme_of(inventor, key), random);
        if (inventor->image_call && type->kind == IR_TYPE_VECTOR && type->count == 8 && i == 3)
            bits = (bits & bits_low_mask(28)) | (8u | inventor->image_call->image.dimension) << 28;
        leaves[i] = scalar_exact(bits & wide_mask(leaf->bits));
    }
    const IrType *element = ir_type_scalar(type);
    for (uint64_t i = 0; type->is_wide && i < type->scalar_count; i += element->scalar_count)
        shorten_wide(style, element, memory_hash(inventor->seed, ~key + i), leaves + i);
    if (inventor->reach->root->module->has_fat_pointers)
        invent_fat_pointers(inventor, type, place, leaves);
}

/* ---- Promises and pins ---- */

static void keep_promise(const IrPromise *promise, const IrType *type, Scalar *leaves)
{
    for (uint64_t i = 0; promise && i < type->scalar_count; i++)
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
    for (uint32_t i = 0; i < inventor->inputs.pin_count; i++) {
        const Pin *pin = &inventor->inputs.pins[i];
        for (uint64_t leaf = 0; pin->source == source && leaf < source->type->scalar_count; leaf++) {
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
    for (uint32_t i = 0; i < inventor->inputs.pin_count; i++) {
        const Pin *pin = &inventor->inputs.pins[i];
        if (pin->source->op == IR_INTRINSIC && pin->source->intrinsic == id && pin->bits < most)
            count = (uint32_t)pin->bits + 1;
    }
    return count;
}

static void single_out(const Inventor *inventor, const IrType *type, Scalar *leaves)
{
    for (uint64_t i = 0; i < type->scalar_count; i++) {
        if (leaf_type(type, i)->kind == IR_TYPE_POINTER || ir_type_is_fat(type))
            continue;
        uint32_t number = ++inventor->trial->invented_numbers, outlier = inventor->inputs.outlier;
        if (outlier && number != outlier)
            leaves[i].bits = 0;
        else if (outlier && !leaves[i].bits)
            leaves[i].bits = 1;
    }
}

static void invent_loaded(void *state, const FirstLoad *load, Scalar *leaves)
{
    Inventor *inventor = state;
    const IrValue *instruction = load->instruction;
    uint64_t random = memory_hash(inventor->seed, load->address);
    PointerPlace place = {ARGUMENT_REGIONS + random % (REGION_COUNT - ARGUMENT_REGIONS),
                          (random >> 32) % 512 * LANE_SPACING};
    invent_value(inventor, inventor->attempt.style, load->type, load->address, place, leaves);
    single_out(inventor, load->type, leaves);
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
    const IrType integer = {.kind = IR_TYPE_INTEGER, .bits = 32}, real = {.kind = IR_TYPE_FLOAT, .bits = 32};
    uint32_t words[BUFFER_WORDS];
    uint64_t key = memory_hash(inventor->seed, index);
    Style style = key % 2 ? STYLE_SMALL : inventor->attempt.style;
    for (unsigned i = 0; i < BUFFER_WORDS; i++)
        words[i] = (uint32_t)number_invent(inventor->reach, key % 2 ? &integer : &real, style, key,
                                           memory_hash(key, i));
    trial_add_buffer(trial, index, (ScalarKind){32}, words, sizeof words);
}

/* A kernel's argument is often the number of work-items, less a few that it turns away. */
static bool is_item_count(const Inventor *inventor, const Argument *argument, uint64_t random)
{
    return inventor->attempt.is_themed && inventor->trial->function->convention == CONVENTION_KERNEL &&
           argument->type->kind == IR_TYPE_INTEGER && (random >> 24) % 5 == 0;
}

static void tame_integers(const Inventor *inventor, const IrType *type, uint64_t random, Scalar *leaves)
{
    enum { LARGEST_TAME = 256 };
    for (uint64_t i = 0; i < type->scalar_count; i++) {
        const IrType *leaf = leaf_type(type, i);
        if (leaf->kind == IR_TYPE_INTEGER && leaves[i].bits > LARGEST_TAME && !is_descriptor(inventor, type))
            leaves[i].bits = number_invent(inventor->reach, leaf, STYLE_SMALL, 0, memory_hash(random, i));
    }
}

static void invent_argument(const Inventor *inventor, Trial *trial, uint32_t index)
{
    const IrParameter *parameter = &trial->function->parameters.items[index];
    Argument *argument = &trial->arguments[index];
    uint64_t random = memory_hash(inventor->seed, ~(uint64_t)index), leaves = argument->type->scalar_count;
    if (!trial->invent && argument->type->kind == IR_TYPE_POINTER && argument->type->space != SPACE_BUFFER) {
        invent_buffer(inventor, trial, index);
        return;
    }
    Style style = inventor->attempt.strays && random % 4 == 0 ? STYLE_SMALL : inventor->attempt.style;
    if (inventor->attempt.is_themed && argument->type->kind == IR_TYPE_INTEGER && random % 4)
        style = style == STYLE_WHOLE && random % 2 ? STYLE_TINY : STYLE_SMALL;
    argument->per_lane = trial->function->convention != CONVENTION_KERNEL &&
                         !(parameter->attributes & IR_INREG) && trial->exec & (trial->exec - 1) &&
                         (random >> 8) % 8;
    uint64_t skew = parameter->align > 256 ? 256
                    : parameter->pointee   ? 0
                                           : bits_align(inventor->attempt.skew, MAX(parameter->align, 1));
    AddressSpace flat =
        trial->function->convention == CONVENTION_KERNEL ? SPACE_FLAT : inventor->attempt.flat;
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
        if (is_item_count(inventor, argument, random))
            values->bits = (trial->launch.grid[0] - (random >> 32) % 3) & wide_mask(argument->type->bits);
        if (inventor->inputs.is_tame)
            tame_integers(inventor, argument->type, random + lane, values);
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

static const IrIntrinsic item_ids[] = {IR_amdgcn_workitem_id_x, IR_amdgcn_workitem_id_y,
                                       IR_amdgcn_workitem_id_z};
static const IrIntrinsic group_ids[] = {IR_amdgcn_workgroup_id_x, IR_amdgcn_workgroup_id_y,
                                        IR_amdgcn_workgroup_id_z};

/* A group of any shape: a stencil's edge cases need an id to be large along one axis or another. */
static void reshape_group(const Inventor *inventor, uint32_t group[3], uint64_t random)
{
    const IrFunction *function = inventor->trial->function;
    uint32_t room = MIN(function->max_group_size, (uint32_t)MAX_RESHAPED_ITEMS >> random % 4);
    if (function->convention != CONVENTION_KERNEL)
        room = MIN(room, inventor->trial->wave_size);
    uint32_t shape[3] = {1, 1, 1};
    for (unsigned turn = 0; turn < 3; turn++) {
        unsigned axis = (turn + (random >> 8) % 3) % 3;
        uint64_t choice = memory_hash(random, turn);
        if (!inventor->reach->uses.intrinsics[item_ids[axis]])
            continue;
        shape[axis] = 1 + (uint32_t)(choice >> 8) % (choice % 2 ? room : MIN(room, SHORT_AXIS));
        room /= shape[axis];
    }
    if (shape[0] * shape[1] * shape[2] >= function->min_group_size)
        memcpy(group, shape, sizeof shape);
}

/* Work-items that cannot tell themselves apart would only race, so a group spans the axes whose ids are
 * read. */
static void invent_group(const Inventor *inventor, Trial *trial, uint64_t random)
{
    const IrFunction *function = trial->function;
    const bool *uses = inventor->reach->uses.intrinsics;
    Lanes lanes = inventor->attempt.lanes;
    uint32_t wave = trial->wave_size, *group = trial->launch.group, items = wave;
    if (function->convention == CONVENTION_KERNEL) {
        bool tells_apart = uses[IR_amdgcn_workitem_id_x] || uses[IR_amdgcn_mbcnt_lo];
        if (lanes == LANES_ONE)
            items = 1;
        else if (lanes == LANES_ALL)
            items = wave << (inventor->reach->uses.barrier || random % 2);
        else
            items = tells_apart ? 2 + random % (wave + wave / 4) : 1 + random % 2 * 3;
        if (inventor->attempt.fills_group && inventor->reach->uses.barrier &&
            function->max_group_size <= MAX_RESHAPED_ITEMS)
            items = function->max_group_size;
        items = MAX(items, function->min_group_size);
    }
    items = MIN(items, function->max_group_size);
    for (unsigned axis = 2; axis; axis--) {
        bool divides = items >= 4 && items / (4 / axis) * (4 / axis) >= MIN(items, function->min_group_size);
        group[axis] = uses[item_ids[axis]] && divides ? 4 / axis : 1;
        items /= group[axis];
    }
    group[0] = items;
    bool is_shader = function->convention != CONVENTION_KERNEL && convention_is_entry(function->convention);
    if (inventor->attempt.is_reshaped && !is_shader)
        reshape_group(inventor, group, memory_hash(7, random));
    for (unsigned axis = 0; axis < 3 && function->convention == CONVENTION_KERNEL; axis++) {
        uint32_t room = function->max_group_size / (group[(axis + 1) % 3] * group[(axis + 2) % 3]);
        uint32_t pinned = pinned_count(inventor, item_ids[axis], room);
        group[axis] = MAX(group[axis], pinned);
    }
    if (function->required_group_size[0])
        memcpy(group, function->required_group_size, sizeof function->required_group_size);
}

/* One or two groups run along each axis. */
static void invent_grid(const Inventor *inventor, Trial *trial, unsigned axis)
{
    const IrFunction *function = trial->function;
    const Attempt *attempt = &inventor->attempt;
    Launch *launch = &trial->launch;
    IrIntrinsic id = group_ids[axis];
    uint64_t random = memory_hash(inventor->seed, 1 + axis);
    bool is_read = inventor->reach->uses.intrinsics[id];
    uint32_t running = is_read && attempt->lanes != LANES_ONE && random % 4 ? 2 : 1;
    uint32_t count = pinned_count(inventor, id, UINT32_MAX);
    if (!count && is_read && attempt->far_groups)
        count = (uint32_t)((random >> 32) % (UINT32_MAX / launch->group[axis]) >>
                           (random >> 8 & 1 ? 0 : (random >> 9) % 24));
    if (!count && is_read && attempt->is_themed && random >> 14 & 1)
        count = (uint32_t)(random >> 32) % SHORT_AXIS;
    count = MAX(count, running);
    count = MIN(count, UINT32_MAX / launch->group[axis]);
    if (axis && inventor->has_short_group_ids)
        count = MIN(count, UINT16_MAX + 1);
    if (function->max_group_count[axis])
        count = MIN(count, function->max_group_count[axis]);
    launch->first_group[axis] = count - MIN(running, count);
    launch->grid[axis] = launch->group[axis] * count;

    bool may_be_partial = function->convention == CONVENTION_KERNEL && !function->uniform_group_size &&
                          !function->required_group_size[0] && function->min_group_size <= 1;
    if (attempt->partial_group && may_be_partial && count > 1)
        launch->grid[axis] -= (uint32_t)((random >> 16) % launch->group[axis]);
}

static void invent_launch(const Inventor *inventor, Trial *trial)
{
    const uint32_t *group = trial->launch.group;
    uint64_t random = memory_hash(inventor->seed, 0);
    invent_group(inventor, trial, random);
    for (unsigned axis = 0; axis < 3; axis++)
        invent_grid(inventor, trial, axis);
    if (trial->function->convention != CONVENTION_KERNEL)
        trial->exec = invent_exec(random, inventor->attempt.lanes,
                                  MIN(trial->wave_size, group[0] * group[1] * group[2]));
}

/* Nothing says how much the code needs, so a kernel gets all that its own variables leave. */
static uint32_t invent_dynamic_lds(const Subject *subject, const IrFunction *function)
{
    if (function->convention != CONVENTION_KERNEL)
        return SHADER_EXTERN_LDS;
    uint32_t fixed = subject->program ? program_fixed_lds_size(subject->program, function->symbol.name) : 0;
    uint32_t limit = target_lds_limit(&subject->target);
    return limit - MIN(fixed, limit);
}

Trial *trial_invent_as(const Subject *subject, Arena *arena, const IrFunction *function, uint64_t seed,
                       const Inputs *inputs)
{
    unsigned attempt = inputs->attempt;
    const Reach *reach = subject_reach(subject, function);
    Inventor *inventor = ARENA_NEW(arena, Inventor);
    *inventor = (Inventor){
        .seed = (uint32_t)memory_hash(seed, attempt),
        .attempt = attempt >= FIRST_THEMED_ATTEMPT ? themed_attempt(memory_hash(seed, ~attempt))
                                                   : attempts[attempt % COUNT_OF(attempts)],
        .has_short_group_ids = subject->target.generation == GENERATION_GFX12,
        .is_gfx9 = subject->target.generation == GENERATION_GFX9,
        .reach = reach,
        .inputs = *inputs,
    };
    inventor->image_call = inventor->is_gfx9 ? reach->uses.image_call : NULL;

    Trial *trial = inventor->trial = trial_new(subject, arena, function);
    trial->seed = trial->memory.seed = inventor->seed;
    trial->is_invented = true;
    trial->caller_flushes = caller_modes[attempt % COUNT_OF(caller_modes)];
    if (!subject->native) { /* host code can follow only pointers to real buffers */
        trial->memory.invent = memory_hash_word;
        trial->invent = invent_loaded;
        trial->invent_state = inventor;
    }
    /* llc trusts a weak function's body in part, so only minigcn's code is held to this. */
    trial->replaces_weak = attempt % 3 == 1 && reach->uses.replaceable_callee && trial->invent &&
                           subject->simulation.is_pedantic;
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
    return trial_invent_as(subject, arena, function, seed, &(Inputs){attempt});
}
