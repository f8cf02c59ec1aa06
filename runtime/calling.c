/* The calling conventions, seen from outside: where each part of an argument or result lives. They are
 * spelled out here, apart from the compiler's tables, so that a mistake in either shows. Bits that a
 * convention leaves open are filled with junk on the way in and ignored on the way out. */
#include "runtime/calling.h"

#include "object/reader.h"

enum { PIXEL_SLOTS = 16, SHADER_SGPRS = 44, SHADER_VGPRS = 136, RESULT_POINTER = (1 << 30) - (1 << 20) };

/* ---- Values are cut into parts of one register each ---- */

typedef struct {
    uint32_t leaf;
    uint8_t shift, width; /* the bits of that leaf; of a pair, `width` covers both */
    bool is_pair;         /* two 16-bit elements of a vector */
    bool starts_member;   /* the first of a scalar or vector */
    bool returns_in_vgpr; /* from a shader */
    bool is_bit;          /* an i1 on its own */
} Part;
typedef ARRAY(Part) Parts;

/* Recursion follows the nesting of types, which the front end limits. */
static void cut(Arena *arena, const IrType *type, uint32_t first_leaf, Parts *parts)
{
    if (ir_type_is_aggregate(type)) {
        for (uint32_t i = 0; i < type->count && type->leaf_count; i++) {
            cut(arena, ir_type_member(type, i), first_leaf, parts);
            first_leaf += (uint32_t)ir_type_member(type, i)->leaf_count;
        }
        return;
    }
    const IrType *element = ir_type_scalar(type);
    bool in_vgpr =
        element->kind == IR_TYPE_FLOAT || element->kind == IR_TYPE_HALF || type->kind == IR_TYPE_BFLOAT;
    for (uint32_t leaf = 0; leaf < type->leaf_count; leaf++) {
        bool is_pair = element->bits == 16 && leaf + 1 < type->leaf_count;
        for (unsigned shift = 0; shift < element->bits; shift += 32)
            ARRAY_PUSH(arena, *parts,
                       (Part){first_leaf + leaf, (uint8_t)shift,
                              is_pair ? 32 : MIN(32, element->bits - shift), is_pair, leaf + shift == 0,
                              in_vgpr, type == element && type->bits == 1});
        leaf += is_pair;
    }
}

static Parts parts_of(Arena *arena, const IrType *type)
{
    Parts parts = {0};
    cut(arena, type, 0, &parts);
    return parts;
}

static uint32_t part_word(const Part *part, const Scalar *leaves, uint32_t attributes, uint64_t junk)
{
    uint64_t bits = (uint32_t)(leaves[part->leaf].bits >> part->shift);
    if (part->is_pair)
        bits |= (uint64_t)leaves[part->leaf + 1].bits << 16;
    if (attributes & IR_SIGNEXT)
        return (uint32_t)bits_sign_extend(bits, part->width);
    return (uint32_t)(attributes & IR_ZEROEXT ? bits : bits | junk << part->width);
}

static void set_part(const Part *part, uint32_t word, Scalar *leaves)
{
    if (part->is_pair)
        leaves[part->leaf + 1].bits = word >> 16;
    leaves[part->leaf].bits |= (Uint128)(word & bits_low_mask(part->is_pair ? 16 : part->width))
                               << part->shift;
}

void calling_share_scalar_results(const Trial *trial, Scalar *results)
{
    const IrType *type = trial->function->result.type;
    const Scalar *first = results + bits_trailing_zeros(trial->exec) * type->leaf_count;
    Parts parts = parts_of(trial->memory.arena, type);
    ARRAY_EACH (i, parts) {
        const Part *part = &parts.items[i];
        EACH_BIT (lane, part->returns_in_vgpr ? 0 : trial->exec)
            for (uint32_t leaf = part->leaf; leaf <= part->leaf + part->is_pair; leaf++)
                results[lane * type->leaf_count + leaf] = first[leaf];
    }
}

/* ---- Parts are given homes ---- */

typedef enum { HOME_NONE, HOME_SGPR, HOME_VGPR, HOME_STACK } HomeKind;

typedef struct {
    HomeKind kind;
    uint32_t number; /* of the register, or the offset on the stack */
    uint32_t parameter;
    Part part;
} Home;

typedef struct {
    const IrFunction *function;
    Arena *arena;
    ARRAY(Home) arguments;
    Parts result;
    bool result_in_memory; /* through a private pointer in v0 */
    uint32_t next_sgpr, next_vgpr, stack_size;
    uint32_t pixel_slot, pixel_slots_present;
} Signature;

