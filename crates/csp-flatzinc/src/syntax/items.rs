//! The items of a file.

use super::goals::check_objective;
use super::{Parser, Token};
use crate::diagnostic::{Diagnostic, Position, Result, quoted};
use crate::predicate::{Form, Signature};
use crate::program::{Call, Goal, Program};
use crate::value::BOOL;

impl Parser<'_> {
    pub(super) fn file(mut self) -> Result<Program> {
        let (is_empty, mut has_goal) = (self.token == Token::End, false);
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
        match (has_goal, is_empty) {
            (true, _) => Ok(self.program),
            (_, true) => Err(self.at.says("the file is empty: it has no `solve` item")),
            _ => Err(self.expected("a `solve` item")),
        }
    }

    /// It only repeats what the solver's library declared.
    fn skip_predicate(&mut self) -> Result<()> {
        self.advance()?;
        self.word("a name")?;
        self.expect(Token::Symbol(b'('))?;
        self.skip()?;
        self.expect(Token::Symbol(b')'))
    }

    fn constraint(&mut self) -> Result<()> {
        self.advance()?;
        let (at, name) = (self.at, self.word("the name of a constraint")?);
        self.expect(Token::Symbol(b'('))?;
        let signature = Signature::of(name).ok_or_else(|| unknown_constraint(name, at))?;
        let Signature { predicate, parameters, .. } = signature;
        let least = parameters.len() + usize::from(signature.form != Form::Plain);
        let most = least + usize::from(signature.may_take_result);

        let start = self.program.arguments.len();
        self.list(b')', |this| {
            let (at, argument) = (this.at, this.expression()?);
            let position = this.program.arguments.len() - start;
            let wanted = parameters.get(position).unwrap_or(&BOOL);
            if position < most && !wanted.accepts(argument) {
                let (number, found) = (position + 1, argument.type_of());
                return Err(at.says(format!(
                    "argument {number} of `{name}` must be {wanted}, but is {found}"
                )));
            }
            this.program.arguments.push(argument);
            Ok(())
        })?;
        let arguments = &self.program.arguments[start..];
        let count = arguments.len();
        if count < least || count > most {
            let wanted =
                if least == most { least.to_string() } else { format!("{least} or {most}") };
            let noun = if most == 1 { "argument" } else { "arguments" };
            return Err(at.says(format!("`{name}` takes {wanted} {noun}, but is given {count}")));
        }
        predicate.check_shape(arguments).map_err(|it| at.says(format!("`{name}` {it}")))?;

        let notes = self.notes()?;
        if notes.level.is_some() && predicate.ignores_strength() && !self.has_ignored_strength {
            self.has_ignored_strength = true;
            let message = format!("`{name}` has one strength, so its annotation of one is ignored");
            self.program.warnings.push(at.says(message));
        }
        let form = if count > least { Form::Reified } else { signature.form };
        let arguments = start as u32..(start + parameters.len()) as u32;
        self.program.call_names.extend(notes.name.map(|it| (at, it)));
        self.program.calls.push(Call { predicate, form, level: notes.level, arguments, at });
        Ok(())
    }

    fn solve(&mut self) -> Result<()> {
        self.advance()?;
        while self.eat(Token::DoubleColon)? {
            let annotation = self.annotation(0)?;
            self.follow(&annotation)?;
        }
        let goal = match self.token {
            Token::Word("satisfy") => {
                self.set_goal(Goal::Satisfy);
                return self.advance();
            }
            Token::Word("minimize") => Goal::Minimize,
            Token::Word("maximize") => Goal::Maximize,
            _ => return Err(self.expected("`satisfy`, `minimize` or `maximize`")),
        };
        self.advance()?;
        let (at, objective) = (self.at, self.expression()?);
        check_objective(objective, "the objective", at)?;
        self.set_goal(goal(objective));
        Ok(())
    }
}

fn unknown_constraint(name: &str, at: Position) -> Diagnostic {
    let advice = if name.contains("float") {
        "floats are not supported"
    } else {
        "FlatZinc must be compiled for this solver, by `minizinc --solver csp`"
    };
    at.says(format!("unknown constraint {}; {advice}", quoted(name)))
}
