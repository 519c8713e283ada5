//! Remembers what the checks on two one-word variables come to.
//!
//! With one variable decided, such a check forbids some bits of the other, its *partner*. Checks that
//! follow one another with the same partner are a *group*. A *row* has what each group and each check
//! forbids for one value of a variable. It prunes and fails just as the checks would in turn.

use std::ops::Range;

use super::ConstraintCheck;
use crate::flat::Variables;
use crate::flat::batch::Batch;
use crate::propagation::budget::Budget;
use crate::propagation::limits::StopReason;
use crate::propagation::lists::Lists;
use crate::propagation::{Conflict, Context};
use crate::store::Word;

/// A row is made once its value has been decided so often. It costs as much as a turn or two, so a
/// search that never goes back makes none.
const DECISIONS_BEFORE_A_ROW: u8 = 1;

#[derive(Clone, Copy, Debug)]
struct Group {
    partner: u32,
    /// Where its checks end, among the variable's checks on pairs.
    end: u32,
}

/// A check on a pair, as one of its variables lists it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairCheck {
    pub(crate) position: u32,
    pub(crate) partner: u32,
}

/// A check that is not on a pair.
#[derive(Clone, Copy, Debug)]
pub(super) struct OtherCheck {
    pub(super) position: u32,
    /// How many of the variable's groups have their turns before it.
    pub(super) groups_before: u32,
}

/// The checks on each of the user's variables, in their order.
#[derive(Debug)]
pub(super) struct Pairs {
    words: Vec<Option<Word>>,
    groups: Lists<Group>,
    /// The groups' checks.
    pub(super) members: Lists<PairCheck>,
    others: Lists<OtherCheck>,
    /// For each variable with a group, where the states of its values start.
    first_states: Vec<usize>,
    states: usize,
}

impl Pairs {
    pub(super) fn new(
        checks: &[ConstraintCheck],
        around: &Lists<u32>,
        variables: &Variables,
    ) -> Self {
        let users = 0..variables.first_auxiliary();
        let mut pairs = Self {
            words: users.clone().map(|index| variables.word(index)).collect(),
            groups: Lists::new(),
            members: Lists::new(),
            others: Lists::new(),
            first_states: Vec::with_capacity(users.len()),
            states: 0,
        };

        let mut groups = Vec::<Group>::new();
        let mut members = Vec::new();
        let mut others = Vec::new();
        for index in users {
            let mut last_partner = None;
            for &position in around.get(index) {
                let partner = pairs.partner(index, &checks[position as usize]);
                match partner {
                    None => {
                        others.push(OtherCheck { position, groups_before: groups.len() as u32 })
                    }
                    Some(partner) => {
                        if last_partner == Some(partner) {
                            groups.pop();
                        }
                        members.push(PairCheck { position, partner });
                        groups.push(Group { partner, end: members.len() as u32 });
                    }
                }
                last_partner = partner;
            }

            pairs.first_states.push(pairs.states);
            if !groups.is_empty() {
                pairs.states += variables.width(variables.handle(index)) as usize + 1;
            }
            pairs.groups.push(&groups);
            pairs.members.push(&members);
            pairs.others.push(&others);
            groups.clear();
            members.clear();
            others.clear();
        }
        pairs
    }

    /// The other variable of a check on a pair.
    pub(super) fn partner(&self, index: usize, check: &ConstraintCheck) -> Option<u32> {
        let [one, other] = check.scope[..] else { return None };
        let are_words = self.words[one as usize].is_some() && self.words[other as usize].is_some();
        let partner = if one as usize == index { other } else { one };
        (are_words && check.objective.is_none()).then_some(partner)
    }

    /// The declared values of a variable that is in a pair.
    fn word(&self, index: usize) -> Word {
        self.words[index].expect("both of a pair have a word")
    }

    #[inline]
    pub(super) fn others(&self, index: usize) -> &[OtherCheck] {
        self.others.get(index)
    }
}

#[derive(Clone, Copy, Debug)]
enum ValueState {
    /// How often it has been decided.
    Decided(u8),
    /// Where its row starts.
    HasRow(usize),
}

/// The rows that one search has made.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    states: Vec<ValueState>,
    /// Each row has a mask for each group, and then one for each of their checks.
    masks: Vec<u64>,
}

impl Rows {
    pub(super) fn new(pairs: &Pairs) -> Self {
        Self { states: vec![ValueState::Decided(0); pairs.states], masks: Vec::new() }
    }

