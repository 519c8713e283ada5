//! Shares work out by weight: stride scheduling (Waldspurger and Weihl, 1995).
//!
//! The *arms* are a thread's workers, the learner's strategies, its modes, or the kinds of neighbourhood.
//!
//! 1. Each arm has a weight, which its owner raises when the arm pays and lowers when it does not.
//! 2. The work of a turn is divided by the arm's weight, and added to the arm's *pass*.
//! 3. The next turn goes to the arm whose pass is least.
//!
//! So each gets work in proportion to its weight, however long its turns are.

#[derive(Clone, Debug, Default)]
pub(crate) struct Scheduler {
    arms: Vec<Arm>,
}

#[derive(Clone, Copy, Debug)]
struct Arm {
    /// One with the weight 0 gets no turn.
    weight: f64,
    pass: f64,
}

impl Scheduler {
    /// The arms are numbered from 0, in this order.
    pub(crate) fn new(weights: impl IntoIterator<Item = f64>) -> Self {
        Self { arms: weights.into_iter().map(|weight| Arm { weight, pass: 0.0 }).collect() }
    }

    pub(crate) fn weight(&self, arm: usize) -> f64 {
        self.arms[arm].weight
    }

    pub(crate) fn set_weight(&mut self, arm: usize, weight: f64) {
        self.arms[arm].weight = weight;
    }

    /// The arm has done so much work, at the weight that it has now.
    pub(crate) fn charge(&mut self, arm: usize, work: u64) {
        let arm = &mut self.arms[arm];
        if arm.weight > 0.0 {
            arm.pass += work as f64 / arm.weight;
        }
    }

    /// The arm is owed its share of so much work by all.
    pub(crate) fn credit(&mut self, arm: usize, work: u64) {
        self.arms[arm].pass -= work as f64;
    }

    /// The arm whose turn it is. Ties go to the first. `None` if no arm has any weight.
    pub(crate) fn next(&self) -> Option<usize> {
        self.neediest(&|_| true)
    }

    /// As [`next`](Self::next), among some arms. The others are not owed the turns that they miss.
    pub(crate) fn next_of(&mut self, is_ready: impl Fn(usize) -> bool) -> Option<usize> {
        let next = self.neediest(&is_ready)?;
        let least_pass = self.arms[next].pass;
        for arm in &mut self.arms {
            arm.pass = arm.pass.max(least_pass);
        }
        Some(next)
    }

    fn neediest(&self, is_ready: &dyn Fn(usize) -> bool) -> Option<usize> {
        let mut neediest: Option<usize> = None;
        for (number, arm) in self.arms.iter().enumerate() {
            if arm.weight > 0.0
                && is_ready(number)
                && neediest.is_none_or(|other| arm.pass < self.arms[other].pass)
            {
                neediest = Some(number);
            }
        }
        neediest
    }

    /// As [`next`](Self::next), but the current arm goes on until it has had `spell` times its due.
    pub(crate) fn next_after_spell(&self, current: usize, spell: f64) -> usize {
        match self.next() {
            Some(next) if self.arms[current].pass > spell * self.arms[next].pass => next,
            _ => current,
        }
    }
}

#[test]
fn work_is_shared_by_weight_whatever_the_lengths_of_turns() {
    let mut scheduler = Scheduler::new([3.0, 0.0, 1.0]);
    let turns = [7, 1, 100];
    let mut work = [0; 3];
    for _ in 0..10_000 {
        let arm = scheduler.next().unwrap();
        scheduler.charge(arm, turns[arm]);
        work[arm] += turns[arm];
    }
    assert_eq!(work[1], 0);
    assert!(work[0].abs_diff(3 * work[2]) <= 3 * turns[2], "{work:?}");
}
