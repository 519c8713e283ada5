//! A search that is paused, and goes on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use csp_core::heuristics::{FirstFail, Random};
use csp_core::*;
use fastrand::Rng;

use crate::learning::job_shop;
use crate::portfolio::knapsack;
use crate::{queens, queens_solver};

/// All that a caller sees of a search, but for the time.
#[derive(Debug, PartialEq)]
struct Record {
    /// Each with the statistics when it came.
    solutions: Vec<(Solution, Statistics)>,
    stopped: Option<StopReason>,
    statistics: Statistics,
}

fn timeless(mut statistics: Statistics) -> Statistics {
    statistics.elapsed = Duration::ZERO;
    statistics
}

/// Runs a search of either kind to its end, by steps of the given lengths. Also gives the number of pauses.
macro_rules! record {
    ($search:expr, $work:expr) => {{
        let mut search = $search;
        let mut solutions = Vec::new();
        let mut pauses = 0;
        loop {
            match search.advance($work) {
                Advance::Solution(found) => solutions.push((found, timeless(search.statistics()))),
                Advance::Paused => pauses += 1,
                Advance::Ended => break,
            }
        }
        let statistics = timeless(search.statistics());
        (Record { solutions, stopped: search.stopped(), statistics }, pauses)
    }};
}

/// Checks that pauses at random points change nothing, and gives the search's statistics.
macro_rules! assert_same_if_paused {
    ($search:expr) => {{
        let (whole, _) = record!($search, u64::MAX);
        let mut rng = Rng::with_seed(whole.statistics.decisions);
        let (paused, pauses) = record!($search, rng.u64(..200_000) >> rng.u8(..20));
        assert!(paused == whole, "{:?} against {:?}", paused.statistics, whole.statistics);
        assert!(pauses >= 10, "{pauses}");
        whole.statistics
    }};
}

#[test]
fn pauses_do_not_change_a_list() {
    let solver = queens_solver(9);
    let settings = [
        solver.clone(),
        solver.clone().propagation(Propagation::Backtracking),
        solver.clone().propagation(Propagation::ForwardChecking).traversal(Traversal::Backjumping),
        solver.clone().traversal(Traversal::LimitedDiscrepancy),
        solver.clone().variable_order(FirstFail).value_order(Random).restarts(Restarts::luby(2)),
        solver.clone().learning(Learning::Always),
    ];
    for solver in settings {
        assert_eq!(assert_same_if_paused!(solver.solutions()).solutions, 352);
    }
}

#[test]
fn pauses_do_not_change_an_optimisation() {
    let (shop, finish) = job_shop(9, 3);
    let (sack, taken, worth) = knapsack(60, 4, 1);
    let shop = shop.solver().unwrap();
    let sack = sack.solver().unwrap();
    let hinted = sack.clone().hint(&taken[..30]).unwrap();

    let all_statistics = [
        assert_same_if_paused!(shop.minimize(&finish).unwrap()),
        assert_same_if_paused!(shop.clone().decision_limit(9000).minimize(&finish).unwrap()),
        assert_same_if_paused!(sack.maximize(&worth).unwrap()),
        assert_same_if_paused!(hinted.maximize(&worth).unwrap()),
        assert_same_if_paused!(sack.minimize_in_order([-sum(&taken), -&worth]).unwrap()),
    ];
    for statistics in all_statistics {
        assert!(
            statistics.conflicts > 0 && statistics.failures > statistics.conflicts,
            "{statistics}"
        );
    }
}

#[test]
fn a_pause_comes_within_one_long_propagation() {
    // Each bound creeps up by 1 at a time, so the root alone would take hours.
    let mut model = Model::new();
    let [x, y, z] = ["x", "y", "z"].map(|name| model.int(name, 0..1_i64 << 40));
    model.require((x + z).less_than(y));
    model.require((y + z).less_than(x));

    let solver = model.solver().unwrap();
    let hinted = solver.clone().hint([z.equals(1)]).unwrap();
    for solver in
        [solver.clone().learning(Learning::Never), solver.learning(Learning::Always), hinted]
    {
        let mut search = solver.solutions();
        for _ in 0..5 {
            let before = search.statistics().propagations;
            assert_eq!(search.advance(100_000), Advance::Paused);
            assert!((1..100_000).contains(&(search.statistics().propagations - before)));
        }
    }
}

#[test]
fn a_search_does_not_go_on_after_a_panic_that_is_caught() {
    let order = heuristics::variable_by_key(|_, _| -> i64 { panic!("in the user's order") });
    let mut search = queens_solver(8).variable_order(order).solutions();
    assert!(catch_unwind(AssertUnwindSafe(|| search.next())).is_err());
    assert_eq!(search.next_outcome(), Outcome::Stopped(StopReason::Cancelled));
}

#[test]
fn paused_threads_lose_no_solution() {
    let (model, _) = queens(9);
    let mut rng = Rng::with_seed(1);
    for learning in [Learning::Auto, Learning::Always, Learning::Never] {
        let solver = model.solver().unwrap().learning(learning).threads(3);
        let (record, _) = record!(solver.solutions(), rng.u64(..50_000));
        let mut distinct =
            Vec::from_iter(record.solutions.iter().map(|(found, _)| found.to_string()));
        distinct.sort_unstable();
        distinct.dedup();
        assert_eq!((record.solutions.len(), distinct.len(), record.stopped), (352, 352, None));
    }
}

#[test]
fn paused_threads_wait() {
    let mut model = Model::new();
    let hole = model.ints("hole", 20, 0..19);
    for later in 0..hole.len() {
        for earlier in 0..later {
            model.require(hole[earlier].not_equals(hole[later]));
        }
    }
    let mut search = model.solver().unwrap().learning(Learning::Never).threads(2).solutions();
    assert_eq!(search.advance(1_000_000), Advance::Paused);

    // Each thread may finish the step that it is in. A decision is at least one unit of work.
    std::thread::sleep(Duration::from_millis(200));
    let decisions = search.statistics().decisions;
    assert!((1..100_000).contains(&decisions), "{decisions}");
    assert_eq!(search.advance(1_000_000), Advance::Paused);
    assert!(search.statistics().decisions > decisions);
}
