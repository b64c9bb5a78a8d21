// What every kernel can use. xtask puts it after the declarations that it generates: `Params`,
// `GROUP_WIDTH`, `GROUP_HEIGHT`, the constants, and the views of each buffer.

@group(0) @binding(0) var<uniform> p: Params;

var<private> THREAD_INDEX: u32;
var<private> GROUP_X: u32;
var<private> GROUP_Y: u32;
var<private> SUBGROUP_SIZE: u32;

#define THREAD_X (THREAD_INDEX % GROUP_WIDTH)
#define THREAD_Y (THREAD_INDEX / GROUP_WIDTH)
#define GLOBAL_X (GROUP_X * GROUP_WIDTH + THREAD_X)
#define GLOBAL_Y (GROUP_Y * GROUP_HEIGHT + THREAD_Y)

// The group is one row, because drivers may cut other shapes into subgroups by tiles.
@compute @workgroup_size(GROUP_WIDTH * GROUP_HEIGHT) fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
#if SUBGROUPS
    @builtin(subgroup_size) size: u32,
#endif
) {
#if SUBGROUPS
    SUBGROUP_SIZE = size;
#endif
    THREAD_INDEX = thread;
    GROUP_X = p.first_group.x + group.x;
    GROUP_Y = p.first_group.y + group.y;
    KERNEL_NAME();
}

#define NO_UNROLL
#define group_barrier workgroupBarrier
#define popcount countOneBits
#define clz countLeadingZeros
#define as_float(bits) bitcast<f32>(u32(bits))
#define as_uint(value) bitcast<u32>(value)

// An address is a count of bytes from the start of its buffer.
#define START(B) p.B##_offset
#define PITCH(B) p.B##_pitch
#define ROW(B, y) (START(B) + u32(y) * PITCH(B))

// Loads and stores of one value, whose address is a multiple of its size.

fn load_u32<B>(at: u32) -> u32 {
#if B##_words_bound
    return B##_words[at / 4];
#else
    return atomicLoad(&B##_atomics[at / 4]);
#endif
}

fn store_u32<B>(at: u32, value: u32) {
#if B##_words_bound
    B##_words[at / 4] = value;
#else
    atomicStore(&B##_atomics[at / 4], value);
#endif
}

fn load_u8<B>(at: u32) -> u32 { return (load_u32<B>(at) >> (8 * (at % 4))) & 0xff; }
fn load_u16<B>(at: u32) -> u32 { return (load_u32<B>(at) >> (8 * (at & 2))) & 0xffff; }
fn load_i16<B>(at: u32) -> i32 { return signed_half(load_u32<B>(at) >> (8 * (at & 2))); }
fn load_i32<B>(at: u32) -> i32 { return i32(load_u32<B>(at)); }
fn load_f32<B>(at: u32) -> f32 { return as_float(load_u32<B>(at)); }

// C's casts to i8 and to i16.
fn signed_byte(bits: u32) -> i32 { return i32(bits << 24) >> 24; }
fn signed_half(bits: u32) -> i32 { return i32(bits << 16) >> 16; }

// Replaces some bits of the word that holds `at`. Its other bits may be another thread's.
fn store_bits<B>(at: u32, mask: u32, value: u32) {
    atomicAnd(&B##_atomics[at / 4], value | ~mask);
    atomicOr(&B##_atomics[at / 4], value & mask);
}

fn store_u8<B>(at: u32, value: u32) { store_bits<B>(at, 0xffu << (8 * (at % 4)), value << (8 * (at % 4))); }
fn store_u16<B>(at: u32, value: u32) { store_bits<B>(at, 0xffffu << (8 * (at & 2)), value << (8 * (at & 2))); }
fn store_i16<B>(at: u32, value: i32) { store_u16<B>(at, u32(value)); }
fn store_i32<B>(at: u32, value: i32) { store_u32<B>(at, u32(value)); }
fn store_f32<B>(at: u32, value: f32) { store_u32<B>(at, as_uint(value)); }

// A buffer as one flat array of words.
fn word_at<B>(index: u32) -> u32 { return load_u32<B>(START(B) + 4 * index); }
fn set_word_at<B>(index: u32, value: u32) { store_u32<B>(START(B) + 4 * index, value); }

// Each gives what the word held before.
fn atomic_load<B>(at: u32) -> u32 { return atomicLoad(&B##_atomics[at / 4]); }
fn atomic_add<B>(at: u32, value: u32) -> u32 { return atomicAdd(&B##_atomics[at / 4], value); }
fn atomic_min<B>(at: u32, value: u32) -> u32 { return atomicMin(&B##_atomics[at / 4], value); }

// Drivers fuse and reorder float arithmetic, but not across a zero that they cannot see.
fn rounded(value: f32) -> f32 { return as_float(as_uint(value) | p.zero); }
fn multiply_then_add(a: f32, b: f32, c: f32) -> f32 { return rounded(rounded(a * b) + c); }

// Drivers may assume that floats are finite, so these look at the bits.
fn is_nan(value: f32) -> bool { return (as_uint(value) & 0x7fffffff) > 0x7f800000; }
fn is_finite(value: f32) -> bool { return (as_uint(value) & 0x7fffffff) < 0x7f800000; }
