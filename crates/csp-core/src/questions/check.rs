//! Whether a given assignment is a solution.

use crate::flat::fault::Fault;
use crate::model::assignment::AssignedValues;
use crate::model::constraints::Constraints;
use crate::model::evaluate::Evaluator;
use crate::model::{Constraint, Model, ModelError};
use crate::propagation::budget::Budget;

impl Model {
    /// The names of the constraints that an assignment breaks: none if it is a solution.
    ///
    /// The assignment gives each variable one value, as in `x.equals(3)`, `!flag` or
    /// `colour.is(Red)`. If any values are outside their domains, just those are reported.
    ///
    /// ```
    /// use csp_core::Model;
    ///
    /// let mut model = Model::new();
    /// let (x, y) = (model.int("x", 0..5), model.int("y", 0..5));
    /// model.require(x.less_than(y)).named("in order");
    /// model.require((x + y).equals(4));
    ///
    /// assert_eq!(model.check([x.equals(3), y.equals(2)])?, ["in order", "x + y == 4"]);
    /// assert!(model.check([x.equals(1), y.equals(3)])?.is_empty());
    /// # Ok::<(), csp_core::ModelError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model has a mistake, or the assignment does not give each variable just one value.
    pub fn check(
        &self,
        assignment: impl IntoIterator<Item = impl Into<Constraint>>,
    ) -> Result<Vec<String>, ModelError> {
        let assignment = Vec::from_iter(assignment.into_iter().map(Into::into));
        let AssignedValues { values, outside } =
            self.assigned(&self.values_given(&assignment.into())?)?;
        if !outside.is_empty() {
            return Ok(outside);
        }
        let layouts =
            self.flatten(&self.constraints, |_, it| it.flats.clear())?.variables.layouts();
        let mut unlimited = Budget::unlimited();
        let mut evaluator = Evaluator::new(&layouts, &values, &mut unlimited);
        let broken = self.constraints.iter().filter(|it| !matches!(evaluator.holds(it), Ok(true)));
        Ok(broken.map(|it| self.name_of(&it)).collect())
    }

    /// For each variable by index, its value if it is given just one.
    fn values_given(&self, assignment: &Constraints) -> Result<Vec<Option<i128>>, ModelError> {
        let (restrictions, first_other) = self.restrictions(assignment)?;
        if let Some((position, other)) = first_other.and_then(|it| Some((it, assignment.at(it)?))) {
            return Err(self.blame(
                Fault::Invalid("does not give a variable a value"),
                &other,
                position,
            ));
        }
        let mut given = vec![None; self.next_index()];
        for (var, values) in restrictions {
            let value = (values.size() == 1).then(|| var.raw(values.bounds().0));
            let entry = given[var.index()].get_or_insert(value);
            *entry = entry.filter(|_| *entry == value);
        }
        Ok(given.into_iter().map(Option::flatten).collect())
    }
}
