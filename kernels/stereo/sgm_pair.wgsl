// A number of the front path and one of the back path.
#include "prelude/lanes.wgsl"

#define FORM 0
#if FORM == 0
alias Pair = vec2u;
fn pair_of(front: u32, back: u32) -> Pair { return Pair(front, back); }
fn to_pair(word: u32) -> Pair { return Pair(word & 0xffff, word >> 16); }
fn to_word(pair: Pair) -> u32 { return pair.x + 0x10000 * pair.y; }
fn pair_min(a: Pair, b: Pair) -> Pair { return min(a, b); }
fn pair_max(a: Pair, b: Pair) -> Pair { return max(a, b); }
#if SUBGROUPS
fn lanes_pair_min(pair: Pair) -> Pair { return Pair(lanes_min(pair.x), lanes_min(pair.y)); }
#else
fn lanes_pair_min(pair: Pair) -> Pair { return to_pair(lanes_halves_min(to_word(pair))); }
#endif
#else
alias Pair = u32;
fn pair_of(front: u32, back: u32) -> Pair { return front + 0x10000 * back; }
fn to_pair(word: u32) -> Pair { return word; }
fn to_word(pair: Pair) -> u32 { return pair; }
fn lanes_pair_min(pair: Pair) -> Pair { return lanes_halves_min(pair); }
fn pair_min(a: Pair, b: Pair) -> Pair { return halves_min(a, b); }
fn pair_max(a: Pair, b: Pair) -> Pair { return halves_max(a, b); }
#endif

fn both(value: u32) -> Pair { return pair_of(value, value); }
