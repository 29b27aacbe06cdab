//! Data augmentation: synthetic typists, sessions, devices and texts, derived from recorded typing.

use crate::Millis;
use crate::keystroke::{Key, Stroke};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_distr::StandardNormal;

/// A press latency above this counts as a pause.
const PAUSE_THRESHOLD_MS: f64 = 400.0;

fn sample_normal(rng: &mut impl Rng, standard_deviation: f64) -> f64 {
    standard_deviation * rng.sample::<f64, _>(StandardNormal)
}

/// A multiplicative change to a typist's latencies. Each `log_*` field is the natural logarithm of a factor.
#[derive(Clone)]
pub struct TimingTransform {
    log_press: f64,
    log_hold: f64,
    /// Fraction by which a pause's log duration above [`PAUSE_THRESHOLD_MS`] is reduced. Transcription has shorter
    /// pauses than composition.
    pause_compression: f64,
    log_hold_by_key: [f64; Key::TYPING_KEYS],
    /// Indexed by the key, then by the previous key.
    log_press_by_key: [[f64; Key::TYPING_KEYS]; 2],
}

impl Default for TimingTransform {
    /// The identity transform.
    fn default() -> Self {
        let zeros = [0.0; Key::TYPING_KEYS];
        Self {
            log_press: 0.0,
            log_hold: 0.0,
            pause_compression: 0.0,
            log_hold_by_key: zeros,
            log_press_by_key: [zeros; 2],
        }
    }
}

impl TimingTransform {
    /// Adds Gaussian noise with the given standard deviations to the global log factors.
    pub fn with_global_noise(&self, rng: &mut impl Rng, press_deviation: f64, hold_deviation: f64) -> Self {
        Self {
            log_press: self.log_press + sample_normal(rng, press_deviation),
            log_hold: self.log_hold + sample_normal(rng, hold_deviation),
            ..self.clone()
        }
    }

    /// Adds Gaussian noise with `standard_deviation` to every per-key log factor.
    pub fn with_per_key_noise(mut self, rng: &mut impl Rng, standard_deviation: f64) -> Self {
        for log_factor in self.log_press_by_key.iter_mut().chain([&mut self.log_hold_by_key]).flatten() {
            *log_factor += sample_normal(rng, standard_deviation);
        }
        self
    }

    /// Adds the variation between sessions of one typist.
    pub fn with_session_noise(&self, rng: &mut impl Rng) -> Self {
        let pause_compression = if rng.random_bool(0.5) { rng.random_range(0.0..0.8) } else { 0.0 };
        Self { pause_compression, ..self.with_global_noise(rng, 0.05, 0.03) }
    }

    /// Transforms `strokes`, which must be non-empty and have no modifiers. The result starts at time zero.
    pub fn transform_strokes(&self, strokes: &[Stroke]) -> Vec<Stroke> {
        let (mut time_ms, mut previous) = (0.0, strokes[0]);
        let transform_stroke = |&stroke: &Stroke| {
            let (key_index, previous_index) = (stroke.key.index(), previous.key.index());
            let mut latency_ms = (stroke.press - previous.press).0.max(0.0);
            if latency_ms > PAUSE_THRESHOLD_MS {
                latency_ms = PAUSE_THRESHOLD_MS * (latency_ms / PAUSE_THRESHOLD_MS).powf(1.0 - self.pause_compression);
            }
            let [by_key, by_previous_key] = &self.log_press_by_key;
            time_ms += latency_ms * (self.log_press + by_key[key_index] + by_previous_key[previous_index]).exp();
            previous = stroke;
            let hold_factor = (self.log_hold + self.log_hold_by_key[key_index]).exp();
            let release = stroke.hold().map(|hold| Millis(time_ms + hold.0 * hold_factor));
            Stroke { press: Millis(time_ms), release, ..stroke }
        };
        strokes.iter().map(transform_stroke).collect()
    }
}

