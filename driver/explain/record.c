/* Keeps the lines and graphs of stages within the limits, and puts the page together. */
#include "driver/explain/record.h"

#include "driver/explain/graphs.h"

/* Made from page.html, page.css and page.js when the project is configured. */
extern const char explain_page_html[], explain_page_css[], explain_page_js[];

/* ---- Lines, parts and stages ---- */

void json_string(Text *out, String string)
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

void json_comma(Text *out)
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
        json_string(&story->strings_json, text);
    }
    return number;
}

void record_quote(Story *story, uint32_t line)
{
    if (!line)
        return;
    bitset_add(story->quoted, line);
    story->first_quoted = MIN(story->first_quoted, line);
    story->last_quoted = MAX(story->last_quoted, line);
}

void record_line(Story *story, Stage *stage, String identity, uint32_t source_line, const char *reason)
{
    String text = text_view(&story->line);
    if (stage->line_count++ < MAX_STAGE_LINES && !story->is_omitted) {
        record_quote(story, source_line);
        story->line_count++;
        json_comma(&stage->json);
        if (!identity.length)
            identity = text.length ? text : STRING(" ");
        uint32_t text_number = string_number(story, text);
        uint32_t identity_number = number_of(story, &story->identities, identity);
        uint32_t reason_number = reason ? string_number(story, string_from(reason)) : 0;
        text_format(&stage->json, "%u,%u,%u,%u", text_number, identity_number, source_line, reason_number);
    }
    story->line.length = 0;
}

void record_instruction(Story *story, Stage *stage, const MirInstruction *instruction)
{
    uintptr_t identity[] = {story->function_count, (uintptr_t)instruction};
    record_line(story, stage, (String){(const char *)identity, sizeof identity},
                lines_number(&story->lines, instruction->origin), instruction->reason);
}

void record_begin_part(Stage *stage, String title, uint32_t graph)
{
    text_put(&stage->json, stage->json.length ? "]},{\"title\":" : "{\"title\":");
    json_string(&stage->json, title);
    text_format(&stage->json, ",\"graph\":%u,\"lines\":[", graph);
}

Stage record_begin_stage(const Story *story, uint32_t graph)
{
    Stage stage = {{.arena = &story->context->function}};
    record_begin_part(&stage, STRING(""), graph);
    return stage;
}

void record_end_stage(Text *out, const Stage *stage, const char *name)
{
    json_comma(out);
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

uint32_t record_graph(Story *story, const Text *graph, uint32_t node_count, const char *stage,
                      const IrBlock *block)
{
    if (story->options->dot)
        add_graph_file(story, text_view(graph), stage, block);
    if (story->is_omitted || node_count > MAX_GRAPH_NODES || story->node_count > MAX_PAGE_NODES ||
        graph->length > (size_t)400 * MAX_GRAPH_NODES)
        return 0;
    uint32_t known = story->graphs.count, number = number_of(story, &story->graphs, text_view(graph));
    if (number > known) {
        Text copy = {.arena = story->arena};
        text_string(&copy, text_view(graph));
        ARRAY_PUSH(story->arena, story->pictured, (Graph){text_view(&copy)});
        story->node_count += node_count;
    }
    return number;
}

/* ---- The page ---- */

Story *story_begin(Context *c, const Options *options, String source, SideFileArray *files)
{
    Story *story = ARENA_NEW(&c->module, Story);
    *story = (Story){c, &c->module, options, files, lines_index(&c->module, source)};
    story->functions_json = story->strings_json = story->line = (Text){.arena = &c->module};
    story->quoted = bitset_new(&c->module, story->lines.starts.count + 1);
    return story;
}

static void put_pictures(Story *story, Text *out, Text *messages)
{
    GraphvizEnding ending = graphviz_draw(&story->context->scratch, story->pictured);
    text_format(out, "\"ranOutOfTime\":%d,\n\"pictures\":[null", ending == GRAPHVIZ_TOO_SLOW);
    ARRAY_EACH (i, story->pictured) {
        text_put(out, ",\n");
        json_string(out, story->pictured.items[i].picture);
    }
    text_char(out, ']');
    if (ending == GRAPHVIZ_FAILED)
        text_put(messages, "minigcn: note: Graphviz's dot did not run, so the page shows its graphs as text; "
                           "install graphviz for pictures\n");
    if (ending == GRAPHVIZ_TOO_SLOW)
        text_format(messages,
                    "minigcn: note: Graphviz's dot was stopped after %d s, so the page shows its largest "
                    "graphs as text\n",
                    GRAPHVIZ_SECONDS);
}

static void put_data(Story *story, Text *out, const char *name, const Target *target, Text *messages)
{
    text_put(out, "{\"file\":");
    json_string(out, string_from(name));
    text_format(out, ",\"target\":\"%s, wave%u%s\",\"omitted\":%u,\n\"passes\":{", target->processor->name,
                target->wave_size, story->context->optimize ? "" : ", -O0", story->omits_functions);
    for (unsigned i = 0; i < pass_count; i++) {
        text_format(out, "%s\"%s\":{\"llvm\":\"%.*s\",\"about\":", i ? ",\n" : "", passes[i].name,
                    STRING_ARGUMENTS(pass_llvm_name(&passes[i])));
        json_string(out, string_from(passes[i].description));
        text_format(out, ",\"partOf\":\"%s\"", pass_group(i).named->name);
        text_char(out, '}');
    }
    text_put(out, "},\n\"functions\":[");
    text_string(out, text_view(&story->functions_json));
    text_put(out, "],\n\"strings\":[\"\"");
    text_string(out, text_view(&story->strings_json));
    text_put(out, "],\n");
    put_pictures(story, out, messages);
    text_char(out, '}');
}

void story_finish(Story *story, const char *name, const Target *target, Text *messages)
{
    if (!story->options->explain)
        return;
    Text page = {.arena = story->arena};
    const char *at = explain_page_html;
    for (const char *slot; (slot = strstr(at, "/*{")); at = strstr(slot, "}*/") + 3) {
        text_bytes(&page, at, (size_t)(slot - at));
        if (string_starts_with(string_from(slot), STRING("/*{data}")))
            put_data(story, &page, name, target, messages);
        else
            text_put(&page, string_starts_with(string_from(slot), STRING("/*{page.css}")) ? explain_page_css
                                                                                          : explain_page_js);
    }
    text_put(&page, at);
    ARRAY_PUSH(story->arena, *story->files, (SideFile){story->options->explain, text_view(&page)});
}
