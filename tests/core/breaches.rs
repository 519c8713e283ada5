//! Wishes that cost by how much they are broken.

use csp_core::*;
use fastrand::Rng;

use crate::proved;

/// Checks the penalty of every assignment, as a solution reads it and as a search computes it.
#[track_caller]
fn assert_measure(
    domains: &[&[i64]],
    state: impl Fn(&[IntVar]) -> Constraint,
    measure: impl Fn(&[i64]) -> i64,
) {
    let mut model = Model::new();
    let vars = Vec::from_iter(domains.iter().map(|&domain| model.int("x", domain)));
    let wish = state(&vars);
    model.prefer_by_degree(&wish, 3).named("the wish");
    let penalty = model.penalty();

    let mut measures = Vec::new();
    let solver = model.solver().unwrap();
    for solution in solver.solutions() {
        let values = solution.values(&vars);
        let expected = measure(&values);
        assert_eq!(solution.value(&penalty), 3 * expected, "{values:?}");
        assert_eq!(solution.value(&wish), expected == 0, "{values:?}");
        let broken = (expected > 0).then(|| ("the wish".to_string(), 3 * expected));
        assert_eq!(solution.broken_preferences(), Vec::from_iter(broken));
        measures.push(3 * expected);
    }
    assert_eq!(measures.len(), domains.iter().map(|domain| domain.len()).product::<usize>());
    assert!(measures.iter().any(|&other| other != measures[0]));

    let least = proved(solver.minimize(&penalty).unwrap()).value(&penalty);
    assert_eq!(Some(&least), measures.iter().min());
    let sample = measures[Rng::with_seed(0).usize(..measures.len())];
    let alike = measures.iter().filter(|&&other| other == sample).count();
    let counted = solver.assuming([penalty.equals(sample)]).unwrap().count();
    assert_eq!(counted.exact(), Some(alike as u64));
}

fn below_zero(amounts: &[i64]) -> i64 {
    amounts.iter().map(|amount| (-amount).max(0)).sum()
}

/// How many units two spans share. Each is a start and a length.
fn shared(one: [i64; 2], other: [i64; 2]) -> i64 {
    let units = |[start, length]: [i64; 2]| start..start + length;
    units(one).filter(|unit| units(other).contains(unit)).count() as i64
}

const PAIRS: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

#[test]
fn all_different_pays_for_each_repeat() {
    let repeats = |values: &[i64], exception: Option<i64>| {
        let is_repeat =
            |&at: &usize| Some(values[at]) != exception && values[..at].contains(&values[at]);
        (0..values.len()).filter(is_repeat).count() as i64
    };
    // Few values are counted one by one, and values that lie far apart are compared in pairs.
    for domain in [&[0, 1, 2][..], &[0, 1, 1000]] {
        assert_measure(&[domain; 4], |x| all_different(x), |values| repeats(values, None));
        assert_measure(&[domain; 4], |x| all_different_except(x, 1), |x| repeats(x, Some(1)));
    }
}

#[test]
fn six_guests_in_five_rooms_clash_once() {
    let mut model = Model::new();
    let room = model.ints("room", 6, 0..5);
    model.prefer_by_degree(all_different(&room), 10);
    let best = proved(model.solver().unwrap().minimize(model.penalty()).unwrap());
    assert_eq!(best.value(model.penalty()), 10);
    assert!((0..5).all(|number| best.values(&room).contains(&number)));
}

#[test]
fn cardinalities_pay_for_each_occurrence_too_many_or_too_few() {
    let state = |x: &[IntVar]| {
        global_cardinality(&x[1..], [(0, Occurrences::from(2..=3)), (1, x[0].into())])
    };
    assert_measure(&[&[0, 1, 2][..]; 5], state, |values| {
        let times = |wanted| values[1..].iter().filter(|&&value| value == wanted).count() as i64;
        (2 - times(0)).max(0) + (times(0) - 3).max(0) + (times(1) - values[0]).abs()
    });
}

#[test]
fn a_table_pays_for_each_term_to_change() {
    let rows = [[0, 0, 0], [1, 2, 0]];
    let domains = [&[0, 1, 2][..]; 3];
    let changes = |values: &[i64]| {
        let changes_to = |row: [i64; 3]| (0..3).filter(|&at| row[at] != values[at]).count() as i64;
        changes_to(rows[0]).min(changes_to(rows[1]))
    };
    assert_measure(&domains, |x| table(x, rows), changes);
    assert_measure(&domains, |x| table_forbidding(x, rows), |x| i64::from(changes(x) == 0));
}

#[test]
fn a_machine_pays_for_the_time_that_tasks_share() {
    let starts = &[0, 1, 3][..];
    let state =
        |x: &[IntVar]| disjunctive([Task::new(x[0], 2), Task::new(x[1], 3), Task::new(x[2], x[3])]);
    assert_measure(&[starts, starts, starts, &[-2, 0, 2]], state, |x| {
        let spans = [[x[0], 2], [x[1], 3], [x[2], x[3]]];
        let overlaps = PAIRS.map(|[one, other]| shared(spans[one], spans[other]));
        overlaps.iter().sum::<i64>() + below_zero(&x[3..])
    });
}

