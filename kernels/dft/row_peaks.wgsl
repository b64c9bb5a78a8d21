var<workgroup> highest: atomic<u32>;
var<workgroup> column: atomic<u32>;

fn row_peaks() {
    if THREAD_X == 0 { atomicStore(&highest, 0); atomicStore(&column, p.width); }
    var best = 0u; var best_x = 0u;
    for (var x = THREAD_X; x < p.width; x += GROUP_WIDTH) {
        let bits = load_u32<src>(ROW(src, GROUP_Y) + 4 * x);
        if bits > best && bits < 0x7f800000 { best = bits; best_x = x; }
    }
    group_barrier();
    atomicMax(&highest, best);
    group_barrier();
    if best == atomicLoad(&highest) { atomicMin(&column, best_x); }
    group_barrier();
    if THREAD_X == 0 {
        store_u32<dst>(ROW(dst, GROUP_Y), atomicLoad(&highest));
        store_u32<dst>(ROW(dst, GROUP_Y) + 4, atomicLoad(&column));
    }
}
