//! Shards are disjoint, complete and stable, and their tallies never give a wrong total.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use csp_core::heuristics::{MaxValue, Random};
use csp_core::propagation::{Conflict, Context, Propagator, Setup, Status};
use csp_core::shards::{Division, MergeError, Shard, ShardError, Tally, TallyError, merge};
use csp_core::{Domain, IntVar, Model, Solution, StopReason, predicate, sum};
use fastrand::Rng;

use crate::{STRENGTHS, queens};

fn shards(count: u32) -> impl Iterator<Item = Shard> {
    (1..=count).map(move |number| Shard::new(number, count).unwrap())
}

#[test]
fn every_unit_is_dealt_once_and_the_shares_are_even() {
    for units in 0..40 {
        for count in 1..12 {
            let mut dealt: Vec<u64> = shards(count).flat_map(|shard| shard.units(units)).collect();
            dealt.sort_unstable();
            assert!(dealt.into_iter().eq(0..units));
            let even_share = units / u64::from(count);
            assert!(shards(count).all(|shard| shard.rounds(units).abs_diff(even_share) <= 1));
        }
    }

    let last = Shard::new(Shard::MAX_COUNT, Shard::MAX_COUNT).unwrap();
    assert!(last.unit(last.rounds(u64::MAX) - 1) >= u64::MAX - 2 * u64::from(Shard::MAX_COUNT));
}

/// Checkpoints depend on the deal. The numbers come from the documented formula.
#[test]
fn the_deal_never_changes() {
    let shard = Shard::new(3, 16).unwrap();
    assert!(shard.units(100).eq([2, 27, 37, 63, 73, 83]));
    assert_eq!(Shard::new(777, 1000).unwrap().unit(123_456_789), 123_456_789_519);
}

#[test]
fn a_shard_parses_or_says_why_not() {
    assert_eq!(" 03 / 16".parse::<Shard>().unwrap().to_string(), "3/16");
    for (text, error) in [
        ("3", ShardError::Malformed),
        ("-1/2", ShardError::Malformed),
        ("1/2/3", ShardError::Malformed),
        ("0/2", ShardError::Number),
        ("3/2", ShardError::Number),
        ("1/0", ShardError::Count),
        ("1/99999999999999999999", ShardError::Count),
    ] {
        assert_eq!(text.parse::<Shard>(), Err(error), "{text}");
    }
}

/// Five variables with random domains, under three constraints.
fn random_model(rng: &mut Rng) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let mut x = Vec::new();
    for _ in 0..5 {
        let domain = Domain::from_iter((0..rng.u8(1..7)).map(|_| rng.i64(-4..6)));
        x.push(model.int("x", domain));
    }
    model.require(sum(&x[..3]).at_most(rng.i64(0..8)));
    model.require(x[1].not_equals(x[3] + 1));
    model.require(predicate([x[0], x[4]], |[a, b]| (a + b) % 3 != 0));
    (model, x)
}

/// How many of the solutions lie in the units of the shard.
fn count_in_shard(solutions: &[Solution], division: &Division, shard: Shard) -> u64 {
    let mut count = 0;
    for unit in shard.units(division.units()) {
        for solution in solutions {
            if division.assignment(unit).all(|(var, value)| solution.value(var) == value) {
                count += 1;
            }
        }
    }
    count
}

#[test]
fn a_shard_has_the_solutions_of_its_units_whatever_the_search() {
    let rng = &mut Rng::with_seed(8);
    for _ in 0..60 {
        let (model, x) = random_model(rng);
        // Views and repeats are as good as any other variables.
        let choices = [x[0], x[1], x[2], 2 - x[3], x[4] + 7];
        let vars: Vec<_> = (0..rng.u8(0..4)).map(|_| rng.choice(choices).unwrap()).collect();
        let solver = model.solver().unwrap();
        let division = Division::new(&model, &vars).unwrap();
        let all: Vec<_> = solver.solutions().collect();

        let mut tallies = Vec::new();
        let mut listed = Vec::new();
        for shard in shards(rng.u32(1..6)) {
            let expected = count_in_shard(&all, &division, shard);
            for (strength, threads) in STRENGTHS.into_iter().zip([1, 3, 1]) {
                let solver = solver.clone().propagation(strength).threads(threads);
                let tally =
                    division.count(&solver.variable_order(Random).value_order(MaxValue), shard);
                assert_eq!((tally.is_complete(), tally.solutions()), (true, expected));
            }
            tallies.push(division.count(&solver, shard));
            let solutions = division.solvers(&solver, shard).flat_map(|solver| solver.solutions());
            listed.extend(solutions.map(|solution| solution.values(&x)));
        }
        assert_eq!(merge(&tallies), Ok(all.len() as u64));
        assert_eq!((listed.len(), BTreeSet::from_iter(&listed).len()), (all.len(), all.len()));
    }
}

