//! Evaluates flat constraints for up to 64 neighbouring values of one variable at once.
//!
//! Each value has a *lane*. The variable has a *column*, with its value in each lane, and so has each
//! auxiliary that is computed from it. A constraint is then interpreted once for all lanes, and one
//! that reads no column is evaluated just once.

use super::evaluate::FlatAssignment;
use super::global::PredicateTest;
use super::{Flat, Function, Global, Reification, Statement, Sum, Tuples};
use crate::domain::Domain;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::{IntVar, Word};

type Column = [i64; WORD_BITS];

/// A scan of so many rows of a table takes as long as one binary search, whose branches are unpredictable.
const ROWS_FOR_A_SEARCH: usize = 32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// The values of the variables that have no column.
    pub(crate) assignment: FlatAssignment,
    lanes: usize,
    /// The lanes in which all has held so far. The others may have any values in later columns.
    alive: u64,
    /// The variable of each column in use. The first is the one that the caller varies.
    varying: Vec<usize>,
    columns: Vec<Column>,
    /// By variable.
    column_of: Vec<Option<u32>>,
    /// Scratch: the variables with columns that one constraint reads.
    named: Vec<usize>,
}

/// How to read a view in each lane. Only a dead lane can wrap.
#[derive(Clone, Copy)]
struct Reader<'a> {
    column: &'a Column,
    /// 1 or -1, or 0 for a view with no column.
    weight: i64,
    offset: i64,
}

impl Reader<'_> {
    #[inline(always)]
    fn at(self, lane: usize) -> i64 {
        self.offset.wrapping_add(self.weight.wrapping_mul(self.column[lane % WORD_BITS]))
    }
}

impl Batch {
    pub(crate) fn new(assignment: FlatAssignment) -> Self {
        Self { assignment, ..Self::default() }
    }

    /// Which of some values of a variable satisfy the constraints, which must be as the flattener
    /// made them. There is at least one candidate.
    pub(crate) fn satisfying(
        &mut self,
        flats: &[Flat],
        index: usize,
        candidates: Word,
        budget: &mut Budget,
    ) -> Result<u64, StopReason> {
        for index in self.varying.drain(..) {
            self.column_of[index] = None;
        }
        self.column_of.resize(self.assignment.values.len(), None);
        self.lanes = candidates.bits.ilog2() as usize + 1;
        self.alive = candidates.bits;
        self.add_column(index, |lane| candidates.base + lane as i64);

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
        self.reader(view).at(lane)
    }

    /// A look-up is taken to, since its list may be far too long to go through.
    fn may_vary(&self, flat: &Flat) -> bool {
        matches!(flat.statement, Statement::Function { function, .. } if function.is_look_up())
            || flat.may_read(|index| self.column_of[index].is_some())
    }

    #[inline(always)]
    fn add_column(&mut self, index: usize, value_in: impl Fn(usize) -> i64) {
        let number = self.varying.len();
        self.column_of[index] = Some(number as u32);
        self.varying.push(index);
        if number == self.columns.len() {
            self.columns.push([0; WORD_BITS]);
        }
        for (lane, value) in self.columns[number][..self.lanes].iter_mut().enumerate() {
            *value = value_in(lane);
        }
    }

    fn column(&self, index: usize) -> Option<&Column> {
        Some(&self.columns[self.column_of[index]? as usize])
    }

