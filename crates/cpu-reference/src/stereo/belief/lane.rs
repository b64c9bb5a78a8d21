//! The integers that costs and messages are held in.

use bytemuck::Pod;

/// Rows are padded to a multiple of this many lanes.
pub const TILE: usize = 32;

pub trait Lane: Pod + Ord + Into<u32> + Send + Sync {
    const ZERO: Self;
    const MAX: Self;

    /// A value that fits.
    fn narrow(value: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($type:ty),*) => {$(
        impl Lane for $type {
            const ZERO: Self = 0;
            const MAX: Self = <$type>::MAX;

            #[inline(always)]
            fn narrow(value: u32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
        }
    )*};
}
lanes!(u8, u16, u32);

/// Puts the lanes of a row's even and odd columns in the order of the columns.
#[inline(always)]
pub fn interleave<T: Lane>(columns: &mut [T], even: &[T], odd: &[T]) {
    for (pair, (&even, &odd)) in columns.as_chunks_mut().0.iter_mut().zip(even.iter().zip(odd)) {
        *pair = [even, odd];
    }
}

/// Notes `label` in each lane where `beliefs` is less than all before.
#[inline(always)]
pub fn keep_best<T: Lane>(
    least: &mut [T],
    winners: &mut [u16],
    beliefs: &[T],
    labels: impl Iterator<Item = u16>,
) {
    for ((least, winner), (&belief, label)) in
        least.iter_mut().zip(winners).zip(beliefs.iter().zip(labels))
    {
        *winner = if belief < *least { label } else { *winner };
        *least = belief.min(*least);
    }
}

/// A cost plus the four messages.
#[inline(always)]
pub fn sum_beliefs<T: Lane>(beliefs: &mut [T], costs: &[T], received: [&[T]; 4]) {
    let lanes = beliefs.len();
    let ([a, b, c, d], costs) = (received, &costs[..lanes]);
    let (a, b, c, d) = (&a[..lanes], &b[..lanes], &c[..lanes], &d[..lanes]);
    for i in 0..lanes {
        beliefs[i] = costs[i].plus(a[i]).plus(b[i]).plus(c[i]).plus(d[i]);
    }
}
