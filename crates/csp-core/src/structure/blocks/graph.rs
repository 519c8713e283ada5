//! The constraint graph: a hypergraph whose nodes are the decisions, and whose edges are the constraints' *scopes*.
//!
//! A scope looks through defined variables to the decisions behind them. Constraints with one scope share an edge.

use rustc_hash::FxHashMap;

use super::decomposition::SHORT;
use crate::flat::{Flat, FlatModel, Global, Statement};
use crate::propagation::budget::Budget;
use crate::propagation::lists::Lists;
use crate::sorting;
use crate::structure::Obstacle;
use crate::structure::definitions::{Definitions, is_nonlinear};

pub(super) const NO_BLOCKS: Obstacle = Obstacle::Because("the variables do not fall into blocks");

/// Each value of a decision is a mark, and an edge from each node of a diagram's layer.
const MOST_VALUES: u64 = 256;
/// A chain of running totals has scopes of quadratic size, and so have the reader's forms. This cap on their
/// size, for each mention in the model, keeps both linear.
const MOST_GROWTH: usize = 16;
/// Scopes of this total size take no time to speak of, however small the model is.
const ALWAYS_AFFORDABLE: usize = 1 << 16;
/// The work of gathering, sorting and hashing one variable of a scope.
const WORK_FOR_A_MEMBER: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    /// The blocks must be such that every constraint can be read.
    Whole,
    /// What spans blocks, and cannot be read so, will be left out.
    Lenient,
}

#[derive(Debug, Default)]
pub(super) struct Scope {
    /// The decisions with several values, ascending.
    pub(super) free: Vec<u32>,
    /// The decisions with one value, ascending. They link nothing, but they show the order of a block.
    pub(super) fixed: Vec<u32>,
    /// How many rules have this scope. A definition is no rule.
    rules: usize,
    /// Whether one of its constraints can be read only within a block.
    pub(super) is_indivisible: bool,
}

impl Scope {
    /// How much it matters to have the scope within a block.
    pub(super) fn weight(&self) -> usize {
        self.rules.max(1)
    }
}

#[derive(Debug)]
pub(super) struct ConstraintGraph {
    /// The decisions with several values that the model names, ascending.
    pub(super) decisions: Vec<usize>,
    /// No scope has fewer than two variables.
    pub(super) scopes: Vec<Scope>,
    /// For each of the user's variables, the scopes in which it is free, the largest first.
    pub(super) incidence: Lists<u32>,
    /// The variables of each `regular`, in its order.
    pub(super) words: Vec<Vec<usize>>,
}

impl ConstraintGraph {
    pub(super) fn of(
        model: &FlatModel,
        definitions: &Definitions,
        reading: Reading,
        budget: &mut Budget,
    ) -> Result<Self, Obstacle> {
        let mut builder = ScopeBuilder::new(model, definitions)?;
        for &position in &definitions.order {
            builder.find_scope(position, budget)?;
        }
        let mut scopes = builder.weighed_scopes(reading)?;
        scopes.retain(|scope| scope.free.len() + scope.fixed.len() > 1);
        sorting::sort_by(&mut scopes, |one, other| other.free.len().cmp(&one.free.len()));

        let mut memberships = Vec::new();
        for (number, scope) in (0..).zip(&scopes) {
            memberships.extend(scope.free.iter().map(|&index| (index, number)));
        }
        let incidence = Lists::grouped(model.variables.first_auxiliary(), &memberships);

        let mut words = Vec::new();
        for flat in model.constraints.iter() {
            if let Statement::Global(Global::Regular { word, .. }) = &flat.statement {
                words.push(word.iter().map(|letter| builder.source_of(letter.index())).collect());
            }
        }
        Ok(Self { decisions: builder.decisions, scopes, incidence, words })
    }

    /// One more than the last index of a user's variable.
    pub(super) fn variable_count(&self) -> usize {
        self.incidence.len()
    }
}

struct ScopeBuilder<'a> {
    model: &'a FlatModel,
    definitions: &'a Definitions,
    decisions: Vec<usize>,
    /// The variables of each scope, ascending. Scope `i` is variable `i` alone, for each of the user's variables.
    members: Lists<u32>,
    /// The number of each later scope.
    numbers: FxHashMap<Vec<u32>, usize>,
    /// By constraint.
    scope_of: Vec<usize>,
    size_left: usize,
}

