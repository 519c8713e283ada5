//! Fourier–Motzkin elimination of the unbounded variables. It finds what no sum shows alone, such as
//! the bounds that follow from `x + y = 10` and `x - y = 2`, or that `x < y` contradicts `y < x`.
//!
//! Each new row follows from two others, so it may stop at any point.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use foldhash::HashSet;

use super::{Inference, Inferred};
use crate::interval::{Interval, OPEN};
use crate::presolve::sum::{Sense, Sum, common_divisor};

/// The work that is allowed: this much, and a little for each term at the start.
const LEAST_ALLOWANCE: usize = 100_000;
const ALLOWANCE_PER_TERM: usize = 8;

#[derive(Clone, Debug)]
struct Row {
    sum: Sum,
    /// A bit for each inequality that it comes from. Far ones share a bit.
    origins: u128,
}

#[derive(Debug)]
struct System<'a> {
    bounds: &'a [Interval],
    /// `None` once a row has been used up.
    rows: Vec<Option<Row>>,
    seen: HashSet<Sum>,
    /// The rows that each unbounded variable is in.
    columns: BTreeMap<usize, Vec<usize>>,
    /// The rows that were used up, in that order. None has a variable that went before it did.
    used: Vec<Sum>,
    /// How many variables have gone by pairing inequalities.
    pairings: u32,
    work: usize,
    allowance: usize,
}

impl Inference<'_> {
    pub(super) fn eliminate(&mut self) -> Inferred {
        let calls = self.source.calls.iter().map(|it| &self.source.program.calls[it.1]);
        let sums = calls.filter_map(|call| match self.truth_of(call)? {
            true => self.sum_of(call),
            false => self.sum_of(call)?.opposite(),
        });
        let (rows, work) = System::of(sums, &self.bounds).triangular();
        self.work += work + self.source.uses.len();
        // Backwards, each row has just one variable that the rows before have not bounded.
        rows.iter().rev().try_for_each(|row| self.require(row))
    }
}

impl<'a> System<'a> {
    fn of(sums: impl Iterator<Item = Sum>, bounds: &'a [Interval]) -> Self {
        let (rows, seen, columns, used) = Default::default();
        let mut system =
            Self { bounds, rows, seen, columns, used, pairings: 0, work: 0, allowance: 0 };
        sums.filter(|it| it.sense != Sense::NotEqual).for_each(|it| system.add_given(it));
        for variable in Vec::from_iter(system.columns.keys().copied()) {
            let Interval { low, high } = bounds[variable];
            for (weight, constant) in [(-1, low), (1, -high)].into_iter().filter(|it| it.1 != -OPEN)
            {
                let terms = vec![(weight, variable)];
                system.add_given(Sum { terms, constant, sense: Sense::AtMost });
            }
        }
        system.allowance = LEAST_ALLOWANCE + ALLOWANCE_PER_TERM * system.work;
        system
    }

    fn add_given(&mut self, sum: Sum) {
        let origins = u128::from(sum.sense == Sense::AtMost).rotate_left(self.rows.len() as u32);
        self.add(Row { sum, origins });
    }

    fn add(&mut self, row: Row) {
        if self.seen.insert(row.sum.clone()) {
            self.work += row.sum.terms.len();
            for &(_, variable) in row.sum.terms.iter().filter(|it| self.bounds[it.1].is_open()) {
                self.columns.entry(variable).or_default().push(self.rows.len());
            }
            self.rows.push(Some(row));
        }
    }

    /// Eliminates the cheapest variables first. Returns all the rows, and the work done.
    fn triangular(mut self) -> (Vec<Sum>, usize) {
        let mut queue: BinaryHeap<_> = self.columns.keys().map(|&it| Reverse((0, it))).collect();
        while let Some(Reverse((estimate, variable))) = queue.pop()
            && self.work < self.allowance
        {
            self.work += self.columns[&variable].len();
            match self.cost_of(variable) {
                cost if cost > estimate => queue.push(Reverse((cost, variable))),
                _ => self.remove(variable),
            }
        }
        self.used.extend(self.rows.into_iter().flatten().map(|it| it.sum));
        (self.used, self.work)
    }

    /// The number of new rows. Substituting for a multiple of a variable forgets that it is a
    /// multiple, so that comes last.
    fn cost_of(&self, variable: usize) -> usize {
        let rows = self.columns[&variable].iter().filter_map(|&it| self.rows[it].as_ref());
        let above = rows.clone().filter(|it| it.sum.weight_of(variable) > 0).count();
        let equations = rows.clone().filter(|it| it.sum.sense == Sense::Equal);
        match equations.map(|it| it.sum.weight_of(variable).abs()).min() {
            Some(1) => rows.count() - 1,
            Some(_) => usize::MAX,
            None => above.saturating_mul(rows.count() - above),
        }
    }

    /// Substitutes an equation for the variable, or else pairs its upper bounds with its lower ones.
    fn remove(&mut self, variable: usize) {
        let rows: Vec<Row> =
            self.columns[&variable].iter().filter_map(|&it| self.rows[it].take()).collect();
        let weight = |row: &&Row| row.sum.weight_of(variable);
        let equations = rows.iter().filter(|it| it.sum.sense == Sense::Equal);
        let (pivots, others): (Vec<&Row>, Vec<&Row>) =
            match equations.min_by_key(|it| (weight(it).abs(), it.sum.terms.len())) {
                Some(equation) => rows.iter().partition(|it| std::ptr::eq(*it, equation)),
                None => {
                    self.pairings += 1;
                    rows.iter().partition(|it| weight(it) > 0)
                }
            };
        for (pivot, other) in
            pivots.iter().flat_map(|it| others.iter().map(move |other| (it, other)))
        {
            if self.work >= self.allowance {
                break;
            }
            self.work += pivot.sum.terms.len() + other.sum.terms.len();
            // Chernikov's rule: a row with more origins than this follows from the others.
            let origins = pivot.origins | other.origins;
            if origins.count_ones() <= self.pairings + 1
                && let Some(sum) = cancelled(variable, &pivot.sum, &other.sum)
            {
                self.add(Row { sum, origins });
            }
        }
        self.used.extend(rows.into_iter().map(|it| it.sum));
    }
}

/// `row`, plus the multiple of `pivot` that cancels the variable. Only an equation is ever negated,
/// since inequalities come with opposite weights.
fn cancelled(variable: usize, pivot: &Sum, row: &Sum) -> Option<Sum> {
    let (in_pivot, in_row) = (pivot.weight_of(variable), row.weight_of(variable));
    let divisor = common_divisor(in_pivot.abs(), in_row.abs());
    let pivot = pivot.times(-in_row * in_pivot.signum() / divisor)?;
    row.times(in_pivot.abs() / divisor)?.plus(&pivot)?.simplified()
}
