//! Evaluates flat constraints on up to 64 assignments at once, which differ in a few variables.
//!
//! Each assignment is a *lane*. A variable that differs between them has a *column* of values, and
//! so has each auxiliary that is computed from one. A constraint is then interpreted once for all
//! lanes, and one that reads no column is evaluated just once.

use super::evaluate::FlatAssignment;
use super::global::PredicateTest;
use super::{Flat, Function, Global, Reification, Statement, Sum};
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// A set of lanes is a word.
pub(crate) const MOST_LANES: usize = WORD_BITS;

type Column = [i64; MOST_LANES];

#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// The values of the variables that have no column.
    pub(crate) assignment: FlatAssignment,
    lanes: usize,
    /// The lanes in which all has held so far. The others may have any values in later columns.
    alive: u64,
    columns: Vec<Column>,
    /// The variable of each column. The first are those that the caller has given.
    varying: Vec<usize>,
    given: usize,
    /// By variable.
    column_of: Vec<Option<u32>>,
    /// Scratch: the variables with columns that one constraint reads.
    named: Vec<usize>,
}

impl Batch {
    pub(crate) fn new(assignment: FlatAssignment) -> Self {
        Self { assignment, ..Self::default() }
    }

    /// A bit for each lane that satisfies the constraints, which must be as the flattener made them.
    /// Each variable comes by index, with its value in each of 1 to 64 lanes.
    pub(crate) fn satisfying(
        &mut self,
        flats: &[Flat],
        variables: &[(usize, &[i64])],
        budget: &mut Budget,
    ) -> Result<u64, StopReason> {
        self.start(variables);
        for flat in flats {
            if self.may_vary(flat) {
                self.evaluate(flat, budget)?;
            } else if !self.assignment.satisfies(std::slice::from_ref(flat), budget)? {
                return Ok(0);
            }
        }
        Ok(self.alive)
    }

    /// A view's value in a live lane.
    pub(crate) fn read(&self, view: IntVar, lane: usize) -> i64 {
        match self.column(view.index()) {
            Some(column) => view.show(column[lane]),
            None => self.assignment.read(view),
        }
    }

    fn start(&mut self, variables: &[(usize, &[i64])]) {
        for index in self.varying.drain(..) {
            self.column_of[index] = None;
        }
        self.column_of.resize(self.assignment.values.len(), None);
        self.columns.clear();
        self.given = variables.len();
        for &(index, values) in variables {
            self.lanes = values.len();
            let mut column = [0; MOST_LANES];
            column[..values.len()].copy_from_slice(values);
            self.add_column(index, &column);
        }
        self.alive = bitmap::through_bit(self.lanes - 1);
    }

    /// A look-up is taken to, since its list may be far too long to go through.
    fn may_vary(&self, flat: &Flat) -> bool {
        matches!(flat.statement, Statement::Function { function, .. } if function.is_look_up())
            || flat.may_read(|index| self.column_of[index].is_some())
    }

    fn add_column(&mut self, index: usize, column: &Column) {
        self.column_of[index] = Some(self.columns.len() as u32);
        self.varying.push(index);
        self.columns.push(*column);
    }

    fn column(&self, index: usize) -> Option<&Column> {
        Some(&self.columns[self.column_of[index]? as usize])
    }

    /// A view's value in each lane. Only a dead lane can wrap.
    fn values_of(&self, view: IntVar) -> Column {
        let offset = view.offset();
        match self.column(view.index()) {
            None => [self.assignment.read(view); MOST_LANES],
            Some(column) if view.is_negated() => column.map(|raw| offset.wrapping_sub(raw)),
            Some(column) => column.map(|raw| offset.wrapping_add(raw)),
        }
    }

    /// The lanes that pass a test.
    #[inline(always)]
    fn lanes_where(&self, mut passes: impl FnMut(usize) -> bool) -> u64 {
        let mut lanes = 0;
        for lane in (0..self.lanes.min(MOST_LANES)).rev() {
            lanes = 2 * lanes + u64::from(passes(lane));
        }
        lanes
    }

    fn true_lanes(&self, literal: IntVar) -> u64 {
        let values = self.values_of(literal);
        self.lanes_where(|lane| values[lane] == 1)
    }

