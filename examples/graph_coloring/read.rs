//! Reads a graph in the DIMACS `.col` format.

use std::collections::BTreeSet;

const MOST_VERTICES: usize = 1_000_000;

/// For each vertex, its neighbours. They count from 0 here, and from 1 in the file.
pub(crate) type Graph = Vec<BTreeSet<usize>>;

/// Also returns warnings.
pub(crate) fn dimacs(text: &str) -> Result<(Graph, Vec<String>), String> {
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(text.lines()) {
        reader.line(&line.to_lowercase()).map_err(|cause| format!("line {number}: {cause}"))?;
    }
    let Reader { graph, loops, promised, listed, has_weights } = reader;
    let graph = graph.ok_or("there is no line `p edge VERTICES EDGES`")?;

    let mut warnings = Vec::new();
    if !loops.is_empty() {
        warnings
            .push(format!("the loops at vertices {loops:?} are left out: no colouring has one"));
    }
    if has_weights {
        warnings.push("the weights are left out: each vertex gets one colour, and neighbours need only differ".into());
    }
    // Some files list each edge once, and count it from both ends.
    if listed < promised && 2 * listed != promised {
        return Err(format!(
            "the file lists {listed} of its {promised} edges: if it is not cut off, correct its `p` line"
        ));
    }
    Ok((graph, warnings))
}

#[derive(Default)]
struct Reader {
    graph: Option<Graph>,
    /// The vertices with an edge to themselves, numbered as in the file.
    loops: BTreeSet<usize>,
    /// The edges that the header counts, and the lines that give one.
    promised: usize,
    listed: usize,
    has_weights: bool,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let uncommented = line.split(['#', '%']).next().unwrap_or_default();
        let words = uncommented.split(|it: char| it.is_whitespace() || ",;\"".contains(it));
        match words.filter(|it| !it.is_empty()).collect::<Vec<_>>()[..] {
            ["p", ..] if self.graph.is_some() => Err("this is a second `p` line".into()),
            ["p", format @ ("band" | "cnf" | "sp" | "min" | "max" | "asn" | "mat"), ..] => {
                Err(format!("`p {format}` states another problem than plain colouring"))
            }
            ["f", ..] => Err("`f` gives a vertex a list of colours, which is not supported".into()),
            ["p", format, vertices, ref edges @ ..] if format.starts_with(char::is_alphabetic) => {
                self.promised = edges.first().and_then(|it| it.parse().ok()).unwrap_or(0);
                self.start(vertices)
            }
            ["e", one, other] => self.add_edge(one, other),
            ["e", one, other, weight] => {
                self.has_weights |= weight != "1";
                self.add_edge(one, other)
            }
            ["n", .., weight] => {
                self.has_weights |= weight != "1";
                Ok(())
            }
            // The places of vertices, and how the graph was made, are no use in colouring.
            [] | ["d" | "v" | "x", ..] => Ok(()),
            [first, ..] if first.starts_with('c') => Ok(()),
            _ => Err("expected `p edge VERTICES EDGES`, `e VERTEX VERTEX` or `c COMMENT`".into()),
        }
    }

    fn start(&mut self, vertices: &str) -> Result<(), String> {
        let Ok(count @ ..=MOST_VERTICES) = vertices.parse() else {
            return Err(format!(
                "the number of vertices must be from 0 to {MOST_VERTICES}, not {vertices:?}"
            ));
        };
        self.graph = Some(vec![BTreeSet::new(); count]);
        Ok(())
    }

    fn add_edge(&mut self, one: &str, other: &str) -> Result<(), String> {
        let graph = self.graph.as_mut();
        let graph = graph.ok_or("an edge comes before the line `p edge VERTICES EDGES`")?;
        let vertex = |word: &str| match word.parse::<usize>() {
            Ok(vertex) if (1..=graph.len()).contains(&vertex) => Ok(vertex - 1),
            _ => Err(format!("unknown vertex {word:?}: they go from 1 to {}", graph.len())),
        };
        let (one, other) = (vertex(one)?, vertex(other)?);
        self.listed += 1;
        if one == other {
            self.loops.insert(one + 1);
        } else {
            graph[one].insert(other);
            graph[other].insert(one);
        }
        Ok(())
    }
}
