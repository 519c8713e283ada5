//! Finds the addresses of puzz.link in a text. Nothing is fetched: an address holds its puzzle.
//!
//! An address is `PAGE?KIND/COLUMNS/ROWS/DATA`. Many sites use that format, so the page may be any.
//! Flags between the kind and the size mark a variant of the rules.

use percent_encoding::percent_decode_str;

use super::codes::{Data, FIRST_NUMBER_WITH_A_PERCENT_SIGN};
use super::lines::{LONGEST_SIDE, Line, PZPRV3_IS_REFUSED, Size};

/// The names that addresses have for each kind of puzzle. The first is its example's.
const KINDS: [&[&str]; 9] = [
    &["fillomino"],
    &["hashiwokakero", "hashi", "hashikake", "bridges"],
    &["heyawake"],
    &["masyu", "mashu", "pearl"],
    &["nonogram"],
    &["numberlink", "numlin"],
    &["nurikabe"],
    &["slitherlink", "slither"],
    &["sudoku"],
];
/// What may close an address in prose or markup, or start its next parameter.
const CLOSERS: &str = "\"'`<>()[]{}|,;!&“”‘’«»「」（）、。";

#[derive(Debug)]
pub(crate) struct Address {
    /// The part from the kind on.
    query: String,
    /// Whether the next word looks like more data, as when a mail has broken a long line.
    may_go_on: bool,
}

