//! What one encoder has made of this visit: each sample's score and point on the map, beside the cohort's.

use super::projection::{Point, Projection};
use keyprint::metrics::Trials;
use std::collections::VecDeque;

/// Older samples drop out, so that memory and drawing time stay flat however long the page is used.
const MAX_TRIALS: usize = 1000;

/// How an encoder's scores read.
pub struct Scale {
    pub label: &'static str,
    /// 1 where higher is more alike, and -1 for a distance.
    pub sign: f64,
    /// The score at which a single sample matches.
    pub threshold: f64,
    pub sample_keys: usize,
}

/// When a sample or a key was typed, and by whom.
#[derive(Clone, Copy, Default)]
pub struct SampleLabel {
    pub keys: u64,
    /// Set by the visitor, never by the state: labels derived from scores would bias the error rates downwards.
    pub is_impostor: bool,
    /// The verdict was a mismatch at the time.
    pub is_mismatch: bool,
}

/// A sample that was scored against a gallery that it is no part of.
pub struct Trial {
    pub moment: SampleLabel,
    pub score: f64,
    pub point: Point,
}

pub struct Record {
    pub scale: Scale,
    pub map: Projection,
    /// For each typist, their samples.
    pub cohort_points: Vec<Vec<Point>>,
    /// The same samples against the gallery as it is now. Empty until there is one.
    pub cohort_scores: Vec<Vec<f64>>,
    pub gallery: Vec<Point>,
    pub trials: VecDeque<Trial>,
}

/// Relabels the latest consecutive samples with `is_mismatch` as an impostor's.
pub fn relabel_as_impostor<'a>(latest_first: impl Iterator<Item = &'a mut SampleLabel>) {
    latest_first.take_while(|moment| moment.is_mismatch).for_each(|moment| moment.is_impostor = true);
}

impl Record {
    /// A record with a map of `cohort`, whose embeddings have the coordinates that `values` gives.
    pub fn new<E>(scale: Scale, cohort: &[Vec<E>], values: fn(&E) -> &[f32]) -> Self {
        let map = Projection::fit(&cohort.iter().flatten().map(values).collect::<Vec<_>>());
        let project_samples = |samples: &Vec<E>| samples.iter().map(|sample| map.project(values(sample))).collect();
        let cohort_points = cohort.iter().map(project_samples).collect();
        Self { scale, map, cohort_points, cohort_scores: Vec::new(), gallery: Vec::new(), trials: VecDeque::new() }
    }

    pub fn add(&mut self, moment: SampleLabel, score: f64, values: &[f32]) {
        if self.trials.len() == MAX_TRIALS {
            self.trials.pop_front();
        }
        self.trials.push_back(Trial { moment, score, point: self.map.project(values) });
    }

    pub fn iter_trials(&self, is_impostor: bool) -> impl Iterator<Item = &Trial> {
        self.trials.iter().filter(move |trial| trial.moment.is_impostor == is_impostor)
    }

    pub fn genuine(&self) -> Vec<f64> {
        self.iter_trials(false).map(|trial| trial.score).collect()
    }

    pub fn impostor(&self) -> Vec<f64> {
        self.iter_trials(true).map(|trial| trial.score).chain(self.cohort_scores.iter().flatten().copied()).collect()
    }

    /// The scores with higher as more alike, once there are some of both kinds.
    pub fn error_rates(&self) -> Option<Trials> {
        let alike = |scores: Vec<f64>| scores.into_iter().map(|score| self.scale.sign * score).collect();
        Trials::new(alike(self.genuine()), alike(self.impostor())).ok()
    }
}
