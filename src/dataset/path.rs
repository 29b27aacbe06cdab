//! Path components, and the normalisation and ordering of names.

use std::cmp::Ordering;

/// The file name, then the directory names from the innermost to the outermost.
pub(super) fn split_components(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\']).filter(|component| !component.is_empty())
}

/// The file name without its extension.
pub(super) fn get_stem(path: &str) -> &str {
    let file_name = split_components(path).next().unwrap_or(path);
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}

/// The extension in lower case, or an empty string.
pub(super) fn get_extension(path: &str) -> String {
    let file_name = split_components(path).next().unwrap_or(path);
    file_name.rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

/// Whether the file or directory `name` is a dotfile or macOS metadata, which imports ignore.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && !matches!(name, "." | "..") || name == "__MACOSX"
}

/// The letters and digits of `name` in lower case, so that `Press (ms)` equals `press_ms`.
pub(super) fn normalise_name(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// Whether `keyword` equals `name` or one of its words, as `down` does in `KeyDown`, `key_down` and `key down (s)`.
pub(super) fn contains_word(name: &str, keyword: &str) -> bool {
    let characters: Vec<_> = name.chars().collect();
    let mut words = characters.chunk_by(|previous, next| {
        let is_camel_case_boundary = previous.is_lowercase() && next.is_uppercase();
        previous.is_alphabetic() && next.is_alphabetic() && !is_camel_case_boundary
    });
    let is_keyword = |word: &[char]| word.iter().flat_map(|character| character.to_lowercase()).eq(keyword.chars());
    normalise_name(name).eq(keyword.chars()) || words.any(is_keyword)
}

/// Whether the column `name` denotes a latency between keys, as `DD.a.b` and `flight_time` do.
pub(super) fn is_latency_name(name: &str) -> bool {
    let is_date_format = contains_word(name, "mm");
    !is_date_format && ["dd", "ud", "du", "uu", "flight", "latency"].iter().any(|keyword| contains_word(name, keyword))
}

/// Compares in natural order: digit sequences by their value, so that `u2` sorts before `u10`.
pub(super) fn compare_naturally(left: &str, right: &str) -> Ordering {
    /// A `(digit count, bytes)` key for each number without its leading zeros, and for each other byte.
    fn to_sort_keys(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
        text.as_bytes().chunk_by(|previous, next| previous.is_ascii_digit() && next.is_ascii_digit()).map(|token| {
            let zero_count = token.iter().take_while(|&&digit| digit == b'0').count();
            let significant = &token[zero_count..];
            (if token[0].is_ascii_digit() { significant.len() } else { usize::MAX }, significant)
        })
    }
    to_sort_keys(left).cmp(to_sort_keys(right)).then_with(|| left.cmp(right))
}
