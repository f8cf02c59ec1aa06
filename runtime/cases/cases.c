/* CASE lines: reads one, checks it, and writes one for any trial.
 *
 *     ; CASE: [@FUNCTION:] ARGUMENT, ... [; SETTING]... -> RESULT [; EXPECTATION]...
 */
#include "runtime/cases/cases.h"

#include "runtime/cases/notation.h"
#include "runtime/compare/outcome.h"
#include "runtime/compare/watch/watch.h"
#include "runtime/host/native.h"

#include <stdlib.h>

String case_find(String source, size_t *offset)
{
    while (*offset < source.length) {
        const char *start = source.bytes + *offset, *end = start;
        while (end < source.bytes + source.length && *end != '\n' && *end != '\r')
            end++;
        Reader r = {.at = start, .end = end};
        *offset += (size_t)(r.end - start) + 1;
        reader_take(&r, "\xef\xbb\xbf"); /* a byte-order mark */
        bool is_comment = false;
        while (reader_take(&r, ";"))
            is_comment = true;
        if (is_comment && reader_take(&r, "CASE:"))
            return (String){r.at, (size_t)(r.end - r.at)};
    }
    return (String){0};
}

/* ---- Reading ---- */

const IrFunction *case_default_function(const Subject *subject)
{
    const IrFunction *only = NULL, *named = subject_find_function(subject, STRING("f"));
    unsigned count = 0;
    ARRAY_EACH (i, subject->module->functions)
        if (subject->module->functions.items[i]->blocks.count) {
            only = subject->module->functions.items[i];
            count++;
        }
    return named ? named : count == 1 ? only : NULL;
}

static const IrFunction *read_function(Reader *r, const Subject *subject)
{
    Reader start = *r;
    if (!reader_take(r, "@")) {
        const IrFunction *function = case_default_function(subject);
        if (!function)
            reader_fail(r, "there is no @f, so the line must name its function, as in 'CASE: @name: 1 -> 2'");
        return function;
    }
    const IrFunction *function = subject_find_function(subject, notation_read_name(r));
    if (!function)
        reader_fail(&start, "the file defines no such function");
    reader_expect(r, ":");
    return function;
}

static const Argument *first_buffer(const Trial *trial)
{
    ARRAY_EACH (i, trial->function->parameters)
        if (trial->arguments[i].element.width)
            return &trial->arguments[i];
    return NULL;
}

void case_read_size(Reader *r, Trial *trial, uint32_t size[3], uint32_t most, const char *what)
{
    unsigned dimensions = notation_read_size(r, size, most, what);
    trial->launch.dimensions = MAX(trial->launch.dimensions, dimensions);
}

const char *case_complete_launch(Trial *trial, const uint32_t grid[3], const uint32_t group[3])
{
    const IrFunction *function = trial->function;
    Launch *launch = &trial->launch;
    const Argument *buffer = first_buffer(trial);
    if (function->convention == CONVENTION_KERNEL && buffer && buffer->size)
        launch->grid[0] = (uint32_t)MAX(buffer->size / (buffer->element.width / 8), 1);
    if (function->required_group_size[0] && !group[0])
        group = function->required_group_size;
    if (grid[0] || group[0])
        memcpy(launch->grid, grid[0] ? grid : group, sizeof launch->grid);
    uint32_t room = function->max_group_size;
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->group[axis] = group[0] ? group[axis] : MIN(launch->grid[axis], room);
        room /= launch->group[axis];
        if (!room)
            return "the work-group is larger than the function allows";
        if (launch->first_group[axis] >= launch_group_count(launch, axis))
            return "the first work-group lies outside the grid";
        if (function->required_group_size[0] && launch->group[axis] != function->required_group_size[axis])
            return "the work-group's size differs from the kernel's reqd_work_group_size";
    }
    return NULL;
}

static void read_first_contents(Reader *r, Trial *trial)
{
    uint64_t address = notation_read_place(r, trial);
    Reader start = *r;
    Text bytes = notation_read_bytes(r, notation_read_kind(r));
    if (!memory_write(&trial->memory, address, bytes.bytes, bytes.length))
        reader_fail(&start, "this lies outside every buffer, and no 'open' comes before it");
}

static void read_first_group(Reader *r, Launch *launch)
{
    for (unsigned axis = 0; axis < 3 && (axis == 0 || reader_take(r, ",")); axis++)
        launch->first_group[axis] = (uint32_t)notation_read_number(r, 0, UINT32_MAX, "a work-group's id");
}

