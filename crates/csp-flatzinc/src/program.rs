//! A FlatZinc file with its names resolved and its types checked, in a few flat tables.

use std::ops::Range;

use csp_core::Consistency;

use crate::diagnostic::{Diagnostic, Location};
use crate::int_set::IntSet;
use crate::interval::Interval;
use crate::predicate::{BuiltinPredicate, CallForm};
use crate::strategy::SearchStrategy;
use crate::value::Value;

/// A FlatZinc model that has been read and checked.
///
/// It holds nothing of the text, which can be freed before [`compile`](Self::compile).
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(crate) variables: Vec<DeclaredVariable>,
    pub(crate) calls: Vec<PredicateCall>,
    pub(crate) outputs: Vec<NamedValue>,
    /// The other declarations that give variables a name from the model.
    pub(crate) aliases: Vec<NamedValue>,
    pub(crate) goal: SolveGoal,
    /// The rest of a `goal_hierarchy`. Each breaks the ties of the goals before it.
    pub(crate) later_goals: Vec<SolveGoal>,
    pub(crate) strategy: SearchStrategy,
    /// A declaration gave a name a value outside its domain.
    pub(crate) is_contradictory: bool,
    pub(crate) warnings: Vec<Diagnostic>,

    /// The variables' names, end to end.
    pub(crate) names: String,
    /// The names that constraints were given, in the order of the file.
    pub(crate) call_names: Vec<CallName>,
    /// The calls' arguments, end to end.
    pub(crate) arguments: Vec<Value>,
    /// The arrays' items, end to end.
    pub(crate) items: Vec<Value>,
    pub(crate) sets: Vec<IntSet>,
}

#[derive(Clone, Debug)]
pub(crate) struct DeclaredVariable {
    /// A stretch of the program's `names`.
    pub(crate) name: Range<u32>,
    pub(crate) at: Location,
    /// An end at the limit of `i64` is open, unless the variable `is_bounded`.
    pub(crate) domain: IntSet,
    pub(crate) is_bounded: bool,
    pub(crate) is_bool: bool,
    /// MiniZinc made the variable up, or a constraint computes it.
    pub(crate) is_auxiliary: bool,
}

/// A constraint item.
#[derive(Clone, Debug)]
pub(crate) struct PredicateCall {
    pub(crate) predicate: BuiltinPredicate,
    pub(crate) form: CallForm,
    pub(crate) level: Option<Consistency>,
    /// A stretch of the program's `arguments`. The control of a reified form comes right after it.
    pub(crate) arguments: Range<u32>,
    pub(crate) at: Location,
}

/// The name that an annotation gives to the call at this place.
#[derive(Clone, Debug)]
pub(crate) struct CallName {
    pub(crate) at: Location,
    pub(crate) name: String,
}

/// A name for a value or an array.
#[derive(Clone, Debug)]
pub(crate) struct NamedValue {
    pub(crate) name: String,
    pub(crate) value: Value,
    /// An array's index sets.
    pub(crate) dimensions: Vec<IndexSet>,
}

/// The indexes along one dimension of an array. There are none if the ends cross.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IndexSet {
    pub(crate) first: i64,
    pub(crate) last: i64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum SolveGoal<T = Value> {
    #[default]
    Satisfy,
    Minimize(T),
    Maximize(T),
}

/// Whether MiniZinc invented the name.
pub(crate) fn is_made_up(name: &str) -> bool {
    name.starts_with("X_INTRODUCED_")
}

impl<T> SolveGoal<T> {
    pub(crate) fn objective(self) -> Option<T> {
        match self {
            Self::Satisfy => None,
            Self::Minimize(objective) | Self::Maximize(objective) => Some(objective),
        }
    }

    pub(crate) fn map<U>(self, function: impl FnOnce(T) -> U) -> SolveGoal<U> {
        match self {
            Self::Satisfy => SolveGoal::Satisfy,
            Self::Minimize(objective) => SolveGoal::Minimize(function(objective)),
            Self::Maximize(objective) => SolveGoal::Maximize(function(objective)),
        }
    }
}

