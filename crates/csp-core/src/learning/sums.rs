//! Linear inequalities: if a condition is true, a sum of sides and literals with positive weights
//! is at most a limit.
//!
//! A sum's *slack* is its limit less the least that its terms can come to. The slack is kept up to
//! date as bounds rise, so a sum runs only when one of these rules may apply:
//!
//! 1. If the slack is negative, the condition is false.
//! 2. Under a true condition, no term may exceed its least value by more than the slack.
//!
//! The premises of either are the least values of the other terms. Those often break the limit with
//! some to *spare*. A reason spends that on being more general: it leaves out literals, then whole
//! bounds, and then weakens the bounds that are left.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Arc;

use super::fact::{Fact, Lit, Side};
use super::subscribers::{Subscriber, Subscribers};
use super::trail::{Deduced, LitTruth, Past, ROOT, Reason, Trail};
use crate::sorting::sort_by_key;

/// A reason names the term that was pruned by a number: first come the sides, and then the
/// literals. This number stands for the condition.
const CONDITION: u32 = u32::MAX;

/// `sides + literals <= limit`, each term with its weight.
///
/// The weights are positive, the literals are open, no Boolean or integer is there twice, and twice
/// any partial sum fits.
#[derive(Clone, Debug)]
pub(crate) struct Inequality {
    pub(crate) sides: Vec<(i64, Side)>,
    pub(crate) literals: Vec<(i64, Lit)>,
    pub(crate) limit: i64,
}

#[derive(Clone, Copy, Debug)]
struct SideTerm {
    weight: i64,
    side: Side,
    /// How far apart the term's least and greatest values were when the sum was added.
    span: i64,
}

/// The part of a sum that never changes. The widest terms come first, so a run can stop at the
/// first that fits the slack.
#[derive(Clone, Debug)]
struct SumTerms {
    sides: Arc<[SideTerm]>,
    literals: Arc<[(i64, Lit)]>,
    limit: i64,
    origin: u32,
}

/// The part of a sum that changes during the search, and is restored by a backjump.
#[derive(Clone, Copy, Debug)]
struct SumState {
    slack: i64,
    /// No term can rise by more than this, so rule 2 has nothing to do until the slack is less.
    widest: i64,
    /// The literals before this one are not open.
    first_open: u32,
    /// The last level that has saved this state.
    saved_in: u32,
    condition: Lit,
    is_queued: bool,
}

/// A sum's state from before a level first changed it.
#[derive(Clone, Copy, Debug)]
struct SavedSum {
    sum: u32,
    state: SumState,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sums {
    terms: Vec<SumTerms>,
    states: Vec<SumState>,
    queue: VecDeque<u32>,
    saved: Vec<SavedSum>,
    /// How many states had been saved when each level began.
    levels: Vec<usize>,
}

impl Sums {
    pub(super) fn add(
        &mut self,
        condition: Lit,
        inequality: Inequality,
        origin: u32,
        trail: &Trail,
        subscribers: &mut Subscribers,
    ) {
        let Inequality { sides, mut literals, limit } = inequality;
        let sum = self.terms.len() as u32;

        let mut side_terms = Vec::with_capacity(sides.len());
        let mut least = 0;
        for (weight, side) in sides {
            let span = weight * (trail.high(side) - trail.low(side));
            side_terms.push(SideTerm { weight, side, span });
            // A rise that the engine has not heard of yet will be taken off the slack when it does.
            least += weight * trail.heard(side);
            subscribers.add_to_side(side, Subscriber::Sum { sum, weight });
        }
        sort_by_key(&mut side_terms, |term| Reverse(term.span));

        sort_by_key(&mut literals, |&(weight, _)| Reverse(weight));
        for &(weight, lit) in &literals {
            subscribers.add_to_literal(lit, Subscriber::Sum { sum, weight });
        }
        subscribers.add_to_literal(condition, Subscriber::Sum { sum, weight: 0 });

        self.terms.push(SumTerms {
            sides: side_terms.into(),
            literals: literals.into(),
            limit,
            origin,
        });
        self.states.push(SumState {
            slack: limit - least,
            widest: i64::MAX,
            first_open: 0,
            saved_in: 0,
            condition,
            is_queued: false,
        });
        // This queues the first run.
        self.lower_slack(sum, 0, trail);
    }

