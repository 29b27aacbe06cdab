//! Passes DOM events to the engine.

mod dom_event;
mod fields;
mod secret_names;

use fields::FieldFilter;
use gloo_events::{EventListener, EventListenerOptions};
use keyprint::keystroke::{self, BrowserEvent, NonTypingInput, Stroke};
use std::cell::RefCell;
use std::rc::Rc;
use web_sys::{Element, Event, EventTarget};

const EVENT_TYPES: [&str; 7] = ["keydown", "keyup", "beforeinput", "input", "paste", "drop", "focusout"];

/// The input of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Captured {
    /// A key was typed. Strokes come in press order, each once it is complete.
    Stroke(Stroke),
    /// Text arrived in another way.
    NonTyping(NonTypingInput),
}

/// Listens to an element and the fields inside it, until it is dropped. Password, card and one-time-code fields are
/// left out, as is anything inside an element with the attribute `data-keyprint-ignore`.
#[must_use = "dropping it stops the capture"]
pub struct Capture {
    _listeners: Vec<EventListener>,
}

impl Capture {
    /// Calls `callback` with whatever is typed in `root`.
    pub fn on(root: &Element, callback: impl FnMut(Captured) + 'static) -> Self {
        let (capture, callback) = (RefCell::new(keystroke::Capture::default()), RefCell::new(callback));
        let recorder = Recorder::new(move |event| {
            let non_typing_input = capture.borrow_mut().handle_event(event).map(Captured::NonTyping);
            // A callback that moves the focus re-enters here, and the outer call then delivers the strokes.
            let Ok(mut callback) = callback.try_borrow_mut() else { return };
            let strokes = std::iter::from_fn(|| capture.borrow_mut().pop()).map(Captured::Stroke);
            non_typing_input.into_iter().chain(strokes).for_each(&mut *callback);
        });
        recorder.capture(root)
    }
}

/// Merges the events of any number of elements into one stream.
pub(crate) struct Recorder {
    filter: Option<Rc<FieldFilter>>,
    /// Watched elements may be nested, and then an event arrives more than once.
    last_event: RefCell<Option<Event>>,
    callback: Box<dyn Fn(BrowserEvent)>,
}

impl Recorder {
    pub fn new(callback: impl Fn(BrowserEvent) + 'static) -> Rc<Self> {
        Rc::new(Self {
            filter: FieldFilter::get_shared(),
            last_event: RefCell::default(),
            callback: Box::new(callback),
        })
    }

    pub fn capture(self: &Rc<Self>, root: &Element) -> Capture {
        self.filter.iter().for_each(|filter| filter.scan_subtree(root));
        let forward_events = |target: &EventTarget, event_type| {
            let recorder = Rc::clone(self);
            add_capture_listener(target, event_type, move |event| recorder.handle_event(event_type, event))
        };
        let window_listener = web_sys::window().map(|window| forward_events(&window, "blur"));
        let root_listeners = EVENT_TYPES.iter().map(|event_type| forward_events(root, event_type));
        Capture { _listeners: root_listeners.chain(window_listener).collect() }
    }

    fn handle_event(&self, event_type: &str, event: &Event) {
        if self.last_event.replace(Some(event.clone())).as_ref() == Some(event) {
            return;
        }
        if self.filter.as_ref().is_some_and(|filter| filter.allows_event(event)) {
            dom_event::convert_event(event_type, event, &self.callback);
        } else {
            (self.callback)(BrowserEvent::Blur);
        }
    }
}

/// Listens passively, and before the page's own handlers can stop the event.
fn add_capture_listener(
    target: &EventTarget,
    event_type: &'static str,
    listener: impl FnMut(&Event) + 'static,
) -> EventListener {
    EventListener::new_with_options(target, event_type, EventListenerOptions::run_in_capture_phase(), listener)
}
