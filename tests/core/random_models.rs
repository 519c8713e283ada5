//! Whole random models against brute force, under every strength, heuristic and thread count.

use std::collections::BTreeSet;

use csp_core::heuristics::*;
use csp_core::{Constraint, IntVar, Model, Restarts, Solver, all_different};
use fastrand::Rng;

use crate::heuristics::{Decide, Select};
use crate::propagators::{AtMost, Same, SomeIsOne};
use crate::{STRENGTHS, distinct, sorted_solutions};

/// `offset + sign * variable`, which is a constant when the sign is 0.
#[derive(Clone, Copy, Debug)]
struct Term {
    variable: usize,
    sign: i64,
    offset: i64,
}

impl Term {
    fn random(variables: usize, rng: &mut Rng) -> Self {
        let sign = match rng.u8(..8) {
            0 => 0,
            1 => -1,
            _ => 1,
        };
        Self { variable: rng.usize(..variables), sign, offset: rng.i64(-2..=2) }
    }

    fn view(self, vars: &[IntVar]) -> IntVar {
        let var = vars[self.variable];
        let signed = match self.sign {
            -1 => -var,
            0 => 0.into(),
            _ => var,
        };
        signed + self.offset
    }

    fn value(self, values: &[i64]) -> i64 {
        self.offset + self.sign * values[self.variable]
    }
}

/// A constraint, as a plain test and as a model states it.
type Kind = (fn(&[i64]) -> bool, fn(&[IntVar]) -> Constraint);
const KINDS: [Kind; 6] = [
    (|v| v[0] != v[1], |x| x[0].not_equals(x[1])),
    (distinct, |x| all_different(x)),
    (distinct, |x| all_different(x.iter().copied().chain((500..530).map(IntVar::from)))),
    (|v| v[0] <= v[1], |x| AtMost(x[0], x[1]).into()),
    (|v| v[0] == v[1], |x| Same(x[0], x[1]).into()),
    (|v| v.contains(&1), |x| SomeIsOne::new(x).into()),
];

/// Mostly small values, with some beyond one word of bits and some beyond 32 bits.
fn random_domain(rng: &mut Rng) -> Vec<i64> {
    let size = rng.usize(1..=5);
    let mut domain = BTreeSet::new();
    while domain.len() < size {
        domain.insert(match rng.u8(..14) {
            0 => -9_000_000_000,
            1 => rng.i64(61..66),
            _ => rng.i64(-2..4),
        });
    }
    Vec::from_iter(domain)
}

/// Each order at least once, beside other settings that are drawn at random.
pub(crate) fn every_heuristic(solver: &Solver, vars: &[IntVar], seed: u64) -> Vec<Solver> {
    let mut rng = Rng::with_seed(seed);
    let values = Vec::from_iter(NamedValueOrder::all());
    let last_negated = Select(|state| state.undecided().last().map(|var| -var));
    let mut solvers = vec![
        solver.clone(),
        solver.clone().variable_order(last_negated),
        solver.clone().value_order(Decide(|min, _| Decision::NotEqual(min))),
        solver.clone().variable_order(variable_by_key(|state, var| state.max(var)).then(Random)),
    ];

    let first_value = rng.usize(..values.len());
    for (order, value) in NamedVariableOrder::all().zip(values.iter().cycle().skip(first_value)) {
        let mut phase = Vec::new();
        for &var in vars.iter().rev() {
            if rng.bool() {
                phase.push(3 - var);
            }
        }
        let phased = solver.clone().phase(phase, order.clone(), value.clone());
        let plain = solver.clone().variable_order(order).value_order(value.clone());
        solvers.push(if rng.u8(..3) == 0 { phased } else { plain });
    }

    let schedules = [Restarts::NEVER, Restarts::constant(1), Restarts::luby(1)];
    let mut varied = Vec::new();
    for solver in solvers {
        let threads = if rng.u8(..8) == 0 { rng.usize(2..=3) } else { 1 };
        let restarts = rng.choice(schedules).unwrap();
        varied.push(solver.restarts(restarts).seed(rng.u64(..)).threads(threads));
    }
    varied
}

/// Every way to take one value from each domain, in lexicographic order.
pub(crate) fn assignments(domains: &[Vec<i64>]) -> Vec<Vec<i64>> {
    let mut assignments = vec![Vec::new()];
    for domain in domains {
        let mut longer = Vec::new();
        for prefix in &assignments {
            for &value in domain {
                longer.push([prefix, &[value][..]].concat());
            }
        }
        assignments = longer;
    }
    assignments
}

/// A model, its variables, and its solutions by brute force.
fn random_model(rng: &mut Rng) -> (Model, Vec<IntVar>, Vec<Vec<i64>>) {
    let domains = Vec::from_iter((0..rng.usize(1..=5)).map(|_| random_domain(rng)));
    let mut model = Model::new();
    let mut vars = Vec::new();
    for domain in &domains {
        vars.push(model.int("x", domain.as_slice()));
    }

    let mut solutions = assignments(&domains);
    for _ in 0..rng.usize(0..=4) {
        let (holds, post) = rng.choice(KINDS).unwrap();
        let terms = Vec::from_iter((0..rng.usize(2..=4)).map(|_| Term::random(vars.len(), rng)));
        model.require(post(&Vec::from_iter(terms.iter().map(|term| term.view(&vars)))));
        solutions.retain(|values| {
            let shown = Vec::from_iter(terms.iter().map(|term| term.value(values)));
            holds(&shown)
        });
    }
    (model, vars, solutions)
}

#[test]
fn solutions_equal_brute_force() {
    let mut solvable = 0;
    for seed in 0..150 {
        let (model, vars, expected) = random_model(&mut Rng::with_seed(seed));
        solvable += u32::from(!expected.is_empty());
        let objective = 2 * vars[0] - vars[vars.len() - 1];
        let cost = |values: &Vec<i64>| 2 * values[0] - values[values.len() - 1];
        for strength in STRENGTHS {
            let solver = model.solver().unwrap().propagation(strength);
            for solver in every_heuristic(&solver, &vars, seed) {
                assert_eq!(sorted_solutions(&solver, &vars), expected, "seed {seed}");
                assert_eq!(solver.count().exact(), Some(expected.len() as u64), "seed {seed}");
                let best = solver.maximize(&objective).unwrap().last();
                let best = best.map(|solution| cost(&solution.values(&vars)));
                assert_eq!(best, expected.iter().map(cost).max(), "seed {seed}");
            }
        }
    }
    assert!((50..140).contains(&solvable), "{solvable}");
}
