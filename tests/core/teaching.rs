//! What teachers and setters ask: each algorithm's steps, and the clues that a puzzle needs.

use csp_core::compare::{Comparison, Plot};
use csp_core::heuristics::*;
use csp_core::*;
use fastrand::Rng;

use crate::queens;
use crate::random_expressions::{Both, random_constraint};
use crate::random_models::assignments;

#[test]
fn a_constraint_on_two_small_variables_is_arc_consistent() {
    let mut narrowed = 0;
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Model::new();
        let mut domain = || Vec::from_iter((-6..=9).filter(|&value| value == 1 || rng.bool()));
        let domains = [domain(), domain()];
        let vars = [0, 1].map(|at| model.int(format!("v{at}"), &domains[at][..]));
        let Both { compute, state } = random_constraint(rng.u32(..3), rng);
        let picks = [0, 1, rng.usize(..2)];
        model.require(state(&picks.map(|at| vars[at])) | Constraint::constant(false));
        // A name that is printed only in its declaration is not in the constraint.
        if ["v0", "v1"].iter().any(|name| model.to_string().matches(name).count() < 2) {
            continue;
        }

        let mut rows = assignments(&domains);
        rows.retain(|row| compute(&picks.map(|at| row[at])));
        let supported = [0, 1].map(|at| {
            let column = Domain::from_iter(rows.iter().map(|row| row[at]));
            Vec::from_iter(column.values())
        });

        let left = match model.solver().unwrap().deduce() {
            Deduction::Remaining(left) => vars.map(|var| Vec::from_iter(left.values(var))),
            _ => Default::default(),
        };
        assert_eq!(left, supported, "seed {seed}, in\n{model}");
        narrowed += usize::from(!rows.is_empty() && left != domains);
    }
    assert!(narrowed > 300, "{narrowed}");
}

#[test]
fn a_square_keeps_just_the_squares() {
    let mut model = Model::new();
    let x = model.int("x", -9..=9);
    let y = model.int("y", 10..=99);
    model.require(y.equals(x * x));
    let walk = model.solver().unwrap().walk_through([x.at_least(8)]).unwrap();
    let expected = "   at first                       x >= 8
x  -9 -8 -7 -6 -5 -4 4 5 6 7 8 9  8 9
y  16 25 36 49 64 81              64 81";
    assert_eq!(walk.to_string(), expected);
    assert!(walk.remaining().unwrap().values(y).eq([64, 81]));
}

#[test]
fn a_walk_through_ends_at_a_dead_end_and_takes_only_single_variables() {
    let (model, q) = queens(4);
    let solver = model.solver().unwrap().propagation(Propagation::Backtracking);
    let walk = solver.walk_through([q[0].equals(0), q[1].equals(1), q[2].equals(3)]).unwrap();
    let text = walk.to_string();
    assert!(walk.remaining().is_none());
    assert!(text.contains("A dead end: all_different"));
    assert!(!text.contains("== 3"));

    assert!(solver.walk_through([q[0].equals(9)]).unwrap().to_string().contains("(none)"));
    let error = solver.walk_through([q[0].less_than(q[1])]).unwrap_err();
    assert!(error.to_string().contains("must be about one variable"));
}

/// How many queens of other rows attack this square, given the column of the queen in each row.
fn attacks(board: &[i64], row: usize, column: i64) -> usize {
    let is_attacker = |&other: &usize| {
        let across = board[other].abs_diff(column) as usize;
        other != row && (across == 0 || across == other.abs_diff(row))
    };
    (0..board.len()).filter(is_attacker).count()
}

#[test]
fn min_conflicts_counts_attacks_and_takes_the_fewest() {
    let (model, column) = queens(8);
    let mut solved = 0;
    for seed in 0..20 {
        let search = model.local_search().unwrap().seed(seed).move_limit(200);
        let mut board = [3; 8];
        let mut moves = search.moves_from(column.iter().map(|var| var.equals(3))).unwrap();
        for step in moves.by_ref() {
            let row = column.iter().position(|&var| var == step.variable).unwrap();
            let conflicts =
                Vec::from_iter((0..8).map(|value| (value, attacks(&board, row, value))));
            assert_eq!(step.conflicts, conflicts);
            assert_eq!(step.from, board[row]);
            assert!(attacks(&board, row, step.from) > 0);
            let fewest = conflicts.iter().map(|&(_, count)| count).min();
            assert_eq!(fewest, Some(attacks(&board, row, step.to)));

            board[row] = step.to;
            let attacks_both_ways: usize = (0..8).map(|row| attacks(&board, row, board[row])).sum();
            assert_eq!(2 * step.broken, attacks_both_ways);
        }

        let is_solved = moves.broken() == 0;
        assert_eq!(moves.assignment().values(&column), board);
        assert_eq!(moves.stopped().is_none(), is_solved);
        solved += usize::from(is_solved);
    }
    assert!(solved > 10);
    assert!(model.local_search().unwrap().moves_from([column[0].equals(8)]).is_err());
}

