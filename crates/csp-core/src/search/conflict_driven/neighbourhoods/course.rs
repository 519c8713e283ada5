//! The aim of each try: iterated local search (Lourenço, Martin and Stützle, 2003).
//!
//! A *descent* improves the current solution. When that stops paying it also *sidesteps*, to other solutions that cost the
//! same. It has *stalled* once it has been fruitless for as many tries as it took to get there, and some more. The next
//! descent may first *leave* its starting point.

use crate::random::{Rng, geometric_mix};
use crate::search::Restarts;
use crate::search::restarts::BuiltInCutoffs;

/// Sidesteps begin after so many fruitless tries.
const TRIES_BEFORE_SIDESTEPS: u64 = 4;
/// They are as likely as they have lately been to succeed, between these limits.
const LEAST_CHANCE_OF_A_SIDESTEP: f64 = 0.1;
const GREATEST_CHANCE_OF_A_SIDESTEP: f64 = 0.6;
const MEMORY: f64 = 0.9;
/// The further tries before a descent has stalled. Each arm should have had a few.
const PATIENCE: u64 = 60;
/// Leaving frees from this share of the variables up to all. Its logarithm is drawn evenly, since no one size suits every problem.
const LEAST_SHARE_TO_LEAVE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    Improve,
    Sidestep,
    Leave,
}

#[derive(Debug)]
pub(super) struct Course {
    is_leaving: bool,
    /// The tries of this descent, and how many there were when it last gained.
    tries: u64,
    gained_at: u64,
    success_of_sidesteps: f64,
    /// The effort of each descent that has begun where another has stalled. Luby's sequence lets it grow without end.
    efforts: BuiltInCutoffs,
}

impl Default for Course {
    fn default() -> Self {
        Self {
            is_leaving: false,
            tries: 0,
            gained_at: 0,
            success_of_sidesteps: GREATEST_CHANCE_OF_A_SIDESTEP,
            efforts: Restarts::luby(1).cutoffs(),
        }
    }
}

impl Course {
    pub(super) fn start(&mut self, is_leaving: bool) {
        if self.is_stalled() && !is_leaving {
            self.efforts.advance();
        }
        *self = Self { is_leaving, tries: 0, gained_at: 0, efforts: self.efforts.clone(), ..*self };
    }

    pub(super) fn aim(&self, rng: &mut Rng) -> Aim {
        let chance = self
            .success_of_sidesteps
            .clamp(LEAST_CHANCE_OF_A_SIDESTEP, GREATEST_CHANCE_OF_A_SIDESTEP);
        if self.is_leaving {
            Aim::Leave
        } else if self.tries >= self.gained_at + TRIES_BEFORE_SIDESTEPS && rng.f64() < chance {
            Aim::Sidestep
        } else {
            Aim::Improve
        }
    }

    /// By how much the conflicts or the work of a try are multiplied.
    pub(super) fn effort(&self) -> u64 {
        self.efforts.current()
    }

    pub(super) fn share_to_leave(&self, rng: &mut Rng) -> f64 {
        geometric_mix(LEAST_SHARE_TO_LEAVE, 1.0, rng.f64())
    }

    pub(super) fn record(&mut self, aim: Aim, has_moved: bool, has_gained: bool) {
        self.tries += 1;
        if has_gained {
            self.gained_at = self.tries;
        }
        match aim {
            Aim::Improve => {}
            Aim::Sidestep => {
                self.success_of_sidesteps =
                    MEMORY * self.success_of_sidesteps + (1.0 - MEMORY) * f64::from(has_moved);
            }
            Aim::Leave => self.is_leaving = !has_moved,
        }
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.tries >= 2 * self.gained_at + PATIENCE
    }
}
