//! Sorting for code that runs once, such as a compiler's.
//!
//! The standard library makes a copy of its sort for each type and each key, and every copy takes
//! time to build. These functions share one. A hot loop calls the standard library instead.

use std::cmp::Ordering;
use std::ops::AddAssign;

/// Up to this many items are sorted by insertion, which allocates nothing.
const MOST_BY_INSERTION: usize = 16;

/// A stable sort.
pub(crate) fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

/// A stable sort.
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > MOST_BY_INSERTION {
        let order =
            sorted_positions(items.len(), &|one, other| compare(&items[one], &items[other]));
        return permute(order, &mut |one, other| items.swap(one, other));
    }
    for next in 1..items.len() {
        let mut place = next;
        while place > 0 && compare(&items[place - 1], &items[place]).is_gt() {
            items.swap(place - 1, place);
            place -= 1;
        }
    }
}

#[inline(never)]
fn sorted_positions(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..length);
    positions.sort_by(|&one, &other| compare(one, other));
    positions
}

/// Brings the item at `sources[place]` to each place, a cycle of the permutation at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

/// Sorts the weighted terms of a sum by their keys, adds up those with one key, and drops those whose
/// weight comes to 0. Returns how many are left at the front, for the caller to truncate to.
#[must_use]
pub(crate) fn merge_terms<W, T, K>(terms: &mut [(W, T)], key: impl Fn(T) -> K) -> usize
where
    W: AddAssign + Copy + Default + PartialEq,
    T: Copy,
    K: Ord,
{
    sort_by_key(terms, |&(_, term)| key(term));
    let mut kept = 0;
    let mut next = 0;
    while let Some(&(mut total, term)) = terms.get(next) {
        next += 1;
        while let Some(&(weight, other)) = terms.get(next)
            && key(other) == key(term)
        {
            total += weight;
            next += 1;
        }
        if total != W::default() {
            terms[kept] = (total, term);
            kept += 1;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;

    #[test]
    fn it_sorts_as_the_standard_library_does() {
        let mut rng = Rng::with_seed(1);
        for length in 0..100 {
            let mut items = Vec::from_iter((0..length).map(|place| (rng.u8(..20), place)));
            let mut expected = items.clone();
            expected.sort_by_key(|&(key, _)| key);
            sort_by_key(&mut items, |&(key, _)| key);
            assert_eq!(items, expected);
        }
    }

    #[test]
    fn terms_are_added_up_and_those_that_cancel_are_dropped() {
        let mut terms = [(2, 'c'), (1, 'a'), (-2, 'c'), (0, 'd'), (5, 'b'), (3, 'a')];
        let kept = merge_terms(&mut terms, |letter| letter);
        assert_eq!(terms[..kept], [(4, 'a'), (5, 'b')]);
    }
}
