/* Every step of the compiler, in the order in which they run. A *pass* is one such step.
 *
 * The code changes its language twice on the way down this table:
 *
 *     text  --parse-->  IR  --dag-build ... connect-blocks-->  machine IR (MIR)
 *
 * The last pass leaves MIR that holds only real instructions, which emit/output.h prints or encodes.
 * A row's *group* is a second name that it shares with its neighbours; the groups follow the table.
 * pipeline.c picks the rows that a compilation wants; module_passes.c and function.c run them.
 * Stored MIR and users' scripts hold these names, so a name is never dropped. */
#include "driver/passes.h"

#include "emit/inline_assembly.h"
#include "emit/passes.h"
#include "isel/select/selector.h"
#include "lower/calls.h"
#include "lower/expand/expand.h"
#include "lower/fat_pointers.h"
#include "lower/float_mode.h"
#include "lower/library.h"
#include "lower/wide.h"
#include "optimize/passes.h"
#include "optimize/schedule.h"
#include "regalloc/regalloc.h"

static void drop_unreached_functions(Context *c, ModulePlan *plan)
{
    ir_drop_unreached_functions(c, plan->module);
}

/* clang-format off */
const Pass passes[] = {
    /* name, group, when it runs, names in LLVM, function */
    {"parse", NULL, ALWAYS, "llparser verify", .on_input = driver_parse_ir,
     .description = "Reads LLVM's text and checks its types, dominance and phis. Attributes and metadata "
                    "that cannot affect the code are dropped."},

    /* ---- Preparation: from any valid IR to plain IR ---- */
    {"constructors", "prepare", ALWAYS, "amdgpu-lower-ctor-dtor", .on_module = lower_constructors,
     .description = "Writes the kernels that call the module's constructors and destructors. The runtime "
                    "launches them when it loads and unloads the code."},
    {"printf", "prepare", ALWAYS, "amdgpu-printf-runtime-binding", .on_module = lower_printf,
     .description = "Turns each call of OpenCL's printf into a record in a buffer. The runtime prints it."},
    {"prune-blocks", "prepare", ALWAYS, "unreachableblockelim", .on_ir = ir_prune_function,
     .description = "Drops the blocks that nothing leads to. A branch on a constant becomes a jump first."},
    {"fold-controls", "prepare", ALWAYS, "", .on_ir = ir_fold_controls,
     .description = "Decides the device library's tests of the processor. The other side may not compile."},
    {"expand-variadics", "prepare", ALWAYS, "", .on_ir = lower_variable_arguments,
     .description = "Passes variable arguments in a buffer on the caller's stack. The callee gets a pointer "
                    "to it as one more parameter."},
    {"inline", "prepare", ALWAYS, "always-inline", .on_ir = ir_inline_calls,
     .description = "Replaces each call of an alwaysinline function with a copy of its body. Other calls "
                    "stay calls."},
    {"expand-intrinsics", "prepare", ALWAYS, "scalarize-masked-mem-intrin lower-constant-intrinsics",
     .on_ir = lower_expand_intrinsics,
     .description = "Rewrites as plain IR the intrinsics that need no instruction of their own. A masked "
                    "load, for one, becomes a branch round the load of each element."},
    {"dynamic-stack", "prepare", ALWAYS, "", .on_ir = lower_dynamic_stack,
     .description = "Gives each lane a variable for the top of its stack, if allocas move that. The stack "
                    "pointer is kept above the tops of all lanes."},
    {"private-allocas", "prepare", ALWAYS, "", .on_ir = ir_make_allocas_private,
     .description = "Moves each stack slot to the private address space. Some front ends leave them in the "
                    "flat one."},
    {"promote-allocas", "prepare", OPTIMIZES, "sroa mem2reg", .on_ir = ir_promote_allocas,
     .description = "Turns stack slots that are only loaded and stored into SSA values. A value can live in "
                    "a register, while the stack is in slow scratch memory."},
    {"fold", "prepare", OPTIMIZES, "instsimplify", .on_ir = ir_fold_function,
     .description = "Folds the constants that inlining and promotion have brought to light. They often "
                    "decide a branch."},
    {"merge-blocks", "prepare", OPTIMIZES, "simplifycfg", .on_ir = ir_merge_blocks,
     .description = "Joins a block to the next if that is the only way out of one and into the other. "
                    "Selection sees one block at a time, so longer blocks give better code."},
    {"rotate-loops", "prepare", OPTIMIZES, "loop-rotate", .on_ir = ir_rotate_loops,
     .description = "Moves a loop's test from its top to its bottom where the first trip is certain. Each "
                    "trip then takes one branch in place of two."},
    {"infer-spaces", "prepare", OPTIMIZES, "infer-address-spaces", .on_ir = ir_infer_spaces,
     .description = "Finds which address space a flat pointer points into. An access that names its space "
                    "is cheaper than a flat one."},
    {"drop-dead-code", "prepare", ALWAYS, "adce", .on_ir = ir_drop_dead_code,
     .description = "Drops the instructions that no side effect depends on. That includes phis that only "
                    "feed each other."},
    {"drop-functions", "prepare", ALWAYS, "globaldce", .on_module = drop_unreached_functions,
     .description = "Drops the internal functions that nothing calls. Inlining leaves many."},

    /* ---- Lowering: what depends on the target, but is easier on IR or needs the whole module ---- */
    {"list-symbols", "isel", ALWAYS, "", .on_module = plan_symbols,
     .description = "Starts the module's plan with a symbol for each function. The plan holds what must be "
                    "settled before any function is selected."},
    {"absent-features", "isel", ALWAYS, "amdgpu-remove-incompatible-functions", .on_body = lower_absent_features,
     .description = "Puts a trap where a library's function asks for a feature that the processor lacks. "
                    "The library calls it only on other processors."},
    {"find-inputs", "isel", ALWAYS, "", .on_body = plan_find_needs,
     .description = "Finds each function's calls, and which of the kernel's inputs it reads. Inputs are "
                    "such things as work-item ids and the address of the arguments."},
    {"helper-lanes", "isel", ALWAYS, "si-wqm", .on_body = plan_guard_helper_lanes,
     .description = "Keeps a pixel shader's helper lanes away from its side effects. Those lanes run only "
                    "so that their neighbours can take derivatives."},
    {"expand-wide", "isel", ALWAYS, "expand-ir-insts expand-large-div-rem", .on_body = lower_wide_integers,
     .description = "Rewrites division and other compound operations on integers of more than 128 bits as "
                    "simpler ones, in loops where need be. The DAG builder does those word by word."},
    {"float-modes", "isel", ALWAYS, "si-mode-register", .on_body = lower_mode_changes,
     .description = "Ends a block at each change of the float mode, so that no DAG spans one. Expansions "
                    "that need rounding to nearest get it while they run."},
    {"expand-atomics", "isel", ALWAYS, "atomic-expand", .on_body = plan_expand_atomics,
     .description = "Writes a compare-and-swap loop for each atomic that the hardware lacks. A DAG covers "
                    "one block, so it could not hold the loop."},
    {"expand-transfers", "isel", ALWAYS, "pre-isel-intrinsic-lowering", .on_body = plan_expand_transfers,
     .description = "Writes loops for each copy or fill that is long or of unknown length. Short ones "
                    "become plain loads and stores in the DAG."},
    {"split-pointers", "isel", ALWAYS, "amdgpu-lower-buffer-fat-pointers", .on_body = lower_fat_pointers,
     .description = "Splits each buffer fat pointer into a descriptor and an offset. Its accesses become "
                    "buffer intrinsics."},
    {"expand-remainders", "isel", ALWAYS, "", .on_body = plan_expand_remainders,
     .description = "Writes a loop for each frem. The hardware has no remainder of floats."},
    {"place-lds", "isel", ALWAYS, "amdgpu-lower-module-lds", .on_module = plan_place_lds,
     .description = "Gives each LDS variable an address in each kernel that reaches it. LDS is the fast "
                    "memory that a work-group shares."},
    {"pass-inputs", "isel", ALWAYS, "amdgpu-attributor", .on_module = plan_pass_needs_to_callers,
     .description = "Adds the inputs that a function needs to those of its callers. Only a kernel gets "
                    "inputs from the hardware, and it must hand them down."},
    {"plan-kernels", "isel", ALWAYS, "", .on_body = plan_entry_point,
     .description = "Lays out each kernel's arguments, and asks the hardware for its inputs. This becomes "
                    "the kernel's descriptor and metadata."},
    {"emit-variables", "isel", ALWAYS, "", .on_module = plan_data,
     .description = "Turns each global variable into a symbol and its bytes. An address among those bytes "
                    "becomes a relocation."},

    /* ---- Selection: from here on, each function goes all the way before the next one starts ---- */
    {"cut-long-blocks", "isel", ALWAYS, "", .on_selection = isel_cut_long_blocks,
     .description = "Cuts blocks of more than about 2,000 instructions. The DAG of each piece then fits the "
                    "cache of the computer that compiles it."},
    {"layout", "isel", ALWAYS, "loop-simplify lower-switch", .on_selection = isel_lay_out,
     .description = "Gives control flow a plain shape, and puts the blocks in their final order. After it "
                    "only the last block of a loop branches backwards."},
    {"uniformity", "isel", ALWAYS, "", .on_selection = isel_analyze_uniformity,
     .description = "Finds which values and branches are the same in all lanes. Those can use the scalar "
                    "unit, and the rest are divergent."},
    {"waterfalls", "isel", ALWAYS, "", .on_selection = isel_add_waterfalls,
     .description = "Puts a loop round each instruction that needs a divergent value in SGPRs. Each trip "
                    "serves the lanes that agree on that value."},
    {"lane-modes", "isel", ALWAYS, "", .on_selection = isel_plan_lane_modes,
     .description = "Ends a block at each kill, and gives what must run in inactive lanes too a block of "
                    "its own. Only between blocks can exec change."},
    {"find-live-outs", "isel", ALWAYS, "", .on_selection = isel_start_blocks,
     .description = "Finds the values that are used outside their own block. They travel from one DAG to "
                    "another in virtual registers."},
    {"fusion", "isel", OPTIMIZES, "", .on_selection = isel_allow_fusion,
     .description = "Lets dag-select cover several nodes with one instruction. Two adds, for example, "
                    "become one v_add3_u32."},
    {"dag-build", "isel", ALWAYS, "SelectionDAGBuilder", .on_dag = isel_build_dag,
     .description = "Turns each block into a graph of operations, in which chain edges keep side effects in "
                    "order. Arguments and results become copies from and to the registers of the calling "
                    "convention."},
    {"dag-combine", "isel", OPTIMIZES, "DAGCombiner", .on_dag = isel_combine_dag,
     .description = "Replaces groups of nodes with cheaper ones, such as a multiply and an add with one "
                    "fma. It is a single sweep, with no fixed point."},
    {"dag-legalize", "isel", ALWAYS, "LegalizeDAG", .on_dag = isel_legalize_dag,
     .description = "Rewrites each operation and type that the hardware lacks in terms of those that it "
                    "has. Division, for one, becomes a reciprocal and some corrections."},
    {"dag-select", "isel", ALWAYS, "AMDGPUDAGToDAGISel", .on_dag = isel_select_dag,
     .description = "Chooses an instruction (=>) for each node that is not a mere copy or folded into its "
                    "user. A node whose operands are all in SGPRs gets a scalar instruction if one exists, "
                    "and any other a vector one."},
    {"connect-blocks", "isel", ALWAYS, "", .on_selection = isel_connect_blocks,
     .description = "Joins the selected blocks with edges and PHIs, which completes the machine IR. Where "
                    "lanes can part ways, routing blocks switch them off and on through exec."},
    {"drop-dead-mir", "isel", ALWAYS, "dead-mi-elimination", .on_mir = select_remove_dead_code,
     .needs = FORM_SSA,
     .description = "Drops the instructions whose results nothing reads. Selection leaves one behind "
                    "whenever it folds a node into its user."},
    {"hoist", "isel", OPTIMIZES, "early-machinelicm", .on_mir = optimize_hoist, .needs = FORM_SSA,
     .description = "Moves instructions that give the same result on every trip out of inner loops. Each "
                    "costs a register for the whole loop, so it stops at a budget."},

    /* ---- Virtual registers ---- */
    {"sink-uses", "schedule", OPTIMIZES, "machine-sink", .on_mir = optimize_sink_uses, .needs = FORM_SSA,
     .description = "Moves the uses of a load past a branch that guards another load. The two loads are "
                    "then in flight together."},
    {"list-schedule", "schedule", OPTIMIZES, "", .on_mir = optimize_schedule, .needs = FORM_SSA,
     .description = "Reorders each block so that loads start long before their results are needed. It holds "
                    "back where the extra registers would leave room for fewer waves."},
    {"regalloc", NULL, ALWAYS, "greedy virtregrewriter", .on_mir = regalloc_allocate,
     .needs = FORM_VIRTUAL, .on_mir_checked = regalloc_allocate_checked,
     .description = "Gives each virtual register a physical one, sharing registers among values that are "
                    "never live together. What does not fit is spilled: SGPRs to lanes of a VGPR, and VGPRs "
                    "to scratch memory."},

    /* ---- Physical registers ---- */
    {"frames", NULL, ALWAYS, "prologepilog", .on_mir = emit_frames, .needs = FORM_PHYSICAL,
     .description = "Sets up the stack frame. A function that is called also saves and restores the "
                    "registers that its caller expects unchanged."},
    {"expand-copies", NULL, ALWAYS, "postrapseudos", .on_mir = emit_expand_copies, .needs = FORM_PHYSICAL,
     .description = "Turns each remaining copy into moves. Overlapping tuples are copied in the order that "
                    "reads each register before it is overwritten."},
    {"expand-pseudos", NULL, ALWAYS, "si-late-branch-lowering", .on_mir = emit_expand_pseudos,
     .needs = FORM_HARDWARE,
     .description = "Replaces returns and the addresses of symbols with real instructions. An address is "
                    "computed from the program counter, so the code can be loaded anywhere."},
    {"simplify-branches", "clean-branches", OPTIMIZES, "", .on_mir = optimize_branches,
     .needs = FORM_HARDWARE,
     .description = "Merges blocks, and removes branches that cost more than what they skip. From here on "
                    "only the wave's path through the blocks matters, not each lane's."},
    {"peephole", "clean-branches", OPTIMIZES, "si-optimize-exec-masking", .on_mir = optimize_masks,
     .needs = FORM_HARDWARE,
     .description = "Drops dead scalar arithmetic, and lets a compare write exec itself. If that empties a "
                    "block, the branches are simplified again."},
    {"drop-moves", "clean-branches", OPTIMIZES, "machine-latecleanup", .on_mir = optimize_moves,
     .needs = FORM_HARDWARE,
     .description = "Drops a move if its destination already holds the value. Selection shares equal values "
                    "only within a block."},
    {"shrink", NULL, OPTIMIZES, "si-shrink-instructions", .on_mir = optimize_shrink, .needs = FORM_HARDWARE,
     .description = "Gives an instruction its 32-bit encoding where its operands allow. Until now each "
                    "vector instruction has had the roomy 64-bit one."},
    {"memory-model", NULL, ALWAYS, "si-memory-legalizer", .on_mir = emit_memory_model,
     .needs = FORM_HARDWARE,
     .description = "Surrounds atomics, fences and volatile accesses with the waits and cache operations "
                    "that their ordering needs. The wider the scope, the more caches are involved."},
    {"reorder", NULL, OPTIMIZES, "postmisched gcn-create-vopd", .on_mir = optimize_reorder,
     .needs = FORM_HARDWARE,
     .description = "Moves independent instructions in between a result and its use, and pairs vector "
                    "instructions for dual issue. The two of a pair must read different register banks."},
    {"expand-asm", NULL, ALWAYS, "", .on_mir = emit_inline_assembly, .needs = FORM_HARDWARE,
     .description = "Reads the text of inline assembly, now that its operands have registers. It becomes "
                    "ordinary instructions, which no later pass moves."},
    {"waits", NULL, ALWAYS, "si-insert-waitcnts", .on_mir = emit_waits, .needs = FORM_HARDWARE,
     .description = "Makes the code wait for each load before its result is used, which the hardware does "
                    "not do by itself. A wait names how many accesses may still be outstanding."},
    {"hazards", NULL, ALWAYS, "post-RA-hazard-rec", .on_mir = emit_hazards, .needs = FORM_HARDWARE,
     .description = "Separates instructions that the hardware gets wrong when they come too close. Each "
                    "known hazard is a table row with its workaround."},
    {"issue-hints", NULL, OPTIMIZES, "amdgpu-insert-delay-alu si-insert-hard-clauses", .on_mir = optimize_issue_hints,
     .needs = FORM_HARDWARE,
     .description = "Tells the hardware which instructions depend on recent ones, and which loads belong "
                    "together. The hints change speed, never results."},
    {"long-branches", NULL, ALWAYS, "branch-relaxation", .on_mir = emit_long_branches,
     .needs = FORM_HARDWARE,
     .description = "Rewrites branches whose targets are beyond the reach of a 16-bit offset. Only a "
                    "function of more than 128 KiB can have one."},
};

