/* Records stages as the JSON that page.js reads, and puts the page together.
 *
 *     {functions: [{name, stages: [{name, parts: [{title, graph, lines}], bars}]}], strings, pictures,
 * passes}
 *
 * A line is four numbers: its text, its identity, the source line that it came from, and its reason. Texts
 * are indices into `strings`, since most lines outlast most passes. An instruction keeps its identity from
 * stage to stage, so the page can tell what changed without guessing. */
#include "driver/explain/story.h"

#include "driver/explain/graphs.h"
#include "driver/explain/lines.h"
#include "ir/passes.h"
#include "mir/text.h"
#include "support/names.h"
#include "target/coding.h"

/* Made from page.html, page.css and page.js when the project is configured. */
extern const char explain_page_html[], explain_page_css[], explain_page_js[];

/* These keep a page quick to make and to open, whatever the input. */
enum {
    MAX_STAGE_LINES = 4000,
    MAX_PAGE_LINES = 100000, /* later functions are left out */
    MAX_LINE_BYTES = 1000,
    MAX_GRAPH_NODES = 160,
    MAX_PAGE_NODES = 4000,
};

typedef struct {
    NameTable *table;
    uint32_t count;
} Numbering;

typedef struct {
    Text json;
    uint32_t line_count;
} Stage;

struct Story {
    Context *context;
    Arena *arena;
    const Options *options;
    SideFileArray *files;
    SourceLines lines;
    Numbering strings, identities, graphs;
    Text functions_json, strings_json, graph_text, line;
    uint32_t line_count, node_count;
    bool is_full, omits_functions;

    /* The function at hand. Its DAG stages grow side by side, a block at a time. */
    const Symbol *symbol;
    uint32_t function_count;
    bool is_omitted;
    uint64_t *quoted; /* the source lines that it needs */
    uint32_t first_quoted, last_quoted;
    Stage dags[DAG_STAGE_COUNT];
    Text stages_json;
};

/* ---- Lines, parts and stages ---- */

/* With no '<', so that nothing can end the script element that holds it. */
static void put_string(Text *out, String string)
{
    text_char(out, '"');
    for (size_t i = 0; i < string.length; i++) {
        unsigned char byte = (unsigned char)string.bytes[i];
        if (byte == '"' || byte == '\\')
            text_bytes(out, (char[]){'\\', (char)byte}, 2);
        else if (byte < ' ' || byte == '<')
            text_format(out, "\\u%04x", byte);
        else
            text_char(out, (char)byte);
    }
    text_char(out, '"');
}

/* What goes before an item of a list that may be empty so far. */
static void put_comma(Text *out)
{
    if (out->length && out->bytes[out->length - 1] != '[')
        text_char(out, ',');
}

/* Equal keys get equal numbers, from 1. */
static uint32_t number_of(Story *story, Numbering *numbering, String key)
{
    uint32_t *number = names_find(numbering->table, key);
    if (!number) {
        number = arena_allocate(story->arena, sizeof *number + key.length);
        names_add(story->arena, &numbering->table,
                  (String){memcpy(number + 1, key.bytes, key.length), key.length}, number);
        *number = ++numbering->count;
    }
    return *number;
}

static uint32_t string_number(Story *story, String text)
{
    text.length = MIN(text.length, MAX_LINE_BYTES);
    uint32_t known = story->strings.count, number = text.length ? number_of(story, &story->strings, text) : 0;
    if (number > known) {
        text_put(&story->strings_json, ",\n");
        put_string(&story->strings_json, text);
    }
    return number;
}

static void quote(Story *story, uint32_t line)
{
    if (!line)
        return;
    bitset_add(story->quoted, line);
    story->first_quoted = MIN(story->first_quoted, line);
    story->last_quoted = MAX(story->last_quoted, line);
}

