//! What constraints and expressions come to under a whole assignment.
//!
//! Both are lowered as usual over variables that have one value each, and propagation then
//! computes every helper. So there is no second evaluator to disagree with the solver.

use std::borrow::Cow;

use super::error::Fault;
use super::lower::{Lowering, Variables};
use super::{Constraint, Expr, Model, ModelError};
use crate::propagation::engine::Engine;
use crate::propagation::limits::{Limits, Watchdog};
use crate::propagation::strength::Propagation;
use crate::store::{Domains, Owner};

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
        let assignment: Vec<Constraint> = assignment.into_iter().map(Into::into).collect();
        let given = self.values_given(&assignment)?;
        let (mut values, mut outside) = (Vec::new(), Vec::new());
        for declaration in self.declarations.iter() {
            for index in declaration.indices.clone() {
                let variable = || declaration.name_of(index);
                let value =
                    given[index].ok_or_else(|| ModelError::Unassigned { variable: variable() })?;
                match i64::try_from(value) {
                    Ok(value) if declaration.domain.contains(value) => {
                        values.push((declaration.owner, value))
                    }
                    _ => outside.push(format!("{} in {}", variable(), declaration.values())),
                }
            }
        }
        if !outside.is_empty() {
            return Ok(outside);
        }

        let mut lowering = with_values(values.into_iter());
        let literals = self.lower_each(&mut lowering, &self.constraints, None)?;
        let domains = computed(self.build(lowering, &self.constraints)?);
        let broken =
            self.constraints.iter().zip(literals).filter(|&(_, it)| domains.value(it) != Some(1));
        Ok(broken.map(|(constraint, _)| self.name_of(constraint)).collect())
    }

    /// For each variable by index, its value if it is given just one.
    fn values_given(&self, assignment: &[Constraint]) -> Result<Vec<Option<i128>>, ModelError> {
        let lowering = self.lower(assignment, Some(Vec::new()))?;
        if let Some(posted) = lowering.posted.first() {
            return Err(self.blame(
                Fault::Invalid("does not give a variable a value"),
                assignment,
                posted.source.position(),
            ));
        }
        let mut given = vec![None; self.declarations.last().map_or(0, |it| it.indices.end)];
        for (var, values) in lowering.restrictions.into_iter().flatten() {
            let value = (values.size() == 1).then(|| var.raw(values.bounds().0));
            let entry = given[var.index()].get_or_insert(value);
            *entry = entry.filter(|_| *entry == value);
        }
        Ok(given.into_iter().map(Option::flatten).collect())
    }
}

impl Expr {
    /// The value when each variable has the one given, or `None` if that is undefined.
    pub(crate) fn evaluate(
        &self,
        values: impl Iterator<Item = (Owner, i64)>,
    ) -> Result<Option<i64>, ModelError> {
        let blame = |fault: Fault| fault.in_constraint("to look up".into());
        let mut lowering = with_values(values);
        let (value, guards) = lowering.value_of(self).map_err(blame)?;
        let domains = computed(lowering.into_engine().map_err(|(fault, _)| blame(fault))?);
        Ok(domains.value(value).filter(|_| guards.iter().all(|&it| domains.value(it) == Some(1))))
    }
}

fn with_values(values: impl Iterator<Item = (Owner, i64)>) -> Lowering<'static> {
    Lowering::new(Variables::new(values.map(|(owner, value)| (owner, Cow::Owned([value].into())))))
}

fn computed(mut engine: Engine) -> Domains {
    let started = engine.start(Propagation::Full, &mut Watchdog::start(Limits::default()));
    assert!(started.is_ok(), "nothing is required of helpers, so computing them cannot fail");
    engine.domains
}
