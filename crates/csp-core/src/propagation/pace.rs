//! What keeps long steps within the limits.

use super::budget::Budget;
use super::limits::StopReason;

/// An unstable sort that meets the limits. Each of its steps takes linear time.
pub(crate) fn sort<T: Ord>(items: &mut [T], budget: &mut Budget) -> Result<(), StopReason> {
    // A longer step would delay a stop, and a shorter one would take more passes to split the list.
    const LONGEST_IN_ONE_STEP: usize = 1 << 18;
    budget.spend(items.len())?;
    if items.len() <= LONGEST_IN_ONE_STEP {
        items.sort_unstable();
    } else if !items.is_sorted() {
        let (lower, _, upper) = items.select_nth_unstable(items.len() / 2);
        sort(lower, budget)?;
        sort(upper, budget)?;
    }
    Ok(())
}

#[test]
fn a_long_list_is_sorted_in_steps() {
    let mut rng = crate::random::Rng::with_seed(1);
    let mut items = Vec::from_iter((0..600_000).map(|_| rng.u32(..100_000)));
    let mut expected = items.clone();
    expected.sort_unstable();
    sort(&mut items, &mut Budget::unlimited()).unwrap();
    assert!(items == expected);
}
