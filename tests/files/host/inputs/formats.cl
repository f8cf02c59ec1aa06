kernel void k(int n, float x)
{
    printf("%d: %s, %f, %ld, 100%%\n", n, "texts", x, n * 1000000000000);
    printf("%.2v3hlf %v4hhx %v2hd\n", (float3)(x, 2 * x, 3 * x), (char4)(n, 1, 2, 3), (short2)(n, 300));
    printf("no newline");
}
