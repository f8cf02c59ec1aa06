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

/* The front end's PAL metadata must be what document_read accepts. */
ModuleNotes metadata_build(Arena *arena, const Target *target, String triple, const SymbolArray *symbols,
                           const FrontEndNotes *front_end);
/* As in .amdgcn_target: amdgcn-amd-amdhsa--gfx1100. */
void metadata_print_target(Text *out, const Target *target, String triple);

/* The names of each KernelArgumentKind, ArgumentAccess and KernelKind. Each list ends with NULL. */
extern const char *const metadata_argument_kinds[];
extern const char *const metadata_accesses[];
extern const char *const metadata_kernel_kinds[];
/* Of each AddressSpace; empty for one that has no name. */
extern const char metadata_spaces[9][12];
/* Changes the kernel so that its metadata will list a hidden argument of that kind. */
void metadata_note_hidden_argument(Kernel *kernel, String kind);
/* The RuntimeServices whose hidden arguments overlap those bytes, which count from the first of them. */
unsigned metadata_services_at(const Target *target, uint64_t offset, uint64_t size);

/* The parts of metadata_build for PAL and for the rest. */
void pal_pack_pipeline(Text *out, const Target *target, const SymbolArray *symbols, String front_end);
/* Metadata that document_read accepts, ready for pal_pack_pipeline to count the registers again. */
String pal_without_register_counts(Arena *arena, String metadata);
String shader_register_list(Arena *arena, const Target *target, const SymbolArray *symbols);
/* RSRC1 and RSRC2 of the function's stage, as a driver outside HSA is to write them. */
void shader_resource_words(const Target *target, const Symbol *function, uint32_t rsrc[2]);
