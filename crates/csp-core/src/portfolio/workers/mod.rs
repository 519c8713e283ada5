//! The workers.

mod arithmetic;
mod column_generation;
mod depth_first;
mod learner;
mod local;
mod neighbourhoods;

use super::worker::Recipe;

/// Each waits for those after it to do some work, and then takes its share from them. So the last starts, and
/// is all that an easy problem gets.
pub(super) const RECIPES: [Recipe; 6] = [
    arithmetic::RECIPE,
    column_generation::RECIPE,
    local::RECIPE,
    neighbourhoods::RECIPE,
    learner::RECIPE,
    depth_first::RECIPE,
];
