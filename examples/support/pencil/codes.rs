//! Decodes the data of a puzz.link address, in the codes of the editor pzprjs.
//!
//! Each code gives a list, such as the cells row by row. What the data leaves out at its end is
//! empty.

use std::iter::repeat_n;
use std::str::Chars;

use super::clues::Clue;
use super::lines::Size;

pub(super) const FIRST_NUMBER_WITH_A_PERCENT_SIGN: usize = 8192;

/// The data of an address, which is read from its start.
pub(crate) struct Data<'a> {
    pub(crate) size: Size,
    unread: Chars<'a>,
    /// Why the data may have been cut short, if it turns out to leave something out.
    doubt: Option<&'static str>,
}

impl<'a> Data<'a> {
    pub(super) fn new(size: Size, signs: &'a str, may_go_on: bool) -> Self {
        // A last `/` closes the data, and a sentence's `.` may follow that.
        let (signs, is_closed) = match signs.trim_end_matches('.').strip_suffix('/') {
            Some(signs) => (signs, true),
            None => (signs, false),
        };
        let doubt = if signs.ends_with('.') && !is_closed {
            Some("its last `.` may be a clue or punctuation: remove that, or put `/` after it")
        } else if may_go_on && !is_closed {
            Some("the next word may be the rest of it: join the two, or put `/` after the address")
        } else {
            None
        };
        Self { size, unread: signs.chars(), doubt }
    }

    /// So many clues, with each number in hexadecimal.
    pub(crate) fn numbers(&mut self, count: usize) -> Result<Vec<Option<Clue>>, String> {
        self.clues(count, |data, sign, clues| {
            clues.push(Some(Clue::Number(data.number_from(sign)?)));
            Ok(())
        })
    }

    /// So many clues up to 4. One digit gives both a clue and up to two empty places after it.
    pub(crate) fn small_numbers(&mut self, count: usize) -> Result<Vec<Option<Clue>>, String> {
        self.clues(count, |_, sign, clues| {
            let code = digit(sign, 15)?;
            clues.push(Some(Clue::Number(code % 5)));
            clues.extend(repeat_n(None, code / 5));
            Ok(())
        })
    }

    /// `.` is `?`, and a letter from `g` on is a run of empty places. Any other sign starts a number.
    fn clues(
        &mut self,
        count: usize,
        add_number: impl Fn(&mut Self, char, &mut Vec<Option<Clue>>) -> Result<(), String>,
    ) -> Result<Vec<Option<Clue>>, String> {
        let mut clues = Vec::new();
        while clues.len() < count {
            let Some(sign) = self.next_sign()? else { break };
            match sign {
                '.' => clues.push(Some(Clue::Unknown)),
                'g'..='z' => clues.extend(empty_run(sign)),
                _ => add_number(self, sign, &mut clues)?,
            }
        }
        clues.resize(count, None);
        Ok(clues)
    }

    /// So many values from 0 to 2, three to a sign.
    pub(crate) fn trits(&mut self, count: usize) -> Result<Vec<usize>, String> {
        self.packed(count, 3, 3)
    }

    /// So many values that are 0 or 1, five to a sign.
    pub(crate) fn bits(&mut self, count: usize) -> Result<Vec<usize>, String> {
        self.packed(count, 2, 5)
    }

    /// Checks that nothing is left, except the stop of a sentence.
    pub(super) fn finish(self) -> Result<(), String> {
        match self.unread.as_str() {
            "" | "." => Ok(()),
            _ => Err(self.too_much()),
        }
    }

    fn packed(&mut self, count: usize, base: usize, per_sign: u32) -> Result<Vec<usize>, String> {
        let mut values = Vec::new();
        while values.len() < count {
            let Some(sign) = self.next_sign()? else { break };
            let code = digit(sign, base.pow(per_sign))?;
            for place in (0..per_sign).rev() {
                values.push(code / base.pow(place) % base);
            }
        }
        if values.iter().skip(count).any(|&padding| padding != 0) {
            return Err(self.too_much());
        }
        values.resize(count, 0);
        Ok(values)
    }

    /// A number above 15 starts with a sign that says how many digits follow, and what to add.
    fn number_from(&mut self, first: char) -> Result<usize, String> {
        let (length, offset) = match first {
            '-' => (2, 0),
            '+' => (3, 0),
            '=' => (3, 4096),
            '%' | '@' => (3, FIRST_NUMBER_WITH_A_PERCENT_SIGN),
            '*' => (4, 12240),
            _ => return digit(first, 16),
        };
        let mut number = 0;
        for _ in 0..length {
            let sign = self.unread.next().ok_or("the address ends in the middle of a number")?;
            number = 16 * number + digit(sign, 16)?;
        }
        Ok(offset + number)
    }

    fn next_sign(&mut self) -> Result<Option<char>, String> {
        match (self.unread.next(), self.doubt) {
            (None, Some(doubt)) => Err(format!("the address ends early, and {doubt}")),
            (sign, _) => Ok(sign),
        }
    }

    fn too_much(&self) -> String {
        let Size { height, width } = self.size;
        format!(
            "the address has more data than the clues of {width} columns and {height} rows: its \
             size is wrong, or it has extras, such as given borders, that are not supported"
        )
    }
}

/// `g` is one empty place, `h` is two, and so on.
fn empty_run(letter: char) -> impl Iterator<Item = Option<Clue>> {
    ('g'..=letter).map(|_| None)
}

/// Only small letters are digits, since puzz.link reads a capital as something else.
fn digit(sign: char, base: usize) -> Result<usize, String> {
    match sign.to_digit(base as u32) {
        Some(value) if !sign.is_ascii_uppercase() => Ok(value as usize),
        _ => Err(format!("the address has {sign:?} in its data, where that has no meaning")),
    }
}