static Home next_home(Signature *s, bool inreg, bool is_bit)
{
    CallingConvention convention = s->function->convention;
    if (convention_is_shader(convention))
        return inreg ? (Home){HOME_SGPR, s->next_sgpr++} : (Home){HOME_VGPR, s->next_vgpr++};
    if (convention == CONVENTION_GFX)
        s->next_sgpr = MAX(s->next_sgpr, 4);
    else if (s->next_sgpr == 4)
        s->next_sgpr = 16; /* past the kernel's inputs */
    bool takes_register = !(is_bit && convention == CONVENTION_GFX);
    if (takes_register && inreg && s->next_sgpr < 30)
        return (Home){HOME_SGPR, s->next_sgpr++};
    if (takes_register && (convention == CONVENTION_GFX ? !inreg && s->next_vgpr < 32 : s->next_vgpr < 31))
        return (Home){HOME_VGPR, s->next_vgpr++};
    s->stack_size += 4;
    return (Home){HOME_STACK, s->stack_size - 4};
}

static void place_parameter(Signature *s, uint32_t index)
{
    const IrParameter *parameter = &s->function->parameters.items[index];
    bool inreg = parameter->attributes & IR_INREG, present = true;
    if (parameter->attributes & IR_BYVAL && !convention_is_shader(s->function->convention)) {
        uint32_t offset = (uint32_t)bits_align(
            s->stack_size, MAX(parameter->align ? parameter->align : parameter->pointee->align, 4));
        ARRAY_PUSH(s->arena, s->arguments, (Home){HOME_STACK, offset, index});
        s->stack_size = (uint32_t)bits_align(offset + MAX(parameter->pointee->size, 4), 4);
        return;
    }
    Parts parts = parts_of(s->arena, parameter->type);
    ARRAY_EACH (i, parts) {
        if (s->function->convention == CONVENTION_PIXEL_SHADER && !inreg && parts.items[i].starts_member)
            present = s->pixel_slot >= PIXEL_SLOTS || s->pixel_slots_present >> s->pixel_slot & 1,
            s->pixel_slot++;
        if (!present)
            continue;
        Home home = next_home(s, inreg, parts.items[i].is_bit);
        ARRAY_PUSH(s->arena, s->arguments, (Home){home.kind, home.number, index, parts.items[i]});
    }
}

/* Whether anything that must run depends on the value. */
static bool is_live(Arena *arena, const IrFunction *function, const IrValue *wanted)
{
    bool *seen = ARENA_ARRAY(arena, bool, function->value_count);
    ARRAY(const IrValue *) work = {0};
    ARRAY_EACH (i, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[i])
            if (!value->next || ir_has_effects(value))
                ARRAY_PUSH(arena, work, value);
    while (work.count) {
        const IrValue *value = ARRAY_POP(work);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            const IrValue *operand = value->operands[i];
            if (!ir_is_constant(operand) && !seen[operand->id]) {
                seen[operand->id] = true;
                ARRAY_PUSH(arena, work, operand);
            }
        }
    }
    return seen[wanted->id];
}

/* A pixel shader gets only the inputs that its object asks for. If it wants no interpolated one, it must
 * still ask for the first, which takes two registers and is not its first argument. */
static void find_pixel_inputs(Subject *subject, Signature *s)
{
    const IrFunction *function = s->function;
    const ObjectFile *object = object_read(subject->context, subject->object);
    const ObjectSymbol *symbol = object_find_symbol(object, function->symbol.name);
    ShaderSettings settings = {0};
    bool stated = symbol && object_find_shader(object, symbol, &settings) && settings.pixel_inputs_allocated;
    uint32_t wanted = function->pixel_inputs, slot = 0;
    ARRAY_EACH (i, function->parameters) {
        const IrParameter *parameter = &function->parameters.items[i];
        if (parameter->attributes & IR_INREG || slot >= (stated ? 1 : PIXEL_SLOTS))
            continue;
        uint32_t live = is_live(s->arena, function, parameter->value);
        Parts parts = parts_of(s->arena, parameter->type);
        ARRAY_EACH (j, parts)
            if (parts.items[j].starts_member && slot < PIXEL_SLOTS)
                wanted |= live << slot++;
    }
    if (stated)
        wanted = settings.pixel_inputs_allocated & (wanted | ~1U);
    bool forced = !(wanted & 0x7f) || (!(wanted & 0xf) && wanted >> 11 & 1);
    s->pixel_slots_present = stated && !forced ? settings.pixel_inputs_allocated : wanted;
    s->next_vgpr = forced ? 2 : 0;
}

