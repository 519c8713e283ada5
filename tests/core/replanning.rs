//! A solution of one model, as the starting point for a model that is built again.

use csp_core::*;
use fastrand::Rng;

use crate::{proved, queens};

/// A solution as format 1 stores it. Every release must open this file, so it never changes.
const FORMAT_1: &str = include_str!("solution-format-1.json");

fn first_solution(solver: &Solver) -> Solution {
    solver.solve().into_result().unwrap()
}

fn stored_and_loaded(solution: &Solution) -> Solution {
    serde_json::from_str(&serde_json::to_string(solution).unwrap()).unwrap()
}

/// The model that `FORMAT_1` is the one solution of.
fn model_of_the_sample() -> Model {
    let mut model = Model::new();
    model.int("start", [-4]);
    model.int("start", [(1_i64 << 53) + 1]);
    let on_call = model.choices("on call", 3, ["Ann", "Bo", "Cy"]);
    let works = model.bool_grid("works", 2, 3);
    let deputy = model.choice("deputy", ["Ann", "Bo", "Cy"]);
    model.require(table(&on_call, [["Cy", "Ann", "Bo"]]) & deputy.is("Bo"));
    model.require(table(&works, [[1, 0, 0, 0, 1, 1]]));
    model
}

#[test]
fn format_1_opens_and_is_what_is_written() {
    let solution = first_solution(&model_of_the_sample().solver().unwrap());
    let loaded: Solution = serde_json::from_str(FORMAT_1).unwrap();
    assert_eq!(loaded, solution);
    assert_eq!(loaded.to_string(), solution.to_string());

    let sample: serde_json::Value = serde_json::from_str(FORMAT_1).unwrap();
    assert_eq!(serde_json::to_value(&solution).unwrap(), sample);
    assert_eq!(serde_json::to_value(&loaded).unwrap(), sample);
}

#[test]
fn a_newer_format_and_a_damaged_file_are_refused_with_the_cause() {
    let refusal = |text: &str| serde_json::from_str::<Solution>(text).unwrap_err().to_string();
    let newer = refusal(r#"{"format": 2, "variables": "of another form"}"#);
    assert!(newer.starts_with("the solution has format 2, which needs a newer release"), "{newer}");

    for (right, wrong, cause) in [
        ("\"format\": 1,", "", "missing field `format`"),
        ("[2, 0, 1]", "[2, 0]", "`on call` has 2 values, but its shape needs 3"),
        ("[2, 0, 1]", "[3, 0, 1]", "`on call` has the value 3, outside 0..3"),
        ("0, 1, 1]", "0, 1, -1]", "`works` has the value -1, outside 0..2"),
        ("[2, 3]", "[2, 3, 1]", "`works` has the shape [2, 3, 1]"),
        ("\"choice\": 0", "\"choice\": 1", "`on call` needs list 1 of the options"),
    ] {
        let message = refusal(&FORMAT_1.replace(right, wrong));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_nearest_solution_of_a_larger_or_smaller_board_agrees_with_brute_force() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let (old_model, old_column) = queens(7);
        let all = Vec::from_iter(old_model.solver().unwrap().solutions());
        let earlier = &all[rng.usize(..all.len())];
        let earlier_values = earlier.values(&old_column);

        let (model, column) = queens(rng.usize(6..=8));
        let changes = |solution: &Solution| {
            let pairs = solution.values(&column).into_iter().zip(&earlier_values);
            pairs.filter(|(now, then)| now != *then).count()
        };
        let solver = model.solver().unwrap();
        let fewest = solver.solutions().map(|solution| changes(&solution)).min().unwrap();
        for earlier in [earlier, &stored_and_loaded(earlier)] {
            let nearest = proved(solver.nearest_to(earlier, &column).unwrap());
            assert_eq!(changes(&nearest), fewest);
            assert_eq!(nearest.value(model.changes_from(earlier, &column)), fewest as i64);
        }
    }
}

#[test]
fn a_hint_follows_names_cells_and_options() {
    let earlier: Solution = serde_json::from_str(FORMAT_1).unwrap();
    let mut model = Model::new();
    let newcomer = model.int("newcomer", 0..9);
    let works = model.bool_grid("works", 3, 2);
    let on_call = model.choices("on call", 4, ["Di", "Cy", "Bo", "Ann"]);
    let starts = [0; 3].map(|_| model.int("start", -9..=i64::MAX));

    let hinted = first_solution(&model.solver().unwrap().hint_from(&earlier));
    assert_eq!(hinted.values(&starts[..2]), [-4, (1 << 53) + 1]);
    assert_eq!(hinted.values(&on_call[..3]), ["Cy", "Ann", "Bo"]);
    assert_eq!(hinted.values(works.iter().take(4)), [true, false, false, true]);
    assert_eq!(hinted.value(model.changes_from(&earlier, model.variables())), 0);

    let unmatched = [newcomer, starts[2], on_call[3].index(), works[(2, 0)].into(), 7.into()];
    let always_0 = model.changes_from(&earlier, unmatched);
    assert_eq!(proved(model.solver().unwrap().maximize(&always_0).unwrap()).value(&always_0), 0);
}

#[test]
fn a_value_or_an_option_that_is_gone_is_a_change() {
    let earlier: Solution = serde_json::from_str(FORMAT_1).unwrap();
    let mut model = Model::new();
    let start = model.int("start", 0..3);
    let on_call = model.choices("on call", 3, ["Bo", "Ann"]);
    let vars = [5 - start, on_call[0].index(), on_call[1].index() + 1, on_call[2].index()];

    let nearest = proved(model.solver().unwrap().nearest_to(&earlier, vars).unwrap());
    assert_eq!(nearest.value(model.changes_from(&earlier, vars)), 2);
    assert_eq!(nearest.values(&on_call[1..]), ["Ann", "Bo"]);
}

#[test]
fn a_solution_with_no_name_in_common_changes_nothing() {
    let earlier: Solution = serde_json::from_str(FORMAT_1).unwrap();
    let (model, _) = queens(6);
    let solver = model.solver().unwrap();
    assert_eq!(solver.clone().hint_from(&earlier).count().exact(), Some(4));

    let (_, foreign) = queens(6);
    let error = solver.nearest_to(&earlier, &foreign).unwrap_err();
    assert!(matches!(error, ModelError::ForeignVariable { .. }));
}

#[test]
fn routes_carry_over_when_stops_and_vehicles_are_added() {
    let mut model = Model::new();
    let vans = model.vehicles("van", 2, 3);
    model.require(
        vans.next(3).equals(1) & vans.vehicle(3).is(Some(1)) & vans.vehicle(2).is(Some(0)),
    );
    let earlier = stored_and_loaded(&first_solution(&model.solver().unwrap()));

    let mut model = Model::new();
    let vans = model.vehicles("van", 3, 4);
    let nearest = proved(model.solver().unwrap().nearest_to(&earlier, model.variables()).unwrap());
    assert_eq!(nearest.value(&vans)[..2], [vec![2], vec![3, 1]]);
}
