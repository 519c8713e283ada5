//! If a condition is true, a sum of literals and sides with positive weights is at most a limit.
//!
//! Its *slack* is the limit less the least that it can be. That is kept up to date, so a sum runs
//! only when it has something to deduce:
//!
//! 1. If the slack is negative, the condition is false.
//! 2. Under a true condition, no term may exceed its least value by more than the slack.
//!
//! A reason spends whatever it has to spare on leaving out premises, and on weakening them.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::fact::{Fact, Lit, Side};
use super::subscribers::{Subscriber, Subscribers};
use super::trail::{Deduced, Past, ROOT, Reason, Trail, Truth};

/// In a reason, the term that stands for the condition. The literals are numbered after the sides.
const CONDITION: u32 = u32::MAX;

/// The weights are positive, the literals are open, no Boolean or integer is there twice, and twice
/// any partial sum fits.
#[derive(Clone, Debug)]
pub(crate) struct Inequality {
    pub(crate) sides: Vec<(i64, Side)>,
    pub(crate) literals: Vec<(i64, Lit)>,
    pub(crate) limit: i64,
}

#[derive(Clone, Copy, Debug)]
struct Term {
    weight: i64,
    side: Side,
    /// How far apart its least and greatest values were at first.
    span: i64,
}

#[derive(Clone, Debug)]
struct Sum {
    /// The widest come first.
    sides: Box<[Term]>,
    literals: Box<[(i64, Lit)]>,
    limit: i64,
    origin: u32,
}

/// What changes during the search.
#[derive(Clone, Copy, Debug)]
struct Counter {
    slack: i64,
    /// No term can rise by more than this.
    widest: i64,
    /// The literals before this one are not open.
    first_open: u32,
    /// The level that has saved it for backjumping.
    saved_in: u32,
    condition: Lit,
    is_queued: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sums {
    sums: Vec<Sum>,
    counters: Vec<Counter>,
    queue: VecDeque<u32>,
    saved: Vec<(u32, Counter)>,
    /// How many were saved when each level began.
    levels: Vec<usize>,
}

impl Sums {
    pub(super) fn origin(&self, sum: u32) -> u32 {
        self.sums[sum as usize].origin
    }

    /// Each one with its condition.
    pub(super) fn open_level(&mut self) {
        self.levels.push(self.saved.len());
    }

    pub(super) fn backjump(&mut self, level: usize) {
        for sum in self.queue.drain(..) {
            self.counters[sum as usize].is_queued = false;
        }
        for (sum, counter) in self.saved.drain(self.levels[level]..).rev() {
            self.counters[sum as usize] = counter;
        }
        self.levels.truncate(level);
    }

    #[inline]
    pub(super) fn lower_slack(&mut self, sum: u32, amount: i64, trail: &Trail) {
        let counter = &mut self.counters[sum as usize];
        let truth = trail.truth(counter.condition);
        // The slack is not needed again before the condition is undone, and this with it.
        if truth == Truth::False {
            return;
        }
        let level = self.levels.len() as u32;
        if counter.saved_in != level {
            self.saved.push((sum, *counter));
            counter.saved_in = level;
        }
        counter.slack -= amount;
        let matters = counter.slack < if truth == Truth::True { counter.widest } else { 0 };
        if matters && !counter.is_queued {
            counter.is_queued = true;
            self.queue.push_back(sum);
        }
    }

    /// Runs the next sum that waits, and returns the number of terms that it looked at.
    #[inline]
    pub(super) fn run_next(&mut self, trail: &mut Trail) -> Option<Deduced<usize>> {
        let sum = self.queue.pop_front()?;
        self.counters[sum as usize].is_queued = false;
        Some(self.run(sum, trail))
    }

