//! The annotations of the solve item.

use csp_core::Restarts;

use super::Parser;
use super::annotations::{Annotation, AnnotationTerm, is_for_the_compiler};
use crate::diagnostic::{Location, Result};
use crate::strategy::{Hint, SearchPhase, ValueSelection, VariableSelection};
use crate::value::{Base, Value};

impl<'a> Parser<'a> {
    /// Adds what the annotation asks for to the program's strategy.
    pub(super) fn follow(&mut self, annotation: &Annotation<'a>) -> Result<()> {
        let at = annotation.at;
        let AnnotationTerm::Call(name, ref arguments) = annotation.term else {
            return Err(at.says("expected a search annotation"));
        };
        let takes = |what| Err(at.says(format!("`{name}` takes {what}")));
        match (name, &arguments[..]) {
            (
                "seq_search" | "warm_start_array",
                [Annotation { term: AnnotationTerm::List(parts), .. }],
            ) => {
                for part in parts {
                    self.follow(part)?;
                }
            }
            ("seq_search" | "warm_start_array", _) => return takes("a list of search annotations"),
            (
                "int_search" | "bool_search",
                [variables, selection, choice] | [variables, selection, choice, _],
            ) => {
                let phase = SearchPhase {
                    variables: self.variables_of(variables)?,
                    selection: self.order(selection, VariableSelection::named)?,
                    choice: self.order(choice, ValueSelection::named)?,
                };
                if let Some(exploration) = arguments.get(3) {
                    let name = keyword(exploration)?;
                    if name != "complete" {
                        self.ignore(name, exploration.at);
                    }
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
    fn warm_start(&mut self, variables: &Annotation<'_>, values: &Annotation<'_>, at: Location) {
        let variables = self.variables_of(variables);
        let values = self.numbers_of(values);
        let (Ok(variables), Some(values)) = (variables, values) else {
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

    /// `None` unless the annotation holds integer or Boolean literals alone.
    fn numbers_of(&self, annotation: &Annotation<'_>) -> Option<Vec<i64>> {
        self.variables_of(annotation).ok()?.into_iter().map(Value::constant).collect()
    }

    /// The variables and literals of a list, or of the declaration that is named.
    fn variables_of(&self, annotation: &Annotation<'_>) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        if let AnnotationTerm::List(parts) = &annotation.term {
            for part in parts {
                values.push(self.value_of(part)?);
            }
        } else {
            values.extend_from_slice(self.program.items_of(&self.value_of(annotation)?));
        }

        for value in &values {
            let found = value.type_of();
            if found.is_array || !matches!(found.base, Base::Int | Base::Bool) {
                return Err(annotation.at.says(format!("a search cannot branch on {found}")));
            }
        }
        Ok(values)
    }

    /// The variable or value order that is named. The default stands in for an unknown one.
    fn order<T: Default>(
        &mut self,
        annotation: &Annotation<'a>,
        named: fn(&str) -> Option<T>,
    ) -> Result<T> {
        let name = keyword(annotation)?;
        let order = named(name);
        if order.is_none() {
            self.ignore(name, annotation.at);
        }
        Ok(order.unwrap_or_default())
    }

    fn restarts(
        &mut self,
        name: &'a str,
        arguments: &[Annotation<'_>],
        at: Location,
    ) -> Result<()> {
        let restarts = match (name, arguments) {
            ("restart_none", _) => Some(Restarts::NEVER),
            ("restart_constant", [scale]) => self.restart_scale(scale)?.map(Restarts::constant),
            ("restart_linear", [scale]) => self.restart_scale(scale)?.map(Restarts::linear),
            ("restart_luby", [scale]) => self.restart_scale(scale)?.map(Restarts::luby),
            ("restart_geometric", [base, scale]) => {
                match (self.restart_scale(scale)?, self.restart_base(base)) {
                    (Some(scale), Some(base)) => Some(Restarts::geometric(scale, base)),
                    _ => None,
                }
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
        if let Some(earlier) = strategy.restarts_at
            && strategy.restarts != restarts
        {
            let message = format!("these restarts are ignored, since `{name}` comes after them");
            self.program.warnings.push(earlier.says(message));
        }
        strategy.restarts = restarts;
        strategy.restarts_at = Some(at);
        Ok(())
    }

    /// `None` for an integer below 1.
    fn restart_scale(&self, argument: &Annotation<'_>) -> Result<Option<u64>> {
        match self.value_of(argument)? {
            Value::Int(scale @ 1..) => Ok(Some(scale as u64)),
            Value::Int(_) => Ok(None),
            _ => Err(argument.at.says("the scale of restarts must be an integer")),
        }
    }

    /// `None` for anything but a finite number from 1.
    fn restart_base(&self, argument: &Annotation<'_>) -> Option<f64> {
        match self.value_of(argument) {
            Ok(Value::Float(base)) if base.is_finite() && base >= 1.0 => Some(base),
            Ok(Value::Int(base @ 1..)) => Some(base as f64),
            _ => None,
        }
    }
}

fn keyword<'a>(annotation: &Annotation<'a>) -> Result<&'a str> {
    match annotation.term {
        AnnotationTerm::Call(name, _) => Ok(name),
        _ => Err(annotation.at.says("expected a name such as `first_fail` or `indomain_min`")),
    }
}
