//! The definitions of the levels of consistency, as checks.

use super::instance::{Checked, Holds, ValueSet, ValueSets, product};
use crate::Consistency;

/// The bounds check tries every tuple between the bounds, so it passes over wider nodes.
const MOST_TUPLES: u64 = 2000;

/// A value that propagation should have removed, and the position of its variable in the scope.
struct Leftover {
    position: usize,
    value: i64,
}

impl Consistency {
    /// `sets` are the domains of the constraint's scope.
    pub(super) fn check(self, sets: &ValueSets, holds: &Holds<'_>) -> Checked {
        let leftover = match self {
            Self::Value => taken_value(sets),
            Self::Bounds => unsupported_bound(sets, holds),
            Self::Domain => unsupported(sets, sets, holds),
        };
        match leftover {
            Some(Leftover { position, value }) => {
                Err(format!("not {self:?} consistent: {value} is left at {position} in {sets:?}"))
            }
            None => Ok(()),
        }
    }
}

/// The first value that should be gone, going by its position and itself.
fn first_leftover(sets: &ValueSets, should_go: impl Fn(usize, i64) -> bool) -> Option<Leftover> {
    for (position, set) in sets.iter().enumerate() {
        for &value in set {
            if should_go(position, value) {
                return Some(Leftover { position, value });
            }
        }
    }
    None
}

/// A value to which another variable is fixed.
fn taken_value(sets: &ValueSets) -> Option<Leftover> {
    first_leftover(sets, |position, value| {
        sets.iter().enumerate().any(|(other, set)| other != position && set[..] == [value])
    })
}

/// A value of `asked` that is in no solution drawn from `within`.
fn unsupported(asked: &ValueSets, within: &ValueSets, holds: &Holds<'_>) -> Option<Leftover> {
    let mut solutions = product(within);
    solutions.retain(|tuple| holds(tuple));
    first_leftover(asked, |position, value| {
        solutions.iter().all(|solution| solution[position] != value)
    })
}

/// A least or greatest value that is in no solution, even with the holes of the domains filled.
fn unsupported_bound(sets: &ValueSets, holds: &Holds<'_>) -> Option<Leftover> {
    let mut bounds = Vec::new();
    let mut hulls = Vec::new();
    let mut tuples: u64 = 1;
    for set in sets {
        let least = set[0];
        let greatest = set[set.len() - 1];
        tuples = tuples.saturating_mul(greatest.abs_diff(least).saturating_add(1));
        if tuples > MOST_TUPLES {
            return None;
        }
        bounds.push(ValueSet::from_slice(&[least, greatest]));
        hulls.push(ValueSet::from_iter(least..=greatest));
    }
    unsupported(&bounds, &hulls, holds)
}
