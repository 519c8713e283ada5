//! Preferences, re-planning, optional tasks, packing and routes.

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

use crate::globals::{fits, with_parameters};
use crate::queens;

#[test]
fn preferences_cost_their_weights_and_rule_nothing_out() {
    let (mut model, column) = queens(6);
    model.prefer(column[0].equals(1), 5).named("second");
    model.prefer((6 / column[2]).equals(3), 2);
    model.penalize(column[1] - 2, 10).named("to the left");
    assert!(model.to_string().ends_with("to the left: column[1] - 2 <= 0, or pay 10\n"), "{model}");

    let solver = model.solver().unwrap();
    assert_eq!(solver.count().exact(), Some(4));
    for solution in solver.solutions() {
        let value = solution.values(&column);
        let costs = [
            5 * i64::from(value[0] != 1),
            2 * i64::from(value[2] != 2),
            10 * (value[1] - 2).max(0),
        ];
        let names = ["second", "6 / column[2] == 3", "to the left"].map(String::from);
        assert_eq!(
            solution.broken_preferences(),
            Vec::from_iter(names.into_iter().zip(costs).filter(|it| it.1 > 0))
        );
        assert_eq!(solution.value(model.penalty()), costs.iter().sum());
    }
}

#[test]
fn a_mistake_in_a_preference_is_named() {
    let (model, column) = queens(4);
    for (wish, weight) in [(column[0].equals(1), -1), (queens(4).1[0].equals(1), 1)] {
        let mut model = model.clone();
        model.prefer(wish, weight).named("the wish");
        assert!(model.solver().unwrap_err().to_string().contains("the wish"));
    }
}

#[test]
fn the_cheapest_set_is_given_up_and_the_nearest_solution_is_found() {
    for seed in 0..20 {
        let ((mut model, column), mut rng) = (queens(7), Rng::with_seed(seed));
        let all = Vec::from_iter(model.solver().unwrap().solutions());
        let wishes =
            [(); 6].map(|()| (column[rng.usize(..7)].equals(rng.i64(0..7)), rng.i64(1..9)));
        let named = wishes.each_ref().map(|(wish, price)| wish.clone().named(price.to_string()));
        named[..3].iter().for_each(|it| _ = model.require(it));
        let solver = model.solver().unwrap().assuming(&named[3..]).unwrap();
        let best = solver.cheapest_to_give_up(|name| name.parse().ok()).unwrap().last().unwrap();
        let cost = |solution: &Solution| {
            wishes.iter().filter(|it| !solution.value(&it.0)).map(|it| it.1).sum::<i64>()
        };
        assert_eq!(
            Some(best.broken_preferences().iter().map(|it| it.1).sum()),
            all.iter().map(cost).min()
        );

        let ((model, column), number) = (queens(7), seed as usize);
        let all = Vec::from_iter(model.solver().unwrap().solutions());
        let moved = column[number % 7].not_equals(all[number].value(column[number % 7]));
        let solver = model.solver().unwrap().assuming([&moved]).unwrap();
        let changes = |it: &Solution| {
            column.iter().filter(|&var| it.value(var) != all[number].value(var)).count()
        };
        let nearest = solver.nearest_to(&all[number], &column).unwrap().last().unwrap();
        assert_eq!(
            Some(changes(&nearest)),
            all.iter().filter(|it| it.value(&moved)).map(changes).min()
        );
    }
}

#[test]
fn optional_tasks() {
    with_parameters(30, 30, |rng| {
        let (lengths, capacity) = ([(); 4].map(|()| rng.i64(1..=3)), rng.i64(1..=2));
        let holds = move |v: &[i64]| {
            let there = v.chunks(2).zip(lengths).filter(|it| it.0[1] > 0);
            fits(&Vec::from_iter(there.map(|(it, length)| [it[0], length, 1])), capacity)
        };
        let post = move |x: &[IntVar]| {
            let tasks = x
                .chunks(2)
                .zip(lengths)
                .map(|(it, length)| Task::new(it[0], length).only_if(it[1].at_least(1)));
            if capacity == 1 {
                disjunctive(tasks)
            } else {
                cumulative(tasks.map(|it| (it, 1)), capacity)
            }
        };
        Harness::new(8..=8, holds, post).values(0..=4)
    });
}

