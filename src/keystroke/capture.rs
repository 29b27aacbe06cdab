//! Converts a browser's key and input events to strokes.

use super::{BrowserEvent, Key, KeyEvent, NonTypingInput, Pairing, Stroke, Switch, TextEvent};
use crate::Millis;

/// The last `keydown`, which determines whether the next input event is a new stroke.
#[derive(Clone, Copy, Default, PartialEq)]
enum LastKeyDown {
    #[default]
    None,
    /// It named its key, so its stroke is already counted.
    Named,
    /// It named no key, as on soft keyboards. Its time is nearer to the touch than the input event's.
    Unidentified(Millis),
}

/// Converts [`BrowserEvent`]s into strokes. It keeps no text.
#[derive(Clone, Default)]
pub struct Capture {
    pairing: Pairing,
    last_key_down: LastKeyDown,
    /// The number of characters in the word that a soft keyboard is composing.
    composition_length: usize,
    /// Whether the last event was a `beforeinput`, which the next `input` only repeats.
    has_before_input: bool,
    /// Whether the last event was a paste or drop, which has counted the characters of the next `beforeinput`.
    has_paste: bool,
    /// Whether the last key event was a `keydown`.
    is_key_down: bool,
}

impl Capture {
    /// Processes `event`, and returns what it was if it was no typing. Collect strokes with [`Capture::pop`].
    pub fn handle_event(&mut self, event: BrowserEvent) -> Option<NonTypingInput> {
        if let BrowserEvent::BeforeInput(text) | BrowserEvent::Input(text) = event
            && !text.trusted
        {
            // Input masks and rich editors echo each real key with an event of their own.
            return (!self.is_key_down).then(|| create_insertion(text.data.chars().count()));
        }
        let follows_before_input =
            std::mem::replace(&mut self.has_before_input, matches!(event, BrowserEvent::BeforeInput(_)));
        let follows_paste = std::mem::replace(&mut self.has_paste, matches!(event, BrowserEvent::Paste { .. }));
        let non_typing_input = match event {
            BrowserEvent::KeyDown(key) if key.time.0.is_finite() => self.handle_key_down(key),
            BrowserEvent::KeyUp(key) if key.trusted && key.time.0.is_finite() => {
                self.is_key_down = false;
                self.pairing.up(Switch::from_name(get_key_name(key)?)?, key.time);
                None
            }
            BrowserEvent::Paste { character_count } => Some(create_insertion(character_count)),
            BrowserEvent::BeforeInput(text) if follows_paste && text.input_type.starts_with("insertFrom") => {
                Some(create_insertion(0))
            }
            BrowserEvent::BeforeInput(text) => self.handle_text(text),
            BrowserEvent::Input(_) if follows_before_input => None,
            // Autofill and `execCommand` send `input` with no key and no `beforeinput`.
            BrowserEvent::Input(text) if self.last_key_down == LastKeyDown::None && !is_composing(text) => {
                Some(create_insertion(text.data.chars().count()))
            }
            BrowserEvent::Input(text) => self.handle_text(text),
            BrowserEvent::Blur => {
                self.pairing.mark_interruption();
                *self = Self { pairing: std::mem::take(&mut self.pairing), ..Self::default() };
                None
            }
            _ => None,
        };
        non_typing_input.inspect(|_| self.pairing.mark_break())
    }

    /// Removes and returns the oldest stroke, once it is complete.
    pub fn pop(&mut self) -> Option<Stroke> {
        self.pairing.pop()
    }

    fn handle_key_down(&mut self, event: KeyEvent) -> Option<NonTypingInput> {
        self.is_key_down |= event.trusted;
        let Some(name) = get_key_name(event) else {
            if event.trusted {
                self.last_key_down = LastKeyDown::Unidentified(event.time);
            }
            return None;
        };
        if !event.trusted {
            return Some(NonTypingInput::Scripted);
        }
        self.last_key_down = LastKeyDown::Named;
        match Switch::from_name(name) {
            // The event's flags cover a modifier that went down before the field had focus.
            Some(switch) if switch.key().is_modifier() || !(event.meta || event.ctrl && !event.alt) => {
                if event.repeat {
                    self.pairing.handle_repeat(switch, event.time);
                } else {
                    self.pairing.down(switch, event.time, None);
                }
            }
            _ => self.pairing.mark_break(),
        }
        None
    }

    fn handle_text(&mut self, event: TextEvent) -> Option<NonTypingInput> {
        let length = event.data.chars().count();
        let is_composition = is_composing(event);
        let previous_length = std::mem::replace(&mut self.composition_length, if is_composition { length } else { 0 });
        let is_named = self.last_key_down == LastKeyDown::Named;
        if is_named && is_composition {
            // One key of an input method can send several input events.
            return None;
        }
        if is_composition && length == previous_length && !event.data.chars().any(needs_input_method) {
            // The keyboard commits the word unchanged. The key that caused this has an input event of its own.
            return None;
        }
        let time = match std::mem::take(&mut self.last_key_down) {
            LastKeyDown::Unidentified(time) => time,
            _ => event.time,
        };
        let last_character = event.data.chars().next_back();
        let is_unnamed_text = !is_named && (is_composition || event.input_type == "insertText");
        let key = match event.input_type {
            _ if is_unnamed_text && last_character.is_some_and(needs_input_method) => {
                return Some(NonTypingInput::Composed);
            }
            _ if is_composition && length + 1 == previous_length => Key::BACKSPACE,
            _ if is_composition && length == 0 => return None,
            _ if is_composition && (length == previous_length + 1 || length == 1) => Key::from_char(last_character?),
            // A dead key that finds no letter to join types two characters at once.
            "insertText" if is_named && length <= 2 => return None,
            "insertText" if length == 1 => Key::from_char(last_character?),
            "insertLineBreak" | "insertParagraph" => Key::ENTER,
            "deleteContentBackward" => Key::BACKSPACE,
            _ if is_composition => return Some(create_insertion(length.saturating_sub(previous_length))),
            other if other.is_empty() || other.starts_with("insert") => return Some(create_insertion(length)),
            _ => {
                self.pairing.mark_break();
                return None;
            }
        };
        if !is_named && time.0.is_finite() {
            self.pairing.handle_tap(key, time);
        }
        None
    }
}

/// `code` is the position, and is the same in `keydown` and `keyup`. Some soft keyboards give only `key`.
fn get_key_name<'a>(event: KeyEvent<'a>) -> Option<&'a str> {
    [event.code, event.key].into_iter().find(|name| !matches!(*name, "" | "Unidentified" | "Process"))
}

fn create_insertion(character_count: usize) -> NonTypingInput {
    NonTypingInput::Inserted { character_count }
}

fn is_composing(event: TextEvent) -> bool {
    event.input_type.contains("Composition")
}

/// Hangul, kana and ideographs, where a character says nothing of the keys that made it.
fn needs_input_method(character: char) -> bool {
    matches!(character, '\u{1100}'..='\u{11ff}' | '\u{2e80}'..='\u{d7ff}' | '\u{f900}'..='\u{ffef}')
}