#[test]
fn refuted_units_are_passed_over_in_ranges() {
    let mut model = Model::new();
    let x = model.int("x", 0..1_000_000_000);
    let y = model.int("y", i32::MIN..i32::MAX);
    model.require(x.is_in([5, 999_999_999]) & (x + y).is_in(10..13));
    let solver = model.solver().unwrap();
    let division = Division::new(&model, [x, y]).unwrap();
    let tallies: Vec<_> = shards(7).map(|shard| division.count(&solver, shard)).collect();
    assert_eq!(merge(&tallies), Ok(6));
}

#[test]
fn a_division_takes_as_many_variables_as_it_needs_and_can_number() {
    let (model, column) = queens(20);
    let units = |least| Division::with_at_least(&model, least).map(|division| division.units());
    assert_eq!([0, 1, 2, 400, 401].map(units), [1, 1, 20, 400, 8000].map(Ok));
    assert!(units(u64::MAX).is_err());
    assert!(Division::new(&model, &column).is_err());

    let (small, _) = queens(3);
    assert_eq!(Division::with_at_least(&small, 1000).unwrap().units(), 27);
}

#[test]
fn a_count_that_is_stopped_again_and_again_keeps_finished_units_only() {
    let (model, column) = queens(9);
    let solver = model.solver().unwrap();
    let division = Division::new(&model, &column[..3]).unwrap();
    for limited in [solver.clone().decision_limit(150).threads(3), solver.solution_limit(20)] {
        let tally = Mutex::new(Tally::new(Shard::WHOLE, division.units()));
        let mut stops = 0;
        while stops < 1000 && division.resume(&limited, &tally).stopped().is_some() {
            stops += 1;
        }
        assert!(stops > 5);
        assert_eq!(merge([&tally.into_inner().unwrap()]), Ok(352));
    }
}

#[test]
fn the_clock_and_the_flag_hold_for_all_the_units_together() {
    let (model, column) = queens(30);
    let division = Division::new(&model, &column[..12]).unwrap();
    let solver = model.solver().unwrap().threads(2);
    for (limited, reason) in [
        (solver.clone().time_limit(Duration::from_millis(20)), StopReason::TimeLimit),
        (solver.cancel_on(Arc::new(AtomicBool::new(true))), StopReason::Cancelled),
    ] {
        let tally = Mutex::new(Tally::new(Shard::WHOLE, division.units()));
        assert_eq!(division.resume(&limited, &tally).stopped(), Some(reason));
        let tally = tally.into_inner().unwrap();
        assert!(!tally.is_complete() && tally.finished().len() <= 3);
    }
}

#[test]
fn progress_is_that_of_the_shard() {
    let (model, column) = queens(8);
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let solver = model.solver().unwrap().on_progress(move |done| log.lock().unwrap().push(done));
    let division = Division::new(&model, &column[..2]).unwrap();
    division.count(&solver.threads(2), Shard::new(2, 3).unwrap());
    let seen = seen.lock().unwrap();
    assert!(seen.len() > 10 && seen.is_sorted() && seen.last() == Some(&1.0));
}

/// Calls a function, and prunes nothing.
#[derive(Clone)]
struct AtTheRoot(Arc<dyn Fn() + Send + Sync>);