impl<'a> ScopeBuilder<'a> {
    fn new(model: &'a FlatModel, definitions: &'a Definitions) -> Result<Self, Obstacle> {
        let mentions = definitions.mentions.joined(0..model.constraints.len());
        let mut is_named = vec![false; model.variables.len()];
        for &index in mentions {
            is_named[index as usize] = true;
        }

        let mut decisions = Vec::new();
        let mut members = Lists::new();
        for (index, &is_named) in is_named[..model.variables.first_auxiliary()].iter().enumerate() {
            members.push(&[index as u32]);
            if !is_named || definitions.definers[index].is_some() {
                continue;
            }
            match model.variables.declared(index).size() {
                ..=1 => {}
                2..=MOST_VALUES => decisions.push(index),
                _ => return Err(Obstacle::Because("a variable has too many values")),
            }
        }
        Ok(Self {
            model,
            definitions,
            decisions,
            members,
            numbers: FxHashMap::default(),
            scope_of: vec![0; model.constraints.len()],
            size_left: ALWAYS_AFFORDABLE + MOST_GROWTH * mentions.len(),
        })
    }

    /// The scopes of the variables that a constraint reads. Their definitions must have been given theirs.
    fn inputs(&self, position: usize) -> Vec<u32> {
        let mut inputs = Vec::new();
        for &index in self.definitions.mentions.get(position) {
            match self.definitions.definers[index as usize] {
                Some(definer) if definer == position => {}
                Some(definer) => inputs.push(self.scope_of[definer] as u32),
                None => inputs.push(index),
            }
        }
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }

    fn find_scope(&mut self, position: usize, budget: &mut Budget) -> Result<(), Obstacle> {
        let inputs = self.inputs(position);
        let size: usize = inputs.iter().map(|&input| self.members.get(input as usize).len()).sum();
        self.size_left = self.size_left.checked_sub(size).ok_or(NO_BLOCKS)?;
        budget.spend(WORK_FOR_A_MEMBER * size)?;
        if let [only] = inputs[..] {
            self.scope_of[position] = only as usize;
            return Ok(());
        }

        let mut union = Vec::with_capacity(size);
        for input in inputs {
            union.extend_from_slice(self.members.get(input as usize));
        }
        union.sort_unstable();
        union.dedup();
        self.scope_of[position] = *self.numbers.entry(union).or_insert_with_key(|union| {
            self.members.push(union);
            self.members.len() - 1
        });
        Ok(())
    }

    /// Every scope of more than a lone variable.
    fn weighed_scopes(&self, reading: Reading) -> Result<Vec<Scope>, Obstacle> {
        let variables = &self.model.variables;
        let first = variables.first_auxiliary();
        let mut scopes = Vec::new();
        for number in first..self.members.len() {
            let is_free = |&index: &u32| variables.declared(index as usize).size() > 1;
            let (free, fixed) = self.members.get(number).iter().copied().partition(is_free);
            scopes.push(Scope { free, fixed, ..Scope::default() });
        }

        // A nonlinear function of several blocks can be a penalty, but nothing can be built on it.
        let mut is_built_on = vec![false; self.scope_of.len()];
        for &position in self.definitions.order.iter().rev() {
            let flat = &self.model.constraints[position];
            let mentions = self.definitions.mentions.get(position).iter();
            let definers = mentions.filter_map(|&index| self.definitions.definers[index as usize]);
            let is_rule = !definers.clone().any(|definer| definer == position);
            let is_nonlinear = !is_rule && is_nonlinear(flat);
            let needs_a_truth = is_nonlinear && is_built_on[position] && reading == Reading::Whole;
            // The reader would refuse so long a test, but only after the search for blocks.
            if needs_a_truth && self.lone_inputs(position) > SHORT as usize {
                return Err(Obstacle::Uncovered(flat.origin));
            }

            if let Some(number) = self.scope_of[position].checked_sub(first) {
                let scope = &mut scopes[number];
                scope.is_indivisible |= is_word(flat) || needs_a_truth;
                if is_rule {
                    scope.rules += if is_word(flat) { scope.free.len() } else { 1 };
                }
            }
            if is_rule || is_nonlinear || is_built_on[position] {
                for definer in definers {
                    is_built_on[definer] = true;
                }
            }
        }
        Ok(scopes)
    }

    /// The one variable that another depends on. If it depends on several, the result is no index of a user's variable.
    fn source_of(&self, index: usize) -> usize {
        self.definitions.definers[index].map_or(index, |definer| self.scope_of[definer])
    }

    /// How many of the user's variables a constraint reads one by one, and not as part of a larger scope.
    fn lone_inputs(&self, position: usize) -> usize {
        let variables = &self.model.variables;
        let is_lone = |&&input: &&u32| {
            (input as usize) < variables.first_auxiliary()
                && variables.declared(input as usize).size() > 1
        };
        self.inputs(position).iter().filter(is_lone).count()
    }
}

/// Whether the reader makes an automaton of a constraint.
fn is_word(flat: &Flat) -> bool {
    matches!(
        flat.statement,
        Statement::Global(Global::Regular { .. } | Global::Table { allows: true, .. })
    )
}