    /// The row of a variable that has been decided to a bit, if it has one or is due for one.
    #[inline(always)]
    pub(super) fn of<'a>(
        &'a mut self,
        index: usize,
        bit: usize,
        pairs: &'a Pairs,
        checks: &[ConstraintCheck],
        batch: &mut Batch,
        budget: &mut Budget,
    ) -> Result<Option<Row<'a>>, StopReason> {
        let groups = pairs.groups.get(index);
        if groups.is_empty() {
            return Ok(None);
        }
        let state = pairs.first_states[index] + bit;
        let start = match self.states[state] {
            ValueState::HasRow(start) => start,
            ValueState::Decided(times) if times < DECISIONS_BEFORE_A_ROW => {
                self.states[state] = ValueState::Decided(times + 1);
                return Ok(None);
            }
            ValueState::Decided(_) => {
                let start = self.add(index, bit, pairs, checks, batch, budget)?;
                self.states[state] = ValueState::HasRow(start);
                start
            }
        };
        Ok(Some(Row { index, pairs, groups, masks: &self.masks[start..] }))
    }

    /// Returns where the new row starts.
    #[cold]
    fn add(
        &mut self,
        index: usize,
        bit: usize,
        pairs: &Pairs,
        checks: &[ConstraintCheck],
        batch: &mut Batch,
        budget: &mut Budget,
    ) -> Result<usize, StopReason> {
        let groups = pairs.groups.get(index);
        let members = pairs.members.get(index);
        let start = self.masks.len();
        self.masks.resize(start + groups.len(), 0);
        batch.assignment.values[index] = pairs.word(index).base + bit as i64;

        let mut done = 0;
        for (number, group) in groups.iter().enumerate() {
            let partner = group.partner as usize;
            let declared = pairs.word(partner);
            for &PairCheck { position, .. } in &members[done..group.end as usize] {
                let flats = &checks[position as usize].flats;
                let passing = batch.satisfying(flats, partner, declared, budget)?;
                let forbidden = declared.bits & !passing;
                self.masks.push(forbidden);
                self.masks[start + number] |= forbidden;
            }
            done = group.end as usize;
        }
        Ok(start)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row<'a> {
    index: usize,
    pairs: &'a Pairs,
    groups: &'a [Group],
    /// From the row's first on.
    masks: &'a [u64],
}

impl Row<'_> {
    /// The number of groups.
    pub(super) fn len(self) -> usize {
        self.groups.len()
    }

    /// Which of the partner's candidates one of the row's checks allows.
    pub(super) fn allowed(self, position: usize, partner: usize, candidates: Word) -> u64 {
        let members = self.pairs.members.get(self.index);
        let member = members.partition_point(|member| (member.position as usize) < position);
        let forbidden = self.masks[self.groups.len() + member];
        candidates.bits & !(forbidden >> (candidates.base - self.pairs.word(partner).base))
    }

    /// Gives some of the groups their turns.
    #[inline(always)]
    pub(super) fn apply(
        self,
        numbers: Range<usize>,
        checks: &[ConstraintCheck],
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        context.spend(numbers.len())?;
        let masks = self.groups[numbers.clone()].iter().zip(&self.masks[numbers.clone()]);
        match context.try_clear_bits(masks.map(|(group, &forbidden)| (group.partner, forbidden))) {
            None => Ok(()),
            Some(offset) => self.fail(numbers.start + offset, checks, context),
        }
    }

    /// Runs the checks of a group that leaves its partner no value, up to the one that does so.
    #[inline]
    fn fail(
        self,
        number: usize,
        checks: &[ConstraintCheck],
        context: &mut Context<'_>,
    ) -> Result<(), Conflict> {
        let Group { partner, end } = self.groups[number];
        let partner = partner as usize;
        let first = if number == 0 { 0 } else { self.groups[number - 1].end };
        for member in first as usize..end as usize {
            let forbidden = self.masks[self.groups.len() + member];
            let outcome = if !context.is_decided(partner) {
                context.keep_bits(partner, !forbidden)
            } else if context.word_at(partner) & forbidden != 0 {
                Err(context.conflict())
            } else {
                Ok(())
            };
            if let Err(conflict) = outcome {
                let position = self.pairs.members.get(self.index)[member].position;
                return Err(context.blame(checks[position as usize].id, conflict));
            }
        }
        unreachable!("together the checks forbid all that the group does")
    }
}
