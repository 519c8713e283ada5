//! Checks every reason of the engine that learns. Equal sets of solutions are not enough, since a
//! wrong reason hides until a conflict leads back to it.
//!
//! A *world* is a solution with a value for every Boolean and integer of the engine, found with no
//! use of any reason. On random dives, each reason must be:
//!
//! 1. *timely*: its premises were true before its conclusion;
//! 2. *valid*: no world meets them and breaks the conclusion;
//! 3. *lasting*: so again after deeper decisions, and for each weaker bound that it may be asked for.
//!
//! Each learnt clause must hold in every world, and prune once the search has jumped back.

use super::instance::{Checked, SmallInstance};
use crate::compile::Problem;
use crate::compile::learning::{Encoded, Request};
use crate::learning::{Analysis, Fact, LearningEngine, Lit, Reason, Side, Trail};
use crate::propagation::budget::Budget;
use crate::random::Rng;

/// Each world takes a search of its own to find, so a case gets a sample of its solutions.
const MOST_WORLDS: usize = 64;
/// The decisions for each case, over all its dives.
const DECISIONS: usize = 16;

/// A value for each Boolean of the engine, and for both sides of each integer.
struct World {
    booleans: Vec<bool>,
    lows: Vec<[i64; 2]>,
}

impl World {
    fn of(trail: &Trail) -> Self {
        let literals = (0..trail.booleans()).map(|boolean| Lit::new(boolean, true));
        let sides = (0..trail.integers()).map(Side::of);
        Self {
            booleans: literals.map(|lit| trail.is_true(lit)).collect(),
            lows: sides.map(|side| [trail.low(side), trail.low(!side)]).collect(),
        }
    }

    fn has(&self, fact: Fact, trail: &Trail) -> bool {
        match trail.meaning_of(fact) {
            Fact::True(lit) => self.booleans[lit.boolean()] == lit.is_positive(),
            Fact::AtLeast(side, bound) => {
                self.lows[side.integer()][usize::from(side.is_mirrored())] >= bound
            }
        }
    }
}

pub(super) fn check(instance: &SmallInstance, problem: &Problem, rng: &mut Rng) -> Checked {
    // With no room, no value gets a literal that it could do without.
    let room = if rng.u8(..4) == 0 { 0 } else { usize::MAX };
    let request = Request { room, ..Request::default() };
    let Encoded { mut engine, variables, .. } =
        problem.encode(&request, Budget::unlimited()).expect("there is no limit to meet");

    let mut solutions = Vec::from_iter(&instance.solutions);
    rng.shuffle(&mut solutions);
    let mut sample = Vec::new();
    for values in solutions.into_iter().take(MOST_WORLDS) {
        let mut facts = Vec::new();
        for (var, &value) in instance.variables.iter().zip(values) {
            let encoded = variables[var.index()];
            facts.push(encoded.at_least(value.into()));
            facts.push(encoded.at_most(value.into()));
        }
        sample.push(facts);
    }
    audit(&mut engine, &sample, rng)
}

/// Each solution is given as the facts that fix the user's variables.
fn audit(engine: &mut LearningEngine, solutions: &[Vec<Fact>], rng: &mut Rng) -> Checked {
    const LOST: &str = "the learner's propagation has lost a solution";
    if engine.propagate().is_err() {
        return if solutions.is_empty() { Ok(()) } else { Err(LOST.into()) };
    }
    let mut worlds = Vec::new();
    for facts in solutions {
        worlds.push(complete(engine, facts, rng).ok_or(LOST)?);
    }
    dive(engine, &worlds, rng)
}

/// Takes random decisions and learns from their conflicts, checking each reason and each clause.
fn dive(engine: &mut LearningEngine, worlds: &[World], rng: &mut Rng) -> Checked {
    let mut analysis = Analysis::default();
    for _ in 0..DECISIONS {
        let Some(decision) = open_fact(&engine.trail, rng) else {
            engine.backjump(0, |_| {});
            continue;
        };
        engine.open_level();
        engine.decide(decision);

        while engine.propagate().is_err() {
            if !engine.is_refuted {
                check_reasons(engine, worlds, rng)?;
                let mut premises = Vec::new();
                engine.explain_conflict(&mut premises);
                check_nogood(engine, worlds, &premises)?;
            }
            if !analysis.analyze(engine, 0) {
                if worlds.is_empty() {
                    return Ok(());
                }
                return Err("analysis has refuted a case with a solution".into());
            }
            check_nogood(engine, worlds, &analysis.nogood)?;
            analysis.learn(engine, |_| {});
            if !engine.trail.holds(!analysis.nogood[0]) {
                return Err(format!("the clause against {:?} does not prune", analysis.nogood));
            }
        }
        check_reasons(engine, worlds, rng)?;
    }
    Ok(())
}

/// A world in which the facts are true, by plain backtracking.
fn complete(engine: &mut LearningEngine, facts: &[Fact], rng: &mut Rng) -> Option<World> {
    let level = engine.trail.level();
    engine.open_level();
    let world = if !assume(engine, facts) {
        None
    } else if let Some(fact) = open_fact(&engine.trail, rng) {
        complete(engine, &[fact], rng).or_else(|| complete(engine, &[!fact], rng))
    } else {
        Some(World::of(&engine.trail))
    };
    engine.backjump(level, |_| {});
    world
}

/// Decides the facts and propagates. Returns whether that met no conflict.
fn assume(engine: &mut LearningEngine, facts: &[Fact]) -> bool {
    for &fact in facts {
        if !engine.decide(fact) {
            return false;
        }
    }
    engine.propagate().is_ok()
}