/// The distortion that a computer adds to the timestamps of key events. A value of zero disables that effect.
#[derive(Clone, Copy)]
pub struct DeviceModel {
    clock_resolution_ms: f64,
    /// Upper bound of a uniform delay of each event.
    max_jitter_ms: f64,
    /// Processing time of each event, during which later events are queued.
    service_time_ms: f64,
    /// Probability, for each event, of a stall after which the queued events arrive in a burst.
    stall_probability: f64,
}

impl DeviceModel {
    /// Samples a device's parameters.
    pub fn sample(rng: &mut impl Rng) -> Self {
        let mut sample_or_zero =
            |probability, range| if rng.random_bool(probability) { rng.random_range(range) } else { 0.0 };
        let max_jitter_ms = sample_or_zero(0.3, 0.0..8.0);
        let service_time_ms = sample_or_zero(0.15, 5.0..45.0);
        let stall_probability = sample_or_zero(0.05, 0.0..0.05);
        let resolutions_ms: &[f64] = if service_time_ms > 0.0 {
            &[0.0, 15.625, 15.625]
        } else {
            &[0.0, 0.0, 0.0, 0.0, 8.0, 8.0, 15.625, 16.667]
        };
        let clock_resolution_ms = *resolutions_ms.choose(rng).expect("`resolutions_ms` is not empty");
        Self { clock_resolution_ms, max_jitter_ms, service_time_ms, stall_probability }
    }

    /// Replaces the timestamps of `strokes` with those that this device would report.
    pub fn distort_timestamps(self, strokes: &mut [Stroke], rng: &mut impl Rng) {
        let mut timestamps: Vec<&mut Millis> = Vec::with_capacity(2 * strokes.len());
        for stroke in strokes {
            timestamps.push(&mut stroke.press);
            timestamps.extend(&mut stroke.release);
        }
        timestamps.sort_by(|left, right| left.0.total_cmp(&right.0));
        let (mut busy_until_ms, mut service_time_ms, clock_phase) = (0.0f64, 0.0, rng.random::<f64>());
        let resolution_ms = self.clock_resolution_ms;
        for (index, timestamp) in timestamps.into_iter().enumerate() {
            // A slow device has intervals of high load, with a much longer service time.
            if self.service_time_ms > 0.0 && (index == 0 || rng.random_bool(0.01)) {
                let is_overloaded = rng.random_bool(0.2);
                service_time_ms =
                    if is_overloaded { rng.random_range(self.service_time_ms..140.0) } else { self.service_time_ms };
            }
            busy_until_ms = busy_until_ms.max(timestamp.0 + self.max_jitter_ms * rng.random::<f64>());
            timestamp.0 = if resolution_ms > 0.0 {
                (busy_until_ms / resolution_ms + clock_phase).floor() * resolution_ms
            } else {
                busy_until_ms
            };
            busy_until_ms += service_time_ms * rng.random_range(0.8..1.2);
            if rng.random_bool(self.stall_probability) {
                busy_until_ms += rng.random_range(60.0..350.0);
            }
        }
    }
}

/// Applies a random permutation to the letter keys, which simulates the digraph statistics of an unseen language.
pub fn permute_letters(strokes: &mut [Stroke], rng: &mut impl Rng) {
    let mut letters: Vec<Key> = ('a'..='z').map(Key::from_char).collect();
    letters.shuffle(rng);
    for stroke in strokes.iter_mut().filter(|stroke| stroke.key.is_letter()) {
        stroke.key = letters[stroke.key.index() - Key::from_char('a').index()];
    }
}

/// Replaces every key with a random one from a non-prose alphabet: digits, symbols, or one to three arbitrary keys.
pub fn replace_with_non_prose(strokes: &mut [Stroke], rng: &mut impl Rng) {
    let alphabet: Vec<Key> = match rng.random_range(0..4) {
        0 => "0123456789 .".chars().map(Key::from_char).collect(),
        1 => "0123456789 .,';/-=[]\\`\n\t".chars().map(Key::from_char).collect(),
        _ => (0..rng.random_range(1..4)).map(|_| Key::from_char(rng.random_range(' '..='z'))).collect(),
    };
    for stroke in strokes {
        stroke.key = *alphabet.choose(rng).expect("`alphabet` is not empty");
    }
}
