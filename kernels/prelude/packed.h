// Arithmetic on the bytes and the 16-bit halves of a word. All of them are unsigned.

#if NVIDIA_ARCH
#define PTX2(instruction, a, b) \
    u32 result; \
    asm(instruction " %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b)); \
    return result
#define PTX3(instruction, a, b, c) \
    u32 result; \
    asm(instruction " %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c)); \
    return result
#endif

DEVICE u32 byte_of(u32 word, u32 index) { return (word >> (8 * index)) & 0xff; }
DEVICE u32 half_of(u32 word, u32 index) { return (word >> (16 * index)) & 0xffff; }
DEVICE u32 both_halves(u32 value) { return value * 0x10001; }

#if NVIDIA_ARCH >= 61

// Each hexadecimal digit of `selector`, from 0 to 7, picks a byte of `low` and then `high`.
DEVICE u32 pick_bytes(u32 low, u32 high, u32 selector) { PTX3("prmt.b32", low, high, selector); }
// The word that starts `bits` into `low` and goes on in `high`, for `bits` below 32.
DEVICE u32 funnel(u32 low, u32 high, u32 bits) { PTX3("shf.r.wrap.b32", low, high, bits); }
DEVICE u32 bytes_difference(u32 a, u32 b) { PTX3("vabsdiff4.u32.u32.u32", a, b, 0); }
DEVICE u32 bytes_distance(u32 a, u32 b) { PTX3("vabsdiff4.u32.u32.u32.add", a, b, 0); }
DEVICE u32 bytes_dot(u32 a, u32 b, u32 sum) { PTX3("dp4a.u32.u32", a, b, sum); }
// Adds the products of two halves with the low two, or the high two, of four bytes.
DEVICE u32 halves_dot_low(u32 halves, u32 bytes, u32 sum) { PTX3("dp2a.lo.u32.u32", halves, bytes, sum); }
DEVICE u32 halves_dot_high(u32 halves, u32 bytes, u32 sum) { PTX3("dp2a.hi.u32.u32", halves, bytes, sum); }

// Fills each half with its top bit.
DEVICE u32 spread_signs(u32 halves) { return pick_bytes(halves, 0, 0xbb99); }

#else

DEVICE u32 spread_signs(u32 halves) { return (halves >> 15 & 0x10001) * 0xffff; }

DEVICE u32 pick_bytes(u32 low, u32 high, u32 selector) {
    u32 result = 0;
    UNROLL for (int i = 0; i < 4; i++) {
        u32 digit = selector >> (4 * i);
        result |= byte_of(digit & 4 ? high : low, digit & 3) << (8 * i);
    }
    return result;
}

DEVICE u32 funnel(u32 low, u32 high, u32 bits) { return low >> bits | (high << 1) << (31 - bits); }

DEVICE u32 bytes_difference(u32 a, u32 b) { return as_uint(abs_diff(as_uchar4(a), as_uchar4(b))); }

DEVICE u32 bytes_dot(u32 a, u32 b, u32 sum) {
    UNROLL for (int i = 0; i < 4; i++) sum += byte_of(a, i) * byte_of(b, i);
    return sum;
}

DEVICE u32 bytes_distance(u32 a, u32 b) { return bytes_dot(bytes_difference(a, b), 0x01010101, 0); }

DEVICE u32 halves_dot_low(u32 halves, u32 bytes, u32 sum) {
    return sum + half_of(halves, 0) * byte_of(bytes, 0) + half_of(halves, 1) * byte_of(bytes, 1);
}

DEVICE u32 halves_dot_high(u32 halves, u32 bytes, u32 sum) { return halves_dot_low(halves, bytes >> 16, sum); }

#endif

#if NVIDIA_ARCH >= 90

// The assembler fuses these into minima of three, and into sums with a minimum.
DEVICE u32 halves_min(u32 a, u32 b) { PTX2("min.u16x2", a, b); }
DEVICE u32 halves_max(u32 a, u32 b) { PTX2("max.u16x2", a, b); }
// Neither half may overflow.
DEVICE u32 halves_add(u32 a, u32 b) { PTX2("add.u16x2", a, b); }

#else

// The high halves decide which whole word is less.
DEVICE u32 halves_min(u32 a, u32 b) { return pick_bytes(min(a << 16, b << 16), min(a, b), 0x7632); }
DEVICE u32 halves_max(u32 a, u32 b) { return pick_bytes(max(a << 16, b << 16), max(a, b), 0x7632); }
DEVICE u32 halves_add(u32 a, u32 b) { return a + b; }

#endif

// For halves below 0x7c00, which are in the same order as the f16 numbers with their bits.
#if NVIDIA_ARCH >= 80 && NVIDIA_ARCH < 90
DEVICE u32 small_halves_min(u32 a, u32 b) { PTX2("min.f16x2", a, b); }
#else
DEVICE u32 small_halves_min(u32 a, u32 b) { return halves_min(a, b); }
#endif

DEVICE u32 low_halves(u32 a, u32 b) { return pick_bytes(a, b, 0x5410); }
DEVICE u32 high_halves(u32 a, u32 b) { return pick_bytes(a, b, 0x7632); }
