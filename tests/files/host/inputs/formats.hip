extern "C" __attribute__((device)) int printf(const char *, ...);

extern "C" __attribute__((global)) void k(const char *format, int n, float x)
{
    printf("%d %u %x %hhu %lld %c 100%%\n", n, n, n, n, n * 1000000000000ll, 'A');
    printf("[%5d] [%*d] [%05d] [%+g] [%.3e] [%a] [%*.*f]\n", n, -5, n, n, x, x, x, 6, 1, x);
    printf("[%s] [%.2s] [%8s] [%s] %p: %d\n", "12345678", "abc", "text", "", (void *)0, 3);
    printf(format, n);
}
