/* What the ELF format has for AMD GPUs, beyond the system's header. The host must be little-endian. */
#pragma once

#include "object/symbol.h"

#include <elf.h>

enum {
    ELF_NOTE_METADATA = 32,   /* its owner is "AMDGPU" */
    ELF_SECTION_LDS = 0xff00, /* in place of a symbol's section */
    ELF_SYMBOL_KERNEL = 10,   /* the type of a kernel that starts with a header */
    ELF_RELOCATION_KINDS = RELOCATION_REL32 + 1,
    ELF_FIRST_CODE_OBJECT = 2, /* the version that ABI version 0 stands for */
};

static const uint8_t elf_systems[] = {
    [SYSTEM_NONE] = 0, [SYSTEM_HSA] = 64, [SYSTEM_PAL] = 65, [SYSTEM_MESA] = 66};

static const uint8_t elf_bindings[] = {
    [LINKAGE_EXTERNAL] = STB_GLOBAL, [LINKAGE_WEAK] = STB_WEAK, [LINKAGE_INTERNAL] = STB_LOCAL};

static const uint8_t elf_visibilities[] = {[VISIBILITY_DEFAULT] = STV_DEFAULT,
                                           [VISIBILITY_HIDDEN] = STV_HIDDEN,
                                           [VISIBILITY_PROTECTED] = STV_PROTECTED};

/* clang-format off */
static const struct {
    uint8_t type;
    uint8_t size;
    char suffix[16]; /* of a symbol in assembly */
} elf_relocations[ELF_RELOCATION_KINDS] = {
    [RELOCATION_ABS32_LO]      = {1,  4, "@abs32@lo"},
    [RELOCATION_ABS32_HI]      = {2,  4, "@abs32@hi"},
    [RELOCATION_ABS64]         = {3,  8, ""},
    [RELOCATION_REL32]         = {4,  4, "@rel32"},
    [RELOCATION_REL64]         = {5,  8, "@rel64"},
    [RELOCATION_ABS32]         = {6,  4, ""},
    [RELOCATION_GOTPCREL32_LO] = {8,  4, "@gotpcrel32@lo"},
    [RELOCATION_GOTPCREL32_HI] = {9,  4, "@gotpcrel32@hi"},
    [RELOCATION_REL32_LO]      = {10, 4, "@rel32@lo"},
    [RELOCATION_REL32_HI]      = {11, 4, "@rel32@hi"},
    [RELOCATION_RELATIVE64]    = {13, 8, ""},
};
/* clang-format on */
