//! All trials of one method at one number of enrolment sessions.

use super::{ChannelResult, Method, Study, StudyError, group_templates};
use crate::context::{Channel, Scores};
use crate::dataset::Dataset;
use crate::metrics::{Trials, UserScores, compute_global_eer};
use crate::row;
use crate::table::Cell;
use crate::trust::Fusion;

/// Impostor trials are subsampled to about this count for fitting a fusion, whose few weights need no more.
const MAX_FIT_IMPOSTOR_TRIALS: usize = 20_000;

/// The comparison of one probe session with one claimed user's templates. Indices are `u32` to save memory.
struct Trial {
    claimed_user: u32,
    probe_user: u32,
    session_index: u32,
    raw_scores: Scores,
}

impl Trial {
    fn is_genuine(&self) -> bool {
        self.claimed_user == self.probe_user
    }
}

/// The scored trials of one method at one number of enrolment sessions.
pub struct TrialSet {
    method: Method,
    enrolment_size: usize,
    /// The indices of the eligible users, in ascending order.
    user_indices: Vec<usize>,
    trials: Vec<Trial>,
}

impl Study<'_> {
    /// Enrols each user on their first `enrolment_size` sessions, and scores their probes with `method` against every
    /// template in their group.
    ///
    /// # Errors
    ///
    /// Returns [`StudyError::TooFewUsers`] or [`StudyError::TooFewSessions`] if fewer than two users have a probe.
    pub fn run_trials(&self, method: Method, enrolment_size: usize) -> Result<TrialSet, StudyError> {
        let groups = self.partition_users(enrolment_size)?;
        let count_trials = |group: &Vec<usize>| {
            let probe_counts = group.iter().map(|&user_index| self.select_probes(user_index, enrolment_size).len());
            group.len() * probe_counts.sum::<usize>()
        };
        let mut trials = Vec::with_capacity(groups.iter().map(count_trials).sum());
        groups.iter().for_each(|group| self.score_group(method, group, enrolment_size, &mut trials));
        Ok(TrialSet { method, enrolment_size, user_indices: groups.concat(), trials })
    }

    /// Appends the trials of `group` to `trials`. Probes are interleaved across users, so that updated templates grow
    /// at the same rate.
    fn score_group(&self, method: Method, group: &[usize], enrolment_size: usize, trials: &mut Vec<Trial>) {
        let mut templates = group_templates::enrol_group(self, method, group, enrolment_size);
        let probes: Vec<_> = group.iter().map(|&user_index| self.select_probes(user_index, enrolment_size)).collect();
        let get_sessions = |member_index: usize| &self.dataset.users[group[member_index]].sessions;
        let mut enrolled_counts = vec![enrolment_size; group.len()];
        for probe_index in 0..probes.iter().map(Vec::len).max().unwrap_or(0) {
            let current_probes: Vec<(usize, usize)> = (0..group.len())
                .filter_map(|member_index| Some((member_index, *probes[member_index].get(probe_index)?)))
                .collect();
            if self.protocol.update_templates {
                for &(member_index, session_index) in &current_probes {
                    for session in &get_sessions(member_index)[enrolled_counts[member_index]..session_index] {
                        templates.update_context(member_index, &session.events);
                    }
                    enrolled_counts[member_index] = session_index;
                }
            }
            for (member_index, session_index) in current_probes {
                let probe_user = group[member_index];
                let events = &get_sessions(member_index)[session_index].events;
                let scores = templates.score_session(
                    member_index,
                    events,
                    self.keystroke_features.get_session(probe_user, session_index),
                );
                trials.extend(group.iter().zip(scores).map(|(&claimed_user, raw_scores)| Trial {
                    claimed_user: claimed_user as u32,
                    probe_user: probe_user as u32,
                    session_index: session_index as u32,
                    raw_scores,
                }));
            }
        }
    }
}

impl TrialSet {
    /// The column names of [`TrialSet::iter_score_rows`].
    pub const SCORE_COLUMNS: [&str; 8] = ["claimed", "user", "session", "keystroke", "wifi", "gps", "app", "fused"];

    /// Returns the EER of each channel over the trials in which it has a score, then that of the fusion
    /// over all trials. If only one channel has scores, the fused EER is that channel's.
    pub fn compute_results(&self) -> Vec<ChannelResult> {
        let compute_channel_result = |channel| self.compute_result(Some(channel), |trial| trial.raw_scores[channel]);
        let mut results: Vec<_> = Channel::ALL.into_iter().filter_map(compute_channel_result).collect();
        if self.method != Method::Svm {
            results.extend(self.compute_result(None, self.create_fused_scorer()));
        }
        results
    }

