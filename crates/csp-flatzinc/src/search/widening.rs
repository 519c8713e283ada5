//! Searches a program that has unbounded variables, in ranges that widen until they are proved to
//! hold all that matters, or until 64 bits are used up.
//!
//! The model is compiled once, for the widest ranges, and each round assumes narrower ones.

use std::io;
use std::sync::Arc;

use csp_core::{Outcome, Solution, Solver, StopReason};

use super::Options;
use super::compile::Compiled;
use super::hierarchy::beats;
use super::progress::{End, Next, Progress};
use super::proof::Prover;
use crate::diagnostic::{Diagnostic, quoted};
use crate::int_set::IntSet;
use crate::interval::{Interval, all_closed, all_covered};
use crate::presolve::bounds::{Contradiction, Inferred, OpenProgram};
use crate::program::Goal;
use crate::value::Value;

/// For each round, how many bits an assumed bound lies beyond 0, or beyond the other bound.
const BITS: [u32; 11] = [7, 11, 15, 19, 23, 27, 31, 39, 47, 55, 63];

/// Narrow ranges can be hard to refute where wider ones have an easy solution, so the first rounds
/// give up after this many decisions.
const PATIENCE: [u64; 6] = [10_000, 40_000, 160_000, 640_000, 2_560_000, 10_240_000];

#[derive(Debug)]
pub(super) struct Widening {
    source: Arc<OpenProgram>,
    /// What was inferred at the start, for each variable. Some are open.
    bounds: Vec<Interval>,
    /// What was compiled.
    widest: Vec<Interval>,
    compiled: Compiled,
    /// The variables by which listed solutions differ.
    distinguishing: Vec<usize>,
    options: Options,
}

/// One search. Each list has an interval for each variable.
#[derive(Debug)]
struct Round {
    number: usize,
    /// They hold every solution, or when optimising every one that beats the best so far.
    bounds: Vec<Interval>,
    ranges: Vec<Interval>,
    /// The ranges whose solutions have all been listed.
    listed: Option<Vec<Interval>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extent {
    Whole,
    /// It was left for a round that promises more.
    Left,
    Stopped(StopReason),
}

fn closed(bounds: &[Interval], bits: u32) -> impl Iterator<Item = Interval> {
    bounds.iter().map(move |it| it.closed((1 << bits) - 1))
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
    ) -> Result<(Compiled, Self), Diagnostic> {
        let attempt = |bits| {
            let (mut program, widest) =
                (source.program.clone(), Vec::from_iter(closed(&bounds, bits)));
            program.confine(&widest);
            Compiled::new(program, options).map(|compiled| (compiled, widest))
        };
        let fitting = BITS[1..].iter().rev().find_map(|&bits| attempt(bits).ok());
        let (compiled, widest) = fitting.map_or_else(|| attempt(BITS[0]), Ok)?;
        let distinguishing =
            source.program.distinguishing().filter_map(|it| it.variable()).collect();
        let (source, options) = (Arc::new(source), options.clone());
        Ok((compiled.clone(), Self { source, bounds, widest, compiled, distinguishing, options }))
    }

    pub(super) fn run(&self, solver: &Solver, progress: &mut Progress<'_>) -> io::Result<End> {
        let mut round =
            Round { number: 0, bounds: self.bounds.clone(), ranges: Vec::new(), listed: None };
        loop {
            round.ranges = self.ranges(&round, progress);
            let extent = self.search(solver, &round, progress)?;
            match self.improving(&round.bounds, progress) {
                Ok(bounds) => round.bounds = bounds,
                // An observer learns of a proof only from a search that is complete.
                Err(_) if self.options.names && extent != Extent::Whole => {}
                Err(_) => return Ok(End::Complete),
            }
            let end = match extent {
                Extent::Whole => self.conclude(&mut round, progress),
                Extent::Left => None,
                Extent::Stopped(reason) => Some(End::Stopped(reason)),
            };
            if let Some(end) = end {
                return Ok(end);
            }
            round.number += 1;
        }
    }

    /// An observer sees each round as a search of its own, so for its sake they keep the best.
    fn ranges(&self, round: &Round, progress: &Progress<'_>) -> Vec<Interval> {
        let best = progress.last.as_ref().filter(|_| self.options.names);
        let kept = |at| {
            best.map_or(Interval::EMPTY, |it| Interval::point(it.value(self.compiled.var(at))))
        };
        let ranges = closed(&round.bounds, BITS[round.number.min(BITS.len() - 1)]).enumerate();
        ranges.map(|(at, range)| range.intersection(self.widest[at]).hull(kept(at))).collect()
    }

    fn is_widest(&self, round: &Round) -> bool {
        let mut each = round.ranges.iter().zip(&round.bounds).zip(&self.widest);
        each.all(|((range, bounds), &widest)| range.covers(bounds.intersection(widest)))
    }

