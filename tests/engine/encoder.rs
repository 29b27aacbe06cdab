//! The shipped encoders, on simulated typists.

pub mod quality_gate;

use keyprint::Millis;
use keyprint::comparator::{Method, Scorer};
use keyprint::dataset::simulate::{Population, Typist};
use keyprint::encoder::paper::{PaperEncoder, compute_mean_distance};
use keyprint::encoder::recorded::{Gallery, Probe};
use keyprint::encoder::{Encoder, MIN_KEYS};
use keyprint::evaluation::split::SplitRule;
use keyprint::evaluation::verification::run_trials;
use keyprint::keystroke::{InputKind, Key, Stroke};
use keyprint::metrics::Trials;
use keyprint::training::{Corpus, TrainError, Trainer, TrainingTypist};
use rand::{Rng, SeedableRng};

fn simulate_strokes(typist: u64, keys: usize, session: u64) -> Vec<Stroke> {
    Typist::new(typist).type_keys(keys, session)
}

fn simulate_trials(scorer: &Scorer, probe_keys: usize, transform: impl Fn(&mut Stroke)) -> Trials {
    let users = Population { likeness: 0.0, ..Population::with_typing_in_all_sessions(40, 1, 900, 3) }.generate().users;
    let rule = SplitRule::FirstAndLastKeys { gallery_keys: 250, probe_keys, min_keys: 0 };
    let splits: Vec<_> =
        users.iter().map(|user| rule.split_user(user).unwrap().transform_strokes(&transform)).collect();
    Trials::pooled(&run_trials(scorer, &splits).unwrap()).unwrap()
}

#[test]
fn adaptive_eer_is_below_paper_eer_which_is_below_chance() {
    let adaptive = simulate_trials(&Scorer::shipped(Method::Adaptive).unwrap(), 50, |_| ());
    let paper = simulate_trials(&Scorer::shipped(Method::Paper).unwrap(), 50, |_| ());
    let [adaptive, paper] = [adaptive, paper].map(|trials| trials.eer().rate);
    assert!(adaptive < 0.1 && adaptive < paper && paper < 0.35, "{adaptive} and {paper}");
}

#[test]
fn short_or_release_free_probes_raise_cllr_but_keep_it_below_one() {
    let scorer = Scorer::shipped(Method::Adaptive).unwrap();
    let long = simulate_trials(&scorer, 100, |_| ()).cllr();
    for degraded in
        [simulate_trials(&scorer, 10, |_| ()), simulate_trials(&scorer, 100, |stroke| stroke.release = None)]
    {
        assert!(long < degraded.cllr() && degraded.cllr() < 1.0, "{long} score_member {}", degraded.cllr());
    }
}

#[test]
fn embedding_is_independent_of_batch_composition() {
    let encoder = Encoder::shipped().unwrap();
    let lengths = [50, MIN_KEYS - 1, 50, MIN_KEYS, 0, 64, 65, 333, 50];
    let samples: Vec<_> = (0..).zip(lengths).map(|(typist, keys)| simulate_strokes(typist, keys, 0)).collect();
    let batched =
        encoder.embed_all(&samples.iter().map(Vec::as_slice).collect::<Vec<_>>(), InputKind::Physical).unwrap();
    for (sample, batched) in samples.iter().zip(batched) {
        assert_eq!(
            batched.as_ref().map(|embedding| embedding.keys as usize),
            Some(sample.len()).filter(|&keys| keys >= MIN_KEYS)
        );
        assert_eq!(batched, encoder.embed(sample, InputKind::Physical).unwrap());
    }
}

#[test]
fn embedding_ignores_modifiers_time_origin_and_soft_keyboard_holds() {
    let encoder = Encoder::shipped().unwrap();
    let round_time = |time: Millis| Millis(time.0.round());
    let plain: Vec<_> = simulate_strokes(1, 50, 0)
        .iter()
        .map(|stroke| Stroke::new(stroke.key, round_time(stroke.press), stroke.release.map(round_time)))
        .collect();
    let shift_time = |time: Millis| time + Millis(1.7e12);
    let shifted = plain.iter().flat_map(|stroke| {
        [
            Stroke::new(stroke.key, shift_time(stroke.press), stroke.release.map(shift_time)),
            Stroke::new(Key::SHIFT, shift_time(stroke.press), None),
        ]
    });
    let embed = |strokes: &[Stroke], kind| encoder.embed(strokes, kind).unwrap().unwrap();
    assert_eq!(embed(&plain, InputKind::Physical), embed(&shifted.collect::<Vec<_>>(), InputKind::Physical));
    let unreleased: Vec<_> = plain.iter().map(|stroke| Stroke { release: None, ..*stroke }).collect();
    assert_eq!(embed(&plain, InputKind::Soft), embed(&unreleased, InputKind::Soft));
}

#[test]
fn extreme_and_non_finite_times_give_finite_embeddings() {
    let (encoder, paper) = (Encoder::shipped().unwrap(), PaperEncoder::shipped().unwrap());
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    for _ in 0..200 {
        let mut time = || Millis([0.0, -1.0, 90.0, 1e300, -1e300, f64::INFINITY, f64::NAN][rng.random_range(0..7)]);
        let strokes: Vec<_> = (0..20).map(|_| Stroke::new(Key::SPACE, time(), Some(time()))).collect();
        let values = encoder.embed(&strokes, InputKind::Physical).unwrap().unwrap().values;
        assert!(values.iter().chain(&paper.embed(&strokes).unwrap()[0].values).all(|value| value.is_finite()));
    }
}