/// A fact that is neither true nor false, unless all is fixed.
fn open_fact(trail: &Trail, rng: &mut Rng) -> Option<Fact> {
    let mut open = Vec::new();
    for boolean in 0..trail.booleans() {
        let lit = Lit::new(boolean, true);
        if trail.is_open(lit) {
            open.push(Fact::from(lit));
        }
    }
    for integer in 0..trail.integers() {
        let side = Side::of(integer);
        if trail.low(side) < trail.high(side) {
            open.push(side.at_most(rng.i64(trail.low(side)..trail.high(side))));
        }
    }

    let fact = rng.one_of(&open)?;
    Some(if rng.bool() { fact } else { !fact })
}

/// Checks the reason for each deduction on the trail, and for two weaker forms of each bound.
fn check_reasons(engine: &LearningEngine, worlds: &[World], rng: &mut Rng) -> Checked {
    let mut premises = Vec::new();
    for (entry, position) in engine.trail.entries.iter().zip(0..) {
        if entry.reason == Reason::Decision {
            continue;
        }

        let mut conclusions = Vec::new();
        if let Fact::AtLeast(side, bound) = entry.fact {
            let weakest = engine.trail.before(position).low(side) + 1;
            for weaker in [weakest, rng.i64(weakest..=bound)] {
                if weaker != bound {
                    conclusions.push(side.at_least(weaker));
                }
            }
        }
        conclusions.push(entry.fact);

        for conclusion in conclusions {
            premises.clear();
            engine.explain(position, conclusion, &mut premises);
            check_inference(engine, worlds, &premises, conclusion, position)
                .map_err(|fault| format!("{fault}, by {:?}", entry.reason))?;
        }
    }
    Ok(())
}

/// Checks that the facts are all true on the trail, and all true in no world.
fn check_nogood(engine: &LearningEngine, worlds: &[World], facts: &[Fact]) -> Checked {
    check_inference(engine, worlds, facts, Fact::NEVER, u32::MAX)
}

/// Checks that a reason is timely and valid, for a conclusion at this position of the trail.
fn check_inference(
    engine: &LearningEngine,
    worlds: &[World],
    premises: &[Fact],
    conclusion: Fact,
    position: u32,
) -> Checked {
    let trail = &engine.trail;
    for &premise in premises {
        if !was_true_before(trail, premise, position) {
            return Err(format!("the premise {premise:?} was not true before {conclusion:?}"));
        }
    }

    let is_counterexample = |world: &World| {
        !world.has(conclusion, trail) && premises.iter().all(|&premise| world.has(premise, trail))
    };
    if worlds.iter().any(is_counterexample) {
        return Err(format!("a reason is not valid: {premises:?} do not imply {conclusion:?}"));
    }
    Ok(())
}

fn was_true_before(trail: &Trail, fact: Fact, position: u32) -> bool {
    if !trail.holds(fact) {
        return false;
    }
    let since = trail.position_of(fact);
    since < position
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learning::explained::{Deduced, Deducer, Explained, Wakers};
    use crate::propagation::Cost;

    /// Makes the premises to give, from the right ones and the conclusion.
    type Tampering = fn([Fact; 2], Fact) -> [Fact; 2];

    /// `x + y <= z`, with reasons that may be wrong.
    #[derive(Clone, Debug)]
    struct SumAtMost {
        sides: [Side; 3],
        tamper: Tampering,
    }

    impl Explained for SumAtMost {
        fn subscribe(&self, wakers: &mut Wakers) -> Cost {
            wakers.sides.extend(self.sides);
            Cost::Constant
        }

        fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
            let [x, y, z] = self.sides;
            let right = [x, y].map(|side| side.at_least(context.low(side)));
            let conclusion = z.at_least(context.low(x) + context.low(y));
            context
                .deduce(conclusion, |_, premises| premises.extend((self.tamper)(right, conclusion)))
        }
    }

    fn first_fault(tamper: Tampering) -> Option<String> {
        for seed in 0..10 {
            let mut engine = LearningEngine::new(Budget::unlimited());
            let sides = [(); 3].map(|()| engine.add_integer(&(0..5).into()));
            engine.add_propagator(Lit::TRUE, SumAtMost { sides, tamper });
            if let Err(fault) = audit(&mut engine, &solutions(sides), &mut Rng::with_seed(seed)) {
                return Some(fault);
            }
        }
        None
    }

    /// The solutions of `x + y <= z` over `0..5`, each as the facts that fix the three.
    fn solutions(sides: [Side; 3]) -> Vec<Vec<Fact>> {
        let mut solutions = Vec::new();
        for x in 0..5 {
            for y in 0..5 {
                for z in x + y..5 {
                    let mut facts = Vec::new();
                    for (side, value) in sides.into_iter().zip([x, y, z]) {
                        facts.extend([side.at_least(value), side.at_most(value)]);
                    }
                    solutions.push(facts);
                }
            }
        }
        solutions
    }

    #[test]
    fn broken_reasons_are_caught() {
        assert_eq!(first_fault(|right, _| right), None);
        let missing = first_fault(|[one, _], _| [one; 2]);
        let off_by_one = first_fault(|right, _| {
            right.map(|premise| match premise {
                Fact::AtLeast(side, bound) => side.at_least(bound - 1),
                Fact::True(_) => premise,
            })
        });
        let from_the_future = first_fault(|[one, _], conclusion| [one, conclusion]);
        assert!(missing.unwrap().contains("is not valid"));
        assert!(off_by_one.unwrap().contains("is not valid"));
        assert!(from_the_future.unwrap().contains("was not true before"));
    }
}
