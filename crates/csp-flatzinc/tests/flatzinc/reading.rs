//! Valid files, however they are laid out or saved.

use csp_flatzinc::Program;

use crate::{EVERY_FORM, QUEENS, run, run_all, solutions, sorted};

const QUEENS_SOLVED: &str = "column = array1d(1..4, [2, 4, 1, 3]);\n----------\n\
                             column = array1d(1..4, [3, 1, 4, 2]);\n----------\n==========\n";

#[test]
fn every_form_is_read_and_printed() {
    let expected = "\
groups = array1d(1..3, [1..2, 1..0, {1,3,5}]);
x = 3;
alias = 3;
fixed = -8;
flag = true;
'quoted name' = true;
unlisted = array1d(0..1, [16, 9]);
grid = array2d(1..2, 0..1, [3, 4, 9, -8]);
flags = array1d(1..2, [true, false]);
empty = array1d(1..0, []);
----------
==========
";
    assert_eq!(run_all(EVERY_FORM), expected);
    assert_eq!(Program::parse(EVERY_FORM).unwrap().warnings(), []);
}

#[test]
fn layout_does_not_matter() {
    let variants = [
        QUEENS.to_owned(),
        QUEENS.replace('\n', "\r\n"),
        QUEENS.replace('\n', "\r"),
        QUEENS.replace(";\n", ";"),
        QUEENS.replace(";\n", "; % a remark, naïve; with \"quotes\n\n"),
        QUEENS.replace('(', "\n(/* ) \n */\t").replace("::", "\n::\n"),
        QUEENS.replace(' ', "\t"),
        QUEENS.replace(' ', "\u{A0}"),
        QUEENS.replace(",d]", ",d,]"),
        format!("\u{FEFF}{}", QUEENS.trim_end()),
        format!("{QUEENS}% no line end"),
        format!("{QUEENS}\u{1A}"),
    ];
    for text in variants {
        assert_eq!(run_all(&text), QUEENS_SOLVED, "{text}");
    }
}

#[test]
fn encoding_does_not_matter() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved: Vec<u8> = format!("\u{FEFF}{QUEENS}").encode_utf16().flat_map(bytes).collect();
        assert_eq!(run_all(&saved), QUEENS_SOLVED);
        let unmarked = Program::parse(&saved[2..]).unwrap_err();
        assert!(unmarked.message().contains("UTF-16 with no byte-order mark"), "{unmarked}");
    }
    assert_eq!(run_all([b"% caf\xE9\n", QUEENS.as_bytes()].concat()), QUEENS_SOLVED);
}

#[test]
fn a_model_with_nothing_has_one_solution() {
    assert_eq!(run_all("solve satisfy;"), "----------\n==========\n");
    assert_eq!(run("solve minimize 3;"), "----------\n==========\n");
}

#[test]
fn an_impossible_declaration_is_unsatisfiable() {
    let declarations = [
        "var 1..0: x :: output_var;",
        "var {}: x; var int: y;",
        "var 1..3: x :: output_var = 4;",
        "var 1..3: x; var 5..6: y :: output_var = x;",
        "var 1..3: x; array [1..2] of var 4..5: a :: output_array([1..2]) = [4, x];",
        "var bool: b :: output_var; var 2..3: x; constraint bool2int(b, x); constraint bool_or(b, b);",
    ];
    for declaration in declarations {
        let printed = run(format!("{declaration} solve satisfy;"));
        assert_eq!(printed, "=====UNSATISFIABLE=====\n", "{declaration}");
    }
}

#[test]
fn the_ends_of_64_bits_are_ordinary_values() {
    let min = i64::MIN;
    let max = i64::MAX;
    let text = format!(
        "var {min}..{}: x :: output_var; var {}..{max}: y :: output_var;
         var {min}..{max}: z :: output_var;
         constraint int_plus(x, y, -1); constraint int_plus(y, 1, z); solve satisfy;",
        min + 2,
        max - 2,
    );
    let expected = [[min + 1, max - 1, max], [min + 2, max - 2, max - 1]];
    assert_eq!(sorted(solutions(&run_all(text))), expected);
}

#[test]
fn powers_are_exact_and_prune_wide_domains() {
    let solve = |x: &str, y: &str, z: &str| {
        sorted(solutions(&run_all(format!(
            "var {x}: x :: output_var; var {y}: y :: output_var; var {z}: z :: output_var;
             constraint int_pow(x, y, z); solve satisfy;"
        ))))
    };
    let wide = "-1000000000000..1000000000000";
    let min = i64::MIN;
    assert_eq!(solve(wide, "{3}", "-28..-26"), [[-3, 3, -27]]);
    assert_eq!(solve("{2}", wide, "1000..2000"), [[2, 10, 1024]]);
    assert_eq!(solve("{-2, 2}", "63..64", &format!("{min}..{}", i64::MAX)), [[-2, 63, min]]);
    assert_eq!(solve("-1..2", "{-3}", wide), [[-1, -3, -1], [1, -3, 1], [2, -3, 0]]);
}

