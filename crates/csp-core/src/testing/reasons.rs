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

use std::sync::Arc;

use fastrand::Rng;

use super::instance::{Checked, Instance};
use crate::compile::Problem;
use crate::compile::learning::{Encoded, Request};
use crate::learning::{Analysis, Engine, Fact, Lit, Reason, Side, Trail};
use crate::propagation::limits::Clock;

const MOST_WORLDS: usize = 64;
const DECISIONS: usize = 16;

/// The facts that are true in it, for each Boolean and each side.
struct World {
    booleans: Vec<bool>,
    lows: Vec<[i64; 2]>,
}

impl World {
    fn of(trail: &Trail) -> Self {
        let sides = (0..trail.integers()).map(Side::of);
        Self {
            booleans: (0..trail.booleans()).map(|it| trail.is_true(Lit::new(it, true))).collect(),
            lows: sides.map(|it| [trail.low(it), trail.low(!it)]).collect(),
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

pub(super) fn check(instance: &Instance, rng: &mut Rng) -> Checked {
    let model = &instance.model;
    let problem =
        Problem::new(model, Arc::clone(&model.constraints)).map_err(|it| it.to_string())?;
    // With no room, no value gets a literal that it could do without.
    let request =
        Request { room: if rng.u8(..4) == 0 { 0 } else { usize::MAX }, ..Request::default() };
    let Encoded { mut engine, variables, .. } =
        problem.encode(&request, Clock::unlimited()).expect("there is no limit to meet");
    let mut solutions = Vec::from_iter(&instance.solutions);
    rng.shuffle(&mut solutions);
    let solutions = solutions.into_iter().take(MOST_WORLDS).map(|values| {
        let own = instance.variables.iter().map(|var| variables[var.index()]).zip(values);
        Vec::from_iter(
            own.flat_map(|(it, &value)| [it.at_least(value.into()), it.at_most(value.into())]),
        )
    });
    audit(&mut engine, solutions, rng)
}

/// Each solution is given as the facts that fix the user's variables.
fn audit(
    engine: &mut Engine,
    solutions: impl Iterator<Item = Vec<Fact>>,
    rng: &mut Rng,
) -> Checked {
    let (mut worlds, is_consistent) = (Vec::new(), engine.propagate().is_ok());
    for facts in solutions {
        let world = is_consistent.then(|| complete(engine, &facts, rng)).flatten();
        worlds.push(world.ok_or("the learner's propagation has lost a solution")?);
    }
    let mut analysis = Analysis::default();
    for _ in (0..DECISIONS).take_while(|_| is_consistent) {
        let Some(decision) = open_fact(&engine.trail, rng) else {
            engine.backjump(0, |_| {});
            continue;
        };
        engine.open_level();
        engine.decide(decision);
        while engine.propagate().is_err() {
            if !engine.is_refuted {
                check_reasons(engine, &worlds, rng)?;
                let mut premises = Vec::new();
                engine.explain_conflict(&mut premises);
                check_inference(engine, &worlds, &premises, (Fact::NEVER, u32::MAX))?;
            }
            if !analysis.analyze(engine, 0) {
                return worlds
                    .first()
                    .map_or(Ok(()), |_| Err("analysis has refuted a case with a solution".into()));
            }
            check_inference(engine, &worlds, &analysis.nogood, (Fact::NEVER, u32::MAX))?;
            analysis.learn(engine, |_| {});
            if !engine.trail.holds(!analysis.nogood[0]) {
                return Err(format!("the clause against {:?} does not prune", analysis.nogood));
            }
        }
        check_reasons(engine, &worlds, rng)?;
    }
    Ok(())
}

/// A world in which the facts are true, by plain backtracking.
fn complete(engine: &mut Engine, facts: &[Fact], rng: &mut Rng) -> Option<World> {
    let level = engine.trail.level();
    engine.open_level();
    let is_consistent = facts.iter().all(|&it| engine.decide(it)) && engine.propagate().is_ok();
    let world = is_consistent.then(|| match open_fact(&engine.trail, rng) {
        Some(fact) => complete(engine, &[fact], rng).or_else(|| complete(engine, &[!fact], rng)),
        None => Some(World::of(&engine.trail)),
    });
    engine.backjump(level, |_| {});
    world.flatten()
}

/// A fact that is neither true nor false, unless all is fixed.
fn open_fact(trail: &Trail, rng: &mut Rng) -> Option<Fact> {
    let literals =
        (0..trail.booleans()).map(|it| Lit::new(it, true)).filter(|&it| trail.is_open(it));
    let sides = (0..trail.integers()).map(Side::of).filter(|&it| trail.low(it) < trail.high(it));
    let bounds = sides.map(|it| it.at_most(rng.i64(trail.low(it)..trail.high(it))));
    let open = Vec::from_iter(literals.map(Fact::from).chain(bounds));
    rng.choice(open).map(|fact| if rng.bool() { fact } else { !fact })
}

fn check_reasons(engine: &Engine, worlds: &[World], rng: &mut Rng) -> Checked {
    let mut premises = Vec::new();
    for (entry, position) in
        engine.trail.entries.iter().zip(0..).filter(|it| it.0.reason != Reason::Decision)
    {
        let weaker = match entry.fact {
            Fact::AtLeast(side, bound) => {
                let weakest = engine.trail.before(position).low(side) + 1;
                vec![side.at_least(weakest), side.at_least(rng.i64(weakest..=bound))]
            }
            Fact::True(_) => Vec::new(),
        };
        for needed in weaker.into_iter().filter(|&it| it != entry.fact).chain([entry.fact]) {
            premises.clear();
            engine.explain(position, needed, &mut premises);
            check_inference(engine, worlds, &premises, (needed, position))
                .map_err(|fault| format!("{fault}, by {:?}", entry.reason))?;
        }
    }
    Ok(())
}

fn check_inference(
    engine: &Engine,
    worlds: &[World],
    premises: &[Fact],
    (conclusion, position): (Fact, u32),
) -> Checked {
    let trail = &engine.trail;
    if let Some(late) =
        premises.iter().find(|&&it| !trail.holds(it) || trail.locate(it).0 >= position)
    {
        return Err(format!("the premise {late:?} was not true before {conclusion:?}"));
    }
    let breaks = |world: &World| {
        !world.has(conclusion, trail) && premises.iter().all(|&it| world.has(it, trail))
    };
    if worlds.iter().any(breaks) {
        return Err(format!("a reason is not valid: {premises:?} do not imply {conclusion:?}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learning::explained::{Deduced, Deducer, Explained, Wakers};
    use crate::propagation::Cost;

    /// `x + y <= z`, with the premises that a function makes of the right ones and the conclusion.
    #[derive(Debug)]
    struct AtMost([Side; 3], fn([Fact; 2], Fact) -> [Fact; 2]);

    impl Explained for AtMost {
        fn subscribe(&self, wakers: &mut Wakers) -> Cost {
            wakers.sides.extend(self.0);
            Cost::Constant
        }

        fn propagate(&mut self, context: &mut Deducer<'_>) -> Deduced {
            let [x, y, z] = self.0;
            let right = [x, y].map(|it| it.at_least(context.low(it)));
            let conclusion = z.at_least(context.low(x) + context.low(y));
            context.deduce(conclusion, |_, premises| premises.extend(self.1(right, conclusion)))
        }
    }

    fn first_fault(premises: fn([Fact; 2], Fact) -> [Fact; 2]) -> Option<String> {
        (0..10).find_map(|seed| {
            let mut engine = Engine::new(Clock::unlimited());
            let sides = [(); 3].map(|()| engine.add_integer(&(0..5).into()));
            engine.add_propagator(Lit::TRUE, AtMost(sides, premises));
            let all =
                (0..125).map(|it| [it / 25, it / 5 % 5, it % 5]).filter(|[x, y, z]| x + y <= *z);
            let facts = |values: [i64; 3]| {
                sides
                    .into_iter()
                    .zip(values)
                    .flat_map(|(it, v)| [it.at_least(v), it.at_most(v)])
                    .collect()
            };
            audit(&mut engine, all.map(facts), &mut Rng::with_seed(seed)).err()
        })
    }

    #[test]
    fn broken_reasons_are_caught() {
        assert_eq!(first_fault(|right, _| right), None);
        let missing = first_fault(|[one, _], _| [one; 2]);
        let off_by_one = first_fault(|right, _| {
            right.map(|it| {
                if let Fact::AtLeast(side, bound) = it { side.at_least(bound - 1) } else { it }
            })
        });
        let from_the_future = first_fault(|[one, _], conclusion| [one, conclusion]);
        assert!(missing.unwrap().contains("is not valid"));
        assert!(off_by_one.unwrap().contains("is not valid"));
        assert!(from_the_future.unwrap().contains("was not true before"));
    }
}
