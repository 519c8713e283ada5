//! `--install`: writes the solver's configuration and library where MiniZinc looks for them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use include_dir::{Dir, include_dir};

const CONFIGURATION: &str = include_str!("../../../minizinc/csp.msc");

const LIBRARY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/minizinc/csp");

pub(crate) fn run(folder: Option<PathBuf>) -> Result<(), String> {
    let own_folder = users_folder();
    let folder = folder
        .or(own_folder.clone())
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

/// The folder in which MiniZinc looks for the user's own solvers.
fn users_folder() -> Option<PathBuf> {
    let (variable, below) =
        if cfg!(windows) { ("APPDATA", "MiniZinc") } else { ("HOME", ".minizinc") };
    let home = env::var_os(variable).filter(|home| !home.is_empty())?;
    Some(Path::new(&home).join(below).join("solvers"))
}

/// The configuration comes last, so that MiniZinc never finds one without its library.
fn write_to(folder: &Path) -> io::Result<()> {
    let library = folder.join("csp");
    fs::create_dir_all(&library)?;
    LIBRARY.extract(&library)?;

    // With its full path, this program need not be on the PATH.
    let mut configuration: serde_json::Value = serde_json::from_str(CONFIGURATION)?;
    if let Some(path) = env::current_exe().ok().as_deref().and_then(Path::to_str) {
        configuration["executable"] = path.into();
    }
    fs::write(folder.join("csp.msc"), format!("{configuration:#}\n"))
}
