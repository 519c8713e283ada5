//! Constraints that are known to have no mistake, with their flat form and their engines.

use std::sync::{Arc, Mutex};

use super::blueprint::{Blueprint, Compiled};
use super::{textbook, tuned};
use crate::flat::{FlatModel, Variables};
use crate::flatten::{Flattener, Flattening, ModelSize};
use crate::locks::locked;
use crate::model::constraints::Constraints;
use crate::model::{Expr, Model, ModelError};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::textbook::Textbook;
use crate::propagators::checks::Checks;
use crate::store::IntVar;
use crate::tuning::Tuning;

/// The search for mistakes keeps its flat form if that has no more constraints than this, which take
/// about 2 MB. A larger model may never be needed whole, since depth-first search can stream it.
const MOST_TO_KEEP: usize = 1 << 14;

/// Each part is made for the first search that needs it, and others wait for that one.
#[derive(Debug)]
pub(crate) struct Problem {
    pub(crate) model: Model,
    /// The constraints need not be the model's own.
    pub(crate) constraints: Arc<Constraints>,
    /// The objective, if it is more than a variable of the model.
    pub(crate) objective: Option<Expr>,
    pub(crate) tuning: Tuning,
    size: ModelSize,
    flattening: Cache<Flattening>,
    flat_model: Cache<FlatModel>,
    tuned: Cache<Compiled>,
    textbook: Cache<Compiled>,
}

impl Problem {
    /// Finds the first mistake in the constraints.
    pub(crate) fn new(model: &Model, constraints: Arc<Constraints>) -> Result<Self, ModelError> {
        let (size, flattening) = model.flatten_if_small(&constraints, MOST_TO_KEEP)?;
        Ok(Self { size, flattening: Cache::new(flattening), ..Self::trusted(model, constraints) })
    }

    /// As [`new`](Self::new), for constraints that another problem has already checked.
    pub(crate) fn trusted(model: &Model, constraints: Arc<Constraints>) -> Self {
        #[cfg(not(test))]
        let tuning = Tuning::new();
        #[cfg(test)]
        let tuning = Tuning::new().hastened(model.watch.as_ref().map_or(1, |watch| watch.haste));
        Self {
            model: model.clone(),
            constraints,
            objective: None,
            tuning,
            size: ModelSize::default(),
            flattening: Cache::new(None),
            flat_model: Cache::new(None),
            tuned: Cache::new(None),
            textbook: Cache::new(None),
        }
    }

    /// The problem to optimise, and the variable that equals the objective. If no variable of the model
    /// does, that is a constant, which stands in until an engine has its own.
    pub(crate) fn with_objective(
        self: &Arc<Self>,
        objective: &Expr,
    ) -> Result<(Arc<Self>, IntVar), ModelError> {
        let flattening = self.flattening.get();
        let small =
            flattening.filter(|flattening| flattening.model.constraints.len() <= MOST_TO_KEEP);
        let mut flattener = match &small {
            Some(flattening) => flattening.resume(),
            None => Flattener::new(self.variables()),
        };
        let flats_before = flattener.flats.len();
        let value = flattener.checked_objective(objective, self.constraints.len())?;
        if flattener.flats.len() == flats_before && value.index() < self.model.next_index() {
            return Ok((Arc::clone(self), value));
        }

        let mut size = self.size;
        size.add(&flattener.flats[flats_before..], &flattener.variables);
        let problem = Self {
            size,
            objective: Some(objective.clone()),
            flattening: Cache::new(small.map(|_| flattener.finish(Some(value)))),
            ..Self::trusted(&self.model, Arc::clone(&self.constraints))
        };
        Ok((Arc::new(problem), 0.into()))
    }

    /// It is all 0 for a [trusted](Self::trusted) problem.
    pub(crate) fn size(&self) -> ModelSize {
        self.size
    }

    /// The user's variables, as they were declared.
    pub(crate) fn variables(&self) -> Variables {
        self.model.flat_variables().expect("they have been checked")
    }

