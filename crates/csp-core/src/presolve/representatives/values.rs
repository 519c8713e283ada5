//! Breaks the symmetries of values by precedence (Law and Lee, 2004).
//!
//! 1. Find the *choices*: variables that are only compared for equality, counted, or used to look up constants. Those that
//!    meet in a constraint, or have one domain, are a *family*.
//! 2. For each two neighbouring values of a family, look for a symmetry that swaps them and no others.
//! 3. Put the family's choices in an order. Where values can be swapped, none takes the higher before one has taken the lower.
//!
//! Swapping values into that order never raises the greatest that is used. So a family may also have a *ceiling*: a variable
//! that all its choices are at most, or a cost that is their maximum.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::Allowance;
use super::automorphisms::SymmetrySearch;
use super::graph::{GraphBuilder, compared_in, work_to_add};
use super::weights::heaviest_weights;
use crate::disjoint_sets::DisjointSets;
use crate::domain::Domain;
use crate::flat::{Flat, FlatModel, Function, Global, Reification, Relation, Statement};
use crate::propagation::limits::StopReason;
use crate::store::IntVar;

/// A variable or a family with more values is a quantity, and no choice.
const MOST_VALUES: u64 = 128;
/// Step 3 orders only this many choices for each value, since the later ones seldom meet a value that is unused.
const CHOICES_FOR_A_VALUE: usize = 4;
/// No value or offset is larger, so that each value of a family has a view in each constraint.
const LARGEST: u64 = 1 << 32;

/// That some choices, by index, are at most a variable plus a constant.
struct Ceiling {
    positions: Vec<usize>,
    choices: Vec<usize>,
    variable: usize,
}

/// Step 1.
struct ChoiceSurvey {
    families: DisjointSets,
    /// By variable.
    is_quantity: Vec<bool>,
    mentions: Vec<usize>,
    /// Groups of variables that must differ.
    cliques: Vec<Vec<usize>>,
    ceilings: Vec<Ceiling>,
    /// By variable and constant.
    ceiling_numbers: FxHashMap<(usize, i128), usize>,
}

pub(super) fn in_order_of_use(
    model: &mut FlatModel,
    allowance: &mut Allowance<'_>,
) -> Result<Vec<Statement>, StopReason> {
    let mut survey = ChoiceSurvey::of(model, allowance)?;
    let families = survey.list_families(model);
    if families.is_empty() {
        return Ok(Vec::new());
    }

    let mut builder = GraphBuilder::new(model);
    let mut is_left_out = vec![false; model.constraints.len()];
    for choices in &families {
        let values = Vec::from_iter(values_of(choices, model).values());
        if !allowance.affords(4 * choices.len() * values.len() + survey.ceilings.len())? {
            return Ok(Vec::new());
        }
        builder.add_family(choices, values);
        for ceiling in survey.ceilings.iter().filter(|ceiling| ceiling.choices == *choices) {
            builder.pin(ceiling.variable);
            for &position in &ceiling.positions {
                is_left_out[position] = true;
            }
        }
    }
    for (flat, _) in
        model.constraints.iter().zip(is_left_out).filter(|&(_, is_left_out)| !is_left_out)
    {
        if !allowance.affords(work_to_add(flat))? {
            return Ok(Vec::new());
        }
        builder.add_constraint(flat);
    }
    let values = builder.families.clone();
    let graph = builder.finish();
    let mut search = SymmetrySearch::new(&graph);

    let value_nodes = values[0].first_node
        ..values[0].first_node + values.iter().map(|family| family.values.len()).sum::<usize>();
    let mut statements = Vec::new();
    for (choices, family) in families.iter().zip(values) {
        let mut swappable = Vec::new();
        for (pair, node) in family.values.windows(2).zip(family.first_node..) {
            let Some(mut moves) = search.find(node, node + 1, allowance)? else { continue };
            moves.retain(|(moved, _)| value_nodes.contains(moved));
            if moves == [(node, node + 1), (node + 1, node)] {
                swappable.push([pair[0], pair[1]]);
            }
        }
        if !swappable.is_empty() {
            allowance.budget.spend(
                model.variables.len()
                    + model.constraints.len()
                    + choices.len() * family.values.len(),
            )?;
            let order = survey.most_constrained_first(
                choices,
                CHOICES_FOR_A_VALUE * family.values.len(),
                model,
            );
            statements.extend(precedences(&order, &swappable, model));
        }
    }
    Ok(statements)
}

