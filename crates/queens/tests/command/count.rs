use serde_json::{Value, json};

use crate::{run, run_on, spellings};

fn report(arguments: &str) -> Value {
    serde_json::from_str(&run(&format!("count {arguments} --json")).answer()).unwrap()
}

#[test]
fn the_count_and_nothing_else() {
    for (arguments, count) in [
        ("0", 1),
        ("1", 1),
        ("3", 0),
        ("8", 92),
        ("count 8", 92),
        ("count 8 --unique", 12),
        ("count 8 --unique --engine csp --threads 3", 12),
        ("count 0 --engine csp", 1),
        ("count 9 --simd PORTABLE --threads 1 --time-limit 10m", 352),
        ("count 8 --place 3,1 --place 4,3", 2),
        ("count 8 --place 3;1 --place (4,3) --engine csp", 2),
        ("count 8 --block 0,0", 88),
        ("count 8 --propagation backtracking --value max", 92),
    ] {
        assert_eq!(run(arguments).answer(), format!("{count}\n"), "{arguments}");
    }
}

#[test]
fn n_comes_from_standard_input() {
    for input in spellings(" 8\n") {
        assert_eq!(run_on("", input).answer(), "92\n");
    }
}

#[test]
fn a_board_file_reads_however_it_was_saved() {
    for text in [
        ". Q . . .\n. . . . .\n. . . . .\nx . . . .\n. . . . .\n",
        "01000\n00000\n00000\nx0000\n00000\n",
    ] {
        for input in spellings(text) {
            assert_eq!(run_on("count --board -", input).answer(), "1\n");
        }
    }
}

#[test]
fn an_empty_cell_is_a_free_square() {
    let text = ",,,Q,,,,\n".to_string() + &",,,,,,,\n".repeat(7);
    let others = [
        text.replace(',', "\t"),
        text.replace(',', "\"\",").replace("\"\",Q", ",Q").replace("Q\"\"", "Q"),
        text.replace("Q,", "1.0,0"),
        format!("0,1,2,3,4,5,6,7\n{text}"),
    ];
    for input in spellings(&text).into_iter().chain(others.map(String::into_bytes)) {
        assert_eq!(run_on("count --board -", input).answer(), "18\n");
    }
    assert_eq!(run_on("count --board -", ",,,\n".repeat(4)).answer(), "2\n");
}

#[test]
fn empty_cells_around_a_whole_board_are_a_margin() {
    let rows = |before, after| format!("{before}0,0,0,0{after}\n").repeat(4);
    for text in [rows("", ","), rows("", "") + ",,,\n", format!(",,,,\n{}", rows(",", ""))] {
        assert_eq!(run_on("count --board -", &text).answer(), "2\n", "{text}");
    }
}

#[test]
fn a_board_file_combines_with_flags() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, ".Q...\n.....\n.....\n.....\n.....\n").unwrap();
    let board = format!("--board {}", file.path().display());
    assert_eq!(run(&format!("count 5 {board}")).answer(), "2\n");
    assert_eq!(run(&format!("list {board} --block 1,3 --format columns")).answer(), "1 4 2 0 3\n");
}

#[test]
fn json_has_the_figures_of_its_engine() {
    let bits = report("8");
    assert_eq!(
        [&bits["n"], &bits["count"], &bits["complete"]],
        [&json!(8), &json!(92), &json!(true)]
    );
    assert!(bits["seconds"].is_f64() && bits["engine"] == "bits" && bits["decisions"].is_null());

    let csp = report("8 --propagation backtracking --var input");
    assert_eq!(
        [&csp["engine"], &csp["decisions"], &csp["failures"]],
        [&json!("csp"), &json!(15_720), &json!(13_664)]
    );
    assert_eq!(report("8 --propagation forward --var input --threads 4")["decisions"], 1_724);
}

#[test]
fn a_crowded_board_is_searched_unless_it_is_sharded() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let blocks: String = (0..16 * 16)
        .filter(|_| rng.u8(..100) < 50)
        .map(|at| format!(" --block {},{}", at / 16, at % 16))
        .collect();
    let searched = report(&format!("16{blocks}"));
    let sharded = report(&format!("16{blocks} --shard 1/1"));
    assert_eq!([&searched["engine"], &sharded["engine"]], ["csp", "bits"]);
    assert!(searched["count"] == sharded["part"] && searched["count"] != 0, "{searched}");
    assert_eq!(report("16 --block 3,4")["engine"], "bits");
}

#[test]
fn statistics_go_to_standard_error() {
    let run = run("count 8 --stats --propagation forward --var input");
    assert_eq!((run.status, run.out.as_str()), (0, "92\n"));
    assert!(run.err.lines().any(|line| line == "decisions: 1724"), "{run:?}");
}

#[test]
fn a_board_that_does_not_suit_bits_is_searched() {
    for size in [24, 40] {
        let columns = run(&format!("solve {size} --format columns")).answer();
        let open = |queen: &str| -> String {
            (0..size)
                .map(|column| if queen == column.to_string() { '.' } else { 'x' })
                .chain(['\n'])
                .collect()
        };
        let board: String = columns.split_whitespace().map(open).collect();
        let answer = run_on("count --board - --json", board).answer();
        assert!(
            answer.contains(r#""count":1,"#) && answer.contains(r#""engine":"csp""#),
            "{answer}"
        );
    }
}

#[test]
fn help_and_version_are_answers() {
    assert!(run("--help").answer().contains("Examples:"));
    assert!(run("--version").answer().starts_with("queens "));
}
