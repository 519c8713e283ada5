//! Rush Hour: the fewest slides that take the car X to the right edge. Each length of plan is a model.

use std::collections::HashSet;
use std::error::Error;
use std::time::Duration;

use csp_core::heuristics::{InputOrder, value_by_key};
use csp_core::{Choice, Grid, IntVar, Model, Outcome};

const SIDE: i64 = 6;
const BOARD: &str = "AA...B C..D.B CXXD.B C..D.. E...FF E.GGG.";

/// It slides along its lane, which is a row or a column.
struct Car {
    name: char,
    is_across: bool,
    lane: i64,
    length: i64,
    start: i64,
}

fn car(name: char) -> Car {
    let cells = BOARD.chars().filter(|&it| it != ' ').zip(0..).filter(|it| it.0 == name);
    let cells = Vec::from_iter(cells.map(|(_, at)| (at / SIDE, at % SIDE)));
    let ((row, column), is_across) = (cells[0], cells[0].0 == cells[1].0);
    let (lane, start) = if is_across { (row, column) } else { (column, row) };
    Car { name, is_across, lane, length: cells.len() as i64, start }
}

/// Where each car is after each number of slides, and which car each slide moves.
fn plan(cars: &[Car], slides: usize) -> (Model, Grid<IntVar>, Vec<Choice<usize>>) {
    let mut model = Model::new();
    let at = Grid::from_fn(slides + 1, cars.len(), |_, car| {
        model.int("at", 0..=SIDE - cars[car].length)
    });
    let moved = model.choices("moved", slides, 0..cars.len());
    model.require(at[(slides, 0)].equals(SIDE - cars[0].length));
    for (number, car) in cars.iter().enumerate() {
        model.require(at[(0, number)].equals(car.start));
        for slide in 0..slides {
            let (from, to) = (at[(slide, number)], at[(slide + 1, number)]);
            model.require(moved[slide].is(number).iff(from.not_equals(to)));
            let (low, high) = (from.min(to), from.max(to) + car.length);
            for (other, rear) in cars.iter().zip(at.row(slide)).filter(|it| it.0.name != car.name) {
                let front = rear + other.length;
                if car.is_across != other.is_across {
                    let sweeps = low.at_most(other.lane) & high.greater_than(other.lane);
                    model
                        .require(!(sweeps & rear.at_most(car.lane) & front.greater_than(car.lane)));
                } else if car.lane == other.lane {
                    model.require(high.at_most(rear) | low.at_least(front));
                }
            }
        }
    }
    (model, at, moved)
}

fn main() -> Result<(), Box<dyn Error>> {
    let cars = Vec::from_iter("XABCDEFG".chars().map(car));
    for slides in 0..20 {
        let (model, at, moved) = plan(&cars, slides);
        let lengths = Vec::from_iter(cars.iter().map(|car| car.length));
        let longest_first = value_by_key(move |_, _, car| -lengths[car as usize]);
        let solver = model.solver()?.phase(moved.iter().rev(), InputOrder, longest_first);
        let mut search = solver.time_limit(Duration::from_secs(600)).solutions();
        let outcome = search.next_outcome();
        println!("{slides} slides; {}", search.statistics());
        if outcome == Outcome::NoSolution {
            continue;
        }

        let solution = outcome.into_result()?;
        let states = solution.value(&at);
        for (slide, car) in solution.values(&moved).into_iter().enumerate() {
            println!("{} to {}", cars[car].name, states[(slide + 1, car)]);
            assert!(after_a_slide(&cars, &states.row(slide)).contains(&states.row(slide + 1)));
        }
        assert_eq!(slides, fewest_by_breadth_first_search(&cars));
        return Ok(());
    }
    Err("there is no short plan".into())
}

fn after_a_slide(cars: &[Car], state: &[i64]) -> Vec<Vec<i64>> {
    let is_legal = |state: &Vec<i64>| {
        let mut taken = HashSet::new();
        cars.iter().zip(state).all(|(car, &rear)| {
            let cell = |along| if car.is_across { (car.lane, along) } else { (along, car.lane) };
            (rear..rear + car.length).all(|it| (0..SIDE).contains(&it) && taken.insert(cell(it)))
        })
    };
    let slid = |car: usize, distance: i64| {
        [&state[..car], &[state[car] + distance], &state[car + 1..]].concat()
    };
    let ways = (0..cars.len()).flat_map(|car| [(car, -1), (car, 1)]);
    ways.flat_map(|(car, way)| (1..).map(move |it| slid(car, way * it)).take_while(is_legal))
        .collect()
}

fn fewest_by_breadth_first_search(cars: &[Car]) -> usize {
    let start = HashSet::from([Vec::from_iter(cars.iter().map(|car| car.start))]);
    let next = |states: &HashSet<Vec<i64>>| {
        Some(states.iter().flat_map(|it| after_a_slide(cars, it)).collect())
    };
    let is_blocked =
        |states: &HashSet<Vec<i64>>| states.iter().all(|it| it[0] + cars[0].length < SIDE);
    std::iter::successors(Some(start), next).take_while(is_blocked).count()
}
