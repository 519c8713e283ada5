//! Preferences, re-planning, optional tasks, packing and routes.

use csp_core::testing::Harness;
use csp_core::*;
use fastrand::Rng;

use crate::globals::{fits, in_groups, with_parameters};
use crate::{distinct, proved, queens};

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
        let broken = names.into_iter().zip(costs).filter(|&(_, cost)| cost > 0);
        assert_eq!(solution.broken_preferences(), Vec::from_iter(broken));
        assert_eq!(solution.value(model.penalty()), costs.iter().sum::<i64>());
    }
}

#[test]
fn a_mistake_in_a_preference_is_named() {
    let (model, column) = queens(4);
    let (_, foreign_column) = queens(4);
    for (wish, weight) in [(column[0].equals(1), -1), (foreign_column[0].equals(1), 1)] {
        let mut model = model.clone();
        model.prefer(wish, weight).named("the wish");
        assert!(model.solver().unwrap_err().to_string().contains("the wish"));
    }
}

#[test]
fn the_cheapest_set_is_given_up() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let (mut model, column) = queens(7);
        let all = Vec::from_iter(model.solver().unwrap().solutions());
        let wishes = [(); 6].map(|()| {
            let wish = column[rng.usize(..7)].equals(rng.i64(0..7));
            let price = rng.i64(1..9);
            (wish, price)
        });
        let cost = |solution: &Solution| -> i64 {
            let broken = wishes.iter().filter(|(wish, _)| !solution.value(wish));
            broken.map(|(_, price)| price).sum()
        };

        // Each wish is named after its price. Half are required, and half are assumed.
        let named = wishes.each_ref().map(|(wish, price)| wish.clone().named(price.to_string()));
        let (required, assumed) = named.split_at(3);
        for wish in required {
            model.require(wish);
        }
        let solver = model.solver().unwrap().assuming(assumed).unwrap();

        let best = solver.cheapest_to_give_up(|name| name.parse().ok()).unwrap().last().unwrap();
        let paid = best.broken_preferences().iter().map(|(_, price)| price).sum();
        assert_eq!(Some(paid), all.iter().map(cost).min());
    }
}

#[test]
fn the_nearest_solution_is_found() {
    let (model, column) = queens(7);
    let all = Vec::from_iter(model.solver().unwrap().solutions());
    for (number, before) in all[..20].iter().enumerate() {
        let queen = column[number % 7];
        let moved = queen.not_equals(before.value(queen));
        let changes = |after: &Solution| {
            column.iter().filter(|&var| after.value(var) != before.value(var)).count()
        };

        let solver = model.solver().unwrap().assuming([&moved]).unwrap();
        let nearest = solver.nearest_to(before, &column).unwrap().last().unwrap();
        let fewest = all.iter().filter(|solution| solution.value(&moved)).map(changes).min();
        assert_eq!(Some(changes(&nearest)), fewest);
    }
}

#[test]
fn optional_tasks() {
    with_parameters(30, 30, |rng| {
        let lengths = [(); 4].map(|()| rng.i64(1..=3));
        let capacity = rng.i64(1..=2);
        let holds = move |v: &[i64]| {
            let mut present = Vec::new();
            for ([start, presence], length) in in_groups(v).zip(lengths) {
                if presence > 0 {
                    present.push([start, length, 1]);
                }
            }
            fits(&present, capacity)
        };
        let post = move |x: &[IntVar]| {
            let mut tasks = Vec::new();
            for ([start, presence], length) in in_groups(x).zip(lengths) {
                tasks.push(Task::new(start, length).only_if(presence.at_least(1)));
            }
            if capacity == 1 {
                disjunctive(tasks)
            } else {
                cumulative(tasks.into_iter().map(|task| (task, 1)), capacity)
            }
        };
        Harness::new(8..=8, holds, post).values(0..=4)
    });
}

