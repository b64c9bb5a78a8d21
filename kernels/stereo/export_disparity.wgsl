#include "prelude/span.wgsl"

fn export_disparity() {
    let x = 4 * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    let values = load_span<src, 2>(ROW(src, y) + x * p.value_bytes, min(p.width - x, 4) * p.value_bytes);
    var results: array<u32, RESULT_BYTES>;
    UNROLL for (var i = 0u; i < 4; i++) {
        let bits = select(span_value(values, i, 2), span_value(values, i, 1), p.value_bytes == 1);
#if RESULT_BYTES == 8
        results[2 * i] = word_at<table>(2 * bits);
        results[2 * i + 1] = word_at<table>(2 * bits + 1);
#else
        set_span_value(results, i, RESULT_BYTES, value_in_word(word_at<table>(RESULT_BYTES * bits / 4), bits, RESULT_BYTES));
#endif
    }
    store_span<dst, RESULT_BYTES>(results, ROW(dst, y) + RESULT_BYTES * x, RESULT_BYTES * (p.width - x));
}
