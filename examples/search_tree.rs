//! Records the search for a timetable of exams, and shows it as a tree.
//!
//! With no argument it prints text. Given a file, it writes the format that the extension names:
//! `cargo run --example search_tree -- exams.html`.

mod support;

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;

use csp_core::heuristics::InputOrder;
use csp_core::{Choice, Model, Propagation};
use csp_tree::{DEFAULT_NODE_LIMIT, Format, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Day {
    Mon,
    Tue,
    Wed,
    Thu,
}

fn search() -> Result<Tree, Box<dyn Error>> {
    let mut model = Model::new();
    let days = [Day::Mon, Day::Tue, Day::Wed, Day::Thu];
    let [algebra, biology, chemistry, drama, economics] =
        ["algebra", "biology", "chemistry", "drama", "economics"].map(|it| model.choice(it, days));

    model
        .require(Choice::all_different([&algebra, &biology, &chemistry]))
        .named("science students");
    model.require(Choice::all_different([&algebra, &drama, &economics])).named("arts students");
    model.require(biology.index().less_than(drama.index())).named("biology before drama");
    model
        .require(economics.index().less_than(chemistry.index()))
        .named("economics before chemistry");
    model.require(chemistry.not_equals(&drama)).named("one exam a day in the hall");
    model.require(algebra.satisfies(|&day| day != Day::Thu)).named("no algebra on Thursday");

    let solver = model.solver()?.propagation(Propagation::ForwardChecking);
    Ok(Tree::record(&solver.variable_order(InputOrder), DEFAULT_NODE_LIMIT)
        .titled("Five exams in four days"))
}

fn main() -> ExitCode {
    support::run_with_argument(|path, out| {
        let tree = search()?;
        let Some(path) = path else { return Ok(tree.write(Format::Text, out)?) };
        let format = Format::from_path(&path)?;
        let written = File::create(&path).and_then(|file| tree.write(format, file));
        Ok(written.map_err(|error| format!("cannot write {}: {error}", path.display()))?)
    })
}

#[test]
fn the_tree_holds_every_timetable_and_names_what_fails() {
    let is_timetable = |code: &u32| {
        let [a, b, c, d, e] = [0, 2, 4, 6, 8].map(|shift| code >> shift & 3);
        ![b, c, d, e, 3].contains(&a) && b != c && d != e && b < d && e < c && c != d
    };
    let tree = search().unwrap();
    let solutions = tree.nodes().filter(|node| node.outcome() == csp_tree::NodeOutcome::Solution);
    assert_eq!(solutions.count(), (0..1024).filter(is_timetable).count());
    assert!(tree.nodes().any(|node| node.constraint() == Some("biology before drama")));
}
