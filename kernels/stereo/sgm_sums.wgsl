// What a lane has of a pixel in a volume: its labels' additions, in bytes or, if WIDE, in halves.
#include "prelude/words.wgsl"
#include "stereo/sgm_pair.wgsl"
#include "stereo/sgm_route.wgsl"

#define SUM_WORDS ((LANE_BYTES + 3) / 4)

// A pair for each of the lane's labels, and the same in one word each, which is enough to add them.
alias Labels = array<Pair, LABELS>;
alias Words = array<u32, LABELS>;

fn to_words(labels: Labels) -> Words {
    var words: Words;
    UNROLL for (var i = 0; i < LABELS; i++) { words[i] = to_word(labels[i]); }
    return words;
}

fn to_labels(words: Words) -> Labels {
    var labels: Labels;
    UNROLL for (var i = 0; i < LABELS; i++) { labels[i] = to_pair(words[i]); }
    return labels;
}

fn sum_of<T>(a: T, b: T) -> T {
    var sum: T;
    UNROLL for (var i = 0; i < LABELS; i++) { sum[i] = a[i] + b[i]; }
    return sum;
}

struct Sums { front: array<u32, SUM_WORDS>, back: array<u32, SUM_WORDS> }

fn own_volumes() -> u32 { return START(volumes) + LANE_BYTES * LANE; }

// Two lanes that have half a word each both get that word.
fn load_sums(front: u32, back: u32) -> Sums {
    return Sums(load_words<volumes, SUM_WORDS>(own_volumes() + front), load_words<volumes, SUM_WORDS>(own_volumes() + back));
}

fn store_sums(of_labels: Words, front: u32, back: u32) {
    var added = array<u32, LANE_BYTES / SUM_BYTES>();
    UNROLL for (var i = 0; i < LABELS; i++) { added[i] = of_labels[i]; }
#if LANE_BYTES == 2
    // Of two lanes, the even one stores the front pixel's word, and the odd one the back pixel's.
    let own = added[0] + 256 * added[1]; let other = lanes_get(own, LANE ^ 1); let is_odd = LANE % 2 == 1;
    store_u32<volumes>(own_volumes() + select(front, back, is_odd), select(low_halves(own, other), high_halves(other, own), is_odd));
#else
    var sums: Sums;
    UNROLL for (var i = 0; i < SUM_WORDS; i++) {
#if WIDE
        let low = added[2 * i]; let high = added[2 * i + 1];
#else
        let low = added[4 * i] + 256 * added[4 * i + 1]; let high = added[4 * i + 2] + 256 * added[4 * i + 3];
#endif
        sums.front[i] = low_halves(low, high);
        sums.back[i] = high_halves(low, high);
    }
    store_words<volumes, SUM_WORDS>(sums.front, own_volumes() + front);
    store_words<volumes, SUM_WORDS>(sums.back, own_volumes() + back);
#endif
}

fn unpack_sums(sums: Sums) -> Words {
    var added: Words;
    UNROLL for (var i = 0; i < LABELS; i++) {
        let half = i * SUM_BYTES / 2;
        let front = sums.front[half / 2]; let back = sums.back[half / 2];
        let halves = select(low_halves(front, back), high_halves(front, back), select(half, i32(LANE), LANE_BYTES == 2) % 2 == 1);
        added[i] = select((halves >> u32(8 * (i % 2))) & 0xff00ff, halves, WIDE == 1);
    }
    return added;
}
