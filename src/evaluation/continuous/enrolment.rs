//! An enrolment that is interrupted, and continued by its owner or by someone else.

use super::{EvaluationSet, compute_rate, select_excerpt};
use crate::Millis;
use crate::keystroke::Stroke;
use crate::profile::Profile;
use rayon::prelude::*;

const FIRST_PART_KEYS: usize = 100;
const SECOND_PART_KEYS: usize = 400;
const INTERRUPTION: Millis = Millis(10.0 * 60_000.0);

/// The shares of enrolments that complete when 400 keys follow ten minutes after the owner's first 100.
#[derive(Clone, Debug)]
pub struct EnrolmentRates {
    /// With the last keys of the owner's own text.
    pub completed_by_owner: f64,
    /// With another typist's keys.
    pub completed_by_impostor: f64,
}

impl EnrolmentRates {
    /// Runs the protocol on `set`, whose typists need 500 keys each. The host calls `enrol()` before each part.
    pub fn measure(set: &EvaluationSet) -> Self {
        let run = |owner: usize| {
            let strokes = &set.typists[owner];
            let mut session = set.open_session(Profile::default());
            session.authenticator.enrol();
            session.type_all(select_excerpt(strokes, FIRST_PART_KEYS, 0));
            session.wait(INTERRUPTION);
            session.authenticator.enrol();
            let completes = |strokes: &[Stroke]| {
                let mut session = session.clone();
                session.type_all(strokes);
                session.authenticator.profile().is_enrolled()
            };
            let by_owner = completes(&strokes[strokes.len().saturating_sub(SECOND_PART_KEYS)..]);
            (by_owner, set.iter_impostor_excerpts(owner, SECOND_PART_KEYS).map(completes).collect::<Vec<_>>())
        };
        let (by_owner, by_impostor): (Vec<_>, Vec<_>) = (0..set.count_typists()).into_par_iter().map(run).unzip();
        Self { completed_by_owner: compute_rate(by_owner), completed_by_impostor: compute_rate(by_impostor.concat()) }
    }
}