/* A group stands for its rows, which are neighbours. */
static const Pass groups[] = {
    {"prepare", .llvm_names = "codegenprepare amdgpu-codegenprepare",
     .description = "Brings IR from any front end into a plain shape. Optimised IR usually passes through "
                    "unchanged."},
    {"isel", .llvm_names = "finalize-isel amdgpu-isel",
     .description = "Turns IR into machine IR, over virtual registers in SSA form. It lowers and plans the "
                    "whole module, and then takes each block through a DAG."},
    {"schedule", .llvm_names = "machine-scheduler",
     .description = "Moves instructions so that less time goes on waiting for memory. It comes before "
                    "allocation, while registers are not yet in its way."},
    {"clean-branches", .llvm_names = "branch-folder",
     .description = "Removes the jumps, mask arithmetic and moves that turned out not to be needed. Lane "
                    "routing cannot know that beforehand."},
};
/* clang-format on */

const unsigned pass_count = COUNT_OF(passes);
_Static_assert(COUNT_OF(passes) <= MAX_PASSES, "a PassSet has a bit for each pass");

/* ---- Looking passes up ---- */

String pass_llvm_name(const Pass *pass)
{
    return (String){pass->llvm_names, strcspn(pass->llvm_names, " ")};
}

static bool has_name(const Pass *pass, String name)
{
    const char *alias = pass->llvm_names;
    while (*alias) {
        size_t length = strcspn(alias, " ");
        if (string_equal(name, (String){alias, length}))
            return true;
        alias += length;
        alias += strspn(alias, " ");
    }
    return string_equal(name, string_from(pass->name));
}

