// A number of the front path and one of the back path. WGSL has no minimum of 16-bit integers, but it
// may have one of f16, whose normal values order as their bits do. Without that the numbers take two
// registers, and share a word only in memory and on their way to another lane.
#include "prelude/lanes.wgsl"

// The numbers that `pair_min` compares lie from here to 0x7bff.
#define LEAST_NORMAL 0x400

#if HALF_FLOATS

alias Pair = u32;

fn to_pair(word: u32) -> Pair { return word; }
fn to_word(pair: Pair) -> u32 { return pair; }
fn pair_of(front: u32, back: u32) -> Pair { return front + 0x10000 * back; }
fn low_bytes(front: u32, back: u32) -> Pair { return low_halves(front, back) & 0xff00ff; }

// `abs` keeps NVIDIA's driver from fusing two minima into one that takes the halves apart.
fn pair_min(a: Pair, b: Pair) -> Pair { return bitcast<u32>(min(abs(bitcast<vec2h>(a)), bitcast<vec2h>(b))); }

// The distance between two bytes, but at most 7.
fn capped_distance(a: Pair, b: Pair) -> Pair {
    const BASE = 2 * LEAST_NORMAL * 0x10001u;
    let nearness = pair_min(BASE - b + a, BASE + b - a);
    return BASE - bitcast<u32>(max(abs(bitcast<vec2h>(nearness)), bitcast<vec2h>(BASE - 0x70007)));
}

// `inside` where bit 15 of `flags` is set.
fn pair_select(outside: Pair, inside: Pair, flags: Pair) -> Pair { return outside ^ ((outside ^ inside) & (((flags >> 15) & 0x10001) * 0xffff)); }

#else

alias Pair = vec2u;

fn to_pair(word: u32) -> Pair { return Pair(word & 0xffff, word >> 16); }
fn to_word(pair: Pair) -> u32 { return pair.x + 0x10000 * pair.y; }
fn pair_of(front: u32, back: u32) -> Pair { return Pair(front, back); }
fn low_bytes(front: u32, back: u32) -> Pair { return Pair(front, back) & Pair(0xff); }
fn pair_min(a: Pair, b: Pair) -> Pair { return min(a, b); }
fn capped_distance(a: Pair, b: Pair) -> Pair { return min(Pair(abs(vec2i(a - b))), Pair(7)); }
fn pair_select(outside: Pair, inside: Pair, flags: Pair) -> Pair { return select(outside, inside, flags >= Pair(0x8000)); }

#endif

fn both(value: u32) -> Pair { return pair_of(value, value); }

fn packed_min(a: u32, b: u32) -> u32 {
#if HALF_FLOATS
    return pair_min(a, b);
#else
    return halves_min(a, b);
#endif
}

fn lanes_pair_min(pair: Pair) -> Pair { return to_pair(lanes_halves_min<packed_min>(to_word(pair))); }

fn lanes_pairs_min(a: Pair, b: Pair) -> array<Pair, 2> {
    let least = lanes_halves_min_two<packed_min>(vec2(to_word(a), to_word(b)));
    return array(to_pair(least.x), to_pair(least.y));
}
