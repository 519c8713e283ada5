//! Time limits, signals, and outputs that fail.

use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::{Run, finish, run, start};

#[test]
fn a_time_limit_never_leaves_a_bare_count() {
    for flags in ["", "--unique", "--engine csp", "--engine csp --unique --threads 1"] {
        let run = run(&format!("count 22 --time-limit 30ms {flags}"));
        assert!(run.status == 3 && run.out.starts_with("at least "), "{run:?}");
        assert_eq!(run.err, "stopped: the time limit was reached\n");
    }
    let run = run("count 22 --time-limit 0.03 --json");
    assert!(run.status == 3 && run.out.contains(r#""complete":false"#), "{run:?}");
}

#[test]
fn a_stopped_search_is_not_called_unsolvable() {
    for arguments in ["solve 60 --propagation backtracking", "list 22"] {
        let run = run(&format!("{arguments} --time-limit 30ms"));
        assert!(run.status == 3 && run.err.starts_with("stopped"), "{}", run.err);
    }
}

/// The input stays open, so only the limit or a signal can end the command.
fn finish_while_reading(mut child: Child) -> Run {
    let _open = child.stdin.take();
    finish(child)
}

#[test]
fn a_time_limit_holds_while_reading() {
    for (command, out) in [("count", "at least 0\n"), ("solve", ""), ("list", ""), ("tree", "")] {
        let run = finish_while_reading(start(&format!("{command} --board - --time-limit 30ms")));
        let expected = (3, out, "stopped: the time limit was reached\n");
        assert_eq!((run.status, &*run.out, &*run.err), expected);
    }
}

#[test]
fn a_time_limit_holds_while_the_largest_model_is_built() {
    let run = run("solve 4000000 --time-limit 1ms --stats");
    assert!(run.status == 3 && run.out.is_empty(), "{}", run.err);
    assert!(run.err.ends_with("moves: 0\nstopped: the time limit was reached\n"), "{}", run.err);
}

#[test]
fn a_closed_pipe_ends_a_list_quietly() {
    let mut child = start("list 22 --format columns");
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first.split(' ').count(), 22);
    finish(child).answer();
}

#[cfg(target_os = "linux")]
pub(crate) mod on_linux {
    use std::process::{Command, Stdio};

    use super::*;
    use crate::await_that;

    /// Waits until the command catches SIGINT (2) and SIGTERM (15), then sends one.
    pub(crate) fn signal(child: &Child, name: &str) {
        let is_ready = || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
            u64::from_str_radix(caught.trim(), 16).unwrap() & 0x4002 == 0x4002
        };
        await_that(is_ready);
        let kill = format!("kill -{name} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[test]
    fn a_signal_never_leaves_a_bare_count() {
        for (arguments, name) in [("22", "INT"), ("22", "TERM"), ("count 22 --engine csp", "INT")] {
            let child = start(arguments);
            signal(&child, name);
            let run = finish(child);
            assert!(run.status == 3 && run.out.starts_with("at least "), "{run:?}");
            assert_eq!(run.err, "stopped by a signal\n");
        }
    }

    #[test]
    fn a_signal_stops_every_command_before_its_search_begins() {
        let readers = ["count", "solve", "list", "tree", "compare"]
            .map(|command| format!("{command} --board -"));
        for arguments in
            readers.iter().map(String::as_str).chain(["", "check", "merge -", "solve 4000000"])
        {
            let child = start(arguments);
            signal(&child, "INT");
            let run = finish_while_reading(child);
            assert_eq!((run.status, &*run.err), (3, "stopped by a signal\n"), "{arguments}");
        }
    }

    #[test]
    fn a_signal_ends_a_list_that_nobody_is_reading() {
        // One board is larger than the pipe, so the command is still writing it after the first line.
        let mut child = start("list 300 --format matrix");
        let mut reader = BufReader::new(child.stdout.take().unwrap());
        reader.read_line(&mut String::new()).unwrap();
        signal(&child, "INT");
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }

    #[test]
    fn a_full_disk_is_an_error() {
        for command in ["count 8", "solve 8", "solve 50", "list 8", "compare 4", "completions zsh"]
        {
            let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
            let mut queens = Command::new(env!("CARGO_BIN_EXE_queens"));
            let child = queens.args(command.split(' ')).stdout(full).stderr(Stdio::piped()).spawn();
            finish(child.unwrap()).assert_refused("cannot write the output");
        }
    }
}
