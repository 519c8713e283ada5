//! Who can take each value, for a long list of mostly small domains. A decision then visits the
//! few variables that it concerns.

use crate::store::{Domains, IntVar};

const FEWEST_VARIABLES: usize = 256;
const MOST_VALUES_TO_LIST: u64 = 64;

#[derive(Debug)]
pub(super) struct Takers {
    /// Each value of each small domain, ascending, with the variable's position.
    listed: Vec<(i64, u32)>,
    /// The positions of the large domains.
    others: Vec<u32>,
}

impl Takers {
    /// `None` if visiting all the variables is about as quick.
    pub(super) fn of(vars: &[IntVar], domains: &Domains) -> Option<Self> {
        if vars.len() < FEWEST_VARIABLES {
            return None;
        }
        let (small, others): (Vec<u32>, Vec<u32>) = (0..vars.len() as u32)
            .partition(|&at| domains.size(vars[at as usize]) <= MOST_VALUES_TO_LIST);
        if 4 * others.len() > vars.len() {
            return None;
        }
        let values_at = |at: u32| domains.values(vars[at as usize]).map(move |value| (value, at));
        let mut listed: Vec<(i64, u32)> = small.into_iter().flat_map(values_at).collect();
        listed.sort_unstable();
        Some(Self { listed, others })
    }

    /// The positions of all the variables that may have the value.
    pub(super) fn of_value(&self, value: i64) -> impl Iterator<Item = usize> {
        let from = self.listed.partition_point(|it| it.0 < value);
        let small = self.listed[from..].iter().take_while(move |it| it.0 == value);
        small.map(|it| it.1).chain(self.others.iter().copied()).map(|at| at as usize)
    }
}
