//! What browsers do to key and input events, and the resulting strokes.

use keyprint::Millis;
use keyprint::keystroke::{
    BrowserEvent, Capture, InputKind, Key, KeyEvent, NonTypingInput, Stroke, TextEvent, latencies,
};
use proptest::prelude::*;

fn create_key_event(code: &str, time: f64) -> KeyEvent<'_> {
    KeyEvent { code, time: Millis(time), trusted: true, ..KeyEvent::default() }
}

fn create_key_down(code: &str, time: f64) -> BrowserEvent<'_> {
    BrowserEvent::KeyDown(create_key_event(code, time))
}

fn create_key_up(code: &str, time: f64) -> BrowserEvent<'_> {
    BrowserEvent::KeyUp(create_key_event(code, time))
}

fn create_text_event<'a>(input_type: &'a str, data: &'a str, time: f64) -> TextEvent<'a> {
    TextEvent { input_type, data, time: Millis(time), trusted: true }
}

fn create_edit<'a>(input_type: &'a str, data: &'a str, time: f64) -> Vec<BrowserEvent<'a>> {
    let text = create_text_event(input_type, data, time);
    vec![BrowserEvent::BeforeInput(text), BrowserEvent::Input(text)]
}

/// An Android key: a keydown that names nothing, its edit a moment later, and no keyup.
fn create_soft_key<'a>(input_type: &'a str, data: &'a str, time: f64) -> Vec<BrowserEvent<'a>> {
    let hidden = BrowserEvent::KeyDown(KeyEvent { key: "Unidentified", ..create_key_event("", time) });
    [vec![hidden], create_edit(input_type, data, time + 4.0)].concat()
}

fn run_capture(events: &[BrowserEvent]) -> (Vec<Stroke>, Vec<NonTypingInput>) {
    let mut capture = Capture::default();
    let non_typing_inputs = events.iter().filter_map(|&event| capture.handle_event(event)).collect();
    (std::iter::from_fn(|| capture.pop()).collect(), non_typing_inputs)
}

/// Each stroke as `code press..release`, after a `|` if a break comes before it. All of the input must be typing.
fn format_strokes(events: &[BrowserEvent]) -> Vec<String> {
    let (strokes, non_typing_inputs) = run_capture(events);
    assert_eq!(non_typing_inputs, []);
    let format_stroke = |stroke: &Stroke| {
        let release = stroke.release.map(|time| time.0.to_string()).unwrap_or_default();
        format!("{}{} {}..{release}", if stroke.after_break { "|" } else { "" }, stroke.key.code(), stroke.press.0)
    };
    strokes.iter().map(format_stroke).collect()
}

#[test]
fn a_letter_is_paired_by_its_code_when_shift_is_released_first() {
    let capital = BrowserEvent::KeyDown(KeyEvent { key: "A", ..create_key_event("KeyA", 50.0) });
    let small = BrowserEvent::KeyUp(KeyEvent { key: "a", ..create_key_event("KeyA", 140.0) });
    assert_eq!(
        format_strokes(&[create_key_down("ShiftLeft", 0.0), capital, create_key_up("ShiftLeft", 90.0), small]),
        ["KeyA 50..140"]
    );
}

#[test]
fn overlapping_keys_keep_their_press_order_and_a_negative_latency() {
    let events = [
        create_key_down("KeyT", 0.0),
        create_key_down("KeyH", 60.0),
        create_key_up("KeyH", 110.0),
        create_key_up("KeyT", 130.0),
    ];
    assert_eq!(format_strokes(&events), ["KeyT 0..130", "KeyH 60..110"]);
    assert_eq!(latencies(&run_capture(&events).0).last().unwrap().inter_key, Some(Millis(-70.0)));
}

