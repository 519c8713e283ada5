//! Lowers what is said of literals.

use smallvec::SmallVec;

use super::{LONGEST, Lowering, PIECE, Wanted, opposite, stated};
use crate::constraints::{Clause, Literal, Parity};
use crate::store::IntVar;

impl Lowering<'_> {
    pub(super) fn conjunction(&mut self, literals: Vec<IntVar>, wanted: Wanted) -> IntVar {
        1 - self.clause(literals.into_iter().map(|it| 1 - it).collect(), opposite(wanted))
    }

    pub(super) fn clause(&mut self, mut literals: Vec<IntVar>, wanted: Wanted) -> IntVar {
        literals.retain(|it| !it.is_constant() || it.offset() == 1);
        while literals.len() > LONGEST && self.merger.is_none() {
            literals =
                literals.chunks(PIECE).map(|piece| self.clause(piece.to_vec(), None)).collect();
        }
        match literals[..] {
            [] => return self.known(false, wanted),
            [only] => return self.literal(only, wanted),
            _ if literals.iter().any(|it| it.is_constant()) => return self.known(true, wanted),
            _ => {}
        }
        let truth = self.truth(wanted);
        if self.merger.is_none() {
            return self.post(Clause { literals: literals.into(), truth }, truth);
        }
        literals.iter().for_each(|&literal| self.merge_clause([1 - literal, truth], 1.into()));
        self.merge_clause(literals.into_iter().chain([1 - truth]), truth);
        truth
    }

    /// Requires one of the literals, in a tuned engine.
    fn merge_clause(&mut self, literals: impl IntoIterator<Item = IntVar>, result: IntVar) {
        let mut clause: SmallVec<[Literal; 8]> = literals.into_iter().map(Literal::of).collect();
        clause.sort_unstable();
        clause.dedup();
        clause.retain(|literal| *literal != Literal::FALSE);
        if clause.contains(&Literal::TRUE) || clause.windows(2).any(|it| it[0] == !it[1]) {
            return;
        }
        let source = self.source(result);
        self.merger.iter_mut().for_each(|merger| merger.add_clause(&clause, source));
    }

    /// An odd number of the literals are true.
    pub(super) fn parity(&mut self, mut literals: Vec<IntVar>, wanted: Wanted) -> IntVar {
        while literals.len() > LONGEST {
            literals = literals.chunks(PIECE).map(|it| self.parity(it.to_vec(), None)).collect();
        }
        let truth = self.truth(wanted);
        literals.push(truth);
        if self.merger.is_none() || literals.len() > 3 {
            return self.post(Parity(literals.into()), truth);
        }
        // A clause against each assignment with an odd number true.
        for odd in (0..1_u32 << literals.len()).filter(|it| it.count_ones() % 2 == 1) {
            let differs = |(&literal, at): (&IntVar, u32)| {
                if odd >> at & 1 == 1 { 1 - literal } else { literal }
            };
            self.merge_clause(literals.iter().zip(0..).map(differs), truth);
        }
        truth
    }

    /// A truth that no variable affects.
    pub(super) fn known(&mut self, truth: bool, wanted: Wanted) -> IntVar {
        match wanted {
            Some(literal) if !literal.is_constant() => drop(self.literal(literal, stated(truth))),
            _ if wanted == stated(!truth) => {
                self.post(Clause { literals: Default::default(), truth: 1.into() }, 0.into());
            }
            _ => {}
        }
        wanted.unwrap_or(i64::from(truth).into())
    }

    pub(super) fn literal(&mut self, literal: IntVar, wanted: Wanted) -> IntVar {
        let Some(truth) = wanted else { return literal };
        if truth.is_constant() {
            self.member(literal, [truth.offset()].into(), stated(true));
            return truth;
        }
        self.parity(vec![literal], wanted)
    }
}
