// 64-bit integers as a low word `x` and a high word `y`, signed ones in two's complement.

alias Wide = vec2u;

fn widen(value: u32) -> Wide { return Wide(value, 0); }
fn widen_signed(value: i32) -> Wide { return Wide(u32(value), u32(value >> 31)); }

fn wide_add(a: Wide, b: Wide) -> Wide { return Wide(a.x + b.x, a.y + b.y + u32(a.x + b.x < a.x)); }
fn wide_subtract(a: Wide, b: Wide) -> Wide { return Wide(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }
fn wide_less(a: Wide, b: Wide) -> bool { return select((a.y < b.y), (a.x < b.x), a.y == b.y); }

fn wide_product(a: u32, b: u32) -> Wide {
    let lower = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
    let upper = (a & 0xffff) * (b >> 16) + (lower & 0xffff);
    return Wide(a * b, (a >> 16) * (b >> 16) + (lower >> 16) + (upper >> 16));
}

fn wide_product_signed(a: i32, b: i32) -> Wide {
    return wide_product(u32(a), u32(b)) - Wide(0, u32((a >> 31) & b) + u32((b >> 31) & a));
}

// The low 64 bits, which are the same for signed and unsigned factors.
fn wide_multiply(a: Wide, b: Wide) -> Wide { return wide_product(a.x, b.x) + Wide(0, a.x * b.y + a.y * b.x); }

fn wide_multiply_add_signed(a: i32, b: i32, sum: Wide) -> Wide { return wide_add(sum, wide_product_signed(a, b)); }

// Shifts by 0 to 63 bits.

fn wide_shift_left(a: Wide, bits: u32) -> Wide {
    let low = a.x << (bits % 32);
    return select(Wide(low, (a.y << (bits % 32)) | ((a.x >> 1) >> (31 - bits % 32))), Wide(0, low), bits >= 32);
}

fn wide_shift_right(a: Wide, bits: u32) -> Wide {
    let high = a.y >> (bits % 32);
    return select(Wide((a.x >> (bits % 32)) | ((a.y << 1) << (31 - bits % 32)), high), Wide(high, 0), bits >= 32);
}
