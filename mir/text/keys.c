/* The keys of MIR documents. Stored files hold them, so none is ever renamed or dropped. */
#include "mir/text/keys.h"

#include "object/metadata.h"

enum { MAX_FRAME = 1 << 24, MAX_BYTES = 1 << 30 };
enum { FLUSHES_BOTH = DENORMALS_FLUSHED << 8 | DENORMALS_FLUSHED }; /* a DenormalMode's two bytes */

const char *const mir_booleans[] = {"false", "true", NULL};
const char *const mir_forms[] = {"ssa", "virtual", "physical", "hardware", NULL};
static const char *const symbol_kinds[] = {"function", "constant", "variable", "lds", NULL};
static const char *const linkages[] = {"external", "weak", "internal", NULL};
static const char *const visibilities[] = {"default", "hidden", "protected", NULL};
static const char *const denormals[] = {"kept", "flushed", "dynamic", NULL};
static const char *const mode_bits[] = {"usual", "false", "true", NULL};
const char *const mir_inputs[] = {"dispatchPtr",
                                  "queuePtr",
                                  "kernargSegmentPtr",
                                  "dispatchID",
                                  "workGroupIDX",
                                  "workGroupIDY",
                                  "workGroupIDZ",
                                  "workItemIDX",
                                  "workItemIDY",
                                  "workItemIDZ",
                                  "flatScratchInit",
                                  "privateSegmentWaveByteOffset",
                                  NULL};
const char *const mir_services[] = {"hostcall",         "multigridSync", "heap", "defaultQueue",
                                    "completionAction", "queuePtr",      NULL};

/* clang-format off */
#define NUMBER(name, Type, field, most) {name, offsetof(Type, field), sizeof((Type *)0)->field, most, NULL}
#define WORD(name, Type, field, words) {name, offsetof(Type, field), sizeof((Type *)0)->field, 0, words}
#define TEXT(name, Type, field) {name, offsetof(Type, field), KEY_IS_TEXT}
#define FORMER(name, Type, field, if_true) {name, offsetof(Type, field), sizeof((Type *)0)->field, 0, mir_booleans, if_true}

const Key mir_symbol_keys[] = {
    WORD("kind",                  Symbol, kind,                      symbol_kinds),
    WORD("linkage",               Symbol, linkage,                   linkages),
    WORD("visibility",            Symbol, visibility,                visibilities),
    TEXT("section",               Symbol, section),
    WORD("replaceable",           Symbol, is_replaceable,            mir_booleans),
    WORD("boundLocally",          Symbol, is_bound_locally,          mir_booleans),
    WORD("dynamicStack",          Symbol, has_dynamic_stack,         mir_booleans),
    WORD("floatDenormalResults",  Symbol, float_mode.f32.results,    denormals),
    WORD("floatDenormalOperands", Symbol, float_mode.f32.operands,   denormals),
    WORD("otherDenormalResults",  Symbol, float_mode.other.results,  denormals),
    WORD("otherDenormalOperands", Symbol, float_mode.other.operands, denormals),
    FORMER("flushesFloatDenormals", Symbol, float_mode.f32,          FLUSHES_BOTH),
    FORMER("flushesOtherDenormals", Symbol, float_mode.other,        FLUSHES_BOTH),
    WORD("changesMode",           Symbol, changes_mode,              mir_booleans),
    WORD("ieee",                  Symbol, ieee_mode,                 mode_bits),
    WORD("dx10Clamp",             Symbol, dx10_clamp,                mode_bits),
    NUMBER("ldsSize",             Symbol, lds_size,                  160 << 10),
    NUMBER("maxWaves",            Symbol, max_waves,                 UINT32_MAX),
    NUMBER("psInputEnable",       Symbol, pixel_inputs_enabled,      UINT32_MAX),
    NUMBER("psInputAddr",         Symbol, pixel_inputs_allocated,    UINT32_MAX),
    WORD("hasGITPtrHigh",         Symbol, has_git_address_high,      mir_booleans),
    NUMBER("gitPtrHigh",          Symbol, git_address_high,          UINT32_MAX),
    NUMBER("rsrc2",               Symbol, lifted_rsrc2,              UINT32_MAX),
    NUMBER("size",                Symbol, size,                      UINT32_MAX),
    NUMBER("align",               Symbol, align,                     MAX_BYTES),
    {0}};
