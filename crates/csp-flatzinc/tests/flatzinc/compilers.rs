//! Our MiniZinc library under Debian's compiler and the current one. `.ci/minizinc` runs these.
//!
//! The standard decomposition, solved by Gecode, says where a case's constraint holds. That also
//! gives the solutions of its other forms, some of which MiniZinc cannot decompose.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Seek, Write};
use std::process::Command;
use std::sync::LazyLock;

use csp_flatzinc::Program;
use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempDir;

use crate::cases::{Case, HEAD, cases, lines, words};
use crate::command::{Finished, MINIZINC_FILES, finish};
use crate::{run, run_all, solutions};

/// A compiler spends most of its time on its own library, so it gets many constraints at once.
const BATCH: usize = 60;

/// What MiniZinc makes of a model.
struct Compiled {
    flatzinc: String,
    /// The errors and warnings.
    errors: String,
}

/// Compiles each model for our library.
type Compiler = fn(&[String]) -> Vec<Compiled>;

fn debian(flags: &[&str], model: &str) -> Compiled {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("model.mzn"), model).unwrap();
    let mut command = Command::new("minizinc");
    command.args(flags).args(["-c", "--output-fzn-to-stdout", "model.mzn"]).current_dir(&folder);
    let Finished { out, errors, .. } = finish(&mut command);
    Compiled { flatzinc: out, errors }
}

fn by_debian(models: &[String]) -> Vec<Compiled> {
    let solver = format!("{MINIZINC_FILES}/csp.msc");
    models.iter().map(|model| debian(&["--solver", &solver], model)).collect()
}

/// The current MiniZinc also warns of parameters whose names differ from MiniZinc's own.
fn by_current(models: &[String]) -> Vec<Compiled> {
    let mut input = tempfile::tempfile().unwrap();
    for model in models {
        writeln!(input, "{}", serde_json::json!(model)).unwrap();
    }
    input.rewind().unwrap();

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/minizinc/current/compile.js");
    let Finished { status, out, errors } = finish(Command::new("node").arg(script).stdin(input));
    assert_eq!((status, out.lines().count()), (0, models.len()), "{errors}");

    let mut compiled = Vec::new();
    for line in out.lines() {
        let reply: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| reply[key].as_str().unwrap().to_owned();
        compiled.push(Compiled { flatzinc: text("flatzinc"), errors: text("errors") });
    }
    compiled
}

type Rows = BTreeSet<Vec<i64>>;

/// The one array of each solution of a complete search, without its mark.
fn rows(printed: &str) -> Rows {
    assert!(printed.ends_with("==========\n") || printed.ends_with("UNSATISFIABLE=====\n"));
    let mut rows = Rows::new();
    for line in printed.lines() {
        if let Some((_, rest)) = line.split_once('[')
            && let Some(list) = rest.strip_suffix("]);")
        {
            rows.insert(list.split(", ").skip(1).map(|item| item.parse().unwrap()).collect());
        }
    }
    rows
}

/// The current MiniZinc renames the array of a piece, so that is known by its first item.
fn mark(number: usize) -> usize {
    1_000_000 + number
}

/// An array of a mark, the case's variables under a constraint, and a Boolean `holds`. Their names
/// are local, so one model can have many of these.
fn piece(number: usize, case: &Case, constraint: &str) -> String {
    let declarations = case.declarations();
    let shown = case.as_integers().join(" ++ ");
    format!(
        "array[int] of var int: shown_{number} :: add_to_output = let {{
           {declarations} var bool: holds; var 0..1: free; constraint {constraint};
         }} in [{}] ++ {shown} ++ [free, bool2int(holds)];\n",
        mark(number)
    )
}

fn model(pieces: impl IntoIterator<Item = String>) -> String {
    HEAD.to_owned() + &String::from_iter(pieces)
}

