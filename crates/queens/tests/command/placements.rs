use std::collections::BTreeSet;

use crate::{run, run_on};

#[test]
fn each_text_format() {
    for (flag, text) in [
        ("", ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"),
        ("--format columns", "1 3 0 2\n"),
        ("--format matrix", "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n"),
        ("--format json", "{\"n\":4,\"columns\":[1,3,0,2]}\n"),
    ] {
        assert_eq!(run(&format!("solve 4 {flag}")).answer(), text);
    }
}

#[test]
fn boards_are_drawn_up_to_forty() {
    assert_eq!(run("solve 40").answer().lines().count(), 40);
    assert_eq!(run("solve 41").answer().lines().count(), 1);
}

#[test]
fn check_reads_back_what_solve_prints() {
    for size in [1, 4, 11, 100] {
        for format in ["board", "columns", "matrix", "json"] {
            let placement = run(&format!("solve {size} --format {format}")).answer();
            assert_eq!(
                run_on("check", placement).answer(),
                format!("valid: a solution for N={size}\n")
            );
        }
    }
}

#[test]
fn a_picture_has_each_queen_of_each_board() {
    let picture = run("solve 4 --format svg").answer();
    assert!(picture.starts_with("<svg ") && picture.ends_with("</svg>\n"));
    for (row, column) in [1, 3, 0, 2].into_iter().enumerate() {
        assert!(picture.contains(&format!(r#"x="{column}" y="{row}""#)));
    }
    let sheet = run("list 8 --unique --format svg").answer();
    assert_eq!((sheet.matches("<svg ").count(), sheet.matches("<use ").count()), (1, 12 * 8));
    run("list 11 --format svg").assert_refused("at most 1000 boards");
}

#[test]
fn lists() {
    assert_eq!(run("list 4 --format matrix").answer().split("\n\n").count(), 2);
    for (flags, lines) in [
        ("", 92),
        ("--unique", 12),
        ("--unique --value max", 12),
        ("--unique --value middle", 12),
        ("--limit 5", 5),
        ("--limit 0", 0),
        ("--unique --limit 7", 7),
        ("--limit 99999999999999999999999", 92),
    ] {
        let listed = run(&format!("list 8 --format columns {flags}")).answer();
        assert_eq!(
            (listed.lines().count(), BTreeSet::from_iter(listed.lines()).len()),
            (lines, lines)
        );
    }
    assert!(run("list 8 --format columns --var input").answer().lines().is_sorted());
}

#[test]
fn asking_for_statistics_leaves_a_list_as_it_is() {
    for flags in [
        "9",
        "9 --format matrix --var input",
        "11 --format json --place 4,2 --block 0,5",
        "10 --format columns --unique",
        "9 --format columns --seed 3",
        "9 --format columns --seed 3 --var first-fail",
        "9 --format columns --value max --block 0,8",
        "9 --format columns --traversal lds",
        "32 --format columns --limit 200",
    ] {
        let with_statistics = run(&format!("list {flags} --stats"));
        assert!(with_statistics.err.contains("decisions: "), "{flags}");
        assert_eq!(run(&format!("list {flags}")).answer(), with_statistics.out, "{flags}");
    }
}

#[test]
fn a_large_board_soon_lists_unique_placements() {
    for flags in ["100", "30 --value max", "30 --seed 1", "30 --var input --value middle"] {
        let listed = run(&format!("list {flags} --unique --limit 3 --format json --time-limit 1m"));
        assert_eq!(listed.answer().lines().count(), 3);
    }
    assert_eq!(run("list 13 --unique --format json").answer().lines().count(), 9233);
}

#[test]
fn the_value_order_decides_what_comes_first() {
    for (order, first) in
        [("min", "0 2 4 1 3\n"), ("max", "4 2 0 3 1\n"), ("middle", "2 0 3 1 4\n")]
    {
        assert_eq!(
            run(&format!("solve 5 --format columns --var input --value {order}")).answer(),
            first
        );
    }
}

#[test]
fn no_placement_is_status_one() {
    for arguments in
        ["solve 3", "list 2", "list 3 --format svg", "solve 4 --place 0,0", "solve 1 --block 0,0"]
    {
        let run = run(arguments);
        assert_eq!((run.status, run.out.as_str(), run.err.as_str()), (1, "", "no solution\n"));
    }
}

#[test]
fn the_board_of_no_squares_has_one_placement() {
    let json = run("solve 0 --format json").answer();
    assert_eq!(json, "{\"n\":0,\"columns\":[]}\n");
    assert_eq!(run_on("check", json).status, 0);
    assert_eq!(run("solve 0").answer(), "");
    assert!(run("solve 0 --format svg").answer().contains("0-Queens"));
}