static Signature signature_of(Subject *subject, Arena *arena, const IrFunction *function)
{
    Signature s = {function, arena, .result = parts_of(arena, function->result.type)};
    if (function->convention == CONVENTION_PIXEL_SHADER)
        find_pixel_inputs(subject, &s);
    s.result_in_memory = !convention_is_shader(function->convention) &&
                         s.result.count > (function->convention == CONVENTION_GFX ? SHADER_VGPRS : 32);
    s.next_vgpr += s.result_in_memory;
    ARRAY_EACH (i, function->parameters)
        place_parameter(&s, i);
    return s;
}

/* ---- The call ---- */

static void give_argument(Wave *wave, const Trial *trial, Memory *memory, const Home *home)
{
    const IrParameter *parameter = &trial->function->parameters.items[home->parameter];
    EACH_BIT (lane, home->kind == HOME_SGPR ? trial->exec & -trial->exec : trial->exec) {
        const Scalar *leaves = argument_in_lane(&trial->arguments[home->parameter], lane);
        /* On the stack, an i1 is as it is in memory. */
        bool is_stored_bit =
            home->kind == HOME_STACK && home->part.is_bit && trial->function->convention == CONVENTION_GFX;
        uint32_t extension = is_stored_bit ? IR_ZEROEXT : parameter->attributes;
        uint32_t word = home->part.width
                            ? part_word(&home->part, leaves, extension,
                                        memory_hash(trial->seed, (uint64_t)lane << 32 | home->number))
                            : 0;
        if (home->kind == HOME_SGPR)
            wave_set_sgpr(wave, home->number, word);
        else if (home->kind == HOME_VGPR)
            wave_set_vgpr(wave, home->number, lane, word);
        else if (home->part.width)
            memcpy(wave_stack(wave, lane) + home->number, &word, sizeof word);
        else
            memory_read(memory, trial_address(parameter->type->space, (uint64_t)leaves->bits, lane),
                        wave_stack(wave, lane) + home->number, parameter->pointee->size);
    }
}

static bool take_results(Simulation *simulation, Wave *wave, const Trial *trial, const Signature *s,
                         Scalar *results)
{
    const IrParameter *result = &s->function->result;
    bool is_shader = convention_is_shader(s->function->convention);
    unsigned sgpr = 0, vgpr = 0;
    ARRAY_EACH (i, s->result) {
        const Part *part = &s->result.items[i];
        bool in_vgpr = !is_shader || part->returns_in_vgpr;
        EACH_BIT (lane, trial->exec) {
            Scalar *leaves = results + lane * result->type->leaf_count;
            uint32_t word = in_vgpr ? wave_vgpr(wave, vgpr, lane) : wave_sgpr(wave, sgpr);
            set_part(part, word, leaves);
            if (result->attributes & (IR_ZEROEXT | IR_SIGNEXT) &&
                word != part_word(part, leaves, result->attributes, 0)) {
                Text message = {.arena = s->arena};
                text_format(&message, "the result in lane %u, %#x, is not extended as its attribute promises",
                            lane, word);
                simulation->message = text_terminated(&message);
                return false;
            }
        }
        vgpr += in_vgpr;
        sgpr += !in_vgpr;
    }
    return true;
}

/* Gives the room for it its first contents back, so that it is not taken for a stray store. */
static void take_results_from_memory(const Trial *trial, Outcome *outcome)
{
    const IrType *type = trial->function->result.type;
    Memory before = trial->memory;
    uint8_t *bytes = arena_allocate(before.arena, type->size);
    EACH_BIT (lane, trial->exec) {
        uint64_t address = memory_private_address(lane, RESULT_POINTER);
        memory_read(outcome->rest, address, bytes, type->size);
        interpreter_unpack(before.arena, type, bytes, outcome->results + lane * type->leaf_count);
        if (memory_read(&before, address, bytes, type->size))
            memory_write(outcome->rest, address, bytes, type->size);
    }
}

static void take_exports(const Wave *wave, Arena *arena, Outcome *outcome)
{
    ExportArray exports = wave_exports(wave);
    ARRAY_EACH (i, exports) {
        const Export *export = &exports.items[i];
        EACH_BIT (lane, export->exec) {
            LaneExport taken = {.lane = (uint8_t)lane, export->target, export->enabled, export->done};
            for (unsigned channel = 0; channel < 4; channel++)
                taken.values[channel] = scalar_exact(export->values[channel][lane]);
            ARRAY_PUSH(arena, outcome->exports, taken);
        }
    }
}

