// For each 32 pixels of a row, `sides` gets three words: a bit for each valid pixel, the column of the
// last valid pixel before them, and that of the first after them.
#include "stereo/dense.wgsl"

var<workgroup> firsts: array<u32, GROUP_WIDTH>;
var<workgroup> lasts: array<u32, GROUP_WIDTH>;

fn dense_survey() {
    let y = GROUP_X; let blocks = (p.width + 31) / 32; let length = (blocks + GROUP_WIDTH - 1) / GROUP_WIDTH;
    let start = min(THREAD_X * length, blocks); let end = min(start + length, blocks);
    let row = ROW(sides, y);

    var first = NOWHERE; var last = NOWHERE;
    for (var block = start; block < end; block++) {
        var bits = 0u;
        UNROLL for (var i = 0u; i < 32; i++) { bits |= u32(value_at(32 * block + i, y) != ABSENT) << i; }
        store_u32<sides>(row + 12 * block, bits);
        if bits == 0 { continue; }
        first = min(first, 32 * block + firstTrailingBit(bits));
        last = 32 * block + firstLeadingBit(bits);
    }
    firsts[THREAD_X] = first;
    lasts[THREAD_X] = last;
    group_barrier();

    var before = NOWHERE; var after = NOWHERE;
    for (var piece = THREAD_X; piece > 0 && before == NOWHERE; piece--) { before = lasts[piece - 1]; }
    for (var piece = THREAD_X + 1; piece < GROUP_WIDTH && after == NOWHERE; piece++) { after = firsts[piece]; }
    for (var block = start; block < end; block++) {
        let bits = load_u32<sides>(row + 12 * block);
        store_u32<sides>(row + 12 * block + 4, before);
        if bits != 0 { before = 32 * block + firstLeadingBit(bits); }
    }
    for (var next = end; next > start; next--) {
        let block = next - 1; let bits = load_u32<sides>(row + 12 * block);
        store_u32<sides>(row + 12 * block + 8, after);
        if bits != 0 { after = 32 * block + firstTrailingBit(bits); }
    }
    if THREAD_X != 0 { return; }

    // `after` is now the row's first valid pixel.
    var rise = 0; var run = 0;
    for (var i = 0u; i < 32 && after != NOWHERE; i++) {
        let here = value_at(after + i, y); let ahead = value_at(after + i + 4, y);
        if here == ABSENT || ahead == ABSENT { continue; }
        if !within(ahead - here, p.jump) { break; }
        rise += ahead - here;
        run += 4;
    }
    store_i32<slopes>(ROW(slopes, y), rise);
    store_i32<slopes>(ROW(slopes, y) + 4, run);
}
