//! The annotations of the solve item.

use csp_core::Restarts;

use super::Parser;
use super::annotations::{Annotation, Term, is_for_the_compiler};
use crate::diagnostic::{Position, Result};
use crate::strategy::{Choice, Hint, Phase, Selection};
use crate::value::{Base, Value};

impl<'a> Parser<'a> {
    /// Adds what the annotation asks for to the program's strategy.
    pub(super) fn follow(&mut self, annotation: &Annotation<'a>) -> Result<()> {
        let at = annotation.at;
        let Term::Call(name, ref arguments) = annotation.term else {
            return Err(at.says("expected a search annotation"));
        };
        let takes = |what| Err(at.says(format!("`{name}` takes {what}")));
        match (name, &arguments[..]) {
            ("seq_search" | "warm_start_array", [Annotation { term: Term::List(parts), .. }]) => {
                parts.iter().try_for_each(|part| self.follow(part))?;
            }
            ("seq_search" | "warm_start_array", _) => return takes("a list of search annotations"),
            (
                "int_search" | "bool_search",
                [vars, selection, choice] | [vars, selection, choice, _],
            ) => {
                let phase = Phase {
                    variables: self.variables_of(vars)?,
                    selection: self.keyword(selection, Selection::named)?,
                    choice: self.keyword(choice, Choice::named)?,
                };
                if let Some(exploration) = arguments.get(3) {
                    self.keyword(exploration, |it| (it == "complete").then_some(()))?;
                }
                self.program.strategy.phases.push(phase);
                self.program.strategy.phases_at.get_or_insert(at);
            }
            ("int_search" | "bool_search", _) => {
                return takes("variables, a variable order and a value order");
            }
            ("warm_start", [variables, values]) => self.warm_start(variables, values, at),
            ("goal_hierarchy", _) => self.goal_hierarchy(arguments, at)?,
            _ if name.starts_with("restart_") => self.restarts(name, arguments, at)?,
            _ if is_for_the_compiler(name) => {}
            _ => self.ignore(name, at),
        }
        Ok(())
    }

    /// The variables beyond the last value get no hint, as MiniZinc 2.6 allows.
    fn warm_start(&mut self, variables: &Annotation<'_>, values: &Annotation<'_>, at: Position) {
        let (Ok(variables), Some(values)) = (self.variables_of(variables), self.numbers_of(values))
        else {
            self.ignore("warm_start", at);
            return;
        };
        if values.len() > variables.len() {
            let message = "`warm_start` has more values than variables, and the rest are ignored";
            self.program.warnings.push(at.says(message));
        }
        for (variable, value) in variables.into_iter().zip(values) {
            self.program.strategy.hints.push(Hint { variable, value });
        }
    }

    fn numbers_of(&self, annotation: &Annotation<'_>) -> Option<Vec<i64>> {
        self.variables_of(annotation).ok()?.into_iter().map(Value::constant).collect()
    }

    fn variables_of(&self, annotation: &Annotation<'_>) -> Result<Vec<Value>> {
        let values = match &annotation.term {
            Term::List(parts) => parts.iter().map(|it| self.value_of(it)).collect::<Result<_>>()?,
            _ => self.program.items_of(&self.value_of(annotation)?).to_vec(),
        };
        let mut types = values.iter().map(|it| it.type_of());
        match types.find(|it| it.is_array || !matches!(it.base, Base::Int | Base::Bool)) {
            Some(found) => Err(annotation.at.says(format!("a search cannot branch on {found}"))),
            None => Ok(values),
        }
    }

    /// The default stands in for a name that is unknown.
    fn keyword<T: Default>(
        &mut self,
        annotation: &Annotation<'a>,
        named: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        let Term::Call(name, _) = annotation.term else {
            return Err(annotation
                .at
                .says("expected a name such as `first_fail` or `indomain_min`"));
        };
        Ok(named(name).unwrap_or_else(|| {
            self.ignore(name, annotation.at);
            T::default()
        }))
    }

    fn restarts(
        &mut self,
        name: &'a str,
        arguments: &[Annotation<'_>],
        at: Position,
    ) -> Result<()> {
        let scale = |argument| match self.value_of(argument)? {
            Value::Int(scale) => Ok(u64::try_from(scale).ok().filter(|&it| it > 0)),
            _ => Err(argument.at.says("the scale of restarts must be an integer")),
        };
        let base = |argument: &Annotation<'_>| match self.value_of(argument) {
            Ok(Value::Float(base)) => Some(base).filter(|it| it.is_finite() && *it >= 1.0),
            Ok(Value::Int(base @ 1..)) => Some(base as f64),
            _ => None,
        };
        let restarts = match (name, arguments) {
            ("restart_none", _) => Some(Restarts::NEVER),
            ("restart_constant", [it]) => scale(it)?.map(Restarts::constant),
            ("restart_linear", [it]) => scale(it)?.map(Restarts::linear),
            ("restart_luby", [it]) => scale(it)?.map(Restarts::luby),
            ("restart_geometric", [factor, it]) => {
                scale(it)?.zip(base(factor)).map(|(scale, base)| Restarts::geometric(scale, base))
            }
            ("restart_constant" | "restart_linear" | "restart_luby", _) => {
                return Err(at.says(format!("`{name}` takes a scale")));
            }
            ("restart_geometric", _) => {
                return Err(at.says("`restart_geometric` takes a base and a scale"));
            }
            _ => {
                self.ignore(name, at);
                return Ok(());
            }
        };
        if restarts.is_none() {
            let numbers = if arguments.len() == 2 { "base and scale" } else { "scale" };
            let message = format!("`{name}` is ignored: its {numbers} must be at least 1");
            self.program.warnings.push(at.says(message));
            return Ok(());
        }
        let strategy = &mut self.program.strategy;
        if let Some(earlier) = strategy.restarts_at.filter(|_| strategy.restarts != restarts) {
            let message = format!("these restarts are ignored, since `{name}` comes after them");
            self.program.warnings.push(earlier.says(message));
        }
        strategy.restarts = restarts;
        strategy.restarts_at = Some(at);
        Ok(())
    }
}
