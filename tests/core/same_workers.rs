//! A model gets the same workers however its variables are declared and its constraints are ordered.

use csp_core::*;
use fastrand::Rng;

/// How many random spellings of each model are compared with the plain one.
const SPELLINGS: u64 = 48;

/// Writes one model. With no source of randomness, it takes the first of all alternatives and shuffles nothing.
struct Speller {
    rng: Option<Rng>,
    model: Model,
    constraints: Vec<Constraint>,
}

impl Speller {
    fn new(rng: Option<Rng>) -> Self {
        Self { rng, model: Model::new(), constraints: Vec::new() }
    }

    fn pick(&mut self, alternatives: u8) -> u8 {
        self.rng.as_mut().map_or(0, |rng| rng.u8(..alternatives))
    }

    fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        if let Some(rng) = &mut self.rng {
            for last in 1..items.len() {
                items.swap(last, rng.u32(..=last as u32) as usize);
            }
        }
        items
    }

    /// An even number of variables from 0 to `most`: as a list, as a grid or one by one.
    fn ints(&mut self, name: &str, count: usize, most: i64) -> Vec<IntVar> {
        let vars = match self.pick(3) {
            0 => self.model.ints(name, count, 0..=most),
            1 => self.model.int_grid(name, 2, count / 2, 0..=most).into_iter().collect(),
            _ => (0..count).map(|at| self.model.int(format!("{name}{at}"), 0..=most)).collect(),
        };
        self.shuffled(vars)
    }

    /// An even number of Booleans, which may be declared as integers.
    fn booleans(&mut self, name: &str, count: usize) -> Vec<IntVar> {
        let booleans = match self.pick(3) {
            0 => self.model.bools(name, count),
            1 => self.model.bool_grid(name, 2, count / 2).into_iter().collect(),
            _ => return self.ints(name, count, 1),
        };
        self.shuffled(booleans.into_iter().map(IntVar::from).collect())
    }

    fn require(&mut self, constraint: Constraint) {
        self.constraints.push(constraint);
    }

    /// A variable of its own that equals the expression.
    fn named(&mut self, name: &str, expression: Expr, most: i64) -> Expr {
        let var = self.model.int(name, 0..=most);
        let equation =
            if self.pick(2) == 0 { var.equals(expression) } else { expression.equals(var) };
        self.require(equation);
        var.into()
    }

    fn finish(mut self) -> Model {
        let constraints = std::mem::take(&mut self.constraints);
        for constraint in self.shuffled(constraints) {
            self.model.require(constraint);
        }
        self.model
    }
}

/// Writes a model, and returns its objective if it has one.
type Spelling = fn(&mut Speller) -> Option<Expr>;

fn workers_of(spell: Spelling, rng: Option<Rng>) -> (Model, Workers) {
    let mut speller = Speller::new(rng);
    let objective = spell(&mut speller);
    let model = speller.finish();
    let solver = model.solver().unwrap();
    let workers = match objective {
        Some(objective) => solver.minimize(objective).unwrap().workers(),
        None => solver.solutions().workers(),
    };
    (model, workers)
}

/// Column generation is not compared. Where the constraints show no blocks, it may still take a grid's rows for some.
fn compared(workers: &Workers) -> Vec<&str> {
    workers.running().filter(|&name| name != "column generation").collect()
}

#[track_caller]
fn assert_always_gets(wanted: &str, spell: Spelling) {
    let (_, plain) = workers_of(spell, None);
    assert!(plain.running().any(|name| name == wanted), "{plain}");

    for seed in 0..SPELLINGS {
        let (model, workers) = workers_of(spell, Some(Rng::with_seed(seed)));
        assert_eq!(compared(&workers), compared(&plain), "{model}\n\n{workers}");
    }
}

const JOBS: usize = 4;
const MACHINES: usize = 3;
const HORIZON: i64 = 200;

fn machine_of(operation: usize) -> usize {
    (operation + operation / MACHINES) % MACHINES
}

fn duration_of(operation: usize) -> i64 {
    2 + (5 * operation as i64) % 7
}

