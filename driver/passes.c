/* The rows of the pipeline. Stored MIR and users' scripts hold their names, so a name is never dropped. */
#include "driver/passes.h"

#include "emit/passes.h"
#include "optimize/passes.h"
#include "regalloc/regalloc.h"

enum { ALWAYS = false, OPTIMIZES = true };

/* clang-format off */
const Pass passes[] = {
    {"parse", "llparser verify", NULL, FORM_SSA, ALWAYS,
     "Reads LLVM's text and checks its types, dominance and phis. "
     "Attributes and metadata that cannot affect the code are dropped."},
    {"prepare", "codegenprepare amdgpu-codegenprepare", NULL, FORM_SSA, ALWAYS,
     "Inlines, turns stack slots into values, finds the address space of flat pointers and drops dead code. "
     "Optimised IR usually passes through unchanged."},
    {"dag-build", "SelectionDAGBuilder", NULL, FORM_SSA, ALWAYS,
     "Turns each block into a graph of operations, in which chain edges keep side effects in order. "
     "Arguments and results become copies from and to the registers of the calling convention."},
    {"dag-combine", "DAGCombiner", NULL, FORM_SSA, ALWAYS,
     "Replaces groups of nodes with cheaper ones, such as a multiply and an add with one fma. "
     "It is a single sweep, with no fixed point."},
    {"dag-legalize", "LegalizeDAG", NULL, FORM_SSA, ALWAYS,
     "Rewrites each operation and type that the hardware lacks in terms of those that it has. "
     "Division, for one, becomes a reciprocal and some corrections."},
    {"dag-select", "AMDGPUDAGToDAGISel", NULL, FORM_SSA, ALWAYS,
     "Chooses an instruction (=>) for each node that is not a mere copy or folded into its user. "
     "A node whose operands are all in SGPRs gets a scalar instruction if one exists, and any other a vector one."},
    {"isel", "finalize-isel amdgpu-isel", NULL, FORM_SSA, ALWAYS,
     "Lays the selected instructions out as machine IR, over virtual registers in SSA form. "
     "Where lanes can part ways, routing blocks switch them off and on through exec."},
    {"schedule", "machine-scheduler", isel_schedule, FORM_SSA, OPTIMIZES,
     "Reorders each block so that loads start long before their results are needed. "
     "It holds back where the extra registers would leave room for fewer waves."},
    {"regalloc", "greedy virtregrewriter", regalloc_allocate, FORM_VIRTUAL, ALWAYS,
     "Gives each virtual register a physical one, sharing registers among values that are never live together. "
     "What does not fit is spilled: SGPRs to lanes of a VGPR, and VGPRs to scratch memory.",
     regalloc_allocate_checked},
    {"frames", "prologepilog", emit_frames, FORM_PHYSICAL, ALWAYS,
     "Sets up the stack frame. "
     "A function that is called also saves and restores the registers that its caller expects unchanged."},
    {"expand-copies", "postrapseudos", emit_expand_copies, FORM_PHYSICAL, ALWAYS,
     "Turns each remaining copy into moves. "
     "Overlapping tuples are copied in the order that reads each register before it is overwritten."},
    {"expand-pseudos", "si-late-branch-lowering", emit_expand_pseudos, FORM_HARDWARE, ALWAYS,
     "Replaces returns and the addresses of symbols with real instructions. "
     "An address is computed from the program counter, so the code can be loaded anywhere."},
    {"clean-branches", "branch-folder", optimize_clean_branches, FORM_HARDWARE, OPTIMIZES,
     "Merges blocks, and removes branches that cost more than what they skip. "
     "From here on only the wave's path through the blocks matters, not each lane's."},
    {"shrink", "si-shrink-instructions", optimize_shrink, FORM_HARDWARE, OPTIMIZES,
     "Gives an instruction its 32-bit encoding where its operands allow. "
     "Until now each vector instruction has had the roomy 64-bit one."},
    {"memory-model", "si-memory-legalizer", emit_memory_model, FORM_HARDWARE, ALWAYS,
     "Surrounds atomics, fences and volatile accesses with the waits and cache operations that their ordering needs. "
     "The wider the scope, the more caches are involved."},
    {"reorder", "postmisched gcn-create-vopd", optimize_reorder, FORM_HARDWARE, OPTIMIZES,
     "Moves independent instructions in between a result and its use, and pairs vector instructions for dual issue. "
     "The two of a pair must read different register banks."},
    {"waits", "si-insert-waitcnts", emit_waits, FORM_HARDWARE, ALWAYS,
     "Makes the code wait for each load before its result is used, which the hardware does not do by itself. "
     "A wait names how many accesses may still be outstanding."},
    {"hazards", "post-RA-hazard-rec", emit_hazards, FORM_HARDWARE, ALWAYS,
     "Separates instructions that the hardware gets wrong when they come too close. "
     "Each known hazard is a table row with its cure."},
    {"issue-hints", "amdgpu-insert-delay-alu si-insert-hard-clauses", optimize_issue_hints, FORM_HARDWARE, OPTIMIZES,
     "Tells the hardware which instructions depend on recent ones, and which loads belong together. "
     "The hints change speed, never results."},
    {"long-branches", "branch-relaxation", emit_long_branches, FORM_HARDWARE, ALWAYS,
     "Rewrites branches whose targets are beyond the reach of a 16-bit offset. "
     "Only a function of more than 128 KiB can have one."},
};
/* clang-format on */

const unsigned pass_count = COUNT_OF(passes);
_Static_assert(COUNT_OF(passes) <= MAX_PASSES, "a set of passes is one word");

String pass_llvm_name(const Pass *pass)
{
    return (String){pass->llvm_names, strcspn(pass->llvm_names, " ")};
}

int pass_named(String name)
{
    for (int i = 0; i < (int)pass_count; i++) {
        if (string_equal(name, string_from(passes[i].name)))
            return i;
        for (const char *alias = passes[i].llvm_names; *alias; alias += *alias == ' ') {
            size_t length = strcspn(alias, " ");
            if (string_equal(name, (String){alias, length}))
                return i;
            alias += length;
        }
    }
    return -1;
}
