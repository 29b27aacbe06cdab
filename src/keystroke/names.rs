//! Parses the key names and key codes of browsers, .NET, X11, evdev, Android, Qt, Unity and pynput.

use super::Key;

/// Upper bound on the length of a known name.
const MAX_NAME_BYTES: usize = 24;

impl Key {
    /// Parses `name`: a `KeyboardEvent.code`, a logger's key name or a character, in any case.
    ///
    /// Returns `None` for an empty name and for keys that are not part of typing: mouse buttons, and function, lock
    /// and media keys. An unknown name is [`Key::OTHER`], so a log with private labels keeps its timings.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some(character) = get_single_character(name) {
            return Some(from_symbol(character));
        }
        let name = name.trim();
        // pynput logs a character as its Python literal.
        let unquoted_name = ['\'', '"'].into_iter().find_map(|quote| name.strip_prefix(quote)?.strip_suffix(quote));
        if let Some(character) = get_single_character(unquoted_name.unwrap_or(name)) {
            return Some(from_symbol(character));
        }
        if name.len() > MAX_NAME_BYTES {
            return Some(Self::OTHER);
        }
        let mut normalised_name = [0; MAX_NAME_BYTES];
        let mut length = 0;
        // Underscores, spaces and hyphens only separate words, except for the final hyphen of `NUM-`.
        for (index, byte) in name.bytes().enumerate() {
            if !matches!(byte, b'_' | b' ' | b'-') || index + 1 == name.len() {
                normalised_name[length] = byte.to_ascii_lowercase();
                length += 1;
            }
        }
        from_normalised_name(&normalised_name[..length])
    }

    /// Parses a `KeyboardEvent.keyCode` or a Windows virtual key code. Returns `None` for a key that is not part of
    /// typing.
    #[cfg(feature = "study")]
    pub(crate) fn from_key_code(code: u32) -> Option<Self> {
        let Ok(code) = u8::try_from(code) else { return Some(Self::OTHER) };
        Some(match code {
            8 | 9 | 13 | 32 | 48..=57 | 59..=61 | 65..=90 => from_ascii(code),
            16 => Self::SHIFT,
            17 => Self::CONTROL,
            18 => Self::ALT,
            20 => Self::CAPS_LOCK,
            33..=36 => Self::HOME,
            37..=40 => [Self::LEFT, Self::UP, Self::RIGHT, Self::DOWN][usize::from(code - 37)],
            46 => Self::DELETE,
            91..=93 | 224 => Self::META,
            96..=111 => from_ascii(b"0123456789*+,-./"[usize::from(code - 96)]),
            // Firefox's minus. Other browsers use it for the mute key, which is far rarer in typing.
            173 => from_ascii(b'-'),
            186..=192 => from_ascii(b";=,-./`"[usize::from(code - 186)]),
            219..=222 => from_ascii(b"[\\]'"[usize::from(code - 219)]),
            225 => Self::ALT_GRAPH,
            1..=6 | 12 | 19 | 27 | 44 | 45 | 112..=135 | 144 | 145 | 174..=183 => return None,
            _ => Self::OTHER,
        })
    }
}

fn from_ascii(character: u8) -> Key {
    Key::from_char(char::from(character))
}

/// The character of `name`, if it has exactly one.
fn get_single_character(name: &str) -> Option<char> {
    let mut characters = name.chars();
    characters.next().filter(|_| characters.next().is_none())
}

fn from_symbol(character: char) -> Key {
    match character {
        '←' => Key::LEFT,
        '→' => Key::RIGHT,
        '↑' => Key::UP,
        '↓' => Key::DOWN,
        '⌫' => Key::BACKSPACE,
        '⏎' | '↵' => Key::ENTER,
        '⇧' => Key::SHIFT,
        '␣' | '\u{a0}' => Key::SPACE,
        _ => Key::from_char(character),
    }
}

