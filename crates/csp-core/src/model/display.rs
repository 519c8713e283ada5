//! Prints models and constraints, with their variables' names.

use std::fmt::{self, Write};

use super::declaration::{Dimensions, VariableKind};
use super::syntax::{Call, Comparator, Connective, Leaf, Logic};
use super::{Constraint, Expr, Model, ModelError};
use crate::domain::Domain;
use crate::flat::fault::Fault;
use crate::flat::{Argument, Function};
use crate::store::IntVar;

/// A constraint's text is cut after about five lines of a terminal. With shared parts, the whole of it
/// could be longer than any memory.
const MOST_BYTES: usize = 400;

/// A line for each declaration, then one for each constraint, then one for each preference.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for declaration in self.declarations.iter() {
            let shape = match declaration.shape {
                Dimensions::Single => String::new(),
                Dimensions::List(count) => format!("[0..{count}]"),
                Dimensions::Grid { height, width } => format!("[0..{height}, 0..{width}]"),
            };
            writeln!(f, "{}{shape} in {}", declaration.name, declaration.domain_text())?;
        }

        for constraint in self.constraints.iter() {
            writeln!(f, "{}", self.line_of(&constraint))?;
        }
        for preference in self.preferences() {
            writeln!(f, "{}, or pay {}", self.line_of(&preference.wish), preference.weight)?;
        }
        Ok(())
    }
}

impl Model {
    /// The constraint's name, or else its text.
    pub(crate) fn name_of(&self, constraint: &Constraint) -> String {
        match &constraint.name {
            Some(name) => name.to_string(),
            None => self.text_of(constraint),
        }
    }

    /// The constraint's text, after its name if it has one.
    fn line_of(&self, constraint: &Constraint) -> String {
        let text = self.text_of(constraint);
        match &constraint.name {
            Some(name) => format!("{name}: {text}"),
            None => text,
        }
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
        let outcome = printer.constraint(constraint);
        if outcome.is_err() {
            printer.text.push_str("...");
        }
        printer.text
    }
}

/// Writes the text of one constraint, and fails once that has [`MOST_BYTES`].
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

impl<'a> Printer<'a> {
    fn separated<T>(
        &mut self,
        items: &[T],
        separator: &str,
        print: impl Fn(&mut Self, &T) -> fmt::Result,
    ) -> fmt::Result {
        for (position, item) in items.iter().enumerate() {
            if position > 0 {
                self.write_str(separator)?;
            }
            print(self, item)?;
        }
        Ok(())
    }

    fn parenthesized_if(
        &mut self,
        is_needed: bool,
        print: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        self.write_str(if is_needed { "(" } else { "" })?;
        print(self)?;
        self.write_str(if is_needed { ")" } else { "" })
    }

