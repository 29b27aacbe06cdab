//! The templates of a group of users, under each method.

use super::keystroke_features::SessionFeatures;
use super::{Method, Study, sample_indices_evenly};
use crate::classifiers::{SessionStatistics, SvmBaseline};
use crate::comparator::{Comparator, ComparisonScore, PaperFeatures};
use crate::context::{Channel, ContextFeatures, ContextTemplate, Event, Grid, Scores, SlotTemplate};
use crate::encoder::paper::PaperEncoder;
use crate::encoder::recorded::Gallery;
use std::sync::Arc;

/// The paper's score compares every window of a gallery with every window of a probe, so both are bounded.
const MAX_GALLERY_WINDOWS: usize = 200;
const MAX_PROBE_WINDOWS: usize = 10;
/// An SVM's training time is quadratic in its session count.
const MAX_SVM_SESSIONS: usize = 500;

/// One template for each member of a group.
pub(super) trait GroupTemplates {
    /// Adds a session to a member's context templates.
    fn update_context(&mut self, member: usize, events: &[Event]);

    /// The raw scores of a session of the member at index `typist` against each member.
    fn score_session(&self, typist: usize, events: &[Event], features: Option<&SessionFeatures>) -> Vec<Scores>;
}

/// Enrols each user of `group` on their first `session_count` sessions.
pub(super) fn enrol_group(
    study: &Study,
    method: Method,
    group: &[usize],
    session_count: usize,
) -> Box<dyn GroupTemplates> {
    let enrolments = group.iter().map(|&user| study.keystroke_features.iter_first_sessions(user, session_count));
    let mut templates: Box<dyn GroupTemplates> = match method {
        Method::ADAPTIVE => Box::new(AdaptiveTemplates {
            context_templates: vec![ContextTemplate::default(); group.len()],
            galleries: enrolments.map(|sessions| study.keystroke_features.create_gallery(sessions)).collect(),
            exclude_impostors: study.protocol.exclude_impostors,
        }),
        Method::PAPER => Box::new(PaperTemplates {
            grid: study.protocol.grid,
            templates: vec![SlotTemplate::default(); group.len()],
            encoder: study.keystroke_features.paper_encoder.clone(),
            keystroke_templates: enrolments
                .map(|sessions| {
                    study
                        .keystroke_features
                        .paper_encoder
                        .create_template(&[&select_windows(sessions, MAX_GALLERY_WINDOWS)])
                })
                .collect(),
        }),
        Method::Svm => Box::new(SvmModels::train(
            &enrolments
                .map(|sessions| subsample_evenly(sessions.flat_map(|features| &features.statistics), MAX_SVM_SESSIONS))
                .collect::<Vec<_>>(),
        )),
    };
    for (member, &user) in group.iter().enumerate() {
        study.dataset.users[user].sessions[..session_count]
            .iter()
            .for_each(|session| templates.update_context(member, &session.events));
    }
    templates
}

/// Up to `max_count` evenly spaced windows of `sessions`.
fn select_windows<'a>(sessions: impl Iterator<Item = &'a SessionFeatures>, max_count: usize) -> PaperFeatures {
    PaperFeatures { windows: subsample_evenly(sessions.flat_map(|session| &session.windows), max_count) }
}

/// Up to `max_count` evenly spaced `items`.
fn subsample_evenly<'a, T: Clone + 'a>(items: impl Iterator<Item = &'a T>, max_count: usize) -> Vec<T> {
    let all: Vec<_> = items.collect();
    sample_indices_evenly(all.len(), max_count).map(|index| all[index].clone()).collect()
}

pub(super) struct AdaptiveTemplates {
    pub context_templates: Vec<ContextTemplate>,
    pub galleries: Vec<Gallery>,
    pub exclude_impostors: bool,
}

impl GroupTemplates for AdaptiveTemplates {
    fn update_context(&mut self, member: usize, events: &[Event]) {
        self.context_templates[member].update(&ContextFeatures::from_events(events));
    }

    fn score_session(&self, typist: usize, events: &[Event], features: Option<&SessionFeatures>) -> Vec<Scores> {
        let mut scores = ContextTemplate::score_probe(
            &self.context_templates,
            &ContextFeatures::from_events(events),
            self.exclude_impostors.then_some(typist),
        );
        if let Some(SessionFeatures { probe, .. }) = features {
            for (scores, gallery) in scores.iter_mut().zip(&self.galleries) {
                scores[Channel::Keystroke] = gallery.score_probe(probe).map(|evidence| evidence.0);
            }
        }
        scores
    }
}

struct PaperTemplates {
    grid: Grid,
    templates: Vec<SlotTemplate>,
    encoder: Arc<PaperEncoder>,
    keystroke_templates: Vec<Option<PaperFeatures>>,
}

impl GroupTemplates for PaperTemplates {
    fn update_context(&mut self, member: usize, events: &[Event]) {
        self.templates[member].update(&self.grid.quantise_events(events));
    }

    fn score_session(&self, _: usize, events: &[Event], features: Option<&SessionFeatures>) -> Vec<Scores> {
        let quantised_events = self.grid.quantise_events(events);
        let probe = select_windows(features.into_iter(), MAX_PROBE_WINDOWS);
        let score_member = |(template, keystroke_template): (&SlotTemplate, &Option<_>)| {
            let mut scores = template.score_probe(&quantised_events);
            let distance = keystroke_template.as_ref().and_then(|template| self.encoder.compare(template, &probe));
            scores[Channel::Keystroke] = distance.map(ComparisonScore::to_similarity);
            scores
        };
        self.templates.iter().zip(&self.keystroke_templates).map(score_member).collect()
    }
}

struct SvmModels(Vec<Option<SvmBaseline>>);

impl SvmModels {
    /// Trains on each member's sessions, with an equal number of the other members' sessions as negatives.
    fn train(members: &[Vec<SessionStatistics>]) -> Self {
        let train_member = |(member, positives): (usize, &Vec<_>)| {
            let others = members.iter().enumerate().filter(|&(other, _)| other != member);
            SvmBaseline::train(positives, &subsample_evenly(others.flat_map(|(_, sessions)| sessions), positives.len()))
        };
        Self(members.iter().enumerate().map(train_member).collect())
    }
}

impl GroupTemplates for SvmModels {
    /// The baseline has no context channels.
    fn update_context(&mut self, _: usize, _: &[Event]) {}

    fn score_session(&self, _: usize, _: &[Event], features: Option<&SessionFeatures>) -> Vec<Scores> {
        let statistics = features.and_then(|features| features.statistics.as_ref());
        let score_member = |model: &Option<SvmBaseline>| {
            let mut scores = Scores::default();
            scores[Channel::Keystroke] =
                model.as_ref().zip(statistics).map(|(model, session)| model.score_probe(session));
            scores
        };
        self.0.iter().map(score_member).collect()
    }
}
