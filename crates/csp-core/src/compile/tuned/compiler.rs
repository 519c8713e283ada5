//! The state of the tuned compiler, and where it sends each flat constraint.

use rustc_hash::FxHashMap;

use super::differences::Differences;
use super::tabulator::Tabulator;
use crate::compile::blueprint::Blueprint;
use crate::flat::{Flat, Reification, Statement, Variables};
use crate::flatten::Flattener;
use crate::propagation::Propagator;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::propagator::BoxedPropagator;
use crate::propagation::provenance::Origin;
use crate::propagation::relations::BinaryRelation;
use crate::propagators::{Merger, PreparedTable, SortedItems};
use crate::store::IntVar;
use crate::structure::exact_cover::{self, Item};

/// Longer sums and parities become trees of shorter ones, so that a change costs little.
pub(super) const LONGEST: usize = 1024;
pub(super) const BRANCHING: usize = 128;

pub(super) struct TunedCompiler<'a> {
    pub(super) flattener: Flattener,
    pub(super) budget: &'a mut Budget,
    pub(super) merger: Merger,
    pub(super) differences: Differences,
    /// The origin of what is posted next.
    pub(super) origin: Origin,
    posted: Vec<(BoxedPropagator, Origin)>,
    /// The items, for as long as the model is an exact cover.
    pub(super) items: Option<Vec<Item>>,
    pub(super) relations: Vec<BinaryRelation>,
    pub(super) tabulator: Tabulator,
    // What is prepared from equal lists of constants is prepared once.
    pub(super) lookups: FxHashMap<Vec<i64>, SortedItems>,
    pub(super) grids: FxHashMap<(usize, Vec<i64>), PreparedTable>,
}

impl<'a> TunedCompiler<'a> {
    pub(super) fn new(flattener: Flattener, budget: &'a mut Budget) -> Self {
        Self {
            flattener,
            budget,
            merger: Merger::new(),
            differences: Differences::default(),
            origin: Origin::default(),
            posted: Vec::new(),
            items: Some(Vec::new()),
            relations: Vec::new(),
            tabulator: Tabulator::default(),
            lookups: FxHashMap::default(),
            grids: FxHashMap::default(),
        }
    }

    /// Compiles what the flattener has put out.
    pub(super) fn take_flats(&mut self) -> Result<(), StopReason> {
        let mut flats = std::mem::take(&mut self.flattener.flats);
        for flat in flats.drain(..) {
            self.add(flat)?;
        }
        self.flattener.flats = flats;
        Ok(())
    }

    pub(super) fn add(&mut self, flat: Flat) -> Result<(), StopReason> {
        self.budget.tick()?;
        if let Some(items) = &mut self.items {
            let is_still_cover =
                exact_cover::add_item(items, &flat, &self.flattener.variables).is_some();
            if !is_still_cover {
                self.items = None;
            }
        }

        let Flat { statement, reification, origin, defines } = flat;
        self.origin = Origin { position: Some(origin), defines };
        match reification {
            Reification::Required => self.reified(statement, 1.into()),
            Reification::Reified(truth) => self.reified(statement, truth),
            Reification::Implied(condition) => self.implied(statement, condition),
        }
    }

    fn reified(&mut self, statement: Statement, truth: IntVar) -> Result<(), StopReason> {
        match statement {
            Statement::Clause(literals) => self.clause(&literals, truth),
            Statement::Parity(literals) => self.parity(literals, truth),
            Statement::Linear(sum, relation) => self.linear(sum, relation, truth),
            Statement::Member(var, values) => self.member(var, values, truth),
            Statement::Function { function, operands, result } => {
                self.function(function, operands, result)
            }
            Statement::Global(global) => self.global(global, truth)?,
            Statement::Propagator(own) => self.all_of(vec![dyn_clone::clone_box(&*own)], truth),
        }
        Ok(())
    }

    /// Counting needs every auxiliary determined, so what is no precedence is reified in full.
    fn implied(&mut self, statement: Statement, condition: IntVar) -> Result<(), StopReason> {
        let is_merged = self.try_implied_precedence(&statement, condition);
        if !is_merged {
            let truth = self.add_literal();
            self.defining(truth, |this| this.reified(statement, truth))?;
            self.clause(&[1 - condition, truth], 1.into());
        }
        Ok(())
    }

    pub(super) fn variables(&self) -> &Variables {
        &self.flattener.variables
    }

    pub(super) fn add_literal(&mut self) -> IntVar {
        self.flattener.variables.add_auxiliary((0..=1).into())
    }

    /// What `post` posts determines an auxiliary of the compiler's own.
    pub(super) fn defining<T>(
        &mut self,
        auxiliary: IntVar,
        post: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.origin.defines.replace(auxiliary);
        let result = post(self);
        self.origin.defines = outer;
        result
    }

    pub(super) fn post(&mut self, propagator: impl Propagator) {
        self.post_boxed(Box::new(propagator));
    }

    pub(super) fn post_boxed(&mut self, propagator: BoxedPropagator) {
        self.posted.push((propagator, self.origin));
    }

    pub(super) fn finish(mut self, objective: Option<IntVar>) -> Blueprint {
        self.restate_on_differences();
        let variables = self.flattener.variables;
        let (provenance, merged) = self.merger.finish(variables.len());
        let mut propagators = self.posted;
        propagators.splice(..0, merged.into_iter().map(|merged| (merged, Origin::default())));
        let items = self.items.filter(|items| items.iter().any(|item| item.is_required));
        Blueprint {
            is_tuned: true,
            variables,
            provenance,
            propagators,
            relations: self.relations,
            objective,
            items,
        }
    }
}
