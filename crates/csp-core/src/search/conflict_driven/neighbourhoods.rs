//! Large neighbourhood search (Shaw, 1998): it frees some variables, assumes that the others stay as
//! they are in the best solution, and gives the learner a few conflicts to find a better one.
//!
//! Of a variable that is ordered against others, as the start of a task is, only that order stays.

use fastrand::Rng;

use super::{ConflictDriven, Verdict};
use crate::learning::{Fact, Representation};
use crate::propagation::limits::StopReason;
use crate::store::Decision;

/// The share that is freed grows by this when a neighbourhood is refuted, and otherwise shrinks.
const GROWTH: f64 = 1.1;
const CONFLICTS_FOR_EACH: u64 = 100;

/// Which variables are freed together.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Scattered,
    /// A few stretches of the list.
    Adjacent,
    /// Those with like values, as in a window of time or on a few machines.
    Alike,
}

#[derive(Debug)]
pub(crate) struct Neighbourhoods {
    /// The indices of the variables that are decided.
    variables: Vec<usize>,
    /// Each with the share of the variables that it frees.
    kinds: [(Kind, f64); 3],
    tries: usize,
    rng: Rng,
}

impl Neighbourhoods {
    /// `None` if there are too few variables.
    pub(super) fn new(variables: Vec<usize>, seed: u64) -> Option<Self> {
        let kinds = [Kind::Scattered, Kind::Adjacent, Kind::Alike].map(|it| (it, 0.15));
        (variables.len() >= 8).then(|| Self {
            variables,
            kinds,
            tries: 0,
            rng: Rng::with_seed(seed),
        })
    }

    /// As the learner's own [`advance`](ConflictDriven::advance), and it leaves no assumption. `best`
    /// has each variable's value at its index.
    pub(crate) fn advance(
        &mut self,
        learner: &mut ConflictDriven,
        best: &[i64],
        until: u64,
    ) -> Result<Verdict, StopReason> {
        while learner.engine.work < until {
            self.tries += 1;
            let at = self.tries % self.kinds.len();
            let freed = self.choose(self.kinds[at], best);
            learner.backjump(0);
            let kept = self.keep(learner, freed, best);
            learner.engine.work += 16 * (kept.len() + self.variables.len()) as u64;
            let verdict = learner.try_keeping(kept, CONFLICTS_FOR_EACH)?;
            let share = &mut self.kinds[at].1;
            match verdict {
                Verdict::Refuted if !learner.engine.is_refuted => {
                    *share = (*share * GROWTH).min(0.9)
                }
                Verdict::OutOfWork => {
                    *share = (*share / GROWTH).max(2.0 / self.variables.len() as f64)
                }
                verdict => return Ok(verdict),
            }
        }
        Ok(Verdict::OutOfWork)
    }

    /// For each variable by index, whether it is freed.
    fn choose(&mut self, (kind, share): (Kind, f64), best: &[i64]) -> Vec<bool> {
        let mut order = self.variables.clone();
        let stretches = match kind {
            Kind::Scattered => 1,
            Kind::Adjacent | Kind::Alike => self.rng.usize(1..=3),
        };
        if let Kind::Scattered | Kind::Alike = kind {
            self.rng.shuffle(&mut order);
        }
        if let Kind::Alike = kind {
            order.sort_by_key(|&index| best[index]);
        }
        let length = ((share * order.len() as f64) as usize).div_ceil(stretches).max(1);
        let mut is_freed = vec![false; best.len()];
        for _ in 0..stretches {
            let stretch = order.iter().cycle().skip(self.rng.usize(..order.len())).take(length);
            stretch.for_each(|&index| is_freed[index] = true);
        }
        is_freed
    }

    fn keep(&mut self, learner: &ConflictDriven, is_freed: Vec<bool>, best: &[i64]) -> Vec<Fact> {
        let (engine, mut kept) = (&learner.engine, Vec::new());
        let mut values = vec![None; engine.trail.integers()];
        let mut staying =
            Vec::from_iter(self.variables.iter().copied().filter(|&it| !is_freed[it]));
        for &index in &staying {
            if let Representation::Integer(side) = learner.variables[index] {
                values[side.integer()] = Some(best[index]);
            }
        }
        self.rng.shuffle(&mut staying);
        for index in staying {
            let (own, value) = (learner.variables[index], best[index]);
            let before = kept.len();
            if let Representation::Integer(side) = own
                && own.inner_values(&engine.trail, &engine.values).len() < 2
            {
                for (from, value) in [(side, value), (!side, !value)] {
                    for (condition, to, weight) in engine.conditional_edges(from) {
                        let other =
                            values[to.integer()].map(|it| if to.is_mirrored() { !it } else { it });
                        kept.extend(
                            other.filter(|&it| it < value + weight).map(|_| Fact::from(!condition)),
                        );
                    }
                }
            }
            if kept.len() == before {
                kept.extend(
                    own.facts(Decision::Equal(value), &engine.values).into_iter().flatten(),
                );
            }
        }
        kept
    }
}
