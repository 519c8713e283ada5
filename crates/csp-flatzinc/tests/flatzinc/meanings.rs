//! What each constraint means, written plainly, for brute force to compare against.

/// A constraint's arguments under an assignment. A single value is a list of one.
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
    of("csp_cardinality", "JNI", |a| a[1].iter().zip(&a[2]).all(|(&v, &k)| times(&a[0], v) == k)),
    of("csp_cardinality_between", "JNNN", |a| {
        (0..a[1].len()).all(|it| (a[2][it]..=a[3][it]).contains(&times(&a[0], a[1][it])))
    }),
    of("csp_table", "IR", |a| a[1].chunks(a[0].len()).any(|row| row == a[0])),
    of("csp_table_forbidding", "IR", |a| a[1].chunks(a[0].len()).all(|row| row != a[0])),
    of("csp_regular", "JYMfs", is_accepted),
    of("csp_lex_less", "IJ", |a| a[0] < a[1]),
    of("csp_lex_lesseq", "IJ", |a| a[0] <= a[1]),
    of("csp_disjunctive", "II", |a| fits(&a[0], &a[1], &vec![1; a[0].len()], 1)),
    of("csp_cumulative", "IIIi", |a| fits(&a[0], &a[1], &a[2], a[3][0])),
    of("csp_no_overlap", "IIII", are_apart),
    of("csp_bin_packing", "INJf", is_packed),
    of("csp_value_precedence", "JN", |a| {
        let first = |value: i64| a[0].iter().position(|&it| it == value);
        a[1].windows(2).all(|pair| {
            first(pair[1]).is_none_or(|later| first(pair[0]).is_some_and(|it| it < later))
        })
    }),
    of("csp_int_element_2d", "iiwIi", is_cell),
    of("csp_bool_element_2d", "iiwBb", is_cell),
];

fn dot(a: Arguments<'_>) -> i64 {
    a[0].iter().zip(&a[1]).map(|(weight, value)| weight * value).sum()
}

fn times(values: &[i64], value: i64) -> i64 {
    values.iter().filter(|&&it| it == value).count() as i64
}

fn at<T: Copy>(items: &[T], first: i64, index: i64) -> Option<T> {
    items.get(usize::try_from(index - first).ok()?).copied()
}

fn is_power(a: Arguments<'_>) -> bool {
    let power = a[0][0].saturating_pow(a[1][0].unsigned_abs() as u32);
    Some(a[2][0]) == if a[1][0] < 0 { 1_i64.checked_div(power) } else { Some(power) }
}

fn is_element(a: Arguments<'_>) -> bool {
    at(&a[1], 1, a[0][0]) == Some(a[2][0])
}

fn is_cell(a: Arguments<'_>) -> bool {
    let rows: Vec<&[i64]> = a[3].chunks(a[2][0] as usize).collect();
    at(&rows, 1, a[0][0]).and_then(|row| at(row, 1, a[1][0])) == Some(a[4][0])
}

fn is_inverse(a: Arguments<'_>) -> bool {
    let undoes = |xs: &[i64], x_first: i64, ys: &[i64], y_first| {
        xs.iter().zip(x_first..).all(|(&x, index)| at(ys, y_first, x) == Some(index))
    };
    undoes(&a[0], a[1][0], &a[2], a[3][0]) && undoes(&a[2], a[3][0], &a[0], a[1][0])
}

fn is_circuit(a: Arguments<'_>) -> bool {
    let (next, first) = (&a[0], a[1][0]);
    let walk = std::iter::successors(Some(first), |&node| at(next, first, node));
    let home = walk.skip(1).take(next.len()).position(|node| node == first);
    next.is_empty() || (next.len() > 1 && home == Some(next.len() - 1))
}

fn is_subcircuit(a: Arguments<'_>) -> bool {
    let (next, first) = (&a[0], a[1][0]);
    let moving = Vec::from_iter((first..).zip(next).filter(|it| it.0 != *it.1).map(|it| it.0));
    let walk = std::iter::successors(moving.first().copied(), |&node| at(next, first, node));
    let home = walk.skip(1).take(next.len()).position(|node| node == moving[0]);
    home == moving.len().checked_sub(1)
}

fn are_apart(a: Arguments<'_>) -> bool {
    let meet = |axis: usize, i: usize, j: usize| {
        a[axis][i].max(a[axis][j]) < (a[axis][i] + a[axis + 2][i]).min(a[axis][j] + a[axis + 2][j])
    };
    a[2..].concat().iter().all(|&it| it >= 0)
        && (0..a[0].len()).all(|i| (0..i).all(|j| !(meet(0, i, j) && meet(1, i, j))))
}

fn is_packed(a: Arguments<'_>) -> bool {
    let load =
        |bin: i64| a[0].iter().zip(&a[1]).filter(|it| *it.0 == bin).map(|it| it.1).sum::<i64>();
    a[0].iter().all(|&it| at(&a[2], a[3][0], it).is_some())
        && (a[3][0]..).zip(&a[2]).all(|(bin, &it)| load(bin) == it)
}

fn is_accepted(a: Arguments<'_>) -> bool {
    let rows: Vec<&[i64]> = a[2].chunks(a[1].len()).collect();
    let step = |state, symbol| Some(at(&rows, 1, state)?[a[1].iter().position(|it| it == symbol)?]);
    let end = a[0].iter().try_fold(a[3][0], step);
    end.is_some_and(|state| (1..=2).contains(&state) && a[4].contains(&state))
}

fn fits(starts: &[i64], durations: &[i64], demands: &[i64], capacity: i64) -> bool {
    let load = |time: i64| -> i64 {
        let running =
            (0..starts.len()).filter(|&it| (0..durations[it]).contains(&(time - starts[it])));
        running.map(|it| demands[it]).sum()
    };
    durations.iter().chain(demands).chain([&capacity]).all(|&it| it >= 0)
        && starts.iter().all(|&time| load(time) <= capacity)
}