impl Program {
    /// What the file asks for that will be ignored, such as an unknown annotation.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// A heading for a model whose file has no telling name.
    ///
    /// ```
    /// use csp_flatzinc::Program;
    ///
    /// let program = Program::parse("var 1..9: x :: output_var; var 1..9: y; solve maximize y;")?;
    /// assert_eq!(program.title(), "Maximise y over x");
    /// # Ok::<(), csp_flatzinc::Diagnostic>(())
    /// ```
    pub fn title(&self) -> String {
        /// Keeps the heading short.
        const MOST_NAMES: usize = 4;

        let mut objective = "the objective";
        if let Some(variable) = self.goal.objective().and_then(Value::variable) {
            let name = self.name_of(&self.variables[variable]);
            if !is_made_up(name) {
                objective = name;
            }
        }

        let mut names = Vec::new();
        for output in &self.outputs {
            if !is_made_up(&output.name) && output.name != objective {
                names.push(output.name.as_str());
            }
        }
        if names.len() > MOST_NAMES {
            names.truncate(MOST_NAMES);
            names.push("…");
        }

        let (aim, link) = match self.goal {
            SolveGoal::Satisfy => ("Solve".into(), "for"),
            SolveGoal::Minimize(_) => (format!("Minimise {objective}"), "over"),
            SolveGoal::Maximize(_) => (format!("Maximise {objective}"), "over"),
        };
        if names.is_empty() { aim } else { format!("{aim} {link} {}", names.join(", ")) }
    }

    /// The goal, and then the later ones.
    pub(crate) fn goals(&self) -> impl Iterator<Item = SolveGoal> {
        std::iter::once(self.goal).chain(self.later_goals.iter().copied())
    }

    /// The variables by which listed solutions differ. The annotated ones are among them, or the
    /// projection would change their order.
    pub(crate) fn distinguishing(&self) -> Vec<Value> {
        let mut values = self.annotated();
        for output in &self.outputs {
            values.extend_from_slice(self.items_of(&output.value));
        }
        values.retain(|value| value.variable().is_some());
        values
    }

    /// The variables and literals of the search annotations.
    pub(crate) fn annotated(&self) -> Vec<Value> {
        let mut values = Vec::new();
        for phase in &self.strategy.phases {
            values.extend_from_slice(&phase.variables);
        }
        values
    }

    /// Narrows each variable to its range.
    pub(crate) fn confine(&mut self, ranges: &[Interval]) {
        for (variable, &range) in self.variables.iter_mut().zip(ranges) {
            variable.domain = variable.domain.intersection(&range.into());
        }
    }

    pub(crate) fn name_of(&self, variable: &DeclaredVariable) -> &str {
        &self.names[variable.name.start as usize..variable.name.end as usize]
    }

    pub(crate) fn arguments_of(&self, call: &PredicateCall) -> &[Value] {
        &self.arguments[call.arguments.start as usize..call.arguments.end as usize]
    }

    /// The Boolean of a reified or half-reified call.
    pub(crate) fn control_of(&self, call: &PredicateCall) -> Option<Value> {
        (call.form != CallForm::Plain).then(|| self.arguments[call.arguments.end as usize])
    }

    /// The positions of a call's variables, its control included.
    pub(crate) fn variables_of(&self, call: &PredicateCall) -> impl Iterator<Item = usize> {
        let arguments = self.arguments_of(call).iter();
        let unfixed = arguments.filter(|argument| argument.type_of().is_variable);
        let items = unfixed.flat_map(|argument| self.items_of(argument)).copied();
        items.chain(self.control_of(call)).filter_map(Value::variable)
    }

    /// An array's items, or else the value alone.
    pub(crate) fn items_of<'a>(&'a self, value: &'a Value) -> &'a [Value] {
        match value {
            Value::Array(array) => &self.items[array.range()],
            _ => std::slice::from_ref(value),
        }
    }

    pub(crate) fn set_of(&self, value: Value) -> &IntSet {
        let Value::Set(index) = value else { unreachable!("the parser checks types") };
        &self.sets[index as usize]
    }
}
