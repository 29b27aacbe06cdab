//! The key positions of characters outside ASCII, for keyboards and logs that give characters and no codes.

/// The characters of the usual layout of each alphabet, and the US characters at the same positions.
#[rustfmt::skip]
const LAYOUTS: [(&str, &str); 11] = [
    // Russian (ЙЦУКЕН), then the letters that Ukrainian, Belarusian, Serbian and Macedonian add.
    ("йцукенгшщзхъфывапролджэячсмитьбюё", "qwertyuiop[]asdfghjkl;'zxcvbnm,.`"),
    ("іїєґў", "s]'\\o"),
    ("љњђћџјѓќѕ", "qw]'xj]'y"),
    // Greek, with and without accents.
    ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),
    ("άέήίόύώϊϋΐΰ", "aehioyviyiy"),
    // Hebrew (SI-1452).
    ("קראטוןםפשדגכעיחלךףזסבהנמצתץ", "ertyuiopasdfghjkl;zxcvbnm,."),
    // Arabic (101), then its forms of alef and the letters that Persian adds.
    ("ضصثقفغعهخحجدشسيبلاتنمكطئءؤرىةوزظذ", "qwertyuiop[]asdfghjkl;'zxcvnm,./`"),
    ("أإآیکپچگژ", "hynd;m]'c"),
    // An accented Latin letter is typed with a dead key or a long press on its base letter.
    ("àáâãäåāăąæçćčďđèéêëēėęěğìíîïīįıĺľłñńňòóôõöøőœŕř", "aaaaaaaaaacccddeeeeeeeegiiiiiiilllnnnoooooooorr"),
    ("ßśşšșťţțùúûüūůűųýÿźżž", "ssssstttuuuuuuuuyyzzz"),
    // Typographic punctuation, which soft keyboards substitute.
    ("’‘ʼ“”„«»–—،؟¿¡", "'''\"\"\"\"\"--,//1"),
];

/// Returns the ASCII character at the position of `character`, in either case, or `None` if no layout has it.
pub(super) fn find_us_character(character: char) -> Option<char> {
    let lowercase = character.to_lowercase().next()?;
    let mut pairs =
        LAYOUTS.iter().flat_map(|(characters, us_characters)| characters.chars().zip(us_characters.chars()));
    pairs.find(|&(candidate, _)| candidate == lowercase).map(|(_, us_character)| us_character)
}

#[cfg(test)]
mod tests {
    use super::LAYOUTS;
    use crate::keystroke::Key;

    #[test]
    fn every_character_has_one_position() {
        for (characters, us_characters) in LAYOUTS {
            assert_eq!(characters.chars().count(), us_characters.len(), "{characters}");
        }
    }

    #[test]
    fn letters_of_other_alphabets_map_to_their_positions_in_either_case() {
        let expected = [
            ('й', "KeyQ"),
            ('Ф', "KeyA"),
            ('ю', "Period"),
            ('і', "KeyS"),
            ('Ω', "KeyV"),
            ('ש', "KeyA"),
            ('م', "KeyL"),
            ('É', "KeyE"),
            ('ř', "KeyR"),
            ('’', "Quote"),
            ('語', "Other"),
        ];
        for (character, code) in expected {
            assert_eq!(Key::from_char(character).code(), code, "{character}");
        }
    }
}
