//! Resizing, remapping and warping.

mod weights;

pub use weights::{Alignment, cubic_weights, fixed_weights, linear_weights, weight_bits};
