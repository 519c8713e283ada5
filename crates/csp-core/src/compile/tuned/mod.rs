//! Compiles for full propagation. It chooses the cheapest propagator that is exact for each flat
//! constraint, splits long ones, and merges the commonest small ones.

mod compiler;
mod differences;
mod functions;
mod globals;
mod literals;
mod pairs;
mod sums;
mod tabulator;

use super::blueprint::Blueprint;
use crate::flat::Variables;
use crate::flatten::{Flattener, Flattening};
use crate::model::Expr;
use crate::model::constraints::Constraints;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use compiler::TunedCompiler;

pub(super) fn compile(
    flattening: &Flattening,
    budget: &mut Budget,
) -> Result<Blueprint, StopReason> {
    let model = &flattening.model;
    let mut compiler = TunedCompiler::new(Flattener::new(model.variables.clone()), budget);
    // Propagators first run in the order of their constraints, so the tables keep their places.
    let mut binary_constraints = flattening.binary_constraints.iter().peekable();
    for flat in model.constraints.iter() {
        while let Some(binary) = binary_constraints.next_if(|binary| binary.origin < flat.origin) {
            compiler.add_binary(binary)?;
        }
        compiler.add(flat.clone())?;
    }
    for binary in binary_constraints {
        compiler.add_binary(binary)?;
    }
    Ok(compiler.finish(model.objective))
}

/// Flattens and compiles a constraint at a time, so that a huge model's flat form is never all in memory.
pub(super) fn stream(
    variables: Variables,
    constraints: &Constraints,
    objective: Option<&Expr>,
    budget: &mut Budget,
) -> Result<Blueprint, StopReason> {
    let mut compiler = TunedCompiler::new(Flattener::new(variables), budget);
    for (position, constraint) in constraints.iter().enumerate() {
        let flattener = &mut compiler.flattener;
        flattener
            .in_time(compiler.budget, |this| this.require_or_set_aside(&constraint, position))?;
        compiler.take_flats()?;
        for binary in std::mem::take(&mut compiler.flattener.binary_constraints) {
            compiler.add_binary(&binary)?;
        }
    }
    let mut value = None;
    if let Some(objective) = objective {
        let flattener = &mut compiler.flattener;
        let position = constraints.len();
        value =
            Some(flattener.in_time(compiler.budget, |this| this.objective(objective, position))?);
        compiler.take_flats()?;
    }
    Ok(compiler.finish(value))
}
