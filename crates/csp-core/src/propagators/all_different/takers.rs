//! Who can take each value, for a long list of mostly small domains. A decision then visits the
//! few variables that it concerns.

use crate::store::{Domains, IntVar};

/// With fewer variables, visiting them all costs too little to be worth an index.
const FEWEST_VARIABLES: usize = 256;

/// A larger domain is not listed, so that memory stays linear in the variables.
const MOST_VALUES_TO_LIST: u64 = 64;

/// A value, and the position of a variable that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Taker {
    value: i64,
    position: u32,
}

#[derive(Debug)]
pub(super) struct Takers {
    /// Each value of each small domain, ascending.
    listed: Vec<Taker>,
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

        let mut listed = Vec::new();
        for position in small {
            let values = domains.values(vars[position as usize]);
            listed.extend(values.map(|value| Taker { value, position }));
        }
        listed.sort_unstable();
        Some(Self { listed, others })
    }

    /// The positions of all the variables that may have the value.
    pub(super) fn of_value(&self, value: i64) -> impl Iterator<Item = usize> {
        let from = self.listed.partition_point(|taker| taker.value < value);
        let takers = self.listed[from..].iter().take_while(move |taker| taker.value == value);
        let small = takers.map(|taker| taker.position);
        small.chain(self.others.iter().copied()).map(|position| position as usize)
    }
}
