//! Whole random models against brute force, under every strength, heuristic and thread count.

use csp_core::heuristics::*;
use csp_core::{Constraint, IntVar, Model, Solver, all_different};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::heuristics::{Decide, Select};
use crate::propagators::{AtMost, Same, SomeIsOne};
use crate::{STRENGTHS, distinct};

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
        [-var, 0.into(), var][(self.sign + 1) as usize] + self.offset
    }

    fn value(self, values: &[i64]) -> i64 {
        self.offset + self.sign * values[self.variable % values.len()]
    }
}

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

fn every_heuristic(solver: &Solver) -> Vec<Solver> {
    let last_negated = Select(|state| state.undecided().last().map(|var| -var));
    let mut solvers = Vec::new();
    for solver in [
        solver.clone().variable_order(InputOrder),
        solver.clone().variable_order(FirstFail),
        solver.clone().variable_order(last_negated),
    ] {
        solvers.extend([
            solver.clone().value_order(MinValue),
            solver.clone().value_order(MaxValue),
            solver.clone().value_order(MiddleOut),
            solver.clone().value_order(Decide(|min, max| Decision::AtMost(min.midpoint(max)))),
            solver.clone().value_order(Decide(|min, max| Decision::AtLeast(min.midpoint(max)))),
            solver.clone().value_order(Decide(|min, _| Decision::NotEqual(min))),
        ]);
    }
    solvers
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn solutions_equal_brute_force(domains in domains(), constraints in constraints()) {
        let mut model = Model::new();
        let vars: Vec<IntVar> = domains.iter().map(|it| model.int("x", it.as_slice())).collect();
        let mut expected = vec![vec![]];
        for domain in &domains {
            let extended = |head: &Vec<i64>, last| [head, &[last][..]].concat();
            expected = expected.iter().flat_map(|head| domain.iter().map(|&v| extended(head, v))).collect();
        }
        for (kind, terms) in &constraints {
            let (holds, post) = KINDS[*kind];
            model.require(post(&Vec::from_iter(terms.iter().map(|term| term.view(&vars)))));
            expected.retain(|values| holds(&Vec::from_iter(terms.iter().map(|it| it.value(values)))));
        }

        for strength in STRENGTHS {
            let solvers = every_heuristic(&model.solver().unwrap().propagation(strength));
            for (turn, solver) in solvers.into_iter().enumerate() {
                let mut found: Vec<_> = solver.solutions().map(|it| it.values(&vars)).collect();
                found.sort_unstable();
                prop_assert_eq!(&found, &expected);
                let count = solver.threads(1 + (turn + expected.len()) % 3).count();
                prop_assert_eq!(count.exact(), Some(expected.len() as u64));
            }
        }
    }
}