    pub(super) fn origin(&self, sum: u32) -> u32 {
        self.terms[sum as usize].origin
    }

    pub(super) fn term_count(&self, sum: u32) -> usize {
        let SumTerms { sides, literals, .. } = &self.terms[sum as usize];
        sides.len() + literals.len()
    }

    pub(super) fn open_level(&mut self) {
        self.levels.push(self.saved.len());
    }

    pub(super) fn backjump(&mut self, level: usize) {
        for sum in self.queue.drain(..) {
            self.states[sum as usize].is_queued = false;
        }
        for SavedSum { sum, state } in self.saved.drain(self.levels[level]..).rev() {
            self.states[sum as usize] = state;
        }
        self.levels.truncate(level);
    }

    /// Notes that a term has risen by `amount`, and queues the sum if a rule may now apply.
    #[inline]
    pub(super) fn lower_slack(&mut self, sum: u32, amount: i64, trail: &Trail) {
        let state = &mut self.states[sum as usize];
        let condition = trail.truth(state.condition);
        // The slack is not needed again until the condition is undone, and this rise with it.
        if condition == LitTruth::False {
            return;
        }

        let level = self.levels.len() as u32;
        if state.saved_in != level {
            self.saved.push(SavedSum { sum, state: *state });
            state.saved_in = level;
        }
        state.slack -= amount;

        let threshold = if condition == LitTruth::True { state.widest } else { 0 };
        if state.slack < threshold && !state.is_queued {
            state.is_queued = true;
            self.queue.push_back(sum);
        }
    }

    /// Takes the next sum that waits off the queue.
    #[inline]
    pub(super) fn next_queued(&mut self) -> Option<u32> {
        let sum = self.queue.pop_front()?;
        self.states[sum as usize].is_queued = false;
        Some(sum)
    }

    /// Applies the rules to a sum that was queued. Returns the number of terms that it looked at.
    pub(super) fn run(&mut self, sum: u32, trail: &mut Trail) -> Deduced<usize> {
        let state = &mut self.states[sum as usize];
        let SumTerms { sides, literals, .. } = &self.terms[sum as usize];
        let slack = state.slack;

        // Rule 1.
        if slack < 0 {
            trail.deduce(!state.condition, Reason::Sum { sum, term: CONDITION })?;
            return Ok(1);
        }

        // Rule 2, for the sides.
        let mut widest = 0;
        let mut terms_read = 0;
        for (&SideTerm { weight, side, span }, term) in sides.iter().zip(0..) {
            if span <= slack {
                widest = widest.max(span);
                break;
            }
            let low = trail.low(side);
            if weight * (trail.high(side) - low) > slack {
                // A division is slow, and the weight 1 is common.
                let most_rise = if weight == 1 { slack } else { slack / weight };
                trail.deduce(side.at_most(low + most_rise), Reason::Sum { sum, term })?;
            }
            widest = widest.max(weight * (trail.high(side) - low));
            terms_read += 1;
        }

        // Rule 2, for the literals.
        for &(weight, lit) in &literals[state.first_open as usize..] {
            if trail.is_open(lit) {
                if weight <= slack {
                    widest = widest.max(weight);
                    break;
                }
                let term = sides.len() as u32 + state.first_open;
                trail.assign(!lit, Reason::Sum { sum, term });
            }
            state.first_open += 1;
            terms_read += 1;
        }

        state.widest = widest;
        Ok(terms_read)
    }

