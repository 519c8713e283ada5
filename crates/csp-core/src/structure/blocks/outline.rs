//! A model in terms of [marks](super::marks).

use std::ops::Range;

use super::form::DerivedVariable;
use super::marks::{Mark, MarkTerm, Place, Terms, negated};
use crate::domain::interval::{ceiling_quotient, common_divisor, floor_quotient};

/// A link is wide if it spans so many blocks, or half of them. A rule on neighbours spans fewer.
const WIDE: usize = 5;

/// One variable of a block.
#[derive(Clone, Debug)]
pub(crate) struct BlockStep {
    pub(crate) variable: usize,
    /// One for each of its values.
    pub(super) marks: Range<Mark>,
}

/// That terms within one block come to between two numbers.
#[derive(Clone, Debug)]
pub(super) struct BlockTest {
    /// By step. There is at least one.
    pub(super) terms: Terms,
    pub(super) low: i64,
    pub(super) high: i64,
    /// The mark that shows, at the test's last step, if it holds. With none the test is required.
    pub(super) truth: Option<Mark>,
}

/// From a state of an automaton, a mark leads to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct WordMove {
    pub(super) mark: Mark,
    pub(super) from: usize,
    pub(super) to: usize,
}

/// That some steps of a block, in order, spell a word of a deterministic automaton.
#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) start: usize,
    /// Ascending by mark, and then by the state that they leave.
    pub(super) moves: Vec<WordMove>,
    pub(super) steps: Vec<u32>,
    pub(super) accepting: Vec<bool>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    pub(super) tests: Vec<BlockTest>,
    pub(super) words: Vec<Word>,
}

/// That terms come to at most a limit.
#[derive(Clone, Debug)]
pub(super) struct MarkInequality {
    pub(super) terms: Terms,
    pub(super) limit: i64,
    /// For each unit above the limit. With none the inequality is required.
    pub(super) penalty: Option<i64>,
}

/// All the rules of the model, but for some on the domains of variables that are in no block.
#[derive(Debug, Default)]
pub(super) struct Outline {
    /// By mark.
    pub(super) places: Vec<Place>,
    pub(super) values: Vec<i64>,
    /// By block.
    pub(super) steps: Vec<Vec<BlockStep>>,
    pub(super) rules: Vec<Rules>,
    pub(super) links: Vec<MarkInequality>,
    /// The cost is these terms, the constant and the penalties.
    pub(super) costs: Terms,
    pub(super) constant: i64,
    /// Some penalty may be more than the model's, so the cost gives no bound.
    pub(super) may_overcharge: bool,
    pub(super) derived: Vec<DerivedVariable>,
    /// Whether a rule of the model, or a term of its cost, has been left out.
    pub(super) is_relaxed: bool,
}

impl Outline {
    pub(super) fn start_block(&mut self) {
        self.steps.push(Vec::new());
        self.rules.push(Rules::default());
    }

    /// Adds a variable to the last block. Returns the marks of its values.
    pub(super) fn add_step(
        &mut self,
        variable: usize,
        values: impl Iterator<Item = i64>,
    ) -> Range<Mark> {
        let block = self.steps.len() - 1;
        let place = Place { block: block as u32, step: self.steps[block].len() as u32 };
        let first = self.values.len() as Mark;
        self.values.extend(values);
        self.places.resize(self.values.len(), place);

        let marks = first..self.values.len() as Mark;
        self.steps[block].push(BlockStep { variable, marks: marks.clone() });
        marks
    }

    pub(super) fn place(&self, mark: Mark) -> Place {
        self.places[mark as usize]
    }

    pub(super) fn step_of(&self, mark: Mark) -> &BlockStep {
        let Place { block, step } = self.place(mark);
        &self.steps[block as usize][step as usize]
    }

    /// How many steps lie from the first of some terms to the last, if they are in one block.
    pub(super) fn span(&self, terms: &[MarkTerm]) -> Option<u32> {
        let first = self.place(terms.first()?.mark);
        let last = self.place(terms.last()?.mark);
        (first.block == last.block).then(|| last.step - first.step)
    }

    /// At least the most that terms come to.
    pub(super) fn most(&self, terms: &[MarkTerm]) -> i64 {
        let are_rivals = |one: &MarkTerm, next: &MarkTerm| {
            let marks = &self.step_of(one.mark).marks;
            marks.contains(&one.mark) && marks.contains(&next.mark)
        };
        let mut total = 0;
        for rivals in terms.chunk_by(are_rivals) {
            let heaviest = rivals.iter().map(|term| term.weight).max().unwrap_or(0);
            let marks = &self.step_of(rivals[0].mark).marks;
            let is_one_certain = marks.contains(&rivals[0].mark) && rivals.len() == marks.len();
            total += i64::from(if is_one_certain { heaviest } else { heaviest.max(0) });
        }
        total
    }

    /// Adds a test on terms of one block. Returns the mark of its truth.
    pub(super) fn ask(&mut self, terms: Terms, [low, high]: [i64; 2]) -> Mark {
        let place = self.place(terms[terms.len() - 1].mark);
        let truth = self.places.len() as Mark;
        self.places.push(place);
        self.values.push(1);
        let test = BlockTest { terms, low, high, truth: Some(truth) };
        self.rules[place.block as usize].tests.push(test);
        truth
    }

    /// `None` if the terms plainly cannot lie in the range.
    pub(super) fn require(&mut self, mut terms: Terms, [low, high]: [i64; 2]) -> Option<()> {
        let divisor = common_divisor(terms.iter().map(|term| term.weight.into())) as i32;
        if divisor == 0 {
            return if low <= 0 && 0 <= high { Some(()) } else { None };
        }
        for term in &mut terms {
            term.weight /= divisor;
        }
        let low = ceiling_quotient(low.into(), divisor.into()) as i64;
        let high = floor_quotient(high.into(), divisor.into()) as i64;

        if self.span(&terms).is_some() {
            let block = self.place(terms[0].mark).block as usize;
            self.rules[block].tests.push(BlockTest { terms, low, high, truth: None });
            return Some(());
        }
        for (terms, limit) in [(negated(&terms), -low), (terms, high)] {
            if self.most(&terms) > limit {
                self.links.push(MarkInequality { terms, limit, penalty: None });
            }
        }
        Some(())
    }

    /// Whether a tenth of the links across blocks are wide. If not, the blocks are pieces of a chain or a mesh, and
    /// prices seldom make neighbouring pieces fit.
    pub(super) fn has_wide_links(&self) -> bool {
        let wide_enough = WIDE.min(self.steps.len().div_ceil(2)).max(2);
        let is_one_block = |one: &MarkTerm, next: &MarkTerm| {
            self.place(one.mark).block == self.place(next.mark).block
        };
        let mut across = 0;
        let mut wide = 0;
        for link in &self.links {
            let blocks = link.terms.chunk_by(is_one_block).count();
            across += usize::from(blocks > 1);
            wide += usize::from(blocks >= wide_enough);
        }
        10 * wide >= across
    }

    /// Whether the blocks' own rules outnumber the required links. A word counts for each of its steps.
    pub(super) fn is_mostly_within_blocks(&self) -> bool {
        let mut own = 0;
        for Rules { tests, words } in &self.rules {
            own += tests.len() + words.iter().map(|word| word.steps.len()).sum::<usize>();
        }
        own > self.links.iter().filter(|link| link.penalty.is_none()).count()
    }
}
