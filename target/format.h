/* Formats and encodings.
 *
 * The ISA manual sorts instructions into *formats*. A format says which unit of the processor runs an
 * instruction, and which fields it has. Some instructions can also be written in other *encodings*, which
 * trade size for freedom in the operands. The order of neither list means anything: ask the functions here.
 */
#pragma once

#include <stdbool.h>

typedef enum {
    FORMAT_NONE,
    FORMAT_PSEUDO, /* not the hardware's; a pass replaces it before output */

    /* The scalar ALU (SALU) computes one value for the whole wave. */
    FORMAT_SOP1, /* one source */
    FORMAT_SOP2, /* two sources */
    FORMAT_SOPC, /* a compare, which sets SCC */
    FORMAT_SOPK, /* a register and a 16-bit constant */
    FORMAT_SOPP, /* program control: branches, waits and messages */

    FORMAT_SMEM, /* scalar memory: one load for the whole wave */

    /* The vector ALU (VALU) computes a value for each lane. */
    FORMAT_VOP1,  /* one source */
    FORMAT_VOP2,  /* two sources */
    FORMAT_VOPC,  /* a compare, which gives a lane mask */
    FORMAT_VOP3,  /* two words long: up to three sources, with modifiers */
    FORMAT_VOP3P, /* the same for packed pairs of values */

    FORMAT_DS, /* the local data share (LDS), which is a work-group's own memory */

    /* Vector memory (VMEM): an access for each lane. */
    FORMAT_FLAT,    /* the address says whether it means global memory, LDS or scratch */
    FORMAT_GLOBAL,  /* memory that all waves share */
    FORMAT_SCRATCH, /* each lane's stack */
    FORMAT_MUBUF,   /* through a buffer descriptor */
    FORMAT_MIMG,    /* through an image descriptor */

    FORMAT_EXP, /* exports a shader's results to the graphics hardware */
    FORMAT_COUNT,
} Format;

static inline bool format_is_scalar_arithmetic(Format format)
{
    return format == FORMAT_SOP1 || format == FORMAT_SOP2 || format == FORMAT_SOPC || format == FORMAT_SOPK;
}

static inline bool format_is_salu(Format format)
{
    return format_is_scalar_arithmetic(format) || format == FORMAT_SOPP;
}

/* These are one word long, and can also be written in VOP3's two words. */
static inline bool format_has_short_form(Format format)
{
    return format == FORMAT_VOP1 || format == FORMAT_VOP2 || format == FORMAT_VOPC;
}

static inline bool format_is_valu(Format format)
{
    return format == FORMAT_VOP1 || format == FORMAT_VOP2 || format == FORMAT_VOPC || format == FORMAT_VOP3 ||
           format == FORMAT_VOP3P;
}

/* These three have the same fields, and differ in the memory that they reach. */
static inline bool format_is_flat(Format format)
{
    return format == FORMAT_FLAT || format == FORMAT_GLOBAL || format == FORMAT_SCRATCH;
}

static inline bool format_is_vmem(Format format)
{
    return format == FORMAT_FLAT || format == FORMAT_GLOBAL || format == FORMAT_SCRATCH ||
           format == FORMAT_MUBUF || format == FORMAT_MIMG;
}

/* Whether it moves data between VGPRs and the world outside: LDS, memory or the graphics hardware. */
static inline bool format_is_vector_io(Format format)
{
    return format == FORMAT_DS || format == FORMAT_FLAT || format == FORMAT_GLOBAL ||
           format == FORMAT_SCRATCH || format == FORMAT_MUBUF || format == FORMAT_MIMG ||
           format == FORMAT_EXP;
}

typedef enum {
    ENCODING_NATIVE, /* the instruction's own format; assembly marks VOP1, VOP2 and VOPC with _e32 */
    ENCODING_E64,    /* a VOP1, VOP2 or VOPC instruction in VOP3's two words */

    /* Data-parallel primitives (DPP): the first source comes from another lane, within 16 or 8. */
    ENCODING_DPP16,
    ENCODING_DPP8,
    ENCODING_E64_DPP16,
    ENCODING_E64_DPP8,

    /* Dual issue: two VALU instructions in a row, X and then Y, are encoded and run as one. */
    ENCODING_DUAL_X,
    ENCODING_DUAL_Y,

    ENCODING_NSA,  /* non-sequential addresses: those of an image instruction are not in one tuple */
    ENCODING_SDWA, /* sub-dword addressing: each operand may be one byte or half of its register */
} Encoding;

/* Whether the instruction stands alone, and reads and writes its operands in the ordinary way. */
static inline bool encoding_is_plain(Encoding encoding)
{
    return encoding == ENCODING_NATIVE || encoding == ENCODING_E64;
}

static inline bool encoding_is_dpp16(Encoding encoding)
{
    return encoding == ENCODING_DPP16 || encoding == ENCODING_E64_DPP16;
}

static inline bool encoding_is_dpp(Encoding encoding)
{
    return encoding == ENCODING_DPP16 || encoding == ENCODING_DPP8 || encoding == ENCODING_E64_DPP16 ||
           encoding == ENCODING_E64_DPP8;
}

static inline bool encoding_is_dual(Encoding encoding)
{
    return encoding == ENCODING_DUAL_X || encoding == ENCODING_DUAL_Y;
}