const Key mir_kernel_keys[] = {
    NUMBER("argumentsSize",       Kernel, arguments_size,            MAX_FRAME),
    NUMBER("argumentsAlign",      Kernel, arguments_align,           MAX_FRAME),
    WORD("hasHiddenArguments",    Kernel, has_hidden_arguments,      mir_booleans),
    NUMBER("hiddenSize",          Kernel, hidden_size,               MAX_FRAME),
    WORD("hasDynamicLDS",         Kernel, has_dynamic_lds,           mir_booleans),
    WORD("uniformGroupSize",      Kernel, uniform_group_size,        mir_booleans),
    NUMBER("maxGroupSize",        Kernel, max_group_size,            1024),
    NUMBER("requiredGroupSizeX",  Kernel, required_group_size[0],    1024),
    NUMBER("requiredGroupSizeY",  Kernel, required_group_size[1],    1024),
    NUMBER("requiredGroupSizeZ",  Kernel, required_group_size[2],    1024),
    FORMER("spurnsRuntimeServices", Kernel, declined_services,       ALL_SERVICES),
    WORD("hasPrintfBuffer",       Kernel, has_printf_buffer,         mir_booleans),
    NUMBER("preloadedWords",      Kernel, preloaded_words,           MAX_USER_SGPRS),
    WORD("kind",                  Kernel, kind,                      metadata_kernel_kinds),
    NUMBER("groupSizeHintX",      Kernel, group_size_hint[0],        UINT32_MAX),
    NUMBER("groupSizeHintY",      Kernel, group_size_hint[1],        UINT32_MAX),
    NUMBER("groupSizeHintZ",      Kernel, group_size_hint[2],        UINT32_MAX),
    NUMBER("maxGroupCountX",      Kernel, max_group_count[0],        UINT32_MAX),
    NUMBER("maxGroupCountY",      Kernel, max_group_count[1],        UINT32_MAX),
    NUMBER("maxGroupCountZ",      Kernel, max_group_count[2],        UINT32_MAX),
    NUMBER("openCLMajorVersion",  Kernel, opencl_version[0],         UINT32_MAX),
    NUMBER("openCLMinorVersion",  Kernel, opencl_version[1],         UINT32_MAX),
    TEXT("vectorTypeHint",        Kernel, vector_type_hint),
    NUMBER("rsrc3",               Kernel, settings[0],               UINT32_MAX),
    NUMBER("rsrc1",               Kernel, settings[1],               UINT32_MAX),
    NUMBER("rsrc2",               Kernel, settings[2],               UINT32_MAX),
    NUMBER("properties",          Kernel, settings[3],               UINT32_MAX),
    {0}};
const Key mir_argument_keys[] = {
    NUMBER("offset",              KernelArgument, offset,            MAX_FRAME),
    NUMBER("size",                KernelArgument, size,              MAX_FRAME),
    WORD("kind",                  KernelArgument, kind,              metadata_argument_kinds),
    NUMBER("addrspace",           KernelArgument, space,             SPACE_BUFFER),
    NUMBER("pointeeAlign",        KernelArgument, pointee_align,     MAX_FRAME),
    WORD("actualAccess",          KernelArgument, actual_access,     metadata_accesses),
    TEXT("typeName",              KernelArgument, type_name),
    WORD("access",                KernelArgument, access,            metadata_accesses),
    WORD("isConst",               KernelArgument, is_const,          mir_booleans),
    WORD("isRestrict",            KernelArgument, is_restrict,       mir_booleans),
    WORD("isVolatile",            KernelArgument, is_volatile,       mir_booleans),
    WORD("isPipe",                KernelArgument, is_pipe,           mir_booleans),
    {0}};
const Key mir_function_keys[] = {
    NUMBER("vgprLimit",           MirFunction, vgpr_limit,           256),
    NUMBER("sgprLimit",           MirFunction, sgpr_limit,           REG_VCC_LO),
    NUMBER("vgprBudget",          MirFunction, vgpr_budget,          UINT32_MAX),
    NUMBER("sgprBudget",          MirFunction, sgpr_budget,          UINT32_MAX),
    NUMBER("agprLimit",           MirFunction, agpr_limit,           256),
    NUMBER("vectorLimit",         MirFunction, vector_limit,         512),
    NUMBER("frameSize",           MirFunction, frame_size,           MAX_FRAME),
    NUMBER("outgoingSize",        MirFunction, outgoing_size,        MAX_FRAME),
    NUMBER("branchReach",         MirFunction, branch_reach,         MAX_BYTES),
    WORD("wasMerged",             MirFunction, was_merged,           mir_booleans),
    WORD("switchesLanes",         MirFunction, switches_lanes,       mir_booleans),
    WORD("hasCalls",              MirFunction, has_calls,            mir_booleans),
    {0}};
/* clang-format on */
