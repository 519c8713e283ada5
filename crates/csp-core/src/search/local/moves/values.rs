//! Moves on variables that belong to no structure: another value for one, or a swap of two that a constraint relates.
//!
//! A move that breaks a requirement may go on to mend it with another variable, and so on: an *ejection chain*.

use super::{Cooling, MoveSource, Trial};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::search::local::candidates::nearest;
use crate::search::local::graph::Culprit;
use crate::search::local::state::{Hint, WalkState};

/// The most variables that a chain changes. Longer chains seldom end well.
const LONGEST_CHAIN: usize = 6;

#[derive(Debug)]
pub(crate) struct ValueMoves {
    variables: Vec<usize>,
    /// By variable of the graph, whether it is one of those.
    is_own: Vec<bool>,
    /// Scratch: the variables of this move, and the requirements that it has broken.
    changed: Vec<usize>,
    broken: Vec<usize>,
}

impl ValueMoves {
    /// `is_own` is by variable.
    pub(crate) fn new(is_own: Vec<bool>) -> Self {
        let variables = (0..is_own.len()).filter(|&variable| is_own[variable]).collect();
        Self { variables, is_own, changed: Vec::new(), broken: Vec::new() }
    }

    fn set(&mut self, variable: usize, value: i64, state: &mut WalkState) {
        self.changed.push(variable);
        state.graph.set(variable, value);
    }

    /// `None` if the culprit is not for this move to change.
    fn follow(
        &mut self,
        Culprit { variable, target, .. }: Culprit,
        state: &mut WalkState,
    ) -> Option<()> {
        if !self.is_own[variable] || self.changed.contains(&variable) {
            return None;
        }
        let now = state.graph.value(variable);
        let value =
            nearest(&state.candidates.of(variable).domain, target).filter(|&value| value != now);
        let value = value.unwrap_or_else(|| state.draw_value(variable));
        self.set(variable, value, state);
        Some(())
    }

    fn swap(&mut self, variable: usize, state: &mut WalkState) -> Option<()> {
        let other =
            state.graph.sibling(variable, &mut state.rng).filter(|&other| self.is_own[other])?;
        let [own, others] = [variable, other].map(|variable| state.graph.value(variable));
        let allows =
            |variable: usize, value: i64| state.candidates.of(variable).domain.contains(value);
        if own == others || !allows(variable, others) || !allows(other, own) {
            return None;
        }
        self.set(variable, others, state);
        self.set(other, own, state);
        Some(())
    }

    /// Goes on while the move has made the violation greater.
    fn mend(&mut self, violation: i128, state: &mut WalkState) -> Result<(), StopReason> {
        for _ in 0..state.rng.usize(..LONGEST_CHAIN) {
            state.settle()?;
            if state.graph.violation() <= violation {
                break;
            }
            self.broken.clear();
            self.broken.extend(state.graph.broken_by_move());
            let Some(requirement) = state.rng.one_of(&self.broken) else { break };
            if let Some(culprit) = state.culprit(requirement)? {
                self.follow(culprit, state);
            }
        }
        Ok(())
    }
}

impl MoveSource for ValueMoves {
    fn name(&self) -> &'static str {
        "values"
    }

    fn cooling(&self) -> Cooling {
        let first_work = 20_000 * self.variables.len() as u64;
        Cooling { hot: 0.1, cold: 0.001, first_work, growth: 2.0 }
    }

    fn start(&mut self, hint: Hint<'_>, state: &mut WalkState) -> Result<(), StopReason> {
        for &variable in &self.variables {
            let domain = &state.candidates.of(variable).domain;
            if let Some(value) = hint.value(variable).and_then(|value| nearest(domain, value)) {
                state.graph.set(variable, value);
            }
        }
        state.budget.spend(self.variables.len())
    }

    fn try_move(
        &mut self,
        culprit: Option<Culprit>,
        _: f64,
        state: &mut WalkState,
    ) -> Result<Trial, StopReason> {
        let violation = state.graph.violation();
        self.changed.clear();
        let kind = state.rng.u8(..8);
        let culprit =
            if culprit.is_none() && kind == 0 { state.culprit_of_cost()? } else { culprit };
        let variable = match culprit.filter(|culprit| self.is_own[culprit.variable]) {
            Some(culprit) => culprit.variable,
            None => self.variables[state.rng.usize(..self.variables.len())],
        };
        let made = match culprit {
            _ if kind >= 5 => self.swap(variable, state),
            Some(culprit) if kind < 4 => self.follow(culprit, state),
            _ => None,
        };
        if made.is_none() {
            let value = state.draw_value(variable);
            self.set(variable, value, state);
        }
        self.mend(violation, state)?;
        Ok(Trial::Made)
    }

    fn keep(&mut self) {}

    fn undo(&mut self, _: &mut Budget) {}
}
