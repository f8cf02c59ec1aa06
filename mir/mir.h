/* Machine IR (MIR): the language that selection writes and that every later pass works on.
 *
 * A function is an array of blocks, and a block is a list of machine instructions. Operands name virtual
 * registers, written %1, until allocation replaces them by physical ones, written $vgpr1.
 *
 * A *wave* of 32 or 64 *lanes* runs the code together. It has one copy of each SGPR, and a copy of each VGPR
 * for each lane. The register *exec* has a bit for each lane, and an instruction leaves the VGPRs of the
 * inactive lanes alone. When lanes disagree at a branch, the wave runs both sides in turn, and changes exec
 * in between. So a function has two control-flow graphs. For an if-else on which lanes may disagree:
 *
 *     *logical* edges, which one lane follows        *linear* edges, which the wave follows
 *
 *          +--> then --+
 *     if --+           +--> join                     if -> R -> then -> R -> else -> R -> join
 *          +--> else --+
 *
 * Each R is a *routing block*. It has no logical edges and touches no VGPR, and only there may exec change,
 * apart from what a shader may do to it at its very start. The linear edges are all the branches and
 * fall-throughs, including those that skip a side which no lane takes.
 *
 * A value is *live* while it may still be read. `then` cannot harm the VGPRs of the lanes that wait for
 * `else`, so PHIs and the liveness of VGPRs follow the logical edges. It can overwrite an SGPR that `else`
 * needs, so the liveness of SGPRs follows the linear ones, as do the passes for waits and hazards.
 *
 * Blocks are in layout order. Only a loop's last block branches backwards, so each loop is one run of
 * blocks, and two loops either nest or lie apart. */
#pragma once

#include "object/symbol.h"
#include "support/bits.h"
#include "support/located_text.h"
#include "support/memory_model.h"

enum { BANK_COUNT = 2, EXACT_BANK_COUNT = 3 }; /* SGPRs and VGPRs; and AGPRs too */

/* ---- Instructions ---- */

typedef enum {
    MIR_VOLATILE = 1 << 0,
    MIR_NONTEMPORAL = 1 << 1,
    MIR_INVARIANT = 1 << 2, /* no store in this function can change what the load reads */
} MirMemoryFlag;

/* What a load, store, atomic or ATOMIC_FENCE does. Zeroed, it is a plain access that may touch anything. */
typedef struct {
    uint8_t flags;    /* MirMemoryFlags */
    uint8_t ordering; /* of an atomic access, as in support/memory_model.h */
    uint8_t scope;    /* which other threads that ordering concerns */
    uint8_t object;   /* accesses with different non-zero objects never overlap */
} MirMemory;

/* An instruction of the hardware, or a *pseudo-instruction*, which a later pass removes or expands:
 *
 *   PHI result, (value, block)...      the value that goes with the logical predecessor that the lane came
 *                                      from. Each has a pair, and each value is a virtual register.
 *   COPY result, source                of equal widths; never from a VGPR to an SGPR, since the lanes may
 *                                      hold different values. The verifier refuses such a copy.
 *   REG_SEQUENCE result, source...     the sources laid end to end, as one tuple. As in a PHI, a source
 *                                      may be an SGPR where the result is in VGPRs.
 *   IMPLICIT_DEF result                any value will do
 *   ATOMIC_FENCE                       orders memory accesses, as its `memory` says
 *   WAVE_BARRIER                       no memory access moves across it; it emits nothing
 *   SOFT_WAITCNT counters              a wait for those counters to reach zero, which may prove needless
 *   SI_PC_ADD_REL_OFFSET pair, symbol  the address of the symbol plus `offset`, or with a GOTPCREL32_LO
 *                                      symbol that of its GOT entry; changes SCC
 *   INLINEASM, ASM_MARKER              inline assembly; see mir/assembly.h
 *   SI_RETURN implicit...              returns to the address in s[30:31]
 *   SI_RETURN_TO_EPILOG implicit...    a shader falls off its end
 *
 * An operand that is written is a *def*, and one that is read is a *use*. An *implicit* operand is not in the
 * assembly text. A call is s_swappc_b64 with implicit uses for its arguments and implicit defs for its
 * results, and it changes every register that its convention does not preserve. */
typedef struct MirInstruction MirInstruction;
struct MirInstruction {
    Instruction machine;
    MirInstruction *previous;
    MirInstruction *next;
    MirMemory memory;
    Location origin;    /* the IR instruction that it came from */
    const char *reason; /* why a pass added it, as one static sentence; NULL if the IR plainly asked for it */
};

/* ---- Blocks and functions ---- */

typedef struct {
    MirInstruction *first;
    MirInstruction *last;
    IndexArray successors; /* along linear edges, as block numbers */
    IndexArray predecessors;
    IndexArray logical_successors;
    IndexArray logical_predecessors;
    bool is_routing;
    bool is_whole_wave; /* it runs with inactive lanes switched on; see lower/whole_wave.c */
    String name;        /* of the IR block that it came from */
} MirBlock;

