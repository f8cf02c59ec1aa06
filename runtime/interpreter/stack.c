/* Allocas of any size and place, with stacksave and stackrestore. Lanes that ask for the same size share an
 * object, which lasts until the last of them gives it back. A saved stack is the serial number of the newest
 * object at that time, since the address is the compiler's choice. */
#include "runtime/interpreter/calls.h"

void frame_free_last(Machine *m, Frame *frame)
{
    uint32_t index = frame->objects;
    frame->objects = machine_object(m, index)->next;
    *machine_object(m, index) = (Object){.next = m->free_objects};
    m->free_objects = index;
    const Object *last = machine_object(m, frame->objects);
    m->wave->stack_top = frame->objects ? (uint32_t)(last->address + last->size + 1) : frame->stack_base;
}

/* How much the dynamic allocas may take. Where a runtime cannot be asked for a dynamic stack, 16 KiB are
 * added to the fixed one, and recursion needs its share of those. */
static uint64_t stack_room(const Machine *m)
{
    const Target *target = m->interpreter->target;
    CallingConvention convention = m->trial->function->convention;
    bool can_ask =
        convention == CONVENTION_KERNEL && target->system == SYSTEM_HSA && target->code_object_version >= 5;
    return can_ask || !convention_is_entry(convention) ? 1 << 16 : 1 << 13;
}

/* Of the objects that share an address, the largest is met first. */
static uint64_t bytes_taken(const Machine *m)
{
    enum { GRANULE = 16 };
    uint64_t taken = 0, last_address = 0;
    for (const Frame *frame = m->frame; frame; frame = frame->caller) {
        for (uint32_t index = frame->objects; index; index = machine_object(m, index)->next) {
            const Object *object = machine_object(m, index);
            if (object->lanes && object->address != last_address)
                taken += MAX(bits_align(object->size, GRANULE), UINT64_C(1) << object->alignment) + GRANULE;
            last_address = object->address;
        }
    }
    return taken;
}

static uint64_t bytes_wanted(Machine *m, const Step *step, unsigned lane, uint64_t taken)
{
    m->lane = lane;
    Uint128 count = machine_decide(m, machine_operand(m, &step->operands[0], lane), "the size of an alloca");
    uint64_t size = (uint64_t)MIN(count, SCRATCH_LIMIT) * step->value->memory.type->size;
    if (taken + size > stack_room(m))
        machine_stop(m, ENDING_UNDEFINED, "an alloca overflows the stack, which has %d bytes",
                     (int)stack_room(m));
    return size;
}

/* Each lane has its own memory, so all the objects start at one address. The largest comes last, and so sets
 * the top of the stack. */
void run_dynamic_alloca(Machine *m, const Step *step)
{
    const IrValue *alloca = step->value;
    uint64_t sizes[MAX_WAVE_SIZE], taken = bytes_taken(m);
    EACH_BIT (lane, m->frame->exec)
        sizes[lane] = bytes_wanted(m, step, lane, taken);
    uint32_t bottom = m->wave->stack_top;
    for (uint64_t waiting = m->frame->exec; waiting;) {
        IrType least = {.size = UINT64_MAX};
        EACH_BIT (lane, waiting)
            least.size = MIN(least.size, sizes[lane]);
        m->wave->stack_top = bottom;
        Scalar pointer = frame_allocate(m, m->frame, &least, alloca->memory.align, alloca->type->space);
        Object *object = machine_object(m, pointer.object);
        EACH_BIT (lane, waiting) {
            if (sizes[lane] != least.size)
                continue;
            *machine_place(m, &step->result, lane) = pointer;
            object->lanes |= UINT64_C(1) << lane;
        }
        waiting &= ~object->lanes;
    }
}

void rule_save_stack(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)step, (void)in;
    *out = scalar_unknown(m->serial, DOUBT_CHOICE);
}

/* Takes an object that no lane has any more out of the frame's list. */
static void free_object(Machine *m, uint32_t *link)
{
    if (link == &m->frame->objects) {
        frame_free_last(m, m->frame);
        return;
    }
    uint32_t index = *link;
    *link = machine_object(m, index)->next;
    *machine_object(m, index) = (Object){.next = m->free_objects};
    m->free_objects = index;
}

void rule_restore_stack(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)step, (void)out;
    if (in[0]->doubt != DOUBT_CHOICE)
        machine_stop(m, ENDING_UNDEFINED, "llvm.stackrestore is given what llvm.stacksave did not give");
    uint64_t lane = UINT64_C(1) << m->lane;
    uint32_t *link = &m->frame->objects;
    while (*link && machine_object(m, *link)->serial > (uint32_t)in[0]->bits) {
        Object *object = machine_object(m, *link);
        if (object->lanes == lane) {
            free_object(m, link);
        } else {
            object->lanes &= ~lane;
            link = &object->next;
        }
    }
}

/* LangRef allows zero or any address. */
void rule_return_address(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)m, (void)step, (void)in;
    *out = scalar_unknown(0, DOUBT_CHOICE);
}
