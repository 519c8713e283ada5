//! The propagation loop: runs the constraints after a change, until none can deduce more.
//!
//! It always takes the cheapest step that has something to do:
//!
//! 1. Propagate the clauses.
//! 2. Tell the subscribers of the literals that have become true.
//! 3. Tell the subscribers of one bound that has risen.
//! 4. Run one sum that is queued.
//! 5. Run one propagator that is queued.
//!
//! When they are told, values, at-most-ones and differences deduce at once. Sums and propagators
//! only join their queues.

use super::at_most_one::AtMostOne;
use super::clauses::Clauses;
use super::differences::Differences;
use super::explained::Propagators;
use super::fact::{Fact, Lit, Side};
use super::subscribers::{Subscriber, Subscribers};
use super::sums::Sums;
use super::trail::{Deduced, Reason, Rise, Trail, TrailConflict};
use super::values::Values;
use crate::flat::Flat;
use crate::propagation::budget::Budget;
use crate::propagation::engine::{Halt, Propagated};

/// Propagation looks at its limits after this much work. Less would stop it sooner, and cost more.
const WORK_BETWEEN_CHECKS: u64 = 4096;
/// A level may at first hold this many entries and stored premises, which is tens of megabytes.
/// Beyond that it gives up its reasons, and so good nogoods, to save memory.
const FIRST_LARGEST_LEVEL: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(crate) struct LearningEngine {
    pub(crate) trail: Trail,
    pub(crate) values: Values,
    pub(super) clauses: Clauses,
    pub(super) groups: Vec<AtMostOne>,
    pub(super) differences: Differences,
    pub(super) sums: Sums,
    pub(super) propagators: Propagators,
    pub(super) subscribers: Subscribers,

    /// How many of the trail's literals the subscribers have heard of.
    heard: usize,
    /// The position of the user's constraint that is being added.
    pub(crate) origin: u32,
    /// Whether the last propagation paused short of its fixpoint.
    is_paused: bool,
    /// How often this propagation has looked at its limits. Each time that doubles, it also looks for a [cycle](super::cycles).
    checks: u64,
    /// Whether there is a conflict at the root.
    pub(crate) is_refuted: bool,
    /// A level that grows beyond this forgets its reasons.
    pub(crate) largest_level: usize,
    pub(crate) budget: Budget,

    /// Counts the runs of sums and propagators.
    pub(crate) propagations: u64,
    #[cfg(test)]
    pub(crate) witness: Option<super::witness::Witness>,
}

impl LearningEngine {
    /// The origin of what the search itself adds.
    pub(crate) const NO_ORIGIN: u32 = Flat::NO_ORIGIN;

    pub(crate) fn new(budget: Budget) -> Self {
        // The trail starts with one integer, `Side::ZERO`.
        let mut values = Values::default();
        values.add_integer(&[0].into());
        Self {
            trail: Trail::new(),
            values,
            clauses: Clauses::default(),
            groups: Vec::new(),
            differences: Differences::default(),
            sums: Sums::default(),
            propagators: Propagators::default(),
            subscribers: Subscribers::default(),

            heard: 0,
            origin: Self::NO_ORIGIN,
            is_paused: false,
            checks: 0,
            is_refuted: false,
            largest_level: FIRST_LARGEST_LEVEL,
            budget,

            propagations: 0,
            #[cfg(test)]
            witness: None,
        }
    }

    /// The condition, `to` and the weight of each edge `to >= from + weight` whose condition is
    /// open.
    pub(crate) fn conditional_edges(&self, from: Side) -> impl Iterator<Item = (Lit, Side, i64)> {
        self.differences.leaving(from).filter(|&(condition, ..)| self.trail.is_open(condition))
    }

    /// Propagation must have reached its fixpoint.
    pub(crate) fn open_level(&mut self) {
        self.trail.open_level();
        self.sums.open_level();
    }

    /// Returns whether the fact could be made true.
    pub(crate) fn decide(&mut self, fact: Fact) -> bool {
        self.trail.deduce(fact, Reason::Decision).is_ok()
    }

    /// Undoes any levels above this one. `on_open` is told each literal that was true.
    pub(crate) fn backjump(&mut self, level: usize, on_open: impl FnMut(Lit)) {
        if level >= self.trail.level() {
            return;
        }
        let undone = self.trail.entries.len() - self.trail.start_of(level + 1);
        self.budget.charge(3 * undone);

        self.trail.backjump(level, on_open);
        self.sums.backjump(level);
        self.propagators.clear_queue();
        self.heard = self.trail.literals.len();
        self.clauses.followed = self.heard;
    }

    /// At the root's fixpoint, empties the list of true literals, since some are about to be
    /// reused.
    pub(super) fn clear_root_literals(&mut self) {
        self.trail.literals.clear();
        self.trail.unread.literals = 0;
        self.heard = 0;
        self.clauses.followed = 0;
    }

    pub(crate) fn propagate(&mut self) -> Propagated {
        self.propagate_until(u64::MAX)?;
        Ok(())
    }

