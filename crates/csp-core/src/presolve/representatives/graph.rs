//! A flat model as a graph with coloured nodes and labelled edges, of which every symmetry is one of the model.
//!
//! The variables are the first nodes, and each constraint has another. A constraint that is not understood has a colour of
//! its own and a label for each place, so it pins all that it names. *Choices* are variables that are only ever compared
//! for equality. Their values are nodes too, so a symmetry may move those.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::domain::Domain;
use crate::flat::automaton::AutomatonStep;
use crate::flat::{Flat, FlatModel, Function, Global, Reification, Relation, Statement, Sum};
use crate::propagation::lists::Lists;
use crate::store::IntVar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) to: u32,
    pub(super) label: u32,
}

#[derive(Debug)]
pub(super) struct ModelGraph {
    pub(super) colours: Vec<u32>,
    /// By node. Each is there from both ends.
    pub(super) edges: Lists<Edge>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Colour {
    /// By the node's number.
    Unique(usize),
    Variable(Domain),
    /// Of a family of choices.
    Value(usize),
    Clause,
    Parity,
    Linear(Relation, i128),
    /// Of two variables, in either order.
    Comparison(Relation),
    Member(Domain),
    MemberOfValues,
    Function(Function),
    FunctionOfValues(Function),
    /// The name of a global constraint, and all its constants. With one missing, unlike constraints would be swapped.
    Global(String),
    /// The accepting states and the steps.
    Regular(Arc<[bool]>, Arc<[AutomatonStep]>),
    Task,
}

/// The part that a variable or a value has in a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Role {
    /// The terms with one place may come in any order.
    Place(usize),
    Weight(i128),
    Result,
    Condition,
    Truth,
    /// A value that a choice or a set has, or lacks.
    Has,
    Lacks,
    /// A value for which a look-up gives this constant.
    Gives(i64),
    Part,
}

/// A role, with the view's sign and offset.
type Label = (Role, bool, i64);

/// The values of some choices.
#[derive(Clone, Debug)]
pub(super) struct Family {
    /// Ascending.
    pub(super) values: Vec<i64>,
    pub(super) first_node: usize,
}

pub(super) struct GraphBuilder<'a> {
    model: &'a FlatModel,
    colours: Vec<u32>,
    edges: Vec<(u32, Edge)>,
    colour_numbers: FxHashMap<Colour, u32>,
    label_numbers: FxHashMap<Label, u32>,
    pub(super) families: Vec<Family>,
    /// By variable, the family of a choice.
    family_of: Vec<Option<usize>>,
}

pub(super) fn work_to_add(flat: &Flat) -> usize {
    match &flat.statement {
        Statement::Global(Global::Regular { automaton, .. }) => {
            8 * flat.size() + automaton.steps.len()
        }
        _ => 8 * flat.size(),
    }
}

/// The two variables of `x - y`.
pub(super) fn compared_in(sum: &Sum, relation: Relation) -> Option<[IntVar; 2]> {
    let ([(1, one), (-1, other)] | [(-1, other), (1, one)]) = sum.terms[..] else { return None };
    (sum.constant == 0 && relation != Relation::AtMost).then_some([one, other])
}

impl<'a> GraphBuilder<'a> {
    /// With a node for each variable. The objective's is pinned.
    pub(super) fn new(model: &'a FlatModel) -> Self {
        let mut builder = Self {
            model,
            colours: Vec::new(),
            edges: Vec::new(),
            colour_numbers: FxHashMap::default(),
            label_numbers: FxHashMap::default(),
            families: Vec::new(),
            family_of: vec![None; model.variables.len()],
        };
        for index in 0..model.variables.len() {
            builder.add_node(Colour::Variable(model.variables.declared(index).clone()));
        }
        builder.pin(IntVar::ZERO_INDEX);
        if let Some(objective) = model.objective {
            builder.pin(objective.index());
        }
        builder
    }

