//! Searches a program that has unbounded variables, in ranges that widen until they are proved to
//! hold all that matters, or until 64 bits are used up.
//!
//! The model is compiled once, for the widest ranges, and each round assumes narrower ones.

use std::io;
use std::sync::Arc;

use csp_core::{Outcome, Solution, Solver, StopReason};

use super::Options;
use super::compile::CompiledProgram;
use super::hierarchy::beats;
use super::progress::{Next, RunEnd, RunProgress};
use super::proof::Prover;
use crate::diagnostic::{Diagnostic, quoted};
use crate::int_set::IntSet;
use crate::interval::{Interval, all_closed, all_covered};
use crate::presolve::bounds::{Contradiction, Inferred, OpenProgram};
use crate::program::SolveGoal;
use crate::value::Value;

/// For each round, how many bits an assumed bound lies beyond 0, or beyond the other bound.
const BITS: [u32; 11] = [7, 11, 15, 19, 23, 27, 31, 39, 47, 55, 63];

/// Narrow ranges can be hard to refute where wider ones have an easy solution, so the first rounds
/// give up after this many decisions.
const DECISION_LIMITS: [u64; 6] = [10_000, 40_000, 160_000, 640_000, 2_560_000, 10_240_000];

#[derive(Debug)]
pub(super) struct Widening {
    source: Arc<OpenProgram>,
    /// Each variable's bounds, as inferred at the start. Some are open.
    bounds: Vec<Interval>,
    /// The ranges that the model was compiled for.
    widest: Vec<Interval>,
    compiled: CompiledProgram,
    /// The variables by which listed solutions differ.
    distinguishing: Vec<usize>,
    options: Options,
}

/// One search. Each list has an interval for each variable.
#[derive(Debug)]
struct Round {
    number: usize,
    /// The bounds of every solution, or when optimising of every one that beats the best so far.
    bounds: Vec<Interval>,
    /// The closed ranges that this round searches.
    ranges: Vec<Interval>,
    /// The ranges whose solutions have all been listed.
    listed: Option<Vec<Interval>>,
}

/// How a round's search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RoundEnd {
    Exhausted,
    /// The round was left for one that promises more.
    Abandoned,
    Stopped(StopReason),
}

/// An objective, and the range that it is assumed to lie in.
#[derive(Clone, Copy, Debug)]
struct ObjectiveRange {
    objective: Value,
    range: Interval,
}

/// Closes each open end, this many bits beyond 0 or beyond the other end.
fn closed(bounds: &[Interval], bits: u32) -> Vec<Interval> {
    bounds.iter().map(|interval| interval.closed((1 << bits) - 1)).collect()
}

/// The narrowest bounds that hold every one of several cases. With no case there is no solution.
fn hull(mut cases: Vec<Vec<Interval>>) -> Inferred<Vec<Interval>> {
    let mut bounds = cases.pop().ok_or(Contradiction)?;
    for case in cases {
        for (range, other) in bounds.iter_mut().zip(case) {
            *range = range.hull(other);
        }
    }
    Ok(bounds)
}

impl Widening {
    /// Compiles for the widest ranges over which the arithmetic fits.
    pub(super) fn compile(
        source: OpenProgram,
        bounds: Vec<Interval>,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let mut round = BITS.len() - 1;
        let (compiled, widest) = loop {
            let ranges = closed(&bounds, BITS[round]);
            let mut program = source.program.clone();
            program.confine(&ranges);
            match CompiledProgram::new(program, options) {
                Ok(compiled) => break (compiled, ranges),
                Err(error) if round == 0 => return Err(error),
                Err(_) => round -= 1,
            }
        };

        let distinguishing =
            source.program.distinguishing().into_iter().filter_map(Value::variable).collect();
        let source = Arc::new(source);
        Ok(Self { source, bounds, widest, compiled, distinguishing, options: options.clone() })
    }

    pub(super) fn compiled(&self) -> &CompiledProgram {
        &self.compiled
    }

    pub(super) fn run(
        &self,
        solver: &Solver,
        progress: &mut RunProgress<'_>,
    ) -> io::Result<RunEnd> {
        let mut round =
            Round { number: 0, bounds: self.bounds.clone(), ranges: Vec::new(), listed: None };
        loop {
            round.ranges = self.ranges(&round, progress);
            let round_end = self.search(solver, &round, progress)?;
            match self.improving(&round.bounds, progress) {
                Ok(bounds) => round.bounds = bounds,
                // An observer learns of a proof only from a search that is complete.
                Err(_) if self.options.names && round_end != RoundEnd::Exhausted => {}
                Err(_) => return Ok(RunEnd::Complete),
            }

            let end = match round_end {
                RoundEnd::Exhausted => self.conclude(&mut round, progress),
                RoundEnd::Abandoned => None,
                RoundEnd::Stopped(reason) => Some(RunEnd::Stopped(reason)),
            };
            if let Some(end) = end {
                return Ok(end);
            }
            round.number += 1;
        }
    }

