/* Convergence control tokens, by which IR says which lanes run an operation together.
 *
 * minigcn's lanes start each trip of a loop together, and meet again as early as they can. That is what
 * tokens ask for, with one exception: a token that leaves its loop keeps apart the lanes that left on
 * different trips. So that is refused, and otherwise tokens are dropped. An i1 stands for each while its
 * function is read. */
#include "frontend/text/calls.h"
#include "ir/dominators.h"

struct TokenUse {
    const IrValue *token;
    const IrBlock *block;
    Location location;
};

bool parser_accept_token_bundle(Parser *p)
{
    Lexer *lexer = &p->lexer;
    Lexer ahead = *lexer;
    if (!lexer_accept(&ahead, '[') || ahead.token.kind != TOKEN_STRING ||
        !string_equal(ahead.token.text, STRING("convergencectrl")))
        return false;
    *lexer = ahead;
    lexer_next(lexer);
    lexer_expect(lexer, '(');
    lexer_expect_word(lexer, "token");
    TokenUse *use = ARENA_NEW(&p->c->scratch, TokenUse);
    *use = (TokenUse){.block = ARRAY_LAST(p->function->blocks), .location = lexer->token.location};
    use->token = parse_value(p, p->module->i1);
    ARRAY_PUSH(&p->c->module, p->token_uses, use);
    lexer_expect(lexer, ')');
    if (lexer->token.kind == ',')
        diag_fail(p->c, DIAG_UNSUPPORTED, lexer->token.location,
                  "operand bundles other than convergencectrl");
    lexer_expect(lexer, ']');
    return true;
}

bool parser_accept_token_call(Parser *p, Location location, IrValue **token)
{
    static const char *const makers[] = {"llvm.experimental.convergence.entry",
                                         "llvm.experimental.convergence.anchor",
                                         "llvm.experimental.convergence.loop"};
    Lexer *lexer = &p->lexer;
    Lexer ahead = *lexer;
    if (!lexer_accept_word(&ahead, "token") || ahead.token.kind != TOKEN_GLOBAL)
        return false;
    bool makes_token = false;
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        makes_token |= string_equal(ahead.token.text, string_from(makers[i]));
    if (!makes_token)
        return false;
    *lexer = ahead;
    lexer_next(lexer);
    lexer_expect(lexer, '(');
    lexer_expect(lexer, ')');
    parse_call_attributes(p, NULL);
    parser_accept_token_bundle(p);
    parser_push(p, ir_constant(&p->c->module, p->module->i1, false));
    *token = parser_build(p, IR_FREEZE, p->module->i1, location);
    return true;
}

/* ---- Tokens that leave their loop ---- */

typedef struct {
    Arena *arena;
    IrDominators tree;
    uint32_t *innermost; /* by block: the header of the innermost loop that holds it, or 0 */
    uint32_t *outer;     /* by header: that of the loop around its own, or 0 */
    uint32_t *outermost; /* by header: one around it, as far out as has been looked up */
} Loops;

/* The block itself if it is in no loop so far. */
static uint32_t outermost_header(Loops *loops, uint32_t block)
{
    if (!loops->innermost[block])
        return block;
    uint32_t header = loops->innermost[block];
    while (loops->outermost[header]) {
        uint32_t next = loops->outermost[header];
        if (loops->outermost[next])
            loops->outermost[header] = loops->outermost[next];
        header = next;
    }
    return header;
}

static void push_dominated_predecessors(Loops *loops, IndexArray *work, const IrBlock *block, uint32_t header)
{
    ARRAY_EACH (i, block->predecessors) {
        uint32_t from = block->predecessors.items[i]->id;
        if (loops->tree.tree_size[from] && ir_dominates(&loops->tree, header, from))
            ARRAY_PUSH(loops->arena, *work, from);
    }
}

/* Inner loops come first. Each is found by walking back from its back edges. */
static void find_loops(Loops *loops, const IrFunction *function)
{
    IndexArray work = {0};
    for (uint32_t at = loops->tree.count; at-- > 1;) {
        uint32_t header = loops->tree.preorder[at];
        push_dominated_predecessors(loops, &work, function->blocks.items[header], header);
        if (work.count)
            loops->innermost[header] = header;
        while (work.count) {
            uint32_t block = outermost_header(loops, ARRAY_POP(work));
            if (block == header)
                continue;
            if (loops->innermost[block])
                loops->outer[block] = loops->outermost[block] = header;
            else
                loops->innermost[block] = header;
            push_dominated_predecessors(loops, &work, function->blocks.items[block], header);
        }
    }
}

static bool stays_in_loop(const Loops *loops, const TokenUse *use)
{
    uint32_t home = use->token->block ? loops->innermost[use->token->block->id] : 0;
    uint32_t loop = loops->innermost[use->block->id];
    while (home && loop && loop != home)
        loop = loops->outer[loop];
    return !home || loop == home || !loops->tree.tree_size[use->block->id];
}

void parser_check_tokens(Parser *p)
{
    Arena *arena = &p->c->scratch;
    uint32_t count = p->function->blocks.count;
    Loops loops = {arena, ir_find_dominators(arena, p->function), ARENA_ARRAY(arena, uint32_t, count),
                   ARENA_ARRAY(arena, uint32_t, count), ARENA_ARRAY(arena, uint32_t, count)};
    find_loops(&loops, p->function);
    ARRAY_EACH (i, p->token_uses) {
        const TokenUse *use = p->token_uses.items[i];
        if (!stays_in_loop(&loops, use))
            diag_fail(p->c, DIAG_UNSUPPORTED, use->location,
                      "a convergence token that is used after the loop that makes it; lanes meet again when "
                      "they leave a loop");
        if (!loops.tree.is_reducible && use->token->block != use->block &&
            use->token->block != p->function->blocks.items[0])
            diag_fail(p->c, DIAG_UNSUPPORTED, use->location,
                      "a convergence token that leaves its block, where a cycle has several entries");
    }
    p->token_uses.count = 0;
}
