//! Real scores for the lessons, from the shipped cohort of held-out typists.

use crate::plot::{Axis, Chart, Tone};
use keyprint::comparator::{AdaptiveFeatures, Comparator};
use keyprint::keystroke::InputKind;
use keyprint::metrics::{Trials, UserScores};
use keyprint_sdk::load_shipped_encoder;
use std::cell::RefCell;
use std::error::Error;
use std::rc::Rc;

/// The span of the score axis. Nearly all scores lie within it.
pub const SCORES: (f64, f64) = (-14.0, 10.0);

pub struct Cohort {
    /// Each typist's own scores, and everyone else's against that typist.
    pub typists: Vec<UserScores>,
    pub trials: Trials,
}

impl Cohort {
    /// Scores the cohort on the first call.
    pub fn shared() -> Result<Rc<Self>, Box<dyn Error>> {
        thread_local!(static COHORT: RefCell<Option<Rc<Cohort>>> = const { RefCell::new(None) });
        COHORT.with_borrow_mut(|cohort| match cohort {
            Some(cohort) => Ok(cohort.clone()),
            None => Ok(cohort.insert(Rc::new(Self::score()?)).clone()),
        })
    }

    /// Each sample in turn is the probe, and its typist's other samples are the gallery.
    fn score() -> Result<Self, Box<dyn Error>> {
        let encoder = load_shipped_encoder()?;
        let kind = InputKind::Physical;
        let members: Vec<Vec<_>> = encoder
            .cohort(kind)?
            .into_iter()
            .map(|embeddings| embeddings.into_iter().map(|embedding| AdaptiveFeatures { embedding, kind }).collect())
            .collect();
        let score_member = |(owner, samples): (usize, &Vec<AdaptiveFeatures>)| {
            let mut scores = UserScores::default();
            for probe in 0..samples.len() {
                let gallery: Vec<_> = samples[..probe].iter().chain(&samples[probe + 1..]).collect();
                let Some(template) = encoder.create_template(&gallery) else { continue };
                for (typist, probes) in members.iter().enumerate() {
                    let side = if typist == owner { &mut scores.genuine } else { &mut scores.impostor };
                    side.extend(probes.get(probe).and_then(|sample| Some(encoder.compare(&template, sample)?.0)));
                }
            }
            scores
        };
        let typists: Vec<_> = members.iter().enumerate().map(score_member).collect();
        Ok(Self { trials: Trials::pooled(&typists)?, typists })
    }

    /// Everyone's genuine and impostor scores.
    pub fn histograms(&self) -> Chart {
        let sets =
            [("Impostor", Tone::Impostor, self.trials.impostor()), ("Genuine", Tone::Genuine, self.trials.genuine())];
        Chart::histograms(score_axis(), &sets)
    }

    /// Where the scores come from, and how many there are.
    pub fn provenance(&self) -> String {
        let (typists, genuine, impostor) =
            (self.typists.len(), self.trials.genuine().len(), self.trials.impostor().len());
        format!(
            "{typists} real typists from the KLiCKe corpus: {genuine} genuine and {impostor} impostor trials of 50 keys."
        )
    }
}

pub fn score_axis() -> Axis {
    Axis::linear("Score (log-likelihood ratio)").range(SCORES.0, SCORES.1)
}
