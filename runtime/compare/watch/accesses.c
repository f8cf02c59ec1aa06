/* Holds the code's accesses to the IR's, above all the volatile ones, and says where its waves may race.
 *
 * Nothing in the code marks an access to LDS or scratch as volatile, and a wide one may be split. So each
 * work-item's volatile accesses are looked for in order, byte by byte, among all that it makes. Where the IR
 * makes none but volatile accesses, any other is one too many. */
#include "runtime/compare/watch/cursor.h"

#include "runtime/cases/notation.h"

static const AddressSpace spaces[] = {
    [SEGMENT_GLOBAL] = SPACE_GLOBAL, [SEGMENT_LDS] = SPACE_LDS, [SEGMENT_SCRATCH] = SPACE_PRIVATE};

/* ---- Matching ---- */

/* Whether the access must bypass the caches, and finish before the next. An atomic follows its own rules. */
static bool goes_to_memory(const Event *event, const MemoryAccess *access)
{
    return access->segment == SEGMENT_GLOBAL && access->lane != NO_LANE &&
           event->instruction->memory.ordering == ORDER_NOT_ATOMIC;
}

/* From the memory model in LLVM's AMDGPUUsage. */
static uint32_t required_cache_bits(const Target *target, EventKind kind)
{
    if (target->generation == GENERATION_GFX12)
        return MODIFIER_SCOPE_SE | MODIFIER_SCOPE_DEVICE;
    if (target_has(target, FEATURE_CACHE_SCOPES))
        return MODIFIER_GLC | MODIFIER_DLC;
    if (target->generation == GENERATION_GFX10)
        return kind == EVENT_LOAD ? MODIFIER_GLC | MODIFIER_DLC : 0;
    uint32_t bits = kind == EVENT_LOAD ? MODIFIER_GLC : 0;
    return target->generation == GENERATION_GFX9 ? bits : bits | MODIFIER_DLC;
}

static bool may_serve(const Watch *w, const Event *event, const MemoryAccess *access)
{
    if (event->kind == EVENT_CALL || access->kind != (event->kind == EVENT_LOAD ? ACCESS_LOAD : ACCESS_STORE))
        return false;
    if (spaces[access->segment] != event->span.space)
        return false;
    /* What a caller's pointers lead to lies above all LDS that the compiler lays out. */
    bool is_laid_out = event->span.known_address_bits != UINT64_MAX;
    if (is_laid_out && access->segment == SEGMENT_LDS &&
        access->address >= target_lds_limit(&w->subject->target))
        return false;
    /* Before gfx12 a nontemporal store has every bit that a volatile one needs, and this one besides. */
    if (w->subject->target.generation != GENERATION_GFX12 && access->cache_bits & MODIFIER_SLC &&
        !(event->instruction->flags & IR_NONTEMPORAL))
        return false;
    return !goes_to_memory(event, access) ||
           !(required_cache_bits(&w->subject->target, event->kind) & ~access->cache_bits);
}

/* With no address to go by, one unknown byte could stand for any other, so then no value is looked at. */
static bool compares_values(const Event *event)
{
    if (event->span.known_address_bits == UINT64_MAX)
        return event->kind == EVENT_STORE;
    for (uint32_t i = 0; i < event->span.size; i++)
        if (event->span.bytes[i].unknown)
            return false;
    return true;
}

/* Strikes out one pending byte that the code's byte could be. */
static bool strike_out(Cursor *cursor, uint64_t address, const uint8_t *value)
{
    const EventSpan *span = &cursor->next->span;
    uint64_t known = span->known_address_bits;
    for (uint64_t i = (address - span->address) & known; i < span->size; i += MIN(known, span->size) + 1) {
        if (!cursor->is_pending[i] || (value && (*value ^ span->bytes[i].bits) & ~span->bytes[i].unknown))
            continue;
        cursor->is_pending[i] = false;
        cursor->pending_count--;
        return true;
    }
    return false;
}