    /// Yields each trial's raw and fused scores as a row of [`TrialSet::SCORE_COLUMNS`]. `dataset` must be the data set
    /// that produced the trials.
    pub fn iter_score_rows<'a>(&'a self, dataset: &'a Dataset) -> impl Iterator<Item = Vec<Cell>> + 'a {
        let fuse_trial = self.create_fused_scorer();
        self.trials.iter().map(move |trial| {
            let claimed_user = &dataset.users[trial.claimed_user as usize];
            let probe_user = &dataset.users[trial.probe_user as usize];
            let session = &probe_user.sessions[trial.session_index as usize];
            let mut row = row![claimed_user.name.as_str(), probe_user.name.as_str(), session.name.as_str()];
            let scores = trial.raw_scores.0.into_iter().chain([fuse_trial(trial)]);
            row.extend(scores.map(|score| score.map_or(Cell::Empty, |score| Cell::fixed(score, 4))));
            row
        })
    }

    /// Fits a fusion to the trials that do not involve the user at `user_index`.
    pub(super) fn fit_fusion_excluding(&self, user_index: usize) -> Fusion {
        self.fit_fusion(|trial| ![trial.claimed_user, trial.probe_user].contains(&(user_index as u32)))
    }

    /// Returns a function that computes a trial's fused score.
    ///
    /// If only one channel has scores, the fused score is its raw score. Cross-fitting would apply a different
    /// transform to each fold, which reorders the pooled scores and changes the EER although nothing is fused.
    fn create_fused_scorer(&self) -> impl Fn(&Trial) -> Option<f64> {
        let has_scores = |&channel: &Channel| self.trials.iter().any(|trial| trial.raw_scores[channel].is_some());
        let channel_count = Channel::ALL.into_iter().filter(has_scores).count();
        let cross_fitted_fusion = (channel_count != 1).then(|| self.cross_fit_fusion());
        move |trial| match &cross_fitted_fusion {
            Some(fuse_trial) => Some(fuse_trial(trial)),
            None => trial.raw_scores.iter_present().next().map(|(_, score)| score),
        }
    }

    /// Returns a function that computes a trial's fused score by two-fold cross-fitting: alternate users form the two
    /// folds, and each fold's probes are fused by a fit to the other's. A trial with no channel score gets 0.
    fn cross_fit_fusion(&self) -> impl Fn(&Trial) -> f64 {
        let get_fold =
            |trial: &Trial| self.user_indices.partition_point(|&index| index < trial.probe_user as usize) % 2;
        let fusions = [0, 1].map(|test_fold| self.fit_fusion(|trial| get_fold(trial) != test_fold));
        move |trial| fusions[get_fold(trial)].fuse(trial.raw_scores).unwrap_or(0.0)
    }

    fn fit_fusion(&self, is_training_trial: impl Fn(&Trial) -> bool) -> Fusion {
        let stride = self.trials.len().div_ceil(2 * MAX_FIT_IMPOSTOR_TRIALS).max(1) as u32;
        let (mut genuine, mut impostor) = (Vec::new(), Vec::new());
        for trial in &self.trials {
            // Offsetting by the session index distributes the sampled impostor trials over all claimed users.
            let is_sampled = trial.is_genuine() || (trial.claimed_user + trial.session_index) % stride == 0;
            if is_sampled && is_training_trial(trial) {
                let class_trials = if trial.is_genuine() { &mut genuine } else { &mut impostor };
                class_trials.push(trial.raw_scores);
            }
        }
        match self.method {
            Method::ADAPTIVE => Fusion::fit_logistic(&genuine, &impostor),
            Method::PAPER | Method::Svm => Fusion::fit_eer_weighted(&genuine, &impostor),
        }
    }

    /// Returns `None` if `get_score` leaves either class with no score.
    fn compute_result(
        &self,
        channel: Option<Channel>,
        get_score: impl Fn(&Trial) -> Option<f64>,
    ) -> Option<ChannelResult> {
        let mut user_scores = vec![UserScores::default(); self.user_indices.last()? + 1];
        for trial in &self.trials {
            let user = &mut user_scores[trial.claimed_user as usize];
            let class_scores = if trial.is_genuine() { &mut user.genuine } else { &mut user.impostor };
            class_scores.extend(get_score(trial));
        }
        user_scores.retain(|user| !user.genuine.is_empty() || !user.impostor.is_empty());
        let eer = compute_global_eer(&user_scores).ok()?;
        let is_calibrated = self.method == Method::ADAPTIVE && channel.is_none();
        let cllr = if is_calibrated { Some(Trials::pooled(&user_scores).ok()?.cllr()) } else { None };
        let (method, enrolment_size) = (self.method, self.enrolment_size);
        Some(ChannelResult { method, channel, enrolment_size, user_count: user_scores.len(), eer, cllr })
    }
}