static bool is_in_group(unsigned pass, const Pass *group)
{
    return passes[pass].group && strcmp(passes[pass].group, group->name) == 0;
}

static PassRange rows_of_group(const Pass *group)
{
    unsigned first = 0;
    while (!is_in_group(first, group))
        first++;
    unsigned end = first;
    while (end < pass_count && is_in_group(end, group))
        end++;
    return (PassRange){group, first, end};
}

PassRange pass_named(String name)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (has_name(&groups[i], name))
            return rows_of_group(&groups[i]);
    for (unsigned pass = 0; pass < pass_count; pass++)
        if (has_name(&passes[pass], name))
            return (PassRange){&passes[pass], pass, pass + 1};
    return (PassRange){0};
}

PassRange pass_group(unsigned pass)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (is_in_group(pass, &groups[i]))
            return rows_of_group(&groups[i]);
    return (PassRange){&passes[pass], pass, pass + 1};
}

bool pass_is_optional(PassRange range)
{
    for (unsigned pass = range.first; pass < range.end; pass++)
        if (passes[pass].when == ALWAYS)
            return false;
    return true;
}

unsigned pass_first_on_dag(void)
{
    unsigned pass = 0;
    while (!passes[pass].on_dag)
        pass++;
    return pass;
}

unsigned pass_first_on_mir(void)
{
    unsigned pass = 0;
    while (!passes[pass].on_mir)
        pass++;
    return pass;
}
