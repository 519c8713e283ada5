//! Refuses a flag that would have no effect, beside another flag or on the model at hand.

use csp_core::{Learning, Model};
use csp_flatzinc::{Options, Search};
use csp_tree::Recorder;

use crate::arguments::Arguments;
use crate::refusal::Refusal;

/// Checks what needs no model, so that a mistake does not wait for a large one to load.
pub(crate) fn check_flags(arguments: &Arguments) -> Result<(), Refusal> {
    if arguments.tree_nodes.is_some() && arguments.tree.is_none() {
        return Err(Refusal::of_flags("--tree-nodes needs --tree"));
    }
    let options = arguments.options();
    if arguments.comparing.compare.is_none() {
        check_single_search(arguments)?;
    } else if options.free_search {
        return Err(Refusal::of_flags(
            "-f cannot go with --compare, where each row has orders of its own",
        ));
    }
    check_settings(arguments, &options)
}

fn check_single_search(arguments: &Arguments) -> Result<(), Refusal> {
    if arguments.comparing.seeds.is_some() {
        return Err(Refusal::of_flags("--seeds needs --compare"));
    }
    for (flag, length) in arguments.search.list_lengths() {
        if length > 1 {
            return Err(Refusal::of_flags(format!("several values of {flag} need --compare")));
        }
    }
    Ok(())
}

/// Asks csp-core about each search that the flags name.
fn check_settings(arguments: &Arguments, options: &Options) -> Result<(), Refusal> {
    let empty = Model::new().solver().expect("an empty model has no mistake");
    let mut solver = empty.learning(options.learning).threads(options.threads);
    if let Some(restarts) = options.restarts {
        solver = solver.restarts(restarts);
    }
    if arguments.tree.is_some() {
        let (observed, _) = Recorder::attach(solver, 0);
        solver = observed;
    }

    for strength in or_default(&arguments.search.propagation) {
        for traversal in or_default(&arguments.search.traversal) {
            let row = solver.clone().propagation(strength).traversal(traversal);
            row.check_settings().map_err(Refusal::of_flags)?;
        }
    }
    Ok(())
}

fn or_default<T: Clone + Default>(given: &[T]) -> Vec<T> {
    if given.is_empty() { vec![T::default()] } else { given.to_vec() }
}

/// Checks the flags against the model that has been loaded.
pub(crate) fn check_model(arguments: &Arguments, search: &Search) -> Result<(), Refusal> {
    let options = arguments.options();
    let objectives = search.objective_count();
    let has_gap = options.gap_limit > 0.0;
    let compares = arguments.comparing.compare.is_some();
    let wants_several =
        options.all_solutions || options.solution_limit.is_some_and(|limit| limit > 1);
    let counts = compares && objectives == 0 && wants_several;

    let cause = if has_gap && objectives == 0 {
        "--gap needs an objective, and this model has none"
    } else if has_gap && !search.is_bounded() {
        "--gap needs bounds for every variable, since no bound on the objective is proved without them"
    } else if objectives > 1 && compares {
        "--compare takes one objective, and `goal_hierarchy` gives this model several"
    } else if objectives > 1 && arguments.tree.is_some() {
        "--tree records the search for one objective, and `goal_hierarchy` gives this model several"
    } else if counts && options.learning == Learning::InTurns {
        "--learning in-turns has no part in a count, which --compare makes with -a or -n; use always"
    } else {
        return Ok(());
    };
    Err(Refusal::of_flags(cause))
}