#[test]
fn the_learner_sees_at_once_that_a_machine_is_overloaded() {
    let mut model = Model::new();
    let starts = model.ints("start", 30, 0..=86);
    model.require(disjunctive(starts.iter().map(|start| Task::new(start, 3))));
    let solver = model.solver().unwrap().learning(Learning::Always).decision_limit(1);
    assert_eq!(solver.solve(), Outcome::NoSolution);
}

/// Whether no size is negative, and no two of the rectangles share a cell.
fn are_apart(rectangles: &[[i64; 4]]) -> bool {
    let mut cells = Vec::new();
    for &[left, bottom, width, height] in rectangles {
        if width < 0 || height < 0 {
            return false;
        }
        for x in left..left + width {
            for y in bottom..bottom + height {
                cells.push(100 * x + y);
            }
        }
    }
    distinct(&cells)
}

#[test]
fn rectangles() {
    let post = |vars: &[IntVar]| {
        let rectangles =
            in_groups(vars).map(|[x, y, width, height]| Rectangle::new(x, y, width, height));
        no_overlap(rectangles)
    };
    for arity in [0, 4, 8] {
        Harness::new(arity..=arity, |v| are_apart(&Vec::from_iter(in_groups(v))), post)
            .values([-1, 0, 1, 1, 2, 2])
            .seeds(0..150)
            .run();
    }
}

