/* The container of an object: ELF's header, segments and sections, whatever those hold. */
#pragma once

#include "object/elf.h"

typedef struct ElfSection ElfSection;
struct ElfSection {
    const char *name;
    Elf64_Shdr header; /* the caller gives type, flags, size, alignment and entry size */
    const ElfSection *link;
    const ElfSection *subject;
    bool required;   /* otherwise it is left out when it is empty */
    uint16_t number; /* these two, the offset and the address are set by elf_lay_out */
    uint8_t *bytes;
    uint64_t filled; /* for the caller: how many of them it has appended */
};

/* Places the sections in the order given, and returns the zeroed file with all its headers written, for the
 * caller to fill in each section's `bytes`. In a linked file the loaded sections must come first, those of
 * like permissions together, and one without bytes last of them. */
String elf_lay_out(Context *c, const Target *target, bool linked, ElfSection *const *sections,
                   unsigned count);
