/* Walks the call graph from each owner of LDS to the variables that it can reach.
 * Code that the module does not settle may call any exported function, and any whose address is taken. It is
 * one more node of the graph. */
#include "lower/module/lds_reach.h"

/* Where a function's calls lead: to no function that names a variable, to several, or else to that one. A
 * walk leaves out the first kind and jumps straight to the last, so kernels that share a deep call tree stay
 * cheap. */
enum { NO_USER = UINT32_MAX, SEVERAL_USERS = UINT32_MAX - 1 };

typedef struct {
    IndexArray variables; /* that it names */
    IndexArray callees;
    IndexArray callers;
    uint32_t leads_to;
    uint32_t visited_by; /* one more than the last owner whose walk came here */
} Node;

typedef struct {
    Context *context;
    const ModulePlan *plan;
    Node *nodes; /* the functions, and then the unknown code */
    uint32_t unknown;
    LdsReach reach;
} Graph;

static const IrFunction *function_at(const Graph *g, uint32_t index)
{
    return g->plan->module->functions.items[index];
}

static bool is_exported_callable(const IrFunction *function)
{
    return ir_is_defined(function) && !convention_is_entry(function->convention) &&
           function->symbol.linkage != LINKAGE_INTERNAL;
}

static bool is_owner(const Graph *g, const IrFunction *function)
{
    if (convention_is_entry(function->convention))
        return ir_is_defined(function);
    return g->plan->machine->target.system == SYSTEM_PAL && function->convention == CONVENTION_GFX &&
           is_exported_callable(function);
}

/* ---- The graph ---- */

static void add_edge(Graph *g, uint32_t caller, uint32_t callee)
{
    ARRAY_PUSH(&g->context->scratch, g->nodes[caller].callees, callee);
    ARRAY_PUSH(&g->context->scratch, g->nodes[callee].callers, caller);
}

static void add_edges(Graph *g, const IndexArray *callers)
{
    for (uint32_t f = 0; f < g->unknown; f++) {
        const IrFunction *function = function_at(g, f);
        ARRAY_EACH (i, callers[f]) {
            add_edge(g, callers[f].items[i], f);
            if (plan_is_unknown(function))
                add_edge(g, callers[f].items[i], g->unknown);
        }
        bool has_pointers = function->address && !convention_is_entry(function->convention);
        if (is_exported_callable(function) || has_pointers)
            add_edge(g, g->unknown, f);
    }
}

static void mark_reached(Graph *g)
{
    LdsFunction *functions = g->plan->lds.functions;
    IndexArray work = {0};
    for (uint32_t f = 0; f < g->unknown; f++)
        if (is_owner(g, function_at(g, f)))
            ARRAY_PUSH(&g->context->scratch, work, f);
    while (work.count) {
        uint32_t f = ARRAY_POP(work);
        if (functions[f].is_reached)
            continue;
        functions[f].is_reached = true;
        ARRAY_EACH (i, g->nodes[f].callees)
            ARRAY_PUSH(&g->context->scratch, work, g->nodes[f].callees.items[i]);
    }
}

/* ---- Uses ---- */

/* Returns a variable in the value that needs an owner, or NULL. The front end limits how deep
 * constants nest. */
static const IrGlobal *note_uses(Graph *g, const IrFunction *function, const IrValue *value)
{
    if (value->op != IR_GLOBAL) {
        const IrGlobal *found = NULL;
        for (uint32_t i = 0; ir_is_constant(value) && i < value->operand_count; i++) {
            const IrGlobal *inner = note_uses(g, function, value->operands[i]);
            if (!found)
                found = inner;
        }
        return found;
    }
    const IrGlobal *variable = value->global;
    uint32_t f = function->symbol.index;
    if (variable->space != SPACE_LDS)
        return NULL;
    LdsUsage *usage = &g->reach.usages[variable->symbol.index];
    if (!usage->users.count || ARRAY_LAST(usage->users) != f) {
        ARRAY_PUSH(&g->context->scratch, usage->users, f);
        ARRAY_PUSH(&g->context->scratch, g->nodes[f].variables, variable->symbol.index);
        usage->is_in_callable |=
            !convention_is_entry(function->convention) && g->plan->lds.functions[f].is_reached;
    }
    bool is_placed = g->plan->lds.variables[variable->symbol.index].method == LDS_BY_LOADER ||
                     variable->absolute_address.is_given;
    return is_placed ? NULL : variable;
}

/* A phi reads its operand at the end of the block that it comes from. */
static void trap_before_use(const Graph *g, IrFunction *function, IrValue *user, uint32_t operand)
{
    IrValue *before = user->op == IR_PHI ? user->blocks[operand]->last : user;
    IrValue *trap =
        ir_new_instruction(function, IR_INTRINSIC, g->plan->module->void_type, user->location, 0, NULL);
    trap->intrinsic = IR_trap;
    ir_insert(before->block, before, trap);
}

