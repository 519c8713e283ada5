//! The store against a plain set, under random changes and undoing.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::Domain;

const EVENTS: [Event; 5] = [Event::Fixed, Event::Min, Event::Bounds, Event::Any, Event::Max];

fn store(domain: &Domain) -> (Domains, IntVar) {
    let owner = Owner::fresh();
    let zero = Domain::from([0]);
    let declared = [(Owner::EVERY_MODEL, &zero), (owner, domain)];
    (Domains::new(declared.into_iter(), 2), IntVar::new(1, owner))
}

fn assert_same(domains: &Domains, view: IntVar, set: &BTreeSet<i64>, probe: i64) {
    assert!(domains.values(view).eq(set.iter().copied()));
    assert_eq!(domains.size(view), set.len() as u64);
    assert_eq!(Some(&domains.min(view)), set.first());
    assert_eq!(Some(&domains.max(view)), set.last());
    assert_eq!(domains.value(view), set.first().copied().filter(|_| set.len() == 1));
    assert!(domains.ranges(view).eq(Domain::from_iter(set.iter().copied()).ranges()));
    let has = |bit: &i64| probe.checked_add(*bit).is_some_and(|value| set.contains(&value));
    assert_eq!(domains.bits(view, probe), (0..64).filter(has).map(|bit| 1 << bit).sum::<u64>());
    assert_eq!(domains.contains(view, probe), set.contains(&probe));
    assert_eq!(domains.at_or_above(view, probe), set.range(probe..).next().copied());
    assert_eq!(domains.at_or_below(view, probe), set.range(..=probe).next_back().copied());
}

fn expected_events(old: &BTreeSet<i64>, new: &BTreeSet<i64>) -> Vec<Event> {
    if old == new {
        return Vec::new();
    }
    if new.len() == 1 {
        return EVENTS.to_vec();
    }
    let min_rose = old.first() != new.first();
    let max_fell = old.last() != new.last();
    let has_happened = |event: &Event| match event {
        Event::Fixed => false,
        Event::Min => min_rose,
        Event::Bounds => min_rose || max_fell,
        Event::Any => true,
        Event::Max => max_fell,
    };
    EVENTS.into_iter().filter(has_happened).collect()
}

/// Takes the pending change, and returns its events as the view has them.
fn take_events(domains: &mut Domains, view: IntVar) -> Vec<Event> {
    let Some((_, change)) = domains.changes.next_change() else { return Vec::new() };
    let is_raised = |&event: &Event| {
        let underlying = if view.is_negated() { event.mirrored() } else { event };
        change.events().contains(&(underlying as usize))
    };
    EVENTS.into_iter().filter(is_raised).collect()
}

fn take_touched(domains: &mut Domains) -> BTreeSet<usize> {
    std::iter::from_fn(|| domains.next_touched()).collect()
}

/// Clusters of values at both ends of a span, which may touch an end of `i64`.
fn random_values(rng: &mut Rng) -> Vec<i64> {
    let span = rng.choice([5, 63, 64, 130, 4095, 4096, 1 << 50]).unwrap();
    let low = rng.choice([0, -7, i64::MIN, i64::MAX - span]).unwrap();
    if span < 200 && rng.bool() {
        return (low..=low + span).collect();
    }
    let mut values = vec![low, low + span];
    for _ in 0..40 {
        let inset = rng.i64(0..=span.min(12));
        values.push(low + [inset, span - inset, rng.i64(0..=span)][rng.usize(..3)]);
    }
    values
}

#[test]
fn every_form_and_view_behaves_as_a_set() {
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let values = random_values(rng);
        let (mut domains, var) = store(&Domain::from(values.as_slice()));
        domains.changes.record_events();
        let views = [var, var + 3, var - 70, -1 - var, 5 - var];
        let views = views.into_iter().filter(|&view| domains.layouts.check(view).is_ok());
        let view = rng.choice(Vec::from_iter(views)).unwrap();
        let mut set: BTreeSet<i64> = values.iter().map(|&value| view.show(value)).collect();
        let mut saved = Vec::new();

        for _ in 0..60 {
            let near = view.show(*rng.choice(&values).unwrap()).saturating_add(rng.i64(-1..=1));
            let value = if rng.u8(..20) == 0 { [i64::MIN, i64::MAX][rng.usize(..2)] } else { near };
            let mut new = set.clone();
            let result = match rng.u8(..16) {
                0..=2 => {
                    domains.open_level();
                    saved.push(set.clone());
                    Ok(())
                }
                3..=5 if !saved.is_empty() => {
                    domains.undo_level();
                    set = saved.pop().unwrap();
                    new = set.clone();
                    Ok(())
                }
                6 => {
                    new.retain(|&member| member >= value);
                    domains.set_min(view, value)
                }
                7 => {
                    new.retain(|&member| member <= value);
                    domains.set_max(view, value)
                }
                8 if !saved.is_empty() => {
                    new.retain(|&member| member == value);
                    domains.fix(view, value)
                }
                9 | 10 => {
                    let range = value..=value.saturating_add(1 << rng.u32(..13));
                    new.retain(|member| !range.contains(member));
                    domains.remove_range(view, range)
                }
                11 if value < i64::MAX - 64 => {
                    let bits = rng.u64(..);
                    let window = value..value + 64;
                    new.retain(|member| {
                        !window.contains(member) || bits >> (member - value) & 1 == 0
                    });
                    if new.is_empty() {
                        continue;
                    }
                    domains.remove_bits(view, value, bits)
                }
                _ => {
                    new.remove(&value);
                    domains.remove(view, value)
                }
            };

            assert_eq!(result.is_err(), new.is_empty(), "seed {seed}");
            if result.is_ok() {
                let events = take_events(&mut domains, view);
                assert_eq!(events, expected_events(&set, &new), "seed {seed}");
                set = new;
            }
            assert_same(&domains, view, &set, value);
        }
    }
}

