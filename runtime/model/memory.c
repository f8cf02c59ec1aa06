/* Memory: a sorted array of buffers, over a hash table of small pages for the writes that miss them all. */
#include "runtime/model/memory.h"

#include "runtime/model/host/window.h"
#include "support/bits.h"

#include <stdlib.h>

/* Small, because invented pointers scatter: most pages hold one lane's one store. */
enum { PAGE_SIZE = 64, NEAR_BUFFER = 1 << 20 };

uint32_t memory_hash_word(uint64_t seed, uint64_t address)
{
    return (uint32_t)memory_hash(seed, address);
}

/* ---- Buffers ---- */

/* How many buffers start at or below the address. */
static uint32_t count_buffers_up_to(const Memory *memory, uint64_t address)
{
    uint32_t low = 0, high = memory->buffers.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (memory->buffers.items[middle]->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t memory_free_address(const Memory *memory)
{
    const uint64_t four_gigabytes = UINT64_C(1) << 32;
    uint32_t below = count_buffers_up_to(memory, SHARED_APERTURE - 1);
    const MemoryBuffer *last = below ? memory->buffers.items[below - 1] : NULL;
    uint64_t end = MAX(FIRST_BUFFER_ADDRESS, last ? last->address + last->size : 0);
    /* Just under a multiple of 2^32, so that address arithmetic that loses its carry goes wrong. */
    return bits_align(end, four_gigabytes) + 4 * four_gigabytes - 256;
}

static MemoryBuffer *new_buffer(Arena *arena, MemoryBuffer model, const void *bytes)
{
    MemoryBuffer *buffer = ARENA_NEW(arena, MemoryBuffer);
    *buffer = model;
    buffer->bytes = bytes ? memcpy(arena_allocate_uncleared(arena, model.size), bytes, model.size)
                          : arena_allocate(arena, model.size);
    return buffer;
}

static MemoryBuffer *insert_buffer(Memory *memory, MemoryBuffer *buffer)
{
    uint32_t place = count_buffers_up_to(memory, buffer->address);
    memory->recent_page = NULL;
    ARRAY_PUSH(memory->arena, memory->buffers, NULL);
    MemoryBuffer **buffers = memory->buffers.items;
    for (uint32_t i = memory->buffers.count - 1; i > place; i--)
        buffers[i] = buffers[i - 1];
    buffers[place] = buffer;
    return buffer;
}

MemoryBuffer *memory_add_buffer(Memory *memory, String name, uint64_t address, const void *bytes,
                                uint64_t size)
{
    return insert_buffer(memory, new_buffer(memory->arena, (MemoryBuffer){name, address, size}, bytes));
}

MemoryBuffer *memory_add_constant(Memory *memory, String name, uint64_t address, const void *bytes,
                                  uint64_t size)
{
    MemoryBuffer *buffer = ARENA_NEW(memory->arena, MemoryBuffer);
    *buffer = (MemoryBuffer){name, address, size, (uint8_t *)bytes, .read_only = true};
    return insert_buffer(memory, buffer);
}

MemoryBuffer *memory_find_buffer(Memory *memory, uint64_t address)
{
    if (memory->recent && address - memory->recent->address < memory->recent->size)
        return memory->recent;
    uint32_t below = count_buffers_up_to(memory, address);
    MemoryBuffer *buffer = below ? memory->buffers.items[below - 1] : NULL;
    if (!buffer || address - buffer->address >= buffer->size)
        return NULL;
    return memory->recent = buffer;
}

void memory_describe(Text *out, const Memory *memory, uint64_t address)
{
    uint32_t below = count_buffers_up_to(memory, address);
    const MemoryBuffer *before = below ? memory->buffers.items[below - 1] : NULL;
    const MemoryBuffer *after = below < memory->buffers.count ? memory->buffers.items[below] : NULL;
    if (before && address - before->address < before->size + NEAR_BUFFER) {
        text_string(out, before->name);
        text_char(out, '+');
        text_unsigned(out, address - before->address);
    } else if (after && after->address - address < NEAR_BUFFER) {
        text_string(out, after->name);
        text_char(out, '-');
        text_unsigned(out, after->address - address);
    } else {
        text_hex(out, address);
    }
}

/* ---- Pages ---- */

static MemoryBuffer **page_slot(const Memory *memory, uint64_t start)
{
    uint32_t mask = memory->page_slots - 1, slot = (uint32_t)memory_hash(0, start) & mask;
    while (memory->pages[slot] && memory->pages[slot]->address != start)
        slot = (slot + 1) & mask;
    return &memory->pages[slot];
}

static void insert_page(Memory *memory, MemoryBuffer *page)
{
    if (2 * ++memory->page_count > memory->page_slots) {
        MemoryBuffer **old = memory->pages;
        uint32_t old_slots = memory->page_slots;
        memory->page_slots = MAX(64, 2 * old_slots);
        memory->pages = ARENA_ARRAY(memory->arena, MemoryBuffer *, memory->page_slots);
        for (uint32_t i = 0; i < old_slots; i++)
            if (old[i])
                *page_slot(memory, old[i]->address) = old[i];
    }
    *page_slot(memory, page->address) = page;
}

static bool is_in_open_window(const Memory *memory, uint64_t address)
{
    return address / IMAGE_WINDOW == 1 || (memory->launch && memory_is_hosts(address));
}

static uint32_t first_word(const Memory *memory, uint64_t address)
{
    if (!is_in_open_window(memory, address))
        return memory->invent(memory->seed, address);
    if (memory_is_hosts(address))
        return window_first_word(memory->launch, address);
    return memory_hash_word(memory->seed, address);
}

static void invent_bytes(const Memory *memory, uint64_t address, uint8_t *bytes, size_t size)
{
    uint32_t words[PAGE_SIZE / 4]; /* the bytes lie in one page */
    for (size_t i = 0; 4 * i < address % 4 + size; i++)
        words[i] = first_word(memory, address - address % 4 + 4 * i);
    memcpy(bytes, (const uint8_t *)words + address % 4, size);
}

static MemoryBuffer *find_page(Memory *memory, uint64_t address, bool create)
{
    uint64_t start = address - address % PAGE_SIZE;
    MemoryBuffer *page = memory->page_count ? *page_slot(memory, start) : NULL;
    if (!page && create) {
        page = new_buffer(memory->arena, (MemoryBuffer){.address = start, .size = PAGE_SIZE}, NULL);
        invent_bytes(memory, start, page->bytes, PAGE_SIZE);
        insert_page(memory, page);
    }
    return page;
}

Memory memory_copy(Arena *arena, const Memory *memory)
{
    Memory copy = {.arena = arena, .invent = memory->invent, .seed = memory->seed, .launch = memory->launch};
    ARRAY_EACH (i, memory->buffers) {
        MemoryBuffer *buffer = memory->buffers.items[i];
        ARRAY_PUSH(arena, copy.buffers,
                   buffer->read_only ? buffer : new_buffer(arena, *buffer, buffer->bytes));
    }
    for (uint32_t i = 0; i < memory->page_slots; i++)
        if (memory->pages[i])
            insert_page(&copy, new_buffer(arena, *memory->pages[i], memory->pages[i]->bytes));
    return copy;
}

/* ---- Access ---- */

/* Finds what holds the address (NULL for an unwritten page), and gives how many bytes of the access it
 * holds: 0 if the address does not exist. */
static size_t find_piece(Memory *memory, uint64_t address, size_t size, bool writing, MemoryBuffer **holder)
{
    *holder = memory->recent_page;
    if (!*holder || address - (*holder)->address >= PAGE_SIZE)
        *holder = memory_find_buffer(memory, address);
    if (*holder)
        return MIN(size, (*holder)->address + (*holder)->size - address);
    if (!memory->invent && !is_in_open_window(memory, address))
        return 0;
    *holder = find_page(memory, address, writing);
    uint32_t next = count_buffers_up_to(memory, address);
    const MemoryBuffer *before = next ? memory->buffers.items[next - 1] : NULL;
    uint64_t room =
        next < memory->buffers.count ? memory->buffers.items[next]->address - address : UINT64_MAX;
    if (room >= PAGE_SIZE && (!before || address - before->address - before->size >= PAGE_SIZE))
        memory->recent_page = *holder;
    size = MIN(size, room);
    return MIN(size, PAGE_SIZE - address % PAGE_SIZE);
}

bool memory_read(Memory *memory, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece, address += piece) {
        MemoryBuffer *holder;
        piece = find_piece(memory, address, size - done, false, &holder);
        if (!piece)
            return false;
        if (holder)
            memcpy((uint8_t *)bytes + done, holder->bytes + (address - holder->address), piece);
        else
            invent_bytes(memory, address, (uint8_t *)bytes + done, piece);
    }
    return true;
}

static void note_write(MemoryBuffer *holder, uint64_t offset, uint64_t size)
{
    holder->written_from = holder->written_to ? MIN(holder->written_from, offset) : offset;
    holder->written_to = MAX(holder->written_to, offset + size);
}

bool memory_write(Memory *memory, uint64_t address, const void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece, address += piece) {
        MemoryBuffer *holder;
        piece = find_piece(memory, address, size - done, true, &holder);
        if (!piece || holder->read_only)
            return false;
        uint64_t offset = address - holder->address;
        memcpy(holder->bytes + offset, (const uint8_t *)bytes + done, piece);
        note_write(holder, offset, piece);
    }
    return true;
}

