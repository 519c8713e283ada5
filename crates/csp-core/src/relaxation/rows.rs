//! The rows of a [linear model](LinearModel), less what the root has settled.
//!
//! A row that holds only under a condition gets a *big M* term. If its terms can exceed its limit
//! by at most M, then `terms + M * condition <= limit + M` says nothing when the condition is
//! false.
//!
//! Inequalities with the same terms share a row, so two that make an equation are one.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::columns::{Amount, Columns};
use super::linear_model::Linearization;
use super::linear_model::{Difference, LinearModel};
use super::row::{Draft, LinearRow};
use crate::learning::{Inequality, LearningEngine, Lit, Trail};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;

/// A float cannot tell larger integers from their halves, so no column has such a bound.
const LARGEST_BOUND: u64 = 1 << 50;
/// The work of building a row, and more for each term.
const WORK_FOR_A_ROW: usize = 80;
const WORK_FOR_A_TERM: usize = 30;

pub(super) struct RowBuilder<'a> {
    pub(super) engine: &'a LearningEngine,
    pub(super) columns: Columns,
    pub(super) rows: Vec<LinearRow>,
    /// A row for each hash of terms.
    by_hash: FxHashMap<u64, usize>,
    pub(super) budget: Budget,
}

impl<'a> RowBuilder<'a> {
    /// The engine must be at its root.
    pub(super) fn new(engine: &'a LearningEngine) -> Self {
        Self {
            engine,
            columns: Columns::new(&engine.trail),
            rows: Vec::new(),
            by_hash: FxHashMap::default(),
            budget: engine.budget.clone(),
        }
    }

    pub(super) fn trail(&self) -> &'a Trail {
        &self.engine.trail
    }

    /// Adds no row if no sum is long enough for the rows to say more than their constraints.
    pub(super) fn add_model(
        &mut self,
        model: &LinearModel,
        linearization: Linearization,
    ) -> Result<(), StopReason> {
        let trail = self.trail();
        let takes_everything = linearization == Linearization::Everything;
        let is_wanted = |condition: Lit| takes_everything || trail.is_true(condition);

        for (condition, sum) in &model.sums {
            if is_wanted(*condition) {
                self.add_if(*condition, amounts_of(sum), sum.limit)?;
            }
        }
        if self.rows.is_empty() && (!takes_everything || model.sums.is_empty()) {
            return Ok(());
        }

        for &Difference { condition, earlier, later } in &model.differences {
            if is_wanted(condition) {
                // The other side of `later` is `-1 - later`.
                let terms = vec![(1, Amount::Side(earlier.side)), (1, Amount::Side(!later.side))];
                self.add_if(condition, terms, later.offset - earlier.offset - 1)?;
            }
        }
        if takes_everything {
            for sum in &model.implied {
                self.add(&amounts_of(sum), sum.limit.into())?;
            }
            self.add_logic(model)?;
            self.link()?;
        }
        Ok(())
    }

    /// The clauses and the at-most-ones. Clauses of two are grown into cliques first.
    fn add_logic(&mut self, model: &LinearModel) -> Result<(), StopReason> {
        let trail = self.trail();
        let mut pairs = Vec::new();
        for number in 0..model.clauses.len() {
            let clause = model.clauses.get(number);
            self.budget.spend(clause.len())?;
            if clause.iter().any(|&lit| trail.is_true(lit)) {
                continue;
            }
            // A clause says that the negations of its literals are not all true.
            let open = clause.iter().filter(|&&lit| trail.is_open(lit));
            let denials = Vec::from_iter(open.map(|&lit| !lit));
            match denials[..] {
                [one, other] => pairs.push([one, other]),
                _ => self.at_most(&denials, denials.len() as i64 - 1)?,
            }
        }

        let cliques = super::cliques::covering(&pairs, &model.at_most_ones, self.engine);
        self.budget.spend(WORK_FOR_A_ROW * pairs.len())?;
        for group in model.at_most_ones.iter().chain(&cliques) {
            self.at_most(group, 1)?;
        }
        Ok(())
    }

    /// At most so many of the literals are true.
    fn at_most(&mut self, literals: &[Lit], most: i64) -> Result<(), StopReason> {
        self.add(
            &Vec::from_iter(literals.iter().map(|&lit| (1, Amount::Literal(lit)))),
            most.into(),
        )
    }

    /// If the condition is true, `terms <= limit`.
    fn add_if(
        &mut self,
        condition: Lit,
        mut terms: Vec<(i64, Amount)>,
        limit: i64,
    ) -> Result<(), StopReason> {
        if self.trail().is_true(condition) {
            return self.add(&terms, limit.into());
        }

        let mut big_m = -i128::from(limit);
        for &(weight, amount) in &terms {
            let (_, greatest) = amount.root_bounds(self.trail());
            big_m += i128::from(weight) * i128::from(greatest);
        }
        if let Ok(weight @ 1..) = i64::try_from(big_m)
            && self.trail().is_open(condition)
        {
            terms.push((weight, Amount::Literal(condition)));
            self.add(&terms, i128::from(limit) + big_m)?;
        }
        Ok(())
    }

    /// Adds `amounts <= limit`, unless its numbers are too large.
    pub(super) fn add(&mut self, amounts: &[(i64, Amount)], limit: i128) -> Result<(), StopReason> {
        self.budget.spend(WORK_FOR_A_ROW + WORK_FOR_A_TERM * amounts.len())?;
        let trail = self.trail();
        let mut greatest = 0_i128;
        for &(weight, amount) in amounts {
            let (low, high) = amount.root_bounds(trail);
            greatest = greatest.saturating_add(
                i128::from(weight) * i128::from(if weight > 0 { high } else { low }),
            );
        }
        if greatest <= limit {
            return Ok(());
        }

        let row = self.draft(amounts, limit).and_then(|draft| draft.finish(&self.columns, trail));
        // A row of one term says no more than the bounds of its column.
        if let Some(row) = row.filter(|row| row.terms.len() > 1) {
            self.insert(row);
        }
        Ok(())
    }

    /// Gives a column to each amount that is open. `None` if one is too wide for that.
    pub(super) fn draft(&mut self, amounts: &[(i64, Amount)], limit: i128) -> Option<Draft> {
        let trail = self.trail();
        let mut draft = Draft::at_most(limit);
        for &(weight, amount) in amounts {
            let (low, high) = amount.root_bounds(trail);
            if low.unsigned_abs().max(high.unsigned_abs()) > LARGEST_BOUND {
                return None;
            }
            if low < high {
                self.columns.find_or_add(amount.by_plain().plain);
            }
            let is_added = draft.add(weight.into(), amount, &self.columns, trail);
            debug_assert!(is_added);
        }
        Some(draft)
    }

    fn insert(&mut self, row: LinearRow) {
        let number =
            *self.by_hash.entry(FxBuildHasher.hash_one(&row.terms)).or_insert(self.rows.len());
        match self.rows.get_mut(number) {
            Some(known) if known.terms == row.terms => known.merge(&row),
            _ => self.rows.push(row),
        }
    }
}

pub(super) fn amounts_of(sum: &Inequality) -> Vec<(i64, Amount)> {
    let sides = sum.sides.iter().map(|&(weight, side)| (weight, Amount::Side(side)));
    let literals = sum.literals.iter().map(|&(weight, lit)| (weight, Amount::Literal(lit)));
    sides.chain(literals).collect()
}
