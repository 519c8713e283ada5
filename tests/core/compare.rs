//! Comparisons of strengths and heuristics.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use csp_core::compare::{Comparison, Plot, Row};
use csp_core::heuristics::{InputOrder, MaxValue, NamedValueOrder, NamedVariableOrder};
use csp_core::{Model, StopReason};

use crate::{STRENGTHS, queens, queens_solver};

fn textbook(n: usize) -> Comparison {
    let input = "input".parse().unwrap();
    let min = "min".parse().unwrap();
    Comparison::new(&queens_solver(n)).with_each(STRENGTHS, [input], [min])
}

#[test]
fn the_rows_are_the_textbook_trees() {
    let table = textbook(8).run();
    let decisions = table.rows().iter().map(|row| row.statistics().decisions);
    assert!(decisions.take(2).eq([15_720, 1_724]));
    assert_eq!(table.unpruned().exact(), Some(19_173_960));
}

#[test]
fn the_standard_rows_have_every_order_once_and_agree_on_the_count() {
    let table = Comparison::standard(&queens_solver(6)).run();
    let mut names: Vec<String> = table.rows().iter().map(Row::name).collect();
    for order in NamedVariableOrder::all() {
        assert!(names.contains(&format!("full, {order}, min")));
    }
    for order in NamedValueOrder::all() {
        assert!(names.contains(&format!("full, first-fail, {order}")));
    }
    names.sort();
    names.dedup();
    assert_eq!(names.len(), table.rows().len());
    for row in table.rows() {
        assert_eq!((row.statistics().solutions, row.stopped()), (4, None));
    }
}

#[test]
fn a_first_solution_ends_a_row_and_so_does_having_none() {
    for (n, solutions) in [(8, 1), (3, 0)] {
        for row in textbook(n).first_solution().run().rows() {
            assert_eq!((row.statistics().solutions, row.stopped()), (solutions, None));
        }
    }
    // The textbook's 876 tries before the first solution.
    assert_eq!(textbook(8).first_solution().run().rows()[0].statistics().decisions, 876);
}

#[test]
fn a_limit_holds_for_each_row_and_a_cancellation_for_all() {
    let solver = queens_solver(8);
    for row in Comparison::standard(&solver.clone().decision_limit(50)).run().rows() {
        assert_eq!(
            (row.statistics().decisions, row.stopped()),
            (50, Some(StopReason::DecisionLimit))
        );
    }
    let cancelled = solver.cancel_on(Arc::new(AtomicBool::new(true)));
    assert_eq!(Comparison::standard(&cancelled).run().rows().len(), 1);
}

#[test]
fn the_table_is_aligned_and_marks_what_was_stopped() {
    let mine = queens_solver(8).value_order(MaxValue).decision_limit(0);
    let text = textbook(8).with_solver("my\nown", mine).run().to_string();
    let without_seconds = text.lines().map(|line| line[..line.len().min(68)].trim_end());
    assert!(
        without_seconds.take(3).eq([
            "propagation       variables  values  solutions   decisions  failures",
            "no pruning                                      19,173,960",
            "backtracking      input      min            92      15,720    13,664",
        ]),
        "{text}"
    );
    let last = text.lines().nth(5).unwrap();
    assert!(last.starts_with("my own ") && last.contains("stopped: the limit on decisions"));
}

#[test]
fn a_tree_too_large_for_a_number_is_rounded() {
    let size = |domains: &[i64]| {
        let mut model = Model::new();
        for &size in domains {
            model.int("x", 0..size);
        }
        Comparison::new(&model.solver().unwrap()).run().unpruned().to_string()
    };
    assert_eq!(size(&[]), "0");
    assert_eq!(size(&[2, 1, 500]), "1,004");
    assert_eq!(size(&[2; 100]), "2.5e30");
    assert_eq!(size(&[1000; 1000]), "1.0e3000");
    assert_eq!(size(&[999_999_999_999, 10_000_000_000]), "1.0e22");
}

#[test]
fn a_row_runs_the_orders_that_it_names_in_every_phase() {
    let (model, column) = queens(8);
    let plain = model.solver().unwrap();
    let phased = plain.clone().phase(&column, InputOrder, MaxValue);
    let [plain, phased] = [plain, phased].map(|solver| {
        let table = Comparison::standard(&solver).run();
        Vec::from_iter(table.rows().iter().map(|row| (row.name(), row.statistics().decisions)))
    });
    assert_eq!(plain, phased);
}

/// The dashes of each line through three points, with those points.
fn curves_in(plot: &str) -> Vec<(&str, &str)> {
    let mut curves = Vec::new();
    for line in plot.lines().filter(|line| line.starts_with("<polyline")) {
        let attributes = Vec::from_iter(line.split('"').skip(1).step_by(2));
        let points = attributes[0];
        let dashes = attributes[attributes.len() - 1];
        if points.split(' ').count() == 3 {
            curves.push((dashes, points));
        }
    }
    curves
}

#[test]
fn any_number_of_equal_curves_can_be_told_apart_without_colour() {
    for count in [1, 5, 6, 29, 100] {
        let table = |n: usize| {
            let solver = queens_solver(n);
            let mut comparison = Comparison::new(&solver);
            for _ in 0..count {
                comparison = comparison.with_solver("the same", solver.clone());
            }
            (n as f64, comparison.run())
        };
        let plot = Plot::against("N", [4, 5, 6].map(table)).to_string();
        assert_eq!(BTreeSet::from_iter(curves_in(&plot)).len(), count);
        let names = plot.lines().filter(|line| line.ends_with(">the same</text>"));
        assert_eq!(BTreeSet::from_iter(names).len(), count);
    }
}
