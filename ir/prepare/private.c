/* Moves allocas to the private address space, which is where the stack is. tinygrad leaves them flat.
 *
 *     %p = alloca i32      =>      %0 = alloca i32, addrspace(5)
 *                                  %p = addrspacecast ptr addrspace(5) %0 to ptr */
#include "ir/prepare/prepare.h"

/* The alloca itself turns into the cast, so that its users need not change. */
static void make_private(IrFunction *function, IrValue *flat)
{
    const IrType *private_pointer = ir_type_pointer(function->module, SPACE_PRIVATE);
    IrValue *slot = ir_build(function, flat, IR_ALLOCA, private_pointer, 0, NULL);
    slot->memory = flat->memory;
    flat->op = IR_ADDRSPACECAST;
    flat->operand_count = 1;
    flat->operands = ARENA_UNCLEARED(function->arena, IrValue *, 1);
    flat->operands[0] = slot;
}

void ir_make_allocas_private(Preparation *p)
{
    IR_EACH_VALUE (value, p->function->blocks.items[0]) {
        if (value->op != IR_ALLOCA)
            continue;
        p->has_allocas = true;
        if (value->type->space != SPACE_PRIVATE)
            make_private(p->function, value);
    }
}
