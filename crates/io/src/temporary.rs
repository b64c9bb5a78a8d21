//! Temporary files, which a process can delete when it is told to end.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use parking_lot::{Mutex, RwLock};
use tempfile::Builder;

/// Every temporary file of the process.
static LIVE: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// Whatever makes or renames a file reads this, and [`abandon_outputs`] writes it.
static CHANGES: RwLock<()> = RwLock::new(());

/// Deletes the unfinished outputs of all threads, and then calls `end`, which should end the process.
///
/// Call it from the thread that waits for Ctrl-C. A commit that has begun is finished first, and no
/// thread can begin a file or a commit until `end` returns.
///
/// ```no_run
/// gpumat_io::abandon_outputs(|| std::process::exit(130))
/// ```
pub fn abandon_outputs<T>(end: impl FnOnce() -> T) -> T {
    let _alone = CHANGES.write();
    LIVE.lock().iter().for_each(|path| drop(fs::remove_file(path)));
    end()
}

/// Runs `change` wholly before [`abandon_outputs`], or wholly after.
pub(crate) fn uninterrupted<T>(change: impl FnOnce() -> T) -> T {
    let _shared = CHANGES.read_recursive();
    change()
}

/// A file that is deleted when this is dropped, unless it has been renamed.
#[derive(Debug)]
pub(crate) struct Temporary(PathBuf);

impl Temporary {
    /// Calls `make` with an unused name in the folder of `file`.
    pub(crate) fn beside<T>(
        file: &Path,
        make: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, Self)> {
        uninterrupted(|| {
            let made = Builder::new().prefix(".gpumat-").make_in(file.with_file_name(""), make)?;
            let (made, path) = made.keep()?;
            LIVE.lock().insert(path.clone());
            Ok((made, Self(path)))
        })
    }

    pub(crate) fn rename(self, file: &Path) -> io::Result<()> {
        fs::rename(&self.0, file)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
        LIVE.lock().remove(&self.0);
    }
}
