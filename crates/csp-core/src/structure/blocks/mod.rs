//! Reads a model as *blocks*: lists of variables, each with rules of its own, that only sums link to each other.
//! The rows of a roster are such blocks, and its cover links them. A *column* is one way to give a block its values.
//!
//! The blocks come from the constraints alone, so it does not matter how the variables were declared.
//!
//! 1. [`definitions`](super::definitions) tells the *decisions* from the variables that they determine.
//! 2. [`graph`] finds the decisions that each constraint depends on.
//! 3. [`partition`] groups the decisions into blocks, and [`ordering`] orders each block's *steps*.
//! 4. [`reader`] restates the constraints as an [`outline`], in sums of [`marks`].
//!    If it cannot read them all, steps 2 to 4 are tried again, and a few may then be left out.
//! 5. [`decomposition`] turns each block's rules into a decision [`diagram`], whose paths are its columns.

mod decomposition;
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
use super::definitions::Definitions;
use crate::flat::{Flat, FlatModel};
use crate::propagation::budget::Budget;
use graph::{ConstraintGraph, NO_BLOCKS, Reading};
use reader::{BlockReader, LenientReader};

/// The constraints that are left out may be at most one part in so many of the model.
const PARTS_PER_LEFT_OUT: usize = 8;

pub(crate) fn decompose(model: &FlatModel, budget: &mut Budget) -> Result<Decomposition, Obstacle> {
    let size: usize = model.constraints.iter().map(Flat::size).sum();
    let most_left_out = size / PARTS_PER_LEFT_OUT;
    let unknown =
        Vec::from_iter(model.constraints.iter().filter(|flat| !reader::knows_the_kind_of(flat)));
    budget.spend(model.constraints.len())?;
    if unknown.iter().map(|flat| flat.size()).sum::<usize>() > most_left_out {
        return Err(Obstacle::Uncovered(unknown[0].origin));
    }

    let definitions = Definitions::for_blocks(model, budget)?;
    let whole = match read(model, &definitions, Reading::Whole, most_left_out, budget) {
        Err(obstacle @ (Obstacle::Because(_) | Obstacle::Uncovered(_))) => obstacle,
        result => return result,
    };
    match read(model, &definitions, Reading::Lenient, most_left_out, budget) {
        Err(Obstacle::Because(_) | Obstacle::Uncovered(_)) => Err(whole),
        result => result,
    }
}

fn read(
    model: &FlatModel,
    definitions: &Definitions,
    reading: Reading,
    most_left_out: usize,
    budget: &mut Budget,
) -> Result<Decomposition, Obstacle> {
    let objective = model.objective.ok_or(NO_BLOCKS)?;
    let blocks = blocks_of(model, definitions, reading, budget)?;
    let reader = BlockReader::new(&blocks, model).ok_or(NO_BLOCKS)?;
    let mut lenient = LenientReader::new(reader, definitions);
    for &position in &definitions.order {
        let flat = &model.constraints[position];
        budget.spend(flat.work_to_read())?;
        lenient.read(position, budget)?;
        if lenient.size_left_out > if reading == Reading::Whole { 0 } else { most_left_out } {
            return Err(Obstacle::Uncovered(flat.origin));
        }
    }
    let is_relaxed = lenient.is_relaxed;
    let mut outline = lenient
        .reader
        .finish(objective)
        .ok_or(Obstacle::Because("it has no way to compute the objective"))?;
    outline.is_relaxed = is_relaxed;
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
    reading: Reading,
    budget: &mut Budget,
) -> Result<Vec<Vec<usize>>, Obstacle> {
    let graph = ConstraintGraph::of(model, definitions, reading, budget)?;
    let partition = partition::best(&graph, budget)?.ok_or(NO_BLOCKS)?;
    Ok(ordering::ordered_blocks(&graph, partition, budget)?)
}
