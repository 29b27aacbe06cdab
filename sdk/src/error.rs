//! The SDK's errors.

use keyprint::encoder::EncoderError;
use keyprint::profile::ProfileError;
use keyprint::trust::StrictnessError;

/// Why a call failed. No variant holds anything that was typed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// [`Options::user`](crate::Options::user) is empty.
    #[error("`user` must not be empty")]
    EmptyUser,
    /// The target false-match rate is out of range.
    #[error(transparent)]
    Strictness(#[from] StrictnessError),
    /// The stored profile could not be deleted.
    #[error("the browser's storage is blocked or full, so a stored profile may remain")]
    StorageUnavailable,
    /// There is nothing to export.
    #[error("there is no profile yet")]
    NotEnrolled,
    /// An imported or stored profile could not be opened.
    #[error(transparent)]
    Profile(#[from] ProfileError),
    /// The model could not be loaded or run.
    #[error(transparent)]
    Encoder(#[from] EncoderError),
}

impl Error {
    /// Returns the stable `code` of the npm package's `KeyprintError`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::EmptyUser | Self::Strictness(_) => "invalid-argument",
            Self::StorageUnavailable => "storage-unavailable",
            Self::NotEnrolled => "not-enrolled",
            Self::Profile(ProfileError::NewerFormat { .. }) => "profile-too-new",
            Self::Profile(_) => "profile-damaged",
            Self::Encoder(_) => "internal-error",
        }
    }
}