static bool fits_registers(const Signature *s)
{
    uint32_t result_vgprs = 0;
    ARRAY_EACH (i, s->result)
        result_vgprs += s->result.items[i].returns_in_vgpr;
    return !convention_is_shader(s->function->convention) ||
           (MAX(s->next_sgpr, s->result.count - result_vgprs) <= SHADER_SGPRS &&
            MAX(s->next_vgpr, result_vgprs) <= SHADER_VGPRS);
}

SimulationStatus calling_run(Subject *subject, const Trial *trial, Outcome *outcome)
{
    const IrFunction *function = trial->function;
    Simulation *simulation = &subject->simulation;
    Arena *arena = trial->memory.arena;
    Signature s = signature_of(subject, arena, function);
    if (!fits_registers(&s) || s.stack_size > SCRATCH_LIMIT / 8) {
        simulation->message = "its arguments or results do not fit the calling convention";
        return SIMULATION_REFUSED;
    }
    Wave *wave =
        simulator_new_wave(simulation, &(WaveEntry){function->symbol.name, function->convention, trial->exec,
                                                    trial_float_mode(trial), s.stack_size,
                                                    s.result_in_memory ? 0 : s.result.count,
                                                    subject->uses[IR_amdgcn_writelane], &trial->launch});
    ARRAY_EACH (i, s.arguments)
        give_argument(wave, trial, outcome->rest, &s.arguments.items[i]);
    EACH_BIT (lane, s.result_in_memory ? trial->exec : 0) {
        wave_set_vgpr(wave, 0, lane, RESULT_POINTER);
        if (!outcome->rest->invent)
            memory_add_buffer(outcome->rest, STRING("the result"),
                              memory_private_address(lane, RESULT_POINTER), NULL,
                              function->result.type->size);
    }
    SimulationStatus status = simulator_run_wave(wave);
    if (status != SIMULATION_DONE)
        return status;
    /* A driver appends an epilog to a shader that has results, and nothing to the others. */
    if (convention_is_shader(function->convention) && wave_has_ended(wave) == (s.result.count > 0)) {
        simulation->message = s.result.count ? "the wave ends, and never hands its results to the epilog"
                                             : "control runs out of a shader that has no results";
        return s.result.count ? SIMULATION_TRAP : SIMULATION_FAULT;
    }
    take_exports(wave, arena, outcome);
    outcome->results = ARENA_ARRAY(arena, Scalar, trial->wave_size * function->result.type->leaf_count);
    if (s.result_in_memory)
        take_results_from_memory(trial, outcome);
    return s.result_in_memory || take_results(simulation, wave, trial, &s, outcome->results)
               ? status
               : SIMULATION_FAULT;
}

/* ---- Calls out of the machine code ---- */

static const IrFunction *find_declaration(const IrModule *module, String name)
{
    ARRAY_EACH (i, module->functions)
        if (string_equal(module->functions.items[i]->symbol.name, name))
            return module->functions.items[i];
    return NULL;
}

const char *calling_external(void *state, Wave *wave, String name, uint64_t exec)
{
    Subject *subject = state;
    Memory *memory = subject->simulation.memory;
    const IrFunction *callee = find_declaration(subject->module, name);
    if (!callee)
        return "the code calls a function that the IR does not declare";
    Signature s = signature_of(subject, memory->arena, callee);
    if (s.stack_size || s.result.count > 2)
        return "an external function's arguments and result must fit in registers";
    Scalar *arguments = ARENA_UNCLEARED(memory->arena, Scalar, callee->parameters.count);
    EACH_BIT (lane, exec) {
        memset(arguments, 0, callee->parameters.count * sizeof *arguments);
        ARRAY_EACH (i, s.arguments) {
            const Home *home = &s.arguments.items[i];
            if (callee->parameters.items[home->parameter].type->leaf_count == 1)
                set_part(&home->part,
                         home->kind == HOME_SGPR ? wave_sgpr(wave, home->number)
                                                 : wave_vgpr(wave, home->number, lane),
                         &arguments[home->parameter]);
        }
        Scalar result = {0};
        const char *refusal = subject->interpreting.call_external(subject->interpreting.external_state,
                                                                  callee, arguments, memory, &result);
        if (refusal)
            return refusal;
        ARRAY_EACH (i, s.result)
            wave_set_vgpr(
                wave, i, lane,
                part_word(&s.result.items[i], &result, callee->result.attributes, memory_hash(0, lane)));
    }
    return NULL;
}
