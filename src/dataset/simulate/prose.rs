//! Random text with the letter and digraph frequencies of English, and with typos that are corrected.

use crate::keystroke::Key;
use rand::Rng;
use std::sync::LazyLock;

/// In approximate order of descending frequency.
const WORDS: &str = "the and to of a in that is it for you with they be are not as have on this but can we or people \
    was what when their more if because from one all about would there will do so an how think other some time at by \
    make just like then which them good way life many also world things know only even being new work very could \
    first most into our get should than want always these out who each before different still every someone school \
    idea around never after often water night garden winter bridge market letter window river morning question \
    problem answer change believe learn friend family example reason important small large quick quiet bright heavy \
    simple follow carry build write read speak listen travel remember explain decide begin finish house street city \
    paper music story number point place group young better enough together perhaps usually already between through \
    without against during under while size extra join major zero box enjoy equal kitchen yellow valley journey";

/// Probabilities that a comma and a full stop follow a word.
const COMMA_PROBABILITY: f64 = 0.04;
const FULL_STOP_PROBABILITY: f64 = 0.05;
/// Probability that a key is preceded by a typo, which Backspace then deletes.
const TYPO_PROBABILITY: f64 = 0.03;

/// An infinite sequence of keys.
pub(crate) fn generate_keys(mut rng: impl Rng) -> impl Iterator<Item = Key> {
    static WORD_LIST: LazyLock<Vec<&str>> = LazyLock::new(|| WORDS.split(' ').collect());
    let generate_word = move || {
        // Zipf's law, with its head flattened: the logarithm of (rank + 3) is uniform.
        let rank = 3.0 * (1.0 + WORD_LIST.len() as f64 / 3.0).powf(rng.random()) - 3.0;
        let separator = match rng.random::<f64>() {
            ..COMMA_PROBABILITY => ", ",
            draw if draw < COMMA_PROBABILITY + FULL_STOP_PROBABILITY => ". ",
            _ => " ",
        };
        let mut keys = Vec::new();
        for character in WORD_LIST[(rank as usize).min(WORD_LIST.len() - 1)].chars().chain(separator.chars()) {
            if rng.random_bool(TYPO_PROBABILITY) {
                let typo = WORD_LIST[rng.random_range(0..WORD_LIST.len())].chars().take(rng.random_range(1..=3));
                keys.extend(typo.clone().map(Key::from_char).chain(typo.map(|_| Key::BACKSPACE)));
            }
            keys.push(Key::from_char(character));
        }
        keys
    };
    std::iter::repeat_with(generate_word).flatten()
}
