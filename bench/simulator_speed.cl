/* Kernels for simulator_speed.c, each stressing another part of the simulator. Every one gets two buffers of
 * four floats a work-item, and groups of 64. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define KERNEL(name) kernel void name(global float *restrict out, const global float *restrict in)
#define ITEM __builtin_amdgcn_workitem_id_x()
#define INDEX (__builtin_amdgcn_workgroup_id_x() * 64 + ITEM)

static void synchronize(void)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/* So short that starting waves is much of its time. */
KERNEL(saxpy)
{
    out[INDEX] += 1.5f * in[INDEX];
}

KERNEL(integer_hash)
{
    uint state = as_uint(in[INDEX]);
    for (uint round = 0; round < 64; round++) {
        state = (state ^ state >> 16) * 0x7feb352d + round;
        state = (state ^ state >> 15) * 0x846ca68b;
    }
    out[INDEX] = as_float(state);
}

KERNEL(divergent_loop)
{
    float real = in[INDEX] - 0.5f, imaginary = in[INDEX + 1], x = 0, y = 0;
    uint trips = 0;
    for (; trips < 64 && x * x + y * y < 4; trips++) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
    }
    out[INDEX] = trips;
}

KERNEL(tiled_product)
{
    local float left[8][8], right[8][8];
    uint row = ITEM / 8, column = ITEM % 8;
    float sum = 0;
    for (uint tile = 0; tile < 16; tile++) {
        left[row][column] = in[INDEX + 64 * tile];
        right[row][column] = in[64 * tile + 8 * column + row];
        synchronize();
        for (uint k = 0; k < 8; k++)
            sum += left[row][k] * right[k][column];
        synchronize();
    }
    out[INDEX] = sum;
}

KERNEL(softmax)
{
    float total = 0;
    for (uint i = 0; i < 16; i++)
        total += __builtin_expf(in[INDEX + i]);
    out[INDEX] = __builtin_expf(in[INDEX]) / total;
}

KERNEL(packed_halves)
{
    half2 x = (half2)((half)in[INDEX], (half)in[INDEX + 1]), sum = 0;
    for (uint i = 0; i < 32; i++)
        sum = sum * x + (half)i;
    out[INDEX] = as_float(sum);
}

KERNEL(double_division)
{
    double x = 2 + in[INDEX], root = x;
    for (uint i = 0; i < 8; i++)
        root = (root + x / root) / 2;
    out[INDEX] = (float)root;
}
