// A thread's share of an output row, as piece.h describes it.
#include "prelude/span.wgsl"

// `x` counts bytes from the row's start. A thread that has nothing to do has 0 `bytes`.
struct Piece { at: u32, x: u32, y: u32, bytes: u32 }

#define PIECE_INDEX ((GROUP_X << p.row_shift) + (THREAD_X & ((1u << p.row_shift) - 1)))
#define PIECE_ROW (GROUP_Y * (u32(GROUP_WIDTH) >> p.row_shift) + (THREAD_X >> p.row_shift))
#define OWN_PIECE(B) find_piece<B>(PIECE_ROW, 1)
#define OWN_PIXELS(B, pixel_bytes) find_piece<B>(PIECE_ROW, pixel_bytes)

fn find_piece<B>(y: u32, unit: u32) -> Piece {
    let row = ROW(B, y);
    let start = i32(16 * PIECE_INDEX - (row & (16 - unit)));
    let x = max(start, 0);
    let bytes = max(min(start + 16, i32(p.row_bytes)) - x, 0);
    return Piece(row + u32(x), u32(x), y, select(0u, u32(bytes), y < p.height));
}

fn piece_of_run(start: u32, bytes: u32, index: u32) -> Piece {
    let edge = i32(16 * index - start % 16);
    let x = max(edge, 0);
    return Piece(start + u32(x), u32(x), 0, u32(max(min(edge + 16, i32(bytes)) - x, 0)));
}

fn store_piece<B>(words: array<u32, 4>, piece: Piece) { store_span<B, 4>(words, piece.at, piece.bytes); }

// Reads N words from byte `start` of a row that is not empty. They can reach outside the row, where
// they are unspecified.
fn load_window<B, N>(row: u32, start: i32, row_bytes: u32) -> array<u32, N> {
    let last = i32(row_bytes) - 1;
    var words: array<u32, N>;
    var low = load_u32<B>(row + u32(clamp(start, 0, last)));
    UNROLL for (var i = 0; i < N; i++) {
        let high = load_u32<B>(row + u32(clamp(start + 4 * (i + 1), 0, last)));
        words[i] = funnel(low, high, 8 * ((row + u32(start)) % 4));
        low = high;
    }
    return words;
}

// The 16 bytes that start `bytes` into a span of N words.
fn drop_bytes<N>(span: array<u32, N>, bytes: u32) -> array<u32, 4> {
    var near = span;
    UNROLL for (var level = 0u; level < 3; level++) {
        let count = 4u >> level; let drops = count < N - 4 && (bytes & (4 * count)) != 0;
        UNROLL for (var i = 0u; i < N; i++) { near[i] = select(near[i], near[min(i + count, N - 1)], drops); }
    }
    var words: array<u32, 4>;
    UNROLL for (var i = 0; i < 4; i++) { words[i] = funnel(near[i], near[i + 1], 8 * (bytes % 4)); }
    return words;
}

// Makes `count` words whose byte `i` is byte `source(i)` of `span`.
#define REARRANGE(words, count, span, source) \
    UNROLL for (var i = 0u; i < 4 * (count); i++) { set_span_value(words, i, 1, span_value(span, source(i), 1)); }

// The bits of `chosen` where `ones` has ones, and those of `other` elsewhere.
fn blend_bits(ones: u32, chosen: u32, other: u32) -> u32 { return (chosen & ones) | (other & ~ones); }
