use std::fmt::Display;

use crate::stereo::PairFault;
use crate::{BackendKind, PixelType, Size};

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. A refused call has written nothing, and the device stays usable.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// An argument is outside what the operation takes.
    #[error("{operation}: {argument} is {found}, but must be {expected}")]
    Invalid { operation: &'static str, argument: &'static str, found: String, expected: String },

    /// A matrix has another size than the other arguments call for.
    #[error("{operation}: {argument} is {found}, but must be {expected}")]
    SizeMismatch { operation: &'static str, argument: &'static str, found: Size, expected: Size },

    /// A matrix has a depth or channel count that the operation does not take.
    #[error("{operation}: {argument} has type {found}, but must have {expected}")]
    TypeMismatch {
        operation: &'static str,
        argument: &'static str,
        found: PixelType,
        expected: String,
    },

    /// An argument belongs to another `Device` than the stream. Opening one GPU twice gives two
    /// devices; clone the `Device` to share it.
    #[error("{operation}: {argument} belongs to {found}, not to the stream's own {expected}")]
    WrongDevice { operation: &'static str, argument: &'static str, found: String, expected: String },

    /// A calibration is impossible, or is not for these frames.
    #[error("the calibration cannot be used: {reason}")]
    Calibration { reason: String },

    /// A stereo pair would give wrong depths.
    #[error("{fault}")]
    Pair { fault: PairFault },

    /// An allocation failed. Calls succeed again once memory has been freed.
    #[error("out of memory on {place}: could not allocate {bytes} bytes")]
    OutOfMemory { place: String, bytes: u64 },

    /// The call is right, but this device cannot do it.
    #[error("{operation}: {device} {reason}")]
    Unsupported { operation: &'static str, device: String, reason: String },

    /// A backend or device that was asked for by name is not there.
    #[error("the {backend} backend is not available: {reason}")]
    Unavailable { backend: BackendKind, reason: String },

    /// A GPU driver reported a failure, possibly of work that was queued earlier.
    #[error("the {backend} driver failed to {action}")]
    Driver {
        backend: BackendKind,
        action: &'static str,
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl Error {
    /// An [`Error::Invalid`].
    #[cold]
    pub fn invalid(
        operation: &'static str,
        argument: &'static str,
        found: impl Display,
        expected: impl Display,
    ) -> Self {
        let (found, expected) = (found.to_string(), expected.to_string());
        Self::Invalid { operation, argument, found, expected }
    }

    /// An [`Error::OutOfMemory`] for the host's memory.
    #[cold]
    #[doc(hidden)]
    pub fn out_of_host_memory(bytes: usize) -> Self {
        Self::OutOfMemory { place: "the host".into(), bytes: bytes as u64 }
    }
}
