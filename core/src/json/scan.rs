//! Checks JSON's grammar in one pass, without recursion. Fuzzed against serde_json.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::Json;

/// A position in a text. After a method has returned `None`, the text is not what was asked for.
pub(crate) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    deepest: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            deepest: 0,
        }
    }

    /// The deepest nesting within any one value read so far.
    pub fn deepest(&self) -> usize {
        self.deepest
    }

    pub fn at_end(&mut self) -> bool {
        self.peek().is_none()
    }

    pub fn peek(&mut self) -> Option<u8> {
        self.at = space_end(self.text.as_bytes(), self.at);
        self.text.as_bytes().get(self.at).copied()
    }

    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// A member's name and its colon.
    #[inline(always)]
    pub(super) fn key(&mut self) -> Option<Cow<'a, str>> {
        let bytes = self.text.as_bytes();
        let start = word_end(bytes, space_end(bytes, self.at), b"\"")?;
        let plain_end = plain_end(bytes, start);
        let (name, end) = match word_end(bytes, plain_end, b"\"") {
            Some(end) => (Cow::Borrowed(self.text.get(start..plain_end)?), end),
            None => {
                let end = string_end(bytes, plain_end)?;
                (Json(self.text.get(start - 1..end)?).as_str()?, end)
            }
        };
        self.at = word_end(bytes, space_end(bytes, end), b":")?;
        Some(name)
    }

    /// Reads an object. `member` reads each value, so it can look inside one in the same pass.
    pub fn object(
        &mut self,
        mut member: impl FnMut(&str, &mut Self) -> Option<()>,
    ) -> Option<Json<'a>> {
        self.eat(b'{').then_some(())?;
        let start = self.at - 1;
        let mut open = !self.eat(b'}');
        while open {
            member(&self.key()?, self)?;
            open = self.eat(b',');
            (open || self.eat(b'}')).then_some(())?;
        }
        self.text.get(start..self.at).map(Json)
    }

    /// Reads an object, and keeps the named members.
    pub fn fields<const N: usize>(&mut self, names: [&str; N]) -> Option<[Option<Json<'a>>; N]> {
        let mut found = [None; N];
        self.pick(&names, &mut found).map(|_| found)
    }

    /// Reads an object, and puts each named member in its place in `found`.
    pub fn pick(&mut self, names: &[&str], found: &mut [Option<Json<'a>>]) -> Option<Json<'a>> {
        self.object(|key, scanner| {
            let value = scanner.value()?;
            if let Some((_, slot)) = names
                .iter()
                .zip(&mut *found)
                .find(|(name, _)| **name == key)
            {
                *slot = Some(value);
            }
            Some(())
        })
    }

    pub fn value(&mut self) -> Option<Json<'a>> {
        #[cfg(feature = "simd")]
        if let Some((length, depth)) = super::vector::measure(&self.text.as_bytes()[self.at..]) {
            self.deepest = self.deepest.max(depth);
            self.at += length;
            return self.text.get(self.at - length..self.at).map(Json);
        }
        self.value_bytewise()
    }

    pub(super) fn value_bytewise(&mut self) -> Option<Json<'a>> {
        let bytes = self.text.as_bytes();
        let start = space_end(bytes, self.at);
        let mut at = start;
        let mut nesting = Nesting::default();
        loop {
            at = match *bytes.get(at)? {
                b'"' => string_end(bytes, at + 1)?,
                open @ (b'{' | b'[') => {
                    let is_object = open == b'{';
                    at = space_end(bytes, at + 1);
                    if *bytes.get(at)? != if is_object { b'}' } else { b']' } {
                        nesting.open(is_object);
                        self.deepest = self.deepest.max(nesting.depth);
                        at = if is_object { key_end(bytes, at)? } else { at };
                        continue;
                    }
                    at + 1
                }
                _ => scalar_end(bytes, at)?,
            };
            at = loop {
                if nesting.depth == 0 {
                    self.at = at;
                    return self.text.get(start..at).map(Json);
                }
                match (*bytes.get(at)?, nesting.in_object()) {
                    (b',', true) => break key_end(bytes, space_end(bytes, at + 1))?,
                    (b',', false) => break space_end(bytes, at + 1),
                    (b'}', true) | (b']', false) => nesting.close(),
                    (byte, _) if is_space(byte) => {}
                    _ => return None,
                }
                at += 1;
            };
        }
    }
}

