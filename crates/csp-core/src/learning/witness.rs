//! The [watched](crate::watch) solution in one engine's terms, with a value for every auxiliary
//! too.

use std::sync::Arc;

use super::fact::{Fact, Lit, Side};
use super::representation::Representation;
use super::sums::Inequality;
use super::trail::Trail;
use crate::watch::{Sight, SolutionWatch};

#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) watch: Arc<SolutionWatch>,
    /// The part of the portfolio whose turn it is.
    pub(crate) worker: &'static str,
    /// The values of the compiled Booleans. A transient one goes by what it means at the time.
    booleans: Vec<bool>,
    integers: Vec<i64>,
    /// How many facts the root had when it was last checked.
    pub(super) root_facts: u64,
}

impl Witness {
    /// Reads the trail of an engine that was compiled alike, and stands at the solution.
    pub(crate) fn new(watch: Arc<SolutionWatch>, solved: &Trail) -> Self {
        let booleans = 0..solved.compiled_booleans();
        let integers = 0..solved.integers();
        Self {
            watch,
            worker: "the learner",
            booleans: booleans.map(|boolean| solved.is_true(Lit::new(boolean, true))).collect(),
            integers: integers.map(|integer| solved.low(Side::of(integer))).collect(),
            root_facts: 0,
        }
    }

    /// Adds the value of the integer that the engine has just been given.
    pub(crate) fn add_integer(&mut self, value: i64, trail: &Trail) {
        let side = Side::of(self.integers.len());
        self.integers.push(value);
        let bounds = trail.low(side)..=trail.high(side);
        self.check(Sight::AddedConstraint, bounds.contains(&value), || {
            format!("a new integer in {bounds:?}, which should be {value}")
        });
    }

    pub(crate) fn value_of_side(&self, side: Side) -> i64 {
        let value = self.integers[side.integer()];
        if side.is_mirrored() { !value } else { value }
    }

    pub(crate) fn satisfies(&self, fact: Fact, trail: &Trail) -> bool {
        match trail.meaning_of(fact) {
            Fact::True(lit) => self.booleans[lit.boolean()] == lit.is_positive(),
            Fact::AtLeast(side, bound) => self.value_of_side(side) >= bound,
        }
    }

    pub(super) fn satisfies_all(&self, facts: &[Fact], trail: &Trail) -> bool {
        facts.iter().all(|&fact| self.satisfies(fact, trail))
    }

    pub(crate) fn value(&self, variable: Representation, trail: &Trail) -> i64 {
        match variable {
            Representation::Boolean { lit, low } => {
                low + i64::from(self.satisfies(lit.into(), trail))
            }
            Representation::Integer(side) => self.value_of_side(side),
        }
    }

    pub(super) fn keeps(&self, inequality: &Inequality, trail: &Trail) -> bool {
        let mut total = 0;
        for &(weight, side) in &inequality.sides {
            total += weight * self.value_of_side(side);
        }
        for &(weight, lit) in &inequality.literals {
            total += weight * i64::from(self.satisfies(lit.into(), trail));
        }
        total <= inequality.limit
    }

    pub(crate) fn check(&self, sight: Sight, admits: bool, describe: impl FnOnce() -> String) {
        self.watch.check(sight, admits, || format!("{}, in a turn of {}", describe(), self.worker));
    }
}
