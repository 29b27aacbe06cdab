//! What a keystroke is.

use super::lesson::{Built, Lesson, Plan};
use crate::plot::{Axis, Chart, Layer, Plot, Tone};
use crate::ui::{El, el};
use keyprint::Millis;
use keyprint::keystroke::{Stroke, latencies};
use keyprint_sdk::{Capture, Captured};

pub const PLAN: Plan = Plan {
    name: "keystroke",
    title: "Keystrokes",
    question: "What does a keyboard know about you?",
    background: "Each key gives two times: down and up. The hold is how long a key stays down. The flight runs from \
                 one key's release to the next key's press.",
    task: "Type “the” slowly, then as fast as you can. Can you make a flight negative?",
    answer: "A flight is negative when a key goes down before the last comes up, as about a fifth of all keys do. \
             Which keys you overlap, and how long you hold each, are habits of your hands. Nobody chooses them, and \
             they are all that Keyprint measures.",
    build,
};

const KEYS_ON_TIMELINE: usize = 8;
const KEYS_KEPT: usize = 200;
/// Longer flights are pauses, and are drawn at the edge.
const LONGEST_FLIGHT_MS: f64 = 600.0;

/// A labelled field and its text box, which calls `typed` with each stroke.
pub fn text_box(label: &str, mut typed: impl FnMut(Stroke) + 'static) -> (El, El) {
    let text = el("textarea").attr("rows", "2").attr("autocomplete", "off").attr("spellcheck", "false");
    // A lesson is never taken down, so its capture never ends.
    std::mem::forget(Capture::on(&text, move |captured| {
        if let Captured::Stroke(stroke) = captured {
            typed(stroke);
        }
    }));
    (el("label.field").child(&el("span").text(label)).child(&text), text)
}

pub fn milliseconds(time: Option<Millis>) -> String {
    time.map_or_else(|| "–".into(), |time| format!("{:.0} ms", time.0))
}

fn build(lesson: &Lesson) -> Built {
    let (timeline, cloud) =
        (lesson.plot("Your last keys, each from down to up"), lesson.plot("Your holds and flights"));
    timeline.empty("Type in the box, and each key appears here as a line.");
    cloud.empty("Each key also becomes a dot here.");
    let (hold, flight) = (lesson.stat("Last hold"), lesson.stat("Last flight"));
    let (mut strokes, checked) = (Vec::new(), lesson.clone());
    let (field, _) = text_box("Type here", move |stroke| {
        strokes.drain(..strokes.len().saturating_sub(KEYS_KEPT - 1));
        strokes.push(stroke);
        show_timeline(&timeline, &strokes);
        show_cloud(&cloud, &strokes);
        let Some(last) = latencies(&strokes).last() else { return };
        hold.text(&milliseconds(last.hold));
        flight.text(&milliseconds(last.inter_key.or(last.press)));
        let overlap = last.inter_key.filter(|&flight| flight < Millis(0.0)).map(|flight| Millis(-flight.0));
        checked
            .check(overlap.is_some(), &format!("Two of your keys were down together for {}.", milliseconds(overlap)));
    });
    lesson.control(&field);
    Ok(())
}

/// Keys are numbered and not named, since a plot can be saved.
fn show_timeline(plot: &Plot, strokes: &[Stroke]) {
    let shown = &strokes[strokes.len().saturating_sub(KEYS_ON_TIMELINE)..];
    let pause = |pair: &[Stroke]| pair[1].after_break || (pair[1].press - pair[0].press).0 > 2.0 * LONGEST_FLIGHT_MS;
    let shown = &shown[shown.windows(2).rposition(pause).map_or(0, |at| at + 1)..];
    let span = |stroke: &Stroke| {
        let down = (stroke.press - shown[0].press).0;
        let up = down + stroke.hold().unwrap_or_default().0;
        [down, down.midpoint(up), up]
    };
    let axes = Chart::new(Axis::linear("Time (ms)").starting_at_zero(), Axis::categories("Key", 1..=KEYS_ON_TIMELINE));
    plot.show(axes.with(Layer::intervals("Key down", Tone::Genuine, shown.iter().map(span))));
}

fn show_cloud(plot: &Plot, strokes: &[Stroke]) {
    let dots = latencies(strokes).filter_map(|it| Some((it.inter_key.or(it.press)?.0, it.hold.unwrap_or_default().0)));
    let flights = Axis::linear("Flight before the key (ms)").range(-150.0, LONGEST_FLIGHT_MS);
    plot.show(
        Chart::new(flights, Axis::linear("Hold (ms)").range(0.0, 250.0))
            .with(Layer::rule_x("Overlap ends", Tone::Muted, 0.0))
            .with(Layer::points("Keys", Tone::Genuine, dots)),
    );
    let soft = strokes.iter().all(|stroke| stroke.hold() < Some(Millis(10.0)));
    plot.set_summary(if soft {
        "This keyboard reports no holds, as most on phones don't. Overlaps need real keys."
    } else {
        ""
    });
}
