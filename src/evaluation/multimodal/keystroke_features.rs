//! The keystroke features of each session, for both methods and the SVM baseline.

use crate::classifiers::SessionStatistics;
use crate::comparator::{Comparator, Enrolment, RecordedProbe};
use crate::dataset::{Dataset, User};
use crate::encoder::paper::{PaperEmbedding, PaperEncoder, WINDOW_KEYS};
use crate::encoder::recorded::Gallery;
use crate::encoder::{Encoder, EncoderError};
use crate::keystroke::latencies;
use crate::quality::QualityIssue;
use rayon::prelude::*;
use std::sync::Arc;

/// A failure to extract a data set's keystroke features.
#[derive(Debug, thiserror::Error)]
pub enum KeystrokeFeaturesError {
    /// Every session has a fault in the unit, clock or order of its times.
    #[error("no session has usable keystrokes: {issue}")]
    UnusableTiming {
        /// The fault of the first session.
        issue: QualityIssue,
    },
    /// A model failed to load or run.
    #[error(transparent)]
    Encoder(#[from] EncoderError),
}

/// One session's keystroke features. With a timing fault, `windows` and `statistics` are empty.
pub(super) struct SessionFeatures {
    /// The default encoder's features, and the result of the quality checks.
    pub probe: RecordedProbe<Encoder>,
    /// The paper concatenates sessions and cuts them into windows. These are the windows that end in this session.
    pub windows: Vec<PaperEmbedding>,
    /// The SVM baseline's features.
    pub statistics: Option<SessionStatistics>,
}

/// The embeddings of a data set's sessions. They dominate a study's run time, so all rounds share them.
pub struct KeystrokeFeatures {
    encoder: Encoder,
    pub(super) paper_encoder: Arc<PaperEncoder>,
    /// Indexed `[user][session]`. Empty for a user without keystrokes.
    users: Vec<Vec<SessionFeatures>>,
}

impl KeystrokeFeatures {
    /// Loads the shipped encoders. [`KeystrokeFeatures::add_user`] then embeds one user at a time.
    ///
    /// # Errors
    ///
    /// As [`Encoder::shipped`] and [`PaperEncoder::shipped`].
    pub fn new() -> Result<Self, EncoderError> {
        Ok(Self { encoder: Encoder::shipped()?, paper_encoder: PaperEncoder::shipped()?.into(), users: Vec::new() })
    }

    /// Embeds every user of `dataset`, in parallel.
    ///
    /// # Errors
    ///
    /// As [`KeystrokeFeatures::new`], [`KeystrokeFeatures::add_user`] and [`KeystrokeFeatures::check_timing`].
    pub fn from_dataset(dataset: &Dataset) -> Result<Self, KeystrokeFeaturesError> {
        let empty = Self::new()?;
        let users = dataset.users.par_iter().map(|user| empty.extract_user_features(user)).collect::<Result<_, _>>()?;
        let features = Self { users, ..empty };
        features.check_timing()?;
        Ok(features)
    }

    /// Embeds `user`, who must be the data set's next user.
    ///
    /// # Errors
    ///
    /// As [`Comparator::extract_features`].
    pub fn add_user(&mut self, user: &User) -> Result<(), EncoderError> {
        self.users.push(self.extract_user_features(user)?);
        Ok(())
    }

    /// Number of users embedded so far.
    pub fn user_count(&self) -> usize {
        self.users.len()
    }

    /// Checks that the sessions with enough keys to score do not all have a fault in the unit, clock or order of times.
    ///
    /// # Errors
    ///
    /// [`KeystrokeFeaturesError::UnusableTiming`] if they all do.
    pub fn check_timing(&self) -> Result<(), KeystrokeFeaturesError> {
        let probes = self.users.iter().flatten().map(|session| &session.probe).filter(|probe| probe.features.is_some());
        let faults: Option<Vec<_>> = probes.map(RecordedProbe::get_timing_fault).collect();
        faults
            .unwrap_or_default()
            .first()
            .map_or(Ok(()), |&issue| Err(KeystrokeFeaturesError::UnusableTiming { issue }))
    }

    fn extract_user_features(&self, user: &User) -> Result<Vec<SessionFeatures>, EncoderError> {
        if user.strokes().next().is_none() {
            return Ok(Vec::new());
        }
        let mut sessions: Vec<_> = user.sessions.iter().map(|session| session.strokes.as_slice()).collect();
        let probes = RecordedProbe::from_sessions(&self.encoder, &sessions)?;
        for (strokes, _) in sessions.iter_mut().zip(&probes).filter(|(_, probe)| probe.get_timing_fault().is_some()) {
            *strokes = &[];
        }
        let paper_features = self.paper_encoder.extract_reference_features(&sessions)?;
        let mut windows = paper_features.into_iter().flat_map(|features| features.windows);
        let mut remainder_keys = 0;
        let features = sessions.iter().zip(probes).map(|(strokes, probe)| {
            let key_count = remainder_keys + latencies(strokes).count();
            remainder_keys = key_count % WINDOW_KEYS;
            let windows = windows.by_ref().take(key_count / WINDOW_KEYS).collect();
            SessionFeatures {
                probe: probe.without_strokes(),
                windows,
                statistics: SessionStatistics::from_strokes(strokes),
            }
        });
        Ok(features.collect())
    }

    pub(super) fn get_session(&self, user: usize, session: usize) -> Option<&SessionFeatures> {
        self.users.get(user)?.get(session)
    }

    /// The features of the first `session_count` sessions of the user at index `user`.
    pub(super) fn iter_first_sessions(
        &self,
        user: usize,
        session_count: usize,
    ) -> impl Iterator<Item = &SessionFeatures> {
        self.users.get(user).into_iter().flatten().take(session_count)
    }

    pub(super) fn create_gallery<'a>(&self, sessions: impl Iterator<Item = &'a SessionFeatures>) -> Gallery {
        let probes: Vec<_> = sessions.map(|session| &session.probe).collect();
        Gallery(Enrolment::from_probes(&self.encoder, &probes).into())
    }
}
