//! Annotations in general, and those on declarations and constraints.

use csp_core::Consistency;

use super::{Parser, Token};
use crate::diagnostic::{Position, Result, quoted};
use crate::int_set::IntSet;
use crate::value::Value;

/// Annotations are the only thing in FlatZinc that nests.
const MOST_NESTING: usize = 100;

#[derive(Debug)]
pub(super) struct Annotation<'a> {
    pub(super) at: Position,
    pub(super) term: Term<'a>,
}

#[derive(Debug)]
pub(super) enum Term<'a> {
    /// A name, with its arguments if they are of use. A bare name may be that of a declaration.
    Call(&'a str, Vec<Annotation<'a>>),
    List(Vec<Annotation<'a>>),
    Value(Value),
    Text(&'a str),
}

/// What the annotations of a declaration or a constraint say.
#[derive(Debug, Default)]
pub(super) struct Notes {
    /// The index sets to print it with, which are none for a single value.
    pub(super) output: Option<Vec<(i64, i64)>>,
    pub(super) is_auxiliary: bool,
    pub(super) level: Option<Consistency>,
    pub(super) name: Option<String>,
}

impl<'a> Parser<'a> {
    pub(super) fn annotation(&mut self, depth: usize) -> Result<Annotation<'a>> {
        let at = self.at;
        if depth > MOST_NESTING {
            return Err(at.says(format!("this annotation is nested more than {MOST_NESTING} deep")));
        }
        let parts = |this: &mut Self, close| {
            let mut parts = Vec::new();
            this.advance()?;
            this.list(close, |this| this.annotation(depth + 1).map(|it| parts.push(it)))?;
            Ok(parts)
        };
        let term = match self.token {
            Token::Word(name) => match self.advance().map(|()| self.token)? {
                Token::Symbol(b'(') if has_arguments_to_read(name) => {
                    Term::Call(name, parts(self, b')')?)
                }
                Token::Symbol(b'(') => {
                    self.advance()?;
                    self.skip()?;
                    self.expect(Token::Symbol(b')'))?;
                    Term::Call(name, Vec::new())
                }
                Token::Symbol(b'[') => Term::Value(self.named(name, at)?),
                _ => Term::Call(name, Vec::new()),
            },
            _ if depth == 0 => return Err(self.expected("an annotation")),
            Token::Symbol(b'[') => Term::List(parts(self, b']')?),
            Token::Text(text) => self.advance().map(|()| Term::Text(text))?,
            _ => Term::Value(self.basic_expression()?),
        };
        Ok(Annotation { at, term })
    }

    pub(super) fn notes(&mut self) -> Result<Notes> {
        let mut notes = Notes::default();
        while self.eat(Token::DoubleColon)? {
            let Annotation { at, term } = self.annotation(0)?;
            let Term::Call(name, arguments) = term else {
                return Err(at.says("expected an annotation, found a value"));
            };
            match (name, &arguments[..]) {
                ("var_is_introduced" | "is_defined_var", _) => notes.is_auxiliary = true,
                ("output_var", _) => notes.output = Some(Vec::new()),
                ("output_array", _) => {
                    let wrong =
                        || at.says("`output_array` takes a list of ranges, as `[1..2, 1..3]`");
                    notes.output = Some(self.dimensions(&arguments).ok_or_else(wrong)?);
                }
                ("domain" | "domain_propagation", _) => notes.level = Some(Consistency::Domain),
                ("bounds" | "bounds_propagation", _) => notes.level = Some(Consistency::Bounds),
                ("value_propagation", _) => notes.level = Some(Consistency::Value),
                ("mzn_constraint_name", [Annotation { term: Term::Text(text), .. }]) => {
                    notes.name = Some(unescaped(text));
                }
                _ if is_for_the_compiler(name) => {}
                _ => self.ignore(name, at),
            }
        }
        Ok(notes)
    }

    fn dimensions(&self, arguments: &[Annotation<'_>]) -> Option<Vec<(i64, i64)>> {
        let [Annotation { term: Term::List(ranges), .. }] = arguments else { return None };
        let ends = |range: &Annotation<'_>| match self.value_of(range).ok()? {
            set @ Value::Set(_) => match *self.program.set_of(set) {
                IntSet::Range(low, high) => Some((low, high)),
                IntSet::Runs(_) => None,
            },
            _ => None,
        };
        ranges.iter().map(ends).collect()
    }

    /// The literal, or the declaration that is named.
    pub(super) fn value_of(&self, annotation: &Annotation<'_>) -> Result<Value> {
        match annotation.term {
            Term::Value(value) => Ok(value),
            Term::Call(name, ref arguments) if arguments.is_empty() => {
                self.look_up(name, annotation.at)
            }
            _ => Err(annotation.at.says("expected a value or a variable")),
        }
    }

    pub(super) fn ignore(&mut self, name: &'a str, at: Position) {
        if self.ignored.insert(name) {
            let message =
                format!("the annotation {} is not supported, and is ignored", quoted(name));
            self.program.warnings.push(at.says(message));
        }
    }
}

/// The arguments of all others are passed over, since they may be any values of MiniZinc.
fn has_arguments_to_read(name: &str) -> bool {
    matches!(
        name,
        "output_array"
            | "mzn_constraint_name"
            | "seq_search"
            | "warm_start"
            | "warm_start_array"
            | "int_search"
            | "bool_search"
            | "restart_constant"
            | "restart_linear"
            | "restart_luby"
            | "restart_geometric"
            | "goal_hierarchy"
            | "min_goal"
            | "max_goal"
            | "int_min_goal"
            | "int_max_goal"
            | "sat_goal"
    )
}

/// MiniZinc's own bookkeeping, which asks nothing of a solver.
pub(super) fn is_for_the_compiler(name: &str) -> bool {
    matches!(
        name,
        "defines_var"
            | "is_reverse_map"
            | "domain_change_constraint"
            | "maybe_partial"
            | "no_cse"
            | "add_to_output"
            | "no_output"
            | "doc_comment"
            | "expression_name"
            | "constraint_name"
            | "empty_annotation"
    ) || ["mzn_", "ctx_", "promise_"].iter().any(|prefix| name.starts_with(prefix))
}

fn unescaped(text: &str) -> String {
    let mut characters = text.chars();
    let next = || match characters.next()? {
        '\\' => characters.next().map(|it| match it {
            'n' => '\n',
            't' => '\t',
            _ => it,
        }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}
