//! Bad files, each refused with its place and its cause.

use csp_flatzinc::{Diagnostic, Options, Program};

use crate::{EVERY_FORM, KNAPSACK, options};

fn refusal(source: impl AsRef<[u8]>) -> Diagnostic {
    Program::parse(source).and_then(|program| program.compile(&Options::default())).unwrap_err()
}

/// Each item comes after two declarations, and `^` marks where its error must point.
fn assert_refused(cases: &[(&str, &str)]) {
    for (item, cause) in cases {
        let text =
            format!("var 1..3: x;\r\nvar bool: b;\n{}\nsolve satisfy;", item.replace('^', ""));
        let error = refusal(text);
        let column = item.chars().position(|character| character == '^').unwrap() + 1;
        assert!(error.message().contains(cause), "{item}: {error}");
        assert_eq!((error.line(), error.column() as usize), (3, column), "{item}: {error}");
    }
}

#[test]
fn syntax_errors() {
    assert_refused(&[
        ("var 1..3 ^y;", "expected `:`, found `y`"),
        ("constraint int_eq(x ^1);", "expected `,` or `)`, found `1`"),
        ("constraint int_eq(x, 1) ^constraint", "expected `;`, found `constraint`"),
        ("/* é ∀ */ constraint int_eq(x, ^−1);", "the character `−`"),
        ("^\u{0}", "the character `\\u{0}`"),
        ("var 1..3: y :: doc_comment(^\"open);", "quote is never closed"),
        ("^/* open", "comment is never closed"),
        ("int: n = ^12ab;", "`12ab` is not a number"),
        ("int: n = ^0x;", "`0x` is not a number"),
        ("^include \"globals.mzn\";", "minizinc --solver csp"),
        ("solve satisfy; ^solve satisfy;", "second `solve`"),
        ("solve ^minimise x;", "expected `satisfy`, `minimize` or `maximize`"),
    ]);
}

#[test]
fn unknown_and_repeated_names() {
    assert_refused(&[
        ("constraint int_eq(x, ^y);", "unknown identifier `y`"),
        ("constraint ^int_equal(x, 1);", "unknown constraint `int_equal`"),
        ("solve :: int_search([x, ^y], first_fail, indomain) satisfy;", "unknown identifier `y`"),
        ("var bool: ^x;", "`x` is declared twice"),
        ("var bool: ^true;", "cannot be a name"),
        ("int: ^n;", "has no value"),
    ]);
}

#[test]
fn wrong_types_and_shapes() {
    assert_refused(&[
        (
            "constraint int_eq(x, ^b);",
            "argument 2 of `int_eq` must be `var int`, but is `var bool`",
        ),
        (
            "constraint int_lin_eq(^[x], [x], 1);",
            "must be `array of int`, but is `array of var int`",
        ),
        ("constraint int_eq_reif(x, 1, ^x);", "argument 3 of `int_eq_reif` must be `var bool`"),
        ("constraint set_in(x, ^[1]);", "must be `set of int`"),
        ("constraint ^int_eq(x);", "takes 2 arguments, but is given 1"),
        ("constraint ^bool_xor(b, b, b, b);", "takes 2 or 3 arguments, but is given 4"),
        ("constraint ^int_lin_eq([1, -1, 1], [x, x], 0);", "unequal lengths, 3 and 2"),
        ("constraint ^csp_table([x, x], [1, 2, 3]);", "3 values, which do not make rows of 2"),
        ("constraint ^array_int_maximum(x, []);", "empty array"),
        ("constraint array_bool_xor([b, ^x]);", "mixes `bool` with `var int`"),
        ("constraint array_bool_xor([^[b]]);", "cannot hold an array"),
        ("constraint int_eq(^x[1], 1);", "`x` is not an array"),
        ("array [1..1] of int: a = [5]; int: n = a[^0];", "the index 0 is outside 1..1"),
        ("array [^0..1] of int: a = [1, 2];", "must start at 1"),
        ("int: n = ^x;", "declared as `int`, but is given `var int`"),
        ("array [1..1] of var int: ^a :: output_var = [x];", "takes `output_array"),
        ("array [1..1] of var int: ^a :: output_array([1..2]) = [x];", "has room for 2"),
        ("solve minimize ^1..2;", "the objective must be `var int`"),
        ("solve :: ^int_search([x]) satisfy;", "takes variables, a variable order and"),
        ("solve :: restart_luby(^x) satisfy;", "must be an integer"),
        ("solve :: odd(1, [2) ^;", "expected `)`"),
    ]);
}

#[test]
fn floats_and_set_variables() {
    assert_refused(&[
        ("^var float: f;", "float variables are not supported"),
        ("^var 0.0..1.5: f;", "float variables are not supported"),
        ("array [1..1] of ^var float: f = [0.5];", "float variables are not supported"),
        ("constraint ^float_eq(1.0, 1.0);", "floats are not supported"),
        ("constraint int_eq(x, ^1.0);", "but is `float`"),
        ("^var set of 1..3: s;", "set variables"),
    ]);
}

#[test]
fn whatever_is_too_large() {
    let nested = format!("solve :: seq_search({}^{}", "[".repeat(100), "[".repeat(1_000_000));
    assert_refused(&[
        ("int: n = ^9223372036854775808;", "`9223372036854775808` is too large"),
        ("var ^-9223372036854775809..0: y;", "too large"),
        (&format!("int: n = ^{};", "9".repeat(100_000)), "999...` is too large"),
        ("array [1..4000000000000] of int: a = ^[1];", "4000000000000 items, but has 1"),
        ("array [1..4000000000000] of var bool: ^a;", "may have 1000000 in all"),
        ("array [1..0] of int: ^a :: output_array([1..4294967296, 1..4294967296]) = [];", "room"),
        (&nested, "nested more than 100 deep"),
    ]);
}

#[test]
fn an_overflow_points_at_its_constraint() {
    let max = i64::MAX;
    let name = ":: mzn_constraint_name(\"#1: big\")";
    let text = format!(
        "var 0..{max}: x; var 0..{max}: y; var 0..{max}: z; var 0..{max}: same;
         constraint int_eq(x, same); constraint int_ne(x, y);
         constraint int_lin_le([{max}, -{max}, {}], [x, y, z], 1) {name};
         solve satisfy;",
        max - 1
    );
    for names in [false, true] {
        let error =
            Program::parse(&text).unwrap().compile(&options(|options| options.names = names));
        assert!(error.unwrap_err().to_string().starts_with("3:21: this constraint's arithmetic"));
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for text in [EVERY_FORM, KNAPSACK] {
        for length in 0..text.trim_end().len() {
            let error = refusal(&text[..length]);
            assert!(error.line() as usize <= text[..length].lines().count() + 1);
            if text[..length].ends_with([',', ';', '(']) && length > text.find('\n').unwrap() {
                assert!(error.message().ends_with("is it cut off?"), "{error}");
            }
        }
    }
    assert_eq!(refusal("").to_string(), "1:1: the file is empty: it has no `solve` item");
}
