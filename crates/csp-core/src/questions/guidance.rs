//! What a user can tell an optimisation, and be told by it.

use std::sync::Arc;

use super::Solver;
use crate::flat::FirstRun;
use crate::model::matching::EarlierValue;
use crate::model::{Constraint, ModelError};
use crate::portfolio::{Improvement, Log};
use crate::search::Solution;
use crate::search::plan::Neighbourhood;
use crate::store::IntVar;

/// The value to try first for the variable with this index.
struct HintedValue {
    index: usize,
    value: i64,
}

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
    /// // The first two guests both want seat 7, and only one can have it.
    /// let wishes = [seat[0].equals(7), seat[1].equals(7), seat[2].equals(4)];
    /// let solver = model.solver()?.hint(wishes)?;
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
        let constraints = values.into_iter().map(Into::into).collect();

        let mut hinted = Vec::new();
        for (var, allowed) in self.model().on_single_variables(constraints)? {
            if let Some(FirstRun { run, .. }) = variables.first_run(var, &allowed)
                && let Some(value) = var.try_raw(run.low as i64)
            {
                hinted.push(HintedValue { index: var.index(), value });
            }
        }
        Ok(self.hinting(&hinted))
    }

    /// A [hint](Self::hint) of a whole solution, which need not fit the model. It may be of the model before
    /// that grew, or of one that was built apart: variables [match by name](crate::Model::changes_from), and
    /// those with no match get no hint.
    pub fn hint_from(self, solution: &Solution) -> Self {
        let mut hinted = Vec::new();
        for (index, earlier) in solution.carried_to(self.model()).into_iter().enumerate() {
            if let EarlierValue::Possible(value) = earlier {
                hinted.push(HintedValue { index, value });
            }
        }
        self.hinting(&hinted)
    }

    /// Adds to any earlier hint.
    fn hinting(mut self, hinted: &[HintedValue]) -> Self {
        let mut hint = match &self.plan.hint {
            Some(earlier) => earlier.to_vec(),
            None => vec![None; self.model().next_index()],
        };
        for &HintedValue { index, value } in hinted {
            hint[index] = Some(value);
        }
        self.plan.hint = Some(hint.into());
        self
    }

    /// Adds a kind of neighbourhood for a free optimisation to try, beside its own. From the best solution
    /// and a random number, the closure chooses the variables to free. The others stay as they are.
    ///
    /// ```
    /// use csp_core::{Model, Optimum, sum};
    ///
    /// // Five people share at least 20 hours on each of seven days.
    /// let mut model = Model::new();
    /// let hours = model.int_grid("hours", 5, 7, 0..=8);
    /// for day in hours.columns() {
    ///     model.require(sum(day).at_least(20));
    /// }
    /// let total = sum(&hours);
    ///
    /// // Plan one day afresh at a time.
    /// let days = Vec::from_iter(hours.columns());
    /// let solver = model.solver()?.neighbourhood(move |_best, random| {
    ///     days[random as usize % days.len()].clone()
    /// });
    ///
    /// let Optimum::Proved(best) = solver.minimize(&total)?.best() else { unreachable!() };
    /// assert_eq!(best.value(&total), 140);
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