    /// The ranges that a round is to search.
    fn ranges(&self, round: &Round, progress: &RunProgress<'_>) -> Vec<Interval> {
        let mut ranges = closed(&round.bounds, BITS[round.number.min(BITS.len() - 1)]);
        for (variable, range) in ranges.iter_mut().enumerate() {
            let mut kept = Interval::EMPTY;
            // An observer sees each round as a search of its own, so each holds the best solution.
            if self.options.names
                && let Some(best) = &progress.last
            {
                kept = Interval::point(best.value(self.compiled.var(variable)));
            }
            *range = range.intersection(self.widest[variable]).hull(kept);
        }
        ranges
    }

    /// Whether no later round could search more than this one.
    fn is_widest(&self, round: &Round) -> bool {
        (0..self.widest.len()).all(|variable| {
            let searchable = round.bounds[variable].intersection(self.widest[variable]);
            round.ranges[variable].covers(searchable)
        })
    }

    fn search(
        &self,
        solver: &Solver,
        round: &Round,
        progress: &mut RunProgress<'_>,
    ) -> io::Result<RoundEnd> {
        let may_leave = !self.is_widest(round) && !self.options.lists(progress.goal);
        let decision_limit = if may_leave { DECISION_LIMITS.get(round.number) } else { None };
        let mut solver = self.within(solver, &round.ranges);
        if let Some(&decisions) = decision_limit {
            solver = solver.decision_limit(decisions);
        }

        let found_before = progress.statistics.solutions;
        let most = self.options.most_solutions(progress.goal).unwrap_or(u64::MAX);
        let mut has_left = false;
        let stopped = progress.search(solver, |progress, solution| {
            match self.is_new(&solution, round, progress) {
                Ok(true) => progress.accept(solution)?,
                Ok(false) => return Ok(Next::Continue(())),
                Err(reason) => return Ok(Next::Break(reason)),
            }

            let found = progress.statistics.solutions;
            let is_first_of_round = found == found_before + 1;
            has_left = may_leave
                && is_first_of_round
                && found < most
                && self.best_closes_bounds(&round.bounds, progress);
            let is_over = has_left || found >= most;
            Ok(if is_over { Next::Break(StopReason::SolutionLimit) } else { Next::Continue(()) })
        })?;

        Ok(match stopped {
            None => RoundEnd::Exhausted,
            Some(_) if has_left => RoundEnd::Abandoned,
            Some(StopReason::DecisionLimit) if decision_limit.is_some() => RoundEnd::Abandoned,
            Some(reason) => RoundEnd::Stopped(reason),
        })
    }

    /// A bound on the objective often bounds all else, and then no range need be assumed.
    fn best_closes_bounds(&self, bounds: &[Interval], progress: &RunProgress<'_>) -> bool {
        match self.improving(bounds, progress) {
            Ok(bounds) => all_closed(&bounds),
            Err(Contradiction) => true,
        }
    }

    /// The solver, held to the ranges and to the time that is left.
    fn within(&self, solver: &Solver, ranges: &[Interval]) -> Solver {
        let mut assumptions = Vec::new();
        for (variable, &range) in ranges.iter().enumerate() {
            if range != self.widest[variable] {
                assumptions.push(self.compiled.var(variable).is_in(&IntSet::from(range)));
            }
        }
        let solver = solver.assuming(assumptions).expect("a range of a variable is no mistake");
        self.options.timed(solver)
    }

