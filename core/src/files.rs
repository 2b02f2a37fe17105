//! Which files `wu_upload` may read. The loop does the reading.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::json::quoted;
use crate::text::prefix;

/// A file that [`Task::Read`](crate::Task::Read) asks for.
///
/// Join [`path`](Self::path) to [`folder`](Self::folder), resolve the links in both, and let
/// [`admit`](Self::admit) judge the two. Then open the names that it gives, from the folder down and
/// following no link, or one that is swapped in after the check would lead outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRequest {
    pub(crate) folder: String,
    pub(crate) path: String,
    pub(crate) room: usize,
}

/// Why a file was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileError {
    /// It is not below the folder.
    Outside,
    /// Its name, or that of a folder on the way, starts with a dot.
    Hidden,
    /// It is a folder, a pipe, a device or the like.
    NotPlain,
    /// The system refused, in these words.
    Unreadable(String),
}

impl FileRequest {
    /// The value of `WU_MCP_FILES`.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// As the client wrote it: absolute, or starting at the folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// How many bytes to read at most. That is one more than will be accepted.
    pub fn read_limit(&self) -> u64 {
        self.room as u64 + 1
    }

    /// Takes the components of the two resolved paths, and gives those of the file below the folder.
    pub fn admit<'a>(
        &self,
        folder: &[&'a [u8]],
        file: &'a [&'a [u8]],
    ) -> Result<&'a [&'a [u8]], FileError> {
        match file.strip_prefix(folder) {
            None => Err(FileError::Outside),
            Some([]) => Err(FileError::NotPlain),
            Some(names) if names.iter().any(|name| name.starts_with(b".")) => {
                Err(FileError::Hidden)
            }
            Some(names) => Ok(names),
        }
    }

    /// The last name as it was written, which is what a person who picked the file would see.
    pub(crate) fn name(&self) -> &str {
        // Outside Windows, a backslash is a letter like any other.
        let is_unix = self.folder.starts_with('/');
        let mut names = self.path.rsplit(|c| c == '/' || c == '\\' && !is_unix);
        (names.find(|name| !matches!(*name, "" | "."))).unwrap_or_default()
    }

    pub(crate) fn explain(&self, error: &FileError) -> String {
        let why = match error {
            // Whether a file exists elsewhere is not the client's to learn.
            FileError::Unreadable(why) if !self.is_written_outside() => {
                &format!("{}. A relative path starts at", prefix(why, 200))
            }
            FileError::Outside | FileError::Unreadable(_) => "it is outside",
            FileError::Hidden => "it, or a folder on its way, is hidden. Use a copy elsewhere in",
            FileError::NotPlain => "it is not a plain file. Name one in",
        };
        let (path, folder) = (quoted(prefix(&self.path, 300)), quoted(&self.folder));
        format!("Cannot upload {path}: {why} WU_MCP_FILES, {folder}.")
    }

    fn is_written_outside(&self) -> bool {
        let folder: Vec<&str> = names_in(&self.folder).collect();
        let is_absolute = self.path.starts_with(['/', '\\']) || self.path.get(1..2) == Some(":");
        let mut names = if is_absolute {
            Vec::new()
        } else {
            folder.clone()
        };
        for name in names_in(&self.path) {
            match name {
                ".." => _ = names.pop(),
                _ => names.push(name),
            }
        }
        !names.starts_with(&folder)
    }
}

fn names_in(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\'])
        .filter(|name| !matches!(*name, "" | "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_file_below_the_folder_with_no_hidden_name_is_admitted() {
        let request = FileRequest {
            folder: "/app".into(),
            path: "a/b".into(),
            room: 7,
        };
        assert_eq!(
            (request.folder(), request.path(), request.read_limit()),
            ("/app", "a/b", 8)
        );
        let verdict = |path: &str| {
            let names: Vec<&[u8]> = path.split('/').map(str::as_bytes).collect();
            request
                .admit(&[b"app"], &names)
                .map(|below| below.join(&b'/'))
        };
        assert_eq!(verdict("app/a/b"), Ok(b"a/b".into()));
        assert_eq!(verdict("apple/a"), Err(FileError::Outside));
        assert_eq!(verdict("app"), Err(FileError::NotPlain));
        assert_eq!(verdict("app/.git/a"), Err(FileError::Hidden));
    }
}
