//! Divides one user's typing into an enrolment and probes.

use crate::dataset::User;
use crate::encoder::{GALLERY_KEYS, SAMPLE_KEYS};
use crate::keystroke::{Stroke, concatenate, samples};

/// Number of enrolment sessions and of probes in the protocols that fix them.
const SAMPLES_PER_SIDE: usize = 5;

/// One user's enrolment sessions and probes. They share no stroke.
#[derive(Clone, Debug)]
pub struct Split {
    /// The sessions to enrol on.
    pub enrolment: Vec<Vec<Stroke>>,
    /// The samples to score, each on its own.
    pub probes: Vec<Vec<Stroke>>,
}

impl Split {
    /// Applies `transform` to every stroke of the enrolment and the probes.
    pub fn transform_strokes(mut self, transform: impl Fn(&mut Stroke)) -> Self {
        self.enrolment.iter_mut().chain(&mut self.probes).flatten().for_each(transform);
        self
    }
}

/// A rule that creates a [`Split`]. Key counts exclude modifiers unless stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitRule {
    /// Enrols on the first five sessions and probes with the last five, each cut to 50 keys including modifiers.
    FirstAndLastSessions,
    /// Concatenates the sessions, enrols on the start, and takes five consecutive probes from the end.
    FirstAndLastKeys {
        /// Number of keys in the enrolment.
        gallery_keys: usize,
        /// Number of keys in each probe.
        probe_keys: usize,
        /// A user with fewer keys in total is left out.
        min_keys: usize,
    },
    /// Enrols on the first [`GALLERY_KEYS`] keys of the first session, and takes probes of [`SAMPLE_KEYS`] keys from
    /// later sessions.
    LaterSessions {
        /// Zero-based index of the first session that gives probes.
        first_probe_session: usize,
        /// Number of keys that are taken from the start of each such session.
        keys_per_session: usize,
    },
    /// Enrols on the first half of the sessions, and probes with each of the rest.
    SessionHalves,
}

impl SplitRule {
    /// Splits the typing of `user`. `None` if there is too little of it.
    pub fn split_user(self, user: &User) -> Option<Split> {
        match self {
            Self::FirstAndLastSessions => {
                let sessions: Vec<_> = user
                    .sessions
                    .iter()
                    .map(|session| session.strokes.iter().copied().take(SAMPLE_KEYS).collect())
                    .collect();
                (sessions.len() >= 2 * SAMPLES_PER_SIDE).then(|| Split {
                    enrolment: sessions[..SAMPLES_PER_SIDE].to_vec(),
                    probes: sessions[sessions.len() - SAMPLES_PER_SIDE..].to_vec(),
                })
            }
            Self::FirstAndLastKeys { gallery_keys, probe_keys, min_keys } => {
                let strokes = concatenate(&user.strokes_by_session());
                let key_count = strokes.iter().filter(|stroke| !stroke.key.is_modifier()).count();
                let total_probe_keys = SAMPLES_PER_SIDE * probe_keys;
                if key_count < min_keys.max(gallery_keys + total_probe_keys) {
                    return None;
                }
                let suffix = &strokes[take_keys(&strokes, key_count - total_probe_keys).len()..];
                Some(Split {
                    enrolment: vec![take_keys(&strokes, gallery_keys).to_vec()],
                    probes: samples(suffix, probe_keys).take(SAMPLES_PER_SIDE).map(<[_]>::to_vec).collect(),
                })
            }
            Self::LaterSessions { first_probe_session, keys_per_session } => {
                let sessions = user.sessions.get(first_probe_session..)?.iter();
                let prefixes = sessions.map(|session| take_keys(&session.strokes, keys_per_session));
                let probes: Vec<_> =
                    prefixes.flat_map(|prefix| samples(prefix, SAMPLE_KEYS)).map(<[_]>::to_vec).collect();
                let enrolment = vec![take_keys(&user.sessions.first()?.strokes, GALLERY_KEYS).to_vec()];
                (!probes.is_empty()).then_some(Split { enrolment, probes })
            }
            Self::SessionHalves => {
                let mut sessions: Vec<_> = user.strokes_by_session().into_iter().map(<[_]>::to_vec).collect();
                let probes = sessions.split_off(sessions.len() / 2);
                Some(Split { enrolment: sessions, probes })
            }
        }
    }

    /// Splits each of `users`, and leaves out those with too little typing.
    pub fn split_users(self, users: &[User]) -> Vec<Split> {
        users.iter().filter_map(|user| self.split_user(user)).collect()
    }
}

/// The prefix of `strokes` with `key_count` keys, or all of it if there are fewer.
fn take_keys(strokes: &[Stroke], key_count: usize) -> &[Stroke] {
    samples(strokes, key_count).next().unwrap_or_default()
}
