//! What each global constraint means: how far some values are from satisfying it, computed from
//! scratch. This is their one evaluator.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::automaton::Automaton;
use super::{Fleet, Global, Tuples};
use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::pace;

/// 0 if a constraint holds, and otherwise how far it is from that.
type Measure = Result<i128, StopReason>;

impl<T> Global<T> {
    /// Whether it holds when its [terms](Self::terms) have these values.
    pub(crate) fn holds_for(
        &self,
        values: &[i64],
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        // The commonest are checked for each small solve, or in a search's inner loop, so they copy little.
        match self {
            Self::Table { rows, allows, .. } => Ok(rows.contains(values) == *allows),
            Self::Predicate { test, .. } => {
                budget.tick_users_code()?;
                Ok(test.accepts(values))
            }
            Self::AllDifferent { exception, .. } => Ok(repeats(values, *exception, budget)? == 0),
            _ => {
                let mut values = values.iter();
                let valued = self.map(|_| *values.next().expect("each term has a value"));
                Ok(valued.violation(&mut Vec::new(), budget)? == 0)
            }
        }
    }
}

impl Global<i64> {
    /// 0 if it holds, and otherwise how far it is from that. The positions of the terms that are to
    /// blame are added to `blamed`, where that can be told.
    pub(crate) fn violation(&self, blamed: &mut Vec<usize>, budget: &mut Budget) -> Measure {
        match self {
            Self::Predicate { .. } => budget.tick_users_code()?,
            _ => budget.spend(self.size())?,
        }

        match self {
            Self::AllDifferent { terms, exception, .. } => repeats(terms, *exception, budget),
            Self::Inverse { forward, backward } => Ok(unanswered(forward, backward, blamed)),
            Self::Circuit { next } => short_rounds(next, false, blamed, budget),
            Self::Subcircuit { next } => short_rounds(next, true, blamed, budget),
            Self::Routes { next, is_first, fleet } => Ok(route_errors(fleet, next, is_first)),
            Self::Connected { nodes, edges, limit, topology } => {
                Ok(topology.disconnection(nodes, edges, *limit))
            }
            Self::Regions { edges, sizes, topology } => Ok(topology.misdivision(edges, sizes)),
            Self::Cardinality { terms, values, leasts, mosts } => {
                miscounts(terms, values, leasts, mosts, budget)
            }
            Self::Table { terms, rows, allows } if rows.contains(terms) => Ok((!allows).into()),
            Self::Table { terms, rows, allows: true } => changes_to_a_row(rows, terms, budget),
            Self::Table { .. } => Ok(0),
            Self::Predicate { terms, test } => Ok((!test.accepts(terms)).into()),
            Self::Lexicographic { first, second, is_strict } => {
                Ok(disorder(first, second, *is_strict, blamed))
            }
            Self::Regular { word, automaton } => changes_to_a_word(automaton, word, budget),
            Self::Disjunctive { starts, durations } => {
                TimedTasks { starts, durations, demands: &[], capacity: None }
                    .violation(blamed, budget)
            }
            Self::Cumulative { starts, durations, demands, capacity } => {
                let capacity = Some(*capacity);
                TimedTasks { starts, durations, demands, capacity }.violation(blamed, budget)
            }
            Self::BinPacking { bins, sizes, loads } => {
                let loads = Vec::from_iter(loads.iter().map(|&load| i128::from(load)));
                Ok(packing_errors(bins, sizes, &loads))
            }
            Self::NoOverlap { xs, ys, widths, heights } => {
                overlaps(xs, ys, widths, heights, budget)
            }
            Self::ValuePrecedence { terms, values } => Ok(early_terms(terms, values)),
        }
    }
}

/// How far `value` is outside `least..=most`.
pub(crate) fn excess(value: i64, least: i64, most: i64) -> i128 {
    let value = i128::from(value);
    (i128::from(least) - value).max(0) + (value - i128::from(most)).max(0)
}

fn repeats(terms: &[i64], exception: Option<i64>, budget: &mut Budget) -> Measure {
    // Values that differ in their lowest six bits differ, which settles most short lists with no sort.
    if terms.len() <= WORD_BITS {
        let residues = terms.iter().fold(0, |bits, &term| bits | bitmap::bit(term as usize));
        if bitmap::size(residues) == terms.len() as u64 {
            return Ok(0);
        }
    }
    let mut sorted = SmallVec::<[i64; 16]>::from_slice(terms);
    if let Some(exception) = exception {
        sorted.retain(|value| *value != exception);
    }
    pace::sort(&mut sorted, budget)?;
    Ok(sorted.windows(2).filter(|pair| pair[0] == pair[1]).count() as i128)
}

