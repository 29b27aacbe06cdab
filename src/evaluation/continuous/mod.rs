//! Continuous use: recorded typists, key by key, through the same [`Authenticator`](crate::trust::Authenticator) as in
//! the browser. Every protocol runs on all cores, and gives the same result in every run.

mod attacks;
mod bursts;
mod enrolment;
mod false_matches;
mod flags;
mod poisoning;
mod session;
mod takeover;

pub use attacks::{Attack, AttackOutcome};
pub use bursts::{BurstRates, Navigation};
pub use enrolment::EnrolmentRates;
pub use false_matches::measure_false_match_rates;
pub use flags::FlagRates;
pub use poisoning::{Intrusion, Poisoning};
pub use takeover::Takeovers;

use crate::dataset::User;
use crate::encoder::{Embedding, Encoder, SAMPLE_KEYS};
use crate::keystroke::{InputKind, Stroke};
use crate::profile::Profile;
use crate::trust::Strictness;
use session::SimulatedSession;
use std::sync::Arc;

/// The number of other typists who are tried against each owner.
const IMPOSTORS_PER_OWNER: usize = 6;

/// The typists that a protocol runs on, and the model that scores them.
pub struct EvaluationSet {
    encoder: Arc<Encoder>,
    /// Each typist's strokes, without modifiers.
    typists: Vec<Vec<Stroke>>,
}

impl EvaluationSet {
    /// Takes those of `users` who typed at least `min_key_count` keys, not counting modifiers.
    pub fn new(encoder: Arc<Encoder>, users: &[User], min_key_count: usize) -> Self {
        let collect_keys = |user: &User| user.strokes().filter(|stroke| !stroke.key.is_modifier()).copied().collect();
        let typists =
            users.iter().map(collect_keys).filter(|strokes: &Vec<_>| strokes.len() >= min_key_count).collect();
        Self { encoder, typists }
    }

    /// Returns the number of typists. The protocols need at least two.
    pub fn count_typists(&self) -> usize {
        self.typists.len()
    }

    /// Iterates over the indices of all typists but `owner`, starting with the next one.
    fn iter_impostors(&self, owner: usize) -> impl Iterator<Item = usize> + use<> {
        let typist_count = self.typists.len();
        (1..typist_count).map(move |offset| (owner + offset) % typist_count)
    }

    /// Iterates over an excerpt of `key_count` keys from each of the impostors of `owner`.
    fn iter_impostor_excerpts(&self, owner: usize, key_count: usize) -> impl Iterator<Item = &[Stroke]> {
        let impostors = self.iter_impostors(owner).take(IMPOSTORS_PER_OWNER);
        impostors.map(move |impostor| select_excerpt(&self.typists[impostor], key_count, owner))
    }

    /// Enrols `owner` on their first keys, and returns the session with their remaining keys. `None` if their keys never
    /// complete a gallery.
    fn enrol_owner(&self, owner: usize) -> Option<(SimulatedSession, &[Stroke])> {
        let mut session = self.open_session(Profile::default());
        let strokes = &self.typists[owner];
        let last_index = strokes.iter().position(|stroke| {
            // The host renews its permission until enrolment is done, however long the pauses.
            session.authenticator.enrol();
            session.press(stroke);
            session.authenticator.profile().is_enrolled()
        })?;
        Some((session, &strokes[last_index + 1..]))
    }

    /// Starts a session with no evidence on `profile`, at the default strictness.
    fn open_session(&self, profile: Profile) -> SimulatedSession {
        SimulatedSession::new(Arc::clone(&self.encoder), profile, Strictness::default())
    }

    /// Embeds each [`SAMPLE_KEYS`] keys of `strokes` as input of `kind`.
    fn embed_samples(&self, strokes: &[Stroke], kind: InputKind) -> Vec<Embedding> {
        strokes.chunks(SAMPLE_KEYS).filter_map(|sample| self.encoder.embed(sample, kind).ok().flatten()).collect()
    }
}

/// Returns `key_count` keys, or all if there are fewer, from an offset in `strokes` that depends on `seed`.
fn select_excerpt(strokes: &[Stroke], key_count: usize, seed: usize) -> &[Stroke] {
    let key_count = key_count.min(strokes.len());
    &strokes[seed * 7919 % (strokes.len() - key_count + 1)..][..key_count]
}

/// Returns the share of `outcomes` that are true, or NaN if there are none.
fn compute_rate(outcomes: impl IntoIterator<Item = bool>) -> f64 {
    let count_outcome = |(positives, total): (u32, u32), outcome| (positives + u32::from(outcome), total + 1);
    let (positive_count, total_count) = outcomes.into_iter().fold((0, 0), count_outcome);
    f64::from(positive_count) / f64::from(total_count)
}
