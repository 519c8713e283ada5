//! Reads a graph in the DIMACS `.col` format.

use std::collections::BTreeSet;

const MOST_VERTICES: usize = 1_000_000;

/// For each vertex, its neighbours. They count from 0 here, and from 1 in the file.
pub(crate) type Graph = Vec<BTreeSet<usize>>;

/// The header's count of edges is ignored: files often list each edge twice, and count either way.
pub(crate) fn dimacs(text: &str) -> Result<Graph, String> {
    let mut graph = None;
    for (number, line) in (1..).zip(text.lines()) {
        read_line(&line.to_lowercase(), &mut graph)
            .map_err(|cause| format!("line {number}: {cause}"))?;
    }
    graph.ok_or_else(|| "there is no line `p edge VERTICES EDGES`".into())
}

fn read_line(line: &str, graph: &mut Option<Graph>) -> Result<(), String> {
    let words = line.split(|it: char| it.is_whitespace() || it == ',' || it == ';');
    match (&words.filter(|it| !it.is_empty()).collect::<Vec<_>>()[..], graph) {
        (["p", ..], Some(_)) => Err("this is a second `p` line".into()),
        (["p", _format, vertices, ..], graph) => match vertices.parse() {
            Ok(count @ ..=MOST_VERTICES) => {
                *graph = Some(vec![BTreeSet::new(); count]);
                Ok(())
            }
            _ => Err(format!(
                "the number of vertices must be from 0 to {MOST_VERTICES}, not {vertices:?}"
            )),
        },
        (["e", ..], None) => Err("an edge comes before the line `p edge VERTICES EDGES`".into()),
        // A third number is a weight.
        (["e", one, other] | ["e", one, other, _], Some(graph)) => add_edge(graph, one, other),
        // `n` gives a vertex a weight, which colouring has no use for.
        ([] | ["n", ..], _) => Ok(()),
        ([first, ..], _) if first.starts_with(['c', '#', '%']) => Ok(()),
        _ => {
            Err("expected `p edge VERTICES EDGES`, `e VERTEX VERTEX` or a comment after `c`".into())
        }
    }
}

fn add_edge(graph: &mut Graph, one: &str, other: &str) -> Result<(), String> {
    let vertex = |word: &str| match word.parse::<usize>() {
        Ok(vertex) if (1..=graph.len()).contains(&vertex) => Ok(vertex - 1),
        _ => Err(format!("unknown vertex {word:?}: they go from 1 to {}", graph.len())),
    };
    let (one, other) = (vertex(one)?, vertex(other)?);
    if one == other {
        return Err(format!("vertex {} has a loop to itself, so no colouring exists", one + 1));
    }
    graph[one].insert(other);
    graph[other].insert(one);
    Ok(())
}
