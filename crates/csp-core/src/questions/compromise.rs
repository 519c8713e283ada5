//! What to give up when not all can be had, and how little to change.

use std::sync::Arc;

use super::{Improvements, Solver};
use crate::compile::Problem;
use crate::model::matching::EarlierValue;
use crate::model::{Expr, Model, ModelError, sum};
use crate::search::Solution;
use crate::store::IntVar;

impl Solution {
    /// How many of the variables or choices have another value than they have here.
    ///
    /// # Panics
    ///
    /// If one is of another model, or newer than the solution. [`Model::changes_from`] takes those too.
    pub fn changes_in(&self, vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Expr {
        let vars = vars.into_iter().map(Into::<IntVar>::into);
        sum(vars.map(|var| var.not_equals(self.value(var))))
    }
}

impl Model {
    /// How many of this model's variables or choices have another value than in an earlier solution, which
    /// may be of a model that was built apart.
    ///
    /// Variables match by name, and those that share a name match in the order in which they were made. A
    /// list matches a list by position, and a grid a grid by row and column, whatever their sizes. Options
    /// match by their `Debug` text. A variable with no match never counts as changed, and one whose earlier
    /// value or option is gone always does.
    ///
    /// ```
    /// use csp_core::{Model, all_different};
    ///
    /// let office = |people: usize| {
    ///     let mut model = Model::new();
    ///     let desk = model.ints("desk", people, 0..9);
    ///     model.require(all_different(&desk));
    ///     (model, desk)
    /// };
    /// let (model, _) = office(3);
    /// let before = model.solver()?.solve().into_result()?;
    ///
    /// // A fourth person joins, and the others keep their desks.
    /// let (mut model, desk) = office(4);
    /// model.require(model.changes_from(&before, &desk).equals(0));
    /// assert_eq!(model.solver()?.count().exact(), Some(6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn changes_from(
        &self,
        earlier: &Solution,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
    ) -> Expr {
        let earlier_values = earlier.carried_to(self);
        let mut changes = Expr::default();
        for var in vars {
            let var: IntVar = var.into();
            if !self.has_variable(var) {
                // A constant adds nothing, and another model's variable is reported where this is used.
                changes += 0 * var;
                continue;
            }
            match earlier_values[var.index()] {
                EarlierValue::Unknown => {}
                EarlierValue::Possible(value) => changes += var.underlying().not_equals(value),
                EarlierValue::Gone => changes += 1,
            }
        }
        changes
    }
}

impl Solver {
    /// Looks for the solution that [changes](Model::changes_from) fewest of the variables from an earlier one, which may
    /// be of this model before it grew, or of one that was built apart.
    ///
    /// ```
    /// use csp_core::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let desk = model.ints("desk", 9, 0..9);
    /// model.require(all_different(&desk));
    /// let before = model.solver()?.solve().into_result()?;
    ///
    /// // One person must move, so two swap desks.
    /// model.require(desk[4].not_equals(before.value(desk[4])));
    /// let after = model.solver()?.nearest_to(&before, &desk)?.last().unwrap();
    /// assert_eq!(after.value(before.changes_in(&desk)), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a variable is not this model's.
    pub fn nearest_to(
        &self,
        earlier: &Solution,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
    ) -> Result<Improvements, ModelError> {
        self.clone().hint_from(earlier).minimize(self.model().changes_from(earlier, vars))
    }

    /// Looks for the cheapest constraints and assumptions to do without, so that the rest have a solution. From the name
    /// of each, or else its text, `price` says what it costs to give that up, if it may be. The
    /// [`broken_preferences`](Solution::broken_preferences) of each solution are those that it gives up. The model's own
    /// preferences play no part.
    ///
    /// If some have a price of 0, a second [stage](Improvements::stage) then gives up as few of those as it can.
    ///
    /// ```
    /// use csp_core::Model;
    ///
    /// let mut model = Model::new();
    /// let hour = model.int("hour", 9..=17);
    /// model.require(hour.at_most(11)).named("the room");
    /// model.require(hour.at_least(13)).named("one guest");
    /// model.require(hour.at_least(15)).named("another guest");
    ///
    /// let price = |name: &str| Some(if name == "the room" { 3 } else { 2 });
    /// let best = model.solver()?.cheapest_to_give_up(price)?.last().unwrap();
    /// assert_eq!(best.broken_preferences(), [("the room".into(), 3)]);
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a price is negative, or their total overflows.
    pub fn cheapest_to_give_up(
        &self,
        mut price: impl FnMut(&str) -> Option<i64>,
    ) -> Result<Improvements, ModelError> {
        let mut model = self.model().unconstrained();
        let mut free_losses = Vec::new();
        for constraint in self.requirements().iter() {
            let Some(price) = price(&self.model().name_of(&constraint)) else {
                model.require(&*constraint);
                continue;
            };
            model.prefer(&*constraint, price);
            if price == 0 {
                free_losses.push(!&*constraint);
            }
        }

        // The new model has the assumptions among its constraints and preferences.
        let problem = Arc::new(Problem::new(&model, Arc::clone(&model.constraints))?);
        let mut solver = Self { assumptions: Vec::new(), problem, ..self.clone() };
        solver.plan.restrictions = Default::default();
        model.check_preferences()?;

        if free_losses.is_empty() {
            return solver.minimize(model.penalty());
        }
        solver.minimize_in_order([model.penalty(), sum(free_losses)])
    }
}
