//! A sum of words in which each letter stands for a different digit.
//!
//! `cargo run --release --example cryptarithm ["TWO + TWO = FOUR"]`

mod support;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::{Expr, IntVar, Model, ModelError, all_different, sum};

type Word = Vec<char>;

/// The words that are added up on each side of `=`.
struct Equation {
    left: Vec<Word>,
    right: Vec<Word>,
}

impl Equation {
    fn words(&self) -> impl Iterator<Item = &Word> {
        self.left.iter().chain(&self.right)
    }
}

/// The number that a word stands for.
fn number(word: &[char], digit: &BTreeMap<char, IntVar>) -> Expr {
    let mut number = Expr::from(0);
    for letter in word {
        number = 10 * number + digit[letter];
    }
    number
}

/// Each letter's digit, in a solution if there is one.
fn solve(equation: &Equation) -> Result<Option<BTreeMap<char, i64>>, ModelError> {
    let mut model = Model::new();

    // Each letter stands for a different digit.
    let letters: BTreeSet<char> = equation.words().flatten().copied().collect();
    let mut digit = BTreeMap::new();
    for letter in letters {
        digit.insert(letter, model.int(letter, 0..=9));
    }
    model.require(all_different(digit.values()));

    // No number of several digits starts with 0.
    for word in equation.words() {
        if word.len() > 1 {
            model.require(digit[&word[0]].not_equals(0));
        }
    }

    // The sum is right.
    let left = sum(equation.left.iter().map(|word| number(word, &digit)));
    let right = sum(equation.right.iter().map(|word| number(word, &digit)));
    model.require(left.equals(right)).named("the sum");

    let Some(solution) = model.solver()?.solutions().next() else { return Ok(None) };
    let values = digit.iter().map(|(&letter, digit)| (letter, solution.value(digit)));
    Ok(Some(values.collect()))
}

fn parse(text: &str) -> Result<Equation, String> {
    let (left, right) = text.split_once('=').ok_or("the sum has no `=`")?;
    Ok(Equation { left: parse_side(left)?, right: parse_side(right.trim_start_matches('='))? })
}

fn parse_side(side: &str) -> Result<Vec<Word>, String> {
    let mut words = Vec::new();
    for term in side.split('+') {
        let word = term.trim().to_uppercase();
        if word.is_empty() || !word.chars().all(char::is_alphabetic) {
            return Err(format!("{word:?} is not a word: write the sum as in SEND + MORE = MONEY"));
        }
        words.push(word.chars().collect());
    }
    Ok(words)
}

/// A line for each word, with its letters beside its digits.
fn draw_side(words: &[Word], digit: &BTreeMap<char, i64>, width: usize) -> String {
    let mut lines = Vec::new();
    for word in words {
        let sign = if lines.is_empty() { ' ' } else { '+' };
        let letters = String::from_iter(word);
        let digits = String::from_iter(word.iter().map(|letter| digit[letter].to_string()));
        lines.push(format!("{sign} {letters:>width$}   {sign} {digits:>width$}"));
    }
    lines.join("\n")
}

fn answer(text: &str) -> Result<String, Box<dyn Error>> {
    let equation = parse(text)?;
    let Some(digit) = solve(&equation)? else { return Ok("no solution".into()) };

    let width = equation.words().map(Vec::len).max().unwrap_or(0);
    let above = draw_side(&equation.left, &digit, width);
    let rule = "-".repeat(width + 2);
    let below = draw_side(&equation.right, &digit, width);
    Ok(format!("{above}\n{rule}   {rule}\n{below}"))
}

fn main() -> ExitCode {
    // The shell splits a sum that has no quotes around it.
    let parts = Vec::from_iter(std::env::args_os().skip(1).map(|part| part.display().to_string()));
    let text = if parts.is_empty() { "SEND + MORE = MONEY".into() } else { parts.join(" ") };
    support::conclude(|out| Ok(writeln!(out, "{}", answer(&text)?)?))
}

#[test]
fn sums_of_words() {
    let drawn = "   SEND      9567\n+  MORE   +  1085\n-------   -------\n  MONEY     10652";
    assert_eq!(answer("send+more=money").unwrap(), drawn);
    assert!(answer("FORTY + TEN + TEN = SIXTY").unwrap().ends_with("31486"));
    assert_eq!(answer("ABCDEF + GHIJK = A").unwrap(), "no solution");
    assert!(answer("A + = B").unwrap_err().to_string().contains("is not a word"));
}