/// Six variables are the corners of three rectangles. The seventh says whether the first is there.
#[test]
fn rectangles_of_fixed_sizes_of_which_one_is_optional() {
    with_parameters(20, 15, |rng| {
        let sizes = [(); 3].map(|()| [rng.i64(1..=3), rng.i64(1..=3)]);
        let holds = move |v: &[i64]| {
            let mut rectangles = Vec::new();
            for ([x, y], [width, height]) in in_groups(v).zip(sizes) {
                rectangles.push([x, y, width, height]);
            }
            are_apart(if v[6] >= 2 { &rectangles } else { &rectangles[1..] })
        };
        let post = move |x: &[IntVar]| {
            let [first, second, third] = [0, 1, 2].map(|at| {
                let [width, height] = sizes[at];
                Rectangle::new(x[2 * at], x[2 * at + 1], width, height)
            });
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
            let (loads, bins) = v.split_at(2);
            let mut packed = [0, 0];
            for (&bin, size) in bins.iter().zip(sizes) {
                if !(0..2).contains(&bin) {
                    return false;
                }
                packed[bin as usize] += size;
            }
            loads == packed
        };
        let post = move |x: &[IntVar]| {
            let (loads, bins) = x.split_at(2);
            bin_packing(bins.iter().zip(sizes), loads)
        };
        Harness::new(2..=6, holds, post).values([0, 0, 1, 1, 2, 3])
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
    let stops = 1..=next.len() as i64;
    let firsts = Vec::from_iter(stops.clone().filter(|stop| !next.contains(stop)));
    let mut visited = Vec::new();
    for &first in &firsts {
        let mut stop = first;
        let mut load = 0;
        while stop != 0 {
            if !stops.contains(&stop) || visited.contains(&stop) {
                return false;
            }
            visited.push(stop);
            load += demands[stop as usize - 1];
            if load > capacity {
                return false;
            }
            stop = next[stop as usize - 1];
        }
    }
    visited.len() == next.len() && firsts.len() <= vehicles
}

#[test]
fn routes_pass_the_harness() {
    with_parameters(60, 25, |rng| {
        let stops = rng.usize(0..=4);
        let vehicles = rng.usize(1..=3);
        let capacity = rng.i64(1..=5);
        let demands = [(); 4].map(|()| rng.i64(0..=2));
        let holds = move |v: &[i64]| {
            let (next, is_first) = v.split_at(stops);
            let firsts_are_marked =
                (1..).zip(is_first).all(|(stop, &mark)| mark == i64::from(!next.contains(&stop)));
            firsts_are_marked && are_routes(next, vehicles, capacity, &demands)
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

const STOPS: usize = 11;
/// Longer than any routes, and far from overflow.
const UNREACHABLE: i64 = 1 << 30;

/// A problem of vehicle routing. Place 0 is the depot, and the stops are the places from 1.
struct Deliveries {
    demands: [i64; STOPS],
    capacity: i64,
    points: [[i64; 2]; STOPS + 1],
    has_barred_roads: bool,
}

impl Deliveries {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let demands = [(); STOPS].map(|()| rng.i64(0..10));
        let capacity = rng.i64(10..30);
        let points = [(); STOPS + 1].map(|()| [rng.i64(0..99), rng.i64(0..99)]);
        Self { demands, capacity, points, has_barred_roads: seed % 2 == 1 }
    }

    /// Going west is free, so distances are not symmetric.
    fn distance(&self, from: usize, to: usize) -> i64 {
        let [from_x, from_y] = self.points[from];
        let [to_x, to_y] = self.points[to];
        (to_x - from_x).max(0) + (to_y - from_y).abs()
    }

    fn is_barred(&self, from: usize, to: usize) -> bool {
        self.has_barred_roads && to > 0 && from > 0 && (from + to).is_multiple_of(3)
    }

    /// For each set of stops, as bits, the length of the shortest single route that serves it.
    fn shortest_single_routes(&self) -> Vec<i64> {
        let bit = |stop: usize| 1 << (stop - 1);
        // The shortest path from the depot through a set, by the set and the last stop.
        let mut paths = vec![[UNREACHABLE; STOPS + 1]; 1 << STOPS];
        let mut routes = vec![UNREACHABLE; 1 << STOPS];
        for set in 1..1_usize << STOPS {
            let stops = Vec::from_iter((1..=STOPS).filter(|&stop| set & bit(stop) != 0));
            let load: i64 = stops.iter().map(|stop| self.demands[stop - 1]).sum();
            for &last in &stops {
                let others = set ^ bit(last);
                let mut path = if others == 0 { self.distance(0, last) } else { UNREACHABLE };
                for &previous in &stops {
                    if previous != last && !self.is_barred(previous, last) {
                        path = path.min(paths[others][previous] + self.distance(previous, last));
                    }
                }
                paths[set][last] = path;
                if load <= self.capacity {
                    routes[set] = routes[set].min(path + self.distance(last, 0));
                }
            }
        }
        routes
    }

    /// The least total length, over every way to divide the stops among routes.
    fn shortest_length(&self) -> i64 {
        let single_route = self.shortest_single_routes();
        let mut shortest = vec![UNREACHABLE; 1 << STOPS];
        shortest[0] = 0;
        for set in 1..1_usize << STOPS {
            let mut subset = set;
            while subset > 0 {
                shortest[set] = shortest[set].min(single_route[subset] + shortest[set ^ subset]);
                subset = (subset - 1) & set;
            }
        }
        shortest[(1 << STOPS) - 1]
    }
}

#[test]
fn the_shortest_routes_agree_with_dynamic_programming() {
    for seed in 0..24 {
        let deliveries = Deliveries::random(seed);
        let mut model = Model::new();
        let routes = model.routes("route", STOPS);
        model.require(routes.are_served(STOPS, deliveries.capacity, deliveries.demands));
        for stop in 1..=STOPS {
            let open = (0..=STOPS).filter(|&next| !deliveries.is_barred(stop, next));
            model.require(routes.next(stop).is_in(Vec::from_iter(open)));
        }

        let length = routes.length(|from, to| deliveries.distance(from, to));
        let best = model.solver().unwrap().minimize(&length).unwrap().last().unwrap();
        assert_eq!(best.value(&length), deliveries.shortest_length(), "seed {seed}");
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
        proved(search.unwrap()).broken_preferences()
    };

    let a_is_cheaper = |name: &str| match name {
        "a" => 1,
        "b" => 2,
        _ => 0,
    };
    assert_eq!(given_up(a_is_cheaper), [("a".into(), 1)]);
    assert_eq!(given_up(|name| i64::from(name == "a")), [("b".into(), 0)]);
    assert_eq!(given_up(|_| 0).len(), 1);
}
