//! Small inputs on which other solvers have been wrong. Limits, reuse, foreign variables and
//! first-fail have theirs beside the other tests of those.

use csp_core::*;

use crate::{STRENGTHS, sorted_solutions};

/// The solutions, which every strength must agree on.
#[track_caller]
fn solutions<const N: usize>(
    ranges: [(i64, i64); N],
    rule: impl Fn([IntVar; N]) -> Constraint,
) -> Vec<Vec<i64>> {
    let mut model = Model::new();
    let vars = ranges.map(|(low, high)| model.int("x", low..=high));
    model.require(rule(vars));

    let [first, second, third] = STRENGTHS
        .map(|strength| sorted_solutions(&model.solver().unwrap().propagation(strength), &vars));
    assert_eq!(first, second);
    assert_eq!(second, third);
    assert!(first.windows(2).all(|pair| pair[0] != pair[1]));
    first
}

#[test]
fn one_variable_twice() {
    assert!(solutions([(0, 1)], |[x]| table([x, x], [[0, 1], [1, 0]])).is_empty());
    assert!(solutions([(1, 3)], |[x]| all_different([x, x])).is_empty());
    assert!(solutions([(1, 3)], |[y]| (2 % y).equals(y)).is_empty());
    assert_eq!(solutions([(0, 3)], |[x]| (x - x).equals(0)).len(), 4);
}

#[test]
fn negative_values() {
    assert_eq!(solutions([(-6, -5), (-9, 9)], |[x, r]| r.equals(x % 4)), [[-6, -2], [-5, -1]]);
    assert_eq!(solutions([(-2, 3); 2], |[x, y]| (x + y).equals(1)).len(), 6);
}

#[test]
fn zeros() {
    assert_eq!(solutions([(-2, 2), (-9, 9)], |[y, z]| z.equals(6 / y)).len(), 4);
    assert_eq!(solutions([(0, 2); 2], |[x, y]| weighted_sum([0, 1], [x, y]).equals(1)).len(), 3);
    assert_eq!(solutions([(0, 2)], |[start]| cumulative([(Task::new(start, 0), 9)], 4)).len(), 3);
}

#[test]
fn an_undefined_value_makes_just_its_comparison_false() {
    let zero_is_a_solution =
        |rule: fn(IntVar) -> Constraint| solutions([(0, 2)], |[y]| rule(y)).contains(&vec![0]);
    assert!(!zero_is_a_solution(|y| (6 / y).equals(3) | (6 / y).not_equals(3)));
    assert!(!zero_is_a_solution(|y| weighted_sum([0], [6 % y]).equals(0)));
    assert!(zero_is_a_solution(|y| !(6 / y).equals(3)));
    assert!(zero_is_a_solution(|y| y.equals(0) | element([4, 5], y - 1).equals(4)));
}

#[test]
fn overflow() {
    let billion = 1_000_000_000;
    assert_eq!(
        solutions([(0, 3); 2], |[x, y]| (billion * x + billion * y).at_most(2 * billion)).len(),
        6
    );
    assert_eq!(solutions([(65_536, 65_537); 2], |[x, y]| (x * y).greater_than(0)).len(), 4);
    assert_eq!(
        solutions([(i64::MAX - 1, i64::MAX); 3], |[x, y, z]| (x + y).greater_than(2 * z)).len(),
        3
    );

    let mut model = Model::new();
    let x = model.int("x", 0..=3);
    model.require(((x * (1 << 32)) * (1 << 32)).equals(0));
    assert!(matches!(model.solver(), Err(ModelError::Overflow { .. })));
}

#[test]
fn logic() {
    assert_eq!(solutions([(0, 9)], |[x]| x.less_than(2) | x.greater_than(7)).len(), 4);
    assert_eq!(solutions([(0, 9)], |[x]| !(x.less_than(2) | x.greater_than(7))).len(), 6);
    let guarded = |[b, x, y]: [IntVar; 3]| b.equals(1).implies((2 * x + 3 * y).equals(6));
    assert_eq!(solutions([(0, 1), (0, 3), (0, 3)], guarded).len(), 18);
}

#[test]
fn an_index_out_of_range() {
    let grid = Grid::from_rows([[1, 2], [3, 4]]).unwrap();
    assert_eq!(
        solutions([(0, 1), (0, 3)], |[row, column]| grid.at(row, column).equals(3)),
        [[1, 0]]
    );
}

#[test]
fn empty_things() {
    assert!(solutions([(0, 1); 2], |vars| table(vars, [[0; 2]; 0])).is_empty());
    assert_eq!(solutions([], |[]| Constraint::constant(true)).len(), 1);
    assert_eq!(solutions([(3, 3)], |_| Constraint::constant(true)).len(), 1);
    assert_eq!(
        solutions([(0, 1)], |[x]| !Grid::from_fn(2, 0, |_, _| 0).at(x, 0).equals(0)).len(),
        2
    );
}

#[test]
fn slow_convergence_is_refuted_or_stopped() {
    let mut model = Model::new();
    let x = model.ints("x", 2, 0..=1_000_000_000);
    model.require(x[0].less_than(x[1]) & x[1].less_than(x[0]));
    let solver = model.solver().unwrap().time_limit(std::time::Duration::from_millis(100));
    assert!(matches!(solver.solve(), Outcome::NoSolution | Outcome::Stopped(_)));
}

#[test]
fn a_truth_that_the_bounds_settle_has_the_same_range_at_every_strength() {
    let never = |[x, y]: [IntVar; 2]| (x.at_least(100) * i64::MAX + y).abs().at_most(5);
    assert_eq!(solutions([(0, 9); 2], never).len(), 60);
    let cancelled = |[b, y]: [IntVar; 2]| ((b.equals(1) - b) * i64::MAX + y).abs().at_most(5);
    assert_eq!(solutions([(0, 1), (0, 9)], cancelled).len(), 12);
}
