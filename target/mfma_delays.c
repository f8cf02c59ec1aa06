/* The wait states after an MFMA, for each CDNA family. Where LLVM's GCNHazardRecognizer tells more cases
 * apart than these columns do, a column has the largest of them. */
#include "target/mfma_delays.h"

/* clang-format off */
const MfmaDelays gfx90a_mfma_delays[] = {
    /* unit      passes chained added sent touched addend_free */
    {UNIT_XDL,   2,     0,      3,    5,   5,      1},
    {UNIT_XDL,   8,     0,      9,    11,  11,     7},
    {UNIT_XDL,   16,    0,      17,   19,  19,     15},
    {UNIT_SGEMM, 2,     0,      3,    5,   5,      1},
    {UNIT_SGEMM, 8,     0,      9,    11,  11,     7},
    {UNIT_SGEMM, 16,    0,      17,   19,  19,     15},
    {UNIT_DGEMM, 4,     4,      4,    9,   6,      0},
    {UNIT_DGEMM, 8,     0,      9,    18,  11,     0},
    {0},
};

const MfmaDelays gfx942_mfma_delays[] = {
    /* unit      passes chained added sent touched addend_free */
    {UNIT_XDL,   2,     2,      3,    5,   5,      1},
    {UNIT_XDL,   4,     0,      5,    7,   7,      3},
    {UNIT_XDL,   8,     0,      9,    11,  11,     7},
    {UNIT_XDL,   16,    0,      17,   19,  19,     15},
    {UNIT_SGEMM, 2,     2,      2,    4,   4,      0},
    {UNIT_SGEMM, 8,     0,      8,    10,  10,     0},
    {UNIT_SGEMM, 16,    0,      16,   18,  18,     0},
    {UNIT_DGEMM, 4,     4,      4,    9,   6,      0},
    {UNIT_DGEMM, 8,     0,      9,    18,  11,     0},
    {0},
};

const MfmaDelays gfx950_mfma_delays[] = {
    /* unit      passes chained added sent touched addend_free */
    {UNIT_XDL,   2,     2,      4,    5,   5,      1},
    {UNIT_XDL,   4,     0,      6,    8,   8,      3},
    {UNIT_XDL,   8,     0,      10,   12,  12,     7},
    {UNIT_XDL,   16,    0,      18,   20,  20,     15},
    {UNIT_SGEMM, 2,     2,      2,    4,   4,      0},
    {UNIT_SGEMM, 8,     0,      8,    10,  10,     0},
    {UNIT_SGEMM, 16,    0,      16,   18,  18,     0},
    {UNIT_DGEMM, 4,     4,      4,    9,   6,      0},
    {UNIT_DGEMM, 16,    0,      17,   19,  19,     0},
    {0},
};
/* clang-format on */

static MfmaUnit unit_for(MatrixElement element)
{
    if (element == MATRIX_F64)
        return UNIT_DGEMM;
    return element == MATRIX_F32 ? UNIT_SGEMM : UNIT_XDL;
}

const MfmaDelays *mfma_delays(const Target *target, const Instruction *mfma)
{
    MfmaUnit unit = unit_for(mfma_shape(mfma->opcode)->a);
    unsigned passes = mfma_passes(target, mfma);
    for (const MfmaDelays *row = target_family(target)->mfma_delays; row->unit; row++)
        if (row->unit == unit && row->passes == passes)
            return row;
    return NULL;
}
