//! Constraints that a model makes only while it needs them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use csp_core::{Constraint, Model, ModelError, Propagation, all_different, element};

#[test]
fn a_series_keeps_its_place_among_stored_constraints() {
    let mut model = Model::new();
    let x: [_; 4] = model.ints("x", 4, 0..6).try_into().unwrap();
    model.require(x[0].at_least(1));
    model.require_lazily(2, move |at| x[at].less_than(x[at + 1]));
    model.require_lazily(0, |_| Constraint::constant(false));
    let zeros = x.map(|var| var.equals(0));
    assert_eq!(model.check(&zeros).unwrap().len(), 3);
    model.require(x[3].equals(5));
    model.require_lazily(1, move |_| x[2].less_than(x[3]).named("last"));

    let broken = ["x[0] >= 1", "x[0] < x[1]", "x[1] < x[2]", "x[3] == 5", "last"];
    assert_eq!(model.check(&zeros).unwrap(), broken);
    for strength in [Propagation::Full, Propagation::ForwardChecking, Propagation::Backtracking] {
        assert_eq!(model.solver().unwrap().propagation(strength).count().exact(), Some(4));
    }
    let solution = model.local_search().unwrap().solve().result.unwrap();
    assert!(solution.values(x).is_sorted_by(|one, next| one < next));
}

#[test]
fn a_search_makes_each_once() {
    let made = Arc::new(AtomicUsize::new(0));
    let mut model = Model::new();
    let x = model.ints("x", 4, 0..3);
    let counter = Arc::clone(&made);
    model.require_lazily(16, move |at| {
        counter.fetch_add(1, Ordering::Relaxed);
        x[at / 4].not_equals(x[at % 4]) | Constraint::constant(at / 4 == at % 4)
    });
    assert_eq!(model.solver().unwrap().count().exact(), Some(0));
    assert_eq!(made.load(Ordering::Relaxed), 16);
}

/// Each constraint has shared parts, whose memory the next one would reuse.
#[test]
fn a_dropped_part_is_not_taken_for_a_later_one() {
    let mut model = Model::new();
    let x = model.ints("x", 20, -20..=0);
    let vars = x.clone();
    model.require_lazily(20, move |at| {
        let size = vars[at].abs();
        let is_right = (&size + &size).equals(2 * at as i64);
        &is_right | &is_right
    });
    let solutions = model.solver().unwrap().solutions().take(2).map(|solution| solution.values(&x));
    let only = Vec::from_iter((0..20).map(|at| -at));
    assert!(solutions.eq([only]));
}

#[test]
fn a_mistake_is_blamed_by_its_position() {
    let stranger = Model::new().int("y", 0..3);
    let mut model = Model::new();
    let x = model.int("x", 0..3);
    model.require(x.at_least(0));
    model.require_lazily(3, move |at| [x, stranger, x][at].at_most(1));
    let Err(ModelError::ForeignVariable { constraint, .. }) = model.solver() else { panic!() };
    assert!(constraint.starts_with("#3: "), "{constraint}");
}

#[test]
fn look_ups_that_share_their_items_stay_apart() {
    let mut model = Model::new();
    let x = model.ints("x", 3, 0..4);
    let lists = [[7, 1, 7, 3], [7, 1, 7, 3], [3, 7, 1, 7]];
    model.require(all_different(lists.iter().zip(&x).map(|(items, x)| element(items, x))));
    assert_eq!(model.solver().unwrap().count().exact(), Some(12));
}
