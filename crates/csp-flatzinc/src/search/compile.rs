//! Turns a program into a solver that searches as its annotations and the options say.

use std::sync::Arc;

use csp_core::heuristics::{NamedVariableOrder, ValueOrder};
use csp_core::{Constraint, IntVar, Model, Solver};
use rustc_hash::FxHashSet;

use super::Options;
use super::hierarchy::check_negations;
use crate::diagnostic::Result;
use crate::predicate::CallForm;
use crate::program::{Program, SolveGoal};
use crate::strategy::{Hint, SearchPhase, ValueSelection, VariableSelection};
use crate::translate::{Handles, Translator};
use crate::value::Value;

/// The solver of a program whose domains are all closed.
#[derive(Clone, Debug)]
pub(super) struct CompiledProgram {
    pub(super) solver: Solver,
    pub(super) translator: Arc<Translator>,
    /// Whether a search that ends has seen every solution that prints differently.
    pub(super) tells_outputs_apart: bool,
}

impl CompiledProgram {
    pub(super) fn new(program: Program, options: &Options) -> Result<Self> {
        let (translator, model) = Translator::start(program, options.names);
        Self::of_model(translator, &model, options)
    }

    /// For a model that the translator has started.
    pub(super) fn of_model(
        translator: Arc<Translator>,
        model: &Model,
        options: &Options,
    ) -> Result<Self> {
        let Translator { program, handles } = &*translator;
        check_negations(program)?;
        let mut solver = model.solver().map_err(|error| translator.locate(&error))?;
        solver = with_settings(solver, program, options);

        let phases = &program.strategy.phases;
        let is_free = phases.is_empty() || options.free_search;
        for phase in phases {
            let role = if is_free { PhaseRole::Suggestion } else { PhaseRole::Binding };
            solver = with_phase(solver, phase, role, handles, options);
        }
        if !is_free {
            for phase in &program.completion(handles) {
                solver = with_phase(solver, phase, PhaseRole::Suggestion, handles, options);
            }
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
            solver = solver.projected_on(handles.ints(&program.distinguishing()));
        } else if is_free {
            // A free search does far better if the variables that MiniZinc introduced come last.
            let mut first = program.annotated();
            first.extend(program.own_variables());
            solver = solver.projected_on(handles.ints(&first));

            let mut printed = program.distinguishing().into_iter().filter_map(Value::variable);
            tells_outputs_apart = !printed.any(|variable| program.variables[variable].is_auxiliary);
        }
        Ok(Self { solver, translator, tells_outputs_apart })
    }

    /// What stands for the program's variable at this position.
    pub(super) fn var(&self, variable: usize) -> IntVar {
        self.translator.handles.int(Value::IntVar(variable as u32))
    }

    pub(super) fn goal(&self) -> SolveGoal<IntVar> {
        self.translator.program.goal.map(|objective| self.translator.handles.int(objective))
    }

    /// The goal, and then the later ones of a hierarchy.
    pub(super) fn goals(&self) -> Vec<SolveGoal<IntVar>> {
        let Translator { program, handles } = &*self.translator;
        program.goals().map(|goal| goal.map(|objective| handles.int(objective))).collect()
    }
}

/// Passes on the options that hold for the whole search.
fn with_settings(solver: Solver, program: &Program, options: &Options) -> Solver {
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
    solver
}

/// Adds a phase, in which the options' orders replace its own.
fn with_phase(
    solver: Solver,
    phase: &SearchPhase,
    role: PhaseRole,
    handles: &Handles,
    options: &Options,
) -> Solver {
    let vars = handles.ints(&phase.variables);
    let variable_order = options.variable_order.clone().unwrap_or_else(|| phase.selection.order());
    match options.value_order.clone() {
        Some(value_order) => role.add(solver, vars, variable_order, value_order),
        None => role.add(solver, vars, variable_order, phase.choice),
    }
}

/// Whether the search is held to a phase.
#[derive(Clone, Copy, Debug)]
enum PhaseRole {
    Binding,
    Suggestion,
}

impl PhaseRole {
    fn add(
        self,
        solver: Solver,
        vars: Vec<IntVar>,
        variable_order: NamedVariableOrder,
        value_order: impl ValueOrder,
    ) -> Solver {
        match self {
            Self::Binding => solver.phase(vars, variable_order, value_order),
            Self::Suggestion => solver.suggest(vars, variable_order, value_order),
        }
    }
}

impl Program {
    /// Of several hints for one variable, or for views of it, the first counts.
    fn first_hints(&self, handles: &Handles) -> Vec<Constraint> {
        let mut hinted = FxHashSet::default();
        let mut hints = Vec::new();
        for &Hint { variable, value } in &self.strategy.hints {
            let is_first = hinted.insert(handles.root(variable));
            if is_first && handles.constant(variable).is_none() {
                hints.push(handles.int(variable).equals(value));
            }
        }
        hints
    }

    /// The variables that are not auxiliary.
    fn own_variables(&self) -> Vec<Value> {
        let mut own = Vec::new();
        for (index, variable) in self.variables.iter().enumerate() {
            if !variable.is_auxiliary {
                own.push(Value::IntVar(index as u32));
            }
        }
        own
    }

    /// How to go on once the annotated variables are decided: first the model's own variables,
    /// then the Booleans of half-reified constraints, which MiniZinc only ever wants true, and
    /// then the objective from its good end.
    fn completion(&self, handles: &Handles) -> Vec<SearchPhase> {
        let (objective, good_end) = match self.goal {
            SolveGoal::Satisfy => (Value::Int(0), ValueSelection::Min),
            SolveGoal::Minimize(objective) => (objective, ValueSelection::Min),
            SolveGoal::Maximize(objective) => (objective, ValueSelection::Max),
        };

        let mut own = self.own_variables();
        own.retain(|&variable| !handles.are_tied(variable, objective));

        let mut controls = Vec::new();
        for call in &self.calls {
            if call.form == CallForm::Implied {
                controls.extend(self.control_of(call));
            }
        }

        let in_order = VariableSelection::INPUT_ORDER;
        vec![
            SearchPhase {
                variables: own,
                selection: VariableSelection::default(),
                choice: ValueSelection::Min,
            },
            SearchPhase { variables: controls, selection: in_order, choice: ValueSelection::Max },
            SearchPhase { variables: vec![objective], selection: in_order, choice: good_end },
        ]
    }
}
