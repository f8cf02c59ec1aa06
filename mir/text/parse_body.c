/* Reads a function's blocks and edges, and settles its virtual registers. */
#include "mir/edges.h"
#include "mir/text/parser.h"

static void read_edges(Parser *p, uint64_t *listed, void (*add_edge)(MirFunction *, uint32_t, uint32_t))
{
    bitset_add(listed, p->block);
    while (parser_peek(p)) {
        parser_expect(p, "%bb.");
        add_edge(p->function, p->block, parser_block(p));
        if (parser_accept(p, "(")) /* a probability */
            parser_skip_parentheses(p);
        if (parser_peek(p))
            parser_expect(p, ",");
    }
}

/* Only the entry's are kept: the other blocks' follow from the code. */
static void read_live_ins(Parser *p)
{
    while (parser_peek(p)) {
        Operand live = {0};
        parser_expect(p, "$");
        parser_physical(p, &live);
        if (parser_accept(p, ":")) /* which parts of it */
            parser_word(p);
        if (p->block == 0 && live.kind == OPERAND_PHYSICAL)
            ARRAY_PUSH(p->function->arena, p->function->live_ins, live);
        if (parser_peek(p))
            parser_expect(p, ",");
    }
}

static void declare_block(Parser *p)
{
    if (!parser_accept(p, "bb."))
        return;
    uint32_t *index = ARENA_NEW(p->arena, uint32_t);
    *index = mir_new_block(p->function);
    MirBlock *block = &p->function->blocks.items[*index];
    String number = parser_label(p, &block->name);
    if (!number.length || names_find(p->labels, number))
        FAIL(p, number.bytes, "each block needs a number of its own");
    names_add(p->arena, &p->labels, number, index);
    if (parser_accept(p, "(")) {
        block->is_routing = parser_accept(p, "routing");
        block->is_whole_wave = parser_accept(p, "whole-wave");
        parser_skip_parentheses(p);
    }
    parser_expect(p, ":");
    if (parser_peek(p))
        FAIL(p, p->at, "expected the end of the line");
}

static void read_line(Parser *p)
{
    if (parser_accept(p, "bb."))
        p->block++;
    else if (p->block == UINT32_MAX)
        FAIL(p, p->at, "expected a block's label, such as bb.0:");
    else if (parser_accept(p, "successors:"))
        read_edges(p, p->has_successors, mir_add_edge);
    else if (parser_accept(p, "logical-successors:"))
        read_edges(p, p->has_logical_successors, mir_add_logical_edge);
    else if (parser_accept(p, "liveins:"))
        read_live_ins(p);
    else
        parser_instruction(p);
}

static void each_line(Parser *p, String body, void (*read)(Parser *))
{
    const char *end = body.bytes + body.length;
    for (p->at = body.bytes; p->at < end; p->at = p->end + (p->end < end)) {
        for (p->end = p->at; p->end < end && *p->end != '\n' && *p->end != '\r';)
            p->end++;
        if (parser_peek(p))
            read(p);
    }
}

static void infer_edges(Parser *p, uint32_t b)
{
    MirFunction *function = p->function;
    MirBlock *block = &function->blocks.items[b];
    if (!bitset_has(p->has_successors, b)) {
        MIR_EACH_INSTRUCTION (instruction, block)
            if (mir_branch_target(instruction))
                mir_add_edge(function, b, mir_branch_target(instruction)->index);
        if (mir_falls_through(block) && b + 1 < function->blocks.count)
            mir_add_edge(function, b, b + 1);
    }
    if (!bitset_has(p->has_logical_successors, b) && !block->is_routing)
        ARRAY_EACH (i, block->successors)
            mir_add_logical_edge(function, b, block->successors.items[i]);
}

static void settle_virtual_registers(Parser *p, MirInstruction *instruction)
{
    MIR_EACH_OPERAND (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL)
            continue;
        RegisterClass class = *parser_class_of(p, operand->index);
        if (class == NO_CLASS)
            diag_fail(p->reader->context, DIAG_INVALID, instruction->origin,
                      "a virtual register here is never given a class, as in %%0:vgpr_32");
        if (operand->index & NAMED)
            operand->index = operand->index - NAMED + p->numbered.count;
        if (!operand->width)
            operand->width = register_classes[class].width;
        p->function->registers.items[operand->index] = class;
    }
}

void mir_parse_body(MirReader *reader, MirFunction *function, String body)
{
    Parser p = {reader, function, &reader->context->scratch, .block = UINT32_MAX,
                .register_limit = MIN(body.length + SPARE_REGISTER_NUMBERS, (size_t)NAMED - 1)};
    ARRAY_EACH (i, reader->declared)
        if (reader->declared.items[i].id <= p.register_limit)
            *parser_class_of(&p, reader->declared.items[i].id) = reader->declared.items[i].class;
    each_line(&p, body, declare_block);
    p.has_successors = bitset_new(p.arena, function->blocks.count);
    p.has_logical_successors = bitset_new(p.arena, function->blocks.count);
    each_line(&p, body, read_line);
    if (!function->blocks.count)
        FAIL(&p, body.bytes, "a body needs a block, such as bb.0:");
    for (uint32_t i = 0; i < p.numbered.count + p.named.count; i++)
        mir_new_register(function, BANK_SGPR, 1);
    ARRAY_EACH (b, function->blocks) {
        infer_edges(&p, b);
        MIR_EACH_INSTRUCTION (instruction, &function->blocks.items[b])
            settle_virtual_registers(&p, instruction);
    }
}
