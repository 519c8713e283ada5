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
    /// The integers come first.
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

type Test = Box<dyn Fn(&[i64]) -> bool>;

struct Case {
    rng: Rng,
    /// Everything but the solve item.
    text: String,
    domains: Vec<Vec<i64>>,
    tests: Vec<Test>,
}

fn listed(operands: &[Operand]) -> String {
    operands.iter().map(|it| it.text()).collect::<Vec<_>>().join(",")
}

impl Case {
    /// The last `open` integers are declared without bounds, and brute force tries them near 0.
    fn new(seed: u64, open: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (mut text, mut domains) = (String::new(), Vec::new());
        for index in 0..INTS {
            let (low, keeps_all) = (rng.i64(-3..=1), rng.bool());
            let values =
                (low..=low + rng.i64(0..=5)).filter(|&it| it == low || keeps_all || rng.bool());
            let mut values: Vec<i64> = values.collect();
            let mut domain = format!("{values:?}").replace('[', "{").replace(']', "}");
            if index + open >= INTS {
                let reach = 15 / open as i64;
                (values, domain) = ((-reach..=reach).collect(), "int".into());
            }
            text += &format!("var {domain}: v{index} :: output_var;\n");
            domains.push(values);
        }
        text.extend((INTS..INTS + BOOLS).map(|it| format!("var bool: v{it} :: output_var;\n")));
        domains.resize(INTS + BOOLS, vec![0, 1]);
        Self { rng, text, domains, tests: Vec::new() }
    }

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

    fn require(&mut self, meaning: &'static Meaning, suffixes: &[&'static str]) {
        let Meaning { name, parameters, holds } = *meaning;
        let needs_items = name.contains("imum") || name.contains("table");
        let length = self.rng.usize(usize::from(needs_items)..=4);
        let arguments: Vec<_> = parameters.chars().map(|it| self.argument(it, length)).collect();
        let mut texts: Vec<String> = (parameters.chars().zip(&arguments))
            .map(|(kind, operands)| match kind {
                's' => format!("{{{}}}", listed(operands)),
                'A'..='Z' => format!("[{}]", listed(operands)),
                _ => listed(operands),
            })
            .collect();

        let (form, control) = (*self.rng.choice(suffixes).unwrap(), self.operand('b'));
        texts.extend((!form.is_empty()).then(|| control.text()));
        let takes_result = ["_and", "_or", "_xor"].iter().any(|it| name.ends_with(it));
        let suffix = if form == "_reif" && takes_result && self.rng.bool() { "" } else { form };
        let level = self.rng.choice(["", " :: domain", " :: bounds"]).unwrap();
        self.text += &format!("constraint {name}{suffix}({}){level};\n", texts.join(", "));
        self.tests.push(Box::new(move |assignment| {
            let values = |list: &Vec<Operand>| list.iter().map(|it| it.value(assignment)).collect();
            let holds = holds(&arguments.iter().map(values).collect::<Vec<_>>());
            match (form, control.value(assignment) == 1) {
                ("", _) | (_, true) => holds,
                ("_imp", false) => true,
                _ => !holds,
            }
        }));
    }

    fn brute_force(&self) -> Vec<Vec<i64>> {
        let mut assignments = vec![Vec::new()];
        for domain in &self.domains {
            let extended = assignments.iter().flat_map(|start: &Vec<i64>| {
                domain.iter().map(move |&value| [&start[..], &[value]].concat())
            });
            assignments = extended.collect();
        }
        assignments.retain(|it| self.holds(it));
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
        let [selection, choice, restart] = [selections, choices, restarts]
            .map(|names| self.rng.choice(names.split_whitespace().collect::<Vec<_>>()).unwrap());
        let (ints, bools) = (listed(&self.argument('J', 0)), listed(&self.argument('C', 0)));
        format!(
            ":: seq_search([int_search([{ints}], {selection}, {choice}, complete), \
             bool_search([{bools}], {selection}, {choice})]) :: {restart}"
        )
    }

    /// Returns the number of solutions.
    fn check(mut self) -> usize {
        let expected = self.brute_force();
        let verdict =
            if expected.is_empty() { "=====UNSATISFIABLE=====\n" } else { "==========\n" };
        let search = self.random_search();
        let options = options(|it| {
            (it.all_solutions, it.free_search) = (true, self.rng.u8(..4) == 0);
            it.threads = if self.rng.u8(..40) == 0 { 2 } else { 1 };
            it.learning = if self.rng.bool() { Learning::Always } else { Learning::Auto };
        });
        let text = format!("{}solve {search} satisfy;", self.text);
        let printed = run_with(&text, &options);
        assert_eq!(sorted(solutions(&printed)), expected, "\n{text}");
        assert!(printed.ends_with(verdict), "{printed}\n{text}");

        let (objective, sign) = (self.operand('i'), if self.rng.bool() { 1 } else { -1 });
        let goal = if sign == 1 { "maximize" } else { "minimize" };
        let text = format!("{}solve {search} {goal} {};", self.text, objective.text());
        let printed = run_with(&text, &options);
        let (found, merit) = (solutions(&printed), |it: &Vec<i64>| sign * objective.value(it));
        assert!(found.iter().all(|it| expected.contains(it)), "{printed}\n{text}");
        assert!(found.is_sorted_by(|one, next| merit(one) < merit(next)), "{printed}\n{text}");
        assert_eq!(found.last().map(merit), expected.iter().map(merit).max(), "\n{text}");
        assert!(printed.ends_with(verdict), "{printed}\n{text}");
        expected.len()
    }

    /// Brute force sees only some of the solutions, and each claim must hold for those. Returns how
    /// many of the two searches gave a verdict.
    fn check_claims(mut self) -> usize {
        let known = self.brute_force();
        let (objective, is_maximized) = (self.rng.usize(..INTS), self.rng.bool());
        // Wide ranges can take for ever, and the meanings' own arithmetic needs small values.
        let search = |goal: &str, limit| {
            let options = options(|it| {
                (it.solution_limit, it.time_limit) = (Some(limit), Some(Duration::from_millis(50)));
            });
            let text = format!("{}solve {goal};", self.text);
            let printed = run_with(&text, &options);
            let found = solutions(&printed);
            let mut small =
                found.iter().filter(|it| it.iter().all(|it| it.unsigned_abs() < 1 << 28));
            assert!(small.all(|it| self.holds(it)), "{printed}\n{text}");
            let has_verdict =
                printed.ends_with("==========\n") || printed.contains("UNSATISFIABLE");
            (found, has_verdict, text)
        };

        let (found, is_complete, text) = search("satisfy", 600);
        let distinct = BTreeSet::from_iter(&found);
        assert_eq!(distinct.len(), found.len(), "\n{text}");
        assert!(!is_complete || known.iter().all(|it| distinct.contains(it)), "\n{text}");

        let goal = if is_maximized { "maximize" } else { "minimize" };
        let (better, is_proved, text) = search(&format!("{goal} v{objective}"), 100);
        let merit = |it: &Vec<i64>| if is_maximized { it[objective] } else { !it[objective] };
        assert!(better.is_sorted_by(|one, next| merit(one) < merit(next)), "\n{text}");
        let best_known = known.iter().chain(&found).map(merit).max();
        assert!(!is_proved || better.last().map(merit) >= best_known, "\n{text}");
        usize::from(is_complete) + usize::from(is_proved)
    }
}

