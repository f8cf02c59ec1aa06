/* Block layout: puts the blocks in the order in which a wave will run them.
 * layout.h says what it needs and leaves, and defines header, preheader and latch.
 *
 * Lanes that branch ahead wait until the wave gets to their block. For that to work, every edge but a latch's
 * must go forward, and a loop's blocks must lie together.
 *
 * Block A *dominates* block B if every path from the entry to B passes through A. In the *dominator tree*,
 * each block's parent is the nearest block that dominates it. The order is a preorder walk of that tree: a
 * parent, and then each child's whole subtree. Two changes first turn it into the *layout tree*:
 *
 * - A block that is outside its parent's loop hangs under that loop's header instead, after the whole loop.
 * - The block that returns is the entry's last child.
 *
 *     edges                          dominator tree       layout tree      order
 *     entry -> head                  entry                entry            entry
 *     head  -> body                    head                 head           head   +
 *     body  -> found, latch              body                 body         body   | the loop
 *     latch -> head, return                found                latch      latch  +
 *     found -> return                      latch              found        found
 *                                          return           return         return
 *
 * Siblings go in *reverse postorder*, which puts a block before all that its forward edges lead to. */
#include "ir/layout.h"

#include "ir/edit.h"
#include "ir/loops.h"

/* ---- One return ---- */

static IrBlockArray find_exits(const IrFunction *function)
{
    IrBlockArray exits = {0};
    ARRAY_EACH (i, function->blocks) {
        IrBlock *block = function->blocks.items[i];
        if (block->last->op == IR_RET || block->last->op == IR_UNREACHABLE)
            ARRAY_PUSH(function->arena, exits, block);
    }
    return exits;
}

/* A wave can return only once, for all of its lanes. So each `ret` becomes a jump to one new block, where a
 * phi gathers the results. Lanes that meet `unreachable` may do anything, so they return too. */
static void unify_returns(Context *c, IrFunction *function)
{
    IrBlockArray exits = find_exits(function);
    if (exits.count == 0)
        return;
    if (exits.count == 1 && exits.items[0]->last->op == IR_RET)
        return;

    Location location = ARRAY_LAST(exits)->last->location;
    IrBlock *exit = ir_new_block(function, (String){0}, location);
    exit->predecessors = exits;
    uint32_t operand_count = function->result.type->kind == IR_TYPE_VOID ? 0 : 1;
    IrValue *ret =
        ir_new_instruction(function, IR_RET, function->module->void_type, location, operand_count, NULL);
    ir_insert(exit, NULL, ret);
    IrValue *result = ir_gather_returns(function, exit, function->result.type);
    if (result)
        ret->operands[0] = result;
    ir_prune_blocks(c, function);
}

/* ---- The layout tree ---- */

/* Some consecutive places in the order. */
typedef struct {
    uint32_t size;
    uint32_t next_free;
} Span;

/* A block in the layout tree. Its subtree fills two spans, one directly after the other. */
typedef struct {
    uint32_t parent;
    bool goes_last; /* whether it is in its parent's second span */
    Span first;     /* the block itself and its ordinary children. For a header, that is its loop. */
    Span second;    /* the children that go last, and what is under them */
    uint32_t place;
} TreeNode;

/* Finds the block's parent in the layout tree. */
static TreeNode hang_block(const IrBlock *block, const IrLoopForest *loops)
{
    if (block->last->op == IR_RET)
        return (TreeNode){.parent = 0, .goes_last = true};

    /* A header is entered from the loop around its own. */
    uint32_t own_loop = loops->innermost[block->id];
    if (ir_is_header(loops, block->id))
        own_loop = loops->outer[block->id];

    /* If the way from its dominator leaves any loops, it hangs under the outermost of them. */
    uint32_t dominator = loops->tree.parent[block->id];
    TreeNode node = {.parent = dominator};
    for (uint32_t loop = loops->innermost[dominator]; loop != own_loop; loop = loops->outer[loop])
        node = (TreeNode){.parent = loop, .goes_last = true};
    return node;
}

