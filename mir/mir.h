/* Machine IR: functions of blocks of machine instructions, over virtual and physical registers.
 *
 * A function has two control-flow graphs. The wave follows the linear edges: branches and falling through.
 * One lane follows the logical edges, which are those of the source. SGPR liveness, waits and hazards follow
 * the first; VGPR liveness and PHIs follow the second, because an instruction leaves inactive lanes alone.
 * exec changes only in routing blocks, which have no logical edges and touch no VGPR. The one exception is
 * the s_wqm with which a pixel shader may start.
 *
 * Blocks are in layout order. Only a loop's last block branches backwards, so loops are contiguous and
 * nested. */
#pragma once

#include "object/symbol.h"
#include "support/bits.h"
#include "support/memory_model.h"

typedef enum {
    MIR_VOLATILE = 1 << 0,
    MIR_NONTEMPORAL = 1 << 1,
    MIR_INVARIANT = 1 << 2, /* no store in this function can change what the load reads */
} MirMemoryFlag;

/* What a load, store, atomic or ATOMIC_FENCE does. Zeroed, it is a plain access that may touch anything. */
typedef struct {
    uint8_t flags, ordering, scope;
    uint8_t object; /* accesses with different non-zero objects never overlap */
} MirMemory;

/* The pseudo-instructions, with their operands:
 *   PHI result, (value, block)...    one pair for each logical predecessor; values are virtual registers
 *   COPY result, source              of equal widths; never from a VGPR to an SGPR
 *   REG_SEQUENCE result, source...   the sources laid end to end; SGPRs may go into a VGPR tuple, as in a PHI
 *   IMPLICIT_DEF result              any value will do
 *   ATOMIC_FENCE                     as its `memory` says
 *   WAVE_BARRIER                     no memory access moves across it; it emits nothing
 *   SOFT_WAITCNT counters            a wait for zero that may prove needless; see target/counters.h
 *   SI_PC_ADD_REL_OFFSET pair, symbol   the address of the symbol plus `offset`, or with a GOTPCREL32_LO
 *                                    symbol that of its GOT entry; changes SCC
 *   SI_RETURN implicit...            returns to s[30:31]
 *   SI_RETURN_TO_EPILOG implicit...  a shader falls off its end
 * A call is s_swappc_b64 with implicit uses and defs; it changes all that its convention does not preserve.
 */
typedef struct MirInstruction MirInstruction;
struct MirInstruction {
    Instruction machine;
    MirInstruction *previous, *next;
    MirMemory memory;
    Location origin;    /* the IR instruction that it came from */
    const char *reason; /* why a pass added it, as one static sentence; NULL if the IR plainly asked for it */
};

typedef struct {
    MirInstruction *first, *last;
    IndexArray successors, predecessors;
    IndexArray logical_successors, logical_predecessors;
    bool is_routing;
    String name; /* of the IR block that it came from */
} MirBlock;

/* Each pass leaves the code in one of these forms, and the verifier holds it to that form's rules. */
typedef enum {
    /* A virtual register has one def, of all of it, except for the lane masks of routing, which may have
     * several. A physical register is live only within a block, from a COPY to its reader or from its writer
     * to a COPY, apart from the entry's live-ins, exec and the stack and frame pointers. An instruction that
     * reads SCC follows the one that set it, with only other readers and copies between. */
    FORM_SSA,
    FORM_VIRTUAL,  /* no PHI or REG_SEQUENCE; several defs, and defs of parts, are allowed */
    FORM_PHYSICAL, /* no virtual registers */
    FORM_HARDWARE, /* no copies */
} MirForm;

typedef struct {
    Context *context;
    Target target;
    String triple;
    SymbolArray symbols;
    FrontEndNotes front_end;
} MirModule;