#[test]
fn a_long_chain_of_views_needs_no_deep_stack() {
    let length = 100_000;
    let mut text = String::new();
    for link in 0..length {
        text += &format!("var 0..{length}: x{link};");
    }
    for link in (1..length).rev() {
        text += &format!("constraint int_plus(x{}, 1, x{link});", link - 1);
    }
    text += &format!("var int: last :: output_var = x{}; solve satisfy;", length - 1);
    assert_eq!(sorted(solutions(&run_all(text))), [[length - 1], [length]]);
}

#[test]
fn an_unknown_annotation_is_one_warning() {
    let text = "var 1..2: x :: output_var :: shiny(1, [\"a\", {2}], 0.5);\n\
                constraint int_ne(x, 1) :: shiny :: ctx_pos;\n\
                solve :: int_search([x], impact, indomain_min, lds(3)) :: relax_and_reconstruct([x], 5) satisfy;";
    let program = Program::parse(text).unwrap();
    let warnings: Vec<String> = program.warnings().iter().map(ToString::to_string).collect();
    let expected =
        [("1:30", "shiny"), ("3:26", "impact"), ("3:48", "lds"), ("3:59", "relax_and_reconstruct")]
            .map(|(at, name)| {
                format!("{at}: the annotation `{name}` is not supported, and is ignored")
            });
    assert_eq!(warnings, expected);
    assert_eq!(solutions(&run(text)), [[2]]);
}

#[test]
fn an_unknown_annotation_may_hold_any_value() {
    let text = r#"array [1..1] of string: words = ["a;"]; set of float: part = 1.0..2.0;
        array [1..2] of set of float: parts = [{0.5}, 1..0]; set of bool: truths = {true};
        var 1..2: x :: output_var :: odd(-infinity..1.0 union 2.0..3.0, 1e-07, "a\"b)", <>, words,
                                          {true}, undeclared, [(1, {1.5})]);
        solve satisfy;"#;
    assert_eq!(Program::parse(text).unwrap().warnings().len(), 1);
    assert_eq!(sorted(solutions(&run_all(text))), [[1], [2]]);
}

#[test]
fn impossible_restarts_are_a_warning() {
    let annotations = "restart_luby(0) restart_constant(-5) restart_linear(0) restart_geometric(0.9,100) \
                       restart_geometric(2.0,0) restart_geometric(infinity,1)";
    for annotation in annotations.split_whitespace() {
        let text = format!("var 1..2: x :: output_var; solve :: {annotation} satisfy;");
        let program = Program::parse(&text).unwrap();
        assert!(program.warnings()[0].message().ends_with("must be at least 1"), "{annotation}");
        assert_eq!(sorted(solutions(&run_all(text))), [[1], [2]]);
    }
}

#[test]
fn an_empty_array_may_be_of_any_type() {
    for item in ["set of int", "set of 1..3", "float", "0.5..1.5", "bool"] {
        let text =
            format!("array [1..0] of var {item}: s :: output_array([1..0]) = []; solve satisfy;");
        assert_eq!(run_all(text), "s = array1d(1..0, []);\n----------\n==========\n");
    }
}

#[test]
fn sets_may_be_infinite_and_joined() {
    let members = |set: &str| {
        let text =
            format!("var -3..3: x :: output_var; constraint set_in(x, {set}); solve satisfy;");
        sorted(solutions(&run_all(text)).concat())
    };
    assert_eq!(members("1..infinity"), [1, 2, 3]);
    assert_eq!(members("-infinity..-2 union {} union {0} union 3..+infinity"), [-3, -2, 0, 3]);
    assert_eq!(members("{2, -1} union 1..2 union 9..4000000000"), [-1, 1, 2]);
}

#[test]
fn a_product_may_leave_64_bits_where_its_result_cannot() {
    let solve = |x: &str, other: &str, z: &str| {
        let printed = run_all(format!(
            "var {x}: x :: output_var; var {x}: y; var {z}: z;
             constraint int_times(x, {other}, z); solve satisfy;"
        ));
        sorted(solutions(&printed).concat())
    };
    let wide = "-9000000000000..9000000000000";
    let max = i64::MAX;
    assert_eq!(solve(wide, "y", "{9}"), [-9, -3, -1, 1, 3, 9]);
    assert_eq!(solve(wide, "x", "24..36"), [-6, -5, 5, 6]);
    assert_eq!(solve(wide, "4000000000000", "0..9000000000000"), [0, 1, 2]);
    assert_eq!(solve("4000000000..4000000002", "y", &format!("0..{max}")), [0; 0]);
    assert_eq!(solve("3037000499..3037000502", "x", &format!("0..{max}")), [3_037_000_499]);
}

#[test]
fn introduced_names_differ_by_every_character() {
    let names = ["7_", "07_", "7", "0_", "00_", "99999999999_", "70000_"]
        .map(|suffix| format!("X_INTRODUCED_{suffix}"));
    let mut declared = String::new();
    for (name, value) in names.iter().zip(1..) {
        declared += &format!("var {value}..{value}: {name};");
    }

    let list =
        format!("array [1..7] of var int: all :: output_array([1..7]) = [{}];", names.join(","));
    assert!(run(format!("{declared}{list} solve satisfy;")).contains("[1, 2, 3, 4, 5, 6, 7]"));
    for name in &names {
        assert!(Program::parse(format!("{declared} var 1..2: {name}; solve satisfy;")).is_err());
    }
}
