//! The variables that the moves of a structure set, and that must therefore stay free.

use crate::flat::{FlatModel, Function, Global, Relation, Statement};
use crate::store::IntVar;

/// Starts, corners, bins and loads; the variables of routes; what a successor looks up; and what is set against the
/// number of routes, as the literals of optional stops are.
pub(super) fn of(model: &FlatModel) -> Vec<IntVar> {
    let mut subjects = Vec::new();
    let mut is_of_routes = vec![false; model.variables.len()];
    for flat in model.constraints.iter() {
        let Statement::Global(global) = &flat.statement else { continue };
        match global {
            Global::Disjunctive { starts, .. } | Global::Cumulative { starts, .. } => {
                subjects.extend(starts);
            }
            Global::NoOverlap { xs, ys, .. } => subjects.extend(xs.iter().chain(ys)),
            Global::BinPacking { .. } => subjects.extend(global.terms()),
            Global::Circuit { .. } | Global::Subcircuit { .. } | Global::Routes { .. } => {
                for &term in global.terms().filter(|term| !term.is_constant()) {
                    subjects.push(term);
                    is_of_routes[term.index()] = true;
                }
            }
            _ => {}
        }
    }

    let mut is_follower = vec![false; model.variables.len()];
    for flat in model.constraints.iter() {
        match &flat.statement {
            Statement::Function { function: Function::Element, operands, .. }
                if is_of_routes[operands[0].index()] =>
            {
                for item in &operands[1..] {
                    is_follower[item.index()] = true;
                }
            }
            Statement::Linear(sum, Relation::AtMost)
                if sum.terms.iter().any(|(_, var)| is_of_routes[var.index()]) =>
            {
                for &(_, var) in
                    sum.terms.iter().filter(|&&(_, var)| model.variables.width(var) == 1)
                {
                    is_follower[var.index()] = true;
                }
            }
            _ => {}
        }
    }
    for index in (0..is_follower.len()).filter(|&index| is_follower[index]) {
        subjects.push(model.variables.handle(index));
    }
    subjects
}
