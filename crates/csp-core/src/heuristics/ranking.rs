//! Finds the undecided variable with the fewest values, without a scan on large models.

use crate::store::Domains;

/// Up to this many variables, a scan is cheaper than keeping a tree.
const MOST_TO_SCAN: usize = 128;

/// A size and a variable's index, so that the least entry is the one wanted.
type Entry = (u64, usize);
const DECIDED: Entry = (u64::MAX, usize::MAX);

/// A tournament, built when first asked: node `i` holds the lesser of nodes `2i` and `2i + 1`, and
/// the leaves are the variables.
#[derive(Clone, Debug, Default)]
pub(crate) struct SizeRanking {
    tree: Vec<Entry>,
}

impl SizeRanking {
    /// Ties go to the earlier variable.
    #[inline]
    pub(super) fn smallest(&mut self, domains: &mut Domains) -> Option<usize> {
        let least = if domains.first_helper <= MOST_TO_SCAN {
            scan(domains)
        } else {
            self.refresh(domains);
            self.tree[1]
        };
        (least != DECIDED).then_some(least.1)
    }

    fn refresh(&mut self, domains: &mut Domains) {
        let leaves = domains.first_helper;
        if self.tree.is_empty() {
            domains.changes.record_touched();
            self.tree = vec![DECIDED; leaves];
            self.tree.extend((0..leaves).map(|index| entry(domains, index)));
            for node in (1..leaves).rev() {
                self.tree[node] = self.tree[2 * node].min(self.tree[2 * node + 1]);
            }
        }
        while let Some(index) = domains.changes.next_touched() {
            if index >= leaves {
                continue;
            }
            let (mut node, mut winner) = (leaves + index, entry(domains, index));
            while node > 0 && self.tree[node] != winner {
                self.tree[node] = winner;
                winner = winner.min(self.tree[node ^ 1]);
                node /= 2;
            }
        }
    }
}

#[inline]
fn scan(domains: &Domains) -> Entry {
    let mut undecided = domains.candidates().map(|index| (domains.size_at(index), index));
    let first = undecided.next().unwrap_or(DECIDED);
    undecided
        .fold(first, |least, next| std::hint::select_unpredictable(next.0 < least.0, next, least))
}

fn entry(domains: &Domains, index: usize) -> Entry {
    if domains.is_candidate(index) { (domains.size_at(index), index) } else { DECIDED }
}
