/* Makes every value matter: one that nothing used, and some of the rest, are stored or mixed into a checksum.
 * That may happen in any block that the value's own dominates, which keeps values alive across loops. */
#include "fuzz/generator/generator.h"

static bool can_observe(const Node *node)
{
    return node->ending != ENDS_UNREACHABLE && node->ending != ENDS_IN_TRAP;
}

static unsigned choose_block(Generator *g, const IrValue *value)
{
    const Graph *graph = &g->body->graph;
    unsigned home = value->block ? value->block->id : 0;
    unsigned wish = facts_of(g, value)->lives_long ? graph->exit
                    : chance(g, 50)                ? home
                                                   : home + below(g, graph->node_count - home);
    while (wish > home && !(graph->nodes[wish].dominators >> home & 1 && can_observe(&graph->nodes[wish])))
        wish--;
    return wish;
}

static void store_output(Generator *g, IrValue *value)
{
    uint32_t align = MIN(value->type->align, WINDOW_ALIGNMENT);
    emit_store(g, value, take_output(g, value->type->store_size, align), align);
}

/* 32 bits that depend on all of its bits. */
static IrValue *digest(Generator *g, IrValue *value)
{
    value = bits_of(g, value);
    if (length_of(value->type))
        value =
            emit_intrinsic(g, value->type->element->bits > 1 ? IR_vector_reduce_add : IR_vector_reduce_xor,
                           value->type->element, OPERANDS(value));
    while (value->type->bits > 32) {
        uint32_t half = 1U << (bits_length(value->type->bits - 1) - 1);
        const IrType *type = ir_type_integer(g->module, half);
        IrValue *high = BUILD(g, "(lshr x y)", value, splat(g, value->type, half));
        IrValue *low = resize(g, value, type);
        value = BUILD(g, "(sub x y)", low, resize(g, high, type));
    }
    return resize(g, value, g->module->i32);
}

static IrValue *mix(Generator *g, IrValue *checksum, IrValue *value)
{
    if (ir_type_is_aggregate(value->type)) {
        for (uint32_t i = 0; i < value->type->count; i++)
            checksum = mix(g, checksum, emit_member(g, value, i));
        return checksum;
    }
    value = digest(g, value);
    if (ir_is_constant(checksum))
        return value;
    return BUILD(g, "(either (add|sub|xor x y) (add|sub|xor x y) (add (mul x #33) y))", checksum, value);
}

static bool is_stored(Generator *g, const IrValue *value)
{
    unsigned traits = traits_of(g, value), percent = g->store_percent;
    if (facts_of(g, value)->lives_long)
        percent = 0;
    else if (traits & OPEN_NAN && value->type->kind != IR_TYPE_INTEGER)
        percent = MAX(percent, 60);
    return traits & LOOSE || chance(g, percent);
}

/* Neighbours of one integer type are added up first, which takes fewer instructions. */
static IrValue *observe(Generator *g, IrValue *checksum, IrValueArray values)
{
    IrValue *sum = NULL;
    ARRAY_EACH (i, values) {
        IrValue *value = values.items[i];
        if (is_stored(g, value)) {
            store_output(g, value);
        } else if (sum && sum->type == value->type && ir_type_scalar(sum->type)->kind == IR_TYPE_INTEGER) {
            sum = BUILD(g, "(add|sub|xor x y)", sum, value);
        } else {
            checksum = sum ? mix(g, checksum, sum) : checksum;
            sum = value;
        }
    }
    return sum ? mix(g, checksum, sum) : checksum;
}

static void deliver(Generator *g, IrValue *checksum, IrValue *ret)
{
    const IrFunction *function = g->body->function;
    if (ir_is_constant(checksum))
        return;
    /* A shader's integer result shows only one lane. */
    if (function->result.type == g->module->i32 && !convention_is_shader(function->convention))
        ret->operands[0] = mix(g, checksum, ret->operands[0]);
    else
        store_output(g, checksum);
}

static IrValue *checksum_on_entry(Generator *g, IrBlock *block, IrValue **checksums)
{
    const IrBlockArray *predecessors = &block->predecessors;
    if (predecessors->count < 2)
        return predecessors->count ? checksums[predecessors->items[0]->id] : int32(g, 0);
    IrValue *phi =
        ir_new_instruction(g->body->function, IR_PHI, g->module->i32, NO_LOCATION, predecessors->count, NULL);
    memcpy(phi->blocks, predecessors->items, predecessors->count * sizeof(IrBlock *));
    return ir_insert(block, block->first, phi);
}

void observe_values(Generator *g)
{
    Body *body = g->body;
    IrValueArray assigned[MAX_BLOCKS] = {0};
    bool *is_seen = ARENA_ARRAY(g->arena, bool, body->function->value_count);
    for (uint32_t i = body->pool.count; i-- > 0;) {
        IrValue *value = body->pool.items[i];
        Facts facts = *facts_of(g, value);
        if (value->type->kind == IR_TYPE_POINTER || is_seen[value->id])
            continue;
        is_seen[value->id] = true;
        if (facts.is_used && !facts.lives_long && !(facts.traits & LOOSE) &&
            chance(g, value->op == IR_PHI ? 60 : 88))
            continue;
        unsigned id = choose_block(g, value);
        ARRAY_PUSH(g->arena, assigned[id], value);
    }

    IrValue *checksums[MAX_BLOCKS];
    ir_link_blocks(body->function);
    ARRAY_EACH (id, body->function->blocks) {
        body->block = body->function->blocks.items[id];
        body->before = body->block->last;
        checksums[id] = checksum_on_entry(g, body->block, checksums);
        if (can_observe(&body->graph.nodes[id]))
            checksums[id] = observe(g, checksums[id], assigned[id]);
        if (body->before->op == IR_RET)
            deliver(g, checksums[id], body->before);
    }
    ARRAY_EACH (id, body->function->blocks) {
        IrBlock *block = body->function->blocks.items[id];
        for (uint32_t i = 0; block->predecessors.count > 1 && i < block->predecessors.count; i++)
            block->first->operands[i] = checksums[block->predecessors.items[i]->id];
    }
}
