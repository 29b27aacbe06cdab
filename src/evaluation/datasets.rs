//! The public keystroke data sets: each one's path, test users and verification split.

use super::split::SplitRule;
use crate::dataset::User;
use crate::encoder::{GALLERY_KEYS, SAMPLE_KEYS};

/// How one public data set is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicDataset {
    /// The name in tables.
    pub name: &'static str,
    /// The file or directory, relative to the data directory (`KEYPRINT_DATA`).
    pub path: &'static str,
    /// How each test user's typing is divided for verification.
    pub split_rule: SplitRule,
    test_users: TestUsers,
}

/// The users who are kept for testing. The others may be trained on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TestUsers {
    All,
    /// Those whose name ends in an even digit.
    EvenNumbered,
    /// The second, the fourth and so on, in reading order.
    OddIndexed,
}

impl PublicDataset {
    /// Divides `users`, all of this data set's in reading order, into the test users and the training users.
    pub fn partition_users(&self, users: Vec<User>) -> (Vec<User>, Vec<User>) {
        let (mut test_users, mut training_users) = (Vec::new(), Vec::new());
        for (index, user) in users.into_iter().enumerate() {
            let is_test_user = match self.test_users {
                TestUsers::All => true,
                TestUsers::EvenNumbered => user.name.ends_with(['0', '2', '4', '6', '8']),
                TestUsers::OddIndexed => index % 2 == 1,
            };
            if is_test_user { &mut test_users } else { &mut training_users }.push(user);
        }
        (test_users, training_users)
    }
}

const ESSAY_SPLIT: SplitRule =
    SplitRule::FirstAndLastKeys { gallery_keys: GALLERY_KEYS, probe_keys: SAMPLE_KEYS, min_keys: 1000 };
const MONACO_SPLIT: SplitRule = SplitRule::LaterSessions { first_probe_session: 2, keys_per_session: 100 };

/// Aalto: transcribed sentences, one to a session.
pub const AALTO: PublicDataset = PublicDataset {
    name: "Aalto",
    path: "aalto/files",
    split_rule: SplitRule::FirstAndLastSessions,
    test_users: TestUsers::All,
};

/// The KLiCKe essays that are held out of training. The shipped models are calibrated on them.
pub const KLICKE_DEV: PublicDataset =
    PublicDataset { name: "KLiCKe dev", path: "klicke/dev", split_rule: ESSAY_SPLIT, test_users: TestUsers::All };

/// BB-MAS: everyone on one desktop computer. The shipped models are trained on the odd-numbered users.
pub const BB_MAS: PublicDataset =
    PublicDataset { name: "BB-MAS", path: "bbmas", split_rule: ESSAY_SPLIT, test_users: TestUsers::EvenNumbered };

/// Monaco's free text, in several sessions.
pub const MONACO_FREE_TEXT: PublicDataset = PublicDataset {
    name: "Monaco free text",
    path: "monaco/free_text.csv",
    split_rule: MONACO_SPLIT,
    test_users: TestUsers::All,
};

/// Monaco's transcribed text, in several sessions.
pub const MONACO_FIXED_TEXT: PublicDataset = PublicDataset {
    name: "Monaco copied text",
    path: "monaco/fixed_text.csv",
    split_rule: MONACO_SPLIT,
    test_users: TestUsers::All,
};

/// Monaco's phone number, typed on a phone once in each session.
pub const MONACO_MOBILE: PublicDataset = PublicDataset {
    name: "a phone number on a phone (Monaco)",
    path: "monaco/mobile.csv",
    split_rule: SplitRule::SessionHalves,
    test_users: TestUsers::All,
};

/// MOBIKEY: passwords typed on phones, with pressure. No shipped model is trained on it.
pub const MOBIKEY: PublicDataset = PublicDataset {
    name: "MOBIKEY",
    path: "mobikey",
    split_rule: SplitRule::LaterSessions { first_probe_session: 1, keys_per_session: GALLERY_KEYS },
    test_users: TestUsers::OddIndexed,
};
