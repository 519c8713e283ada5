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

use lexer::{Lexeme, Lexer, Token};
use rustc_hash::FxHashSet;
use symbols::Symbols;

use crate::diagnostic::{Diagnostic, Location, Result};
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
        parse_bytes(source.as_ref())
    }
}

fn parse_bytes(bytes: &[u8]) -> Result<Program> {
    check_size(bytes.len())?;
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    // Decoding can make the text longer.
    check_size(text.len())?;

    let parsed = Parser::new(&text).and_then(Parser::file);
    let starts_with_zero_byte = text.bytes().take(2).any(|byte| byte == 0);
    if parsed.is_err() && starts_with_zero_byte {
        let message = "this is not text, or is UTF-16 with no byte-order mark: save it as UTF-8";
        return Err(Location::START.says(message));
    }
    parsed
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > Program::MAX_BYTES {
        return Err(Location::START.says("the file is larger than 2 GiB, the limit"));
    }
    Ok(())
}

#[derive(Debug)]
struct Parser<'a> {
    lexer: Lexer<'a>,
    /// The next token, and where it is.
    token: Token<'a>,
    at: Location,
    symbols: Symbols<'a>,
    /// The annotations that have had their warning.
    ignored: FxHashSet<&'a str>,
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
        let Lexeme { token, at } = lexer.next()?;
        Ok(Self {
            lexer,
            token,
            at,
            symbols: Symbols::default(),
            ignored: FxHashSet::default(),
            has_ignored_strength: false,
            unlisted_variables: 0,
            has_met_infinity: false,
            program: Program::default(),
        })
    }

    fn advance(&mut self) -> Result<()> {
        let Lexeme { token, at } = self.lexer.next()?;
        self.token = token;
        self.at = at;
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

    /// `what` is what an error calls the word.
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

    /// Passes every token up to the next `;`, or up to a closing bracket that was opened before.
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
