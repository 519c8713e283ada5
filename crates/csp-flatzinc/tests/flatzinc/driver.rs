//! Through the real `minizinc`, beside Gecode. `.ci/minizinc` runs these.
#![cfg(unix)]

use std::fs;
use std::io::BufReader;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::cases::{Case, HEAD, cases};
use crate::command::{Finished, PROGRAM, finish, read_up_to, signal};
use crate::rosters::does_column_generation_improve;
use crate::{solutions, sorted};

const RACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/minizinc");

/// A new home, in which `fzn-csp --install` has been run and Gecode has a working library.
struct Home {
    folder: TempDir,
}

impl Home {
    fn new() -> Self {
        let home = Self { folder: TempDir::new().unwrap() };
        assert_eq!(finish(home.command(PROGRAM).arg("--install")).status, 0);

        // The library for Gecode prefixes Gecode's constraints, and this script takes the prefix off.
        let script = home.folder.path().join("gecode");
        let text = "#!/bin/sh\nfor file; do :; done\n\
                    sed -i -E 's/^(constraint|predicate) native_/\\1 /' \"$file\"\n\
                    exec fzn-gecode \"$@\"\n";
        fs::write(&script, text).unwrap();
        fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
        let configuration = fs::read(format!("{RACE}/gecode/gecode.msc")).unwrap();
        let mut configuration: serde_json::Value = serde_json::from_slice(&configuration).unwrap();
        configuration["executable"] = script.to_str().into();
        configuration["mznlib"] = format!("{RACE}/gecode/lib").into();
        fs::write(home.folder.path().join("gecode.msc"), configuration.to_string()).unwrap();
        home
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("HOME", self.folder.path()).current_dir(&self.folder);
        command
    }

    fn minizinc(&self, solver: &str, model: &str) -> Command {
        fs::write(self.folder.path().join("model.mzn"), model).unwrap();
        let mut command = self.command("minizinc");
        command.args(["--solver", solver, "model.mzn"]);
        command
    }

    /// Each solution as text, in order of their text, and then the verdict.
    fn all_solutions(&self, solver: &str, model: &str) -> Result<Vec<String>, String> {
        let mut command = self.minizinc(solver, model);
        let Finished { status, out, errors } = finish(command.args(["-a", "--non-unique"]));
        if status != 0 || errors.contains("not supported") {
            return Err(format!("{solver}: {errors}"));
        }
        let mut parts: Vec<String> = out.split("----------\n").map(Into::into).collect();
        let verdict = parts.pop();
        Ok(sorted(parts).into_iter().chain(verdict).collect())
    }
}

fn check(case: &Case, home: &Home) -> Result<(), String> {
    let model = format!("{HEAD} {} constraint {};", case.declarations(), case.constraint);

    let ours = home.all_solutions("csp", &model)?;
    let theirs = home.all_solutions("./gecode.msc", &model)?;
    if ours != theirs || ours.len() < 2 {
        Err(format!("{} solutions, and Gecode has {}", ours.len() - 1, theirs.len() - 1))
    } else {
        Ok(())
    }
}

