//! Sentences to copy, with the visitor's place in them marked.

use super::{El, el};

const SENTENCES: &str = include_str!("sentences.txt");

/// Makes a prompt that follows what is typed in `text_box`. It counts words, so a slip never stops it.
///
/// After setting the text, fire `set` on the box. A made-up `input` event would read as a script typing.
pub fn prompt(text_box: &El) -> El {
    let [done, word, rest, next] = [el("span.done"), el("mark"), el("span"), el("span.next")];
    let prompt = el("p.prompt").children([&done, &word, &rest, &next].map(El::clone));
    let sentences: Vec<Vec<&str>> = SENTENCES.lines().map(|line| line.split_inclusive(' ').collect()).collect();
    let text = text_box.clone();
    let follow = move || {
        let (sentence, place) = place(&sentences, &text.value());
        let words = &sentences[sentence];
        done.text(&words[..place].concat());
        word.text(words[place].trim_end());
        rest.text(&format!(" {} ", words[place + 1..].concat()));
        next.text(&sentences[(sentence + 1) % sentences.len()].concat());
    };
    follow();
    let follow_too = follow.clone();
    text_box.on("input", move |_| follow()).on("set", move |_| follow_too());
    prompt
}

/// The sentence and the word that come after `typed`. The sentences repeat.
fn place(sentences: &[Vec<&str>], typed: &str) -> (usize, usize) {
    let finished = typed.trim_end_matches(|letter: char| !letter.is_whitespace()).split_whitespace().count();
    let places = || sentences.iter().enumerate().flat_map(|(i, words)| (0..words.len()).map(move |word| (i, word)));
    places().nth(finished % places().count()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::place;

    #[test]
    fn the_place_moves_on_with_each_finished_word_however_it_is_spelt_and_then_starts_again() {
        let sentences = [vec!["One ", "two."], vec!["Three."]];
        let places = ["", "On", "Onw ", "One  two", "One two.\n", "a b c "].map(|typed| place(&sentences, typed));
        assert_eq!(places, [(0, 0), (0, 0), (0, 1), (0, 1), (1, 0), (0, 0)]);
    }
}
