//! The MiniZinc constraints in `tests/minizinc`, whose form `native.txt` describes.

/// What every case may use, apart from the shapes.
pub(crate) const HEAD: &str = "include \"globals.mzn\"; enum Hue = {Red, Green, Blue};\n";

#[derive(Clone)]
pub(crate) struct Case {
    /// What the case's FlatZinc must call.
    pub(crate) call: Option<String>,
    pub(crate) constraint: String,
    /// What the constraint means: itself, unless the standard library of Debian's MiniZinc cannot say.
    pub(crate) definition: String,
    pub(crate) needs_current: bool,
}

/// A line of `shapes.mzn`, which declares a name that cases may use.
struct Shape {
    name: &'static str,
    declaration: &'static str,
}

/// A file's lines without comments, and with indented lines joined to the one before.
pub(crate) fn lines(file: &str) -> Vec<String> {
    let text =
        std::fs::read_to_string(format!("{}/tests/minizinc/{file}", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let joined = text.replace("\n  ", " ");
    joined
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('%'))
        .map(Into::into)
        .collect()
}

pub(crate) fn cases(file: &str) -> Vec<Case> {
    lines(file).iter().map(|line| Case::parse(line)).collect()
}

impl Case {
    fn parse(line: &str) -> Self {
        let (call, rest) = line.split_once(" | ").unwrap();
        let (constraint, definition) = rest.split_once(" means ").unwrap_or((rest, rest));
        Self {
            call: if matches!(call, "-" | "current") { None } else { Some(call.into()) },
            constraint: constraint.into(),
            definition: definition.into(),
            needs_current: call == "current",
        }
    }

    /// The shapes that the constraint names.
    fn shapes(&self) -> Vec<Shape> {
        let words: Vec<&str> = words(&self.constraint).collect();
        let mut shapes = Vec::new();
        for declaration in include_str!("../minizinc/shapes.mzn").lines() {
            let Some((_type, rest)) = declaration.split_once(": ") else { continue };
            let name = rest.split([' ', ';']).next().unwrap();
            if words.contains(&name) {
                shapes.push(Shape { name, declaration });
            }
        }
        shapes
    }

    pub(crate) fn declarations(&self) -> String {
        self.shapes().iter().map(|shape| shape.declaration).collect()
    }

    /// For each of the case's variables, a list of integers that tells its values apart.
    pub(crate) fn as_integers(&self) -> Vec<String> {
        let mut lists = Vec::new();
        for Shape { name, declaration } in self.shapes() {
            let Some((_, kind)) = declaration.split_once("var ") else { continue };
            let items =
                if declaration.starts_with("array") { name.into() } else { format!("[{name}]") };
            lists.push(if kind.starts_with("set") {
                format!("[bool2int(i in item) | item in {items}, i in 1..3]")
            } else if kind.starts_with("opt") {
                format!("[bool2int(occurs(item) /\\ deopt(item) = i) | item in {items}, i in 1..3]")
            } else {
                format!("[item + 0 | item in {items}]")
            });
        }
        lists.push("[0]".into());
        lists
    }
}

/// The names and numbers in a text.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
}