/// Parses a name in lower case with no word separators.
fn from_normalised_name(name: &[u8]) -> Option<Key> {
    Some(match name {
        b"space" | b"spacebar" => Key::SPACE,
        b"backspace" | b"bksp" | b"back" | b"keycodedel" | b"\\x08" | b"\\b" => Key::BACKSPACE,
        b"enter" | b"return" | b"\\n" | b"\\r" => Key::ENTER,
        b"tab" | b"isolefttab" | b"\\t" => Key::TAB,
        b"delete" | b"del" | b"forwarddel" => Key::DELETE,
        b"arrowleft" | b"left" | b"leftarrow" | b"arwleft" => Key::LEFT,
        b"arrowright" | b"right" | b"rightarrow" | b"arwright" => Key::RIGHT,
        b"arrowup" | b"up" | b"uparrow" | b"arwup" => Key::UP,
        b"arrowdown" | b"down" | b"downarrow" | b"arwdown" => Key::DOWN,
        b"home" | b"end" | b"pageup" | b"pagedown" | b"pgup" | b"pgdn" | b"pgdown" | b"prior" | b"next"
        | b"movehome" | b"moveend" => Key::HOME,
        b"period" | b"dot" | b"fullstop" | b"decimal" | b"greater" => from_ascii(b'.'),
        b"comma" | b"less" | b"separator" => from_ascii(b','),
        b"quote" | b"apostrophe" | b"quotes" | b"quotedbl" | b"doublequote" | b"oem7" => from_ascii(b'\''),
        b"semicolon" | b"colon" | b"oem1" => from_ascii(b';'),
        b"slash" | b"divide" | b"question" | b"oem2" => from_ascii(b'/'),
        b"minus" | b"dash" | b"hyphen" | b"subtract" | b"underscore" => from_ascii(b'-'),
        b"equal" | b"equals" | b"plus" | b"add" => from_ascii(b'='),
        b"multiply" | b"asterisk" | b"star" => from_ascii(b'*'),
        b"bracketleft" | b"openbracket" | b"leftbracket" | b"openbrackets" | b"leftbrace" | b"braceleft" | b"oem4" => {
            from_ascii(b'[')
        }
        b"bracketright" | b"closebracket" | b"rightbracket" | b"closebrackets" | b"rightbrace" | b"braceright"
        | b"oem6" => from_ascii(b']'),
        b"backslash" | b"pipe" | b"bar" | b"oem5" => from_ascii(b'\\'),
        b"backquote" | b"grave" | b"backtick" | b"tilde" | b"asciitilde" | b"oem3" => from_ascii(b'`'),
        b"zero" | b"parenright" => from_ascii(b'0'),
        b"one" | b"exclam" => from_ascii(b'1'),
        b"two" | b"at" => from_ascii(b'2'),
        b"three" | b"numbersign" | b"pound" => from_ascii(b'3'),
        b"four" | b"dollar" => from_ascii(b'4'),
        b"five" | b"percent" => from_ascii(b'5'),
        b"six" | b"asciicircum" => from_ascii(b'6'),
        b"seven" | b"ampersand" => from_ascii(b'7'),
        b"eight" => from_ascii(b'8'),
        b"nine" | b"parenleft" => from_ascii(b'9'),
        [b'd', digit @ b'0'..=b'9'] => from_ascii(*digit),
        // The ISO layout's extra key. Other `Oem` names are a prefix on a known name, and these must not be.
        b"oem8" | b"oem102" | b"oembackslash" => Key::OTHER,
        // Windows calls Alt "Menu".
        b"lmenu" => Key::ALT,
        b"capslock" | b"caps" | b"capital" => Key::CAPS_LOCK,
        b"altright" | b"rightalt" | b"ralt" | b"altr" | b"altgr" | b"altgraph" | b"rmenu" | b"isolevel3shift" => {
            Key::ALT_GRAPH
        }
        // A soft keyboard's layout keys are treated as Shift.
        b"123?" | b"?123" | b"abc" => Key::SHIFT,
        b"" | b"escape" | b"esc" | b"insert" | b"ins" | b"clear" | b"pause" | b"printscreen" | b"numlock"
        | b"scrolllock" | b"contextmenu" | b"apps" | b"menu" | b"fn" | b"help" => return None,
        b"print" | b"snapshot" | b"scroll" | b"sysrq" | b"lbutton" | b"rbutton" | b"mbutton" => return None,
        [b'f', number @ ..] if !number.is_empty() && number.iter().all(u8::is_ascii_digit) => return None,
        [character] | [b'\\', character] | [b'\'', character, b'\''] => from_ascii(*character),
        _ => return from_compound_name(name),
    })
}

