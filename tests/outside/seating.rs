//! The happiest seating plan for a wedding, and why one more wish cannot be granted.

use std::collections::BTreeMap;
use std::error::Error;

use csp_core::{Choice, Expr, Model, Optimum};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Table {
    Head,
    Garden,
    Window,
}

const TABLES: [Table; 3] = [Table::Head, Table::Garden, Table::Window];
const GUESTS: [&str; 9] = ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy"];
const SEATS: usize = GUESTS.len() / TABLES.len();
const COUPLES: [(&str, &str); 2] = [("Ann", "Bob"), ("Cat", "Dan")];
const FEUDS: [(&str, &str); 2] = [("Ann", "Gus"), ("Hal", "Ivy")];
const LIKES: [(&str, &str, i64); 5] = [
    ("Ann", "Cat", 5),
    ("Bob", "Hal", 3),
    ("Gus", "Ivy", 4),
    ("Dan", "Eve", 2),
    ("Fay", "Gus", -3),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut model = Model::new();
    let seat = BTreeMap::from(GUESTS.map(|guest| (guest, model.choice(guest, TABLES))));
    for table in TABLES {
        let guests = Choice::count(seat.values(), table);
        model.require(guests.at_most(SEATS)).named(format!("{table:?} seats {SEATS}"));
    }
    model.require(seat["Ann"].is(Table::Head));
    for (one, other) in COUPLES {
        model.require(seat[one].equals(&seat[other])).named(format!("{one} sits with {other}"));
    }
    for (one, other) in FEUDS {
        model.require(seat[one].not_equals(&seat[other])).named(format!("{one} avoids {other}"));
    }
    let happiness: Expr =
        LIKES.iter().map(|(one, other, liking)| liking * seat[one].equals(&seat[other])).sum();

    let solver = model.solver()?;
    let Optimum::Proved(best) = solver.maximize(&happiness)?.best() else {
        return Err("there is no plan".into());
    };
    println!("{best}\nhappiness = {}", best.value(&happiness));
    assert_eq!(Some(best.value(&happiness)), happiest_by_brute_force());

    let wish = seat["Bob"].equals(&seat["Gus"]).named("Bob's wish");
    let why = solver.assuming([wish])?.explain().to_string();
    println!("{why}");
    assert!(why.lines().skip(1).eq(["- Ann sits with Bob", "- Ann avoids Gus", "- Bob's wish"]));
    Ok(())
}

fn happiest_by_brute_force() -> Option<i64> {
    let happiness = |plan: usize| {
        let table = |guest| {
            plan / 3_usize.pow(GUESTS.iter().take_while(|&&it| it != guest).count() as u32) % 3
        };
        let is_allowed = table("Ann") == 0
            && (0..3).all(|it| GUESTS.iter().filter(|&&guest| table(guest) == it).count() <= SEATS)
            && COUPLES.iter().all(|&(one, other)| table(one) == table(other))
            && FEUDS.iter().all(|&(one, other)| table(one) != table(other));
        is_allowed
            .then(|| LIKES.iter().filter(|it| table(it.0) == table(it.1)).map(|it| it.2).sum())
    };
    (0..3_usize.pow(GUESTS.len() as u32)).filter_map(happiness).max()
}