fn values_of(choices: &[usize], model: &FlatModel) -> Domain {
    choices.iter().flat_map(|&index| model.variables.declared(index).ranges()).collect()
}

impl ChoiceSurvey {
    fn of(model: &FlatModel, allowance: &mut Allowance<'_>) -> Result<Self, StopReason> {
        let count = model.variables.len();
        let mut survey = Self {
            families: DisjointSets::new(count),
            is_quantity: vec![false; count],
            mentions: vec![0; count],
            cliques: Vec::new(),
            ceilings: Vec::new(),
            ceiling_numbers: FxHashMap::default(),
        };
        for (position, flat) in model.constraints.iter().enumerate() {
            allowance.budget.spend(4 * flat.size())?;
            let mut quantities =
                survey.read(position, flat, model).unwrap_or_else(|| flat.statement.views());
            if let Some(literal) = flat.reification.literal() {
                quantities.push(literal);
                survey.mentions[literal.index()] += 1;
            }
            flat.statement.visit_views(&mut |view| {
                survey.mentions[view.index()] += 1;
                survey.is_quantity[view.index()] |= view.offset().unsigned_abs() > LARGEST;
            });
            for view in quantities {
                survey.is_quantity[view.index()] = true;
            }
        }
        if let Some(objective) = model.objective {
            survey.is_quantity[objective.index()] = true;
        }
        Ok(survey)
    }

    /// Returns the variables that the constraint reads as quantities, or `None` if that is all of them.
    fn read(&mut self, position: usize, flat: &Flat, model: &FlatModel) -> Option<Vec<IntVar>> {
        let is_required = flat.reification == Reification::Required;
        match &flat.statement {
            Statement::Member(..) => Some(Vec::new()),
            Statement::Linear(sum, Relation::AtMost) if is_required => {
                let ([(1, choice), (-1, ceiling)] | [(-1, ceiling), (1, choice)]) = sum.terms[..]
                else {
                    return None;
                };
                let number = *self
                    .ceiling_numbers
                    .entry((ceiling.index(), sum.constant))
                    .or_insert(self.ceilings.len());
                if number == self.ceilings.len() {
                    self.ceilings.push(Ceiling {
                        positions: Vec::new(),
                        choices: Vec::new(),
                        variable: ceiling.index(),
                    });
                }
                self.ceilings[number].positions.push(position);
                self.ceilings[number].choices.push(choice.index());
                Some(vec![ceiling])
            }
            Statement::Linear(sum, relation) => {
                self.join(
                    &compared_in(sum, *relation)?,
                    is_required && *relation == Relation::NotEqual,
                )?;
                Some(Vec::new())
            }
            Statement::Global(Global::AllDifferent { terms, exception: None, .. }) => {
                self.join(terms, is_required)?;
                Some(Vec::new())
            }
            Statement::Function { function: Function::Count(_), operands, result } => {
                self.join(operands, false)?;
                Some(vec![*result])
            }
            Statement::Function { function: Function::Element, operands, result } => {
                operands[1..].iter().all(|item| item.is_constant()).then(|| vec![*result])
            }
            Statement::Function { function: Function::Maximum, operands, result } => {
                // The maximum falls when values are swapped, so it must be free to.
                let least =
                    operands.iter().map(|&operand| model.variables.bounds(operand).low).min()?;
                let results = model.variables.values_of(*result);
                let is_free =
                    results.runs().len() == 1 && model.variables.bounds(*result).low <= least;
                if !is_free
                    || Some(*result - result.offset()) != model.cost()
                    || operands[0].is_negated()
                {
                    return None;
                }
                self.join(operands, false)?;
                let choices = operands.iter().map(|operand| operand.index()).collect();
                self.ceilings.push(Ceiling {
                    positions: vec![position],
                    choices,
                    variable: result.index(),
                });
                Some(vec![*result])
            }
            _ => None,
        }
    }

    /// `None` unless all are the same view of their variables.
    fn join(&mut self, views: &[IntVar], must_differ: bool) -> Option<()> {
        let first = *views.first()?;
        let is_alike = |view: &IntVar| {
            !view.is_constant()
                && (view.is_negated(), view.offset()) == (first.is_negated(), first.offset())
        };
        if !views.iter().all(is_alike) {
            return None;
        }
        for view in views {
            self.families.join(view.index(), first.index());
        }
        if must_differ {
            self.cliques.push(views.iter().map(|view| view.index()).collect());
        }
        Some(())
    }

