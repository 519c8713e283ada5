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

use csp_core::{Grid, IntVar, Model, all_different, table};

/// A cell that has no letter.
const BLOCK: char = '#';
const PATTERN: [&str; 5] = [".....", ".#.#.", ".....", ".#.#.", "....."];
const WORDS: &str =
    "abbot above apple brave cabin crane dense eagle enter event grape house lemon north ocean
other plant raise reign river robin scalp sheep smart stone table theme tiger trend water
ashes atone hotel spare steel study train treat";

/// The words of a list, in capitals and without punctuation, as a crossword has them.
fn words_in(list: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for line in list.lines() {
        // A spelling dictionary has flags after `/`, and `#` starts a comment.
        let line = line.split(['/', '#']).next().unwrap_or_default();
        let fields = line.split(|sign: char| sign.is_whitespace() || ",;:".contains(sign));

        // A number before the word is its rank. One after it is its score, which a clue may follow.
        let is_a_number = |field: &str| field.contains(char::is_numeric);
        let after_the_rank = fields.skip_while(|field| field.is_empty() || is_a_number(field));
        for field in after_the_rank.take_while(|field| !is_a_number(field)) {
            let word = field.replace(|sign: char| sign.is_ascii_punctuation() || sign == '’', "");
            if !word.is_empty() {
                words.insert(word.to_uppercase());
            }
        }
    }
    words
}

/// Each word as a row of a table: the codes of its letters, and then its number in the list.
fn table_rows(words: &BTreeSet<String>) -> Vec<Vec<i64>> {
    let mut rows = Vec::new();
    for (word, number) in words.iter().zip(0..) {
        let mut row = Vec::from_iter(word.chars().map(|letter| letter as i64));
        row.push(number);
        rows.push(row);
    }
    rows
}

/// The runs of two letters or more, across and then down.
fn slots(letter: &Grid<Option<IntVar>>) -> Vec<Vec<IntVar>> {
    let mut slots = Vec::new();
    for line in letter.lines() {
        for run in line.split(Option::is_none) {
            if run.len() > 1 {
                slots.push(run.iter().flatten().copied().collect());
            }
        }
    }
    slots
}

fn fill(pattern: &Grid<char>, words: &BTreeSet<String>) -> Result<Grid<char>, Box<dyn Error>> {
    let rows = table_rows(words);
    let alphabet: BTreeSet<char> = words.iter().flat_map(|word| word.chars()).collect();
    let codes = Vec::from_iter(alphabet.into_iter().map(u32::from));
    let mut model = Model::new();

    // Each cell that is no block has a letter.
    let mut letter = pattern.map(|_| None);
    for (at, &sign) in pattern.indexed() {
        if sign != BLOCK {
            letter[at] = Some(model.int(format!("{at:?}"), codes.clone()));
        }
    }

    // Each slot spells a word of the list.
    let mut word_of_each_slot = Vec::new();
    for slot in slots(&letter) {
        let word = model.int("word", 0..words.len());
        let rows_that_fit = rows.iter().filter(|row| row.len() == slot.len() + 1);
        model.require(table(slot.iter().chain([&word]), rows_that_fit));
        word_of_each_slot.push(word);
    }

    // No word is used twice.
    model.require(all_different(word_of_each_slot));

    let solution = model.solver()?.solve().into_result()?;
    Ok(solution.value(&letter).map(|&code| match code {
        Some(code) => char::from_u32(code as u32).expect("each code came from a letter"),
        None => BLOCK,
    }))
}

fn main() -> ExitCode {
    support::run_with_argument(|file, out| {
        let words = words_in(&input::text_or(file, WORDS)?);
        if words.is_empty() {
            return Err("the list has no word".into());
        }
        let pattern = Grid::from_rows(PATTERN.map(str::chars))?;
        writeln!(out, "{}", fill(&pattern, &words)?)?;
        Ok(())
    })
}

#[test]
fn each_slot_has_its_own_word() {
    let pattern = Grid::from_rows(PATTERN.map(str::chars)).unwrap();
    let filled = fill(&pattern, &words_in(WORDS)).unwrap();
    let whole_lines = filled.lines().filter(|line| !line.contains(&BLOCK));
    let words = BTreeSet::from_iter(whole_lines.map(String::from_iter));
    assert_eq!(words.len(), 6, "{filled}");
    assert!(words.iter().all(|word| WORDS.contains(&word.to_lowercase())), "{filled}");
}

#[test]
fn scores_flags_and_punctuation_are_no_letters() {
    let list = "# a list\n5\ncat;50;a pet\ndog/SM\n\"eel\",7\n4 fox's\ngnu hen";
    assert_eq!(Vec::from_iter(words_in(list)), ["CAT", "DOG", "EEL", "FOXS", "GNU", "HEN"]);
}