    pub(super) fn pin(&mut self, node: usize) {
        self.colours[node] = self.number_of(Colour::Unique(node));
    }

    /// The choices, by index, are pinned, so a symmetry moves only their values.
    pub(super) fn add_family(&mut self, choices: &[usize], values: Vec<i64>) {
        let number = self.families.len();
        self.families.push(Family { first_node: self.colours.len(), values: values.clone() });
        for _ in values {
            self.add_node(Colour::Value(number));
        }
        for &index in choices {
            self.family_of[index] = Some(number);
            self.pin(index);
            let choice = self.model.variables.handle(index);
            self.link_values(index, choice, self.model.variables.declared(index));
        }
    }

    pub(super) fn finish(self) -> ModelGraph {
        ModelGraph { edges: Lists::grouped(self.colours.len(), &self.edges), colours: self.colours }
    }

    fn number_of(&mut self, colour: Colour) -> u32 {
        let next = self.colour_numbers.len() as u32;
        *self.colour_numbers.entry(colour).or_insert(next)
    }

    fn add_node(&mut self, colour: Colour) -> usize {
        let number = self.number_of(colour);
        self.colours.push(number);
        self.colours.len() - 1
    }

    fn add_edge(&mut self, one: usize, other: usize, label: Label) {
        let next = self.label_numbers.len() as u32;
        let label = *self.label_numbers.entry(label).or_insert(next);
        self.edges.push((one as u32, Edge { to: other as u32, label }));
        self.edges.push((other as u32, Edge { to: one as u32, label }));
    }

    fn link(&mut self, node: usize, view: IntVar, role: Role) {
        self.add_edge(node, view.index(), (role, view.is_negated(), view.offset()));
    }

    /// With `is_ordered`, each has a place of its own from the first on.
    fn link_all(&mut self, node: usize, views: &[IntVar], first_place: usize, is_ordered: bool) {
        for (place, &view) in views.iter().enumerate() {
            self.link(node, view, Role::Place(first_place + if is_ordered { place } else { 0 }));
        }
    }

    /// Each value that a view of a choice can show in its family, with the value's node.
    fn values_of(&self, view: IntVar) -> Vec<(i64, usize)> {
        let Some(family) = self.family_of[view.index()].map(|number| &self.families[number]) else {
            return Vec::new();
        };
        let values = family.values.iter().zip(family.first_node..);
        values.filter_map(|(&raw, node)| Some((view.try_show(raw)?, node))).collect()
    }

    /// To the values that a set has, or to those that it lacks if they are fewer.
    fn link_values(&mut self, node: usize, view: IntVar, set: &Domain) {
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.values_of(view).into_iter().partition(|&(value, _)| set.contains(value));
        let (role, values) = if inside.len() <= outside.len() {
            (Role::Has, inside)
        } else {
            (Role::Lacks, outside)
        };
        self.add_edge(node, IntVar::ZERO_INDEX, (role, false, 0));
        for (_, value) in values {
            self.add_edge(node, value, (role, false, 0));
        }
    }

    fn is_choice(&self, view: IntVar) -> bool {
        self.family_of[view.index()].is_some()
    }

    pub(super) fn add_constraint(&mut self, flat: &Flat) {
        let node = self.add_statement(&flat.statement);
        match flat.reification {
            Reification::Required => {}
            Reification::Implied(condition) => self.link(node, condition, Role::Condition),
            Reification::Reified(truth) => self.link(node, truth, Role::Truth),
        }
    }

