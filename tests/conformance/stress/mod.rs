//! Every operation through every stress. A new operation needs a function in `table`, and its name below.
//!
//! `cargo xtask stress` runs the tests that are ignored.

mod content;
mod endurance;
mod huge;
mod in_flight;
mod large;
mod leaks;
mod operation;
mod out_of_memory;
mod shapes;
mod table;
mod threads;
mod tiled;

use std::sync::{Mutex, MutexGuard, PoisonError};

use operation::Entry;

/// Keeps the tests that need much memory from running at once in one process.
fn one_at_a_time() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A module with a test for each of these operations.
macro_rules! tests_of {
    ($module:ident::$stress:ident, $attributes:tt, $($family:ident::$name:ident)*) => {
        mod $stress {
            $(tests_of!(@one $module::$stress, $attributes, $family::$name);)*
        }
    };
    (@one $module:ident::$stress:ident, [$(#[$attribute:meta])?], $family:ident::$name:ident) => {
        #[test]
        $(#[$attribute])?
        fn $name() {
            super::$module::$stress(super::table::$family::$name);
        }
    };
}

macro_rules! operations {
    (repeating { $($family:ident: $($name:ident),*;)* } others { $($other:ident: $($rest:ident),*;)* }) => {
        operations!(@all $($($family::$name)*)* $($($other::$rest)*)*);
        tests_of!(large::past_31_bits, [#[ignore = "it needs up to 10 GiB"]], $($($family::$name)*)*);
        tests_of!(large::past_32_bits, [#[ignore = "it needs up to 21 GiB"]], $($($family::$name)*)*);
    };
    (@all $($family:ident::$name:ident)*) => {
        static TABLE: &[(&str, Entry)] = &[$((stringify!($name), table::$family::$name)),*];
        tests_of!(shapes::packed, [], $($family::$name)*);
        tests_of!(shapes::tiny_and_awkward, [], $($family::$name)*);
        tests_of!(shapes::every_width, [], $($family::$name)*);
        tests_of!(shapes::empty, [], $($family::$name)*);
        tests_of!(in_flight::eight_threads, [], $($family::$name)*);
        tests_of!(in_flight::dropped, [], $($family::$name)*);
        tests_of!(threads::any_pool, [], $($family::$name)*);
        tests_of!(large::past_16_bits, [#[ignore = "it is slow on a software GPU"]], $($family::$name)*);
        tests_of!(large::a_million_rows, [#[ignore = "it is slow on a software GPU"]], $($family::$name)*);
    };
}

operations! {
    repeating {
        matrix: transfer, pinned_transfer, fill, fill_masked, copy, copy_masked, convert, flip,
            transpose, pad, merge, split, look_up, look_up_in_place;
        color: to_gray, convert_color, from_nv12, from_yuyv, mean_shift, network_input;
        geometry: enlarge, shrink, shrink_far, resize_floats,
            remap, remap_floats, compact_map, remap_compact, warp;
        histogram: back_project;
        dft: dft_by_rows, convolve, multiply_spectra, magnitude, phase, full_spectrum, center_spectrum;
        stereo: sgm, bm, bp, bp_of_costs, csbp;
        disparity: filter_speckles, fill_holes, weighted_median, bilateral, make_dense, valid_mask,
            keep_measured, color_disparity, disparity_to_pixels, export_disparity, reproject, depth_map;
    }
    others {
        color: network_batch;
        histogram: histogram, histogram_of_pairs;
        dft: dft, phase_correlate;
        stereo: survey_pair, pipeline;
        disparity: compact_points;
    }
}
