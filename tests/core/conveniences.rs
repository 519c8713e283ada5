//! What a user writes without thinking: other integer types, references, and the standard traits.

use std::collections::HashSet;

use csp_core::heuristics::{InputOrder, MaxValue};
use csp_core::propagation::{Conflict, Context, Event, Propagator, Setup, Status};
use csp_core::testing::Harness;
use csp_core::*;

fn solution(model: &Model) -> Solution {
    model.solver().unwrap().solve().into_result().unwrap()
}

#[test]
fn a_constant_is_of_any_integer_type_and_never_wraps() {
    let weights = vec![3_u8, 5];
    let mut model = Model::new();
    let x = model.ints("x", 2, -1..10);
    model.require(x[0].equals(weights.len()) & weighted_sum(&weights, &x).equals(21_u64));
    assert_eq!(solution(&model).values(&x), [2, 3]);

    model.require(x[0].not_equals(u64::MAX));
    assert!(matches!(model.solver(), Err(ModelError::Overflow { .. })));
}

#[test]
#[expect(clippy::op_ref, reason = "references are the subject")]
fn references_give_what_values_give() {
    let four = vec![4];
    let mut model = Model::new();
    let x = model.int("x", &four);
    let k = 3;
    let flag = model.bool("flag");
    assert_eq!([&x + k, x + &k, &x + &k, k + &x, &k + x, &k + &x], [x + k; 6]);
    assert_eq!([&x - k, x - &k, &x - &k, -(k - &x), -&(&k - x), -(&k - &x)], [x - k; 6]);
    assert_eq!(!&flag, !flag);
    assert_eq!(solution(&model).value([&k * x, x / &k, &k - 2 * x]), [12, 1, -5]);
}

#[test]
fn sums_and_logic_accumulate() {
    let mut model = Model::new();
    let x = model.bools("x", 3);
    let [mut both, mut either, mut odd] = [x[0]; 3].map(Constraint::from);
    both &= x[1];
    either |= x[1];
    odd ^= x[1];
    let solver = model.solver().unwrap();
    let total = x.iter().sum::<Expr>();
    let count = |constraint| solver.assuming([constraint]).unwrap().count().exact().unwrap();
    assert_eq!([both, either, odd, total.equals(1)].map(count), [2, 6, 4, 3]);
}

#[test]
fn a_count_of_a_variable_value_is_undefined_with_any_operand() {
    let times = |v: &[i64], value| v[2..].iter().filter(|&&other| other == value).count() as i64;
    Harness::new(2..=5, |v| times(v, v[1]) == v[0], |x| count(&x[2..], x[1]).equals(x[0]))
        .seeds(0..200)
        .run();

    let mut model = Model::new();
    let x = model.int("x", [1]);
    let zero = model.int("zero", [0]);
    let counts = [count([x / zero], x), count([x], x / zero), count(&[x][..0], x / zero)];
    assert_eq!(counts.map(|count| solution(&model).checked_value(count)), [None; 3]);
}

#[test]
fn occurrences_are_any_range() {
    let solutions = |occurrences: Occurrences| {
        let mut model = Model::new();
        let x = model.bools("x", 3);
        model.require(global_cardinality(&x, [(1, occurrences)]));
        crate::count(&model)
    };
    assert_eq!(
        [(1..3).into(), (0..0_usize).into(), (2..=u64::MAX).into()].map(solutions),
        [6, 0, 4]
    );
}

#[test]
fn domains_are_sets() {
    let domain = Domain::from_iter([5..=9, 0..=1, 8..=10]).difference([6, 7, 20]);
    assert!(domain.values().eq([0, 1, 5, 8, 9, 10]));
    assert!(!domain.is_empty() && domain.clone().difference(&domain).is_empty());
}

#[test]
fn choices_are_counted_ordered_and_matched_by_text() {
    let mut model = Model::new();
    let seat = model.choices("seat", 3, ["head", "garden"].map(String::from));
    model.require(Choice::count(&seat, "head").equals(1));
    assert_eq!(HashSet::<_>::from_iter([&seat[0], &seat[0].clone(), &seat[1]]).len(), 2);

    let solver = model.solver().unwrap().phase(&seat, InputOrder, MaxValue);
    assert_eq!(solver.solve().into_result().unwrap().values(&seat), ["garden", "garden", "head"]);
}

