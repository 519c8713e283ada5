//! Whole assignments: reading one, and what an expression comes to under one.
//!
//! The expression is lowered as usual over variables that have one value each, and propagation
//! then computes every helper.

use std::borrow::Cow;

use super::error::Fault;
use super::lower::{Lowering, Variables};
use super::{Constraint, Expr, Model, ModelError};
use crate::propagation::engine::Engine;
use crate::propagation::limits::{Limits, Watchdog};
use crate::propagation::strength::Propagation;
use crate::store::{Domains, Owner};

impl Model {
    /// Each variable's value by its index, and a statement of each domain that its value is outside.
    pub(crate) fn assigned(
        &self,
        assignment: &[Constraint],
    ) -> Result<(Vec<i64>, Vec<String>), ModelError> {
        let given = self.values_given(assignment)?;
        let (mut values, mut outside) = (vec![0; given.len().max(1)], Vec::new());
        for declaration in self.declarations.iter() {
            for index in declaration.indices.clone() {
                let variable = || declaration.name_of(index);
                let value =
                    given[index].ok_or_else(|| ModelError::Unassigned { variable: variable() })?;
                match i64::try_from(value) {
                    Ok(value) if declaration.domain.contains(value) => values[index] = value,
                    _ => outside.push(format!("{} in {}", variable(), declaration.values())),
                }
            }
        }
        Ok((values, outside))
    }

    /// For each variable by index, its value if it is given just one.
    fn values_given(&self, assignment: &[Constraint]) -> Result<Vec<Option<i128>>, ModelError> {
        let lowering = self.lower(assignment, Some(Vec::new()))?;
        if let Some(posted) = lowering.posted.first() {
            return Err(self.blame(
                Fault::Invalid("does not give a variable a value"),
                assignment.get(posted.source.position()),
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
