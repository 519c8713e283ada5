//! Backjumping and discrepancy search against naive references, decision for decision.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use csp_core::heuristics::Decision;
use csp_core::*;

use crate::random_models::every_heuristic;
use crate::textbook::{ALGORITHMS, Algorithm, Case, PlainConstraint, decisions};
use crate::{STRENGTHS, queens, queens_solver};

const TRAVERSALS: [Traversal; 2] = [Traversal::Backjumping, Traversal::LimitedDiscrepancy];

type Variables = BTreeSet<usize>;

/// A variable's values, and the variables that have pruned it.
#[derive(Clone)]
struct Left {
    values: Vec<i64>,
    pruners: Variables,
}

/// The algorithms as the papers have them.
struct Naive<'a> {
    constraints: &'a [PlainConstraint],
    algorithm: Algorithm,
    path: Vec<usize>,
    values: Vec<i64>,
    decisions: Vec<(usize, i64)>,
}

impl<'a> Naive<'a> {
    fn new(constraints: &'a [PlainConstraint], algorithm: Algorithm, variables: usize) -> Self {
        Self {
            constraints,
            algorithm,
            path: Vec::new(),
            values: vec![0; variables],
            decisions: Vec::new(),
        }
    }

    fn search(&mut self, traversal: Traversal, left: &[Left]) {
        if traversal == Traversal::Backjumping {
            self.backjump(left);
        } else {
            let mut discrepancies = 0;
            while self.probe(left, discrepancies) {
                discrepancies += 1;
            }
        }
    }

    fn select(&self, left: &[Left]) -> Option<usize> {
        let undecided = (0..left.len()).filter(|var| !self.path.contains(var));
        undecided
            .min_by_key(|&var| if self.algorithm.fails_first { left[var].values.len() } else { 0 })
    }

    /// Prosser's CBJ and FC-CBJ. Returns the conflict set, which after a solution has every variable.
    fn backjump(&mut self, left: &[Left]) -> Variables {
        let Some(var) = self.select(left) else { return self.path.iter().copied().collect() };
        let mut blamed = left[var].pruners.clone();
        for &value in &left[var].values {
            let below = match self.decide(var, value, left) {
                Ok(left) => self.backjump(&left),
                Err(conflict_set) => conflict_set,
            };
            self.path.pop();
            if !below.contains(&var) {
                return below;
            }
            blamed.extend(below.into_iter().filter(|&other| other != var));
        }
        blamed
    }

    /// One round of LDS. Returns whether it left a branch out.
    fn probe(&mut self, left: &[Left], most: usize) -> bool {
        let Some(var) = self.select(left) else { return false };
        let mut has_left_out = left[var].values.len() > most + 1;
        for (&value, spare) in left[var].values.iter().zip((0..=most).rev()) {
            if let Ok(left) = self.decide(var, value, left) {
                has_left_out |= self.probe(&left, spare);
            }
            self.path.pop();
        }
        has_left_out
    }

    /// Returns what is left after the decision, or the conflict set if the decision fails.
    fn decide(&mut self, var: usize, value: i64, left: &[Left]) -> Result<Vec<Left>, Variables> {
        self.decisions.push((var, value));
        self.path.push(var);
        self.values[var] = value;

        let mut left = left.to_vec();
        for constraint in self.constraints_on(var) {
            if self.is_broken(constraint) {
                return Err(self.earliest_conflict(var));
            }
            if self.algorithm.looks_ahead {
                self.check_forward(constraint, &mut left)?;
            }
        }
        Ok(left)
    }

    fn constraints_on(&self, var: usize) -> impl Iterator<Item = &'a PlainConstraint> + use<'a> {
        self.constraints.iter().filter(move |constraint| constraint.scope.contains(&var))
    }

    fn is_broken(&self, PlainConstraint { scope, holds }: &PlainConstraint) -> bool {
        scope.iter().all(|var| self.path.contains(var)) && !holds(&self.values)
    }

