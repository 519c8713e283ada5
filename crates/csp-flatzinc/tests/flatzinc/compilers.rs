//! Our MiniZinc library under Debian's compiler and the current one. `.ci/minizinc` runs these.
//!
//! The standard decomposition, solved by Gecode, says where a case's constraint holds. That also
//! gives the solutions of its other forms, some of which MiniZinc cannot decompose.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::io::{Seek, Write};
use std::process::Command;
use std::sync::LazyLock;

use csp_flatzinc::Program;
use tempfile::TempDir;

use crate::cases::{Case, HEAD, cases, lines};
use crate::command::{MINIZINC_FILES, finish};
use crate::{run, run_all, solutions};

/// A compiler spends most of its time on its own library, so it gets many constraints at once.
const BATCH: usize = 60;

/// A model's FlatZinc, and the errors and warnings.
type Compiled = (String, String);

fn debian(flags: &[&str], model: &str) -> Compiled {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("model.mzn"), model).unwrap();
    let mut command = Command::new("minizinc");
    command.args(flags).args(["-c", "--output-fzn-to-stdout", "model.mzn"]).current_dir(&folder);
    let (_, flatzinc, errors) = finish(&mut command);
    (flatzinc, errors)
}

fn by_debian(models: &[String]) -> Vec<Compiled> {
    models
        .iter()
        .map(|it| debian(&["--solver", &format!("{MINIZINC_FILES}/csp.msc")], it))
        .collect()
}

/// It also warns of parameters whose names differ from MiniZinc's own.
fn by_current(models: &[String]) -> Vec<Compiled> {
    let mut input = tempfile::tempfile().unwrap();
    models.iter().for_each(|it| writeln!(input, "{}", serde_json::json!(it)).unwrap());
    input.rewind().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/minizinc/current/compile.js");
    let (status, out, errors) = finish(Command::new("node").arg(script).stdin(input));
    assert_eq!((status, out.lines().count()), (0, models.len()), "{errors}");
    let replies = out.lines().map(|it| serde_json::from_str::<serde_json::Value>(it).unwrap());
    replies
        .map(|it| ["flatzinc", "errors"].map(|key| it[key].as_str().unwrap().into()).into())
        .collect()
}

type Rows = BTreeSet<Vec<i64>>;

/// The one array of each solution of a complete search, without its mark.
fn rows(printed: &str) -> Rows {
    assert!(printed.ends_with("==========\n") || printed.ends_with("UNSATISFIABLE=====\n"));
    let lists = printed.lines().filter_map(|it| it.split_once('[')?.1.strip_suffix("]);"));
    lists.map(|list| list.split(", ").skip(1).map(|it| it.parse().unwrap()).collect()).collect()
}

/// The current MiniZinc renames the array of a piece, so that is known by its first item.
fn mark(number: usize) -> usize {
    1_000_000 + number
}

/// An array of a mark, the case's variables under a constraint, and a Boolean `holds`. Their names
/// are local, so one model can have many of these.
fn piece(number: usize, case: &Case, constraint: &str) -> String {
    let (declarations, shown) = (case.declarations(), case.as_integers().join(" ++ "));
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
    let declares_variables = |line: &&&str| line.starts_with("var ") || line.contains("] of var ");
    let names: HashSet<&str> =
        lines.iter().filter(declares_variables).flat_map(|it| names_in(it)).collect();
    let mentions: Vec<Vec<&str>> =
        lines.iter().map(|line| names_in(line).filter(|it| names.contains(it)).collect()).collect();
    let part = |number| {
        let start = format!("= [{},", mark(number));
        let shown = lines.iter().position(|it| it.contains(&start) && it.contains("output_array"));
        let mut reached = HashSet::<&str>::from_iter(mentions[shown.unwrap()].iter().copied());
        let mut size = 0;
        while std::mem::replace(&mut size, reached.len()) < reached.len() {
            for mentioned in &mentions {
                if mentioned.iter().any(|it| reached.contains(it)) {
                    reached.extend(mentioned);
                }
            }
        }
        let kept =
            lines.iter().zip(&mentions).filter(|it| it.1.iter().all(|it| reached.contains(it)));
        kept.map(|(line, _)| line.replace(":: output_var", "") + "\n").collect()
    };
    (0..count).map(part).collect()
}

fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.filter(|it| it.starts_with("X_INTRODUCED_") || it.starts_with("shown_"))
}

fn by_decomposition(case: &Case, constraint: &str) -> Rows {
    let flags = ["--solver", "gecode", "-G", "std"];
    let (flatzinc, errors) = debian(&flags, &model([piece(0, case, constraint)]));
    assert!(!flatzinc.is_empty(), "{constraint}: {errors}");
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, flatzinc.replace(":: output_var", "")).unwrap();
    rows(&finish(Command::new("fzn-gecode").arg("-a").arg(file.path())).1)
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
    let mut universes = HashMap::new();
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

fn agrees_with_the_decompositions(compile: fn(&[String]) -> Vec<Compiled>, is_current: bool) {
    let trials = TRIALS.iter().filter(|it| is_current || !it.case.needs_current);
    // One that has no solution would spoil its batch.
    let (alone, together): (Vec<&Trial>, Vec<_>) = trials.partition(|it| it.expected.is_empty());
    let batches: Vec<&[&Trial]> = alone.chunks(1).chain(together.chunks(BATCH)).collect();
    let pieces = |batch: &&[&Trial]| {
        model(batch.iter().enumerate().map(|(number, it)| piece(number, &it.case, &it.constraint)))
    };
    let compiled = compile(&Vec::from_iter(batches.iter().map(pieces)));

    let mut faults = String::new();
    for (batch, (flatzinc, errors)) in batches.iter().zip(compiled) {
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
fn counts_are_right(compile: fn(&[String]) -> Vec<Compiled>) {
    let lines = lines("counted.txt");
    let split = lines.iter().map(|it| it.split_once(" | ").unwrap());
    let (counts, models): (Vec<usize>, Vec<String>) =
        split.map(|(count, model)| (count.parse::<usize>().unwrap(), model.to_owned())).unzip();
    for ((count, model), (flatzinc, errors)) in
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

fn solve_annotations_are_followed(compile: fn(&[String]) -> Vec<Compiled>) {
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
    for ((annotation, expected), (flatzinc, errors)) in cases.into_iter().zip(compile(&models)) {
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
