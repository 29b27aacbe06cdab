//! A chronological replay of one user's sessions, each scored against templates built from the preceding ones.

use super::group_templates::{AdaptiveTemplates, GroupTemplates};
use super::{Method, Protocol, Study, StudyError};
use crate::context::{Channel, ContextTemplate, LocalTime, Scores};
use crate::dataset::Session;
use crate::metrics::{Eer, Trials};
use crate::trust::Fusion;
use serde::{Deserialize, Serialize};

const MAX_STEPS: usize = 200;
/// The maximum number of users in the background population, including the owner.
const MAX_POPULATION_SIZE: usize = 40;
/// The number of additional impostor sessions scored at each step, for the running EER.
const IMPOSTORS_PER_STEP: usize = 6;
/// The fusion is fitted at the largest of these enrolment sizes that the data set allows.
const FUSION_ENROLMENT_SIZES: [usize; 3] = [10, 20, 50];
/// The maximum number of probes per user for fitting the fusion.
const FUSION_MAX_PROBES: usize = 30;

/// A change of the device's active user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UserSwitch {
    /// The index of the first step with the new user.
    pub step_index: usize,
    /// The new user's index in the data set.
    pub user_index: usize,
}

/// A multiplier for each channel's fitted weight, indexed by [`Channel::index`]. A gain of 0 disables the channel.
pub type ChannelGains = [f64; Channel::ALL.len()];

/// A session scored against the owner's templates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoredSession {
    /// The index of the session's user in the data set.
    pub user_index: usize,
    /// The session's start time.
    pub start: LocalTime,
    /// The label of the most frequent observation in the first channel that has one: WiFi, GPS, then app.
    pub context_label: Option<String>,
    /// Each channel's log-likelihood ratio.
    pub evidence: Scores,
}

/// One step of a [`Replay`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayStep {
    /// The session of the device's active user.
    pub active: ScoredSession,
    /// The number of sessions in the owner's templates.
    pub enrolment_size: usize,
    /// The sessions of a rotating sample of other users at the same step.
    pub impostors: Vec<ScoredSession>,
}

/// A replay under the `adaptive` method. The owner's templates are updated only while the owner is the active user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The owner's index in the data set.
    pub owner_index: usize,
    /// The steps, in chronological order.
    pub steps: Vec<ReplayStep>,
    fusion: Fusion,
}