static bool is_in_places(const Watch *w, const Places *places, Segment segment, uint64_t address,
                         unsigned size, unsigned item)
{
    if (segment == SEGMENT_LDS && address < target_lds_limit(&w->subject->target))
        return places->has_lds;
    return memory_ranges_overlap(&places->ranges, trial_address(spaces[segment], address, item), size);
}

/* Where no cache bit marks a volatile access, a plain one to the same place can be taken for it. */
static bool is_surely_volatile(const Watch *w, const Event *event, const MemoryAccess *access)
{
    return required_cache_bits(&w->subject->target, event->kind) ||
           is_in_places(w, &w->expected->volatile_only, access->segment, access->address, access->size, 0);
}

static void check_wait(Watch *w, Cursor *cursor, const MemoryAccess *access)
{
    if (cursor->latest_event && cursor->latest_event != cursor->next &&
        !access_was_awaited(&cursor->latest, access))
        text_put(watch_complain(w, cursor->item, cursor->latest_event),
                 "the code does not wait for this volatile access before it makes the next");
    /* An erratum of gfx12. It spares an atomic store, which looks the same if it goes to the same place. */
    if (access->kind == ACCESS_STORE && access->follows_unfinished &&
        is_in_places(w, &w->expected->volatile_only, access->segment, access->address, access->size, 0))
        text_put(watch_complain(w, cursor->item, cursor->next),
                 "the code makes this store at system scope before its earlier accesses have finished");
    cursor->latest = *access;
    cursor->latest_event = is_surely_volatile(w, cursor->next, access) ? cursor->next : NULL;
}

/* Gives whether the access is a piece of the work-item's next event. */
static bool serve(Watch *w, Cursor *cursor, const MemoryAccess *access)
{
    if (!cursor || cursor->next == cursor->end || !may_serve(w, cursor->next, access))
        return false;
    bool has_values = access->bytes && compares_values(cursor->next), serves = false;
    for (unsigned i = 0; i < access->size; i++)
        serves |= strike_out(cursor, access->address + i, has_values ? &access->bytes[i] : NULL);
    if (serves && goes_to_memory(cursor->next, access))
        check_wait(w, cursor, access);
    if (!cursor->pending_count)
        watch_advance(w, cursor);
    return serves;
}

/* ---- Other accesses to global memory ---- */

/* A load may be widened within what its alignment makes safe, but one from elsewhere may meet a page that is
 * not there. Code may read any of a buffer that the launch or the object brings. */
static bool is_stray_load(const Watch *w, const MemoryAccess *access)
{
    enum { WIDEST_LOAD = 64 };
    uint64_t first = access->address - access->address % WIDEST_LOAD;
    if (interpreter_footprint(w->expected, access->address).is_touched ||
        memory_find_buffer(w->subject->simulation.memory, first) ||
        access->address - PROGRAM_ADDRESS < PROGRAM_SPAN || memory_is_hosts(access->address))
        return false;
    for (uint64_t at = first; at < access->address + access->size || at < first + WIDEST_LOAD;
         at += FOOTPRINT_BYTES)
        if (interpreter_footprint(w->expected, at).is_touched)
            return false;
    return true;
}

/* A compiler may not invent a store, even of the value that the place is to have: another work-item could be
 * using it. The watch is only sure of bytes that one work-item writes. */
static bool is_anothers_store(const Watch *w, const MemoryAccess *access, unsigned number)
{
    if (access->kind != ACCESS_STORE || access->lane == NO_LANE || memory_is_hosts(access->address))
        return false;
    Footprint footprint = {0};
    for (uint64_t at = access->address; at < access->address + access->size; at++) {
        if (at == access->address || at % FOOTPRINT_BYTES == 0)
            footprint = interpreter_footprint(w->expected, at);
        unsigned writer = footprint.writers ? footprint.writers[at % FOOTPRINT_BYTES] : 0;
        if (writer && writer != SEVERAL_WRITERS && writer != number + 1)
            return true;
    }
    return false;
}

