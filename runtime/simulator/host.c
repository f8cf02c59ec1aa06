/* Connects the simulator to its Host. */
#include "runtime/simulator/wave.h"

#include "object/message_pack.h"
#include "runtime/model/host/host.h"

static Scalar read_window(void *state, uint64_t address, unsigned size)
{
    const Group *group = state;
    uint64_t bits = 0;
    memory_read(group->simulation->memory, address, &bits, size);
    return scalar_exact(bits);
}

static void write_window(void *state, uint64_t address, unsigned size, Scalar value)
{
    Group *group = state;
    memory_write(group->simulation->memory, address, &value.bits, size);
    group->changes++;
}

__attribute__((noreturn)) static void fail(void *state, HostFailure failure, const char *message)
{
    const Group *group = state;
    wave_stop(group->host_caller, failure == HOST_MISUSED ? SIMULATION_FAULT : SIMULATION_REFUSED, "%s",
              message);
}

static void read_formats(Host *host, String metadata)
{
    ARRAY(String) formats = {0};
    String list = pack_find(metadata, "amdhsa.printf");
    for (uint64_t count = pack_take(&list).number; count && list.length; count--)
        ARRAY_PUSH(host->arena, formats, pack_take(&list).string);
    host->formats = formats.items;
    host->format_count = formats.count;
}

Host *wave_host(Wave *wave)
{
    Group *group = wave->group;
    Simulation *simulation = group->simulation;
    group->host_caller = wave;
    if (!simulation->host) {
        simulation->host = ARENA_NEW(group->arena, Host);
        *simulation->host = (Host){group->arena, {group, read_window, write_window, fail}};
        read_formats(simulation->host, simulation->program->object->metadata);
    }
    return simulation->host;
}

void wave_finish_host(Wave *wave)
{
    if (!wave->group->simulation->host)
        return;
    wave->step = NULL; /* no instruction is to blame for what the host finds now */
    host_finish(wave_host(wave));
}

void wave_allocate_records(Wave *wave)
{
    uint64_t exec = wave_exec(wave), records[MAX_WAVE_SIZE];
    wave_check_call(wave, PASSES_HIDDEN_ARGUMENTS);
    EACH_BIT (lane, exec)
        records[lane] = host_allocate_record(wave_host(wave), wave_vgpr(wave, 0, lane));
    wave_clobber(wave, CONVENTION_C);
    EACH_BIT (lane, exec) {
        wave_set_vgpr(wave, 0, lane, (uint32_t)records[lane]);
        wave_set_vgpr(wave, 1, lane, (uint32_t)(records[lane] >> 32));
    }
}
