//! The events of a [`Keyprint`](crate::Keyprint), and their delivery to subscribers.

use keyprint::keystroke::{InputKind, Stroke};
use keyprint::trust::{Assessment, ScoredSample};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

/// An event of a [`Keyprint`](crate::Keyprint).
#[derive(Clone)]
pub enum Event {
    /// The assessment changed.
    Assessment(Assessment),
    /// A stroke is complete. Strokes spell out the text: show their timings, and never store or log them.
    Stroke(Stroke, InputKind),
    /// A sample is complete.
    Sample(ScoredSample),
}

type Subscriber = RefCell<dyn FnMut(&Event)>;

/// Keeps a subscriber subscribed, until it is dropped.
#[must_use = "dropping it unsubscribes"]
pub struct Subscription {
    _subscriber: Rc<Subscriber>,
}

/// Delivers events in order. A subscriber may call anything, and the events that it causes are queued.
#[derive(Default)]
pub(crate) struct Subscribers {
    subscribers: RefCell<Vec<Weak<Subscriber>>>,
    queue: RefCell<VecDeque<Event>>,
    is_delivering: Cell<bool>,
}

impl Subscribers {
    pub fn add(&self, subscriber: impl FnMut(&Event) + 'static) -> Subscription {
        let subscriber: Rc<Subscriber> = Rc::new(RefCell::new(subscriber));
        let mut subscribers = self.subscribers.borrow_mut();
        subscribers.retain(|subscriber| subscriber.strong_count() > 0);
        subscribers.push(Rc::downgrade(&subscriber));
        Subscription { _subscriber: subscriber }
    }

    pub fn dispatch(&self, events: impl IntoIterator<Item = Event>) {
        self.queue.borrow_mut().extend(events);
        if self.is_delivering.replace(true) {
            return;
        }
        for event in std::iter::from_fn(|| self.queue.borrow_mut().pop_front()) {
            let subscribers = self.subscribers.borrow().clone();
            subscribers.iter().filter_map(Weak::upgrade).for_each(|subscriber| subscriber.borrow_mut()(&event));
        }
        self.is_delivering.set(false);
    }
}
