//! Reads the files that the relay asks for.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use wu_mcp_core::{FileError, FileRequest};

pub(crate) fn read(request: &FileRequest) -> Result<Vec<u8>, FileError> {
    let unreadable = |error: io::Error| FileError::Unreadable(error.to_string());
    let folder = fs::canonicalize(request.folder()).map_err(unreadable)?;
    let path =
        fs::canonicalize(Path::new(request.folder()).join(request.path())).map_err(unreadable)?;
    let [folder_names, names] = [&folder, &path]
        .map(|path| Vec::from_iter(path.iter().map(|name| name.as_encoded_bytes())));
    let below = request.admit(&folder_names, &names)?;
    // Merely opening a device can do something.
    let demand_plain =
        |metadata: io::Result<fs::Metadata>| match metadata.map_err(unreadable)?.is_file() {
            true => Ok(()),
            false => Err(FileError::NotPlain),
        };
    demand_plain(fs::metadata(&path))?;
    let file = open_without_links(&folder, below).map_err(unreadable)?;
    demand_plain(file.metadata())?;
    let mut bytes = Vec::new();
    file.take(request.read_limit())
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    Ok(bytes)
}

#[cfg(unix)]
fn open_without_links(folder: &Path, names: &[&[u8]]) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags, openat};
    // Without NONBLOCK, a pipe that is swapped in would hold this thread for ever.
    let flags =
        OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    names.iter().try_fold(File::open(folder)?, |parent, name| {
        Ok(openat(parent, *name, flags, Mode::empty())?.into())
    })
}

/// Each folder on the way is held open, which keeps it from being replaced.
#[cfg(windows)]
fn open_without_links(folder: &Path, names: &[&[u8]]) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FOLDERS_TOO_AND_NO_LINKS: u32 = 0x0200_0000 | 0x0020_0000;
    const SHARE_ALL_BUT_DELETE: u32 = 1 | 2;
    let mut options = File::options();
    options
        .read(true)
        .share_mode(SHARE_ALL_BUT_DELETE)
        .custom_flags(FOLDERS_TOO_AND_NO_LINKS);
    let (mut path, mut held) = (folder.to_owned(), Vec::new());
    for name in names {
        path.push(str::from_utf8(name).map_err(io::Error::other)?);
        let file = options.open(&path)?;
        if file.metadata()?.is_symlink() {
            return Err(io::Error::other("it has become a link"));
        }
        held.push(file);
    }
    held.pop().ok_or(io::ErrorKind::NotFound.into())
}