/// Orders the tasks of each job and of each machine, and returns the makespan.
fn schedule(speller: &mut Speller, tasks: &[Task], queues: Vec<Vec<Task>>) -> Expr {
    for queue in queues {
        let queue = speller.shuffled(queue);
        speller.require(disjunctive(queue));
    }

    let mut ends_of_jobs = Vec::new();
    for job in tasks.chunks(MACHINES) {
        let mut ends = Vec::new();
        for task in job {
            let has_own_variable = speller.pick(3) == 2;
            ends.push(if has_own_variable {
                speller.named("end", task.end(), HORIZON)
            } else {
                task.end()
            });
        }
        for step in 1..MACHINES {
            let start = job[step].start();
            let precedence = match speller.pick(3) {
                0 => ends[step - 1].clone().at_most(start),
                1 => start.at_least(&ends[step - 1]),
                // This leaves an end's own variable unused.
                _ => job[step - 1].end().at_most(start),
            };
            speller.require(precedence);
        }
        ends_of_jobs.extend(ends.pop());
    }

    let ends_of_jobs = speller.shuffled(ends_of_jobs);
    let makespan = match speller.pick(3) {
        0 => max(ends_of_jobs),
        1 => speller.named("makespan", max(ends_of_jobs), HORIZON),
        _ => {
            let makespan = speller.model.int("makespan", 0..=HORIZON);
            for end in ends_of_jobs {
                speller.require(end.at_most(makespan));
            }
            makespan.into()
        }
    };
    if speller.pick(2) == 1 {
        speller.require(makespan.clone().at_most(HORIZON - 1));
    }
    makespan
}

#[test]
fn a_job_shop_gets_tabu_search() {
    assert_always_gets("tabu search", |speller| {
        let times = speller.ints("time", JOBS * MACHINES, HORIZON);
        let are_times_ends = speller.pick(2) == 1;

        let mut tasks = Vec::new();
        let mut queues = vec![Vec::new(); MACHINES];
        for (operation, time) in times.into_iter().enumerate() {
            let duration = duration_of(operation);
            let start = if are_times_ends { time - duration } else { time };
            speller.require(start.at_least(0));
            tasks.push(Task::new(start, duration));
            queues[machine_of(operation)].push(Task::new(start, duration));
        }
        Some(schedule(speller, &tasks, queues))
    });
}

#[test]
fn a_flexible_job_shop_gets_tabu_search() {
    assert_always_gets("tabu search", |speller| {
        let starts = speller.ints("start", JOBS * MACHINES, HORIZON);

        let mut tasks = Vec::new();
        let mut queues = vec![Vec::new(); MACHINES];
        for (operation, start) in starts.into_iter().enumerate() {
            let duration_on = |machine: usize| duration_of(operation + machine);
            let options = 1 + operation % MACHINES;
            let machines = (0..options).map(|option| (machine_of(operation) + option) % MACHINES);
            let machines = speller.shuffled(machines.collect());

            if speller.pick(2) == 0 {
                let durations = machines.iter().map(|&machine| (machine, duration_on(machine)));
                let flexible = speller.model.flexible_task("machine", start, durations);
                for machine in machines {
                    queues[machine].extend(flexible.on(&machine).cloned());
                }
                tasks.push(flexible.task().clone());
            } else {
                let chosen = speller.model.choice("machine", machines.clone());
                for machine in machines {
                    let task = Task::new(start, duration_on(machine));
                    queues[machine].push(task.only_if(chosen.is(machine)));
                }
                tasks.push(Task::new(start, chosen.map(|&machine| duration_on(machine))));
            }
        }
        Some(schedule(speller, &tasks, queues))
    });
}

const MOST_COST: i64 = 10_000;

/// The sum of the terms: as it stands, or under a name, and perhaps by way of subtotals.
fn total(speller: &mut Speller, terms: Vec<Expr>) -> Expr {
    let mut terms = speller.shuffled(terms);
    if speller.pick(2) == 1 {
        let mut subtotals = Vec::new();
        for some in terms.chunks(2) {
            subtotals.push(speller.named("subtotal", sum(some), MOST_COST));
        }
        terms = subtotals;
    }
    if speller.pick(2) == 0 {
        return sum(terms);
    }

    let total = speller.named("total", sum(terms), MOST_COST);
    if speller.pick(2) == 1 {
        // A second equation with the objective in it.
        let savings = speller.model.int("savings", 0..=MOST_COST);
        speller.require(savings.equals(MOST_COST - &total));
    }
    total
}