/// Parses a normalised name that has a logger's prefix, or that is a modifier with a side.
fn from_compound_name(name: &[u8]) -> Option<Key> {
    const NON_TYPING_PREFIXES: &[&str] =
        &["mouse", "btn", "button.", "xbutton", "xf86", "audio", "volume", "media", "browser", "launch", "brightness"];
    // Longer prefixes precede their own prefixes.
    const PREFIXES: &[&str] =
        &["key.", "keycode", "keypad", "key", "digit", "numpad", "num", "kp", "vk", "oem", "dpad", "alpha"];
    const SIDES: [&str; 7] = ["", "left", "right", "l", "r", "↑", "↓"];
    #[rustfmt::skip]
    const MODIFIERS: [(&str, Key); 12] = [
        ("shift", Key::SHIFT), ("control", Key::CONTROL), ("ctrl", Key::CONTROL), ("alt", Key::ALT),
        ("option", Key::ALT), ("meta", Key::META), ("os", Key::META), ("win", Key::META), ("windows", Key::META),
        ("command", Key::META), ("cmd", Key::META), ("super", Key::META),
    ];
    if let Some(suffix) = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix.as_bytes())) {
        return if suffix.is_empty() { Some(Key::OTHER) } else { from_normalised_name(suffix) };
    }
    // .NET has `LShiftKey` and `ControlKey`.
    let name = name.strip_suffix(b"key").unwrap_or(name);
    for (modifier, key) in MODIFIERS {
        let side = name.strip_prefix(modifier.as_bytes()).or_else(|| name.strip_suffix(modifier.as_bytes()));
        if side.is_some_and(|side| SIDES.iter().any(|known_side| known_side.as_bytes() == side)) {
            return Some(key);
        }
    }
    let is_non_typing =
        name.ends_with(b"click") || NON_TYPING_PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
    (!is_non_typing).then_some(Key::OTHER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_alias_parses_to_its_key() {
        let aliases: [(&str, &[&str]); _] = [
            ("KeyA", &["a", "A", "KeyA", "keya", " a", "'a'", "KEYCODE_A", "KEY_A", "Key_A", "VK_A", "ф", "'ф'"]),
            ("KeyF", &["f", "KeyF"]),
            ("Space", &[" ", "Space", "SPACE", "Key.space"]),
            ("Enter", &["RETURN", "NumpadEnter", "\n"]),
            ("Digit9", &["9", "(", "NUM9", "numpad_9", "Numpad9", "D9", "Alpha9", "Keypad9", "parenleft", "nine"]),
            ("Minus", &["-", "_", "dash", "NUM-", "NumpadSubtract", "OemMinus", "VK_OEM_MINUS", "KP_Subtract"]),
            ("Quote", &["\"", "\\\"", "’", "quote", "Oem7", "OemQuotes", "quotedbl", "\"'\""]),
            ("Backslash", &["\\", "\\\\", "back_slash", "Oem5", "OemPipe"]),
            ("Home", &["END", "page_down", "NUMPGUP", "Prior", "Next"]),
            ("ArrowLeft", &["LEFT", "←", "NUMLEFT", "KEYCODE_DPAD_LEFT"]),
            (
                "ShiftLeft",
                &[
                    "Shift",
                    "RSHIFT",
                    "ShiftRight",
                    "Shift↑",
                    "123?",
                    "left shift",
                    "LShiftKey",
                    "Shift_L",
                    "KEY_LEFTSHIFT",
                ],
            ),
            ("ControlLeft", &["LCTRL", "Control", "ctrl_r", "RControlKey", "ControlKey"]),
            ("MetaLeft", &["OS", "LWIN", "windows", "command"]),
            ("AltRight", &["RALT", "AltGraph", "RMenu", "ISO_Level3_Shift"]),
            ("AltLeft", &["Alt", "LMenu"]),
            ("Backspace", &["Back", "KEYCODE_DEL", "Key.backspace"]),
            ("Delete", &["Del", "KEYCODE_FORWARD_DEL"]),
            ("BracketLeft", &["Oem4", "OemOpenBrackets", "KEY_LEFTBRACE"]),
            ("Other", &["字", "Oem102", "Dead", "IntlBackslash", "Unidentified", "key17"]),
        ];
        for (code, names) in aliases {
            for name in names {
                assert_eq!(Key::from_name(name).map(Key::code), Some(code), "{name:?}");
            }
        }
    }

    #[test]
    fn every_key_code_round_trips() {
        for key in (0..=255).filter_map(Key::from_key_code) {
            assert_eq!(Key::from_name(key.code()), Some(key));
        }
    }

    #[test]
    fn mouse_function_and_media_rows_are_not_keys() {
        for name in [
            "",
            "Leftclick",
            "Middleclick",
            "F12",
            "f5",
            "NUMLOCK",
            "num_lock",
            "AudioVolumeUp",
            "NUMINS",
            "LButton",
            "BTN_LEFT",
            "Button.left",
        ] {
            assert_eq!(Key::from_name(name), None, "{name:?}");
        }
    }

    #[test]
    fn legacy_key_codes_name_the_same_keys() {
        let control_and_alphanumeric_codes =
            [(8, "Backspace"), (65, "KeyA"), (97, "Digit1"), (59, "Semicolon"), (186, "Semicolon")];
        let other_codes = [(188, "Comma"), (190, "Period"), (222, "Quote"), (39, "ArrowRight"), (229, "Other")];
        for (number, code) in control_and_alphanumeric_codes.into_iter().chain(other_codes) {
            assert_eq!(Key::from_key_code(number).map(Key::code), Some(code));
        }
        assert_eq!(Key::from_key_code(112), None);
    }
}
