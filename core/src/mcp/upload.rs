//! Gathers the files of a `wu_upload`, and sends them in pieces that fit a message.

use alloc::format;
use alloc::string::String;
use alloc::vec::{IntoIter, Vec};

use data_encoding::{BASE64, BASE64_NOPAD};

use super::params::Params;
use crate::json::{Array, IntoJson, Json, JsonBuf, LongText, object};
use crate::{CallError, ErrorKind, FileError, FileRequest};

const MOST_BYTES: usize = 8 << 20;
const MOST_FILES: usize = 100;
/// Other calls get their turn between pieces.
const LARGEST_PIECE: usize = 512 << 10;
/// All of a piece's frame but its data.
const PIECE_ENVELOPE: usize = 200;

pub(super) struct Upload {
    /// The act's parameters, but for the files.
    others: JsonBuf,
    waiting: IntoIter<Source>,
    /// What the page is told of each file that has been gathered.
    gathered: Vec<JsonBuf>,
    /// Those of the file that is being read.
    reading: Labels,
    /// All the files, end to end.
    bytes: Vec<u8>,
    sent: usize,
    /// The page's name for the pieces that it has.
    transfer: Option<u64>,
}

struct Source {
    labels: Labels,
    content: Content,
}

#[derive(Default)]
struct Labels {
    name: Option<String>,
    mime_type: Option<String>,
}

enum Content {
    Path(String),
    Bytes(Vec<u8>),
}

pub(super) enum Next {
    Read(FileRequest),
    /// The parameters of an `upload_piece`.
    Piece(JsonBuf),
    /// Those of the act itself.
    Act(JsonBuf),
}

fn refusal(message: impl Into<String>) -> CallError {
    CallError::unsent(ErrorKind::InvalidParams, message)
}

/// Takes it as people paste it: wrapped, unpadded, URL-safe, or as a `data:` URL.
fn decode(text: &str) -> Option<Vec<u8>> {
    let bare = text.split_once(";base64,").map_or(text, |(_, bare)| bare);
    let digits: Vec<u8> = (bare
        .trim_end_matches(|c: char| c == '=' || c.is_whitespace())
        .bytes())
    .filter(|byte| !byte.is_ascii_whitespace())
    .map(|byte| match byte {
        b'-' => b'+',
        b'_' => b'/',
        other => other,
    })
    .collect();
    BASE64_NOPAD.decode(&digits).ok()
}

fn source_of(file: Json<'_>) -> Result<Source, &'static str> {
    const SHAPE: &str = "must be {path}, or {name} with text or base64";
    let fields = file.fields(["path", "name", "mimeType", "text", "base64"]);
    if fields
        .iter()
        .flatten()
        .any(|value| !value.is_string() && !value.is_null())
    {
        return Err("must have strings as its values");
    }
    let [path, name, mime_type, text, base64] = fields.map(|value| value?.as_str());
    // Some models fill in every key, and leave empty those that they do not mean.
    let [path, name, mime_type] = [path.or(file.as_str()), name, mime_type]
        .map(|value| value.filter(|text| !text.trim().is_empty()));
    let is_empty_file = path.is_none() && (text.is_some() || base64.is_some());
    let [text, base64] = [text, base64].map(|value| value.filter(|text| !text.is_empty()));
    let content = match (path, text, base64) {
        (Some(path), None, None) => Content::Path(path.into()),
        _ if name.is_none() => return Err(SHAPE),
        (None, Some(text), None) => Content::Bytes(text.as_bytes().into()),
        (None, None, Some(base64)) => {
            Content::Bytes(decode(&base64).ok_or("has a `base64` that is not base64")?)
        }
        (None, None, None) if is_empty_file => Content::Bytes(Vec::new()),
        _ => return Err(SHAPE),
    };
    let labels = Labels {
        name: name.map(Into::into),
        mime_type: mime_type.map(Into::into),
    };
    Ok(Source { labels, content })
}

impl Upload {
    pub fn new(params: &Params<'_>) -> Result<Self, CallError> {
        let invalid =
            |problem: &str| refusal(format!("Invalid arguments for wu_upload: {problem}."));
        let files = params.get("files").unwrap_or(Json::NULL).elements();
        let mut sources = Vec::new();
        for (index, file) in files.take(MOST_FILES + 1).enumerate() {
            sources.push(
                source_of(file).map_err(|rule| invalid(&format!("`files[{index}]` {rule}")))?,
            );
        }
        if sources.len() > MOST_FILES {
            return Err(invalid(&format!(
                "`files` may have at most {MOST_FILES} entries"
            )));
        }
        Ok(Self {
            others: params.to_json_without(Some("files")),
            waiting: sources.into_iter(),
            gathered: Vec::new(),
            reading: Labels::default(),
            bytes: Vec::new(),
            sent: 0,
            transfer: None,
        })
    }

    pub fn next(&mut self, folder: Option<&str>, message_limit: usize) -> Result<Next, CallError> {
        while let Some(Source { labels, content }) = self.waiting.next() {
            match (content, folder) {
                (Content::Bytes(bytes), _) => self.add(labels, &bytes)?,
                (Content::Path(path), Some(folder)) => {
                    self.reading = labels;
                    let room = MOST_BYTES - self.bytes.len();
                    return Ok(Next::Read(FileRequest {
                        folder: folder.into(),
                        path,
                        room,
                    }));
                }
                (Content::Path(_), None) => {
                    return Err(refusal(
                        "The relay reads no files. Set WU_MCP_FILES in its settings to the folder that it \
                         may upload from, or give the file as {name} with text or base64.",
                    ));
                }
            }
        }
        let (transfer, at) = (self.transfer, self.sent);
        if at == self.bytes.len() {
            let files = Array(&self.gathered);
            let params = object! { ..self.others.as_json(), "files": files, "$transfer": transfer };
            return Ok(Next::Act(params.into_json()));
        }
        let size = (message_limit.min(LARGEST_PIECE) - PIECE_ENVELOPE) / 4 * 3;
        self.sent = self.bytes.len().min(at + size);
        let data = BASE64.encode(&self.bytes[at..self.sent]);
        let params = object! { "transfer": transfer, "at": at, "data": LongText(&data) };
        Ok(Next::Piece(params.into_json()))
    }

    pub fn name_transfer(&mut self, transfer: u64) {
        self.transfer = Some(transfer);
    }

    pub fn take_file(
        &mut self,
        request: &FileRequest,
        content: Result<Vec<u8>, FileError>,
    ) -> Result<(), CallError> {
        let bytes = content.map_err(|error| refusal(request.explain(&error)))?;
        let mut labels = core::mem::take(&mut self.reading);
        labels.name.get_or_insert_with(|| request.name().into());
        self.add(labels, &bytes)
    }

    fn add(&mut self, labels: Labels, bytes: &[u8]) -> Result<(), CallError> {
        if self.bytes.len() + bytes.len() > MOST_BYTES {
            let message = "The files come to more than 8 MiB, the most for one wu_upload. Give fewer or smaller ones.";
            return Err(CallError::unsent(ErrorKind::TooLarge, message));
        }
        self.bytes.extend_from_slice(bytes);
        let file =
            object! { "name"?: labels.name, "mimeType"?: labels.mime_type, "size": bytes.len() };
        self.gathered.push(file.into_json());
        Ok(())
    }
}
