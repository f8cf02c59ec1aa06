/* What an INLINE_ASM node holds. Its operands are the words of its inputs, in the order of `operands`. Its
 * outputs have their virtual registers already, and later nodes read those as they read an earlier block's.
 */
#pragma once

#include "isel/dag/dag.h"

typedef struct {
    Operand to;
    Operand from;
} DagCopy;

struct DagAssembly {
    uint32_t text;           /* among the function's `assemblies` */
    ARRAY(Operand) operands; /* of the INLINEASM instruction; selection gives the inputs their values */
    ARRAY(DagCopy) copies;   /* that follow it, for the outputs that are in named registers */
};