    /// Each has the indices of its choices, ascending.
    fn list_families(&mut self, model: &FlatModel) -> Vec<Vec<usize>> {
        let variables = &model.variables;
        let mut first_with_domain = FxHashMap::default();
        for index in 1..variables.len() {
            let domain = variables.declared(index);
            let is_large =
                variables.bounds(variables.handle(index)).magnitudes().high > LARGEST.into();
            self.is_quantity[index] |= domain.size() > MOST_VALUES || is_large;
            if !self.is_quantity[index] && domain.size() > 1 {
                self.families.join(index, *first_with_domain.entry(domain).or_insert(index));
            }
        }

        let mut by_leader = vec![Vec::new(); variables.len()];
        for index in 1..variables.len() {
            by_leader[self.families.leader(index)].push(index);
        }
        self.disqualify_under_unsafe_ceilings(&by_leader, model);
        by_leader.retain(|family| {
            family.len() > 1
                && family.iter().all(|&index| !self.is_quantity[index])
                && values_of(family, model).size() <= MOST_VALUES
        });
        by_leader
    }

    /// A swap could break a ceiling that is over only part of a family, or change a maximum that something else reads.
    fn disqualify_under_unsafe_ceilings(&mut self, by_leader: &[Vec<usize>], model: &FlatModel) {
        for ceiling in &mut self.ceilings {
            ceiling.choices.sort_unstable();
            ceiling.choices.dedup();
            let is_maximum = matches!(
                model.constraints[ceiling.positions[0]].statement,
                Statement::Function { .. }
            );
            let is_whole = ceiling.choices == by_leader[self.families.leader(ceiling.choices[0])];
            if !is_whole || (is_maximum && self.mentions[ceiling.variable] > 1) {
                for &index in &ceiling.choices {
                    self.is_quantity[index] = true;
                }
            }
        }
    }

    /// So many of the choices. Each is the one that must differ from most of those before it, and else the heaviest.
    fn most_constrained_first(
        &self,
        choices: &[usize],
        count: usize,
        model: &FlatModel,
    ) -> Vec<IntVar> {
        let mut weights = heaviest_weights(model);
        for flat in model.constraints.iter() {
            if let (Statement::Member(choice, _), Some(truth)) =
                (&flat.statement, flat.reification.literal())
            {
                weights[choice.index()] = weights[choice.index()].max(weights[truth.index()]);
            }
        }
        let mut cliques_of = vec![Vec::new(); weights.len()];
        for clique in &self.cliques {
            for &index in clique {
                cliques_of[index].push(clique);
            }
        }
        let degrees = Vec::from_iter(
            cliques_of
                .iter()
                .map(|cliques| cliques.iter().map(|clique| clique.len()).sum::<usize>()),
        );

        let mut earlier_rivals = vec![0; weights.len()];
        let mut left = Vec::from_iter(choices.iter().rev().copied());
        let mut order = Vec::new();
        while order.len() < count
            && let Some(place) = (0..left.len()).max_by_key(|&place| {
                let index = left[place];
                (earlier_rivals[index], weights[index], degrees[index])
            })
        {
            let index = left.remove(place);
            order.push(model.variables.handle(index));
            for &rival in cliques_of[index].iter().copied().flatten() {
                earlier_rivals[rival] += 1;
            }
        }
        order
    }
}

/// Step 3, for some pairs of a lower and a higher value.
fn precedences(order: &[IntVar], pairs: &[[i64; 2]], model: &mut FlatModel) -> Vec<Statement> {
    let mut statements = Vec::new();
    for &[lower, higher] in pairs {
        let mut is_lower_used = IntVar::from(0);
        for &choice in order {
            let [takes_lower, takes_higher] = [lower, higher].map(|value| {
                model.add_truth(Statement::Member(choice, [value].into()), Flat::NO_ORIGIN)
            });
            statements.push(Statement::Clause(smallvec![1 - takes_higher, is_lower_used]));
            is_lower_used = model.add_truth(
                Statement::Clause(smallvec![is_lower_used, takes_lower]),
                Flat::NO_ORIGIN,
            );
        }
    }
    statements
}
