//! Writing files so that a failure changes nothing.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use gpumat_core::{AsHostView, HostView};

use crate::error::Cause;
use crate::temporary::{Temporary, uninterrupted};
use crate::{Error, Format, Result, images, npy, pfm};

/// Files that appear together or not at all.
///
/// Each is written under a temporary name beside its own, and [`Self::commit`] renames them all.
/// Dropping it before that deletes them, and leaves the files that were there. So does
/// [`abandon_outputs`](crate::abandon_outputs).
#[derive(Debug, Default)]
#[must_use = "nothing appears until `commit`"]
pub struct Outputs {
    staged: Vec<(Target, Temporary)>,
}

impl Outputs {
    /// No files yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an image or an array, in the format of its extension.
    pub fn write(
        &mut self,
        path: impl AsRef<Path>,
        mat: &(impl AsHostView + ?Sized),
    ) -> Result<()> {
        let path = path.as_ref();
        self.write_view(path, mat.as_host_view().map_err(Error::writing(path))?.into_dyn())
    }

    fn write_view(&mut self, path: &Path, mat: HostView<'_>) -> Result<()> {
        let format = Format::for_pixels(path, mat.pixel_type())?;
        self.write_with(path, |writer| match format {
            Format::Npy => npy::encode(writer, mat),
            Format::Pfm => pfm::encode(writer, mat),
            _ => images::encode(writer, mat, format),
        })
    }

    /// Adds a file of any kind, whose bytes `encode` writes.
    pub fn write_with(
        &mut self,
        path: impl AsRef<Path>,
        encode: impl FnOnce(&mut BufWriter<File>) -> Result<(), Cause>,
    ) -> Result<()> {
        let path = path.as_ref();
        let target = Target::new(path, self.targets())?;
        let (file, temporary) = target.temporary()?;
        let mut writer = BufWriter::new(file);
        encode(&mut writer).and_then(|()| Ok(writer.flush()?)).map_err(Error::writing(path))?;
        // Else a power cut could leave the name on an empty file, and a network's full disk go unseen.
        match writer.get_ref().sync_data() {
            // Some file systems have no such call.
            Err(cause)
                if [ErrorKind::Unsupported, ErrorKind::InvalidInput].contains(&cause.kind()) => {}
            synced => synced.map_err(Error::writing(path))?,
        }
        self.staged.push((target, temporary));
        Ok(())
    }

    /// Adds the files of `other`, which another thread may have encoded meanwhile.
    pub fn append(&mut self, other: Self) -> Result<()> {
        for (target, temporary) in other.staged {
            self.staged.push((target.apart_from(self.targets())?, temporary));
        }
        Ok(())
    }

    fn targets(&self) -> impl Iterator<Item = &Target> {
        self.staged.iter().map(|(target, _)| target)
    }

    /// Gives each file its name. If one cannot take it, those before it are undone.
    pub fn commit(self) -> Result<()> {
        uninterrupted(|| self.rename_all())
    }

    fn rename_all(self) -> Result<()> {
        let mut done = Vec::new();
        for (target, temporary) in self.staged {
            let previous = target.previous();
            if let Err(failure) = temporary.rename(&target.file) {
                done.into_iter().for_each(Target::restore);
                return Err(Error::writing(&target.name)(failure));
            }
            done.push((target, previous));
        }
        Ok(())
    }
}

/// Checks, before any work is spent, that these files can be made and that no two are the same.
/// [`Format::of`] checks an extension.
pub fn check_outputs(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let mut targets = Vec::new();
    for path in paths {
        let target = Target::new(path.as_ref(), targets.iter())?;
        target.temporary()?;
        targets.push(target);
    }
    Ok(())
}

/// Where an output goes.
#[derive(Debug)]
struct Target {
    /// As the user gave it.
    name: PathBuf,
    /// With links resolved, so that a link stays and its file is replaced.
    file: PathBuf,
    /// Of the file that is there now.
    permissions: Option<fs::Permissions>,
}

impl Target {
    fn new<'a>(name: &Path, others: impl Iterator<Item = &'a Self>) -> Result<Self> {
        Self::resolve(name).map_err(Error::writing(name))?.apart_from(others)
    }

    fn apart_from<'a>(self, mut others: impl Iterator<Item = &'a Self>) -> Result<Self> {
        if others.any(|other| other.file == self.file) {
            return Err(Error::name(&self.name, "two outputs are this same file"));
        }
        Ok(self)
    }

    fn resolve(name: &Path) -> Result<Self, Cause> {
        if name.to_string_lossy().ends_with(std::path::is_separator) {
            return Err("it is the name of a folder".into());
        }
        let (file, permissions) = match fs::metadata(name) {
            Ok(found) if found.is_dir() => return Err("it is a folder".into()),
            Ok(found) if !found.is_file() => return Err("it is not an ordinary file".into()),
            Ok(found) if found.permissions().readonly() => return Err("it is read-only".into()),
            Ok(found) => (name.canonicalize()?, Some(found.permissions())),
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause.into()),
            // A link to a file that is not there yet. A loop of links is another error than this.
            Err(_) if name.is_symlink() => {
                (Self::resolve(&name.with_file_name("").join(name.read_link()?))?.file, None)
            }
            Err(_) => {
                let folder = name.parent().filter(|folder| !folder.as_os_str().is_empty());
                let folder = folder.unwrap_or(Path::new("."));
                let missing = |_| format!("there is no folder {}", folder.display());
                let file_name = name.file_name().ok_or("it has no file name")?;
                (folder.canonicalize().map_err(missing)?.join(file_name), None)
            }
        };
        Ok(Self { name: name.into(), file, permissions })
    }

    /// An empty file with the permissions of the one it will replace, or those of any new file.
    fn temporary(&self) -> Result<(File, Temporary)> {
        let made = Temporary::beside(&self.file, |path| File::create_new(path)).and_then(|made| {
            if let Some(permissions) = &self.permissions {
                made.0.set_permissions(permissions.clone())?;
            }
            Ok(made)
        });
        made.map_err(Error::writing(&self.name))
    }

    /// A second name for the file that is there, where the file system has links.
    fn previous(&self) -> Option<Temporary> {
        Some(Temporary::beside(&self.file, |path| fs::hard_link(&self.file, path)).ok()?.1)
    }

    /// Does what it can, since the error that led here is the one to report.
    fn restore((target, previous): (Self, Option<Temporary>)) {
        match previous {
            Some(previous) => drop(previous.rename(&target.file)),
            None if target.permissions.is_none() => drop(fs::remove_file(&target.file)),
            None => {}
        }
    }
}
