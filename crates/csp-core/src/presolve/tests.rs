//! Each pass alone, and all together, against brute force. `CASES=20000` tries that many models.

use super::{PASSES, Pass, Premises, narrowing, presolve};
use crate::flat::FlatModel;
use crate::flat::evaluate::FlatAssignment;
use crate::flatten::Flattener;
use crate::model::globals::{Graph, Task, circuit, disjunctive};
use crate::model::{Constraint, Expr, Model, all, element, max, min, sum, weighted_sum};
use crate::propagation::budget::Budget;
use crate::random::Rng;
use crate::store::IntVar;

const VARIABLES: usize = 5;

fn comparison(vars: &[IntVar], rng: &mut Rng) -> Constraint {
    let factor = rng.i64(1..3);
    let total = weighted_sum(vars.iter().map(|_| factor * rng.i64(-2..=4)), vars);
    let limit = rng.i64(-2..9);
    match rng.u8(..4) {
        0 => total.equals(limit),
        1 => total.not_equals(limit),
        _ => total.at_most(limit),
    }
}

/// Nearly all pairs of the variables.
fn on_pairs(
    vars: &[IntVar],
    rng: &mut Rng,
    rule: &dyn Fn(IntVar, IntVar, &mut Rng) -> Constraint,
) -> Constraint {
    let mut parts = Vec::new();
    for (later, &other) in vars.iter().enumerate() {
        for &one in &vars[..later] {
            if !rng.one_in(30) {
                parts.push(rule(one, other, rng));
            }
        }
    }
    all(parts)
}

/// Three stops, each with a potential. A stop that is its own successor leads to the depot.
fn routes_by_arcs(vars: &[IntVar], rng: &mut Rng) -> Constraint {
    let next = [vars[3] % 3, vars[4] % 3, (vars[3] + vars[4]) % 3];
    let arcs = next.map(|next| [0, 1, 2].map(|to| next.equals(to)));
    let mut rules = Vec::new();
    for stop in 0..3 {
        let others = [(stop + 1) % 3, (stop + 2) % 3];
        let [one, other] = others.map(|from| arcs[from][stop].clone());
        let is_first = !&one & !&other;
        rules.push(sum([one, other, is_first]).equals(1));
        rules.push(sum(&arcs[stop]).equals(1));
        for to in others {
            rules.push(arcs[stop][to].implies((vars[stop] + rng.i64(1..3)).at_most(vars[to])));
        }
    }
    all(rules)
}

/// Three triangles in a row, with a loop, or with something that is not always one.
fn on_a_mesh(vars: &[IntVar], rng: &mut Rng) -> Constraint {
    let mut edges = Vec::new();
    for (number, [one, other]) in
        [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3], [2, 4], [3, 4]].into_iter().enumerate()
    {
        let var = vars[number % VARIABLES];
        let is_chosen =
            if number < VARIABLES { var.at_least(1) } else { var.at_most(rng.i64(0..3)) };
        edges.push((one, other, is_chosen));
    }
    let graph = Graph::of_edges(edges);
    match rng.u8(..6) {
        0 => graph.is_path(0, 4),
        1 => graph.is_loop() | vars[0].equals(1),
        _ => graph.is_loop(),
    }
}

/// A constraint that some pass has a use for.
fn constraint(vars: &[IntVar], rng: &mut Rng) -> Constraint {
    let [x, y, z] = [0; 3].map(|_| vars[rng.usize(..vars.len())]);
    let number = rng.i64(-1..4);
    match rng.u8(..26) {
        0 => x.equals(y + number - 1),
        1 => (x + y).equals(number + 1),
        2 | 3 => comparison(vars, rng),
        4 => comparison(&[x, y], rng) | x.equals(number),
        5 => {
            let twice = || {
                (max([x + y, z.into()]) + (x + 2 * z).abs() + y.at_most(number)).at_least(2)
                    | z.equals(1)
            };
            twice() & twice()
        }
        6 => on_pairs(vars, rng, &|one, other, _| one.not_equals(other)),
        7 => {
            let literals = Vec::from_iter(vars.iter().map(|var| var.at_least(1)));
            all((0..vars.len())
                .flat_map(|later| (0..later).map(move |earlier| [earlier, later]))
                .map(|[one, other]| !&literals[one] | !&literals[other]))
        }
        8 => on_pairs(&vars[..3], rng, &|one, other, rng| {
            (one + rng.i64(1..3)).at_most(other) | (other + 1).at_most(one)
        }),
        9 => disjunctive(vars[..3].iter().map(|start| Task::new(start, 1))),
        10 => circuit(&vars[..3]),
        11 => element([Expr::from(x), 3.into(), y * z], z).is_in(0..=number + 1),
        12 => x.not_equals(number),
        13 => max([x + y, z.into()]).at_most(number + 2) & min([x, y]).at_least(number - 1),
        14 => ((x + number) % rng.i64(2..4)).at_most(number / 2),
        15 | 16 => {
            let [one, other] = [x, if rng.bool() { x } else { y }].map(|var| {
                let view = if rng.bool() { var + 1 } else { 3 - var };
                Expr::from(view).is_in(rng.i64(0..3)..=rng.i64(1..4))
            });
            match rng.u8(..3) {
                0 => one | other,
                1 => one.implies(other),
                _ => !(one & other),
            }
        }
        17 => {
            // Two of the inverse's indices are variables, and the third follows from them.
            let forward = &vars[..3];
            let backward = [vars[3].into(), vars[4].into(), 3 - vars[3] - vars[4]];
            let channel = all((0..)
                .zip(&backward)
                .map(|(value, index)| element(forward, index).equals(value)));
            if rng.bool() { channel } else { channel & circuit(forward) & circuit(&backward) }
        }
        18 => {
            // A tour of three, with a task at two of its nodes.
            let next = [3 - vars[0] - vars[1], vars[0].into(), vars[1].into()];
            let [first, second, finish] = [vars[2], vars[3], vars[4]];
            circuit(&next)
                & vars[0].equals(2).implies((first + 1).at_most(second))
                & vars[1].equals(1).implies((second + rng.i64(1..3)).at_most(first))
                & (first + 1).at_most(finish)
                & (second + 1).at_most(finish)
        }
        19 | 20 => {
            let is_excused = z.at_least(1);
            (x + 1).at_most(y + rng.i64(2..8) * Expr::from(is_excused))
        }
        21 => routes_by_arcs(vars, rng),
        22 => on_a_mesh(vars, rng),
        _ => {
            let [a, b, c, d] = [0, 1, 2, 3].map(|position| vars[position].equals(1));
            (&a ^ &b ^ &c) & (&b ^ &c ^ &d)
        }
    }
}

