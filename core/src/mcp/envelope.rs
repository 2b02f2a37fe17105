//! A command's outcome as MCP's tool result.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use super::content::{self, Block};
use crate::json::{Array, Entries, IntoJson, Json, JsonBuf, LongText, Members, Scanner, object};
use crate::link::PageResult;
use crate::text::is_base64;
use crate::{CallError, Reply};

/// A tool result that borrows the page's frame.
pub(super) struct Envelope<'a> {
    pub text: Cow<'a, str>,
    pub image: Option<Image>,
    /// What the page gave as MCP content. `text` is then their texts joined, for cutting.
    pub blocks: Vec<Block>,
    /// A second text block, which says how to get the rest of a result that was cut.
    pub continuation: Option<String>,
    /// A last text block, on the call rather than its result.
    pub note: Option<String>,
    pub is_error: bool,
}

/// A picture in a [`ToolResult`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Such as `image/png`.
    pub mime_type: &'static str,
    /// Bare base64.
    pub base64: String,
}

impl<'a> Envelope<'a> {
    pub fn success(text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            text: text.into(),
            image: None,
            blocks: Vec::new(),
            continuation: None,
            note: None,
            is_error: false,
        }
    }

    pub fn failure(text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            is_error: true,
            ..Self::success(text)
        }
    }

    pub fn of_result(command: &str, result: PageResult<'a>) -> Self {
        let plain = Self {
            is_error: result.has_error,
            ..Self::success(result.json.text())
        };
        match (command == "screenshot")
            .then(|| split_image(result.json))
            .flatten()
        {
            Some((text, image)) => Self {
                text: text.into(),
                image: Some(image),
                ..plain
            },
            None => plain,
        }
    }

    /// In the agent profile a refusal is an error, and a result is never a bare array.
    pub fn for_agent(command: &str, result: PageResult<'a>) -> Self {
        let mut envelope = Self::of_result(command, result);
        envelope.is_error |= result.is_refusal;
        if result.json.is_array() {
            envelope.text = object! { "items": result.json }.into_text().into();
        } else if let Some(blocks) = content::blocks_in(result.json) {
            let texts = blocks.iter().filter_map(|block| match block {
                Block::Text(text) => Some(text.as_str()),
                Block::Media(_) => None,
            });
            envelope.text = texts.collect::<Vec<_>>().join("\n").into();
            envelope.blocks = blocks;
        }
        envelope
    }

    /// Whether it is no more than its text.
    pub fn is_bare(&self) -> bool {
        self.image.is_none() && self.note.is_none() && self.blocks.is_empty()
    }

    /// Its pictures and sounds, each as an entry of `content`.
    pub fn media(&self) -> impl Iterator<Item = JsonBuf> {
        let media = self
            .content()
            .filter(|one| !matches!(one, Content::Text(_)));
        media.map(IntoJson::into_json)
    }

    /// Those of MCP's `CallToolResult`.
    pub fn members(&self) -> impl Members {
        object! { "content": Array(self.content()), "isError": self.is_error }
    }

    fn content(&self) -> impl Iterator<Item = Content<'_>> {
        let is_text_joined = self.blocks.is_empty() || self.continuation.is_some();
        let blocks = self.blocks.iter().filter_map(move |block| match block {
            Block::Text(text) => (!is_text_joined).then_some(Content::Text(text)),
            Block::Media(json) => Some(Content::Media(json)),
        });
        let before = [
            is_text_joined.then_some(Content::Text(&self.text)),
            self.continuation.as_deref().map(Content::Text),
        ];
        let after = [
            self.image.as_ref().map(Content::Image),
            self.note.as_deref().map(Content::Text),
        ];
        (before.into_iter().flatten())
            .chain(blocks)
            .chain(after.into_iter().flatten())
    }
}

/// One entry of a result's `content`.
enum Content<'a> {
    Text(&'a str),
    Image(&'a Image),
    Media(&'a JsonBuf),
}

impl IntoJson for Content<'_> {
    fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Text(text) => object! { "type": "text", "text": LongText(text) }.write(out),
            Self::Image(Image { mime_type, base64 }) => {
                object! { "type": "image", "mimeType": *mime_type, "data": LongText(base64) }
                    .write(out);
            }
            Self::Media(json) => json.write(out),
        }
    }
}

