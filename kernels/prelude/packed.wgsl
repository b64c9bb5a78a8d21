// Arithmetic on the bytes and the 16-bit halves of a word. All of them are unsigned.

fn byte_of(word: u32, index: u32) -> u32 { return (word >> (8 * index)) & 0xff; }
fn half_of(word: u32, index: u32) -> u32 { return (word >> (16 * index)) & 0xffff; }
fn both_halves(value: u32) -> u32 { return value * 0x10001; }

// Each hexadecimal digit of `selector`, from 0 to 7, picks a byte of `low` and then `high`.
fn pick_bytes(low: u32, high: u32, selector: u32) -> u32 {
    var result = 0u;
    UNROLL for (var i = 0u; i < 4; i++) {
        let digit = selector >> (4 * i);
        result |= byte_of(select(low, high, (digit & 4) != 0), digit & 3) << (8 * i);
    }
    return result;
}

// The word that starts `bits` into `low` and goes on in `high`, for `bits` below 32.
fn funnel(low: u32, high: u32, bits: u32) -> u32 { return (low >> bits) + high * (2u << (31 - bits)); }

fn bytes_difference(a: u32, b: u32) -> u32 {
    // Bit 7 of each byte says whether a's is at least b's.
    let no_borrow = (a | 0x80808080) - (b & 0x7f7f7f7f);
    let at_least = ((a & ~b) | (~(a ^ b) & no_borrow)) & 0x80808080;
    let swapped = (a ^ b) & ((at_least >> 7) * 0xff);
    return (b ^ swapped) - (a ^ swapped);
}

fn bytes_dot(a: u32, b: u32, sum: u32) -> u32 { return sum + dot4U8Packed(a, b); }
fn bytes_distance(a: u32, b: u32) -> u32 { return dot4U8Packed(bytes_difference(a, b), 0x01010101u); }

// Adds the products of two halves with the low two of four bytes.
fn halves_dot_low(halves: u32, bytes: u32, sum: u32) -> u32 {
    return sum + half_of(halves, 0) * byte_of(bytes, 0) + half_of(halves, 1) * byte_of(bytes, 1);
}

fn low_halves(a: u32, b: u32) -> u32 { return insertBits(a, b, 16, 16); }
fn high_halves(a: u32, b: u32) -> u32 { return (a >> 16) | (b & 0xffff0000); }

// The high halves decide which whole word is less.
fn halves_min(a: u32, b: u32) -> u32 { return min(a & 0xffff, b & 0xffff) | (min(a, b) & 0xffff0000); }
