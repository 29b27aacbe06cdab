//! The first page: type, enrol and be verified. Its authenticator is the SDK's.

mod encoders;
mod plots;
mod print;
mod profile;
mod projection;
mod record;
mod ribbon;
mod verdict;
mod visit;

use crate::ui::{self, Control, El, download};
use gloo_timers::callback::Timeout;
use keyprint::trust::State;
use keyprint_sdk::{Keyprint, Options};
use std::cell::RefCell;
use std::rc::Rc;
use visit::Visit;
use wasm_bindgen::{JsCast, JsError};
use web_sys::{Element, KeyboardEvent};

const VIEW: &str = "verify";
const TAB: u32 = 9;
/// The name under which the visitor's profile is stored.
pub(super) const USER: &str = "visitor";

/// Builds the page inside `root`. The text box appears only once it is listened to, so that no key is lost.
pub async fn mount(root: &El) -> Result<(), JsError> {
    let keyprint = Keyprint::load(Options::new(USER)).await?;
    root.markup(include_str!("page.html"));
    let text_box = root.find("#typing");
    let someone_else = Control::switch("Someone else is typing", false);
    let encoder = Control::segments("Encoder", &[("adaptive", "Default encoder"), ("paper", "The paper's encoder")])
        .in_address(VIEW, "encoder");
    root.find("#verify-switch-note").before(&someone_else.el);
    someone_else.el.find("input").attr("aria-describedby", "verify-switch-note");
    root.find(".verify-evidence").child(&encoder.el);

    let visit = Rc::new(RefCell::new(Visit::new(root, &keyprint, &someone_else, &encoder)?));
    let act = |action: fn(&mut Visit)| {
        let visit = visit.clone();
        move || action(&mut visit.borrow_mut())
    };
    let (encoder_changed, typist_changed) = (act(Visit::draw), act(Visit::change_typist));
    encoder.on_change(move |_| encoder_changed());
    let judge = keyprint.clone();
    someone_else.on_change(move |someone_else| {
        judge.set_learning(!someone_else);
        typist_changed();
    });
    let judge = keyprint.clone();
    root.find(".handover").children([
        ui::button("It is me: learn this keyboard", move || judge.add_keyboard())
            .attr("id", "verify-vouch")
            .class("quiet", true),
        ui::button("Let a stranger try", act(Visit::try_stranger)).attr("id", "verify-stranger"),
    ]);
    let scored = visit.clone();
    root.find("#verify-det .actions")
        .child(&download::score_buttons("keyprint", move || scored.borrow().error_rates()));
    profile::mount(&root.find("#verify-profile"), &keyprint, act(Visit::start_again));
    add_prompt(root, &text_box);
    enrol_on_first_key(&text_box, &keyprint);

    visit.borrow_mut().show_assessment();
    visit.borrow_mut().draw();
    // The page is never unmounted.
    std::mem::forget((keyprint.watch(&text_box), keyprint.subscribe(move |event| visit.borrow_mut().handle(event))));
    keep_focus(root, text_box);
    Ok(())
}

/// With a mouse, the text box has the focus at first and again after each click, so that the next space isn't
/// taken as another click. On a touch screen that would cover the page with a keyboard.
fn keep_focus(root: &El, text_box: El) {
    if ui::window().match_media("(pointer: fine)").ok().flatten().is_some_and(|query| query.matches()) {
        text_box.focus().ok();
        root.find(".hero").on("pointerup", move |event| {
            let target = event.target().map(|target| El::from(target.unchecked_into::<Element>()));
            if target.is_some_and(|target| target.closest("button, label").is_ok_and(|found| found.is_some())) {
                let text_box = text_box.clone();
                // After the click, which moves the focus itself.
                Timeout::new(0, move || drop(text_box.focus())).forget();
            }
        });
    }
}

fn add_prompt(root: &El, text_box: &El) {
    let prompt = ui::prompt(text_box).attr("id", "verify-prompt");
    text_box.attr("aria-describedby", "verify-prompt").before(&prompt);
    let mode =
        Control::segments("What to type", &[("copy", "Copy"), ("free", "Write freely")]).in_address(VIEW, "text");
    let label = root.find(".desk-head").child(&mode.el).find("label[for]");
    let follow = move |mode: String| {
        let copying = mode == "copy";
        prompt.visible(copying);
        label.text(if copying {
            "Copy this at your usual pace. Slips don't matter."
        } else {
            "Write anything: your day so far, perhaps."
        });
    };
    follow(mode.value());
    mode.on_change(follow);
}

/// Whoever types where there is no profile becomes its owner. Soft keyboards may send no key events.
pub(super) fn enrol_on_first_key(text_box: &El, keyprint: &Keyprint) {
    for event in ["keydown", "beforeinput"] {
        let keyprint = keyprint.clone();
        text_box.on(event, move |event| {
            let passing_through = event.dyn_ref::<KeyboardEvent>().is_some_and(|key| key.key_code() == TAB);
            if event.is_trusted() && !passing_through && keyprint.assessment().state == State::Unenrolled {
                keyprint.enrol();
            }
        });
    }
}