/// One bit for each open container; only depths beyond 64 allocate.
#[derive(Default)]
pub(super) struct Nesting {
    pub depth: usize,
    inner: u64,
    outer: Vec<u64>,
}

impl Nesting {
    #[inline]
    pub fn open(&mut self, is_object: bool) {
        if self.depth > 0 && self.depth.is_multiple_of(64) {
            self.outer.push(self.inner);
        }
        self.inner = self.inner << 1 | u64::from(is_object);
        self.depth += 1;
    }

    #[inline]
    pub fn close(&mut self) {
        self.depth -= 1;
        self.inner >>= 1;
        if self.depth.is_multiple_of(64) {
            self.inner = self.outer.pop().unwrap_or(0);
        }
    }

    #[inline]
    pub fn in_object(&self) -> bool {
        self.inner & 1 == 1
    }
}

#[inline]
fn is_space(byte: u8) -> bool {
    byte <= b' ' && matches!(byte, b' ' | b'\n' | b'\r' | b'\t')
}

#[inline]
fn space_end(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|byte| is_space(*byte)) {
        at += 1;
    }
    at
}

/// From a member's name to the start of its value.
#[inline(always)]
fn key_end(bytes: &[u8], at: usize) -> Option<usize> {
    let at = string_end(bytes, word_end(bytes, at, b"\"")?)?;
    let at = word_end(bytes, space_end(bytes, at), b":")?;
    Some(space_end(bytes, at))
}

#[inline]
fn word_end<const N: usize>(bytes: &[u8], at: usize, word: &[u8; N]) -> Option<usize> {
    (bytes.get(at..at + N)? == word).then_some(at + N)
}

/// From within a string to just after the closing one.
#[inline(always)]
fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = plain_end(bytes, at);
        match *bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at = escape_end(bytes, at + 1)?,
            ..b' ' => return None,
            _ => at += 1,
        }
    }
}

/// Whether the text can stand between quotes as it is.
pub(super) fn is_plain(text: &str) -> bool {
    let (words, rest) = text.as_bytes().as_chunks();
    let last = (rest.iter()).fold(u64::from_le_bytes([b' '; 8]), |word, byte| {
        word << 8 | u64::from(*byte)
    });
    special_marks(last) == 0
        && words
            .iter()
            .all(|word| special_marks(u64::from_le_bytes(*word)) == 0)
}

/// Skips a string's ordinary bytes, eight at a time. It may stop early in the text's last seven.
#[inline(always)]
fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let marks = special_marks(u64::from_le_bytes(*word));
        if marks != 0 {
            return at + marks.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at
}

/// The lowest set bit lies in the first byte that is a quote, a backslash or a control character.
#[inline]
fn special_marks(word: u64) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    (below(word, b' ') | equal(b'"') | equal(b'\\')) & (ONES << 7)
}

pub(super) fn escape_end(bytes: &[u8], at: usize) -> Option<usize> {
    match *bytes.get(at)? {
        b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Some(at + 1),
        b'u' => bytes
            .get(at + 1..at + 5)?
            .iter()
            .all(u8::is_ascii_hexdigit)
            .then_some(at + 5),
        _ => None,
    }
}

/// A number, `true`, `false` or `null`.
#[inline(always)]
pub(super) fn scalar_end(bytes: &[u8], at: usize) -> Option<usize> {
    match *bytes.get(at)? {
        b't' => word_end(bytes, at, b"true"),
        b'f' => word_end(bytes, at, b"false"),
        b'n' => word_end(bytes, at, b"null"),
        _ => number_end(bytes, at),
    }
}

#[inline(always)]
fn number_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    at = word_end(bytes, at, b"-").unwrap_or(at);
    at = word_end(bytes, at, b"0").or_else(|| digits_end(bytes, at))?;
    if bytes.get(at) == Some(&b'.') {
        at = digits_end(bytes, at + 1)?;
    }
    if matches!(bytes.get(at), Some(b'e' | b'E')) {
        let signed = matches!(bytes.get(at + 1), Some(b'+' | b'-'));
        at = digits_end(bytes, at + 1 + usize::from(signed))?;
    }
    Some(at)
}

#[inline]
fn digits_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    while bytes.get(at).is_some_and(u8::is_ascii_digit) {
        at += 1;
    }
    (at > start).then_some(at)
}
