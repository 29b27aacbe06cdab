//! An authenticator with simulated typists in front of it.

use keyprint::Millis;
use keyprint::dataset::simulate::Typist;
use keyprint::encoder::{Embedding, Encoder, GALLERY_KEYS, SAMPLE_KEYS};
use keyprint::keystroke::{InputKind, Stroke};
use keyprint::profile::Profile;
use keyprint::trust::{Authenticator, Reason, State, Strictness, Update};
use std::sync::{Arc, LazyLock};

pub const SECOND: f64 = 1000.0;
pub const MINUTE: f64 = 60.0 * SECOND;

pub static ENCODER: LazyLock<Arc<Encoder>> = LazyLock::new(|| Encoder::shipped().unwrap().into());

/// The mean score of a sample of the median KLiCKe dev owner's, and of an average impostor's.
const TYPICAL_OWNER_SCORE: f64 = 5.0;
const TYPICAL_IMPOSTOR_SCORE: f64 = -6.0;

/// The seeds of an owner and an impostor who score as typical real ones do. Simulated typists resemble each other more
/// than real ones, so these are the nearest of 100 each.
static TYPICAL_SEEDS: LazyLock<[u64; 2]> = LazyLock::new(|| {
    let compute_mean_score = |owner, typist| {
        let gallery = embed_samples(&Typist::new(owner).type_keys(GALLERY_KEYS, 0));
        let template = ENCODER.template(&gallery, InputKind::Physical).unwrap();
        let probes = embed_samples(&Typist::new(typist).type_keys(500, 1));
        probes.iter().map(|probe| template.evidence(probe).0).sum::<f64>() / probes.len() as f64
    };
    let compute_deviation = |score: f64, expected: f64| (1000.0 * (score - expected).abs()) as i64;
    let owner =
        (0..100).min_by_key(|&seed| compute_deviation(compute_mean_score(seed, seed), TYPICAL_OWNER_SCORE)).unwrap();
    let impostor =
        (100..200).min_by_key(|&seed| compute_deviation(compute_mean_score(owner, seed), TYPICAL_IMPOSTOR_SCORE));
    [owner, impostor.unwrap()]
});

pub fn simulate_owner(key_count: usize, session: u64) -> Vec<Stroke> {
    Typist::new(TYPICAL_SEEDS[0]).type_keys(key_count, session)
}

pub fn simulate_impostor(key_count: usize, session: u64) -> Vec<Stroke> {
    Typist::new(TYPICAL_SEEDS[1]).type_keys(key_count, session)
}

pub fn embed_samples(strokes: &[Stroke]) -> Vec<Embedding> {
    strokes.chunks(SAMPLE_KEYS).map(|sample| ENCODER.embed(sample, InputKind::Physical).unwrap().unwrap()).collect()
}

/// Applies `transform` to every press and release time.
pub fn transform_times(strokes: &[Stroke], mut transform: impl FnMut(f64) -> f64) -> Vec<Stroke> {
    let mut transform = |time: Millis| Millis(transform(time.0));
    let transform_stroke = |stroke: &Stroke| Stroke {
        press: transform(stroke.press),
        release: stroke.release.map(&mut transform),
        ..*stroke
    };
    strokes.iter().map(transform_stroke).collect()
}

/// Gives every stroke a hold of 2 ms, as a soft keyboard does.
pub fn shorten_holds(strokes: Vec<Stroke>) -> Vec<Stroke> {
    strokes.into_iter().map(|stroke| Stroke { release: Some(stroke.press + Millis(2.0)), ..stroke }).collect()
}

/// Returns the number of keys up to the first `expected` state, or `usize::MAX` if there is none.
pub fn count_keys_until(states: &[State], expected: State) -> usize {
    states.iter().position(|&state| state == expected).map_or(usize::MAX, |index| index + 1)
}

#[derive(Clone)]
pub struct AuthenticatorFixture {
    pub authenticator: Authenticator,
    pub updates: Vec<Update>,
    now: f64,
}

