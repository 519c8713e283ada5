//! Models that are small but hard. Each has a planted solution, and few others.

use crate::random::Rng;
use crate::search::conflict_driven::tests::planted;
use crate::{
    Automaton, Borders, Expr, Grid, IntVar, Model, Task, all_different, circuit, cumulative,
    disjunctive, element, max, regular, subcircuit, sum, table, weighted_sum,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    Equation,
    MarketSplit,
    Permutation,
    Products,
    Tour,
    Routes,
    Schedule,
    Roster,
    Logic,
    Billions,
    PrizeTour,
    Words,
    LikeRows,
    LikeColours,
    Division,
    Loop,
}

pub(super) struct Instance {
    pub(super) model: Model,
    pub(super) cost: Expr,
}

impl Family {
    pub(super) const ALL: [Self; 16] = [
        Self::Equation,
        Self::MarketSplit,
        Self::Permutation,
        Self::Products,
        Self::Tour,
        Self::Routes,
        Self::Schedule,
        Self::Roster,
        Self::Logic,
        Self::Billions,
        Self::PrizeTour,
        Self::Words,
        Self::LikeRows,
        Self::LikeColours,
        Self::Division,
        Self::Loop,
    ];

    pub(super) fn instance(self, rng: &mut Rng) -> Instance {
        match self {
            Self::Equation => equation(rng),
            Self::MarketSplit => market_split(rng),
            Self::Permutation => permutation(rng),
            Self::Products => products(rng),
            Self::Tour => tour(rng),
            Self::Routes => routes(rng),
            Self::Schedule => schedule(rng),
            Self::Roster => roster(rng),
            Self::Logic => logic(rng),
            Self::Billions => billions(rng),
            Self::PrizeTour => prize_tour(rng),
            Self::Words => words(rng),
            Self::LikeRows => like_rows(rng),
            Self::LikeColours => like_colours(rng),
            Self::Division => division(rng),
            Self::Loop => round_trip(rng),
        }
    }
}

/// Requires a random sum to be what it is for these values. That leaves few solutions, and is hard
/// to see through.
fn require_checksum(
    model: &mut Model,
    terms: &[Expr],
    values: &[i64],
    largest: i64,
    rng: &mut Rng,
) {
    let weights = Vec::from_iter(terms.iter().map(|_| rng.i64(largest / 8..largest)));
    let total: i64 = weights.iter().zip(values).map(|(weight, value)| weight * value).sum();
    model.require(weighted_sum(weights, terms).equals(total));
}

fn terms_of(vars: &[IntVar]) -> Vec<Expr> {
    vars.iter().map(Expr::from).collect()
}

fn with_random_cost(model: Model, vars: &[IntVar], rng: &mut Rng) -> Instance {
    let prices = Vec::from_iter(vars.iter().map(|_| rng.i64(-9..30)));
    Instance { model, cost: weighted_sum(prices, vars) }
}

fn shuffled(count: usize, rng: &mut Rng) -> Vec<usize> {
    let mut order = Vec::from_iter(0..count);
    rng.shuffle(&mut order);
    order
}

pub(super) fn distances(places: usize, rng: &mut Rng) -> Vec<Vec<i64>> {
    let points = Vec::from_iter((0..places).map(|_| (rng.i64(0..50), rng.i64(0..50))));
    let from = |&(x, y): &(i64, i64)| {
        points.iter().map(|(to_x, to_y)| (x - to_x).abs() + (y - to_y).abs()).collect()
    };
    points.iter().map(from).collect()
}

fn equation(rng: &mut Rng) -> Instance {
    let mut model = Model::new();
    let most = rng.i64(6..=8);
    let x = model.ints("x", 6, 0..=most);
    let values = Vec::from_iter(x.iter().map(|_| rng.i64(2..=most - 2)));
    let largest = 10_i64.pow(rng.u32(3..=6));
    require_checksum(&mut model, &terms_of(&x), &values, largest, rng);
    with_random_cost(model, &x, rng)
}

