//! Proves bounds that need a search, such as those of `x` in `x = 3 \/ x = 5`.
//!
//! A proof searches a relaxation. The bounded variables and their constraints go to the solver, and
//! one propagator infers what it can about the others. If that has no solution, the model has none.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use csp_core::{IntVar, Outcome, Solver, Statistics};

use super::Options;
use super::compile::CompiledProgram;
use crate::interval::{Interval, OPEN, all_covered};
use crate::presolve::bounds::{BoundsInference, Contradiction, Inferred, OpenProgram};
use crate::translate::{Translator, bounds_in, confine};
use crate::value::Value;

/// Every question is first given this many decisions, since one answer often settles a hard one.
const QUICK_DECISIONS: u64 = 64;

/// What the proofs after the first round may take, beyond their share of the search's own work.
const LEAST_DECISIONS: u64 = 10_000;
const LEAST_WORK: u64 = 1 << 20;

/// The proofs may also take this many times the search's own propagations and decisions.
const SHARE_OF_SEARCH: u64 = 4;

/// Building a solver costs about as much for each call as inferring from this many terms.
const WORK_PER_CALL: usize = 8;

/// The work that is left, in terms looked at.
#[derive(Clone, Debug)]
struct Allowance {
    left: Arc<AtomicI64>,
}

impl Allowance {
    fn spend(&self, work: usize) {
        self.left.fetch_sub(work as i64, Ordering::Relaxed);
    }

    fn is_spent(&self) -> bool {
        self.left.load(Ordering::Relaxed) <= 0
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
    /// A prover may work harder after later rounds, and after longer searches.
    pub(super) fn new(
        source: &'a Arc<OpenProgram>,
        options: &Options,
        round: usize,
        so_far: Statistics,
    ) -> Self {
        let Options { seed, started, time_limit, ref cancel, .. } = *options;
        let work = LEAST_WORK * (round as u64 + 1) + SHARE_OF_SEARCH * so_far.propagations;
        Self {
            source,
            options: Options {
                seed,
                started,
                time_limit,
                cancel: cancel.clone(),
                ..Options::default()
            },
            most_decisions: LEAST_DECISIONS + SHARE_OF_SEARCH * so_far.decisions,
            allowance: Allowance { left: Arc::new(AtomicI64::new(work as i64)) },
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

    /// Tries each open end once. Returns whether any was closed.
    fn narrow_each(
        &self,
        bounds: &mut Vec<Interval>,
        ranges: &[Interval],
        decisions: u64,
    ) -> Inferred<bool> {
        let mut has_narrowed = false;
        for (variable, &range) in ranges.iter().enumerate() {
            for RangeEnd { beyond, within } in open_ends(bounds[variable], range) {
                if self.must_stop() {
                    return Ok(has_narrowed);
                }
                let is_refuted = match self.assuming(bounds, variable, beyond) {
                    Ok(assumed) => self.refutes(assumed, decisions),
                    Err(Contradiction) => true,
                };
                if is_refuted {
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

    /// The bounds that follow if the variable lies in the range.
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
        let Some(solver) = self.relaxation(bounds) else { return false };
        let mut search = self.options.timed(solver).decision_limit(decisions).solutions();
        let outcome = search.next_outcome();

        let original = &self.source.program;
        let size = original.calls.len() + original.variables.len();
        self.allowance.spend(WORK_PER_CALL * size + search.statistics().propagations as usize);
        outcome == Outcome::NoSolution
    }

    /// The solver of the relaxation within the bounds. `None` if its arithmetic can overflow.
    fn relaxation(&self, bounds: Vec<Interval>) -> Option<Solver> {
        let original = &self.source.program;
        let mut program = original.clone();
        program.calls.clear();
        let mut is_in_open_call = vec![false; bounds.len()];
        for call in &original.calls {
            if original.variables_of(call).any(|variable| bounds[variable].is_open()) {
                for variable in original.variables_of(call) {
                    is_in_open_call[variable] = true;
                }
            } else {
                program.calls.push(call.clone());
            }
        }

        // An unbounded variable is left in no call, so any one value does for it.
        program.confine(&bounds);
        for (variable, range) in program.variables.iter_mut().zip(&bounds) {
            if range.is_open() {
                variable.domain = Interval::point(0).into();
            }
        }
        let (translator, mut model) = Translator::start(program, false);

        let mut shared = Vec::new();
        for (position, range) in bounds.iter().enumerate() {
            if is_in_open_call[position] && !range.is_open() {
                let var = translator.handles.int(Value::IntVar(position as u32));
                shared.push(SharedVariable { position, var });
            }
        }
        model.require(UnboundedCalls {
            source: Arc::clone(self.source),
            bounds,
            shared,
            allowance: self.allowance.clone(),
        });

        let compiled = CompiledProgram::of_model(translator, &model, &self.options).ok()?;
        Some(compiled.solver)
    }
}

/// The two sides of one end of a range.
#[derive(Clone, Copy, Debug)]
struct RangeEnd {
    beyond: Interval,
    within: Interval,
}

/// Each end of the range at which the bounds are open.
fn open_ends(bounds: Interval, range: Interval) -> Vec<RangeEnd> {
    let Interval { low, high } = range;
    let mut open_ends = Vec::new();
    if bounds.low == -OPEN {
        open_ends
            .push(RangeEnd { beyond: Interval::at_most(low - 1), within: Interval::at_least(low) });
    }
    if bounds.high == OPEN {
        open_ends.push(RangeEnd {
            beyond: Interval::at_least(high + 1),
            within: Interval::at_most(high),
        });
    }
    open_ends
}

/// A bounded variable that is in a call with an unbounded one.
#[derive(Clone, Copy, Debug)]
struct SharedVariable {
    /// The variable's position in the program.
    position: usize,
    var: IntVar,
}

/// Propagates the calls that have an unbounded variable. Once the allowance is spent, it accepts
/// anything.
#[derive(Clone, Debug)]
struct UnboundedCalls {
    source: Arc<OpenProgram>,
    bounds: Vec<Interval>,
    shared: Vec<SharedVariable>,
    allowance: Allowance,
}

impl UnboundedCalls {
    /// Infers from the solver's bounds. Elimination is dear, so it waits until the Booleans have
    /// settled which calls hold.
    fn infer(&self, inference: &mut BoundsInference<'_>, context: &Context<'_>) -> Inferred {
        let variables = &self.source.program.variables;
        let mut has_all_truths = true;
        for &SharedVariable { position, var } in &self.shared {
            inference.narrow(position, bounds_in(context, var))?;
            has_all_truths &= !variables[position].is_bool || context.is_fixed(var);
        }
        if has_all_truths { inference.exhaust() } else { inference.propagate() }
    }
}

impl Propagator for UnboundedCalls {
    fn setup(&mut self, setup: &mut Setup<'_>) {
        setup.watch_all(self.shared.iter().map(|shared| shared.var), Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
        if self.allowance.is_spent() {
            return Ok(Status::Active);
        }

        let mut inference = self.source.infer_from(self.bounds.clone());
        let inferred = self.infer(&mut inference, context);
        self.allowance.spend(inference.work);
        if inferred.is_err() {
            return Err(context.conflict());
        }

        for &SharedVariable { position, var } in &self.shared {
            confine(context, var, inference.bounds[position])?;
        }
        Ok(Status::Active)
    }
}
