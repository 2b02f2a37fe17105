//! The blocks of a result that a page's tool gave as MCP content.

use alloc::string::String;
use alloc::vec::Vec;

use crate::json::{IntoJson, Json, JsonBuf, LongText, object};
use crate::text::is_base64;

/// The page puts this key first, so that no other result is searched for it.
const OPENING: &str = r#"{"$content":"#;

pub(super) enum Block {
    Text(String),
    /// A picture or a sound, as its JSON.
    Media(JsonBuf),
}

pub(super) fn blocks_in(result: Json<'_>) -> Option<Vec<Block>> {
    result.text().starts_with(OPENING).then_some(())?;
    let [blocks] = result.fields(["$content"]);
    Some(blocks?.elements().map(read).collect())
}

/// What clients would reject stays text.
fn read(block: Json<'_>) -> Block {
    let fields = block.fields(["type", "text", "base64", "format"]);
    let [kind, text, data, format] = fields.map(|field| field?.as_str());
    match (kind.as_deref(), text, data, format) {
        (Some("text"), Some(text), ..) => Block::Text(text.into()),
        (Some(kind @ ("image" | "audio")), _, Some(data), Some(format)) if is_base64(&data) => {
            Block::Media(
                object! { "type": kind, "mimeType": format, "data": LongText(&data) }.into_json(),
            )
        }
        _ => Block::Text(block.text().into()),
    }
}
