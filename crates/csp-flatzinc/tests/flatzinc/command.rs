//! The command `fzn-csp`, run as a process.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::{KNAPSACK, QUEENS, run, run_all, too_hard};

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_fzn-csp");
pub(crate) const MINIZINC_FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/minizinc");

/// A process that has ended.
pub(crate) struct Finished {
    pub(crate) status: i32,
    /// Standard output.
    pub(crate) out: String,
    /// Standard error.
    pub(crate) errors: String,
}

pub(crate) fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    Finished {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        errors: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs the command on a file of this name and text, in a new folder.
pub(crate) fn on_file(name: &str, text: &str, flags: &[&str]) -> Finished {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    finish(Command::new(PROGRAM).args(flags).arg(name).current_dir(&folder))
}

pub(crate) fn start(flags: &[&str]) -> Child {
    let mut command = Command::new(PROGRAM);
    command
        .args(flags)
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command.spawn().unwrap()
}

pub(crate) fn start_on(text: &str, flags: &[&str]) -> Child {
    let mut child = start(flags);
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    child
}

/// Returns what was read, which ends with the line that has `wanted`.
pub(crate) fn read_up_to(wanted: &str, from: &mut impl BufRead) -> String {
    let mut text = String::new();
    while !text.contains(wanted) {
        assert_ne!(from.read_line(&mut text).unwrap(), 0, "no {wanted} in {text}");
    }
    text
}

#[cfg(unix)]
pub(crate) fn signal(name: &str, child: &Child) {
    let command = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

#[test]
fn the_standard_flags_work() {
    let printed = |text, flags: &[&str]| {
        let Finished { status, out, errors } = on_file("model.fzn", text, flags);
        assert_eq!((status, errors.as_str()), (0, ""));
        out
    };
    assert_eq!(printed(QUEENS, &[]), run(QUEENS));
    assert_eq!(printed(QUEENS, &["-a", "-r", "-7", "-t", "0"]), run_all(QUEENS));
    assert_eq!(printed(QUEENS, &["-n", "0", "-t", &u64::MAX.to_string()]), run_all(QUEENS));
    assert_eq!(printed(QUEENS, &["-a", "-n", "1", "-a"]), run(QUEENS));
    assert_eq!(printed(KNAPSACK, &["-i"]), run_all(KNAPSACK));
    let Finished { status, out, errors } = on_file("model.fzn", KNAPSACK, &["-f", "-p", "2"]);
    assert_eq!((status, out), (0, run(KNAPSACK)));
    assert_eq!(errors, "model.fzn:10:10: warning: -f overrules the annotation's restarts\n");
    assert_eq!(printed(KNAPSACK, &["--learning", "always"]), run(KNAPSACK));
    assert!(printed(QUEENS, &["-s", "--learning", "never"]).contains(" conflicts=0\n"));
    assert!(!printed(QUEENS, &["-s", "-a", "--learning=always"]).contains(" conflicts=0\n"));
    assert_eq!(printed(QUEENS, &["-t", "-265"]), "=====UNKNOWN=====\n");
    assert!(printed(KNAPSACK, &["-s"]).ends_with("%%%mzn-stat-end\n"));
    assert_eq!(printed(&too_hard(), &["-t", "1000"]), "most = 30;\n----------\n");
}

#[test]
fn a_comparison_does_the_programs_own_task_in_each_way() {
    let rows = |text, flags: &[&str]| -> serde_json::Value {
        let lists = [
            "--compare=json",
            "--var=mrv,input",
            "--propagation=fc,mac",
            "--seeds=2",
            "-t",
            "60000",
        ];
        let finished = on_file("model.fzn", text, &[&lists, flags].concat());
        serde_json::from_str(&finished.out).unwrap()
    };
    let solutions = run_all(QUEENS).matches("----------").count();
    for (text, flags, member, value) in [
        (QUEENS, &[][..], "solutions", 1),
        (QUEENS, &["-a"], "solutions", solutions),
        ("var 1..9: x; constraint int_ne(x, 9); solve maximize x;", &[], "objective", 8),
    ] {
        let rows = rows(text, flags);
        let mut runs = Vec::new();
        for row in rows.as_array().unwrap() {
            runs.extend(row["runs"].as_array().unwrap());
        }
        assert!(runs.len() == 8 && runs.iter().all(|run| run[member] == value), "{rows}");
    }
    assert!(on_file("model.fzn", QUEENS, &["--compare"]).out.contains("forward checking  input"));
    assert!(on_file("model.fzn", QUEENS, &["--compare=svg"]).out.starts_with("<svg"));
    let Finished { status, errors, .. } =
        on_file("model.fzn", "var int: x; solve satisfy;", &["--compare"]);
    assert!(status == 1 && errors.contains("needs bounds"), "{errors}");
}

#[test]
fn errors_and_warnings_name_the_file() {
    let refused = on_file("bad.fzn", "var 1..3: x;\nconstraint int_eq(x, y);", &[]);
    assert_eq!((refused.status, refused.out.as_str()), (1, ""));
    assert_eq!(refused.errors, "bad.fzn:2:22: error: unknown identifier `y`\n");

    let text = "var int: x :: odd;\nconstraint csp_all_different([x, x]); solve satisfy;";
    let Finished { status, out, errors } = on_file("open.fzn", text, &[]);
    assert!(status == 0 && out.ends_with("=====UNKNOWN=====\n"));
    assert!(errors.starts_with("open.fzn:1:15: warning: the annotation `odd`"), "{errors}");
    assert!(errors.contains("\nopen.fzn:1:10: warning: `x` was searched in"), "{errors}");
}

#[test]
fn a_wrong_file_or_flag_is_explained() {
    let Finished { status, errors, .. } = on_file("queens.MZN", "int: n;", &[]);
    assert!(status == 1 && errors.contains("minizinc --solver csp queens.MZN\n"), "{errors}");
    let Finished { status, errors, .. } = finish(Command::new(PROGRAM).arg("missing.fzn"));
    assert!(status == 1 && errors.starts_with("error: cannot read missing.fzn: "), "{errors}");
    let Finished { status, errors, .. } = on_file("model.fzn", QUEENS, &["-n", "many"]);
    assert!(status == 2 && errors.contains("invalid value 'many'"), "{errors}");
}

#[test]
#[cfg(unix)]
fn a_file_past_the_limit_is_refused_unread() {
    let sparse = tempfile::NamedTempFile::new().unwrap();
    sparse.as_file().set_len(3 << 30).unwrap();
    let Finished { status, errors, .. } = finish(Command::new(PROGRAM).arg(sparse.path()));
    assert!(status == 1 && errors.contains("larger than 2 GiB"), "{errors}");
}

#[test]
fn a_tree_calls_things_as_the_model_does() {
    let folder = TempDir::new().unwrap();
    let record = |name: &str, flags: &[&str]| {
        let path = folder.path().join(name);
        let flags = [&["-a", "--tree", path.to_str().unwrap()], flags].concat();
        on_file("queens.fzn", QUEENS, &flags)
    };
    let recorded = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();

    let Finished { status, out, errors } = record("tree.txt", &[]);
    assert_eq!((status, out, errors), (0, run_all(QUEENS), String::new()));
    let tree = recorded("tree.txt");
    assert!(tree.contains("column[1] = 2"), "{tree}");

    record("tree.dot", &[]);
    assert!(recorded("tree.dot").starts_with("digraph"));

    let Finished { status, out, errors } = record("cut.json", &["--tree-nodes", "2"]);
    assert!(status == 0 && out == run_all(QUEENS) && errors.contains("--tree-nodes"), "{errors}");
    let tree: serde_json::Value = serde_json::from_str(&recorded("cut.json")).unwrap();
    assert_eq!((&tree["title"], &tree["decisions"]), (&"queens.fzn".into(), &2.into()));

    let Finished { status, out, errors } = record("tree.png", &[]);
    assert!(status == 2 && out.is_empty() && errors.contains("html"), "{errors}");
    let Finished { status, out, errors } = record("missing/tree.txt", &[]);
    assert!(status == 1 && out.is_empty() && errors.contains("cannot write"), "{errors}");
}

#[test]
fn a_tree_blames_a_constraint_by_its_name() {
    let tree = tempfile::Builder::new().suffix(".txt").tempfile().unwrap();
    let text = r#"array [1..3] of var 1..2: x;
        constraint csp_all_different(x) :: value_propagation :: mzn_constraint_name("one \"each\"");
        solve satisfy;"#;
    assert_eq!(on_file("pigeons.fzn", text, &["--tree", tree.path().to_str().unwrap()]).status, 0);
    let tree = fs::read_to_string(tree).unwrap();
    assert!(tree.contains("one \"each\""), "{tree}");
}

/// The JSON tree of a model that comes on standard input.
fn tree_of(text: &str) -> serde_json::Value {
    let file = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    let child = start_on(text, &["--tree", file.path().to_str().unwrap()]);
    assert!(child.wait_with_output().unwrap().status.success());
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

#[test]
fn a_tree_prefers_the_models_names_to_those_that_minizinc_made_up() {
    let text =
        "var 1..2: X_0; var 1..2: X_1; var 1..2: X_2 :: output_var; var 1..2: X_3; var 1..2: X_4;
                var 1..2: X_5; var 1..2: twin; constraint int_eq(X_3, twin);
                array [1..2] of var int: row = [X_0, X_1]; var int: alias = X_2;
                var 1..2: shown :: output_var; solve minimize X_4;";
    let tree = tree_of(&text.replace("X_", "X_INTRODUCED_"));
    let variables = tree["variables"].as_array().unwrap();
    let names = variables.iter().map(|variable| variable["name"].as_str().unwrap());
    let expected = ["row[1]", "row[2]", "alias", "twin", "objective", "X_INTRODUCED_5", "shown"];
    assert_eq!(Vec::from_iter(names), expected);
    assert_eq!(tree["title"], "Minimise the objective over shown");
}

fn files_in(folder: &Path) -> BTreeMap<std::ffi::OsString, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        files.insert(entry.file_name(), fs::read_to_string(entry.path()).unwrap());
    }
    files
}

#[test]
fn install_writes_the_whole_library_and_its_own_path() {
    let json = |folder: &Path| -> serde_json::Value {
        serde_json::from_slice(&fs::read(folder.join("csp.msc")).unwrap()).unwrap()
    };
    let home = TempDir::new().unwrap();
    let source = Path::new(MINIZINC_FILES);
    let own =
        home.path().join(if cfg!(windows) { "MiniZinc" } else { ".minizinc" }).join("solvers");
    let named = home.path().join("new folder/solvers");
    for (folder, argument) in [(&own, None), (&own, None), (&named, Some(&named))] {
        let mut command = Command::new(PROGRAM);
        command
            .env("HOME", home.path())
            .env("APPDATA", home.path())
            .arg("--install")
            .args(argument);
        let Finished { status, out, .. } = finish(&mut command);
        assert!(status == 0 && out.contains(folder.to_str().unwrap()), "{out}");
        assert_eq!(files_in(&folder.join("csp")), files_in(&source.join("csp")));

        let mut installed = json(folder);
        let executable = std::mem::replace(&mut installed["executable"], "fzn-csp".into());
        assert_eq!(installed, json(source));
        assert_eq!(installed["version"], env!("CARGO_PKG_VERSION"));
        let real = |path: &str| fs::canonicalize(path).unwrap();
        assert_eq!(real(executable.as_str().unwrap()), real(PROGRAM));
    }

    let Finished { status, errors, .. } =
        finish(Command::new(PROGRAM).arg("--install").arg(own.join("csp.msc")));
    assert!(status == 1 && errors.starts_with("error: cannot install in "), "{errors}");
}

#[test]
fn verbose_names_the_workers_and_why_one_is_left_out() {
    let line_of = |name: &str, flags: &[&str]| {
        let log = on_file("knapsack.fzn", KNAPSACK, flags).errors;
        let line = log.lines().find(|line| line.starts_with(&format!("% {name} ")));
        Vec::from_iter(line.unwrap_or_else(|| panic!("{log}")).split_whitespace()).join(" ")
    };
    assert_eq!(line_of("learner", &["-v", "-f"]), "% learner runs");
    assert_eq!(
        line_of("learner", &["-v", "-f", "--learning", "never"]),
        "% learner is left out: learning is set to `never`"
    );
    assert!(line_of("thread 2", &["-v", "-f", "-p", "2"]).contains("(solutions): learner"));
}
