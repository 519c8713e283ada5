//! The learner's *strategies*: ways to steer it. They take turns on its one engine, so each has the
//! others' clauses, and turns go to whichever has lately paid.

mod cores;
mod plain;
mod probing;
mod relaxed;
mod shaving;
mod strategy;

use strategy::{Candidate, Strategy, Turn, TurnReport};

use super::Learner;
use crate::learning::Fact;
use crate::model::Model;
use crate::propagation::limits::StopReason;
use crate::scheduler::Scheduler;
use crate::search::Verdict;
use crate::search::plan::Plan;
use crate::structure::CostStructure;
use crate::tuning::{Tuning, Weights};

/// In the order of their first turns.
const CANDIDATES: [Candidate; 6] = [
    plain::CANDIDATE,
    relaxed::OF_SUMS,
    relaxed::OF_EVERYTHING,
    probing::CANDIDATE,
    cores::CANDIDATE,
    shaving::CANDIDATE,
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

/// Which strategies a learner is to run, by name. The plain search must be one.
#[derive(Clone, Copy)]
pub(crate) struct Mix<'a> {
    pub(crate) runs: &'a dyn Fn(&str) -> bool,
    /// It has the first turn, and far more weight than it would earn.
    pub(crate) favourite: Option<&'a str>,
}

impl Mix<'_> {
    pub(crate) const ALL: Self = Self { runs: &|_| true, favourite: None };
}

#[derive(Debug)]
pub(crate) struct Strategies {
    tuning: Tuning,
    /// In the order of the scheduler's arms.
    entries: Vec<StrategyEntry>,
    scheduler: Scheduler,
    current: usize,
    turn: TurnRecord,
    /// Of all the turns of the plain search.
    plain: TurnReport,
}

#[derive(Debug)]
struct StrategyEntry {
    name: &'static str,
    weights: Weights,
    strategy: Box<dyn Strategy>,
    /// How much of its promise is believed. That fades with each turn that finds no solution.
    trust: f64,
}

/// What the current turn has taken and found, and how the bound stood before it.
#[derive(Clone, Copy, Debug, Default)]
struct TurnRecord {
    ends_at: u64,
    /// Of the strategy's own steps. The learner may repair a draft between two turns, and no strategy pays for that.
    report: TurnReport,
    least_cost_before: Option<i64>,
    has_solution: bool,
}