#[test]
fn the_learner_sees_at_once_that_a_machine_is_overloaded() {
    let mut model = Model::new();
    let start = model.ints("start", 30, 0..=86);
    model.require(disjunctive(start.iter().map(|it| Task::new(it, 3))));
    let solver = model.solver().unwrap().learning(Learning::Always).decision_limit(1);
    assert_eq!(solver.solve(), Outcome::NoSolution);
}

#[test]
fn rectangles() {
    fn are_apart(rectangles: &[[i64; 4]]) -> bool {
        let cells = |&[x, y, width, height]: &[i64; 4]| {
            (x..x + width).flat_map(move |x| (y..y + height).map(move |y| 100 * x + y))
        };
        crate::distinct(&Vec::from_iter(rectangles.iter().flat_map(cells)))
            && rectangles.iter().all(|it| it[2].min(it[3]) >= 0)
    }
    let post =
        |x: &[IntVar]| no_overlap(x.chunks(4).map(|it| Rectangle::new(it[0], it[1], it[2], it[3])));
    for arity in [0, 4, 8] {
        Harness::new(arity..=arity, |v| are_apart(v.as_chunks().0), post)
            .values([-1, 0, 1, 1, 2, 2])
            .seeds(0..150)
            .run();
    }
    with_parameters(20, 15, |rng| {
        let sizes = [(); 3].map(|()| [rng.i64(1..=3), rng.i64(1..=3)]);
        let holds = move |v: &[i64]| {
            let all = v
                .chunks_exact(2)
                .zip(sizes)
                .map(|(at, [width, height])| [at[0], at[1], width, height]);
            are_apart(&Vec::from_iter(all.skip(usize::from(v[6] < 2))))
        };
        let post = move |x: &[IntVar]| {
            let [first, second, third] = [0, 1, 2]
                .map(|it| Rectangle::new(x[2 * it], x[2 * it + 1], sizes[it][0], sizes[it][1]));
            no_overlap([first.only_if(x[6].at_least(2)), second, third])
        };
        Harness::new(7..=7, holds, post).values(0..=3)
    });
}

#[test]
fn bins() {
    with_parameters(20, 20, |rng| {
        let sizes = [(); 4].map(|()| rng.i64(0..=2));
        let holds = move |v: &[i64]| {
            let load = |bin| {
                v[2..].iter().zip(sizes).filter(|it| *it.0 == bin).map(|it| it.1).sum::<i64>()
            };
            v[2..].iter().all(|it| (0..2).contains(it)) && v[..2] == [load(0), load(1)]
        };
        Harness::new(2..=6, holds, move |x| bin_packing(x[2..].iter().zip(sizes), &x[..2]))
            .values([0, 0, 1, 1, 2, 3])
    });
}

#[test]
fn values_in_precedence() {
    let holds = |v: &[i64]| {
        let is_due = |at: usize, value, before| v[at] != value || v[..at].contains(&before);
        (0..v.len()).all(|at| is_due(at, 0, 2) && is_due(at, 3, 0))
    };
    Harness::new(0..=6, holds, |x| value_precedence(x, [2, 0, 3]))
        .values(0..=3)
        .seeds(0..300)
        .run();

    let (mut model, column) = queens(4);
    model.require(value_precedence(&column, [1, 2, 1]));
    assert!(model.solver().unwrap_err().to_string().contains("before itself"));
}

/// Whether the places after the stops make at most so many routes, none with too much demand.
fn are_routes(next: &[i64], vehicles: usize, capacity: i64, demands: &[i64]) -> bool {
    let firsts = Vec::from_iter((1..=next.len() as i64).filter(|it| !next.contains(it)));
    let mut visited = Vec::new();
    for &first in &firsts {
        let (mut stop, mut load) = (first, 0);
        while stop != 0 {
            if !(1..=next.len() as i64).contains(&stop) || visited.contains(&stop) {
                return false;
            }
            visited.push(stop);
            (load, stop) = (load + demands[stop as usize - 1], next[stop as usize - 1]);
            if load > capacity {
                return false;
            }
        }
    }
    visited.len() == next.len() && firsts.len() <= vehicles
}