    fn add_statement(&mut self, statement: &Statement) -> usize {
        match statement {
            Statement::Clause(literals) => self.add_unordered(Colour::Clause, literals),
            Statement::Parity(literals) => self.add_unordered(Colour::Parity, literals),
            Statement::Linear(sum, relation) => match compared_in(sum, *relation) {
                Some(pair) => self.add_unordered(Colour::Comparison(*relation), &pair),
                None => {
                    let node = self.add_node(Colour::Linear(*relation, sum.constant));
                    for &(weight, var) in &sum.terms {
                        self.link(node, var, Role::Weight(weight));
                    }
                    node
                }
            },
            Statement::Member(view, set) if self.is_choice(*view) => {
                let node = self.add_unordered(Colour::MemberOfValues, &[*view]);
                self.link_values(node, *view, set);
                node
            }
            Statement::Member(view, set) => {
                self.add_unordered(Colour::Member(set.clone()), &[*view])
            }
            Statement::Function { function, operands, result } => {
                let node = self.add_function(*function, operands);
                self.link(node, *result, Role::Result);
                node
            }
            Statement::Global(global) => self.add_global(global),
            Statement::Propagator(_) => unreachable!("such a model is left alone"),
        }
    }

    fn add_unordered(&mut self, colour: Colour, views: &[IntVar]) -> usize {
        let node = self.add_node(colour);
        self.link_all(node, views, 0, false);
        node
    }

    fn add_function(&mut self, function: Function, operands: &[IntVar]) -> usize {
        let has_choices = operands.first().is_some_and(|&first| self.is_choice(first));
        match function {
            Function::Count(value) if has_choices => {
                let node =
                    self.add_unordered(Colour::FunctionOfValues(Function::Count(0)), operands);
                self.link_values(node, operands[0], &[value].into());
                node
            }
            Function::Element if has_choices => {
                let node = self.add_unordered(Colour::FunctionOfValues(function), &operands[..1]);
                for (place, value) in self.values_of(operands[0]) {
                    if let Some(item) =
                        usize::try_from(place).ok().and_then(|place| operands[1..].get(place))
                    {
                        self.add_edge(node, value, (Role::Gives(item.offset()), false, 0));
                    }
                }
                node
            }
            Function::Count(_) | Function::Maximum | Function::Minimum | Function::Product => {
                self.add_unordered(Colour::Function(function), operands)
            }
            _ => {
                let node = self.add_node(Colour::Function(function));
                self.link_all(node, operands, 0, true);
                node
            }
        }
    }

    fn add_global(&mut self, global: &Global<IntVar>) -> usize {
        let own = |kind: &str| Colour::Global(kind.into());
        match global {
            Global::AllDifferent { terms, exception, .. } => {
                self.add_unordered(own(&format!("different {exception:?}")), terms)
            }
            Global::Disjunctive { starts, durations } => {
                let node = self.add_node(own("disjunctive"));
                self.add_tasks(node, &[starts, durations]);
                node
            }
            Global::Cumulative { starts, durations, demands, capacity } => {
                let node = self.add_unordered(own("cumulative"), &[*capacity]);
                self.add_tasks(node, &[starts, durations, demands]);
                node
            }
            Global::Cardinality { terms, values, leasts, mosts } => {
                let node =
                    self.add_unordered(own(&format!("cardinality {values:?} {mosts:?}")), terms);
                self.link_all(node, leasts, 1, true);
                node
            }
            Global::Regular { word, automaton } => {
                let node = self.add_node(Colour::Regular(
                    Arc::clone(&automaton.accepting),
                    Arc::clone(&automaton.steps),
                ));
                self.link_all(node, word, 0, true);
                node
            }
            _ => {
                let node = self.add_node(Colour::Unique(self.colours.len()));
                self.link_all(node, &Vec::from_iter(global.terms().copied()), 0, true);
                node
            }
        }
    }

    /// A node for each place of the lists, so that the tasks may come in any order.
    fn add_tasks(&mut self, node: usize, lists: &[&Vec<IntVar>]) {
        for place in 0..lists[0].len() {
            let task = self.add_node(Colour::Task);
            self.add_edge(node, task, (Role::Part, false, 0));
            self.link_all(task, &Vec::from_iter(lists.iter().map(|list| list[place])), 0, true);
        }
    }
}