fn market_split(rng: &mut Rng) -> Instance {
    let mut model = Model::new();
    let taken = model.ints("taken", rng.usize(15..=16), 0..=1);
    let values = Vec::from_iter(shuffled(taken.len(), rng).iter().map(|&rank| rank as i64 % 2));
    let rows = rng.u32(1..=2);
    for _ in 0..rows {
        let largest = if rows == 1 { 10_000 } else { 100 };
        require_checksum(&mut model, &terms_of(&taken), &values, largest, rng);
    }
    with_random_cost(model, &taken, rng)
}

fn permutation(rng: &mut Rng) -> Instance {
    let mut model = Model::new();
    let place = model.ints("place", 6, 0..8);
    model.require(all_different(&place));
    let values = Vec::from_iter(shuffled(8, rng)[..6].iter().map(|&place| place as i64));
    require_checksum(&mut model, &terms_of(&place), &values, 2000, rng);
    with_random_cost(model, &place, rng)
}

fn products(rng: &mut Rng) -> Instance {
    let mut model = Model::new();
    let x = model.ints("x", 5, -3..=3);
    let chosen = Vec::from_iter(x.iter().map(|_| rng.i64(-3..=3)));
    let mut terms = terms_of(&x);
    let mut values = chosen.clone();
    for left in 0..x.len() {
        let right = (left + 1) % x.len();
        terms.push(x[left] * x[right]);
        values.push(chosen[left] * chosen[right]);
    }
    require_checksum(&mut model, &terms, &values, 1000, rng);
    with_random_cost(model, &x, rng)
}

fn tour(rng: &mut Rng) -> Instance {
    const PLACES: usize = 8;
    let mut model = Model::new();
    let next = model.ints("next", PLACES, 0..PLACES);
    model.require(circuit(&next));
    let order = shuffled(PLACES, rng);
    let mut values = [0; PLACES];
    for (step, &place) in order.iter().enumerate() {
        values[place] = order[(step + 1) % PLACES] as i64;
    }
    require_checksum(&mut model, &terms_of(&next), &values, 1000, rng);
    let legs = distances(PLACES, rng).into_iter().zip(&next).map(|(row, next)| element(row, next));
    Instance { cost: sum(legs), model }
}

fn routes(rng: &mut Rng) -> Instance {
    const STOPS: usize = 7;
    let mut model = Model::new();
    let routes = model.routes("route", STOPS);
    let demands = Vec::from_iter((0..STOPS).map(|_| rng.i64(0..6)));
    let order = shuffled(STOPS, rng);
    let mut values = [0; STOPS];
    let mut capacity = 0;
    for route in order.chunks(3) {
        capacity = capacity.max(route.iter().map(|&stop| demands[stop]).sum());
        for leg in route.windows(2) {
            values[leg[0]] = leg[1] as i64 + 1;
        }
    }
    model.require(routes.are_served(3, capacity + rng.i64(0..4), demands));
    let next = Vec::from_iter((1..=STOPS).map(|stop| routes.next(stop)));
    require_checksum(&mut model, &terms_of(&next), &values, 300, rng);
    let distance = distances(STOPS + 1, rng);
    Instance { cost: routes.length(|from, to| distance[from][to]), model }
}

fn schedule(rng: &mut Rng) -> Instance {
    const TASKS: usize = 6;
    let mut model = Model::new();
    let durations = Vec::from_iter((0..TASKS).map(|_| rng.i64(1..=3)));
    let mut values = [0; TASKS];
    let mut end = 0;
    for task in shuffled(TASKS, rng) {
        values[task] = end;
        end += durations[task];
    }
    let is_exclusive = rng.bool();
    let start = model.ints("start", TASKS, 0..end + if is_exclusive { 2 } else { 0 });
    let tasks =
        Vec::from_iter(start.iter().zip(durations).map(|(start, hours)| Task::new(start, hours)));
    if is_exclusive {
        model.require(disjunctive(&tasks));
    } else {
        model.require(cumulative(tasks.iter().map(|task| (task.clone(), rng.i64(2..=4))), 4));
    }
    require_checksum(&mut model, &terms_of(&start), &values, 3000, rng);
    Instance { cost: 10 * max(tasks.iter().map(Task::end)) - start[0], model }
}