/* Takes the text from `story->line`. With no `identity`, the text is that too. */
static void add_line(Story *story, Stage *stage, String identity, uint32_t source_line, const char *reason)
{
    String text = text_view(&story->line);
    if (stage->line_count++ < MAX_STAGE_LINES && !story->is_omitted) {
        quote(story, source_line);
        story->line_count++;
        put_comma(&stage->json);
        uint32_t numbers[] = {string_number(story, text), 0, source_line};
        numbers[1] = number_of(story, &story->identities,
                               identity.length ? identity
                               : text.length   ? text
                                               : STRING(" "));
        text_format(&stage->json, "%u,%u,%u,%u", numbers[0], numbers[1], numbers[2],
                    reason ? string_number(story, string_from(reason)) : 0);
    }
    story->line.length = 0;
}

static void add_instruction_line(Story *story, Stage *stage, const MirInstruction *instruction)
{
    uintptr_t identity[] = {story->function_count, (uintptr_t)instruction};
    add_line(story, stage, (String){(const char *)identity, sizeof identity},
             lines_number(&story->lines, instruction->origin), instruction->reason);
}

static void begin_part(Stage *stage, String title, uint32_t graph)
{
    text_put(&stage->json, stage->json.length ? "]},{\"title\":" : "{\"title\":");
    put_string(&stage->json, title);
    text_format(&stage->json, ",\"graph\":%u,\"lines\":[", graph);
}

static Stage new_stage(const Story *story, uint32_t graph)
{
    Stage stage = {{.arena = &story->context->function}};
    begin_part(&stage, STRING(""), graph);
    return stage;
}

static void end_stage(Text *out, const Stage *stage, const char *name)
{
    put_comma(out);
    text_format(out, "\n{\"name\":\"%s\",\"omitted\":%u,\"parts\":[", name,
                stage->line_count - MIN(stage->line_count, MAX_STAGE_LINES));
    text_string(out, text_view(&stage->json));
    text_put(out, "]}]}");
}

/* ---- Graphs ---- */

static void add_graph_file(Story *story, String graph, const char *stage, const IrBlock *block)
{
    enum { MAX_NAME_BYTES = 100 };
    String name = story->symbol->name;
    Text path = {.arena = story->arena}, contents = {.arena = story->arena};
    bool is_altered = name.length > MAX_NAME_BYTES;
    text_format(&path, "%s/", story->options->dot);
    for (size_t i = 0; i < MIN(name.length, MAX_NAME_BYTES); i++) {
        char byte = name.bytes[i];
        bool is_safe =
            ((byte | 32) >= 'a' && (byte | 32) <= 'z') || (byte >= '0' && byte <= '9') || byte == '_';
        text_char(&path, (char)(is_safe ? byte : '_'));
        is_altered |= !is_safe;
    }
    if (is_altered)
        text_format(&path, "-%u", story->function_count);
    if (block)
        text_format(&path, ".block%u", block->id);
    text_format(&path, ".%s.dot", stage);
    text_string(&contents, graph);
    ARRAY_PUSH(story->arena, *story->files, (SideFile){text_terminated(&path), text_view(&contents)});
}

/* Returns the number of its picture, or 0 if it is to have none. */
static uint32_t add_graph(Story *story, const Text *graph, uint32_t node_count, const char *stage,
                          const IrBlock *block)
{
    if (story->options->dot)
        add_graph_file(story, text_view(graph), stage, block);
    if (story->is_omitted || node_count > MAX_GRAPH_NODES || story->node_count > MAX_PAGE_NODES ||
        graph->length > (size_t)400 * MAX_GRAPH_NODES)
        return 0;
    uint32_t known = story->graphs.count, number = number_of(story, &story->graphs, text_view(graph));
    if (number > known) {
        text_string(&story->graph_text, text_view(graph));
        story->node_count += node_count;
    }
    return number;
}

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
    Stage stage = new_stage(story, 0);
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
            add_line(story, &stage, (String){0}, lines_number(&story->lines, origin), NULL);
    }
    end_stage(&story->stages_json, &stage, passes[PASS_PREPARE].name);
}

