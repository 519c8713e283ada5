//! Turns a block of words into a line for each of their bits.

use fearless_simd::prelude::*;

use super::lanes::{self, Lanes, MOST_LANES};

/// A bit for each word of a block.
pub(super) type BitLine<S> = <S as Simd>::u64s;

pub(super) const LINES: usize = u32::BITS as usize;

/// Transposes as many words as a line has bits.
///
/// Each 32-bit lane of their vectors is a square of bits, in which ever smaller squares are swapped
/// across the diagonal. That is done down to bytes and then within them, a few lines at a time, so
/// that those stay in registers.
#[inline(always)]
pub(super) fn into_lines<S: Simd>(simd: S, words: &[u32], lines: &mut [BitLine<S>; LINES]) {
    for first in 0..8 {
        let mut four = [BitLine::<S>::splat(simd, 0); 4];
        for (byte, line) in four.iter_mut().enumerate() {
            *line = lanes::load(simd, words, (first + 8 * byte) * Lanes::<u32, S>::LEN).bitcast();
        }
        swap_squares::<S, 4, 2, 16>(&mut four);
        swap_squares::<S, 4, 1, 8>(&mut four);
        for (byte, line) in four.into_iter().enumerate() {
            lines[first + 8 * byte] = line;
        }
    }
    for lines in lines.as_chunks_mut::<8>().0 {
        let mut eight = *lines;
        swap_squares::<S, 8, 4, 4>(&mut eight);
        swap_squares::<S, 8, 2, 2>(&mut eight);
        swap_squares::<S, 8, 1, 1>(&mut eight);
        *lines = eight;
    }
}

/// Pairs the lines that are `APART`, and swaps the upper's high runs of `SIDE` bits with the
/// lower's low ones.
#[inline(always)]
fn swap_squares<S: Simd, const LEN: usize, const APART: usize, const SIDE: u32>(
    lines: &mut [BitLine<S>; LEN],
) {
    let low_runs = u64::MAX / ((1 << SIDE) + 1);
    for pair in 0..LEN / 2 {
        let upper = pair + pair / APART * APART;
        let lower = upper + APART;
        let differing = ((lines[upper] >> SIDE) ^ lines[lower]) & low_runs;
        lines[upper] ^= differing << SIDE;
        lines[lower] ^= differing;
    }
}

/// Where the first `count` words are in each line. Transposing deals them out to the lanes in turn.
#[inline(always)]
pub(super) fn first_places<S: Simd>(simd: S, count: usize) -> BitLine<S> {
    let lanes = Lanes::<u32, S>::LEN;
    let mut words = [0; MOST_LANES];
    for (lane, word) in words[..lanes].iter_mut().enumerate() {
        *word = ((1_u64 << ((count + lanes - 1 - lane) / lanes)) - 1) as u32;
    }
    lanes::load::<u32, S>(simd, &words, 0).bitcast()
}
