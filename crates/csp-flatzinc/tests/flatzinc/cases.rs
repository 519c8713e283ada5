//! The MiniZinc constraints in `tests/minizinc`, whose form `native.txt` describes.

/// What every case may use, apart from the shapes.
pub(crate) const HEAD: &str = "include \"globals.mzn\"; enum Hue = {Red, Green, Blue};\n";

#[derive(Clone)]
pub(crate) struct Case {
    /// What its FlatZinc must call.
    pub(crate) call: Option<String>,
    pub(crate) constraint: String,
    /// What it means: itself, unless the standard library of Debian's MiniZinc cannot say.
    pub(crate) definition: String,
    pub(crate) needs_current: bool,
}

/// A file's lines without comments, and with indented lines joined to the one before.
pub(crate) fn lines(file: &str) -> Vec<String> {
    let text =
        std::fs::read_to_string(format!("{}/tests/minizinc/{file}", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let joined = text.replace("\n  ", " ");
    joined.lines().filter(|it| !it.is_empty() && !it.starts_with('%')).map(Into::into).collect()
}

pub(crate) fn cases(file: &str) -> Vec<Case> {
    let case = |line: &String| {
        let (call, rest) = line.split_once(" | ").unwrap();
        let (constraint, definition) = rest.split_once(" means ").unwrap_or((rest, rest));
        Case {
            call: Some(call.to_owned()).filter(|it| it != "-" && it != "current"),
            constraint: constraint.into(),
            definition: definition.into(),
            needs_current: call == "current",
        }
    };
    lines(file).iter().map(case).collect()
}

impl Case {
    /// The lines of `shapes.mzn` that it names, each with that name.
    fn shapes(&self) -> Vec<(&'static str, &'static str)> {
        let words: Vec<&str> =
            self.constraint.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        let named =
            |line: &'static str| Some((line, line.split_once(": ")?.1.split([' ', ';']).next()?));
        let shapes = include_str!("../minizinc/shapes.mzn").lines().filter_map(named);
        shapes.filter(|(_, name)| words.contains(name)).collect()
    }

    pub(crate) fn declarations(&self) -> String {
        self.shapes().into_iter().map(|(line, _)| line).collect()
    }

    /// For each of its variables, a list of integers that tells its values apart.
    pub(crate) fn as_integers(&self) -> Vec<String> {
        let list = |(line, name): (&str, &str)| {
            let items = if line.starts_with("array") { name.into() } else { format!("[{name}]") };
            Some(match line.split_once("var ")?.1 {
                it if it.starts_with("set") => {
                    format!("[bool2int(i in it) | it in {items}, i in 1..3]")
                }
                it if it.starts_with("opt") => {
                    format!("[bool2int(occurs(it) /\\ deopt(it) = i) | it in {items}, i in 1..3]")
                }
                _ => format!("[it + 0 | it in {items}]"),
            })
        };
        self.shapes().into_iter().filter_map(list).chain(["[0]".into()]).collect()
    }
}
