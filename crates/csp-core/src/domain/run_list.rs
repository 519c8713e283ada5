//! Runs that can be removed and restored. They are kept in pages, so an edit moves few of them.

use smallvec::SmallVec;

use super::runs::{self, ValueRun};

/// A page with more runs than this is split in two. Longer pages make an edit move more runs, and
/// shorter ones make a split move more pages.
const PAGE: usize = 256;

#[derive(Clone, Debug)]
struct Page {
    /// The page's greatest value, kept here so that finding a page reads no runs.
    last: i64,
    runs: Vec<ValueRun>,
}

impl Page {
    fn of(runs: Vec<ValueRun>) -> Self {
        Self { last: runs[runs.len() - 1].last, runs }
    }
}

/// Where a run is.
#[derive(Clone, Copy)]
struct RunPlace {
    page: usize,
    position: usize,
}

/// A set of integers that is never empty.
#[derive(Clone, Debug)]
pub(crate) struct RunList {
    /// Ascending, and none is empty.
    pages: SmallVec<[Page; 1]>,
    runs: usize,
}

impl RunList {
    pub(crate) fn new(runs: &[ValueRun]) -> Self {
        let pages = runs.chunks(PAGE).map(|chunk| Page::of(chunk.to_vec())).collect();
        Self { pages, runs: runs.len() }
    }

    /// The number of runs.
    pub(crate) fn len(&self) -> usize {
        self.runs
    }

    /// The first run that is not wholly below `value`.
    #[inline]
    fn reaching(&self, value: i64) -> Option<RunPlace> {
        let page = self.pages.partition_point(|page| page.last < value);
        let position = runs::reaching(&self.pages.get(page)?.runs, value);
        Some(RunPlace { page, position })
    }

    #[inline]
    fn at(&self, place: RunPlace) -> ValueRun {
        self.pages[place.page].runs[place.position]
    }

    /// The run that holds `value`.
    fn place_of(&self, value: i64) -> Option<RunPlace> {
        self.reaching(value).filter(|&place| self.at(place).first <= value)
    }

    /// The run that holds `value`, or else the next above it.
    #[inline]
    pub(crate) fn run_from(&self, value: i64) -> Option<ValueRun> {
        self.reaching(value).map(|place| self.at(place))
    }

    /// The greatest member at or below `value`. There must be one.
    pub(crate) fn at_or_below(&self, value: i64) -> i64 {
        let page = self.pages.partition_point(|page| page.last < value);
        match self.pages.get(page) {
            Some(page) if page.runs[0].first <= value => runs::at_or_below(&page.runs, value),
            _ => self.pages[page - 1].last,
        }
    }

    /// The parts of the runs that are in `first..=last`.
    #[inline]
    pub(crate) fn within(&self, first: i64, last: i64) -> impl Iterator<Item = ValueRun> {
        let (rest_of_page, later_pages): (&[ValueRun], &[Page]) = match self.reaching(first) {
            Some(RunPlace { page, position }) => {
                (&self.pages[page].runs[position..], &self.pages[page + 1..])
            }
            None => (&[], &[]),
        };
        let later_runs = later_pages.iter().flat_map(|page| &page.runs);
        rest_of_page
            .iter()
            .chain(later_runs)
            .take_while(move |run| run.first <= last)
            .map(move |run| ValueRun { first: run.first.max(first), last: run.last.min(last) })
    }

    /// Removes the part of `first..=last` that is in the lowest run with any, and returns it.
    pub(crate) fn remove_some(&mut self, first: i64, last: i64) -> Option<ValueRun> {
        let place = self.reaching(first).filter(|&place| self.at(place).first <= last)?;
        let run = self.at(place);
        let below = (run.first < first).then(|| ValueRun { last: first - 1, ..run });
        let above = (last < run.last).then(|| ValueRun { first: last + 1, ..run });
        match (below, above) {
            (None, None) => self.delete(place),
            (Some(rest), None) | (None, Some(rest)) => self.replace(place, rest),
            (Some(below), Some(above)) => {
                self.replace(place, above);
                self.insert(place, below);
            }
        }
        Some(ValueRun { first: run.first.max(first), last: run.last.min(last) })
    }

    /// Adds a run of which the list has no value, and joins it to the runs that it touches.
    pub(crate) fn restore(&mut self, run: ValueRun) {
        let below = run.first.checked_sub(1).and_then(|value| self.place_of(value));
        let next = self.reaching(run.last);
        let above = next.filter(|&place| self.at(place).first - 1 == run.last);
        match (below, above) {
            (Some(below), Some(above)) => {
                self.replace(above, ValueRun { first: self.at(below).first, ..self.at(above) });
                self.delete(below);
            }
            (Some(below), None) => {
                self.replace(below, ValueRun { last: run.last, ..self.at(below) })
            }
            (None, Some(above)) => {
                self.replace(above, ValueRun { first: run.first, ..self.at(above) })
            }
            (None, None) => {
                let page = self.pages.len() - 1;
                let end = RunPlace { page, position: self.pages[page].runs.len() };
                self.insert(next.unwrap_or(end), run);
            }
        }
    }

    fn replace(&mut self, place: RunPlace, run: ValueRun) {
        self.pages[place.page].runs[place.position] = run;
        self.mend(place.page);
    }

    fn insert(&mut self, place: RunPlace, run: ValueRun) {
        self.pages[place.page].runs.insert(place.position, run);
        self.runs += 1;
        self.mend(place.page);
    }

    fn delete(&mut self, place: RunPlace) {
        self.pages[place.page].runs.remove(place.position);
        self.runs -= 1;
        self.mend(place.page);
    }

    /// After an edit: drops a page that is empty, and splits one that is too long.
    fn mend(&mut self, number: usize) {
        let page = &mut self.pages[number];
        if page.runs.len() > PAGE {
            let upper_half = page.runs.split_off(PAGE / 2);
            page.last = page.runs[PAGE / 2 - 1].last;
            self.pages.insert(number + 1, Page::of(upper_half));
        } else if let Some(run) = page.runs.last() {
            page.last = run.last;
        } else {
            self.pages.remove(number);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Domain;

    #[test]
    fn many_pages_behave_as_one_list() {
        let rng = &mut crate::random::Rng::with_seed(0);
        let mut plain = Domain::from(-1..=20_000);
        let mut list = RunList::new(plain.runs());
        let mut removed = Vec::new();
        let mut most_pages = 0;
        for step in 0..6000 {
            let first = rng.i64(0..20_000);
            // The first half of the steps mostly removes, and the second mostly restores.
            let is_exception = rng.u8(..8) == 0;
            let removes = (step < 3000) != is_exception;
            if removes || removed.is_empty() {
                let last = first + if rng.u8(..200) == 0 { 1500 } else { rng.i64(0..3) };
                removed.extend(std::iter::from_fn(|| list.remove_some(first, last)));
                plain = plain.difference(first..=last);
            } else {
                let run = removed.swap_remove(rng.usize(..removed.len()));
                list.restore(run);
                plain = plain.union(run.first..=run.last);
            }

            assert!(list.within(i64::MIN, i64::MAX).eq(plain.runs().iter().copied()));
            assert_eq!(list.len(), plain.runs().len());
            assert_eq!(list.at_or_below(first), runs::at_or_below(plain.runs(), first));
            assert_eq!(
                list.run_from(first),
                plain.runs().iter().find(|run| run.last >= first).copied()
            );
            most_pages = most_pages.max(list.pages.len());
        }
        assert!(most_pages > 3);
    }
}