#[test]
fn a_held_key_is_one_stroke_whatever_its_repeat_flag_says() {
    for repeat in [false, true] {
        let repeats = (0..100).map(|index| {
            BrowserEvent::KeyDown(KeyEvent { repeat, ..create_key_event("KeyX", 500.0 + 30.0 * f64::from(index)) })
        });
        let events: Vec<_> =
            [create_key_down("KeyX", 0.0)].into_iter().chain(repeats).chain([create_key_up("KeyX", 3500.0)]).collect();
        assert_eq!(format_strokes(&events), ["KeyX 0..3500"]);
    }
}

#[test]
fn a_key_that_was_down_before_the_field_had_focus_is_no_stroke() {
    let repeat = BrowserEvent::KeyDown(KeyEvent { repeat: true, ..create_key_event("Tab", 0.0) });
    assert!(format_strokes(&[repeat, create_key_up("Tab", 20.0)]).is_empty());
}

#[test]
fn losing_focus_invents_no_hold_and_the_pause_is_no_latency() {
    let before = [create_key_down("KeyA", 0.0), create_key_down("AltLeft", 20.0), BrowserEvent::Blur];
    let after = [create_key_up("KeyA", 9000.0), create_key_down("KeyA", 9500.0), create_key_up("KeyA", 9580.0)];
    assert_eq!(format_strokes(&[before, after].concat()), ["KeyA 0..", "|KeyA 9500..9580"]);
}

#[test]
fn a_lost_keyup_does_not_block_later_strokes() {
    let later = (1..=12).flat_map(|index| {
        [create_key_down("KeyB", 100.0 * f64::from(index)), create_key_up("KeyB", 100.0 * f64::from(index) + 50.0)]
    });
    let strokes = format_strokes(&[create_key_down("KeyA", 0.0)].into_iter().chain(later).collect::<Vec<_>>());
    assert_eq!((strokes.len(), strokes[0].as_str()), (13, "KeyA 0.."));
}

#[test]
fn shortcuts_on_a_mac_are_dropped_though_their_keys_never_come_up() {
    let copy = BrowserEvent::KeyDown(KeyEvent { meta: true, ..create_key_event("KeyC", 100.0) });
    let shortcut =
        [create_key_down("KeyA", 0.0), create_key_down("MetaLeft", 30.0), copy, create_key_up("MetaLeft", 300.0)];
    let events = [&shortcut[..], &[create_key_down("KeyC", 600.0), create_key_up("KeyC", 690.0)]].concat();
    assert_eq!(format_strokes(&events), ["KeyA 0..", "|KeyC 600..690"]);
}

#[test]
fn a_shortcut_is_known_by_its_flags_where_the_browser_hides_modifiers() {
    let undo = BrowserEvent::KeyDown(KeyEvent { ctrl: true, ..create_key_event("KeyZ", 0.0) });
    assert!(
        format_strokes(&[vec![undo], create_edit("historyUndo", "", 1.0), vec![create_key_up("KeyZ", 80.0)]].concat())
            .is_empty()
    );
}

#[test]
fn caps_lock_as_a_toggle_blocks_no_stroke() {
    let events = [
        create_key_down("CapsLock", 0.0),
        create_key_down("KeyA", 200.0),
        create_key_up("KeyA", 280.0),
        create_key_up("CapsLock", 5000.0),
    ];
    assert_eq!(format_strokes(&events), ["KeyA 200..280"]);
}

#[test]
fn altgr_with_its_false_ctrl_is_ordinary_typing() {
    for flags in [false, true] {
        let at =
            BrowserEvent::KeyDown(KeyEvent { key: "@", ctrl: flags, alt: flags, ..create_key_event("KeyQ", 100.0) });
        let events =
            [create_key_down("ControlLeft", 0.0), create_key_down("AltRight", 0.0), at, create_key_up("KeyQ", 170.0)];
        assert_eq!(format_strokes(&events), ["KeyQ 100..170"]);
    }
}

