//! How much a constraint is broken, as an expression. Each measure is 0 just where its constraint holds.

use super::functions::item_at;
use super::syntax::{Call, Connective, GlobalCall, Leaf, Logic};
use super::{Constraint, Expr, Model, any, count, max, min, sum};
use crate::domain::interval::Interval;
use crate::flat::{Function, Global, Tuples};

/// A measure has a part for each value or moment if there are at most this many for each term. That
/// form prunes best, and beyond this size the form with a part for each pair is much the smaller.
const MOST_VALUES_PER_TERM: i128 = 8;

/// Calls nested deeper than this are given no bounds, since shared ones would be walked again and again.
const MOST_NESTED_CALLS: u32 = 4;

/// A task on a resource, with a duration and a demand that are never negative.
struct TaskUsage {
    start: Expr,
    end: Expr,
    demand: Expr,
}

/// A moment at which the load on a resource changes.
struct DemandChange {
    time: Expr,
    amount: Expr,
}

/// What each task or rectangle covers in one direction.
#[derive(Clone, Copy)]
struct Spans<'a> {
    starts: &'a [Expr],
    lengths: &'a [Expr],
}

impl Spans<'_> {
    fn overlap(self, one: usize, other: usize) -> Expr {
        let starts = [one, other].map(|span| &self.starts[span]);
        let ends = [one, other].map(|span| &self.starts[span] + &self.lengths[span]);
        above_zero(min(ends) - max(starts))
    }
}

impl Model {
    /// The measure that [`prefer_by_degree`](Self::prefer_by_degree) documents.
    pub(super) fn breaches_of(&self, wish: &Constraint) -> Expr {
        let measure = match &*wish.logic {
            Logic::Join(Connective::And, parts) => {
                Some(sum(parts.iter().map(|part| self.breaches_of(part))))
            }
            Logic::Global(call) if call.mistake.is_none() => self.breaches_of_global(call),
            _ => None,
        };
        measure.unwrap_or_else(|| (!wish).into())
    }

    /// `None` if the constraint has no degrees.
    fn breaches_of_global(&self, call: &GlobalCall) -> Option<Expr> {
        let measure = match &call.global {
            Global::AllDifferent { terms, exception, .. } => self.repeats(terms, *exception),
            Global::Cardinality { terms, values, leasts, mosts } => {
                miscounts(terms, values, leasts, mosts)
            }
            Global::Table { terms, rows, allows: true } if rows.len() > 0 => {
                changes_to_a_row(terms, rows)
            }
            Global::Disjunctive { starts, durations } => {
                let spans = Spans { starts, lengths: durations };
                let overlaps = sum_over_pairs(starts.len(), |one, other| spans.overlap(one, other));
                overlaps + self.negative_parts(durations)
            }
            Global::Cumulative { starts, durations, demands, capacity } => {
                let negatives =
                    self.negative_parts(durations.iter().chain(demands).chain([capacity]));
                self.overload(Spans { starts, lengths: durations }, demands, capacity) + negatives
            }
            Global::NoOverlap { xs, ys, widths, heights } => {
                let across = Spans { starts: xs, lengths: widths };
                let up = Spans { starts: ys, lengths: heights };
                let area = |one, other| across.overlap(one, other) * up.overlap(one, other);
                sum_over_pairs(xs.len(), area) + self.negative_parts(widths.iter().chain(heights))
            }
            Global::BinPacking { bins, sizes, loads } => misloads(bins, sizes, loads),
            _ => return None,
        };

        // The measure may hide a term that is undefined or faulty, so each comes too, with weight 0.
        Some(measure + sum(call.global.terms().map(|term| term.clone().scaled(0))))
    }

    /// The terms that equal an earlier one.
    fn repeats(&self, terms: &[Expr], exception: Option<i64>) -> Expr {
        if let Some(values) = self.few_values_of(terms) {
            let counted = values.into_iter().filter(|&value| Some(value) != exception);
            return sum(counted.map(|value| above_zero(count(terms, value) - 1)));
        }

        let mut total = Expr::default();
        for (position, term) in terms.iter().enumerate().skip(1) {
            let mut is_repeat = any(terms[..position].iter().map(|earlier| term.equals(earlier)));
            if let Some(exception) = exception {
                is_repeat &= term.not_equals(exception);
            }
            total += is_repeat;
        }
        total
    }

    /// The area of the load above the capacity.
    fn overload(&self, spans: Spans<'_>, demands: &[Expr], capacity: &Expr) -> Expr {
        let capacity = self.never_negative(capacity);
        let mut usages = Vec::new();
        let mut times = Vec::new();
        for ((start, duration), demand) in spans.starts.iter().zip(spans.lengths).zip(demands) {
            let end = start + self.never_negative(duration);
            times.extend([start.clone(), end.clone()]);
            usages.push(TaskUsage {
                start: start.clone(),
                end,
                demand: self.never_negative(demand),
            });
        }

        match self.few_values_of(&times) {
            Some(moments) => overload_by_moments(&usages, &capacity, &moments),
            None => overload_by_changes(&usages, &capacity),
        }
    }

