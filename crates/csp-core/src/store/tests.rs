//! The store against a plain set, under random changes and undoing.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::Domain;

fn store(domain: &Domain) -> (Domains, IntVar) {
    let owner = Owner::fresh();
    let zero = Domain::from([0]);
    (
        Domains::new([(Owner::EVERY_MODEL, &zero), (owner, domain)].into_iter(), 2),
        IntVar::new(1, owner),
    )
}

fn assert_same(domains: &Domains, view: IntVar, set: &BTreeSet<i64>, probe: i64) {
    assert!(domains.values(view).eq(set.iter().copied()));
    assert_eq!(domains.size(view), set.len() as u64);
    assert_eq!((Some(&domains.min(view)), Some(&domains.max(view))), (set.first(), set.last()));
    assert_eq!(domains.value(view), set.first().copied().filter(|_| set.len() == 1));
    assert!(domains.ranges(view).eq(Domain::from_iter(set.iter().copied()).ranges()));
    let has = |bit: &i64| probe.checked_add(*bit).is_some_and(|it| set.contains(&it));
    assert_eq!(domains.bits(view, probe), (0..64).filter(has).map(|bit| 1 << bit).sum());
    assert_eq!(domains.contains(view, probe), set.contains(&probe));
    assert_eq!(domains.at_or_above(view, probe), set.range(probe..).next().copied());
    assert_eq!(domains.at_or_below(view, probe), set.range(..=probe).next_back().copied());
}

fn expected_event(old: &BTreeSet<i64>, new: &BTreeSet<i64>) -> Option<Event> {
    match new.len() {
        size if size == old.len() => None,
        1 => Some(Event::Fixed),
        _ if (old.first(), old.last()) != (new.first(), new.last()) => Some(Event::Bounds),
        _ => Some(Event::Any),
    }
}

/// Clusters of values at both ends of a span, which may touch an end of `i64`.
fn random_values(rng: &mut Rng) -> Vec<i64> {
    let span = rng.choice([5, 63, 64, 130, 4095, 4096, 1 << 50]).unwrap();
    let low = rng.choice([0, -7, i64::MIN, i64::MAX - span]).unwrap();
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
                6 => (new.retain(|&it| it >= value), domains.set_min(view, value)).1,
                7 => (new.retain(|&it| it <= value), domains.set_max(view, value)).1,
                8 if !saved.is_empty() => {
                    (new.retain(|&it| it == value), domains.fix(view, value)).1
                }
                9 | 10 => {
                    let range = value..=value.saturating_add(1 << rng.u32(..13));
                    (new.retain(|it| !range.contains(it)), domains.remove_range(view, range)).1
                }
                _ => (new.remove(&value), domains.remove(view, value)).1,
            };
            assert_eq!(result.is_err(), new.is_empty(), "seed {seed}");
            if result.is_ok() {
                let event = domains.changes.next_event().map(|(_, event)| event);
                assert_eq!(event, expected_event(&set, &new), "seed {seed}");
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
    for bound in 1..10_000 {
        domains.set_min(var, bound).unwrap();
    }
    assert_eq!(domains.trail.level_log().len(), 4);
    domains.undo_level();
    assert_eq!((domains.min(var), domains.size(var)), (0, 1_000_000_000));
}
