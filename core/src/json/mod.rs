//! JSON, read in place and written through types.
//!
//! Pages send what a tree of values cannot hold: lone surrogates, `1e400`, integers beyond 64 bits
//! and any depth. So a value is checked once, and from then on is a slice of the text it came in.

mod escape;
mod scan;
#[cfg(feature = "simd")]
mod vector;
mod write;

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;

use serde::Deserializer as _;

pub(crate) use scan::Scanner;
pub(crate) use write::{
    Array, Entries, IntoJson, LongText, Member, Members, Object, flag, members, object, quoted,
};

/// The text of one well-formed value, with no white space around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Json<'a>(&'a str);

/// A [`Json`] that owns its text. [`IntoJson::into_json`] makes one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JsonBuf(String);

impl<'a> Json<'a> {
    pub const NULL: Json<'static> = Json("null");
    pub const EMPTY_OBJECT: Json<'static> = Json("{}");
    pub const EMPTY_ARRAY: Json<'static> = Json("[]");

    pub fn parse(text: &'a str) -> Option<Self> {
        let mut scanner = Scanner::new(text);
        scanner.value().filter(|_| scanner.at_end())
    }

    pub fn text(self) -> &'a str {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    /// Whether JavaScript would take the value for true, which is how pages mean `error`.
    pub fn is_truthy(self) -> bool {
        !matches!(self.0, "null" | "false" | "\"\"") && self.as_number() != Some(0.0)
    }

    pub fn as_bool(self) -> Option<bool> {
        self.0.parse().ok()
    }

    pub fn as_number(self) -> Option<f64> {
        self.0
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
    }

    /// A whole number that is not negative, however it is spelled: `20`, `20.0` or `2e1`.
    pub fn as_unsigned(self) -> Option<u64> {
        self.0.parse().ok().or_else(|| {
            let number = self.as_number()?;
            Some(number as u64).filter(|whole| *whole as f64 == number)
        })
    }

    /// The string's characters, with U+FFFD in place of a lone surrogate.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        let inside = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if memchr::memchr(b'\\', inside.as_bytes()).is_none() {
            return Some(Cow::Borrowed(inside));
        }
        let mut decoder = serde_json::Deserializer::from_str(self.0);
        decoder.deserialize_bytes(LossyText).ok().map(Cow::Owned)
    }

    pub fn is_str(self, expected: &str) -> bool {
        self.as_str().is_some_and(|text| text == expected)
    }

    /// The named members of an object. Of two with one name the last counts, as in JavaScript.
    pub fn fields<const N: usize>(self, names: [&str; N]) -> [Option<Json<'a>>; N] {
        Scanner::new(self.0).fields(names).unwrap_or([None; N])
    }

    /// An object's members in order; nothing for any other value.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> {
        let mut scanner = Scanner::new(self.0);
        let mut more = scanner.eat(b'{');
        core::iter::from_fn(move || {
            let member = more.then(|| Some((scanner.key()?, scanner.value()?)))?;
            more = scanner.eat(b',');
            member
        })
    }

    /// An array's elements in order; nothing for any other value.
    pub fn elements(self) -> impl Iterator<Item = Json<'a>> {
        let mut scanner = Scanner::new(self.0);
        let mut more = scanner.eat(b'[');
        core::iter::from_fn(move || {
            let element = more.then(|| scanner.value())?;
            more = scanner.eat(b',');
            element
        })
    }
}

impl JsonBuf {
    pub fn as_json(&self) -> Json<'_> {
        Json(&self.0)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Asking serde_json for bytes is the one way to have it accept a lone surrogate.
struct LossyText;

impl serde::de::Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}
