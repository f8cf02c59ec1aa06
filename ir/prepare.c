/* Preparing a module for selection: the order of the passes. */
#include "ir/edit.h"
#include "ir/passes.h"

void ir_prepare_module(Context *c, IrModule *module)
{
    ARRAY_EACH (i, module->functions)
        ir_prune_blocks(c, module->functions.items[i]);
}
