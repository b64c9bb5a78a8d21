// What a lane has of a pixel in a volume: its labels' additions, in bytes or, if WIDE, in halves.
#include "prelude/words.h"
#include "stereo/sgm_route.h"

#define SUM_WORDS ((LANE_BYTES + 3) / 4)

typedef struct {
    u32 front[SUM_WORDS], back[SUM_WORDS];
} Sums;

// Keeps the compiler from adding the lane's share to each step's address anew.
DEVICE GLOBAL u32* lane_address(const GLOBAL u32* start, u32 bytes) {
    GLOBAL u32* address = (GLOBAL u32*)((const GLOBAL u8*)start + bytes);
#if NVIDIA_ARCH
    asm("" : "+l"(address));
#endif
    return address;
}

DEVICE GLOBAL u32* lane_volumes(const GLOBAL u32* volumes, Lanes lanes) {
    return lane_address(volumes, LANE_BYTES * lanes.id);
}

DEVICE void load_sums(Sums* sums, const GLOBAL u32* front, const GLOBAL u32* back) {
    if (LANE_BYTES == 2) {
        sums->front[0] = load_streaming((const GLOBAL u16*)front);
        sums->back[0] = load_streaming((const GLOBAL u16*)back);
    } else {
        load_streaming_words(sums->front, SUM_WORDS, front);
        load_streaming_words(sums->back, SUM_WORDS, back);
    }
}

DEVICE void store_sums(const u32* of_labels, GLOBAL u32* front, GLOBAL u32* back) {
    Sums sums;
    u32 added[4 * SUM_WORDS] = {0};
    UNROLL for (int i = 0; i < LABELS; i++) added[i] = of_labels[i];
    UNROLL for (int i = 0; i < SUM_WORDS; i++) {
        u32 low = WIDE ? added[2 * i] : added[4 * i] + 256 * added[4 * i + 1];
        u32 high = WIDE ? added[2 * i + 1] : added[4 * i + 2] + 256 * added[4 * i + 3];
        sums.front[i] = low_halves(low, high);
        sums.back[i] = high_halves(low, high);
    }
    if (LANE_BYTES == 2) {
        store_streaming((GLOBAL u16*)front, (u16)sums.front[0]);
        store_streaming((GLOBAL u16*)back, (u16)sums.back[0]);
    } else {
        store_streaming_words(sums.front, SUM_WORDS, front);
        store_streaming_words(sums.back, SUM_WORDS, back);
    }
}

// The front and back sum of one of the lane's labels.
DEVICE u32 sums_of_label(const Sums* sums, const int label) {
    const int half_word = label * SUM_BYTES / 2;
    u32 front = sums->front[half_word / 2], back = sums->back[half_word / 2];
    u32 halves = half_word % 2 ? high_halves(front, back) : low_halves(front, back);
    return WIDE ? halves : label % 2 ? pick_bytes(halves, 0, 0x4341) : halves & 0xff00ff;
}
