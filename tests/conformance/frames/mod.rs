//! The operations on frames of any colour format, and mean shift.

mod convert;
mod mean_shift;
mod network;
mod sample;