    fn evaluate(&mut self, flat: &Flat, budget: &mut Budget) -> Result<(), StopReason> {
        let holds = match (&flat.statement, flat.reification, flat.defines) {
            (Statement::Linear(sum, _), Reification::Required, Some(auxiliary)) => {
                // With its own term at 0, the sum is the auxiliary's value.
                self.assignment.values[auxiliary.index()] = 0;
                let totals = self.totals(sum, budget)?;
                self.add_column(auxiliary.index(), &totals.map(|total| total as i64));
                return Ok(());
            }
            (Statement::Function { function, operands, result }, ..)
                if matches!(operands.len(), 1 | 2) || function.is_look_up() =>
            {
                budget.spend(self.lanes)?;
                let mut results = [0; MOST_LANES];
                self.alive &= if function.is_look_up() {
                    self.look_up(*function, operands, &mut results)
                } else {
                    self.apply(*function, operands, &mut results)
                };
                if flat.defines.is_some() {
                    self.add_column(result.index(), &results);
                    return Ok(());
                }
                let wanted = self.values_of(*result);
                self.lanes_where(|lane| results[lane] == wanted[lane])
            }
            (Statement::Linear(sum, relation), ..) => {
                let totals = self.totals(sum, budget)?;
                self.lanes_where(|lane| relation.holds_for(totals[lane]))
            }
            (Statement::Member(view, set), ..) => {
                budget.spend(self.lanes)?;
                let values = self.values_of(*view);
                self.lanes_where(|lane| set.contains(values[lane]))
            }
            (Statement::Clause(literals), ..) => {
                budget.spend(self.lanes * literals.len())?;
                literals.iter().fold(0, |lanes, &literal| lanes | self.true_lanes(literal))
            }
            (Statement::Global(Global::Predicate { terms, test }), ..) if terms.len() == 2 => {
                self.accepted_pairs([terms[0], terms[1]], test, budget)?
            }
            _ => return self.evaluate_each_lane(flat, budget),
        };
        self.reify(holds, flat);
        Ok(())
    }

    /// Takes the lanes in which a statement holds, and applies its reification context.
    fn reify(&mut self, holds: u64, flat: &Flat) {
        match (flat.reification, flat.defines) {
            (_, Some(truth)) => {
                let truths = std::array::from_fn(|lane| (holds >> lane & 1) as i64);
                self.add_column(truth.index(), &truths);
            }
            (Reification::Required, _) => self.alive &= holds,
            (Reification::Implied(condition), _) => {
                self.alive &= holds | !self.true_lanes(condition)
            }
            (Reification::Reified(truth), _) => self.alive &= !(holds ^ self.true_lanes(truth)),
        }
    }

    /// Only a dead lane can wrap.
    fn totals(&self, sum: &Sum, budget: &mut Budget) -> Result<[i128; MOST_LANES], StopReason> {
        budget.spend(self.lanes + sum.terms.len())?;
        let mut common = sum.constant;
        for &(weight, var) in &sum.terms {
            if self.column(var.index()).is_none() {
                common += weight * i128::from(self.assignment.read(var));
            }
        }

        let mut totals = [common; MOST_LANES];
        for &(weight, var) in &sum.terms {
            let Some(column) = self.column(var.index()) else { continue };
            for (total, &value) in totals[..self.lanes].iter_mut().zip(column) {
                *total = total.wrapping_add(weight.wrapping_mul(value.into()));
            }
        }
        Ok(totals)
    }

    /// A function of one operand or two. Returns the lanes in which it is defined.
    fn apply(&self, function: Function, operands: &[IntVar], results: &mut Column) -> u64 {
        let firsts = self.values_of(operands[0]);
        let lasts = self.values_of(operands[operands.len() - 1]);
        self.lanes_where(|lane| {
            let pair = [firsts[lane], lasts[lane]];
            let outcome = function.apply(&pair[..operands.len()]);
            let fitting = outcome.and_then(|outcome| i64::try_from(outcome).ok());
            results[lane] = fitting.unwrap_or(0);
            fitting.is_some()
        })
    }

    /// Returns the lanes in which the indices are in range.
    fn look_up(&self, function: Function, operands: &[IntVar], results: &mut Column) -> u64 {
        let mut defined = 0;
        for lane in bitmap::ones(self.alive) {
            if let Some(&item) = function.chosen(operands, |&index| self.read(index, lane)) {
                results[lane] = self.read(item, lane);
                defined |= bitmap::bit(lane);
            }
        }
        defined
    }

    /// A user's closure sees no dead lane.
    fn accepted_pairs(
        &self,
        terms: [IntVar; 2],
        test: &PredicateTest,
        budget: &mut Budget,
    ) -> Result<u64, StopReason> {
        let [firsts, seconds] = terms.map(|term| self.values_of(term));
        let mut accepted = 0;
        budget.shorten_stride();
        for lane in bitmap::ones(self.alive) {
            budget.tick_closure()?;
            accepted |= u64::from(test.accepts(&[firsts[lane], seconds[lane]])) << lane;
        }
        Ok(accepted)
    }

    /// Hands each live lane to the plain evaluator.
    fn evaluate_each_lane(&mut self, flat: &Flat, budget: &mut Budget) -> Result<(), StopReason> {
        // A user's propagator names no views, and reads only variables that were given.
        self.named.clear();
        self.named.extend(&self.varying[..self.given]);
        self.named.extend(flat.reification.literal().map(IntVar::index));
        flat.statement.visit_views(&mut |view| self.named.push(view.index()));
        self.named.retain(|&index| self.column_of[index].is_some());

        let mut defined = [0; MOST_LANES];
        for lane in bitmap::ones(self.alive) {
            for &index in &self.named {
                self.assignment.values[index] = self.column(index).expect("it varies")[lane];
            }
            if !self.assignment.satisfies(std::slice::from_ref(flat), budget)? {
                self.alive &= !bitmap::bit(lane);
            } else if let Some(auxiliary) = flat.defines {
                defined[lane] = self.assignment.values[auxiliary.index()];
            }
        }
        if let Some(auxiliary) = flat.defines {
            self.add_column(auxiliary.index(), &defined);
        }
        Ok(())
    }
}
