//! What the learning compiler says of each constraint for the relaxation's sake.
//!
//! It has only the literals and integers that were compiled, which never change their meaning. The
//! engine's own clauses would not do: they come to hold literals that are later reused.

use super::route_arcs::RouteArcs;
use crate::learning::{Inequality, Lit, View};
use crate::propagation::lists::Lists;

/// Each kind of constraint gets at most this many terms, which bounds the memory at some gigabytes.
const MOST_TERMS: usize = 1 << 25;

/// Which constraints are relaxed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linearization {
    /// Only the sums and differences that always hold. That is quick, and sees what several sums
    /// say together.
    Sums,
    /// Also those under a condition, the clauses, the links of integers to their literals, and
    /// cuts.
    Everything,
}

const WORK_TO_RELAX_A_TERM: u64 = 60;

#[derive(Debug)]
pub(crate) struct LinearModel {
    /// Each sum, with the condition on which it holds.
    pub(super) sums: Vec<(Lit, Inequality)>,
    pub(super) differences: Vec<Difference>,
    pub(super) clauses: Lists<Lit>,
    pub(super) at_most_ones: Vec<Vec<Lit>>,
    /// What follows from the constraints, and is of no use to propagation.
    pub(super) implied: Vec<Inequality>,
    pub(crate) routes: Vec<RouteArcs>,
    /// How many more terms the sums may have, and how many more the differences and the clauses.
    /// Sums say most, so the others cannot crowd them out.
    room_for_sums: usize,
    room_for_differences: usize,
    room_for_clauses: usize,
}

/// If the condition is true, `earlier <= later`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Difference {
    pub(super) condition: Lit,
    pub(super) earlier: View,
    pub(super) later: View,
}

impl LinearModel {
    /// A model that no search wants gets no room, and so records nothing.
    pub(crate) fn new(is_wanted: bool) -> Self {
        let room = if is_wanted { MOST_TERMS } else { 0 };
        Self {
            sums: Vec::new(),
            differences: Vec::new(),
            clauses: Lists::new(),
            at_most_ones: Vec::new(),
            implied: Vec::new(),
            routes: Vec::new(),
            room_for_sums: room,
            room_for_differences: room,
            room_for_clauses: room,
        }
    }

    /// About the work of building a relaxation.
    pub(crate) fn work_to_relax(&self, linearization: Linearization) -> u64 {
        let terms = match linearization {
            Linearization::Sums => MOST_TERMS - self.room_for_sums,
            Linearization::Everything => {
                3 * MOST_TERMS
                    - self.room_for_sums
                    - self.room_for_differences
                    - self.room_for_clauses
            }
        };
        WORK_TO_RELAX_A_TERM * terms as u64
    }

    pub(crate) fn add_sum(&mut self, condition: Lit, sum: &Inequality) {
        if take_room(&mut self.room_for_sums, sum.sides.len() + sum.literals.len()) {
            self.sums.push((condition, sum.clone()));
        }
    }

    pub(crate) fn add_implied(&mut self, sum: Inequality) {
        if take_room(&mut self.room_for_sums, sum.sides.len() + sum.literals.len()) {
            self.implied.push(sum);
        }
    }

    pub(crate) fn add_difference(&mut self, condition: Lit, earlier: View, later: View) {
        if take_room(&mut self.room_for_differences, 2) {
            self.differences.push(Difference { condition, earlier, later });
        }
    }

    pub(crate) fn add_clause(&mut self, literals: &[Lit]) {
        if take_room(&mut self.room_for_clauses, literals.len()) {
            self.clauses.push(literals);
        }
    }

    pub(crate) fn add_at_most_one(&mut self, literals: &[Lit]) {
        if take_room(&mut self.room_for_sums, literals.len()) {
            self.at_most_ones.push(literals.to_vec());
        }
    }
}

/// Returns whether there was room for so many terms.
fn take_room(room: &mut usize, terms: usize) -> bool {
    let fits = terms <= *room;
    if fits {
        *room -= terms;
    }
    fits
}
