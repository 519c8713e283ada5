//! Large neighbourhood search (Shaw, 1998): it frees some variables, assumes that the others stay as
//! they are in the best solution, and gives the learner a few conflicts to find a better one.
//!
//! Of a variable that is ordered against others, as the start of a task is, only that order stays.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::{ConflictDriven, Verdict};
use crate::learning::{Fact, Representation};
use crate::propagation::graph::Scopes;
use crate::propagation::limits::StopReason;
use crate::search::Solution;
use crate::search::plan::{Neighbourhood, Plan};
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
    /// Those that constraints tie most closely to one.
    Related,
    /// The user's, by its place.
    Own(usize),
}

#[derive(Debug)]
pub(crate) struct Neighbourhoods {
    /// The indices of the variables that are decided.
    variables: Vec<usize>,
    /// Each with the share of the variables that it frees.
    kinds: Vec<(Kind, f64)>,
    own: Vec<Neighbourhood>,
    /// The constraint graph, once it is needed.
    scopes: Option<Scopes>,
    tries: usize,
    rng: Rng,
}

impl Neighbourhoods {
    /// `None` if there are too few variables.
    pub(super) fn new(variables: Vec<usize>, plan: &Plan) -> Option<Self> {
        let usual = [Kind::Scattered, Kind::Adjacent, Kind::Alike, Kind::Related].into_iter();
        let kinds = usual
            .chain((0..plan.neighbourhoods.len()).map(Kind::Own))
            .map(|it| (it, 0.15))
            .collect();
        (variables.len() >= 8).then(|| Self {
            variables,
            kinds,
            tries: 0,
            rng: Rng::with_seed(plan.seed),
            own: plan.neighbourhoods.clone(),
            scopes: None,
        })
    }

    /// As the learner's own [`advance`](ConflictDriven::advance), and it leaves no assumption.
    pub(crate) fn advance(
        &mut self,
        learner: &mut ConflictDriven,
        solution: &Solution,
        until: u64,
    ) -> Result<Verdict, StopReason> {
        let best = &solution.values;
        while learner.engine.work < until {
            self.tries += 1;
            let at = self.tries % self.kinds.len();
            let freed = match self.kinds[at] {
                (Kind::Own(place), _) => self.ask_user(place, solution, learner),
                (Kind::Related, share) => self.around_one(share, learner)?,
                usual => self.choose(usual, best),
            };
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

    fn ask_user(&mut self, place: usize, best: &Solution, learner: &ConflictDriven) -> Vec<bool> {
        let mut is_freed = vec![false; best.values.len()];
        for var in self.own[place].0(best, self.rng.u64(..)) {
            learner.problem.model.assert_owns(var);
            is_freed[var.index()] = true;
        }
        is_freed
    }

    /// It spreads from one variable, always through the shortest constraint that it has come to.
    fn around_one(
        &mut self,
        share: f64,
        learner: &mut ConflictDriven,
    ) -> Result<Vec<bool>, StopReason> {
        let scopes = match self.scopes.take() {
            Some(scopes) => scopes,
            None => {
                let compiled = learner.problem.compiled(None, &mut learner.engine.clock)?;
                Scopes::of(&compiled.engine.network, &compiled.domains)
            }
        };
        let (scopes, mut is_freed) =
            (self.scopes.insert(scopes), vec![false; learner.variables.len()]);
        let mut is_decided = is_freed.clone();
        self.variables.iter().for_each(|&it| is_decided[it] = true);
        let (mut wanted, mut waiting) =
            ((share * self.variables.len() as f64) as usize + 1, BinaryHeap::new());
        let mut steps = 64 * is_freed.len();
        waiting.push((Reverse(0), self.variables[self.rng.usize(..self.variables.len())]));
        while let Some((Reverse(distance), index)) = waiting.pop().filter(|_| wanted > 0) {
            if std::mem::replace(&mut is_freed[index], true) {
                continue;
            }
            wanted -= usize::from(is_decided[index]);
            for scope in scopes.around(index) {
                let Some(left) = steps.checked_sub(scope.len()) else { continue };
                let others = scope.iter().map(|&it| it as usize).filter(|&it| !is_freed[it]);
                waiting.extend(
                    others.map(|it| (Reverse(distance + self.rng.usize(1..=4 * scope.len())), it)),
                );
                learner.engine.work += 8 * scope.len() as u64;
                steps = left;
            }
        }
        Ok(is_freed)
    }

    /// For each variable by index, whether it is freed.
    fn choose(&mut self, (kind, share): (Kind, f64), best: &[i64]) -> Vec<bool> {
        let mut order = self.variables.clone();
        let stretches = if let Kind::Scattered = kind { 1 } else { self.rng.usize(1..=3) };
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
