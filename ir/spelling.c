/* The tables of spellings. */
#include "ir/spelling.h"

/* clang-format off */
const Word ir_opcode_words[IR_OPCODE_COUNT] = {
    [IR_ADD] = "add", [IR_SUB] = "sub", [IR_MUL] = "mul", [IR_UDIV] = "udiv", [IR_SDIV] = "sdiv",
    [IR_UREM] = "urem", [IR_SREM] = "srem", [IR_SHL] = "shl", [IR_LSHR] = "lshr", [IR_ASHR] = "ashr",
    [IR_AND] = "and", [IR_OR] = "or", [IR_XOR] = "xor", [IR_FADD] = "fadd", [IR_FSUB] = "fsub",
    [IR_FMUL] = "fmul", [IR_FDIV] = "fdiv", [IR_FREM] = "frem", [IR_FNEG] = "fneg", [IR_TRUNC] = "trunc",
    [IR_ZEXT] = "zext", [IR_SEXT] = "sext", [IR_FPTRUNC] = "fptrunc", [IR_FPEXT] = "fpext",
    [IR_FPTOUI] = "fptoui", [IR_FPTOSI] = "fptosi", [IR_UITOFP] = "uitofp", [IR_SITOFP] = "sitofp",
    [IR_PTRTOINT] = "ptrtoint", [IR_INTTOPTR] = "inttoptr", [IR_BITCAST] = "bitcast",
    [IR_ADDRSPACECAST] = "addrspacecast", [IR_ICMP] = "icmp", [IR_FCMP] = "fcmp", [IR_SELECT] = "select",
    [IR_FREEZE] = "freeze", [IR_EXTRACTELEMENT] = "extractelement", [IR_INSERTELEMENT] = "insertelement",
    [IR_SHUFFLEVECTOR] = "shufflevector", [IR_EXTRACTVALUE] = "extractvalue",
    [IR_INSERTVALUE] = "insertvalue", [IR_GETELEMENTPTR] = "getelementptr", [IR_ALLOCA] = "alloca",
    [IR_LOAD] = "load", [IR_STORE] = "store", [IR_ATOMICRMW] = "atomicrmw", [IR_CMPXCHG] = "cmpxchg",
    [IR_FENCE] = "fence", [IR_CALL] = "call", [IR_PHI] = "phi", [IR_BR] = "br", [IR_SWITCH] = "switch",
    [IR_RET] = "ret", [IR_UNREACHABLE] = "unreachable", [IR_DYNAMIC_ALLOCA] = "alloca", [IR_VA_ARG] = "va_arg",
};

const Word ir_integer_predicate_words[IR_SLE + 1] = {
    "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
};

const Word ir_float_predicate_words[16] = {
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule",
    "une", "true",
};

const Word ir_atomic_words[IR_ATOMIC_COUNT] = {
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax",
    "fmin", "fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat",
};

const Word ir_ordering_words[ORDER_SEQUENTIAL + 1] = {
    "", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst",
};

const Word ir_denormal_words[DENORMALS_DYNAMIC + 1] = {
    "ieee", "preserve-sign", "dynamic",
};

const Word ir_convention_words[CONVENTION_COUNT] = {
    "ccc", "fastcc", "amdgpu_gfx", "amdgpu_kernel", "amdgpu_ps", "amdgpu_vs", "amdgpu_gs", "amdgpu_cs",
    "amdgpu_hs", "amdgpu_ls", "amdgpu_es",
};

const Word ir_flag_words[IR_WORD_FLAG_COUNT] = {
    "nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nnan", "ninf", "nsz", "arcp",
    "contract", "afn", "reassoc",
};
/* clang-format on */
