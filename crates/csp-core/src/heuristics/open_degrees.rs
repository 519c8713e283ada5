//! How many constraints on each variable have two undecided variables or more. The counts follow the set
//! of decided variables, so a choice costs by the decisions since the last, and not by the whole graph.

use crate::domain::bitmap::{self, WORD_BITS};
use crate::propagation::graph::Scopes;
use crate::store::Domains;

#[derive(Clone, Debug, Default)]
pub(super) struct OpenDegrees {
    /// The set of decided variables that the counts are for. It is empty before the first update.
    decided: Vec<u64>,
    /// For each constraint, how many of its variables are undecided.
    undecided: Vec<u32>,
    /// By variable.
    degrees: Vec<u32>,
}

impl OpenDegrees {
    #[inline]
    pub(super) fn of(&self, index: usize) -> u32 {
        self.degrees[index]
    }

    /// `on_change` is told each variable whose count changes.
    pub(super) fn update(
        &mut self,
        domains: &Domains,
        scopes: &Scopes,
        mut on_change: impl FnMut(usize),
    ) {
        let users = domains.first_auxiliary;
        if self.decided.is_empty() {
            self.start(users, scopes);
        }
        for (word, of_users) in bitmap::masks(0, users - 1) {
            let decided = domains.decided_word(word) & of_users;
            let before = std::mem::replace(&mut self.decided[word], decided);
            for bit in bitmap::ones(decided ^ before) {
                let step = if decided & bitmap::bit(bit) != 0 { -1 } else { 1 };
                for &constraint in scopes.constraints_on(word * WORD_BITS + bit) {
                    let undecided = &mut self.undecided[constraint as usize];
                    let was_open = *undecided > 1;
                    *undecided = undecided.wrapping_add_signed(step);
                    if was_open != (*undecided > 1) {
                        for &index in scopes.variables_of(constraint as usize) {
                            let degree = &mut self.degrees[index as usize];
                            *degree = degree.wrapping_add_signed(step);
                            on_change(index as usize);
                        }
                    }
                }
            }
        }
    }

    /// The counts with no variable decided.
    fn start(&mut self, users: usize, scopes: &Scopes) {
        self.decided = vec![0; users.div_ceil(WORD_BITS)];
        self.degrees = vec![0; users];
        for constraint in 0..scopes.len() {
            let variables = scopes.variables_of(constraint);
            self.undecided.push(variables.len() as u32);
            for &index in variables {
                self.degrees[index as usize] += u32::from(variables.len() > 1);
            }
        }
    }
}
