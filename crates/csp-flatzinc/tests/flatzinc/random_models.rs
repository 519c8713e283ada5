//! Seeded random files over every constraint and form, against brute force.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use csp_core::Learning;
use fastrand::Rng;

use crate::meanings::{MEANINGS, Meaning};
use crate::{options, run_with, solutions, sorted};

const INTS: usize = 3;
const BOOLS: usize = 3;

#[derive(Clone, Copy)]
enum Operand {
    Number(i64),
    Truth(bool),
    /// A variable's position. The integers come first.
    Variable(usize),
}

impl Operand {
    fn text(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
            Self::Variable(index) => format!("v{index}"),
        }
    }

    fn value(self, assignment: &[i64]) -> i64 {
        match self {
            Self::Number(number) => number,
            Self::Truth(truth) => truth.into(),
            Self::Variable(index) => assignment[index],
        }
    }
}

/// Whether an assignment satisfies one constraint.
type Test = Box<dyn Fn(&[i64]) -> bool>;

/// What one search of a model with unbounded variables printed.
struct Claim {
    text: String,
    found: Vec<Vec<i64>>,
    has_verdict: bool,
}

/// A random model, as FlatZinc and as tests for brute force.
struct RandomModel {
    rng: Rng,
    /// Everything but the solve item.
    text: String,
    domains: Vec<Vec<i64>>,
    tests: Vec<Test>,
}

fn listed(operands: &[Operand]) -> String {
    operands.iter().map(|operand| operand.text()).collect::<Vec<_>>().join(",")
}

/// A few values near 0, half the time with holes.
fn random_domain(rng: &mut Rng) -> Vec<i64> {
    let low = rng.i64(-3..=1);
    let keeps_all = rng.bool();
    let high = low + rng.i64(0..=5);

    let mut values = vec![low];
    for value in low + 1..=high {
        if keeps_all || rng.bool() {
            values.push(value);
        }
    }
    values
}

impl RandomModel {
    /// The last `open` integers are declared without bounds, and brute force tries them near 0.
    fn new(seed: u64, open: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut text = String::new();
        let mut domains = Vec::new();
        for index in 0..INTS {
            let mut values = random_domain(&mut rng);
            let mut domain = format!("{values:?}").replace('[', "{").replace(']', "}");
            if index + open >= INTS {
                let reach = 15 / open as i64;
                values = (-reach..=reach).collect();
                domain = "int".into();
            }
            text += &format!("var {domain}: v{index} :: output_var;\n");
            domains.push(values);
        }

        for index in INTS..INTS + BOOLS {
            text += &format!("var bool: v{index} :: output_var;\n");
            domains.push(vec![0, 1]);
        }
        Self { rng, text, domains, tests: Vec::new() }
    }

    /// `kind` is a letter of [`Meaning::parameters`].
    fn operand(&mut self, kind: char) -> Operand {
        let is_variable = self.rng.u8(..5) > 0;
        match kind {
            'i' | 'j' if is_variable => Operand::Variable(self.rng.usize(..INTS)),
            'b' | 'c' if is_variable => Operand::Variable(INTS + self.rng.usize(..BOOLS)),
            'b' | 'c' | 't' => Operand::Truth(self.rng.bool()),
            'f' => Operand::Number(self.rng.i64(-1..=2)),
            'm' | 'r' => Operand::Number(self.rng.i64(0..=2)),
            _ if self.rng.bool() => Operand::Number(if self.rng.bool() { 1 } else { -1 }),
            _ => Operand::Number(self.rng.i64(-3..=3)),
        }
    }

    fn argument(&mut self, kind: char, length: usize) -> Vec<Operand> {
        let count = match kind {
            'w' => return vec![Operand::Number(if length.is_multiple_of(2) { 2 } else { 1 })],
            'Y' => return [0, 1].map(Operand::Number).into(),
            's' | 'J' | 'C' => self.rng.usize(..4),
            'R' => length * self.rng.usize(..5),
            'M' => 4,
            'A'..='Z' => length,
            _ => 1,
        };
        (0..count).map(|_| self.operand(kind.to_ascii_lowercase())).collect()
    }

