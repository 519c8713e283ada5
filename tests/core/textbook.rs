//! Backtracking and forward checking against a naive reference, decision for decision.

use std::sync::{Arc, Mutex};

use csp_core::heuristics::{Decision, FirstFail, InputOrder};
use csp_core::*;
use fastrand::Rng;

use crate::random_expressions::{Both, Function, random_constraint};

/// A constraint as a reference reads it. `holds` takes a value for every variable of the model.
pub(crate) struct PlainConstraint {
    pub(crate) scope: Vec<usize>,
    pub(crate) holds: Function<i64, bool>,
}

/// Which of the textbook's algorithms to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Algorithm {
    pub(crate) looks_ahead: bool,
    pub(crate) fails_first: bool,
}

pub(crate) const ALGORITHMS: [Algorithm; 3] = [
    Algorithm { looks_ahead: false, fails_first: false },
    Algorithm { looks_ahead: true, fails_first: false },
    Algorithm { looks_ahead: true, fails_first: true },
];

impl Algorithm {
    /// A solver that is set to run this algorithm.
    pub(crate) fn solver(self, model: &Model) -> Solver {
        let strength =
            if self.looks_ahead { Propagation::ForwardChecking } else { Propagation::Backtracking };
        let solver = model.solver().unwrap().propagation(strength);
        if self.fails_first {
            solver.variable_order(FirstFail)
        } else {
            solver.variable_order(InputOrder)
        }
    }
}

/// The algorithms as a textbook has them.
struct Naive<'a> {
    constraints: &'a [PlainConstraint],
    algorithm: Algorithm,
    values: Vec<i64>,
    decisions: Vec<(usize, i64)>,
}

impl Naive<'_> {
    fn search(&mut self, undecided: &[usize], domains: &[Vec<i64>]) {
        let size = |&&var: &&usize| if self.algorithm.fails_first { domains[var].len() } else { 0 };
        let Some(&var) = undecided.iter().min_by_key(size) else { return };
        let rest = Vec::from_iter(undecided.iter().copied().filter(|&other| other != var));
        for &value in &domains[var] {
            self.decisions.push((var, value));
            self.values[var] = value;
            if let Some(left) = self.check(var, &rest, domains.to_vec()) {
                self.search(&rest, &left);
            }
        }
    }

    /// The domains that are left after a decision on `var`, unless the decision fails.
    fn check(
        &mut self,
        var: usize,
        undecided: &[usize],
        mut domains: Vec<Vec<i64>>,
    ) -> Option<Vec<Vec<i64>>> {
        for PlainConstraint { scope, holds } in self.constraints {
            if !scope.contains(&var) {
                continue;
            }
            let open = Vec::from_iter(scope.iter().filter(|other| undecided.contains(other)));
            match open[..] {
                [] if !holds(&self.values) => return None,
                [&last] if self.algorithm.looks_ahead => domains[last].retain(|&value| {
                    self.values[last] = value;
                    holds(&self.values)
                }),
                _ => {}
            }
        }
        if domains.iter().any(Vec::is_empty) { None } else { Some(domains) }
    }
}

#[derive(Default)]
struct Decisions(Vec<(IntVar, Decision)>);

impl Observer for Decisions {
    fn on_decision(&mut self, var: IntVar, decision: Decision) {
        self.0.push((var, decision));
    }
}

/// Every decision that the solver takes in a count.
pub(crate) fn decisions(solver: Solver) -> Vec<(IntVar, Decision)> {
    let observer = Arc::new(Mutex::new(Decisions::default()));
    let stopped = solver.observed_by(observer.clone()).count().stopped();
    assert!(matches!(stopped, None | Some(StopReason::SolutionLimit)));
    let Decisions(made) = std::mem::take(&mut *observer.lock().unwrap());
    made
}

/// A constraint as the only one of a model prints.
fn text(variables: &Model, constraint: &Constraint) -> String {
    let mut model = variables.clone();
    model.require(constraint);
    model.to_string().lines().last().unwrap().into()
}

