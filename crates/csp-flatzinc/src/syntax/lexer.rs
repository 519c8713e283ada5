//! Splits text into tokens, and knows the line and column of each.

use std::fmt;

use crate::diagnostic::{Location, Result, quoted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// An identifier or a keyword, which `-infinity` and the absent value `<>` count as.
    Word(&'a str),
    Int(i64),
    Float(f64),
    /// What stands between the quotes, escapes included.
    Text(&'a str),
    /// One of `()[]{},:;=`.
    Symbol(u8),
    DotDot,
    DoubleColon,
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Word(word) => f.write_str(&quoted(word)),
            Self::Int(number) => write!(f, "`{number}`"),
            Self::Float(number) => write!(f, "the float `{number:?}`"),
            Self::Text(_) => f.write_str("a string"),
            Self::Symbol(symbol) => write!(f, "`{}`", char::from(symbol)),
            Self::DotDot => f.write_str("`..`"),
            Self::DoubleColon => f.write_str("`::`"),
            Self::End => f.write_str("the end of the file"),
        }
    }
}

/// A token, and where it begins.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme<'a> {
    pub(super) token: Token<'a>,
    pub(super) at: Location,
}

#[derive(Debug)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    /// The offset of the line, plus its bytes so far that begin no column.
    line_start: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, line_start: 0 }
    }

    pub(super) fn next(&mut self) -> Result<Lexeme<'a>> {
        self.skip_blanks()?;
        let at = self.location();
        let first = self.byte(0);
        let token = match (first, self.byte(1)) {
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => Token::Word(self.word()),
            (b'0'..=b'9', _) | (b'-' | b'+', b'0'..=b'9') => self.number(at)?,
            (b'-' | b'+', b'i') if self.rest()[1..].starts_with("infinity") => {
                let word = &self.rest()[.."-infinity".len()];
                self.take(word.len(), Token::Word(word))
            }
            (b'<', b'>') => self.take(2, Token::Word("<>")),
            (b'"', _) => Token::Text(self.within_quotes(at)?),
            (b'\'', _) => Token::Word(self.quoted_name(at)?),
            (b':', b':') => self.take(2, Token::DoubleColon),
            (b'.', b'.') => self.take(2, Token::DotDot),
            (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':' | b';' | b'=', _) => {
                self.take(1, Token::Symbol(first))
            }
            _ => match self.rest().chars().next() {
                None => Token::End,
                Some(character) => {
                    let shown = quoted(&character.to_string());
                    return Err(at.says(format!("the character {shown} has no place in FlatZinc")));
                }
            },
        };
        Ok(Lexeme { token, at })
    }

    /// Passes a token that is so many ASCII characters long.
    fn take(&mut self, length: usize, token: Token<'a>) -> Token<'a> {
        self.offset += length;
        token
    }

    fn location(&self) -> Location {
        Location { line: self.line, column: (self.offset - self.line_start + 1) as u32 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// The byte this far ahead, or 0 past the end.
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.offset + ahead).copied().unwrap_or(0)
    }

    /// Passes text that may hold line ends and wide characters.
    fn pass(&mut self, length: usize) {
        for _ in 0..length {
            let byte = self.byte(0);
            let next = self.byte(1);
            self.offset += 1;
            if byte == b'\n' || (byte == b'\r' && next != b'\n') {
                self.line += 1;
                self.line_start = self.offset;
            } else if !self.text.is_char_boundary(self.offset - 1) {
                self.line_start += 1;
            }
        }
    }

    /// Passes white space and comments.
    fn skip_blanks(&mut self) -> Result<()> {
        const VERTICAL_TAB: u8 = 0x0B;
        const FORM_FEED: u8 = 0x0C;
        const END_OF_DOS_FILE: u8 = 0x1A;
        const BYTE_ORDER_MARK: char = '\u{FEFF}';
        const ZERO_WIDTH_SPACE: char = '\u{200B}';

        loop {
            match self.byte(0) {
                b' ' | b'\t' | VERTICAL_TAB | FORM_FEED | END_OF_DOS_FILE => self.offset += 1,
                b'\n' | b'\r' => self.pass(1),
                b'%' => self.pass(self.rest().find(['\n', '\r']).unwrap_or(self.rest().len())),
                b'/' if self.byte(1) == b'*' => match self.rest()[2..].find("*/") {
                    Some(length) => self.pass(length + "/**/".len()),
                    None => return Err(self.location().says("this comment is never closed")),
                },
                0x80.. => match self.rest().chars().next() {
                    Some(invisible @ (BYTE_ORDER_MARK | ZERO_WIDTH_SPACE)) => {
                        self.pass(invisible.len_utf8());
                        // Such a character takes no column.
                        self.line_start += 1;
                    }
                    Some(space) if space.is_whitespace() => self.pass(space.len_utf8()),
                    _ => return Ok(()),
                },
                _ => return Ok(()),
            }
        }
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let length =
            rest.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        self.offset += length;
        &rest[..length]
    }

    fn within_quotes(&mut self, at: Location) -> Result<&'a str> {
        let rest = self.rest();
        let quote = self.byte(0);
        let mut length = 1;
        loop {
            match rest.as_bytes().get(length) {
                Some(&byte) if byte == quote => break,
                Some(b'\\') => length += 2,
                Some(b'\n' | b'\r') | None => return Err(at.says("this quote is never closed")),
                Some(_) => length += 1,
            }
        }
        self.pass(length + 1);
        Ok(&rest[1..length])
    }

    /// The quotes are kept, so that the name prints as it was written.
    fn quoted_name(&mut self, at: Location) -> Result<&'a str> {
        let rest = self.rest();
        let inside = self.within_quotes(at)?;
        Ok(&rest[..inside.len() + "''".len()])
    }

    fn number(&mut self, at: Location) -> Result<Token<'a>> {
        let start = self.offset;
        let is_negative = self.byte(0) == b'-';
        let has_sign = !self.byte(0).is_ascii_digit();
        self.offset += usize::from(has_sign);

        let word = self.word();
        let (digits, radix) = match word.as_bytes() {
            [b'0', b'x', ..] => (&word[2..], 16),
            [b'0', b'o', ..] => (&word[2..], 8),
            _ if word.contains(['e', 'E']) => return self.float(start, at),
            _ if self.byte(0) == b'.' && self.byte(1).is_ascii_digit() => {
                self.offset += 1;
                self.word();
                return self.float(start, at);
            }
            _ => (word, 10),
        };

        if let Ok(magnitude) = u64::from_str_radix(digits, radix).map(i128::from)
            && let Ok(number) = i64::try_from(if is_negative { -magnitude } else { magnitude })
        {
            return Ok(Token::Int(number));
        }

        let text = quoted(&self.text[start..self.offset]);
        if !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)) {
            Err(at.says(format!("the number {text} is too large: integers have 64 bits")))
        } else {
            Err(at.says(format!("{text} is not a number")))
        }
    }

    /// Finishes a float that has been read from `start`, but for a signed exponent.
    fn float(&mut self, start: usize, at: Location) -> Result<Token<'a>> {
        if self.text[..self.offset].ends_with(['e', 'E']) && matches!(self.byte(0), b'-' | b'+') {
            self.offset += 1;
            self.word();
        }
        let text = &self.text[start..self.offset];
        let not_a_number = |_| at.says(format!("{} is not a number", quoted(text)));
        text.parse().map(Token::Float).map_err(not_a_number)
    }
}
