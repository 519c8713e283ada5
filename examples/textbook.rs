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
    let names = ["WA", "NT", "Q", "NSW", "V", "SA", "T"];
    let regions = names.map(|name| model.choice(name, [Red, Green, Blue]));
    let [wa, nt, q, nsw, v, sa, t] = &regions;

    // Regions that share a border have different colours.
    let borders =
        [(wa, nt), (nt, q), (q, nsw), (nsw, v), (sa, wa), (sa, nt), (sa, q), (sa, nsw), (sa, v)];
    for (one, other) in borders {
        model.require(one.not_equals(other));
    }

    let forward_checking = model.solver()?.propagation(Propagation::ForwardChecking);
    let arc_consistency = model.solver()?.propagation(Propagation::Full);
    let steps = [wa.is(Red), q.is(Green), v.is(Blue)];
    writeln!(out, "Forward checking\n{}\n", forward_checking.walk_through(&steps)?)?;
    writeln!(out, "Arc consistency\n{}\n", arc_consistency.walk_through(&steps)?)?;

    writeln!(out, "Conflict-directed backjumping")?;
    let backjumping = forward_checking
        .traversal(Traversal::Backjumping)
        .phase([wa, nsw, t, nt, q, v, sa], InputOrder, MinValue)
        .solution_limit(1);
    Tree::record(&backjumping, 100).write(Format::Text, &mut *out)?;

    writeln!(out, "\nMin-conflicts, from all Red")?;
    let all_red = regions.iter().map(|region| region.is(Red));
    for step in model.local_search()?.move_limit(100).moves_from(all_red)? {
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
    assert!(parts[0].contains("V is Blue"), "{text}");
    assert!(parts[0].contains("Green Blue  Blue        (none)"), "{text}");
    assert!(parts[1].contains("A dead end") && !parts[1].contains("V is Blue"), "{text}");
    assert!(parts[2].contains("jumps back to NSW"), "{text}");
    assert!(parts[3].ends_with("; 0 broken\n"), "{text}");
}
