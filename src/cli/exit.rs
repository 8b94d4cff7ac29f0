//! How a command ends.

use representer::{Solver, Status};

/// The exit status of the process.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// Bad input, or a model that `verify` rejects.
    Failed = 1,
    Usage = 2,
    /// A model was written, but an exact solver stopped short of the tolerance.
    StoppedShort = 3,
    /// A second Ctrl-C; shells report 128 + SIGINT.
    Aborted = 130,
}

impl Exit {
    /// The exit status of a fit by the solver that was `asked` for.
    pub fn after_fit(asked: Solver, status: Status) -> Self {
        if asked.is_exact() && !status.is_solved() { Self::StoppedShort } else { Self::Done }
    }
}

/// Why a command could not finish. `?` makes one of any error.
#[derive(Debug)]
pub struct Failure {
    pub message: String,
    pub exit: Exit,
}

impl Failure {
    /// Something is wrong with a file or its contents.
    pub fn input(message: impl Into<String>) -> Self {
        Self { message: message.into(), exit: Exit::Failed }
    }

    /// The options make no sense together.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { message: message.into(), exit: Exit::Usage }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::input(error.to_string())
    }
}

/// What a command's `run` returns.
pub type Outcome = Result<Exit, Failure>;
