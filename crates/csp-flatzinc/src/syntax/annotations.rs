//! Annotations in general, and those on declarations and constraints.

use csp_core::Consistency;

use super::{Parser, Token};
use crate::diagnostic::{Location, Result, quoted};
use crate::int_set::IntSet;
use crate::program::IndexSet;
use crate::value::Value;

/// Annotations are the only thing in FlatZinc that nests. The limit keeps a file from overflowing
/// the stack.
const MOST_NESTING: usize = 100;

#[derive(Debug)]
pub(super) struct Annotation<'a> {
    pub(super) at: Location,
    pub(super) term: AnnotationTerm<'a>,
}

#[derive(Debug)]
pub(super) enum AnnotationTerm<'a> {
    /// A name, with its arguments if they are of use. A bare name may be that of a declaration.
    Call(&'a str, Vec<Annotation<'a>>),
    List(Vec<Annotation<'a>>),
    Value(Value),
    Text(&'a str),
}

/// What the annotations of a declaration or a constraint say.
#[derive(Debug, Default)]
pub(super) struct Notes {
    /// The index sets to print the value with, which are none for a single value.
    pub(super) output: Option<Vec<IndexSet>>,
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
        let term = match self.token {
            Token::Word(name) => self.named_term(name, depth)?,
            _ if depth == 0 => return Err(self.expected("an annotation")),
            Token::Symbol(b'[') => {
                AnnotationTerm::List(self.bracketed_annotations(b']', depth + 1)?)
            }
            Token::Text(text) => {
                self.advance()?;
                AnnotationTerm::Text(text)
            }
            _ => AnnotationTerm::Value(self.basic_expression()?),
        };
        Ok(Annotation { at, term })
    }

    /// The name that is next, with any arguments or subscript.
    fn named_term(&mut self, name: &'a str, depth: usize) -> Result<AnnotationTerm<'a>> {
        let at = self.at;
        self.advance()?;
        match self.token {
            Token::Symbol(b'(') if has_arguments_to_read(name) => {
                Ok(AnnotationTerm::Call(name, self.bracketed_annotations(b')', depth + 1)?))
            }
            Token::Symbol(b'(') => {
                self.advance()?;
                self.skip()?;
                self.expect(Token::Symbol(b')'))?;
                Ok(AnnotationTerm::Call(name, Vec::new()))
            }
            Token::Symbol(b'[') => Ok(AnnotationTerm::Value(self.named(name, at)?)),
            _ => Ok(AnnotationTerm::Call(name, Vec::new())),
        }
    }

    /// The annotations from the opening bracket that is next, up to the symbol `close`.
    fn bracketed_annotations(&mut self, close: u8, depth: usize) -> Result<Vec<Annotation<'a>>> {
        self.advance()?;
        let mut annotations = Vec::new();
        self.list(close, |parser| {
            annotations.push(parser.annotation(depth)?);
            Ok(())
        })?;
        Ok(annotations)
    }

    /// Reads the annotations of a declaration or a constraint.
    pub(super) fn notes(&mut self) -> Result<Notes> {
        let mut notes = Notes::default();
        while self.eat(Token::DoubleColon)? {
            let Annotation { at, term } = self.annotation(0)?;
            let AnnotationTerm::Call(name, arguments) = term else {
                return Err(at.says("expected an annotation, found a value"));
            };
            match (name, &arguments[..]) {
                ("var_is_introduced" | "is_defined_var", _) => notes.is_auxiliary = true,
                ("output_var", _) => notes.output = Some(Vec::new()),
                ("output_array", _) => {
                    let Some(dimensions) = self.dimensions(&arguments) else {
                        let message = "`output_array` takes a list of ranges, as `[1..2, 1..3]`";
                        return Err(at.says(message));
                    };
                    notes.output = Some(dimensions);
                }
                ("domain" | "domain_propagation", _) => notes.level = Some(Consistency::Domain),
                ("bounds" | "bounds_propagation", _) => notes.level = Some(Consistency::Bounds),
                ("value_propagation", _) => notes.level = Some(Consistency::Value),
                ("mzn_constraint_name", [Annotation { term: AnnotationTerm::Text(text), .. }]) => {
                    notes.name = Some(unescaped(text));
                }
                _ if is_for_the_compiler(name) => {}
                _ => self.ignore(name, at),
            }
        }
        Ok(notes)
    }

    /// `None` unless the arguments are one list of ranges.
    fn dimensions(&self, arguments: &[Annotation<'_>]) -> Option<Vec<IndexSet>> {
        let [Annotation { term: AnnotationTerm::List(ranges), .. }] = arguments else {
            return None;
        };
        let mut dimensions = Vec::new();
        for range in ranges {
            let Ok(set @ Value::Set(_)) = self.value_of(range) else { return None };
            let IntSet::Range(first, last) = *self.program.set_of(set) else { return None };
            dimensions.push(IndexSet { first, last });
        }
        Some(dimensions)
    }

    /// The literal, or the declaration that is named.
    pub(super) fn value_of(&self, annotation: &Annotation<'_>) -> Result<Value> {
        match annotation.term {
            AnnotationTerm::Value(value) => Ok(value),
            AnnotationTerm::Call(name, ref arguments) if arguments.is_empty() => {
                self.look_up(name, annotation.at)
            }
            _ => Err(annotation.at.says("expected a value or a variable")),
        }
    }

    /// Warns of an annotation that is not followed, once for each name.
    pub(super) fn ignore(&mut self, name: &'a str, at: Location) {
        let is_first = self.ignored.insert(name);
        if is_first {
            let message =
                format!("the annotation {} is not supported, and is ignored", quoted(name));
            self.program.warnings.push(at.says(message));
        }
    }
}

/// The arguments of other annotations are passed over, since they may be any values of MiniZinc.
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
    let mut plain = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
            continue;
        }
        match characters.next() {
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some(escaped) => plain.push(escaped),
            None => {}
        }
    }
    plain
}