static void read_inputs(Reader *r, Trial *trial)
{
    uint64_t lanes = 0;
    uint32_t count = trial->function->parameters.count, grid[3] = {0}, group[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i && !reader_take(r, ","))
            reader_fail(r, "expected ',': @%.*s takes %u arguments",
                        STRING_ARGUMENTS(trial->function->symbol.name), count);
        notation_read_argument(r, trial, i, &lanes);
    }
    while (reader_take(r, ";")) {
        if (reader_take(r, "exec")) {
            trial->exec = notation_read_number(r, 1, bits_low_mask(trial->wave_size), "the exec mask");
            if (lanes && lanes != trial->exec)
                reader_fail(r, "the lists give values to other lanes than these");
        } else if (reader_take(r, "grid")) {
            case_read_size(r, trial, grid, UINT32_MAX, "the grid's size");
        } else if (reader_take(r, "group")) {
            case_read_size(r, trial, group, MAX_GROUP_SIZE, "the work-group's size");
        } else if (reader_take(r, "first")) {
            read_first_group(r, &trial->launch);
        } else if (reader_take(r, "lds")) {
            trial->extern_lds = (uint32_t)notation_read_number(r, 0, LARGEST_LDS, "the size");
        } else if (reader_take(r, "seed")) {
            trial->seed = trial->memory.seed = notation_read_number(r, 0, UINT64_MAX, "the seed");
        } else if (reader_take(r, "flush")) {
            trial->caller_flushes = (uint8_t)notation_read_number(r, 0, FLUSHES_ALL, "the caller's mode");
        } else if (reader_take(r, "replaced")) {
            trial->replaces_weak = true;
        } else if (reader_take(r, "open")) {
            trial->memory.invent = memory_hash_word;
        } else if (reader_take(r, "at")) {
            read_first_contents(r, trial);
        } else {
            reader_fail(r, "expected exec, grid, group, first, lds, seed, flush, replaced, open or at");
        }
    }
    const char *problem = case_complete_launch(trial, grid, group);
    if (problem)
        reader_fail(r, "%s", problem);
    if (!reader_take(r, "->"))
        reader_fail(r, "expected '->': @%.*s takes %u arguments",
                    STRING_ARGUMENTS(trial->function->symbol.name), count);
}

typedef struct {
    Arena *arena;
    Outcome *outcome;
    uint64_t address;
} Contents;

static void expect_item(void *state, const Scalar *item, unsigned size)
{
    Contents *contents = state;
    ARRAY_PUSH(contents->arena, contents->outcome->values, (MemoryValue){*item, contents->address, size});
    contents->address += size;
}

static void read_last_contents(Reader *r, uint64_t address, Outcome *expected)
{
    notation_read_list(r, notation_read_kind(r), expect_item, &(Contents){r->arena, expected, address});
}

static void read_result(Reader *r, const Trial *trial, Outcome *expected)
{
    const IrType *type = trial->function->result.type;
    if (reader_take(r, "trap")) {
        expected->ending = ENDING_TRAP;
    } else if (reader_take(r, "noreturn")) {
        expected->ending = ENDING_CALLS_OUT;
    } else if (type->kind != IR_TYPE_VOID) {
        Reader start = *r;
        uint64_t lanes;
        const Scalar *leaves = notation_read_lanes(r, type, trial->wave_size, &lanes);
        if (lanes && lanes != trial->exec)
            reader_fail(&start, "the result must list exactly the active lanes");
        expected->results = ARENA_ARRAY(r->arena, Scalar, trial->wave_size * type->scalar_count);
        EACH_BIT (lane, trial->exec)
            memcpy(expected->results + lane * type->scalar_count,
                   leaves + (lanes ? lane * type->scalar_count : 0), type->scalar_count * sizeof *leaves);
    } else if (!reader_take(r, "void")) {
        if (!first_buffer(trial))
            reader_fail(r, "expected 'void', since there is no result and no buffer");
        read_last_contents(
            r, trial_argument_address(trial, (uint32_t)(first_buffer(trial) - trial->arguments)), expected);
    }
}

static void read_export(Reader *r, const Trial *trial, Outcome *expected)
{
    LaneExport export = {.target = (uint8_t)notation_read_number(r, 0, 63, "the export's target")};
    export.done = reader_take(r, "done");
    reader_expect(r, "lane");
    export.lane = (uint8_t)notation_read_number(r, 0, trial->wave_size - 1, "the lane");
    for (unsigned channel = 0; channel < 4; channel++) {
        reader_expect(r, channel ? "," : "<");
        if (!reader_take(r, "_")) {
            export.values[channel] = notation_read_scalar(r, (ScalarKind){32, IR_TYPE_FLOAT});
            export.enabled |= 1 << channel;
        }
    }
    reader_expect(r, ">");
    ARRAY_PUSH(r->arena, expected->exports, export);
    expected->omits_exports = false;
}

