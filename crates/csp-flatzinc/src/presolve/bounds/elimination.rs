//! Fourier–Motzkin elimination of the unbounded variables. It finds what no sum shows alone, such as
//! the bounds that follow from `x + y = 10` and `x - y = 2`, or that `x < y` contradicts `y < x`.
//!
//! 1. Each linear call that must hold, and each closed end of an unbounded variable, becomes a row.
//! 2. The variable whose elimination makes the fewest new rows goes first. An equation is
//!    substituted for it, or else each of its upper bounds is paired with each of its lower bounds.
//! 3. Chernikov's rule drops the pairs that follow from other rows.
//! 4. The rows narrow the bounds, from the last to be used up to the first.
//!
//! Each new row follows from two others, so the elimination may stop at any point.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashSet;

use super::{BoundsInference, Inferred};
use crate::interval::{Interval, OPEN};
use crate::presolve::sum::{Sense, SumConstraint, WeightedVariable, common_divisor};
use crate::program::PredicateCall;

/// The rows can multiply with each variable, so the work is limited: to this many terms looked at,
/// and a few more for each term at the start.
const LEAST_ALLOWANCE: usize = 100_000;
const ALLOWANCE_PER_TERM: usize = 8;

#[derive(Clone, Debug)]
struct DerivedRow {
    sum: SumConstraint,
    /// A bit for each inequality that the row comes from. Rows that are 128 apart share a bit.
    origins: u128,
}

#[derive(Debug)]
struct LinearSystem<'a> {
    bounds: &'a [Interval],
    /// `None` once a row has been used up.
    rows: Vec<Option<DerivedRow>>,
    seen: FxHashSet<SumConstraint>,
    /// The rows that each unbounded variable is in.
    columns: BTreeMap<usize, Vec<usize>>,
    /// The rows that were used up, in that order. None has a variable that was eliminated earlier.
    used: Vec<SumConstraint>,
    /// How many variables have gone by pairing inequalities.
    pairings: u32,
    work: usize,
    allowance: usize,
}

/// A variable that waits to be eliminated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct PendingVariable {
    /// What its elimination cost when that was last worked out.
    cost: usize,
    variable: usize,
}

impl BoundsInference<'_> {
    pub(super) fn eliminate(&mut self) -> Inferred {
        let mut system = LinearSystem::new(&self.bounds);
        for queued in &self.source.calls {
            let call = &self.source.program.calls[queued.position];
            if let Some(sum) = self.required_sum(call)
                && sum.sense != Sense::NotEqual
            {
                system.add_given(sum);
            }
        }
        system.add_closed_ends();
        system.triangulate();
        self.work += system.work + self.source.occurrences.len();

        // Backwards, each row has just one variable that the rows before have not bounded.
        for sum in system.into_sums().iter().rev() {
            self.require(sum)?;
        }
        Ok(())
    }

    /// The sum that a call requires under the present bounds, if any.
    fn required_sum(&self, call: &PredicateCall) -> Option<SumConstraint> {
        let must_hold = self.truth_of(call)?;
        let sum = self.sum_of(call)?;
        if must_hold { Some(sum) } else { sum.opposite() }
    }
}

impl<'a> LinearSystem<'a> {
    fn new(bounds: &'a [Interval]) -> Self {
        Self {
            bounds,
            rows: Vec::new(),
            seen: FxHashSet::default(),
            columns: BTreeMap::new(),
            used: Vec::new(),
            pairings: 0,
            work: 0,
            allowance: 0,
        }
    }

    /// Adds a row for the one bound that an unbounded variable may have.
    fn add_closed_ends(&mut self) {
        for variable in Vec::from_iter(self.columns.keys().copied()) {
            let Interval { low, high } = self.bounds[variable];
            for (weight, constant) in [(-1, low), (1, -high)] {
                if constant != -OPEN {
                    let terms = vec![WeightedVariable { weight, variable }];
                    self.add_given(SumConstraint { terms, constant, sense: Sense::AtMost });
                }
            }
        }
    }

    fn add_given(&mut self, sum: SumConstraint) {
        let is_inequality = sum.sense == Sense::AtMost;
        let origins = u128::from(is_inequality).rotate_left(self.rows.len() as u32);
        self.add(DerivedRow { sum, origins });
    }

    fn add(&mut self, row: DerivedRow) {
        let is_new = self.seen.insert(row.sum.clone());
        if !is_new {
            return;
        }
        self.work += row.sum.terms.len();
        for term in &row.sum.terms {
            if self.bounds[term.variable].is_open() {
                self.columns.entry(term.variable).or_default().push(self.rows.len());
            }
        }
        self.rows.push(Some(row));
    }

