//! Which member of a family of turned and reflected placements is listed.

use queens::Placement;

/// Up to this N a whole list takes a moment, whatever a search has to pass over.
const LARGEST_QUICK_LIST: usize = 12;

/// A search of a large board could go for ages without meeting the least of any family. The one
/// with the least hash is every eighth placement or so, in any order.
pub(super) fn stands_for_its_family(columns: &[usize]) -> bool {
    let placement = &Placement::new(columns.to_vec()).expect("a search keeps to the board");
    let is_large = placement.size() > LARGEST_QUICK_LIST;
    let rank = |member: &Placement| if is_large { hash_of(member) } else { 0 };
    let own = (rank(placement), placement);
    placement.images().all(|image| own <= (rank(&image), &image))
}

fn hash_of(placement: &Placement) -> u64 {
    /// 2⁶⁴ over the golden ratio, whose multiples are spread evenly.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

    let mut hash = 0_u64;
    for &column in placement.columns() {
        hash = (hash.rotate_left(32) ^ column as u64).wrapping_mul(MULTIPLIER);
    }
    hash
}
