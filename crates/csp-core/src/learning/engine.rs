//! Runs the constraints after a change, the cheapest first, until none can deduce more.

use super::at_most_one::AtMostOne;
use super::clauses::Clauses;
use super::differences::Differences;
use super::explained::Propagators;
use super::fact::{Fact, Lit, Side};

use super::subscribers::{Subscriber, Subscribers};
use super::sums::Sums;
use super::trail::{Conflict, Deduced, Reason, Trail};
use super::values::Values;
use crate::flat::Flat;
use crate::propagation::budget::Budget;
use crate::propagation::engine::{Halt, Propagated};

/// Propagation looks at its budget after this much work.
const STRETCH: u64 = 4096;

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
    pub(super) heard: usize,
    /// The position of the user's constraint that is being added.
    pub(crate) origin: u32,
    /// Whether the last propagation paused short of its fixpoint.
    is_paused: bool,
    /// There is a conflict at the root.
    pub(crate) is_refuted: bool,
    /// A level that grows beyond this forgets its reasons.
    pub(crate) largest_level: usize,
    pub(crate) budget: Budget,

    /// Runs of sums and propagators.
    pub(crate) propagations: u64,
    #[cfg(test)]
    pub(crate) witness: Option<super::witness::Witness>,
}

impl LearningEngine {
    /// The origin of what the search itself adds.
    pub(crate) const NO_ORIGIN: u32 = Flat::NO_ORIGIN;

    pub(crate) fn new(budget: Budget) -> Self {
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
            is_refuted: false,
            largest_level: 1 << 20,
            budget,

            propagations: 0,
            #[cfg(test)]
            witness: None,
        }
    }

    /// For each open condition under which another side is at least this one plus a weight: those three.
    pub(crate) fn conditional_edges(&self, from: Side) -> impl Iterator<Item = (Lit, Side, i64)> {
        self.differences.leaving(from).filter(|it| self.trail.is_open(it.0))
    }

    /// All must have been propagated.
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
        if level < self.trail.level() {
            self.budget.charge(3 * (self.trail.entries.len() - self.trail.start_of(level + 1)));
            self.trail.backjump(level, on_open);
            self.sums.backjump(level);
            self.propagators.clear_queue();
            self.heard = self.trail.literals.len();
            self.clauses.followed = self.heard;
        }
    }

    pub(crate) fn propagate(&mut self) -> Propagated {
        self.propagate_until(u64::MAX)?;
        Ok(())
    }

    /// Returns whether it has reached a fixpoint. A long propagation pauses once its work has reached `until`.
    pub(crate) fn propagate_until(&mut self, until: u64) -> Propagated<bool> {
        if self.is_refuted {
            return Err(Halt::Failed);
        }
        if !std::mem::take(&mut self.is_paused) {
            self.differences.raises = 0;
        }
        loop {
            let is_done = self.propagate_stretch(self.budget.work() + STRETCH);
            if let Some(reason) = self.propagators.interruption.take() {
                return Err(Halt::Stopped(reason));
            }
            self.budget.check_if_due()?;
            match is_done {
                Ok(true) => {
                    #[cfg(test)]
                    self.watch_root();
                    return Ok(true);
                }
                Ok(false) if self.trail.level_size() <= self.largest_level => {}
                Ok(false) => {
                    self.trail.forget_reasons();
                    self.largest_level = self.largest_level.max(2 * self.trail.level_size());
                }
                Err(Conflict) => {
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

    /// Returns whether it has reached a fixpoint.
    #[inline]
    fn propagate_stretch(&mut self, pause_at: u64) -> Deduced<bool> {
        loop {
            self.clauses.propagate(&mut self.trail, &mut self.budget, pause_at)?;
            if self.budget.work() >= pause_at {
                return Ok(false);
            } else if self.heard < self.clauses.followed {
                while self.heard < self.clauses.followed {
                    self.heard += 1;
                    self.tell_of_literal(self.trail.literals[self.heard - 1])?;
                }
            } else if let Some((side, old)) = self.trail.next_raised() {
                self.tell_of_bound(side, old)?;
            } else if let Some(looks) = self.sums.run_next(&mut self.trail) {
                self.propagations += 1;
                self.budget.charge(8 + 2 * looks?);
            } else if self.propagators.run_next(&mut self.trail, &self.values, &mut self.budget)? {
                self.propagations += 1;
            } else {
                return Ok(true);
            }
        }
    }

    #[inline]
    fn tell_of_literal(&mut self, lit: Lit) -> Deduced {
        let trail = &mut self.trail;
        for &subscriber in self.subscribers.of_literal(lit) {
            self.budget.charge(4);
            match subscriber {
                Subscriber::Takes(side, value) => {
                    self.budget.charge(self.values.take(side, value, lit, trail)?)
                }
                Subscriber::Loses(side, value) => self.values.lose(side, value, trail)?,
                Subscriber::AtMostOne(group) => {
                    self.budget.charge(self.groups[group as usize].literals.len());
                    self.groups[group as usize].exclude(lit, group, trail)?
                }
                Subscriber::Edge { from, slot } => self.differences.run(from, slot, trail)?,
                Subscriber::Sum { sum, weight } => self.sums.lower_slack(sum, weight, trail),
                Subscriber::Propagator(number) => self.propagators.wake(number),
            }
        }
        Ok(())
    }

    #[inline]
    fn tell_of_bound(&mut self, side: Side, old: i64) -> Deduced {
        let (trail, subscribers) = (&mut self.trail, self.subscribers.of_side(side));
        let rise = trail.low(side).wrapping_sub(old);
        for &subscriber in subscribers {
            match subscriber {
                Subscriber::Sum { sum, weight } => self.sums.lower_slack(sum, weight * rise, trail),
                Subscriber::Propagator(number) => self.propagators.wake(number),
                _ => unreachable!("the others hear only of literals"),
            }
        }
        self.values.follow_bound(side, old, trail)?;
        let edges = self.differences.follow_bound(side, trail)?;
        self.budget.charge(16 + 2 * subscribers.len() + edges);
        Ok(())
    }
}
