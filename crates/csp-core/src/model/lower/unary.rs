//! Lowers what is said of one variable.

use super::sums::Sum;
use super::{Lowering, Wanted, opposite, stated};
use crate::constraints::interval::Interval;
use crate::constraints::{Literal, Member};
use crate::domain::Domain;
use crate::store::IntVar;

impl Lowering<'_> {
    pub(super) fn member(&mut self, var: IntVar, values: Domain, wanted: Wanted) -> IntVar {
        if var.is_constant() {
            return self.known(values.contains(var.offset()), wanted);
        }
        match (wanted.filter(|it| it.is_constant()), &mut self.restrictions) {
            (Some(truth), Some(list)) => {
                list.push((var, if wanted == stated(true) { values } else { values.complement() }));
                return truth;
            }
            (None, _) => {
                let merged = (self.one_run(var, &values, wanted)).or_else(|| {
                    Some(1 - self.one_run(var, &values.complement(), opposite(wanted))?)
                });
                if let Some(truth) = merged {
                    return truth;
                }
            }
            _ => {}
        }
        let truth = self.truth(wanted);
        self.post(Member::new(var, values, truth), truth)
    }

    /// `None`, with nothing done, unless the values within the variable's bounds are one value, or
    /// all those on one side. What needs no helper gets none in either engine, so that both give an
    /// expression the same range, and find the same overflows.
    fn one_run(&mut self, var: IntVar, values: &Domain, wanted: Wanted) -> Option<IntVar> {
        let bounds = self.variables.bounds(var);
        let clipped = values.ranges().map(|run| {
            Interval::new(
                bounds.low.max((*run.start()).into()),
                bounds.high.min((*run.end()).into()),
            )
        });
        let mut runs = clipped.filter(|run| run.low <= run.high);
        let Interval { low, high } = match (runs.next(), runs.next()) {
            (None, _) => return Some(self.known(false, wanted)),
            (Some(run), None) if run == bounds => return Some(self.known(true, wanted)),
            (Some(run), None) => run,
            _ => return None,
        };
        if self.variables.is_two_valued(var) {
            let is_greater = self.variables.checked(var - bounds.low as i64).ok()?;
            let literal = if low == bounds.low { 1 - is_greater } else { is_greater };
            self.variables.checked(literal).ok()?;
            // Its negation must be a sound view too.
            self.variables.checked(1 - literal).ok()?;
            return Some(self.literal(literal, wanted));
        }
        if low == high && self.merger.is_some() {
            let (truth, raw) = (self.truth(wanted), var.raw(low as i64) as i64);
            let source = self.source(truth);
            self.merger.as_mut()?.add_indicator(var.underlying(), raw, Literal::of(truth), source);
            return Some(truth);
        }
        let mut at_most = Sum::constant(-high);
        at_most.add(1, var).ok().filter(|()| low == bounds.low)?;
        self.precedence(&at_most, wanted)
    }
}
