//! Which variables a neighbourhood frees.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Point;
use crate::compile::learning::Source;
use crate::random::Rng;
use crate::relaxation::Leanings;
use crate::search::Solution;
use crate::search::conflict_driven::Learner;
use crate::search::plan::{Neighbourhood, Plan};
use crate::sorting;
use crate::store::IntVar;

/// With fewer variables, a share of them is too few to free. The user's own generators may know
/// better.
pub(crate) const FEWEST_VARIABLES: usize = 8;
/// An exchange between two or three distant places needs each of them freed.
const MOST_STRETCHES: usize = 3;
/// Spreading through the constraints takes this much work for each variable of a scope.
const WORK_FOR_A_STEP: usize = 8;
/// The distance across a constraint is drawn from up to this many times its length.
const SPREAD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Generator {
    Scattered,
    /// A few stretches of the list of variables.
    Adjacent,
    /// Variables with like values, as in a window of time or on a few machines.
    Alike,
    /// The variables that constraints tie most closely to one.
    Related,
    /// Likewise to a term of the cost, which is the likelier the more it adds.
    Costly,
    /// A few stretches of the grids' columns.
    Columns,
    /// Those on which the relaxation's solution differs, and then those of which it is least sure: RINS (Danna, Rothberg
    /// and Le Pape, 2005).
    Relaxed,
    /// Those on which another good solution differs, and then others: crossover (Rothberg, 2007).
    Crossed,
    /// One of the user's generators, by its place.
    Users(usize),
}

/// What other searches have to offer.
#[derive(Debug, Default)]
pub(crate) struct Surroundings {
    pub(crate) leanings: Option<Arc<Leanings>>,
    /// A good solution that is not the current one.
    pub(crate) partner: Option<Solution>,
}

impl Generator {
    pub(super) fn is_ready(self, surroundings: &Surroundings) -> bool {
        match self {
            Self::Relaxed => surroundings.leanings.is_some(),
            Self::Crossed => surroundings.partner.is_some(),
            _ => true,
        }
    }
}

#[derive(Debug)]
pub(super) struct Generators {
    source: Arc<Source>,
    /// The indices of the variables that are kept or freed. The others follow from them.
    pub(super) variables: Vec<usize>,
    /// The ones among `variables` that are in grids, by column.
    by_column: Vec<usize>,
    /// The terms of the cost.
    terms: Vec<(i128, IntVar)>,
    users: Vec<Neighbourhood>,
    pub(super) rng: Rng,
}

impl Generators {
    pub(super) fn new(learner: &Learner, plan: &Plan, source: &Arc<Source>) -> Self {
        let variables = decision_variables(learner, plan);
        let column_of = |index: usize| learner.problem.model.column_of(index);
        let mut by_column = variables.clone();
        by_column.retain(|&index| column_of(index).is_some());
        sorting::sort_by_key(&mut by_column, |&index| (column_of(index), index));

        let mut terms =
            learner.structure.terms.as_ref().map_or(Vec::new(), |sum| sum.terms.to_vec());
        terms.retain(|(_, var)| {
            source.model.objective.is_some_and(|cost| cost.index() != var.index())
        });
        Self {
            source: Arc::clone(source),
            variables,
            by_column,
            terms,
            users: plan.neighbourhoods.clone(),
            rng: Rng::with_seed(plan.seed),
        }
    }

    /// The generators that suit the variables.
    pub(super) fn all(&self, learner: &Learner) -> Vec<Generator> {
        // The first turns go in this order.
        let mut all = Vec::from_iter((0..self.users.len()).map(Generator::Users));
        if self.variables.len() >= FEWEST_VARIABLES {
            all.extend([
                Generator::Scattered,
                Generator::Adjacent,
                Generator::Alike,
                Generator::Related,
            ]);
            all.extend([Generator::Relaxed, Generator::Crossed]);
            if learner.cost_terms.is_some() && self.terms.len() > 1 {
                all.push(Generator::Costly);
            }
            if !self.by_column.is_empty() {
                all.push(Generator::Columns);
            }
        }
        all
    }

    /// For a [`Point`], where the learner stands.
    pub(super) fn excesses(&self, learner: &Learner, source: &Source) -> Vec<f64> {
        let trail = &learner.engine.trail;
        let excess = |&(weight, var): &(i128, IntVar)| {
            let Some(variable) = source.representations[var.index()] else { return 0.0 };
            let (value, _) = variable.bounds(trail);
            let (low, high) = variable.root_bounds(trail);
            weight as f64 * (value as f64 - if weight > 0 { low } else { high } as f64)
        };
        self.terms.iter().map(excess).collect()
    }

