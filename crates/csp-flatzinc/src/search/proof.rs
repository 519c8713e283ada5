//! Proves bounds that need a search, such as those of `x` in `x = 3 \/ x = 5`.
//!
//! It searches a relaxation. The bounded variables and their constraints go to the solver, and one
//! propagator infers what it can about the others. If that has no solution, the model has none.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use csp_core::{IntVar, Outcome, Statistics};

use super::Options;
use super::compile::Compiled;
use crate::interval::{Interval, OPEN, all_covered};
use crate::presolve::bounds::{Contradiction, Inferred, OpenProgram};
use crate::translate::{Translator, bounds_in, confine};
use crate::value::Value;

/// Every question is first given this many decisions, since one answer often settles a hard one.
const QUICK_DECISIONS: u64 = 64;

/// What the proofs after the first round may take, beyond their share of the search's own work.
const LEAST_DECISIONS: u64 = 10_000;
const LEAST_WORK: u64 = 1 << 20;

/// Building a solver costs about as much for each call as inferring from this many terms.
const WORK_PER_CALL: usize = 8;

/// The work that is left, in terms looked at.
#[derive(Clone, Debug)]
struct Allowance(Arc<AtomicI64>);

impl Allowance {
    fn spend(&self, work: usize) {
        self.0.fetch_sub(work as i64, Ordering::Relaxed);
    }

    fn is_spent(&self) -> bool {
        self.0.load(Ordering::Relaxed) <= 0
    }
}

#[derive(Debug)]
pub(super) struct Prover<'a> {
    source: &'a Arc<OpenProgram>,
    options: Options,
    most_decisions: u64,
    allowance: Allowance,
}

impl<'a> Prover<'a> {
    /// It may work harder after later rounds, and after longer searches.
    pub(super) fn new(
        source: &'a Arc<OpenProgram>,
        options: &Options,
        round: usize,
        so_far: Statistics,
    ) -> Self {
        let Options { seed, started, time_limit, ref cancel, .. } = *options;
        let work = LEAST_WORK * (round as u64 + 1) + 4 * so_far.propagations;
        Self {
            source,
            options: Options {
                seed,
                started,
                time_limit,
                cancel: cancel.clone(),
                ..Options::default()
            },
            most_decisions: LEAST_DECISIONS + 4 * so_far.decisions,
            allowance: Allowance(Arc::new(AtomicI64::new(work as i64))),
        }
    }

    /// Narrows each end of the bounds to its range, where it can prove that nothing lies beyond.
    pub(super) fn narrow(&self, bounds: &mut Vec<Interval>, ranges: &[Interval]) -> Inferred {
        for decisions in [QUICK_DECISIONS, self.most_decisions] {
            let mut has_narrowed = true;
            while has_narrowed && !all_covered(bounds, ranges) && !self.must_stop() {
                if self.refutes(bounds.clone(), decisions) {
                    return Err(Contradiction);
                }
                has_narrowed = self.narrow_each(bounds, ranges, decisions)?;
            }
        }
        Ok(())
    }

    fn narrow_each(
        &self,
        bounds: &mut Vec<Interval>,
        ranges: &[Interval],
        decisions: u64,
    ) -> Inferred<bool> {
        let mut has_narrowed = false;
        for (variable, &Interval { low, high }) in ranges.iter().enumerate() {
            let below = (Interval::at_most(low - 1), Interval::at_least(low));
            let above = (Interval::at_least(high + 1), Interval::at_most(high));
            let below = (bounds[variable].low == -OPEN).then_some(below);
            let above = (bounds[variable].high == OPEN).then_some(above);
            for (beyond, within) in below.into_iter().chain(above) {
                if self.must_stop() {
                    return Ok(has_narrowed);
                }
                let assumed = self.assuming(bounds, variable, beyond);
                if assumed.is_err() || assumed.is_ok_and(|it| self.refutes(it, decisions)) {
                    *bounds = self.assuming(bounds, variable, within)?;
                    has_narrowed = true;
                }
            }
        }
        Ok(has_narrowed)
    }

    fn must_stop(&self) -> bool {
        self.allowance.is_spent() || self.options.stop_reason().is_some()
    }

    fn assuming(
        &self,
        bounds: &[Interval],
        variable: usize,
        range: Interval,
    ) -> Inferred<Vec<Interval>> {
        let mut inference = self.source.infer_from(bounds.to_vec());
        let inferred = inference.narrow(variable, range).and_then(|()| inference.exhaust());
        self.allowance.spend(inference.work);
        inferred.map(|()| inference.bounds)
    }

    /// Whether the relaxation has no solution within the bounds, as far as so many decisions tell.
    fn refutes(&self, bounds: Vec<Interval>, decisions: u64) -> bool {
        let original = &self.source.program;
        let (open_calls, closed_calls): (Vec<_>, _) = (original.calls.iter().cloned())
            .partition(|call| original.variables_of(call).any(|it| bounds[it].is_open()));
        let shared = open_calls.iter().flat_map(|call| original.variables_of(call));
        let mut shared: Vec<usize> = shared.filter(|&it| !bounds[it].is_open()).collect();
        shared.sort_unstable();
        shared.dedup();

        let mut program = original.clone();
        program.calls = closed_calls;
        program.confine(&bounds);
        for (variable, _) in program.variables.iter_mut().zip(&bounds).filter(|it| it.1.is_open()) {
            variable.domain = Interval::point(0).into();
        }
        let (translator, mut model) = Translator::start(program, false);
        let var = |it: usize| translator.handles.int(Value::IntVar(it as u32));
        let shared = shared.into_iter().map(|it| (it, var(it))).collect();
        let (source, allowance) = (Arc::clone(self.source), self.allowance.clone());
        model.require(OpenPart { source, bounds, shared, allowance });

        let Ok(Compiled { solver, .. }) = Compiled::of(translator, &model, &self.options) else {
            return false;
        };
        let mut search = self.options.timed(solver).decision_limit(decisions).solutions();
        let outcome = search.next_outcome();
        let size = original.calls.len() + original.variables.len();
        self.allowance.spend(WORK_PER_CALL * size + search.statistics().propagations as usize);
        outcome == Outcome::NoSolution
    }
}

/// The calls that have an unbounded variable. Once the allowance is spent, it accepts anything.
#[derive(Clone, Debug)]
struct OpenPart {
    source: Arc<OpenProgram>,
    bounds: Vec<Interval>,
    /// Their bounded variables, by position and in the solver.
    shared: Vec<(usize, IntVar)>,
    allowance: Allowance,
}

impl Propagator for OpenPart {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.shared.iter().map(|it| it.1), Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if self.allowance.is_spent() {
            return Ok(Status::Active);
        }
        let variables = &self.source.program.variables;
        let has_all_truths =
            self.shared.iter().all(|it| !variables[it.0].is_bool || context.is_fixed(it.1));
        let mut inference = self.source.infer_from(self.bounds.clone());
        let inferred = (self.shared.iter())
            .try_for_each(|&(variable, var)| inference.narrow(variable, bounds_in(context, var)))
            .and_then(
                |()| if has_all_truths { inference.exhaust() } else { inference.propagate() },
            );
        self.allowance.spend(inference.work);
        inferred.map_err(|_| context.conflict())?;
        for &(variable, var) in &self.shared {
            confine(context, var, inference.bounds[variable])?;
        }
        Ok(Status::Active)
    }
}
