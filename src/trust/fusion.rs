//! Fusion of typing and context evidence in the live decision.

use crate::Evidence;

/// Adds `context` evidence to `typing` evidence. Negative `context` counts in full. Positive `context` is capped at
/// `max(typing, 0)`, so that context alone never supports a match.
pub fn fuse_with_typing(typing: Evidence, context: Option<Evidence>) -> Evidence {
    let max_context = typing.0.max(0.0);
    typing + Evidence(context.map_or(0.0, |context| context.0.min(max_context)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positive_context_evidence_is_capped_by_typing_evidence() {
        assert_eq!(fuse_with_typing(Evidence(-0.5), Some(Evidence(9.0))), Evidence(-0.5));
        assert_eq!(fuse_with_typing(Evidence(1.0), Some(Evidence(9.0))), Evidence(2.0));
        assert_eq!(fuse_with_typing(Evidence(1.0), Some(Evidence(-3.0))), Evidence(-2.0));
        assert_eq!(fuse_with_typing(Evidence(1.0), None), Evidence(1.0));
    }
}
