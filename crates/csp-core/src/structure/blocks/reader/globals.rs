//! Puts required global constraints in terms of marks.

use std::collections::BTreeMap;

use super::BlockReader;
use crate::flat::automaton::{Automaton, AutomatonStep};
use crate::flat::{Global, Tuples};
use crate::sorting;
use crate::store::IntVar;
use crate::structure::blocks::form::{FAR, MarkForm};
use crate::structure::blocks::marks::MarkTerm;
use crate::structure::blocks::outline::{Word, WordMove};

/// The most moves of one word, and so the most cells of a table. It bounds the memory and time that one takes.
const MOST_MOVES: usize = 1 << 16;

impl BlockReader<'_> {
    pub(super) fn global(&mut self, global: &Global<IntVar>) -> Option<()> {
        match global {
            Global::AllDifferent { terms, exception, .. } => self.all_different(terms, *exception),
            Global::Cardinality { terms, values, leasts, mosts } => {
                for (position, &value) in values.iter().enumerate() {
                    self.quota(terms, value, leasts[position], mosts[position])?;
                }
                Some(())
            }
            Global::Regular { word, automaton } => self.regular(word, automaton),
            Global::Table { terms, rows, .. } if rows.len() * terms.len() > MOST_MOVES => None,
            Global::Table { terms, rows, allows: true } => self.table(terms, rows),
            Global::Table { terms, rows, allows: false } => {
                for number in 0..rows.len() {
                    self.forbid(terms, rows.row(number))?;
                }
                Some(())
            }
            _ => None,
        }
    }

    pub(super) fn all_different(&mut self, views: &[IntVar], exception: Option<i64>) -> Option<()> {
        // For each value, how many views take it.
        let mut counts = BTreeMap::<i64, MarkForm>::new();
        for &view in views {
            let Some(marks) = self.values_by_mark(view) else {
                counts.entry(self.constant_of(view)?).or_default().constant += 1;
                continue;
            };
            for (mark, value) in marks {
                counts.entry(value).or_default().terms.push(MarkTerm::unit(mark));
            }
        }
        for (value, count) in counts {
            if Some(value) != exception {
                self.require(self.merged(count)?, [0, 1])?;
            }
        }
        Some(())
    }

    /// With no most, the least is exact.
    fn quota(
        &mut self,
        views: &[IntVar],
        value: i64,
        least: IntVar,
        most: Option<i64>,
    ) -> Option<()> {
        let mut count = self.count(views, value)?;
        let Some(most) = most else { return self.equate(least, count) };
        self.require(count.clone(), [0, most.clamp(-1, FAR)])?;
        self.add(&mut count, -1, least)?;
        self.require(self.merged(count)?, [0, FAR])
    }

    fn forbid(&mut self, views: &[IntVar], row: &[i64]) -> Option<()> {
        let mut matches = MarkForm::default();
        for (&view, &value) in views.iter().zip(row) {
            matches.add(1, &self.count(&[view], value)?)?;
        }
        self.require(self.merged(matches)?, [0, views.len() as i64 - 1])
    }

    fn regular(&mut self, views: &[IntVar], automaton: &Automaton) -> Option<()> {
        let Automaton { accepting, steps } = automaton;
        if !automaton.is_deterministic() || steps.len() * views.len() > MOST_MOVES {
            return None;
        }
        let letters = Vec::from_iter(views.iter().map(|&view| Letter { view, transitions: steps }));
        self.word(&letters, accepting.to_vec())
    }

    /// Reads a table as a trie, in which a state is the beginning of some rows.
    fn table(&mut self, views: &[IntVar], rows: &Tuples) -> Option<()> {
        let first_mark = |view| self.values_by_mark(view)?.first().map(|&(mark, _)| mark);
        let mut positions = Vec::from_iter(0..views.len());
        sorting::sort_by_key(&mut positions, |&position| first_mark(views[position]));

        let mut state_of_row = vec![0; rows.len()];
        let mut states = 1;
        let mut levels = Vec::new();
        for &position in &positions {
            let mut children = BTreeMap::new();
            for (number, state) in state_of_row.iter_mut().enumerate() {
                let next = states + children.len();
                *state = *children.entry((rows.row(number)[position], *state)).or_insert(next);
            }
            states += children.len();
            let transitions =
                children.into_iter().map(|((value, from), to)| AutomatonStep { value, from, to });
            levels.push(Vec::from_iter(transitions));
        }

        let mut letters = Vec::new();
        for (&position, transitions) in positions.iter().zip(&levels) {
            letters.push(Letter { view: views[position], transitions });
        }
        self.word(&letters, vec![true; states])
    }

    /// The letters must be in one block and in its order, but for constants.
    fn word(&mut self, letters: &[Letter<'_>], accepting: Vec<bool>) -> Option<()> {
        let mut word = Word { start: 0, moves: Vec::new(), steps: Vec::new(), accepting };
        let mut block = None;
        // The moves of the latest step, into which any constants after it are folded.
        let mut latest_moves: Vec<WordMove> = Vec::new();

        for letter in letters {
            let Some(marks) = self.values_by_mark(letter.view) else {
                let value = self.constant_of(letter.view)?;
                if block.is_none() {
                    word.start = letter.next_state(word.start, value)?;
                }
                let folded = latest_moves.iter().filter_map(|&last| {
                    Some(WordMove { to: letter.next_state(last.to, value)?, ..last })
                });
                latest_moves = folded.collect();
                continue;
            };

            let &(first_mark, _) = marks.first()?;
            let place = self.outline.place(first_mark);
            if *block.get_or_insert(place.block) != place.block
                || word.steps.last() >= Some(&place.step)
            {
                return None;
            }
            word.steps.push(place.step);
            word.moves.append(&mut latest_moves);
            for (mark, value) in marks {
                for &AutomatonStep { from, to, .. } in letter.transitions_on(value) {
                    latest_moves.push(WordMove { mark, from, to });
                }
            }
        }
        word.moves.append(&mut latest_moves);

        match block {
            Some(block) => self.outline.rules[block as usize].words.push(word),
            None if word.accepting[word.start] => {}
            None => return None,
        }
        Some(())
    }
}

/// One term of a word.
struct Letter<'a> {
    view: IntVar,
    /// Ascending by value, and then by the state that they leave.
    transitions: &'a [AutomatonStep],
}

impl Letter<'_> {
    fn transitions_on(&self, value: i64) -> &[AutomatonStep] {
        let first = self.transitions.partition_point(|transition| transition.value < value);
        let end = self.transitions.partition_point(|transition| transition.value <= value);
        &self.transitions[first..end]
    }

    fn next_state(&self, state: usize, value: i64) -> Option<usize> {
        let transitions = self.transitions_on(value);
        let found = transitions.binary_search_by_key(&state, |transition| transition.from).ok()?;
        Some(transitions[found].to)
    }
}
