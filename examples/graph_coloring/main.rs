//! Colours a graph with as few colours as possible, so that neighbours differ.
//!
//! `cargo run --release --example graph_coloring [FILE]` reads the DIMACS `.col` format, where `-`
//! is standard input. It prints the number of colours, then each vertex with its colour.

#[path = "../support/input.rs"]
mod input;
mod read;
#[path = "../support/mod.rs"]
mod support;

use std::cmp::Reverse;
use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use csp_core::heuristics::RecentFailures;
use csp_core::{Model, ModelError, Outcome};
use read::{Graph, GraphFile};

const WHEEL_OF_FIVE: &str =
    "p edge 6 10\ne 1 2\ne 2 3\ne 3 4\ne 4 5\ne 5 1\ne 6 1\ne 6 2\ne 6 3\ne 6 4\ne 6 5";

/// Each vertex's colour, from 1.
fn colour(graph: &Graph) -> Result<Vec<i64>, ModelError> {
    // A clique needs a colour for each member, so fewer colours need no trial.
    let clique = large_clique(graph);
    let mut colours = clique.len();
    loop {
        if let Some(colouring) = colour_with(colours, graph, &clique)? {
            return Ok(colouring);
        }
        colours += 1;
    }
}

/// `None` if so many colours are too few.
fn colour_with(
    colours: usize,
    graph: &Graph,
    clique: &[usize],
) -> Result<Option<Vec<i64>>, ModelError> {
    let mut model = Model::new();
    let colour = model.ints("colour", graph.len(), 1..=colours);

    // Neighbours have different colours.
    for (vertex, neighbours) in graph.iter().enumerate() {
        for &earlier in neighbours.range(..vertex) {
            model.require(colour[vertex].not_equals(colour[earlier]));
        }
    }

    // Which member of the clique gets which colour makes no difference, so take them in order.
    for (&member, own_colour) in clique.iter().zip(1..) {
        model.require(colour[member].equals(own_colour));
    }

    match model.solver()?.variable_order(RecentFailures::default()).solve() {
        Outcome::Solved(solution) => Ok(Some(solution.values(&colour))),
        _ => Ok(None),
    }
}

/// The largest of the cliques that grow from each vertex.
fn large_clique(graph: &Graph) -> Vec<usize> {
    let cliques = (0..graph.len()).map(|start| grow_clique(graph, start));
    cliques.max_by_key(Vec::len).unwrap_or_default()
}

/// Greedily adds each neighbour of the start that fits, the busiest first.
fn grow_clique(graph: &Graph, start: usize) -> Vec<usize> {
    let mut neighbours = Vec::from_iter(graph[start].iter().copied());
    neighbours.sort_by_key(|&vertex| Reverse(graph[vertex].len()));

    let mut clique = vec![start];
    for vertex in neighbours {
        if clique.iter().all(|member| graph[vertex].contains(member)) {
            clique.push(vertex);
        }
    }
    clique
}

fn answer(text: &str, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let GraphFile { graph, warnings } = read::dimacs(text)?;
    for warning in warnings {
        writeln!(std::io::stderr(), "warning: {warning}")?;
    }

    let colours = colour(&graph)?;
    let needed = colours.iter().copied().max().unwrap_or(0);
    let noun = if needed == 1 { "colour" } else { "colours" };
    writeln!(out, "{needed} {noun}")?;
    for (vertex, colour) in (1..).zip(colours) {
        writeln!(out, "{vertex} {colour}")?;
    }
    Ok(())
}

fn main() -> ExitCode {
    support::run_with_argument(|file, out| answer(&input::text_or(file, WHEEL_OF_FIVE)?, out))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(text: &str) -> Result<String, String> {
        let mut out = Vec::new();
        answer(text, &mut out).map_err(|error| error.to_string())?;
        Ok(String::from_utf8(out).unwrap())
    }

    #[test]
    fn an_odd_wheel_needs_more_colours_than_its_cliques() {
        let graph = read::dimacs(WHEEL_OF_FIVE).unwrap().graph;
        let colours = colour(&graph).unwrap();
        for (vertex, neighbours) in graph.iter().enumerate() {
            assert!(neighbours.iter().all(|&neighbour| colours[neighbour] != colours[vertex]));
        }
        assert!(output(WHEEL_OF_FIVE).unwrap().starts_with("4 colours\n1 "));
    }

    #[test]
    fn repeats_and_descriptors_are_ordinary() {
        assert_eq!(
            output("c two\n\nP COL 2 1\n e 1 2\ne\t2 1\n").unwrap(),
            "2 colours\n1 2\n2 1\n"
        );
        let described = "p edge 2 1\nd 2 L2\nv 0 0\nv 1 0\nx MAXLENGTH 1\nn 1 5\ne 1 2 # the edge";
        assert!(output(described).unwrap().starts_with("2 colours"));
        assert_eq!(output("p edge 1 0").unwrap(), "1 colour\n1 1\n");
        assert_eq!(output("p edge 0 0").unwrap(), "0 colours\n");
    }

    #[test]
    fn a_loop_or_a_weight_gets_a_warning() {
        let plain = read::dimacs("p edge 2 2\ne 1 2").unwrap();
        assert!(plain.warnings.is_empty());
        for (text, warning) in [
            ("p edge 2 3\ne 1 2\ne 2 2\ne 2 2", "the loops at vertices {2} are left out"),
            ("p edge 2 1\ne 1 2 3", "the weights are left out"),
            ("p edge 2 1\nn 1 5\ne 1 2", "the weights are left out"),
        ] {
            let GraphFile { graph, warnings } = read::dimacs(text).unwrap();
            assert_eq!(graph, plain.graph);
            assert_eq!(warnings.len(), 1);
            assert!(warnings[0].starts_with(warning));
        }
    }

    #[test]
    fn bad_lines_are_named() {
        for (text, error) in [
            ("\np 2 1\ne 1 2", "line 2: expected"),
            ("p edge 2 1\ne 1 3", "line 2: unknown vertex \"3\""),
            ("p edge 2 1\ne 0 1", "line 2: unknown vertex \"0\""),
            ("p edge 2 1\ne 1", "line 2: expected"),
            ("e 1 2", "line 1: an edge comes before"),
            ("p edge 99999999999 1", "line 1: the number of vertices"),
            ("p edge 2 3\ne 1 2", "the file lists 1 of its 3 edges"),
            ("p band 2 1\ne 1 2 3", "line 1: `p band` states another problem"),
            ("p edge 2 1\nf 1 2 3", "line 2: `f` gives a vertex a list"),
            ("", "there is no line"),
        ] {
            assert!(output(text).unwrap_err().starts_with(error), "{text}");
        }
    }
}
