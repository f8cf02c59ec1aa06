/* How LLVM's text spells the IR's enumerations. The parser and the printer read the same tables. */
#pragma once

#include "ir/ir.h"

/* Padded with zeros, so that a table of them needs no relocations and can be searched without strlen. */
typedef char Word[24];

enum { IR_WORD_FLAG_COUNT = 14 }; /* the IrFlags that are written after an opcode */

extern const Word ir_opcode_words[IR_OPCODE_COUNT];
extern const Word ir_integer_predicate_words[IR_SLE + 1];
extern const Word ir_float_predicate_words[16];
extern const Word ir_atomic_words[IR_ATOMIC_COUNT];
extern const Word ir_ordering_words[ORDER_SEQUENTIAL + 1];
extern const Word ir_denormal_words[DENORMALS_DYNAMIC + 1];
extern const Word ir_convention_words[CONVENTION_COUNT];
extern const Word ir_flag_words[IR_WORD_FLAG_COUNT]; /* by bit */
