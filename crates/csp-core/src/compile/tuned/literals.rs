//! Clauses, parities and memberships. Most are merged.

use smallvec::SmallVec;

use super::compiler::{BRANCHING, LONGEST, TunedCompiler};
use crate::domain::Domain;
use crate::flat::{FirstRun, Literals, Sum};
use crate::propagation::provenance::Origin;
use crate::propagators::{BitLiteral, MemberPropagator, ParityPropagator};
use crate::store::IntVar;

impl TunedCompiler<'_> {
    pub(super) fn clause(&mut self, literals: &[IntVar], truth: IntVar) {
        if truth != IntVar::from(1) {
            let origin = Origin { defines: None, ..self.origin };
            for &literal in literals {
                self.merge_clause([1 - literal, truth], origin);
            }
        }
        self.merge_clause(literals.iter().copied().chain([1 - truth]), self.origin);
    }

    fn merge_clause(&mut self, literals: impl IntoIterator<Item = IntVar>, origin: Origin) {
        let mut clause: SmallVec<[BitLiteral; 8]> =
            literals.into_iter().map(BitLiteral::of).collect();
        clause.sort_unstable();
        clause.dedup();
        clause.retain(|literal| *literal != BitLiteral::FALSE);

        let always_holds =
            clause.contains(&BitLiteral::TRUE) || clause.windows(2).any(|pair| pair[0] == !pair[1]);
        if !always_holds {
            self.merger.add_clause(&clause, origin);
        }
    }

    pub(super) fn parity(&mut self, mut literals: Literals, truth: IntVar) {
        while literals.len() > LONGEST {
            let mut shorter = Literals::new();
            for part in literals.chunks(BRANCHING) {
                let is_odd = self.add_literal();
                self.defining(is_odd, |this| this.parity(part.into(), is_odd));
                shorter.push(is_odd);
            }
            literals = shorter;
        }
        literals.push(truth);
        if literals.len() > 3 {
            return self.post(ParityPropagator(literals));
        }

        // A clause against each assignment with an odd number true.
        for odd in (0..1_u32 << literals.len()).filter(|bits| bits.count_ones() % 2 == 1) {
            let differs = |(&literal, at): (&IntVar, u32)| {
                if odd >> at & 1 == 1 { 1 - literal } else { literal }
            };
            self.merge_clause(literals.iter().zip(0..).map(differs), self.origin);
        }
    }

    pub(super) fn member(&mut self, var: IntVar, values: Domain, truth: IntVar) {
        if truth.is_constant() {
            let allowed = if truth.offset() == 1 { values } else { values.complement() };
            return self.merger.add_restriction(var, allowed, self.origin);
        }
        let is_merged = self.try_one_run(var, &values, truth)
            || self.try_one_run(var, &values.complement(), 1 - truth);
        if !is_merged {
            self.post(MemberPropagator::new(var, values, truth));
        }
    }

    /// Merges a membership if its values within the variable's bounds are one value, or all the low
    /// ones. Returns whether they are.
    fn try_one_run(&mut self, var: IntVar, values: &Domain, truth: IntVar) -> bool {
        if let Some(FirstRun { run, has_more: false }) = self.variables().first_run(var, values)
            && run.low == run.high
        {
            let raw = var.raw(run.low as i64) as i64;
            self.merger.add_indicator(var.underlying(), raw, BitLiteral::of(truth), self.origin);
            return true;
        }
        let Some(sum) = self.as_upper_bound(var, values) else { return false };
        self.try_precedence(&sum, truth)
    }

    /// The membership as `sum <= 0`, if it keeps just the variable's low values.
    pub(super) fn as_upper_bound(&self, var: IntVar, values: &Domain) -> Option<Sum> {
        let FirstRun { run, has_more } = self.variables().first_run(var, values)?;
        let mut sum = Sum::constant(-run.high);
        sum.add(1, var).ok()?;
        (!has_more && run.low == self.variables().bounds(var).low).then_some(sum)
    }
}
