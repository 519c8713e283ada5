//! Each gets status 2, and one line that names the cause.

use crate::{run, run_on};

#[test]
fn a_bad_n_wherever_it_is_given() {
    for (n, cause) in [
        ("abc", "N must be a whole number"),
        ("8.5", "N must be a whole number"),
        ("8,5", "N must be just one whole number"),
        ("-1", "N cannot be negative"),
        ("4000001", "above the limit of 4000000"),
        ("99999999999999999999999", "above the limit of 4000000"),
    ] {
        for command in ["", "count", "solve", "list", "compare"] {
            run(&format!("{command} {n}")).assert_refused(cause);
        }
        run_on("", n).assert_refused(cause);
    }
    run_on("", " \r\n").assert_refused("the input is empty");
    run_on("", "8\n9\n").assert_refused("'8\\n9'");
}

#[test]
fn bad_flags() {
    for (arguments, cause) in [
        ("28", "N=28 is above the bits engine's limit of 27"),
        ("count 28 --engine bits --block 0,0", "limit of 27"),
        ("count", "N is missing"),
        ("count 8 --place 8,0", "(8,0) is off the 8x8 board"),
        ("solve 8 --block 0,9", "(0,9) is off the 8x8 board"),
        ("count 8 --place -1,0", "the row cannot be negative"),
        ("count 8 --place 0,99999999999999999999", "the column is off every board"),
        ("count 8 --place 3", "a row and a column"),
        ("count 8 --place 1,1 --place 4,4", "(1,1) and (4,4) attack each other along a diagonal"),
        ("count 8 --place 1,1 --block 1,1", "(1,1) both has a queen and is blocked"),
        ("count 8 --unique --place 0,0", "--unique needs an empty board"),
        ("list 8 --unique --block 0,0", "--unique needs an empty board"),
        ("count 8 --engine bits --var input", "--var is for the csp engine"),
        ("count 8 --engine csp --simd portable", "cannot be used with --simd"),
        ("count 8 --threads 0", "from 1 to 1024"),
        ("count 8 --time-limit soon", "a length of time"),
        ("count 8 --time-limit -1", "a length of time"),
        ("count 8 --var best", "choose from input, first-fail"),
        ("count 8 --uniq", "--unique"),
        ("8 --unique", "give N alone, or start with a command"),
        ("cuont 8", "count, solve, list, check, tree, compare, merge"),
        ("list 2001", "above the limit of 2000 for a search"),
        ("count 2001", "above the limit of 2000 for a search"),
        ("compare 2001", "above the limit of 2000 for a search"),
        ("solve 1000000 --method search", "above the limit of 2000 for a search"),
        ("solve 2001 --var input", "above the limit of 2000 for a search"),
        ("solve 2001 --format board", "a grid is limited to N=2000"),
        ("solve 8 --method local --value min", "--value is for a tree search"),
        ("solve 8 --method local --threads 2", "--threads is for a tree search"),
        ("solve 8 --restarts often", "is not a schedule of restarts"),
        ("solve 8 --seed -1", "a seed is a whole number"),
        ("count 8 --engine bits --seed 1", "--seed is for the csp engine"),
        ("count 8 --shard 0/4", "numbered from 1"),
        ("count 8 --shard 5/4", "from 1 to K"),
        ("count 8 --shard -1/4", "a shard is I/K"),
        ("count 8 --shard 1/1000001", "from 1 to 1000000"),
        ("count 8 --save-every 1s", "--checkpoint"),
        ("count 8 --checkpoint no/file --save-every 0", "at least 1ms"),
        ("merge", "<FILE>"),
        ("completions dos", "bash"),
        ("list 8 --limit -1", "the limit cannot be negative"),
        ("check no/such/file", "cannot read no/such/file"),
        ("count --board .", "cannot read ."),
    ] {
        run(arguments).assert_refused(cause);
    }
}

#[test]
fn bad_grids() {
    for (text, cause) in [
        ("", "the input is empty"),
        ("...\n\n..\n...", "ragged: line 3 has 2 squares, but line 1 has 3"),
        ("...\n...", "not square: it is 2 high and 3 wide"),
        (",,,Q\n", "1 high and 4 wide (each cell is a square, even an empty one"),
        (",Q,\n,,\n,,\n,,\n", "4 high and 3 wide"),
        ("Q,,\n,\n,,\n", "ragged: line 2 has 2 squares"),
        (" Q  \n    \n    \n    \n", "write free squares as . or 0"),
        ("Q\0\n\0", "UTF-16 with no byte-order mark"),
        ("[0 1 0 0; 0 0 0 1; 1 0 0 0; 0 0 1 0]", "a whole matrix in one row"),
        ("[1,3,,0,2]", "bad JSON"),
        ("..\n.k", "line 2: 'k' is not a square"),
        ("..\n.\x1b", "'\\u{1b}' is not a square"),
        ("..\n#.", "line 2: '#' is not a square"),
        ("[[0,10],[0,0,0],[0,0,0]]", "row 0: '10' stands where the others are single squares"),
        ("[[0,1],[0]]", "ragged: row 1 has 1 squares"),
        ("[[0,2],[0,0]]", "row 0: '2' is not a square"),
        ("[1,3,0", "bad JSON"),
        ("{\"rows\":[0]}", "no list called \"columns\""),
        ("{\"n\":5,\"columns\":[1,3,0,2]}", "\"n\" is '5', but there are 4 rows"),
        ("<svg/>", "a picture cannot be read back"),
        (&".".repeat(2001), "above the limit of 2000 rows and columns"),
        (&"[".repeat(100_000), "bad JSON"),
    ] {
        run_on("check", text).assert_refused(cause);
        run_on("count --board -", text).assert_refused(cause);
    }
    run_on("count 3 --board -", "..\n..").assert_refused("the board is 2x2, but N is 3");
    run_on("solve --board -", "Q.\nQ.").assert_refused("(0,0) and (1,0) attack each other");
    run_on("check", vec![b' '; 33 << 20]).assert_refused("above the limit of 32 MB");
}

#[test]
fn bad_columns() {
    for (text, cause) in [
        ("2 4 1 3", "(1,4) is off the 4x4 board (rows and columns count from 0)"),
        ("1 -3 0 2", "row 1 has '-3', but a column cannot be negative"),
        ("[1,3,0.5,2]", "row 2 has '0.5', but a column must be a whole number"),
        ("1\n3\n0\n2\n#N/A", "row 4 has '#N/A'"),
        ("1,3,,0,2", "row 2 has an empty cell"),
        ("1,0;3,0;0,0;2,0", "both commas and semicolons"),
        ("1 3 zero 2", "row 2 has 'zero'"),
    ] {
        run_on("check", text).assert_refused(cause);
    }
}
