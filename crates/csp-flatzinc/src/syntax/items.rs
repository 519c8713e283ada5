//! The items of a file.

use super::goals::check_objective;
use super::{Parser, Token};
use crate::diagnostic::{Diagnostic, Location, Result, quoted};
use crate::predicate::{CallForm, Signature};
use crate::program::{CallName, PredicateCall, Program, SolveGoal};
use crate::value::BOOL;

impl Parser<'_> {
    pub(super) fn file(mut self) -> Result<Program> {
        let is_empty = self.token == Token::End;
        let mut has_goal = false;
        while self.token != Token::End {
            match self.token {
                Token::Word("constraint") => self.constraint()?,
                Token::Word(
                    "var" | "array" | "int" | "bool" | "float" | "set" | "string" | "ann",
                ) => {
                    self.declaration()?;
                }
                Token::Word("predicate") => self.skip_predicate()?,
                Token::Word("solve") if has_goal => {
                    return Err(self.at.says("this is a second `solve` item"));
                }
                Token::Word("solve") => {
                    self.solve()?;
                    has_goal = true;
                }
                Token::Word(word @ ("include" | "output" | "enum" | "function" | "par")) => {
                    return Err(self.at.says(format!(
                        "`{word}` is MiniZinc, not FlatZinc; run such a model with \
                         `minizinc --solver csp`"
                    )));
                }
                Token::Symbol(b';') => {}
                _ => return Err(self.expected("a declaration, `constraint` or `solve`")),
            }
            self.expect(Token::Symbol(b';'))?;
        }

        if has_goal {
            Ok(self.program)
        } else if is_empty {
            Err(self.at.says("the file is empty: it has no `solve` item"))
        } else {
            Err(self.expected("a `solve` item"))
        }
    }

    /// A `predicate` item only repeats what the solver's library declared.
    fn skip_predicate(&mut self) -> Result<()> {
        self.advance()?;
        self.word("a name")?;
        self.expect(Token::Symbol(b'('))?;
        self.skip()?;
        self.expect(Token::Symbol(b')'))
    }

    fn constraint(&mut self) -> Result<()> {
        self.advance()?;
        let at = self.at;
        let name = self.word("the name of a constraint")?;
        self.expect(Token::Symbol(b'('))?;
        let signature = Signature::of(name).ok_or_else(|| unknown_constraint(name, at))?;
        let Signature { predicate, parameters, .. } = signature;

        let start = self.program.arguments.len();
        self.arguments(name, &signature)?;
        let given = &self.program.arguments[start..];
        let has_result = given.len() > signature.least_arguments();
        check_count(given.len(), &signature)
            .and_then(|()| predicate.check_shape(given))
            .map_err(|problem| at.says(format!("`{name}` {problem}")))?;

        let notes = self.notes()?;
        if notes.level.is_some() && predicate.ignores_strength() && !self.has_ignored_strength {
            self.has_ignored_strength = true;
            let message = format!("`{name}` has one strength, so its annotation of one is ignored");
            self.program.warnings.push(at.says(message));
        }
        if let Some(name) = notes.name {
            self.program.call_names.push(CallName { at, name });
        }

        let form = if has_result { CallForm::Reified } else { signature.form };
        let arguments = start as u32..(start + parameters.len()) as u32;
        self.program.calls.push(PredicateCall {
            predicate,
            form,
            level: notes.level,
            arguments,
            at,
        });
        Ok(())
    }

    /// Reads a call's arguments into the program, and checks their types.
    fn arguments(&mut self, name: &str, signature: &Signature) -> Result<()> {
        let start = self.program.arguments.len();
        let most = signature.most_arguments();
        self.list(b')', |parser| {
            let at = parser.at;
            let argument = parser.expression()?;
            let position = parser.program.arguments.len() - start;
            // The control of a reified form follows the parameters.
            let wanted = signature.parameters.get(position).unwrap_or(&BOOL);
            if position < most && !wanted.accepts(argument) {
                let number = position + 1;
                let found = argument.type_of();
                return Err(at.says(format!(
                    "argument {number} of `{name}` must be {wanted}, but is {found}"
                )));
            }
            parser.program.arguments.push(argument);
            Ok(())
        })
    }

    fn solve(&mut self) -> Result<()> {
        self.advance()?;
        while self.eat(Token::DoubleColon)? {
            let annotation = self.annotation(0)?;
            self.follow(&annotation)?;
        }

        let direction = match self.token {
            Token::Word("satisfy") => {
                self.set_goal(SolveGoal::Satisfy);
                return self.advance();
            }
            Token::Word("minimize") => SolveGoal::Minimize,
            Token::Word("maximize") => SolveGoal::Maximize,
            _ => return Err(self.expected("`satisfy`, `minimize` or `maximize`")),
        };
        self.advance()?;

        let at = self.at;
        let objective = self.expression()?;
        check_objective(objective, "the objective", at)?;
        self.set_goal(direction(objective));
        Ok(())
    }
}

/// The error completes a sentence that begins with the predicate's name.
fn check_count(count: usize, signature: &Signature) -> std::result::Result<(), String> {
    let least = signature.least_arguments();
    let most = signature.most_arguments();
    if (least..=most).contains(&count) {
        return Ok(());
    }
    let wanted = if least == most { least.to_string() } else { format!("{least} or {most}") };
    let noun = if most == 1 { "argument" } else { "arguments" };
    Err(format!("takes {wanted} {noun}, but is given {count}"))
}

fn unknown_constraint(name: &str, at: Location) -> Diagnostic {
    let advice = if name.contains("float") {
        "floats are not supported"
    } else {
        "FlatZinc must be compiled for this solver, by `minizinc --solver csp`"
    };
    at.says(format!("unknown constraint {}; {advice}", quoted(name)))
}
