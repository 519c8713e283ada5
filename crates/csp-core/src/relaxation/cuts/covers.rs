//! Cover inequalities, with the lifting of Letchford and Souli (2019).
//!
//! A *cover* is a set of a knapsack's Booleans that weigh more than its limit, so not all of them are true.
//!
//! 1. Collect a cover from the items with the greatest values, and drop those that it does not need.
//! 2. Cap the cover's weights at the level at which they add up to just the limit.
//! 3. An item of the cover that is not capped counts as 1. Any other counts as the number of capped weights, the
//!    heaviest first, that together weigh less than it does.

use super::Separation;
use super::knapsack::{Item, Knapsack};
use crate::relaxation::columns::INTEGER_TOLERANCE;
use crate::sorting::{sort_by, sort_by_key};

impl Separation<'_> {
    pub(super) fn separate_cover(&mut self, knapsack: Knapsack) {
        let Some(cut) = lifted_cover(knapsack) else { return };
        let total: f64 = cut.items.iter().map(|item| item.weight as f64 * item.value).sum();
        if total > cut.limit as f64 + INTEGER_TOLERANCE {
            self.offer(cut.on_columns(self.rows));
        }
    }
}

/// The knapsack has no slack among its items.
pub(super) fn lifted_cover(mut knapsack: Knapsack) -> Option<Knapsack> {
    for place in 0..knapsack.items.len() {
        if knapsack.items[place].weight < 0 {
            knapsack.complement(place);
        }
    }
    // With no negative weight left, any item can be left out.
    knapsack.items.retain(Item::is_boolean);
    let Knapsack { mut items, limit } = knapsack;
    if limit <= 0 {
        return None;
    }
    let mut cover = find_cover(&items, limit)?;
    sort_by_key(&mut cover, |&place| items[place].weight);
    let weights = Vec::from_iter(cover.iter().map(|&place| items[place].weight));

    // Step 2. The level is `rest / capped`, so the totals are kept times `capped`.
    let mut uncapped = 0;
    let mut rest = limit;
    while weights[uncapped] * (weights.len() - uncapped) as i128 <= rest {
        rest -= weights[uncapped];
        uncapped += 1;
    }
    let capped = (weights.len() - uncapped) as i128;
    let mut totals = Vec::with_capacity(weights.len());
    let mut total = 0;
    for weight in weights.iter().rev() {
        total += rest.min(weight * capped);
        totals.push(total);
    }

    for item in &mut items {
        item.weight = totals.partition_point(|&total| total < item.weight * capped) as i128;
    }
    for &place in &cover[..uncapped] {
        items[place].weight = 1;
    }
    Some(Knapsack { items, limit: cover.len() as i128 - 1 })
}

/// Step 1: the places of its items.
fn find_cover(items: &[Item], limit: i128) -> Option<Vec<usize>> {
    let mut order =
        Vec::from_iter((0..items.len()).filter(|&place| items[place].value > INTEGER_TOLERANCE));
    let loss_for_weight =
        |place: usize| (1.0 - items[place].value).max(0.0) / items[place].weight as f64;
    sort_by(&mut order, |&one, &other| loss_for_weight(one).total_cmp(&loss_for_weight(other)));

    let mut excess = -limit;
    let mut cover = Vec::new();
    for place in order {
        if excess <= 0 {
            excess += items[place].weight;
            cover.push(place);
        }
    }
    if excess <= 0 {
        return None;
    }

    sort_by(&mut cover, |&one, &other| items[one].value.total_cmp(&items[other].value));
    let mut needed = Vec::new();
    for place in cover {
        if items[place].weight < excess {
            excess -= items[place].weight;
        } else {
            needed.push(place);
        }
    }
    Some(needed)
}
