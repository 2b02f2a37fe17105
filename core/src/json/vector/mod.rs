//! Short cuts for long texts, with the widest vector instructions that the processor has.
//!
//! Checking and escaping stay two passes. As one they take the same time, and a result that is cut,
//! or passed to a peer, needs only the first.

mod check;
mod escape;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

use fearless_simd::Level;

const BLOCK: usize = 64;

/// Below this, setting up costs more than it saves.
const FEWEST_BYTES: usize = 4 * BLOCK;

/// The length and the depth of the value that `bytes` starts with, where a short cut finds them.
#[inline]
pub(super) fn measure(bytes: &[u8]) -> Option<(usize, usize)> {
    let is_worthwhile = bytes.len() >= FEWEST_BYTES && matches!(bytes[0], b'{' | b'[');
    is_worthwhile.then(|| check::measure(Level::new(), bytes))?
}

/// Escapes the most of a long text, and gives what is left of it.
pub(super) fn push_escaped<'a>(out: &mut Vec<u8>, bytes: &'a [u8]) -> &'a [u8] {
    if bytes.len() < FEWEST_BYTES {
        return bytes;
    }
    let (blocks, rest) = bytes.as_chunks();
    escape::push_blocks(Level::new(), out, blocks);
    rest
}
