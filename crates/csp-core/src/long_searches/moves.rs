//! Each source of moves, and the bounds of hand arithmetic, on [small plans](super::plans) whose optima come from plain
//! depth-first search. `CASES=2000` tries that many of each kind, from the seed `FIRST` on.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::families::Instance;
use super::plans::PlanKind;
use super::setting;
use crate::compile::Problem;
use crate::flat::FlatModel;
use crate::presolve::Premises;
use crate::presolve::bounds::{HandBound, arithmetic};
use crate::propagation::budget::Budget;
use crate::random::Rng;
use crate::search::local::{Structures, Walk};
use crate::structure::dataflow::Dataflow;
use crate::watch::{Sight, SolutionWatch};
use crate::{Learning, Model, Optimum, Solution, all, disjunctive, max};

/// A walk has so much work, which is enough for a few spells of each method.
const WORK: u64 = 3_000_000;
/// Checking a walk on the model takes far longer than a move.
const MOVES_PER_CHECK: u64 = 50;

struct PlanCase {
    kind: PlanKind,
    seed: u64,
    instance: Instance,
    best: Option<Solution>,
}

impl PlanCase {
    fn all() -> impl Iterator<Item = Self> {
        let first = setting("FIRST", 0);
        let seeds = first..first + setting("CASES", 25);
        seeds.flat_map(|seed| PlanKind::ALL.map(|kind| (kind, seed))).map(|(kind, seed)| {
            let instance = kind.instance(&mut Rng::with_seed(seed));
            let solver = instance.model.solver().unwrap().learning(Learning::Never);
            let best = solver.minimize(&instance.cost).unwrap().last();
            Self { kind, seed, instance, best }
        })
    }

    fn least_cost(&self) -> Option<i64> {
        Some(self.best.as_ref()?.value(&self.instance.cost))
    }

    fn presolved(&self) -> FlatModel {
        let Instance { model, cost } = &self.instance;
        let problem = Arc::new(Problem::new(model, Arc::clone(&model.constraints)).unwrap());
        let (problem, var) = problem.with_objective(cost).unwrap();
        let premises = Premises { may_rewrite: true, ..Premises::default() };
        problem.presolved_whole(&premises, Some((var, false)), &mut Budget::unlimited()).unwrap()
    }

    fn walk(&self, hint: &[Option<i64>]) -> Walk {
        let dataflow = Dataflow::of(self.presolved(), &mut Budget::unlimited()).unwrap();
        Walk::start(dataflow, Structures::Used, hint, self.seed, Budget::unlimited()).unwrap()
    }

    /// Panics unless the values are a solution with this cost.
    fn check(&self, values: Vec<i64>, cost: i64) {
        let model = &self.instance.model;
        let context = format!("{:?} {}: {values:?} in\n{model}", self.kind, self.seed);
        let given = model.variables().map(|var| var.equals(values[var.index()]));
        assert_eq!(model.check(given).expect(&context), [""; 0], "{context}");
        let solution =
            Solution::new(model, model.flat_variables().unwrap().layouts(), values.into());
        assert_eq!(solution.value(&self.instance.cost), cost, "{context}");
    }
}

#[test]
fn what_a_walk_takes_for_a_solution_is_one_and_it_mostly_finds_the_best() {
    // By kind: the cases that have a solution, and those in which the walk has found the best.
    let mut tallies = BTreeMap::<PlanKind, [u64; 2]>::new();
    let mut checks = BTreeMap::<&str, u64>::new();
    for case in PlanCase::all() {
        let mut walk = case.walk(&[]);
        let mut moves = 0_u64;
        while walk.work() < WORK {
            walk.step().unwrap();
            moves += 1;
            if moves.is_multiple_of(MOVES_PER_CHECK)
                && let Some((source, values, cost)) = walk.present_solution()
            {
                case.check(values, cost);
                *checks.entry(source).or_default() += 1;
            }
        }
        if let Some(cost) = walk.best_cost() {
            case.check(walk.best_values().unwrap(), cost);
        }
        if let Some(least) = case.least_cost() {
            let [solvable, solved] = tallies.entry(case.kind).or_default();
            *solvable += 1;
            *solved += u64::from(walk.best_cost() == Some(least));
            if walk.best_cost() != Some(least) {
                println!("{:?} {}: {:?} for {least}", case.kind, case.seed, walk.best_cost());
            }
        }
    }

    println!("{tallies:?}\n{checks:?}");
    assert!(tallies.values().all(|&[solvable, solved]| 4 * solved >= 3 * solvable), "{tallies:?}");
    let of_schedules = ["tabu search", "critical paths", "order of jobs", "order of tasks"];
    for source in
        of_schedules.into_iter().chain(["routes", "timetable", "repacking", "items", "rectangles"])
    {
        assert!(checks.get(source).is_some_and(|&count| count >= 100), "{source} in {checks:?}");
    }
}