impl Study<'_> {
    /// Replays the sessions of the user at `owner_index`, starting from the second. `switches` must be sorted by step.
    ///
    /// # Errors
    ///
    /// Returns a [`StudyError`] if the data set has too few users or sessions, or a user index is out of range.
    pub fn run_replay(&self, owner_index: usize, switches: &[UserSwitch]) -> Result<Replay, StudyError> {
        let users = &self.dataset.users;
        // Fitting comes first: it reports a data set that is too small, in which any index may be out of range.
        let fusion = self.fit_replay_fusion(owner_index)?;
        let population = self.select_population(owner_index, switches)?;
        let get_active_user = |step_index: usize| {
            let last_switch = switches.iter().rfind(|switch| switch.step_index <= step_index);
            last_switch.map_or(owner_index, |switch| switch.user_index)
        };

        let mut templates = AdaptiveTemplates {
            context_templates: vec![ContextTemplate::default(); population.len()],
            galleries: Vec::new(),
            exclude_impostors: false,
        };
        let (mut steps, mut enrolled_sessions) = (Vec::new(), Vec::new());
        for step_index in 0..(users[owner_index].sessions.len() - 1).min(MAX_STEPS) {
            // Session `step_index` was the previous step's probe. The owner's is enrolled only if the owner was active.
            let was_owner_active = step_index == 0 || get_active_user(step_index - 1) == owner_index;
            for (member_index, &user_index) in population.iter().enumerate() {
                let Some(session) = users[user_index].sessions.get(step_index) else { continue };
                if was_owner_active || user_index != owner_index {
                    templates.update_context(member_index, &session.events);
                }
            }
            if was_owner_active {
                enrolled_sessions.push(step_index);
            }
            let enrolled_typing =
                enrolled_sessions.iter().filter_map(|&index| self.keystroke_features.get_session(owner_index, index));
            templates.galleries = vec![self.keystroke_features.create_gallery(enrolled_typing)];

            let score_user = |user_index: usize| {
                let session_index = (step_index + 1) % users[user_index].sessions.len();
                let session = &users[user_index].sessions[session_index];
                let raw_scores = templates.score_session(
                    0,
                    &session.events,
                    self.keystroke_features.get_session(user_index, session_index),
                )[0];
                ScoredSession {
                    user_index,
                    start: session.start,
                    context_label: self.get_context_label(session),
                    evidence: fusion.normalise(raw_scores),
                }
            };
            let active_user = get_active_user(step_index);
            let is_candidate = |&index: &usize| index != active_user && users[index].sessions.len() > step_index + 1;
            let candidates: Vec<_> = population[1..].iter().copied().filter(is_candidate).collect();
            let rotation = candidates.iter().copied().cycle().skip(step_index * IMPOSTORS_PER_STEP);
            let impostors = rotation.take(IMPOSTORS_PER_STEP.min(candidates.len())).map(score_user).collect();
            steps.push(ReplayStep {
                active: score_user(active_user),
                enrolment_size: enrolled_sessions.len(),
                impostors,
            });
        }
        Ok(Replay { owner_index, steps, fusion })
    }

    /// Returns distinct user indices: `owner_index` first, then the users after it, then the users of `switches`.
    fn select_population(&self, owner_index: usize, switches: &[UserSwitch]) -> Result<Vec<usize>, StudyError> {
        let user_count = self.dataset.users.len();
        let following_users =
            (1..user_count.min(MAX_POPULATION_SIZE)).map(|offset| (owner_index + offset) % user_count);
        let mut population = vec![owner_index];
        for user_index in following_users.chain(switches.iter().map(|switch| switch.user_index)) {
            if !population.contains(&user_index) {
                population.push(user_index);
            }
        }
        match population.iter().find(|&&user_index| user_index >= user_count) {
            Some(&user_index) => Err(StudyError::UserIndexOutOfRange { user_index, user_count }),
            None => Ok(population),
        }
    }

    /// Fits a fusion to trials that do not involve the user at `owner_index`.
    fn fit_replay_fusion(&self, owner_index: usize) -> Result<Fusion, StudyError> {
        let study = Self { protocol: Protocol { max_probes: FUSION_MAX_PROBES, ..Protocol::default() }, ..*self };
        let sizes = self.dataset.select_enrolment_sizes(&FUSION_ENROLMENT_SIZES);
        Ok(study.run_trials(Method::ADAPTIVE, sizes[sizes.len() - 1])?.fit_fusion_excluding(owner_index))
    }

    fn get_context_label(&self, session: &Session) -> Option<String> {
        let mut observations: Vec<_> = session.events.iter().map(|event| event.observation).collect();
        let channel = observations.iter().map(|observation| observation.channel()).min()?;
        observations.retain(|observation| observation.channel() == channel);
        observations.sort_unstable();
        let most_frequent = observations.chunk_by(|a, b| a == b).max_by_key(|group| group.len())?[0];
        Some(self.dataset.names.format_observation(most_frequent))
    }
}

impl Replay {
    /// Returns the fused log-likelihood ratio of `session` under `gains`, or `None` if no enabled channel has a score.
    pub fn fuse_evidence(&self, session: &ScoredSession, gains: ChannelGains) -> Option<f64> {
        let apply_gain = |index: usize| {
            session.evidence.0[index].filter(|_| gains[index] > 0.0).map(|evidence| evidence * gains[index])
        };
        self.fusion.combine(Scores(std::array::from_fn(apply_gain)))
    }

    /// Returns, for each step, the EER under `gains` of all sessions scored up to that step. It is `None` until both
    /// classes have a score. A session with no enabled channel scores 0.
    pub fn compute_running_eer(&self, gains: ChannelGains) -> Vec<Option<Eer>> {
        let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
        let process_step = |step: &ReplayStep| {
            for session in step.impostors.iter().chain([&step.active]) {
                let scores: &mut Vec<f64> =
                    if session.user_index == self.owner_index { &mut genuine } else { &mut impostor };
                let score = self.fuse_evidence(session, gains).unwrap_or(0.0);
                // Sorted insertion makes the sort in `Trials::new` linear.
                scores.insert(scores.partition_point(|&other| other < score), score);
            }
            Trials::new(genuine.clone(), impostor.clone()).ok().map(|trials| trials.eer())
        };
        self.steps.iter().map(process_step).collect()
    }
}