    fn run(&mut self, sum: u32, trail: &mut Trail) -> Deduced<usize> {
        let (counter, Sum { sides, literals, .. }) =
            (&mut self.counters[sum as usize], &self.sums[sum as usize]);
        let slack = counter.slack;
        if slack < 0 {
            return trail
                .deduce(!counter.condition, Reason::Sum { sum, term: CONDITION })
                .map(|()| 1);
        }
        let (mut widest, mut looks) = (0, 0);
        for (&Term { weight, side, span }, term) in sides.iter().zip(0..) {
            if span <= slack {
                widest = widest.max(span);
                break;
            }
            let low = trail.low(side);
            if weight * (trail.high(side) - low) > slack {
                let rise = if weight == 1 { slack } else { slack / weight };
                trail.deduce(side.at_most(low + rise), Reason::Sum { sum, term })?;
            }
            widest = widest.max(weight * (trail.high(side) - low));
            looks += 1;
        }
        for &(weight, lit) in &literals[counter.first_open as usize..] {
            if trail.is_open(lit) {
                if weight <= slack {
                    widest = widest.max(weight);
                    break;
                }
                trail.assign(
                    !lit,
                    Reason::Sum { sum, term: sides.len() as u32 + counter.first_open },
                );
            }
            counter.first_open += 1;
            looks += 1;
        }
        counter.widest = widest;
        Ok(looks)
    }

    pub(super) fn len_of(&self, sum: u32) -> usize {
        let Sum { sides, literals, .. } = &self.sums[sum as usize];
        sides.len() + literals.len()
    }

    /// `needed` is what is to be explained, if the term is a side.
    pub(super) fn explain(
        &self,
        sum: u32,
        term: u32,
        needed: Fact,
        past: Past<'_>,
        premises: &mut Vec<Fact>,
    ) {
        let Sum { sides, literals, limit, .. } = &self.sums[sum as usize];
        // How far the others, with the value that is refuted, are beyond breaking the limit.
        let mut spare = -limit - 1;
        let first = premises.len();
        for (&Term { weight, side, .. }, at) in sides.iter().zip(0..) {
            let (value, premise) = match needed {
                Fact::AtLeast(_, mirrored) if at == term => (-mirrored, Fact::ALWAYS),
                _ => (past.low(side), side.at_least(past.low(side))),
            };
            spare += weight * value;
            premises.push(premise);
        }
        let numbered =
            || literals.iter().zip(sides.len() as u32..(sides.len() + literals.len()) as u32);
        let counted = numbered().filter(|&(&(_, lit), at)| at == term || past.is_true(lit));
        spare += counted.map(|(&(weight, _), _)| weight).sum::<i64>();
        debug_assert!(spare >= 0, "a sum has deduced more than it can explain");

        for (&(weight, lit), _) in
            numbered().rev().filter(|&(it, at)| at != term && past.is_true(it.1))
        {
            if weight <= spare && past.trail.locate(lit.into()).0 != ROOT {
                spare -= weight;
            } else {
                premises.push(lit.into());
            }
        }
        for may_keep_part in [false, true] {
            for (term, premise) in sides.iter().zip(&mut premises[first..]).rev() {
                if let Fact::AtLeast(side, bound) = premise
                    && term.weight <= spare
                {
                    let rise = *bound - past.trail.root_low(*side);
                    let given_up = match term.weight * rise <= spare {
                        true => rise,
                        false if may_keep_part => spare / term.weight,
                        false => 0,
                    };
                    *bound -= given_up;
                    spare -= term.weight * given_up;
                }
            }
        }
        if term != CONDITION {
            premises.push(self.counters[sum as usize].condition.into());
        }
    }

    pub(super) fn add(
        &mut self,
        (condition, origin): (Lit, u32),
        Inequality { sides, mut literals, limit }: Inequality,
        trail: &Trail,
        subscribers: &mut Subscribers,
    ) {
        let sum = self.sums.len() as u32;
        let span = |weight, side| weight * (trail.high(side) - trail.low(side));
        let term = |&(weight, side): &(i64, Side)| Term { weight, side, span: span(weight, side) };
        let mut terms: Box<[Term]> = sides.iter().map(term).collect();
        terms.sort_by_key(|term| Reverse(term.span));
        literals.sort_by_key(|&(weight, _)| Reverse(weight));

        for &(weight, side) in &sides {
            subscribers.add_to_side(side, Subscriber::Sum { sum, weight });
        }
        for &(weight, lit) in literals.iter().chain(&[(0, condition)]) {
            subscribers.add_to_literal(lit, Subscriber::Sum { sum, weight });
        }
        let least: i64 = sides.iter().map(|&(weight, side)| weight * trail.heard(side)).sum();
        self.counters.push(Counter {
            slack: limit - least,
            widest: i64::MAX,
            first_open: 0,
            saved_in: 0,
            condition,
            is_queued: false,
        });
        self.sums.push(Sum { sides: terms, literals: literals.into(), limit, origin });
        self.lower_slack(sum, 0, trail);
    }
}
