//! Reads a model as *lines*: like lists of variables, each with rules of its own, and tied to the others only by sums.
//! The rows of a roster are such lines, and its cover ties them.

mod decomposition;
mod diagram;
mod form;
mod globals;
mod layout;
mod outline;
mod reader;
mod unrolling;

pub(crate) use decomposition::{DEAREST, Decomposition};
pub(crate) use outline::Mark;

use super::Obstacle;
use crate::flat::FlatModel;
use crate::model::Model;
use crate::propagation::budget::Budget;
use reader::Reader;

pub(crate) fn decompose(
    model: &FlatModel,
    declared: &Model,
    budget: &mut Budget,
) -> Result<Decomposition, Obstacle> {
    let mut obstacle = Obstacle::Because("the variables do not fall into like blocks");
    let objective = model.objective.ok_or(obstacle)?;
    'layouts: for lines in layout::candidates(declared) {
        let Some(mut reader) = Reader::new(&lines, &model.variables) else { break };
        for flat in model.constraints.iter() {
            budget.spend(flat.work_to_read())?;
            if reader.read(flat, &model.variables).is_none() {
                obstacle = Obstacle::Uncovered(flat.origin);
                continue 'layouts;
            }
        }
        if let Some((outline, outsiders)) = reader.finish(objective, model.is_maximized)
            && outline.is_mostly_within_lines()
        {
            let decomposition = Decomposition::of(outline, outsiders, budget)?;
            return decomposition
                .ok_or(Obstacle::Because("a block has too many patterns, or none"));
        }
    }
    Err(obstacle)
}
