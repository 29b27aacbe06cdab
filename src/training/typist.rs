//! The typists of a training corpus.

use super::{CorpusPartition, TrainError};
use crate::keystroke::{InputKind, Stroke, concatenate};

/// All recorded typing of one person.
pub struct TrainingTypist {
    /// The sessions, concatenated and without modifiers.
    pub(super) strokes: Vec<Stroke>,
    pub(super) kind: InputKind,
    pub(super) uses_shared_device: bool,
}

impl TrainingTypist {
    /// A person who typed `sessions` on their own computer.
    pub fn new(sessions: &[&[Stroke]]) -> Self {
        let mut strokes = concatenate(sessions);
        // A break before a removed modifier moves to the next key.
        let mut has_pending_break = false;
        strokes.retain_mut(|stroke| {
            stroke.after_break |= has_pending_break;
            has_pending_break = stroke.after_break && stroke.key.is_modifier();
            !stroke.key.is_modifier()
        });
        strokes.shrink_to_fit();
        Self { kind: InputKind::of(&strokes), strokes, uses_shared_device: false }
    }

    /// Marks this person as one of several who used the same computer. Such typists are batched together, so that the
    /// device does not predict the identity.
    pub fn with_shared_device(self) -> Self {
        Self { uses_shared_device: true, ..self }
    }
}

/// Selects the `typists` with at least `min_keys` keys, and fails if there are fewer than `min_typists` of them.
pub(super) fn select_typists<'a>(
    typists: impl IntoIterator<Item = &'a TrainingTypist>,
    partition: CorpusPartition,
    min_typists: usize,
    min_keys: usize,
) -> Result<Vec<&'a TrainingTypist>, TrainError> {
    let selected: Vec<_> = typists.into_iter().filter(|typist| typist.strokes.len() >= min_keys).collect();
    if selected.len() < min_typists {
        return Err(TrainError::TooFewTypists { partition, min_typists, min_keys, actual: selected.len() });
    }
    Ok(selected)
}
