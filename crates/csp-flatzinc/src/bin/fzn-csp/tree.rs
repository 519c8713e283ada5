//! `--tree`: records the search, and writes it to a file.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use csp_core::{Model, Solver, StopReason};
use csp_tree::{Format, Recorder};

use crate::output::tell;

/// A file whose extension names a format.
#[derive(Clone, Debug)]
pub(crate) struct TreeFile {
    path: PathBuf,
    format: Format,
}

impl TreeFile {
    pub(crate) fn new(path: PathBuf) -> Result<Self, csp_tree::UnknownFormatError> {
        Ok(Self { format: Format::from_path(&path)?, path })
    }

    fn create(&self) -> Result<File, String> {
        File::create(&self.path).map_err(|error| self.cannot_write(&error))
    }

    fn cannot_write(&self, error: &io::Error) -> String {
        format!("error: cannot write {}: {error}", self.path.display())
    }
}

/// A tree on its way to a file. Any thread can finish it, at any moment.
#[derive(Debug)]
pub(crate) struct TreeRecording {
    target: TreeFile,
    node_limit: usize,
    state: Mutex<RecordingState>,
}

#[derive(Debug, Default)]
struct RecordingState {
    title: Option<String>,
    objective_name: Option<String>,
    why_inconclusive: Option<String>,
    file: Option<File>,
    recorder: Option<Recorder>,
}

impl TreeRecording {
    pub(crate) fn new(target: TreeFile, node_limit: usize) -> Self {
        Self { target, node_limit, state: Mutex::default() }
    }

    pub(crate) fn set_title(&self, title: String) {
        self.state().title = Some(title);
    }

    pub(crate) fn set_objective_name(&self, name: Option<String>) {
        self.state().objective_name = name;
    }

    /// Says why the search proves nothing, though it is complete.
    pub(crate) fn set_inconclusive(&self, why: String) {
        self.state().why_inconclusive = Some(why);
    }

    /// Creates the file before the search, so that a long one is not lost to a wrong path.
    pub(crate) fn open(&self) -> Result<(), String> {
        let mut state = self.state();
        state.file = Some(self.target.create()?);
        Ok(())
    }

    /// Records this solver's search, in place of any earlier one.
    pub(crate) fn attach(&self, solver: Solver) -> Solver {
        let (solver, recorder) = Recorder::attach(solver, self.node_limit);
        self.state().recorder = Some(recorder);
        solver
    }

    /// If no search has begun, the tree is a bare root.
    pub(crate) fn finish(&self, stopped: Option<StopReason>) -> Result<(), String> {
        let mut state = self.state();
        let RecordingState { title, objective_name, why_inconclusive, file, recorder } =
            std::mem::take(&mut *state);

        let mut tree = recorder.unwrap_or_else(idle_recorder).finish(stopped);
        if let Some(title) = title {
            tree = tree.titled(title);
        }
        if let Some(name) = objective_name {
            tree = tree.with_objective_name(name);
        }
        if let Some(why) = why_inconclusive {
            tree = tree.inconclusive(why);
        }

        let file = match file {
            Some(file) => file,
            None => self.target.create()?,
        };
        tree.write(self.target.format, file).map_err(|error| self.target.cannot_write(&error))?;
        if tree.is_cut() {
            let path = self.target.path.display();
            let notice = tree.notice().unwrap_or_default();
            tell(format!("{path}: {notice} --tree-nodes raises the limit."));
        }

        // The program is about to end, and must not open the file again or spend time on freeing.
        std::mem::forget((state, tree));
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, RecordingState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A recorder that has seen no search.
fn idle_recorder() -> Recorder {
    let solver = Model::new().solver().expect("an empty model has no mistake");
    let (_, recorder) = Recorder::attach(solver, 0);
    recorder
}
