//! The constraints on which values are taken: all-different, inverse, circuit and cardinality. Each
//! returns whether there was room for it.

use std::collections::BTreeMap;

use super::encoder::Encoder;
use super::sums::sum_of;

use crate::flat::global::Consistency;
use crate::learning::Lit;
use crate::learning::explained::{Circuit, Hall};
use crate::store::IntVar;

/// With more values than this for each variable, bounds say more than values do.
const MOST_SPARE_VALUES: u64 = 256;

impl Encoder {
    pub(super) fn all_different(
        &mut self,
        on: Lit,
        vars: &[IntVar],
        level: Option<Consistency>,
        exception: Option<i64>,
    ) -> bool {
        let is_narrow =
            vars.iter().all(|&var| self.size(var) <= MOST_SPARE_VALUES + 4 * vars.len() as u64);
        let is_by_values = (is_narrow || exception.is_some()) && self.affords_values(vars, 2);
        if is_by_values {
            self.distinct_values(on, vars, exception);
        }
        if exception.is_none()
            && (!is_by_values || level.is_some_and(|it| it != Consistency::Value))
        {
            let hall = Hall::new(vars.iter().map(|&var| self.view(var)).collect());
            self.engine.add_propagator(on, hall);
        }
        is_by_values || exception.is_none()
    }

    fn distinct_values(&mut self, on: Lit, vars: &[IntVar], exception: Option<i64>) {
        let mut takers = BTreeMap::<i64, Vec<Lit>>::new();
        for &var in vars {
            self.encode(var)
                .into_iter()
                .for_each(|(value, lit)| takers.entry(value).or_default().push(lit));
        }
        let must_be_taken = takers.len() <= vars.len() && exception.is_none();
        if takers.len() < vars.len() && exception.is_none() {
            return self.clause(on, []);
        }
        for (_, literals) in takers.into_iter().filter(|it| Some(it.0) != exception) {
            self.count(on, &literals, i64::from(must_be_taken).into(), 1.into());
        }
    }

    pub(super) fn inverse(&mut self, on: Lit, forward: &[IntVar], backward: &[IntVar]) -> bool {
        let both = [forward, backward].concat();
        both.iter().for_each(|&var| self.member(on, var, &(0..forward.len()).into()));
        if !self.affords_values(&both, 2) {
            return false;
        }
        for (from, to) in [(forward, backward), (backward, forward)] {
            for (&var, own) in from.iter().zip(0..) {
                for (value, lit) in self.encode(var) {
                    let Some(&other) = usize::try_from(value).ok().and_then(|it| to.get(it)) else {
                        continue;
                    };
                    let back = self.equals_or_is(other, own, (on == Lit::TRUE).then_some(lit));
                    self.clause(on, [!lit, back]);
                }
            }
        }
        true
    }

    pub(super) fn circuit(&mut self, on: Lit, next: &[IntVar], may_stay: bool) -> bool {
        next.iter().for_each(|&var| self.member(on, var, &(0..next.len()).into()));
        if !self.affords_values(next, 4) {
            return false;
        }
        self.distinct_values(on, next, None);
        let (mut outgoing, mut stays) = (Vec::new(), Vec::new());
        for (&var, node) in next.iter().zip(0..) {
            let own = self.equals(var, node);
            self.clause(on, [!own, Lit::constant(may_stay || next.len() == 1)]);
            stays.push(if may_stay { own } else { Lit::FALSE });
            let is_other = |it: &(i64, Lit)| it.0 != node && (0..next.len() as i64).contains(&it.0);
            let arcs = self.encode(var).into_iter().filter(is_other);
            outgoing.push(Vec::from_iter(arcs.map(|(to, lit)| (to as usize, lit))));
        }
        if next.len() > 2 {
            self.engine.add_propagator(on, Circuit::new(outgoing, stays));
        }
        true
    }

    /// Each quota is a value, and its least and greatest counts.
    pub(super) fn cardinality(
        &mut self,
        on: Lit,
        vars: &[IntVar],
        quotas: &[(i64, IntVar, IntVar)],
    ) -> bool {
        if !self.affords(2 * vars.len() * quotas.len()) {
            return false;
        }
        // Together the counts must fit the variables, which no one of them can tell.
        let counted =
            |var: IntVar| quotas.iter().filter(|it| self.may_be(var, it.0)).count() as u64;
        let may_count = vars.iter().filter(|&&var| counted(var) > 0).count() as i128;
        let must_count = vars.iter().filter(|&&var| counted(var) == self.size(var)).count() as i128;
        quotas
            .iter()
            .for_each(|&(value, least, most)| self.occurrences(on, vars, value, [least, most]));
        self.at_most_zero(on, &sum_of(quotas.iter().map(|it| (1, it.1)), -may_count));
        self.at_most_zero(on, &sum_of(quotas.iter().map(|it| (-1, it.2)), must_count));
        true
    }

    pub(super) fn occurrences(
        &mut self,
        on: Lit,
        vars: &[IntVar],
        value: i64,
        [least, most]: [IntVar; 2],
    ) {
        let takers = Vec::from_iter(vars.iter().map(|&var| self.equals(var, value)));
        self.count(on, &takers, least, most);
    }
}
