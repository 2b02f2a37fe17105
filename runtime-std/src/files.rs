//! Reads the files that the relay asks for.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use wu_mcp_core::{FileError, FileRequest};

use crate::os::open_without_links;

/// Does a [`Task::Read`](wu_mcp_core::Task::Read), for a loop of your own. It blocks.
pub fn read_file(request: &FileRequest) -> Result<Vec<u8>, FileError> {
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