#[test]
fn a_walk_mostly_keeps_a_hint_that_is_a_solution() {
    let mut hinted = 0;
    let mut kept = 0;
    for case in PlanCase::all() {
        let Some(best) = &case.best else { continue };
        let hint = Vec::from_iter(best.values.iter().copied().map(Some));
        hinted += 1;
        kept += u64::from(case.walk(&hint).best_cost() == case.least_cost());
    }
    assert!(hinted >= 100 && 10 * kept >= 9 * hinted, "{kept} of {hinted}");
}

#[test]
fn a_move_on_a_long_critical_path_takes_work_in_proportion_to_the_tasks() {
    const TASKS: u64 = 3000;
    let rng = &mut Rng::with_seed(1);
    let mut model = Model::new();
    let mut queues = [Vec::new(), Vec::new()];
    let mut ends = Vec::new();
    for start in model.ints("start", TASKS as usize, 0..300_000) {
        let durations = [(0, rng.i64(1..99)), (1, rng.i64(1..99))];
        let task = model.flexible_task("machine", start, durations);
        for (machine, queue) in queues.iter_mut().enumerate() {
            queue.push(task.on(&machine).unwrap().clone());
        }
        ends.push(task.task().end());
    }
    model.require(all(queues.map(disjunctive)));
    let instance = Instance { model, cost: max(ends) };

    let mut walk = PlanCase { kind: PlanKind::Shop, seed: 0, instance, best: None }.walk(&[]);
    assert!(walk.sources().into_iter().any(|source| source == "tabu search"));
    for _ in 0..20 {
        let work_before = walk.work();
        walk.step().unwrap();
        assert!(walk.work() - work_before < 200 * TASKS);
    }
}

#[test]
fn hand_arithmetic_is_never_above_the_optimum() {
    let mut tight = BTreeMap::<PlanKind, u64>::new();
    for case in PlanCase::all() {
        let model = case.presolved();
        let context = format!("{:?} {}:\n{}", case.kind, case.seed, case.instance.model);
        match (arithmetic(&model, &mut Budget::unlimited()).unwrap(), case.least_cost()) {
            (HandBound::AtLeast(Some(bound)), Some(least)) => {
                let bound = model.objective.unwrap().show(bound as i64);
                assert!(bound <= least, "{bound} > {least} for {context}");
                *tight.entry(case.kind).or_default() += u64::from(bound == least);
            }
            (bound, least) => assert_eq!(least, None, "{bound:?} for {context}"),
        }
    }
    for kind in [PlanKind::Shop, PlanKind::Project, PlanKind::Bins, PlanKind::Rectangles] {
        assert!(tight[&kind] >= 3, "{tight:?}");
    }
}

#[test]
fn no_worker_excludes_the_watched_optimum_of_a_plan() {
    // So short a head start leaves each worker something to do.
    const HASTE: u64 = 10_000;
    let mut seen = BTreeMap::<Sight, u64>::new();
    for mut case in PlanCase::all() {
        let least = case.least_cost();
        let values = case.best.take().map_or([].into(), |best| best.values);
        let watch = Arc::new(SolutionWatch::new(values, HASTE, None));
        let Instance { mut model, cost } = case.instance;
        model.watch = Some(Arc::clone(&watch));

        let solver = model.solver().unwrap().threads(1 + case.seed as usize % 2);
        let found = match solver.minimize(&cost).unwrap().best() {
            Optimum::Proved(best) => Some(best.value(&cost)),
            Optimum::NoSolution => None,
            unfinished => panic!("{unfinished:?}"),
        };
        assert_eq!(found, least, "{:?} {}", case.kind, case.seed);
        for (sight, count) in watch.counts() {
            *seen.entry(sight).or_default() += count;
        }
    }
    for sight in [Sight::Compilation, Sight::Bound("arithmetic"), Sight::Solution("local search")] {
        assert!(seen.get(&sight).is_some_and(|&count| count >= 20), "{sight:?} in {seen:?}");
    }
}
