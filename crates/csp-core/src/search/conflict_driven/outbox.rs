//! Clause sharing: the nogoods that are worth telling learners on other threads.
//!
//! Their engines are clones, so a fact about a Boolean or an integer that was compiled means the
//! same to all. The literal that stands for a bound does not, so a nogood has the bound itself.

use crate::learning::{Analysis, Fact, LearningEngine, Lit, Side};

/// Some facts that do not all hold in any solution that is still wanted.
pub(crate) type Nogood = Box<[Fact]>;

/// A nogood this short is always told.
const SHORT: usize = 3;
/// A longer one is told if it spans no more levels than this, and is no longer than that. Others
/// are seldom of use to a search that is elsewhere.
const MOST_GLUE: u32 = 4;
const LONGEST: usize = 24;

#[derive(Debug)]
pub(super) struct Outbox {
    pub(super) nogoods: Vec<Nogood>,
    /// For each compiled Boolean, whether its value at the root has been told.
    is_told: Vec<bool>,
    /// For each side of a compiled integer, the bound at the root that has been told.
    told_bounds: Vec<i64>,
}

impl Outbox {
    pub(super) fn new(engine: &LearningEngine) -> Self {
        let trail = &engine.trail;
        let mut told_bounds = Vec::new();
        for side in (0..trail.integers()).map(Side::of) {
            told_bounds.extend([trail.low(side), trail.low(!side)]);
        }
        Self { nogoods: Vec::new(), is_told: vec![false; trail.compiled_booleans()], told_bounds }
    }

    /// After the analysis of a conflict, in which `floor` levels were of assumptions.
    pub(super) fn consider(&mut self, analysis: &Analysis, floor: usize, engine: &LearningEngine) {
        let length = analysis.nogood.len();
        // The level of assumptions makes the glue look better than it is.
        let is_close = floor == 0 && analysis.glue <= MOST_GLUE && length <= LONGEST;
        if length > SHORT && !is_close {
            return;
        }
        let nogood =
            Nogood::from_iter(analysis.nogood.iter().map(|&fact| engine.trail.meaning_of(fact)));
        if nogood.iter().all(|&fact| self.is_compiled(fact)) {
            self.nogoods.push(nogood);
        }
    }

    /// A strategy may add integers of its own, which other learners do not have.
    fn is_compiled(&self, fact: Fact) -> bool {
        match fact {
            Fact::True(lit) => lit.boolean() < self.is_told.len(),
            Fact::AtLeast(side, _) => side.index() < self.told_bounds.len(),
        }
    }

    /// Adds each new fact of the root, as a nogood of its opposite.
    pub(super) fn add_root_facts(&mut self, engine: &LearningEngine) {
        let trail = &engine.trail;
        let root = trail.at_root();
        for (boolean, is_told) in self.is_told.iter_mut().enumerate() {
            for lit in [Lit::new(boolean, true), Lit::new(boolean, false)] {
                if !*is_told && root.is_true(lit) {
                    *is_told = true;
                    self.nogoods.push([trail.meaning(!lit)].into());
                }
            }
        }
        for integer in 0..self.told_bounds.len() / 2 {
            for side in [Side::of(integer), !Side::of(integer)] {
                let bound = trail.root_low(side);
                if bound > self.told_bounds[side.index()] {
                    self.told_bounds[side.index()] = bound;
                    self.nogoods.push([!side.at_least(bound)].into());
                }
            }
        }
    }
}