impl AuthenticatorFixture {
    pub fn new(profile: Profile) -> Self {
        Self::from_authenticator(Authenticator::new(ENCODER.clone(), profile, Strictness::default()))
    }

    pub fn from_authenticator(authenticator: Authenticator) -> Self {
        Self { authenticator, updates: Vec::new(), now: 0.0 }
    }

    pub fn new_enrolling() -> Self {
        let mut fixture = Self::new(Profile::default());
        fixture.authenticator.enrol();
        fixture
    }

    pub fn new_enrolled() -> Self {
        let mut fixture = Self::new_enrolling();
        fixture.type_keys(&simulate_owner(GALLERY_KEYS, 0));
        assert_eq!(fixture.get_state(), State::Undecided);
        fixture
    }

    pub fn new_matched() -> Self {
        let mut fixture = Self::new_enrolled();
        fixture.type_keys(&simulate_owner(200, 1));
        assert_eq!(fixture.get_state(), State::Match);
        fixture
    }

    pub fn new_mismatched() -> Self {
        let mut fixture = Self::new_matched();
        fixture.type_keys(&simulate_impostor(150, 1));
        assert_eq!(fixture.get_state(), State::Mismatch);
        fixture
    }

    /// Returns a fixture on the stored profile, with no session.
    pub fn open_new_session(&self) -> Self {
        let profile = self.authenticator.profile();
        let has_samples = !profile.galleries().is_empty();
        Self::new(if has_samples { Profile::open(&profile.to_bytes(), &ENCODER).unwrap() } else { Profile::default() })
    }

    /// Loads a new page, with the profile and the session serialised as the SDK stores them.
    pub fn navigate(&mut self) {
        let snapshot = self.authenticator.create_snapshot().map(|snapshot| postcard::to_allocvec(&snapshot).unwrap());
        self.authenticator = self.open_new_session().authenticator;
        if let Some(bytes) = snapshot {
            self.authenticator.restore_snapshot(postcard::from_bytes(&bytes).unwrap(), Millis(SECOND));
        }
    }

    /// Lets `duration` milliseconds pass on the clock of the key events and on the host's.
    pub fn wait(&mut self, duration: f64) {
        self.now += duration;
        self.authenticator.advance_time(Millis(duration));
    }

    /// Types `strokes` a second after the last key, and returns the state after each.
    pub fn type_keys(&mut self, strokes: &[Stroke]) -> Vec<State> {
        let offset = self.now + SECOND - strokes[0].press.0;
        let push_stroke = |stroke: Stroke| {
            self.now = stroke.press.0;
            self.updates.extend(self.authenticator.push(stroke));
            self.get_state()
        };
        transform_times(strokes, |time| time + offset).into_iter().map(push_stroke).collect()
    }

    /// Types `strokes` at `keys_per_page`, with `enrol()` on each page, and returns the state after each.
    pub fn type_across_pages(&mut self, strokes: &[Stroke], keys_per_page: usize) -> Vec<State> {
        let type_page = |page: &[Stroke]| {
            self.navigate();
            self.authenticator.enrol();
            self.type_keys(page)
        };
        strokes.chunks(keys_per_page).flat_map(type_page).collect()
    }

    pub fn get_state(&self) -> State {
        self.authenticator.assessment().state
    }

    pub fn has_reason(&self, reason: Reason) -> bool {
        self.authenticator.assessment().reasons.contains(&reason)
    }

    pub fn get_gallery(&self) -> Vec<Embedding> {
        self.authenticator.get_gallery_embeddings(InputKind::Physical)
    }

    /// Returns the mean score of the samples of `strokes`, and changes nothing.
    pub fn compute_mean_score(&self, strokes: &[Stroke]) -> f64 {
        let samples = embed_samples(strokes);
        let score = |sample| self.authenticator.score_embedding(sample, InputKind::Physical).unwrap().0;
        samples.iter().map(score).sum::<f64>() / samples.len() as f64
    }
}
