//! What each constraint means, written plainly, for brute force to compare against.

/// A constraint's arguments under an assignment, called `a` in the table. A single value is a list
/// of one.
type Arguments<'a> = &'a [Vec<i64>];

pub(crate) struct Meaning {
    pub(crate) name: &'static str,
    /// A letter for each argument: `i` an integer, `b` a Boolean, `n` a fixed integer, `t` a fixed
    /// Boolean and `s` a set. A capital is an array, and all arrays of a call have one length, but
    /// `J` and `C`, of integers and Booleans, have their own. `R` is rows of that length, and `M`
    /// the moves of two states over the symbols `Y`. `f` is a first index and `w` the width of `I`.
    pub(crate) parameters: &'static str,
    pub(crate) holds: fn(Arguments<'_>) -> bool,
}

const fn of(
    name: &'static str,
    parameters: &'static str,
    holds: fn(Arguments<'_>) -> bool,
) -> Meaning {
    Meaning { name, parameters, holds }
}

pub(crate) const MEANINGS: &[Meaning] = &[
    of("int_eq", "ii", |a| a[0] == a[1]),
    of("int_ne", "ii", |a| a[0] != a[1]),
    of("int_le", "ii", |a| a[0] <= a[1]),
    of("int_lt", "ii", |a| a[0] < a[1]),
    of("int_ge", "ii", |a| a[0] >= a[1]),
    of("int_gt", "ii", |a| a[0] > a[1]),
    of("int_lin_eq", "NIn", |a| dot(a) == a[2][0]),
    of("int_lin_ne", "NIn", |a| dot(a) != a[2][0]),
    of("int_lin_le", "NIn", |a| dot(a) <= a[2][0]),
    of("set_in", "is", |a| a[1].contains(&a[0][0])),
    of("int_plus", "iii", |a| a[0][0] + a[1][0] == a[2][0]),
    of("int_times", "iii", |a| a[0][0] * a[1][0] == a[2][0]),
    of("int_div", "iii", |a| a[0][0].checked_div(a[1][0]) == Some(a[2][0])),
    of("int_mod", "iii", |a| a[0][0].checked_rem(a[1][0]) == Some(a[2][0])),
    of("int_pow", "iii", is_power),
    of("int_pow_fixed", "ini", is_power),
    of("int_abs", "ii", |a| a[0][0].abs() == a[1][0]),
    of("int_max", "iii", |a| a[0][0].max(a[1][0]) == a[2][0]),
    of("int_min", "iii", |a| a[0][0].min(a[1][0]) == a[2][0]),
    of("array_int_maximum", "iI", |a| a[1].iter().max() == Some(&a[0][0])),
    of("array_int_minimum", "iI", |a| a[1].iter().min() == Some(&a[0][0])),
    of("array_int_element", "iNi", is_element),
    of("array_var_int_element", "iIi", is_element),
    of("array_bool_element", "iTb", is_element),
    of("array_var_bool_element", "iBb", is_element),
    of("bool2int", "bi", |a| a[0] == a[1]),
    of("bool_eq", "bb", |a| a[0] == a[1]),
    of("bool_ne", "bb", |a| a[0] != a[1]),
    of("bool_not", "bb", |a| a[0] != a[1]),
    of("bool_xor", "bb", |a| a[0] != a[1]),
    of("bool_le", "bb", |a| a[0] <= a[1]),
    of("bool_lt", "bb", |a| a[0] < a[1]),
    of("bool_lin_eq", "NBi", |a| dot(a) == a[2][0]),
    of("bool_lin_ne", "NBi", |a| dot(a) != a[2][0]),
    of("bool_lin_le", "NBn", |a| dot(a) <= a[2][0]),
    of("bool_and", "bb", |a| a[0][0] & a[1][0] == 1),
    of("bool_or", "bb", |a| a[0][0] | a[1][0] == 1),
    of("array_bool_and", "B", |a| !a[0].contains(&0)),
    of("array_bool_or", "B", |a| a[0].contains(&1)),
    of("array_bool_xor", "B", |a| times(&a[0], 1) % 2 == 1),
    of("bool_clause", "BC", |a| a[0].contains(&1) || a[1].contains(&0)),
    of("csp_all_different", "I", |a| a[0].iter().all(|&x| times(&a[0], x) == 1)),
    of("csp_all_different_except", "In", |a| {
        a[0].iter().all(|&x| x == a[1][0] || times(&a[0], x) == 1)
    }),
    of("csp_inverse", "IfIf", is_inverse),
    of("csp_inverse", "IfJf", is_inverse),
    of("csp_circuit", "If", is_circuit),
    of("csp_subcircuit", "If", is_subcircuit),
    of("csp_count", "Iii", |a| times(&a[0], a[1][0]) == a[2][0]),
    of("csp_cardinality", "JNI", has_counts),
    of("csp_cardinality_between", "JNNN", has_counts_between),
    of("csp_table", "IR", |a| a[1].chunks(a[0].len()).any(|row| row == a[0])),
    of("csp_table_forbidding", "IR", |a| a[1].chunks(a[0].len()).all(|row| row != a[0])),
    of("csp_regular", "JYMfs", is_accepted),
    of("csp_lex_less", "IJ", |a| a[0] < a[1]),
    of("csp_lex_lesseq", "IJ", |a| a[0] <= a[1]),
    of("csp_disjunctive", "II", |a| fits(&a[0], &a[1], &vec![1; a[0].len()], 1)),
    of("csp_cumulative", "IIIi", |a| fits(&a[0], &a[1], &a[2], a[3][0])),
    of("csp_no_overlap", "IIII", are_apart),
    of("csp_bin_packing", "INJf", is_packed),
    of("csp_value_precedence", "JN", has_precedence),
    of("csp_int_element_2d", "iiwIi", is_cell),
    of("csp_bool_element_2d", "iiwBb", is_cell),
];

/// The arguments, for a pattern to name them.
fn unpack<const COUNT: usize>(arguments: Arguments<'_>) -> [&[i64]; COUNT] {
    std::array::from_fn(|position| &arguments[position][..])
}

/// The weighted sum of a linear constraint.
fn dot(arguments: Arguments<'_>) -> i64 {
    let [weights, values] = unpack(arguments);
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

/// How often the value occurs.
fn times(values: &[i64], wanted: i64) -> i64 {
    values.iter().filter(|&&value| value == wanted).count() as i64
}

/// An item of an array whose indexes begin at `first`.
fn at<T: Copy>(items: &[T], first: i64, index: i64) -> Option<T> {
    items.get(usize::try_from(index - first).ok()?).copied()
}

fn is_power(arguments: Arguments<'_>) -> bool {
    let [base, exponent, result] = unpack(arguments).map(|single| single[0]);
    let power = base.saturating_pow(exponent.unsigned_abs() as u32);
    Some(result) == if exponent < 0 { 1_i64.checked_div(power) } else { Some(power) }
}

fn is_element(arguments: Arguments<'_>) -> bool {
    let [index, items, result] = unpack(arguments);
    at(items, 1, index[0]) == Some(result[0])
}

fn is_cell(arguments: Arguments<'_>) -> bool {
    let [row, column, width, cells, result] = unpack(arguments);
    let rows: Vec<&[i64]> = cells.chunks(width[0] as usize).collect();
    at(&rows, 1, row[0]).and_then(|row| at(row, 1, column[0])) == Some(result[0])
}

fn is_inverse(arguments: Arguments<'_>) -> bool {
    let [xs, x_first, ys, y_first] = unpack(arguments);
    undoes(xs, x_first[0], ys, y_first[0]) && undoes(ys, y_first[0], xs, x_first[0])
}

/// Whether `ys` leads from each item of `xs` back to its index.
fn undoes(xs: &[i64], x_first: i64, ys: &[i64], y_first: i64) -> bool {
    xs.iter().zip(x_first..).all(|(&x, index)| at(ys, y_first, x) == Some(index))
}

fn is_circuit(arguments: Arguments<'_>) -> bool {
    let [next, first] = unpack(arguments);
    let first = first[0];
    next.is_empty() || (next.len() > 1 && cycle_length(next, first, first) == Some(next.len()))
}

fn is_subcircuit(arguments: Arguments<'_>) -> bool {
    let [next, first] = unpack(arguments);
    let first = first[0];
    let mut moving = Vec::new();
    for (node, &successor) in (first..).zip(next) {
        if successor != node {
            moving.push(node);
        }
    }
    moving.is_empty() || cycle_length(next, first, moving[0]) == Some(moving.len())
}

/// The number of steps from `start` back to itself, if the walk comes back.
fn cycle_length(next: &[i64], first: i64, start: i64) -> Option<usize> {
    let mut node = start;
    for steps in 1..=next.len() {
        node = at(next, first, node)?;
        if node == start {
            return Some(steps);
        }
    }
    None
}

fn has_counts(arguments: Arguments<'_>) -> bool {
    let [xs, values, counts] = unpack(arguments);
    values.iter().zip(counts).all(|(&value, &count)| times(xs, value) == count)
}

fn has_counts_between(arguments: Arguments<'_>) -> bool {
    let [xs, values, least, most] = unpack(arguments);
    (0..values.len()).all(|index| (least[index]..=most[index]).contains(&times(xs, values[index])))
}

fn has_precedence(arguments: Arguments<'_>) -> bool {
    let [xs, values] = unpack(arguments);
    let first_place = |value: i64| xs.iter().position(|&x| x == value);
    values.windows(2).all(|pair| match (first_place(pair[0]), first_place(pair[1])) {
        (_, None) => true,
        (None, Some(_)) => false,
        (Some(earlier), Some(later)) => earlier < later,
    })
}

fn are_apart(arguments: Arguments<'_>) -> bool {
    let [xs, ys, widths, heights] = unpack(arguments);
    let overlap = |starts: &[i64], sizes: &[i64], i: usize, j: usize| {
        starts[i].max(starts[j]) < (starts[i] + sizes[i]).min(starts[j] + sizes[j])
    };
    let meet = |i, j| overlap(xs, widths, i, j) && overlap(ys, heights, i, j);
    widths.iter().chain(heights).all(|&size| size >= 0)
        && (0..xs.len()).all(|i| (0..i).all(|j| !meet(i, j)))
}

fn is_packed(arguments: Arguments<'_>) -> bool {
    let [bins, sizes, loads, first] = unpack(arguments);
    let load_of = |bin: i64| -> i64 {
        (0..bins.len()).filter(|&item| bins[item] == bin).map(|item| sizes[item]).sum()
    };
    bins.iter().all(|&bin| at(loads, first[0], bin).is_some())
        && (first[0]..).zip(loads).all(|(bin, &load)| load_of(bin) == load)
}

fn is_accepted(arguments: Arguments<'_>) -> bool {
    let [word, symbols, moves, start, accepting] = unpack(arguments);
    let rows: Vec<&[i64]> = moves.chunks(symbols.len()).collect();
    let mut state = start[0];
    for letter in word {
        let Some(row) = at(&rows, 1, state) else { return false };
        let Some(column) = symbols.iter().position(|symbol| symbol == letter) else { return false };
        state = row[column];
    }
    (1..=2).contains(&state) && accepting.contains(&state)
}

fn fits(starts: &[i64], durations: &[i64], demands: &[i64], capacity: i64) -> bool {
    let load = |time: i64| -> i64 {
        let is_running = |&task: &usize| (0..durations[task]).contains(&(time - starts[task]));
        (0..starts.len()).filter(is_running).map(|task| demands[task]).sum()
    };
    durations.iter().chain(demands).chain([&capacity]).all(|&amount| amount >= 0)
        && starts.iter().all(|&time| load(time) <= capacity)
}
