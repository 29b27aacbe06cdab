//! Parses key names, character codes and key directions.

use super::to_text;
use crate::keystroke::{Key, Switch};

/// The direction of a key event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Down,
    Up,
}

/// A direct-mapped cache of parsed key names, since a few dozen names make up nearly all rows of a file.
pub struct KeyNameCache(Box<[CacheEntry; 256]>);

#[derive(Clone, Copy, Default)]
struct CacheEntry {
    /// A byte of 1 followed by the name's bytes, or zero if the entry is unused.
    packed_name: u128,
    switch: Option<Switch>,
}

impl Default for KeyNameCache {
    fn default() -> Self {
        Self(Box::new([CacheEntry::default(); 256]))
    }
}

impl KeyNameCache {
    /// Parses an untrimmed `field`. Returns `None` for a key that is not part of typing, such as a mouse button.
    #[inline(always)]
    pub(crate) fn parse(&mut self, field: &[u8]) -> Option<Switch> {
        if field.len() >= size_of::<u128>() {
            return parse_key_name(field);
        }
        let packed_name = field.iter().fold(1, |packed, &byte| packed << 8 | u128::from(byte));
        // Fibonacci hashing: the top byte of the product is the index.
        let hash = (packed_name as u64 ^ (packed_name >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let entry = &mut self.0[(hash >> 56) as usize];
        if entry.packed_name != packed_name {
            *entry = CacheEntry { packed_name, switch: parse_key_name(field) };
        }
        entry.switch
    }
}

fn parse_key_name(field: &[u8]) -> Option<Switch> {
    let name = to_text(field);
    if !name.is_empty() {
        return Switch::from_name(name);
    }
    // Space, Enter and Tab may be logged as the whitespace that they type. An empty field is a redacted key.
    let whitespace = field.iter().rfind(|&&byte| byte != b' ').or(field.last());
    Some(whitespace.map_or(Key::OTHER, |&byte| Key::from_char(char::from(byte))).into())
}

/// Parses a Unicode code point, or a negative key code of `android.inputmethodservice.Keyboard`.
pub(crate) fn parse_char_code(code: i32) -> Option<Switch> {
    match code {
        -5 => Some(Key::BACKSPACE.into()),
        -4 => Some(Key::ENTER.into()),
        ..0 => Some(Key::SHIFT.into()),
        _ => Switch::from_name(char::from_u32(code.unsigned_abs())?.encode_utf8(&mut [0; 4])),
    }
}

/// Whether a direction field denotes the movement of a touch between its down and its up.
#[inline]
pub(crate) fn is_touch_move(field: &[u8]) -> bool {
    field.len() >= 4 && extract_direction_word(field).eq_ignore_ascii_case(b"move")
}

/// Parses a direction word such as `down`, `KeyUp`, `ACTION_DOWN` or `Down4821`, ignoring case.
pub(crate) fn parse_direction(field: &[u8]) -> Option<Direction> {
    let word = extract_direction_word(field);
    let is_one_of = |names: [&str; 4]| names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()));
    if is_one_of(["down", "d", "press", "pressed"]) {
        Some(Direction::Down)
    } else if is_one_of(["up", "u", "release", "released"]) {
        Some(Direction::Up)
    } else {
        None
    }
}

/// Removes a `key` or `action` prefix and a numeric suffix, such as a pointer identifier, from a direction field.
fn extract_direction_word(field: &[u8]) -> &[u8] {
    let word = strip_prefix_word(strip_prefix_word(field, b"key"), b"action");
    let digit_count = word.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    &word[..word.len() - digit_count]
}

/// Removes `prefix` and an optional separator from the start of `text`, ignoring case.
fn strip_prefix_word<'a>(text: &'a [u8], prefix: &[u8]) -> &'a [u8] {
    match text.split_at_checked(prefix.len()) {
        Some((start, [b'_' | b' ' | b'-', suffix @ ..] | suffix)) if start.eq_ignore_ascii_case(prefix) => suffix,
        _ => text,
    }
}