    fn search(
        &self,
        solver: &Solver,
        round: &Round,
        progress: &mut Progress<'_>,
    ) -> io::Result<Extent> {
        let may_leave = !self.is_widest(round) && !self.options.lists(progress.goal);
        let patience = PATIENCE.get(round.number).filter(|_| may_leave);
        let mut solver = self.within(solver, &round.ranges);
        if let Some(&decisions) = patience {
            solver = solver.decision_limit(decisions);
        }
        let (first, mut has_left) = (progress.statistics.solutions + 1, false);
        let most = self.options.most_solutions(progress.goal).unwrap_or(u64::MAX);
        let stopped = progress.search(solver, |progress, solution| {
            match self.is_new(&solution, round, progress) {
                Ok(true) => progress.accept(solution)?,
                Ok(false) => return Ok(Next::Continue(())),
                Err(reason) => return Ok(Next::Break(reason)),
            }
            let found = progress.statistics.solutions;
            // A bound on the objective often bounds all else, and then no range need be assumed.
            has_left = may_leave
                && found == first
                && found < most
                && self.improving(&round.bounds, progress).map_or(true, |it| all_closed(&it));
            let is_over = has_left || found >= most;
            Ok(if is_over { Next::Break(StopReason::SolutionLimit) } else { Next::Continue(()) })
        })?;
        Ok(match stopped {
            None => Extent::Whole,
            Some(_) if has_left => Extent::Left,
            Some(StopReason::DecisionLimit) if patience.is_some() => Extent::Left,
            Some(reason) => Extent::Stopped(reason),
        })
    }

    fn within(&self, solver: &Solver, ranges: &[Interval]) -> Solver {
        let narrower = ranges.iter().enumerate().filter(|&(at, range)| *range != self.widest[at]);
        let limits = narrower.map(|(at, &range)| self.compiled.var(at).is_in(&IntSet::from(range)));
        self.options.timed(solver.assuming(limits).expect("a range of a variable is no mistake"))
    }

    /// After a whole round, tries to prove that nothing lies beyond it. `None` if another is needed.
    fn conclude(&self, round: &mut Round, progress: &Progress<'_>) -> Option<End> {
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
            _ => return Some(End::Complete),
        }
        round.listed = Some(round.ranges.clone());
        match self.options.stop_reason() {
            Some(reason) => Some(End::Stopped(reason)),
            None => self.is_widest(round).then(|| End::Unproved(self.assumption(round))),
        }
    }

    /// The bounds of the solutions that beat the best so far.
    fn improving(&self, bounds: &[Interval], progress: &Progress<'_>) -> Inferred<Vec<Interval>> {
        hull(self.ways_to_improve(bounds, progress))
    }

    /// For each goal, the bounds of the solutions that beat the best so far in that goal and tie
    /// with it in the earlier ones. A way that is seen to have no solution is left out.
    fn ways_to_improve(&self, bounds: &[Interval], progress: &Progress<'_>) -> Vec<Vec<Interval>> {
        let Some(best) = progress.last.as_ref().filter(|_| progress.best().is_some()) else {
            return vec![bounds.to_vec()];
        };
        let mut ways = Vec::new();
        let mut conditions = Vec::new();
        for goal in self.source.program.goals() {
            let Some(objective) = goal.objective() else { continue };
            let value = best.value(self.compiled.translator.handles.int(objective));
            let better = match goal {
                Goal::Minimize(_) => Interval::at_most(i128::from(value) - 1),
                _ => Interval::at_least(i128::from(value) + 1),
            };
            conditions.push((objective, better));
            ways.extend(self.narrowed(bounds, &conditions));
            conditions.pop();
            conditions.push((objective, Interval::point(value)));
        }
        ways
    }

    /// The bounds that follow if each objective lies in its range.
    fn narrowed(
        &self,
        bounds: &[Interval],
        conditions: &[(Value, Interval)],
    ) -> Inferred<Vec<Interval>> {
        let mut inference = self.source.infer_from(bounds.to_vec());
        for (objective, range) in conditions {
            inference.keep(objective, *range)?;
        }
        inference.exhaust().map(|()| inference.bounds)
    }

    /// Whether it beats the best so far, or has not been listed. That needs no record of solutions.
    fn is_new(
        &self,
        solution: &Solution,
        round: &Round,
        progress: &Progress<'_>,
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
        } else if (0..listed.len()).all(was_in_range) {
            return Ok(false);
        }
        // Only hidden variables are out of range, and they may have had other values within it.
        let mut alike = listed.clone();
        self.distinguishing.iter().for_each(|&it| alike[it] = Interval::point(value(it)));
        match self.within(&self.compiled.solver, &alike).threads(1).solve() {
            Outcome::Solved(_) => Ok(false),
            Outcome::NoSolution => Ok(true),
            Outcome::Stopped(reason) => Err(reason),
        }
    }

    fn assumption(&self, Round { ranges, bounds, .. }: &Round) -> Diagnostic {
        let program = &self.source.program;
        let beyond = (0..bounds.len()).filter(|&it| !ranges[it].covers(bounds[it]));
        let first = beyond.min_by_key(|&it| program.variables[it].is_auxiliary);
        let first = first.expect("the ranges do not cover the bounds");
        let (variable, Interval { low, high }) = (&program.variables[first], self.widest[first]);
        variable.at.says(format!(
            "{} was searched in {low}..{high}, and nothing was proved of values beyond; \
             give it a domain to get a verdict",
            quoted(program.name_of(variable))
        ))
    }
}
