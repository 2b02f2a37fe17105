//! JSON written from typed values, straight into the buffer that will be sent.
//!
//! serde_json would cost a large result two more passes: without `std` it cannot append to a buffer,
//! and without `unsafe` its `RawValue` checks a text again that the scanner has checked already.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::escape::{push_long_string, push_string};
use super::{Json, JsonBuf};

/// Holds most frames without growing.
const USUAL_SIZE: usize = 128;

/// Builds an [`Object`]. Its members are written in this order.
///
/// | Entry | Writes |
/// |---|---|
/// | `"name": value` | A member |
/// | `"name"?: option` | A member, unless it is `None` |
/// | `..other` | The [`Members`] of another object |
macro_rules! object {
    ($($entries:tt)*) => {
        $crate::json::Object($crate::json::members!($($entries)*))
    };
}

macro_rules! members {
    () => { () };
    (..$other:expr $(, $($rest:tt)*)?) => {
        ($other, $crate::json::members!($($($rest)*)?))
    };
    ($name:literal: $value:expr $(, $($rest:tt)*)?) => {
        $crate::json::members!($name?: Some($value) $(, $($rest)*)?)
    };
    ($name:literal?: $value:expr $(, $($rest:tt)*)?) => {(
        $crate::json::Member(concat!('"', $name, "\":"), $value),
        $crate::json::members!($($($rest)*)?),
    )};
}

pub(crate) use {members, object};

/// Something that is written as one JSON value.
pub(crate) trait IntoJson: Sized {
    fn write(self, out: &mut Vec<u8>);

    fn into_json(self) -> JsonBuf {
        JsonBuf(self.into_text())
    }

    fn into_text(self) -> String {
        self.into_text_of_size(USUAL_SIZE)
    }

    /// `size` is a guess, which spares the text from growing.
    fn into_text_of_size(self, size: usize) -> String {
        let mut out = Vec::with_capacity(size);
        self.write(&mut out);
        text_of(out)
    }
}

/// Some members of an object. Each is written with a comma after it.
pub(crate) trait Members {
    fn write_members(self, out: &mut Vec<u8>);
}

#[derive(Clone, Copy)]
pub(crate) struct Object<M>(pub M);

/// For [`object!`]. The name has its quotes and its colon.
#[derive(Clone, Copy)]
pub(crate) struct Member<T>(pub &'static str, pub Option<T>);

/// An object of the names and values that an iterator gives.
pub(crate) struct Entries<I>(pub I);

/// An array of the values that an iterator gives.
pub(crate) struct Array<I>(pub I);

/// A string that may be very long and full of quotes, such as a page's result.
pub(crate) struct LongText<'a>(pub &'a str);

/// For a member that is either `true` or absent.
pub(crate) fn flag(is_set: bool) -> Option<bool> {
    is_set.then_some(true)
}

/// A text as a JSON string, for a message that cites it.
pub(crate) fn quoted(text: &str) -> String {
    text.into_text_of_size(text.len() + 2)
}

fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).expect("only whole characters are written")
}

/// Ends a list in which each item has a comma after it.
fn close(out: &mut Vec<u8>, bracket: u8) {
    match out.last_mut() {
        Some(last @ b',') => *last = bracket,
        _ => out.push(bracket),
    }
}

impl<M: Members> IntoJson for Object<M> {
    fn write(self, out: &mut Vec<u8>) {
        out.push(b'{');
        self.0.write_members(out);
        close(out, b'}');
    }
}

impl<I> IntoJson for Entries<I>
where
    Self: Members,
{
    fn write(self, out: &mut Vec<u8>) {
        Object(self).write(out);
    }
}

impl<I: IntoIterator<Item: IntoJson>> IntoJson for Array<I> {
    fn write(self, out: &mut Vec<u8>) {
        out.push(b'[');
        for item in self.0 {
            item.write(out);
            out.push(b',');
        }
        close(out, b']');
    }
}

impl<T: IntoJson> IntoJson for Option<T> {
    fn write(self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(out),
            None => Json::NULL.write(out),
        }
    }
}

impl IntoJson for Json<'_> {
    fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.text().as_bytes());
    }

    fn into_json(self) -> JsonBuf {
        JsonBuf(self.text().into())
    }
}

impl IntoJson for JsonBuf {
    fn write(self, out: &mut Vec<u8>) {
        self.as_json().write(out);
    }
}

impl IntoJson for &JsonBuf {
    fn write(self, out: &mut Vec<u8>) {
        self.as_json().write(out);
    }
}

impl IntoJson for &str {
    fn write(self, out: &mut Vec<u8>) {
        push_string(out, self);
    }
}

impl IntoJson for String {
    fn write(self, out: &mut Vec<u8>) {
        push_string(out, &self);
    }
}

impl IntoJson for Cow<'_, str> {
    fn write(self, out: &mut Vec<u8>) {
        push_string(out, &self);
    }
}

