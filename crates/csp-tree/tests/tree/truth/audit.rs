//! Replays a tree, and checks all that it says against the model's solutions.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use csp_core::heuristics::Cause;
use csp_core::{Model, Statistics};
use csp_tree::{Format, Node, NodeOutcome, Step, Tree};
use serde_json::Value;

use crate::{flattened, parsed, values, written};

type Domains = Vec<BTreeSet<i64>>;

/// How often each thing happened.
pub(super) type Tally = BTreeMap<&'static str, usize>;

/// One of the model's solutions.
#[derive(Clone, Debug)]
pub(super) struct Answer {
    pub(super) values: Vec<i64>,
    /// The values that tell it from other solutions.
    pub(super) shown: Vec<i64>,
    /// What an optimisation minimises.
    pub(super) cost: Option<i64>,
}

impl Answer {
    fn is_within(&self, domains: &Domains) -> bool {
        self.values.iter().zip(domains).all(|(value, domain)| domain.contains(value))
    }
}

/// A literal as the tree words it, such as `x != 3`.
struct Literal {
    variable: usize,
    relation: String,
    value: i64,
}

impl Literal {
    fn parse(text: &str, model: &Model) -> Self {
        let [name, relation, value] = Vec::from_iter(text.split(' '))[..] else { panic!("{text}") };
        Self {
            variable: model.variables().position(|var| model.name(var) == name).unwrap(),
            relation: relation.into(),
            value: value.parse().unwrap_or(i64::from(value == "true")),
        }
    }

    fn allows(&self, value: i64) -> bool {
        match self.relation.as_str() {
            "=" => value == self.value,
            "!=" => value != self.value,
            "<=" => value <= self.value,
            _ => value >= self.value,
        }
    }
}

/// A node on the path.
struct Visit<'a> {
    node: Node<'a>,
    /// The parent's domains, narrowed by the branch alone.
    offered: Domains,
    left: Domains,
    first_child: Option<Step>,
}

pub(super) struct Audit<'a> {
    model: &'a Model,
    learns: bool,
    /// The solutions that the search still has to find, or to beat.
    wanted: Vec<Answer>,
    found: Vec<Answer>,
    path: Vec<Visit<'a>>,
    /// The events of this tree so far.
    tally: Tally,
}

impl<'a> Audit<'a> {
    pub(super) fn of(
        tree: &'a Tree,
        model: &'a Model,
        answers: &[Answer],
        statistics: Statistics,
    ) -> Tally {
        let mut audit = Self {
            model,
            learns: tree.method().unwrap().contains("learning"),
            wanted: answers.to_vec(),
            found: Vec::new(),
            path: Vec::new(),
            tally: Tally::new(),
        };
        let json = parsed(tree);
        let text = written(tree, Format::Text);
        let nodes = Vec::from_iter(tree.nodes());
        let records = flattened(&json["root"]);

        for (position, line) in text.lines().take(nodes.len()).enumerate() {
            let node = nodes[position];
            audit.return_to(node.depth());
            audit.enter(node, records[position]);
            match node.outcome() {
                NodeOutcome::Solution => audit.check_solution(),
                NodeOutcome::Failure => {
                    let next = nodes.get(position + 1).copied();
                    audit.check_cause(node, line);
                    audit.check_clause(node, next);
                    audit.check_jumps(node, next, line);
                }
                _ => {}
            }
        }

        audit.return_to(0);
        assert!(audit.wanted.is_empty(), "the tree lacks {:?}", audit.wanted);
        assert_eq!(json["decisions"], statistics.decisions);
        assert_eq!(audit.count("jump") as u64, statistics.backjumps);
        audit.tally
    }

    fn note(&mut self, event: &'static str) {
        *self.tally.entry(event).or_default() += 1;
    }

    fn count(&self, event: &str) -> usize {
        self.tally.get(event).copied().unwrap_or(0)
    }