    /// The scope of the broken constraint on `var` whose other variables were decided earliest.
    fn earliest_conflict(&self, var: usize) -> Variables {
        let earlier = &self.path[..self.path.len() - 1];
        let latest_depth = |constraint: &&PlainConstraint| {
            earlier.iter().rposition(|other| constraint.scope.contains(other))
        };
        let broken = self.constraints_on(var).filter(|constraint| self.is_broken(constraint));
        broken.min_by_key(latest_depth).unwrap().scope.iter().copied().collect()
    }

    /// Prunes the constraint's undecided variable, if it has just one. Fails with the pruners of that
    /// variable if no value is left.
    fn check_forward(
        &mut self,
        PlainConstraint { scope, holds }: &PlainConstraint,
        left: &mut [Left],
    ) -> Result<(), Variables> {
        let undecided = Vec::from_iter(scope.iter().filter(|var| !self.path.contains(var)));
        let [&last] = undecided[..] else { return Ok(()) };

        let Left { values, pruners } = &mut left[last];
        let before = values.len();
        values.retain(|&value| {
            self.values[last] = value;
            holds(&self.values)
        });
        if values.len() < before {
            pruners.extend(scope.iter().filter(|&&var| var != last));
        }
        if values.is_empty() { Err(pruners.clone()) } else { Ok(()) }
    }
}

#[test]
fn random_models_grow_the_naive_trees() {
    let mut compared = 0;
    let mut jumps = 0;
    for seed in 0..500 {
        let Case { model, vars, domains, constraints } = Case::<5>::new(seed, 4);
        let left = domains.map(|values| Left { values, pruners: Variables::new() });
        for algorithm in ALGORITHMS {
            let solver = algorithm.solver(&model);
            for traversal in TRAVERSALS {
                let mut naive = Naive::new(&constraints, algorithm, vars.len());
                naive.search(traversal, &left);
                let expected =
                    naive.decisions.iter().map(|&(at, value)| (vars[at], Decision::Equal(value)));

                let solver = solver.clone().traversal(traversal);
                let found = decisions(solver.clone());
                assert!(
                    found.iter().copied().eq(expected),
                    "seed {seed}, {algorithm:?}, {traversal}, in\n{model}"
                );
                compared += found.len();
                jumps += solver.count().statistics().backjumps;
            }
        }
    }
    assert!(compared > 100_000 && jumps > 500, "{compared}, {jumps}");
}

#[test]
fn each_traversal_answers_alike_under_every_heuristic() {
    let (mut model, column) = queens(5);
    let next = model.ints("next", 3, 0..3);
    model.require(circuit(&next) & column[0].not_equals(next[1]));
    let solver = model.solver().unwrap();
    let cost = column[1] * next[0] - column[4];
    let listed =
        |solver: &Solver| Vec::from_iter(solver.solutions().map(|solution| solution.to_string()));
    let best = |solver: &Solver, cost: &Expr| {
        solver.minimize(cost).unwrap().last().map(|solution| solution.value(cost))
    };
    let all = listed(&solver);
    let costs = [cost, column[2].into()];
    for traversal in TRAVERSALS {
        for changed in every_heuristic(&solver, &column, 1).into_iter().step_by(3) {
            let changed = changed.traversal(traversal);
            let found = listed(&changed);
            assert_eq!(found.len(), all.len());
            assert_eq!(BTreeSet::from_iter(&found), BTreeSet::from_iter(&all));
            assert_eq!(changed.clone().projected_on(&next).count().exact(), Some(2));
            for cost in &costs {
                assert_eq!(best(&changed, cost), best(&solver, cost));
            }
        }
    }
}

#[test]
fn progress_ends_at_one() {
    for traversal in TRAVERSALS {
        for strength in STRENGTHS {
            let last = Arc::new(Mutex::new(0.0));
            let shared = Arc::clone(&last);
            let solver = queens_solver(6).propagation(strength).traversal(traversal).threads(2);
            let count = solver.on_progress(move |done| *shared.lock().unwrap() = done).count();
            assert_eq!(count.exact(), Some(4), "{traversal}, {strength}");
            assert_eq!(*last.lock().unwrap(), 1.0, "{traversal}, {strength}");
        }
    }
}
