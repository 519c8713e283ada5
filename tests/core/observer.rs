//! What an observer is told.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use csp_core::Observer;
use csp_core::heuristics::*;
use csp_core::*;

use crate::random_models::every_heuristic;
use crate::{STRENGTHS, queens, queens_solver};

/// What an observer is told of a failure.
struct SeenFailure {
    cause: Cause,
    constraint: Option<String>,
    emptied: Option<IntVar>,
}

/// Rebuilds each node's domains from the prunings alone.
#[derive(Default)]
struct Replay {
    vars: Vec<IntVar>,
    /// The values of each variable, at each node from the root to the current one.
    path: Vec<Vec<Vec<i64>>>,
    counted: Statistics,
    failures: Vec<SeenFailure>,
    decisions: Vec<(IntVar, Decision)>,
}

impl Observer for Replay {
    fn on_decision(&mut self, var: IntVar, decision: Decision) {
        self.decisions.push((var, decision));
        self.counted.decisions += 1;
        self.path.push(self.path[self.path.len() - 1].clone());
    }

    fn on_pruning(&mut self, var: IntVar, removed: &Domain) {
        let position = self.vars.iter().position(|&other| other == var).unwrap();
        let values = &mut self.path.last_mut().unwrap()[position];
        let expected = values.len() - removed.size() as usize;
        values.retain(|&value| !removed.contains(value));
        assert!(values.len() == expected && expected > 0);
    }

    fn on_failure(&mut self, failure: &Failure<'_>) {
        self.counted.failures += 1;
        self.failures.push(SeenFailure {
            cause: failure.cause(),
            constraint: failure.constraint(),
            emptied: failure.emptied(),
        });
    }

    fn on_solution(&mut self, solution: &Solution) {
        self.counted.solutions += 1;
        assert_eq!(self.path[self.path.len() - 1].concat(), solution.values(&self.vars));
    }

    fn on_backtrack(&mut self) {
        self.path.pop();
    }

    fn on_restart(&mut self) {
        self.counted.restarts += 1;
        assert_eq!(self.path.len(), 1);
    }
}

/// Observes a search, and asserts that the calls add up to the statistics that `ask` returns.
fn replay(solver: Solver, ask: impl Fn(Solver) -> Statistics) -> Replay {
    let model = solver.model();
    let vars: Vec<IntVar> = model.variables().collect();
    let root = vars.iter().map(|&var| model.domain(var).ranges().flatten().collect()).collect();
    let replay = Arc::new(Mutex::new(Replay { vars, path: vec![root], ..Replay::default() }));

    let mut statistics = ask(solver.observed_by(replay.clone()));
    let replay = Arc::into_inner(replay).unwrap().into_inner().unwrap();

    if statistics.conflicts > 0 {
        // What a learnt clause prunes is a branch, though no decision.
        assert!(replay.counted.decisions >= statistics.decisions);
        statistics.decisions = replay.counted.decisions;
    }
    let figures = |work: Statistics| [work.decisions, work.failures, work.solutions, work.restarts];
    assert_eq!((figures(replay.counted), replay.path.len()), (figures(statistics), 1));
    replay
}

fn counted(solver: Solver) -> Statistics {
    solver.count().statistics()
}

#[test]
fn the_calls_add_up_to_the_search() {
    let (model, column) = queens(6);
    for strength in STRENGTHS {
        for solver in every_heuristic(&model.solver().unwrap().propagation(strength), &column, 5) {
            assert_eq!(replay(solver.clone(), counted).counted.solutions, 4);
            replay(solver.clone().decision_limit(9), counted);
            replay(solver, |solver| {
                let mut improvements = solver.maximize(column[0] * column[1]).unwrap();
                assert!(matches!(improvements.best(), Optimum::Proved(_)));
                improvements.statistics()
            });
        }
    }
}

