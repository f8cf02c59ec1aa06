/* Turns each form of the code, from source to assembly, into the lines and graphs of a stage. */
#include "driver/explain/graphs.h"
#include "driver/explain/record.h"
#include "ir/passes.h"
#include "mir/text.h"

/* ---- IR ---- */

static bool is_instruction_line(String line)
{
    return line.length > 2 && line.bytes[0] == ' ' && line.bytes[2] != ' ' && line.bytes[2] != ']';
}

static void record_snapshot(Story *story, const Snapshot *snapshot)
{
    const char *name = passes[snapshot->pass].name;
    if (!snapshot->text.length) {
        json_comma(&story->stages_json);
        text_format(&story->stages_json, "\n{\"name\":\"%s\",\"same\":1}", name);
        return;
    }
    SourceLines printed = lines_index(&story->context->function, snapshot->text);
    Stage stage = record_begin_stage(story, 0);
    uint32_t next_origin = 0;
    for (uint32_t number = 1; number <= printed.starts.count; number++) {
        String line = lines_text(&printed, number);
        Location origin = NO_LOCATION;
        bool has_origin = string_starts_with(line, STRING("define")) || is_instruction_line(line);
        if (has_origin && next_origin < snapshot->origins.count)
            origin = snapshot->origins.items[next_origin++];
        text_string(&story->line, line);
        if (line.length || number > 1)
            record_line(story, &stage, (String){0}, lines_number(&story->lines, origin), NULL);
    }
    record_end_stage(&story->stages_json, &stage, name);
}

static IrHistory *history_of(Story *story, const IrFunction *function)
{
    while (story->histories.count <= function->symbol.index) /* a pass may add functions */
        ARRAY_PUSH(story->arena, story->histories, (IrHistory){0});
    return &story->histories.items[function->symbol.index];
}

static Snapshot take_snapshot(Story *story, unsigned pass, const IrFunction *function)
{
    IrHistory *history = history_of(story, function);
    Snapshot snapshot = {pass};
    Text printed = {.arena = &story->context->scratch};
    ir_print_function(&printed, function);
    if (string_equal(text_view(&printed), history->latest))
        return snapshot;

    Text kept = {.arena = story->arena};
    text_string(&kept, text_view(&printed));
    snapshot.text = text_view(&kept);
    history->latest = snapshot.text;
    ARRAY_PUSH(story->arena, snapshot.origins, function->symbol.location);
    ARRAY_EACH (b, function->blocks)
        IR_EACH_VALUE (value, function->blocks.items[b])
            ARRAY_PUSH(story->arena, snapshot.origins, value->location);
    return snapshot;
}

void story_add_ir(Story *story, unsigned pass, const IrFunction *function)
{
    if (!story->options->explain)
        return;
    Snapshot snapshot = take_snapshot(story, pass, function);
    arena_reset(&story->context->scratch);
    if (function == story->source)
        record_snapshot(story, &snapshot);
    else
        ARRAY_PUSH(story->arena, history_of(story, function)->waiting, snapshot);
}

static void add_ir_flow(Story *story, const IrFunction *function)
{
    Text graph = {.arena = &story->context->function};
    graph_of_ir(&graph, function);
    Stage stage =
        record_begin_stage(story, record_graph(story, &graph, function->blocks.count, "flow-before", NULL));
    ARRAY_EACH (b, function->blocks) {
        const IrBlock *block = function->blocks.items[b];
        graph_name_ir_block(&story->line, block);
        for (uint32_t i = 0; i < ir_successor_count(block); i++) {
            text_put(&story->line, i ? ", " : " -> ");
            graph_name_ir_block(&story->line, block->last->blocks[i]);
        }
        record_line(story, &stage, (String){0}, lines_number(&story->lines, block->last->location), NULL);
    }
    record_end_stage(&story->stages_json, &stage, "flow-before");
}

bool story_has_room(Story *story)
{
    story->omits_functions |= story->is_full;
    return !story->is_full || story->options->dot;
}

static bool ends_function(String line)
{
    enum { SHORT_LINE = 8 };
    if (!line.length || line.bytes[line.length - 1] != '}')
        return false;
    return line.length < SHORT_LINE || string_starts_with(line, STRING("define"));
}

/* A function's source runs from the comment above it to its closing brace. */
static void quote_function(Story *story, const IrFunction *function)
{
    const SourceLines *lines = &story->lines;
    uint32_t header = lines_number(lines, function->symbol.location);
    if (!header)
        return;
    for (uint32_t above = header - 1; above > 0; above--) {
        if (!string_starts_with(lines_text(lines, above), STRING(";")))
            break;
        record_quote(story, above);
    }
    for (uint32_t number = header; number <= lines->starts.count; number++) {
        record_quote(story, number);
        if (ends_function(lines_text(lines, number)))
            break;
    }
}

void story_begin_function(Story *story, const Symbol *symbol, const IrFunction *source)
{
    story->symbol = symbol;
    story->source = source;
    story->function_count++;
    story->is_omitted = !story->options->explain || story->is_full;
    story->stages_json = (Text){.arena = &story->context->function};
    story->first_quoted = UINT32_MAX;
    story->last_quoted = 0;
    for (unsigned pass = 0; pass < pass_count; pass++)
        story->dags[pass] = (Stage){{.arena = &story->context->function}};
    if (!source)
        return;
    quote_function(story, source);
    const IrHistory *history = history_of(story, source);
    ARRAY_EACH (i, history->waiting)
        record_snapshot(story, &history->waiting.items[i]);
    add_ir_flow(story, source);
}