    /// For a sum that has pruned a side: the side of equal weight that rose last, and the least by which the mirror image of
    /// the pruned one exceeds that. It adds the premises.
    pub(super) fn as_step(
        &self,
        sum: u32,
        pruned: u32,
        trail: &Trail,
        premises: &mut Vec<Fact>,
    ) -> Option<(Side, i128)> {
        let SumTerms { sides, literals, limit, .. } = &self.terms[sum as usize];
        let own = sides.get(pruned as usize)?;
        let others = || sides.iter().filter(|term| term.side != own.side);
        let of_equal_weight = others().filter(|term| term.weight == own.weight);
        let from = of_equal_weight.max_by_key(|term| trail.latest_rise(term.side))?.side;

        premises.push(self.states[sum as usize].condition.into());
        let mut room = *limit;
        for &SideTerm { weight, side, .. } in others().filter(|term| term.side != from) {
            room -= weight * trail.low(side);
            premises.push(side.at_least(trail.low(side)));
        }
        for &(weight, lit) in literals.iter().filter(|&&(_, lit)| trail.is_true(lit)) {
            room -= weight;
            premises.push(lit.into());
        }
        // The two sides come to at most the room over their weight, and the mirror image of `x` is `-x - 1`.
        Some((from, -i128::from(room.div_euclid(own.weight)) - 1))
    }

    /// Adds the premises for pruning a term, or the condition. If the term is a side, `needed` is
    /// the upper bound that is to be explained.
    pub(super) fn explain(
        &self,
        sum: u32,
        pruned: u32,
        needed: Fact,
        past: Past<'_>,
        premises: &mut Vec<Fact>,
    ) {
        let SumTerms { sides, literals, limit, .. } = &self.terms[sum as usize];
        let literal_numbers = sides.len() as u32..(sides.len() + literals.len()) as u32;

        // Add up the least values, with the pruned term at the first value that it has lost.
        let first = premises.len();
        let mut spare = -limit - 1;
        for (&SideTerm { weight, side, .. }, term) in sides.iter().zip(0..) {
            if let Fact::AtLeast(_, mirrored_bound) = needed
                && term == pruned
            {
                // `!side >= b` says `side < -b`. The placeholder keeps one premise for each side.
                spare += weight * -mirrored_bound;
                premises.push(Fact::ALWAYS);
            } else {
                let low = past.low(side);
                spare += weight * low;
                premises.push(side.at_least(low));
            }
        }
        for (&(weight, lit), term) in literals.iter().zip(literal_numbers.clone()) {
            if term == pruned || past.is_true(lit) {
                spare += weight;
            }
        }
        debug_assert!(spare >= 0, "a sum has deduced more than it can explain");

        // Leave out the lightest literals. One that holds at the root costs a nogood nothing.
        for (&(weight, lit), term) in literals.iter().zip(literal_numbers).rev() {
            if term == pruned || !past.is_true(lit) {
                continue;
            }
            if weight <= spare && past.trail.position_of(lit.into()) != ROOT {
                spare -= weight;
            } else {
                premises.push(lit.into());
            }
        }

        weaken_bounds(sides, &mut premises[first..], spare, past.trail);
        if pruned != CONDITION {
            premises.push(self.states[sum as usize].condition.into());
        }
    }
}

/// Lowers the premise of each side, by `spare` in all. A bound that gets down to the root's drops
/// out of the nogood, so the first pass takes only those that can go all the way.
#[inline]
fn weaken_bounds(sides: &[SideTerm], premises: &mut [Fact], mut spare: i64, trail: &Trail) {
    for may_go_part_way in [false, true] {
        for (term, premise) in sides.iter().zip(premises.iter_mut()).rev() {
            if let Fact::AtLeast(side, bound) = premise
                && term.weight <= spare
            {
                let rise = *bound - trail.root_low(*side);
                let given_up = if term.weight * rise <= spare {
                    rise
                } else if may_go_part_way {
                    spare / term.weight
                } else {
                    0
                };
                *bound -= given_up;
                spare -= term.weight * given_up;
            }
        }
    }
}
