// The border modes, numbered as `Border::code` does.

#define BORDER_CONSTANT 0
#define BORDER_REPLICATE 1
#define BORDER_REFLECT 2
#define BORDER_REFLECT101 3
#define BORDER_WRAP 4

// The index in 0..length that `index` reads, or -1 for the constant. `length` is from 1 to 2^30.
DEVICE i32 border_index(i32 index, i32 length, u32 mode) {
    if ((u32)index < (u32)length) return index;
    if (mode == BORDER_CONSTANT) return -1;
    if (mode == BORDER_REPLICATE) return index < 0 ? 0 : length - 1;
    // Mirroring a negative index first keeps the remainder unsigned. Near the edge none is needed.
    u32 shared_edge = mode == BORDER_REFLECT101;
    u32 phase = index < 0 ? ~(u32)index + shared_edge : (u32)index;
    u32 period = mode == BORDER_WRAP ? (u32)length : max(2 * ((u32)length - shared_edge), 1u);
    if (phase >= period) phase %= period;
    if (mode == BORDER_WRAP) return index < 0 ? length - 1 - phase : phase;
    return min(phase, period - 1 + shared_edge - phase);
}
