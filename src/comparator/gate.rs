//! Applies the [quality checks](crate::quality) to whole recordings.

use crate::encoder::{MIN_KEYS, SAMPLE_KEYS};
use crate::keystroke::{InputKind, Stroke, concatenate, samples};
use crate::quality::{QualityIssue, check_sample_quality};

/// Number of evenly spaced excerpts of a long probe that are searched for in an enrolment.
const MAX_REPLAY_EXCERPTS: usize = 8;

/// Whether `issue` makes the times meaningless, so that there is no score. With any other issue the times still rank
/// typists, so there is a score that can't match.
pub(super) fn is_timing_fault(issue: QualityIssue) -> bool {
    issue.is_recording_fault() && !matches!(issue, QualityIssue::UnknownKeys { .. })
}

fn count_keys(strokes: &[Stroke]) -> usize {
    strokes.iter().filter(|stroke| !stroke.key.is_modifier()).count()
}

/// The issue of `strokes` as a whole. Fewer than [`MIN_KEYS`] keys are checked for timing faults only.
fn find_issue(strokes: &[Stroke]) -> Option<QualityIssue> {
    check_sample_quality(strokes).err().filter(|&issue| is_timing_fault(issue) || count_keys(strokes) >= MIN_KEYS)
}

/// The first issue in `sample_issues`, if more than half of the samples have one.
pub(super) fn find_majority_issue(sample_issues: &[Option<QualityIssue>]) -> Option<QualityIssue> {
    let mut issues = sample_issues.iter().flatten().copied();
    if 2 * issues.clone().count() > sample_issues.len() { issues.next() } else { None }
}

/// The issue of a probe `session`: that of the whole, or else that of most of its samples.
pub(super) fn check_probe(session: &[Stroke]) -> Option<QualityIssue> {
    find_issue(session).or_else(|| {
        let full_samples = samples(session, SAMPLE_KEYS).take(count_keys(session) / SAMPLE_KEYS);
        find_majority_issue(&full_samples.map(find_issue).collect::<Vec<_>>())
    })
}

/// The parts of `session` for the replay check: all of a short one, or excerpts that bound the cost for a long one.
pub(super) fn select_replay_excerpts(session: &[Stroke]) -> Vec<Vec<Stroke>> {
    let stride = session.len() / MAX_REPLAY_EXCERPTS;
    if stride <= SAMPLE_KEYS {
        return vec![session.to_vec()];
    }
    session.chunks_exact(stride).map(|chunk| chunk[..SAMPLE_KEYS].to_vec()).collect()
}

/// An enrolment after the quality checks.
pub(super) struct CheckedEnrolment {
    /// The sessions in order, without the samples that have a timing fault.
    pub sessions: Vec<Vec<Stroke>>,
    /// For each [`InputKind`] that has keys, the result of its checks.
    pub results: [Option<Result<(), QualityIssue>>; 2],
}

/// Checks the `sessions` of each kind of keyboard together. Samples with a timing fault are removed, and a minority of
/// samples with other issues is tolerated.
pub(super) fn check_enrolment(sessions: &[&[Stroke]]) -> CheckedEnrolment {
    let mut checked = CheckedEnrolment { sessions: vec![Vec::new(); sessions.len()], results: [None; 2] };
    for kind in InputKind::ALL {
        let is_of_kind = |&index: &usize| count_keys(sessions[index]) > 0 && InputKind::of(sessions[index]) == kind;
        let indices: Vec<_> = (0..sessions.len()).filter(is_of_kind).collect();
        let mut filter = SampleFilter::default();
        let retained: Vec<_> = indices.iter().map(|&index| filter.remove_faulty_samples(sessions[index])).collect();
        let issue = filter.find_overall_issue(&concatenate(&retained.iter().map(Vec::as_slice).collect::<Vec<_>>()));
        checked.results[kind as usize] = (!indices.is_empty()).then_some(issue.map_or(Ok(()), Err));
        if !issue.is_some_and(is_timing_fault) {
            indices.into_iter().zip(retained).for_each(|(index, strokes)| checked.sessions[index] = strokes);
        }
    }
    checked
}

/// Removes the samples with a timing fault from sessions, and records the results of all samples.
#[derive(Default)]
struct SampleFilter {
    /// One entry for each retained sample of at least [`MIN_KEYS`] keys.
    retained_issues: Vec<Option<QualityIssue>>,
    first_fault: Option<QualityIssue>,
    removed_key_count: usize,
}

impl SampleFilter {
    fn remove_faulty_samples(&mut self, session: &[Stroke]) -> Vec<Stroke> {
        let mut retained: Vec<Stroke> = Vec::with_capacity(session.len());
        let mut follows_removed_sample = false;
        for sample in samples(session, SAMPLE_KEYS) {
            let issue = find_issue(sample);
            if issue.is_some_and(is_timing_fault) {
                self.first_fault = self.first_fault.or(issue);
                self.removed_key_count += count_keys(sample);
                follows_removed_sample = true;
                continue;
            }
            if count_keys(sample) >= MIN_KEYS {
                self.retained_issues.push(issue);
            }
            let start = retained.len();
            retained.extend_from_slice(sample);
            retained[start].after_break |= std::mem::take(&mut follows_removed_sample);
        }
        retained
    }

    /// `retained` is the concatenation of what [`SampleFilter::remove_faulty_samples`] returned.
    fn find_overall_issue(&self, retained: &[Stroke]) -> Option<QualityIssue> {
        // A short remainder of a faulty recording passes only because it has too few keys to show the fault.
        if count_keys(retained) < self.removed_key_count.min(SAMPLE_KEYS) {
            return self.first_fault;
        }
        // Short sessions can each pass, and together show a coarse clock or a repeated word.
        find_issue(retained).or_else(|| find_majority_issue(&self.retained_issues))
    }
}
