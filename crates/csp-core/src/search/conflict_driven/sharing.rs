//! The nogoods that are worth telling searches on other threads.

use crate::learning::{Analysis, Engine, Fact, Lit, Side};

/// A nogood is told if it spans no more levels than this, and is no longer than that.
const MOST_GLUE: u32 = 4;
const LONGEST: usize = 24;

/// Only the Booleans and the integers that were compiled are common to all engines.
#[derive(Debug)]
pub(super) struct Outbox {
    nogoods: Vec<Box<[Fact]>>,
    /// What has been told of each of those at the root.
    is_told: Vec<bool>,
    lows: Vec<i64>,
}

impl Outbox {
    pub(super) fn new(engine: &Engine) -> Self {
        let sides = (0..engine.trail.integers()).map(Side::of).flat_map(|it| [it, !it]);
        let lows = sides.map(|it| engine.trail.low(it)).collect();
        let is_told = vec![false; engine.trail.compiled_booleans()];
        Self { nogoods: Vec::new(), is_told, lows }
    }

    /// After the analysis of a conflict, in which `floor` levels were of assumptions.
    pub(super) fn consider(
        &mut self,
        Analysis { nogood, glue, .. }: &Analysis,
        floor: usize,
        engine: &Engine,
    ) {
        if (*glue <= MOST_GLUE && floor == 0 && nogood.len() <= LONGEST) || nogood.len() <= 3 {
            let common = |&fact: &Fact| {
                Some(engine.trail.meaning_of(fact)).filter(|it| match it {
                    Fact::True(lit) => lit.boolean() < self.is_told.len(),
                    Fact::AtLeast(side, _) => side.index() < self.lows.len(),
                })
            };
            let facts: Option<Box<[Fact]>> = nogood.iter().map(common).collect();
            self.nogoods.extend(facts);
        }
    }

    /// With what is new at the root.
    pub(super) fn empty(&mut self, engine: &Engine) -> Vec<Box<[Fact]>> {
        let root = engine.trail.at_root();
        for (boolean, is_told) in self.is_told.iter_mut().enumerate().filter(|it| !*it.1) {
            let known = [true, false]
                .map(|it| Lit::new(boolean, it))
                .into_iter()
                .find(|&it| root.is_true(it));
            *is_told = known.is_some();
            self.nogoods.extend(known.map(|it| [engine.trail.meaning(!it)].into()));
        }
        for (side, told) in (0..).map(Side::of).flat_map(|it| [it, !it]).zip(&mut self.lows) {
            if std::mem::replace(told, engine.trail.root_low(side)) < *told {
                self.nogoods.push([!side.at_least(*told)].into());
            }
        }
        std::mem::take(&mut self.nogoods)
    }
}
