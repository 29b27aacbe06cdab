//! What the authenticator reports.

use crate::Evidence;
use crate::comparator::AdaptiveFeatures;
use crate::keystroke::Stroke;
use crate::quality::QualityIssue;
use serde::{Deserialize, Serialize};

/// The verdict. Only [`State::Match`] is evidence of the owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// There is no complete profile, and no permission to enrol.
    Unenrolled,
    /// A first enrolment, or that of another keyboard, is under way.
    Enrolling,
    /// There is too little evidence, or the input can't be scored.
    Undecided,
    /// The typing matches the profile.
    Match,
    /// Typing did not match the profile, and neither a second factor nor the owner's typing has followed.
    Mismatch,
}

impl State {
    /// Returns the stable kebab-case code of the state.
    pub fn code(self) -> &'static str {
        match self {
            Self::Unenrolled => "unenrolled",
            Self::Enrolling => "enrolling",
            Self::Undecided => "undecided",
            Self::Match => "match",
            Self::Mismatch => "mismatch",
        }
    }
}

/// A condition that affects the verdict, in order of priority. Each serialises as a stable kebab-case code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// A script dispatched key events.
    ScriptedEvents,
    /// See [`QualityIssue::ReplayedTiming`].
    ReplayedTiming,
    /// See [`QualityIssue::MachineRegular`].
    MachineRegular,
    /// The encoder gave an error or a value that is not finite.
    EncoderFailed,
    /// The stored profile failed validation.
    ProfileDamaged,
    /// The stored profile has a later format than this release reads.
    ProfileTooNew,
    /// Storage is blocked or full.
    StorageUnavailable,
    /// See [`QualityIssue::WrongTimeUnit`].
    WrongTimeUnit,
    /// See [`QualityIssue::ReleaseBeforePress`].
    ReleaseBeforePress,
    /// See [`QualityIssue::CoarseClock`].
    CoarseClock,
    /// Enrolment stopped because its samples do not come from one person.
    InconsistentEnrolment,
    /// Enrolment stopped because no key came within its timeout.
    EnrolmentExpired,
    /// The profile's galleries are of a model that this release can't compare with.
    ModelChanged,
    /// The profile has no gallery for this kind of input.
    OtherKeyboard,
    /// An input method composed text without naming its keys.
    InputMethod,
    /// Text arrived without keys.
    PastedText,
    /// See [`QualityIssue::UnknownKeys`].
    UnknownKeys,
    /// See [`QualityIssue::UnusualText`].
    UnusualText,
    /// The host's context is new for this user.
    UnfamiliarContext,
    /// No probe has been scored recently.
    Idle,
    /// More keys are needed for a verdict, or to complete enrolment.
    TooFewKeys,
}

impl Reason {
    /// Returns whether the reason indicates that a program produced the keys.
    pub(crate) fn is_automation(self) -> bool {
        matches!(self, Self::ScriptedEvents | Self::ReplayedTiming | Self::MachineRegular)
    }

    /// Returns whether the reason means that the input has no usable timings.
    pub(super) fn is_unusable_timing(self) -> bool {
        matches!(self, Self::WrongTimeUnit | Self::ReleaseBeforePress | Self::CoarseClock | Self::InputMethod)
    }

    /// Returns whether keys typed under this reason can neither count for the owner nor be learned.
    pub(super) fn blocks_match(self) -> bool {
        self.is_automation() || self.is_unusable_timing() || self == Self::EncoderFailed
    }
}

impl From<QualityIssue> for Reason {
    fn from(issue: QualityIssue) -> Self {
        match issue {
            QualityIssue::NonFiniteTime | QualityIssue::WrongTimeUnit { .. } => Self::WrongTimeUnit,
            QualityIssue::ReleaseBeforePress { .. } => Self::ReleaseBeforePress,
            QualityIssue::CoarseClock => Self::CoarseClock,
            QualityIssue::UnknownKeys { .. } => Self::UnknownKeys,
            QualityIssue::UnusualText => Self::UnusualText,
            QualityIssue::MachineRegular => Self::MachineRegular,
            QualityIssue::ReplayedTiming => Self::ReplayedTiming,
        }
    }
}

/// The verdict on the present typist. It holds no text and no key order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assessment {
    /// The verdict.
    pub state: State,
    /// From 0 (the owner) to 1 (someone or something else), and 0.5 when nothing is known.
    pub risk: f64,
    /// From 0 to 1: how much recent typing the risk rests on.
    pub confidence: f64,
    /// The session's decision statistic, with the host's context fused in. It is on a log-odds scale, but bounded and
    /// conservative, so it is no calibrated likelihood ratio.
    pub evidence: Evidence,
    /// The number of keys, without modifiers, since the profile was loaded or replaced.
    pub keys: u64,
    /// The conditions that affect the verdict, in order of priority.
    pub reasons: Vec<Reason>,
    /// The encoder's id. Evidence compares only between assessments of one model.
    pub model: String,
    /// From 0 to 1: how much of enrolment is done.
    pub progress: f64,
}

/// A result of an input event.
#[derive(Clone)]
pub enum Update {
    /// A stroke is complete. Strokes spell out the text: show their timings, and never store or log them.
    Stroke(Stroke),
    /// A sample is complete. Samples never overlap, so each is one trial.
    Sample(ScoredSample),
    /// The profile has changed, and should be stored.
    ProfileChanged,
}

/// A sample of about [`SAMPLE_KEYS`](crate::encoder::SAMPLE_KEYS) keys that passed the quality gate.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoredSample {
    /// The sample's embedding and kind of input.
    pub features: AdaptiveFeatures,
    /// The score against the profile as it was before these keys, or `None` if it has no gallery for their kind.
    pub evidence: Option<Evidence>,
}