fn maximized(solver: &Solver, objective: impl Into<Expr>) -> Statistics {
    let mut improvements = solver.maximize(objective).unwrap();
    while improvements.next().is_some() {}
    improvements.statistics()
}

#[test]
fn observing_does_not_change_the_search() {
    let (model, column) = queens(6);
    let timeless = |mut statistics: Statistics| {
        statistics.elapsed = Duration::ZERO;
        statistics
    };
    let objectives = [column[3].into(), (9 - column[3]).into(), column[0] * column[1] * 100];
    for strength in STRENGTHS {
        let solver = model.solver().unwrap().propagation(strength);
        for solver in every_heuristic(&solver, &column, 6).into_iter().chain([solver]) {
            let solver = solver.threads(1);
            for objective in &objectives {
                replay(solver.clone(), |observed| {
                    let statistics = maximized(&observed, objective);
                    assert_eq!(timeless(statistics), timeless(maximized(&solver, objective)));
                    statistics
                });
            }
        }
    }
}

/// All that is told of an optimisation as a whole.
#[derive(Default)]
struct Story {
    is_done: bool,
    goal: Option<Goal>,
    probes: Vec<Decision>,
    values: Vec<i64>,
    ends: Vec<Option<StopReason>>,
}

impl Observer for Story {
    fn on_start(&mut self, goal: Option<&Goal>) {
        self.goal = goal.cloned();
    }

    fn on_probe(&mut self, decision: Decision) {
        self.probes.push(decision);
    }

    fn on_improvement(&mut self, value: i64) {
        self.values.push(value);
    }

    fn on_end(&mut self, stopped: Option<StopReason>) {
        self.ends.push(stopped);
    }

    fn is_done(&self) -> bool {
        self.is_done
    }
}

#[test]
fn an_optimisation_tells_its_goal_its_values_and_its_end_even_to_an_observer_that_is_done() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..=1_000_000));
    model.require((x + 2 * y).at_most(1_500_001));
    let cases = [
        (x + y, false, u64::MAX, ("the objective", None), None),
        (x + y, true, u64::MAX, ("the objective", None), None),
        ((y + 1).into(), true, 3, ("y + 1", Some(y)), Some(StopReason::SolutionLimit)),
    ];
    for (objective, is_done, limit, names, stopped) in cases {
        let story = Arc::new(Mutex::new(Story { is_done, ..Story::default() }));
        let solver = model.solver().unwrap().solution_limit(limit).observed_by(story.clone());
        let improvements = solver.maximize(&objective).unwrap();
        let values = Vec::from_iter(improvements.map(|solution| solution.value(&objective)));

        let story = story.lock().unwrap();
        let goal = story.goal.as_ref().unwrap();
        assert_eq!((goal.name(), goal.variable()), names);
        assert!(goal.is_maximized());
        assert_eq!(story.values, values);
        assert_eq!(story.ends, [stopped]);
        assert!(values.len() < 100);
        assert_eq!(matches!(story.probes[..], [Decision::AtLeast(_), ..]), !is_done);
    }
}

#[test]
fn a_decision_on_a_view_is_told_in_terms_of_its_variable() {
    let mut model = Model::new();
    let x = model.int("x", 1..=4);
    let solver = model.solver().unwrap().phase([10 - x], InputOrder, SplitLow).solution_limit(2);
    let decisions = replay(solver, counted).decisions;
    let expected = [Decision::AtLeast(3), Decision::AtLeast(4), Decision::AtMost(3)];
    assert_eq!(decisions, expected.map(|decision| (x, decision)));
}

