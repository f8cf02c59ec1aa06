/* The workaround for families with `needs_export_priority`. */
#pragma once

#include "mir/mir.h"

void emit_export_priority(MirFunction *function);
