//! The ways to look for placements: methods, orders, restarts, seeds and threads.

use std::collections::BTreeSet;

use csp_core::heuristics::{NamedValueOrder, NamedVariableOrder};

use crate::{run, run_on};

/// Returns the method that was used.
#[track_caller]
fn assert_solved(size: usize, flags: &str) -> String {
    let run = run(&format!("solve {size} --stats --time-limit 1m {flags}"));
    assert_eq!(
        run_on("check", &run.out).out,
        format!("valid: a solution for N={size}\n"),
        "{run:?}"
    );
    run.err.lines().find_map(|line| line.strip_prefix("method: ")).unwrap().into()
}

#[test]
fn every_order_of_the_library_has_a_flag() {
    let variable_flags = NamedVariableOrder::all().map(|order| format!("--var {order}"));
    let value_flags = NamedValueOrder::all().map(|order| format!("--value {order}"));
    let help = run("solve --help").answer();
    for flag in variable_flags.chain(value_flags) {
        let (_, order) = flag.split_once(' ').unwrap();
        assert!(help.contains(&format!("- {order}:")), "{flag}");
        assert_eq!(run(&format!("count 8 {flag} --restarts luby:1")).answer(), "92\n");
        let unique = run(&format!("list 8 --unique --format columns {flag}")).answer();
        assert_eq!(unique.lines().count(), 12, "{flag}");
    }
}

#[test]
fn threads_list_every_placement_once() {
    let listed = |flags| run(&format!("list 9 --format columns {flags}")).answer();
    let alone = listed("");
    let shared = listed("--threads 3 --restarts geometric:1 --seed 5");
    assert_eq!(shared.lines().count(), 352);
    assert_eq!(BTreeSet::from_iter(alone.lines()), BTreeSet::from_iter(shared.lines()));
    assert_eq!(listed("--threads 3 --limit 10").lines().count(), 10);
    assert_solved(30, "--threads 3");
}

#[test]
fn a_seed_chooses_the_placement() {
    for method in ["search", "local"] {
        let solve = |seed| run(&format!("solve 20 --method {method} --seed {seed}")).answer();
        assert_eq!(solve(u64::MAX), solve(u64::MAX));
        assert_eq!(BTreeSet::from([1, 2, 3].map(solve)).len(), 3);
    }
}

#[test]
fn the_method_suits_the_board_unless_a_flag_says() {
    for (size, flags, method) in [
        (40, "", "search"),
        (41, "", "local"),
        (41, "--value middle", "search"),
        (8, "--method local", "local"),
        (150, "--method search", "search"),
        (100_000, "--place 7,7 --block 9,9", "local"),
    ] {
        assert_eq!(assert_solved(size, flags), method);
    }
}

#[test]
fn the_usual_search_stalls_on_no_size() {
    for size in 4..=120 {
        let run = run(&format!("solve {size} --method search --stats --time-limit 1m"));
        let failures = run.err.lines().find_map(|line| line.strip_prefix("failures: ")).unwrap();
        assert!(run.status == 0 && failures.parse::<u64>().unwrap() < 2000, "{run:?}");
    }
}

#[test]
fn local_search_keeps_to_the_board() {
    for size in [60, 2001] {
        let blocks: String = (1..size - 1).map(|column| format!(" --block 2,{column}")).collect();
        let columns = run(&format!("solve {size} --method local --place 0,0{blocks}")).answer();
        let columns: Vec<usize> = columns.split_whitespace().flat_map(str::parse).collect();
        assert_eq!([columns[0], columns[2]], [0, size - 1]);
    }
}

#[test]
fn a_partly_filled_board_gets_a_sure_answer() {
    // The given queen attacks the one square that is left in the next row.
    let blocks: String = (1..60).map(|column| format!(" --block 1,{column}")).collect();
    let hopeless = format!("solve 60 --place 0,1{blocks}");
    let wholly_blocked: String = (0..2001).map(|row| format!(" --block {row},5")).collect();
    for arguments in [hopeless.clone(), format!("solve 2001{wholly_blocked}")] {
        let run = run(&arguments);
        assert_eq!((run.status, &*run.out, &*run.err), (1, "", "no solution\n"));
    }
    for arguments in [format!("{hopeless} --method local"), "solve 3 --method local".into()] {
        let run = run(&arguments);
        assert!(run.status == 3 && run.out.is_empty() && run.err.contains("gave up"), "{run:?}");
    }
    assert!(run("solve 3 --method local --time-limit 5ms").err.contains("time limit"));
}

#[test]
fn completions_know_the_commands_and_the_orders() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&format!("completions {shell}")).answer();
        assert!(["merge", "checkpoint", "dom-wdeg"].iter().all(|word| script.contains(word)));
    }
}

#[test]
fn the_learner_counts_lists_and_solves() {
    assert_eq!(run("count 8 --learning always --var vsids").answer(), "92\n");
    assert_eq!(run("list 7 --learning always --format columns").answer().lines().count(), 40);
    assert_solved(30, "--learning always");
    run("solve 8 --learning always --propagation forward").assert_refused("needs full propagation");
    run("solve 8 --learning often").assert_refused("always");
}

#[test]
fn every_traversal_counts_alike() {
    for traversal in ["depth-first", "backjumping", "discrepancy"] {
        for strength in ["bt", "fc", "mac"] {
            let flags = format!("--traversal {traversal} --propagation {strength}");
            assert_eq!(run(&format!("count 7 {flags}")).answer(), "40\n");
            assert_solved(8, &flags);
        }
    }
    assert!(run("tree 6 --traversal cbj --propagation bt").answer().contains("jumps back to"));
    run("solve 8 --traversal lds --restarts luby:5").assert_refused("--restarts needs");
}

#[test]
fn no_flag_is_dropped_in_silence() {
    for (command, cause) in [
        ("list 8 --traversal cbj --threads 2", "--threads needs the depth-first traversal"),
        ("count 8 --traversal lds --threads 2", "--threads needs the depth-first traversal"),
        ("solve 8 --traversal cbj --learning never", "--traversal backjumping needs"),
        ("solve 8 --traversal lds --learning always", "--learning always needs"),
        ("solve 8 --traversal cbj --learning in-turns", "--learning in-turns needs"),
        ("count 8 --learning in-turns", "never made in turns"),
        ("compare 8 --traversal cbj,lds --restarts luby:5", "--restarts needs"),
        ("solve 5000 --threads 2", "2000"),
    ] {
        run(command).assert_refused(cause);
    }
    assert!(run("count 8 --traversal cbj --json").answer().contains(r#""threads":1"#));
    assert_eq!(run("count 9 --learning always --threads 3").answer(), "352\n");
    assert!(run("count 8 --traversal cbj --threads 2 --shard 1/1").answer().ends_with("92\n"));
    assert!(run("solve 50 --threads 2 --stats").err.contains("method: search"));
    assert_solved(50, "--traversal cbj");
}
