//! Which variables a neighbourhood frees.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::ConflictDriven;

use crate::propagation::graph::Scopes;
use crate::propagation::limits::StopReason;
use crate::search::Solution;
use crate::search::plan::{Neighbourhood, Plan};

/// With fewer variables, a share of them is too few to free. The user's own kinds may know better.
const FEWEST_VARIABLES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Scattered,
    /// A few stretches of the list.
    Adjacent,
    /// A few stretches of the grids' columns.
    Columns,
    /// Those with like values, as in a window of time or on a few machines.
    Alike,
    /// Those that constraints tie most closely to one.
    Related,
    /// The user's, by its place.
    Own(usize),
}

#[derive(Debug)]
pub(super) struct Freeing {
    /// The indices of the variables that are decided.
    pub(super) variables: Vec<usize>,
    /// Those of them that are in grids, by column.
    by_column: Vec<usize>,
    own: Vec<Neighbourhood>,
    /// The constraint graph, once it is needed.
    scopes: Option<Scopes>,
    pub(super) rng: Rng,
}

impl Freeing {
    pub(super) fn new(variables: Vec<usize>, learner: &ConflictDriven, plan: &Plan) -> Self {
        let mut cells = Vec::from_iter(
            variables.iter().filter_map(|&it| Some((learner.problem.model.column_of(it)?, it))),
        );
        cells.sort_unstable();
        Self {
            by_column: cells.into_iter().map(|it| it.1).collect(),
            variables,
            own: plan.neighbourhoods.clone(),
            scopes: None,
            rng: Rng::with_seed(plan.seed),
        }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = Kind> + Clone + use<> {
        let usual = [Kind::Scattered, Kind::Adjacent, Kind::Alike, Kind::Related];
        let columns = (!self.by_column.is_empty()).then_some(Kind::Columns);
        let has_enough = self.variables.len() >= FEWEST_VARIABLES;
        let built_in = usual.into_iter().chain(columns).filter(move |_| has_enough);
        built_in.chain((0..self.own.len()).map(Kind::Own))
    }

    /// For each variable by index, whether it is freed. About `share` of them are.
    pub(super) fn choose(
        &mut self,
        kind: Kind,
        share: f64,
        best: &Solution,
        learner: &mut ConflictDriven,
    ) -> Result<Vec<bool>, StopReason> {
        let mut is_freed = vec![false; best.values.len()];
        if self.scopes.is_none() && kind == Kind::Related {
            let compiled = learner.problem.compiled(None, &mut learner.engine.clock)?;
            self.scopes = Some(Scopes::of(&compiled.engine.network, &compiled.domains));
        }
        match kind {
            Kind::Own(place) => {
                for var in self.own[place].0(best, self.rng.u64(..)) {
                    learner.problem.model.assert_owns(var);
                    is_freed[var.index()] = true;
                }
            }
            Kind::Related => learner.engine.work += self.free_around_one(share, &mut is_freed),
            Kind::Columns => {
                self.free_stretches(self.by_column.clone(), kind, share, &mut is_freed)
            }
            _ => {
                let mut order = self.variables.clone();
                if kind != Kind::Adjacent {
                    self.rng.shuffle(&mut order);
                }
                if kind == Kind::Alike {
                    order.sort_by_key(|&index| best.values[index]);
                }
                self.free_stretches(order, kind, share, &mut is_freed);
            }
        }
        Ok(is_freed)
    }

    fn free_stretches(&mut self, order: Vec<usize>, kind: Kind, share: f64, is_freed: &mut [bool]) {
        let stretches = if kind == Kind::Scattered { 1 } else { self.rng.usize(1..=3) };
        let length = ((share * order.len() as f64) as usize).div_ceil(stretches).max(1);
        for _ in 0..stretches {
            let stretch = order.iter().cycle().skip(self.rng.usize(..order.len())).take(length);
            stretch.for_each(|&index| is_freed[index] = true);
        }
    }

    /// It spreads from one variable, always through the shortest constraint that it has come to. Returns its work.
    fn free_around_one(&mut self, share: f64, is_freed: &mut [bool]) -> u64 {
        let mut is_decided = vec![false; is_freed.len()];
        self.variables.iter().for_each(|&it| is_decided[it] = true);
        let (mut wanted, mut waiting) =
            ((share * self.variables.len() as f64) as usize + 1, BinaryHeap::new());
        let mut steps = 0;
        waiting.push((Reverse(0), self.variables[self.rng.usize(..self.variables.len())]));
        while let Some((Reverse(distance), index)) = waiting.pop().filter(|_| wanted > 0) {
            if std::mem::replace(&mut is_freed[index], true) {
                continue;
            }
            wanted -= usize::from(is_decided[index]);
            for scope in self.scopes.iter().flat_map(|it| it.around(index)) {
                if steps + scope.len() <= 64 * is_freed.len() {
                    let others = scope.iter().map(|&it| it as usize).filter(|&it| !is_freed[it]);
                    waiting.extend(
                        others.map(|it| {
                            (Reverse(distance + self.rng.usize(1..=4 * scope.len())), it)
                        }),
                    );
                    steps += scope.len();
                }
            }
        }
        8 * steps as u64
    }
}
