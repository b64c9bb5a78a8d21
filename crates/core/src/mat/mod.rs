//! Device matrices: an owner and two kinds of view, which all dereference to [`MatRef`].

mod borrowed;
mod handles;
mod raw;

pub use borrowed::MatRef;
pub use handles::{AsMat, AsMatMut, Mat, MatView, MatViewMut};
pub use raw::RawMat;
