//! Gaussian elimination on the parities of the flat form. Clauses cannot add parities up, so a search that
//! learns takes exponential time on a system that this settles at once.

use std::collections::{BTreeMap, BTreeSet};

use crate::flat::{Flat, Function, Reification, Relation, Statement, Variables};
use crate::store::IntVar;

/// It stops after handling so many variables of rows.
const MOST_STEPS: usize = 1 << 21;
/// A parity of up to so many variables is also found where it is written as clauses.
const MOST_BY_CLAUSES: usize = 5;

/// Some variables, by index, and whether an odd number of them have their greater value.
#[derive(Clone, Debug, Default)]
struct Parity {
    variables: BTreeSet<usize>,
    is_odd: bool,
}

impl Parity {
    /// That an odd number of the literals are true.
    fn of(literals: impl IntoIterator<Item = IntVar>, variables: &Variables) -> Option<Self> {
        let mut parity = Self { is_odd: true, ..Self::default() };
        literals
            .into_iter()
            .try_for_each(|it| add_term(&mut parity, it, variables))
            .map(|()| parity)
    }

    fn toggle(&mut self, index: usize) {
        if !self.variables.remove(&index) {
            self.variables.insert(index);
        }
    }
}

/// The parities on up to two variables that follow from the others, as flat constraints.
pub(super) fn implied_parities(flats: &[Flat], variables: &Variables, origin: u32) -> Vec<Flat> {
    let layouts = variables.layouts();
    let is_high = |index: usize| layouts.handle(index) - variables.declared(index).bounds().0;
    let mut rows = parities(flats, variables);
    if rows.iter().filter(|it| it.variables.len() > 2).count() < 2 {
        return Vec::new();
    }
    // Each row's pivot is its last variable. Those that were made last tend to be in fewest rows.
    rows.sort_by_key(|it| it.variables.len());
    let (mut pivots, mut implied, mut steps) = (BTreeMap::<usize, Parity>::new(), Vec::new(), 0);
    for mut row in rows {
        let given = row.variables.len();
        while let Some(other) =
            row.variables.last().and_then(|it| pivots.get(it)).filter(|_| steps < MOST_STEPS)
        {
            other.variables.iter().for_each(|&it| row.toggle(it));
            row.is_odd ^= other.is_odd;
            steps += 1 + other.variables.len();
        }
        if given > 2 && row.variables.len() <= 2 && (row.is_odd || !row.variables.is_empty()) {
            let literals = row
                .variables
                .iter()
                .map(|&it| is_high(it))
                .chain((!row.is_odd).then_some(1.into()));
            implied.push(Flat {
                statement: Statement::Parity(literals.collect()),
                reification: Reification::Required,
                origin,
                defines: None,
            });
        }
        if let Some(&last) = row.variables.last() {
            pivots.entry(last).or_insert(row);
        }
    }
    implied
}

/// Those that are stated: as such, as all their clauses, or as the remainder of a sum of Booleans.
fn parities(flats: &[Flat], variables: &Variables) -> Vec<Parity> {
    let (mut rows, mut patterns) = (Vec::new(), BTreeMap::<Vec<usize>, u32>::new());
    let (mut totals, mut remainders) = (BTreeMap::new(), Vec::new());
    for flat in flats {
        match (&flat.statement, flat.reification) {
            (Statement::Parity(literals), Reification::Required) => {
                rows.extend(Parity::of(literals.iter().copied(), variables))
            }
            (Statement::Parity(literals), Reification::Reified(truth)) => {
                rows.extend(Parity::of(literals.iter().copied().chain([1 - truth]), variables))
            }
            (Statement::Member(var, values), Reification::Required)
                if variables.width(*var) == 1 =>
            {
                let (low, high) = variables.declared(var.index()).bounds();
                let [may_be_low, is_odd] = [low, high].map(|it| values.contains(var.show(it)));
                rows.extend(
                    (may_be_low != is_odd)
                        .then(|| Parity { variables: [var.index()].into(), is_odd }),
                )
            }
            (Statement::Clause(literals), Reification::Required)
                if (3..=MOST_BY_CLAUSES).contains(&literals.len()) =>
            {
                let mut literals = literals.clone();
                literals.sort_by_key(|it| it.index());
                if literals.iter().all(|it| variables.width(*it) == 1)
                    && literals.is_sorted_by(|a, b| a.index() < b.index())
                {
                    // The one assignment that it rules out, a bit for each variable.
                    let ruled_out: u32 = literals
                        .iter()
                        .zip(0..)
                        .map(|(it, at)| u32::from(it.is_negated()) << at)
                        .sum();
                    *patterns.entry(literals.iter().map(|it| it.index()).collect()).or_default() |=
                        1 << ruled_out;
                }
            }
            (Statement::Linear(sum, Relation::Equal), Reification::Required) => {
                let odd = sum.terms.iter().filter(|it| it.0 % 2 != 0).map(|it| it.1);
                let mut row = Parity { is_odd: sum.constant % 2 != 0, ..Parity::default() };
                let mut wide = Vec::new();
                odd.for_each(|var| {
                    add_term(&mut row, var, variables).unwrap_or_else(|| wide.push(var))
                });
                match wide[..] {
                    [] if sum.terms.iter().any(|it| it.0 % 2 == 0) => rows.push(row),
                    [total] => _ = totals.insert(total.index(), row),
                    _ => {}
                }
            }
            (Statement::Function { function: Function::Remainder, operands, result }, _)
                if operands[1] == IntVar::from(2) =>
            {
                remainders.push((operands[0], *result))
            }
            _ => {}
        }
    }
    for (total, remainder) in remainders {
        let Some(mut row) = totals.get(&total.index()).cloned() else { continue };
        row.is_odd ^= total.offset() % 2 != 0;
        rows.extend(add_term(&mut row, remainder, variables).map(|()| row));
    }
    for (indices, ruled_out) in patterns {
        let all_with = |is_odd| {
            (0..1_u32 << indices.len())
                .filter(|it| it.count_ones() % 2 == is_odd)
                .all(|it| ruled_out >> it & 1 == 1)
        };
        rows.extend(
            [0, 1]
                .into_iter()
                .filter(|&it| all_with(it))
                .map(|it| Parity { variables: indices.iter().copied().collect(), is_odd: it == 0 }),
        );
    }
    rows
}

/// Adds a view, modulo 2. `None` if it has more than two values.
fn add_term(row: &mut Parity, var: IntVar, variables: &Variables) -> Option<()> {
    let (low, high) = variables.declared(var.index()).bounds();
    (high.abs_diff(low) <= 1).then(|| {
        row.is_odd ^= var.show(low) % 2 != 0;
        if low < high {
            row.toggle(var.index());
        }
    })
}
