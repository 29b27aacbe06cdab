//! The assignment of roles to a table's columns, and its text form.

use super::{Role, TimeUnit};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// How to read a table. Its text form is a comma-separated list of `ROLE=SOURCE` pairs and settings:
///
/// ```
/// let mapping: keyprint::dataset::Mapping = "user=@file,key=Button,press=Down,release=Up,unit=s".parse()?;
/// # Ok::<(), keyprint::dataset::ImportError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    /// The source of each role. The mapping applies to tables that have all of these columns.
    pub sources: BTreeMap<Role, Source>,
    /// `file=`: restricts the mapping to files whose name contains this text.
    pub file_filter: Option<String>,
    /// `unit=`: the unit of numeric times. If `None`, it is inferred from their magnitude and intervals.
    pub unit: Option<TimeUnit>,
    /// `down=`: the [`Role::Direction`] value of a key-down, for tables that don't use words such as `down` and `up`.
    pub down_value: Option<String>,
}

/// The source of a role's values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The column with this name, ignoring case, spaces and punctuation.
    ColumnName(String),
    /// `#N`: the column with this number, from 1.
    ColumnNumber(usize),
    /// `@file`: the file name without its extension.
    FileName,
    /// `@folderN`: the name of the directory this many levels above the file. `@folder` is level 1.
    DirectoryName(usize),
    /// `@file:N` or `@folder:N`: one part of a name, as [`Source::split_name`] splits it.
    NamePart {
        /// 0 for the file name without its extension, and otherwise the level of a [`Source::DirectoryName`].
        level: usize,
        /// Number of the part, from 1.
        number: usize,
    },
}

/// Why a [`Mapping`] can't be parsed, or can't read a table.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MappingError {
    /// A list item has no `=`.
    #[error("\"{item}\" in the mapping: expected ROLE=COLUMN")]
    InvalidSyntax {
        /// The list item.
        item: String,
    },
    /// The text before `=` is neither a role nor a setting.
    #[error("unknown role \"{name}\" in the mapping: the roles are {}", list_role_names())]
    UnknownRole {
        /// The unknown name.
        name: String,
    },
    /// The value of `unit=` is not a [`TimeUnit::symbol`].
    #[error("unknown unit \"{symbol}\" in the mapping: the units are s, ms, us, ns and days")]
    UnknownUnit {
        /// The unknown symbol.
        symbol: String,
    },
    /// The text after `=` is not a [`Source`].
    #[error("\"{text}\" in the mapping is not a column name, #1 for the first column, @file, @folder2 or @file:1")]
    InvalidSource {
        /// The text after `=`.
        text: String,
    },
    /// A role is assigned twice.
    #[error("the mapping assigns the role {role} twice")]
    DuplicateRole {
        /// The repeated role.
        role: Role,
    },
    /// Two mutually exclusive roles are assigned.
    #[error("the mapping can't have both {first} and {second}")]
    ConflictingRoles {
        /// One of the roles.
        first: Role,
        /// The other role.
        second: Role,
    },
    /// A role other than the user or the session has a file or directory name as its source.
    #[error("the mapping can take only the user and the session from a file or directory name, not {role}")]
    InvalidPathRole {
        /// The role that needs a column.
        role: Role,
    },
    /// [`Role::User`] is not assigned.
    #[error("the mapping needs a user: a column, the file name or a directory name")]
    MissingUser,
    /// Only one of latitude and longitude is assigned.
    #[error("the mapping needs both latitude and longitude")]
    MissingCoordinate,
    /// Key times are assigned, but no key.
    #[error("the mapping needs a key for its key times: key, key_code or char_code")]
    MissingKey,
    /// An up-down latency is assigned, but not [`Role::Hold`].
    #[error("the mapping needs a hold, since {role} starts at a release")]
    MissingHold {
        /// The latency role.
        role: Role,
    },
    /// No role that carries data is assigned.
    #[error("the mapping needs a key, a WiFi network, a position, an app or a lock")]
    MissingChannel,
    /// A key is assigned, but no time.
    #[error("the mapping needs the time of the press, or a latency such as dd_next")]
    MissingPressTime,
    /// A context role is assigned, but not [`Role::Time`].
    #[error("the mapping needs the time of the event")]
    MissingEventTime,
}