/// For each of so many pieces, the FlatZinc of the variables that are connected to its array.
fn split(flatzinc: &str, count: usize) -> Vec<String> {
    let lines: Vec<&str> = flatzinc.lines().collect();
    let mut variables = FxHashSet::default();
    for line in &lines {
        if line.starts_with("var ") || line.contains("] of var ") {
            variables.extend(names_in(line));
        }
    }
    let mut mentions: Vec<Vec<&str>> = Vec::new();
    for line in &lines {
        mentions.push(names_in(line).filter(|name| variables.contains(name)).collect());
    }

    let mut parts = Vec::new();
    for number in 0..count {
        let start = format!("= [{},", mark(number));
        let is_shown = |line: &&str| line.contains(&start) && line.contains("output_array");
        let shown = lines.iter().position(is_shown).unwrap();
        let reached = connected(&mentions[shown], &mentions);

        let mut part = String::new();
        for (line, mentioned) in lines.iter().zip(&mentions) {
            if mentioned.iter().all(|name| reached.contains(name)) {
                part += &line.replace(":: output_var", "");
                part += "\n";
            }
        }
        parts.push(part);
    }
    parts
}

/// The names that can be reached from the first ones, through the lines that mention several.
fn connected<'a>(first: &[&'a str], mentions: &[Vec<&'a str>]) -> FxHashSet<&'a str> {
    let mut reached: FxHashSet<&str> = first.iter().copied().collect();
    loop {
        let size = reached.len();
        for mentioned in mentions {
            if mentioned.iter().any(|name| reached.contains(name)) {
                reached.extend(mentioned);
            }
        }
        if reached.len() == size {
            return reached;
        }
    }
}

fn names_in(line: &str) -> impl Iterator<Item = &str> {
    words(line).filter(|word| word.starts_with("X_INTRODUCED_") || word.starts_with("shown_"))
}

fn by_decomposition(case: &Case, constraint: &str) -> Rows {
    let flags = ["--solver", "gecode", "-G", "std"];
    let Compiled { flatzinc, errors } = debian(&flags, &model([piece(0, case, constraint)]));
    assert!(!flatzinc.is_empty(), "{constraint}: {errors}");
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, flatzinc.replace(":: output_var", "")).unwrap();
    rows(&finish(Command::new("fzn-gecode").arg("-a").arg(file.path())).out)
}

/// A case in one of its forms.
struct Trial {
    case: Case,
    constraint: String,
    expected: Rows,
}

static TRIALS: LazyLock<Vec<Trial>> = LazyLock::new(|| {
    type Allows = fn(bool, bool) -> bool;
    let forms: [(&str, Allows); 5] = [
        ("(C)", |truth, _| truth),
        ("not (C)", |truth, _| !truth),
        ("holds <-> (C)", |truth, holds| holds == truth),
        ("holds -> (C)", |truth, holds| truth || !holds),
        ("(C) -> holds", |truth, holds| !truth || holds),
    ];
    let mut universes = FxHashMap::default();
    let mut trials = Vec::new();
    for case in cases("native.txt") {
        let satisfying = by_decomposition(&case, &case.definition);
        let universe: &Rows =
            universes.entry(case.declarations()).or_insert_with(|| by_decomposition(&case, "true"));
        assert!(!satisfying.is_empty() && satisfying.is_subset(universe), "{}", case.definition);
        for (form, allows) in forms {
            let is_allowed =
                |row: &&Vec<i64>| allows(satisfying.contains(*row), row.last() == Some(&1));
            let expected = universe.iter().filter(is_allowed).cloned().collect();
            let constraint = form.replace('C', &case.constraint);
            trials.push(Trial { case: case.clone(), constraint, expected });
        }
    }
    trials
});

