//! An arbitrary order, and a set to pick from at random.

use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::random::Rng;

/// The numbers below `limit`, in an arbitrary order that is always the same.
pub(super) fn shuffled(limit: u32, budget: &mut Budget) -> Result<Vec<u32>, StopReason> {
    let mut numbers = Vec::from_iter(0..limit);
    let mut rng = Rng::with_seed(0);
    for last in 1..numbers.len() {
        budget.spend(1)?;
        numbers.swap(last, rng.usize(..last + 1));
    }
    Ok(numbers)
}

/// A set of small numbers, with every operation in constant time.
#[derive(Debug, Default)]
pub(super) struct Pool {
    members: Vec<u32>,
    /// Where each member is in the list.
    places: Vec<u32>,
}

impl Pool {
    /// An empty set, for numbers below `limit`.
    pub(super) fn new(limit: usize) -> Self {
        Self { members: Vec::new(), places: vec![0; limit] }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    /// Adds or removes a number, given whether it was a member and whether it is to be one.
    #[inline]
    pub(super) fn change(&mut self, number: usize, was: bool, is: bool) {
        if is && !was {
            self.places[number] = self.members.len() as u32;
            self.members.push(number as u32);
        } else if was && !is {
            let place = self.places[number];
            let last_member = self.members[self.members.len() - 1];
            self.places[last_member as usize] = place;
            self.members.swap_remove(place as usize);
        }
    }

    pub(super) fn pick(&self, rng: &mut Rng) -> Option<usize> {
        rng.one_of(&self.members).map(|member| member as usize)
    }
}
