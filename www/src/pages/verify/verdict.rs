//! The verdict card: the print, the verdict in plain words with its reason, and the trust meter.

use super::print::Print;
use crate::reasons::describe_reason;
use crate::ui::El;
use keyprint::Evidence;
use keyprint::encoder::SAMPLE_KEYS;
use keyprint::profile::ENROLMENT_SAMPLES;
use keyprint::trust::{Assessment, MATCH_EVIDENCE, MISMATCH_EVIDENCE, Reason, State};

const ENROLMENT_KEYS: usize = ENROLMENT_SAMPLES * SAMPLE_KEYS;
/// How far from the meter's middle each threshold lies, in percent of its length. The style sheet colours from there.
const THRESHOLD_REACH: f64 = 31.0;

pub struct Verdict {
    card: El,
    pub print: Print,
}

impl Verdict {
    pub fn new(card: El) -> Self {
        Self { print: Print::new(&card.find(".print")), card }
    }

    /// Shows who seems to be typing.
    pub fn show(&mut self, assessment: &Assessment) {
        let Assessment { state, reasons, progress, .. } = assessment;
        let (headline, usual_reason) = match state {
            State::Unenrolled if *progress > 0.0 => ("Your print is unfinished", "Type on to complete it."),
            State::Unenrolled => ("Nobody on file", "Start typing, and your print will appear here."),
            State::Enrolling => ("Taking your print", "Keep typing. It learns your rhythm, and never your words."),
            State::Undecided if reasons.contains(&Reason::TooFewKeys) => {
                ("Who is typing?", "Your print is on file. Type a sentence or two to be recognised.")
            }
            State::Undecided => ("Not sure yet", "The rhythm is neither clearly yours nor clearly another's."),
            State::Match => ("It's you", "This rhythm matches your print. Now let someone else type."),
            State::Mismatch => ("Someone else", "These keys are held and spaced unlike the print on file."),
        };
        let reason = reasons.iter().find(|&&reason| reason != Reason::TooFewKeys);
        self.say(*state, headline, reason.map_or(usual_reason, |&reason| describe_reason(reason)), assessment.evidence);
        self.print.fill(*progress);
        let keys = (progress * ENROLMENT_KEYS as f64).round();
        self.card.find("progress").attr("value", &progress.to_string());
        self.card.find(".enrolment p").text(&format!("{keys} of {ENROLMENT_KEYS} keys"));
    }

    /// Shows how a member of the cohort fared with `keys` keys.
    pub fn show_stranger(&self, number: usize, keys: u32, evidence: Evidence) {
        let (state, headline, outcome) = match evidence {
            _ if evidence >= MATCH_EVIDENCE => (State::Match, "A stranger got in", "passed for you: a false match"),
            _ if evidence <= MISMATCH_EVIDENCE => (State::Mismatch, "Stranger turned away", "do not fit your print"),
            _ => (State::Undecided, "Stranger kept waiting", "are a little like yours, but not enough"),
        };
        self.say(state, headline, &format!("{keys} keys from recorded typist no. {number} {outcome}."), evidence);
    }

    fn say(&self, state: State, headline: &str, reason: &str, evidence: Evidence) {
        let card = self.card.attr("data-state", state.code());
        card.find("h2").text(headline);
        card.find(".verdict-words p").text(reason);
        let enrolled = !matches!(state, State::Unenrolled | State::Enrolling);
        card.find(".enrolment").visible(!enrolled);
        card.find(".trust").visible(enrolled);

        let threshold = if evidence.0 < 0.0 { -MISMATCH_EVIDENCE.0 } else { MATCH_EVIDENCE.0 };
        let trust = (50.0 + THRESHOLD_REACH * evidence.0 / threshold).clamp(2.0, 98.0).round();
        card.find("[role=meter]").attr("aria-valuenow", &trust.to_string()).find("i").css("left", &format!("{trust}%"));
    }
}
