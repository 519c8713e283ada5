//! The moves. Each structure of a model supplies moves that keep it true, and the [graph](super::graph) scores all else.
//! So one more rule costs a penalty, and never the method.
//!
//! | Structure | Its moves |
//! |---|---|
//! | Routes and circuits | [`tours`] |
//! | Bins, and rectangles | [`bins`], [`rectangles`] |
//! | Tasks | [`schedule`] |
//! | A timetable | [`tokens`] |
//! | Any other variable | [`values`] |

mod bins;
mod rectangles;
mod schedule;
mod source;
mod tokens;
mod tours;
mod values;

pub(super) use source::{Cooling, MoveSource, Trial};
pub(super) use values::ValueMoves;

use super::candidates::Candidates;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::structure::claims::{Claim, Claims};
use crate::structure::dataflow::Dataflow;
use crate::structure::packing::{Bins, Rectangles};
use crate::structure::quotas::Quotas;
use crate::structure::schedule::Schedule;
use crate::structure::tours::Tours;

/// Some variables, and the sources of moves on them. Those take turns, and the first is the most promising.
#[derive(Debug)]
pub(super) struct MoveGroup {
    pub(super) variables: Vec<usize>,
    /// A variable of the graph that says how far the structure is from holding.
    pub(super) excess_variable: Option<usize>,
    pub(super) sources: Vec<Box<dyn MoveSource>>,
}

/// Finds the structures of a model, and gives each its moves.
pub(super) struct StructureFinder<'a> {
    pub(super) dataflow: &'a Dataflow,
    pub(super) candidates: &'a mut Candidates,
    pub(super) claims: Claims,
    pub(super) groups: Vec<MoveGroup>,
}

impl StructureFinder<'_> {
    /// Routes come first, since their times may also be those of tasks.
    pub(super) fn find_all(&mut self, budget: &mut Budget) -> Result<(), StopReason> {
        let dataflow = self.dataflow;
        for (number, flat) in dataflow.requirements() {
            if let Some(tours) = Tours::read(number, flat, dataflow, &self.claims, budget)? {
                let excess = self.grant(&tours.claim);
                self.supply(vec![Box::new(tours::TourMoves::new(tours, excess, budget)?)]);
            } else if let Some(bins) = Bins::read(number, flat, dataflow, &self.claims) {
                let excess = self.grant(&bins.claim);
                self.supply(bins::sources(bins, excess));
            } else if let Some(rectangles) = Rectangles::read(number, flat, dataflow, &self.claims)
            {
                let excess = self.grant(&rectangles.claim);
                self.supply(rectangles::sources(rectangles, excess));
            }
        }
        if let Some(schedule) = Schedule::read(dataflow, &self.claims, budget)? {
            let excess = self.grant(&schedule.claim);
            self.supply(schedule::sources(schedule, excess));
        }
        if let Some(quotas) = Quotas::read(dataflow, &self.claims, budget)? {
            let excess = self.grant(&quotas.claim);
            self.supply(vec![Box::new(tokens::TokenMoves::new(quotas, dataflow, excess))]);
        }
        Ok(())
    }

    /// Starts a group, and returns the variable for its excess.
    fn grant(&mut self, claim: &Claim) -> usize {
        self.claims.grant(claim);
        let excess = self.candidates.add(&(0..=i64::MAX).into());
        let variables = claim.variables.clone();
        self.groups.push(MoveGroup {
            variables,
            excess_variable: Some(excess),
            sources: Vec::new(),
        });
        excess
    }

    fn supply(&mut self, sources: Vec<Box<dyn MoveSource>>) {
        self.groups.last_mut().expect("a claim has been granted").sources = sources;
    }
}
