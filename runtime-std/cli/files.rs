//! Reading small text files.

use std::fs;
use std::io;
use std::path::Path;

use crate::Result;

/// The file's text, or `None` where there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    let name = path.display();
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(format!(
            "{name} is not UTF-8 text. Save it as UTF-8 and try again."
        )),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(format!("cannot read {name}: {error}"))
        }
        Err(_) if path.is_symlink() => Err(format!(
            "{name} is a link to a file that does not exist. Repair or remove the link."
        )),
        Err(_) => Ok(None),
    }
}

pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Whether other users may read the file. On Windows the profile folder's own rules apply.
pub fn is_open_to_others(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|_metadata| {
        #[cfg(unix)]
        return std::os::unix::fs::MetadataExt::mode(&_metadata) & 0o077 != 0;
        #[cfg(not(unix))]
        false
    })
}

/// Whether two files belong to different users.
pub fn have_other_owners(_one: &Path, _other: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let owner = |path| fs::metadata(path).map(|metadata| metadata.uid()).ok();
        owner(_one) != owner(_other)
    }
    #[cfg(not(unix))]
    false
}

/// The path as text, since it goes into JSON and TOML.
pub fn as_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        format!(
            "the path {} is not valid Unicode, which configuration files need. Rename it.",
            path.display()
        )
    })
}

pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}
