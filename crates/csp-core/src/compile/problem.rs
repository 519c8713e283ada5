//! Constraints that are known to have no mistake, and the engines that have been built for them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::blueprint::{Blueprint, Compiled};
use super::learning::{self, Encoded, Request};
use super::tuned::tabulation::Tabulator;
use super::{textbook, tuned};
use crate::flat::{Flat, Variables};
use crate::flatten::{CHECKED, Flattener, Restriction};
use crate::model::constraints::Constraints;
use crate::model::{Expr, Model, ModelError};
use crate::propagation::limits::{Clock, StopReason};
use crate::propagation::textbook::Textbook;
use crate::propagators::checks::Checks;
use crate::store::IntVar;

/// Up to this many flat constraints are kept from the search for mistakes. A larger model is
/// flattened again, which saves the memory.
const MOST_TO_KEEP: usize = 1 << 14;

#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) model: Model,
    /// They need not be the model's own.
    pub(crate) constraints: Arc<Constraints>,
    pub(crate) objective: Option<Expr>,
    /// The flat form of all the constraints, until a compiler takes it.
    kept: Mutex<Option<Flattener>>,
    tuned: Mutex<Option<Arc<Compiled>>>,
    textbook: Mutex<Option<Arc<Compiled>>>,
}

impl Problem {
    pub(crate) fn new(model: &Model, constraints: Arc<Constraints>) -> Result<Self, ModelError> {
        let (mut is_whole, mut tabulator) = (true, Tabulator::new());
        let flattener =
            model.flatten(&constraints, |constraint, Flattener { flats, variables, .. }| {
                is_whole = is_whole
                    && flats.len() <= MOST_TO_KEEP
                    && !tabulator.may_rewrite(constraint, variables);
                if !is_whole {
                    flats.clear();
                }
            })?;
        Ok(Self {
            kept: Mutex::new(is_whole.then_some(flattener)),
            ..Self::trusted(model, constraints)
        })
    }

    /// For constraints that are among those of another problem.
    pub(crate) fn trusted(model: &Model, constraints: Arc<Constraints>) -> Self {
        let (kept, tuned, textbook) = Default::default();
        Self { model: model.clone(), constraints, objective: None, kept, tuned, textbook }
    }

    /// The same with a variable that equals the objective, which must have no mistake.
    pub(crate) fn with_objective(&self, objective: Expr) -> Self {
        let (objective, kept) = (Some(objective), Mutex::new(locked(&self.kept).take()));
        Self { objective, kept, ..Self::trusted(&self.model, Arc::clone(&self.constraints)) }
    }

    /// It is built for the first search that needs it. Others wait for that one.
    pub(crate) fn compiled(
        &self,
        textbook: Option<Textbook>,
        clock: &mut Clock,
    ) -> Result<Arc<Compiled>, StopReason> {
        let mut slot = locked(if textbook.is_some() { &self.textbook } else { &self.tuned });
        let compiled = match slot.take() {
            Some(compiled) => compiled,
            None => Arc::new(self.blueprint(textbook, clock)?.build(clock)?),
        };
        Ok(Arc::clone(slot.insert(compiled)))
    }

    /// Each search that learns has an engine of its own.
    pub(crate) fn encode(
        &self,
        request: &Request<'_>,
        clock: Clock,
    ) -> Result<Encoded, StopReason> {
        let variables = self.model.flat_variables().expect("they have been checked");
        learning::compile(variables, &self.constraints, self.objective.as_ref(), request, clock)
    }

    /// A length of a turn, a run or the life of a clause. A test may shorten them all, so that a small
    /// model meets what otherwise only a long search does.
    pub(crate) fn paced(&self, length: u64) -> u64 {
        #[cfg(test)]
        if let Some(watch) = &self.model.watch {
            return length.div_ceil(watch.haste);
        }
        length
    }

    /// The user's variables. `None` if one has no value left.
    pub(crate) fn variables_within(&self, restrictions: &[Restriction]) -> Option<Variables> {
        let mut variables = self.fresh().variables;
        restrictions.iter().all(|(var, values)| variables.narrow(*var, values)).then_some(variables)
    }

    /// Hands over the flat constraints, until `read` gives up. Returns the variables, and what equals a compiled objective.
    pub(super) fn read_flats(
        &self,
        variables: Variables,
        clock: &mut Clock,
        mut read: impl FnMut(Flat, &Variables) -> Option<()>,
    ) -> Result<Option<(Variables, Option<IntVar>)>, StopReason> {
        let (mut flattener, mut objective) = (Flattener::new(variables), None);
        for position in 0..=self.constraints.len() {
            match self.constraints.at(position) {
                Some(constraint) => flattener.require_in_time(&constraint, position, clock)?,
                None => {
                    objective = self
                        .objective
                        .as_ref()
                        .map(|it| flattener.objective(it, position).expect(CHECKED))
                }
            }
            for flat in flattener.flats.drain(..) {
                clock.spend(64 * flat.size())?;
                if read(flat, &flattener.variables).is_none() {
                    return Ok(None);
                }
            }
        }
        Ok(Some((flattener.variables, objective)))
    }

    /// Each constraint as a test of its variables' values.
    pub(crate) fn checks(&self, clock: &mut Clock) -> Result<Checks, StopReason> {
        textbook::checks(self.fresh(), &self.constraints, clock)
    }

    fn fresh(&self) -> Flattener {
        Flattener::new(self.model.flat_variables().expect("they have been checked"))
    }

    pub(crate) fn blueprint(
        &self,
        textbook: Option<Textbook>,
        clock: &mut Clock,
    ) -> Result<Blueprint, StopReason> {
        let (constraints, objective) = (&*self.constraints, self.objective.as_ref());
        if textbook.is_some() {
            return textbook::compile(self.fresh(), constraints, objective, clock);
        }

        let kept = locked(&self.kept).take();
        let first_to_flatten = if kept.is_some() { constraints.len() } else { 0 };
        tuned::compile(
            kept.unwrap_or_else(|| self.fresh()),
            constraints,
            first_to_flatten,
            objective,
            clock,
        )
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