impl Strategies {
    /// The strategies of the mix that suit the learner's problem.
    pub(crate) fn new(learner: &mut Learner, plan: &Plan, mix: Mix<'_>) -> Self {
        let tuning = learner.problem.tuning;
        let mut entries = Vec::new();
        for candidate in &CANDIDATES {
            let obstacle = (candidate.obstacle)(&learner.problem.model, plan, &learner.structure);
            if obstacle.is_none()
                && (mix.runs)(candidate.name)
                && let Some(strategy) = (candidate.build)(learner, plan)
            {
                let is_favourite = mix.favourite == Some(candidate.name);
                let weights =
                    if is_favourite { tuning.favourite } else { (candidate.weights)(&tuning) };
                entries.push(StrategyEntry { name: candidate.name, weights, strategy, trust: 1.0 });
            }
        }
        let mut scheduler = Scheduler::new(entries.iter().map(|entry| entry.weights.first));
        for (arm, entry) in entries.iter().enumerate() {
            scheduler.charge(arm, entry.strategy.work_to_start());
        }
        let current =
            entries.iter().position(|entry| mix.favourite == Some(entry.name)).unwrap_or(0);
        let mut strategies = Self {
            tuning,
            entries,
            scheduler,
            current,
            turn: TurnRecord::default(),
            plain: TurnReport::default(),
        };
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
    /// An optimisation has no `assumptions`.
    pub(crate) fn advance(
        &mut self,
        learner: &mut Learner,
        assumptions: &[Fact],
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
        if learner.first_least_cost.is_none() {
            learner.first_least_cost = learner.root_costs().map(|costs| costs.least);
        }
        let ends_at = self.turn.ends_at;
        let turn = Turn { assumptions, pause_at: until.min(ends_at), ends_at };
        let strategy = &mut self.entries[self.current].strategy;
        let (work_before, conflicts_before) = (learner.work(), learner.statistics.conflicts);
        let verdict = strategy.advance(learner, &turn)?;
        self.turn.report.work += learner.work() - work_before;
        self.turn.report.conflicts += learner.statistics.conflicts - conflicts_before;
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
        let report = self.turn.report;
        let is_closing_the_gap = self.is_closing_the_gap(learner);
        let entry = &mut self.entries[self.current];
        if entry.name == plain::CANDIDATE.name {
            self.plain.work += report.work;
            self.plain.conflicts += report.conflicts;
        }
        entry.strategy.end_turn(learner);
        let has_paid = entry.strategy.has_paid(report, self.plain)
            || self.turn.has_solution
            || is_closing_the_gap;

        self.scheduler.charge(self.current, report.work);
        let weight =
            self.tuning.next_weight(self.scheduler.weight(self.current), entry.weights, has_paid);
        if entry.strategy.promise() > 0.0 {
            entry.trust = if self.turn.has_solution {
                1.0
            } else {
                entry.trust * self.tuning.fading_of_trust
            };
        }
        let weight = weight.max(entry.trust * entry.strategy.promise() * entry.weights.most);
        self.scheduler
            .set_weight(self.current, if entry.strategy.is_finished() { 0.0 } else { weight });

        let next = self.scheduler.next().expect("the plain search is never finished");
        if next != self.current {
            self.entries[next].strategy.take_over(learner);
        }
        self.current = next;
        self.begin_turn(learner);
    }

    /// Whether the turn has raised the bound by a fair part of the gap. A first solution comes before that.
    fn is_closing_the_gap(&self, learner: &Learner) -> bool {
        let Some((costs, least_before)) = learner.root_costs().zip(self.turn.least_cost_before)
        else {
            return false;
        };
        let rise = costs.least.abs_diff(least_before);
        learner.activity.knows_a_solution()
            && rise > 0
            && rise.saturating_mul(self.tuning.turns_to_close_the_gap) >= costs.width()
    }

    fn begin_turn(&mut self, learner: &mut Learner) {
        let began_at = learner.work();
        let length = self
            .tuning
            .strategy_turn(began_at)
            .max(self.entries[self.current].strategy.shortest_turn());
        self.turn = TurnRecord {
            ends_at: began_at + length,
            report: TurnReport::default(),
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
        until: u64,
    ) -> Result<Verdict, StopReason> {
        loop {
            let verdict = self.advance(learner, assumptions, until)?;
            if verdict != Verdict::Paused || learner.work() >= until {
                return Ok(verdict);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::compile::Problem;
    use crate::propagation::budget::Budget;

    #[test]
    fn a_strategy_does_not_pay_for_work_between_its_turns() {
        // Eleven pigeons do not fit in ten holes, which takes many turns to prove.
        let mut model = Model::new();
        let sits = model.bool_grid("sits", 11, 10);
        for pigeon in sits.rows() {
            model.require(crate::any(pigeon));
        }
        for hole in sits.columns() {
            model.require(crate::sum(hole).at_most(1));
        }
        let problem = Arc::new(Problem::new(&model, Arc::clone(&model.constraints)).unwrap());
        let plan = Plan::new();
        let encoded = problem.encode(&plan.request(None), Budget::unlimited()).unwrap();
        let mut learner = Learner::new(&problem, &plan, encoded);
        let only_plain = Mix { runs: &|name| name == plain::CANDIDATE.name, favourite: None };
        let mut strategies = Strategies::new(&mut learner, &plan, only_plain);

        assert_eq!(strategies.advance(&mut learner, &[], u64::MAX), Ok(Verdict::Paused));
        let work_of_the_turn = learner.work();
        learner.engine.budget.charge(1_000_000_000);
        strategies.pass_turn(&mut learner);
        assert!((1..=work_of_the_turn).contains(&strategies.plain.work), "{:?}", strategies.plain);
    }
}
