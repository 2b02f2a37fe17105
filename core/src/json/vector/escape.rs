//! Puts a backslash before each quote and backslash, with one shuffle for eight bytes.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

use super::BLOCK;
use crate::json::escape::push_bytewise;

/// So many blocks are gathered for one copy into the output.
const BATCH: usize = 16;
const ROOM: usize = 2 * BLOCK * BATCH;

/// Eight bytes, each after a backslash, make sixteen. Entry `marks` picks the bytes from those, and
/// the backslashes whose bit is set in `marks`.
static PICKS: [[u8; 16]; 256] = {
    let (mut table, mut marks) = ([[0; 16]; 256], 0);
    while marks < table.len() {
        let (mut from, mut to) = (0, 0);
        while from < 16 {
            if from % 2 == 1 || (marks >> (from / 2)) & 1 == 1 {
                table[marks][to] = from;
                to += 1;
            }
            from += 1;
        }
        marks += 1;
    }
    table
};

pub(super) fn push_blocks(level: Level, out: &mut Vec<u8>, blocks: &[[u8; BLOCK]]) {
    dispatch!(level, simd => push_blocks_with(simd, out, blocks));
}

#[inline(always)]
fn push_blocks_with<S: Simd>(simd: S, out: &mut Vec<u8>, blocks: &[[u8; BLOCK]]) {
    let (mut escaped, backslashes) = ([0; ROOM + BLOCK], u8x16::splat(simd, b'\\'));
    for batch in blocks.chunks(BATCH) {
        // Each `% ROOM` changes nothing, but shows the compiler that no bounds check is needed.
        let mut length = 0;
        for block in batch {
            let bytes = u8x64::from_slice(simd, block);
            let marks = (bytes.simd_eq(b'"') | bytes.simd_eq(b'\\')).to_bitmask();
            if bytes.simd_lt(b' ').any_true() {
                out.extend_from_slice(&escaped[..core::mem::take(&mut length)]);
                push_bytewise(out, block);
            } else if marks == 0 {
                bytes.store_slice(&mut escaped[length % ROOM..][..BLOCK]);
                length += BLOCK;
            } else {
                let mut marks = marks.to_le_bytes().into_iter();
                for sixteen in block.as_chunks::<16>().0 {
                    let (low, high) = backslashes.interleave(u8x16::from_slice(simd, sixteen));
                    for (doubled, marks) in [low, high].into_iter().zip(&mut marks) {
                        let picks = u8x16::from_slice(simd, &PICKS[usize::from(marks)]);
                        let picked = doubled.swizzle_dyn_within_blocks(picks);
                        picked.store_slice(&mut escaped[length % ROOM..][..16]);
                        length += 8 + marks.count_ones() as usize;
                    }
                }
            }
        }
        out.extend_from_slice(&escaped[..length]);
    }
}
