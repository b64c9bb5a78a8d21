//! Stores that go past the processor's caches. A device is slow to read lines that a core still holds.
#![allow(unsafe_code, reason = "it is SIMD code")]

/// Fills each row from the start of its source.
pub(crate) fn copy_rows<'a>(rows: impl Iterator<Item = (&'a mut [u8], &'a [u8])>, uncached: bool) {
    #[cfg(target_arch = "x86_64")]
    if uncached {
        return stream_rows(rows);
    }
    let _ = uncached;
    rows.for_each(|(to, from)| to.copy_from_slice(&from[..to.len()]));
}

#[cfg(target_arch = "x86_64")]
fn stream_rows<'a>(rows: impl Iterator<Item = (&'a mut [u8], &'a [u8])>) {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};

    use bytemuck::{Pod, Zeroable};

    #[derive(Clone, Copy, Pod, Zeroable)]
    #[repr(C, align(64))]
    struct CacheLine([__m128i; 4]);

    for (to, from) in rows {
        let (head, lines, tail) = bytemuck::pod_align_to_mut::<u8, CacheLine>(to);
        let (from_head, from) = from.split_at(head.len());
        let (from_lines, from_tail) = from.split_at(size_of_val(lines));
        head.copy_from_slice(from_head);
        for (line, bytes) in lines.iter_mut().zip(from_lines.as_chunks::<64>().0) {
            for (to, vector) in line.0.iter_mut().zip(bytemuck::cast::<_, [__m128i; 4]>(*bytes)) {
                // SAFETY: every x86-64 has SSE2, and nothing uses the line until the fence below.
                unsafe { _mm_stream_si128(to, vector) };
            }
        }
        tail.copy_from_slice(&from_tail[..tail.len()]);
    }
    // SAFETY: every x86-64 has SSE.
    unsafe { _mm_sfence() };
}