    /// How far below 0 some amounts are, in all.
    fn negative_parts<'a>(&self, amounts: impl IntoIterator<Item = &'a Expr>) -> Expr {
        let doubtful = amounts.into_iter().filter(|amount| self.may_be_negative(amount));
        sum(doubtful.map(|amount| above_zero(-amount)))
    }

    fn never_negative(&self, amount: &Expr) -> Expr {
        if self.may_be_negative(amount) { above_zero(amount.clone()) } else { amount.clone() }
    }

    fn may_be_negative(&self, amount: &Expr) -> bool {
        self.bounds_of(amount, MOST_NESTED_CALLS).is_none_or(|bounds| bounds.low < 0)
    }

    /// Every value from the least of the terms to the greatest, if that is known to be few.
    fn few_values_of(&self, terms: &[Expr]) -> Option<Vec<i64>> {
        let Interval { low, high } = self.bounds_of_any(terms, MOST_NESTED_CALLS)?;
        if high - low >= MOST_VALUES_PER_TERM * terms.len() as i128 {
            return None;
        }
        Some(Vec::from_iter(low as i64..=high as i64))
    }

    fn bounds_of_any(&self, terms: &[Expr], calls_left: u32) -> Option<Interval> {
        let mut bounds = self.bounds_of(terms.first()?, calls_left)?;
        for term in &terms[1..] {
            bounds = bounds.join(self.bounds_of(term, calls_left)?);
        }
        Some(bounds)
    }

    /// Bounds within 64 bits, for a sum of this model's variables, of truths and of look-ups.
    fn bounds_of(&self, expr: &Expr, calls_left: u32) -> Option<Interval> {
        let mut total = Interval::new(expr.constant, expr.constant);
        for (weight, leaf) in expr.terms.iter() {
            let term =
                self.bounds_of_leaf(leaf, calls_left)?.product(Interval::new(weight, weight));
            let low = i64::try_from(total.low + term.low).ok()?;
            let high = i64::try_from(total.high + term.high).ok()?;
            total = Interval::new(low, high);
        }
        Some(total)
    }

    fn bounds_of_leaf(&self, leaf: &Leaf, calls_left: u32) -> Option<Interval> {
        match leaf {
            Leaf::Var(var) => {
                let declaration = self.declaration_of(*var)?;
                declaration.check().ok()?;
                let (low, high) = declaration.domain.bounds();
                Some(Interval::new(low, high))
            }
            Leaf::Call(call) => match &**call {
                Call::Truth(_) => Some(Interval::new(0, 1)),
                Call::Function(Function::Element, operands) => {
                    self.bounds_of_any(&operands[1..], calls_left.checked_sub(1)?)
                }
                Call::Function(..) | Call::Faulty(_) => None,
            },
        }
    }
}

fn above_zero(amount: Expr) -> Expr {
    amount.max(0)
}

fn sum_over_pairs(count: usize, measure: impl Fn(usize, usize) -> Expr) -> Expr {
    let mut total = Expr::default();
    for other in 0..count {
        for one in 0..other {
            total += measure(one, other);
        }
    }
    total
}

/// The occurrences too many or too few.
fn miscounts(terms: &[Expr], values: &[i64], leasts: &[Expr], mosts: &[Option<i64>]) -> Expr {
    let mut total = Expr::default();
    for ((&value, least), most) in values.iter().zip(leasts).zip(mosts) {
        let occurrences = count(terms, value);
        let most = most.map_or_else(|| least.clone(), Expr::from);
        total += above_zero(least - &occurrences);
        total += above_zero(occurrences - most);
    }
    total
}

/// The fewest terms to change.
fn changes_to_a_row(terms: &[Expr], rows: &Tuples) -> Expr {
    let changes_to =
        |row: &[i64]| sum(terms.iter().zip(row).map(|(term, cell)| term.not_equals(cell)));
    min((0..rows.len()).map(|number| changes_to(rows.row(number))))
}

/// The items that are in no bin, and how far each load is from the size of its bin's items.
fn misloads(bins: &[Expr], sizes: &[i64], loads: &[Expr]) -> Expr {
    let mut total = sum(bins.iter().map(|bin| !bin.is_in(0..loads.len())));
    for (this_bin, load) in loads.iter().enumerate() {
        let packed = sum(bins.iter().zip(sizes).map(|(bin, size)| size * bin.equals(this_bin)));
        total += (packed - load).abs();
    }
    total
}

/// Adds up the overload at each moment.
fn overload_by_moments(usages: &[TaskUsage], capacity: &Expr, moments: &[i64]) -> Expr {
    let mut total = Expr::default();
    for moment in moments {
        let mut load = Expr::default();
        for TaskUsage { start, end, demand } in usages {
            load += demand * (start.at_most(moment) & end.greater_than(moment));
        }
        total += above_zero(load - capacity);
    }
    total
}

/// Adds up the overload after each start and each end, times how long that lasts. Its size does not
/// depend on the length of the schedule.
fn overload_by_changes(usages: &[TaskUsage], capacity: &Expr) -> Expr {
    let last_end = max(usages.iter().map(|usage| &usage.end));
    let mut changes = Vec::new();
    for TaskUsage { start, end, demand } in usages {
        changes.push(DemandChange { time: start.clone(), amount: demand.clone() });
        changes.push(DemandChange { time: end.clone(), amount: -demand });
    }

    let mut total = Expr::default();
    for (position, change) in changes.iter().enumerate() {
        let mut load = change.amount.clone();
        let mut later_times = Vec::new();
        for (other_position, other) in changes.iter().enumerate() {
            if other_position == position {
                continue;
            }
            // Changes at one time come in the order of the list, so only the last of them lasts.
            let is_later = if other_position > position {
                other.time.at_least(&change.time)
            } else {
                other.time.greater_than(&change.time)
            };
            load += &other.amount * !&is_later;
            later_times.push(item_at(vec![last_end.clone(), other.time.clone()], is_later.into()));
        }
        total += above_zero(load - capacity) * above_zero(min(later_times) - &change.time);
    }
    total
}
