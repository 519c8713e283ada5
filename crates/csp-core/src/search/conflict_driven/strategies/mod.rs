//! The learner's *strategies*: ways to steer it. They take turns on its one engine, so each has the
//! others' clauses, and turns go to whichever has lately paid.

mod cores;
mod neighbourhoods;
mod plain;
mod probing;
mod relaxed;
mod strategy;

use strategy::{Candidate, Strategy, Turn, TurnReport};

use super::Learner;
use crate::learning::Fact;
use crate::model::Model;
use crate::propagation::limits::StopReason;
use crate::scheduler::Scheduler;
use crate::search::plan::Plan;
use crate::search::{Solution, Verdict};
use crate::structure::CostStructure;
use crate::tuning::{Tuning, Weights};

/// In the order of their first turns.
const CANDIDATES: [Candidate; 6] = [
    plain::CANDIDATE,
    relaxed::OF_SUMS,
    relaxed::OF_EVERYTHING,
    probing::CANDIDATE,
    cores::CANDIDATE,
    neighbourhoods::CANDIDATE,
];

/// Each strategy's name, with the reason why it has no part in a search, if it has none.
pub(crate) fn survey(
    model: &Model,
    plan: &Plan,
    structure: &CostStructure,
) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    CANDIDATES
        .iter()
        .map(|candidate| (candidate.name, (candidate.obstacle)(model, plan, structure)))
}

#[derive(Debug)]
pub(crate) struct Strategies {
    tuning: Tuning,
    /// In the order of the scheduler's arms.
    entries: Vec<StrategyEntry>,
    scheduler: Scheduler,
    current: usize,
    turn: TurnRecord,
}

#[derive(Debug)]
struct StrategyEntry {
    name: &'static str,
    weights: Weights,
    strategy: Box<dyn Strategy>,
}

/// How things stood when the current turn began, and what it has found.
#[derive(Clone, Copy, Debug, Default)]
struct TurnRecord {
    began_at: u64,
    ends_at: u64,
    conflicts_before: u64,
    least_cost_before: Option<i64>,
    has_solution: bool,
}

impl Strategies {
    /// The strategies that suit the learner's problem, but for some that are named. The plain
    /// search cannot be left out.
    pub(crate) fn new(learner: &mut Learner, plan: &Plan, left_out: &[&str]) -> Self {
        let tuning = learner.problem.tuning;
        let mut entries = Vec::new();
        for candidate in &CANDIDATES {
            let obstacle = (candidate.obstacle)(&learner.problem.model, plan, &learner.structure);
            if obstacle.is_none()
                && !left_out.contains(&candidate.name)
                && let Some(strategy) = (candidate.build)(learner, plan)
            {
                entries.push(StrategyEntry {
                    name: candidate.name,
                    weights: (candidate.weights)(&tuning),
                    strategy,
                });
            }
        }
        let scheduler = Scheduler::new(entries.iter().map(|entry| entry.weights.first));
        let mut strategies =
            Self { tuning, entries, scheduler, current: 0, turn: TurnRecord::default() };
        strategies.begin_turn(learner);
        strategies
    }

    /// The name of the strategy whose turn it is.
    pub(crate) fn current(&self) -> &'static str {
        self.entries[self.current].name
    }

    /// Runs the current strategy to a verdict, or until the learner's work has reached `until`, or
    /// to the end of its turn. After a solution of an optimisation, the learner must be told to
    /// beat that.
    ///
    /// `best` is the best solution so far. An optimisation has no `assumptions`.
    pub(crate) fn advance(
        &mut self,
        learner: &mut Learner,
        assumptions: &[Fact],
        best: Option<&Solution>,
        until: u64,
    ) -> Result<Verdict, StopReason> {
        if self.is_turn_over(learner) {
            self.pass_turn(learner);
        }
        #[cfg(test)]
        learner.watch_turn_of(self.current());

        if !learner.propagate_root_until(until)? {
            return Ok(Verdict::Paused);
        }
        let ends_at = self.turn.ends_at;
        let turn = Turn { assumptions, best, pause_at: until.min(ends_at), ends_at };
        let strategy = &mut self.entries[self.current].strategy;
        let verdict = strategy.advance(learner, &turn)?;
        self.turn.has_solution |= verdict == Verdict::Solution;
        if verdict == Verdict::Paused && self.is_turn_over(learner) {
            self.entries[self.current].strategy.end_turn(learner);
        }
        Ok(verdict)
    }

    pub(crate) fn is_turn_over(&self, learner: &Learner) -> bool {
        learner.work() >= self.turn.ends_at || self.entries[self.current].strategy.is_finished()
    }

    fn pass_turn(&mut self, learner: &mut Learner) {
        let report = TurnReport {
            work: learner.work() - self.turn.began_at,
            conflicts: learner.statistics.conflicts - self.turn.conflicts_before,
        };
        let is_closing_the_gap = self.is_closing_the_gap(learner);
        let entry = &mut self.entries[self.current];
        entry.strategy.end_turn(learner);
        let has_paid =
            entry.strategy.has_paid(report) || self.turn.has_solution || is_closing_the_gap;

        self.scheduler.charge(self.current, report.work);
        let factor = if has_paid { self.tuning.reward } else { self.tuning.penalty };
        let weight = (self.scheduler.weight(self.current) * factor)
            .clamp(entry.weights.least, entry.weights.most);
        self.scheduler
            .set_weight(self.current, if entry.strategy.is_finished() { 0.0 } else { weight });

        self.current = self.scheduler.next().expect("the plain search is never finished");
        self.begin_turn(learner);
    }

    /// Whether the turn has raised the bound by a fair part of the gap.
    fn is_closing_the_gap(&self, learner: &Learner) -> bool {
        let Some((costs, least_before)) = learner.root_costs().zip(self.turn.least_cost_before)
        else {
            return false;
        };
        let rise = costs.least.abs_diff(least_before);
        rise > 0 && rise.saturating_mul(self.tuning.turns_to_close_the_gap) >= costs.width()
    }

    fn begin_turn(&mut self, learner: &mut Learner) {
        self.entries[self.current].strategy.begin_turn(learner);
        let began_at = learner.work();
        let length = self
            .tuning
            .shortest_strategy_turn
            .max(began_at / self.tuning.strategy_turns_in_all_work);
        self.turn = TurnRecord {
            began_at,
            ends_at: began_at + length,
            conflicts_before: learner.statistics.conflicts,
            least_cost_before: learner.root_costs().map(|costs| costs.least),
            has_solution: false,
        };
    }

    /// Gives a strategy a long first turn, if it is one of them.
    #[cfg(test)]
    pub(super) fn start_with(&mut self, name: &str, learner: &mut Learner) {
        self.current = self.entries.iter().position(|entry| entry.name == name).unwrap_or(0);
        self.begin_turn(learner);
        self.turn.ends_at += 20 * self.tuning.shortest_strategy_turn;
    }

    /// As [`advance`](Self::advance), through as many turns as it takes.
    pub(crate) fn advance_through_turns(
        &mut self,
        learner: &mut Learner,
        assumptions: &[Fact],
        best: Option<&Solution>,
        until: u64,
    ) -> Result<Verdict, StopReason> {
        loop {
            let verdict = self.advance(learner, assumptions, best, until)?;
            if verdict != Verdict::Paused || learner.work() >= until {
                return Ok(verdict);
            }
        }
    }
}