static uint32_t subtree_size(const TreeNode *node)
{
    return node->first.size + node->second.size;
}

static Span *span_that_holds(TreeNode *tree, const TreeNode *node)
{
    TreeNode *parent = &tree[node->parent];
    return node->goes_last ? &parent->second : &parent->first;
}

static void set_place(TreeNode *node, uint32_t place)
{
    node->place = place;
    node->first.next_free = place + 1;
    node->second.next_free = place + node->first.size;
}

/* Returns the tree, by block. Reverse postorder has parents before their children, so a sweep against it can
 * add up the sizes of the subtrees, and a sweep along it can then give each its places. */
static const TreeNode *build_layout_tree(Arena *arena, const IrFunction *function, const IrLoopForest *loops)
{
    uint32_t count = function->blocks.count;
    const uint32_t *reverse_postorder = loops->tree.order;
    TreeNode *tree = ARENA_ARRAY(arena, TreeNode, count);
    for (uint32_t id = 1; id < count; id++)
        tree[id] = hang_block(function->blocks.items[id], loops);
    for (uint32_t id = 0; id < count; id++)
        tree[id].first.size = 1;

    for (uint32_t i = count - 1; i > 0; i--) {
        const TreeNode *node = &tree[reverse_postorder[i]];
        span_that_holds(tree, node)->size += subtree_size(node);
    }
    set_place(&tree[0], 0);
    for (uint32_t i = 1; i < count; i++) {
        TreeNode *node = &tree[reverse_postorder[i]];
        Span *span = span_that_holds(tree, node);
        set_place(node, span->next_free);
        span->next_free += subtree_size(node);
    }
    return tree;
}

/* ---- The result ---- */

/* Moves the blocks to their places. They keep their old ids for now. */
static void reorder_blocks(Arena *arena, IrFunction *function, const TreeNode *tree)
{
    IrBlock **placed = ARENA_UNCLEARED(arena, IrBlock *, function->blocks.count);
    ARRAY_EACH (id, function->blocks)
        placed[tree[id].place] = function->blocks.items[id];
    memcpy(function->blocks.items, placed, function->blocks.count * sizeof *placed);
}

/* Restates the tree and the loops in terms of places. IR_NO_LOOP needs no special case here: it is the id of
 * the entry, whose loop is NULL. */
static IrLayout describe_layout(const IrFunction *function, const IrLoopForest *loops, const TreeNode *tree)
{
    IrLayout layout = {0};
    layout.parent = ARENA_ARRAY(function->arena, uint32_t, function->blocks.count);
    layout.loop = ARENA_ARRAY(function->arena, IrLoop *, function->blocks.count);
    ARRAY_EACH (place, function->blocks) {
        uint32_t id = function->blocks.items[place]->id;
        layout.parent[place] = tree[tree[id].parent].place;
        if (!ir_is_header(loops, id)) {
            uint32_t header_place = tree[loops->innermost[id]].place;
            layout.loop[place] = layout.loop[header_place];
            continue;
        }
        uint32_t outer_header_place = tree[loops->outer[id]].place;
        IrLoop *loop = ARENA_NEW(function->arena, IrLoop);
        loop->header = place;
        loop->latch = place + tree[id].first.size - 1;
        loop->parent = layout.loop[outer_header_place];
        loop->index = layout.loop_count++;
        layout.loop[place] = loop;
    }
    return layout;
}

IrLayout ir_lay_out(Context *c, IrFunction *function)
{
    ir_prune_blocks(c, function);
    ir_lower_switches(c, function);
    unify_returns(c, function);
    IrLoopForest loops = ir_simplify_loops(c, function);

    const TreeNode *tree = build_layout_tree(&c->scratch, function, &loops);
    reorder_blocks(&c->scratch, function, tree);
    IrLayout layout = describe_layout(function, &loops, tree);
    ir_link_blocks(function); /* each block's id is now its place */
    return layout;
}
