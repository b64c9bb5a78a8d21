use std::path::{Path, PathBuf};

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong inside a file, before its name is attached.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a file could not be read or written. Its message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum Error {
    /// The file is missing, damaged, too large or of another kind than was asked for.
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: Cause },

    /// The file cannot be made, or its format cannot hold the data.
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: Cause },

    /// Calibration files lack a key, contradict each other, or describe no usable pair of cameras.
    #[error("cannot use the calibration {}: {cause}", listed(paths))]
    Calibration { paths: Vec<PathBuf>, cause: Cause },

    /// An output's name is wrong whatever the data: its extension is unknown, or it is given twice.
    #[error("cannot write {}: {reason}", path.display())]
    Name { path: PathBuf, reason: String },
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" + ")
}

impl Error {
    pub(crate) fn reading<C: Into<Cause>>(path: &Path) -> impl FnOnce(C) -> Self {
        move |cause| Self::Read { path: path.into(), cause: cause.into() }
    }

    pub(crate) fn writing<C: Into<Cause>>(path: &Path) -> impl FnOnce(C) -> Self {
        move |cause| Self::Write { path: path.into(), cause: cause.into() }
    }

    pub(crate) fn name(path: &Path, reason: impl Into<String>) -> Self {
        Self::Name { path: path.into(), reason: reason.into() }
    }
}