fn list_role_names() -> String {
    Role::iter().map(Role::name).collect::<Vec<_>>().join(", ")
}

impl Mapping {
    /// Sets of roles of which a mapping may assign at most one, each in order of preference.
    pub(super) const EXCLUSIVE_ROLES: [&[Role]; 3] =
        [&[Role::KeyCode, Role::CharCode, Role::Key], &[Role::Release, Role::Hold, Role::Direction], &Role::LATENCIES];

    pub(super) fn has_role(&self, role: Role) -> bool {
        self.sources.contains_key(&role)
    }

    pub(super) fn has_any_role(&self, roles: &[Role]) -> bool {
        self.find_role(roles).is_some()
    }

    /// The first of `roles` that is assigned.
    pub(super) fn find_role(&self, roles: &[Role]) -> Option<Role> {
        roles.iter().copied().find(|&role| self.has_role(role))
    }

    /// Checks that the mapping can read a table, and that it uses every column that it names.
    ///
    /// # Errors
    ///
    /// The first missing or conflicting role.
    pub fn validate(&self) -> Result<(), MappingError> {
        let require = |condition: bool, error| if condition { Ok(()) } else { Err(error) };
        require(self.has_role(Role::User), MappingError::MissingUser)?;
        for (&role, source) in &self.sources {
            let is_name_role = matches!(role, Role::User | Role::Session);
            require(source.is_column() || is_name_role, MappingError::InvalidPathRole { role })?;
        }
        require(self.has_role(Role::Latitude) == self.has_role(Role::Longitude), MappingError::MissingCoordinate)?;

        self.validate_latency_roles()?;

        let has_latency = self.has_any_role(&Role::LATENCIES);
        let has_key = self.has_any_role(&Role::KEYS) || self.has_role(Role::LatencyColumns);
        let has_context = self.has_any_role(&Role::CONTEXT);
        let has_time = has_latency || self.has_any_role(&[Role::Press, Role::Time]);
        let has_key_times = has_latency || self.has_any_role(&[Role::Release, Role::Hold, Role::Direction]);
        require(has_key || !has_key_times, MappingError::MissingKey)?;
        require(has_key || has_context || self.has_role(Role::Pressure), MappingError::MissingChannel)?;
        require(has_time || !has_key, MappingError::MissingPressTime)?;
        require(if has_context { self.has_role(Role::Time) } else { has_time }, MappingError::MissingEventTime)?;

        for roles in Self::EXCLUSIVE_ROLES {
            let mut assigned = roles.iter().copied().filter(|&role| self.has_role(role));
            if let (Some(first), Some(second)) = (assigned.next(), assigned.next()) {
                return Err(MappingError::ConflictingRoles { first, second });
            }
        }
        Ok(())
    }

    /// Checks that a latency role has the hold that it needs, and no role that it replaces.
    fn validate_latency_roles(&self) -> Result<(), MappingError> {
        let Some(role) = self.find_role(&Role::LATENCIES) else { return Ok(()) };
        let mut replaced_roles = vec![Role::Time, Role::Press, Role::Release, Role::Direction];
        if role == Role::LatencyColumns {
            replaced_roles.extend(Role::KEYS.into_iter().chain([Role::Hold, Role::Pressure, Role::Sample]));
        }
        if let Some(second) = self.find_role(&replaced_roles) {
            return Err(MappingError::ConflictingRoles { first: role, second });
        }
        if matches!(role, Role::UpDownNext | Role::UpDownPrevious) && !self.has_role(Role::Hold) {
            return Err(MappingError::MissingHold { role });
        }
        Ok(())
    }
}

