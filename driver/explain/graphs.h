/* DAGs and control-flow graphs in Graphviz's language.
 * Each node has the class "n" and its number, by which the page knows what was clicked. */
#pragma once

#include "isel/dag/dag.h"

/* Nodes are numbered by their place in the list, and blocks by theirs. */
void graph_of_dag(Text *out, const Dag *dag);
void graph_of_ir(Text *out, const IrFunction *function);
void graph_of_mir(Text *out, const MirFunction *function);
/* As a graph and a listing both call it. */
void graph_name_ir_block(Text *out, const IrBlock *block);
