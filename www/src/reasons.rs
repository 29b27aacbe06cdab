//! The authenticator's reasons in plain words, for the person typing.

use keyprint::trust::Reason;

/// Returns the sentence that the site shows for `reason`.
pub fn describe_reason(reason: Reason) -> &'static str {
    match reason {
        Reason::ScriptedEvents => "A script sent these keys, not a keyboard.",
        Reason::ReplayedTiming => "These timings have been seen before. They look like a recording.",
        Reason::MachineRegular => "The timing is too regular, or too fast, for fingers.",
        Reason::EncoderFailed => "The model could not score these keys.",
        Reason::ProfileDamaged => "The stored profile is damaged. It stays until you forget it or import another.",
        Reason::ProfileTooNew => "The stored profile was made by a newer release. It has been left as it is.",
        Reason::StorageUnavailable => {
            "Storage is blocked or full, so what is learned lasts only while this page is open."
        }
        Reason::WrongTimeUnit => "The times of these keys are not in milliseconds.",
        Reason::ReleaseBeforePress => "These keys are recorded as coming up before they go down.",
        Reason::CoarseClock => "This browser's clock is too coarse to time keys.",
        Reason::InconsistentEnrolment => "The rhythm changed, as if someone else took over. Those keys were left out.",
        Reason::EnrolmentExpired => "Learning stopped, because nobody typed for a while.",
        Reason::ModelChanged => "The profile was made with a model that this release can't use.",
        Reason::OtherKeyboard => "This is another kind of keyboard than the one enrolled.",
        Reason::InputMethod => "An input method is hiding the keys.",
        Reason::PastedText => "Pasted or filled-in text has no rhythm, so it doesn't count.",
        Reason::UnknownKeys => "Most of these keys are not on any keyboard that Keyprint knows.",
        Reason::UnusualText => "These keys are too unlike ordinary writing to judge.",
        Reason::UnfamiliarContext => "The place, network or route is unfamiliar.",
        Reason::Idle => "Nobody has typed for a while. Type a few words to be recognised.",
        Reason::TooFewKeys => "There are too few keys to tell yet.",
    }
}