const FORMS: &[&str] = &["", "", "_reif", "_imp"];

/// `CSP_FLATZINC_ROUNDS=100` tries a hundred times as many.
fn seeds(count: u64) -> RangeInclusive<u64> {
    1..=count * std::env::var("CSP_FLATZINC_ROUNDS").map_or(1, |it| it.parse().unwrap())
}

#[test]
fn each_constraint_alone_agrees_with_brute_force() {
    for (meaning, position) in MEANINGS.iter().zip(0..) {
        let counts = seeds(80).map(|seed| {
            let mut case = Case::new(seed << 8 | position, 0);
            case.require(meaning, FORMS);
            case.check()
        });
        assert!(counts.sum::<usize>() > 0, "{} was never satisfiable", meaning.name);
    }
}

#[test]
fn mixed_constraints_agree_with_brute_force() {
    let satisfiable = seeds(2000).filter(|&seed| {
        let mut case = Case::new(seed, 0);
        for _ in 0..case.rng.usize(2..=4) {
            let meaning = case.rng.choice(MEANINGS).unwrap();
            case.require(meaning, FORMS);
        }
        case.check() > 0
    });
    assert!(satisfiable.count() > 300);
}

#[test]
fn chains_of_views_keep_every_domain() {
    let names = ["int_eq", "int_lin_eq", "int_plus", "bool2int", "bool_eq", "bool_not"];
    let ties: Vec<&Meaning> = MEANINGS.iter().filter(|it| names.contains(&it.name)).collect();
    let satisfiable = seeds(2000).filter(|&seed| {
        let mut case = Case::new(seed, 0);
        for _ in 0..case.rng.usize(1..=4) {
            let tie = *case.rng.choice(&ties).unwrap();
            case.require(tie, &[""]);
        }
        let other = case.rng.choice(MEANINGS).unwrap();
        case.require(other, &["_reif", "_imp"]);
        case.check() > 0
    });
    assert!(satisfiable.count() > 300);
}

#[test]
fn inferred_bounds_lose_no_solution() {
    for (meaning, position) in MEANINGS.iter().zip(0..) {
        for seed in seeds(15) {
            let mut case = Case::new(seed << 8 | position, 1);
            case.text += &format!("constraint set_in(v{}, -15..15);\n", INTS - 1);
            case.require(meaning, FORMS);
            case.check();
        }
    }
}

#[test]
fn what_is_claimed_of_unbounded_variables_agrees_with_brute_force() {
    let arithmetic: Vec<&Meaning> = MEANINGS.iter().filter(|it| it.name.contains("int_")).collect();
    let verdicts = seeds(600).map(|seed| {
        let mut case = Case::new(seed, 1 + seed as usize % INTS);
        for _ in 0..case.rng.usize(2..=5) {
            let any = case.rng.choice(MEANINGS).unwrap();
            let meaning =
                if case.rng.u8(..4) == 0 { any } else { case.rng.choice(&arithmetic).unwrap() };
            case.require(meaning, FORMS);
        }
        case.check_claims()
    });
    assert!(verdicts.sum::<usize>() > 400);
}
