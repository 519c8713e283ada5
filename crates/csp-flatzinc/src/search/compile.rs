//! Turns a program into a solver that searches as its annotations and the options say.

use std::sync::Arc;

use csp_core::heuristics::{NamedVariableOrder, ValueOrder};
use csp_core::{Constraint, IntVar, Model, Solver};
use foldhash::HashSet;

use super::Options;
use super::hierarchy::check_negations;
use crate::diagnostic::Result;
use crate::predicate::Form;
use crate::program::{Goal, Program};
use crate::strategy::{Choice, Hint, Phase, Selection};
use crate::translate::{Handles, Translator};
use crate::value::Value;

/// The solver of a program whose domains are all closed.
#[derive(Clone, Debug)]
pub(super) struct Compiled {
    pub(super) solver: Solver,
    pub(super) translator: Arc<Translator>,
    /// Whether a search that ends has seen every solution that prints differently.
    pub(super) tells_outputs_apart: bool,
}

impl Compiled {
    pub(super) fn new(program: Program, options: &Options) -> Result<Self> {
        let (translator, model) = Translator::start(program, options.names);
        Self::of(translator, &model, options)
    }

    pub(super) fn of(
        translator: Arc<Translator>,
        model: &Model,
        options: &Options,
    ) -> Result<Self> {
        let Translator { program, handles } = &*translator;
        check_negations(program)?;
        let solver = model.solver().map_err(|error| translator.locate(&error))?;
        let mut solver = solver
            .propagation(options.propagation)
            .traversal(options.traversal)
            .learning(options.learning_for(program.goal))
            .seed(options.seed)
            .threads(options.threads)
            .gap_limit(options.gap_limit);
        if let Some(order) = &options.variable_order {
            solver = solver.variable_order(order.clone());
        }
        if let Some(order) = &options.value_order {
            solver = solver.value_order(order.clone());
        }

        let phases = &program.strategy.phases;
        let is_free = phases.is_empty() || options.free_search;
        let completion = if is_free { Vec::new() } else { program.completion(handles) };
        for (number, phase) in phases.iter().chain(&completion).enumerate() {
            let binds = number < phases.len() && !options.free_search;
            let variables = phase.variables.iter().map(|&variable| handles.int(variable));
            let order = options.variable_order.clone().unwrap_or_else(|| phase.selection.order());
            solver = match options.value_order.clone() {
                Some(values) => with_phase(solver, binds, variables, order, values),
                None => with_phase(solver, binds, variables, order, phase.choice),
            };
        }
        let hints = program.first_hints(handles);
        if !hints.is_empty() {
            solver = solver.hint(hints).map_err(|error| translator.locate(&error))?;
        }
        if let Some(restarts) = options.restarts.or(program.strategy.restarts) {
            solver = solver.restarts(restarts);
        }
        if let Some(flag) = &options.cancel {
            solver = solver.cancel_on(flag.clone());
        }

        let mut tells_outputs_apart = true;
        if options.lists(program.goal) {
            solver = solver.projected_on(program.distinguishing().map(|it| handles.int(it)));
        } else if is_free {
            // A free search does far better if the variables that MiniZinc introduced come last.
            let annotated = phases.iter().flat_map(|phase| phase.variables.iter().copied());
            solver = solver
                .projected_on(annotated.chain(program.own_variables()).map(|it| handles.int(it)));
            let mut printed = program.distinguishing().filter_map(Value::variable);
            tells_outputs_apart = !printed.any(|it| program.variables[it].is_auxiliary);
        }
        Ok(Self { solver, translator, tells_outputs_apart })
    }

    /// What stands for the program's variable at this position.
    pub(super) fn var(&self, variable: usize) -> IntVar {
        self.translator.handles.int(Value::IntVar(variable as u32))
    }

    pub(super) fn goal(&self) -> Goal<IntVar> {
        self.translator.program.goal.map(|it| self.translator.handles.int(it))
    }

    /// The goal, and then the later ones of a hierarchy.
    pub(super) fn goals(&self) -> Vec<Goal<IntVar>> {
        let Translator { program, handles } = &*self.translator;
        program.goals().map(|goal| goal.map(|objective| handles.int(objective))).collect()
    }
}

/// A phase that does not bind is a suggestion.
fn with_phase(
    solver: Solver,
    binds: bool,
    variables: impl Iterator<Item = IntVar>,
    variable_order: NamedVariableOrder,
    value_order: impl ValueOrder,
) -> Solver {
    if binds {
        solver.phase(variables, variable_order, value_order)
    } else {
        solver.suggest(variables, variable_order, value_order)
    }
}

impl Program {
    /// The variables by which listed solutions differ. The annotated ones are among them, or the
    /// projection would change their order.
    pub(super) fn distinguishing(&self) -> impl Iterator<Item = Value> {
        let annotated = self.strategy.phases.iter().flat_map(|phase| &phase.variables);
        let printed = self.outputs.iter().flat_map(|output| self.items_of(&output.value));
        annotated.chain(printed).copied().filter(|it| it.variable().is_some())
    }

    /// Of several hints for one variable, or for views of it, the first counts.
    fn first_hints(&self, handles: &Handles) -> Vec<Constraint> {
        let mut hinted = HashSet::default();
        let mut hints = Vec::new();
        for &Hint { variable, value } in &self.strategy.hints {
            let is_first = hinted.insert(handles.root(variable));
            if is_first && handles.constant(variable).is_none() {
                hints.push(handles.int(variable).equals(value));
            }
        }
        hints
    }

    fn own_variables(&self) -> impl Iterator<Item = Value> {
        let variables = self.variables.iter().zip(0..);
        variables.filter_map(|(variable, index)| {
            (!variable.is_auxiliary).then_some(Value::IntVar(index))
        })
    }

    /// How to go on once the annotated variables are decided: first the model's own variables,
    /// then the Booleans of half-reified constraints, which MiniZinc only ever wants true, and
    /// then the objective from its good end.
    fn completion(&self, handles: &Handles) -> Vec<Phase> {
        let (objective, good_end) = match self.goal {
            Goal::Satisfy => (Value::Int(0), Choice::Min),
            Goal::Minimize(objective) => (objective, Choice::Min),
            Goal::Maximize(objective) => (objective, Choice::Max),
        };
        let own = self.own_variables().filter(|&it| !handles.are_tied(it, objective));
        let implied = self.calls.iter().filter(|call| call.form == Form::Implied);
        let controls = implied.filter_map(|call| self.control_of(call));
        let phase = |variables, selection, choice| Phase { variables, selection, choice };
        vec![
            phase(own.collect(), Selection::default(), Choice::Min),
            phase(controls.collect(), Selection::INPUT_ORDER, Choice::Max),
            phase(vec![objective], Selection::INPUT_ORDER, good_end),
        ]
    }
}
