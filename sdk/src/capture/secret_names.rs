//! Recognises the names and labels of fields that hold secrets.

/// A field is secret if its description has one of these as a word, or as two words in a row.
#[rustfmt::skip]
const SECRET_WORDS: [&str; 34] = [
    "pass", "passwd", "passphrase", "passcode", "pw", "pwd", "pin", "secret", "ssn",
    "otp", "totp", "mfa", "2fa", "onetime", "smscode", "authcode", "securitycode", "verificationcode", "recoverycode",
    "cvc", "cvv", "csc", "cardnumber", "cardnum", "cardno", "creditcard", "ccnumber", "ccnum", "ccexp", "ccname",
    "cctype", "ccgiven", "ccfamily", "ccadditional",
];

/// Returns whether `description`, in any usual casing, names a password, a card or a one-time code.
pub(super) fn is_secret_description(description: &str) -> bool {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in description.chars() {
        if previous.is_ascii_lowercase() && !character.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_ascii_alphanumeric() { character.to_ascii_lowercase() } else { ' ' });
        previous = character;
    }
    let words: Vec<_> = spaced.split_ascii_whitespace().collect();
    spaced.contains("password")
        || words.iter().any(|word| SECRET_WORDS.contains(word))
        || words.windows(2).any(|pair| SECRET_WORDS.contains(&pair.concat().as_str()))
}

#[cfg(test)]
mod tests {
    use super::is_secret_description;

    #[test]
    fn usual_spellings_of_a_secret_are_recognised() {
        let tokens = ["current-password", "billing cc-number", "cc-exp-month", "cc-csc", "one-time-code"];
        let names = ["newpassword2", "user[pwd]", "cardNumber", "card_number", "CVV", "cvv2", "otp1", "2fa", "userPIN"];
        for description in tokens.into_iter().chain(names) {
            assert!(is_secret_description(description), "{description}");
        }
    }

    #[test]
    fn a_word_that_only_contains_a_secret_word_is_not_a_secret() {
        for description in ["typing", "shipping", "passenger", "cc", "hotpot", "postcode", "secretary", "off"] {
            assert!(!is_secret_description(description), "{description}");
        }
    }
}
