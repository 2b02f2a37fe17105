//! What a page says of a direct call.

use alloc::string::String;
use core::fmt;

/// A page's result, as the well-formed JSON that the page wrote; `null` if it gave none.
///
/// It is text because a page can send what a tree of values cannot hold, such as a string cut in
/// the middle of an emoji. A result such as `{"success":false}` or `{"error":"..."}` is still a
/// reply: see [`ToolResult`](crate::ToolResult) for how MCP clients are told of those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply(pub(crate) String);

impl Reply {
    /// The JSON text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Reads the JSON into a type.
    pub fn parse<'a, T: serde::Deserialize<'a>>(&'a self) -> Result<T, serde_json::Error> {
        serde_json::from_str(&self.0)
    }
}

impl From<Reply> for String {
    fn from(reply: Reply) -> Self {
        reply.0
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A page's report on how far a direct call has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CallProgress {
    /// How much is done, in the page's own unit.
    pub done: f64,
    /// How much there is in all, where the page knows.
    pub total: Option<f64>,
    /// The page's words, cut to 1,000 characters.
    pub message: Option<String>,
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;
    use crate::ToolResult;

    #[test]
    fn a_reply_is_its_text_and_can_be_read_or_wrapped() {
        let reply = Reply("[7]".into());
        assert_eq!(reply.parse::<[u8; 1]>().unwrap(), [7]);
        assert_eq!([reply.to_string(), reply.clone().into()], ["[7]"; 2]);
        assert_eq!(
            ToolResult::new("status", &Ok(reply)).to_json(),
            r#"{"content":[{"type":"text","text":"[7]"}],"isError":false}"#
        );
    }
}
