//! What each backend calls its streams and its memory, for sharing them with other libraries.

use std::any::Any;

use crate::{BackendKind, Layout};

/// A backend's native interface.
pub trait NativeApi {
    /// The backend that it belongs to.
    const BACKEND: BackendKind;
    /// What queues work.
    type Stream: Any;
    /// What names memory.
    type Memory: Any;

    /// Folds an offset into the memory's name, if that is a pointer.
    #[doc(hidden)]
    fn locate(memory: Self::Memory, offset: usize) -> (Self::Memory, usize) {
        (memory, offset)
    }
}

/// A matrix in a backend's own terms.
#[derive(Clone, Debug)]
pub struct NativeMat<M> {
    /// A pointer to the first pixel, or the buffer that holds it.
    pub memory: M,
    /// The bytes from there to the first pixel. gpumat gives 0 with a pointer.
    pub offset: usize,
    /// The size, type and pitch.
    pub layout: Layout,
}

/// A [`NativeApi`]'s stream or memory, as it passes through the backend traits.
pub type Erased = Box<dyn Any>;

/// The value that was erased.
///
/// # Panics
/// If it is another backend's, which the check of [`NativeApi::BACKEND`] rules out.
pub fn unerase<T: Any>(erased: Erased) -> T {
    *erased.downcast().expect("the backend was checked")
}
