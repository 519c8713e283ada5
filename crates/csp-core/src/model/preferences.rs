//! Constraints that may be broken at a cost.

use std::sync::Arc;

use super::syntax::Preference;
use super::{Constraint, Expr, Model, Required, Requirement, sum};

impl Model {
    /// Adds a wish: a constraint that a solution may break, which adds its weight to the
    /// [`penalty`](Self::penalty). It rules out no solution and adds no variable. A negative weight
    /// is an error in the model.
    ///
    /// ```
    /// use csp_core::Model;
    ///
    /// let mut model = Model::new();
    /// let hour = model.int("hour", 9..=17);
    /// model.prefer(hour.at_most(11), 5).named("before lunch");
    /// model.prefer(hour.at_least(14), 2).named("after the train");
    ///
    /// let best = model.solver()?.minimize(model.penalty())?.last().unwrap();
    /// assert_eq!(best.broken_preferences(), [("after the train".into(), 2)]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn prefer(&mut self, wish: impl Requirement, weight: i64) -> Required<'_> {
        let wish: Constraint = wish.into();
        let breaches = Expr::from(!&wish);
        self.add_preference(Preference { wish, weight, breaches })
    }

    /// Adds a wish that costs its weight for each unit by which it is broken, where
    /// [`prefer`](Self::prefer) costs the same for one clash as for many. Others call it a soft global
    /// constraint. Its terms must be [defined](Expr#undefined-values) wherever the penalty is.
    ///
    /// | Wish | Pays for each |
    /// |---|---|
    /// | `all_different`, `all_different_except` | Term that equals an earlier one |
    /// | `global_cardinality` | Occurrence too many or too few |
    /// | `table` | Term that must change to match a row |
    /// | `disjunctive` | Unit of time that two tasks share, for each pair |
    /// | `cumulative` | Unit of demand above the capacity, in each unit of time |
    /// | `no_overlap` | Unit of area that two rectangles share, for each pair |
    /// | `bin_packing` | Unit between a load and the size of its bin's items, and each item in no bin |
    /// | `&`, `all` | Unit of each part |
    ///
    /// Anything else pays once. A duration, demand, capacity or side also pays for each unit below 0.
    ///
    /// ```
    /// use csp_core::{Model, all_different};
    ///
    /// // Six guests want a room each, and there are four.
    /// let mut model = Model::new();
    /// let room = model.ints("room", 6, 0..4);
    /// model.prefer_by_degree(all_different(&room), 10).named("a room each");
    ///
    /// let best = model.solver()?.minimize(model.penalty())?.last().unwrap();
    /// assert_eq!(best.broken_preferences(), [("a room each".into(), 20)]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn prefer_by_degree(&mut self, wish: impl Requirement, weight: i64) -> Required<'_> {
        let wish: Constraint = wish.into();
        let breaches = self.breaches_of(&wish);
        self.add_preference(Preference { wish, weight, breaches })
    }

    /// Adds a wish that an expression be at most 0. Each unit above that adds the weight to the
    /// [`penalty`](Self::penalty), as each nurse too few does in `penalize(needed - at_work, 100)`.
    /// The expression must be [defined](Expr#undefined-values) wherever the penalty is.
    pub fn penalize(&mut self, excess: impl Into<Expr>, weight: i64) -> Required<'_> {
        let excess: Expr = excess.into();
        self.add_preference(Preference { wish: excess.at_most(0), weight, breaches: excess.max(0) })
    }

    /// The cost of the preferences so far that are broken, to [`minimize`](crate::Solver::minimize).
    pub fn penalty(&self) -> Expr {
        sum(self.preferences().iter().map(|preference| preference.weight * &preference.breaches))
    }

    pub(crate) fn preferences(&self) -> &[Preference] {
        self.preferences.as_deref().map_or(&[], Vec::as_slice)
    }

    fn add_preference(&mut self, preference: Preference) -> Required<'_> {
        let list = Arc::make_mut(self.preferences.get_or_insert_default());
        let position = list.len();
        list.push(preference);
        Required(&mut list[position].wish)
    }

    /// The same variables, with no constraint and no preference.
    pub(crate) fn unconstrained(&self) -> Self {
        Self { constraints: Arc::default(), preferences: None, ..self.clone() }
    }
}