    /// Returns whether it has reached a fixpoint. A long propagation pauses once the work has
    /// reached `until`, and the next call goes on with it.
    pub(crate) fn propagate_until(&mut self, until: u64) -> Propagated<bool> {
        if self.is_refuted {
            return Err(Halt::Failed);
        }
        if !self.is_paused {
            self.differences.raises = 0;
            self.checks = 0;
        }
        self.is_paused = false;

        loop {
            let mut outcome = self.take_steps(self.budget.work() + WORK_BETWEEN_CHECKS);
            self.checks += 1;
            if matches!(outcome, Ok(false)) && self.checks.is_power_of_two() {
                outcome = self.refute_cycle_of_sums().map(|()| false);
            }
            // A propagator that meets a limit ends as if it had failed, so this comes first.
            if let Some(reason) = self.propagators.interruption.take() {
                return Err(Halt::Stopped(reason));
            }
            self.budget.check_if_due()?;

            match outcome {
                Ok(true) => {
                    #[cfg(test)]
                    self.watch_root();
                    return Ok(true);
                }
                Ok(false) => self.limit_level_size(),
                Err(TrailConflict) => {
                    self.is_refuted = self.trail.level() == 0;
                    #[cfg(test)]
                    self.watch_conflict();
                    return Err(Halt::Failed);
                }
            }
            if self.budget.work() >= until {
                self.is_paused = true;
                return Ok(false);
            }
        }
    }

    fn limit_level_size(&mut self) {
        if self.trail.level_size() > self.largest_level {
            self.trail.forget_reasons();
            // A level that is large even now must not be gone through again at once.
            self.largest_level = self.largest_level.max(2 * self.trail.level_size());
        }
    }

    /// Steps 1 to 5, until the work has reached `pause_at`. Returns whether it has reached a
    /// fixpoint.
    #[inline]
    fn take_steps(&mut self, pause_at: u64) -> Deduced<bool> {
        loop {
            self.clauses.propagate(&mut self.trail, &mut self.budget, pause_at)?;
            if self.budget.work() >= pause_at {
                return Ok(false);
            }

            if self.heard < self.clauses.followed {
                while self.heard < self.clauses.followed {
                    let lit = self.trail.literals[self.heard];
                    self.heard += 1;
                    self.tell_of_literal(lit)?;
                }
            } else if let Some(rise) = self.trail.next_rise() {
                self.tell_of_bound(rise)?;
            } else if let Some(sum) = self.sums.next_queued() {
                self.propagations += 1;
                let terms_read = self.sums.run(sum, &mut self.trail)?;
                self.budget.charge(8 + 2 * terms_read);
            } else if let Some(number) = self.propagators.next_queued() {
                self.propagators.run(number, &mut self.trail, &self.values, &mut self.budget)?;
                self.propagations += 1;
            } else {
                return Ok(true);
            }
        }
    }

    /// From here on, its clones share whatever a search only reads.
    pub(crate) fn end_compiling(&mut self) {
        self.origin = Self::NO_ORIGIN;
        self.trail.end_compiling();
        self.subscribers.freeze();
        self.differences.freeze();
    }

    #[inline]
    fn tell_of_literal(&mut self, lit: Lit) -> Deduced {
        let trail = &mut self.trail;
        for &subscriber in self.subscribers.of_literal(lit) {
            self.budget.charge(4);
            match subscriber {
                Subscriber::Takes(side, value) => {
                    let values_read = self.values.take(side, value, lit, trail)?;
                    self.budget.charge(values_read);
                }
                Subscriber::Loses(side, value) => self.values.lose(side, value, trail)?,
                Subscriber::AtMostOne(number) => {
                    let group = &self.groups[number as usize];
                    self.budget.charge(group.literals.len());
                    group.exclude_others(lit, number, trail)?;
                }
                Subscriber::Edge { from, slot } => self.differences.run(from, slot, trail)?,
                Subscriber::Sum { sum, weight } => self.sums.lower_slack(sum, weight, trail),
                Subscriber::Propagator(number) => self.propagators.wake(number),
                Subscriber::Listener { propagator, tag } => self.propagators.tell(propagator, tag),
            }
        }
        Ok(())
    }

    #[inline]
    fn tell_of_bound(&mut self, Rise { side, old }: Rise) -> Deduced {
        let trail = &mut self.trail;
        let subscribers = self.subscribers.of_side(side);
        // This can wrap only for a side that is too wide to be in any sum.
        let step = trail.low(side).wrapping_sub(old);
        for &subscriber in subscribers {
            match subscriber {
                Subscriber::Sum { sum, weight } => self.sums.lower_slack(sum, weight * step, trail),
                Subscriber::Propagator(number) => self.propagators.wake(number),
                Subscriber::Listener { propagator, tag } => self.propagators.tell(propagator, tag),
                _ => unreachable!("the other subscribers hear only of literals"),
            }
        }

        self.values.follow_bound(side, old, trail)?;
        let edges = self.differences.follow_bound(side, trail)?;
        self.budget.charge(16 + 2 * subscribers.len() + edges);
        Ok(())
    }
}
