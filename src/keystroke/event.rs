//! The DOM events that capture consumes, without the DOM.

use crate::Millis;

/// A DOM event from a watched field.
#[derive(Clone, Copy)]
pub enum BrowserEvent<'a> {
    /// `keydown`.
    KeyDown(KeyEvent<'a>),
    /// `keyup`.
    KeyUp(KeyEvent<'a>),
    /// `beforeinput`.
    BeforeInput(TextEvent<'a>),
    /// `input`.
    Input(TextEvent<'a>),
    /// `paste` or `drop`. Rich editors cancel these and insert the text themselves, so no input event need follow.
    Paste {
        /// The length of the transferred text.
        character_count: usize,
    },
    /// The field or the window lost focus, or the page was hidden.
    Blur,
}

/// The fields of a `KeyboardEvent`. A missing string is empty.
#[derive(Clone, Copy, Default)]
pub struct KeyEvent<'a> {
    /// `event.code`.
    pub code: &'a str,
    /// `event.key`.
    pub key: &'a str,
    /// `event.timeStamp`.
    pub time: Millis,
    /// `event.isTrusted`.
    pub trusted: bool,
    /// `event.repeat`.
    pub repeat: bool,
    /// `event.ctrlKey`.
    pub ctrl: bool,
    /// `event.altKey`.
    pub alt: bool,
    /// `event.metaKey`.
    pub meta: bool,
}

/// The fields of an `InputEvent`. A missing string is empty.
#[derive(Clone, Copy, Default)]
pub struct TextEvent<'a> {
    /// `event.inputType`.
    pub input_type: &'a str,
    /// `event.data`.
    pub data: &'a str,
    /// `event.timeStamp`.
    pub time: Millis,
    /// `event.isTrusted`.
    pub trusted: bool,
}

/// Input that gives no strokes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NonTypingInput {
    /// Text was pasted, dropped, dictated or filled in.
    Inserted {
        /// The number of new characters, or 0 if the event does not tell.
        character_count: usize,
    },
    /// A script dispatched a key event.
    Scripted,
    /// An input method composed text without naming its keys.
    Composed,
}