/// The result without its `base64`, and the image. What clients would reject as one stays text.
fn split_image(result: Json<'_>) -> Option<(String, Image)> {
    let [data, format] = result.fields(["base64", "format"]);
    let data = data?.as_str()?;
    let base64 = data.split_once(";base64,").map_or(&*data, |(_, bare)| bare);
    is_base64(base64).then_some(())?;
    let format = format.and_then(Json::as_str).unwrap_or_default();
    let mime_type = match format.trim_start_matches("image/") {
        "jpeg" | "jpg" => "image/jpeg",
        "webp" => "image/webp",
        _ => "image/png",
    };
    let others = result.members().filter(|(key, _)| key != "base64");
    Some((
        Entries(others).into_text(),
        Image {
            mime_type,
            base64: base64.into(),
        },
    ))
}

/// A command's outcome as the classic profile gives it to a client, for hosts with their own MCP
/// server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "createCommandRunner")]
pub struct ToolResult {
    /// The page's result as JSON, or what went wrong.
    pub text: String,
    /// A screenshot's picture, taken out of the text.
    pub image: Option<Image>,
    /// Whether the call failed, or the result's own `error` is set.
    pub is_error: bool,
}

impl ToolResult {
    /// Wraps the outcome of `command`.
    pub fn new(command: &str, outcome: &Result<Reply, CallError>) -> Self {
        let Envelope {
            text,
            image,
            is_error,
            ..
        } = match outcome {
            Ok(reply) => {
                let result = PageResult::scan(&mut Scanner::new(reply.as_str()));
                Envelope::of_result(command, result.unwrap_or(PageResult::plain(Json::NULL)))
            }
            Err(error) => Envelope::failure(error.message()),
        };
        Self {
            text: text.into_owned(),
            image,
            is_error,
        }
    }

    /// MCP's `CallToolResult`: `{"content":[...],"isError":...}`.
    pub fn to_json(&self) -> String {
        let (image, is_error) = (self.image.clone(), self.is_error);
        let envelope = Envelope {
            image,
            is_error,
            ..Envelope::success(&*self.text)
        };
        object! { ..envelope.members() }.into_text()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn for_agent<'a>(command: &str, result: &'a str) -> Envelope<'a> {
        Envelope::for_agent(
            command,
            PageResult::scan(&mut Scanner::new(result)).unwrap(),
        )
    }

    /// Each block's text, or else its media type.
    fn blocks(envelope: &Envelope<'_>) -> Vec<String> {
        let written = object! { ..envelope.members() }.into_json();
        let [content] = written.as_json().fields(["content"]);
        let describe = |block: Json<'_>| {
            let [text, media] = block.fields(["text", "mimeType"]);
            text.or(media).and_then(Json::as_str).unwrap().into_owned()
        };
        content.unwrap().elements().map(describe).collect()
    }

    #[test]
    fn only_a_screenshot_with_real_base64_gives_an_image() {
        for (format, media) in [
            ("jpg", "image/jpeg"),
            ("image/webp", "image/webp"),
            ("x", "image/png"),
        ] {
            let result = object! { "base64": "data:;base64,AA==", "format": format }.into_text();
            let envelope = for_agent("screenshot", &result);
            assert_eq!(
                blocks(&envelope),
                [&object! { "format": format }.into_text(), media]
            );
            assert!(!envelope.is_bare() && for_agent("status", &result).is_bare());
        }
        for data in ["", "AAA", "A===", "AA A"] {
            assert!(for_agent("screenshot", &object! { "base64": data }.into_text()).is_bare());
        }
    }

    #[test]
    fn a_pages_own_blocks_stay_apart_unless_their_text_was_cut() {
        let result = r#"{"$content":[{"type":"text","text":"a"},{"type":"audio","format":"audio/wav","base64":"AAAA"},{"type":"image","format":"x","base64":"?"}]}"#;
        let (mut envelope, unfit) = (
            for_agent("a", result),
            r#"{"type":"image","format":"x","base64":"?"}"#,
        );
        assert_eq!(blocks(&envelope), ["a", "audio/wav", unfit]);
        (envelope.continuation, envelope.note) = (Some("more".into()), Some("note".into()));
        assert_eq!(
            blocks(&envelope),
            [&["a\n", unfit].concat(), "more", "audio/wav", "note"]
        );
    }

    #[test]
    fn an_agent_gets_a_refusal_as_an_error_and_an_array_in_an_object() {
        let results = [r#"{"success":false}"#, r#"{"error":"a"}"#, r#"{"error":0}"#];
        assert_eq!(
            results.map(|result| for_agent("a", result).is_error),
            [true, true, false]
        );
        assert_eq!(for_agent("a", "[1]").text, r#"{"items":[1]}"#);
    }
}
