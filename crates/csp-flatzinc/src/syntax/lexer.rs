//! Splits text into tokens, and knows the line and column of each.

use std::fmt;

use crate::diagnostic::{Position, Result, quoted};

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

    pub(super) fn next(&mut self) -> Result<(Token<'a>, Position)> {
        self.skip_blanks()?;
        let at = self.position();
        let (token, length) = match (self.byte(0), self.byte(1)) {
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => return Ok((Token::Word(self.word()), at)),
            (b'0'..=b'9', _) | (b'-' | b'+', b'0'..=b'9') => return Ok((self.number(at)?, at)),
            (b'-' | b'+', b'i') if self.rest()[1..].starts_with("infinity") => {
                (Token::Word(&self.rest()[.."-infinity".len()]), "-infinity".len())
            }
            (b'<', b'>') => (Token::Word("<>"), 2),
            (b'"', _) => return Ok((Token::Text(self.within_quotes(at)?), at)),
            (b'\'', _) => return Ok((Token::Word(self.quoted_name(at)?), at)),
            (b':', b':') => (Token::DoubleColon, 2),
            (b'.', b'.') => (Token::DotDot, 2),
            (it @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b':' | b';' | b'='), _) => {
                (Token::Symbol(it), 1)
            }
            _ => match self.rest().chars().next() {
                None => (Token::End, 0),
                Some(it) => {
                    let it = quoted(&it.to_string());
                    return Err(at.says(format!("the character {it} has no place in FlatZinc")));
                }
            },
        };
        self.offset += length;
        Ok((token, at))
    }

    fn position(&self) -> Position {
        Position { line: self.line, column: (self.offset - self.line_start + 1) as u32 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// 0 past the end.
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.offset + ahead).copied().unwrap_or(0)
    }

    /// Passes text that may hold line ends and wide characters.
    fn pass(&mut self, length: usize) {
        for _ in 0..length {
            let (byte, next) = (self.byte(0), self.byte(1));
            self.offset += 1;
            if byte == b'\n' || (byte == b'\r' && next != b'\n') {
                self.line += 1;
                self.line_start = self.offset;
            } else if !self.text.is_char_boundary(self.offset - 1) {
                self.line_start += 1;
            }
        }
    }

    fn skip_blanks(&mut self) -> Result<()> {
        const END_OF_DOS_FILE: u8 = 0x1A;
        loop {
            match self.byte(0) {
                b' ' | b'\t' | 0x0B | 0x0C | END_OF_DOS_FILE => self.offset += 1,
                b'\n' | b'\r' => self.pass(1),
                b'%' => self.pass(self.rest().find(['\n', '\r']).unwrap_or(self.rest().len())),
                b'/' if self.byte(1) == b'*' => match self.rest()[2..].find("*/") {
                    Some(length) => self.pass(length + 4),
                    None => return Err(self.position().says("this comment is never closed")),
                },
                0x80.. => match self.rest().chars().next() {
                    // A byte-order mark or a zero-width space takes no column.
                    Some(it @ ('\u{FEFF}' | '\u{200B}')) => {
                        self.pass(it.len_utf8());
                        self.line_start += 1;
                    }
                    Some(it) if it.is_whitespace() => self.pass(it.len_utf8()),
                    _ => return Ok(()),
                },
                _ => return Ok(()),
            }
        }
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let length =
            rest.bytes().take_while(|&it| it.is_ascii_alphanumeric() || it == b'_').count();
        self.offset += length;
        &rest[..length]
    }

    fn within_quotes(&mut self, at: Position) -> Result<&'a str> {
        let (rest, mut length) = (self.rest(), 1);
        loop {
            match rest.as_bytes().get(length) {
                Some(&byte) if byte == self.byte(0) => break,
                Some(b'\\') => length += 2,
                Some(b'\n' | b'\r') | None => return Err(at.says("this quote is never closed")),
                Some(_) => length += 1,
            }
        }
        self.pass(length + 1);
        Ok(&rest[1..length])
    }

    /// The quotes are kept, so that it prints as it was written.
    fn quoted_name(&mut self, at: Position) -> Result<&'a str> {
        let rest = self.rest();
        Ok(&rest[..self.within_quotes(at)?.len() + 2])
    }

    fn number(&mut self, at: Position) -> Result<Token<'a>> {
        let (start, is_negative) = (self.offset, self.byte(0) == b'-');
        self.offset += usize::from(!self.byte(0).is_ascii_digit());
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
        let magnitude = u64::from_str_radix(digits, radix).ok().map(i128::from);
        match magnitude.and_then(|it| i64::try_from(if is_negative { -it } else { it }).ok()) {
            Some(number) => Ok(Token::Int(number)),
            None => {
                let text = quoted(&self.text[start..self.offset]);
                Err(at.says(if !digits.is_empty() && digits.chars().all(|it| it.is_digit(radix)) {
                    format!("the number {text} is too large: integers have 64 bits")
                } else {
                    format!("{text} is not a number")
                }))
            }
        }
    }

    /// All has been read but a signed exponent.
    fn float(&mut self, start: usize, at: Position) -> Result<Token<'a>> {
        if self.text[..self.offset].ends_with(['e', 'E']) && matches!(self.byte(0), b'-' | b'+') {
            self.offset += 1;
            self.word();
        }
        let text = &self.text[start..self.offset];
        let not_a_number = |_| at.says(format!("{} is not a number", quoted(text)));
        text.parse().map(Token::Float).map_err(not_a_number)
    }
}
