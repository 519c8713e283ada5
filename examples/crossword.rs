//! Fills a crossword's grid from a list of words, and uses none twice.
//!
//! `cargo run --release --example crossword [WORDS]`, where the file has a word on each line,
//! perhaps with a score after it.

#[path = "support/input.rs"]
mod input;
mod support;

use std::collections::BTreeSet;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Expr, Grid, Model, all_different, table};

const PATTERN: [&str; 5] = [".....", ".#.#.", ".....", ".#.#.", "....."];
const WORDS: &str =
    "abbot above apple brave cabin crane dense eagle enter event grape house lemon north ocean
other plant raise reign river robin scalp sheep smart stone table theme tiger trend water
ashes atone hotel spare steel study train treat";

/// In capitals, and without punctuation, as a crossword has them.
fn words_in(list: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for line in list.lines() {
        // A spelling dictionary has flags after `/`, and `#` starts a comment.
        let line = line.split(['/', '#']).next().unwrap_or_default();
        let is_a_number = |field: &&str| field.contains(char::is_numeric);
        let fields = line.split(|sign: char| sign.is_whitespace() || ",;:".contains(sign));
        // A number before the word is its rank. One after it is its score, which a clue may follow.
        for field in fields
            .skip_while(|field| field.is_empty() || is_a_number(field))
            .take_while(|field| !is_a_number(field))
        {
            let word = field.replace(|sign: char| sign.is_ascii_punctuation() || sign == '’', "");
            if !word.is_empty() {
                words.insert(word.to_uppercase());
            }
        }
    }
    words
}

fn fill(pattern: &Grid<char>, words: &BTreeSet<String>) -> Result<Grid<char>, Box<dyn Error>> {
    // A word is its letters and then its number, which keeps it from being used twice.
    let code = |(word, number): (&String, i64)| {
        Vec::from_iter(word.chars().map(|it| it as i64).chain([number]))
    };
    let rows = Vec::from_iter(words.iter().zip(0..).map(code));
    let alphabet = BTreeSet::from_iter(words.iter().flat_map(|it| it.chars()).map(u32::from));

    let mut model = Model::new();
    let letter = pattern.positions().map(|&at| {
        (pattern[at] != '#').then(|| model.int(format!("{at:?}"), Vec::from_iter(alphabet.clone())))
    });
    let mut used = Vec::new();
    for line in letter.lines() {
        for slot in line.split(Option::is_none).filter(|it| it.len() > 1) {
            let word = model.int("word", 0..rows.len());
            let terms = slot.iter().flatten().chain([&word]).map(Expr::from);
            model.require(table(terms, rows.iter().filter(|it| it.len() == slot.len() + 1)));
            used.push(word);
        }
    }
    model.require(all_different(used));

    let solution = model.solver()?.solve().into_result()?;
    Ok(solution.value(&letter).map(|it| it.and_then(|it| char::from_u32(it as u32)).unwrap_or('#')))
}

fn main() -> ExitCode {
    support::run_with_argument(|file, out| {
        let words = words_in(&input::text_or(file, WORDS)?);
        if words.is_empty() {
            return Err("the list has no word".into());
        }
        Ok(writeln!(out, "{}", fill(&Grid::from_rows(PATTERN.map(str::chars))?, &words)?)?)
    })
}

#[test]
fn each_slot_has_its_own_word() {
    let filled =
        fill(&Grid::from_rows(PATTERN.map(str::chars)).unwrap(), &words_in(WORDS)).unwrap();
    let words =
        BTreeSet::from_iter(filled.lines().filter(|it| !it.contains(&'#')).map(String::from_iter));
    assert!(
        words.len() == 6 && words.iter().all(|it| WORDS.contains(&it.to_lowercase())),
        "{filled}"
    );
}

#[test]
fn scores_flags_and_punctuation_are_no_letters() {
    let list = "# a list\n5\ncat;50;a pet\ndog/SM\n\"eel\",7\n4 fox's\ngnu hen";
    assert_eq!(Vec::from_iter(words_in(list)), ["CAT", "DOG", "EEL", "FOXS", "GNU", "HEN"]);
}
