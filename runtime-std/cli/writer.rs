//! Replacing small text files in one step, leaving neither half of one nor a draft in the project.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Result;
use crate::files::cannot_write;

const DRAFT: &str = ".wu-mcp-draft";

/// There is one at a time for each user.
pub struct Writer {
    draft: PathBuf,
    _lock: File,
}

impl Writer {
    /// Waits for other runs of `init`. Drafts are made in `folder`.
    pub fn lock(folder: &Path) -> Result<Self> {
        let path = folder.join("lock");
        let lock = || {
            create_folder(folder, 0o700)?;
            let file = OpenOptions::new()
                .append(true)
                .read(true)
                .create(true)
                .open(&path)?;
            os::give(&path, &fs::metadata(folder)?);
            file.lock().map(|()| file)
        };
        Ok(Self {
            _lock: lock().map_err(|error| cannot_write(&path, &error))?,
            draft: folder.join(DRAFT),
        })
    }

    /// The file keeps its owner and its permissions, and a link stays a link.
    pub fn write(&self, path: &Path, text: &str) -> Result<()> {
        let write = || {
            let Ok(target) = dunce::canonicalize(path) else {
                return self.replace(path, text, 0o666, None);
            };
            let old = fs::metadata(&target)?;
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            self.replace(&target, text, 0o600, Some(old))
        };
        write().map_err(|error| cannot_write(path, &error))
    }

    /// Writes a file that only its owner can read, from its first byte on.
    pub fn write_private(&self, path: &Path, text: &str) -> Result<()> {
        (self.replace(path, text, 0o600, None)).map_err(|error| cannot_write(path, &error))
    }

    /// Makes a folder that only the owner can enter.
    pub fn create_private_folder(&self, path: &Path) -> Result<()> {
        create_folder(path, 0o700).map_err(|error| cannot_write(path, &error))
    }

    fn replace(&self, path: &Path, text: &str, mode: u32, old: Option<Metadata>) -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        let by_way_of = |draft: &Path| {
            let attempt = || {
                let mut file = os::new_file(mode).open(draft)?;
                file.write_all(text.as_bytes())?;
                file.sync_all()?;
                create_folder(folder, 0o777)?;
                os::give(draft, old.as_ref().unwrap_or(&fs::metadata(folder)?));
                if let Some(old) = &old {
                    file.set_permissions(old.permissions())?;
                }
                drop(file);
                fs::rename(draft, path)
            };
            // A run that was killed may have left one.
            let _ = fs::remove_file(draft);
            attempt().inspect_err(|_| drop(fs::remove_file(draft)))
        };
        let beside = folder.join(DRAFT);
        // On Windows a file keeps the access rules of the folder where it was made.
        if cfg!(windows) {
            create_folder(folder, 0o777)?;
            return by_way_of(&beside);
        }
        match by_way_of(&self.draft) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => by_way_of(&beside),
            outcome => outcome,
        }
    }
}

fn create_folder(path: &Path, mode: u32) -> io::Result<()> {
    match os::new_folder(mode).create(path) {
        Ok(()) => os::give(path, &fs::metadata(path.join(".."))?),
        Err(_) if path.is_dir() => {}
        Err(error) => return Err(error),
    }
    Ok(())
}

#[cfg(unix)]
mod os {
    use std::fs::{DirBuilder, Metadata, OpenOptions};
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, lchown};
    use std::path::Path;

    pub fn new_file(mode: u32) -> OpenOptions {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true).mode(mode);
        options
    }

    pub fn new_folder(mode: u32) -> DirBuilder {
        let mut builder = DirBuilder::new();
        builder.mode(mode);
        builder
    }

    /// So that what root writes for a user is that user's. Others can pass on a group at most.
    pub fn give(path: &Path, like: &Metadata) {
        let _ = lchown(path, None, Some(like.gid()));
        let _ = lchown(path, Some(like.uid()), None);
    }
}

#[cfg(not(unix))]
mod os {
    use std::fs::{DirBuilder, Metadata, OpenOptions};
    use std::path::Path;

    pub fn new_file(_mode: u32) -> OpenOptions {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        options
    }

    pub fn new_folder(_mode: u32) -> DirBuilder {
        DirBuilder::new()
    }

    pub fn give(_path: &Path, _like: &Metadata) {}
}
