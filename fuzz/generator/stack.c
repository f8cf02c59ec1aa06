/* Allocas that run where they stand. A function either keeps them until it returns, as windows like any
 * other, or has one at a time, in a scope between a stacksave and a stackrestore. */
#include "fuzz/generator/callees.h"

/* The last of one to four windows. */
static IrValue *allocate_window(Generator *g)
{
    g->forbidden |= LOOSE;
    IrValue *last = chance(g, 25) ? int32(g, 0) : build_with(g, "(and i32 #3)", 0, NULL);
    IrValue *count = BUILD(g, "(add x #1)", last);
    if (chance(g, 30))
        count = resize(g, count, ONE_OF(g, const IrType *, g->module->i8, g->module->i64));
    IrValue *array = emit(g, IR_DYNAMIC_ALLOCA, ir_type_pointer(g->module, SPACE_PRIVATE), OPERANDS(count));
    array->memory.type = window_type(g);
    array->memory.align = ONE_OF(g, uint32_t, 16, 16, 16, 32, 128);
    return initialized(g, emit_element(g, window_type(g), with_traits(g, array, DIVERGENT), last));
}

/* Whether the block at hand runs at most once after each run of that one. */
static bool follows_once(const Generator *g, const IrBlock *earlier)
{
    const Graph *graph = &g->body->graph;
    unsigned here = g->body->block->id;
    for (unsigned i = 0; i < graph->loop_count; i++) {
        const Loop *loop = &graph->loops[i];
        if (here >= loop->header && here <= loop->last && earlier->id < loop->header)
            return false;
    }
    return !graph->is_irreducible && graph->nodes[here].dominators >> earlier->id & 1;
}

/* A call comes first, whose frame must not lie over the window. */
static void close_scope(Generator *g)
{
    Body *body = g->body;
    if (chance(g, 70))
        add_call(g);
    offer(g, emit_load(g, shaped(g, g->module->i32, 4), body->scoped_window, WINDOW_ALIGNMENT));
    emit_intrinsic(g, IR_stackrestore, g->module->void_type, OPERANDS(body->saved_stack));
    body->saved_stack = NULL;
}

static void open_scope(Generator *g)
{
    Body *body = g->body;
    body->saved_stack = emit_intrinsic(g, IR_stacksave, ir_type_pointer(g->module, SPACE_PRIVATE), 0, NULL);
    body->scoped_window = allocate_window(g);
}

static void add_return_address(Generator *g)
{
    IrValue *depth = int32(g, chance(g, 20));
    IrValue *address =
        emit_intrinsic(g, IR_returnaddress, ir_type_pointer(g->module, SPACE_FLAT), OPERANDS(depth));
    offer(g, with_traits(g, emit(g, IR_PTRTOINT, g->module->i64, OPERANDS(address)), LOOSE));
}

/* Counts an alloca that may never be given back, unless the stack would overflow. Only HSA can be asked for a
 * large one. */
static bool take_room(Generator *g)
{
    enum { MOST_TRIPS = 6 };
    Body *body = g->body;
    bool is_roomy = g->system == SYSTEM_HSA && g->module->code_object_version != 4 && !is_graphics(g);
    unsigned room = is_roomy || !convention_is_entry(g->convention) ? 2 * MOST_TRIPS + 2 : 2;
    unsigned runs = 1;
    for (unsigned i = 0; i < body->graph.loop_count && runs <= room; i++)
        if (body->block->id >= body->graph.loops[i].header && body->block->id <= body->graph.loops[i].last)
            runs *= MOST_TRIPS;
    if (body->lasting_allocas + runs > room)
        return false;
    body->lasting_allocas += runs;
    return true;
}

void add_dynamic_alloca(Generator *g)
{
    Body *body = g->body;
    bool has_scopes = body->function->symbol.index % 2 == has(g, WITH_LOOPS);
    if (chance(g, 5)) {
        add_return_address(g);
    } else if (body->saved_stack && follows_once(g, body->saved_stack->block)) {
        close_scope(g);
    } else if (!take_room(g)) {
        open_scope(g);
        close_scope(g);
    } else if (has_scopes) {
        open_scope(g);
    } else {
        open_window(g, allocate_window(g));
    }
}
