//! Anneals routes by themselves for a turn, and then hands the learner the best, to complete or to
//! refuse.

mod annealer;

use annealer::Annealer;

use super::strategy::{Candidate, Strategy, Turn, TurnReport, obstacle_to_optimizing};
use crate::learning::Fact;
use crate::propagation::limits::StopReason;
use crate::search::Verdict;
use crate::search::conflict_driven::{Learner, Steering};

pub(super) const CANDIDATE: Candidate = Candidate {
    name: "routes",
    weights: |tuning| tuning.routes,
    obstacle: |_, plan, structure| {
        let has_routes = structure.routes.iter().any(|graph| graph.places() >= FEWEST_PLACES);
        let lack = (!has_routes)
            .then_some("the objective is not the length of `routes` or of a `circuit`");
        obstacle_to_optimizing(plan).or(lack)
    },
    build: |learner, plan| {
        let largest = learner.linear_model.routes.iter().max_by_key(|routes| routes.arcs.len())?;
        if largest.arcs.len() < FEWEST_PLACES {
            return None;
        }
        let annealer = Annealer::new(largest.clone(), plan.seed);
        Some(Box::new(Rerouting { annealer, price_to_beat: i64::MAX, is_refused: false }))
    },
};

/// With fewer places, there is hardly an order to choose.
const FEWEST_PLACES: usize = 4;
/// With every arc assumed, little is left to decide.
const CONFLICTS_TO_COMPLETE: u64 = 100;
/// Annealing gains in bursts, at the end of each cooling. So it counts as paying for this many
/// steps, and until it has had this many times the steps that its best took.
const FIRST_STEPS: u64 = 100_000;
const PATIENCE: u64 = 8;

#[derive(Debug)]
struct Rerouting {
    annealer: Annealer,
    /// The price of the best routes that have been proposed, or that the learner has in a solution.
    price_to_beat: i64,
    /// Whether the other constraints have refused the last proposal.
    is_refused: bool,
}

impl Strategy for Rerouting {
    /// The annealer goes on from the routes of the best solution, if those are cheaper than its own
    /// or its own are of no use.
    fn begin_turn(&mut self, learner: &mut Learner) {
        let own_price = self.annealer.best.as_ref().map_or(i64::MAX, |tours| tours.price);
        self.price_to_beat = own_price;
        let Some(is_true_in_best) = learner.activity.truths_in_best() else { return };
        let tours = self.annealer.tours_by(is_true_in_best);
        self.price_to_beat = own_price.min(tours.price);
        if tours.price < own_price || self.is_refused {
            self.annealer.go_on_from(tours);
        }
    }

    fn advance(&mut self, learner: &mut Learner, turn: &Turn<'_>) -> Result<Verdict, StopReason> {
        while learner.work() < turn.pause_at {
            learner.engine.budget.spend(self.annealer.step())?;
        }
        let is_turn_over = learner.work() >= turn.ends_at;
        let best = match &self.annealer.best {
            Some(best) if is_turn_over && best.price < self.price_to_beat => best,
            _ => return Ok(Verdict::Paused),
        };
        let arcs = Vec::from_iter(self.annealer.arcs_of(best).into_iter().map(Fact::from));
        let verdict =
            learner.try_briefly(Steering::assuming(&arcs).for_conflicts(CONFLICTS_TO_COMPLETE))?;
        self.is_refused = verdict != Verdict::Solution;
        if self.is_refused && !learner.engine.is_refuted {
            return Ok(Verdict::Paused);
        }
        Ok(verdict)
    }

    fn has_paid(&mut self, _: TurnReport) -> bool {
        !self.is_refused && self.annealer.steps < FIRST_STEPS + PATIENCE * self.annealer.improved_at
    }
}
