//! Score files for bob.measure and pyeer. Both tools expect similarity scores.

use super::Trials;

/// The format of a score file for an external tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScoreFile {
    /// For `bob measure`: each line is `1` for a genuine trial or `-1` for an impostor trial, a space and the score.
    Bob,
    /// For pyeer's `geteerinf -g`: one genuine score per line.
    PyeerGenuine,
    /// For pyeer's `geteerinf -i`: one impostor score per line.
    PyeerImpostor,
}

impl ScoreFile {
    /// Returns a file name that starts with `stem`, such as `stem-bob.txt`.
    pub fn format_file_name(self, stem: &str) -> String {
        format!("{stem}-{}.txt", ["bob", "genuine", "impostor"][self as usize])
    }

    /// Formats the scores of `trials` at full precision, so that the tool computes the same ties.
    pub fn format_scores(self, trials: &Trials) -> String {
        let format_lines =
            |prefix: &str, scores: &[f64]| scores.iter().map(|score| format!("{prefix}{score}\n")).collect::<String>();
        match self {
            Self::Bob => format_lines("1 ", trials.genuine()) + &format_lines("-1 ", trials.impostor()),
            Self::PyeerGenuine => format_lines("", trials.genuine()),
            Self::PyeerImpostor => format_lines("", trials.impostor()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bob_file_has_labelled_scores_and_pyeer_has_one_file_per_class() {
        let trials = Trials::new(vec![2.5, 0.1 + 0.2], vec![-7.0]).unwrap();
        assert_eq!(ScoreFile::Bob.format_scores(&trials), "1 0.30000000000000004\n1 2.5\n-1 -7\n");
        assert_eq!(ScoreFile::PyeerGenuine.format_scores(&trials), "0.30000000000000004\n2.5\n");
        assert_eq!(ScoreFile::PyeerImpostor.format_scores(&trials), "-7\n");
    }
}
