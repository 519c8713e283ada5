//! Puts required global constraints in terms of marks.

use std::collections::BTreeMap;

use super::form::{FAR, Form};
use super::outline::{Mark, Terms, Word};
use super::reader::Reader;
use crate::flat::automaton::Automaton;
use crate::flat::{Global, Tuples, Variables};
use crate::store::IntVar;

/// The most moves of one word, and so the most cells of a table.
const MOST_MOVES: usize = 1 << 16;

impl Reader {
    pub(super) fn global(&mut self, global: &Global<IntVar>, variables: &Variables) -> Option<()> {
        match global {
            Global::AllDifferent { terms: views, exception, .. } => {
                self.all_different(views, *exception)
            }
            Global::Cardinality { terms: views, values, leasts, mosts } => {
                values.iter().zip(leasts).zip(mosts.iter()).try_for_each(
                    |((&value, &least), &most)| {
                        let mut count = self.count(views, value)?;
                        let Some(most) = most else { return self.equate(least, count, variables) };
                        self.require((count.clone(), [0, most.clamp(-1, FAR)]))?;
                        count.add(-1, &self.sum([(1, least)], 0)?)?;
                        self.require((count.merged(&self.outline.places)?, [0, FAR]))
                    },
                )
            }
            Global::Regular { word: views, automaton } => self.regular(views, automaton),
            Global::Table { terms: views, rows, .. } if rows.len() * views.len() > MOST_MOVES => {
                None
            }
            Global::Table { terms: views, rows, allows: true } => self.table(views, rows),
            Global::Table { terms: views, rows, allows: false } => {
                (0..rows.len()).try_for_each(|number| {
                    let mut matches = Form::default();
                    for (&view, &value) in views.iter().zip(rows.row(number)) {
                        matches.add(1, &self.count(&[view], value)?)?;
                    }
                    self.require((
                        matches.merged(&self.outline.places)?,
                        [0, views.len() as i64 - 1],
                    ))
                })
            }
            _ => None,
        }
    }

    pub(super) fn all_different(&mut self, views: &[IntVar], exception: Option<i64>) -> Option<()> {
        let mut takers = BTreeMap::<i64, Terms>::new();
        for &view in views {
            let counted = self.marks_of(view)?.filter(|it| Some(it.1) != exception);
            counted.for_each(|(mark, value)| takers.entry(value).or_default().push((mark, 1)));
        }
        takers
            .into_values()
            .try_for_each(|it| self.require((Form::of(it).merged(&self.outline.places)?, [0, 1])))
    }

    fn regular(
        &mut self,
        views: &[IntVar],
        Automaton { accepting, steps }: &Automaton,
    ) -> Option<()> {
        let is_deterministic = steps
            .windows(2)
            .all(|it| it[0] == it[1] || (it[0].value, it[0].from) != (it[1].value, it[1].from));
        (is_deterministic && steps.len() * views.len() <= MOST_MOVES).then_some(())?;
        let mut moves = Vec::new();
        for &view in views {
            for (mark, value) in self.marks_of(view)? {
                let own = steps[steps.partition_point(|it| it.value < value)..]
                    .iter()
                    .take_while(|it| it.value == value);
                moves.extend(own.map(|it| (mark, it.from, it.to)));
            }
        }
        self.word(views, moves, accepting.to_vec())
    }

    /// A state is the beginning of some rows.
    fn table(&mut self, views: &[IntVar], rows: &Tuples) -> Option<()> {
        let (mut columns, mut states) = (Vec::from_iter(0..views.len()), BTreeMap::new());
        let mut firsts = Vec::new();
        for &view in views {
            firsts.push(self.marks_of(view)?.next()?.0);
        }
        columns.sort_by_key(|&it| firsts[it]);
        for row in (0..rows.len()).map(|number| rows.row(number)) {
            let marks = columns
                .iter()
                .map_while(|&at| self.marks_of(views[at])?.find(|it| it.1 == row[at]));
            marks.fold(0, |state, (mark, _)| {
                let next = states.len() + 1;
                *states.entry((mark, state)).or_insert(next)
            });
        }
        let moves = Vec::from_iter(states.iter().map(|(&(mark, from), &to)| (mark, from, to)));
        self.word(
            &Vec::from_iter(columns.iter().map(|&at| views[at])),
            moves,
            vec![true; states.len() + 1],
        )
    }

    /// The views must be in one line, in its order.
    fn word(
        &mut self,
        views: &[IntVar],
        moves: Vec<(Mark, usize, usize)>,
        accepting: Vec<bool>,
    ) -> Option<()> {
        let places: Vec<_> = views
            .iter()
            .map(|&it| Some(self.outline.place(self.marks_of(it)?.next()?.0)))
            .collect::<Option<_>>()?;
        let line = places.first()?.line;
        places.is_sorted_by(|one, next| next.line == line && one.step < next.step).then_some(())?;
        let steps = places.iter().map(|it| it.step).collect();
        self.outline.rules[line as usize].words.push(Word { moves, steps, accepting });
        Some(())
    }
}
