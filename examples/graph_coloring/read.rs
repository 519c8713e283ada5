//! Reads a graph in the DIMACS `.col` format.

use std::collections::BTreeSet;

/// Room is made for every vertex that the header announces, so their number has a limit.
const MOST_VERTICES: usize = 1_000_000;

/// For each vertex, its neighbours. They count from 0 here, and from 1 in the file.
pub(crate) type Graph = Vec<BTreeSet<usize>>;

pub(crate) struct GraphFile {
    pub(crate) graph: Graph,
    /// What the file has, and the graph leaves out.
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn dimacs(text: &str) -> Result<GraphFile, String> {
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(text.lines()) {
        reader.line(&line.to_lowercase()).map_err(|cause| format!("line {number}: {cause}"))?;
    }
    let Reader { graph, loops, promised, listed, has_weights } = reader;
    let graph = graph.ok_or("there is no line `p edge VERTICES EDGES`")?;

    // Some files list each edge once, and count it from both ends.
    if listed < promised && 2 * listed != promised {
        let advice = "if it is not cut off, correct its `p` line";
        return Err(format!("the file lists {listed} of its {promised} edges: {advice}"));
    }

    let mut warnings = Vec::new();
    if !loops.is_empty() {
        let reason = "no colouring has one";
        warnings.push(format!("the loops at vertices {loops:?} are left out: {reason}"));
    }
    if has_weights {
        let reason = "each vertex gets one colour, and neighbours need only differ";
        warnings.push(format!("the weights are left out: {reason}"));
    }
    Ok(GraphFile { graph, warnings })
}

#[derive(Default)]
struct Reader {
    graph: Option<Graph>,
    /// The vertices with an edge to themselves, numbered as in the file.
    loops: BTreeSet<usize>,
    /// How many edges the header counts.
    promised: usize,
    /// How many lines give an edge.
    listed: usize,
    has_weights: bool,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<(), String> {
        match words(line)[..] {
            ["p", ..] if self.graph.is_some() => Err("this is a second `p` line".into()),
            ["p", format @ ("band" | "cnf" | "sp" | "min" | "max" | "asn" | "mat"), ..] => {
                Err(format!("`p {format}` states another problem than plain colouring"))
            }
            ["f", ..] => Err("`f` gives a vertex a list of colours, which is not supported".into()),
            ["p", format, vertices, ref edges @ ..] if format.starts_with(char::is_alphabetic) => {
                self.promised = edges.first().and_then(|count| count.parse().ok()).unwrap_or(0);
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
        let one = vertex(one)?;
        let other = vertex(other)?;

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

/// The words of a line, up to any comment.
fn words(line: &str) -> Vec<&str> {
    let uncommented = line.split(['#', '%']).next().unwrap_or_default();
    let words = uncommented.split(|sign: char| sign.is_whitespace() || ",;\"".contains(sign));
    words.filter(|word| !word.is_empty()).collect()
}