#[test]
fn a_resource_pays_for_the_area_of_its_overload() {
    let state = |x: &[IntVar]| {
        let optional = Task::new(x[1], 3).only_if(x[3].at_least(0));
        let tasks = [Task::new(x[0], 2), optional, Task::new(x[2], x[3])];
        cumulative(tasks.into_iter().zip([2.into(), 1.into(), x[4]]), x[5])
    };
    let area = |x: &[i64]| {
        let spans = [[x[0], 2], [x[1], if x[3] >= 0 { 3 } else { 0 }], [x[2], x[3]]];
        let demands = [2, 1, x[4].max(0)];
        let load = |time| (0..3).map(|task| demands[task] * shared(spans[task], [time, 1])).sum();
        let overload = (0..110).map(load).map(|load: i64| (load - x[5].max(0)).max(0));
        overload.sum::<i64>() + below_zero(&x[3..])
    };
    // A short schedule is measured by its moments, and a long one by its starts and ends.
    for starts in [&[0, 1, 2][..], &[0, 2, 100]] {
        assert_measure(&[starts, starts, starts, &[-1, 0, 2], &[-1, 2], &[-1, 1, 2]], state, area);
    }
}

#[test]
fn rectangles_pay_for_the_area_that_they_share() {
    let state = |x: &[IntVar]| {
        let fixed = Rectangle::new(1, 1, 2, 3);
        no_overlap([fixed, Rectangle::new(x[0], x[1], 2, 2), Rectangle::new(x[2], 2, x[3], 2)])
    };
    let places = &[0, 1, 3][..];
    assert_measure(&[places, places, places, &[-1, 0, 3]], state, |x| {
        let across = [[1, 2], [x[0], 2], [x[2], x[3]]];
        let up = [[1, 3], [x[1], 2], [2, 2]];
        let areas = PAIRS
            .map(|[one, other]| shared(across[one], across[other]) * shared(up[one], up[other]));
        areas.iter().sum::<i64>() + below_zero(&x[3..])
    });
}

#[test]
fn bins_pay_for_their_overload() {
    let sizes = [3, 2, 2];
    let bins = &[0, 1, 2][..];
    let loads = &[0, 3, 4][..];
    let state = |x: &[IntVar]| bin_packing(x[..3].iter().zip(sizes), &x[3..]);
    assert_measure(&[bins, bins, bins, loads, loads], state, |x| {
        let packed =
            |bin| (0..3).filter(|&item| x[item] == bin).map(|item| sizes[item]).sum::<i64>();
        let in_no_bin = x[..3].iter().filter(|&&bin| bin == 2).count() as i64;
        in_no_bin + (packed(0) - x[3]).abs() + (packed(1) - x[4]).abs()
    });

    let mut model = Model::new();
    let bin = model.ints("bin", 3, 0..2);
    let load = model.ints("load", 2, 0..=10);
    model.prefer_by_degree(bin_packing(bin.iter().zip([9, 7, 6]), load), 1);
    let best = proved(model.solver().unwrap().minimize(model.penalty()).unwrap());
    assert_eq!(best.value(model.penalty()), 3);
}

#[test]
fn a_conjunction_pays_for_each_part_and_anything_else_pays_once() {
    let state = |x: &[IntVar]| all([x[0].at_least(2) & all_different(x), !circuit(x)]);
    assert_measure(&[&[0, 1, 2][..]; 3], state, |x| {
        let repeats = (0..3).filter(|&at| x[..at].contains(&x[at])).count() as i64;
        i64::from(x[0] < 2) + repeats + i64::from(x == [1, 2, 0] || x == [2, 0, 1])
    });
}

#[test]
fn wishes_on_nothing_cost_nothing_and_mistakes_are_named() {
    let no_terms: [IntVar; 0] = [];
    let no_tasks: [Task; 0] = [];
    let mut model = Model::new();
    model.prefer_by_degree(all_different(no_terms) & disjunctive(&no_tasks), 1);
    model.prefer_by_degree(cumulative(no_tasks.iter().zip(no_terms), 0), 1);
    let solution = model.solver().unwrap().solve().into_result().unwrap();
    assert_eq!(solution.value(model.penalty()), 0);

    let foreign = Model::new().int("foreign", 0..3);
    let own = model.int("own", 0..3);
    for wish in [all_different([foreign]), global_cardinality([own], [(1, 1), (1, 2)])] {
        let mut model = model.clone();
        model.prefer_by_degree(wish, 1).named("the wish");
        assert!(model.solver().unwrap_err().to_string().contains("the wish"));
    }
}
