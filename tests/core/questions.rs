//! Projection, uniqueness, assumptions, possible values, checks and explanations.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use csp_core::heuristics::RecentFailures;
use csp_core::*;
use fastrand::Rng;

use crate::{STRENGTHS, queens, queens_solver, sorted_solutions};

/// Five variables, and some constraints named by their positions.
fn random_rules(count: usize, rng: &mut Rng) -> (Model, Vec<IntVar>, Vec<Constraint>) {
    let mut model = Model::new();
    let vars = model.ints("x", 5, 0..4);
    let mut rules = Vec::new();
    for position in 0..count {
        let [x, y, z] = [0; 3].map(|_| vars[rng.usize(..5)]);
        let k = rng.i64(0..4);
        let rule = match rng.u8(..6) {
            0 => x.not_equals(k),
            1 => x.at_most(y + k - 1),
            2 => (x + y).equals(z + k),
            3 => (x * y).greater_than(k) | z.equals(k),
            4 => x.is_in([k, 1, 2]),
            _ => x.not_equals(y + k),
        };
        rules.push(rule.named(position.to_string()));
    }
    (model, vars, rules)
}

fn solver_with(model: &Model, rules: &[Constraint]) -> Solver {
    let mut model = model.clone();
    for rule in rules {
        model.require(rule);
    }
    model.solver().unwrap()
}

#[test]
fn every_answer_agrees_with_the_list_of_solutions() {
    let rng = &mut Rng::with_seed(0);
    for strength in STRENGTHS.into_iter().cycle().take(600) {
        let (model, vars, rules) = random_rules(rng.usize(2..9), rng);
        let all = sorted_solutions(&solver_with(&model, &rules), &vars);
        let (required, assumed) = rules.split_at(rules.len() - 2);
        let solver = solver_with(&model, required)
            .propagation(strength)
            .variable_order(RecentFailures::default());
        let solver = solver.assuming(&assumed[..1]).unwrap().assuming(&assumed[1..]).unwrap();
        assert_eq!(sorted_solutions(&solver, &vars), all);

        let shown: Vec<usize> = (0..5).filter(|_| rng.bool()).collect();
        let shown_vars: Vec<IntVar> = shown.iter().map(|&at| vars[at]).collect();
        let mut expected = BTreeSet::new();
        for values in &all {
            expected.insert(Vec::from_iter(shown.iter().map(|&at| values[at])));
        }
        let projected = solver.clone().projected_on(&shown_vars);
        assert!(sorted_solutions(&projected, &shown_vars).iter().eq(&expected));
        assert!(sorted_solutions(&projected, &vars).iter().all(|values| all.contains(values)));
        assert_eq!(projected.clone().threads(2).count().exact(), Some(expected.len() as u64));
        match projected.uniqueness() {
            Uniqueness::NoSolution => assert_eq!(expected.len(), 0),
            Uniqueness::Unique(_) => assert_eq!(expected.len(), 1),
            Uniqueness::Several([one, other]) => {
                assert_ne!(one.values(&shown_vars), other.values(&shown_vars))
            }
            Uniqueness::Stopped(reason) => panic!("{reason}"),
        }

        let (Deduction::Remaining(possible), Deduction::Remaining(deduced)) =
            (solver.possible_values(&vars), solver.deduce())
        else {
            assert!(all.is_empty());
            continue;
        };
        for (at, &var) in vars.iter().enumerate() {
            assert!(
                possible.values(var).eq(BTreeSet::from_iter(all.iter().map(|values| values[at])))
            );
            assert!(possible.values(var).all(|value| deduced.contains(var, value)));
        }
    }
}

#[test]
fn a_projection_of_a_large_model_does_not_list_completions() {
    let mut model = Model::new();
    let x = model.ints("x", 300, 0..3);
    for pair in x.windows(2) {
        model.require(pair[0].not_equals(pair[1]));
    }
    for strength in STRENGTHS {
        let solver =
            model.solver().unwrap().propagation(strength).projected_on([x[298], 1 - x[299]]);
        if strength == Propagation::Full {
            assert_eq!(solver.clone().projected_on([x[0], x[150]]).count().exact(), Some(9));
        }
        assert_eq!(solver.count().exact(), Some(6));
    }
}

