//! Compiles for full propagation. It chooses the cheapest propagator that is exact for each flat
//! constraint, splits long ones, and merges the commonest small ones.

mod compiler;
mod functions;
mod globals;
mod literals;
mod sums;
pub(super) mod tabulation;

use super::blueprint::Blueprint;
use crate::flatten::{CHECKED, Flattener};
use crate::model::Expr;
use crate::model::constraints::Constraints;
use crate::propagation::limits::{Clock, StopReason};
use compiler::Compiler;

/// The flattener already holds the flat form of the constraints before `first_to_flatten`.
pub(super) fn compile(
    flattener: Flattener,
    constraints: &Constraints,
    first_to_flatten: usize,
    objective: Option<&Expr>,
    clock: &mut Clock,
) -> Result<Blueprint, StopReason> {
    let mut compiler = Compiler::new(flattener, clock);
    let mut tabulator = tabulation::Tabulator::new();
    for position in first_to_flatten..constraints.len() {
        let constraint = constraints.at(position).expect("the position is in the list");
        let table =
            tabulator.rewrite(&constraint, &compiler.flattener.variables, compiler.clock)?;
        let stated = table.as_ref().unwrap_or(&constraint);
        compiler.flattener.require_in_time(stated, position, compiler.clock)?;
        compiler.take_flats()?;
    }
    let objective =
        objective.map(|it| compiler.flattener.objective(it, constraints.len()).expect(CHECKED));
    compiler.take_flats()?;
    Ok(compiler.finish(objective))
}
