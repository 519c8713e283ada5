//! Whole random models against brute force, under every strength, heuristic and thread count.

use csp_core::heuristics::*;
use csp_core::{Constraint, IntVar, Model, Restarts, Solver, all_different};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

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
    fn view(self, vars: &[IntVar]) -> IntVar {
        let var = vars[self.variable % vars.len()];
        let signed = match self.sign {
            -1 => -var,
            0 => 0.into(),
            _ => var,
        };
        signed + self.offset
    }

    fn value(self, values: &[i64]) -> i64 {
        self.offset + self.sign * values[self.variable % values.len()]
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

fn domains() -> impl Strategy<Value = Vec<Vec<i64>>> {
    let value = prop_oneof![12 => -2..4_i64, 1 => 61..66_i64, 1 => Just(-9_000_000_000)];
    prop::collection::vec(prop::collection::btree_set(value, 1..=5).prop_map(Vec::from_iter), 1..=5)
}

fn constraints() -> impl Strategy<Value = Vec<(usize, Vec<Term>)>> {
    let sign = prop_oneof![6 => Just(1), 1 => Just(0), 1 => Just(-1)];
    let term = (0..60_usize, sign, -2..=2_i64);
    let term = term.prop_map(|(variable, sign, offset)| Term { variable, sign, offset });
    prop::collection::vec((0..KINDS.len(), prop::collection::vec(term, 2..=4)), 0..=4)
}

/// Each order at least once, beside other settings that are drawn at random.
pub(crate) fn every_heuristic(solver: &Solver, vars: &[IntVar], seed: u64) -> Vec<Solver> {
    let mut rng = fastrand::Rng::with_seed(seed);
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

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn solutions_equal_brute_force(domains in domains(), constraints in constraints()) {
        let mut model = Model::new();
        let mut vars = Vec::new();
        for domain in &domains {
            vars.push(model.int("x", domain.as_slice()));
        }
        let mut expected = assignments(&domains);
        for (kind, terms) in &constraints {
            let (holds, post) = KINDS[*kind];
            model.require(post(&Vec::from_iter(terms.iter().map(|term| term.view(&vars)))));
            expected.retain(|values| {
                let shown = Vec::from_iter(terms.iter().map(|term| term.value(values)));
                holds(&shown)
            });
        }

        let objective = 2 * vars[0] - vars[vars.len() - 1];
        let cost = |values: &Vec<i64>| 2 * values[0] - values[values.len() - 1];
        for strength in STRENGTHS {
            let solver = model.solver().unwrap().propagation(strength);
            for solver in every_heuristic(&solver, &vars, expected.len() as u64) {
                prop_assert_eq!(&sorted_solutions(&solver, &vars), &expected);
                prop_assert_eq!(solver.count().exact(), Some(expected.len() as u64));
                let best = solver.maximize(&objective).unwrap().last();
                let best = best.map(|solution| cost(&solution.values(&vars)));
                prop_assert_eq!(best, expected.iter().map(cost).max());
            }
        }
    }
}