    /// Eliminates the cheapest variables first, while the allowance lasts.
    fn triangulate(&mut self) {
        self.allowance = LEAST_ALLOWANCE + ALLOWANCE_PER_TERM * self.work;
        let mut queue = BinaryHeap::new();
        for &variable in self.columns.keys() {
            queue.push(Reverse(PendingVariable { cost: 0, variable }));
        }

        while let Some(Reverse(PendingVariable { cost: old_cost, variable })) = queue.pop()
            && self.work < self.allowance
        {
            self.work += self.columns[&variable].len();
            let cost = self.cost_of(variable);
            if cost > old_cost {
                queue.push(Reverse(PendingVariable { cost, variable }));
            } else {
                self.eliminate(variable);
            }
        }
    }

    /// The rows that were used up, and then the rest.
    fn into_sums(self) -> Vec<SumConstraint> {
        let mut sums = self.used;
        for row in self.rows.into_iter().flatten() {
            sums.push(row.sum);
        }
        sums
    }

    /// The number of new rows. Substituting for a multiple of a variable forgets that it is a
    /// multiple, so that comes last.
    fn cost_of(&self, variable: usize) -> usize {
        let mut positive: usize = 0;
        let mut negative = 0;
        let mut has_equation = false;
        let mut has_unit_equation = false;
        for &position in &self.columns[&variable] {
            let Some(DerivedRow { sum, .. }) = &self.rows[position] else { continue };
            let weight = sum.weight_of(variable);
            if weight > 0 {
                positive += 1;
            } else {
                negative += 1;
            }
            if sum.sense == Sense::Equal {
                has_equation = true;
                has_unit_equation |= weight.abs() == 1;
            }
        }

        if has_unit_equation {
            positive + negative - 1
        } else if has_equation {
            usize::MAX
        } else {
            positive.saturating_mul(negative)
        }
    }

    /// Substitutes an equation for the variable, or else pairs its upper bounds with its lower ones.
    fn eliminate(&mut self, variable: usize) {
        let mut rows = Vec::new();
        for &position in &self.columns[&variable] {
            if let Some(row) = self.rows[position].take() {
                rows.push(row);
            }
        }

        let equation = simplest_equation(&rows, variable);
        if equation.is_none() {
            self.pairings += 1;
        }
        let (pivots, others): (Vec<&DerivedRow>, Vec<&DerivedRow>) =
            rows.iter().partition(|&row| match equation {
                Some(equation) => std::ptr::eq(row, equation),
                None => row.sum.weight_of(variable) > 0,
            });
        self.add_combinations(variable, &pivots, &others);

        for row in rows {
            self.used.push(row.sum);
        }
    }

    /// Cancels the variable between each pivot and each other row, while the allowance lasts.
    fn add_combinations(
        &mut self,
        variable: usize,
        pivots: &[&DerivedRow],
        others: &[&DerivedRow],
    ) {
        for pivot in pivots {
            for other in others {
                if self.work >= self.allowance {
                    return;
                }
                self.work += pivot.sum.terms.len() + other.sum.terms.len();

                // Chernikov's rule: a row with more origins than this follows from the others.
                let origins = pivot.origins | other.origins;
                if origins.count_ones() <= self.pairings + 1
                    && let Some(sum) = cancelled(variable, &pivot.sum, &other.sum)
                {
                    self.add(DerivedRow { sum, origins });
                }
            }
        }
    }
}

/// The equation in which the variable weighs least, and of those the shortest.
fn simplest_equation(rows: &[DerivedRow], variable: usize) -> Option<&DerivedRow> {
    let equations = rows.iter().filter(|row| row.sum.sense == Sense::Equal);
    equations.min_by_key(|row| (row.sum.weight_of(variable).abs(), row.sum.terms.len()))
}

/// `row`, plus the multiple of `pivot` that cancels the variable. Only an equation is ever negated,
/// since inequalities come with opposite weights.
fn cancelled(variable: usize, pivot: &SumConstraint, row: &SumConstraint) -> Option<SumConstraint> {
    let in_pivot = pivot.weight_of(variable);
    let in_row = row.weight_of(variable);
    let divisor = common_divisor(in_pivot.abs(), in_row.abs());

    let scaled_pivot = pivot.times(-in_row * in_pivot.signum() / divisor)?;
    let scaled_row = row.times(in_pivot.abs() / divisor)?;
    scaled_row.plus(&scaled_pivot)?.simplified()
}
