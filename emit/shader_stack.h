/* How a shader finds its stack, on the processors whose hardware does not tell it. */
#pragma once

#include "mir/cursor.h"

/* Adds the code that sets flat_scratch, which must come before anything changes the shader's SGPRs. */
void shader_stack_set_up(Context *c, Cursor *at);