typedef struct {
    MirModule *module;
    const Target *target;
    Arena *arena;
    uint32_t symbol;
    MirForm form;
    ARRAY(MirBlock) blocks;
    ARRAY(RegisterClass) registers; /* the class of each virtual register */
    ARRAY(Operand) live_ins;        /* the physical registers that hold something on entry */
    bool untracked;                 /* the code may read physical registers that it never set or listed */
    /* Once the allocator has run on tracked code: the only registers that may be read with no value. */
    const uint64_t *undefined;
    uint32_t vgpr_limit; /* the most VGPRs with which a whole work-group still fits */
    uint32_t sgpr_limit; /* tests lower both limits to force spills */
    /* What the IR asks for, or 0. Allocation goes beyond these only if an instruction cannot do with less. */
    uint32_t vgpr_budget, sgpr_budget;
    uint32_t branch_reach; /* in bytes; 0 for the hardware's. Tests lower it to force long branches */

    /* The frame starts at address 0 in an entry point, at s32 in a function without calls, and at s33 in one
     * with. Stack arguments come first, then allocas, then what later passes add. */
    uint32_t frame_size;
    uint32_t outgoing_size; /* the most stack arguments that one of its calls passes, in bytes */
    bool has_calls;
    uint64_t whole_wave_vgprs[4]; /* a bit set of the VGPRs whose lanes hold spilled SGPRs */
} MirFunction;

#define MIR_EACH_INSTRUCTION(instruction, block)                                                             \
    for (MirInstruction *instruction = (block)->first; (instruction); (instruction) = (instruction)->next)
#define MIR_EACH_OPERAND(operand, instruction)                                                               \
    for (Operand *operand = (instruction)->machine.operands,                                                 \
                 *operand##_end = (operand) + (instruction)->machine.operand_count;                          \
         (operand) != operand##_end; (operand)++)

static inline Symbol *mir_symbol(const MirFunction *function)
{
    return &function->module->symbols.items[function->symbol];
}

static inline const RegisterClassInfo *mir_class(const MirFunction *function, uint32_t virtual_register)
{
    return &register_classes[function->registers.items[virtual_register]];
}

/* Of a register operand. */
static inline Bank mir_bank(const MirFunction *function, const Operand *operand)
{
    return operand->kind == OPERAND_VIRTUAL ? (Bank)mir_class(function, operand->index)->bank
                                            : register_bank((Register)operand->index);
}

/* The registers of a bank that the function should stay within. */
static inline uint32_t mir_register_goal(const MirFunction *function, Bank bank)
{
    uint32_t limit = bank == BANK_VGPR ? function->vgpr_limit : function->sgpr_limit;
    uint32_t budget = bank == BANK_VGPR ? function->vgpr_budget : function->sgpr_budget;
    return budget ? MIN(budget, limit) : limit;
}

static inline Operand mir_block_operand(uint32_t block)
{
    return (Operand){.kind = OPERAND_BLOCK, .index = block};
}

/* The register that the frame is addressed from, or OPERAND_NONE if it starts at 0. */
Operand mir_frame_base(const MirFunction *function);
/* For a message about the whole function. */
Location mir_first_location(const MirFunction *function);

MirFunction *mir_new_function(Arena *arena, MirModule *module, uint32_t symbol);
/* Returns its number. Pointers to blocks do not survive this. */
uint32_t mir_new_block(MirFunction *function);
void mir_add_edge(MirFunction *function, uint32_t from, uint32_t to);
void mir_add_logical_edge(MirFunction *function, uint32_t from, uint32_t to);
Operand mir_new_register(MirFunction *function, Bank bank, unsigned width);

/* An instruction in no block yet. The operands are copied and the row's results marked as defs.
 * A VALU instruction starts in its roomiest encoding. */
MirInstruction *mir_new_instruction(MirFunction *function, Opcode opcode, const Operand *operands,
                                    unsigned count);
#define MIR_NEW(function, opcode, ...)                                                                       \
    mir_new_instruction(function, opcode, (const Operand[]){__VA_ARGS__},                                    \
                        sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))
/* A scratch load or store of one to four VGPRs. `address` and `base` may be OPERAND_NONE. */
MirInstruction *mir_new_frame_access(MirFunction *function, bool stores, Operand data, Operand address,
                                     Operand base, int32_t offset);

/* Before `before`, or at the block's end if that is NULL. Returns the instruction. */
MirInstruction *mir_insert(MirBlock *block, MirInstruction *before, MirInstruction *instruction);
/* Its `next` and `previous` stay as they were, so a walk can go on. */
void mir_remove(MirBlock *block, MirInstruction *instruction);
/* The first of the branches or the return that end the block; NULL if it only falls through. */
MirInstruction *mir_first_terminator(const MirBlock *block);
