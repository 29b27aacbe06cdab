//! Simulates typists of another keyboard layout.

use crate::keystroke::{Key, Stroke};

/// The characters of the Dvorak layout, and the QWERTY characters at the same positions.
const DVORAK_POSITIONS: (&str, &str) = ("[]',.pyfgcrl/=aoeuidhtns-;qjkxbmwvz", "-=qwertyuiop[]asdfghjkl;'zxcvbnm,./");

/// Moves `stroke`, typed on QWERTY, to the key that has its character on the Dvorak layout. Its timing is unchanged.
pub fn move_to_dvorak(stroke: &mut Stroke) {
    let mut positions = DVORAK_POSITIONS.0.chars().zip(DVORAK_POSITIONS.1.chars());
    if let Some((_, position)) = positions.find(|&(character, _)| Key::from_char(character) == stroke.key) {
        stroke.key = Key::from_char(position);
    }
}
