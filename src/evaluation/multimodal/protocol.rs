//! The evaluation protocol: the selection of users, enrolment sessions and probes.

use super::{KeystrokeFeatures, sample_indices_evenly};
use crate::comparator;
use crate::context::{Channel, Grid};
use crate::dataset::Dataset;
use crate::encoder::EncoderError;
use serde::{Deserialize, Serialize};

/// Users are compared only within groups of at most this size, so that the trial count is linear in the user count.
const MAX_GROUP_SIZE: usize = 40;
/// The enrolment sizes for a data set that is too short for those requested.
const FALLBACK_ENROLMENT_SIZES: [usize; 6] = [1, 2, 3, 5, 10, 20];

/// An error in preparing or running a [`Study`].
#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    /// The data set has fewer than two users.
    #[error("a study requires at least two users: found {user_count}")]
    TooFewUsers {
        /// The number of users in the data set.
        user_count: usize,
    },
    /// Fewer than two users have a session left to probe after enrolment.
    #[error(
        "enrolment on {enrolment_size} sessions leaves fewer than two users with a session to test: \
         this data set allows at most {max_enrolment_size}"
    )]
    TooFewSessions {
        /// The requested number of enrolment sessions.
        enrolment_size: usize,
        /// The value of [`Dataset::max_enrolment_size`].
        max_enrolment_size: usize,
    },
    /// The keystroke data set has too few eligible typists to pair with every context user.
    #[error("pairing requires {required_count} typists with at least {min_keys} keys each: found {eligible_count}")]
    TooFewTypists {
        /// The minimum number of keys of an eligible typist.
        min_keys: usize,
        /// The number of users in the context data set.
        required_count: usize,
        /// The number of eligible typists.
        eligible_count: usize,
    },
    /// Segmentation leaves fewer than two users, because the others have too few keys for one session.
    #[error(
        "a study requires at least two users with {min_keys} or more keys each, the length of one session: \
         found {eligible_count} of {user_count}"
    )]
    TooFewKeys {
        /// The number of keys in one session.
        min_keys: usize,
        /// The number of users with at least `min_keys` keys.
        eligible_count: usize,
        /// The number of users before segmentation.
        user_count: usize,
    },
    /// A user index is not below the number of users.
    #[error("user index {user_index} is out of range for a data set of {user_count} users")]
    UserIndexOutOfRange {
        /// The rejected zero-based index.
        user_index: usize,
        /// The number of users in the data set.
        user_count: usize,
    },
    /// An encoder failed.
    #[error(transparent)]
    Encoder(#[from] EncoderError),
}

/// A method of scoring a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Method {
    /// A keystroke method, with its context templates and fusion.
    Comparator(comparator::Method),
    /// The paper's keystroke baseline.
    Svm,
}

impl Method {
    /// The default encoder, likelihood-ratio context templates and logistic fusion.
    pub const ADAPTIVE: Self = Self::Comparator(comparator::Method::Adaptive);
    /// The paper's encoder, time-slot templates and EER-weighted fusion.
    pub const PAPER: Self = Self::Comparator(comparator::Method::Paper);

    /// The method's identifier in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Comparator(method) => method.name(),
            Self::Svm => "svm",
        }
    }
}

/// The parameters of a [`Study`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Protocol {
    /// The time slots and GPS cells of the `paper` templates.
    pub grid: Grid,
    /// The maximum number of probes per user, sampled evenly from the sessions after enrolment.
    pub max_probes: usize,
    /// Whether context templates are updated with every genuine session before the next probe. This assumes a host
    /// that confirms each of those sessions as genuine.
    pub update_templates: bool,
    /// Whether each impostor is excluded from the `adaptive` background population, as an unenrolled person would be.
    pub exclude_impostors: bool,
}

impl Default for Protocol {
    fn default() -> Self {
        Self { grid: Grid::default(), max_probes: 150, update_templates: false, exclude_impostors: false }
    }
}

/// A data set, its keystroke embeddings and a protocol.
#[derive(Clone, Copy)]
pub struct Study<'a> {
    /// The users and their sessions.
    pub dataset: &'a Dataset,
    /// The keystroke embeddings of `dataset`.
    pub keystroke_features: &'a KeystrokeFeatures,
    /// The evaluation parameters.
    pub protocol: Protocol,
}

impl Study<'_> {
    /// Returns the methods that apply to the data set. [`Method::Svm`] applies only if it has keystrokes.
    pub fn list_methods(&self) -> Vec<Method> {
        let has_keystrokes = self.dataset.sessions().any(|session| session.count_records(Channel::Keystroke) > 0);
        comparator::Method::ALL
            .into_iter()
            .map(Method::Comparator)
            .chain(has_keystrokes.then_some(Method::Svm))
            .collect()
    }

    /// Partitions the indices of the users with more than `enrolment_size` sessions into groups of nearly equal size.
    pub(super) fn partition_users(&self, enrolment_size: usize) -> Result<Vec<Vec<usize>>, StudyError> {
        let users = &self.dataset.users;
        if users.len() < 2 {
            return Err(StudyError::TooFewUsers { user_count: users.len() });
        }
        let max_enrolment_size = self.dataset.max_enrolment_size();
        if enrolment_size > max_enrolment_size {
            return Err(StudyError::TooFewSessions { enrolment_size, max_enrolment_size });
        }
        let eligible: Vec<_> = (0..users.len()).filter(|&index| users[index].sessions.len() > enrolment_size).collect();
        let group_count = eligible.len().div_ceil(MAX_GROUP_SIZE);
        let get_start = |group_index: usize| group_index * eligible.len() / group_count;
        Ok((0..group_count).map(|index| eligible[get_start(index)..get_start(index + 1)].to_vec()).collect())
    }

    /// Returns the indices of the probe sessions of the user at `user_index`, after `enrolment_size` sessions.
    pub(super) fn select_probes(&self, user_index: usize, enrolment_size: usize) -> Vec<usize> {
        let remaining_count = self.dataset.users[user_index].sessions.len() - enrolment_size;
        sample_indices_evenly(remaining_count, self.protocol.max_probes).map(|offset| enrolment_size + offset).collect()
    }
}

impl Dataset {
    /// Returns those of `requested_sizes` (numbers of enrolment sessions) that leave the median user a probe. If fewer
    /// than two do, it selects from smaller default sizes instead. The result is never empty.
    pub fn select_enrolment_sizes(&self, requested_sizes: &[usize]) -> Vec<usize> {
        let session_counts = self.count_sessions_descending();
        let median_count = session_counts.get(session_counts.len() / 2).copied().unwrap_or(0);
        let max_size = median_count.saturating_sub(1).max(1);
        let filter_sizes = |sizes: &[usize]| sizes.iter().copied().filter(|&size| size <= max_size).collect::<Vec<_>>();
        let sizes = filter_sizes(requested_sizes);
        if sizes.len() > 1 { sizes } else { filter_sizes(&FALLBACK_ENROLMENT_SIZES) }
    }

    /// The maximum number of enrolment sessions that leaves at least two users a probe.
    pub fn max_enrolment_size(&self) -> usize {
        self.count_sessions_descending().get(1).map_or(0, |second_largest| second_largest.saturating_sub(1))
    }

    fn count_sessions_descending(&self) -> Vec<usize> {
        let mut counts: Vec<_> = self.users.iter().map(|user| user.sessions.len()).collect();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        counts
    }
}