/* The code goes through these forms in order. The verifier holds it to the rules of its present one. */
typedef enum {
    /* Static single assignment.
     * - A virtual register has one def, which writes all of it. Only a lane mask of routing may have several.
     * - A physical register is live only within a block, from a COPY to its reader or from its writer to a
     *   COPY. The exceptions are the entry's live-ins, exec, and the stack and frame pointers.
     * - An instruction that reads SCC, the scalar unit's condition bit, follows the one that set it, with
     *   only other readers and copies between. */
    FORM_SSA,
    FORM_VIRTUAL,  /* no PHI or REG_SEQUENCE; a register may have several defs, and defs of its parts */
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
    uint32_t symbol; /* its index in the module's symbols */
    MirForm form;
    ARRAY(MirBlock) blocks;
    bool switches_lanes; /* it kills lanes, or has whole-wave blocks */
    bool was_merged;     /* branch clean-up, which is still under way, has made one block of several */
    ARRAY(RegisterClass) registers; /* the class of each virtual register: its bank and its width */
    ARRAY(LocatedText) assemblies;  /* the texts of its inline assembly */

    /* Which physical registers may be read. The verifier needs to know. */
    ARRAY(Operand) live_ins;   /* those that hold something on entry */
    bool untracked;            /* the code may read others that it never set, as llc's can */
    const uint64_t *undefined; /* after checked allocation: a bit set of those that may have no value */

    /* How many registers it may use. A limit is final. A budget is what the IR asks for, or 0; allocation
     * goes beyond it only if an instruction cannot do with less. */
    uint32_t vgpr_limit; /* the most with which a whole work-group still fits */
    uint32_t sgpr_limit; /* tests lower both limits to force spills */
    uint32_t vgpr_budget;
    uint32_t sgpr_budget;
    uint32_t agpr_limit;   /* allocation raises this for inline assembly, and may lower vgpr_limit to match */
    uint32_t vector_limit; /* of VGPRs and AGPRs together */
    uint32_t branch_reach; /* in bytes; 0 for the hardware's. Tests lower it to force long branches */

    /* The *frame* is each lane's private memory for this function. It starts at address 0 in an entry point,
     * at s32 in a function without calls, and at s33 in one with. Stack arguments come first, then allocas,
     * then what later passes add. */
    uint32_t frame_size;
    uint32_t outgoing_size; /* the most stack arguments that one of its calls passes, in bytes */
    bool has_calls;
    uint64_t whole_wave_vgprs[4]; /* a bit set of the VGPRs that are written in inactive lanes too */
} MirFunction;

/* ---- Reading the code ---- */

#define MIR_EACH_INSTRUCTION(instruction, block)                                                             \
    for (MirInstruction *instruction = (block)->first; (instruction); (instruction) = (instruction)->next)
#define MIR_EACH_OPERAND(operand, instruction)                                                               \
    for (Operand *operand = (instruction)->machine.operands,                                                 \
                 *operand##_end = (operand) + (instruction)->machine.operand_count;                          \
         (operand) != operand##_end; (operand)++)
/* Gives each value of a PHI, which is an Instruction here. */
#define MIR_EACH_PHI_INPUT(input, phi)                                                                       \
    for (const Operand *input = (phi)->operands + 1; (input) < (phi)->operands + (phi)->operand_count;       \
         (input) += 2)

/* The block that goes with one of those values. */
static inline uint32_t mir_phi_predecessor(const Operand *input)
{
    return input[1].index;
}

static inline Symbol *mir_symbol(const MirFunction *function)
{
    return &function->module->symbols.items[function->symbol];
}

/* Whether other code calls it. If not, it is an *entry point*: a kernel or a shader. */
static inline bool mir_is_callable(const MirFunction *function)
{
    return !convention_is_entry(mir_symbol(function)->convention);
}

static inline const RegisterClassInfo *mir_class(const MirFunction *function, uint32_t virtual_register)
{
    return &register_classes[function->registers.items[virtual_register]];
}

/* Of a register operand. */
static inline Bank mir_bank(const MirFunction *function, const Operand *operand)
{
    if (operand->kind == OPERAND_VIRTUAL)
        return (Bank)mir_class(function, operand->index)->bank;
    return register_bank((Register)operand->index);
}

static inline Bank mir_exact_bank(const MirFunction *function, const Operand *operand)
{
    if (operand->kind == OPERAND_VIRTUAL)
        return (Bank)mir_class(function, operand->index)->exact_bank;
    return register_exact_bank((Register)operand->index);
}

/* The blocks from which a value of that bank can come. */
static inline IndexArray mir_predecessors(const MirBlock *block, Bank bank)
{
    return bank == BANK_VGPR ? block->logical_predecessors : block->predecessors;
}

/* How many registers of a bank the function should stay within. */
static inline uint32_t mir_register_goal(const MirFunction *function, Bank bank)
{
    if (bank == BANK_AGPR)
        return function->agpr_limit;
    uint32_t limit = bank == BANK_VGPR ? function->vgpr_limit : function->sgpr_limit;
    uint32_t budget = bank == BANK_VGPR ? function->vgpr_budget : function->sgpr_budget;
    if (!budget)
        return limit;
    return MIN(budget, limit);
}

/* The first of the branches or the return that end the block; NULL if it only falls through. */
MirInstruction *mir_first_terminator(const MirBlock *block);
/* The register that the frame is addressed from, or OPERAND_NONE if it starts at 0. */
Operand mir_frame_base(const MirFunction *function);
/* For a message about the whole function. */
Location mir_first_location(const MirFunction *function);

/* ---- Making and editing it ---- */

static inline Operand mir_block_operand(uint32_t block)
{
    return (Operand){.kind = OPERAND_BLOCK, .index = block};
}

MirFunction *mir_new_function(Arena *arena, MirModule *module, uint32_t symbol);
/* Returns its number. Pointers to blocks do not survive this. */
uint32_t mir_new_block(MirFunction *function);
void mir_add_edge(MirFunction *function, uint32_t from, uint32_t to);
void mir_add_logical_edge(MirFunction *function, uint32_t from, uint32_t to);
Operand mir_new_register(MirFunction *function, Bank bank, unsigned width);

/* An instruction in no block yet. The operands are copied, and those that the instruction table calls results
 * are marked as defs. A vector instruction starts in its longest encoding, which accepts the most. */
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
