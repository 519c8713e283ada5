//! The workers.

mod depth_first;
mod learner;
mod proposer;

use super::worker::Recipe;

/// Each waits for those after it to do some work, and then takes its share from them. So the last starts, and
/// is all that an easy problem gets.
pub(super) const RECIPES: [Recipe; 4] =
    [proposer::COLUMN_GENERATION, proposer::TABU_SEARCH, learner::RECIPE, depth_first::RECIPE];
