//! A model in terms of *marks*: that a variable has a value, or that a test within one line holds.

use std::ops::Range;

use crate::domain::interval::{ceiling_quotient, common_divisor, floor_quotient};

pub(crate) type Mark = u32;

/// A weighted count of marks. None is there twice.
pub(crate) type Terms = Vec<(Mark, i32)>;

pub(super) fn negated(terms: &[(Mark, i32)]) -> Terms {
    terms.iter().map(|&(mark, weight)| (mark, -weight)).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) line: u32,
    pub(crate) step: u32,
}

/// One variable of a line.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) variable: usize,
    /// One for each of its values.
    pub(crate) marks: Range<Mark>,
}

/// That terms within one line come to between two numbers.
#[derive(Clone, Debug)]
pub(super) struct Test {
    /// By step.
    pub(super) terms: Terms,
    pub(super) low: i64,
    pub(super) high: i64,
    /// The mark that shows, at its last step, if it holds. With none it is required.
    pub(super) truth: Option<Mark>,
}

/// That some steps of a line, in order, spell a word of a deterministic automaton.
#[derive(Clone, Debug)]
pub(super) struct Word {
    /// From each state, where each mark of those steps leads. Ascending.
    pub(super) moves: Vec<(Mark, usize, usize)>,
    pub(super) steps: Vec<u32>,
    pub(super) accepting: Vec<bool>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    pub(super) tests: Vec<Test>,
    pub(super) words: Vec<Word>,
}

/// That terms come to at most a limit.
#[derive(Clone, Debug)]
pub(super) struct Excess {
    pub(super) terms: Terms,
    pub(super) limit: i64,
    /// For each unit above. With none it is required.
    pub(super) fine: Option<i64>,
}

/// It has all the rules of the model, but for some on the domains of variables that are in no line.
#[derive(Debug, Default)]
pub(super) struct Outline {
    /// By mark.
    pub(super) places: Vec<Place>,
    pub(super) values: Vec<i64>,
    /// By line.
    pub(super) steps: Vec<Vec<Step>>,
    pub(super) rules: Vec<Rules>,
    pub(super) ties: Vec<Excess>,
    /// The cost is these, the constant and the fines.
    pub(super) costs: Terms,
    pub(super) constant: i64,
    /// Some fine may be more than the model's, so the cost gives no bound.
    pub(super) may_overcharge: bool,
    /// The size of the flat form.
    pub(super) effort: usize,
}

impl Outline {
    /// Each of the variables comes with its values.
    pub(super) fn add_line(&mut self, variables: impl IntoIterator<Item = (usize, Vec<i64>)>) {
        let line = self.steps.len() as u32;
        let steps = (0..).zip(variables).map(|(step, (variable, values))| {
            let first = self.values.len() as Mark;
            self.values.extend(values);
            self.places.resize(self.values.len(), Place { line, step });
            Step { variable, marks: first..self.values.len() as Mark }
        });
        let steps = steps.collect();
        self.steps.push(steps);
        self.rules.push(Rules::default());
    }

    pub(super) fn place(&self, mark: Mark) -> Place {
        self.places[mark as usize]
    }

    pub(super) fn step_of(&self, mark: Mark) -> &Step {
        let Place { line, step } = self.place(mark);
        &self.steps[line as usize][step as usize]
    }

    /// How many steps lie from the first of some terms to the last, if they are in one line.
    pub(super) fn span(&self, terms: &Terms) -> Option<u32> {
        let [first, last] = [terms.first()?, terms.last()?].map(|it| self.place(it.0));
        (first.line == last.line).then(|| last.step - first.step)
    }

    /// At least the most that terms come to.
    pub(super) fn most(&self, terms: &Terms) -> i64 {
        let are_rivals = |one: &(Mark, i32), next: &(Mark, i32)| {
            let marks = &self.step_of(one.0).marks;
            marks.contains(&one.0) && marks.contains(&next.0)
        };
        terms
            .chunk_by(are_rivals)
            .map(|rivals| rivals.iter().map(|it| i64::from(it.1)).fold(0, i64::max))
            .sum()
    }

    /// The terms are in one line. Returns the mark of the test's truth.
    pub(super) fn ask(&mut self, terms: Terms, [low, high]: [i64; 2]) -> Mark {
        let (place, truth) = (self.place(terms[terms.len() - 1].0), self.places.len() as Mark);
        self.places.push(place);
        self.values.push(1);
        self.rules[place.line as usize].tests.push(Test { terms, low, high, truth: Some(truth) });
        truth
    }

    /// `None` if it plainly cannot hold.
    pub(super) fn require(&mut self, mut terms: Terms, [low, high]: [i64; 2]) -> Option<()> {
        let divisor = common_divisor(terms.iter().map(|it| it.1.into())) as i32;
        if divisor == 0 {
            return (low <= 0 && 0 <= high).then_some(());
        }
        terms.iter_mut().for_each(|it| it.1 /= divisor);
        let low = ceiling_quotient(low.into(), divisor.into()) as i64;
        let high = floor_quotient(high.into(), divisor.into()) as i64;
        if self.span(&terms).is_some() {
            let line = self.place(terms[0].0).line as usize;
            self.rules[line].tests.push(Test { terms, low, high, truth: None });
            return Some(());
        }
        for (terms, limit) in [(negated(&terms), -low), (terms, high)] {
            if self.most(&terms) > limit {
                self.ties.push(Excess { terms, limit, fine: None });
            }
        }
        Some(())
    }

    /// Whether the lines' own rules outnumber the required ties. A word counts for each of its steps.
    pub(super) fn is_mostly_within_lines(&self) -> bool {
        let own = self
            .rules
            .iter()
            .map(|it| it.tests.len() + it.words.iter().map(|it| it.steps.len()).sum::<usize>());
        own.sum::<usize>() > self.ties.iter().filter(|it| it.fine.is_none()).count()
    }
}