#[test]
#[ignore = "needs MiniZinc and Gecode"]
fn decomposed_constraints_agree_with_gecode() {
    let home = Home::new();
    let mut faults = String::new();
    for case in cases("decomposed.txt") {
        if let Err(fault) = check(&case, &home) {
            faults += &format!("{}\n    {fault}\n", case.constraint);
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
#[ignore = "needs MiniZinc"]
fn native_constraints_stay_whole() {
    let home = Home::new();
    for case in [cases("native.txt"), cases("decomposed.txt")].concat() {
        let Some(call) = &case.call else { continue };
        let model = format!("{HEAD} {} constraint {};", case.declarations(), case.constraint);
        let flatzinc =
            finish(home.minizinc("csp", &model).args(["-c", "--output-fzn-to-stdout"])).out;
        assert!(flatzinc.contains(&format!("constraint {call}(")), "{model}\n{flatzinc}");
    }
}

/// Gecode 6.2 is wrong or refuses on these, so brute force decides.
#[test]
#[ignore = "needs MiniZinc"]
fn what_gecode_cannot_judge_agrees_with_brute_force() {
    type Holds = fn(i64, i64) -> bool;
    let cases: [(&str, Holds); 6] = [
        ("x mod y = y", |x, y| x.checked_rem(y) == Some(y)),
        ("x mod y = x", |x, y| x.checked_rem(y) == Some(x)),
        ("x mod x = y", |x, y| x.checked_rem(x) == Some(y)),
        ("y >= 0 /\\ pow(x, y) < 2", |x, y| y >= 0 && x.pow(y as u32) < 2),
        ("all_different([x, y, x])", |_, _| false),
        ("table([x, x], [| 0, 1 | 2, 2 |])", |x, _| x == 2),
    ];
    let home = Home::new();
    for (constraint, holds) in cases {
        let model = format!(
            "include \"globals.mzn\"; var -3..3: x; var -3..3: y; constraint {constraint};"
        );
        let found = solutions(&home.all_solutions("csp", &model).unwrap().join("----------\n"));

        let mut expected = Vec::new();
        for x in -3..=3 {
            for y in -3..=3 {
                if holds(x, y) {
                    expected.push([x, y]);
                }
            }
        }
        assert_eq!(sorted(found), expected, "{constraint}");
    }
}

/// A first answer comes at once, and its proof never.
const PIGEONS: &str = "array [1..30] of var 1..40: x; var 1..40: most :: add_to_output;
    constraint forall(i in 1..30)(x[i] <= most /\\ forall(j in 1..i - 1)(x[i] != x[j]));
    solve :: int_search(x, input_order, indomain_min) minimize most;";
const UNPROVEN_BEST: &str = "most = 30;\n----------\n";

#[test]
#[ignore = "needs MiniZinc"]
fn learning_ends_searches_that_depth_first_search_does_not() {
    let machines = "include \"globals.mzn\";
        array[1..3, 1..3] of int: hours = [|22, 31, 32|16, 20, 10|13, 16, 23|];
        array[1..3] of var 0..300: start; array[1..3] of var 0..40: took;
        array[1..3, 1..3] of var opt 0..300: on; var 0..300: finish;
        constraint forall(t in 1..3)(alternative(start[t], took[t], on[t, ..], hours[t, ..]));
        constraint forall(m in 1..3)(disjunctive(on[.., m], hours[.., m]));
        constraint forall(t in 1..3)(start[t] + took[t] <= finish);
        solve minimize finish; output [show(finish)];";
    let tank = "include \"globals.mzn\";
        array[1..8] of int: change = [6, 6, 6, -4, -4, -4, -4, -2]; array[1..8] of var 0..100: at;
        constraint all_different(at);
        constraint forall(i in 1..8)(sum(j in 1..8)(change[j] * (at[j] <= at[i])) in 0..7);";
    let home = Home::new();
    let printed = |model| finish(home.minizinc("csp", model).args(["-t", "60000"])).out;
    assert_eq!(printed(machines), "22\n----------\n==========\n");
    assert_eq!(printed(tank), "=====UNSATISFIABLE=====\n");
}

#[test]
#[ignore = "needs MiniZinc"]
fn a_time_limit_leaves_the_best_solution() {
    let home = Home::new();
    assert_eq!(UNPROVEN_BEST, &finish(home.minizinc("csp", PIGEONS).args(["-t", "3000"])).out);
}

#[test]
#[ignore = "needs MiniZinc"]
fn an_interrupt_leaves_the_best_solution() {
    let home = Home::new();
    let mut command = home.minizinc("csp", PIGEONS);
    command.arg("--verbose-solving").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap());
    read_up_to("solution by", &mut log);
    // MiniZinc misses a signal that comes while it is passing a line on, so this may take two.
    while child.try_wait().unwrap().is_none() {
        signal("INT", &child);
        std::thread::sleep(Duration::from_secs(2));
    }
    assert_eq!(
        UNPROVEN_BEST,
        &String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(),
    );
}

#[test]
#[ignore = "needs MiniZinc"]
fn a_tree_has_the_models_own_words() {
    let home = Home::new();
    let model = "array [1..2] of var 1..3: x; var 1..2: pick; constraint x[pick] > 1;
                 solve maximize 2 * x[1] - x[2]; output [show(pick)];";
    assert_eq!(finish(home.minizinc("csp", model).args(["--tree", "tree.json"])).status, 0);
    let tree = fs::read_to_string(home.folder.path().join("tree.json")).unwrap();
    for words in ["Maximise the objective over pick", "x[2]", "objective"] {
        assert!(tree.contains(&format!("\"{words}\"")), "{words} in {tree}");
    }
}

const FOUR_QUEENS: &str = "array [1..4] of var 1..4: q; constraint forall(i, j in 1..4 where i < j)
    (q[i] != q[j] /\\ q[i] + i != q[j] + j /\\ q[i] - i != q[j] - j);";

#[test]
#[ignore = "needs MiniZinc"]
fn the_search_flags_reach_the_solver() {
    let home = Home::new();
    let run = |flags: &str| finish(home.minizinc("csp", FOUR_QUEENS).args(flags.split(' ')));
    let Finished { status, out, errors } =
        run("--propagation fc --traversal depth-first --var input --value max --restarts never \
         --learning never --seed 1 --tree tree.json");
    assert_eq!((status, out.as_str()), (0, "q = [3, 1, 4, 2];\n----------\n"), "{errors}");
    let tree = fs::read(home.folder.path().join("tree.json")).unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&tree).unwrap()["decisions"], 8);

    let Finished { status, errors, .. } = run("--propagation fc --learning always");
    assert!(status != 0 && errors.contains("needs full propagation"), "{errors}");
}