fn distance(from: usize, to: usize) -> i64 {
    (from.abs_diff(to) * (3 + (from + to) % 5)) as i64
}

#[test]
fn vehicle_routing_gets_the_moves_for_routes() {
    const STOPS: usize = 8;
    const VEHICLES: usize = 3;
    const CAPACITY: i64 = 10;
    const DEMANDS: [i64; STOPS] = [3, 1, 4, 1, 5, 2, 2, 3];

    assert_always_gets("routes", |speller| {
        if speller.pick(4) == 0 {
            let routes = speller.model.routes("route", STOPS);
            speller.require(routes.are_served(VEHICLES, CAPACITY, DEMANDS));
            return Some(routes.length(distance));
        }

        let is_first = speller.booleans("is_first", STOPS);
        let next = speller.ints("next", STOPS, STOPS as i64);
        speller.require(routes(&next, &is_first, VEHICLES, CAPACITY, DEMANDS));
        let mut legs = Vec::new();
        for stop in 1..=STOPS {
            let distances = Vec::from_iter((0..=STOPS).map(|to| distance(stop, to)));
            legs.push(element(&distances, next[stop - 1]));
            legs.push(distance(0, stop) * is_first[stop - 1]);
        }
        Some(total(speller, legs))
    });
}

#[test]
fn a_travelling_salesman_gets_the_moves_for_routes() {
    const CITIES: usize = 8;

    assert_always_gets("routes", |speller| {
        let next = speller.ints("next", CITIES, CITIES as i64 - 1);
        speller.require(circuit(&next));

        let distances = Grid::from_fn(CITIES, CITIES, distance);
        let look_up = speller.pick(3);
        let are_legs_named = speller.pick(2) == 1;
        let mut legs = Vec::new();
        for (city, &next) in next.iter().enumerate() {
            let leg = match look_up {
                0 => element(distances.row(city), next),
                1 => distances.at(city as i64, next),
                _ => distances.at(next, city as i64),
            };
            legs.push(if are_legs_named { speller.named("leg", leg, MOST_COST) } else { leg });
        }
        Some(total(speller, legs))
    });
}

#[test]
fn a_weighted_sum_gets_cores() {
    const NODES: usize = 12;

    // The lightest vertex cover.
    assert_always_gets("cores", |speller| {
        let is_chosen = speller.booleans("is_chosen", NODES);
        let mut costs = Vec::new();
        for node in 0..NODES {
            for other in [(node + 1) % NODES, (node + 4) % NODES] {
                speller.require((is_chosen[node] + is_chosen[other]).at_least(1));
            }
            costs.push((2 + node as i64 % 5) * is_chosen[node]);
        }
        Some(total(speller, costs))
    });
}

#[test]
fn an_exact_cover_gets_its_own_method() {
    // Dominoes on a square board.
    assert_always_gets("exact cover", |speller| {
        let mut covering = Grid::from_fn(4, 4, |_, _| Vec::new());
        let pairs = Vec::from_iter(covering.adjacent_pairs());
        let is_placed = speller.booleans("domino", pairs.len());
        for ((one, other), domino) in pairs.into_iter().zip(is_placed) {
            covering[one].push(domino);
            covering[other].push(domino);
        }

        for dominoes in covering {
            let placed = sum(speller.shuffled(dominoes));
            let just_one =
                if speller.pick(2) == 0 { placed.equals(1) } else { Expr::from(1).equals(placed) };
            speller.require(just_one);
        }
        None
    });
}

#[test]
fn the_largest_exact_cover_may_end_with_a_given() {
    const MOST_ITEMS: usize = 2048;

    let mut model = Model::new();
    let option = model.ints("option", 3 * MOST_ITEMS, 0..=1);
    for options in option.chunks(3) {
        model.require(sum(options).equals(1));
    }
    model.require(option[0].equals(1));
    let workers = model.solver().unwrap().solutions().workers();
    assert!(workers.running().any(|name| name == "exact cover"), "{workers}");
}