/// A random model, and the same for a reference to read.
pub(crate) struct Case<const N: usize> {
    pub(crate) model: Model,
    pub(crate) vars: [IntVar; N],
    /// What the constraints on one variable leave. If one domain is empty, all are.
    pub(crate) domains: [Vec<i64>; N],
    pub(crate) constraints: Vec<PlainConstraint>,
}

impl<const N: usize> Case<N> {
    pub(crate) fn new(seed: u64, count: usize) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut variables = Model::new();
        let mut domains =
            [(); N].map(|()| Vec::from_iter((-2..=3).filter(|&value| value == 1 || rng.bool())));
        let vars = std::array::from_fn(|at| variables.int(format!("v{at}"), &domains[at][..]));

        let mut model = variables.clone();
        let mut constraints = Vec::new();
        for _ in 0..count {
            let Both { compute, state } = random_constraint(rng.u32(..3), rng);
            let picks = [(); 3].map(|()| rng.usize(..N));
            let stated = state(&picks.map(|at| vars[at]));

            // The scope is read from the text, so a text that is cut short is of no use.
            let text = text(&variables, &stated);
            let scope = Vec::from_iter((0..N).filter(|at| text.contains(&format!("v{at}"))));
            if text.ends_with("...") || scope.is_empty() {
                continue;
            }

            // Outside a disjunction, each of these two would be several constraints.
            let is_list = text.contains(" and ") || text.starts_with("all_different");
            model.require(if is_list { stated | Constraint::constant(false) } else { stated });
            let holds = Box::new(move |values: &[i64]| compute(&picks.map(|at| values[at])));
            constraints.push(PlainConstraint { scope, holds });
        }

        for PlainConstraint { scope, holds } in &constraints {
            if let [only] = scope[..] {
                domains[only].retain(|&value| holds(&[value; N]));
            }
        }
        if domains.iter().any(Vec::is_empty) {
            domains.fill(Vec::new());
        }
        Self { model, vars, domains, constraints }
    }
}

#[test]
fn random_expressions_grow_the_naive_tree() {
    let mut compared = 0;
    for seed in 0..2500 {
        let Case { model, vars, domains, constraints } = Case::<4>::new(seed, 3);
        for algorithm in ALGORITHMS {
            let mut naive = Naive {
                constraints: &constraints,
                algorithm,
                values: vec![0; 4],
                decisions: Vec::new(),
            };
            naive.search(&[0, 1, 2, 3], &domains);
            let expected =
                naive.decisions.iter().map(|&(at, value)| (vars[at], Decision::Equal(value)));

            let found = decisions(algorithm.solver(&model));
            compared += found.len();
            assert_eq!(found, Vec::from_iter(expected), "seed {seed}, {algorithm:?}, in\n{model}");
        }
    }
    assert!(compared > 100_000, "{compared}");
}

#[test]
fn eight_queens_grow_one_tree_however_they_are_written() {
    type Rule = fn(IntVar, IntVar, i64) -> Constraint;
    let rules: [Rule; 5] = [
        |x, y, gap| x.not_equals(y) & (x - y).abs().not_equals(gap),
        |x, y, gap| !(x.equals(y) | ((x - y) * (x - y)).equals(gap * gap)),
        |x, y, gap| ((x - y) % gap).equals(0).implies((x - y).abs().greater_than(gap)),
        |x, y, gap| all_different([x - y, 0.into(), gap.into(), (-gap).into()]),
        |x, y, gap| predicate([x, y], move |[x, y]| x != y && (x - y).abs() != gap),
    ];
    for rule in rules {
        let mut model = Model::new();
        let q = model.ints("q", 8, 0..8);
        let mut pairs = Vec::new();
        for row in 0..8 {
            for later in row + 1..8 {
                pairs.push(rule(q[row], q[later], (later - row) as i64));
            }
        }
        model.require(all(pairs));

        let size = |solver: Solver| solver.count().statistics().decisions;
        let solver = model.solver().unwrap().variable_order(InputOrder);
        assert_eq!(size(solver.clone().propagation(Propagation::Backtracking)), 15_720);
        let solver = solver.propagation(Propagation::ForwardChecking);
        assert_eq!([size(solver.clone()), size(solver.variable_order(FirstFail))], [1_724, 1_360]);
    }
}

