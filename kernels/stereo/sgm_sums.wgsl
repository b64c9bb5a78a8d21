// What a lane has of a pixel in a volume: its labels' additions, in bytes or, if WIDE, in halves.
#include "prelude/words.wgsl"
#include "stereo/sgm_pair.wgsl"
#include "stereo/sgm_route.wgsl"

#define LANE_BYTES (LABELS * SUM_BYTES)
#define SUM_WORDS ((LANE_BYTES + 3) / 4)

// A pair for each of the lane's labels.
alias Labels = array<Pair, LABELS>;

struct Sums { front: array<u32, SUM_WORDS>, back: array<u32, SUM_WORDS> }

fn own_volumes() -> u32 { return START(volumes) + LANE_BYTES * LANE; }

// Two lanes that have half a word each both get that word.
fn load_sums(front: u32, back: u32) -> Sums {
    return Sums(load_words<volumes, SUM_WORDS>(own_volumes() + front), load_words<volumes, SUM_WORDS>(own_volumes() + back));
}

fn store_sums(added: Labels, front: u32, back: u32) {
#if LANE_BYTES == 2
    // Of two lanes, the even one stores the front pixel's word, and the odd one the back pixel's.
    let own = to_word(added[0] + 256 * added[1]); let other = lanes_get(own, LANE ^ 1); let is_odd = LANE % 2 == 1;
    store_u32<volumes>(own_volumes() + select(front, back, is_odd), select(low_halves(own, other), high_halves(other, own), is_odd));
#else
    var sums: Sums;
    UNROLL for (var i = 0; i < SUM_WORDS; i++) {
#if WIDE
        let low = to_word(added[2 * i]); let high = to_word(added[2 * i + 1]);
#else
        let low = to_word(added[4 * i] + 256 * added[4 * i + 1]); let high = to_word(added[4 * i + 2] + 256 * added[4 * i + 3]);
#endif
        sums.front[i] = low_halves(low, high);
        sums.back[i] = high_halves(low, high);
    }
    store_words<volumes, SUM_WORDS>(sums.front, own_volumes() + front);
    store_words<volumes, SUM_WORDS>(sums.back, own_volumes() + back);
#endif
}

fn unpack_sums(sums: Sums) -> Labels {
    var added: Labels;
    UNROLL for (var i = 0; i < LANE_BYTES / 2; i++) {
        let front = sums.front[i / 2]; let back = sums.back[i / 2];
        let halves = select(low_halves(front, back), high_halves(front, back), select(i, i32(LANE), LANE_BYTES == 2) % 2 == 1);
#if WIDE
        added[i] = to_pair(halves);
#else
        added[2 * i] = to_pair(halves & 0xff00ff);
        added[2 * i + 1] = to_pair((halves >> 8) & 0xff00ff);
#endif
    }
    return added;
}