#[test]
fn a_heuristic_can_ask_for_neighbours() {
    let mut model = Model::new();
    let x = model.ints("x", 4, 0..4);
    model.require((x[0] * x[1]).at_most(x[2]));
    model.require(x[2].not_equals(x[3]));
    let expected = [&x[1..3], &[x[0], x[2]], &[x[0], x[1], x[3]], &x[2..3]].map(Vec::from);
    let order = variable_by_key(move |state, var| {
        let position = x.iter().position(|&other| other == var).unwrap();
        assert_eq!(state.neighbours(var), expected[position]);
        0
    });
    let solver = model.solver().unwrap().variable_order(order);
    for solver in [
        solver.clone().propagation(Propagation::ForwardChecking),
        solver.clone().learning(Learning::Always),
        solver,
    ] {
        assert!(solver.count().at_least() > 0);
    }
}

#[test]
fn minimal_clues_are_enough_and_each_is_needed() {
    let (model, column) = queens(8);
    let solver = model.solver().unwrap();
    for (seed, answer) in (0..).zip(solver.solutions().step_by(9)) {
        let bounds = column.iter().map(|var| var.at_most(answer.value(var)));
        let values = column.iter().map(|var| var.equals(answer.value(var)));
        let mut clues = Vec::from_iter(bounds.chain(values));
        Rng::with_seed(seed).shuffle(&mut clues);

        let MinimalClues::Kept(kept) = solver.minimal_clues(&clues).unwrap() else { panic!() };
        let count_without = |spared: Option<usize>| {
            let given = kept.iter().filter(|&&at| Some(at) != spared).map(|&at| &clues[at]);
            solver.assuming(given).unwrap().count()
        };
        assert_eq!(count_without(None).exact(), Some(1));
        for &spared in &kept {
            assert!(count_without(Some(spared)).at_least() > 1);
        }
    }

    let reduce = |solver: &Solver, value| solver.minimal_clues([column[0].equals(value)]).unwrap();
    assert_eq!(
        [reduce(&solver, 0), reduce(&solver, 8)],
        [MinimalClues::Several, MinimalClues::NoSolution]
    );
    assert_eq!(reduce(&solver.clone().projected_on([column[0]]), 0), MinimalClues::Kept(vec![0]));
    assert_eq!(
        reduce(&solver.decision_limit(1), 0),
        MinimalClues::Stopped(StopReason::DecisionLimit)
    );
}

#[test]
fn a_comparison_shows_the_spread_and_its_names_stay_text() {
    let (model, column) = queens(7);
    let solver = model.solver().unwrap();
    let comparison =
        Comparison::new(&solver).with_solver("<b>\"&\n", solver.clone().value_order(Random));
    let table = comparison.seeds(0..9).maximizing(column[3]).unwrap().run();

    let row = &table.rows()[0];
    let mut decisions = Vec::from_iter(row.runs().iter().map(|run| run.statistics.decisions));
    decisions.sort_unstable();
    let [fewest, _, _, _, median, _, _, _, most] = decisions[..] else { panic!("{decisions:?}") };
    assert!(fewest < most);
    assert_eq!(row.statistics().decisions, median);
    assert!(table.to_string().ends_with(&format!("best 6; {fewest} to {most} decisions")));

    assert!(table.to_json().contains(
        r#"{"name":"\u003cb>\u0022&\u000a","runs":[{"seed":0,"complete":true,"objective":6,"#
    ));
    for plot in
        [Plot::against("<i>", [(7.0, table.clone())]).to_string(), Plot::of(&table).to_string()]
    {
        assert!(plot.contains(">&#60;b&#62;&#34;&#38; </text>"));
        assert!(!plot.contains("<b>") && !plot.contains("<i>"));
    }
}
