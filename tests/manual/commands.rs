//! Runs the commands that the manual and `--help` show.
//!
//! A line of an `sh` block must succeed. In a `console` block, a line after `$` must print the lines
//! below it, but for the digits of its timings.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use crate::{Page, pages, root};

const OTHER_PROGRAMS: [&str; 5] = ["cargo", "dot", "minizinc", "parallel", "sbatch"];
/// These commands start the tests, so running them here would never end.
const OWN_CALLERS: [&str; 2] = ["cargo test", ".ci/run"];
/// Slurm lasts for just the one command, so that command must wait for its job.
const PRELUDE: &str = r#"set -o pipefail; sbatch() { .ci/with-slurm sbatch "$@"; }"#;

struct Step {
    command: String,
    /// What the command prints, if the manual shows that.
    shown: Option<String>,
}

impl Step {
    fn must_succeed(command: &str) -> Self {
        Self { command: command.into(), shown: None }
    }

    fn needs_another_program(&self) -> bool {
        self.command.split(' ').any(|word| OTHER_PROGRAMS.contains(&word))
    }
}

/// Commands that share a folder.
type Script = Vec<Step>;

fn scripts_of_page(page: &Page) -> Vec<Script> {
    let mut scripts = Vec::new();
    for block in page.text.split("```").skip(1).step_by(2) {
        let Some((language, lines)) = block.split_once('\n') else { continue };
        match language {
            "sh" => scripts.push(script_of_sh(lines)),
            "console" => scripts.push(script_of_console(lines)),
            other => {
                assert!(["json", "rust", "text", "toml"].contains(&other), "a block in `{other}`")
            }
        }
    }

    for prose in page.prose() {
        for span in prose.split('`').skip(1).step_by(2) {
            if is_command(span) {
                scripts.push(vec![Step::must_succeed(span)]);
            }
        }
    }
    scripts
}

fn script_of_sh(lines: &str) -> Script {
    let mut script = Script::new();
    for line in lines.lines() {
        let (command, _comment) = line.split_once(" #").unwrap_or((line, ""));
        script.push(Step::must_succeed(command.trim()));
    }
    script
}

fn script_of_console(lines: &str) -> Script {
    let mut script = Script::new();
    for part in lines["$ ".len()..].split("\n$ ") {
        let (command, output) = part.split_once('\n').unwrap_or((part, ""));
        script.push(Step { command: command.into(), shown: Some(output.into()) });
    }
    script
}

/// In running text, a command has a number for N. A capital letter is a placeholder.
fn is_command(span: &str) -> bool {
    span.starts_with("queens ")
        && span.contains(char::is_numeric)
        && !span.contains(char::is_uppercase)
}

/// The examples in the help of a command and of each of its own commands.
fn scripts_of_help(command: &str) -> Vec<Script> {
    let help = String::from_utf8(run(&format!("{command} --help"), root()).stdout).unwrap();
    let examples = entries(&help, "Examples:");
    assert!(!examples.is_empty(), "{command} --help has no examples");

    let mut scripts = vec![examples.into_iter().map(Step::must_succeed).collect()];
    for subcommand in entries(&help, "Commands:") {
        if subcommand != "help" {
            scripts.extend(scripts_of_help(&format!("{command} {subcommand}")));
        }
    }
    scripts
}

/// The first column of the indented lines below a heading of the help.
fn entries<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let below = help.lines().skip_while(|&line| line != heading).skip(1);
    below.map_while(|line| line.strip_prefix("  ")?.split("  ").next()).collect()
}

fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

/// Whatever the command installs stays in the folder.
fn run(command: &str, folder: &Path) -> Output {
    let mut path = vec![folder.join("bin"), target().join("debug")];
    path.extend(env::split_paths(&env::var_os("PATH").unwrap()));

    // The toolchain stays where it is, though the home moves.
    let home = PathBuf::from(env::var_os("HOME").unwrap());
    let cargo_home = env::var_os("CARGO_HOME").unwrap_or(home.join(".cargo").into());
    let rustup_home = env::var_os("RUSTUP_HOME").unwrap_or(home.join(".rustup").into());

    Command::new("bash")
        .args(["-c", &format!("{PRELUDE}; exec 2>&1; {command}")])
        .current_dir(folder)
        .env("PATH", env::join_paths(path).unwrap())
        .envs([("CARGO_HOME", cargo_home), ("RUSTUP_HOME", rustup_home)])
        .envs([("HOME", folder), ("CARGO_INSTALL_ROOT", folder), ("CARGO_TARGET_DIR", target())])
        .output()
        .unwrap()
}

/// A new folder that looks like the checkout, and has a `model.fzn`.
fn new_checkout() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let parts = "Cargo.toml Cargo.lock README.md CONTRIBUTING.md .ci benches crates docs examples scripts tests";
    for part in parts.split(' ') {
        symlink(root().join(part), folder.path().join(part)).unwrap();
    }
    let model = root().join("crates/csp-flatzinc/tests/files/knapsack.fzn");
    fs::copy(model, folder.path().join("model.fzn")).unwrap();
    folder
}

fn without_timings(output: &str) -> String {
    let is_timing = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    let mut lines = Vec::new();
    for line in output.trim_end().lines() {
        let words = Vec::from_iter(line.split(' ').filter(|word| !is_timing(word)));
        lines.push(words.join(" "));
    }
    lines.join("\n")
}

fn build_the_programs() {
    // With a test among the targets, the features are those that `cargo test` has built already.
    let build = "build --quiet --profile test --workspace --bins --test manual --target-dir";
    let status = Command::new(env!("CARGO")).args(build.split(' ')).arg(target()).status().unwrap();
    assert!(status.success());
}

fn all_scripts() -> Vec<Script> {
    let mut scripts = Vec::new();
    for page in pages() {
        scripts.extend(scripts_of_page(&page));
    }
    for program in ["queens", "fzn-csp"] {
        scripts.extend(scripts_of_help(program));
    }
    for script in &mut scripts {
        script.retain(|step| !OWN_CALLERS.contains(&step.command.as_str()));
    }
    scripts
}

fn run_scripts(needs_other_programs: bool) {
    build_the_programs();
    let mut scripts = all_scripts();
    scripts.retain(|script| script.iter().any(Step::needs_another_program) == needs_other_programs);
    assert!(!scripts.is_empty());

    for script in scripts {
        let folder = new_checkout();
        for Step { command, shown } in script {
            println!("$ {command}");
            let Output { status, stdout, .. } = run(&command, folder.path());
            let printed = String::from_utf8_lossy(&stdout);
            match shown {
                Some(shown) => assert_eq!(without_timings(&printed), without_timings(&shown)),
                None => assert!(status.success(), "{command}: {status}\n{printed}"),
            }
        }
    }
}

#[test]
fn the_commands_of_this_project_work_as_shown() {
    run_scripts(false);
}

#[test]
#[ignore = "needs MiniZinc, Graphviz, GNU parallel, Slurm, and minutes for release builds"]
fn the_commands_that_use_other_programs_work_as_shown() {
    run_scripts(true);
}
