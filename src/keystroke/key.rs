//! The keys of a keyboard, by position.

use super::layout::find_us_character;

/// A position on a keyboard. The keypad shares the main block's keys, since most logs can't tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u8);

/// Each key's `KeyboardEvent.code`, and the characters that it types on a US layout. The encoders index their
/// weights by this order. `Home` stands for Home, End, Page Up and Page Down, and `AltRight` for AltGr.
#[rustfmt::skip]
const KEYS: [(&str, &str); 64] = [
    ("Other", ""), ("KeyA", "a"), ("KeyB", "b"), ("KeyC", "c"), ("KeyD", "d"),
    ("KeyE", "e"), ("KeyF", "f"), ("KeyG", "g"), ("KeyH", "h"), ("KeyI", "i"),
    ("KeyJ", "j"), ("KeyK", "k"), ("KeyL", "l"), ("KeyM", "m"), ("KeyN", "n"),
    ("KeyO", "o"), ("KeyP", "p"), ("KeyQ", "q"), ("KeyR", "r"), ("KeyS", "s"),
    ("KeyT", "t"), ("KeyU", "u"), ("KeyV", "v"), ("KeyW", "w"), ("KeyX", "x"),
    ("KeyY", "y"), ("KeyZ", "z"), ("Digit0", "0)"), ("Digit1", "1!"), ("Digit2", "2@"),
    ("Digit3", "3#"), ("Digit4", "4$"), ("Digit5", "5%"), ("Digit6", "6^"), ("Digit7", "7&"),
    ("Digit8", "8*"), ("Digit9", "9("), ("Space", " "), ("Backspace", "\u{8}"), ("Enter", "\n\r"),
    ("Tab", "\t"), ("Delete", ""), ("ArrowLeft", ""), ("ArrowRight", ""), ("ArrowUp", ""),
    ("ArrowDown", ""), ("Home", ""), ("Period", ".>"), ("Comma", ",<"), ("Quote", "'\""),
    ("Semicolon", ";:"), ("Slash", "/?"), ("Minus", "-_"), ("Equal", "=+"), ("BracketLeft", "[{"),
    ("BracketRight", "]}"), ("Backslash", "\\|"), ("Backquote", "`~"), ("ShiftLeft", ""), ("ControlLeft", ""),
    ("AltLeft", ""), ("MetaLeft", ""), ("CapsLock", ""), ("AltRight", ""),
];

/// The index in [`KEYS`] for each ASCII character, since readers look up millions of them.
const ASCII_KEYS: [u8; 128] = {
    let mut table = [Key::OTHER.0; 128];
    let mut index = 0;
    while index < KEYS.len() {
        let mut characters = KEYS[index].1.as_bytes();
        while let [character, rest @ ..] = characters {
            table[*character as usize] = index as u8;
            characters = rest;
        }
        index += 1;
    }
    table
};

impl Key {
    /// A key that types something and has no entry of its own.
    pub const OTHER: Self = Self(0);
    /// The space bar.
    pub const SPACE: Self = Self(37);
    /// Backspace.
    pub(crate) const BACKSPACE: Self = Self(38);
    /// Enter, on the main block or the keypad.
    pub(crate) const ENTER: Self = Self(39);
    /// Tab.
    pub(crate) const TAB: Self = Self(40);
    /// Forward delete.
    pub(crate) const DELETE: Self = Self(41);
    /// The left arrow.
    pub(crate) const LEFT: Self = Self(42);
    /// The right arrow.
    pub(crate) const RIGHT: Self = Self(43);
    /// The up arrow.
    pub(crate) const UP: Self = Self(44);
    /// The down arrow.
    pub(crate) const DOWN: Self = Self(45);
    /// Home, End, Page Up and Page Down.
    pub(crate) const HOME: Self = Self(46);
    /// Either Shift.
    pub const SHIFT: Self = Self(58);
    /// Either Control.
    pub(crate) const CONTROL: Self = Self(59);
    /// The left Alt.
    pub(crate) const ALT: Self = Self(60);
    /// Either Command or Windows key.
    pub(crate) const META: Self = Self(61);
    /// Caps Lock.
    pub(crate) const CAPS_LOCK: Self = Self(62);
    /// AltGr, the right Alt.
    pub(crate) const ALT_GRAPH: Self = Self(63);

    /// The number of keys that are not modifiers. Their indices come first.
    pub(crate) const TYPING_KEYS: usize = Self::SHIFT.0 as usize;

    /// Returns the key that types `character` on a US layout, or on the usual layout of its alphabet.
    pub fn from_char(character: char) -> Self {
        let ascii = if character.is_ascii() { Some(character) } else { find_us_character(character) };
        ascii.map_or(Self::OTHER, |ascii| Self(ASCII_KEYS[ascii.to_ascii_lowercase() as usize]))
    }

    /// Returns the key whose [`Key::code`] is `code`, in any letter case.
    pub fn from_code(code: &str) -> Option<Self> {
        KEYS.iter().position(|(name, _)| name.eq_ignore_ascii_case(code)).map(|index| Self(index as u8))
    }

    /// Returns the key's `KeyboardEvent.code`.
    pub fn code(self) -> &'static str {
        KEYS[self.index()].0
    }

    /// Returns the key's stable index, below 64.
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// Returns whether the key is a modifier. Logs and browsers disagree on modifiers' timings, so no score uses them.
    pub fn is_modifier(self) -> bool {
        self >= Self::SHIFT
    }

    /// Returns whether this is one of the 26 letter keys.
    pub fn is_letter(self) -> bool {
        (1..=26).contains(&self.0)
    }
}
