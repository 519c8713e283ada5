//! One model's questions, each under the watch and against a plain depth-first search.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::families::{Family, Instance};
use crate::heuristics::{FirstFail, InputOrder, MinValue, Random};
use crate::random::Rng;
use crate::watch::{PlantedFault, Sight, SolutionWatch};
use crate::{
    Constraint, Deduction, Explanation, Expr, IntVar, Learning, Model, Optimum, Outcome, Restarts,
    Solution, Solver, Uniqueness, all, any,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TrialQuestion {
    Solve,
    Count,
    Uniqueness,
    List,
    PossibleValues,
    Explain,
    Minimize,
}

impl TrialQuestion {
    pub(super) const ALL: [Self; 7] = [
        Self::Solve,
        Self::Count,
        Self::Uniqueness,
        Self::List,
        Self::PossibleValues,
        Self::Explain,
        Self::Minimize,
    ];
}

pub(super) struct WatchedTrial {
    model: Model,
    cost: Expr,
    vars: Vec<IntVar>,
    /// Every solution, from depth-first search alone.
    solutions: Vec<Solution>,
    rng: Rng,
    pub(super) fault: Option<PlantedFault>,
    /// The watch of the latest question.
    watch: Option<Arc<SolutionWatch>>,
}

impl WatchedTrial {
    pub(super) fn new(family: Family, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let Instance { model, cost } = family.instance(&mut rng);
        let solutions = Vec::from_iter(plain_search(&model).solutions());
        assert!(!solutions.is_empty(), "{family:?} {seed} has lost its planted solution");
        let vars = model.variables().collect();
        Self { model, cost, vars, solutions, rng, fault: None, watch: None }
    }

    /// Panics on a wrong answer. Returns what the watch has seen.
    pub(super) fn ask(&mut self, question: TrialQuestion, threads: usize) -> BTreeMap<Sight, u64> {
        let watched = match question {
            TrialQuestion::Minimize => self.best().clone(),
            _ => self.solutions[self.rng.usize(..self.solutions.len())].clone(),
        };
        let first_rng = self.rng.clone();
        let asked =
            catch_unwind(AssertUnwindSafe(|| self.ask_watching(watched, question, threads)));
        let panic = match asked {
            Ok(counts) => return counts,
            Err(panic) => panic,
        };

        // The answer may have lost other solutions than the watched one. Watching each names the
        // culprit.
        for watched in self.solutions.clone() {
            if self.culprit().is_some() {
                break;
            }
            self.rng = first_rng.clone();
            _ = catch_unwind(AssertUnwindSafe(|| self.ask_watching(watched, question, threads)));
        }
        resume_unwind(panic)
    }

    /// The first thing that excluded the watched solution, in the latest question.
    pub(super) fn culprit(&self) -> Option<&(Sight, String)> {
        self.watch.as_ref()?.first_culprit()
    }

    fn ask_watching(
        &mut self,
        watched: Solution,
        question: TrialQuestion,
        threads: usize,
    ) -> BTreeMap<Sight, u64> {
        let solver = self.watched_solver(watched, question).threads(threads);
        match question {
            TrialQuestion::Solve => self.check_solve(&solver),
            TrialQuestion::Count => self.check_count(solver),
            TrialQuestion::Uniqueness => self.check_uniqueness(&solver),
            TrialQuestion::List => self.check_list(&solver),
            TrialQuestion::PossibleValues => self.check_possible_values(&solver),
            TrialQuestion::Explain => self.check_explain(&solver),
            TrialQuestion::Minimize => self.check_minimize(&solver),
        }
        self.watch.as_ref().unwrap().counts()
    }

    /// A solver with random settings, among which the defaults are common.
    fn watched_solver(&mut self, watched: Solution, question: TrialQuestion) -> Solver {
        let haste = self.rng.one_of(&[1, 10, 100, 100, 400]).unwrap();
        let mut model = self.model.clone();
        model.watch = Some(Arc::new(SolutionWatch::new(watched.values, haste, self.fault)));
        self.watch.clone_from(&model.watch);

        let solver = model.solver().unwrap().seed(self.rng.u64(..));
        let solver = match self.rng.u8(..10) {
            0 => solver.learning(Learning::InTurns).variable_order(FirstFail),
            1 => solver.learning(Learning::InTurns).restarts(Restarts::luby(2)),
            2 => solver.learning(Learning::Always).value_order(Random).restarts(Restarts::luby(2)),
            3 => solver.suggest(&self.vars, InputOrder, MinValue),
            4..7 => solver.learning(Learning::Always),
            _ => solver,
        };
        // Otherwise a count is left to depth-first search.
        if question == TrialQuestion::Count { solver.learning(Learning::Always) } else { solver }
    }

    fn best(&self) -> &Solution {
        self.solutions.iter().min_by_key(|solution| solution.value(&self.cost)).unwrap()
    }

    fn check_solve(&self, solver: &Solver) {
        let outcome = solver.solve();
        assert!(matches!(&outcome, Outcome::Solved(found) if self.solutions.contains(found)));
    }

    fn check_count(&mut self, solver: Solver) {
        let shown = if self.rng.u8(..4) == 0 { &self.vars[1..4] } else { &self.vars[..] };
        let distinct = BTreeSet::from_iter(self.solutions.iter().map(|found| found.values(shown)));
        assert_eq!(solver.projected_on(shown).count().exact(), Some(distinct.len() as u64));
    }

    /// One solution is left, or two, since it is the last that is hard to find.
    fn check_uniqueness(&mut self, solver: &Solver) {
        let watched = &self.watch.as_ref().unwrap().values;
        let (mut kept, mut others): (Vec<_>, Vec<_>) =
            self.solutions.iter().partition(|solution| solution.values == *watched);
        if self.rng.bool() {
            kept.extend(others.pop());
        }
        let solver = solver.assuming(others.iter().map(|solution| self.ruling_out(solution)));
        match solver.unwrap().uniqueness() {
            Uniqueness::Unique(only) => assert_eq!(kept, [&only]),
            Uniqueness::Several([first, second]) => {
                assert!(first != second && kept.contains(&&first) && kept.contains(&&second));
            }
            wrong => panic!("{wrong:?}"),
        }
    }

    fn check_list(&self, solver: &Solver) {
        let mut listed = Vec::from_iter(solver.solutions().map(|solution| solution.values));
        let mut expected =
            Vec::from_iter(self.solutions.iter().map(|solution| solution.values.clone()));
        listed.sort_unstable();
        expected.sort_unstable();
        assert_eq!(listed, expected);
    }

    fn check_possible_values(&self, solver: &Solver) {
        let Deduction::Remaining(left) = solver.possible_values(&self.vars) else {
            panic!("there are solutions");
        };
        for &var in &self.vars {
            let expected = BTreeSet::from_iter(self.solutions.iter().map(|found| found.value(var)));
            assert_eq!(BTreeSet::from_iter(left.values(var)), expected);
        }
    }

    /// Up to three assumptions rule out some solutions each, and together all. So a conflict needs
    /// each of them.
    fn check_explain(&self, solver: &Solver) {
        let groups = self.solutions.chunks(self.solutions.len().div_ceil(3));
        let mut bans = Vec::new();
        for (number, group) in groups.enumerate() {
            let ban = all(group.iter().map(|found| self.ruling_out(found)));
            bans.push(ban.named(format!("ban {number}")));
        }
        let explanation = solver.assuming(&bans).unwrap().explain();
        let Explanation::NoSolution(conflict) = &explanation else { panic!("{explanation}") };
        assert_eq!(conflict.stopped(), None);

        let mut named = Vec::from_iter(self.model.constraints.iter().map(|rule| rule.into_owned()));
        named.extend(bans);
        named.retain(|rule| conflict.names().contains(&self.model.name_of(rule)));
        assert!(!self.is_satisfiable(&named), "{explanation}");
        for position in 0..named.len() {
            let others = [&named[..position], &named[position + 1..]].concat();
            assert!(self.is_satisfiable(&others), "{explanation}\nis not minimal");
        }
    }

    fn check_minimize(&mut self, solver: &Solver) {
        let least = self.best().value(&self.cost);
        let is_turned = self.rng.bool();
        let search =
            if is_turned { solver.maximize(-&self.cost) } else { solver.minimize(&self.cost) };
        let mut search = search.unwrap();
        let Optimum::Proved(best) = search.best() else { panic!("there is a best solution") };
        assert_eq!(best.value(&self.cost), least);
        assert_eq!(search.bound(), Some(if is_turned { -least } else { least }));
    }

    fn ruling_out(&self, solution: &Solution) -> Constraint {
        any(self.vars.iter().map(|&var| var.not_equals(solution.value(var))))
    }

    fn is_satisfiable(&self, constraints: &[Constraint]) -> bool {
        let mut model = self.model.unconstrained();
        for constraint in constraints {
            model.require(constraint);
        }
        plain_search(&model).solve() != Outcome::NoSolution
    }
}

fn plain_search(model: &Model) -> Solver {
    model.solver().unwrap().learning(Learning::Never).variable_order(FirstFail)
}