/// The occurrences too many or too few.
fn miscounts(
    terms: &[i64],
    values: &[i64],
    leasts: &[i64],
    mosts: &[Option<i64>],
    budget: &mut Budget,
) -> Measure {
    let mut sorted = terms.to_vec();
    pace::sort(&mut sorted, budget)?;

    let mut total = 0;
    for ((&value, &least), most) in values.iter().zip(leasts).zip(mosts) {
        budget.spend(1)?;
        let first = sorted.partition_point(|&term| term < value);
        let end = sorted.partition_point(|&term| term <= value);
        total += excess((end - first) as i64, least, most.unwrap_or(least));
    }
    Ok(total)
}

/// The terms of either list that the other does not point back to.
fn unanswered(forward: &[i64], backward: &[i64], blamed: &mut Vec<usize>) -> i128 {
    let mut total = 0;
    for (first_position, own, other) in [(0, forward, backward), (forward.len(), backward, forward)]
    {
        for (index, &target) in own.iter().enumerate() {
            let outside = excess(target, 0, other.len() as i64 - 1);
            if outside > 0 || other[target as usize] != index as i64 {
                total += 1 + outside;
                blamed.push(first_position + index);
            }
        }
    }
    total
}

/// The rounds that miss some node, and the steps that lead to no node. If nodes `may_stay`, one that
/// is its own successor needs no round.
fn short_rounds(
    next: &[i64],
    may_stay: bool,
    blamed: &mut Vec<usize>,
    budget: &mut Budget,
) -> Measure {
    let stays = |node: usize| may_stay && next[node] == node as i64;
    let moving_nodes = || (0..next.len()).filter(|&node| !stays(node));
    let full_length = moving_nodes().count();

    let mut total = 0;
    let mut path = Vec::new();
    let mut is_seen = vec![false; next.len()];
    for mut node in moving_nodes() {
        path.clear();
        while !is_seen[node] {
            is_seen[node] = true;
            budget.spend(1)?;
            let outside = excess(next[node], 0, next.len() as i64 - 1);
            if outside > 0 {
                total += 1 + outside;
                blamed.push(node);
                break;
            }
            path.push(node);
            node = next[node] as usize;
        }

        let Some(start) = path.iter().position(|&visited| visited == node) else { continue };
        let round = &path[start..];
        if round.len() < full_length || stays(node) {
            total += 1;
            blamed.extend(round);
        }
    }
    Ok(total)
}

/// The stops without just one way in or on no route, the routes too many, and the loads too great.
/// For each stop, there is the place after it, and whether it is the first of a route.
fn route_errors(fleet: &Fleet, next: &[i64], is_first: &[i64]) -> i128 {
    let stops = 1..=next.len();
    let stop_after =
        |stop: usize| usize::try_from(next[stop - 1]).ok().filter(|place| stops.contains(place));
    let firsts = Vec::from_iter(stops.clone().filter(|&stop| is_first[stop - 1] == 1));

    let mut total = firsts.len().saturating_sub(fleet.vehicles) as i128;
    for (&place, &is_first) in next.iter().zip(is_first) {
        total += excess(place, 0, next.len() as i64) + excess(is_first, 0, 1);
    }

    let mut ways_in = vec![0; next.len() + 1];
    for stop in stops.clone().filter_map(stop_after).chain(firsts.iter().copied()) {
        ways_in[stop] += 1;
    }

    let mut is_served = vec![false; next.len() + 1];
    for &first in &firsts {
        let mut load = 0;
        let mut place = Some(first);
        while let Some(stop) = place
            && !is_served[stop]
        {
            is_served[stop] = true;
            load += i128::from(fleet.demands[stop]);
            place = stop_after(stop);
        }
        total += (load - i128::from(fleet.capacity)).max(0);
    }

    for stop in stops {
        total += excess(ways_in[stop], 1, 1) + i128::from(!is_served[stop]);
    }
    total
}

/// The gap at the first place where the lists differ, if it is the wrong way round.
fn disorder(first: &[i64], second: &[i64], is_strict: bool, blamed: &mut Vec<usize>) -> i128 {
    let Some(at) = first.iter().zip(second).position(|(one, other)| one != other) else {
        return is_strict.into();
    };
    blamed.extend((0..=at).flat_map(|position| [position, first.len() + position]));
    excess(first[at], i64::MIN, second[at])
}

/// The fewest values to change.
fn changes_to_a_row(rows: &Tuples, values: &[i64], budget: &mut Budget) -> Measure {
    if rows.len() == 0 {
        return Ok(1);
    }
    let mut fewest = values.len().max(1);
    for number in 0..rows.len() {
        budget.spend(values.len())?;
        let changes = rows.row(number).iter().zip(values).filter(|(cell, value)| cell != value);
        fewest = fewest.min(changes.count());
    }
    Ok(fewest as i128)
}

