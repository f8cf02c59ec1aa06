/* What an object tells a driver about its entry points, beside their descriptors. */
#pragma once

#include "object/symbol.h"

/* The MessagePack note: HSA's list of kernels, or PAL's of shaders. Other systems have none. */
String metadata_build(Arena *arena, const Target *target, String triple, const SymbolArray *symbols);
/* As in .amdgcn_target: amdgcn-amd-amdhsa--gfx1100. */
void metadata_print_target(Text *out, const Target *target, String triple);

/* The names of the KernelArgumentKinds. */
extern const char *const metadata_argument_kinds[3];

/* PAL's part of metadata_build. */
void shader_pack_pipeline(Text *out, const Target *target, const SymbolArray *symbols);
/* Without HSA or PAL, this section lists each function's register settings as Mesa reads them: pairs of a
 * 32-bit address and a value. */
#define SHADER_REGISTER_SECTION ".AMDGPU.config"
String shader_register_list(Arena *arena, const Target *target, const SymbolArray *symbols);
