//! What the conformance suite shares: the device under test, random and guarded matrices, real data,
//! and oracles that are written plainly from the definitions.

pub mod oracle;

mod data;
mod device;
mod guarded;
#[cfg(doctest)]
mod manual;
mod own_process;
mod random;

pub use data::data_folder;
pub use device::{device, keep_busy, open_device, stream};
pub use guarded::{Guarded, assert_refused, assert_same};
pub use own_process::in_own_process;
pub use random::{AWKWARD_SIZES, check_property, noise, noise_of_type, widths_and_offsets};
