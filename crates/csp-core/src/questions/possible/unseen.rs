//! The values that no solution has had yet.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::domain::Domain;
use crate::heuristics::{Decision, SearchState, ValueOrder};
use crate::store::{Domains, IntVar};

/// As a value order, it tries the unseen values first.
#[derive(Clone, Default)]
pub(super) struct UnseenValues {
    /// A variable that has none is left out.
    of_var: Arc<FxHashMap<IntVar, Domain>>,
}

impl UnseenValues {
    /// None of the variables is a view.
    pub(super) fn new(vars: &[IntVar], root: &Domains) -> Self {
        Self { of_var: Arc::new(vars.iter().map(|&var| (var, root.domain(var))).collect()) }
    }

    pub(super) fn of(&self, var: IntVar) -> Option<&Domain> {
        self.of_var.get(&var)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (IntVar, &Domain)> {
        self.of_var.iter().map(|(&var, values)| (var, values))
    }

    /// Returns whether the solution has shown any.
    pub(super) fn see(&mut self, solution: &[i64]) -> bool {
        let of_var = Arc::make_mut(&mut self.of_var);
        let mut is_any_new = false;
        for (var, unseen) in of_var.iter_mut() {
            let value = solution[var.index()];
            if unseen.contains(value) {
                *unseen = unseen.without(&[value].into());
                is_any_new = true;
            }
        }
        of_var.retain(|_, unseen| !unseen.is_empty());
        is_any_new
    }

    pub(super) fn rule_out(&mut self, var: IntVar, values: &Domain) {
        let of_var = Arc::make_mut(&mut self.of_var);
        let left = of_var[&var].without(values);
        if left.is_empty() {
            of_var.remove(&var);
        } else {
            of_var.insert(var, left);
        }
    }
}

impl ValueOrder for UnseenValues {
    fn decide(&mut self, var: IntVar, state: &mut SearchState<'_>) -> Decision {
        let underlying = var.underlying();
        for range in self.of(underlying).into_iter().flat_map(Domain::ranges) {
            if let Some(value) = state.at_or_above(underlying, *range.start())
                && range.contains(&value)
            {
                return Decision::Equal(var.show(value));
            }
        }
        Decision::Equal(state.min(var))
    }
}
