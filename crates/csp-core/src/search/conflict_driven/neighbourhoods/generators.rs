//! Which variables a neighbourhood frees.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::propagation::graph::Scopes;
use crate::propagation::limits::StopReason;
use crate::random::Rng;
use crate::search::Solution;
use crate::search::conflict_driven::Learner;
use crate::search::plan::{Neighbourhood, Plan};
use crate::sorting;

/// With fewer variables, a share of them is too few to free. The user's own generators may know
/// better.
pub(super) const FEWEST_VARIABLES: usize = 8;
/// An exchange between two or three distant places needs each of them freed.
const MOST_STRETCHES: usize = 3;
/// Spreading through the constraints reads at most this many variables of scopes for each of the
/// model's, so that long constraints cannot make it quadratic. Each takes this much work.
const MOST_STEPS_FOR_EACH: usize = 64;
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
    /// A few stretches of the grids' columns.
    Columns,
    /// One of the user's generators, by its place.
    Users(usize),
}

#[derive(Debug)]
pub(super) struct Generators {
    /// The indices of the variables that are kept or freed. The others follow from them.
    pub(super) variables: Vec<usize>,
    /// The ones among `variables` that are in grids, by column.
    by_column: Vec<usize>,
    users: Vec<Neighbourhood>,
    /// The constraint graph, once it is needed.
    scopes: Option<Scopes>,
    pub(super) rng: Rng,
}

impl Generators {
    pub(super) fn new(learner: &Learner, plan: &Plan) -> Self {
        let variables = decision_variables(learner, plan);
        let column_of = |index: usize| learner.problem.model.column_of(index);
        let mut by_column = variables.clone();
        by_column.retain(|&index| column_of(index).is_some());
        sorting::sort_by_key(&mut by_column, |&index| (column_of(index), index));
        let rng = Rng::with_seed(plan.seed);
        Self { variables, by_column, users: plan.neighbourhoods.clone(), scopes: None, rng }
    }

    /// The generators that suit the variables.
    pub(super) fn all(&self) -> Vec<Generator> {
        let mut all = Vec::new();
        if self.variables.len() >= FEWEST_VARIABLES {
            all.extend([
                Generator::Scattered,
                Generator::Adjacent,
                Generator::Alike,
                Generator::Related,
            ]);
            if !self.by_column.is_empty() {
                all.push(Generator::Columns);
            }
        }
        all.extend((0..self.users.len()).map(Generator::Users));
        all
    }

    /// For each variable by index, whether it is freed. About `share` of them are.
    pub(super) fn generate(
        &mut self,
        generator: Generator,
        share: f64,
        best: &Solution,
        learner: &mut Learner,
    ) -> Result<Vec<bool>, StopReason> {
        let mut is_freed = vec![false; best.values.len()];
        let rng = &mut self.rng;
        match generator {
            Generator::Scattered => {
                let mut order = self.variables.clone();
                rng.shuffle(&mut order);
                free_stretches(&order, 1, share, rng, &mut is_freed);
            }
            Generator::Adjacent => free_some_stretches(&self.variables, share, rng, &mut is_freed),
            Generator::Alike => {
                let mut order = self.variables.clone();
                rng.shuffle(&mut order);
                sorting::sort_by_key(&mut order, |&index| best.values[index]);
                free_some_stretches(&order, share, rng, &mut is_freed);
            }
            Generator::Related => self.free_around_one(share, learner, &mut is_freed)?,
            Generator::Columns => free_some_stretches(&self.by_column, share, rng, &mut is_freed),
            Generator::Users(place) => {
                let Neighbourhood(frees) = &self.users[place];
                for var in frees(best, rng.u64(..)) {
                    learner.problem.model.assert_owns(var);
                    is_freed[var.index()] = true;
                }
            }
        }
        Ok(is_freed)
    }

    /// Spreads from one variable as Dijkstra's algorithm would, where a short constraint is a short
    /// way.
    fn free_around_one(
        &mut self,
        share: f64,
        learner: &mut Learner,
        is_freed: &mut [bool],
    ) -> Result<(), StopReason> {
        let scopes = match &mut self.scopes {
            Some(scopes) => scopes,
            None => {
                // Depth-first search's engine knows the constraints as the user wrote them. Clauses
                // do not.
                let compiled =
                    learner.problem.compiled(None, &mut learner.engine.budget.clone())?;
                self.scopes.insert(Scopes::of(&compiled.engine.network, &compiled.domains))
            }
        };
        let mut counts = vec![false; is_freed.len()];
        for &index in &self.variables {
            counts[index] = true;
        }

        let mut wanted = (share * self.variables.len() as f64) as usize + 1;
        let mut steps = 0;
        let first = self.variables[self.rng.usize(..self.variables.len())];
        let mut nearest = BinaryHeap::from([(Reverse(0), first)]);
        while wanted > 0
            && let Some((Reverse(distance), index)) = nearest.pop()
        {
            if is_freed[index] {
                continue;
            }
            is_freed[index] = true;
            wanted -= usize::from(counts[index]);
            for scope in scopes.around(index) {
                if steps + scope.len() > MOST_STEPS_FOR_EACH * is_freed.len() {
                    continue;
                }
                steps += scope.len();
                for other in scope.iter().map(|&other| other as usize) {
                    if !is_freed[other] {
                        let across = self.rng.usize(1..=SPREAD * scope.len());
                        nearest.push((Reverse(distance + across), other));
                    }
                }
            }
        }
        learner.engine.budget.charge(WORK_FOR_A_STEP * steps);
        Ok(())
    }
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
    let objective = learner.objective.map(|compiled| compiled.objective.var.index());
    variables.retain(|&index| {
        let (low, high) = learner.variables[index].bounds(&learner.engine.trail);
        low < high && Some(index) != objective
    });
    variables
}

fn free_some_stretches(order: &[usize], share: f64, rng: &mut Rng, is_freed: &mut [bool]) {
    let stretches = rng.usize(1..=MOST_STRETCHES);
    free_stretches(order, stretches, share, rng, is_freed);
}

/// Each stretch starts at a random place of the order, and may wrap round its end.
fn free_stretches(
    order: &[usize],
    stretches: usize,
    share: f64,
    rng: &mut Rng,
    is_freed: &mut [bool],
) {
    let length = ((share * order.len() as f64) as usize).div_ceil(stretches).max(1);
    for _ in 0..stretches {
        let start = rng.usize(..order.len());
        for place in start..start + length {
            is_freed[order[place % order.len()]] = true;
        }
    }
}
