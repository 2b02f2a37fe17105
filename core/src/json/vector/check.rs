//! Checks an object or an array 64 bytes at a time, if it is spelled as `JSON.stringify` spells it.
//!
//! Each kind of byte becomes a mask, with a bit for each byte of the block. Nearly all of the grammar
//! says what may follow what, which is a shift and a comparison of masks. Only brackets, escapes,
//! numbers and words are visited one by one.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use super::BLOCK;
use crate::json::scan::{Nesting, escape_end, scalar_end};

/// The length and the depth of the container that `bytes` starts with. `None` is no verdict: white
/// space gives it too.
pub(super) fn measure(level: Level, bytes: &[u8]) -> Option<(usize, usize)> {
    dispatch!(level, simd => measure_with(simd, bytes))
}

#[inline(always)]
fn measure_with<S: Simd>(simd: S, bytes: &[u8]) -> Option<(usize, usize)> {
    let mut check = Check::default();
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    let mut last = [b' '; BLOCK];
    for index in 0..=blocks.len() {
        let block = blocks.get(index).unwrap_or_else(|| {
            last[..rest.len()].copy_from_slice(rest);
            &last
        });
        let start = index * BLOCK;
        let used = check.block(Kinds::of(simd, block), block, &bytes[start..])?;
        if check.nesting.depth == 0 {
            return Some((start + used.count_ones() as usize, check.deepest));
        }
    }
    None
}

/// Where a block has each kind of byte, inside strings too.
struct Kinds {
    quote: u64,
    backslash: u64,
    control: u64,
    open: u64,
    close: u64,
    comma: u64,
    colon: u64,
}

impl Kinds {
    #[inline(always)]
    fn of<S: Simd>(simd: S, block: &[u8; BLOCK]) -> Self {
        let bytes = u8x64::from_slice(simd, block);
        // A square bracket differs from its curly one in this bit alone.
        let curly = bytes | 0x20;
        Self {
            quote: bytes.simd_eq(b'"').to_bitmask(),
            backslash: bytes.simd_eq(b'\\').to_bitmask(),
            control: bytes.simd_lt(b' ').to_bitmask(),
            open: curly.simd_eq(b'{').to_bitmask(),
            close: curly.simd_eq(b'}').to_bitmask(),
            comma: bytes.simd_eq(b',').to_bitmask(),
            colon: bytes.simd_eq(b':').to_bitmask(),
        }
    }
}

/// What one block leaves for the next.
#[derive(Default)]
struct Check {
    nesting: Nesting,
    deepest: usize,
    is_escaping: bool,
    in_string: bool,
    in_key: bool,
    open: Follower,
    separator: Follower,
    key_lead: Follower,
    key_end: Follower,
    value_end: Follower,
    scalar: Follower,
}

impl Check {
    /// Gives the bytes of the block that belong to the container. `text` starts where `block` does.
    #[inline(always)]
    fn block(&mut self, kinds: Kinds, block: &[u8; BLOCK], text: &[u8]) -> Option<u64> {
        let (escaped, bad_escapes) = self.escapes(kinds.backslash, text);
        let quotes = kinds.quote & !escaped;
        // From each opening quote to just before the closing one.
        let strings = running_parity(quotes) ^ all_if(self.in_string);
        self.in_string = strings >> 63 == 1;
        let bare = !(strings | quotes);
        let [open, close, comma, colon] =
            [kinds.open, kinds.close, kinds.comma, kinds.colon].map(|kind| kind & bare);

        let after_open = self.open.of(open);
        let (used, in_object) = self.brackets(open | close, after_open, block)?;

        let key_places = self.key_lead.of((open | comma) & in_object);
        // Adding a string's first bit carries along the string, and sets its closing quote's.
        let key_starts = (key_places & strings) | u64::from(self.in_key);
        let sum;
        (sum, self.in_key) = strings.overflowing_add(key_starts);
        let key_ends = sum & !strings;
        let value_ends = (quotes & !strings & !key_ends) | close;

        let faults = kinds.control
            | bad_escapes
            | (key_places & !(quotes | close))
            | (self.key_end.of(key_ends) ^ colon)
            | (self.separator.of(comma | colon) & (comma | close))
            | (after_open & comma)
            | (self.value_end.of(value_ends) & !(comma | close));
        (faults & used == 0).then_some(())?;

        let scalars = bare & !(open | close | comma | colon);
        for at in places(scalars & !self.scalar.of(scalars) & used) {
            matches!(text.get(scalar_end(text, at)?)?, b',' | b']' | b'}').then_some(())?;
        }
        Some(used)
    }

    /// The bytes that a backslash escapes, and the backslashes that start no valid escape.
    #[inline(always)]
    fn escapes(&mut self, backslashes: u64, text: &[u8]) -> (u64, u64) {
        let (mut escaped, mut invalid) = (u64::from(self.is_escaping), 0);
        self.is_escaping = false;
        for at in places(backslashes) {
            if escaped >> at & 1 == 0 {
                escaped |= 2 << at;
                invalid |= u64::from(escape_end(text, at + 1).is_none()) << at;
                self.is_escaping = at == BLOCK - 1;
            }
        }
        (escaped, invalid)
    }

    /// Pairs the brackets. Gives the bytes up to the container's end, and those directly in an object.
    #[inline(always)]
    fn brackets(
        &mut self,
        brackets: u64,
        after_open: u64,
        block: &[u8; BLOCK],
    ) -> Option<(u64, u64)> {
        let mut in_object = all_if(self.nesting.in_object());
        for at in places(brackets) {
            let (is_curly, was_in_object) = (block[at] & 0x20 != 0, self.nesting.in_object());
            if block[at] | 0x20 == b'{' {
                self.nesting.open(is_curly);
            } else {
                (is_curly == was_in_object).then_some(())?;
                // As for the scanner, an empty container adds no depth.
                if after_open >> at & 1 == 0 {
                    self.deepest = self.deepest.max(self.nesting.depth);
                }
                self.nesting.close();
                if self.nesting.depth == 0 {
                    return Some((u64::MAX >> (63 - at), in_object));
                }
            }
            in_object ^= all_if(self.nesting.in_object() != was_in_object) << at;
        }
        Some((u64::MAX, in_object))
    }
}

/// Moves a mask on by one byte, from block to block.
#[derive(Default)]
struct Follower(u64);

impl Follower {
    #[inline(always)]
    fn of(&mut self, mask: u64) -> u64 {
        mask << 1 | core::mem::replace(&mut self.0, mask) >> 63
    }
}

/// Each bit says whether an odd number of bits is set up to it.
#[inline(always)]
fn running_parity(mask: u64) -> u64 {
    [1, 2, 4, 8, 16, 32]
        .iter()
        .fold(mask, |mask, shift| mask ^ mask << shift)
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

#[inline(always)]
fn places(mut mask: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let at = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(at)
    })
}