static int compare_addresses(const void *a, const void *b)
{
    uint64_t first = ((const MemoryValue *)a)->address, second = ((const MemoryValue *)b)->address;
    return (first > second) - (first < second);
}

Case case_read(const Subject *subject, Arena *arena, String source, String line)
{
    Reader r = {subject->context, arena, source.bytes, line.bytes, line.bytes + line.length};
    Case stated = {trial_new(subject, arena, read_function(&r, subject)), {.omits_exports = true}};
    Outcome *expected = &stated.expected;
    read_inputs(&r, stated.trial);
    trial_finish(subject, stated.trial);
    r.allows_doubt = true;
    read_result(&r, stated.trial, expected);
    while (reader_take(&r, ";")) {
        if (expected->ending != ENDING_DONE)
            reader_fail(&r, "nothing is checked after a trap, or a call that does not return");
        else if (reader_take(&r, "at"))
            read_last_contents(&r, notation_read_place(&r, stated.trial), expected);
        else if (reader_take(&r, "export"))
            read_export(&r, stated.trial, expected);
        else if (reader_take(&r, "nothing else")) {
            expected->rest = &stated.trial->memory;
            expected->omits_exports = false;
        } else
            reader_fail(&r, "expected 'at', 'export' or 'nothing else'");
    }
    if (!reader_at_end(&r))
        reader_fail(&r, "expected ';' or the end of the line");
    if (expected->values.count)
        qsort(expected->values.items, expected->values.count, sizeof(MemoryValue), compare_addresses);
    return stated;
}

/* ---- Checking ---- */

static void hold_to(Comparison *comparison, const Case *stated, const Outcome *got, const char *who)
{
    Text message = {.arena = stated->trial->memory.arena};
    if (got->wrong_event) {
        comparison->verdict = VERDICT_WRONG_VALUE;
        comparison->message = got->wrong_event;
    } else if (got->ending == ENDING_LACKS_INSTRUCTION || got->ending == ENDING_UNSUPPORTED) {
        comparison->verdict =
            got->ending == ENDING_UNSUPPORTED ? VERDICT_UNSUPPORTED : VERDICT_SIMULATOR_LACKS;
        comparison->message = got->message;
    } else if (got->ending != stated->expected.ending) {
        text_format(&message, "%s %s%s", who,
                    got->ending == ENDING_DONE        ? "does not trap"
                    : got->ending == ENDING_UNDEFINED ? "has undefined behaviour: "
                                                      : "stops: ",
                    got->message ? got->message : "");
        comparison->verdict = VERDICT_FAULT;
        comparison->message = text_terminated(&message);
    } else {
        comparison->message = got->ending == ENDING_DONE
                                  ? outcome_difference(stated->trial, &stated->expected, "the line", got, who)
                                  : NULL;
        comparison->verdict = comparison->message ? VERDICT_WRONG_VALUE : VERDICT_AGREE;
    }
    comparison->location = got->location;
    comparison->agreed = comparison->verdict == VERDICT_AGREE;
}

Comparison case_check(Subject *subject, const Case *stated)
{
    Comparison comparison = {.trial = stated->trial, .expected = subject_interpret(subject, stated->trial)};
    if (comparison.expected.met_assembly && subject->program) { /* then only the line says what is right */
        Outcome got = subject_simulate(subject, stated->trial, subject->interpreting.step_limit);
        hold_to(&comparison, stated, &got, "the code");
        return comparison;
    }
    hold_to(&comparison, stated, &comparison.expected, "the IR");
    if (comparison.agreed && subject->program) {
        Outcome got = watch_simulate(subject, stated->trial, &comparison.expected);
        hold_to(&comparison, stated, &got, "the code");
    }
    if (comparison.agreed && comparison.expected.ending == ENDING_DONE &&
        native_has(subject, stated->trial)) {
        Outcome got = native_run(subject, stated->trial);
        hold_to(&comparison, stated, &got, "the host build");
    }
    return comparison;
}

/* ---- Writing ---- */

static void write_argument(Text *out, const Trial *trial, uint32_t index, const Outcome *before)
{
    const Argument *argument = &trial->arguments[index];
    if (argument->is_dynamic_lds)
        text_format(out, "lds(%u)", (unsigned)argument->size);
    else if (argument->element.width)
        notation_write_memory(out, before, trial_argument_address(trial, index), argument->size,
                              argument->element);
    else
        notation_write_lanes(out, argument->type, argument->values, argument->per_lane ? trial->exec : 1);
}

