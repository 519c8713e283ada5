//! `--install`: writes the solver's configuration and library where MiniZinc looks for them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

const CONFIGURATION: &str = include_str!("../../../minizinc/csp.msc");

macro_rules! embedded {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../../minizinc/csp/", $name)))),*]
    };
}

const LIBRARY: &[(&str, &str)] = embedded![
    "fzn_all_different_int.mzn",
    "fzn_alldifferent_except.mzn",
    "fzn_alldifferent_except_0.mzn",
    "fzn_circuit.mzn",
    "fzn_circuit_reif.mzn",
    "fzn_count_eq.mzn",
    "fzn_count_geq.mzn",
    "fzn_count_gt.mzn",
    "fzn_count_leq.mzn",
    "fzn_count_lt.mzn",
    "fzn_count_neq.mzn",
    "fzn_cumulative.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_global_cardinality_low_up.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_regular.mzn",
    "fzn_regular_reif.mzn",
    "fzn_regular_set.mzn",
    "fzn_regular_set_reif.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_bool_reif.mzn",
    "fzn_table_int.mzn",
    "fzn_table_int_reif.mzn",
    "natives.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.5.2.mzn",
    "redefinitions.mzn",
];

pub(crate) fn run(folder: Option<PathBuf>) -> Result<(), String> {
    let own_folder = users_folder();
    let folder = (folder.or(own_folder.clone()))
        .ok_or("error: cannot find your home folder; name one, as in `fzn-csp --install DIR`")?;
    let shown = folder.display();
    write_to(&folder).map_err(|error| format!("error: cannot install in {shown}: {error}"))?;

    let mut message = format!("Installed in {shown}\n");
    if own_folder.as_ref() != Some(&folder) {
        message += "MiniZinc looks there if the folder is in MZN_SOLVER_PATH.\n";
    }
    let _ = writeln!(io::stdout(), "{message}Run a model with: minizinc --solver csp model.mzn");
    Ok(())
}

fn users_folder() -> Option<PathBuf> {
    let (variable, below) =
        if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    let home = env::var_os(variable).filter(|it| !it.is_empty())?;
    Some(Path::new(&home).join(below).join("solvers"))
}

/// The configuration comes last, so that MiniZinc never finds one without its library.
fn write_to(folder: &Path) -> io::Result<()> {
    let library = folder.join("csp");
    fs::create_dir_all(&library)?;
    LIBRARY.iter().try_for_each(|(name, text)| fs::write(library.join(name), text))?;

    // With its full path, this program need not be on the PATH.
    let mut configuration: serde_json::Value = serde_json::from_str(CONFIGURATION)?;
    if let Some(path) = env::current_exe().ok().as_deref().and_then(Path::to_str) {
        configuration["executable"] = path.into();
    }
    fs::write(folder.join("csp.msc"), format!("{configuration:#}\n"))
}