#[test]
fn every_failure_has_its_cause() {
    let (model, column) = queens(7);
    let causes = |replay: Replay| {
        let mut causes = HashSet::new();
        for SeenFailure { cause, constraint, .. } in replay.failures {
            assert_eq!(matches!(cause, Cause::Constraint | Cause::Objective), constraint.is_some());
            causes.insert(cause);
        }
        causes
    };
    let counting = |solver| causes(replay(solver, counted));
    let maximizing = |solver, objective: Expr| {
        causes(replay(solver, |observed| maximized(&observed, &objective)))
    };
    let solver = model.solver().unwrap().variable_order(InputOrder);

    for strength in STRENGTHS {
        assert_eq!(counting(solver.clone().propagation(strength)), [Cause::Constraint].into());
    }

    let bounded = maximizing(solver.clone(), column[0].into());
    assert_eq!(bounded, [Cause::Constraint, Cause::Bound].into());
    assert!(maximizing(solver.clone(), sum(&column[2..])).contains(&Cause::Objective));

    let restarting = queens_solver(6).propagation(Propagation::ForwardChecking);
    let restarting = restarting.restarts(Restarts::constant(1)).variable_order(Random);
    let met = HashSet::from_iter((0..9).flat_map(|seed| counting(restarting.clone().seed(seed))));
    assert_eq!(met, HashSet::from([Cause::Constraint, Cause::Nogood]));

    let assuming = solver.assuming([(column[2] + 1).equals(3), column[2].equals(3)]).unwrap();
    assert_eq!(counting(assuming), [Cause::Assumption(column[2])].into());
}

#[test]
fn a_failure_names_its_constraint_even_among_merged_disequalities() {
    for far in [2, 9000] {
        let mut model = Model::new();
        let x = model.int("x", [0, 1, far]);
        let y = model.int("y", [1]);
        model.require((x + 1).not_equals(y)).named("below");
        model.require(x.not_equals(y)).named("level");
        model.require((x * y).at_most(1));
        let solver = model.solver().unwrap().variable_order(InputOrder);
        let solver = solver.propagation(Propagation::Backtracking);
        let failures = replay(solver, counted).failures;
        let names =
            Vec::from_iter(failures.iter().map(|failure| failure.constraint.as_deref().unwrap()));
        assert_eq!(names, ["below", "level", "x * y <= 1"]);
    }
}

#[test]
fn forward_checking_names_the_variable_that_it_emptied() {
    let (model, column) = queens(3);
    let solver = model.solver().unwrap().variable_order(InputOrder);
    let replay = replay(solver.propagation(Propagation::ForwardChecking), counted);
    let emptied = Vec::from_iter(replay.failures.iter().map(|failure| failure.emptied.unwrap()));
    assert_eq!(emptied, [column[2], column[1], column[2]]);
}

#[test]
fn a_model_tells_its_names_and_domains() {
    let mut model = Model::new();
    let x = model.ints("x", 2, [1, 2, 7]);
    let flag = model.bool("flag");
    let colour = model.choice("colour", ["red", "blue"]).index();
    assert!(model.variables().eq([x[0], x[1], flag.into(), colour]));
    assert_eq!(
        [x[1], 3 - x[0], x[0] - 2, 5.into()].map(|var| model.name(var)),
        ["x[1]", "-x[0] + 3", "x[0] - 2", "5"]
    );
    assert_eq!(model.domain(3 - x[0]), Domain::from([-4, 1, 2]));
    assert_eq!(
        [x[0], flag.into()].map(|var| model.value_names(var)),
        [None, Some(vec!["false", "true"])]
    );
    assert!(model.value_names(colour).unwrap()[1].contains("blue"));
}

#[test]
fn the_calls_add_up_to_a_search_that_learns() {
    let (model, column) = queens(7);
    let solver = model.solver().unwrap().learning(Learning::Always);
    for solver in [solver.clone(), solver.variable_order(InputOrder).restarts(Restarts::luby(2))] {
        let work = replay(solver.clone(), counted).counted;
        assert_eq!(work.solutions, 40);
        assert!(work.failures > 0);
        replay(solver, |observed| {
            let mut search = observed.maximize(column[3]).unwrap();
            assert_eq!(search.by_ref().last().unwrap().value(column[3]), 6);
            search.statistics()
        });
    }
}
