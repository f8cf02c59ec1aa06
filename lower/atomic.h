/* Which of the hardware's atomic operations does an atomic of the IR. */
#pragma once

#include "ir/ir.h"
#include "target/opcodes.h"

/* Of an atomicrmw or a cmpxchg. ATOMIC_NONE if there is none. */
AtomicOperation lower_atomic_operation(const IrValue *atomic);
/* The format of the instructions that update memory in that address space. */
Format lower_atomic_format(AddressSpace space);
