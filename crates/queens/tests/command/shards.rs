//! `--shard` and `queens merge`.

use serde_json::{Value, json};

use crate::checkpoints::Folder;
use crate::run;

/// Counts each shard into `NAME-I.json`, and returns the sum of the parts that were printed.
fn count_all(folder: &Folder, name: &str, flags: &str, shards: u32) -> u64 {
    let part = |number| {
        let shard = format!("{number}/{shards}");
        let arguments = format!("count {flags} --shard {shard} --checkpoint {name}-{number}.json");
        let answer = folder.run(&arguments).answer();
        let part = answer.strip_prefix(&format!("shard {shard}, a part of the count: ")).unwrap();
        part.trim().parse::<u64>().unwrap()
    };
    (1..=shards).map(part).sum()
}

#[test]
fn the_parts_add_up_for_both_engines() {
    for (board, shards, total) in [
        ("0", 2, 1),
        ("1", 3, 1),
        ("3", 2, 0),
        ("8", 1, 92),
        ("11", 7, 2680),
        ("12", 4, 14_200),
        ("8 --place 3,1 --place 4,3", 3, 2),
        ("8 --block 0,0", 5, 88),
        ("2 --block 0,0 --block 0,1", 2, 0),
    ] {
        for engine in ["bits", "csp"] {
            let folder = Folder::new();
            assert_eq!(
                count_all(&folder, "a", &format!("{board} --engine {engine}"), shards),
                total
            );
            assert_eq!(folder.run("merge .").answer(), format!("{total}\n"), "{board} {engine}");
        }
    }
}

#[test]
fn a_part_does_not_depend_on_how_it_is_counted() {
    for ways in [
        ["", "--threads 1", "--simd portable --threads 3"],
        ["--engine csp", "--propagation forward --threads 3", "--var dom-wdeg --value random"],
    ] {
        let parts = ways.map(|way| run(&format!("count 11 --shard 2/3 {way}")).answer());
        assert!(parts.iter().all(|part| *part == parts[0]), "{parts:?}");
    }
}

#[test]
fn a_part_is_never_called_a_count() {
    let json: Value = serde_json::from_str(&run("count 8 --shard 1/1 --json").answer()).unwrap();
    assert_eq!(
        [&json["shard"], &json["part"], &json["count"]],
        [&json!("1/1"), &json!(92), &json!(null)]
    );
    let stopped = run("count 22 --shard 2/3 --time-limit 0");
    assert_eq!(
        (stopped.status, &*stopped.out),
        (3, "shard 2/3, a part of the count: at least 0\n")
    );
}

#[test]
fn a_total_may_be_up_to_symmetry() {
    let folder = Folder::new();
    assert_eq!(count_all(&folder, "all", "10", 2), count_all(&folder, "unique", "10 --unique", 2));
    assert_eq!(folder.run("merge unique-2.json unique-1.json").answer(), "92\n");
    assert_eq!(
        folder.run("merge all-1.json all-2.json --unique --json").answer().trim(),
        r#"{"n":10,"count":92,"complete":true,"unique":true,"engine":"bits","shards":2}"#
    );
    count_all(&folder, "filled", "10 --block 0,0", 1);
    folder.run("merge filled-1.json --unique").assert_refused("--unique needs an empty board");
}

#[test]
fn a_merge_names_the_shards_at_fault() {
    let folder = Folder::new();
    count_all(&folder, "a", "12", 4);
    count_all(&folder, "n", "11", 4);
    count_all(&folder, "csp", "12 --engine csp", 4);
    count_all(&folder, "k", "12", 7);
    count_all(&folder, "filled", "12 --place 5,5", 4);
    folder.run("count 12 --shard 3/4 --checkpoint cut.json --time-limit 0");
    std::fs::create_dir(folder.path("empty")).unwrap();
    for (names, cause) in [
        ("a-1", "of 4 shards, missing: 2-4"),
        ("a-1 a-2 cut a-4", "of 4 shards, unfinished: 3"),
        ("a-1 a-2 a-3 a-4 a-2", "of 4 shards, given twice: 2"),
        ("a-1 a-1 cut", "missing: 2,4; unfinished: 3; given twice: 1"),
        ("a-1 a-2 a-3 n-4", "n-4.json is shard 4/4 of another problem (N=11, not N=12)"),
        ("a-1 filled-2 a-3 a-4", "filled-2.json is shard 2/4 of another problem"),
        ("a-1 a-2 csp-3 a-4", "csp-3.json is shard 3/4 of another division of the work"),
        ("a-1 k-1 k-2 k-3 k-4 k-5 k-6 k-7", "(K=7, not K=4); and 2 more"),
        ("a-1 lost", "cannot read lost.json"),
    ] {
        let files: String = names.split(' ').map(|name| format!(" {name}.json")).collect();
        folder.run(&format!("merge{files}")).assert_refused(cause);
    }
    folder.run("merge empty").assert_refused("empty has no .json file");
}