    /// Adds a call with random arguments, in the form of one of the suffixes.
    fn require(&mut self, meaning: &'static Meaning, suffixes: &[&'static str]) {
        let Meaning { name, parameters, holds } = *meaning;
        let needs_items = name.contains("imum") || name.contains("table");
        let length = self.rng.usize(usize::from(needs_items)..=4);
        let mut arguments = Vec::new();
        let mut texts = Vec::new();
        for kind in parameters.chars() {
            let operands = self.argument(kind, length);
            texts.push(match kind {
                's' => format!("{{{}}}", listed(&operands)),
                'A'..='Z' => format!("[{}]", listed(&operands)),
                _ => listed(&operands),
            });
            arguments.push(operands);
        }

        let form = *self.rng.choice(suffixes).unwrap();
        let control = self.operand('b');
        if !form.is_empty() {
            texts.push(control.text());
        }
        let takes_result = ["_and", "_or", "_xor"].iter().any(|ending| name.ends_with(ending));
        let suffix = if form == "_reif" && takes_result && self.rng.bool() { "" } else { form };
        let level = self.rng.choice(["", " :: domain", " :: bounds"]).unwrap();
        self.text += &format!("constraint {name}{suffix}({}){level};\n", texts.join(", "));

        self.tests.push(Box::new(move |assignment| {
            let mut values = Vec::new();
            for operands in &arguments {
                values.push(operands.iter().map(|operand| operand.value(assignment)).collect());
            }
            let holds = holds(&values);
            match (form, control.value(assignment) == 1) {
                ("", _) | (_, true) => holds,
                ("_imp", false) => true,
                _ => !holds,
            }
        }));
    }

    /// Every solution, in ascending order.
    fn brute_force(&self) -> Vec<Vec<i64>> {
        let mut assignments: Vec<Vec<i64>> = vec![Vec::new()];
        for domain in &self.domains {
            let mut extended = Vec::new();
            for start in &assignments {
                for &value in domain {
                    extended.push([&start[..], &[value]].concat());
                }
            }
            assignments = extended;
        }
        assignments.retain(|assignment| self.holds(assignment));
        assignments
    }

    fn holds(&self, assignment: &[i64]) -> bool {
        self.tests.iter().all(|test| test(assignment))
    }

    fn random_search(&mut self) -> String {
        let selections = "input_order first_fail anti_first_fail smallest largest occurrence \
                          most_constrained max_regret dom_w_deg";
        let choices = "indomain indomain_max indomain_middle indomain_median indomain_random \
                       indomain_split indomain_reverse_split indomain_split_random \
                       indomain_interval outdomain_min outdomain_max outdomain_median outdomain_random";
        let restarts = "restart_none restart_luby(1) restart_constant(1) restart_linear(1) \
                        restart_geometric(1.5,1)";
        let selection = self.one_word_of(selections);
        let choice = self.one_word_of(choices);
        let restart = self.one_word_of(restarts);
        let ints = listed(&self.argument('J', 0));
        let bools = listed(&self.argument('C', 0));
        format!(
            ":: seq_search([int_search([{ints}], {selection}, {choice}, complete), \
             bool_search([{bools}], {selection}, {choice})]) :: {restart}"
        )
    }

    fn one_word_of(&mut self, words: &'static str) -> &'static str {
        self.rng.choice(Vec::from_iter(words.split_whitespace())).unwrap()
    }

    /// Lists the solutions and then optimises, against brute force. Returns the number of solutions.
    fn check(mut self) -> usize {
        let expected = self.brute_force();
        let verdict =
            if expected.is_empty() { "=====UNSATISFIABLE=====\n" } else { "==========\n" };
        let search = self.random_search();
        let options = options(|options| {
            options.all_solutions = true;
            options.free_search = self.rng.u8(..4) == 0;
            options.threads = if self.rng.u8(..40) == 0 { 2 } else { 1 };
            options.learning = if self.rng.bool() { Learning::Always } else { Learning::Auto };
        });

        let text = format!("{}solve {search} satisfy;", self.text);
        let printed = run_with(&text, &options);
        assert_eq!(sorted(solutions(&printed)), expected, "\n{text}");
        assert!(printed.ends_with(verdict), "{printed}\n{text}");

        let objective = self.operand('i');
        let sign = if self.rng.bool() { 1 } else { -1 };
        let goal = if sign == 1 { "maximize" } else { "minimize" };
        let text = format!("{}solve {search} {goal} {};", self.text, objective.text());
        let printed = run_with(&text, &options);
        let found = solutions(&printed);
        let merit = |solution: &Vec<i64>| sign * objective.value(solution);
        assert!(found.iter().all(|solution| expected.contains(solution)), "{printed}\n{text}");
        assert!(found.is_sorted_by(|one, next| merit(one) < merit(next)), "{printed}\n{text}");
        assert_eq!(found.last().map(merit), expected.iter().map(merit).max(), "\n{text}");
        assert!(printed.ends_with(verdict), "{printed}\n{text}");
        expected.len()
    }

    /// Brute force sees only some of the solutions, and each claim must hold for those. Returns how
    /// many of the two searches gave a verdict.
    fn check_claims(mut self) -> usize {
        let known = self.brute_force();
        let objective = self.rng.usize(..INTS);
        let is_maximized = self.rng.bool();

        let Claim { text, found, has_verdict: is_complete } = self.claim("satisfy", 600);
        let distinct = BTreeSet::from_iter(&found);
        assert_eq!(distinct.len(), found.len(), "\n{text}");
        let has_all_known = known.iter().all(|solution| distinct.contains(solution));
        assert!(!is_complete || has_all_known, "\n{text}");

        let goal = if is_maximized { "maximize" } else { "minimize" };
        let Claim { text, found: better, has_verdict: is_proved } =
            self.claim(&format!("{goal} v{objective}"), 100);
        // `!` reverses the order, and unlike `-` cannot overflow.
        let merit = |solution: &Vec<i64>| {
            if is_maximized { solution[objective] } else { !solution[objective] }
        };
        assert!(better.is_sorted_by(|one, next| merit(one) < merit(next)), "\n{text}");
        let best_known = known.iter().chain(&found).map(merit).max();
        assert!(!is_proved || better.last().map(merit) >= best_known, "\n{text}");
        usize::from(is_complete) + usize::from(is_proved)
    }

    /// Searches briefly, since wide ranges can take for ever, and checks the solutions.
    fn claim(&self, goal: &str, solution_limit: u64) -> Claim {
        let options = options(|options| {
            options.solution_limit = Some(solution_limit);
            options.time_limit = Some(Duration::from_millis(50));
        });
        let text = format!("{}solve {goal};", self.text);
        let printed = run_with(&text, &options);

        let found = solutions(&printed);
        for solution in &found {
            // The meanings' own arithmetic needs small values.
            if solution.iter().all(|value| value.unsigned_abs() < 1 << 28) {
                assert!(self.holds(solution), "{printed}\n{text}");
            }
        }
        let has_verdict = printed.ends_with("==========\n") || printed.contains("UNSATISFIABLE");
        Claim { text, found, has_verdict }
    }
}

