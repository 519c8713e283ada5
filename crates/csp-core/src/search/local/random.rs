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

/// The place of a number that is no member.
const ABSENT: u32 = u32::MAX;

/// A set of small numbers, with every operation in constant time.
#[derive(Clone, Debug, Default)]
pub(super) struct Pool {
    members: Vec<u32>,
    /// By number, where it is in the list.
    places: Vec<u32>,
}

impl Pool {
    /// An empty set, for numbers below `limit`.
    pub(super) fn new(limit: usize) -> Self {
        Self { members: Vec::new(), places: vec![ABSENT; limit] }
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    /// Makes a number a member, or none.
    #[inline]
    pub(super) fn put(&mut self, number: usize, is_member: bool) {
        let place = self.places[number];
        if is_member && place == ABSENT {
            self.places[number] = self.members.len() as u32;
            self.members.push(number as u32);
        } else if !is_member && place != ABSENT {
            let last_member = self.members[self.members.len() - 1];
            self.places[last_member as usize] = place;
            self.places[number] = ABSENT;
            self.members.swap_remove(place as usize);
        }
    }

    pub(super) fn contains(&self, number: usize) -> bool {
        self.places[number] != ABSENT
    }

    pub(super) fn pop(&mut self) -> Option<usize> {
        let member = self.members.pop()? as usize;
        self.places[member] = ABSENT;
        Some(member)
    }

    pub(super) fn members(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|&member| member as usize)
    }

    pub(super) fn pick(&self, rng: &mut Rng) -> Option<usize> {
        rng.one_of(&self.members).map(|member| member as usize)
    }
}
