//! Branching by activity: VSIDS (Moskewicz and others, 2001), over every Boolean of the engine.
//!
//! 1. Each Boolean that takes part in a conflict gains score, and then all scores fade.
//! 2. The open Boolean with the highest score is decided next. It gets the value that it has in the
//!    best solution, or else the value that it last had (phase saving).
//! 3. Once no Boolean is open, the integers are decided in order, each towards its best or least
//!    value.

use super::SearchStyle;
use crate::learning::{Fact, Lit, Side, Trail};
use crate::random::Rng;
use crate::relaxation::Advice;

/// When scattered, one Boolean in this many is tried true first. In most solutions few are.
const RARITY_OF_TRUE_PHASES: u8 = 8;
/// Scores are scaled down when the credit passes this, which is far short of overflowing.
const RESCALE_AT: f64 = 1e100;
/// The place of a Boolean that is not in the heap.
const ABSENT: u32 = u32::MAX;
/// An integer with more values than this is halved, once trying its least has failed. Trying them
/// one by one could take a conflict for each.
const MOST_TO_TRY: u64 = 16;

/// The values of all the engine's Booleans and integers in the best solution.
#[derive(Debug)]
struct Best {
    booleans: Vec<bool>,
    integers: Vec<i64>,
}

impl Best {
    /// An integer that is newer than the solution counts as low.
    fn value(&self, side: Side) -> i64 {
        let value = self.integers.get(side.integer()).copied().unwrap_or(i64::MIN);
        if side.is_mirrored() { !value } else { value }
    }

