/* The earlier names of lower.h's functions, until their callers have moved. */
#pragma once

#include "lower/lower.h"

#define expand_may_apply lower_may_apply
#define expand_function(c, target, function)                                                                 \
    (lower_whole_quad(c, function), lower_operations(c, target, function))
#define expand_whole_quad_end lower_whole_quad_end
#define expand_waterfalls lower_waterfalls
