//! The live decision: the session and enrolment state machines, template update, fusion and voting.

mod assessment;
mod authenticator;
mod cusum;
mod drift;
mod enrolment;
mod flags;
mod fusion;
#[cfg(feature = "study")]
mod fusion_fit;
mod host_context;
mod keystroke_buffer;
mod matcher;
mod session;
mod snapshot;
mod strictness;
mod template_update;
pub mod voting;
#[cfg(feature = "study")]
mod weighted_fusion;

pub use assessment::{Assessment, Reason, ScoredSample, State, Update};
pub use authenticator::Authenticator;
pub use fusion::fuse_with_typing;
pub use session::{MATCH_EVIDENCE, MISMATCH_EVIDENCE};
pub use snapshot::SessionSnapshot;
pub use strictness::{Strictness, StrictnessError};
#[cfg(feature = "study")]
pub(crate) use weighted_fusion::Fusion;