/// The fewest values to change, or more than all of them if no word of this length is accepted.
fn changes_to_a_word(automaton: &Automaton, word: &[i64], budget: &mut Budget) -> Measure {
    let hopeless = word.len() + 1;

    // For each state, the fewest changes with which the word so far leads there.
    let mut changes = vec![hopeless; automaton.accepting.len()];
    let mut after = changes.clone();
    changes[0] = 0;
    for &value in word {
        budget.spend(after.len() + automaton.steps.len())?;
        after.fill(hopeless);
        for step in automaton.steps.iter() {
            let through = changes[step.from] + usize::from(step.value != value);
            after[step.to] = after[step.to].min(through);
        }
        std::mem::swap(&mut changes, &mut after);
    }

    let accepted = changes.iter().zip(automaton.accepting.iter()).filter(|(_, accepts)| **accepts);
    Ok(accepted.map(|(&changes, _)| changes).min().unwrap_or(hopeless) as i128)
}

/// Tasks on a resource. A `disjunctive` has no terms for its demands and its capacity, which are 1.
struct TimedTasks<'a> {
    starts: &'a [i64],
    durations: &'a [i64],
    demands: &'a [i64],
    capacity: Option<i64>,
}

impl TimedTasks<'_> {
    /// The area of the load above the capacity, and all that is negative and may not be.
    fn violation(&self, blamed: &mut Vec<usize>, budget: &mut Budget) -> Measure {
        let tasks = self.starts.len();
        let mut total = 0_i128;
        let amounts = self.durations.iter().chain(self.demands).chain(&self.capacity);
        for (position, &amount) in (tasks..).zip(amounts) {
            if amount < 0 {
                total -= i128::from(amount);
                blamed.push(position);
            }
        }

        let mut changes = Vec::with_capacity(2 * tasks);
        for task in self.running() {
            let (start, end) = self.span(task);
            changes.push((start, self.demand(task)));
            changes.push((end, -self.demand(task)));
        }
        pace::sort(&mut changes, budget)?;

        let mut above = -i128::from(self.capacity.unwrap_or(1));
        let mut overloaded = Vec::new();
        for (&(from, change), &(until, _)) in changes.iter().zip(changes.iter().skip(1)) {
            above += change;
            if above > 0 && from < until {
                total = total.saturating_add(above.saturating_mul(until - from));
                overloaded.push(from..until);
            }
        }

        for task in self.running() {
            budget.spend(1)?;
            let (start, end) = self.span(task);
            let next = overloaded.partition_point(|stretch| stretch.end <= start);
            if overloaded.get(next).is_some_and(|stretch| stretch.start < end) {
                blamed.extend([task, tasks + task]);
                if self.capacity.is_some() {
                    blamed.extend([2 * tasks + task, 3 * tasks]);
                }
            }
        }
        Ok(total)
    }

    /// The tasks that take some of the resource for some time.
    fn running(&self) -> impl Iterator<Item = usize> {
        (0..self.starts.len()).filter(|&task| self.durations[task] > 0 && self.demand(task) > 0)
    }

    fn span(&self, task: usize) -> (i128, i128) {
        let start = i128::from(self.starts[task]);
        (start, start + i128::from(self.durations[task]))
    }

    fn demand(&self, task: usize) -> i128 {
        self.demands.get(task).map_or(1, |&demand| demand.into())
    }
}

/// The items that are in no bin, and the bins whose loads are wrong. A load is only compared with a
/// sum, so it need not fit 64 bits.
pub(crate) fn packing_errors(bins: &[i64], sizes: &[i64], loads: &[i128]) -> i128 {
    let mut errors = 0;
    let mut packed = vec![0_i128; loads.len()];
    for (&bin, &size) in bins.iter().zip(sizes) {
        match usize::try_from(bin).ok().and_then(|bin| packed.get_mut(bin)) {
            Some(total) => *total += i128::from(size),
            None => errors += 1,
        }
    }
    errors + packed.iter().zip(loads).filter(|(packed, load)| packed != load).count() as i128
}

/// The negative sides, and the pairs of rectangles that have some area in common.
fn overlaps(
    xs: &[i64],
    ys: &[i64],
    widths: &[i64],
    heights: &[i64],
    budget: &mut Budget,
) -> Measure {
    let meet = |starts: &[i64], lengths: &[i64], one: usize, other: usize| {
        let end = |index: usize| i128::from(starts[index]) + i128::from(lengths[index]);
        i128::from(starts[one].max(starts[other])) < end(one).min(end(other))
    };

    let mut total = widths.iter().chain(heights).filter(|&&side| side < 0).count();
    for later in 0..xs.len() {
        budget.spend(later)?;
        for earlier in 0..later {
            total +=
                usize::from(meet(xs, widths, earlier, later) && meet(ys, heights, earlier, later));
        }
    }
    Ok(total as i128)
}

/// The terms that take one of the values before all the values ahead of it have occurred.
pub(crate) fn early_terms(terms: &[i64], values: &[i64]) -> i128 {
    let ranks: FxHashMap<i64, usize> = values.iter().copied().zip(0..).collect();

    let mut next_rank = 0;
    let mut total = 0;
    for &rank in terms.iter().filter_map(|term| ranks.get(term)) {
        if rank == next_rank {
            next_rank += 1;
        } else if rank > next_rank {
            total += 1;
        }
    }
    total
}