    /// After a whole round, tries to prove that nothing lies beyond it. `None` if another is needed.
    fn conclude(&self, round: &mut Round, progress: &RunProgress<'_>) -> Option<RunEnd> {
        let prover = Prover::new(&self.source, &self.options, round.number, progress.statistics);
        // Under several goals each way needs its own proof, since their hull holds the best itself.
        let ways = match progress.goals {
            [_] => vec![round.bounds.clone()],
            _ => self.ways_to_improve(&round.bounds, progress),
        };
        let mut unrefuted = Vec::new();
        for mut way in ways {
            if prover.narrow(&mut way, &round.ranges).is_ok() {
                unrefuted.push(way);
            }
        }
        match hull(unrefuted) {
            Ok(bounds) if !all_covered(&bounds, &round.ranges) => round.bounds = bounds,
            _ => return Some(RunEnd::Complete),
        }

        round.listed = Some(round.ranges.clone());
        match self.options.stop_reason() {
            Some(reason) => Some(RunEnd::Stopped(reason)),
            None if self.is_widest(round) => Some(RunEnd::Unproved(self.assumption(round))),
            None => None,
        }
    }

    /// The bounds of the solutions that beat the best so far.
    fn improving(
        &self,
        bounds: &[Interval],
        progress: &RunProgress<'_>,
    ) -> Inferred<Vec<Interval>> {
        hull(self.ways_to_improve(bounds, progress))
    }

    /// For each goal, the bounds of the solutions that beat the best so far in that goal and tie
    /// with it in the earlier ones. A way that is seen to have no solution is left out.
    fn ways_to_improve(
        &self,
        bounds: &[Interval],
        progress: &RunProgress<'_>,
    ) -> Vec<Vec<Interval>> {
        let best = match &progress.last {
            Some(best) if progress.goal.objective().is_some() => best,
            _ => return vec![bounds.to_vec()],
        };

        let mut ways = Vec::new();
        let mut conditions = Vec::new();
        for goal in self.source.program.goals() {
            let Some(objective) = goal.objective() else { continue };
            let value = best.value(self.compiled.translator.handles.int(objective));
            let better = match goal {
                SolveGoal::Minimize(_) => Interval::at_most(i128::from(value) - 1),
                _ => Interval::at_least(i128::from(value) + 1),
            };
            conditions.push(ObjectiveRange { objective, range: better });
            if let Ok(way) = self.narrowed(bounds, &conditions) {
                ways.push(way);
            }

            // The later goals count only where this one ties.
            conditions.pop();
            conditions.push(ObjectiveRange { objective, range: Interval::point(value) });
        }
        ways
    }

    /// The bounds that follow if each objective lies in its range.
    fn narrowed(
        &self,
        bounds: &[Interval],
        conditions: &[ObjectiveRange],
    ) -> Inferred<Vec<Interval>> {
        let mut inference = self.source.infer_from(bounds.to_vec());
        for ObjectiveRange { objective, range } in conditions {
            inference.keep(objective, *range)?;
        }
        inference.exhaust()?;
        Ok(inference.bounds)
    }

    /// Whether the solution beats the best so far, or has not been listed. Telling that needs no
    /// record of solutions.
    fn is_new(
        &self,
        solution: &Solution,
        round: &Round,
        progress: &RunProgress<'_>,
    ) -> Result<bool, StopReason> {
        let Some(last) = &progress.last else { return Ok(true) };
        if progress.goal.objective().is_some() {
            return Ok(beats(solution, last, progress.goals));
        }

        let Some(listed) = &round.listed else { return Ok(true) };
        let value = |variable| solution.value(self.compiled.var(variable));
        let was_in_range = |variable: usize| listed[variable].contains(value(variable));
        if !self.distinguishing.iter().copied().all(was_in_range) {
            return Ok(true);
        }
        if (0..listed.len()).all(was_in_range) {
            return Ok(false);
        }

        // Only hidden variables are out of range, and they may have had other values within it.
        let mut alike = listed.clone();
        for &variable in &self.distinguishing {
            alike[variable] = Interval::point(value(variable));
        }
        match self.within(&self.compiled.solver, &alike).threads(1).solve() {
            Outcome::Solved(_) => Ok(false),
            Outcome::NoSolution => Ok(true),
            Outcome::Stopped(reason) => Err(reason),
        }
    }

    /// The warning that names a variable whose range fell short, one of the model's own if possible.
    fn assumption(&self, Round { ranges, bounds, .. }: &Round) -> Diagnostic {
        let program = &self.source.program;
        let position = (0..bounds.len())
            .filter(|&variable| !ranges[variable].covers(bounds[variable]))
            .min_by_key(|&variable| program.variables[variable].is_auxiliary)
            .expect("the ranges do not cover the bounds");

        let variable = &program.variables[position];
        let Interval { low, high } = self.widest[position];
        variable.at.says(format!(
            "{} was searched in {low}..{high}, and nothing was proved of values beyond; \
             give it a domain to get a verdict",
            quoted(program.name_of(variable))
        ))
    }
}
