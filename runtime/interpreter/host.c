/* Connects the interpreter to its Host. */
#include "runtime/interpreter/shadow.h"

static Scalar read_window(void *state, uint64_t address, unsigned size)
{
    Byte bytes[sizeof(uint64_t)];
    shadow_read(state, (Place){address}, size, bytes);
    return bytes_to_scalar(bytes, size);
}

static void write_window(void *state, uint64_t address, unsigned size, Scalar value)
{
    Byte bytes[sizeof(uint64_t)];
    bytes_from_scalar(&value, &(IrType){.kind = IR_TYPE_INTEGER, .bits = 8 * size, .store_size = size},
                      bytes);
    Machine *m = state;
    shadow_initialize(m, (Place){address}, size, bytes);
    m->changes++;
}

__attribute__((noreturn)) static void fail(void *state, HostFailure failure, const char *message)
{
    machine_stop(state, failure == HOST_MISUSED ? ENDING_UNDEFINED : ENDING_UNSUPPORTED, "%s", message);
}

Host *machine_new_host(Machine *m)
{
    const IrModule *module = m->interpreter->module;
    Host *host = ARENA_NEW(m->arena, Host);
    *host = (Host){m->arena,
                   {m, read_window, write_window, fail},
                   module->printf_formats.items,
                   module->printf_formats.count};
    return host;
}

void machine_before_host_access(Machine *m, Place place, uint64_t size)
{
    host_before_access(m->host, place.address, size);
    if (m->host->guess)
        machine_guess(m, m->host->guess);
    /* malloc hands a block from wave to wave through its own atomics. */
    m->synchronizes |= place.address >= HEAP_RECORDS;
}

void machine_after_host_store(Machine *m, Place place)
{
    if (host_after_store(m->host, place.address,
                         launch_item(&m->trial->launch, m->group_id, machine_item(m))))
        m->grid_met_at = ++m->clock;
}

void rule_allocate_record(Machine *m, const Step *step, const Scalar *const *in, Scalar *out)
{
    (void)step;
    *out = scalar_exact(host_allocate_record(m->host, (uint32_t)machine_decide(m, in[0], "a record's size")));
}
