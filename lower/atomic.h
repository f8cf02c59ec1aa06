/* Which of the hardware's atomic operations does an atomic of the IR. */
#pragma once

#include "ir/ir.h"
#include "target/opcodes.h"

/* Of an atomicrmw or a cmpxchg. ATOMIC_NONE if there is none. */
AtomicOperation lower_atomic_operation(const IrValue *atomic);
/* What `operation` becomes for a value of that type. Few operations have a form for vectors. */
AtomicOperation lower_operation_on_type(AtomicOperation operation, const IrType *type);
/* The format of the instructions that update memory in that address space. */
Format lower_atomic_format(AddressSpace space);
