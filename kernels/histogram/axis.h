// The bins of four pixels in a row. Each parameter is a pair, with an entry for each axis.

#define RUN 4
#define NO_BIN (1u << 30)

// `ordered_key`: comparing these is safe from NaN and from drivers that flush subnormals.
DEVICE i32 ordered_key(u32 bits) { return (i32)bits < 0 ? -(i32)(bits & 0x7fffffff) : (i32)bits; }

DEVICE u32 search_edges(const GLOBAL i32* edges, u32 bins, u32 guess, i32 key) {
    if (edges[guess] <= key && key < edges[guess + 1]) return guess;
    if (key < edges[0] || key >= edges[bins]) return NO_BIN;
    u32 first = 0, end = bins;
    while (end - first > 1) {
        u32 middle = (first + end) / 2;
        if (edges[middle] <= key) first = middle;
        else end = middle;
    }
    return first;
}

// The table has the bin of each integer, or the keys of the edges for f32. Past the row's end, the
// last pixel repeats.
DEVICE void find_bins(u32* bins, const Params p, const int axis, const GLOBAL u8* row, const GLOBAL u32* table, u32 x) {
    const GLOBAL u8* at[RUN];
    UNROLL for (int i = 0; i < RUN; i++) at[i] = row + (u64)min(x + i, p.width - 1) * p.pixel_bytes[axis];
    if (p.value_bytes[axis] == 1) {
        UNROLL for (int i = 0; i < RUN; i++) bins[i] = table[*at[i]];
    } else if (p.value_bytes[axis] == 2) {
        UNROLL for (int i = 0; i < RUN; i++) bins[i] = table[*(const GLOBAL u16*)at[i]];
    } else {
        UNROLL for (int i = 0; i < RUN; i++) bins[i] = *(const GLOBAL u32*)at[i];
        UNROLL for (int i = 0; i < RUN; i++) {
            f32 place = (as_float(bins[i]) - p.lows[axis]) * p.slopes[axis];
            u32 guess = (u32)fmin(fmax(place, 0.0f), (f32)(p.bins[axis] - 1));
            bins[i] = search_edges((const GLOBAL i32*)table, p.bins[axis], guess, ordered_key(bins[i]));
        }
    }
}

// A histogram of one axis has a second one of a single bin, which no image is read for.
#define FIND_BINS(firsts, seconds, x, y) \
    u32 firsts[RUN], seconds[RUN] = {0}; \
    find_bins(firsts, p, 0, ROW(SOURCE(first), y), ARRAY(const u32, first_table), x); \
    if (p.value_bytes[1]) find_bins(seconds, p, 1, ROW(SOURCE(second), y), ARRAY(const u32, second_table), x)

#define BIN_OFFSET(first, second) ((u64)(first) * p.strides[0] + (second) * p.strides[1])
