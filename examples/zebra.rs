//! The zebra puzzle (Life International, 1962): five houses in a row, and fourteen clues.

mod support;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Grid, Model, Uniqueness, all_different};

const KINDS: [[&str; 5]; 5] = [
    ["red", "green", "ivory", "yellow", "blue"],
    ["English", "Spanish", "Ukrainian", "Norwegian", "Japanese"],
    ["dog", "snails", "fox", "horse", "zebra"],
    ["coffee", "tea", "milk", "orange juice", "water"],
    ["Old Gold", "Kools", "Chesterfields", "Lucky Strike", "Parliaments"],
];

/// A row for each kind of thing, and a column for each house.
fn street() -> Result<Grid<&'static str>, Box<dyn Error>> {
    let mut model = Model::new();

    // Each thing is in one of five houses, which count from the left.
    let mut house = BTreeMap::new();
    for &thing in KINDS.as_flattened() {
        house.insert(thing, model.int(thing, 0..5));
    }

    // No house has two things of a kind.
    for kind in KINDS {
        model.require(all_different(kind.map(|thing| house[thing])));
    }

    // The fourteen clues.
    let together = |one, other| house[one].equals(house[other]);
    let next_door = |one, other| (house[one] - house[other]).abs().equals(1);
    model.require(together("English", "red"));
    model.require(together("Spanish", "dog"));
    model.require(together("coffee", "green"));
    model.require(together("Ukrainian", "tea"));
    model.require(house["green"].equals(house["ivory"] + 1));
    model.require(together("Old Gold", "snails"));
    model.require(together("Kools", "yellow"));
    model.require(house["milk"].equals(2));
    model.require(house["Norwegian"].equals(0));
    model.require(next_door("Chesterfields", "fox"));
    model.require(next_door("Kools", "horse"));
    model.require(together("Lucky Strike", "orange juice"));
    model.require(together("Japanese", "Parliaments"));
    model.require(next_door("Norwegian", "blue"));

    let Uniqueness::Unique(solution) = model.solver()?.uniqueness() else {
        return Err("the clues do not have just one solution".into());
    };
    let mut rows = KINDS;
    for row in &mut rows {
        row.sort_by_key(|thing| solution.value(house[thing]));
    }
    Ok(Grid::from_rows(rows)?)
}

fn main() -> ExitCode {
    support::run(|out| Ok(writeln!(out, "{}", street()?)?))
}

#[test]
fn who_drinks_water_and_who_owns_the_zebra() {
    let street = street().unwrap();
    assert_eq!([street[(1, 0)], street[(3, 0)]], ["Norwegian", "water"]);
    assert_eq!([street[(1, 4)], street[(2, 4)]], ["Japanese", "zebra"]);
}
