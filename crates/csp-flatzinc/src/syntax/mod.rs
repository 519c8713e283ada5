//! Reads FlatZinc in one pass, with no syntax tree: each item is checked and filed as it is read.

mod annotations;
mod declarations;
mod expressions;
mod goals;
mod items;
mod lexer;
mod strategy;
mod symbols;

use std::fmt::Display;

use foldhash::HashSet;
use lexer::{Lexer, Token};
use symbols::Symbols;

use crate::diagnostic::{Diagnostic, Position, Result};
use crate::program::Program;

impl Program {
    /// The size of the largest file that is read: 2 GiB.
    pub const MAX_BYTES: usize = 1 << 31;

    /// Reads the contents of a FlatZinc file, in UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    ///
    /// The first mistake in it, or the first use of floats or set variables.
    pub fn parse(source: impl AsRef<[u8]>) -> Result<Self> {
        let too_large = || Position::START.says("the file is larger than 2 GiB, the limit");
        let source = Some(source.as_ref()).filter(|it| it.len() <= Self::MAX_BYTES);
        let text = source.map(|it| encoding_rs::UTF_8.decode(it).0);
        let text = text.filter(|it| it.len() <= Self::MAX_BYTES).ok_or_else(too_large)?;
        Parser::new(&text).and_then(Parser::file).map_err(|error| {
            match text.bytes().take(2).any(|it| it == 0) {
                true => Position::START.says(
                    "this is not text, or is UTF-16 with no byte-order mark: save it as UTF-8",
                ),
                false => error,
            }
        })
    }
}

#[derive(Debug)]
struct Parser<'a> {
    lexer: Lexer<'a>,
    /// The next token, and where it is.
    token: Token<'a>,
    at: Position,
    symbols: Symbols<'a>,
    /// The annotations that have had their warning.
    ignored: HashSet<&'a str>,
    /// Whether a strength that its constraint does not have has had its warning.
    has_ignored_strength: bool,
    /// The variables made by arrays that list none.
    unlisted_variables: usize,
    /// Whether a set has had an infinite end, since this was last cleared.
    has_met_infinity: bool,
    program: Program,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Result<Self> {
        let mut lexer = Lexer::new(text);
        let (token, at) = lexer.next()?;
        let (symbols, ignored, program) = Default::default();
        Ok(Self {
            lexer,
            token,
            at,
            symbols,
            ignored,
            has_ignored_strength: false,
            unlisted_variables: 0,
            has_met_infinity: false,
            program,
        })
    }

    fn advance(&mut self) -> Result<()> {
        (self.token, self.at) = self.lexer.next()?;
        Ok(())
    }

    /// Passes the token, if it is next.
    #[inline(always)]
    fn eat(&mut self, token: Token<'_>) -> Result<bool> {
        let is_next = self.token == token;
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    #[inline]
    fn expect(&mut self, token: Token<'_>) -> Result<()> {
        if self.eat(token)? { Ok(()) } else { Err(self.expected(token)) }
    }

    #[cold]
    fn expected(&self, what: impl Display) -> Diagnostic {
        self.at.says(match self.token {
            Token::End => format!("expected {what}, but the file ends here; is it cut off?"),
            found => format!("expected {what}, found {found}"),
        })
    }

    fn word(&mut self, what: &str) -> Result<&'a str> {
        let Token::Word(word) = self.token else { return Err(self.expected(what)) };
        self.advance()?;
        Ok(word)
    }

    fn integer(&mut self) -> Result<i64> {
        let Token::Int(number) = self.token else { return Err(self.expected("an integer")) };
        self.advance()?;
        Ok(number)
    }

    /// Passes all up to the next `;`, or up to a closing bracket that was opened before.
    fn skip(&mut self) -> Result<()> {
        let mut depth = 0_usize;
        loop {
            match self.token {
                Token::Symbol(b')' | b']' | b'}') if depth == 0 => return Ok(()),
                Token::Symbol(b';') | Token::End => return Ok(()),
                Token::Symbol(b')' | b']' | b'}') => depth -= 1,
                Token::Symbol(b'(' | b'[' | b'{') => depth += 1,
                _ => {}
            }
            self.advance()?;
        }
    }

    /// Reads items and the commas between them, up to and including the symbol `close`.
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        while !self.eat(Token::Symbol(close))? {
            item(self)?;
            if !self.eat(Token::Symbol(b','))? && self.token != Token::Symbol(close) {
                return Err(self.expected(format!("`,` or {}", Token::Symbol(close))));
            }
        }
        Ok(())
    }
}