#[test]
fn probe_of_another_keyboard_kind_has_no_evidence() {
    let encoder = Encoder::shipped().unwrap();
    let gallery = Gallery::enrol(&encoder, &[&simulate_strokes(1, 250, 0)]).unwrap();
    let physical = simulate_strokes(1, 50, 1);
    let soft: Vec<_> = physical.iter().map(|stroke| Stroke { release: None, ..*stroke }).collect();
    let probes = Probe::all(&encoder, &[&soft, &physical]).unwrap();
    let has_evidence: Vec<_> = probes.iter().map(|probe| gallery.evidence(probe.as_ref().unwrap()).is_some()).collect();
    assert_eq!(has_evidence, [false, true]);
}

#[test]
fn evidence_against_a_non_prose_gallery_is_negative() {
    let encoder = Encoder::shipped().unwrap();
    for text in ["0123456789", "j", "trombones "] {
        let simulate_text = |typist, keys, session| -> Vec<_> {
            let strokes = simulate_strokes(typist, keys, session).into_iter().zip(text.chars().cycle());
            strokes.map(|(stroke, letter)| Stroke { key: Key::from_char(letter), ..stroke }).collect()
        };
        let gallery = Gallery::enrol(&encoder, &[&simulate_text(1, 250, 0)]).unwrap();
        let probes = Probe::all(&encoder, &[&simulate_text(1, 50, 1), &simulate_text(2, 50, 1)]).unwrap();
        assert!(probes.iter().all(|probe| gallery.evidence(probe.as_ref().unwrap()).unwrap().0 < 0.0), "{text}");
    }
}

#[test]
fn paper_encoder_concatenates_sessions_and_ignores_untrained_pressure() {
    let paper = PaperEncoder::shipped().unwrap();
    let strokes = simulate_strokes(1, 45, 0);
    assert_eq!(paper.embed_sessions(&strokes.chunks(15).collect::<Vec<_>>()).unwrap().len(), 2);
    assert_eq!(compute_mean_distance(&paper.embed(&strokes).unwrap(), &paper.embed(&strokes[..19]).unwrap()), None);
    let pressed: Vec<_> = strokes.iter().map(|stroke| Stroke { pressure: Some(0.7), ..*stroke }).collect();
    assert_eq!(paper.embed(&pressed).unwrap(), paper.embed(&strokes).unwrap());
}

#[test]
fn shipped_cohort_has_positive_genuine_and_negative_impostor_evidence() {
    let encoder = Encoder::shipped().unwrap();
    for kind in [InputKind::Physical, InputKind::Soft] {
        let cohort = encoder.cohort(kind).unwrap();
        let compute_mean_evidence = |offset: usize| {
            let score_member = |member: usize| {
                let probe = &cohort[(member + offset) % cohort.len()][0];
                encoder.template(&cohort[member][1..], kind).unwrap().evidence(probe).0
            };
            (0..cohort.len()).map(score_member).sum::<f64>() / cohort.len() as f64
        };
        assert!(cohort.len() >= 100 && compute_mean_evidence(0) > 1.0 && compute_mean_evidence(1) < -1.0);
    }
}

#[test]
fn truncated_or_mismatched_model_file_fails_with_its_cause() {
    let bytes = include_bytes!("../../models/default.safetensors");
    let get_error_message = |bytes: &[u8]| Encoder::from_bytes(bytes).err().unwrap().to_string();
    assert!(get_error_message(&bytes[..bytes.len() - 1]).contains("invalid model file"));
    assert!(get_error_message(include_bytes!("../../models/paper.safetensors")).contains("project.timings"));
}

fn simulate_typists(typists: std::ops::Range<u64>) -> Vec<TrainingTypist> {
    typists.map(|typist| TrainingTypist::new(&[&simulate_strokes(typist, 700, 0)])).collect()
}

#[test]
fn training_reduces_the_loss_and_a_resumed_run_gives_identical_weights() {
    let corpus = Corpus { training: &simulate_typists(0..100), held_out: &simulate_typists(100..104) };
    for method in Method::ALL {
        let mut uninterrupted = Trainer::new(method, corpus, 1, 12).unwrap();
        let mut losses: Vec<_> = (0..10).map(|_| uninterrupted.run_step().unwrap().unwrap()).collect();
        let checkpoint = uninterrupted.save_checkpoint().unwrap();
        let mut resumed = Trainer::new(method, corpus, 1, 12).unwrap().load_checkpoint(&checkpoint).unwrap();
        while let Some(loss) = uninterrupted.run_step().unwrap() {
            assert_eq!(resumed.run_step().unwrap(), Some(loss));
            losses.push(loss);
        }
        assert_eq!(resumed.save_checkpoint().unwrap(), uninterrupted.save_checkpoint().unwrap());
        assert!(losses[8..].iter().sum::<f32>() < losses[..4].iter().sum::<f32>(), "{losses:?}");
        assert!(matches!(
            Trainer::new(method, corpus, 2, 12).unwrap().load_checkpoint(&checkpoint),
            Err(TrainError::CheckpointMismatch { .. })
        ));
    }
}
