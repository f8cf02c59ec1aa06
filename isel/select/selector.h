/* Selection: from a legal DAG to machine instructions. This is what its files share:
 *
 *   select.c     the walk over the nodes, and what each kind of node becomes
 *   opcodes.c    the tables for the regular kinds
 *   memory.c     loads, stores and atomics
 *   machine.c    nodes that name their instruction
 *   scalar.c     what only the scalar units of later processors can do
 *   fuse.c       one instruction for several nodes
 *   operands.c   from a node to an operand, and from a result back to its node
 *   emit.c       appending an instruction, with operands that the hardware accepts
 *   dead.c       dropping the instructions that nothing reads */
#pragma once

#include "isel/select/opcodes.h"
#include "target/legality.h"
#include "target/opcodes.h"

/* A constant or an SGPR that has been copied to a register of another kind, which later users can share. */
typedef struct {
    Operand from;
    Operand to;
    uint32_t cache_generation; /* the entry counts only while this is the selector's */
} CachedCopy;

enum { COPY_CACHE_SIZE = 64 };

typedef struct {
    Context *context;
    MirFunction *function;
    const Target *target;
    bool fuses;          /* whether one instruction may cover several nodes */
    uint32_t block;      /* where instructions are appended */
    const DagNode *node; /* the one being selected, or NULL */
    Location origin;     /* these two are given to new instructions */
    const char *reason;
    const DagNode *scc; /* the boolean that SCC, the scalar unit's condition bit, is known to hold */
    CachedCopy copies[COPY_CACHE_SIZE];
    uint32_t cache_generation; /* raising it empties the cache */
} Selector;

/* An array of operands and its length, as two arguments. EMIT uses a selector `s` in scope. */
#define OPERANDS(...) (Operand[]){__VA_ARGS__}, sizeof((Operand[]){__VA_ARGS__}) / sizeof(Operand)
#define EMIT(opcode, ...) select_emit(s, opcode, OPERANDS(__VA_ARGS__))

/* ---- emit.c ---- */

void select_begin_block(Selector *s, uint32_t block);
/* Appends an instruction, first moving each source that it cannot take to a register that it can. The results
 * come first among the operands. M_none, which a table gives for a missing row, is an internal error. */
MirInstruction *select_emit(Selector *s, Opcode opcode, Operand *operands, unsigned count);
/* A new register with that value, which must not be in a VGPR if the bank is BANK_SGPR. */
Operand select_copy(Selector *s, Operand from, Bank bank, unsigned width);
/* The operand itself if it is in VGPRs already, and otherwise a copy that is. */
Operand select_in_vgprs(Selector *s, Operand from, unsigned width);
/* A move that is in no block yet. A constant must fit one instruction. */
MirInstruction *select_new_move(MirFunction *function, Operand to, Operand from);
void select_move(Selector *s, Operand to, Operand from);
/* The words laid end to end in one tuple of registers. */
Operand select_sequence(Selector *s, Bank bank, Operand *words, unsigned count);
/* Whether a vector instruction could read those 32-bit sources as they are. */
bool select_fits_bus(const Selector *s, Opcode opcode, const Operand *sources, unsigned count);

/* Whether it is a constant that takes a word of its own after the instruction. */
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

/* The kind of register that holds the node's value. A lane mask is in the vector bank, but in SGPRs. */
static inline Bank select_register_kind(const DagNode *node)
{
    return node->in_vector_bank && node->type != TYPE_I1 ? BANK_VGPR : BANK_SGPR;
}

/* The node's value: a register, an immediate, or OPERAND_NONE if undefined. An i1 is as wide as a lane mask.
 * This may emit instructions, for the nodes that wait until a user asks. */
Operand select_value(Selector *s, DagNode *node);
Operand select_word(Selector *s, DagNode *node, unsigned index);
/* The node's value as that operand of an instruction, with what folds into the operand's modifiers. */
Operand select_source(Selector *s, DagNode *node, Opcode opcode, unsigned index);
/* Leaves SCC set if the boolean holds, or for a lane mask if it holds in any active lane. */
void select_scc(Selector *s, DagNode *condition);
/* Makes that the value of `node`: 0 or -1, which is a lane mask too. */
Operand select_scalar_boolean(Selector *s, DagNode *node, DagNode *condition);
/* Emits `opcode` with those sources and a new register for its result, which becomes the node's. */
MirInstruction *select_define(Selector *s, DagNode *node, Opcode opcode, Operand *sources, unsigned count);
/* The lane mask that the node's instruction writes beside the node's own value. */
Operand select_second_result(const DagNode *node);
/* The same as select_define, with nodes for sources. */
MirInstruction *select_from_nodes(Selector *s, DagNode *node, Opcode opcode, DagNode *const *sources,
                                  unsigned count);

/* ---- select.c, fuse.c, memory.c, machine.c, scalar.c, dead.c ---- */

void select_dag(Selector *s, const Dag *dag);
/* Emits one instruction for the node and some of its operands, if there is one. */
bool select_fused(Selector *s, DagNode *node);
void select_access(Selector *s, DagNode *node);
void select_machine(Selector *s, DagNode *node);
/* `accumulating` is the s_fmac for the node's type. */
void select_scalar_fma(Selector *s, DagNode *node, Opcode accumulating);
/* Emits one instruction for an i64 ADD or SUB in the scalar bank, if there is one and it is worth it. */
bool select_whole_scalar_sum(Selector *s, DagNode *node);
/* The format of the vector instructions that access the node's address space. */
Format select_memory_format(const Selector *s, const DagNode *access);
void select_remove_dead_code(Context *c, MirFunction *function);
/* Clears `selected` in the nodes whose instructions will be dropped. */
void select_forget_folded(const MirFunction *function, uint32_t body, const Dag *dag);