uint8_t *memory_span(Memory *memory, uint64_t address, size_t size, bool writes)
{
    MemoryBuffer *buffer = memory_find_buffer(memory, address);
    if (!buffer || size > buffer->address + buffer->size - address || (writes && buffer->read_only))
        return NULL;
    if (writes)
        note_write(buffer, address - buffer->address, size);
    return buffer->bytes + (address - buffer->address);
}

/* ---- What was written ---- */

static void collect_written(Arena *arena, MemoryRanges *ranges, MemoryBuffer *const *holders, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const MemoryBuffer *holder = holders[i];
        if (holder && holder->written_to)
            ARRAY_PUSH(arena, *ranges,
                       (MemoryRange){holder->address + holder->written_from,
                                     holder->written_to - holder->written_from});
    }
}

static int compare_ranges(const void *a, const void *b)
{
    uint64_t first = ((const MemoryRange *)a)->address, second = ((const MemoryRange *)b)->address;
    return (first > second) - (first < second);
}

void memory_ranges_append(Arena *arena, MemoryRanges *ranges, MemoryRange range)
{
    MemoryRange *last = ranges->count ? &ARRAY_LAST(*ranges) : NULL;
    if (last && range.address - last->address <= last->size)
        last->size = MAX(last->size, range.address - last->address + range.size);
    else
        ARRAY_PUSH(arena, *ranges, range);
}

