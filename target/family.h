/* A family is a set of processors that run the same instructions with the same encodings and rules.
 * All that the compiler knows of one is this structure, which a file in families/ fills in with constants. */
#pragma once

#include "target/target.h"

/* How a family writes one opcode. All zero if it does not have the instruction. */
typedef struct {
    uint8_t layout;  /* a Format, or one of the further layouts of layout.h */
    uint16_t number; /* what that layout's opcode field holds */
    bool can_dual;
    uint8_t dual_number; /* as a half of a dual issue */
    uint8_t passes;      /* an MFMA's; see mfma.h */
    char mnemonic[33];   /* empty if the family spells it as the instruction table does */
} OpcodeEncoding;

/* The first half of a dual issue has only four bits for its opcode. */
enum { MAX_DUAL_X_NUMBER = 15 };

/* Values of a field that share a name in assembly. A list of them ends with an empty name. */
typedef struct {
    char name[28];
    uint16_t first;
    uint16_t last;
} NamedRange;

/* s_nop 0 and s_code_end, as encoded. */
#define WORD_NOP UINT32_C(0xbf800000)
#define WORD_CODE_END UINT32_C(0xbf9f0000)

/* The processor fetches instructions ahead, so the code is padded with `word` up to the alignment, and then
 * with `count` more. */
typedef struct {
    uint32_t word;
    uint32_t alignment;
    uint32_t count;
} CodePadding;

struct Family {
    Generation generation;
    FeatureSet features; /* those of all its processors */

    /* Bits and text. */
    const OpcodeEncoding *opcodes;    /* by Opcode */
    const struct Layout *layouts;     /* by Format; see layout.h */
    const uint16_t *register_numbers; /* by Register, for those with names; 0 if it lacks one */
    uint16_t vop1_in_vop3;            /* what a VOP1 opcode's number gains in ENCODING_E64 */
    const NamedRange *dpp_patterns;
    const NamedRange *export_targets;
    const NamedRange *messages;
    const struct AssemblyNames *names; /* families/names.h */

    /* What operands may be. */
    uint8_t bus_limit;      /* how many SGPRs and literals a VALU instruction may read */
    bool has_long_literals; /* VOP3 and VOP3P may have a literal */
    bool has_true16;        /* any 16-bit operand may be either half of a VGPR, written v0.l or v0.h */
    bool avoids_true16; /* but llvm-mc 22 reads v0.l and v0.h only with +real-true16, so we select neither */
    bool has_dot2_op_sel;        /* v_dot2_f32_f16 may choose the halves of its sources */
    bool has_sdwa;               /* ENCODING_SDWA */
    bool has_dpp8;               /* ENCODING_DPP8 */
    bool has_long_dpp;           /* DPP goes with compares, VOP3 and VOP3P too */
    bool has_scalar_dpp_source;  /* in those, its second source need not be a VGPR */
    bool has_nsa;                /* ENCODING_NSA */
    bool has_byte_sel;           /* assembly writes an op_sel that chooses a byte as byte_sel:N */
    bool spreads_matrices;       /* no two lanes hold the same element of a WMMA's factor */
    bool dual_moves_share_banks; /* in a dual issue of two moves, the second reads through the third port */
    uint32_t lacking_modifiers;  /* that its layouts have a bit for, or that DPP would bring */

    /* What must go between instructions, and what had better. */
    const struct CounterTable *counters;    /* counters.h */
    const struct Hazard *hazards;           /* hazards.h */
    unsigned hazard_count;                  /* at most MAX_HAZARDS */
    const struct MfmaDelays *mfma_delays;   /* mfma_delays.h; NULL if it has no MFMAs */
    bool needs_export_priority;             /* emit/export_priority.c */
    const struct MemoryModel *memory_model; /* memory_model.h */
    const struct Timing *timing;            /* timing.h */
    bool always_awaits_export;              /* from a pixel shader, even if the pipeline has no output */

    /* Code objects. */
    CodePadding code_padding;
    uint16_t scratch_unit;   /* a wave's scratch size counts so many bytes */
    uint16_t pixel_lds_unit; /* and a pixel shader's LDS size so many */
};

static inline const struct Family *target_family(const Target *target)
{
    return target->processor->family;
}
