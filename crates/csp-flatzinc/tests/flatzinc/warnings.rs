//! An annotation that is not followed gets a warning, whether the file or a flag is the cause.

use crate::command::{Finished, on_file};

/// What the command says on standard error.
fn warnings(constraint: &str, annotations: &str, flags: &str) -> String {
    let text = format!(
        "array [1..3] of var 1..3: x; constraint {constraint}; solve {annotations} satisfy;"
    );
    let flags = Vec::from_iter(flags.split_whitespace());
    let Finished { status, errors, .. } = on_file("model.fzn", &text, &flags);
    assert_eq!(status, 0, "{errors}");
    errors
}

const DIFFERENT: &str = "csp_all_different(x)";
const SEARCH: &str = ":: int_search(x, input_order, indomain_min)";
const RESTARTS: &str = ":: restart_luby(5)";
const HINT: &str = ":: warm_start(x, [3, 1])";

#[test]
fn each_annotation_that_is_not_followed_gets_one_warning() {
    let cases = [
        (DIFFERENT, SEARCH, "--var mrv", "--var overrules"),
        (DIFFERENT, SEARCH, "--value max", "--value overrules"),
        (DIFFERENT, SEARCH, "--var mrv --value max", "--var and --value overrule"),
        (DIFFERENT, SEARCH, "-f --propagation fc", "-f ignores the search annotation"),
        (DIFFERENT, SEARCH, "-f -a", "since it lists solutions"),
        (DIFFERENT, RESTARTS, "--restarts never", "--restarts overrules"),
        (DIFFERENT, RESTARTS, "--traversal lds", "--traversal overrules"),
        (DIFFERENT, RESTARTS, "--compare --traversal dfs,lds", "--traversal overrules"),
        (DIFFERENT, RESTARTS, "-f", "-f overrules"),
        (DIFFERENT, ":: restart_luby(5) :: restart_none", "", "`restart_none` comes after them"),
        (DIFFERENT, ":: warm_start(x, [1, 2, 3, 4])", "", "more values than variables"),
        (DIFFERENT, ":: warm_start(x, x)", "", "`warm_start` is not supported"),
        (DIFFERENT, ":: max_goal(x[1])", "", "`max_goal` is not supported"),
        ("csp_all_different(x) :: domain", "", "--propagation fc", "--propagation overrules"),
        ("csp_circuit(x, 1) :: bounds", "", "", "`csp_circuit` has one strength"),
        ("int_times(x[1], x[2], x[3]) :: domain", "", "", "`int_times` has one strength"),
    ];
    for (constraint, annotations, flags, expected) in cases {
        let errors = warnings(constraint, annotations, flags);
        assert!(errors.lines().count() == 1 && errors.contains(expected), "{expected}: {errors}");
    }
}

#[test]
fn an_annotation_that_is_followed_gets_none() {
    let cases = [
        (DIFFERENT, SEARCH, "--propagation fc --traversal cbj"),
        (DIFFERENT, SEARCH, "-f"),
        (DIFFERENT, RESTARTS, "--restarts luby:5"),
        (DIFFERENT, RESTARTS, "--var mrv"),
        (DIFFERENT, ":: restart_none", "--traversal lds"),
        (DIFFERENT, HINT, "--learning always --tree tree.txt"),
        ("int_lin_eq([1, 1, 1], x, 5) :: domain", "", ""),
    ];
    for (constraint, annotations, flags) in cases {
        assert_eq!(warnings(constraint, annotations, flags), "", "{annotations} {flags}");
    }
}
