//! The timings of a stroke, and between it and the previous one.

use super::{Key, Stroke};
use crate::Millis;

/// One typing key's timings. Each is `None` where it was not observed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Latencies {
    /// The position of the key.
    pub key: Key,
    /// The previous key, unless a break lies between them.
    pub previous: Option<Key>,
    /// HL: from this key's press to its release.
    pub hold: Option<Millis>,
    /// PL: from the previous press to this one.
    pub press: Option<Millis>,
    /// IL: from the previous release to this press; negative where the two keys overlap.
    pub inter_key: Option<Millis>,
    /// From 0 to 1, on touch screens that report it.
    pub pressure: Option<f32>,
}

/// Iterates over the timings of each key in `strokes`. Modifiers are skipped, as if they had not been pressed.
pub fn latencies(strokes: &[Stroke]) -> impl Iterator<Item = Latencies> + '_ {
    let mut last: Option<&Stroke> = None;
    strokes.iter().filter_map(move |stroke| {
        if stroke.after_break {
            last = None;
        }
        if stroke.key.is_modifier() {
            return None;
        }
        let previous = last.replace(stroke).filter(|previous| previous.press <= stroke.press);
        let press = previous.map(|previous| stroke.press - previous.press);
        Some(Latencies {
            key: stroke.key,
            previous: previous.map(|previous| previous.key),
            hold: stroke.hold(),
            press,
            inter_key: press.zip(previous.and_then(Stroke::hold)).map(|(press, hold)| press - hold),
            pressure: stroke.pressure,
        })
    })
}

/// Splits `strokes` into consecutive samples of `key_count` non-modifier keys each. The last may have fewer.
pub fn samples(strokes: &[Stroke], key_count: usize) -> impl Iterator<Item = &[Stroke]> {
    let mut total_count = 0;
    strokes.split_inclusive(move |stroke| {
        let is_typing_key = !stroke.key.is_modifier();
        total_count += usize::from(is_typing_key);
        is_typing_key && total_count % key_count == 0
    })
}

/// Concatenates `sessions`, with a break at the start of each.
pub fn concatenate(sessions: &[&[Stroke]]) -> Vec<Stroke> {
    let strokes = sessions.iter().flat_map(|session| session.iter().enumerate());
    strokes.map(|(index, &stroke)| Stroke { after_break: stroke.after_break || index == 0, ..stroke }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_stroke(key: Key, press: f64, release: f64) -> Stroke {
        Stroke::new(key, Millis(press), Some(Millis(release)))
    }

    #[test]
    fn overlapping_keys_have_a_negative_inter_key_latency_and_shift_is_skipped() {
        let (a, b) = (Key::from_char('a'), Key::from_char('b'));
        let strokes =
            [create_stroke(a, 0.0, 100.0), create_stroke(Key::SHIFT, 20.0, 200.0), create_stroke(b, 70.0, 160.0)];
        let second = latencies(&strokes).nth(1).unwrap();
        assert_eq!((second.previous, second.hold), (Some(a), Some(Millis(90.0))));
        assert_eq!((second.press, second.inter_key), (Some(Millis(70.0)), Some(Millis(-30.0))));
    }

    #[test]
    fn a_break_before_a_modifier_is_still_a_break() {
        let shift = Stroke { after_break: true, ..create_stroke(Key::SHIFT, 900.0, 1100.0) };
        let strokes = [create_stroke(Key::SPACE, 0.0, 100.0), shift, create_stroke(Key::SPACE, 1000.0, 1080.0)];
        assert_eq!(latencies(&strokes).nth(1).unwrap().press, None);
    }

    #[test]
    fn samples_count_typing_keys_only() {
        let strokes =
            [Key::SPACE, Key::SHIFT, Key::SPACE, Key::SHIFT, Key::SPACE].map(|key| create_stroke(key, 0.0, 1.0));
        assert_eq!(samples(&strokes, 2).map(<[_]>::len).collect::<Vec<_>>(), [3, 2]);
    }
}