/* The bits of a buffer intrinsic's last operand, as the instruction has them. */
static uint32_t policy_bits(const Target *target, unsigned policy)
{
    enum { GLC = 1, SLC = 2, DLC = 4, SC1 = 16 };
    enum { SCOPE_SE = 8, SCOPE_DEVICE = 16 };
    uint32_t bits = (policy & GLC ? MODIFIER_GLC : 0) | (policy & SLC ? MODIFIER_SLC : 0);
    if (target->generation == GENERATION_GFX12)
        bits |=
            (policy & SCOPE_SE ? MODIFIER_SCOPE_SE : 0) | (policy & SCOPE_DEVICE ? MODIFIER_SCOPE_DEVICE : 0);
    if (target_has(target, FEATURE_CACHE_SCOPES))
        return policy & SC1 ? bits | MODIFIER_DLC : bits;
    return policy & DLC && target->generation != GENERATION_GFX9 ? bits | MODIFIER_DLC : bits;
}

static void check_global_access(Watch *w, const MemoryAccess *access)
{
    const char *problem = NULL;
    unsigned number = access->wave * w->trial->wave_size + access->lane % NO_LANE;
    if (is_anothers_store(w, access, number)) {
        problem = "stores where the IR has only another work-item do so";
    } else if (access->format == FORMAT_MUBUF) {
        Footprint footprint = interpreter_footprint(w->expected, access->address);
        unsigned policy = access->kind == ACCESS_LOAD ? footprint.load_policy : footprint.store_policy;
        uint32_t wanted = policy_bits(&w->subject->target, policy);
        if (access->kind == ACCESS_ATOMIC && w->subject->target.generation == GENERATION_GFX10)
            wanted &= ~(uint32_t)MODIFIER_DLC; /* there an atomic always passes that cache by */
        if (wanted & ~access->cache_bits)
            problem = "lacks a bit of the IR's cache policy";
    } else if (w->forbids_stray_loads && access->kind == ACCESS_LOAD && access->format != FORMAT_MIMG &&
               is_stray_load(w, access)) {
        problem = "loads from memory that the IR does not use";
    }
    if (!problem || w->complaint.length)
        return;
    Text *text = watch_complain(w, launch_item(&w->trial->launch, access->group, number), NULL);
    text_format(text, "the code %s, at ", problem);
    notation_write_place(text, w->trial, access->address);
}

/* ---- The hooks ---- */

void watch_access(void *state, const MemoryAccess *access)
{
    Watch *w = state;
    if (access->segment == SEGMENT_GLOBAL && w->expected->ending == ENDING_DONE)
        check_global_access(w, access);
    if (!w->has_volatile_events)
        return;
    unsigned wave_size = w->trial->wave_size, first = access->wave * wave_size;
    if (access->lane == NO_LANE) {
        for (unsigned lane = 0; lane < wave_size; lane++)
            serve(w, watch_find_cursor(w, access->group, first + lane), access);
        return;
    }
    unsigned number = first + access->lane;
    Cursor *cursor = watch_find_cursor(w, access->group, number);
    bool is_helper = !(w->trial->exec >> access->lane & 1);
    if (is_helper || serve(w, cursor, access) ||
        !is_in_places(w, &w->expected->volatile_only, access->segment, access->address, access->size, number))
        return;
    if (cursor && cursor->next != cursor->end)
        watch_complain_of_missing(w, cursor);
    else
        text_format(watch_complain(w, launch_item(&w->trial->launch, access->group, number), NULL),
                    "the code makes more accesses to volatile memory than the IR: %u bytes at %#llx",
                    access->size, (unsigned long long)access->address);
}

bool watch_may_race(void *state, Segment segment, uint64_t address, unsigned size)
{
    const Watch *w = state;
    const Places *contended = &w->expected->contended;
    if (memory_is_hosts(address))
        return true;
    /* The code keeps a variable that has no symbol at another address than the interpreter does. */
    if (address - PROGRAM_ADDRESS < PROGRAM_SPAN &&
        memory_ranges_overlap(&contended->ranges, HIDDEN_VARIABLES, PROGRAM_SPAN / 2))
        return true;
    return is_in_places(w, contended, segment, address, size, 0);
}
