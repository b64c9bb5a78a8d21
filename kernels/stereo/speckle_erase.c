KERNEL(speckle_erase) {
    u32 x = GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    const GLOBAL u32* parents = ARRAY(const u32, parents);
    const GLOBAL u32* sizes = ARRAY(const u32, sizes);
    u32 parent = parents[y * p.width + x];
    if (sizes[parent] <= p.max_size && sizes[parents[parent]] <= p.max_size) {
        ROW_OF(i16, TARGET(map), y)[x] = p.invalid;
    }
}
