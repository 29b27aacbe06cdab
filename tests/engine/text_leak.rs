//! The text leak test, on stored values whose leak is known.

use keyprint::dataset::simulate::Typist;
use keyprint::evaluation::text_leak::{StoredVector, TextLeak, measure_text_leak};
use keyprint::keystroke::{Key, Stroke};
use rand::{Rng, SeedableRng};

fn attack_values(typist_count: u64, mut encode: impl FnMut(&[Stroke]) -> Vec<f32>) -> Result<TextLeak, String> {
    let texts: Vec<_> = (0..typist_count).map(|typist| Typist::new(typist).type_keys(500, 0)).collect();
    let typists: Vec<Vec<_>> = texts
        .iter()
        .map(|text| text.chunks(50).take(10).map(|strokes| StoredVector { strokes, values: encode(strokes) }).collect())
        .collect();
    measure_text_leak(&typists, 5).map_err(|error| error.to_string())
}

fn count_letters(strokes: &[Stroke]) -> Vec<f32> {
    let count_letter = |letter| strokes.iter().filter(|stroke| stroke.key == Key::from_char(letter)).count() as f32;
    ('a'..='z').map(count_letter).collect()
}

#[test]
fn letter_counts_identify_the_text() {
    let TextLeak { ridge, mlp } = attack_values(100, count_letters).unwrap();
    assert!([ridge, mlp].iter().all(|rates| rates.single > 0.7 && rates.grouped > 0.95), "{ridge:?}, {mlp:?}");
}

#[test]
fn random_values_identify_the_text_about_as_often_as_guessing() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let TextLeak { ridge, mlp } = attack_values(200, |_| (0..16).map(|_| rng.random()).collect()).unwrap();
    assert!([ridge, mlp].iter().all(|rates| (0.03..0.09).contains(&rates.single)), "{ridge:?}, {mlp:?}");
}

#[test]
fn too_few_test_typists_fail_with_the_required_count() {
    let message = attack_values(30, count_letters).unwrap_err();
    assert!(message.contains("needs 20 test typists, found 9"), "{message}");
}