static void write_size(Text *out, const char *name, const uint32_t size[3], unsigned dimensions)
{
    text_format(out, "; %s %u", name, size[0]);
    for (unsigned axis = 1; axis < dimensions; axis++)
        text_format(out, "x%u", size[axis]);
}

static void write_inputs(Text *out, const Trial *trial)
{
    Memory memory = trial->memory;
    Outcome before = {.rest = &memory};
    ARRAY_EACH (i, trial->function->parameters) {
        text_put(out, i ? ", " : " ");
        write_argument(out, trial, i, &before);
    }
    const Launch *launch = &trial->launch;
    unsigned dimensions = launch_dimensions(launch);
    for (unsigned axis = dimensions; axis < 3; axis++)
        if (launch->group[axis] > 1)
            dimensions = axis + 1;
    if (trial->function->convention == CONVENTION_KERNEL || launch->group[0] != trial->wave_size ||
        dimensions > 1)
        write_size(out, "group", launch->group, dimensions);
    if (memcmp(launch->grid, launch->group, sizeof launch->grid) != 0)
        write_size(out, "grid", launch->grid, dimensions);
    const uint32_t *first = launch->first_group;
    if (first[0] || first[1] || first[2])
        text_format(out, "; first %u,%u,%u", first[0], first[1], first[2]);
    if (trial->exec != bits_low_mask(trial->wave_size))
        text_format(out, "; exec %#llx", (unsigned long long)trial->exec);
    if (trial->extern_lds)
        text_format(out, "; lds %u", trial->extern_lds);
    if (trial->seed)
        text_format(out, "; seed %llu", (unsigned long long)trial->seed);
    FloatMode mode = trial_float_mode(trial), usual = trial_float_mode(&(Trial){trial->function});
    if (memcmp(&mode, &usual, sizeof mode) != 0)
        text_format(out, "; flush %u", trial->caller_flushes);
    text_put(out, trial->replaces_weak ? "; replaced" : "");
    text_put(out, memory.invent ? "; open" : "");
    MemoryRanges written = memory_written(memory.arena, &memory);
    ARRAY_EACH (i, written) {
        text_put(out, "; at ");
        notation_write_place(out, trial, written.items[i].address);
        text_char(out, ' ');
        notation_write_memory(out, &before, written.items[i].address, written.items[i].size,
                              (ScalarKind){32, .is_pointer = true});
    }
}

/* Neighbours of one kind share a list. */
static void write_stores(Text *out, const Trial *trial, const Outcome *expected)
{
    for (uint32_t first = 0, end; first < expected->values.count; first = end) {
        const MemoryValue *values = expected->values.items, *start = &values[first];
        for (end = first + 1; end < expected->values.count; end++)
            if (values[end].address != values[end - 1].address + start->size ||
                values[end].size != start->size || values[end].value.format != start->value.format)
                break;
        text_put(out, "; at ");
        notation_write_place(out, trial, start->address);
        text_char(out, ' ');
        notation_write_memory(out, expected, start->address, (uint64_t)(end - first) * start->size,
                              (ScalarKind){8 * start->size, start->value.format});
    }
}

void case_write_export(Text *out, const LaneExport *export)
{
    text_format(out, "export %u%s lane %u ", export->target, export->done ? " done" : "", export->lane);
    for (unsigned channel = 0; channel < 4; channel++) {
        text_char(out, channel ? ',' : '<');
        if (export->enabled >> channel & 1)
            notation_write_scalar(out, &export->values[channel], (ScalarKind){32, IR_TYPE_FLOAT});
        else
            text_char(out, '_');
    }
    text_char(out, '>');
}

void case_write(Text *out, const Subject *subject, const Trial *trial, const Outcome *expected)
{
    const IrFunction *function = trial->function;
    text_put(out, "; CASE:");
    if (function != case_default_function(subject)) {
        text_char(out, ' ');
        notation_write_name(out, '@', function->symbol.name);
        text_char(out, ':');
    }
    write_inputs(out, trial);
    text_put(out, " -> ");
    if (expected->ending == ENDING_TRAP || expected->ending == ENDING_CALLS_OUT) {
        text_put(out, expected->ending == ENDING_TRAP ? "trap\n" : "noreturn\n");
        return;
    }
    if (function->result.type->kind == IR_TYPE_VOID)
        text_put(out, "void");
    else
        notation_write_lanes(out, function->result.type, expected->results, trial->exec);
    write_stores(out, trial, expected);
    ARRAY_EACH (i, expected->exports) {
        text_put(out, "; ");
        case_write_export(out, &expected->exports.items[i]);
    }
    text_put(out, expected->rest ? "; nothing else\n" : "\n");
}
