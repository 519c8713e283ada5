//! The moves of a cooling. A source makes one, the graph scores it, and [annealing](crate::search::local::annealing)
//! keeps it or not.

use super::Walk;
use super::spells::SpellMethod;
use crate::propagation::limits::StopReason;
use crate::random::geometric_mix;
use crate::search::local::graph::Culprit;
use crate::search::local::moves::Trial;
use crate::search::local::state::WalkState;

/// The work of choosing a move and judging it, beyond that of its source and of the graph.
const WORK_FOR_A_MOVE: usize = 16;
/// In this last part of a cooling the penalty no longer falls, so that the cooling ends among solutions.
const STRICT_PART: f64 = 0.15;
/// In this last part no move for the worse is kept, so that the cooling ends at the bottom of its valley.
const QUENCHED_PART: f64 = 0.04;
/// So many broken requirements gain weight at each review, which keeps that quick.
const MOST_RAISES: usize = 4;

impl Walk {
    /// While requirements are broken, half the moves are to suit one of them.
    #[inline]
    pub(super) fn anneal(&mut self, method: SpellMethod) -> Result<(), StopReason> {
        self.state.budget.spend(WORK_FOR_A_MOVE)?;
        let is_drafting = method == SpellMethod::Drafting;
        let culprit = if is_drafting { self.culprit_of_excess() } else { self.culprit()? };
        let group = if is_drafting { 0 } else { self.group_for(culprit) };
        let source = if group == 0 { method.leading_source() } else { 0 };

        let violation = self.violation(is_drafting);
        let cost = self.state.graph.cost();
        let tolerance = self.annealing.draw_tolerance(&mut self.state.rng);
        let trial =
            self.groups[group].sources[source].try_move(culprit, tolerance, &mut self.state)?;
        match trial {
            Trial::NoMove => return Ok(()),
            Trial::Refused { loss } => {
                self.annealing.note_refusal(loss);
                return Ok(());
            }
            Trial::Made | Trial::MadeAtAnyCost => self.state.settle()?,
        }

        let breakage = (self.violation(is_drafting) - violation)
            .clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let loss = self.state.graph.cost().saturating_sub(cost);
        let source = &mut self.groups[group].sources[source];
        if self.annealing.keeps(trial, breakage as f64, loss as f64, tolerance, &mut self.state.rng)
        {
            self.state.graph.keep();
            source.keep();
        } else {
            self.state.graph.undo();
            source.undo(&mut self.state.budget);
        }
        Ok(())
    }

    /// How far the structures are from holding.
    pub(super) fn excess(&self) -> i128 {
        let variables = self.groups.iter().filter_map(|group| group.excess_variable);
        variables.map(|variable| i128::from(self.state.graph.value(variable))).sum()
    }

    #[inline]
    fn violation(&self, is_drafting: bool) -> i128 {
        if is_drafting { self.excess() } else { self.state.graph.violation() }
    }

    #[inline]
    fn culprit(&mut self) -> Result<Option<Culprit>, StopReason> {
        let state = &mut self.state;
        match state.graph.broken().pick(&mut state.rng) {
            Some(requirement) if state.rng.bool() => state.culprit(requirement),
            _ => Ok(None),
        }
    }

    fn culprit_of_excess(&mut self) -> Option<Culprit> {
        let variable = self.groups[0].excess_variable?;
        (self.state.graph.value(variable) > 0 && self.state.rng.bool())
            .then(|| Culprit::to_be_zero(variable))
    }

    /// The culprit's group, or else that of a random variable.
    #[inline]
    fn group_for(&mut self, culprit: Option<Culprit>) -> usize {
        if self.groups.len() == 1 {
            return 0;
        }
        if let Some(group) = culprit.and_then(|culprit| self.group_of[culprit.variable]) {
            return group as usize;
        }
        let count: usize = self.groups.iter().map(|group| group.variables.len()).sum();
        let mut drawn = self.state.rng.usize(..count.max(1));
        for (number, group) in self.groups.iter().enumerate() {
            match drawn.checked_sub(group.variables.len()) {
                Some(rest) => drawn = rest,
                None => return number,
            }
        }
        0
    }

    /// When this part of the cooling is over.
    pub(super) fn review_cooling(&mut self, method: SpellMethod, progress: f64) {
        let cooling = self.spells.cooling();
        if progress < 1.0 - QUENCHED_PART {
            self.annealing.set_rate(geometric_mix(cooling.hot, cooling.cold, progress));
        } else {
            self.annealing.quench();
        }
        let is_drafting = method == SpellMethod::Drafting;
        self.annealing
            .review_penalty(self.violation(is_drafting) == 0, progress < 1.0 - STRICT_PART);

        let WalkState { graph, rng, .. } = &mut self.state;
        for _ in 0..if is_drafting { 0 } else { graph.broken().len().min(MOST_RAISES) } {
            if let Some(requirement) = graph.broken().pick(rng) {
                self.weights.raise(requirement, graph);
            }
        }
    }
}
