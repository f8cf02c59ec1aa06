/* The way back from a code object, ours or another compiler's, to machine IR.
 * `attributes` are as for -mattr, and count where the object does not say its own wave size. */
#pragma once

#include "mir/text.h"

/* The functions are finished: with no pass run on them, they encode to the bytes that they came from. Fails
 * on a word that is no instruction of the table. The result is in the module arena and points into `file`. */
MirFile *lift_object(Context *c, String file, String attributes);