#[test]
#[ignore = "needs MiniZinc"]
fn a_comparison_comes_through_as_comments() {
    let home = Home::new();
    let comments = |flags: &str| {
        let Finished { status, out, errors } =
            finish(home.minizinc("csp", FOUR_QUEENS).args(flags.split(' ')));
        assert_eq!(status, 0, "{errors}");
        Vec::from_iter(out.lines().filter_map(|line| line.strip_prefix("% "))).join("\n")
    };
    assert!(comments("--compare").contains("forward checking  input"));
    assert!(comments("--compare=table --var mrv").contains("first-fail"));
    let plot = comments("--compare=svg");
    assert!(plot.starts_with("<svg") && plot.ends_with("</svg>"), "{plot}");

    let rows = comments("--compare=json --propagation fc,mac --seeds 3");
    let rows: serde_json::Value = serde_json::from_str(&rows).unwrap();
    assert_eq!(rows[1]["runs"][2]["seed"], 2);
}

#[test]
#[ignore = "needs MiniZinc"]
fn a_warm_start_may_have_fewer_values_than_variables() {
    let model = "array [1..3] of var 1..5: x; solve :: warm_start(x, [4, 2]) satisfy;";
    let Finished { out, errors, .. } = finish(&mut Home::new().minizinc("csp", model));
    assert_eq!((out.as_str(), errors.as_str()), ("x = [4, 2, 1];\n----------\n", ""));
}

#[test]
#[ignore = "needs MiniZinc"]
fn floats_are_refused_by_name() {
    let home = Home::new();
    let model = "array [1..3] of var 0.0..1.0: f; constraint max(f) < sum(f);";
    let Finished { status, errors, .. } = finish(&mut home.minizinc("csp", model));
    assert!(status != 0 && errors.contains("float variables are not supported"), "{errors}");
}

#[test]
#[ignore = "needs MiniZinc"]
fn a_roster_gets_column_generation_however_it_is_spelled() {
    let home = Home::new();
    let ward = [include_str!("../minizinc/roster.mzn"), include_str!("../minizinc/roster.dzn")];
    // Each two choices meet in some spelling.
    let ways_of_runs = ["Windows", "Implications", "Automaton", "WorkOrRestAutomaton"];
    for (first, runs) in ways_of_runs.iter().enumerate() {
        for (second, counts) in ["Sums", "Count", "Cardinality"].iter().enumerate() {
            let penalties = ["Maximum", "Slack", "SlackAtLeast"][(first + second) % 3];
            let spelling = format!("runs = {runs}; counts = {counts}; penalties = {penalties};");
            let mut command = home.minizinc("csp", &(ward.concat() + &spelling));
            let flatzinc = finish(command.args(["-c", "--output-fzn-to-stdout"])).out;
            assert!(does_column_generation_improve(&flatzinc), "{spelling}");
        }
    }
}
