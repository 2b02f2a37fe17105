//! Writes text as a JSON string.

use alloc::vec::Vec;

const BLOCK: usize = 64;

pub(super) fn push_string(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    if super::scan::is_plain(text) {
        out.extend_from_slice(text.as_bytes());
    } else {
        text.bytes().for_each(|byte| match byte {
            0x08 => out.extend_from_slice(b"\\b"),
            0x0c => out.extend_from_slice(b"\\f"),
            b'\r' => out.extend_from_slice(b"\\r"),
            b'\t' => out.extend_from_slice(b"\\t"),
            _ => push_bytewise(out, &[byte]),
        });
    }
    out.push(b'"');
}

/// Of the control characters, only the newline gets its short escape here.
pub(super) fn push_long_string(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    push_escaped(out, text);
    out.push(b'"');
}

/// Appends what goes between a string's quotes.
fn push_escaped(out: &mut Vec<u8>, text: &str) {
    out.reserve(text.len() + text.len() / 4);
    let mut rest = text.as_bytes();
    #[cfg(feature = "simd")]
    {
        rest = super::vector::push_escaped(out, rest);
    }
    let mut escaped = [0; 4 * BLOCK];
    while let Some(window) = rest.first_chunk() {
        push_block(out, window, BLOCK, &mut escaped);
        rest = &rest[BLOCK..];
    }
    for last in rest.chunks(BLOCK) {
        let mut padded = [b' '; 2 * BLOCK];
        padded[..last.len()].copy_from_slice(last);
        push_block(out, &padded, last.len(), &mut escaped);
    }
}

/// Appends the first `count` bytes of the window's first block. Any others there must be spaces.
///
/// A page's result is JSON, with a quote every few bytes. An escaper that copies the runs between
/// quotes spends its time finding out how long they are. This one copies a whole block, and then, for
/// each quote, writes a backslash and a whole block again: a copy of fixed size is a few instructions.
#[inline(always)]
fn push_block(
    out: &mut Vec<u8>,
    window: &[u8; 2 * BLOCK],
    count: usize,
    escaped: &mut [u8; 4 * BLOCK],
) {
    let block = &window.as_chunks::<BLOCK>().0[0];
    // `fold`, unlike `any`, compiles to vector instructions.
    if block
        .iter()
        .fold(false, |found, byte| found | (*byte < b' '))
    {
        return push_bytewise(out, &block[..count]);
    }
    escaped[..BLOCK].copy_from_slice(block);
    let (mut marks, mut added) = (backslash_marks(block), 0);
    while marks != 0 {
        let from = marks.trailing_zeros() as usize;
        // The remainder changes nothing, but shows the compiler that no bounds check is needed.
        let to = (from + added) % (2 * BLOCK);
        escaped[to] = b'\\';
        escaped[to + 1..to + 1 + BLOCK].copy_from_slice(&window[from..from + BLOCK]);
        added += 1;
        marks &= marks - 1;
    }
    out.extend_from_slice(&escaped[..count + added]);
}

/// Bit `i` is set where byte `i` needs a backslash.
#[inline(always)]
fn backslash_marks(block: &[u8; BLOCK]) -> u64 {
    /// Multiplying by this gathers the low bits of a word's eight bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; BLOCK] =
        core::array::from_fn(|i| u8::from((block[i] == b'"') | (block[i] == b'\\')));
    let words = flags
        .as_chunks::<8>()
        .0
        .iter()
        .map(|word| u64::from_le_bytes(*word));
    words.enumerate().fold(0, |marks, (i, word)| {
        marks | (word.wrapping_mul(GATHER) >> 56) << (8 * i)
    })
}

pub(super) fn push_bytewise(out: &mut Vec<u8>, bytes: &[u8]) {
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => out.extend_from_slice(&[b'\\', byte]),
            b'\n' => out.extend_from_slice(b"\\n"),
            ..b' ' => {
                out.extend_from_slice(b"\\u00");
                out.extend_from_slice(&crate::text::hex_pair(byte));
            }
            _ => out.push(byte),
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::String;

    use super::*;

    #[test]
    fn a_string_is_spelled_as_serde_json_spells_it() {
        for character in '\0'..='ÿ' {
            for place in [0, 7, 8] {
                let (text, mut out) = (
                    alloc::format!("{}{character}", "x".repeat(place)),
                    Vec::new(),
                );
                push_string(&mut out, &text);
                assert_eq!(out, serde_json::to_vec(&text).unwrap());
            }
        }
    }

    #[test]
    fn a_long_string_reads_back_wherever_its_special_characters_fall() {
        for special in ["\"", "\\\"\"", "\u{1f}", " é"] {
            for gap in 0..=BLOCK + 1 {
                let text = ("x".repeat(gap) + special).repeat(4 * BLOCK);
                let mut out = Vec::new();
                push_long_string(&mut out, &text);
                assert_eq!(serde_json::from_slice::<String>(&out).unwrap(), text);
            }
        }
    }
}
