//! Backjumping and discrepancy search against naive references, decision for decision.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use csp_core::heuristics::{Decision, FirstFail, InputOrder};
use csp_core::*;

use crate::random_models::every_heuristic;
use crate::textbook::{Case, Holds, decisions};
use crate::{STRENGTHS, queens};

const TRAVERSALS: [Traversal; 2] = [Traversal::Backjumping, Traversal::LimitedDiscrepancy];

type Variables = BTreeSet<usize>;
/// A variable's values, and the variables that have pruned it.
type Left = (Vec<i64>, Variables);

/// The algorithms as the papers have them.
struct Naive<'a> {
    constraints: &'a [(Vec<usize>, Holds)],
    looks_ahead: bool,
    fails_first: bool,
    path: Vec<usize>,
    values: Vec<i64>,
    decisions: Vec<(usize, i64)>,
}

impl Naive<'_> {
    fn select(&self, left: &[Left]) -> Option<usize> {
        let undecided = (0..left.len()).filter(|it| !self.path.contains(it));
        undecided.min_by_key(|&it| if self.fails_first { left[it].0.len() } else { 0 })
    }

    /// Prosser's CBJ and FC-CBJ. Returns the conflict set, which after a solution has every variable.
    fn backjump(&mut self, left: &[Left]) -> Variables {
        let Some(var) = self.select(left) else { return self.path.iter().copied().collect() };
        let mut blamed = left[var].1.clone();
        for &value in &left[var].0 {
            let below =
                self.decide(var, value, left).map_or_else(|it| it, |left| self.backjump(&left));
            self.path.pop();
            if !below.contains(&var) {
                return below;
            }
            blamed.extend(below.into_iter().filter(|&it| it != var));
        }
        blamed
    }

    /// One round of LDS. Returns whether it left a branch out.
    fn probe(&mut self, left: &[Left], most: usize) -> bool {
        let Some(var) = self.select(left) else { return false };
        let mut has_left_out = left[var].0.len() > most + 1;
        for (&value, spare) in left[var].0.iter().zip((0..=most).rev()) {
            has_left_out |=
                self.decide(var, value, left).is_ok_and(|left| self.probe(&left, spare));
            self.path.pop();
        }
        has_left_out
    }

    fn decide(&mut self, var: usize, value: i64, left: &[Left]) -> Result<Vec<Left>, Variables> {
        self.decisions.push((var, value));
        self.path.push(var);
        self.values[var] = value;
        let (mut left, path) = (left.to_vec(), &self.path);
        let own = || self.constraints.iter().filter(|it| it.0.contains(&var));
        let is_broken = |it: &(Vec<usize>, Holds), values: &[i64]| {
            it.0.iter().all(|it| path.contains(it)) && !it.1(values)
        };
        for constraint @ (scope, holds) in own() {
            if is_broken(constraint, &self.values) {
                let latest = |scope: &[usize]| {
                    path[..path.len() - 1].iter().rposition(|it| scope.contains(it))
                };
                let earliest =
                    own().filter(|it| is_broken(it, &self.values)).min_by_key(|it| latest(&it.0));
                return Err(earliest.unwrap().0.iter().copied().collect());
            }
            let [&last] = Vec::from_iter(scope.iter().filter(|it| !path.contains(it)))[..] else {
                continue;
            };
            let (values, pruners) = &mut left[last];
            let before = values.len();
            values.retain(|&value| {
                self.values[last] = value;
                !self.looks_ahead || holds(&self.values)
            });
            pruners.extend(scope.iter().filter(|&&it| it != last && values.len() < before));
            if values.is_empty() {
                return Err(pruners.clone());
            }
        }
        Ok(left)
    }
}

#[test]
fn random_models_grow_the_naive_trees() {
    let (mut compared, mut jumps) = (0, 0);
    for seed in 0..500 {
        let Case { model, vars, domains, constraints } = Case::<5>::new(seed, 4);
        let left = domains.map(|it| (it, Variables::new()));
        for (looks_ahead, fails_first) in [(false, false), (true, false), (true, true)] {
            let strength = STRENGTHS[usize::from(looks_ahead)];
            let solver = model.solver().unwrap().propagation(strength).variable_order(InputOrder);
            let solver = if fails_first { solver.variable_order(FirstFail) } else { solver };
            for traversal in TRAVERSALS {
                let (path, values, constraints) = (Vec::new(), vec![0; 5], &constraints[..]);
                let mut naive = Naive {
                    constraints,
                    looks_ahead,
                    fails_first,
                    path,
                    values,
                    decisions: Vec::new(),
                };
                match traversal {
                    Traversal::Backjumping => drop(naive.backjump(&left)),
                    _ => drop((0..).find(|&most| !naive.probe(&left, most))),
                }
                let expected =
                    naive.decisions.iter().map(|&(at, it)| (vars[at], Decision::Equal(it)));
                let solver = solver.clone().traversal(traversal);
                let found = decisions(solver.clone());
                assert!(
                    found.iter().copied().eq(expected),
                    "seed {seed}, {strength}, {traversal}, in\n{model}"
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
    let (solver, cost) = (model.solver().unwrap(), column[1] * next[0] - column[4]);
    let listed = |solver: &Solver| Vec::from_iter(solver.solutions().map(|it| it.to_string()));
    let best = |solver: &Solver, cost: &Expr| {
        solver.minimize(cost).unwrap().last().map(|it| it.value(cost))
    };
    let (all, costs) = (listed(&solver), [cost, column[2].into()]);
    for traversal in TRAVERSALS {
        for changed in every_heuristic(&solver, &column, 1).into_iter().step_by(3) {
            let changed = changed.traversal(traversal);
            let found = listed(&changed);
            assert_eq!(
                (found.len(), BTreeSet::from_iter(&found)),
                (all.len(), BTreeSet::from_iter(&all))
            );
            assert_eq!(changed.clone().projected_on(&next).count().exact(), Some(2));
            assert!(costs.iter().all(|it| best(&changed, it) == best(&solver, it)));
        }
    }
}

#[test]
fn progress_ends_at_one() {
    for (traversal, strength) in
        TRAVERSALS.into_iter().flat_map(|it| STRENGTHS.map(|strength| (it, strength)))
    {
        let last = Arc::new(Mutex::new(0.0));
        let shared = Arc::clone(&last);
        let solver =
            queens(6).0.solver().unwrap().propagation(strength).traversal(traversal).threads(2);
        let count = solver.on_progress(move |it| *shared.lock().unwrap() = it).count();
        assert_eq!(
            (count.exact(), *last.lock().unwrap()),
            (Some(4), 1.0),
            "{traversal}, {strength}"
        );
    }
}
