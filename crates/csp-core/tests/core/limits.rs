//! A stopped search says so, wherever it was stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use csp_core::{Model, Outcome, StopReason};

use crate::propagators::AtMost;
use crate::{STRENGTHS, queens};

#[test]
fn a_stopped_count_is_a_lower_bound() {
    let solver = queens(22).0.solver().unwrap().time_limit(Duration::from_millis(10));
    for strength in STRENGTHS {
        for threads in [1, 3] {
            let count = solver.clone().propagation(strength).threads(threads).count();
            assert_eq!((count.exact(), count.stopped()), (None, Some(StopReason::TimeLimit)));
            assert_eq!(count.to_string(), format!("at least {}", count.at_least()));
        }
    }
}

#[test]
fn the_limit_holds_inside_one_propagation() {
    let mut model = Model::new();
    let [x, y] = ["x", "y"].map(|name| model.int(name, 0..10_i64.pow(15)));
    model.require(AtMost(x + 1, y));
    model.require(AtMost(y + 1, x));
    let solver = model.solver().unwrap().time_limit(Duration::from_millis(20));
    assert!(matches!(solver.solve(), Outcome::Stopped(StopReason::TimeLimit)));
}

#[test]
fn a_limit_of_zero_stops_at_once_and_the_longest_never_does() {
    let solver = queens(8).0.solver().unwrap();
    assert_eq!(solver.clone().time_limit(Duration::ZERO).count().to_string(), "at least 0");
    assert_eq!(solver.time_limit(Duration::MAX).count().to_string(), "92");
}

#[test]
fn a_cancelled_iterator_ends_for_good() {
    let flag = Arc::new(AtomicBool::new(false));
    let mut solutions = queens(10).0.solver().unwrap().cancel_on(flag.clone()).solutions();
    assert!(solutions.next().is_some());
    assert_eq!(solutions.stopped(), None);

    flag.store(true, Ordering::Relaxed);
    assert!(solutions.by_ref().count() < 723);
    flag.store(false, Ordering::Relaxed);
    assert!(solutions.next().is_none());
    assert_eq!(solutions.stopped(), Some(StopReason::Cancelled));
}