#[test]
fn a_mistyped_option_is_an_error_wherever_it_stands() {
    let mut model = Model::new();
    let pet = model.choice("pet", ["cat", "dog"]);
    let fish = model.choice("fish", ["cod", "eel"]);
    let both = [&pet, &fish];
    for clue in [
        pet.is("dgo"),
        !pet.is("dgo"),
        Constraint::constant(true) | pet.is("dgo"),
        (0 * pet.is("dgo")).equals(0),
        Choice::count(both, "dgo").at_most(1),
    ] {
        let assumed = model.solver().unwrap().assuming([clue.clone().named("clue")]);
        let mut model = model.clone();
        model.require(clue).named("clue");
        let checked = model.check([pet.is("cat"), fish.is("cod")]);
        for error in
            [assumed.err(), model.solver().err(), model.local_search().err(), checked.err()]
        {
            let expected = "the constraint `clue` names \"dgo\", which is not an option";
            assert_eq!(error.unwrap().to_string(), expected);
        }
    }
    // An option of some of the choices is no mistake, and `satisfies` makes no such demand.
    model.require(Choice::count(both, "dog").equals(1) & !pet.satisfies(|option| *option == "eel"));
    assert_eq!(model.solver().unwrap().count().exact(), Some(2));
}

#[test]
fn a_grid_is_a_collection() {
    let mut grid = Grid::from_fn(2, 3, |row, column| 10 * row + column);
    grid[(1, 2)] = 99;
    assert_eq!((grid.row(1), grid.column(2)), (vec![10, 11, 99], vec![2, 99]));
    assert_eq!(grid.indexed().nth(4), Some(((1, 1), &11)));
    assert!(grid.into_iter().eq([0, 1, 2, 10, 11, 99]));
    assert!(Grid::from_fn(0, 2, |_, _| 0).columns().eq([[0; 0]; 2]));
}

#[test]
fn solutions_compare_print_and_fill_any_shape() {
    let mut model = Model::new();
    let cell = model.int_grid("cell", 2, 1, [7]);
    let flag = model.bool("flag");
    let solver = model.solver().unwrap();
    assert_eq!(HashSet::<_>::from_iter(solver.solutions().chain(solver.solutions())).len(), 2);

    model.require(flag);
    let only = solution(&model);
    assert_eq!(only.to_string(), "cell = [[7], [7]]\nflag = true");
    assert_eq!(format!("{only:?}"), "Solution { cell: [[7], [7]], flag: true }");
    assert_eq!(only.value(vec![[Some(flag), None]]), [[Some(true), None]]);
    assert_eq!(only.value([all_different(&cell), !all_different(&cell)]), [false, true]);
}

#[test]
fn an_outcome_is_a_result_that_tells_a_limit_from_a_proof() {
    let solver = crate::queens_solver(3);
    let none = solver.solve().into_result().unwrap_err();
    let stopped = solver.decision_limit(0).solve().into_result().unwrap_err();
    assert_eq!((none.stopped(), none.to_string().as_str()), (None, "there is no solution"));
    assert_eq!(stopped.stopped(), Some(StopReason::DecisionLimit));
    assert!(stopped.to_string().ends_with("before the limit on decisions was reached"));
}

#[test]
#[should_panic = "the expression is undefined"]
fn an_undefined_value_is_not_read_as_a_number() {
    let mut model = Model::new();
    let zero = model.int("zero", [0]);
    solution(&model).value(1 / zero);
}

#[test]
fn a_look_up_keeps_shared_parts_shared_and_asks_propagators() {
    #[derive(Clone)]
    struct IsFive(IntVar);

    impl Propagator for IsFive {
        fn setup(&mut self, setup: &mut Setup<'_>) {
            setup.watch(self.0, Event::Fixed);
        }

        fn propagate(&mut self, context: &mut Context<'_>) -> Result<Status, Conflict> {
            context.fix(self.0, 5).map(|()| Status::Entailed)
        }
    }

    let mut model = Model::new();
    let [_, four, five] = [3, 4, 5].map(|value| model.int("x", [value]));
    let only = solution(&model);
    assert_eq!(
        only.value(four * Constraint::from(IsFive(five)) + Constraint::from(IsFive(four))),
        4
    );

    // Unfolded, this expression would have 4⁴⁰ leaves.
    let mut nested = Expr::from(five);
    for _ in 0..40 {
        nested = max([&nested, &nested]) * nested.at_least(0).iff(nested.at_least(1));
    }
    assert_eq!(only.value(nested), 5);
}