#[test]
fn an_all_different_of_computed_terms_is_a_constraint_for_each_pair() {
    let mut model = Model::new();
    let x = model.ints("x", 5, -2..=2);
    let terms = [x[0].abs(), x[1] + x[2], 2 * x[3], x[4] * x[0]];
    let mut whole = model.clone();
    let mut pairs = model;
    whole.require(all_different(&terms));
    let mut differences = Vec::new();
    for (at, term) in terms.iter().enumerate() {
        for earlier in &terms[..at] {
            differences.push(earlier.not_equals(term));
        }
    }
    pairs.require(all(differences));

    for strength in [Propagation::Backtracking, Propagation::ForwardChecking] {
        let [whole, pairs] =
            [&whole, &pairs].map(|model| decisions(model.solver().unwrap().propagation(strength)));
        assert_eq!(whole, pairs);
    }
}

#[test]
fn a_wide_term_is_solved_for() {
    let mut model = Model::new();
    let x = model.int("x", 1..=3);
    let wide = model.ints("wide", 2, 0..1_i64 << 50);
    model.require((x * x).equals(wide[0] - 1_000_000_000));
    model.require((3 * wide[1]).at_most(x.abs() + 2));
    let solver = model.solver().unwrap().propagation(Propagation::ForwardChecking);
    assert_eq!(solver.decision_limit(20).count().exact(), Some(6));
}

#[test]
fn clues_grow_one_tree_however_they_are_stated() {
    const PUZZLE: &[u8; 81] =
        b"..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3..";
    let given =
        Grid::from_fn(9, 9, |row, column| char::from(PUZZLE[9 * row + column]).to_digit(10));
    let mut blank = Model::new();
    let cell = blank.int_grid("cell", 9, 9, 1..=9);
    for unit in cell.lines().chain(cell.blocks(3, 3)) {
        blank.require(all_different(unit));
    }
    let clues = Vec::from_iter(given.indexed().filter_map(|(at, &digit)| Some((cell[at], digit?))));

    let spellings: [fn(IntVar, u32) -> Constraint; 5] = [
        |cell, digit| cell.equals(digit),
        |cell, digit| (cell * cell).equals(digit * digit),
        |cell, digit| table([cell], [[i64::from(digit)]]),
        |cell, digit| global_cardinality([cell], [(i64::from(digit), 1..=1)]),
        |cell, digit| {
            let others = (1..=9).filter(|&other| other != digit).map(Expr::from);
            all_different(others.chain([cell.into()]))
        },
    ];
    let first_solution = |solver: Solver, strength| {
        decisions(solver.propagation(strength).variable_order(FirstFail).solution_limit(1))
    };
    for strength in [Propagation::Backtracking, Propagation::ForwardChecking] {
        let equations = clues.iter().map(|&(cell, digit)| cell.equals(digit));
        let as_domains = blank.solver().unwrap().assuming(equations).unwrap();
        let expected = first_solution(as_domains, strength);
        assert!(strength == Propagation::Backtracking || expected.len() == 81);
        for (number, spelling) in spellings.into_iter().enumerate() {
            let mut model = blank.clone();
            for &(cell, digit) in &clues {
                model.require(spelling(cell, digit));
            }
            let found = first_solution(model.solver().unwrap(), strength);
            assert!(found == expected, "spelling {number} under {strength}");
        }
    }
}

#[test]
fn a_wide_variable_loses_the_values_that_its_own_constraints_forbid() {
    let mut model = Model::new();
    let wide = model.ints("wide", 2, 0..1_i64 << 50);
    model.require(wide[0].is_in([7, 1_i64 << 40]));
    model.require((3 * wide[1]).at_most(8));
    for strength in [Propagation::Backtracking, Propagation::ForwardChecking] {
        let count = model.solver().unwrap().propagation(strength).decision_limit(20).count();
        assert_eq!(count.exact(), Some(6));
    }
}
