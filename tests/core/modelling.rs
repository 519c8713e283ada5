//! Choices, grids, printing, and expressions of great size.

use csp_core::*;

use crate::count;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Colour {
    Red,
    Green,
    Blue,
}
use Colour::*;

#[test]
fn choices_compare_by_value_across_different_lists() {
    let mut model = Model::new();
    let a = model.choice("a", [Red, Green, Red]);
    let b = model.choice("b", [Blue, Green]);
    let c = model.choice("c", [Green, Blue, Red]);
    let found = |rule: Constraint| -> Vec<Vec<Colour>> {
        let solver = model.solver().unwrap().assuming([rule]).unwrap();
        solver.solutions().map(|solution| solution.values([&a, &b, &c])).collect()
    };
    assert_eq!(found(a.equals(&b) & b.equals(&c)), [[Green; 3]]);
    assert_eq!(found(a.not_equals(&b)).len(), 9);
    assert_eq!(
        found(Choice::all_different([&a, &b, &c])),
        [[Red, Blue, Green], [Red, Green, Blue], [Green, Blue, Red]]
    );
    assert!(found(a.satisfies(|colour| *colour == Blue)).is_empty());

    let solver = model.solver().unwrap().assuming([!c.is(Blue)]).unwrap();
    let Deduction::Remaining(left) = solver.deduce() else { panic!() };
    assert_eq!(c.options_in(&left), [&Green, &Red]);
}

#[test]
fn grids_have_rows_columns_and_blocks() {
    let grid = Grid::from_fn(2, 6, |row, column| 6 * row + column);
    assert_eq!(grid.rows().last().unwrap(), [6, 7, 8, 9, 10, 11]);
    assert_eq!(grid.columns().nth(2).unwrap(), [2, 8]);
    assert_eq!(Vec::from_iter(grid.blocks(2, 3)), [[0, 1, 2, 6, 7, 8], [3, 4, 5, 9, 10, 11]]);
    assert_eq!((grid[(1, 0)], grid.get((0, 6))), (6, None));
    assert_eq!(grid.to_string(), " 0  1  2  3  4  5\n 6  7  8  9 10 11");
}

#[test]
fn a_model_prints_like_its_rules() {
    let mut model = Model::new();
    let x = model.int("x", Domain::from(0..10).union([12]));
    let y = model.ints("y", 2, -1..=0);
    let on = model.bool_grid("on", 1, 2);
    let wall = model.choice("wall", [Red, Green]);
    model.require((3 - x + 2 * y[0]).at_most(x * (y[1] + 1)) | !on[(0, 1)]).named("budget");
    model.require(wall.is(Green).implies(all_different([x + 1, y[0]]) & (x % 2).is_in([1])));
    model.require((element([4, 5], x) - 2 * (x / 3) + x.equals(1)).not_equals(y[0].abs().max(0)));
    assert_eq!(
        model.to_string(),
        "x in {0..=9, 12}\ny[0..2] in {-1, 0}\non[0..1, 0..2] in {false, true}\nwall in {Red, Green}\n\
         budget: -x + 2 * y[0] + 3 <= x * (y[1] + 1) or not on[0, 1]\n\
         wall is Green implies (all_different([x + 1, y[0]]) and x % 2 in {1})\n\
         [4, 5][x] - 2 * (x / 3) + (x == 1) != max(abs(y[0]), 0)\n"
    );
}

#[test]
fn auxiliaries_are_never_decisions() {
    let mut model = Model::new();
    let column = model.ints("column", 6, 0..6);
    for row in 0..6 {
        for earlier in 0..row {
            model.require(!(column[row] - column[earlier]).abs().is_in([0, row - earlier]));
        }
    }
    let tree = model.solver().unwrap().propagation(Propagation::Backtracking).count().statistics();
    assert_eq!((tree.solutions, tree.decisions), (4, 894));
}

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_sum_of_a_million_terms() {
    on_a_small_stack(|| {
        let mut model = Model::new();
        let x = model.bools("x", 1_000_000);
        model.require(x.iter().fold(Expr::from(0), |sum, x| sum + x).equals(999_999));
        model.require(!x[7]);
        assert_eq!(model.solver().unwrap().count().exact(), Some(1));
        assert!(model.to_string().len() < 1000);
    });
}

#[test]
fn long_chains_are_flat_whichever_way_they_lean() {
    on_a_small_stack(|| {
        let mut model = Model::new();
        let x = model.bools("x", 20_000);
        let no = || Constraint::constant(false);
        let zero = || Expr::from(0);
        model.require(x.iter().fold(zero(), |sum, x| x + sum).at_most(1));
        model.require(
            x.iter().fold(no(), |chain, x| chain | x) & x.iter().fold(no(), |chain, x| x ^ chain),
        );
        model.require(x[19_000..].iter().fold(zero(), |most, x| Expr::from(x).max(most)).equals(1));
        let solution = model.solver().unwrap().solutions().next().unwrap();
        assert_eq!(solution.values(&x).iter().position(|&is_true| is_true), Some(19_999));
    });
}

#[test]
fn shared_parts_are_not_unfolded() {
    let mut model = Model::new();
    let x = model.int("x", -1..=1);
    let y = model.int("y", 0..=1);
    let mut doubled = x + y;
    let mut squared = Expr::from(x);
    let mut either = y.equals(1);
    for _ in 0..60 {
        doubled = &doubled + &doubled;
        squared = &squared * &squared;
        either = either.implies(&either) & &either;
    }
    model.require(doubled.equals(0) & squared.equals(1) & either);
    assert_eq!(count(&model), 1);
    assert!(model.to_string().ends_with("...\n"));
}

#[test]
fn nesting_has_a_limit() {
    on_a_small_stack(|| {
        for (depth, is_refused) in [(95, false), (100_000, true)] {
            let mut model = Model::new();
            let x = model.int("x", 0..=1);
            let mut expression = Expr::from(x);
            for _ in 0..depth {
                expression = (expression - 1).abs().abs();
            }
            model.require(expression.equals(1));
            let mut constraint = x.equals(0);
            for _ in 0..2 * depth {
                constraint = x.equals(1).implies(constraint);
            }
            model.require(constraint);

            assert_eq!(matches!(model.solver(), Err(ModelError::TooDeep { .. })), is_refused);
            if !is_refused {
                assert_eq!(count(&model), 1);
            }
        }
    });
}
