//! The words that grid puzzles share.

use csp_core::Direction::{Down, Left, Right, Up};
use csp_core::testing::Harness;
use csp_core::*;

use crate::count;

#[test]
fn rays_and_parts_end_at_the_rim() {
    let grid = Grid::from_rows([[1, 2, 3], [4, 5, 6], [7, 8, 9]]).unwrap();
    assert_eq!(
        Direction::ALL.map(|way| grid.ray((2, 1), way)),
        [vec![5, 2], vec![7], vec![9], vec![]]
    );
    assert!(grid.lines_going(Left).eq([[3, 2, 1], [6, 5, 4], [9, 8, 7]]));
    assert!(grid.lines_going(Down).eq(grid.columns()));
    assert_eq!(grid.part(1..=usize::MAX, 2..9), Grid::from_rows([[6], [9]]).unwrap());
    assert_eq!(grid.part(5.., ..).iter().len(), 0);
    assert_eq!(grid.beside((0, usize::MAX), Right), None);
    for way in Direction::ALL {
        assert_eq!(way.clockwise().clockwise(), way.opposite());
        assert_eq!(grid.beside(grid.beside((1, 1), way).unwrap(), way.opposite()), Some((1, 1)));
    }
    assert_eq!(Up.clockwise(), Right);
}

#[test]
fn links_and_borders_are_the_same_from_both_sides() {
    let mut model = Model::new();
    let line = model.links("line", 2, 3);
    let wall = model.borders("wall", 2, 3);
    assert_eq!((line.iter().count(), wall.iter().count(), model.variables().count()), (7, 17, 14));
    assert_eq!(model.name(line.toward((1, 2), Left)), "line right[1, 1]");
    assert_eq!(model.name(wall.between((1, 2), (0, 2))), "wall down[0, 2]");
    assert_eq!(
        line.ray((0, 2), Left),
        [line.between((0, 1), (0, 2)), line.between((0, 0), (0, 1))]
    );
    assert!(
        line.indexed()
            .map(|(one, other, _)| (one, other))
            .eq(Grid::from_fn(2, 3, |_, _| ()).adjacent_pairs())
    );

    // No line crosses the rim, which is all wall.
    let nothing = model.solver().unwrap().solve().into_result().unwrap();
    assert_eq!(nothing.value(&line).around((0, 0)), [false; 4]);
    assert_eq!(nothing.value(&wall).around((0, 0)), [true, true, false, false]);
    assert_eq!(nothing.value(&wall).ray((0, 0), Right), [false, false, true]);
    assert_eq!(nothing.value(&wall).rooms().len(), 1);
}

#[test]
fn the_smallest_grids_have_no_loop() {
    for (height, width) in [(0, 0), (0, 3), (1, 1), (3, 1)] {
        let mut model = Model::new();
        let line = model.links("line", height, width);
        let wall = model.borders("wall", height, width);
        model.require(wall.divide(&Grid::from_fn(height, width, |_, _| 1)));
        let solver = model.solver().unwrap();
        assert_eq!(solver.assuming([line.is_loop()]).unwrap().count().exact(), Some(0));
        if height > 0 {
            let path = line.is_path((0, 0), (height - 1, 0));
            assert_eq!(solver.assuming([path]).unwrap().count().exact(), Some(1));
        }
    }
}

#[test]
fn links_past_the_limit_on_variables_are_an_error() {
    for (height, width) in [(1 << 20, 1 << 20), (1 << 29, 1), (1, usize::MAX)] {
        let mut model = Model::new();
        let line = model.links("line", height, width);
        model.require(line.is_loop());
        assert!(matches!(model.solver(), Err(ModelError::TooManyVariables { .. })));
    }
}

#[test]
fn every_search_counts_the_loops_of_a_grid() {
    // A140517 in the OEIS. The learner has a Boolean for each face, which must lose no loop and repeat none.
    let mut model = Model::new();
    let line = model.links("line", 5, 5);
    model.require(line.is_loop());
    for learning in [Learning::Never, Learning::Always] {
        assert_eq!(model.solver().unwrap().learning(learning).count().exact(), Some(9349));
    }
}

#[test]
fn a_loop_cannot_leave_an_area_an_odd_number_of_times() {
    let mut model = Model::new();
    let line = model.links("line", 30, 30);
    model.require(line.is_loop());
    for row in 0..30 {
        model.require(line.toward((row, 14), Right).iff(row % 2 == 0));
    }
    let outcome = model.solver().unwrap().learning(Learning::Always).decision_limit(100).solve();
    assert_eq!(outcome, Outcome::NoSolution);
}

