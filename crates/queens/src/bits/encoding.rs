//! Gives each diagonal a bit, so that a few queens become one mask.
//!
//! A mask's first bits are its signature. The rest, which may run on into a second word, are the
//! diagonals that only one half can reach.

use super::columns::{self, ColumnBits};
use super::lanes::{Mask, Word};
use super::layout;
use super::plan::{BOTTOM, Case, Symmetry, TOP};
use crate::Square;

/// A bit for each of a board's 4N − 2 diagonals.
type Diagonals = u128;

/// The rising diagonals are numbered from 0, and the falling ones from here.
const FALLING: usize = 64;

fn diagonals_through(Square { row, column }: Square, size: usize) -> [usize; 2] {
    [row + column, FALLING + size - 1 + column - row]
}

fn set_of(diagonals: impl Iterator<Item = usize>) -> Diagonals {
    diagonals.fold(0, |set, diagonal| set | 1 << diagonal)
}

fn listed(set: Diagonals) -> impl Iterator<Item = usize> {
    (0..Diagonals::BITS as usize).filter(move |diagonal| set >> diagonal & 1 == 1)
}

/// The first bits are given out as queries will need them, so that few have to be moved.
fn bit_at(turn: usize) -> u128 {
    if turn < u32::BITS as usize { layout::place(turn).into() } else { 1 << turn }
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
        let long = (1 | 1 << FALLING) << case.size.saturating_sub(1);
        let tagged = if case.symmetry == Symmetry::Even { long & reach[BOTTOM] } else { 0 };
        let signature = reach[TOP] & reach[BOTTOM];
        Self { signature, tagged, own: reach.map(|of_half| of_half & !signature & !tagged) }
    }
}

/// The words that hold a mask, from the quickest to the roomiest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MaskShape {
    /// Two of 32 bits.
    Narrow,
    /// One of 64 bits.
    Single,
    /// Two of 64 bits, which hold any board within the limit.
    Wide,
}

impl MaskShape {
    pub(super) fn of(case: &Case) -> Self {
        let Needs { signature, tagged, own } = Needs::of(case);
        let in_first_word = (signature | tagged).count_ones();
        if in_first_word + own[TOP].count_ones().max(own[BOTTOM].count_ones()) > u64::BITS {
            Self::Wide
        } else if in_first_word > u32::BITS {
            Self::Single
        } else {
            Self::Narrow
        }
    }
}

/// A row's squares, by their position among the columns.
#[derive(Debug)]
pub(super) struct RowMasks<W, const WORDS: usize> {
    pub(super) open: ColumnBits,
    pub(super) masks: Vec<Mask<W, WORDS>>,
}

impl<W: Copy, const WORDS: usize> RowMasks<W, WORDS> {
    pub(super) fn open_masks(&self) -> impl Iterator<Item = Mask<W, WORDS>> {
        columns::members(self.open).map(|column| self.masks[column])
    }
}

/// A diagonal that both halves can reach, and the columns in which each can stand on it.
#[derive(Clone, Copy, Debug)]
struct SharedDiagonal<W> {
    bit: W,
    top: ColumnBits,
    bottom: ColumnBits,
}

#[derive(Debug)]
pub(super) struct Encoding<W, const WORDS: usize> {
    pub(super) halves: [Vec<RowMasks<W, WORDS>>; 2],
    /// The bits of a bottom's first word that tell of the long diagonals.
    pub(super) tags: W,
    shared: Vec<SharedDiagonal<W>>,
}

impl<W: Word, const WORDS: usize> Encoding<W, WORDS> {
    pub(super) fn new(case: &Case) -> Self {
        let needs = Needs::of(case);
        let mut bit_of = [0_u128; Diagonals::BITS as usize];
        for own in needs.own {
            let diagonals = listed(needs.signature).chain(listed(needs.tagged)).chain(listed(own));
            for (turn, diagonal) in diagonals.enumerate() {
                bit_of[diagonal] = bit_at(turn);
            }
        }

        let mut crossings = [[0; 2]; Diagonals::BITS as usize];
        let halves = [TOP, BOTTOM].map(|half| {
            let encode = |&row| {
                let mut masks = vec![[W::default(); WORDS]; case.columns.len()];
                for (position, square) in case.squares(row) {
                    let [one, other] = diagonals_through(square, case.size);
                    let bits = bit_of[one] | bit_of[other];
                    masks[position] =
                        std::array::from_fn(|word| W::truncate(bits >> (word * W::BITS)));
                    crossings[one][half] |= 1 << position;
                    crossings[other][half] |= 1 << position;
                }
                RowMasks { open: row.open, masks }
            };
            case.halves[half].iter().map(encode).collect()
        });

        let tags = W::truncate(listed(needs.tagged).map(|diagonal| bit_of[diagonal]).sum());
        let shared = listed(needs.signature).map(|diagonal| {
            let [top, bottom] = crossings[diagonal];
            SharedDiagonal { bit: W::truncate(bit_of[diagonal]), top, bottom }
        });
        Self { halves, tags, shared: shared.collect() }
    }

    /// One half's rows, with only the given columns, renumbered from 0.
    pub(super) fn restricted(&self, half: usize, kept: ColumnBits) -> Vec<RowMasks<W, WORDS>> {
        let restrict = |row: &RowMasks<W, WORDS>| RowMasks {
            open: (columns::members(kept).enumerate())
                .map(|(position, column)| (row.open >> column & 1) << position)
                .sum(),
            masks: columns::members(kept).map(|column| row.masks[column]).collect(),
        };
        self.halves[half].iter().map(restrict).collect()
    }

    /// The bits that a top on these columns and a bottom on the others can clash on.
    #[inline(always)]
    pub(super) fn contested(&self, top_columns: ColumnBits) -> W {
        let mut contested = W::default();
        for &SharedDiagonal { bit, top, bottom } in &self.shared {
            let can_clash = (top & top_columns).min(bottom & !top_columns) != 0;
            contested |= if can_clash { bit } else { W::default() };
        }
        contested
    }

    /// Each of the [`contested`](Self::contested) bits, starting with the likeliest to clash.
    #[inline(always)]
    pub(super) fn busiest_first(&self, top_columns: ColumnBits) -> Vec<W> {
        // A diagonal's index is kept below its clashes, since plain numbers sort quickest.
        let mut ranks = Vec::with_capacity(self.shared.len());
        for (index, &SharedDiagonal { top, bottom, .. }) in (0..).zip(&self.shared) {
            let clashes = (top & top_columns).count_ones() * (bottom & !top_columns).count_ones();
            if clashes > 0 {
                ranks.push(clashes * u64::BITS + index);
            }
        }
        ranks.sort_unstable();
        ranks.into_iter().rev().map(|rank| self.shared[(rank % u64::BITS) as usize].bit).collect()
    }
}
