/* The part of the hazard pass for CDNA's matrix instructions. */
#pragma once

#include "mir/mir.h"

void emit_mfma_hazards(Context *c, MirFunction *function);
