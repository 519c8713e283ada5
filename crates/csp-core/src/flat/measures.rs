//! How far some values are from satisfying each global constraint, computed from scratch.

use super::Tuples;
use super::automaton::Automaton;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::pace::sort_by_key;

pub(super) type Measure = Result<i128, StopReason>;

/// How far `value` is outside `least..=most`.
pub(crate) fn excess(value: i64, least: i64, most: i64) -> i128 {
    let value = i128::from(value);
    (i128::from(least) - value).max(0) + (value - i128::from(most)).max(0)
}

pub(super) fn repeats(mut values: Vec<i64>, budget: &mut Budget) -> Measure {
    sort_by_key(&mut values, |&it| it, budget)?;
    Ok(values.windows(2).filter(|pair| pair[0] == pair[1]).count() as i128)
}

pub(super) fn miscounts(
    quotas: &[(i64, Option<i64>)],
    values: &[i64],
    budget: &mut Budget,
) -> Measure {
    let mut terms = values[..values.len() - 2 * quotas.len()].to_vec();
    sort_by_key(&mut terms, |&it| it, budget)?;
    let leasts = &values[values.len() - quotas.len()..];
    let miscount = |(&(value, most), &least): (&(i64, Option<i64>), &i64)| {
        let count =
            terms.partition_point(|&it| it <= value) - terms.partition_point(|&it| it < value);
        budget.spend(1).map(|()| excess(count as i64, least, most.unwrap_or(least)))
    };
    quotas.iter().zip(leasts).map(miscount).sum()
}

/// The terms of either list that the other does not point back to.
pub(super) fn unanswered(values: &[i64], blamed: &mut Vec<usize>) -> i128 {
    let (length, mut total) = (values.len() / 2, 0);
    for (position, &target) in values.iter().enumerate() {
        let other = if position < length { &values[length..] } else { &values[..length] };
        let outside = excess(target, 0, length as i64 - 1);
        if outside > 0 || other[target as usize] != (position % length) as i64 {
            total += 1 + outside;
            blamed.push(position);
        }
    }
    total
}

/// The rounds that miss some node, and the steps that lead to no node. If nodes `may_stay`, those
/// that do need no round.
pub(super) fn short_rounds(
    next: &[i64],
    may_stay: bool,
    blamed: &mut Vec<usize>,
    budget: &mut Budget,
) -> Measure {
    let stays = |node: usize| may_stay && next[node] == node as i64;
    let moving = (0..next.len()).filter(|&it| !stays(it)).count();
    let (mut total, mut path) = (0, Vec::new());
    let mut is_seen = vec![false; next.len()];
    for mut node in (0..next.len()).filter(|&it| !stays(it)) {
        path.clear();
        while !std::mem::replace(&mut is_seen[node], true) {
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
        let round = path.iter().position(|&it| it == node).map(|start| &path[start..]);
        if let Some(round) = round.filter(|it| it.len() < moving || stays(node)) {
            total += 1;
            blamed.extend(round);
        }
    }
    Ok(total)
}

/// The gap at the first place where the lists differ, if it is the wrong way round.
pub(super) fn disorder(values: &[i64], is_strict: bool, blamed: &mut Vec<usize>) -> i128 {
    let (first, second) = values.split_at(values.len() / 2);
    let Some(at) = first.iter().zip(second).position(|(a, b)| a != b) else {
        return is_strict.into();
    };
    blamed.extend((0..=at).flat_map(|position| [position, first.len() + position]));
    excess(first[at], i64::MIN, second[at])
}

/// The fewest values to change.
pub(super) fn changes_to_a_row(rows: &Tuples, values: &[i64], budget: &mut Budget) -> Measure {
    let changes = |row| rows.row(row).iter().zip(values).filter(|(a, b)| a != b).count();
    let mut fewest = values.len().max(1);
    for row in 0..rows.len() {
        budget.spend(values.len())?;
        fewest = fewest.min(changes(row));
    }
    Ok(if rows.len() == 0 { 1 } else { fewest as i128 })
}

/// The fewest values to change, or more than all of them if no word of this length is accepted.
pub(super) fn changes_to_a_word(
    automaton: &Automaton,
    word: &[i64],
    budget: &mut Budget,
) -> Measure {
    let hopeless = word.len() + 1;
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

/// The area of the load above the capacity, and all that is negative and may not be. The values
/// are starts and durations, then demands and a capacity unless those are all 1.
pub(super) fn overload(
    values: &[i64],
    tasks: usize,
    blamed: &mut Vec<usize>,
    budget: &mut Budget,
) -> Measure {
    let at = |position: usize| i128::from(values.get(position).copied().unwrap_or(1));
    let mut total = 0_i128;
    for position in (tasks..values.len()).filter(|&it| values[it] < 0) {
        total -= at(position);
        blamed.push(position);
    }

    let span = |task| (at(task), at(task) + at(tasks + task));
    let demand = |task| at(2 * tasks + task);
    let running = || (0..tasks).filter(|&task| at(tasks + task) > 0 && demand(task) > 0);
    let mut events: Vec<(i128, i128)> =
        running().flat_map(|it| [(span(it).0, demand(it)), (span(it).1, -demand(it))]).collect();
    sort_by_key(&mut events, |&it| it, budget)?;
    let (mut above, mut overloaded) = (-at(3 * tasks), Vec::new());
    for pair in events.windows(2) {
        let (from, until) = (pair[0].0, pair[1].0);
        above += pair[0].1;
        if above > 0 && from < until {
            total = total.saturating_add(above.saturating_mul(until - from));
            overloaded.push((from, until));
        }
    }

    for task in running() {
        budget.spend(1)?;
        let (start, end) = span(task);
        let next = overloaded.get(overloaded.partition_point(|&(_, until)| until <= start));
        if next.is_some_and(|&(from, _)| from < end) {
            let parts = [task, tasks + task, 2 * tasks + task, 3 * tasks];
            blamed.extend(parts.into_iter().filter(|&it| it < values.len()));
        }
    }
    Ok(total)
}
