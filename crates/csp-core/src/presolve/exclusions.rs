//! Makes one constraint of many on pairs: `all_different` of disequalities, and "at most one" of clauses.

use rustc_hash::FxHashMap;

use super::pairs::PairGraph;
use super::premises::Premises;
use crate::flat::{Flat, FlatModel, Global, Reification, Relation, Statement, Sum};
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// A smaller clique is as well off with its pairs.
const FEWEST: usize = 5;

pub(super) fn find_all_different(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let different = |flat: &Flat| match &flat.statement {
        Statement::Linear(Sum { terms, constant: 0 }, Relation::NotEqual) => match terms[..] {
            [(1, one), (-1, other)] | [(-1, one), (1, other)] => Some([one, other]),
            _ => None,
        },
        _ => None,
    };
    let all_different = |terms: &[IntVar]| {
        Statement::Global(Global::AllDifferent {
            terms: terms.to_vec(),
            level: None,
            exception: None,
        })
    };
    replace_cliques(model, &different, &all_different, budget)
}

pub(super) fn find_at_most_one(
    model: &mut FlatModel,
    _: &Premises<'_>,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let rivals = |flat: &Flat| match &flat.statement {
        Statement::Clause(literals)
            if literals.len() == 2 && !literals.iter().any(|literal| literal.is_constant()) =>
        {
            Some([1 - literals[0], 1 - literals[1]])
        }
        _ => None,
    };
    let at_most_one = |literals: &[IntVar]| {
        let mut sum = Sum::constant(-1);
        for &literal in literals {
            sum.add(1, literal).expect("a literal's offset fits 64 bits");
        }
        sum.merge();
        Statement::Linear(sum, Relation::AtMost)
    };
    replace_cliques(model, &rivals, &at_most_one, budget)
}

/// A clique is taken if most of its pairs are in none that has been, so that the model does not grow.
fn replace_cliques(
    model: &mut FlatModel,
    pair_of: &dyn Fn(&Flat) -> Option<[IntVar; 2]>,
    statement_for: &dyn Fn(&[IntVar]) -> Statement,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    let mut graph = PairGraph::default();
    let mut pairs = Vec::new();
    for (position, flat) in model.constraints.iter().enumerate() {
        budget.spend(2)?;
        // A constraint on one variable alone follows from no clique.
        if flat.reification == Reification::Required
            && let Some(pair) = pair_of(flat)
            && pair[0].index() != pair[1].index()
        {
            graph.add(pair);
            pairs.push((pair, position));
        }
    }
    let cliques = graph.cliques(FEWEST, budget)?;
    if cliques.is_empty() {
        return Ok(());
    }

    let mut positions = FxHashMap::from_iter(pairs);
    let mut replaced = Vec::new();
    for clique in cliques {
        budget.spend(8 * clique.len().pow(2))?;
        let ordered_pairs =
            || clique.iter().flat_map(|&one| clique.iter().map(move |&other| [one, other]));
        let new_pairs = ordered_pairs().filter(|pair| positions.contains_key(pair)).count();
        if 4 * new_pairs >= clique.len() * (clique.len() - 1) {
            let first = replaced.len();
            replaced.extend(ordered_pairs().filter_map(|pair| positions.remove(&pair)));
            let origin = model.constraints[replaced[first]].origin;
            model.add(statement_for(&clique), Reification::Required, origin);
        }
    }
    model.remove(&replaced);
    Ok(())
}