#[test]
fn a_dead_key_and_its_letter_are_two_strokes() {
    let dead = BrowserEvent::KeyDown(KeyEvent { key: "Dead", ..create_key_event("Quote", 0.0) });
    for (input_type, typed) in [("insertText", "é"), ("insertText", "´x"), ("insertCompositionText", "é")] {
        let keys = vec![dead, create_key_up("Quote", 70.0), create_key_down("KeyE", 200.0)];
        let events = [keys, create_edit(input_type, typed, 201.0), vec![create_key_up("KeyE", 290.0)]].concat();
        assert_eq!(format_strokes(&events), ["Quote 0..70", "KeyE 200..290"]);
    }
}

#[test]
fn autofill_key_events_with_no_key_or_code_are_ignored() {
    for trusted in [false, true] {
        let blank = KeyEvent { trusted, ..KeyEvent::default() };
        assert!(format_strokes(&[BrowserEvent::KeyDown(blank), BrowserEvent::KeyUp(blank)]).is_empty());
    }
}

#[test]
fn text_that_is_pasted_dropped_dictated_or_filled_in_gives_a_reason_and_no_strokes() {
    let inserted = [
        create_edit("insertFromPaste", "x", 0.0),
        create_edit("insertFromDrop", "", 0.0),
        create_edit("insertText", "a dictated phrase", 0.0),
        create_soft_key("insertCompositionText", "swiped", 0.0),
        vec![BrowserEvent::Input(create_text_event("", "", 0.0))],
        vec![BrowserEvent::Input(create_text_event("insertText", "x", 0.0))],
        vec![BrowserEvent::Input(TextEvent { trusted: false, ..create_text_event("insertText", "x", 0.0) })],
    ];
    for (events, character_count) in inserted.into_iter().zip([1, 0, 17, 6, 0, 1, 1]) {
        assert_eq!(run_capture(&events), (vec![], vec![NonTypingInput::Inserted { character_count }]));
    }
}

#[test]
fn an_input_mask_that_echoes_each_key_changes_nothing() {
    let echo = BrowserEvent::Input(TextEvent::default());
    let typed = |code, time| {
        [
            vec![create_key_down(code, time)],
            create_edit("insertText", "a", time),
            vec![echo, create_key_up(code, time + 80.0)],
        ]
    };
    assert_eq!(
        format_strokes(&[typed("KeyA", 0.0), typed("KeyB", 200.0)].concat().concat()),
        ["KeyA 0..80", "KeyB 200..280"]
    );
}

#[test]
fn an_input_method_that_gives_codes_is_ordinary_typing_in_safaris_order_too() {
    let composing =
        |code, time| vec![BrowserEvent::KeyDown(KeyEvent { key: "Process", ..create_key_event(code, time) })];
    let events = [
        composing("KeyK", 0.0),
        create_edit("insertCompositionText", "ｋ", 1.0),
        vec![create_key_up("KeyK", 70.0)],
        composing("KeyA", 150.0),
        create_edit("insertCompositionText", "か", 151.0),
        vec![create_key_up("KeyA", 230.0)],
        create_edit("deleteCompositionText", "", 400.0),
        create_edit("insertFromComposition", "か", 401.0),
        composing("Enter", 399.0),
        vec![create_key_up("Enter", 480.0)],
    ];
    assert_eq!(format_strokes(&events.concat()), ["KeyK 0..70", "KeyA 150..230", "Enter 399..480"]);
}

#[test]
fn an_input_method_that_hides_its_keys_gives_a_reason_and_no_strokes() {
    for input_type in ["insertCompositionText", "insertText"] {
        assert_eq!(run_capture(&create_soft_key(input_type, "か", 0.0)), (vec![], vec![NonTypingInput::Composed]));
    }
}

