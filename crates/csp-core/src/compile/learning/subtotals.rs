//! A long count of literals as a tree of *subtotals* (Bailleux and Boufkhad's totalizer, 2003, with integers for its nodes).
//! A learnt clause can then say "at most two of these", where it would otherwise take a clause for each way to choose them.

use std::ops::Range;

use super::encoder::Encoder;
use crate::learning::{Inequality, Lit, Side};

/// A shorter count has few ways to be met, and the tree of a longer one takes too long to keep up.
const LENGTHS: Range<usize> = 24..2000;
/// A count whose limit is nearer than this to none or to all has few ways too.
const LEAST_LEEWAY: i64 = 4;
/// The most literals that one subtotal counts itself. From 3 to 12 it matters little.
const LARGEST_LEAF: usize = 6;

impl Encoder {
    /// Whether an inequality that always holds is such a count.
    pub(super) fn is_long_count(Inequality { sides, literals, limit }: &Inequality) -> bool {
        let leeway = (*limit).min(literals.len() as i64 - limit);
        sides.is_empty()
            && LENGTHS.contains(&literals.len())
            && leeway >= LEAST_LEEWAY
            && literals.iter().all(|&(weight, _)| weight == 1)
    }

    pub(super) fn limit_by_subtotals(&mut self, Inequality { literals, limit, .. }: Inequality) {
        // A limit from above and one from below share the tree in which the first literal is positive.
        let is_negated = literals.first().is_some_and(|&(_, first)| !first.is_positive());
        let counted =
            Vec::from_iter(literals.iter().map(|&(_, lit)| if is_negated { !lit } else { lit }));
        let total = self.subtotal(&counted);
        let bound = if is_negated {
            total.at_least(counted.len() as i64 - limit)
        } else {
            total.at_most(limit)
        };
        let is_within = self.engine.trail.literal_for(bound);
        self.clause(Lit::TRUE, [is_within]);
    }

    /// An integer that equals the number of the literals that are true.
    fn subtotal(&mut self, literals: &[Lit]) -> Side {
        if let Some(&known) = self.subtotals.get(literals) {
            return known;
        }
        let total = self.engine.add_integer(&(0..=literals.len()).into());
        self.subtotals.insert(literals.to_vec(), total);

        let (halves, own) = match literals.split_at(literals.len() / 2) {
            (front, back) if literals.len() > LARGEST_LEAF => {
                (vec![self.subtotal(front), self.subtotal(back)], &[][..])
            }
            _ => (Vec::new(), literals),
        };
        // The parts less the total are at most 0, and so is the reverse. The mirror image of `x` is `-x - 1`.
        let at_most_total = Inequality {
            sides: halves.iter().chain(&[!total]).map(|&side| (1, side)).collect(),
            literals: own.iter().map(|&lit| (1, lit)).collect(),
            limit: -1,
        };
        let at_least_total = Inequality {
            sides: at_most_total.sides.iter().map(|&(_, side)| (1, !side)).collect(),
            literals: own.iter().map(|&lit| (1, !lit)).collect(),
            limit: own.len() as i64 - halves.len() as i64,
        };
        self.engine.add_sum(Lit::TRUE, at_most_total);
        self.engine.add_sum(Lit::TRUE, at_least_total);
        total
    }
}
