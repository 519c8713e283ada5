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

fn colourings() -> Result<Vec<BTreeMap<&'static str, Colour>>, Box<dyn Error>> {
    let mut model = Model::new();
    let colours = [Colour::Red, Colour::Green, Colour::Blue];
    let region = BTreeMap::from(REGIONS.map(|name| (name, model.choice(name, colours))));
    for (one, other) in BORDERS {
        model.require(region[one].not_equals(&region[other]));
    }

    let solutions = model.solver()?.solutions();
    Ok(solutions.map(|it| REGIONS.map(|name| (name, it.value(&region[name]))).into()).collect())
}

fn draw(colouring: &BTreeMap<&str, Colour>) -> String {
    let mut map = MAP.to_string();
    for (name, colour) in colouring {
        let label = format!("{name}:{}", &format!("{colour:?}")[..1]);
        map = map.replace(&format!("<{name}>"), &label);
    }
    map
}

fn main() -> ExitCode {
    support::run(|out| {
        let colourings = colourings()?;
        let (count, map) = (colourings.len(), draw(&colourings[0]));
        writeln!(out, "One of {count} colourings in Red, Green and Blue:{map}")?;
        Ok(())
    })
}

#[test]
fn there_are_eighteen_colourings() {
    let colourings = colourings().unwrap();
    assert_eq!(colourings.len(), 18);
    assert!(colourings.iter().all(|it| BORDERS.iter().all(|(one, other)| it[one] != it[other])));
    assert!(!draw(&colourings[0]).contains('<'), "every region is labelled");
}
