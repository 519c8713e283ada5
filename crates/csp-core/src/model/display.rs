//! Prints models and constraints, with their variables' names.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::declaration::{Kind, Shape};
use super::syntax::{Call, Comparison, Connective, Leaf, Logic};
use super::{Constraint, Expr, Model, ModelError};
use crate::domain::Domain;
use crate::flat::Function;
use crate::flat::fault::Fault;
use crate::store::IntVar;

/// A constraint's text is cut here. With shared parts it could be longer than any memory.
const MOST_BYTES: usize = 400;

/// A line for each declaration, then one for each constraint.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for declaration in self.declarations.iter() {
            let shape = match declaration.shape {
                Shape::Single => String::new(),
                Shape::List(count) => format!("[0..{count}]"),
                Shape::Grid(height, width) => format!("[0..{height}, 0..{width}]"),
            };
            writeln!(f, "{}{shape} in {}", declaration.name, declaration.values())?;
        }
        let line = |constraint: &Constraint| match &constraint.name {
            Some(name) => format!("{name}: {}", self.text_of(constraint)),
            None => self.text_of(constraint),
        };
        self.constraints.iter().try_for_each(|it| writeln!(f, "{}", line(&it)))?;
        self.preferences()
            .iter()
            .try_for_each(|it| writeln!(f, "{}, or pay {}", line(&it.wish), it.weight))
    }
}

impl Model {
    /// Its name, or else its text.
    pub(crate) fn name_of(&self, constraint: &Constraint) -> String {
        constraint.name.as_deref().map_or_else(|| self.text_of(constraint), String::from)
    }

    /// The error for a mistake in the constraint at this position.
    pub(crate) fn blame(
        &self,
        fault: Fault,
        constraint: &Constraint,
        position: usize,
    ) -> ModelError {
        let name = match &constraint.name {
            Some(name) => name.to_string(),
            None => format!("#{}: {}", position + 1, self.text_of(constraint)),
        };
        fault.in_constraint(name, Some(position))
    }

    fn text_of(&self, constraint: &Constraint) -> String {
        let mut printer = Printer { model: self, text: String::new() };
        if printer.constraint(constraint).is_err() {
            printer.text.push_str("...");
        }
        printer.text
    }
}

struct Printer<'a> {
    model: &'a Model,
    text: String,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.text.len() >= MOST_BYTES {
            return Err(fmt::Error);
        }
        self.text.write_str(text)
    }
}