    /// For each variable by index, whether it is freed. About `share` of them are.
    pub(super) fn generate(
        &mut self,
        generator: Generator,
        share: f64,
        current: &Point,
        surroundings: &Surroundings,
        learner: &mut Learner,
    ) -> Vec<bool> {
        let values = &current.solution.values;
        let mut is_freed = vec![false; self.source.model.variables.len()];
        let rng = &mut self.rng;
        match generator {
            Generator::Scattered => self.free_first(share, &mut is_freed, |_, rng| rng.f64()),
            Generator::Adjacent => free_some_stretches(&self.variables, share, rng, &mut is_freed),
            Generator::Alike => {
                let mut order = self.variables.clone();
                rng.shuffle(&mut order);
                sorting::sort_by_key(&mut order, |&index| values[index]);
                free_some_stretches(&order, share, rng, &mut is_freed);
            }
            Generator::Related => self.free_around(Vec::new(), share, learner, &mut is_freed),
            Generator::Costly => {
                let count = rng.usize(1..=MOST_STRETCHES);
                let seeds = (0..count).filter_map(|_| draw_by_weight(&current.excesses, rng));
                let seeds = seeds.map(|place| self.terms[place].1.index()).collect();
                self.free_around(seeds, share, learner, &mut is_freed);
            }
            Generator::Columns => free_some_stretches(&self.by_column, share, rng, &mut is_freed),
            Generator::Relaxed => {
                let leanings = surroundings.leanings.as_ref().expect("it is ready");
                self.free_first(share, &mut is_freed, |index, rng| {
                    match leanings.by_variable[index] {
                        Some(leaning) if !leaning.is_sure_of(values[index]) => -rng.f64(),
                        Some(leaning) => (leaning.firmness + f64::EPSILON) * rng.exponential(),
                        None => -rng.f64(),
                    }
                });
            }
            Generator::Crossed => {
                let partner = &surroundings.partner.as_ref().expect("it is ready").values;
                let key = |index: usize, rng: &mut Rng| {
                    rng.f64() + f64::from(partner[index] == values[index])
                };
                self.free_first(share, &mut is_freed, key);
            }
            Generator::Users(place) => {
                let Neighbourhood(frees) = &self.users[place];
                for var in frees(&current.solution, rng.u64(..)) {
                    learner.problem.model.assert_owns(var);
                    is_freed[var.index()] = true;
                }
            }
        }
        is_freed
    }

    fn count_for(&self, share: f64) -> usize {
        self.variables.len().min((share * self.variables.len() as f64) as usize + 1)
    }

    /// Frees the variables with the least keys.
    fn free_first(
        &mut self,
        share: f64,
        is_freed: &mut [bool],
        key: impl Fn(usize, &mut Rng) -> f64,
    ) {
        let keyed = self.variables.iter().map(|&index| (key(index, &mut self.rng), index));
        for index in least_first(keyed.collect(), self.count_for(share)) {
            is_freed[index] = true;
        }
    }

    /// Spreads from some variables as Dijkstra's algorithm would, where a short constraint is a short way. Whenever that
    /// ends, it goes on from a random one.
    fn free_around(
        &mut self,
        seeds: Vec<usize>,
        share: f64,
        learner: &mut Learner,
        is_freed: &mut [bool],
    ) {
        let occurrences = self.source.occurrences();
        let mut counts = vec![false; is_freed.len()];
        for &index in &self.variables {
            counts[index] = true;
        }
        let mut is_crossed = vec![false; self.source.model.constraints.len()];

        let mut wanted = self.count_for(share);
        let mut steps = 0;
        let mut nearest = BinaryHeap::from_iter(seeds.into_iter().map(|index| (Reverse(0), index)));
        while wanted > 0 {
            let (Reverse(distance), index) = nearest.pop().unwrap_or_else(|| {
                (Reverse(0), self.variables[self.rng.usize(..self.variables.len())])
            });
            if is_freed[index] {
                continue;
            }
            is_freed[index] = true;
            wanted -= usize::from(counts[index]);
            for &position in occurrences.constraints_on(index) {
                if std::mem::replace(&mut is_crossed[position as usize], true) {
                    continue;
                }
                let scope = occurrences.scope(position as usize);
                steps += scope.len();
                for other in
                    scope.iter().map(|&other| other as usize).filter(|&other| !is_freed[other])
                {
                    let across = self.rng.usize(1..=SPREAD * scope.len());
                    nearest.push((Reverse(distance + across), other));
                }
            }
        }
        learner.engine.budget.charge(WORK_FOR_A_STEP * steps);
    }
}

/// So many of the indices, by their keys. It is not generic, so that it is compiled once.
fn least_first(mut keyed: Vec<(f64, usize)>, count: usize) -> impl Iterator<Item = usize> {
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, |(key, index), (other_key, other)| {
            key.total_cmp(other_key).then(index.cmp(other))
        });
    }
    keyed.into_iter().take(count).map(|(_, index)| index)
}

/// A place, which is as likely as its weight. `None` if all are 0.
fn draw_by_weight(weights: &[f64], rng: &mut Rng) -> Option<usize> {
    let mut left = rng.f64() * weights.iter().sum::<f64>();
    for (place, weight) in weights.iter().enumerate() {
        left -= weight;
        if left < 0.0 {
            return Some(place);
        }
    }
    None
}

/// The open variables of the suggested phases, or else all the open ones that solutions show. The
/// objective is none of them.
fn decision_variables(learner: &Learner, plan: &Plan) -> Vec<usize> {
    let mut variables = Vec::new();
    for phase in &plan.phases {
        variables.extend(phase.iter().map(|var| var.index()));
    }
    if variables.is_empty() {
        variables.extend((0..learner.variables.len()).filter(|&index| plan.shows(index)));
    }
    let mut is_listed = vec![false; learner.variables.len()];
    if let Some(is_objective) =
        learner.objective.and_then(|compiled| is_listed.get_mut(compiled.objective.var.index()))
    {
        *is_objective = true;
    }

    let mut open = Vec::new();
    for index in variables {
        let (low, high) = learner.variables[index].bounds(&learner.engine.trail);
        if low < high && !is_listed[index] {
            is_listed[index] = true;
            open.push(index);
        }
    }
    open
}

/// Each stretch starts at a random place of the order, and may wrap round its end.
fn free_some_stretches(order: &[usize], share: f64, rng: &mut Rng, is_freed: &mut [bool]) {
    let stretches = rng.usize(1..=MOST_STRETCHES);
    let length = ((share * order.len() as f64) as usize).div_ceil(stretches).max(1);
    for _ in 0..stretches {
        let start = rng.usize(..order.len());
        for place in start..start + length {
            is_freed[order[place % order.len()]] = true;
        }
    }
}
