// Writes the bits of a row's largest positive value and its first column, or two zeros. Positive
// floats are ordered as their bits are.
KERNEL(row_peaks) {
    SHARED u32 highest, column;
    if (THREAD_X == 0) highest = 0, column = p.width;
    u32 best = 0, best_x = 0;
    for (u32 x = THREAD_X; x < p.width; x += GROUP_WIDTH) {
        u32 bits = ROW_OF(const u32, SOURCE(src), GROUP_Y)[x];
        if (bits > best && bits < 0x7f800000) best = bits, best_x = x;
    }
    group_barrier();
    atomic_max(&highest, best);
    group_barrier();
    if (best == highest) atomic_min(&column, best_x);
    group_barrier();
    if (THREAD_X < 2) ROW_OF(u32, TARGET(dst), GROUP_Y)[THREAD_X] = THREAD_X == 0 ? highest : column;
}
