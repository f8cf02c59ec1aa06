/* The dynamic stack: allocas outside the entry block or of a size that is not constant, with stacksave and
 * stackrestore.
 *
 * Each lane has its own scratch memory, so it can have its own *top* of the stack. That is an ordinary
 * variable, which starts where the frame ends:
 *
 *     %p = alloca i8, i32 %n         =>    %p = top;  top += %n, rounded up
 *     %s = call @llvm.stacksave()    =>    %s = top
 *     call @llvm.stackrestore(%s)    =>    top = %s
 *
 * The stack pointer s32 is the whole wave's, and says where a callee's frame may start. A callee saves some
 * registers in every lane, even in those that are off. So s32 must be above the top of each lane, wherever
 * that lane is waiting: an alloca raises it, and only the function's return lowers it.
 *
 * Leaves: only static allocas. A stacksave or stackrestore that is left reads or writes s32 itself. */
#include "lower/calls.h"
#include "lower/editor.h"

typedef struct {
    IrFunction *function;
    IrValue *top; /* the static alloca that holds it, as an i32 */
    bool has_calls;
} Stack;

static const IrType *private_pointer(const Editor *e)
{
    return ir_type_pointer(e->module, SPACE_PRIVATE);
}

static IrValue *describe_access(const Editor *e, IrValue *access)
{
    access->memory.type = e->module->i32;
    access->memory.align = 4;
    access->memory.scope = SCOPE_SYSTEM;
    return access;
}

static IrValue *get_top(Editor *e, const Stack *stack)
{
    return describe_access(e, EDIT(LOAD, e->module->i32, stack->top));
}

static void set_top(Editor *e, const Stack *stack, IrValue *top)
{
    describe_access(e, EDIT(STORE, e->module->void_type, top, stack->top));
}

static IrValue *read_stack_pointer(Editor *e)
{
    return EDIT(PTRTOINT, e->module->i32, edit_intrinsic(e, IR_stacksave, private_pointer(e), NULL, 0));
}

static IrValue *round_up(Editor *e, IrValue *number, uint32_t align)
{
    const IrType *i32 = e->module->i32;
    return EDIT(AND, i32, EDIT(ADD, i32, number, NUMBER(i32, align - 1)), NUMBER(i32, -align));
}

static IrValue *to_pointer(Editor *e, IrValue *address, const IrType *type)
{
    IrValue *pointer = EDIT(INTTOPTR, private_pointer(e), address);
    return type == pointer->type ? pointer : EDIT(ADDRSPACECAST, type, pointer);
}

/* Each trip lifts s32 to the top of the first lane that is still above it. Scalar code may run when no lane
 * is on, so the write does not rest on a branch. */
static void raise_stack_pointer(Editor *e, IrValue *top)
{
    const IrModule *module = e->module;
    edit_cut(e);
    IrBlock *loop = edit_new_block(e, "raise");
    edit_branch(e, NULL, loop, NULL);
    IrValue *old = read_stack_pointer(e);
    IrValue *above = EDIT_INTRINSIC(amdgcn_ballot, module->i64, EDIT_COMPARE(IR_UGT, top, old));
    IrValue *is_high_enough = EDIT_COMPARE(IR_EQ, above, NUMBER(module->i64, 0));
    IrValue *lane =
        edit_convert(e, EDIT_INTRINSIC(cttz, module->i64, above, NUMBER(module->i1, 0)), module->i32);
    IrValue *higher = EDIT_INTRINSIC(amdgcn_readlane, module->i32, top, lane);
    IrValue *raised = EDIT(SELECT, module->i32, is_high_enough, old, higher);
    EDIT_INTRINSIC(stackrestore, module->void_type, EDIT(INTTOPTR, private_pointer(e), raised));
    edit_branch(e, is_high_enough, edit_new_block(e, "raised"), loop);
}

