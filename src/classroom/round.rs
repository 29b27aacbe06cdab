//! The score matrix of a class, and the statistics derived from it.

use super::Student;
use crate::Evidence;
use crate::comparator::{AdaptiveFeatures, Comparator};
use crate::encoder::Encoder;
use crate::metrics::UserScores;
use crate::profile::ENROLMENT_SAMPLES;
use crate::row;
use crate::table::Table;

/// The scores of a class. A `claimed` or `typist` argument is an index into [`Round::names`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Round {
    /// The names of the students who are scored.
    pub names: Vec<String>,
    /// Whether any of them is simulated.
    pub has_simulated_students: bool,
    /// Evidence, indexed `[claimed][typist][probe]`. The innermost list is empty where the kinds of keyboard differ.
    scores: Vec<Vec<Vec<f64>>>,
}

/// The error rates of one student's enrolment at a threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct StudentErrorRates {
    /// The student's name.
    pub name: String,
    /// The fraction of the other students' probes that match.
    pub fmr: f64,
    /// The fraction of the student's own probes that do not match.
    pub fnmr: f64,
    /// The name of the impostor with the highest mean evidence, and that mean.
    pub closest_impostor: (String, Evidence),
}

/// A typist who has at least one false match against another student's enrolment.
#[derive(Clone, Debug, PartialEq)]
pub struct FalseMatchPair<'a> {
    /// The name of the student who typed the probes.
    pub typist: &'a str,
    /// The name of the enrolled student.
    pub claimed: &'a str,
    /// Number of the typist's probes that match.
    pub match_count: usize,
    /// Number of the typist's probes.
    pub probe_count: usize,
    /// The mean over all of the typist's probes.
    pub mean_evidence: Evidence,
}

impl Round {
    /// Each of `students` has more than [`ENROLMENT_SAMPLES`] samples, all embedded by `encoder`.
    pub(super) fn new(students: &[&Student], encoder: &Encoder) -> Self {
        let features: Vec<_> = students.iter().map(|student| student.to_features()).collect();
        let score_enrolment = |claimed: &Vec<AdaptiveFeatures>| {
            let template = encoder.create_template(&claimed[..ENROLMENT_SAMPLES].iter().collect::<Vec<_>>());
            let score_probe = |probe| Some(encoder.compare(template.as_ref()?, probe)?.0);
            features.iter().map(|typist| typist[ENROLMENT_SAMPLES..].iter().filter_map(score_probe).collect()).collect()
        };
        Self {
            names: students.iter().map(|student| student.name().to_owned()).collect(),
            has_simulated_students: students.iter().any(|student| student.is_simulated()),
            scores: features.iter().map(score_enrolment).collect(),
        }
    }

    /// The genuine and impostor scores against each student's enrolment.
    pub fn collect_user_scores(&self) -> Vec<UserScores> {
        let collect_scores = |claimed: usize| UserScores {
            genuine: self.scores[claimed][claimed].clone(),
            impostor: self.iter_impostors(claimed).flat_map(|(_, scores)| scores).copied().collect(),
        };
        (0..self.names.len()).map(collect_scores).collect()
    }

    /// The fraction of `typist`'s probes that reach `threshold` against `claimed`, or NaN if they are not comparable.
    pub fn compute_match_rate(&self, claimed: usize, typist: usize, threshold: Evidence) -> f64 {
        compute_match_rate(&self.scores[claimed][typist], threshold)
    }

    /// The name of the student whose enrolment gives the highest score to the latest probe of the student `name`.
    pub fn identify_latest_probe(&self, name: &str) -> Option<&str> {
        let typist = self.names.iter().position(|candidate| candidate == name)?;
        let rows = self.names.iter().zip(&self.scores);
        let candidates = rows.filter_map(|(claimed, row)| Some((claimed, *row[typist].last()?)));
        candidates.max_by(|left, right| left.1.total_cmp(&right.1)).map(|(claimed, _)| claimed.as_str())
    }

    /// The error rates at `threshold` of each student who has impostor trials, in descending order of FMR and then of
    /// the closest impostor's evidence.
    pub fn compute_error_rates(&self, threshold: Evidence) -> Vec<StudentErrorRates> {
        let compute_rates = |(claimed, scores): (usize, UserScores)| {
            let means = self.iter_impostors(claimed).map(|(typist, scores)| (typist, compute_mean(scores)));
            let (typist, mean) = means.max_by(|left, right| left.1.total_cmp(&right.1))?;
            Some(StudentErrorRates {
                name: self.names[claimed].clone(),
                fmr: compute_match_rate(&scores.impostor, threshold),
                fnmr: 1.0 - compute_match_rate(&scores.genuine, threshold),
                closest_impostor: (self.names[typist].clone(), Evidence(mean)),
            })
        };
        let mut rates: Vec<_> = self.collect_user_scores().into_iter().enumerate().filter_map(compute_rates).collect();
        rates.sort_by(|left, right| {
            let [left_mean, right_mean] = [left, right].map(|rates| rates.closest_impostor.1.0);
            right.fmr.total_cmp(&left.fmr).then(right_mean.total_cmp(&left_mean))
        });
        rates
    }

    /// Every pair of students with a false match at `threshold`, in descending order of mean evidence.
    pub fn find_false_matches(&self, threshold: Evidence) -> Vec<FalseMatchPair<'_>> {
        let mut pairs = Vec::new();
        for (claimed, name) in self.names.iter().enumerate() {
            let candidates = self.iter_impostors(claimed).map(|(typist, scores)| FalseMatchPair {
                typist: &self.names[typist],
                claimed: name,
                match_count: count_matches(scores, threshold),
                probe_count: scores.len(),
                mean_evidence: Evidence(compute_mean(scores)),
            });
            pairs.extend(candidates.filter(|pair| pair.match_count > 0));
        }
        pairs.sort_by(|left, right| right.mean_evidence.0.total_cmp(&left.mean_evidence.0));
        pairs
    }

    /// A table with a row for each trial. `sample` is the probe's one-based index among its typist's samples.
    pub fn to_score_table(&self) -> Table {
        let mut table = Table::new(["claimed", "user", "sample", "score"]);
        for (claimed, row) in self.names.iter().zip(&self.scores) {
            for (typist, scores) in self.names.iter().zip(row) {
                for (probe_index, &score) in scores.iter().enumerate() {
                    table.push(row![claimed.as_str(), typist.as_str(), ENROLMENT_SAMPLES + probe_index + 1, score]);
                }
            }
        }
        table
    }

    /// The index and scores of each other student who is comparable with `claimed`.
    fn iter_impostors(&self, claimed: usize) -> impl Iterator<Item = (usize, &Vec<f64>)> {
        let typists = self.scores[claimed].iter().enumerate();
        typists.filter(move |(typist, scores)| *typist != claimed && !scores.is_empty())
    }
}

fn count_matches(scores: &[f64], threshold: Evidence) -> usize {
    scores.iter().filter(|&&score| score >= threshold.0).count()
}

fn compute_match_rate(scores: &[f64], threshold: Evidence) -> f64 {
    count_matches(scores, threshold) as f64 / scores.len() as f64
}

fn compute_mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len() as f64
}
