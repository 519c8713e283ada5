//! A checkpoint's place on the disk: one writer at a time, and never half a file.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Checkpoint;
use crate::exit::{self, Exit};
use crate::input::Input;

pub(crate) struct CheckpointFile {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that all names of a file share its lock, and a save keeps the links.
    path: PathBuf,
}

/// The sole right to write a checkpoint. The system takes it back however the process ends.
pub(super) struct Writer<'a> {
    file: &'a CheckpointFile,
    _lock: File,
}

impl CheckpointFile {
    pub(crate) fn at(name: &Path) -> Result<Self, Exit> {
        let mut file = Self { name: name.into(), path: name.into() };
        let names_a_folder = name.to_string_lossy().ends_with(std::path::is_separator);
        if name == Path::new("-") || name.file_name().is_none() || names_a_folder {
            return Err(file.error("a checkpoint needs the name of a file"));
        }
        if name.symlink_metadata().is_ok() {
            file.path = name.canonicalize().map_err(|error| file.unwritable(error))?;
            if !file.path.is_file() {
                return Err(file.error("it is not a regular file, so it cannot be a checkpoint"));
            }
        }
        Ok(file)
    }

    /// `None` if there is no file yet.
    pub(crate) fn read(&self) -> Result<Option<Checkpoint>, Exit> {
        if !self.path.try_exists().map_err(|error| self.unwritable(error))? {
            return Ok(None);
        }
        let text = Input::read(&self.name)?.text;
        Checkpoint::from_json(&text).map(Some).map_err(|cause| self.refusal(cause))
    }

    /// A save replaces the file, so the lock is on another, which stays.
    pub(super) fn lock(&self) -> Result<Writer<'_>, Exit> {
        let lock = File::options().append(true).create(true).open(self.beside("lock"));
        let lock = lock.map_err(|error| self.unwritable(error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Writer { file: self, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(self.error("another process is counting into it")),
            // Some clusters' file systems have no locks. Each save is still whole and true.
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
                let name = self.name.display();
                exit::tell(&format!("warning: {name} cannot be locked on this file system"));
                Ok(Writer { file: self, _lock: lock })
            }
            Err(TryLockError::Error(error)) => Err(self.error(format!("cannot lock it: {error}"))),
        }
    }

    pub(super) fn refusal(&self, cause: String) -> Exit {
        self.error(format!("{cause}; the file was left as it is"))
    }

    pub(super) fn unwritable(&self, error: io::Error) -> Exit {
        Exit::Error(self.cannot_save(&error))
    }

    pub(super) fn cannot_save(&self, error: &io::Error) -> String {
        format!("cannot save the checkpoint {}: {error}", self.name.display())
    }

    fn error(&self, cause: impl std::fmt::Display) -> Exit {
        Exit::Error(format!("{}: {cause}", self.name.display()))
    }

    /// Hidden, so that `queens merge FOLDER/*` does not meet it.
    fn beside(&self, purpose: &str) -> PathBuf {
        let mut name = OsString::from(".");
        name.push(self.path.file_name().unwrap_or_default());
        name.push(format!(".queens-{purpose}"));
        self.path.with_file_name(name)
    }
}

impl Writer<'_> {
    /// After an error, the file is as it was.
    pub(super) fn save(&self, checkpoint: &Checkpoint) -> io::Result<()> {
        let path = &self.file.path;
        let draft = self.file.beside("draft");
        // A process that was killed may have left one.
        let _ = fs::remove_file(&draft);

        let replaced = self.write(&draft, checkpoint).and_then(|()| fs::rename(&draft, path));
        if let Err(error) = replaced {
            let _ = fs::remove_file(&draft);
            return Err(error);
        }

        // Not every system can sync a folder. A power cut may then bring back the save before.
        let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn write(&self, draft: &Path, checkpoint: &Checkpoint) -> io::Result<()> {
        let permissions = fs::metadata(&self.file.path).ok().map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        let mut file = File::create_new(draft)?;
        if let Some(permissions) = permissions {
            // Some file systems have none to set.
            let _ = file.set_permissions(permissions);
        }
        file.write_all(checkpoint.to_json().as_bytes())?;
        file.sync_all()
    }

    /// Nothing writes a finished checkpoint, so it needs no lock.
    pub(super) fn retire(self) {
        let _ = fs::remove_file(self.file.beside("lock"));
    }
}