impl Source {
    /// Splits a file or directory `name` into its parts, at `_`, `-`, `.` and spaces.
    pub fn split_name(name: &str) -> impl Iterator<Item = &str> {
        name.split(['_', '-', '.', ' ']).filter(|part| !part.is_empty())
    }

    /// Parses `@file:N` or `@folderM:N`.
    fn parse_name_part(text: &str) -> Option<Self> {
        let (name_source, number) = text.split_once(':')?;
        let level = match name_source.parse().ok()? {
            Self::FileName => 0,
            Self::DirectoryName(level) => level,
            _ => return None,
        };
        Some(Self::NamePart { level, number: number.parse().ok().filter(|&number| number > 0)? })
    }

    /// Whether the values come from the table, and not from its path.
    pub(super) fn is_column(&self) -> bool {
        matches!(self, Self::ColumnName(_) | Self::ColumnNumber(_))
    }
}

impl FromStr for Mapping {
    type Err = MappingError;

    fn from_str(text: &str) -> Result<Self, MappingError> {
        let mut mapping = Self::default();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (name, value) =
                item.split_once('=').ok_or_else(|| MappingError::InvalidSyntax { item: item.into() })?;
            let (name, value) = (name.trim().to_lowercase(), value.trim());
            match name.as_str() {
                "file" => mapping.file_filter = Some(value.into()),
                "down" => mapping.down_value = Some(value.into()),
                "unit" => {
                    let unit = TimeUnit::from_symbol(value);
                    mapping.unit = Some(unit.ok_or_else(|| MappingError::UnknownUnit { symbol: value.into() })?);
                }
                _ => {
                    let role = Role::from_name(&name).ok_or(MappingError::UnknownRole { name })?;
                    if mapping.sources.insert(role, value.parse()?).is_some() {
                        return Err(MappingError::DuplicateRole { role });
                    }
                }
            }
        }
        Ok(mapping)
    }
}

impl FromStr for Source {
    type Err = MappingError;

    fn from_str(text: &str) -> Result<Self, MappingError> {
        let parse_number_after = |prefix| text.strip_prefix(prefix)?.parse().ok().filter(|&number| number > 0);
        let source = match text {
            "@file" => Some(Self::FileName),
            "@folder" => Some(Self::DirectoryName(1)),
            _ if text.starts_with('@') && text.contains(':') => Self::parse_name_part(text),
            _ if text.starts_with('@') => parse_number_after("@folder").map(Self::DirectoryName),
            _ if text.starts_with('#') => parse_number_after("#").map(Self::ColumnNumber),
            _ => text.contains(char::is_alphanumeric).then(|| Self::ColumnName(text.into())),
        };
        source.ok_or_else(|| MappingError::InvalidSource { text: text.into() })
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut items: Vec<_> = self.sources.iter().map(|(role, source)| format!("{role}={source}")).collect();
        items.extend(self.file_filter.iter().map(|filter| format!("file={filter}")));
        items.extend(self.unit.map(|unit| format!("unit={}", unit.symbol())));
        items.extend(self.down_value.iter().map(|value| format!("down={value}")));
        formatter.write_str(&items.join(","))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ColumnName(name) => {
                // Column matching ignores punctuation, and without it the text is safe to paste into a shell.
                let shell_safe_name = name.replace(|character: char| !character.is_alphanumeric(), "_");
                formatter.write_str(shell_safe_name.trim_matches('_'))
            }
            Self::ColumnNumber(number) => write!(formatter, "#{number}"),
            Self::FileName => formatter.write_str("@file"),
            Self::DirectoryName(1) => formatter.write_str("@folder"),
            Self::DirectoryName(level) => write!(formatter, "@folder{level}"),
            Self::NamePart { level: 0, number } => write!(formatter, "{}:{number}", Self::FileName),
            Self::NamePart { level, number } => write!(formatter, "{}:{number}", Self::DirectoryName(*level)),
        }
    }
}