static void add_ir_flow(Story *story, const IrFunction *function)
{
    Text graph = {.arena = &story->context->function};
    graph_of_ir(&graph, function);
    Stage stage = new_stage(story, add_graph(story, &graph, function->blocks.count, "flow-before", NULL));
    ARRAY_EACH (b, function->blocks) {
        const IrBlock *block = function->blocks.items[b];
        graph_name_ir_block(&story->line, block);
        for (uint32_t i = 0; i < ir_successor_count(block); i++) {
            text_put(&story->line, i ? ", " : " -> ");
            graph_name_ir_block(&story->line, block->last->blocks[i]);
        }
        add_line(story, &stage, (String){0}, lines_number(&story->lines, block->last->location), NULL);
    }
    end_stage(&story->stages_json, &stage, "flow-before");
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
        quote(story, --above);
    for (bool is_last = !number; !is_last && number <= lines->starts.count; quote(story, number++)) {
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
    uint32_t picture = add_graph(story, &graph, is_listed ? dag->nodes.count : UINT32_MAX,
                                 passes[PASS_FIRST_DAG_STAGE + stage].name, block);
    graph_name_ir_block(&title, block);
    if (is_listed)
        begin_part(listing, text_view(&title), picture);
    ARRAY_EACH (i, dag->nodes) {
        const DagNode *node = dag->nodes.items[i];
        uint32_t identity[] = {story->function_count, block->id, node->id};
        dag_print_line(&story->line, node);
        add_line(story, listing, (String){(const char *)identity, sizeof identity},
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
    Stage stage = new_stage(story, add_graph(story, &graph, function->blocks.count, "flow-after", NULL));
    ARRAY_EACH (b, function->blocks) {
        const MirBlock *block = &function->blocks.items[b];
        mir_print_label(&story->line, function, b);
        list_edges(&story->line, " wave -> ", block->successors);
        list_edges(&story->line, " lane -> ", block->logical_successors);
        add_line(story, &stage, (String){0},
                 block->last ? lines_number(&story->lines, block->last->origin) : 0, NULL);
    }
    end_stage(&story->stages_json, &stage, "flow-after");
}

void story_add_machine_pass(Story *story, unsigned pass, const MirFunction *function)
{
    for (unsigned i = 0; pass == PASS_ISEL && i < DAG_STAGE_COUNT; i++)
        if (story->dags[i].json.length)
            end_stage(&story->stages_json, &story->dags[i], passes[PASS_FIRST_DAG_STAGE + i].name);
    if (pass == PASS_ISEL)
        add_machine_flow(story, function);
    Stage stage = new_stage(story, 0);
    for (uint32_t b = 0; b < function->blocks.count && !story->is_omitted; b++) {
        mir_print_label(&story->line, function, b);
        add_line(story, &stage, (String){0}, 0, NULL);
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b]) {
            text_put(&story->line, "  ");
            if (stage.line_count < MAX_STAGE_LINES)
                mir_print_instruction(&story->line, function, instruction);
            add_instruction_line(story, &stage, instruction);
        }
    }
    end_stage(&story->stages_json, &stage, passes[pass].name);
}

void story_add_chart(Story *story, RegallocChart chart)
{
    Text *out = &story->stages_json;
    text_put(out, ",\n{\"name\":\"intervals\",\"parts\":[],\"bars\":[");
    ARRAY_EACH (i, chart) {
        const RegallocBar *bar = &chart.items[i];
        if (bar->first >= MAX_STAGE_LINES)
            continue;
        put_comma(out);
        text_format(out, "[%u,%u,%d,%u,%u,%u,\"", bar->virtual_register, bar->bank,
                    bar->home == REG_NULL ? -1 : bar->home, bar->first, bar->last,
                    lines_number(&story->lines, bar->origin));
        register_print(out, bar->home, 1);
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
    Stage stage = new_stage(story, 0);
    for (size_t at = 0, next = 0; at < text.length; at++) {
        if (text.bytes[at] != '\n')
            text_string(&story->line, text.bytes[at] == '\t' ? STRING("  ") : (String){text.bytes + at, 1});
        else if (next < marks.count && marks.items[next].end == at)
            add_instruction_line(story, &stage, marks.items[next++].instruction);
        else
            add_line(story, &stage, (String){0}, 0, NULL);
    }
    end_stage(&story->stages_json, &stage, "assembly");
}

/* The source comes first on the page, but only now is it known what inlining has drawn on. */
void story_end_function(Story *story)
{
    Stage source = new_stage(story, 0);
    for (uint32_t number = story->first_quoted; number <= story->last_quoted; number++) {
        if (!bitset_has(story->quoted, number))
            continue;
        text_string(&story->line, lines_text(&story->lines, number));
        add_line(story, &source, (String){0}, number, NULL);
        bitset_remove(story->quoted, number);
    }
    story->is_full = story->line_count > MAX_PAGE_LINES;
    if (story->is_omitted)
        return;
    Text *out = &story->functions_json;
    put_comma(out);
    text_put(out, "{\"name\":");
    put_string(out, story->symbol->name);
    text_put(out, ",\"stages\":[");
    end_stage(out, &source, "source");
    text_string(out, story->stages_json.length ? STRING(",") : STRING(""));
    text_string(out, text_view(&story->stages_json));
    text_put(out, "]}");
}

/* ---- The page ---- */

Story *story_begin(Context *c, const Options *options, String source, SideFileArray *files)
{
    Story *story = ARENA_NEW(&c->module, Story);
    *story = (Story){c, &c->module, options, files, lines_index(&c->module, source)};
    story->functions_json = story->strings_json = story->graph_text = story->line =
        (Text){.arena = &c->module};
    story->quoted = bitset_new(&c->module, story->lines.starts.count + 1);
    return story;
}

static const char *find(const char *at, const char *end, String word)
{
    while (at < end && !string_starts_with((String){at, (size_t)(end - at)}, word))
        at++;
    return at;
}

/* Returns how many there are. */
static uint32_t put_pictures(Text *out, String drawn)
{
    uint32_t count = 0;
    const char *end = drawn.bytes + drawn.length;
    for (const char *start = drawn.bytes, *close; (close = find(start, end, STRING("</svg>"))) < end;
         start = close + 1, count++) {
        start = find(start, close, STRING("<svg"));
        text_put(out, ",\n");
        put_string(out, (String){start, (size_t)(close - start) + strlen("</svg>")});
    }
    return count;
}

static bool put_data(Story *story, Text *out, const char *name, const Target *target)
{
    text_put(out, "{\"file\":");
    put_string(out, string_from(name));
    text_format(out, ",\"target\":\"%s, wave%u%s\",\"omitted\":%u,\n\"passes\":{", target->processor->name,
                target->wave_size, story->context->optimize ? "" : ", -O0", story->omits_functions);
    for (unsigned i = 0; i < pass_count; i++) {
        text_format(out, "%s\"%s\":{\"llvm\":\"%.*s\",\"about\":", i ? ",\n" : "", passes[i].name,
                    STRING_ARGUMENTS(pass_llvm_name(&passes[i])));
        put_string(out, string_from(passes[i].description));
        text_char(out, '}');
    }
    text_put(out, "},\n\"functions\":[");
    text_string(out, text_view(&story->functions_json));
    text_put(out, "],\n\"strings\":[\"\"");
    text_string(out, text_view(&story->strings_json));
    text_put(out, "],\n\"pictures\":[null");
    uint32_t drawn = put_pictures(out, graph_draw(&story->context->scratch, text_view(&story->graph_text)));
    text_put(out, "]}");
    return drawn == story->graphs.count;
}

bool story_finish(Story *story, const char *name, const Target *target)
{
    if (!story->options->explain)
        return true;
    Text page = {.arena = story->arena};
    bool has_pictures = true;
    const char *at = explain_page_html;
    for (const char *slot; (slot = strstr(at, "/*{")); at = strstr(slot, "}*/") + 3) {
        text_bytes(&page, at, (size_t)(slot - at));
        if (string_starts_with(string_from(slot), STRING("/*{data}")))
            has_pictures = put_data(story, &page, name, target);
        else
            text_put(&page, string_starts_with(string_from(slot), STRING("/*{page.css}")) ? explain_page_css
                                                                                          : explain_page_js);
    }
    text_put(&page, at);
    ARRAY_PUSH(story->arena, *story->files, (SideFile){story->options->explain, text_view(&page)});
    return has_pictures;
}