void story_add_dag(Story *story, unsigned pass, const IrBlock *block, const Dag *dag)
{
    Text graph = {.arena = &story->context->function};
    Text title = {.arena = graph.arena};
    Stage *listing = &story->dags[pass];
    bool is_listed = listing->line_count < MAX_STAGE_LINES;
    if (story->options->dot || dag->nodes.count <= MAX_GRAPH_NODES)
        graph_of_dag(&graph, dag);
    uint32_t picture =
        record_graph(story, &graph, is_listed ? dag->nodes.count : UINT32_MAX, passes[pass].name, block);
    graph_name_ir_block(&title, block);
    if (is_listed)
        record_begin_part(listing, text_view(&title), picture);
    ARRAY_EACH (i, dag->nodes) {
        const DagNode *node = dag->nodes.items[i];
        uint32_t identity[] = {story->function_count, block->id, node->id};
        dag_print_line(&story->line, node);
        record_line(story, listing, (String){(const char *)identity, sizeof identity},
                    lines_number(&story->lines, node->origin), node->reason);
    }
}

/* ---- Machine code ---- */

static void list_edges(Text *out, const char *before, IndexArray blocks)
{
    ARRAY_EACH (i, blocks)
        text_format(out, "%sbb.%u", i ? ", " : before, blocks.items[i]);
}

static void add_machine_flow(Story *story, const MirFunction *function)
{
    Text graph = {.arena = &story->context->function};
    graph_of_mir(&graph, function);
    Stage stage =
        record_begin_stage(story, record_graph(story, &graph, function->blocks.count, "flow-after", NULL));
    ARRAY_EACH (b, function->blocks) {
        const MirBlock *block = &function->blocks.items[b];
        mir_print_label(&story->line, function, b);
        list_edges(&story->line, " wave -> ", block->successors);
        list_edges(&story->line, " lane -> ", block->logical_successors);
        record_line(story, &stage, (String){0},
                    block->last ? lines_number(&story->lines, block->last->origin) : 0, NULL);
    }
    record_end_stage(&story->stages_json, &stage, "flow-after");
}

void story_end_selection(Story *story, const MirFunction *function)
{
    for (unsigned pass = 0; pass < pass_count; pass++)
        if (story->dags[pass].json.length)
            record_end_stage(&story->stages_json, &story->dags[pass], passes[pass].name);
    add_machine_flow(story, function);
}

void story_add_machine_pass(Story *story, unsigned pass, const MirFunction *function)
{
    Stage stage = record_begin_stage(story, 0);
    for (uint32_t b = 0; b < function->blocks.count && !story->is_omitted; b++) {
        mir_print_label(&story->line, function, b);
        record_line(story, &stage, (String){0}, 0, NULL);
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            text_put(&story->line, "  ");
            if (stage.line_count < MAX_STAGE_LINES)
                mir_print_instruction(&story->line, function, instruction);
            record_instruction(story, &stage, instruction);
        }
    }
    record_end_stage(&story->stages_json, &stage, passes[pass].name);
}

void story_add_chart(Story *story, RegallocChart chart)
{
    Text *out = &story->stages_json;
    text_put(out, ",\n{\"name\":\"intervals\",\"parts\":[],\"bars\":[");
    ARRAY_EACH (i, chart) {
        const RegallocBar *bar = &chart.items[i];
        if (bar->first >= MAX_STAGE_LINES)
            continue;
        json_comma(out);
        text_format(out, "[%u,%u,%d,%u,%u,%u,\"", bar->virtual_register, bar->bank,
                    bar->assigned == REG_NULL ? -1 : bar->assigned, bar->first, bar->last,
                    lines_number(&story->lines, bar->origin));
        register_print(out, bar->assigned, 1);
        text_put(out, "\"]");
    }
    text_put(out, "]}");
}

typedef struct {
    size_t end;
    const MirInstruction *instruction;
} Mark;

typedef ARRAY(Mark) MarkArray;

static void mark_line(Text *out, const MirInstruction *instruction, void *state)
{
    if (instruction->machine.encoding != ENCODING_DUAL_Y)
        ARRAY_PUSH(out->arena, *(MarkArray *)state, (Mark){out->length, instruction});
}

void story_add_assembly(Story *story, const MirFunction *function)
{
    Text text = {.arena = &story->context->function};
    MarkArray marks = {0};
    assembly_print_function(&text, function, &(Annotator){.after = mark_line, .state = &marks});
    Stage stage = record_begin_stage(story, 0);
    for (size_t at = 0, next = 0; at < text.length; at++) {
        if (text.bytes[at] != '\n')
            text_string(&story->line, text.bytes[at] == '\t' ? STRING("  ") : (String){text.bytes + at, 1});
        else if (next < marks.count && marks.items[next].end == at)
            record_instruction(story, &stage, marks.items[next++].instruction);
        else
            record_line(story, &stage, (String){0}, 0, NULL);
    }
    record_end_stage(&story->stages_json, &stage, "assembly");
}

/* The source comes first on the page, but only now is it known what inlining has drawn on. */
void story_end_function(Story *story)
{
    Stage source = record_begin_stage(story, 0);
    for (uint32_t number = story->first_quoted; number <= story->last_quoted; number++) {
        if (!bitset_has(story->quoted, number))
            continue;
        text_string(&story->line, lines_text(&story->lines, number));
        record_line(story, &source, (String){0}, number, NULL);
        bitset_remove(story->quoted, number);
    }
    story->is_full = story->line_count > MAX_PAGE_LINES;
    if (story->is_omitted)
        return;
    Text *out = &story->functions_json;
    json_comma(out);
    text_put(out, "{\"name\":");
    json_string(out, story->symbol->name);
    text_put(out, ",\"stages\":[");
    record_end_stage(out, &source, "source");
    text_string(out, story->stages_json.length ? STRING(",") : STRING(""));
    text_string(out, text_view(&story->stages_json));
    text_put(out, "]}");
}
