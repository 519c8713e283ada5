//! Reads a model as *blocks*: lists of variables, each with rules of its own, that only sums link to each other.
//! The rows of a roster are such blocks, and its cover links them. A *column* is one way to give a block its values.
//!
//! The blocks come from the constraints alone, so it does not matter how the variables were declared.
//!
//! 1. [`definitions`] tells the *decisions* from the variables that they determine.
//! 2. [`graph`] finds the decisions that each constraint depends on.
//! 3. [`partition`] groups the decisions into blocks, and [`ordering`] orders each block's *steps*.
//! 4. [`reader`] restates the constraints as an [`outline`], in sums of [`marks`].
//! 5. [`decomposition`] turns each block's rules into a decision [`diagram`], whose paths are its columns.

mod decomposition;
mod definitions;
mod diagram;
mod form;
mod graph;
mod marks;
mod ordering;
mod outline;
mod partition;
mod reader;
mod unrolling;

pub(crate) use decomposition::{Decomposition, GREATEST_PRICE};
pub(crate) use marks::Mark;

use super::Obstacle;
use crate::flat::FlatModel;
use crate::propagation::budget::Budget;
use definitions::{Definitions, NO_BLOCKS};
use graph::ConstraintGraph;
use reader::BlockReader;

pub(crate) fn decompose(model: &FlatModel, budget: &mut Budget) -> Result<Decomposition, Obstacle> {
    let objective = model.objective.ok_or(NO_BLOCKS)?;
    for flat in model.constraints.iter() {
        budget.spend(1)?;
        if !reader::knows_the_kind_of(flat) {
            return Err(Obstacle::Uncovered(flat.origin));
        }
    }

    let definitions = Definitions::of(model, budget)?;
    let blocks = blocks_of(model, &definitions, budget)?;

    let mut reader = BlockReader::new(&blocks, model).ok_or(NO_BLOCKS)?;
    for &position in &definitions.order {
        let flat = &model.constraints[position];
        budget.spend(flat.work_to_read())?;
        reader.read(flat).ok_or(Obstacle::Uncovered(flat.origin))?;
    }
    let outline = reader
        .finish(objective)
        .ok_or(Obstacle::Because("it has no way to compute the objective"))?;
    if !outline.is_mostly_within_blocks() {
        return Err(Obstacle::Because("most constraints span several blocks"));
    }
    if !outline.has_wide_links() {
        return Err(Obstacle::Because("the blocks are linked only to their neighbours"));
    }

    Decomposition::of(outline, budget)?
        .ok_or(Obstacle::Because("a block has too many columns, or none"))
}

/// The variables of each block, by index and in the order of its steps.
fn blocks_of(
    model: &FlatModel,
    definitions: &Definitions,
    budget: &mut Budget,
) -> Result<Vec<Vec<usize>>, Obstacle> {
    let graph = ConstraintGraph::of(model, definitions, budget)?;
    let partition = partition::best(&graph, budget)?.ok_or(NO_BLOCKS)?;
    Ok(ordering::ordered_blocks(&graph, partition, budget)?)
}
