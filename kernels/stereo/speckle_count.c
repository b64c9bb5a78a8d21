KERNEL(speckle_count) {
    u32 x = GLOBAL_X, y = GLOBAL_Y, pixel = y * p.width + x;
    if (x >= p.width || y >= p.height) return;
    const GLOBAL u32* parents = ARRAY(const u32, parents);
    GLOBAL u32* sizes = ARRAY(u32, sizes);
    if (parents[pixel] != pixel && sizes[pixel] > 0) atomic_add(sizes + parents[pixel], sizes[pixel]);
}
