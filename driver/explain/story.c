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

static void add_ir(Story *story, const IrFunction *function)
{
    Arena *arena = &story->context->function;
    Text text = {.arena = arena};
    ir_print_function(&text, function);
    SourceLines printed = lines_index(arena, text_view(&text));
    Stage stage = record_begin_stage(story, 0);
    const IrValue *value = function->blocks.items[0]->first;
    for (uint32_t number = 1, next_block = 1; number <= printed.starts.count; number++) {
        String line = lines_text(&printed, number);
        Location origin =
            string_starts_with(line, STRING("define")) ? function->symbol.location : NO_LOCATION;
        if (value && is_instruction_line(line)) {
            origin = value->location;
            value = value->next                           ? value->next
                    : next_block < function->blocks.count ? function->blocks.items[next_block++]->first
                                                          : NULL;
        }
        text_string(&story->line, line);
        if (line.length || number > 1)
            record_line(story, &stage, (String){0}, lines_number(&story->lines, origin), NULL);
    }
    record_end_stage(&story->stages_json, &stage, passes[PASS_PREPARE].name);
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

void story_begin_function(Story *story, const Symbol *symbol, const IrFunction *source)
{
    story->symbol = symbol;
    story->function_count++;
    story->is_omitted = !story->options->explain || story->is_full;
    story->stages_json = (Text){.arena = &story->context->function};
    story->first_quoted = UINT32_MAX;
    story->last_quoted = 0;
    for (unsigned i = 0; i < DAG_STAGE_COUNT; i++)
        story->dags[i] = (Stage){{.arena = &story->context->function}};
    if (!source)
        return;
    /* Its source runs from the comment above it to its closing brace. */
    const SourceLines *lines = &story->lines;
    uint32_t number = lines_number(lines, source->symbol.location);
    for (uint32_t above = number; above > 1 && string_starts_with(lines_text(lines, above - 1), STRING(";"));)
        record_quote(story, --above);
    for (bool is_last = !number; !is_last && number <= lines->starts.count; record_quote(story, number++)) {
        String line = lines_text(lines, number);
        is_last = line.length && line.bytes[line.length - 1] == '}' &&
                  (line.length < 8 || string_starts_with(line, STRING("define")));
    }
    add_ir(story, source);
    add_ir_flow(story, source);
}

void story_add_dag(Story *story, DagStage stage, const IrBlock *block, const Dag *dag)
{
    Text graph = {.arena = &story->context->function}, title = {.arena = graph.arena};
    Stage *listing = &story->dags[stage];
    bool is_listed = listing->line_count < MAX_STAGE_LINES;
    if (story->options->dot || dag->nodes.count <= MAX_GRAPH_NODES)
        graph_of_dag(&graph, dag);
    uint32_t picture = record_graph(story, &graph, is_listed ? dag->nodes.count : UINT32_MAX,
                                    passes[PASS_FIRST_DAG_STAGE + stage].name, block);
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

void story_add_machine_pass(Story *story, unsigned pass, const MirFunction *function)
{
    for (unsigned i = 0; pass == PASS_ISEL && i < DAG_STAGE_COUNT; i++)
        if (story->dags[i].json.length)
            record_end_stage(&story->stages_json, &story->dags[i], passes[PASS_FIRST_DAG_STAGE + i].name);
    if (pass == PASS_ISEL)
        add_machine_flow(story, function);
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