    fn current(&self) -> &Visit<'a> {
        self.path.last().unwrap()
    }

    /// A node may hold a solution that is still wanted only if it says that it is unfinished.
    fn return_to(&mut self, depth: usize) {
        for visit in self.path.split_off(depth) {
            if self.wanted.iter().any(|answer| answer.is_within(&visit.offered)) {
                assert!(visit.node.is_unfinished(), "`{}` hides a solution", visit.node);
                self.note("node left with a solution in it");
            }
        }
    }

    fn enter(&mut self, node: Node<'a>, record: &Value) {
        let declared = self.model.variables().map(|var| self.model.domain(var).values().collect());
        let mut left: Domains = match self.path.last() {
            Some(parent) => parent.left.clone(),
            None => declared.collect(),
        };
        let mut offered = left.clone();
        for removal in record["removed"].as_array().unwrap() {
            let domain = &mut left[removal["variable"].as_u64().unwrap() as usize];
            for value in values(&removal["values"]) {
                assert!(domain.remove(&value), "`{node}` removes {value}, which is gone");
            }
        }

        if let Step::Decide(..) = node.step() {
            let branch = Literal::parse(&node.to_string(), self.model);
            offered[branch.variable].retain(|&value| branch.allows(value));
            let own = &left[branch.variable];
            assert!(
                !own.is_empty() && own.is_subset(&offered[branch.variable]),
                "`{node}`: {own:?}"
            );
        }

        if let Some(parent) = self.path.last_mut() {
            assert_eq!(parent.node.outcome(), NodeOutcome::Open, "`{node}` hangs from a leaf");
            let first = *parent.first_child.get_or_insert(node.step());
            if let (Step::Decide(first, _), Step::Decide(var, _)) = (first, node.step())
                && var != first
            {
                assert!(self.learns, "`{node}` is about another variable than its siblings");
                self.note("fork on several variables");
            }
        }

        match node.step() {
            Step::Restart => self.note("restart"),
            Step::Learn => self.note("assertion about an auxiliary"),
            _ => {}
        }
        self.path.push(Visit { node, offered, left, first_child: None });
    }

    fn check_solution(&mut self) {
        let values = Vec::from_iter(self.current().left.iter().flatten().copied());
        let answer = self.wanted.iter().find(|answer| answer.values == values);
        let answer = answer.expect("a solution is a new one, or a better one").clone();
        match answer.cost {
            Some(_) => self.wanted.retain(|other| other.cost < answer.cost),
            None => {
                self.wanted.retain(|other| other.shown != answer.shown);
                self.found.push(answer);
            }
        }
        self.note("solution");
    }

    fn check_cause(&mut self, node: Node, line: &str) {
        let Visit { offered, left, .. } = self.current();
        let is_repeat = node.cause() == Some(Cause::AlreadyFound);
        let holds_found = |domains| self.found.iter().any(|answer| answer.is_within(domains));
        let is_projected = self.found.iter().any(|answer| answer.shown != answer.values);
        assert_eq!(line.contains("already found"), is_repeat, "{line}");
        if is_repeat {
            assert!(holds_found(left) || (is_projected && !self.learns), "{line}");
            assert!(!line.contains("failure") && node.emptied().is_none(), "{line}");
            self.note(if self.learns {
                "repeat by the learner"
            } else {
                "repeat in a later round"
            });
        } else if node.cause() != Some(Cause::Nogood) && self.count("restart") == 0 {
            assert!(!holds_found(offered), "a solution comes again as `{line}`");
        }

        let said = line.replace("back to the restart", "");
        if said.contains("restart") && node.step() != Step::Restart {
            assert!(self.count("restart") > 0 && !self.learns, "{line}");
        }
        if node.cause() == Some(Cause::LearntClause) {
            assert!(self.count("clause") + self.count("solution") > 0 && self.learns, "{line}");
            self.note("failure by a learnt clause");
        }
    }

    fn check_clause(&mut self, node: Node, next: Option<Node>) {
        let Some(clause) = node.learnt() else { return };
        self.note("clause");
        let texts = Vec::from_iter(clause.split(" or "));
        let literals = Vec::from_iter(texts.iter().map(|text| Literal::parse(text, self.model)));
        for answer in &self.wanted {
            let holds = |literal: &Literal| literal.allows(answer.values[literal.variable]);
            assert!(literals.iter().any(holds), "{clause} cuts off {answer:?}");
        }

        let next = next.expect("a clause asserts something");
        assert!(next.is_asserted(), "`{next}` follows {clause}");
        if next.step() != Step::Learn {
            // The asserted literal is the only one that the parent leaves possible.
            let domains = &self.path[next.depth() - 1].left;
            let mut possible = Vec::new();
            for (text, literal) in texts.iter().zip(&literals) {
                if domains[literal.variable].iter().any(|&value| literal.allows(value)) {
                    possible.push(*text);
                }
            }
            assert_eq!(possible, [next.to_string()], "{clause}");
        }
    }

    fn check_jumps(&mut self, node: Node, next: Option<Node>, line: &str) {
        let mut reached = node.depth();
        for (from, to) in node.jumps() {
            self.note("jump");
            assert!(to.depth() + 1 < from.depth() + usize::from(!self.learns), "{line}");
            assert!(from.depth() <= reached, "{line}");
            reached = to.depth();
            for end in [from, to] {
                let mut path = successors(Some(node), |node| node.parent());
                assert!(path.any(|above| format!("{above:?}") == format!("{end:?}")), "{line}");
            }
            if let Step::Decide(var, _) = to.step() {
                assert!(line.contains(&format!(" to {}", self.model.name(var))), "{line}");
            }
        }

        let (Some(next), Some(_)) = (next, node.jump()) else { return };
        if self.learns {
            assert_eq!(next.depth(), reached + 1, "{line}");
            self.note("jump by the learner");
        } else {
            assert!(next.depth() <= reached, "{line}");
            self.note(if next.depth() == reached { "jump to a value" } else { "jump to no value" });
        }
        if node.jumps().count() > 1 {
            self.note("several jumps from one failure");
        }
    }
}