    fn reader(&self, view: IntVar) -> Reader<'_> {
        let weight = if view.is_negated() { -1 } else { 1 };
        match self.column(view.index()) {
            Some(column) => Reader { column, weight, offset: view.offset() },
            None => {
                Reader { column: &self.columns[0], weight: 0, offset: self.assignment.read(view) }
            }
        }
    }

    /// The lanes that pass a test.
    #[inline(always)]
    fn lanes_where(&self, mut passes: impl FnMut(usize) -> bool) -> u64 {
        let mut lanes = 0;
        for lane in (0..self.lanes.min(WORD_BITS)).rev() {
            lanes = 2 * lanes + u64::from(passes(lane));
        }
        lanes
    }

    fn true_lanes(&self, literal: IntVar) -> u64 {
        let literal = self.reader(literal);
        self.lanes_where(|lane| literal.at(lane) == 1)
    }

    fn evaluate(&mut self, flat: &Flat, budget: &mut Budget) -> Result<(), StopReason> {
        budget.spend(self.lanes)?;
        let holds = match (&flat.statement, flat.reification, flat.defines) {
            (Statement::Linear(sum, _), Reification::Required, Some(auxiliary)) => {
                // With its own term at 0, the sum is the auxiliary's value.
                self.assignment.values[auxiliary.index()] = 0;
                let totals = self.totals(sum, budget)?;
                self.add_column(auxiliary.index(), |lane| totals.at(lane) as i64);
                return Ok(());
            }
            (Statement::Function { function, operands, result }, ..)
                if matches!(operands.len(), 1 | 2) || function.is_look_up() =>
            {
                let mut results = [0; WORD_BITS];
                self.alive &= self.apply(*function, operands, &mut results);
                if flat.defines.is_some() {
                    self.add_column(result.index(), |lane| results[lane]);
                    return Ok(());
                }
                let wanted = self.reader(*result);
                self.lanes_where(|lane| results[lane] == wanted.at(lane))
            }
            (Statement::Linear(sum, relation), ..) => {
                let totals = self.totals(sum, budget)?;
                self.lanes_where(|lane| relation.holds_for(totals.at(lane)))
            }
            (Statement::Member(view, set), ..) => self.members(*view, set),
            (Statement::Clause(literals), ..) => {
                budget.spend(literals.len())?;
                literals.iter().fold(0, |lanes, &literal| lanes | self.true_lanes(literal))
            }
            (Statement::Global(Global::Predicate { terms, test }), ..) if terms.len() == 2 => {
                self.accepted_pairs([terms[0], terms[1]], test, budget)?
            }
            (Statement::Global(Global::Table { terms, rows, allows }), ..) if terms.len() == 2 => {
                let listed = self.listed_pairs([terms[0], terms[1]], rows);
                if *allows { listed } else { !listed }
            }
            _ => return self.evaluate_each_lane(flat, budget),
        };
        self.reify(holds, flat);
        Ok(())
    }

    /// Takes the lanes in which a statement holds, and applies its reification context.
    fn reify(&mut self, holds: u64, flat: &Flat) {
        match (flat.reification, flat.defines) {
            (_, Some(truth)) => self.add_column(truth.index(), |lane| (holds >> lane & 1) as i64),
            (Reification::Required, _) => self.alive &= holds,
            (Reification::Implied(condition), _) => {
                self.alive &= holds | !self.true_lanes(condition)
            }
            (Reification::Reified(truth), _) => self.alive &= !(holds ^ self.true_lanes(truth)),
        }
    }

    fn totals(&self, sum: &Sum, budget: &mut Budget) -> Result<Totals, StopReason> {
        budget.spend(sum.terms.len())?;
        let mut totals = Totals { common: sum.constant, step: 0, rest: None };
        for &(weight, var) in &sum.terms {
            match self.column_of[var.index()] {
                None => totals.common += weight * i128::from(self.assignment.read(var)),
                Some(0) => {
                    totals.common += weight * i128::from(self.columns[0][0]);
                    totals.step = weight;
                }
                Some(number) => {
                    let rest = totals.rest.get_or_insert([0; WORD_BITS]);
                    let column = &self.columns[number as usize];
                    for (total, &value) in rest[..self.lanes].iter_mut().zip(column) {
                        *total = total.wrapping_add(weight.wrapping_mul(value.into()));
                    }
                }
            }
        }
        Ok(totals)
    }

    /// Comparisons with a constant come to one run or two, which need no search.
    fn members(&self, view: IntVar, set: &Domain) -> u64 {
        let view = self.reader(view);
        match *set.runs() {
            [only] => self.lanes_where(|lane| (only.first..=only.last).contains(&view.at(lane))),
            [low, high] => self.lanes_where(|lane| {
                let value = view.at(lane);
                (low.first..=high.last).contains(&value)
                    & !(low.last + 1..high.first).contains(&value)
            }),
            _ => self.lanes_where(|lane| set.contains(view.at(lane))),
        }
    }

    /// A look-up, or a function of one operand or two. Returns the lanes in which it is defined.
    fn apply(&self, function: Function, operands: &[IntVar], results: &mut Column) -> u64 {
        // The commonest two get loops of their own.
        match function {
            Function::Product => self.compute::<2>(Function::Product, operands, results),
            Function::Absolute => self.compute::<1>(Function::Absolute, operands, results),
            Function::Element | Function::Cell { .. } => self.look_up(function, operands, results),
            _ if operands.len() == 1 => self.compute::<1>(function, operands, results),
            _ => self.compute::<2>(function, operands, results),
        }
    }

    #[inline(always)]
    fn compute<const N: usize>(
        &self,
        function: Function,
        operands: &[IntVar],
        results: &mut Column,
    ) -> u64 {
        let readers: [Reader<'_>; N] =
            std::array::from_fn(|position| self.reader(operands[position]));
        self.lanes_where(|lane| {
            let outcome = function.apply(&readers.map(|reader| reader.at(lane)));
            let fitting = outcome.and_then(|outcome| i64::try_from(outcome).ok());
            results[lane] = fitting.unwrap_or(0);
            fitting.is_some()
        })
    }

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

    /// The lanes in which two terms are a row of a table.
    fn listed_pairs(&self, terms: [IntVar; 2], rows: &Tuples) -> u64 {
        let [x, y] = terms.map(|term| self.reader(term));
        let is_short = rows.len() <= ROWS_FOR_A_SEARCH * self.lanes;
        let (varied, fixed) = match terms.map(|term| self.column_of[term.index()]) {
            [Some(0), None] if is_short => (0, 1),
            [None, Some(0)] if is_short => (1, 0),
            _ => return self.lanes_where(|lane| rows.contains(&[x.at(lane), y.at(lane)])),
        };

        let wanted = [x, y][fixed].at(0);
        let first = [x, y][varied].at(0);
        let step = [x, y][varied].weight;
        let mut listed = 0;
        for pair in rows.pairs() {
            let lane = pair[varied].wrapping_sub(first).wrapping_mul(step) as u64;
            let is_listed = (pair[fixed] == wanted) & (lane < WORD_BITS as u64);
            listed |= u64::from(is_listed) << (lane % WORD_BITS as u64);
        }
        listed
    }

    /// A user's closure sees no dead lane.
    fn accepted_pairs(
        &self,
        terms: [IntVar; 2],
        test: &PredicateTest,
        budget: &mut Budget,
    ) -> Result<u64, StopReason> {
        let [first, second] = terms.map(|term| self.reader(term));
        let PredicateTest(accepts) = test;
        budget.expect_calls_of(accepts);
        let accepts = &**accepts;
        budget.filter_by_closure(self.alive, |lane| accepts(&[first.at(lane), second.at(lane)]))
    }

    /// Hands each live lane to the plain evaluator.
    fn evaluate_each_lane(&mut self, flat: &Flat, budget: &mut Budget) -> Result<(), StopReason> {
        // A user's propagator names no views, and reads no auxiliary.
        self.named.clear();
        self.named.push(self.varying[0]);
        self.named.extend(flat.reification.literal().map(IntVar::index));
        flat.statement.visit_views(&mut |view| self.named.push(view.index()));
        self.named.retain(|&index| self.column_of[index].is_some());

        let mut defined = [0; WORD_BITS];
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
            self.add_column(auxiliary.index(), |lane| defined[lane]);
        }
        Ok(())
    }
}

/// A sum's value in each lane. Only a dead lane can wrap.
struct Totals {
    /// What the first lane has from the varied variable, and from those with no column.
    common: i128,
    /// The weight of the varied variable, by which that grows from lane to lane.
    step: i128,
    /// What each lane has from the other columns, if the sum has any.
    rest: Option<[i128; WORD_BITS]>,
}

impl Totals {
    #[inline(always)]
    fn at(&self, lane: usize) -> i128 {
        let rest = self.rest.as_ref().map_or(0, |rest| rest[lane % WORD_BITS]);
        rest.wrapping_add(self.common + self.step * lane as i128)
    }
}
