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
    /// let x = model.int("x", 0..5);
    /// let y = model.int("y", 0..5);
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

        // Only the variables are wanted, so each flat constraint is dropped as soon as it is made.
        let variables =
            self.flatten(&self.constraints, |_, flattener| flattener.flats.clear())?.variables;
        let layouts = variables.layouts();
        let mut unlimited = Budget::unlimited();
        let mut evaluator = Evaluator::new(&layouts, &values, &mut unlimited);

        let mut broken = Vec::new();
        for constraint in self.constraints.iter() {
            let holds = matches!(evaluator.holds(&constraint), Ok(true));
            if !holds {
                broken.push(self.name_of(&constraint));
            }
        }
        Ok(broken)
    }

    /// For each variable by index, its value if it is given just one.
    fn values_given(&self, assignment: &Constraints) -> Result<Vec<Option<i128>>, ModelError> {
        let (restrictions, first_other) = self.restrictions(assignment)?;
        if let Some(position) = first_other
            && let Some(other) = assignment.at(position)
        {
            let fault = Fault::Invalid("does not give a variable a value");
            return Err(self.blame(fault, &other, position));
        }

        let mut given = vec![None; self.next_index()];
        let mut is_mentioned = vec![false; self.next_index()];
        for (var, values) in restrictions {
            let index = var.index();
            let value = (values.size() == 1).then(|| {
                let (only, _) = values.bounds();
                var.raw(only)
            });
            let is_contradicted = is_mentioned[index] && given[index] != value;
            given[index] = if is_contradicted { None } else { value };
            is_mentioned[index] = true;
        }
        Ok(given)
    }
}
