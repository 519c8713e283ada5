//! Disequalities between one-word variables, as they were declared: in *cliques*, whose members all
//! differ. A lone disequality is a clique of two.

use super::lists::Lists;
use crate::domain::bitmap::{self, WORD_BITS};
use crate::store::{Domains, IntVar, Layouts};

#[derive(Clone, Copy, Debug)]
struct Member {
    index: u32,
    /// How much higher its bit is than the first member's when the two are equal.
    shift: i8,
}

/// A member, as its variable lists it.
#[derive(Clone, Copy, Debug)]
struct Membership {
    clique: u32,
    position: u8,
}

/// One direction of a disequality: the target loses the bit that is this much higher than the source's.
#[derive(Clone, Copy, Debug)]
pub(super) struct CliqueArc {
    pub(super) target: u32,
    pub(super) distance: i8,
    pub(super) origin: u32,
}

/// Some of 64 variables that lose the bit to which the source is fixed, as a cell's *peers* do in a
/// Latin square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Peers {
    /// Which word of the set of all variables this is.
    pub(super) word: u32,
    pub(super) targets: u64,
}

impl Peers {
    #[inline(always)]
    pub(super) fn undecided(self, domains: &Domains) -> impl Iterator<Item = usize> + use<> {
        let first = self.word as usize * WORD_BITS;
        bitmap::ones(self.targets & !domains.decided_word(self.word as usize))
            .map(move |bit| first + bit)
    }
}

#[derive(Debug)]
pub(super) struct CliquesBuilder {
    members: Lists<Member>,
    origins: Vec<u32>,
    are_level: Vec<bool>,
    /// Scratch.
    clique: Vec<Member>,
}

impl Default for CliquesBuilder {
    fn default() -> Self {
        Self {
            members: Lists::new(),
            origins: Vec::new(),
            are_level: Vec::new(),
            clique: Vec::new(),
        }
    }
}

impl CliquesBuilder {
    /// Adds up to 256 views, if each two are a [fixed distance](bit_distance) apart that a word can
    /// hold. Returns whether they are.
    pub(super) fn try_add(&mut self, views: &[IntVar], origin: u32, layouts: &Layouts) -> bool {
        self.clique.clear();
        let mut least = 0;
        let mut greatest = 0;
        for &view in views {
            let Some(shift) = bit_distance(views[0], view, layouts) else { return false };
            least = shift.min(least);
            greatest = shift.max(greatest);
            self.clique.push(Member { index: view.index() as u32, shift: shift as i8 });
        }

        let fits = greatest - least < u64::BITS.into();
        if fits {
            self.members.push(&self.clique);
            self.origins.push(origin);
            // A longer clique has no view twice.
            self.are_level.push(least == greatest && views[0] != views[1]);
        }
        fits
    }

    pub(super) fn finish(self, variables: usize) -> Cliques {
        let mut memberships = Vec::with_capacity(self.members.joined(0..self.origins.len()).len());
        for clique in 0..self.origins.len() as u32 {
            for (member, position) in self.members.get(clique as usize).iter().zip(0..=u8::MAX) {
                memberships.push((member.index, Membership { clique, position }));
            }
        }
        let memberships = Lists::grouped(variables, &memberships);
        Cliques {
            members: self.members,
            origins: self.origins,
            are_level: self.are_level,
            memberships,
        }
    }
}

/// How much higher the target's bit is than the source's when the views are equal, if that is
/// fixed.
#[inline]
pub(super) fn bit_distance(source: IntVar, target: IntVar, layouts: &Layouts) -> Option<i128> {
    let source_base = layouts.word_base(source.index())?;
    let target_base = layouts.word_base(target.index())?;
    (source.is_negated() == target.is_negated())
        .then(|| target.raw(source.show(source_base)) - i128::from(target_base))
}

#[derive(Debug)]
pub(super) struct Cliques {
    members: Lists<Member>,
    /// The position of each clique's constraint.
    origins: Vec<u32>,
    /// Whether a clique's members are different variables, which are equal just if their bits are.
    are_level: Vec<bool>,
    /// By variable.
    memberships: Lists<Membership>,
}

impl Cliques {
    /// The constraints of a variable's cliques, with repeats.
    pub(super) fn origins(&self, index: usize) -> impl Iterator<Item = u32> {
        let memberships = self.memberships.get(index).iter();
        memberships.map(|membership| self.origins[membership.clique as usize])
    }

    /// Whether each arc from a variable forbids another variable the very same bit.
    pub(super) fn has_only_peers(&self, index: usize) -> bool {
        self.memberships
            .get(index)
            .iter()
            .all(|membership| self.are_level[membership.clique as usize])
    }

    /// A variable's cliques, by number.
    pub(super) fn of(&self, index: usize) -> impl Iterator<Item = usize> {
        self.memberships.get(index).iter().map(|membership| membership.clique as usize)
    }

    /// The members of each clique, as a set. A word may come more than once.
    pub(super) fn member_sets(&self) -> Lists<Peers> {
        let mut sets = Lists::with_capacity(self.origins.len(), 2 * self.origins.len());
        let mut set = Vec::<Peers>::new();
        for clique in 0..self.origins.len() {
            set.clear();
            for member in self.members.get(clique) {
                let word = member.index / u64::BITS;
                let target = bitmap::bit(member.index as usize);
                match set.last_mut() {
                    Some(peers) if peers.word == word => peers.targets |= target,
                    _ => set.push(Peers { word, targets: target }),
                }
            }
            sets.push(&set);
        }
        sets
    }

    /// Shows the arcs from a variable, in the order in which they were declared.
    #[inline(always)]
    pub(super) fn visit_arcs(&self, source: usize, mut visit: impl FnMut(CliqueArc)) {
        for &Membership { clique, position } in self.memberships.get(source) {
            let origin = self.origins[clique as usize];
            let members = self.members.get(clique as usize);
            let own_shift = members[usize::from(position)].shift;
            for (other, &Member { index, shift }) in members.iter().enumerate() {
                if other != usize::from(position) {
                    visit(CliqueArc { target: index, distance: shift - own_shift, origin });
                }
            }
        }
    }
}
