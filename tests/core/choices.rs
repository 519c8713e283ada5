//! Choices in the constraints that also take numbers. They are compared by their options.

use csp_core::*;

use crate::count;

fn pets() -> (Model, [Choice<&'static str>; 2]) {
    let mut model = Model::new();
    let both = [model.choice("hers", ["cat", "dog"]), model.choice("his", ["fish", "dog", "cat"])];
    (model, both)
}

#[track_caller]
fn solutions(constraint: impl Fn(&[Choice<&'static str>; 2]) -> Constraint) -> Vec<String> {
    let (mut model, both) = pets();
    model.require(constraint(&both));
    let solutions = model.solver().unwrap().solutions();
    let mut found = Vec::from_iter(solutions.map(|solution| solution.values(&both).join(" ")));
    found.sort();
    assert_eq!(count(&model), found.len() as u64);
    found
}

#[test]
fn lists_of_options_need_not_be_alike() {
    assert_eq!(solutions(|both| !all_different(both)), ["cat cat", "dog dog"]);
    assert_eq!(solutions(|both| table(both, [["fish", "cat"], ["cat", "fish"]])), ["cat fish"]);
    assert_eq!(solutions(|both| !table_forbidding(both, [["dog", "cat"]])), ["dog cat"]);
    assert_eq!(solutions(|[a, b]| predicate([a, b], |[a, b]| b < a)), ["dog cat"]);
    assert_eq!(
        solutions(|[a, b]| predicate((b, 4, a), |(b, n, a)| b.len() == n as usize && a == "dog")),
        ["dog fish"]
    );
    assert_eq!(solutions(|[a, b]| a.is("cat") & b.is_in(["cat", "fish"])), ["cat cat", "cat fish"]);
    assert_eq!(solutions(|both| element(both, 1).equals(&both[0])), ["cat cat", "dog dog"]);
    assert_eq!(
        solutions(|both| element(both, both[0].is("dog")).is_in(["dog", "fish"])),
        ["dog dog", "dog fish"]
    );
    assert_eq!(
        solutions(|both| element(both, 1).map(|pet| pet.len() as i64).equals(4)),
        ["cat fish", "dog fish"]
    );
    assert_eq!(solutions(|both| element(both, 2).satisfies(|_| true)), [""; 0]);
}

#[test]
fn a_choice_of_integers_is_an_index_by_its_value() {
    let mut model = Model::new();
    let size = model.choice("size", [2_usize, 0]);
    model.require(element([10, 20, 30], &size).equals(30));
    assert_eq!(model.solver().unwrap().solve().into_result().unwrap().value(&size), 2);
}

#[test]
fn a_mistyped_option_is_an_error() {
    let (model, both) = pets();
    for constraint in
        [table(&both, [["cat", "dgo"]]), both[0].is_in(["cat", "dgo"]), element(&both, 0).is("dgo")]
    {
        let error = model.solver().unwrap().assuming([constraint]).unwrap_err();
        assert!(matches!(error, ModelError::UnknownOption { .. }));
        assert!(error.to_string().contains("dgo"));
    }
}
