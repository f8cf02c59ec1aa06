/* Looking at sixteen bytes of the source at once. A loop over a name's bytes would mispredict its end. */
#pragma once

#include "support/bits.h"
#include "support/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte of a head is its lowest");

#define SCAN_INLINE __attribute__((always_inline)) static inline
#define NO_NUMBER UINT32_MAX

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef int8_t SignedBytes __attribute__((vector_size(16)));
typedef char Flags __attribute__((vector_size(16))); /* what comparing Bytes gives: 0 or -1 in each */
typedef uint64_t Halves __attribute__((vector_size(16)));

__attribute__((noinline, unused)) static Bytes scan_last_bytes(const char *at, const char *end)
{
    Bytes bytes = {0};
    memcpy(&bytes, at, (size_t)(end - at));
    return bytes;
}

/* What lies past the end reads as zero. */
SCAN_INLINE Bytes scan_bytes(const char *at, const char *end)
{
    if (__builtin_expect(end - at < (ptrdiff_t)sizeof(Bytes), false))
        return scan_last_bytes(at, end);
    Bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* The place of the first flag that is set; 16 if there is none. */
SCAN_INLINE size_t scan_first(Flags flags)
{
#ifdef __SSE2__
    return (size_t)__builtin_ctz((unsigned)__builtin_ia32_pmovmskb128(flags) | 1U << sizeof flags);
#else
    Halves halves = (Halves)flags;
    return (halves[0] ? bits_trailing_zeros(halves[0]) : 64 + bits_trailing_zeros(halves[1])) / 8;
#endif
}

/* The first byte from `at` for which `stops` sets a flag, or else `end`. */
SCAN_INLINE const char *scan_until(const char *at, const char *end, Flags (*stops)(Bytes))
{
    for (; at < end; at += sizeof(Bytes)) {
        size_t length = scan_first(stops(scan_bytes(at, end)));
        if (length < sizeof(Bytes))
            return at + length;
    }
    return end;
}

/* The range is moved to the bottom of the signed bytes, because processors compare those in one step. */
SCAN_INLINE SignedBytes scan_within(Bytes b, uint8_t first, uint8_t last)
{
    return (SignedBytes)(b + (uint8_t)(0x80 - first)) < (int8_t)(INT8_MIN + 1 + last - first);
}

/* A name has letters, digits, "$-._" and bytes beyond ASCII. */
SCAN_INLINE Flags scan_name_ends(Bytes b)
{
    return (Flags) ~(scan_within(b | 0x20, 'a', 'z') | (scan_within(b, '-', '9') ^ (b == '/')) | (b == '_') |
                     (b == '$') | ((SignedBytes)b < 0));
}

typedef struct {
    size_t length;
    uint64_t head; /* the first eight bytes, padded with zeros */
} ScannedName;

__attribute__((noinline, unused)) static size_t scan_long_name(const char *at, const char *end)
{
    return (size_t)(scan_until(at, end, scan_name_ends) - at);
}

SCAN_INLINE ScannedName scan_name(const char *at, const char *end)
{
    Bytes bytes = scan_bytes(at, end);
    Flags ends = scan_name_ends(bytes);
    size_t length = scan_first(ends);
    if (__builtin_expect(length == sizeof bytes, false))
        length += scan_long_name(at + length, end);
    uint64_t first_ends = ((Halves)ends)[0];
    return (ScannedName){length, ((Halves)bytes)[0] & (first_ends - 1) & ~first_ends};
}

/* The same, but it goes on past its own sign and its exponent's. */
SCAN_INLINE ScannedName scan_number(const char *at, const char *end)
{
    ScannedName number = scan_name(at, end);
    for (int signs = 0; signs < 2 && at + number.length < end && at[number.length] == '+'; signs++)
        number.length += 1 + scan_long_name(at + number.length + 1, end);
    return number;
}

/* The value of one to eight bytes if all are digits. It adds neighbours in pairs, three times. */
SCAN_INLINE uint32_t scan_digits(ScannedName name)
{
    const uint64_t each_byte = UINT64_MAX / 0xff;
    if (name.length - 1 >= sizeof name.head)
        return NO_NUMBER;
    uint64_t digits = (name.head ^ each_byte * '0') << (64 - 8 * name.length);
    if (digits & each_byte * 0xf0)
        return NO_NUMBER;
    digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
    return (uint32_t)(digits * 10000 + (digits >> 32));
}

/* Whether the source repeats at `at` a text that it has earlier. Near its end the answer is no. */
SCAN_INLINE bool scan_repeats(const char *at, const char *end, String earlier)
{
    if ((size_t)(end - at) < earlier.length + sizeof(Bytes))
        return false;
    for (size_t done = 0;; done += sizeof(Bytes)) {
        Bytes here;
        Bytes there;
        memcpy(&here, at + done, sizeof here);
        memcpy(&there, earlier.bytes + done, sizeof there);
        size_t same = scan_first((Flags)(here != there));
        if (done + same >= earlier.length || same < sizeof here)
            return done + same >= earlier.length;
    }
}