#[test]
fn an_android_keyboard_is_read_from_its_input_events() {
    let word = |data, time| create_soft_key("insertCompositionText", data, time);
    let events = [
        word("H", 0.0),
        word("Ho", 200.0),
        word("H", 500.0),
        word("Hi", 700.0),
        word("Hi", 900.0),
        create_soft_key("insertText", " ", 902.0),
        create_soft_key("deleteContentBackward", "", 1200.0),
        create_soft_key("insertText", "l", 1400.0),
        create_soft_key("insertText", "l", 1550.0),
    ];
    #[rustfmt::skip]
    assert_eq!(format_strokes(&events.concat()), [
        "KeyH 0..", "KeyO 200..", "Backspace 500..", "KeyI 700..", "Space 902..", "Backspace 1200..", "KeyL 1400..",
        "KeyL 1550..",
    ]);
    assert_eq!(InputKind::of(&run_capture(&events.concat()).0), InputKind::Soft);
}

#[test]
fn a_soft_key_that_does_name_itself_counts_once() {
    let named = KeyEvent { key: "Backspace", ..create_key_event("", 0.0) };
    let events = [
        vec![BrowserEvent::KeyDown(named)],
        create_edit("deleteContentBackward", "", 1.0),
        vec![BrowserEvent::KeyUp(named)],
    ];
    assert_eq!(format_strokes(&events.concat()), ["Backspace 0..0"]);
}

#[test]
fn key_events_from_a_script_give_a_reason_and_no_strokes() {
    let scripted = KeyEvent { trusted: false, ..create_key_event("KeyA", 0.0) };
    let events = [BrowserEvent::KeyDown(scripted), BrowserEvent::KeyUp(scripted)];
    assert_eq!(run_capture(&events), (vec![], vec![NonTypingInput::Scripted]));
}

#[test]
fn a_script_cannot_set_the_hold_of_a_real_key() {
    let scripted = BrowserEvent::KeyUp(KeyEvent { trusted: false, ..create_key_event("KeyA", 10.0) });
    assert_eq!(format_strokes(&[create_key_down("KeyA", 0.0), scripted, create_key_up("KeyA", 90.0)]), ["KeyA 0..90"]);
}

#[test]
fn other_layouts_are_read_by_position() {
    for typed in ["a", "'", "й"] {
        let event = BrowserEvent::KeyDown(KeyEvent { key: typed, ..create_key_event("KeyQ", 0.0) });
        let events = [vec![event], create_edit("insertText", typed, 1.0), vec![create_key_up("KeyQ", 80.0)]];
        assert_eq!(format_strokes(&events.concat()), ["KeyQ 0..80"]);
    }
}

#[test]
fn two_keys_with_no_entry_of_their_own_are_distinguished() {
    let events = [
        create_key_down("IntlRo", 0.0),
        create_key_down("IntlYen", 40.0),
        create_key_up("IntlRo", 70.0),
        create_key_up("IntlYen", 130.0),
    ];
    assert_eq!(format_strokes(&events), ["Other 0..70", "Other 40..130"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_events_give_strokes_in_press_order_with_no_modifier_and_no_negative_hold(
        steps in prop::collection::vec((0..6_usize, 0..7_usize, 0.0..900.0), 0..200),
    ) {
        let codes = ["KeyA", "KeyB", "ShiftLeft", "ControlLeft", "MetaLeft", "F5", ""];
        let mut time = 0.0;
        let event = |&(action, code, gap): &(usize, usize, f64)| {
            time += gap;
            let insert = BrowserEvent::BeforeInput(create_text_event("insertText", "c", time));
            let (press, release) = (create_key_down(codes[code], time), create_key_up(codes[code], time));
            [press, press, release, release, insert, BrowserEvent::Blur][action]
        };
        let (strokes, _) = run_capture(&steps.iter().map(event).collect::<Vec<_>>());
        prop_assert!(strokes.is_sorted_by(|first, second| first.press <= second.press));
        prop_assert!(strokes.iter().all(|stroke| stroke.key < Key::SHIFT && stroke.release.is_none_or(|release| release >= stroke.press)));
    }
}
