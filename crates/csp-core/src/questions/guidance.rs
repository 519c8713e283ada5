//! What a user can tell an optimisation, and be told by it.

use std::sync::Arc;

use super::Solver;
use crate::model::{Constraint, ModelError};
use crate::portfolio::{Improvement, Log};
use crate::search::Solution;
use crate::search::plan::Neighbourhood;
use crate::store::IntVar;

impl Solver {
    /// A *warm start*: the search first looks for a solution with these values, and where they do not fit,
    /// for one that keeps most of them. Each is a constraint on one variable, such as `x.equals(3)` or
    /// `shift.is(Night)`. One that leaves several values gives the least. It changes no answer.
    ///
    /// ```
    /// use csp_core::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let seat = model.ints("seat", 3, 0..9);
    /// model.require(all_different(&seat));
    ///
    /// let solver = model.solver()?.hint([seat[0].equals(7), seat[1].equals(7), seat[2].equals(4)])?;
    /// assert_eq!(solver.solve().into_result()?.values([seat[0], seat[2]]), [7, 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first mistake in a constraint, or the first that is not about one variable.
    pub fn hint(
        self,
        values: impl IntoIterator<Item = impl Into<Constraint>>,
    ) -> Result<Self, ModelError> {
        let variables = self.model().flat_variables()?;
        let restrictions =
            self.model().on_single_variables(values.into_iter().map(Into::into).collect())?;
        let least = restrictions.into_iter().filter_map(|(var, values)| {
            let (run, _) = variables.first_run(var, &values)?;
            Some((var.index(), var.try_raw(run.low as i64)?))
        });
        Ok(self.hinting(least))
    }

    /// A [hint](Self::hint) of a whole solution. It may be of the model before that grew, and need not fit it
    /// any more.
    ///
    /// # Panics
    ///
    /// If the solution has none of the model's variables.
    pub fn hint_from(self, solution: &Solution) -> Self {
        let shared = self.model().variables().take_while(|&it| solution.has(it));
        let values = Vec::from_iter(shared.map(|it| (it.index(), solution.value(it))));
        assert!(
            !values.is_empty() || solution.values.len() == 1,
            "the hint is a solution of another model"
        );
        self.hinting(values)
    }

    fn hinting(mut self, values: impl IntoIterator<Item = (usize, i64)>) -> Self {
        let mut hint = self
            .plan
            .hint
            .as_deref()
            .map_or_else(|| vec![None; self.model().next_index()], Vec::from);
        values.into_iter().for_each(|(index, value)| hint[index] = Some(value));
        self.plan.hint = Some(hint.into());
        self
    }

    /// Adds a kind of neighbourhood for a free optimisation to try, beside its own. From the best solution
    /// and a random number, the closure chooses the variables to free. The others stay as they are.
    ///
    /// ```
    /// use csp_core::{Model, sum};
    ///
    /// let mut model = Model::new();
    /// let hours = model.int_grid("hours", 5, 7, 0..=8);
    /// hours.columns().for_each(|day| _ = model.require(sum(day).at_least(20)));
    ///
    /// let days = Vec::from_iter(hours.columns());
    /// let solver = model.solver()?.neighbourhood(move |_, lot| days[lot as usize % days.len()].clone());
    /// assert_eq!(solver.minimize(sum(&hours))?.last().map(|it| it.value(sum(&hours))), Some(140));
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    pub fn neighbourhood(
        mut self,
        frees: impl Fn(&Solution, u64) -> Vec<IntVar> + Send + Sync + 'static,
    ) -> Self {
        self.plan.neighbourhoods.push(Neighbourhood(Arc::new(frees)));
        self
    }

    /// Calls `log` with each better solution or bound of an optimisation, as soon as it is found.
    pub fn on_improvement(mut self, log: impl Fn(&Improvement) + Send + Sync + 'static) -> Self {
        self.log = Some(Log(Arc::new(log)));
        self
    }

    /// Stops each optimisation once its [gap](crate::Improvements::gap) is at most this, as 0.01 is 1%. The
    /// solution is then [unproved](crate::Optimum::Unproved).
    pub fn gap_limit(mut self, gap: f64) -> Self {
        self.limits.gap = gap;
        self
    }
}