static IrValue *allocate(Editor *e, const Stack *stack, const IrValue *alloca)
{
    const IrType *i32 = e->module->i32;
    IrValue *start = get_top(e, stack);
    if (alloca->memory.align > STACK_ALIGNMENT)
        start = round_up(e, start, alloca->memory.align);
    IrValue *count = edit_convert(e, alloca->operands[0], i32);
    IrValue *size = EDIT(MUL, i32, count, NUMBER(i32, alloca->memory.type->size));
    IrValue *top = EDIT(ADD, i32, start, round_up(e, size, STACK_ALIGNMENT));
    set_top(e, stack, top);
    if (stack->has_calls)
        raise_stack_pointer(e, top);
    return to_pointer(e, start, alloca->type);
}

static void restore(Editor *e, const Stack *stack, IrValue *saved)
{
    if (saved->type != private_pointer(e))
        saved = EDIT(ADDRSPACECAST, private_pointer(e), saved);
    set_top(e, stack, EDIT(PTRTOINT, e->module->i32, saved));
}

static bool is_call_of(const IrValue *value, IrIntrinsic intrinsic)
{
    return value->op == IR_INTRINSIC && value->intrinsic == intrinsic;
}

static void lower_instruction(const Stack *stack, IrValue *value)
{
    if (value->op != IR_DYNAMIC_ALLOCA && !is_call_of(value, IR_stacksave) &&
        !is_call_of(value, IR_stackrestore))
        return;
    Editor editor = edit_begin_in_place(stack->function, value);
    Editor *e = &editor;
    IrValue *result = NULL;
    if (value->op == IR_DYNAMIC_ALLOCA)
        result = allocate(e, stack, value);
    else if (value->intrinsic == IR_stacksave)
        result = to_pointer(e, get_top(e, stack), value->type);
    else
        restore(e, stack, value->operands[0]);
    if (e->rest)
        edit_branch(e, NULL, e->rest, NULL);
    if (result)
        ir_replace(value, result);
    else
        ir_remove(value);
}

/* ---- The function ---- */

/* Cutting the entry block must leave the static allocas in it. Gives whether there are calls. */
static bool gather_at_start(IrFunction *function)
{
    IrBlock *entry = function->blocks.items[0];
    bool has_calls = false;
    ARRAY_EACH (b, function->blocks) {
        IrValue *value = function->blocks.items[b]->first;
        while (value) {
            IrValue *next = value->next;
            has_calls |= value->op == IR_CALL;
            if (value->op == IR_ALLOCA) {
                ir_remove(value);
                ir_insert(entry, entry->first, value);
            }
            value = next;
        }
    }
    return has_calls;
}

static IrValue *add_top(IrFunction *function)
{
    Editor editor = edit_begin_in_place(function, function->blocks.items[0]->first);
    Editor *e = &editor;
    IrValue *top = describe_access(e, edit_add(e, IR_ALLOCA, private_pointer(e), 0, NULL, 0));
    top->name = STRING("top");
    return top;
}

/* On entry the stack pointer is at the end of the function's frame. */
static void start_top(const Stack *stack)
{
    Editor editor = edit_begin_in_place(stack->function, stack->top->next);
    set_top(&editor, stack, read_stack_pointer(&editor));
}

void lower_dynamic_stack(Preparation *p)
{
    IrFunction *function = p->function;
    if (!function->has_dynamic_stack)
        return;
    Stack stack = {function, .has_calls = gather_at_start(function)};
    stack.top = add_top(function);

    /* Backwards, so that each cut moves only what lies between it and the one before. */
    for (uint32_t b = function->blocks.count; b-- > 0;) {
        IrValue *value = function->blocks.items[b]->last;
        while (value) {
            IrValue *previous = value->previous;
            lower_instruction(&stack, value);
            value = previous;
        }
    }
    ir_resolve_function(function);
    start_top(&stack);
    ir_link_blocks(function);
    ir_prune_blocks(p->context, function);
}
