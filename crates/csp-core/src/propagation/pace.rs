//! What keeps long steps within the limits.

use super::budget::Budget;
use super::limits::StopReason;

/// An unstable sort that meets the limits. Each of its steps takes linear time.
pub(crate) fn sort_by_key<T, K: Ord>(
    items: &mut [T],
    key: impl Fn(&T) -> K + Copy,
    budget: &mut Budget,
) -> Result<(), StopReason> {
    // A longer step would delay a stop, and a shorter one would take more passes to split the list.
    const LONGEST_IN_ONE_STEP: usize = 1 << 18;
    budget.spend(items.len())?;
    if items.len() <= LONGEST_IN_ONE_STEP {
        items.sort_unstable_by_key(key);
    } else if !items.is_sorted_by_key(key) {
        let (lower, _, upper) = items.select_nth_unstable_by_key(items.len() / 2, key);
        sort_by_key(lower, key, budget)?;
        sort_by_key(upper, key, budget)?;
    }
    Ok(())
}

#[test]
fn a_long_list_is_sorted_in_steps() {
    let mut rng = crate::random::Rng::with_seed(1);
    let mut items = Vec::from_iter((0..600_000).map(|_| rng.u32(..100_000)));
    let mut expected = items.clone();
    expected.sort_unstable();
    sort_by_key(&mut items, |&item| item, &mut Budget::unlimited()).unwrap();
    assert!(items == expected);
}
