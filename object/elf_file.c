/* Gives sections their places in the file and in memory, and writes the headers that describe them. */
#include "object/elf_file.h"

#include "object/reader.h"
#include "support/bits.h"

enum { PAGE_SIZE = 4096, MAX_SEGMENTS = 6, PERMISSIONS = SHF_WRITE | SHF_EXECINSTR };

typedef struct {
    Elf64_Phdr items[MAX_SEGMENTS]; /* the headers themselves, three permissions, .dynamic and the note */
    uint16_t count;
} Segments;

static Elf64_Phdr segment_of(uint32_t type, const Elf64_Shdr *section)
{
    return (Elf64_Phdr){.p_type = type,
                        .p_flags = PF_R | (section->sh_flags & SHF_WRITE ? PF_W : 0U) |
                                   (section->sh_flags & SHF_EXECINSTR ? PF_X : 0U),
                        .p_offset = section->sh_offset,
                        .p_vaddr = section->sh_addr,
                        .p_paddr = section->sh_addr,
                        .p_filesz = section->sh_size,
                        .p_memsz = section->sh_size,
                        .p_align = section->sh_addralign};
}

/* Each change of permissions starts a segment on a page of its own. An address and its offset agree modulo
 * the page size and every alignment, so the file needs no padding between pages. */
static Segments give_addresses(ElfSection *const *sections, unsigned count)
{
    uint64_t page = PAGE_SIZE;
    uint64_t shift = 0;
    uint64_t permissions = 0;
    for (unsigned i = 0; i < count; i++)
        page = MAX(page, sections[i]->header.sh_addralign);
    Segments segments = {{{0}, {PT_LOAD, PF_R, .p_align = page}}, 2};
    for (unsigned i = 0; i < count; i++) {
        ElfSection *section = sections[i];
        Elf64_Shdr *header = &section->header;
        if (!section->number || !(header->sh_flags & SHF_ALLOC))
            continue;
        bool starts = (header->sh_flags & PERMISSIONS) != permissions;
        permissions = header->sh_flags & PERMISSIONS;
        shift += starts ? page : 0;
        header->sh_addr = header->sh_offset + shift;
        if (starts)
            segments.items[segments.count++] = segment_of(PT_LOAD, header);
        Elf64_Phdr *load = &segments.items[segments.count - 1];
        load->p_align = page;
        load->p_memsz = header->sh_addr + header->sh_size - load->p_vaddr;
        load->p_filesz = load->p_memsz - (header->sh_type == SHT_NOBITS ? header->sh_size : 0);
    }
    for (unsigned i = 0; i < count; i++) {
        ElfSection *section = sections[i];
        uint32_t type = section->header.sh_type;
        if (section->number && (type == SHT_DYNAMIC || (type == SHT_NOTE && section->header.sh_addr)))
            segments.items[segments.count++] =
                segment_of(type == SHT_NOTE ? PT_NOTE : PT_DYNAMIC, &section->header);
    }
    Elf64_Shdr own = {.sh_addr = sizeof(Elf64_Ehdr),
                      .sh_offset = sizeof(Elf64_Ehdr),
                      .sh_size = segments.count * sizeof(Elf64_Phdr),
                      .sh_addralign = 8};
    segments.items[0] = segment_of(PT_PHDR, &own);
    return segments;
}

static Elf64_Ehdr file_header(const Target *target, bool linked)
{
    uint8_t version = target->system == SYSTEM_HSA ? target->code_object_version - ELF_FIRST_CODE_OBJECT : 0;
    return (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                                    elf_systems[target->system], version},
                        .e_type = linked ? ET_DYN : ET_REL,
                        .e_machine = EM_AMDGPU,
                        .e_version = EV_CURRENT,
                        .e_phoff = linked ? sizeof(Elf64_Ehdr) : 0,
                        .e_flags = target_elf_flags(target),
                        .e_ehsize = sizeof(Elf64_Ehdr),
                        .e_phentsize = linked ? sizeof(Elf64_Phdr) : 0,
                        .e_shentsize = sizeof(Elf64_Shdr),
                        .e_shnum = 1};
}

String elf_lay_out(Context *c, const Target *target, bool linked, ElfSection *const *sections, unsigned count)
{
    Elf64_Ehdr header = file_header(target, linked);
    Text names = {.arena = &c->scratch};
    text_bytes(&names, "\0.shstrtab", sizeof "\0.shstrtab");
    uint64_t end = sizeof header + (linked ? MAX_SEGMENTS * sizeof(Elf64_Phdr) : 0);
    for (unsigned i = 0; i < count; i++) {
        ElfSection *section = sections[i];
        if (!section->header.sh_size && !section->required)
            continue;
        section->number = header.e_shnum++;
        section->header.sh_name = (uint32_t)names.length;
        text_bytes(&names, section->name, strlen(section->name) + 1);
        section->header.sh_offset = bits_align(end, section->header.sh_addralign);
        if (section->header.sh_offset + section->header.sh_size > MAX_IMAGE_SIZE)
            diag_fail(c, DIAG_UNSUPPORTED, NO_LOCATION, "the object would span more than 4 GB of memory");
        end =
            section->header.sh_offset + (section->header.sh_type == SHT_NOBITS ? 0 : section->header.sh_size);
    }
    Elf64_Shdr names_header = {1, SHT_STRTAB, .sh_offset = end, .sh_size = names.length, .sh_addralign = 1};
    Segments segments = linked ? give_addresses(sections, count) : (Segments){0};
    header.e_phnum = segments.count;
    header.e_shstrndx = header.e_shnum++;
    header.e_shoff = bits_align(end + names.length, 8);

    size_t size = header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr);
    uint8_t *file = arena_allocate(&c->module, size);
    Elf64_Shdr *table = (Elf64_Shdr *)(file + header.e_shoff);
    memcpy(file, &header, sizeof header);
    memcpy(file + sizeof header, segments.items, segments.count * sizeof(Elf64_Phdr));
    memcpy(file + end, names.bytes, names.length);
    table[header.e_shstrndx] = names_header;
    for (unsigned i = 0; i < count; i++) {
        ElfSection *section = sections[i];
        section->bytes = file + section->header.sh_offset;
        section->header.sh_link = section->link ? section->link->number : 0;
        section->header.sh_info = section->subject ? section->subject->number : section->header.sh_info;
        if (section->number)
            table[section->number] = section->header;
    }
    return (String){(const char *)file, size};
}
