use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use fearless_simd::Level;

use super::{BLOCK, check, escape};
use crate::json::Scanner;
use crate::json::escape::push_bytewise;

const PIECES: [&str; 14] = [
    "{", "}", "[", "]", ",", ":", "\"a\"", "\"", "\\", "1", "-", "true", " ", "\n",
];

fn levels() -> [Level; 2] {
    [Level::new(), Level::baseline()]
}

/// The short cut may decline a text with white space, and must otherwise say what the scanner says.
fn assert_agrees(text: &str) -> bool {
    let mut scanner = Scanner::new(text);
    let scanned = scanner.value_bytewise().map(|json| json.text());
    let expected = scanned.map(|json| (json.len(), scanner.deepest()));
    for level in levels() {
        let measured = check::measure(level, text.as_bytes());
        let may_decline = scanned.is_some_and(|json| json.contains([' ', '\n']));
        assert!(
            measured == expected || (may_decline && measured.is_none()),
            "{text}: {measured:?}, not {expected:?}"
        );
    }
    expected.is_some()
}

/// `value` as an element that starts at byte `place`.
fn placed(value: &str, place: usize) -> String {
    format!("[\"{}\",{value}]", "x".repeat(place - 4))
}

#[test]
fn every_short_row_of_tokens_gets_the_scanners_verdict() {
    let mut valid = 0;
    for mut number in 0..PIECES.len().pow(5) {
        let place = BLOCK - number % 5;
        let row = [(); 5].map(|()| {
            let piece = PIECES[number % PIECES.len()];
            number /= PIECES.len();
            piece
        });
        valid += usize::from(assert_agrees(&placed(&row.concat(), place)));
    }
    assert!(valid > 1_000);
}

#[test]
fn any_one_change_to_a_document_gets_the_scanners_verdict_wherever_a_block_ends() {
    let document =
        r#"{"a\\":[{},[[]],-1.5e+3,0,null,"\"\u00e9é{,"],"":{"b":false,"c":{"d":"e"}},"f":"\n"}"#;
    for place in 4..4 + BLOCK {
        assert!(assert_agrees(&placed(document, place)));
        for (at, character) in document.char_indices() {
            let (before, from) = document.split_at(at);
            for piece in PIECES.iter().chain(&[""]) {
                for after in [from, &from[character.len_utf8()..]] {
                    assert_agrees(&placed(&[before, piece, after].concat(), place));
                }
            }
        }
    }
}

#[test]
fn keys_strings_numbers_and_nests_may_span_many_blocks() {
    for count in 0..4 * BLOCK {
        let (word, digits) = (r#"x\\\""#.repeat(count), "1".repeat(count + 1));
        let (opens, closes) = (r#"[{"a":"#.repeat(count), "}]".repeat(count));
        let text = format!(r#"{{"{word}":"{word}","n":{opens}{digits}{closes}}}"#);
        assert!(assert_agrees(&format!("{text}\u{1}]\\x")));
        assert!(!assert_agrees(&text[..text.len() - 1]));
        assert!(!assert_agrees(&text.replacen("\":\"", "\",\"", 1)));
    }
}

#[test]
fn blocks_are_escaped_as_their_bytes_are() {
    let every_mark = (0..=255_u8).flat_map(|marks| {
        (0..8).map(move |bit| [b'a' + bit, b'"'][usize::from((marks >> bit) & 1)])
    });
    let text: Vec<u8> = every_mark
        .chain([b'\\'; 40 * BLOCK])
        .chain([b'x'; 40 * BLOCK])
        .chain((0..=255).cycle().take(40 * BLOCK))
        .collect();
    let mut expected = Vec::new();
    push_bytewise(&mut expected, &text);
    for level in levels() {
        let mut out = Vec::new();
        escape::push_blocks(level, &mut out, text.as_chunks().0);
        assert_eq!(out, expected);
    }
}