bool memory_ranges_overlap(const MemoryRanges *ranges, uint64_t address, uint64_t size)
{
    uint32_t low = 0, high = ranges->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (ranges->items[middle].address + ranges->items[middle].size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ranges->count && ranges->items[low].address < address + size;
}

static MemoryRanges written_in_any(Arena *arena, const Memory *const *memories, unsigned count)
{
    MemoryRanges all = {0}, joined = {0};
    for (unsigned i = 0; i < count; i++) {
        collect_written(arena, &all, memories[i]->buffers.items, memories[i]->buffers.count);
        collect_written(arena, &all, memories[i]->pages, memories[i]->page_slots);
    }
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_ranges);
    ARRAY_EACH (i, all)
        memory_ranges_append(arena, &joined, all.items[i]);
    return joined;
}

MemoryRanges memory_written(Arena *arena, const Memory *memory)
{
    return written_in_any(arena, &memory, 1);
}

MemoryRanges memory_differences(Arena *arena, Memory *a, Memory *b)
{
    MemoryRanges written = written_in_any(arena, (const Memory *[]){a, b}, 2), different = {0};
    ARRAY_EACH (i, written) {
        MemoryRange range = written.items[i];
        for (uint64_t done = 0; done < range.size; done += PAGE_SIZE) {
            uint8_t left[PAGE_SIZE], right[PAGE_SIZE];
            uint64_t start = range.address + done, size = MIN(PAGE_SIZE, range.size - done);
            bool whole = memory_read(a, start, left, size) && memory_read(b, start, right, size);
            if (whole && memcmp(left, right, size) == 0)
                continue;
            for (uint64_t k = 0; k < size; k++)
                if ((whole ||
                     (memory_read(a, start + k, left + k, 1) && memory_read(b, start + k, right + k, 1))) &&
                    left[k] != right[k])
                    memory_ranges_append(arena, &different, (MemoryRange){start + k, 1});
        }
    }
    return different;
}
