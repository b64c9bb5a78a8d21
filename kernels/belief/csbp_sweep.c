// A thread computes one quad of each of the four messages that a cell sends.
#include "belief/csbp.h"

// With narrow values, labels are multiplied by the jump once, and a pair then takes one instruction.
// With wide ones that product could overflow.
#define LABEL_FACTOR (VALUE_BYTES == 2 ? p.jump : 1)

#if NVIDIA_ARCH
DEVICE u32 add_distance(u32 a, u32 b, u32 sum) { PTX3("sad.u32", a, b, sum); }
#else
DEVICE u32 add_distance(u32 a, u32 b, u32 sum) { return sum + abs_diff(a, b); }
#endif

DEVICE u32 add_jump(u32 value, u32 from, u32 to, u32 jump, u32 reach) {
    return VALUE_BYTES == 2 ? add_distance(from, to, value) : value + jump * min(add_distance(from, to, 0), reach);
}

KERNEL(csbp_sweep) {
    const Level level = {p.width, p.quads};
    const u32 y = p.first_row + GROUP_Y, quad = GLOBAL_X % p.quads;
    const u32 x = 2 * (GLOBAL_X / p.quads) + (y + p.color) % 2;
    if (x == 0 || x >= p.width - 1) return;
    GLOBAL u8* row = BAND_ROW(TARGET(cells), 1, y);
    GLOBAL u8* rows[SIDES] = {row, row, BAND_ROW(TARGET(above), 0, y - 1), BAND_ROW(TARGET(below), 2, y + 1)};

    u32 theirs[SIDES][QUAD], messages[SIDES][QUAD], least[SIDES];
    UNROLL for (int side = 0; side < SIDES; side++) {
        load_quad(theirs[side], rows[side], level, LABELS, x + STEP_X(side), quad);
        least[side] = UNREACHED;
        UNROLL for (int k = 0; k < QUAD; k++) messages[side][k] = 2 * UNREACHED;
    }
    NO_UNROLL for (u32 own = 0; own < p.quads; own++) {
        u32 labels[QUAD], beliefs[QUAD], received[SIDES][QUAD];
        load_quad(labels, row, level, LABELS, x, own);
        load_quad(beliefs, row, level, COSTS, x, own);
        add_received(beliefs, received, row, level, x, own);
        UNROLL for (int side = 0; side < SIDES; side++) {
            UNROLL for (int j = 0; j < QUAD; j++) {
                u32 value = beliefs[j] - received[side][j];
                least[side] = min(least[side], value);
                UNROLL for (int k = 0; k < QUAD; k++) {
                    u32 sum = add_jump(value, labels[j] * LABEL_FACTOR, theirs[side][k] * LABEL_FACTOR, p.jump, p.reach);
                    messages[side][k] = min(messages[side][k], sum);
                }
            }
        }
    }
    UNROLL for (int side = 0; side < SIDES; side++) {
        UNROLL for (int k = 0; k < QUAD; k++) messages[side][k] = min(messages[side][k] - least[side], p.max_message);
        store_quad(messages[side], rows[side], level, RECEIVED + (side ^ 1), x + STEP_X(side), quad);
    }
}
