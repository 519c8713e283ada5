//! The textbook's algorithms at work on the map of Australia, as a teacher would show them.

mod support;

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::heuristics::{InputOrder, MinValue};
use csp_core::{Model, Propagation, Traversal};
use csp_tree::{Format, Tree};

#[derive(Debug, PartialEq)]
enum Colour {
    Red,
    Green,
    Blue,
}
use Colour::{Blue, Green, Red};

fn lesson(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let mut model = Model::new();
    let regions =
        ["WA", "NT", "Q", "NSW", "V", "SA", "T"].map(|it| model.choice(it, [Red, Green, Blue]));
    let [wa, nt, q, nsw, v, sa, t] = &regions;
    for (one, other) in
        [(wa, nt), (nt, q), (q, nsw), (nsw, v), (sa, wa), (sa, nt), (sa, q), (sa, nsw), (sa, v)]
    {
        model.require(one.not_equals(other));
    }
    let solver = model.solver()?;

    let steps = [wa.is(Red), q.is(Green), v.is(Blue)];
    for (title, strength) in
        [("Forward checking", Propagation::ForwardChecking), ("Arc consistency", Propagation::Full)]
    {
        writeln!(out, "{title}\n{}\n", solver.clone().propagation(strength).walk_through(&steps)?)?;
    }

    writeln!(out, "Conflict-directed backjumping")?;
    let order = [wa, nsw, t, nt, q, v, sa];
    let jumping =
        solver.propagation(Propagation::ForwardChecking).traversal(Traversal::Backjumping);
    let jumping = jumping.phase(order, InputOrder, MinValue).solution_limit(1);
    Tree::record(&jumping, 100).write(Format::Text, &mut *out)?;

    writeln!(out, "\nMin-conflicts, from all Red")?;
    for step in
        model.local_search()?.move_limit(100).moves_from(regions.iter().map(|it| it.is(Red)))?
    {
        writeln!(out, "{step}; {} broken", step.broken)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    support::run(|out| lesson(out))
}

#[test]
fn arc_consistency_sees_the_dead_end_a_step_sooner() {
    let mut out = Vec::new();
    lesson(&mut out).unwrap();
    let text = String::from_utf8(out).unwrap();
    let parts = Vec::from_iter(text.split("\n\n"));
    assert!(
        parts[0].contains("V is Blue") && parts[0].contains("Green Blue  Blue        (none)"),
        "{text}"
    );
    assert!(parts[1].contains("A dead end") && !parts[1].contains("V is Blue"), "{text}");
    assert!(parts[2].contains("jumps back to NSW"), "{text}");
    assert!(parts[3].ends_with("; 0 broken\n"), "{text}");
}
