//! How the command ends at a time limit, a signal or a closed pipe.

use std::fs;
use std::io::{BufReader, Read};
use std::process::Child;

use tempfile::{Builder, NamedTempFile};

#[cfg(unix)]
use crate::command::signal;
use crate::command::{read_up_to, start, start_on};
use crate::too_hard;

const ENDLESS: &str = "var 0..999999999999: x :: output_var; solve satisfy;";

#[test]
fn a_solution_is_shown_while_the_search_goes_on() {
    let mut child = start_on(&too_hard(), &["-i"]);
    let shown = read_up_to("----------", &mut BufReader::new(child.stdout.take().unwrap()));
    let was_running = child.try_wait().unwrap().is_none();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!((shown.as_str(), was_running), ("most = 30;\n----------\n", true));
}

#[test]
#[cfg(unix)]
fn an_interrupted_optimisation_prints_its_best() {
    for name in ["INT", "TERM"] {
        let mut child = start_on(&too_hard(), &["-v"]);
        read_up_to("best        30", &mut BufReader::new(child.stderr.as_mut().unwrap()));
        signal(name, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), "most = 30;\n----------\n");
        assert!(output.status.success());
    }
}

#[test]
fn the_time_limit_holds_while_loading() {
    let mut child = start(&["-t", "30"]);
    let _input_that_never_ends = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "=====UNKNOWN=====\n");
    assert!(output.status.success());
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut child = start_on(ENDLESS, &["-a"]);
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

/// A file for a tree, and the flags that ask for it.
fn with_tree<'a>(file: &'a NamedTempFile, flags: &[&'a str]) -> Vec<&'a str> {
    [&["--tree", file.path().to_str().unwrap(), "--tree-nodes", "10000000"], flags].concat()
}

/// The last line of the tree, once the program has ended well.
fn last_line(child: Child, file: &NamedTempFile) -> String {
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read_to_string(file).unwrap().lines().last().unwrap().into()
}

#[test]
fn a_tree_is_written_after_a_stop_while_loading() {
    let file = Builder::new().suffix(".txt").tempfile().unwrap();
    let mut child = start(&with_tree(&file, &["-t", "30"]));
    let _input_that_never_ends = child.stdin.take();
    assert_eq!(last_line(child, &file), "The search stopped early: the time limit was reached.");
}

#[test]
fn a_tree_is_finished_after_the_pipe_closes() {
    let file = Builder::new().suffix(".txt").tempfile().unwrap();
    let mut child = start_on(ENDLESS, &with_tree(&file, &["-a"]));
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(last_line(child, &file), "The search stopped early: the search was cancelled.");
}

#[test]
#[cfg(unix)]
fn a_tree_is_finished_however_many_signals_come() {
    let file = Builder::new().suffix(".txt").tempfile().unwrap();
    let mut child = start_on(ENDLESS, &with_tree(&file, &["-a"]));
    child.stdout.as_mut().unwrap().read_exact(&mut vec![0; 1 << 20]).unwrap();
    for name in ["INT", "TERM", "INT"] {
        signal(name, &child);
    }
    assert_eq!(last_line(child, &file), "The search stopped early: the search was cancelled.");
}

#[test]
#[cfg(unix)]
fn a_signal_ends_it_though_nothing_reads_its_output() {
    let file = Builder::new().suffix(".txt").tempfile().unwrap();
    let wide = "array [1..1000000] of int: wide :: output_array([1..1000000]) = [";
    let text = format!("{wide}{}]; {ENDLESS}", "0,".repeat(1_000_000));
    let mut child = start_on(&text, &with_tree(&file, &["-a"]));
    let mut unread = child.stdout.take().unwrap();
    unread.read_exact(&mut [0; 10]).unwrap();
    signal("TERM", &child);
    let errors = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert_eq!(errors, "error: cannot write the solutions: nothing reads them\n");
    assert!(fs::read_to_string(&file).unwrap().ends_with("the search was cancelled.\n"));
}
