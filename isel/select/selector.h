/* Selection: from a legal DAG to machine instructions, node by node in the order of the list.
 *
 * Each node is emitted when its turn comes. A later node may fold it in, which leaves its own instruction
 * without a reader; select_remove_dead_code drops those at the end. Constants, tuples and scalar compares
 * cost something in one place and nothing in another, so they wait for a user to ask. */
#pragma once

#include "isel/select/opcodes.h"
#include "target/legality.h"

/* A constant or an SGPR that has been put in a register of another kind. */
typedef struct {
    Operand from, to;
    uint32_t cache_generation;
} Moved;

enum { MOVED_COUNT = 64 };

typedef struct {
    Context *context;
    MirFunction *function;
    const Target *target;
    uint32_t block;  /* where instructions are appended */
    Location origin; /* for new instructions */
    const char *reason;
    const DagNode *scc;        /* the boolean that SCC is known to hold */
    uint32_t cache_generation; /* changes when what has been moved should be forgotten */
    Moved moved[MOVED_COUNT];
} Selector;

#define OPERANDS(...) (Operand[]){__VA_ARGS__}, sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand)
#define EMIT(opcode, ...) select_emit(s, opcode, OPERANDS(__VA_ARGS__))

/* ---- emit.c ---- */

void select_begin_block(Selector *s, uint32_t block);
/* Appends an instruction, first moving each source that it cannot take to a register that it can. */
MirInstruction *select_emit(Selector *s, Opcode opcode, Operand *operands, unsigned count);
/* A new register with that value, which must not be in a VGPR if the bank is BANK_SGPR. */
Operand select_copy(Selector *s, Operand from, Bank bank, unsigned width);
/* The operand itself if it is there already. */
Operand select_in_vgprs(Selector *s, Operand from, unsigned width);
/* In no block yet. A constant must fit one instruction. */
MirInstruction *select_new_move(MirFunction *function, Operand to, Operand from);
void select_move(Selector *s, Operand to, Operand from);
/* The parts laid end to end in one tuple. */
Operand select_sequence(Selector *s, Bank bank, Operand *words, unsigned count);
/* Whether a VALU instruction could read those 32-bit sources as they are. */
bool select_fits_bus(const Selector *s, Opcode opcode, const Operand *sources, unsigned count);

static inline bool select_needs_literal(Operand word)
{
    return word.kind == OPERAND_IMMEDIATE && !target_is_inline(word.immediate, DATA_B32);
}

static inline Operand select_new_mask(Selector *s)
{
    return mir_new_register(s->function, BANK_SGPR, s->target->mask_width);
}

static inline Operand select_exec(const Selector *s)
{
    return operand_physical(REG_EXEC_LO, s->target->mask_width);
}

/* ---- operands.c ---- */

/* A register, an immediate, or OPERAND_NONE if undefined. An i1 is as wide as a lane mask. */
Operand select_value(Selector *s, DagNode *node);
Operand select_word(Selector *s, DagNode *node, unsigned index);
/* For that operand of a row, with what folds into its modifiers. */
Operand select_source(Selector *s, DagNode *node, Opcode opcode, unsigned index);
/* Leaves SCC set if the boolean holds, or for a lane mask if it holds in any active lane. */
void select_scc(Selector *s, DagNode *condition);
/* Makes that the node's value: 0 or -1, which is a lane mask too. */
Operand select_scalar_boolean(Selector *s, DagNode *node, DagNode *condition);
/* Emits `opcode` with those sources, and makes its result the node's. */
MirInstruction *select_define(Selector *s, DagNode *node, Opcode opcode, Operand *sources, unsigned count);
MirInstruction *select_from_nodes(Selector *s, DagNode *node, Opcode opcode, DagNode *const *sources,
                                  unsigned count);

/* ---- select.c, fuse.c, memory.c, dead.c ---- */

void select_dag(Selector *s, const Dag *dag);
/* Emits one instruction for the node and some of its operands, if there is one. */
bool select_fused(Selector *s, DagNode *node);
void select_access(Selector *s, DagNode *node);
void select_remove_dead_code(Context *c, MirFunction *function);
/* Clears `selected` in the nodes whose instructions will be dropped. */
void select_forget_folded(const MirFunction *function, uint32_t body, const Dag *dag);