fn roster(rng: &mut Rng) -> Instance {
    let mut model = Model::new();
    let hours = model.int_grid("hours", 3, 4, 0..4);
    let mut values = Vec::new();
    for person in hours.rows() {
        let week = Vec::from_iter(person.iter().map(|_| rng.i64(0..4)));
        model.require(sum(&person).equals(week.iter().sum::<i64>()));
        values.extend(week);
    }
    let cells = hours.rows().collect::<Vec<_>>().concat();
    for _ in 0..2 {
        require_checksum(&mut model, &terms_of(&cells), &values, 40, rng);
    }
    with_random_cost(model, &cells, rng)
}

/// Every kind of constraint, under logic.
fn logic(rng: &mut Rng) -> Instance {
    let (draft, solution) = planted(rng.u64(..), 9, 1, 0);
    let mut model = draft.model;
    let mut narrow = Vec::new();
    let mut values = Vec::new();
    for (&var, &value) in draft.vars.iter().zip(&solution[1..]) {
        if model.domain(var).values().all(|value| value.abs() < 1000) {
            narrow.push(var);
            values.push(value);
        }
    }
    require_checksum(&mut model, &terms_of(&narrow), &values, 10_000, rng);
    with_random_cost(model, &narrow, rng)
}

/// Knapsacks with large weights, in a narrow band, of which one holds only under a condition.
fn billions(rng: &mut Rng) -> Instance {
    let mut model = Model::new();
    let taken = model.ints("taken", 16, 0..=1);
    let values = Vec::from_iter(shuffled(taken.len(), rng).iter().map(|&rank| rank as i64 % 2));
    let largest = 10_i64.pow(rng.u32(9..=16));
    for is_conditional in [false, true] {
        let weights = Vec::from_iter(taken.iter().map(|_| rng.i64(largest / 8..largest)));
        let total: i64 = weights.iter().zip(&values).map(|(weight, value)| weight * value).sum();
        let load = weighted_sum(weights, &taken);
        if is_conditional {
            model.require(taken[0].equals(1).implies(load.at_most(total)));
        } else {
            model.require(load.is_in(total - largest / 1000..=total));
        }
    }
    let prices = Vec::from_iter(taken.iter().map(|_| 10 * rng.i64(-largest / 100..largest / 30)));
    Instance { model, cost: weighted_sum(prices, &taken) }
}

/// A tour that may leave any place out, at a price.
fn prize_tour(rng: &mut Rng) -> Instance {
    const PLACES: usize = 7;
    let mut model = Model::new();
    let next = model.ints("next", PLACES, 0..PLACES);
    model.require(subcircuit(&next));
    let mut order = shuffled(PLACES, rng);
    order.truncate(rng.usize(4..=PLACES));
    let mut values = Vec::from_iter(0..PLACES as i64);
    for (step, &place) in order.iter().enumerate() {
        values[place] = order[(step + 1) % order.len()] as i64;
    }
    require_checksum(&mut model, &terms_of(&next), &values, 100, rng);

    let mut prices = distances(PLACES, rng);
    for (place, row) in prices.iter_mut().enumerate() {
        row[place] = rng.i64(0..60);
    }
    Instance {
        cost: sum(prices.into_iter().zip(&next).map(|(row, next)| element(row, next))),
        model,
    }
}

/// A word of a random automaton, which need not be deterministic, with a table on three of its letters.
fn words(rng: &mut Rng) -> Instance {
    const LETTERS: i64 = 3;
    const STATES: usize = 5;
    let mut model = Model::new();
    let word = model.ints("word", 12, 0..LETTERS);
    let values = Vec::from_iter(word.iter().map(|_| rng.i64(0..LETTERS)));
    let targets = Vec::from_iter((0..STATES * LETTERS as usize).map(|_| rng.usize(..STATES)));
    let target = |state: usize, letter: i64| targets[state * LETTERS as usize + letter as usize];
    let mut steps = Vec::new();
    for state in 0..STATES {
        steps.extend((0..LETTERS).map(|letter| (state, letter, target(state, letter))));
    }
    if rng.one_in(3) {
        steps.push((0, 0, 1));
    }
    let last = values.iter().fold(0, |state, &letter| target(state, letter));
    model.require(regular(&word, &Automaton::new(0, steps, [last])));

    let mut rows = Vec::from_iter((0..15).map(|_| [0; 3].map(|_| rng.i64(0..LETTERS))));
    rows.push([values[1], values[5], values[9]]);
    model.require(table([word[1], word[5], word[9]], rows));
    require_checksum(&mut model, &terms_of(&word), &values, 2000, rng);
    with_random_cost(model, &word, rng)
}

