//! Resumes a count from its file, and saves it there while it runs.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use csp_core::shards::Tally;

use super::file::Writer;
use super::{Checkpoint, CheckpointFile};
use crate::exit::{self, Ended, Exit};

/// The work is worth reporting even if it could not be saved.
pub(crate) struct Kept<T> {
    pub(crate) outcome: T,
    pub(crate) tally: Tally,
    pub(crate) saved: Ended,
}

/// Has `work` go on from the file's tally, or from `fresh` if there is no file.
pub(crate) fn keep<T>(
    file: &CheckpointFile,
    fresh: &Checkpoint,
    interval: Duration,
    work: impl FnOnce(&Arc<Mutex<Tally>>) -> T,
) -> Result<Kept<T>, Exit> {
    // Looking before locking leaves nothing beside a file that is refused or finished.
    let mut found = load(file, fresh)?;
    let mut writer = None;
    if !found.as_ref().is_some_and(Tally::is_complete) {
        writer = Some(file.lock()?);
        found = load(file, fresh)?;
    }
    let is_finished = found.as_ref().is_some_and(Tally::is_complete);
    let tally = Arc::new(Mutex::new(found.unwrap_or_else(|| fresh.tally.clone())));
    let Some(writer) = writer.filter(|_| !is_finished) else {
        return Ok(Kept { outcome: work(&tally), tally: copy(&tally), saved: Ok(()) });
    };

    let mut keeper = Keeper { file, writer, fresh, tally: &tally, on_disk: None };
    keeper.save().map_err(|error| file.unwritable(error))?;
    let outcome = thread::scope(|scope| {
        let (_still_working, signal) = mpsc::channel::<()>();
        let keeper = &mut keeper;
        let is_due = move || signal.recv_timeout(interval) == Err(RecvTimeoutError::Timeout);
        let saver = thread::Builder::new().spawn_scoped(scope, move || keeper.save_while(is_due));
        saver.map(|_| work(&tally))
    });
    let outcome = outcome.map_err(|error| file.unwritable(error))?;
    let saved = keeper.save().map_err(|error| file.unwritable(error));
    if keeper.on_disk.as_ref().is_some_and(Tally::is_complete) {
        keeper.writer.retire();
    }
    // Work that was left running may have added to the tally since.
    let tally = keeper.on_disk.filter(|_| saved.is_ok()).unwrap_or_else(|| copy(&tally));
    Ok(Kept { outcome, tally, saved })
}

fn load(file: &CheckpointFile, wanted: &Checkpoint) -> Result<Option<Tally>, Exit> {
    let Some(found) = file.read()? else { return Ok(None) };
    let [shard, wanted_shard] = [&found, wanted].map(|checkpoint| checkpoint.tally.shard());
    let other_shard = (shard != wanted_shard).then(|| format!("shard {shard}, not {wanted_shard}"));
    match found.difference(wanted).or(other_shard) {
        Some(other) => Err(file.refusal(format!("the checkpoint is of {other}"))),
        None => Ok(Some(found.tally)),
    }
}

fn copy(tally: &Mutex<Tally>) -> Tally {
    tally.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

struct Keeper<'a> {
    file: &'a CheckpointFile,
    writer: Writer<'a>,
    fresh: &'a Checkpoint,
    tally: &'a Mutex<Tally>,
    on_disk: Option<Tally>,
}

impl Keeper<'_> {
    fn save(&mut self) -> std::io::Result<()> {
        let checkpoint = Checkpoint { tally: copy(self.tally), ..self.fresh.clone() };
        if self.on_disk.as_ref() != Some(&checkpoint.tally) {
            self.writer.save(&checkpoint)?;
            self.on_disk = Some(checkpoint.tally);
        }
        Ok(())
    }

    /// A full disk may get room again, so a failure does not stop the count.
    fn save_while(&mut self, is_due: impl Fn() -> bool) {
        let mut is_failing = false;
        while is_due() {
            let failure = self.save().err();
            if let Some(error) = failure.as_ref().filter(|_| !is_failing) {
                let cause = self.file.cannot_save(error);
                exit::tell(&format!(
                    "warning: {cause}; the last save stands, and counting goes on"
                ));
            }
            is_failing = failure.is_some();
        }
    }
}
