//! Kernels of the Fourier transform, and of what is done with spectra.

/// The complex values that a group of [`DftLines`] holds with `half_tile`: 16 KiB.
pub const HALF_TILE_POINTS: usize = 2048;
/// The largest prime factor that [`DftLines`] takes.
pub const MAX_PRIME: usize = 127;
/// The pairs of outputs that a thread sums in the stage of a prime over 13.
pub const PRIME_PAIRS: usize = 4;
/// The most radices that the length of one tile's lines has.
pub const MAX_STAGES: usize = 8;

/// What [`DftLines`] does to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineMode {
    /// A complex transform.
    Complex,
    /// From real values, taken in pairs, to their half spectrum.
    FromReal,
    /// The reverse of that.
    ToReal,
    /// A transform, a product and a second transform.
    Filter,
}

crate::spec::kernels! {
    family dft;

    /// Transforms lines of any stride in group memory. With `primes`, the length may have factors
    /// over 5.
    DftLines = dft_lines {
        group: [256, 1],
        reads: [src, turns, places, before, middle, after],
        writes: [dst],
        constants: [mode, primes, half_tile] in [
            [0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0], [0, 1, 0], [1, 1, 0], [2, 1, 0],
            [0, 0, 1], [1, 0, 1], [2, 0, 1], [3, 0, 1],
        ],
        params: {
            length: u32, stage_count: u32, stages: [u32; MAX_STAGES], pairs_start: u32,
            lanes_log: u32, threads_log: u32, swizzle: u32,
            across: u32, parts_across: u32, parts: u32, done: u32,
            src_points: u32, src_lines: u32, src_strides: [u32; 2], conjugate_src: u32,
            has_before: u32, middle_strides: [u32; 2], has_after: u32, after_strides: [u32; 2],
            dst_points: u32, dst_strides: [u32; 2], scale: [f32; 2],
        },
    }

    /// Pads, crops, rolls and scales real or complex values, in 4 rows a thread.
    DftRoll = dft_roll {
        group: [64, 4],
        reads: [src],
        writes: [dst],
        params: {
            src_size: [u32; 2], src_channels: u32, size: [u32; 2], channels: u32,
            shift: [u32; 2], reversed: u32, scaled_bits: u32, scale: f32,
        },
    }

    /// Makes the first columns of the symmetric spectrum that a half spectrum stands for.
    DftMirror = dft_mirror {
        group: [64, 4],
        reads: [src],
        writes: [dst],
        params: { size: [u32; 2], real_width: u32, rows: u32, scale: f32 },
    }

    /// Turns the spectra of real rows, taken in pairs, into twice their half spectra, or half spectra
    /// into the conjugates of the former. It takes 4 rows a thread.
    DftUntangle = dft_untangle {
        group: [64, 4],
        reads: [src, roots],
        writes: [dst],
        params: { pairs: u32, height: u32, inverse: u32 },
    }

    /// Multiplies spectra, in 4 rows a thread.
    SpectrumProduct = spectrum_product {
        group: [64, 4],
        reads: [first, second],
        writes: [dst],
        params: { size: [u32; 2], conjugate: u32, whiten: u32, falloff: [f32; 2] },
    }

    /// Takes the magnitude or the phase, in 4 rows a thread.
    SpectrumPolar = spectrum_polar {
        group: [64, 4],
        reads: [src],
        writes: [dst],
        params: { size: [u32; 2], phase: u32 },
    }

    /// Multiplies an image by a weight for each column and one for each row, in 4 rows a thread.
    DftWindow = dft_window {
        group: [64, 4],
        reads: [src, weights],
        writes: [dst],
        params: { size: [u32; 2] },
    }

    /// Finds the largest value of one row a group.
    RowPeaks = row_peaks {
        group: [64, 1],
        reads: [src],
        writes: [dst],
        params: { width: u32 },
    }
}