/// The address that a text gives as its puzzle. Above a grid, an address is just a title.
pub(crate) fn only_one(lines: &[Line<'_>]) -> Result<Option<Address>, String> {
    if lines.iter().filter(|line| may_be_a_row(line.text)).nth(1).is_some() {
        return Ok(None);
    }
    let mut first = None::<Address>;
    for (index, line) in lines.iter().enumerate() {
        let below = lines.get(index + 1).map_or("", |next| next.text);
        for address in in_line(line.text, below) {
            match &first {
                None => first = Some(address),
                // A link in markup often shows its own address.
                Some(first) if first.query == address.query => {}
                Some(_) => return Err(line.error("there is a second address, but give just one")),
            }
        }
    }
    Ok(first)
}

/// Refuses a text that is just a web address, and has no puzzle in it.
pub(crate) fn refuse_another_site(text: &str) -> Result<(), String> {
    let text = text.trim();
    let is_for_the_web = text.starts_with("http://") || text.starts_with("https://");
    if is_for_the_web && !text.contains('\n') && in_line(text, "").is_empty() {
        let form = "`https://puzz.link/p?KIND/COLUMNS/ROWS/DATA`";
        return Err(format!(
            "nothing is fetched, so an address must hold its puzzle, as in {form}"
        ));
    }
    Ok(())
}

/// A row has no word, and is no rule such as `-----`.
fn may_be_a_row(line: &str) -> bool {
    let mut words = line.split(|sign: char| !sign.is_alphabetic());
    let has_a_word = words.any(|word| word.chars().count() > 2);
    let is_a_rule = line.trim().chars().all(|sign| "-=*".contains(sign));
    !has_a_word && !is_a_rule
}

/// The addresses in a line, which has the line `below` after it.
pub(crate) fn in_line(line: &str, below: &str) -> Vec<Address> {
    // In the data of a huge grid, `%` starts a number and no escape.
    let as_written = in_plain_line(line, below);
    if as_written.iter().any(Address::is_huge) {
        return as_written;
    }
    in_plain_line(&percent_decode_str(line).decode_utf8_lossy(), below)
}

fn in_plain_line(line: &str, below: &str) -> Vec<Address> {
    let mut addresses = Vec::new();
    let mut rest = line;
    // The puzzle may come after another parameter, such as `type=editor`.
    while let Some((_, parameter)) = rest.split_once(['?', '&']) {
        rest = parameter;
        if !starts_with_a_puzzle(parameter) {
            continue;
        }
        let end = parameter.find(|sign| is_a_closer(sign) || sign == '#');
        let (query, after) = parameter.split_at(end.unwrap_or(parameter.len()));
        let next_word = first_word(after).or_else(|| first_word(below));
        addresses.push(Address {
            // Markup adds `**`, and a site that adds a parameter may add `=`.
            query: query.trim_end_matches(['*', '=']).into(),
            may_go_on: next_word.is_some_and(looks_like_data),
        });
        rest = after;
    }
    addresses
}

/// A puzzle has a kind that we know, or else a size.
fn starts_with_a_puzzle(parameter: &str) -> bool {
    let end = parameter.find(|sign| is_a_closer(sign) || sign == '?');
    let Some((name, rest)) = parameter[..end.unwrap_or(parameter.len())].split_once('/') else {
        return false;
    };
    let is_a_name = name.chars().all(|sign| sign.is_ascii_alphanumeric() || "_-.".contains(sign));
    let mut neighbours = rest.split('/').zip(rest.split('/').skip(1));
    let has_a_size = neighbours.any(|(columns, rows)| is_a_number(columns) && is_a_number(rows));
    kind_named(name).is_some() || (is_a_name && has_a_size)
}

fn is_a_closer(sign: char) -> bool {
    sign.is_whitespace() || CLOSERS.contains(sign)
}

fn is_a_number(part: &str) -> bool {
    !part.is_empty() && part.chars().all(|sign| sign.is_ascii_digit())
}

fn first_word(text: &str) -> Option<&str> {
    text.split(is_a_closer).find(|word| !word.is_empty())
}

fn looks_like_data(word: &str) -> bool {
    let is_in_data = |sign| matches!(sign, '0'..='9' | 'a'..='z' | '.' | '-' | '+' | '/');
    word.chars().all(is_in_data) && word.contains(|sign: char| sign.is_ascii_digit())
}

/// A name may end in the mode that the page opens in.
fn kind_named(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches("_edit").trim_end_matches("_play");
    KINDS.iter().find(|names| names.contains(&name)).map(|names| names[0])
}

impl Address {
    /// Reads the data with `read`, which must use all of it.
    pub(crate) fn decode<T>(
        &self,
        kind: &str,
        read: impl FnOnce(&mut Data<'_>) -> Result<T, String>,
    ) -> Result<T, String> {
        self.check_rules(kind)?;
        let (size, signs) = self.size_and_signs().ok_or(format!(
            "the address needs `COLUMNS/ROWS` after its kind, each from 1 to {LONGEST_SIDE}"
        ))?;
        let mut data = Data::new(size, signs, self.may_go_on);
        let puzzle = read(&mut data)?;
        data.finish()?;
        Ok(puzzle)
    }

    /// Checks that the puzzle is of this kind, and is no variant of it.
    fn check_rules(&self, kind: &str) -> Result<(), String> {
        let (name, rest) = self.query.split_once('/').unwrap_or_default();
        if name.starts_with("pzprv3") {
            return Err(PZPRV3_IS_REFUSED.into());
        }
        match kind_named(name) {
            Some(found) if found == kind => {}
            Some(found) => {
                return Err(format!("the address is for the example `{found}`, not `{kind}`"));
            }
            None => return Err(format!("the address is of the kind `{name}`, not `{kind}`")),
        }

        let (flag, _) = rest.split_once('/').unwrap_or_default();
        if flag.starts_with(char::is_alphabetic) {
            return Err(format!(
                "the address has the flag `{flag}`, for a variant of the rules that is not supported"
            ));
        }
        Ok(())
    }

    fn size_and_signs(&self) -> Option<(Size, &str)> {
        let side = |part: &str| part.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
        let mut parts = self.query.splitn(4, '/').skip(1);
        let width = side(parts.next()?)?;
        let height = side(parts.next()?)?;
        Some((Size { height, width }, parts.next().unwrap_or_default()))
    }

    fn is_huge(&self) -> bool {
        let Some((size, _)) = self.size_and_signs() else { return false };
        size.cells() >= FIRST_NUMBER_WITH_A_PERCENT_SIGN
    }
}