static void scan_function(Graph *g, IrFunction *function)
{
    uint32_t f = function->symbol.index;
    /* Nothing runs an internal function that nothing calls. */
    bool warns = function->symbol.linkage != LINKAGE_INTERNAL || g->nodes[f].callers.count;
    ARRAY_EACH (b, function->blocks) {
        IR_EACH_VALUE (value, function->blocks.items[b]) {
            for (uint32_t i = 0; i < value->operand_count; i++) {
                const IrGlobal *variable = note_uses(g, function, value->operands[i]);
                if (!variable || g->plan->lds.functions[f].is_reached)
                    continue;
                if (warns)
                    diag_warn(g->context, value->location,
                              "no kernel of this module calls '%.*s', so none makes room in LDS for '%.*s'; "
                              "the function traps here",
                              STRING_ARGUMENTS(function->symbol.name),
                              STRING_ARGUMENTS(variable->symbol.name));
                warns = false;
                trap_before_use(g, function, value, i);
            }
        }
    }
}

/* ---- Walks ---- */

/* A node changes at most twice. */
static void find_where_calls_lead(Graph *g)
{
    IndexArray work = {0};
    for (uint32_t f = 0; f <= g->unknown; f++) {
        g->nodes[f].leads_to = g->nodes[f].variables.count ? f : NO_USER;
        if (g->nodes[f].variables.count)
            ARRAY_PUSH(&g->context->scratch, work, f);
    }
    while (work.count) {
        const Node *callee = &g->nodes[ARRAY_POP(work)];
        ARRAY_EACH (i, callee->callers) {
            uint32_t f = callee->callers.items[i];
            Node *caller = &g->nodes[f];
            if (f != g->unknown && !plan_has_inputs(function_at(g, f)))
                g->reach.can_pass_id = false;
            if (caller->leads_to == callee->leads_to || caller->leads_to == SEVERAL_USERS)
                continue;
            caller->leads_to = caller->leads_to == NO_USER ? callee->leads_to : SEVERAL_USERS;
            ARRAY_PUSH(&g->context->scratch, work, f);
        }
    }
}

static void shorten_edges(const Graph *g, Node *node)
{
    uint32_t kept = 0;
    ARRAY_EACH (i, node->callees) {
        uint32_t callee = node->callees.items[i];
        uint32_t leads_to = g->nodes[callee].leads_to;
        if (leads_to != NO_USER)
            node->callees.items[kept++] = leads_to == SEVERAL_USERS ? callee : leads_to;
    }
    node->callees.count = kept;
}

static void walk_from(Graph *g, uint32_t owner, IndexArray *work)
{
    Arena *arena = &g->context->scratch;
    ARRAY_PUSH(arena, *work, owner);
    while (work->count) {
        Node *node = &g->nodes[ARRAY_POP(*work)];
        if (node->visited_by == owner + 1)
            continue;
        node->visited_by = owner + 1;
        ARRAY_EACH (i, node->variables) {
            IndexArray *owners = &g->reach.usages[node->variables.items[i]].owners;
            if (owners->count && ARRAY_LAST(*owners) == owner)
                continue;
            ARRAY_PUSH(arena, *owners, owner);
            ARRAY_PUSH(arena, g->reach.reachable[owner], node->variables.items[i]);
        }
        ARRAY_EACH (i, node->callees)
            ARRAY_PUSH(arena, *work, node->callees.items[i]);
    }
}

LdsReach lds_find_reach(Context *c, const ModulePlan *plan, const IndexArray *callers)
{
    const IrModule *module = plan->module;
    uint32_t count = module->functions.count;
    Graph g = {c,
               plan,
               ARENA_ARRAY(&c->scratch, Node, count + 1),
               count,
               {ARENA_ARRAY(&c->scratch, LdsUsage, module->globals.count),
                ARENA_ARRAY(&c->scratch, IndexArray, count), .can_pass_id = true}};
    ARRAY_EACH (i, module->globals)
        g.reach.usages[i].variable = module->globals.items[i];
    add_edges(&g, callers);
    mark_reached(&g);
    ARRAY_EACH (f, module->functions) {
        IrFunction *function = module->functions.items[f];
        scan_function(&g, function);
        if (function->convention == CONVENTION_GFX && g.nodes[f].variables.count)
            g.reach.can_pass_id = false;
    }
    find_where_calls_lead(&g);
    for (uint32_t f = 0; f <= count; f++)
        shorten_edges(&g, &g.nodes[f]);
    IndexArray work = {0};
    ARRAY_EACH (f, module->functions)
        if (is_owner(&g, module->functions.items[f]))
            walk_from(&g, f, &work);
    return g.reach;
}