impl Propagator for AtTheRoot {
    fn setup(&mut self, _: &mut Setup<'_>) {}

    fn propagate(&mut self, _: &mut Context<'_>) -> Result<Status, Conflict> {
        self.0();
        Ok(Status::AtFixpoint)
    }
}

#[test]
fn no_thread_starts_more_work_once_a_root_propagation_has_used_up_a_limit() {
    const LIMIT: Duration = Duration::from_millis(50);
    for reason in [StopReason::TimeLimit, StopReason::Cancelled] {
        let runs = Arc::new(AtomicU32::new(0));
        let cancel = Arc::new(AtomicBool::new(false));
        let counter = Arc::clone(&runs);
        let flag = Arc::clone(&cancel);
        let (mut model, column) = queens(8);
        model.require(AtTheRoot(Arc::new(move || {
            counter.fetch_add(1, Ordering::Relaxed);
            std::thread::sleep(LIMIT);
            flag.store(true, Ordering::Relaxed);
        })));
        let solver = model.solver().unwrap().threads(4);
        let solver = match reason {
            StopReason::TimeLimit => solver.time_limit(LIMIT),
            _ => solver.cancel_on(cancel),
        };
        let division = Division::new(&model, &column[..3]).unwrap();
        let tally = Mutex::new(Tally::new(Shard::WHOLE, division.units()));
        assert_eq!(division.resume(&solver, &tally).stopped(), Some(reason));
        assert!(runs.load(Ordering::Relaxed) <= 1);
    }
}

#[test]
fn a_projection_is_counted_if_it_holds_the_variables() {
    let (model, column) = queens(8);
    let solver = model.solver().unwrap().projected_on(&column[..2]);
    let tally = Division::new(&model, &column[..1]).unwrap().count(&solver, Shard::WHOLE);
    assert_eq!(Some(tally.solutions()), solver.count().exact());
}

#[test]
#[should_panic = "among those projected on"]
fn a_projection_that_would_count_twice_is_refused() {
    let (model, column) = queens(8);
    let solver = model.solver().unwrap().projected_on(&column[..2]);
    Division::new(&model, &column[..3]).unwrap().count(&solver, Shard::WHOLE);
}

#[test]
#[should_panic = "the house rule"]
fn a_panic_on_another_thread_reaches_the_caller() {
    let (mut model, column) = queens(10);
    model.require(predicate([column[0], column[9]], |[a, _]| a < 3 || panic!("the house rule")));
    let division = Division::new(&model, &column[..2]).unwrap();
    division.count(&model.solver().unwrap().threads(2), Shard::WHOLE);
}

#[test]
fn a_tally_takes_each_round_once() {
    let rng = &mut Rng::with_seed(3);
    let mut tally = Tally::new(Shard::WHOLE, 200);
    let mut finished = BTreeSet::new();
    while !tally.is_complete() {
        let start = rng.u64(..203);
        let rounds = start..start + rng.u64(..4);
        let expected = if rounds.is_empty() || rounds.end > 200 {
            Err(TallyError::Outside)
        } else if rounds.clone().any(|round| finished.contains(&round)) {
            Err(TallyError::Repeated)
        } else {
            finished.extend(rounds.clone());
            Ok(())
        };
        assert_eq!(tally.record(rounds.clone(), rounds.count() as u64), expected);
        assert!(tally.finished().iter().cloned().flatten().eq(finished.iter().copied()));
        assert!(tally.finished().windows(2).all(|pair| pair[0].end < pair[1].start));
        let pending = tally.pending().into_iter().flatten();
        assert!(pending.eq((0..200).filter(|round| !finished.contains(round))));
    }
    assert_eq!(tally.solutions(), 200);
}

#[test]
fn a_merge_names_every_shard_at_fault() {
    let tally = |number, count, solutions: Option<u64>| {
        let mut tally = Tally::new(Shard::new(number, count).unwrap(), 90);
        if let Some(solutions) = solutions {
            tally.record(0..tally.rounds(), solutions).unwrap();
        }
        tally
    };
    let tallies = [(1, Some(1)), (3, None), (1, Some(1)), (8, Some(1)), (9, None), (9, Some(1))];
    assert_eq!(
        merge(&tallies.map(|(number, found)| tally(number, 9, found))).unwrap_err().to_string(),
        "of 9 shards, missing: 2,4-7; unfinished: 3; given twice: 1,9"
    );
    assert_eq!(merge([]), Err(MergeError::Empty));
    assert_eq!(merge(&[tally(1, 2, Some(1)), tally(2, 3, Some(1))]), Err(MergeError::Mixed));
    let huge = [tally(1, 2, Some(u64::MAX)), tally(2, 2, Some(1))];
    assert_eq!(merge(&huge), Err(MergeError::Overflow));
}
