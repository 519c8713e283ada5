//! What a search has learnt about each variable. A measure is kept only once someone has read it.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use crate::propagation::blame::Suspects;
use crate::propagation::engine::Engine;
use crate::propagation::scopes::Scopes;

/// At each decision, all earlier activity fades by this factor.
const FADING: f64 = 0.999;
const RESCALE_AT: f64 = 1e100;

#[derive(Clone, Debug)]
pub(crate) struct History {
    degrees: OnceLock<Vec<u32>>,
    scopes: OnceLock<Arc<Scopes>>,
    failures: OnceLock<Vec<u64>>,
    /// Each with the credit that it last got. The credit grows, in place of all else fading.
    activities: OnceLock<Vec<(f64, f64)>>,
    credit: f64,
    credited: Vec<usize>,
    /// Drawn again at each restart.
    lots: OnceLock<Vec<u64>>,
    lots_seed: u64,
    pub(super) rng: Rng,
    suspects: Suspects,
    /// Scratch for trying a value: variables by index, with their sizes.
    pub(super) sizes_left: Vec<(usize, u64)>,
}

impl History {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            degrees: OnceLock::new(),
            scopes: OnceLock::new(),
            failures: OnceLock::new(),
            activities: OnceLock::new(),
            credit: 1.0,
            credited: Vec::new(),
            lots: OnceLock::new(),
            lots_seed: rng.u64(..),
            rng,
            suspects: Suspects::default(),
            sizes_left: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn degree(&self, index: usize, engine: &Engine) -> u32 {
        self.degrees.get_or_init(|| engine.degrees())[index]
    }

    pub(super) fn scopes(&self, engine: &Engine) -> &Scopes {
        self.scopes.get_or_init(|| Arc::new(Scopes::of(engine)))
    }

    #[inline]
    pub(super) fn failures(&self, index: usize, engine: &Engine) -> u64 {
        self.failures.get_or_init(|| vec![0; engine.domains.first_helper])[index]
    }

    /// In a unit that shrinks as the search goes on, so only ratios mean anything.
    #[inline]
    pub(super) fn activity(&self, index: usize, engine: &Engine) -> f64 {
        self.activities.get_or_init(|| vec![(1.0, 0.0); engine.domains.first_helper])[index].0
    }

    pub(super) fn lot(&self, index: usize, engine: &Engine) -> u64 {
        let draw = || {
            let mut rng = Rng::with_seed(self.lots_seed);
            (0..engine.domains.first_helper).map(|_| rng.u64(..)).collect()
        };
        self.lots.get_or_init(draw)[index]
    }

    /// After the first branch of a choice has been propagated, whether or not it failed.
    #[inline(always)]
    pub(crate) fn note_branch(&mut self, engine: &mut Engine) {
        if self.activities.get_mut().is_some() {
            self.credit_changes(engine);
        }
    }

    fn credit_changes(&mut self, engine: &mut Engine) {
        let Some(activities) = self.activities.get_mut() else { return };
        self.credit /= FADING;
        for index in engine.domains.changed_in_level() {
            let (activity, last_credit) = &mut activities[index];
            if std::mem::replace(last_credit, self.credit) != self.credit {
                *activity += self.credit;
                self.credited.push(index);
            }
        }
        self.credited.drain(..).for_each(|index| engine.domains.touch(index));
        if self.credit > RESCALE_AT {
            self.credit /= RESCALE_AT;
            activities.iter_mut().for_each(|it| *it = (it.0 / RESCALE_AT, 0.0));
            touch_all(engine);
        }
    }

    #[inline]
    pub(crate) fn note_failure(&mut self, engine: &mut Engine) {
        if let Some(failures) = self.failures.get_mut() {
            for index in engine.suspects(&mut self.suspects) {
                failures[index] += 1;
                engine.domains.touch(index);
            }
        }
    }

    pub(crate) fn note_restart(&mut self, engine: &mut Engine) {
        if self.lots.take().is_some() {
            self.lots_seed = self.rng.u64(..);
            touch_all(engine);
        }
    }
}

fn touch_all(engine: &mut Engine) {
    (0..engine.domains.first_helper).for_each(|index| engine.domains.touch(index));
}
