/* What an object tells a driver about its entry points, beside their descriptors. */
#pragma once

#include "object/symbol.h"

typedef struct {
    String metadata; /* MessagePack: HSA's list of kernels, or PAL's of shaders */
    /* Other systems have a section of each function's register settings as Mesa reads them: pairs of a 32-bit
     * address and a value. */
    String registers;
} ModuleNotes;

#define SHADER_REGISTER_SECTION ".AMDGPU.config"

ModuleNotes metadata_build(Arena *arena, const Target *target, String triple, const SymbolArray *symbols);
/* As in .amdgcn_target: amdgcn-amd-amdhsa--gfx1100. */
void metadata_print_target(Text *out, const Target *target, String triple);

/* The names of each KernelArgumentKind and AddressSpace; empty for a space that has none. */
extern const char metadata_argument_kinds[3][24];
extern const char metadata_spaces[9][12];
/* Changes the kernel so that its metadata will list a hidden argument of that kind. */
void metadata_note_hidden_argument(Kernel *kernel, String kind);

/* The parts of metadata_build for PAL and for the rest. */
void shader_pack_pipeline(Text *out, const Target *target, const SymbolArray *symbols);
String shader_register_list(Arena *arena, const Target *target, const SymbolArray *symbols);