/// The plain form is there twice, so that half the calls have it.
const FORMS: &[&str] = &["", "", "_reif", "_imp"];

/// `CSP_FLATZINC_ROUNDS=100` tries a hundred times as many.
fn seeds(count: u64) -> RangeInclusive<u64> {
    1..=count * std::env::var("CSP_FLATZINC_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

#[test]
fn each_constraint_alone_agrees_with_brute_force() {
    for (meaning, position) in MEANINGS.iter().zip(0..) {
        let mut solutions = 0;
        for seed in seeds(80) {
            let mut model = RandomModel::new(seed << 8 | position, 0);
            model.require(meaning, FORMS);
            solutions += model.check();
        }
        assert!(solutions > 0, "{} was never satisfiable", meaning.name);
    }
}

#[test]
fn mixed_constraints_agree_with_brute_force() {
    let mut satisfiable = 0;
    for seed in seeds(2000) {
        let mut model = RandomModel::new(seed, 0);
        for _ in 0..model.rng.usize(2..=4) {
            let meaning = model.rng.choice(MEANINGS).unwrap();
            model.require(meaning, FORMS);
        }
        if model.check() > 0 {
            satisfiable += 1;
        }
    }
    assert!(satisfiable > 300);
}

#[test]
fn chains_of_views_keep_every_domain() {
    let names = ["int_eq", "int_lin_eq", "int_plus", "bool2int", "bool_eq", "bool_not"];
    let ties: Vec<&Meaning> =
        MEANINGS.iter().filter(|meaning| names.contains(&meaning.name)).collect();
    let mut satisfiable = 0;
    for seed in seeds(2000) {
        let mut model = RandomModel::new(seed, 0);
        for _ in 0..model.rng.usize(1..=4) {
            let tie = *model.rng.choice(&ties).unwrap();
            model.require(tie, &[""]);
        }
        let other = model.rng.choice(MEANINGS).unwrap();
        model.require(other, &["_reif", "_imp"]);
        if model.check() > 0 {
            satisfiable += 1;
        }
    }
    assert!(satisfiable > 300);
}

#[test]
fn inferred_bounds_lose_no_solution() {
    for (meaning, position) in MEANINGS.iter().zip(0..) {
        for seed in seeds(15) {
            let mut model = RandomModel::new(seed << 8 | position, 1);
            model.text += &format!("constraint set_in(v{}, -15..15);\n", INTS - 1);
            model.require(meaning, FORMS);
            model.check();
        }
    }
}

#[test]
fn what_is_claimed_of_unbounded_variables_agrees_with_brute_force() {
    let arithmetic: Vec<&Meaning> =
        MEANINGS.iter().filter(|meaning| meaning.name.contains("int_")).collect();
    let mut verdicts = 0;
    for seed in seeds(600) {
        let mut model = RandomModel::new(seed, 1 + seed as usize % INTS);
        for _ in 0..model.rng.usize(2..=5) {
            let any = model.rng.choice(MEANINGS).unwrap();
            let meaning =
                if model.rng.u8(..4) == 0 { any } else { model.rng.choice(&arithmetic).unwrap() };
            model.require(meaning, FORMS);
        }
        verdicts += model.check_claims();
    }
    assert!(verdicts > 400);
}
