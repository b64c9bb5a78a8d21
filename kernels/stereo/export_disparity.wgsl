#include "prelude/piece.wgsl"

#define VALUES (16 / RESULT_BYTES)

fn export_disparity() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let at = ROW(src, piece.y) + piece.x / RESULT_BYTES * p.value_bytes;
    let values = load_span<src, VALUES / 2>(at, piece.bytes / RESULT_BYTES * p.value_bytes);
    var results: array<u32, 4>;
    UNROLL for (var i = 0u; i < VALUES; i++) {
        let bits = select(span_value(values, i, 2), span_value(values, i, 1), p.value_bytes == 1);
#if RESULT_BYTES == 8
        results[2 * i] = word_at<table>(2 * bits);
        results[2 * i + 1] = word_at<table>(2 * bits + 1);
#else
        set_span_value(results, i, RESULT_BYTES, value_in_word(word_at<table>(RESULT_BYTES * bits / 4), bits, RESULT_BYTES));
#endif
    }
    store_piece<dst>(results, piece);
}