fn agrees_with_the_decompositions(compile: Compiler, is_current: bool) {
    let trials = TRIALS.iter().filter(|trial| is_current || !trial.case.needs_current);
    // A trial that has no solution would spoil its batch.
    let (alone, together): (Vec<&Trial>, Vec<_>) =
        trials.partition(|trial| trial.expected.is_empty());
    let batches: Vec<&[&Trial]> = alone.chunks(1).chain(together.chunks(BATCH)).collect();

    let mut models = Vec::new();
    for batch in &batches {
        let trials = batch.iter().enumerate();
        models.push(model(
            trials.map(|(number, trial)| piece(number, &trial.case, &trial.constraint)),
        ));
    }
    let compiled = compile(&models);

    let mut faults = String::new();
    for (batch, Compiled { flatzinc, errors }) in batches.iter().zip(compiled) {
        let is_clean = !flatzinc.is_empty() && !errors.contains("parameter name");
        if !is_clean {
            faults += &format!("the batch of {} does not compile: {errors}\n", batch[0].constraint);
            continue;
        }
        for (Trial { constraint, expected, .. }, part) in
            batch.iter().zip(split(&flatzinc, batch.len()))
        {
            let found = rows(&run_all(part));
            if let Some(row) = found.symmetric_difference(expected).next() {
                let fault = if found.contains(row) { "has" } else { "lacks" };
                faults += &format!("{constraint} {fault} {row:?}\n");
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
#[ignore = "needs MiniZinc and Gecode"]
fn every_form_agrees_with_the_decomposition_on_debians_minizinc() {
    agrees_with_the_decompositions(by_debian, false);
}

#[test]
#[ignore = "needs MiniZinc, Gecode and the npm package of the current MiniZinc"]
fn every_form_agrees_with_the_decomposition_on_the_current_minizinc() {
    agrees_with_the_decompositions(by_current, true);
}

/// The models are described at the head of `counted.txt`.
fn counts_are_right(compile: Compiler) {
    let lines = lines("counted.txt");
    let mut counts: Vec<usize> = Vec::new();
    let mut models = Vec::new();
    for line in &lines {
        let (count, model) = line.split_once(" | ").unwrap();
        counts.push(count.parse().unwrap());
        models.push(model.to_owned());
    }

    for ((count, model), Compiled { flatzinc, errors }) in
        counts.into_iter().zip(&models).zip(compile(&models))
    {
        assert!(
            Program::parse(&flatzinc).is_ok() && errors.is_empty(),
            "{model}\n{errors}{flatzinc}"
        );
        let printed = run_all(flatzinc);
        assert_eq!(printed.matches("----------\n").count(), count, "{model}");
        assert!(
            printed.ends_with(if count > 0 { "==========\n" } else { "UNSATISFIABLE=====\n" }),
            "{model}"
        );
    }
}

#[test]
#[ignore = "needs MiniZinc"]
fn whole_models_have_their_counts_on_debians_minizinc() {
    counts_are_right(by_debian);
}

#[test]
#[ignore = "needs the npm package of the current MiniZinc"]
fn whole_models_have_their_counts_on_the_current_minizinc() {
    counts_are_right(by_current);
}

fn solve_annotations_are_followed(compile: Compiler) {
    let cases = [
        ("goal_hierarchy([int_max_goal(a), int_max_goal(b)])", [9, 3]),
        ("goal_hierarchy([sat_goal(a < b), max_goal(a + b), min_goal(b)])", [5, 7]),
        ("warm_start_array([warm_start([a, b], [4, 2]), warm_start([a, b], [3, 3])])", [4, 2]),
        ("warm_start_array([warm_start([a, b], [<>, 2]), warm_start([a, b], [3, 3])])", [3, 2]),
    ];
    let models = cases.map(|(annotation, _)| {
        format!(
            "include \"experimental.mzn\"; var 0..9: a; var 0..9: b; constraint a + b <= 12;
             solve :: {annotation} satisfy;"
        )
    });
    for ((annotation, expected), Compiled { flatzinc, errors }) in
        cases.into_iter().zip(compile(&models))
    {
        assert_eq!(errors, "", "{annotation}");
        assert_eq!(solutions(&run(flatzinc)), [expected], "{annotation}");
    }
}

#[test]
#[ignore = "needs MiniZinc"]
fn goals_and_hints_are_followed_on_debians_minizinc() {
    solve_annotations_are_followed(by_debian);
}

#[test]
#[ignore = "needs the npm package of the current MiniZinc"]
fn goals_and_hints_are_followed_on_the_current_minizinc() {
    solve_annotations_are_followed(by_current);
}