    #[inline]
    fn has(&self, fact: Fact, trail: &Trail) -> bool {
        match trail.meaning_of(fact) {
            Fact::AtLeast(side, bound) => self.value(side) >= bound,
            Fact::True(lit) => self.booleans[lit.boolean()] == lit.is_positive(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Activity {
    /// By Boolean.
    scores: Vec<f64>,
    last_values: Vec<bool>,
    /// What a conflict adds to a score. It grows, in place of all else fading.
    credit: f64,
    pub(super) fading: f64,
    /// A binary heap by score, which has every open Boolean and perhaps others.
    heap: Vec<u32>,
    /// Each Boolean's place in the heap.
    places: Vec<u32>,
    best: Option<Best>,
    /// For each integer, the value to try in place of its least while there is no best solution.
    aims: Vec<Option<i64>>,
    /// The integers before this one are fixed.
    first_open_integer: usize,
    /// For each integer, whether a decision on it has led straight to a conflict.
    has_failed: Vec<bool>,
}

impl Activity {
    pub(super) fn new(trail: &Trail) -> Self {
        let booleans = trail.booleans();
        Self {
            scores: vec![0.0; booleans],
            last_values: vec![false; booleans],
            credit: 1.0,
            fading: SearchStyle::USUAL.fading,
            heap: (0..booleans as u32).collect(),
            places: (0..booleans as u32).collect(),
            best: None,
            aims: Vec::new(),
            first_open_integer: 0,
            has_failed: Vec::new(),
        }
    }

    #[inline]
    fn make_room(&mut self, boolean: usize) {
        if boolean >= self.places.len() {
            self.grow(boolean + 1);
        }
    }

    #[cold]
    fn grow(&mut self, booleans: usize) {
        self.scores.resize(booleans, 0.0);
        self.last_values.resize(booleans, false);
        self.places.resize(booleans, ABSENT);
    }

    /// The literal was true, and has been undone.
    #[inline]
    pub(super) fn note_open(&mut self, lit: Lit) {
        let boolean = lit.boolean();
        self.make_room(boolean);
        self.last_values[boolean] = lit.is_positive();
        if self.places[boolean] == ABSENT {
            self.heap.push(boolean as u32);
            self.sift_up(self.heap.len() - 1);
        }
    }

    pub(super) fn note_backjump(&mut self) {
        self.first_open_integer = 0;
    }

    #[inline]
    pub(super) fn reward(&mut self, lit: Lit) {
        let boolean = lit.boolean();
        self.make_room(boolean);
        self.scores[boolean] += self.credit;
        if self.places[boolean] != ABSENT {
            self.sift_up(self.places[boolean] as usize);
        }
    }

    /// Makes this literal the value that its Boolean is given first.
    pub(super) fn prefer(&mut self, lit: Lit) {
        self.make_room(lit.boolean());
        self.last_values[lit.boolean()] = lit.is_positive();
    }

    /// The side is not a mirrored one.
    pub(super) fn aim_at(&mut self, side: Side, value: i64) {
        self.aims.resize(self.aims.len().max(side.integer() + 1), None);
        self.aims[side.integer()] = Some(value);
    }

    /// Forgets the best solution, and gives each Boolean a random value and a little random score.
    pub(super) fn scatter(&mut self, rng: &mut Rng) {
        self.best = None;
        for boolean in 0..self.scores.len() {
            self.last_values[boolean] = rng.u8(..RARITY_OF_TRUE_PHASES) == 0;
            self.scores[boolean] += self.credit * rng.f64();
            if self.places[boolean] != ABSENT {
                self.sift_up(self.places[boolean] as usize);
            }
        }
    }

    /// Fades all scores, after a conflict that followed this decision.
    pub(super) fn fade(&mut self, decision: Fact) {
        if let Fact::AtLeast(side, _) = decision {
            self.has_failed.resize(self.has_failed.len().max(side.integer() + 1), false);
            self.has_failed[side.integer()] = true;
        }
        self.credit /= self.fading;
        if self.credit > RESCALE_AT {
            self.credit /= RESCALE_AT;
            for score in &mut self.scores {
                *score /= RESCALE_AT;
            }
        }
    }

    pub(super) fn note_solution(&mut self, trail: &Trail) {
        let booleans = (0..trail.booleans()).map(|boolean| trail.is_true(Lit::new(boolean, true)));
        let integers = (0..trail.integers()).map(|integer| trail.low(Side::of(integer)));
        self.best = Some(Best { booleans: booleans.collect(), integers: integers.collect() });
    }

    pub(super) fn knows_a_solution(&self) -> bool {
        self.best.is_some()
    }

    /// Step 2. `None` if no Boolean is open.
    pub(super) fn choose_literal(&mut self, trail: &Trail, follows_best: bool) -> Option<Lit> {
        let boolean = self.most_active_open(trail)?;
        let is_true = match &self.best {
            Some(best) if follows_best => best.has(Lit::new(boolean, true).into(), trail),
            _ => self.last_values[boolean],
        };
        Some(Lit::new(boolean, is_true))
    }

    /// Booleans that have a value leave the heap only here, when they come to its top.
    #[inline]
    fn most_active_open(&mut self, trail: &Trail) -> Option<usize> {
        loop {
            let top = *self.heap.first()? as usize;
            if trail.is_open(Lit::new(top, true)) {
                return Some(top);
            }
            self.places[top] = ABSENT;
            self.heap.swap_remove(0);
            self.sift_down();
        }
    }

    /// Step 3: a bound of the first integer that is not fixed, if there is any.
    pub(super) fn choose_bound(&mut self, trail: &Trail) -> Option<Fact> {
        let is_open =
            |&integer: &usize| trail.low(Side::of(integer)) < trail.high(Side::of(integer));
        self.first_open_integer = (self.first_open_integer..trail.integers()).find(is_open)?;
        let side = Side::of(self.first_open_integer);
        let aim = self.aims.get(side.integer()).copied().flatten();
        Some(match self.best.as_ref().map(|best| best.value(side)).or(aim) {
            Some(value) if value >= trail.high(side) => self.towards_least(!side, trail),
            Some(value) if value > trail.low(side) => side.at_least(value),
            _ => self.towards_least(side, trail),
        })
    }

    /// A decision that keeps just the least value of an open side, or else its lower half.
    pub(super) fn towards_least(&self, side: Side, trail: &Trail) -> Fact {
        let low = trail.low(side);
        let width = trail.high(side).abs_diff(low);
        let is_halved = width >= MOST_TO_TRY && self.has_failed.get(side.integer()) == Some(&true);
        side.at_most(if is_halved { low.wrapping_add_unsigned(width / 2) } else { low })
    }

    #[inline]
    fn sift_up(&mut self, mut place: usize) {
        let boolean = self.heap[place];
        let score = self.scores[boolean as usize];
        while place > 0 {
            let parent = (place - 1) / 2;
            if self.scores[self.heap[parent] as usize] >= score {
                break;
            }
            self.put(place, self.heap[parent]);
            place = parent;
        }
        self.put(place, boolean);
    }

    /// Moves the top of the heap down to its place.
    fn sift_down(&mut self) {
        let Some(&boolean) = self.heap.first() else { return };
        let score = self.scores[boolean as usize];
        let mut place = 0;
        while let Some(&left) = self.heap.get(2 * place + 1) {
            let right = self.heap.get(2 * place + 2).copied().unwrap_or(left);
            let is_right = self.scores[right as usize] > self.scores[left as usize];
            let child = if is_right { right } else { left };
            if self.scores[child as usize] <= score {
                break;
            }
            self.put(place, child);
            place = 2 * place + 1 + usize::from(is_right);
        }
        self.put(place, boolean);
    }

    #[inline]
    fn put(&mut self, place: usize, boolean: u32) {
        self.heap[place] = boolean;
        self.places[boolean as usize] = place as u32;
    }
}

impl Advice for Activity {
    fn activity(&self, lit: Lit) -> f64 {
        self.scores.get(lit.boolean()).map_or(0.0, |score| score / self.credit)
    }

    fn is_in_best(&self, fact: Fact, trail: &Trail) -> Option<bool> {
        self.best.as_ref().map(|best| best.has(fact, trail))
    }
}
