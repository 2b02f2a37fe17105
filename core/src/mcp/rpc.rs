//! JSON-RPC's envelope.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::json::{Array, IntoJson, Json, JsonBuf, Scanner, object};
use crate::text::prefix;

/// For an id or a progress token, which are kept while a call is in flight.
const LONGEST_ID: usize = 1024;
const DEEPEST_NESTING: usize = 512;

pub(super) enum Message<'a> {
    Request {
        id: Json<'a>,
        method: Cow<'a, str>,
        params: Json<'a>,
    },
    Notification {
        method: Cow<'a, str>,
        params: Json<'a>,
    },
    /// With the id to answer, where there is a usable one.
    Faulty(Option<Json<'a>>, RpcError),
    /// A response, or a notification that is faulty. Neither is ever answered.
    Ignored,
}

pub(super) struct RpcError {
    code: i32,
    message: String,
    data: Option<JsonBuf>,
}

impl RpcError {
    fn new(code: i32, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            data: None,
        }
    }

    pub fn parse(what: &str) -> Self {
        Self::new(
            -32700,
            format!("Parse error: the line is not valid {what}. Send one JSON message a line."),
        )
    }

    pub fn invalid_request(problem: &str) -> Self {
        Self::new(-32600, format!("Invalid request: {problem}."))
    }

    pub fn unknown_method(method: &str) -> Self {
        Self::new(-32601, format!("Method not found: {}", prefix(method, 100)))
    }

    pub fn invalid_params(problem: &str) -> Self {
        Self::new(-32602, format!("Invalid params: {problem}."))
    }

    pub fn unknown_tool(name: &str) -> Self {
        Self::new(
            -32602,
            format!(
                "Unknown tool: {}. tools/list gives the tools.",
                prefix(name, 100)
            ),
        )
    }

    pub fn internal(problem: &str) -> Self {
        Self::new(-32603, problem)
    }

    pub fn unknown_revision(requested: &str, supported: &str) -> Self {
        let data = object! { "supported": Array([supported]), "requested": prefix(requested, 100) };
        Self {
            data: Some(data.into_json()),
            ..Self::new(-32022, "Unsupported protocol version")
        }
    }
}

impl IntoJson for &RpcError {
    fn write(self, out: &mut Vec<u8>) {
        object! { "code": self.code, "message": &*self.message, "data"?: self.data.as_ref() }
            .write(out);
    }
}

impl<'a> Message<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut scanner = Scanner::new(text);
        let fields = scanner.fields(["jsonrpc", "id", "method", "params", "result", "error"]);
        let Some([version, id, method, params, result, error]) =
            fields.filter(|_| scanner.at_end())
        else {
            return Self::Faulty(
                None,
                match Json::parse(text) {
                    Some(_) => RpcError::invalid_request("a message must be a JSON object"),
                    None => RpcError::parse("JSON"),
                },
            );
        };
        if method.is_none() && (result.is_some() || error.is_some()) {
            return Self::Ignored;
        }
        let usable_id = id.filter(|id| is_id(*id));
        let invalid = |problem| Self::Faulty(usable_id, RpcError::invalid_request(problem));
        let Some(method) = method.and_then(Json::as_str) else {
            return invalid("method must be a string");
        };
        let params = params
            .filter(|params| !params.is_null())
            .unwrap_or(Json::EMPTY_OBJECT);
        let is_v2 = version.is_some_and(|version| version.is_str("2.0"));
        match (id, usable_id) {
            (None, _) if is_v2 => Self::Notification { method, params },
            (None, _) => Self::Ignored,
            (_, None) => invalid("id must be an integer, or a string of at most 1024 bytes"),
            _ if !is_v2 => invalid(r#"jsonrpc must be "2.0""#),
            _ if scanner.deepest() > DEEPEST_NESTING => invalid("it is nested more than 512 deep"),
            _ if !params.is_object() => Self::Faulty(
                usable_id,
                RpcError::invalid_params("params must be an object"),
            ),
            (_, Some(id)) => Self::Request { id, method, params },
        }
    }
}

/// The id of a message that was cut short, if it came before the cut.
pub(super) fn id_in_head(head: &[u8]) -> Option<Json<'_>> {
    let mut found = [None];
    Scanner::new(head.utf8_chunks().next()?.valid()).pick(&["id"], &mut found);
    // A number at the very end may have lost digits.
    found[0].filter(|id| is_id(*id) && !head.ends_with(id.text().as_bytes()))
}

pub(super) fn is_id(value: Json<'_>) -> bool {
    let digits = value.text().trim_start_matches('-');
    let is_integer = || {
        digits.bytes().all(|byte| byte.is_ascii_digit())
            || Json::parse(digits).and_then(Json::as_unsigned).is_some()
    };
    value.text().len() <= LONGEST_ID + 2 && (value.is_string() || is_integer())
}

/// Whether `written`, an id as its request spelled it, is the id that `named` spells.
pub(super) fn is_same_id(written: Json<'_>, named: Json<'_>) -> bool {
    if written.text() == named.text() {
        return true;
    }
    let is_escaped = |id: Json<'_>| id.text().contains('\\');
    (is_escaped(written) || is_escaped(named))
        && written.as_str().is_some_and(|id| named.is_str(&id))
}
