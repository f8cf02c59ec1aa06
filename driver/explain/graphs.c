/* Describes graphs for Graphviz, which does all of the layout. Shapes and strokes say whatever colours say.
 */
#include "driver/explain/graphs.h"

#include "mir/text.h"

enum { MAX_LABEL_BYTES = 72 };

static void begin_graph(Text *out)
{
    text_put(out, "digraph {\n"
                  "  graph [bgcolor=transparent, nodesep=0.18, ranksep=0.26, pad=0.06]\n"
                  "  node [shape=box, fontname=Courier, fontsize=10, height=0.25, margin=\"0.09,0.04\"]\n"
                  "  edge [arrowsize=0.6]\n");
}

/* A name from the input stays text: Graphviz gives a meaning to quotes, backslashes and ampersands. */
static void add_node(Text *out, uint32_t number, String label, const char *note, const char *kind,
                     const char *style)
{
    size_t length = MIN(label.length, MAX_LABEL_BYTES);
    while (length && length < label.length && (label.bytes[length] & 0xc0) == 0x80)
        length--;
    text_format(out, "  n%u [class=\"n%u %s\", %s, label=\"", number, number, kind, style);
    for (size_t i = 0; i < length; i++) {
        char byte = label.bytes[i];
        if (byte == '&')
            text_put(out, "&amp;");
        else if (byte == '"' || byte == '\\')
            text_format(out, "\\%c", byte);
        else
            text_char(out, (char)((unsigned char)byte < ' ' ? ' ' : byte));
    }
    if (length < label.length)
        text_put(out, "...");
    if (*note)
        text_format(out, "\\n%s", note);
    text_put(out, "\"]\n");
}

static void add_edge(Text *out, uint32_t from, uint32_t to, const char *attributes)
{
    text_format(out, "  n%u -> n%u [%s]\n", from, to, attributes);
}

static void add_dag_node(Text *out, Arena *scratch, uint32_t place, const DagNode *node)
{
    Text label = {.arena = scratch};
    Text note = {.arena = scratch};
    Text style = {.arena = scratch};
    dag_print_node(&label, node);
    dag_print_bank(&note, node);
    const char *kind = "plain";
    int borders = node->divergent ? 2 : 1;
    if (!note.length) { /* it is in no register */
        text_put(&style, node->type == TYPE_NONE ? "style=dashed" : "style=dotted");
    } else if (node->in_vector_bank) {
        kind = "vector";
        text_format(&style, "style=\"filled\", fillcolor=\"#fde3c8\", peripheries=%d", borders);
    } else {
        kind = "scalar";
        text_format(&style, "style=\"filled,rounded\", fillcolor=\"#d7e8fa\", peripheries=%d", borders);
    }
    if (node->selected)
        text_format(&note, "%s=> %s", note.length ? "\\n" : "",
                    instruction_info(&node->selected->machine)->mnemonic);
    add_node(out, place, text_view(&label), text_terminated(&note), kind, text_terminated(&style));
}

void graph_of_dag(Text *out, const Dag *dag)
{
    Arena *scratch = &dag->context->scratch;
    uint32_t *places = ARENA_ARRAY(scratch, uint32_t, dag->node_count + 1);
    begin_graph(out);
    ARRAY_EACH (i, dag->nodes) {
        const DagNode *node = dag->nodes.items[i];
        places[node->id] = i;
        add_dag_node(out, scratch, i, node);
        for (unsigned j = 0; j < node->count; j++)
            add_edge(out, places[node->operands[j]->id], i, "");
        if (node->chain)
            add_edge(out, places[node->chain->id], i,
                     "class=chain, style=dashed, arrowhead=empty, color=\"#8250df\"");
    }
    text_put(out, "}\n");
}

void graph_name_ir_block(Text *out, const IrBlock *block)
{
    if (block->name.length)
        text_string(out, block->name);
    else
        text_format(out, block->id ? "block %u" : "entry", block->id);
}

void graph_of_ir(Text *out, const IrFunction *function)
{
    begin_graph(out);
    ARRAY_EACH (b, function->blocks) {
        const IrBlock *block = function->blocks.items[b];
        Text label = {.arena = function->arena};
        graph_name_ir_block(&label, block);
        add_node(out, b, text_view(&label), "", "plain", "style=solid");
        for (uint32_t i = 0; i < ir_successor_count(block); i++)
            add_edge(out, b, block->last->blocks[i]->id, "");
    }
    text_put(out, "}\n");
}

void graph_of_mir(Text *out, const MirFunction *function)
{
    begin_graph(out);
    ARRAY_EACH (b, function->blocks) {
        const MirBlock *block = &function->blocks.items[b];
        Text label = {.arena = function->arena};
        mir_print_label(&label, function, b);
        label.length--; /* its colon */
        add_node(out, b, text_view(&label), "", block->is_routing ? "scalar" : "plain",
                 block->is_routing ? "style=\"filled,rounded\", fillcolor=\"#d7e8fa\"" : "style=solid");
        ARRAY_EACH (i, block->successors)
            add_edge(out, b, block->successors.items[i],
                     block->successors.items[i] == b + 1 ? "weight=8" : "");
        ARRAY_EACH (i, block->logical_successors) {
            uint32_t to = block->logical_successors.items[i];
            bool is_linear = false;
            ARRAY_EACH (j, block->successors)
                is_linear |= block->successors.items[j] == to;
            if (!is_linear)
                add_edge(out, b, to,
                         "class=chain, style=dashed, arrowhead=empty, color=\"#8250df\", weight=0");
        }
    }
    text_put(out, "}\n");
}