    /// Flattens the problem unless that has been done. No engine that is built afterwards flattens it again.
    pub(crate) fn flattening(&self, budget: &mut Budget) -> Result<Arc<Flattening>, StopReason> {
        self.flattening.get_or_make(|| self.flatten(Flattener::new(self.variables()), budget))
    }

    fn flatten(
        &self,
        mut flattener: Flattener,
        budget: &mut Budget,
    ) -> Result<Flattening, StopReason> {
        let objective = flattener.in_time(budget, |this| {
            for (position, constraint) in self.constraints.iter().enumerate() {
                this.require_or_set_aside(&constraint, position)?;
            }
            match &self.objective {
                Some(objective) => this.objective(objective, self.constraints.len()).map(Some),
                None => Ok(None),
            }
        })?;
        Ok(flattener.finish(objective))
    }

    /// As [`flat_model`](Self::flat_model), but with the global constraints whole that the engines decompose.
    pub(crate) fn whole_flat_model(&self, budget: &mut Budget) -> Result<FlatModel, StopReason> {
        if !self.size.has_whole_globals {
            return Ok(FlatModel::clone(&*self.flat_model(budget)?));
        }
        let mut flattener = Flattener::new(self.variables());
        flattener.least_to_keep_whole = 0;
        self.flatten(flattener, budget)?.expanded(budget)
    }

    /// What the learner and the views of structure start from.
    pub(crate) fn flat_model(&self, budget: &mut Budget) -> Result<Arc<FlatModel>, StopReason> {
        self.flat_model.get_or_make(|| self.flattening(budget)?.expanded(budget))
    }

    /// A flat model in which no two constraints share an auxiliary, so that each can be switched off.
    pub(crate) fn separable_flat_model(
        &self,
        budget: &mut Budget,
    ) -> Result<FlatModel, StopReason> {
        let mut flattener = Flattener::new(self.variables());
        for (position, constraint) in self.constraints.iter().enumerate() {
            flattener.in_time(budget, |this| this.require(&constraint, position))?;
            flattener.stop_sharing();
        }
        Ok(flattener.finish(None).model)
    }

    /// The engine of depth-first search.
    pub(crate) fn compiled(
        &self,
        textbook: Option<Textbook>,
        budget: &mut Budget,
    ) -> Result<Arc<Compiled>, StopReason> {
        let cache = if textbook.is_some() { &self.textbook } else { &self.tuned };
        cache.get_or_make(|| self.blueprint(textbook, budget)?.build(budget))
    }

    pub(crate) fn blueprint(
        &self,
        textbook: Option<Textbook>,
        budget: &mut Budget,
    ) -> Result<Blueprint, StopReason> {
        let objective = self.objective.as_ref();
        if textbook.is_some() {
            let flattener = Flattener::new(self.variables());
            return textbook::compile(flattener, &self.constraints, objective, budget);
        }
        match self.flattening.get() {
            Some(flattening) => tuned::compile(&flattening, budget),
            None => tuned::stream(self.variables(), &self.constraints, objective, budget),
        }
    }

    /// Each constraint as a test of its variables' values.
    pub(crate) fn checks(&self, budget: &mut Budget) -> Result<Checks, StopReason> {
        textbook::checks(Flattener::new(self.variables()), &self.constraints, budget)
    }
}

/// A value that is made when it is first needed. If a limit stops that, the next to ask tries again.
#[derive(Debug)]
struct Cache<T>(Mutex<Option<Arc<T>>>);

impl<T> Cache<T> {
    fn new(value: Option<T>) -> Self {
        Self(Mutex::new(value.map(Arc::new)))
    }

    fn get(&self) -> Option<Arc<T>> {
        locked(&self.0).clone()
    }

    fn get_or_make(
        &self,
        make: impl FnOnce() -> Result<T, StopReason>,
    ) -> Result<Arc<T>, StopReason> {
        let mut slot = locked(&self.0);
        let value = match slot.take() {
            Some(value) => value,
            None => Arc::new(make()?),
        };
        Ok(Arc::clone(slot.insert(value)))
    }
}
