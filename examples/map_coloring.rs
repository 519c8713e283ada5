//! Colours the map of Australia with values of an enum, so that neighbours differ.

mod support;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::Model;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Colour {
    Red,
    Green,
    Blue,
}

const REGIONS: [&str; 7] = ["WA", "NT", "SA", "Q", "NSW", "V", "T"];
const BORDERS: [(&str, &str); 9] = [
    ("WA", "NT"),
    ("WA", "SA"),
    ("NT", "SA"),
    ("NT", "Q"),
    ("SA", "Q"),
    ("SA", "NSW"),
    ("SA", "V"),
    ("Q", "NSW"),
    ("NSW", "V"),
];
const MAP: &str = "
+-------+-------+-----------+
|       | <NT>  |    <Q>    |
| <WA>  +-------+---+-------+
|       |           | <NSW> |
|       |   <SA>    +-------+
|       |           |  <V>  |
+-------+-----------+-------+
                       <T>";

/// The colour of each region.
type Colouring = BTreeMap<&'static str, Colour>;

fn colourings() -> Result<Vec<Colouring>, Box<dyn Error>> {
    let mut model = Model::new();

    // Each region has one of three colours.
    let mut colour = BTreeMap::new();
    for region in REGIONS {
        colour.insert(region, model.choice(region, [Colour::Red, Colour::Green, Colour::Blue]));
    }

    // Regions that share a border have different colours.
    for (one, other) in BORDERS {
        model.require(colour[one].not_equals(&colour[other]));
    }

    let mut colourings = Vec::new();
    for solution in model.solver()?.solutions() {
        let colours = REGIONS.map(|region| (region, solution.value(&colour[region])));
        colourings.push(Colouring::from(colours));
    }
    Ok(colourings)
}

fn draw(colouring: &Colouring) -> String {
    let mut map = MAP.to_string();
    for (region, colour) in colouring {
        let initial = &format!("{colour:?}")[..1];
        map = map.replace(&format!("<{region}>"), &format!("{region}:{initial}"));
    }
    map
}

fn main() -> ExitCode {
    support::run(|out| {
        let colourings = colourings()?;
        let count = colourings.len();
        let map = draw(&colourings[0]);
        writeln!(out, "One of {count} colourings in Red, Green and Blue:{map}")?;
        Ok(())
    })
}

#[test]
fn there_are_eighteen_colourings() {
    let colourings = colourings().unwrap();
    assert_eq!(colourings.len(), 18);
    for colouring in &colourings {
        assert!(BORDERS.iter().all(|(one, other)| colouring[one] != colouring[other]));
    }
    assert!(!draw(&colourings[0]).contains('<'), "every region is labelled");
}