/// Two rows that can be swapped. The prices have a common divisor, but for one.
fn like_rows(rng: &mut Rng) -> Instance {
    let mut model = Model::new();
    let rows = ["first", "second"].map(|name| model.ints(name, 5, 0..3));
    let values = [0; 5].map(|_| rng.i64(1..=3));
    let totals = Vec::from_iter(rows[0].iter().zip(&rows[1]).map(|(&one, &other)| one + other));
    require_checksum(&mut model, &totals, &values, 300, rng);
    let prices = [rng.i64(-25..25), 10, -20, 30, -10];
    Instance {
        model,
        cost: max(rows.iter().map(|row| weighted_sum(prices, row))) + weighted_sum(prices, totals),
    }
}

/// Colours that are only ever compared.
fn like_colours(rng: &mut Rng) -> Instance {
    let mut model = Model::new();
    let colour = model.ints("colour", 8, 0..3);
    let planted_colours = [0; 8].map(|_| rng.i64(0..3));
    let mut are_alike = Vec::new();
    let mut values = Vec::new();
    for later in 0..colour.len() {
        for earlier in (0..later).filter(|_| !rng.one_in(3)) {
            are_alike.push(Expr::from(colour[earlier].equals(colour[later])));
            values.push(i64::from(planted_colours[earlier] == planted_colours[later]));
        }
    }
    require_checksum(&mut model, &are_alike, &values, 300, rng);
    let prices = Vec::from_iter(are_alike.iter().map(|_| rng.i64(-9..30)));
    Instance { model, cost: weighted_sum(prices, are_alike) }
}

fn division(rng: &mut Rng) -> Instance {
    let (height, width) = (3, rng.usize(4..=5));
    let mut model = Model::new();
    let wall = model.borders("wall", height, width);
    let size = model.int_grid("size", height, width, 1..=height * width);
    model.require(wall.divide(&size));

    let colours = Grid::from_fn(height, width, |_, _| rng.u8(..3));
    let mut planted = colours.map(|_| 0);
    for room in colours.rooms() {
        for &at in &room {
            planted[at] = room.len() as i64;
        }
    }
    model.require(size[(1, 1)].equals(planted[(1, 1)]));

    let values_of =
        |borders: Borders<bool>| Vec::from_iter(borders.iter().map(|&is_wall| i64::from(is_wall)));
    let walls = Vec::from_iter(wall.iter().map(IntVar::from));
    require_checksum(&mut model, &terms_of(&walls), &values_of(colours.borders()), 2000, rng);
    with_random_cost(model, &Vec::from_iter(size), rng)
}

/// The planted loop goes round a bar chart.
fn round_trip(rng: &mut Rng) -> Instance {
    let (height, width) = (5, rng.usize(5..=6));
    let mut model = Model::new();
    let line = model.links("line", height, width);
    model.require(line.is_loop());

    let bars = Vec::from_iter((1..width).map(|_| rng.usize(1..height)));
    let is_inside = Grid::from_fn(height - 1, width - 1, |row, column| row < bars[column]);
    let mut links = Vec::new();
    let mut planted = Vec::new();
    for edge in is_inside.edges() {
        let [one, other] = edge.cells.map(|cell| cell.is_some_and(|at| is_inside[at]));
        links.push(IntVar::from(line.between(edge.ends[0], edge.ends[1])));
        planted.push(i64::from(one != other));
    }
    require_checksum(&mut model, &terms_of(&links), &planted, 3000, rng);
    with_random_cost(model, &links, rng)
}
