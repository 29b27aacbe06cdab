//! Segments long keystroke recordings into sessions, and pairs such sessions with a context data set.

use super::{StudyError, sample_indices_evenly};
use crate::dataset::{Dataset, Session, User};
use crate::encoder::paper::WINDOW_KEYS;
use crate::keystroke::{Stroke, concatenate, latencies, samples};

/// A typist is eligible for pairing only with enough keys for this many probe sessions.
const MIN_PAIRED_PROBES: usize = 40;

/// Whether `dataset` has no context events, and most of its users have at most two sessions.
pub fn needs_segmentation(dataset: &Dataset) -> bool {
    let unsegmented_user_count = dataset.users.iter().filter(|user| user.sessions.len() <= 2).count();
    2 * unsegmented_user_count > dataset.users.len() && dataset.sessions().all(|session| session.events.is_empty())
}

/// Returns the keystrokes of `dataset` in sessions of 20 keys (Acien et al., section 4.2). Users with fewer keys are
/// omitted.
///
/// # Errors
///
/// Returns [`StudyError::TooFewKeys`] if users are omitted and fewer than two remain.
pub fn segment_into_sessions(dataset: &Dataset) -> Result<Dataset, StudyError> {
    let create_session =
        |(strokes, number): (_, usize)| Session { name: number.to_string(), strokes, ..Session::default() };
    let segment_user = |user: &User| User {
        name: user.name.clone(),
        sessions: extract_windows(user).into_iter().zip(1..).map(create_session).collect(),
    };
    let users: Vec<_> = dataset.users.iter().map(segment_user).filter(|user| !user.sessions.is_empty()).collect();
    let (eligible_count, user_count) = (users.len(), dataset.users.len());
    if eligible_count < 2 && eligible_count < user_count {
        return Err(StudyError::TooFewKeys { min_keys: WINDOW_KEYS, eligible_count, user_count });
    }
    Ok(Dataset { users, simulated: dataset.simulated, ..Dataset::default() })
}

/// Creates a chimeric data set: each `context` user gets the keystrokes of one `typing` user, 20 keys per session.
///
/// The first `enrolment_size` sessions are kept. No key is used twice, so the later sessions are subsampled evenly to
/// the number that the remaining keys fill. The typists are the first with enough keys for `max_enrolment_size`, so
/// they are the same for every `enrolment_size` up to it.
///
/// # Errors
///
/// Returns [`StudyError::TooFewTypists`] if `typing` has fewer eligible users than `context` has users.
pub fn pair_datasets(
    context: &Dataset,
    typing: &Dataset,
    enrolment_size: usize,
    max_enrolment_size: usize,
) -> Result<Dataset, StudyError> {
    let min_keys = WINDOW_KEYS.saturating_mul(max_enrolment_size.max(enrolment_size).saturating_add(MIN_PAIRED_PROBES));
    let eligible_typists =
        typing.users.iter().map(extract_windows).filter(|windows| windows.len() * WINDOW_KEYS >= min_keys);
    let pair_user = |(user, windows): (&User, Vec<Vec<Stroke>>)| {
        let (enrolment, remainder) = user.sessions.split_at(enrolment_size.min(user.sessions.len()));
        let probes =
            sample_indices_evenly(remainder.len(), windows.len() - enrolment_size).map(|index| &remainder[index]);
        let sessions = enrolment
            .iter()
            .chain(probes)
            .zip(windows)
            .map(|(session, strokes)| Session { strokes, ..session.clone() });
        User { name: user.name.clone(), sessions: sessions.collect() }
    };
    let users: Vec<_> = context.users.iter().zip(eligible_typists).map(pair_user).collect();
    if users.len() < context.users.len() {
        return Err(StudyError::TooFewTypists {
            min_keys,
            required_count: context.users.len(),
            eligible_count: users.len(),
        });
    }
    let simulated = context.simulated || typing.simulated;
    Ok(Dataset { users, names: context.names.clone(), simulated, ..Dataset::default() })
}

/// Splits the keystrokes of `user` into complete windows of [`WINDOW_KEYS`] keys, each starting with a break.
fn extract_windows(user: &User) -> Vec<Vec<Stroke>> {
    let strokes = concatenate(&user.sessions.iter().map(|session| session.strokes.as_slice()).collect::<Vec<_>>());
    let complete_windows = samples(&strokes, WINDOW_KEYS).filter(|window| latencies(window).count() == WINDOW_KEYS);
    complete_windows.map(|window| concatenate(&[window])).collect()
}