#[test]
fn sight_is_the_length_of_the_leading_run() {
    type Comparison = (fn(&Expr, i64) -> Constraint, fn(&i64, &i64) -> bool);
    let comparisons: [Comparison; 7] = [
        (|sight, length| sight.equals(length), i64::eq),
        (|sight, length| sight.not_equals(length), i64::ne),
        (|sight, length| sight.less_than(length), i64::lt),
        (|sight, length| sight.at_most(length), i64::le),
        (|sight, length| sight.greater_than(length), i64::gt),
        (|sight, length| sight.at_least(length), i64::ge),
        (|sight, length| sight.is_in([length]), i64::eq),
    ];
    for places in 0..=3 {
        let mut model = Model::new();
        let is_clear = model.bools("clear", places);
        let seen = sight(&is_clear);
        for solution in model.solver().unwrap().solutions() {
            let run = is_clear.iter().take_while(|&place| solution.value(place)).count() as i64;
            for length in [i64::MIN, -1, 0, 1, 2, 3, 4, i64::MAX] {
                for (compare, plainly) in comparisons {
                    assert_eq!(solution.value(compare(&seen, length)), plainly(&run, &length));
                }
            }
        }
    }

    let holds = |values: &[i64]| {
        values[0] == values[1..].iter().take_while(|&&value| value > 0).count() as i64
    };
    let post =
        |vars: &[IntVar]| sight(vars[1..].iter().map(|var| var.greater_than(0))).equals(vars[0]);
    Harness::new(1..=4, holds, post).values(0..=3).seeds(0..100).run();
}

#[test]
fn only_a_new_greatest_height_is_visible() {
    let holds = |values: &[i64]| {
        let heights = &values[1..];
        let is_seen = |&at: &usize| heights[..at].iter().all(|&earlier| earlier < heights[at]);
        values[0] == (0..heights.len()).filter(is_seen).count() as i64
    };
    let post = |vars: &[IntVar]| visible(&vars[1..]).equals(vars[0]);
    Harness::new(1..=5, holds, post).values(0..=3).seeds(0..100).run();
}

#[test]
fn a_shape_has_each_orientation_once() {
    // The 19 fixed tetrominoes, and how many of them a turn alone gives.
    let board = Grid::from_fn(4, 4, |row, column| (row, column));
    let orientations = |shape: &Shape| {
        let mut shapes = Vec::from_iter(shape.placements(&board).iter().map(Shape::new));
        shapes.dedup();
        shapes.len()
    };
    let tetrominoes = ["####", "##/##", "###/.#", "###/#", "##/.##"].map(Shape::drawn);
    assert_eq!(tetrominoes.each_ref().map(|shape| orientations(&shape.turned())), [2, 1, 4, 4, 2]);
    let any_way = Shape::from_iter(tetrominoes).turned().mirrored();
    assert_eq!(orientations(&any_way), 19);
    assert_eq!(any_way.placements(&board).len(), 8 + 9 + 16 * 6);

    for &at in &board {
        let mut over = any_way.placements_over(at, &board);
        let mut expected = any_way.placements(&board);
        expected.retain(|cells| cells.contains(&at));
        over.sort();
        expected.sort();
        assert_eq!(over, expected);
    }
}

#[test]
fn a_shape_reads_alike_however_it_is_drawn() {
    for picture in ["\n    .X\r\n    XX\n", "-o/oo", " █/██"] {
        assert_eq!(Shape::drawn(picture), Shape::new([(6, 5), (5, 6), (6, 6), (6, 6)]));
    }
    assert!(Shape::drawn("..").placements([(0, 0)]).is_empty());
    assert!(Shape::rectangles(0).placements([(0, 0)]).is_empty());
    assert_eq!(Shape::drawn("##").placements([(3, 4), (3, 3), (3, 3)]), [[(3, 3), (3, 4)]]);
}

#[test]
fn a_bool_is_a_part_of_any_constraint() {
    for truth in [false, true] {
        let mut model = Model::new();
        let flag = model.bool("flag");
        let start = model.int("start", 0..=0);
        let known = Grid::from_rows([[true, truth, true]]).unwrap();
        for constraint in [
            flag.implies(truth),
            flag.iff(truth),
            flag & truth,
            truth | !flag,
            truth ^ !flag,
            flag & any([false, truth]),
            flag & all(&known),
            flag & sum(&known).equals(3),
            (flag + truth).equals(2),
            flag & known.graph().is_connected(),
            flag & sight(&known).equals(3),
            flag & !disjunctive([Task::new(start, 1).only_if(truth), Task::new(start, 1)]),
        ] {
            let mut model = model.clone();
            model.require(constraint & flag);
            assert_eq!(count(&model), u64::from(truth), "{model}");
        }
    }
}
