// f16 values, as their bits.

#if NVIDIA_ARCH

DEVICE f32 from_f16(u32 bits) {
    f32 value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((u16)bits));
    return value;
}

DEVICE u32 to_f16(f32 value) {
    u16 bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

#else

DEVICE f32 from_f16(u32 bits) {
    u16 stored = bits;
    return vload_half(0, (const half*)&stored);
}

DEVICE u32 to_f16(f32 value) {
    u16 stored;
    vstore_half_rte(value, 0, (half*)&stored);
    return stored;
}

#endif
