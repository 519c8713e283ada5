//! Gives each diagonal a bit, so that a few queens become one mask.
//!
//! A mask is two words. The first holds the signature, dealt out over its bytes so that each is
//! an index into a small table. The second holds the diagonals that only one half can reach.

use std::cmp::Reverse;

use super::columns::{self, ColumnBits};
use super::lanes::{Mask, SignatureWord};
use super::plan::{BOTTOM, Case, Symmetry, TOP};
use crate::Square;

/// A bit for each of a board's 4N − 2 diagonals.
type Diagonals = u128;

fn diagonals_through(Square { row, column }: Square, size: usize) -> [usize; 2] {
    [2 * (row + column), 2 * (size - 1 + column - row) + 1]
}

fn set_of(diagonals: impl Iterator<Item = usize>) -> Diagonals {
    diagonals.fold(0, |set, diagonal| set | 1 << diagonal)
}

fn listed(set: Diagonals) -> impl Iterator<Item = usize> {
    (0..Diagonals::BITS as usize).filter(move |diagonal| set >> diagonal & 1 == 1)
}

/// Which diagonals go in which word.
struct Needs {
    signature: Diagonals,
    /// The long diagonals, if they decide a bottom's weight. They follow the signature's bits.
    tagged: Diagonals,
    /// For each half, the other diagonals that it can reach.
    own: [Diagonals; 2],
}

impl Needs {
    fn of(case: &Case) -> Self {
        let reach = case.halves.each_ref().map(|rows| {
            let squares = rows.iter().flat_map(|&row| case.squares(row));
            set_of(squares.flat_map(|(_, square)| diagonals_through(square, case.size)))
        });
        let long = 0b11 << (2 * case.size.saturating_sub(1));
        let tagged = if case.symmetry == Symmetry::Even { long & reach[BOTTOM] } else { 0 };
        let shared = reach[TOP] & reach[BOTTOM];
        let own = reach
            .map(|of_half| set_of(listed(of_half & !shared & !tagged).take(u64::BITS as usize)));
        // Any that the widest second word has no room for do no harm in the signature.
        let signature = (reach[TOP] | reach[BOTTOM]) & !(own[TOP] | own[BOTTOM] | tagged);
        Self { signature, tagged, own }
    }
}

/// The bytes of signature that a case needs. Four means that its masks fit two 32-bit words.
pub(super) fn bytes_needed(case: &Case) -> usize {
    let needs = Needs::of(case);
    let fits_narrow_words = needs.own.iter().all(|own| own.count_ones() <= u32::BITS);
    let bytes = (needs.signature | needs.tagged).count_ones().div_ceil(8) as usize;
    bytes.max(if fits_narrow_words { 4 } else { 5 })
}

/// A row's open squares: the mask of each, by its position among the columns.
pub(super) type RowMasks<W> = Vec<Option<Mask<W>>>;

/// A diagonal that both halves can reach.
#[derive(Clone, Copy, Debug)]
struct SharedDiagonal<W> {
    bit: W,
    /// The columns in which each half can stand on it.
    crossings: [ColumnBits; 2],
}

#[derive(Debug)]
pub(super) struct Encoding<W> {
    pub(super) halves: [Vec<RowMasks<W>>; 2],
    /// The bits of a first word that are its signature. In each byte they are the lowest.
    pub(super) signature: W,
    /// The bits of a bottom's first word that tell of the long diagonals.
    pub(super) tags: W,
    shared: Vec<SharedDiagonal<W>>,
}

impl<W: SignatureWord> Encoding<W> {
    pub(super) fn new(case: &Case, bytes: usize) -> Self {
        let needs = Needs::of(case);
        let mut bit_of = [0_u128; Diagonals::BITS as usize];
        for (turn, diagonal) in listed(needs.signature).chain(listed(needs.tagged)).enumerate() {
            bit_of[diagonal] = 1 << (8 * (turn % bytes) + turn / bytes);
        }
        for (turn, diagonal) in needs.own.iter().flat_map(|&own| listed(own).enumerate()) {
            bit_of[diagonal] = 1 << (W::BITS + turn);
        }

        let mut crossings = [[0; 2]; Diagonals::BITS as usize];
        let halves = [TOP, BOTTOM].map(|half| {
            let encode = |&row| {
                let mut masks = vec![None; case.columns.len()];
                for (position, square) in case.squares(row) {
                    let [one, other] = diagonals_through(square, case.size);
                    masks[position] = Some(Mask::from_bits(bit_of[one] | bit_of[other]));
                    crossings[one][half] |= 1 << position;
                    crossings[other][half] |= 1 << position;
                }
                masks
            };
            case.halves[half].iter().map(encode).collect()
        });

        let bits = |set| W::truncate(listed(set).map(|diagonal| bit_of[diagonal]).sum());
        let shared = listed(needs.signature)
            .map(|diagonal| SharedDiagonal {
                bit: W::truncate(bit_of[diagonal]),
                crossings: crossings[diagonal],
            })
            .collect();
        Self { halves, signature: bits(needs.signature), tags: bits(needs.tagged), shared }
    }

    /// One half's rows, with only the given columns, renumbered from 0.
    pub(super) fn restricted(&self, half: usize, kept: ColumnBits) -> Vec<RowMasks<W>> {
        let restrict =
            |row: &RowMasks<W>| columns::members(kept).map(|column| row[column]).collect();
        self.halves[half].iter().map(restrict).collect()
    }

    /// The signature's bits, starting with those that a top and a bottom most likely clash on.
    #[inline(always)]
    pub(super) fn busiest_first(&self, top_columns: ColumnBits) -> Vec<W> {
        let mut ranked: Vec<_> = (self.shared.iter())
            .map(|&SharedDiagonal { bit, crossings: [top, bottom] }| {
                ((top & top_columns).count_ones() * (bottom & !top_columns).count_ones(), bit)
            })
            .collect();
        ranked.sort_unstable_by_key(|&(pairs, _)| Reverse(pairs));
        ranked.into_iter().map(|(_, bit)| bit).collect()
    }
}
