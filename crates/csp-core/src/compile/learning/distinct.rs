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

/// How often a value may occur.
#[derive(Clone, Copy)]
pub(super) struct CountedValue {
    pub(super) value: i64,
    pub(super) least: IntVar,
    pub(super) most: IntVar,
}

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

        let wants_more = level.is_some_and(|level| level != Consistency::Value);
        if exception.is_none() && (!is_by_values || wants_more) {
            let hall = Hall::new(vars.iter().map(|&var| self.view(var)).collect());
            self.engine.add_propagator(on, hall);
        }
        is_by_values || exception.is_none()
    }

    fn distinct_values(&mut self, on: Lit, vars: &[IntVar], exception: Option<i64>) {
        let mut takers = BTreeMap::<i64, Vec<Lit>>::new();
        for &var in vars {
            for (value, taken) in self.encode(var) {
                takers.entry(value).or_default().push(taken);
            }
        }
        if takers.len() < vars.len() && exception.is_none() {
            return self.clause(on, []);
        }

        let must_be_taken = takers.len() == vars.len() && exception.is_none();
        for (value, literals) in takers {
            if Some(value) != exception {
                self.count(on, &literals, i64::from(must_be_taken).into(), 1.into());
            }
        }
    }

    pub(super) fn inverse(&mut self, on: Lit, forward: &[IntVar], backward: &[IntVar]) -> bool {
        let both = [forward, backward].concat();
        for &var in &both {
            self.member(on, var, &(0..forward.len()).into());
        }
        if !self.affords_values(&both, 2) {
            return false;
        }

        for (from, to) in [(forward, backward), (backward, forward)] {
            for (&var, own) in from.iter().zip(0..) {
                for (target, points) in self.encode_index(var, to.len()) {
                    let offered = (on == Lit::TRUE).then_some(points);
                    let points_back = self.equals_or_is(to[target], own, offered);
                    self.clause(on, [!points, points_back]);
                }
            }
        }
        true
    }

    pub(super) fn circuit(&mut self, on: Lit, next: &[IntVar], may_stay: bool) -> bool {
        for &var in next {
            self.member(on, var, &(0..next.len()).into());
        }
        if !self.affords_values(next, 4) {
            return false;
        }
        self.distinct_values(on, next, None);

        let mut outgoing = Vec::new();
        let mut stays = Vec::new();
        for (node, &var) in next.iter().enumerate() {
            let own = self.equals(var, node as i64);
            self.clause(on, [!own, Lit::constant(may_stay || next.len() == 1)]);
            stays.push(if may_stay { own } else { Lit::FALSE });

            let mut arcs = self.encode_index(var, next.len());
            arcs.retain(|&(to, _)| to != node);
            outgoing.push(arcs);
        }
        if next.len() > 2 {
            self.engine.add_propagator(on, Circuit::new(outgoing, stays));
        }
        true
    }

    pub(super) fn cardinality(
        &mut self,
        on: Lit,
        vars: &[IntVar],
        quotas: &[CountedValue],
    ) -> bool {
        if !self.affords(2 * vars.len() * quotas.len()) {
            return false;
        }

        // Together the counts must fit the variables, which no one of them can tell.
        let mut may_count = 0;
        let mut must_count = 0;
        for &var in vars {
            let counted =
                quotas.iter().filter(|quota| self.may_be(var, quota.value)).count() as u64;
            may_count += i128::from(counted > 0);
            must_count += i128::from(counted == self.size(var));
        }

        for &quota in quotas {
            self.occurrences(on, vars, quota);
        }
        self.at_most_zero(on, &sum_of(quotas.iter().map(|quota| (1, quota.least)), -may_count));
        self.at_most_zero(on, &sum_of(quotas.iter().map(|quota| (-1, quota.most)), must_count));
        true
    }

    pub(super) fn occurrences(&mut self, on: Lit, vars: &[IntVar], quota: CountedValue) {
        let mut takers = Vec::with_capacity(vars.len());
        for &var in vars {
            takers.push(self.equals(var, quota.value));
        }
        self.count(on, &takers, quota.least, quota.most);
    }
}
