// A unit is up to 4 bytes in a word. Neighbouring threads take neighbouring units, so that their
// scattered loads fall into few cache lines, and each thread's units lie 32 apart.
#include "prelude/packed.h"

// `count` steps on from `at`. The compiler would spread this over up to four instructions.
DEVICE const GLOBAL u8* steps_from(const GLOBAL u8* at, u32 count, u32 step) {
#if NVIDIA_ARCH
    asm("mad.wide.u32 %0, %1, %2, %0;" : "+l"(at) : "r"(count), "r"(step));
    return at;
#else
    return at + (u64)count * step;
#endif
}

// Writes `count` units of `bytes` a thread to any row, for all 32 threads of a group's row together.
typedef struct {
    // The thread's own place in the first row, and the units from there to the end of the row.
    Target own;
    i32 room;
    // Whether it stores whole units, or for 3 bytes whole words.
    bool is_aligned;
    u32 selector;
} Writer;

// `x` is the first thread's first unit.
DEVICE Writer make_writer(Target dst, u32 x, u32 width, const int count, const int bytes) {
    u32 lane = THREAD_X, misaligned = (u32)(size_t)dst.start | dst.pitch;
    bool is_aligned = bytes == 3 ? NVIDIA_ARCH && misaligned % 4 == 0 && width - x >= 32 * count : misaligned % bytes == 0;
    u32 offset = x * bytes + (bytes == 3 && is_aligned ? 4 * (lane - lane / 4) : bytes * lane);
    u32 selector = lane % 4 == 0 ? 0x4210 : lane % 4 == 1 ? 0x5421 : 0x6542;
    Writer writer = {{dst.start + offset, dst.pitch}, (i32)(width - x - lane), is_aligned, selector};
    return writer;
}

// Must come before `write_units`. Four threads turn their units of 3 bytes into three words, so that
// every store fills whole sectors.
DEVICE void arrange_units(Writer writer, u32* units, const int count, const int bytes) {
#if NVIDIA_ARCH
    if (bytes != 3 || !writer.is_aligned) return;
    UNROLL for (int i = 0; i < count; i++) {
        u32 next;
        asm volatile("shfl.sync.down.b32 %0, %1, 1, 31, -1;" : "=r"(next) : "r"(units[i]));
        units[i] = pick_bytes(units[i], next, writer.selector);
    }
#endif
}

DEVICE void write_units(Writer writer, u32 y, const u32* units, const int count, const int bytes) {
    GLOBAL u8* to = ROW(writer.own, y);
    if (writer.is_aligned) {
        UNROLL for (int i = 0; i < count; i++) {
            if (bytes == 3 ? THREAD_X % 4 == 3 : 32 * i >= writer.room) continue;
            if (bytes == 1) to[32 * i] = units[i];
            if (bytes == 2) ((GLOBAL u16*)to)[32 * i] = units[i];
            if (bytes >= 3) ((GLOBAL u32*)to)[8 * bytes * i] = units[i];
        }
        return;
    }
    UNROLL for (int i = 0; i < count; i++) {
        UNROLL for (int b = 0; b < bytes; b++) {
            if (32 * i < writer.room) to[32 * bytes * i + b] = units[i] >> (8 * b);
        }
    }
}

// Byte number `byte` of up to four values. The unit's other bytes are unspecified.
DEVICE u32 pack_unit(const u32* values, const int count, const int byte) {
    if (count == 1) return values[0] >> (8 * byte);
    u32 unit = pick_bytes(values[0], values[1], 0x40 + 0x11 * byte);
    if (count > 2) unit = pick_bytes(unit, values[2], 0x410 + 0x100 * byte);
    if (count > 3) unit = pick_bytes(unit, values[3], 0x4210 + 0x1000 * byte);
    return unit;
}

// A value of 1, 2 or 4 bytes.
DEVICE u32 load_value(const GLOBAL u8* at, const int bytes) {
    return bytes == 1 ? load_constant(at)
        : bytes == 2 ? load_constant((const GLOBAL u16*)at) : load_constant((const GLOBAL u32*)at);
}

// On the bits of floats. A weight of 0 adds nothing, even to a value that is not finite.
DEVICE u32 add_weighed(u32 sum, u32 weight, u32 value) {
    return as_float(weight) == 0 ? sum : as_uint(fma(as_float(weight), as_float(value), as_float(sum)));
}