#[test]
fn all_of_i64_is_a_domain() {
    let (mut domains, var) = store(&Domain::from(i64::MIN..=i64::MAX));
    assert_eq!(domains.size(var), u64::MAX);
    domains.remove(var, 0).unwrap();
    domains.set_min(var, -2).unwrap();
    assert_eq!(domains.size(var), i64::MAX as u64 + 2);
    domains.set_max(var, 2).unwrap();
    assert!(domains.values(var).eq([-2, -1, 1, 2]));
}

#[test]
fn creeping_bounds_do_not_grow_the_trail() {
    let (mut domains, var) = store(&Domain::from(0..1_000_000_000));
    domains.open_level();
    for bound in 1..100_000 {
        domains.set_min(var, bound).unwrap();
    }
    assert!(domains.trail.log.len() < 10_000);
    domains.undo_level();
    assert_eq!((domains.min(var), domains.size(var)), (0, 1_000_000_000));
}

#[test]
fn compacting_the_log_loses_no_level_and_no_touched_variable() {
    let (mut domains, var) = store(&Domain::from(0..1_000_000_000));
    domains.record_touched();
    for level in 0..5 {
        for step in 1..=10_000 {
            domains.set_min(var, level * 10_000 + step).unwrap();
        }
        domains.open_level();
    }
    assert!(domains.trail.compactions > 0);
    domains.undo_level();
    for level in (1..5).rev() {
        assert!(take_touched(&mut domains).contains(&1));
        domains.undo_level();
        assert_eq!(domains.min(var), level * 10_000);
    }
}

/// Each level changes most of the variables, some of them twice, as under a large all-different.
#[test]
fn packed_levels_are_undone_exactly_and_touch_their_variables() {
    const COUNT: usize = 2000;
    let rng = &mut Rng::with_seed(0);
    let owner = Owner::fresh();
    let spans = [1, 60, 500, 5000, 1_i64 << 40].map(|span| Domain::from(0..span));
    let declared = (0..=COUNT).map(|index| (owner, &spans[index.min(1 + index / 501)]));
    let mut domains = Domains::new(declared, COUNT + 1);
    let vars = Vec::from_iter((1..=COUNT).map(|index| IntVar::new(index, owner)));
    let all = |domains: &Domains| Vec::from_iter(vars.iter().map(|&var| domains.domain(var)));
    domains.record_touched();

    let mut saved = Vec::new();
    let mut most_packed = 0;
    for step in 0.. {
        // After these steps, the levels that are left are only undone.
        let is_narrowing = step < 180;
        if is_narrowing && (saved.is_empty() || rng.u8(..8) > 0) {
            saved.push(all(&domains));
            domains.open_level();
        } else {
            let Some(expected) = saved.pop() else { break };
            let before = all(&domains);
            take_touched(&mut domains);
            domains.undo_level();
            assert!(all(&domains) == expected, "step {step}");
            let touched = take_touched(&mut domains);
            assert!((0..COUNT).all(|at| before[at] == expected[at] || touched.contains(&(at + 1))));
        }
        if !is_narrowing {
            continue;
        }

        let value = rng.i64(0..500);
        let tenths_skipped = rng.choice([0, 5]).unwrap();
        for &var in &vars {
            let is_skipped = rng.u8(..10) < tenths_skipped;
            if !is_skipped && domains.size(var) > 2 {
                domains.remove(var, value).unwrap();
                domains.remove(var, domains.max(var)).unwrap();
            }
        }
        domains.changes.discard();
        most_packed = most_packed.max(domains.trail.packed.bytes());
    }
    assert!(most_packed > 0);
}

#[test]
fn a_list_of_runs_gives_way_to_a_bitmap_and_comes_back() {
    let (mut domains, var) = store(&Domain::from(0..5000));
    for first in [1, 2] {
        domains.open_level();
        let mut set = BTreeSet::from_iter(0..5000);
        for hole in (first..5000).step_by(50) {
            set.remove(&hole);
            domains.remove(var, hole).unwrap();
            assert_same(&domains, var, &set, hole - 5);
        }
        assert_eq!(domains.slot_of(var).form(), slot::DomainForm::Bitmap);
        domains.undo_level();
        assert_same(&domains, var, &BTreeSet::from_iter(0..5000), 0);
    }
}