    fn constraint(&mut self, constraint: &Constraint) -> fmt::Result {
        match &*constraint.logic {
            Logic::Faulty(Fault::UnknownOption(option)) => self.write_str(option),
            Logic::Faulty(_) => self.write_str("?"),
            Logic::Literal(literal) => self.literal(*literal),
            Logic::Compare(left, comparator, right) => {
                self.expression(left)?;
                self.write_str(comparator.symbol())?;
                self.expression(right)
            }
            Logic::Member(expr, values) => self.membership(expr, values),
            Logic::Global(call) => {
                self.write_str(call.name)?;
                self.write_str("(")?;
                self.separated(&call.global.arguments(), ", ", Self::argument)?;
                self.write_str(")")
            }
            Logic::Propagator(name, _) => write!(self, "{name}()"),
            Logic::Not(inner) => {
                self.write_str("not (")?;
                self.constraint(inner)?;
                self.write_str(")")
            }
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

    fn literal(&mut self, literal: IntVar) -> fmt::Result {
        if literal.is_constant() {
            return write!(self, "{}", literal.offset() == 1);
        }
        if literal.is_negated() {
            self.write_str("not ")?;
        }
        self.variable(literal)
    }

    /// A constraint beside a connective.
    fn part(&mut self, part: &Constraint) -> fmt::Result {
        let is_compound =
            matches!(*part.logic, Logic::Join(..) | Logic::Implies(_) | Logic::Iff(_));
        self.parenthesized_if(is_compound, |printer| printer.constraint(part))
    }

    /// The text of each option, if the expression is just a choice.
    fn labels_of(&self, expr: &Expr) -> Option<&'a [String]> {
        let Leaf::Var(var) = bare_leaf(expr)? else { return None };
        match &self.model.declaration_of(*var)?.kind {
            VariableKind::Choice(labels) => Some(labels),
            VariableKind::Int | VariableKind::Bool => None,
        }
    }

    /// A choice's options print as themselves, not as their positions.
    fn membership(&mut self, expr: &Expr, values: &Domain) -> fmt::Result {
        self.expression(expr)?;
        let Some(labels) = self.labels_of(expr) else { return write!(self, " in {values}") };

        let mut allowed = Vec::new();
        for (position, label) in (0..).zip(labels) {
            if values.contains(position) {
                allowed.push(label.as_str());
            }
        }
        match allowed[..] {
            [only] => write!(self, " is {only}"),
            _ => write!(self, " in {{{}}}", allowed.join(", ")),
        }
    }

    fn argument(&mut self, argument: &Argument<'_, Expr>) -> fmt::Result {
        match argument {
            Argument::Terms(terms) => self.list(terms),
            Argument::Constants(constants) => write!(self, "{constants:?}"),
        }
    }

    fn list(&mut self, items: &[Expr]) -> fmt::Result {
        self.write_str("[")?;
        self.separated(items, ", ", Self::expression)?;
        self.write_str("]")
    }

    fn expression(&mut self, expr: &Expr) -> fmt::Result {
        let constant = expr.constant;
        if expr.terms.is_empty() {
            return write!(self, "{constant}");
        }

        for (position, (weight, leaf)) in expr.terms.iter().enumerate() {
            if position > 0 {
                self.write_str(if weight < 0 { " - " } else { " + " })?;
            } else if weight < 0 {
                self.write_str("-")?;
            }
            self.term(weight.unsigned_abs(), leaf)?;
        }

        if constant != 0 {
            let sign = if constant < 0 { '-' } else { '+' };
            write!(self, " {sign} {}", constant.unsigned_abs())?;
        }
        Ok(())
    }

    /// A term of a sum, without its sign.
    fn term(&mut self, magnitude: u64, leaf: &Leaf) -> fmt::Result {
        let is_scaled = magnitude != 1;
        if is_scaled {
            write!(self, "{magnitude} * ")?;
        }
        match leaf {
            Leaf::Var(var) => self.variable(*var),
            Leaf::Call(call) if is_scaled && is_infix(call) => {
                self.write_str("(")?;
                self.call(call)?;
                self.write_str(")")
            }
            Leaf::Call(call) => self.call(call),
        }
    }

    /// An expression beside `*`, `/` or `%`.
    fn operand(&mut self, expr: &Expr) -> fmt::Result {
        let is_compound = match bare_leaf(expr) {
            Some(Leaf::Var(_)) => false,
            Some(Leaf::Call(call)) => is_infix(call),
            None => !expr.terms.is_empty(),
        };
        self.parenthesized_if(is_compound, |printer| printer.expression(expr))
    }

    fn call(&mut self, call: &Call) -> fmt::Result {
        match call {
            Call::Function(function, operands) => self.function(function, operands),
            Call::Truth(constraint) => {
                self.write_str("(")?;
                self.constraint(constraint)?;
                self.write_str(")")
            }
            Call::Faulty(_) => self.write_str("?"),
        }
    }

    fn function(&mut self, function: &Function, operands: &[Expr]) -> fmt::Result {
        match function {
            Function::Product => self.separated(operands, " * ", Self::operand),
            Function::Quotient => self.separated(operands, " / ", Self::operand),
            Function::Remainder => self.separated(operands, " % ", Self::operand),
            Function::Absolute => self.arguments("abs(", operands),
            Function::Maximum => self.arguments("max(", operands),
            Function::Minimum => self.arguments("min(", operands),
            Function::Element => {
                let (index, items) = operands.split_at(1);
                self.list(items)?;
                self.list(index)
            }
            Function::Cell { width } => {
                let (row_and_column, cells) = operands.split_at(2);
                let rows = Vec::from_iter(cells.chunks((*width).max(1)));
                self.write_str("[")?;
                self.separated(&rows, ", ", |printer, row| printer.list(row))?;
                self.write_str("]")?;
                self.list(row_and_column)
            }
            Function::Count(value) => self.count(operands, *value),
        }
    }

    /// The arguments of a function, between its opening and a closing parenthesis.
    fn arguments(&mut self, opening: &str, arguments: &[Expr]) -> fmt::Result {
        self.write_str(opening)?;
        self.separated(arguments, ", ", Self::expression)?;
        self.write_str(")")
    }

    fn count(&mut self, terms: &[Expr], value: i64) -> fmt::Result {
        let closing = match self.shared_label(terms, value) {
            Some(label) => format!(", {label})"),
            None => format!(", {value})"),
        };
        self.write_str("count(")?;
        self.list(terms)?;
        self.write_str(&closing)
    }

    /// The text of the option that a value stands for, if every term is a choice and they agree on it.
    fn shared_label(&self, terms: &[Expr], value: i64) -> Option<&'a String> {
        let position = usize::try_from(value).ok()?;
        let label_of = |term| self.labels_of(term)?.get(position);

        let label = label_of(terms.first()?)?;
        terms.iter().all(|term| label_of(term) == Some(label)).then_some(label)
    }

    fn variable(&mut self, var: IntVar) -> fmt::Result {
        match self.model.declaration_of(var) {
            Some(declaration) => self.write_str(&declaration.name_of(var.index())),
            None => self.write_str("?"),
        }
    }
}

/// The variable or the call that is the whole expression, with no weight and no constant.
fn bare_leaf(expr: &Expr) -> Option<&Leaf> {
    match expr.terms.only() {
        Some((1, leaf)) if expr.constant == 0 => Some(leaf),
        _ => None,
    }
}

fn is_infix(call: &Call) -> bool {
    matches!(call, Call::Function(Function::Product | Function::Quotient | Function::Remainder, _))
}

impl Comparator {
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