#[test]
fn routes_pass_the_harness() {
    with_parameters(60, 25, |rng| {
        let (stops, vehicles, capacity) = (rng.usize(0..=4), rng.usize(1..=3), rng.i64(1..=5));
        let demands = [(); 4].map(|()| rng.i64(0..=2));
        let holds = move |v: &[i64]| {
            let (next, is_first) = v.split_at(stops);
            (1..).zip(is_first).all(|(stop, &it)| it == i64::from(!next.contains(&stop)))
                && are_routes(next, vehicles, capacity, &demands)
        };
        let post = move |x: &[IntVar]| {
            routes(&x[..stops], &x[stops..], vehicles, capacity, demands[..stops].to_vec())
        };
        Harness::new(2 * stops..=2 * stops, holds, post)
            .values([0, 0, 1].into_iter().chain(1..=stops as i64 + 1))
    });
}

#[test]
fn routes_are_counted_once_each() {
    let mut model = Model::new();
    let routes = model.routes("route", 5);
    model.require(routes.are_served(3, 9, [0; 5]));
    // The Lah numbers for one, two and three lists.
    assert_eq!(crate::count(&model), 120 + 240 + 120);
    assert_eq!(model.solver().unwrap().learning(Learning::Always).count().exact(), Some(480));
}

#[test]
fn the_shortest_routes_agree_with_dynamic_programming() {
    const STOPS: usize = 11;
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let demands = [(); STOPS].map(|()| rng.i64(0..10));
        let (capacity, points) =
            (rng.i64(10..30), [(); STOPS + 1].map(|()| [rng.i64(0..99), rng.i64(0..99)]));
        // Going east is dearer.
        let distance = |from: usize, to: usize| {
            (points[to][0] - points[from][0]).max(0) + (points[to][1] - points[from][1]).abs()
        };
        let is_barred = |from: usize, to: usize| {
            seed % 2 == 1 && to > 0 && from > 0 && (from + to).is_multiple_of(3)
        };

        // By the set of stops: the least path from the depot to each, and the least routes.
        let (mut paths, mut least) = (vec![[1 << 30; STOPS]; 1 << STOPS], vec![0; 1 << STOPS]);
        let mut single = least.clone();
        for set in 1..1_usize << STOPS {
            let own = (0..STOPS).filter(|it| set >> it & 1 == 1);
            for last in own.clone() {
                let steps = own.clone().filter(|&it| it != last && !is_barred(it + 1, last + 1));
                let through =
                    steps.map(|it| paths[set ^ 1 << last][it] + distance(it + 1, last + 1)).min();
                paths[set][last] = if set == 1 << last {
                    distance(0, last + 1)
                } else {
                    through.unwrap_or(1 << 30)
                };
            }
            let is_light = own.clone().map(|it| demands[it]).sum::<i64>() <= capacity;
            single[set] = own
                .map(|it| paths[set][it] + distance(it + 1, 0))
                .min()
                .filter(|_| is_light)
                .unwrap_or(1 << 30);
            let parts =
                std::iter::successors(Some(set), |it| Some((it - 1) & set).filter(|&it| it > 0));
            least[set] = parts.map(|it| single[it] + least[set ^ it]).min().unwrap();
        }

        let mut model = Model::new();
        let routes = model.routes("route", STOPS);
        model.require(routes.are_served(STOPS, capacity, demands));
        for stop in 1..=STOPS {
            model.require(
                routes
                    .next(stop)
                    .is_in(Vec::from_iter((0..=STOPS).filter(|&it| !is_barred(stop, it)))),
            );
        }
        let length = routes.length(distance);
        let best = model.solver().unwrap().minimize(&length).unwrap().last().unwrap();
        assert_eq!(Some(&best.value(&length)), least.last(), "seed {seed}");
    }
}

#[test]
fn nothing_is_given_up_needlessly_even_if_it_is_free() {
    let mut model = Model::new();
    let x = model.ints("x", 3, 0..3);
    model.require(x[0].at_least(1)).named("a");
    model.require(x[0].at_most(0)).named("b");
    model.require(x[1].at_least(1)).named("harmless");
    model.require(x[2].at_least(2)).named("harmless too");
    let given_up = |price: fn(&str) -> i64| {
        let search = model.solver().unwrap().cheapest_to_give_up(|name| Some(price(name)));
        let Optimum::Proved(best) = search.unwrap().best() else { panic!() };
        best.broken_preferences()
    };
    assert_eq!(
        given_up(|name| i64::from(name == "b") + i64::from(name.len() == 1)),
        [("a".into(), 1)]
    );
    assert_eq!(given_up(|name| i64::from(name == "a")), [("b".into(), 0)]);
    assert_eq!(given_up(|_| 0).len(), 1);
}
