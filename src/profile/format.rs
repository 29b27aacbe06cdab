//! A profile as bytes: a signature, the format number, the profile in postcard's encoding, and a CRC-32.

use super::{Profile, format_1};
use crate::encoder::Encoder;
use serde::de::DeserializeOwned;

const SIGNATURE: &[u8] = b"KEYPRINT";

/// Why bytes could not be opened as a profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProfileError {
    /// The bytes do not start with the signature.
    #[error("this is not a Keyprint profile")]
    NotAProfile,
    /// The bytes exceed [`Profile::MAX_BYTES`].
    #[error("the file is too large to be a profile: the limit is {} MB", Profile::MAX_BYTES >> 20)]
    TooLarge,
    /// The bytes were truncated or altered.
    #[error("the profile is damaged: its checksum is {actual:#010x}, expected {expected:#010x}")]
    ChecksumMismatch {
        /// The checksum that the file ends with.
        expected: u32,
        /// The checksum of its content.
        actual: u32,
    },
    /// A later release wrote the profile.
    #[error("the profile is in format {format}, which needs a newer release of Keyprint")]
    NewerFormat {
        /// The format number in the file.
        format: u8,
    },
    /// The content does not decode in the format that it names.
    #[error("the profile is damaged: its content does not decode")]
    Malformed,
    /// A value is outside what Keyprint writes.
    #[error("the profile is damaged: `{field}` has an invalid value")]
    InvalidField {
        /// The name of the field in the stored format.
        field: &'static str,
    },
}

impl Profile {
    /// The format that [`Profile::to_bytes`] writes.
    pub(crate) const FORMAT: u8 = 2;
    /// The size limit of a serialised profile. A full one is far smaller.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Serialises the profile as it is stored and exported.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = [SIGNATURE, &[Self::FORMAT]].concat();
        let mut bytes = postcard::to_extend(self, header).expect("a vector has room, and every length is known");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Deserialises `bytes` of any released format, and validates all that does not depend on the model.
    ///
    /// # Errors
    ///
    /// Fails with the first [`ProfileError`] found.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ProfileError> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(ProfileError::NotAProfile);
        }
        if bytes.len() > Self::MAX_BYTES {
            return Err(ProfileError::TooLarge);
        }
        let (content, checksum) = bytes.split_last_chunk().ok_or(ProfileError::Malformed)?;
        let (expected, actual) = (u32::from_le_bytes(*checksum), crc32fast::hash(content));
        if actual != expected {
            return Err(ProfileError::ChecksumMismatch { expected, actual });
        }
        let profile: Self = match content.get(SIGNATURE.len()..) {
            Some([1, body @ ..]) => decode_body::<format_1::Profile>(body)?.into(),
            Some([Self::FORMAT, body @ ..]) => decode_body(body)?,
            Some(&[format, ..]) if format > Self::FORMAT => return Err(ProfileError::NewerFormat { format }),
            _ => return Err(ProfileError::Malformed),
        };
        profile.validate()?;
        Ok(profile)
    }

    /// As [`Profile::from_bytes`], for use with `encoder`: its galleries must also fit that model.
    ///
    /// # Errors
    ///
    /// Fails with the first [`ProfileError`] found.
    pub fn open(bytes: &[u8], encoder: &Encoder) -> Result<Self, ProfileError> {
        let profile = Self::from_bytes(bytes)?;
        profile.validate_dimensions(encoder)?;
        Ok(profile)
    }
}

fn decode_body<T: DeserializeOwned>(body: &[u8]) -> Result<T, ProfileError> {
    match postcard::take_from_bytes(body) {
        Ok((value, [])) => Ok(value),
        _ => Err(ProfileError::Malformed),
    }
}