impl Printer<'_> {
    fn separated<T>(
        &mut self,
        items: &[T],
        separator: &str,
        print: impl Fn(&mut Self, &T) -> fmt::Result,
    ) -> fmt::Result {
        items.iter().enumerate().try_for_each(|(position, item)| {
            self.write_str(if position == 0 { "" } else { separator })?;
            print(self, item)
        })
    }

    fn enclosed(
        &mut self,
        [open, close]: [&str; 2],
        print: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(open)?;
        print(self)?;
        self.write_str(close)
    }

    fn constraint(&mut self, constraint: &Constraint) -> fmt::Result {
        match &*constraint.logic {
            Logic::Faulty(Fault::UnknownOption(option)) => self.write_str(option),
            Logic::Faulty(_) => self.write_str("?"),
            Logic::Literal(literal) if literal.is_constant() => {
                write!(self, "{}", literal.offset() == 1)
            }
            Logic::Literal(literal) => {
                self.write_str(if literal.is_negated() { "not " } else { "" })?;
                self.variable(*literal)
            }
            Logic::Compare(left, comparison, right) => {
                self.expression(left)?;
                self.write_str(comparison.symbol())?;
                self.expression(right)
            }
            Logic::Member(expr, values) => self.membership(expr, values),
            Logic::Global(global) => {
                self.write_str(global.name)?;
                self.enclosed(["(", ")"], |it| {
                    it.separated(&global.lists, ", ", |it, list| it.list(list))
                })
            }
            Logic::Propagator(name, _) => write!(self, "{name}()"),
            Logic::Not(inner) => self.enclosed(["not (", ")"], |it| it.constraint(inner)),
            Logic::Join(connective, parts) if parts.is_empty() => {
                write!(self, "{}", *connective == Connective::And)
            }
            Logic::Join(Connective::And, parts) => self.separated(parts, " and ", Self::part),
            Logic::Join(Connective::Or, parts) => self.separated(parts, " or ", Self::part),
            Logic::Join(Connective::Xor, parts) => self.separated(parts, " xor ", Self::part),
            Logic::Implies(parts) => self.separated(parts, " implies ", Self::part),
            Logic::Iff(parts) => self.separated(parts, " iff ", Self::part),
        }
    }

    fn part(&mut self, part: &Constraint) -> fmt::Result {
        let is_compound =
            matches!(*part.logic, Logic::Join(..) | Logic::Implies(_) | Logic::Iff(_));
        self.enclosed(if is_compound { ["(", ")"] } else { ["", ""] }, |it| it.constraint(part))
    }

    /// How its options print, if the expression is just a choice.
    fn options_of(&self, expr: &Expr) -> Option<Arc<[String]>> {
        let (Some((1, Leaf::Var(var))), 0) = (expr.terms.only(), expr.constant) else {
            return None;
        };
        let Kind::Choice(labels) = &self.model.declaration_of(*var)?.kind else { return None };
        Some(Arc::clone(labels))
    }

    /// A choice's options print as themselves.
    fn membership(&mut self, expr: &Expr, values: &Domain) -> fmt::Result {
        self.expression(expr)?;
        if let Some(labels) = self.options_of(expr) {
            let chosen = labels.iter().zip(0..).filter(|&(_, position)| values.contains(position));
            return match &chosen.map(|(label, _)| label.as_str()).collect::<Vec<_>>()[..] {
                [only] => write!(self, " is {only}"),
                labels => write!(self, " in {{{}}}", labels.join(", ")),
            };
        }
        write!(self, " in {values}")
    }

    fn list(&mut self, items: &[Expr]) -> fmt::Result {
        self.enclosed(["[", "]"], |it| it.separated(items, ", ", Self::expression))
    }

    fn expression(&mut self, expr: &Expr) -> fmt::Result {
        for (position, (weight, leaf)) in expr.terms.iter().enumerate() {
            self.write_str(
                [["", "-"], [" + ", " - "]][usize::from(position > 0)][usize::from(weight < 0)],
            )?;
            let is_scaled = weight.unsigned_abs() != 1;
            if is_scaled {
                write!(self, "{} * ", weight.unsigned_abs())?;
            }
            match leaf {
                Leaf::Var(var) => self.variable(*var)?,
                Leaf::Call(call) if is_scaled && is_infix(call) => {
                    self.enclosed(["(", ")"], |it| it.call(call))?
                }
                Leaf::Call(call) => self.call(call)?,
            }
        }
        match expr.constant {
            constant if expr.terms.is_empty() => write!(self, "{constant}"),
            0 => Ok(()),
            constant => write!(
                self,
                " {} {}",
                if constant < 0 { '-' } else { '+' },
                constant.unsigned_abs()
            ),
        }
    }

    fn operand(&mut self, expr: &Expr) -> fmt::Result {
        let is_simple = match expr.terms.only() {
            Some((1, leaf)) => {
                expr.constant == 0 && !matches!(leaf, Leaf::Call(call) if is_infix(call))
            }
            _ => expr.terms.is_empty(),
        };
        self.enclosed(if is_simple { ["", ""] } else { ["(", ")"] }, |it| it.expression(expr))
    }

    fn call(&mut self, call: &Call) -> fmt::Result {
        match call {
            Call::Function(function, operands) => self.function(function, operands),
            Call::Truth(constraint) => self.enclosed(["(", ")"], |it| it.constraint(constraint)),
            Call::Faulty(_) => self.write_str("?"),
        }
    }

    fn function(&mut self, function: &Function, operands: &[Expr]) -> fmt::Result {
        let arguments = |it: &mut Self| it.separated(operands, ", ", Self::expression);
        match function {
            Function::Product => self.separated(operands, " * ", Self::operand),
            Function::Quotient => self.separated(operands, " / ", Self::operand),
            Function::Remainder => self.separated(operands, " % ", Self::operand),
            Function::Absolute => self.enclosed(["abs(", ")"], arguments),
            Function::Maximum => self.enclosed(["max(", ")"], arguments),
            Function::Minimum => self.enclosed(["min(", ")"], arguments),
            Function::Element => self.list(&operands[1..]).and_then(|()| self.list(&operands[..1])),
            Function::Cell { width } => {
                let rows: Vec<&[Expr]> = operands[2..].chunks((*width).max(1)).collect();
                self.enclosed(["[", "]"], |it| it.separated(&rows, ", ", |it, row| it.list(row)))?;
                self.list(&operands[..2])
            }
            Function::Count(value) => {
                let label = |it| self.options_of(it)?.get(usize::try_from(*value).ok()?).cloned();
                let is_shared =
                    |own: &String| operands.iter().all(|it| label(it).as_ref() == Some(own));
                let value = operands
                    .first()
                    .and_then(label)
                    .filter(is_shared)
                    .unwrap_or_else(|| value.to_string());
                self.enclosed(["count(", &format!(", {value})")], |it| it.list(operands))
            }
        }
    }

    fn variable(&mut self, var: IntVar) -> fmt::Result {
        match self.model.declaration_of(var) {
            Some(declaration) => self.write_str(&declaration.name_of(var.index())),
            None => self.write_str("?"),
        }
    }
}

fn is_infix(call: &Call) -> bool {
    matches!(call, Call::Function(Function::Product | Function::Quotient | Function::Remainder, _))
}

impl Comparison {
    fn symbol(self) -> &'static str {
        match self {
            Self::Equal => " == ",
            Self::NotEqual => " != ",
            Self::Less => " < ",
            Self::AtMost => " <= ",
            Self::Greater => " > ",
            Self::AtLeast => " >= ",
        }
    }
}
