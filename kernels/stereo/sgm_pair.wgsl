// A number of the front path and one of the back path. WGSL has no minimum of halves, so they take two
// registers, and share a word only in memory and on their way to another lane.
#include "prelude/lanes.wgsl"

alias Pair = vec2u;

fn to_pair(word: u32) -> Pair { return Pair(word & 0xffff, word >> 16); }
fn to_word(pair: Pair) -> u32 { return pair.x + 0x10000 * pair.y; }

#if SUBGROUPS

// In both of these, the lanes first share out the numbers, and then each follows only its own.

fn lanes_pair_min(pair: Pair) -> Pair {
    let is_odd = LANE % 2 == 1;
    let shares = select(pair, pair.yx, is_odd);
    var least = min(shares.x, subgroupShuffleXor(shares.y, 1u));
    UNROLL for (var i = 1u; i < 5; i++) { least = min(least, subgroupShuffleXor(least, 1u << i)); }
    return Pair(lanes_get(least, 0), lanes_get(least, 1));
}

// Of two pairs, as words.
fn lanes_pairs_min(words: vec2u) -> array<Pair, 2> {
    let shares = select(words, words.yx, LANE % 2 == 1);
    let other = subgroupShuffleXor(shares.y, 1u);
    let highs = vec2(min(shares.x << 16, other << 16), min(shares.x, other));
    let halves = select(highs, highs.yx, LANE % 4 >= 2);
    var least = min(halves.x, subgroupShuffleXor(halves.y, 2u)) >> 16;
    UNROLL for (var i = 2u; i < 5; i++) { least = min(least, subgroupShuffleXor(least, 1u << i)); }
    return array(Pair(lanes_get(least, 0), lanes_get(least, 2)), Pair(lanes_get(least, 1), lanes_get(least, 3)));
}

#else

fn lanes_pair_min(pair: Pair) -> Pair { return to_pair(lanes_halves_min(to_word(pair))); }

fn lanes_pairs_min(words: vec2u) -> array<Pair, 2> {
    let least = lanes_reduce_two<halves_min>(words);
    return array(to_pair(least.x), to_pair(least.y));
}

#endif