impl IntoJson for LongText<'_> {
    fn write(self, out: &mut Vec<u8>) {
        push_long_string(out, self.0);
    }
}

impl IntoJson for serde_json::Value {
    fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.to_string().as_bytes());
    }
}

impl IntoJson for bool {
    fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(if self { b"true" } else { b"false" });
    }
}

impl IntoJson for u64 {
    fn write(mut self, out: &mut Vec<u8>) {
        let mut digits = [0; 20];
        let count = self.checked_ilog10().unwrap_or(0) as usize + 1;
        for digit in digits[..count].iter_mut().rev() {
            *digit = b'0' + (self % 10) as u8;
            self /= 10;
        }
        out.extend_from_slice(&digits[..count]);
    }
}

impl IntoJson for usize {
    fn write(self, out: &mut Vec<u8>) {
        (self as u64).write(out);
    }
}

impl IntoJson for i32 {
    fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.to_string().as_bytes());
    }
}

/// It must be finite, as every number from [`Json::as_number`] is.
impl IntoJson for f64 {
    fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.to_string().as_bytes());
    }
}

/// In whole milliseconds.
impl IntoJson for core::time::Duration {
    fn write(self, out: &mut Vec<u8>) {
        (self.as_millis().try_into().unwrap_or(u64::MAX)).write(out);
    }
}

impl Members for () {
    fn write_members(self, _: &mut Vec<u8>) {}
}

impl<A: Members, B: Members> Members for (A, B) {
    #[inline]
    fn write_members(self, out: &mut Vec<u8>) {
        self.0.write_members(out);
        self.1.write_members(out);
    }
}

impl<M: Members> Members for Option<M> {
    fn write_members(self, out: &mut Vec<u8>) {
        if let Some(members) = self {
            members.write_members(out);
        }
    }
}

impl<M: Members> Members for Object<M> {
    fn write_members(self, out: &mut Vec<u8>) {
        self.0.write_members(out);
    }
}

impl<T: IntoJson> Members for Member<T> {
    /// Inlined, the name is a copy of fixed size.
    #[inline]
    fn write_members(self, out: &mut Vec<u8>) {
        if let Some(value) = self.1 {
            out.extend_from_slice(self.0.as_bytes());
            value.write(out);
            out.push(b',');
        }
    }
}

impl<I: IntoIterator<Item = (N, T)>, N: AsRef<str>, T: IntoJson> Members for Entries<I> {
    fn write_members(self, out: &mut Vec<u8>) {
        for (name, value) in self.0 {
            push_string(out, name.as_ref());
            out.push(b':');
            value.write(out);
            out.push(b',');
        }
    }
}

/// An object's members as they are spelled; nothing for any other value.
impl Members for Json<'_> {
    fn write_members(self, out: &mut Vec<u8>) {
        let inside = (self.text().strip_prefix('{')).and_then(|text| text.strip_suffix('}'));
        if let Some(members) = inside.filter(|text| !text.trim_ascii_start().is_empty()) {
            out.extend_from_slice(members.as_bytes());
            out.push(b',');
        }
    }
}

#[cfg(test)]
mod tests {
    use core::time::Duration;

    use super::*;

    #[test]
    fn members_keep_their_order_and_absent_ones_leave_no_comma() {
        let inner = object! { "b"?: flag(true), "c"?: flag(false) };
        let written = object! { "z": "é\"", ..inner, "a": None::<bool>, "n"?: None::<bool> };
        assert_eq!(written.into_text(), r#"{"z":"é\"","b":true,"a":null}"#);
        assert_eq!(object! { "n"?: flag(false) }.into_text(), "{}");
    }

    #[test]
    fn lists_nest_and_may_be_empty() {
        let lists = [&[][..], &[false], &[true, false]].map(|list| Array(list.iter().copied()));
        assert_eq!(Array(lists).into_text(), "[[],[false],[true,false]]");
        let entries = Entries([("a\n", ","), ("b", "")]);
        assert_eq!(entries.into_text(), r#"{"a\n":",","b":""}"#);
    }

    #[test]
    fn numbers_are_written_in_full() {
        for number in [0, 9, 10, 1_234_567_890, u64::MAX] {
            assert_eq!(number.into_text(), number.to_string());
        }
        let time = Duration::from_micros(1999);
        let written = object! { "a": -32600, "b": 2.0, "c": time, "d": 7_usize };
        assert_eq!(written.into_text(), r#"{"a":-32600,"b":2,"c":1,"d":7}"#);
    }

    #[test]
    fn an_object_that_was_read_lends_its_members_as_they_are_spelled() {
        for (read, written) in [
            (r#"{"x": 1e999}"#, r#"{"a":true,"x": 1e999}"#),
            ("{ \n}", r#"{"a":true}"#),
            ("[1]", r#"{"a":true}"#),
        ] {
            let read = Json::parse(read).unwrap();
            assert_eq!(object! { "a": true, ..read }.into_text(), written);
        }
    }
}