#[test]
fn explanations_conflict_and_are_minimal() {
    let rng = &mut Rng::with_seed(1);
    let mut explained = 0;
    for _ in 0..300 {
        let (model, _, rules) = random_rules(12, rng);
        let is_solvable = |positions: &[usize]| {
            let chosen = Vec::from_iter(positions.iter().map(|&at| rules[at].clone()));
            solver_with(&model, &chosen).solutions().next().is_some()
        };

        let solver = solver_with(&model, &rules[..9]).assuming(&rules[9..]).unwrap();
        let Explanation::NoSolution(conflict) = solver.explain() else {
            assert!(is_solvable(&Vec::from_iter(0..12)));
            continue;
        };
        let positions: Vec<usize> =
            conflict.names().iter().map(|name| name.parse().unwrap()).collect();
        assert_eq!(conflict.stopped(), None);
        assert!(positions.is_sorted());
        assert!(!is_solvable(&positions));
        for spared in 0..positions.len() {
            let mut others = positions.clone();
            others.remove(spared);
            assert!(is_solvable(&others));
        }
        explained += 1;
    }
    assert!(explained > 100);
}

#[test]
fn an_explanation_is_not_lost_among_free_variables() {
    let mut model = Model::new();
    let free = model.bools("free", 60);
    let pigeon = model.ints("pigeon", 5, 0..4);
    for pair in free.windows(2) {
        model.require(pair[0] | pair[1]);
    }
    model.require(all_different(&pigeon)).named("one to a hole");
    assert_eq!(
        model.solver().unwrap().explain().to_string(),
        "These cannot all hold:\n- one to a hole"
    );
}

#[test]
fn a_stopped_explanation_says_so() {
    let mut model = Model::new();
    let x = model.int("x", 0..3);
    let wide = model.int("wide", 0..100_000);
    let flag = Arc::new(AtomicBool::new(false));
    let raised = Arc::clone(&flag);
    // Only a search gets to call this closure, and the whole model fails before any search.
    let raises_the_flag = predicate([wide], move |_| {
        raised.store(true, Ordering::Relaxed);
        true
    });
    model.require(raises_the_flag).named("other");
    model.require(x.equals(1));
    model.require(x.equals(2));

    let solver = model.solver().unwrap().learning(Learning::Never);
    let explanation = solver.cancel_on(flag).explain();
    let Explanation::NoSolution(conflict) = &explanation else { panic!("{explanation}") };
    assert_eq!((conflict.names().len(), conflict.stopped()), (3, Some(StopReason::Cancelled)));
    assert!(explanation.to_string().contains("perhaps fewer"));
}

#[test]
fn no_question_takes_a_stop_for_an_answer() {
    let (model, column) = queens(8);
    let solver = model.solver().unwrap().time_limit(Duration::ZERO);
    assert!(matches!(solver.uniqueness(), Uniqueness::Stopped(_)));
    assert!(matches!(solver.deduce(), Deduction::Stopped(_)));
    assert!(matches!(solver.possible_values(&column), Deduction::Stopped(_)));
    assert!(matches!(solver.explain(), Explanation::Stopped(_)));
}

#[test]
fn a_check_names_what_is_broken_or_missing() {
    let mut model = Model::new();
    let x = model.int("x", 1..=3);
    let on = model.bool("on");
    let size = model.choice("size", ["S", "L"]);
    model.require(on.iff(size.is("L"))).named("large is on");
    model.require(x.not_equals(2));
    let check =
        |assignment: &[Constraint]| model.check(assignment).map_err(|error| error.to_string());

    assert_eq!(check(&[x.equals(1), (!on).into(), size.is("S")]).unwrap(), [""; 0]);
    assert_eq!(check(&[x.equals(2) & on & size.is("S")]).unwrap(), ["large is on", "x != 2"]);
    assert_eq!(
        check(&[x.equals(4), !Constraint::from(on), size.is("S")]).unwrap(),
        ["x in {1..=3}"]
    );
    for x_is in [Constraint::constant(true), x.at_most(2), x.equals(1) & x.equals(2)] {
        assert_eq!(
            check(&[x_is, on & size.is("S")]).unwrap_err(),
            "the assignment does not give `x` just one value"
        );
    }
    let error = check(&[x.equals(on)]).unwrap_err();
    assert!(error.ends_with("`#1: x == on` does not give a variable a value"));
}

#[test]
fn the_possible_values_of_no_variables_still_need_a_solution() {
    let of_nothing = |n| queens_solver(n).possible_values([0; 0]);
    assert!(matches!([3, 4].map(of_nothing), [Deduction::NoSolution, Deduction::Remaining(_)]));
}