fn random_model(rng: &mut Rng) -> (Model, FlatModel) {
    let mut model = Model::new();
    let widest = rng.i64(1..=4);
    let mut vars = Vec::new();
    for _ in 0..VARIABLES {
        let least = rng.i64(0..8) / 7;
        vars.push(model.int("x", least..=if rng.one_in(4) { 1 } else { widest }));
    }
    for _ in 0..rng.u8(1..4) {
        model.require(constraint(&vars, rng));
    }

    let mut flattener = Flattener::new(model.flat_variables().unwrap());
    for (position, constraint) in model.constraints.iter().enumerate() {
        flattener.require(&constraint, position).unwrap();
    }
    let mut flat_model = flattener.finish(None).model;
    flat_model.objective = Some(vars[VARIABLES - 1]);
    (model, flat_model)
}

/// Of all values that the declared domains of the `original` allow, those that solve the model.
fn solutions(model: &FlatModel, original: &FlatModel) -> Vec<Vec<i64>> {
    let mut candidates = vec![vec![0]];
    for index in 1..=VARIABLES {
        let values = original.variables.declared(index).values();
        candidates = candidates
            .iter()
            .flat_map(|front| values.clone().map(|value| [&front[..], &[value]].concat()))
            .collect();
    }
    let least_values =
        (0..model.variables.len()).map(|index| model.variables.declared(index).bounds());
    let least_values = Vec::from_iter(least_values.map(|(least, _)| least));

    let mut assignment = FlatAssignment::default();
    candidates.retain(|values| {
        assignment.values.clone_from(&least_values);
        assignment.values[..=VARIABLES].copy_from_slice(values);
        let is_within = |values: &[i64]| {
            (0..values.len()).all(|index| model.variables.declared(index).contains(values[index]))
        };
        !model.is_infeasible
            && is_within(values)
            && assignment.satisfies(&model.constraints, &mut Budget::unlimited()).unwrap()
            && is_within(&assignment.values)
    });
    candidates
}

#[test]
fn each_pass_keeps_just_the_solutions() {
    let cases = std::env::var("CASES").map_or(1500, |cases| cases.parse().unwrap());
    let passes = Vec::from_iter(PASSES.iter().map(|&(pass, _)| pass).chain([presolve as Pass]));
    let mut changes = vec![0; passes.len()];
    let mut solvable = 0;
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let (model, mut original) = random_model(rng);
        let restrictions = [(original.variables.handle(1), (0..=rng.i64(0..9)).into())];
        let premises = Premises {
            restrictions: &restrictions,
            wants_implied: true,
            may_rewrite: true,
            ..Premises::default()
        };
        let is_allowed = |values: &Vec<i64>| {
            restrictions.iter().all(|(var, allowed)| allowed.contains(values[var.index()]))
        };
        let expected =
            Vec::from_iter(solutions(&original, &original).into_iter().filter(is_allowed));
        solvable += u64::from(!expected.is_empty());
        // Some passes have work only once others have narrowed the domains.
        if rng.bool() {
            for pass in [narrowing::by_premises, narrowing::by_memberships] {
                pass(&mut original, &premises, &mut Budget::unlimited()).unwrap();
            }
        }

        for (number, pass) in passes.iter().enumerate() {
            let mut changed = original.clone();
            pass(&mut changed, &premises, &mut Budget::unlimited()).unwrap();
            if format!("{changed:?}") != format!("{original:?}") {
                changes[number] += 1;
                let found =
                    Vec::from_iter(solutions(&changed, &original).into_iter().filter(is_allowed));
                assert_eq!(found, expected, "pass {number}, seed {seed}:\n{model}");
            }
        }
    }
    assert!(
        3 * solvable > cases && changes.iter().all(|&count| count >= 10),
        "{solvable}, {changes:?}"
    );
}
