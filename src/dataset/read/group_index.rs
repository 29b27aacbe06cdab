//! Assigns each row to the group of its user and session.

use super::fields::FieldParser;
use super::group::RecordGroup;
use crate::dataset::binding::Binding;
use crate::dataset::parse::{Row, to_excerpt, to_text};
use crate::dataset::path::{get_stem, split_components};
use crate::dataset::{ImportError, Role, RowError, Source, ValueError};
use crate::table::{needs_formula_escape, unescape_formula};
use rustc_hash::FxHashMap;

/// The user and session names of a row, as written.
#[derive(Clone, PartialEq, Eq, Hash)]
struct GroupKey {
    user: Vec<u8>,
    session: Vec<u8>,
}

/// The groups of one file, indexed by user and session.
pub struct GroupIndex {
    groups: Vec<RecordGroup>,
    indices: FxHashMap<GroupKey, usize>,
    /// The key of the previous row, which nearly every row shares. Names that come from the path never change.
    current_key: GroupKey,
    current_index: Option<usize>,
}

impl GroupIndex {
    pub(crate) fn new(path: &str, binding: &Binding) -> Result<Self, ImportError> {
        let user = binding.layout.extract_user(get_name_from_path(path, binding, Role::User)?).into();
        let session = get_name_from_path(path, binding, Role::Session)?.into();
        let current_key = GroupKey { user, session };
        Ok(Self { groups: Vec::new(), indices: FxHashMap::default(), current_key, current_index: None })
    }

    /// The groups in order of first occurrence.
    pub(crate) fn into_groups(self) -> Vec<RecordGroup> {
        self.groups
    }

    /// Reverses the formula escape of exported user and session names. If any name lacks its escape, the file is not
    /// an export and all names are kept, so that `'+ann` and `+ann` stay distinct.
    pub(crate) fn unescape_names(&mut self) {
        let mut names: Vec<_> = self
            .groups
            .iter_mut()
            .flat_map(|group| [Some(&mut group.user), group.session.as_mut()])
            .flatten()
            .collect();
        if names.iter().any(|name| needs_formula_escape(name) && !name.starts_with('\'')) {
            return;
        }
        for name in names.iter_mut().filter(|name| name.starts_with('\'')) {
            **name = unescape_formula(name).to_owned();
        }
    }

    /// The group of `row`, which is created if necessary.
    #[inline(always)]
    pub(crate) fn get_group(&mut self, row: Row, fields: &FieldParser) -> Result<&mut RecordGroup, RowError> {
        let (user, session) = (fields.get_field(row, Role::User), fields.get_field(row, Role::Session));
        let is_same_key = user.is_none_or(|user| user == self.current_key.user)
            && session.is_none_or(|session| session == self.current_key.session);
        let index = match self.current_index {
            Some(index) if is_same_key => index,
            _ => self.select_group(user, session)?,
        };
        Ok(&mut self.groups[index])
    }

    /// Makes the group with these names current, and returns its index. A name is `None` if it comes from the path.
    fn select_group(&mut self, user: Option<&[u8]>, session: Option<&[u8]>) -> Result<usize, RowError> {
        let previous_index = self.current_index.take();
        if let Some(user) = user {
            user.clone_into(&mut self.current_key.user);
        }
        if let Some(session) = session {
            session.clone_into(&mut self.current_key.session);
        }
        let index = match self.indices.get(&self.current_key) {
            Some(&index) => index,
            None => {
                let mut group = create_group(&self.current_key)?;
                // Consecutive sessions tend to have similar sizes, so this avoids most reallocations.
                if let Some(previous) = previous_index.filter(|&index| index + 1 == self.groups.len()) {
                    group.strokes.reserve_exact(self.groups[previous].strokes.len());
                    group.events.reserve_exact(self.groups[previous].events.len());
                }
                self.indices.insert(self.current_key.clone(), self.groups.len());
                self.groups.push(group);
                self.groups.len() - 1
            }
        };
        self.current_index = Some(index);
        Ok(index)
    }
}

fn create_group(key: &GroupKey) -> Result<RecordGroup, RowError> {
    let (user, session) = (to_text(&key.user), to_text(&key.session));
    if user.is_empty() {
        return Err(RowError::EmptyUser);
    }
    if ["total", "totals", "grand total"].iter().any(|label| user.eq_ignore_ascii_case(label)) {
        return Err(RowError::TotalsRow);
    }
    let has_invalid_name = !is_valid_name(user) || !is_valid_name(session);
    let session = (!session.is_empty()).then(|| session.into());
    Ok(RecordGroup { user: user.into(), session, has_invalid_name, ..RecordGroup::default() })
}

/// A name in which the decoder replaced invalid bytes could equal a different name.
fn is_valid_name(name: &str) -> bool {
    !name.contains(char::REPLACEMENT_CHARACTER)
}

/// The fatal error for a `group` that has `has_invalid_name` set.
#[cold]
pub(crate) fn create_name_error(group: &RecordGroup) -> RowError {
    let (role, name) = match &group.session {
        Some(session) if is_valid_name(&group.user) => (Role::Session, session),
        _ => (Role::User, &group.user),
    };
    let (column, value) = (role.name().into(), to_excerpt(name.as_bytes()));
    RowError::InvalidValue { column, value, cause: ValueError::InvalidEncoding }
}

/// The component of `path` that is the source of `role`, or an empty string if the source is not a path component.
fn get_name_from_path<'a>(path: &'a str, binding: &Binding, role: Role) -> Result<&'a str, ImportError> {
    let get_name = |level| match level {
        0 => Ok(get_stem(path)),
        _ => split_components(path).nth(level).ok_or_else(|| ImportError::MissingDirectory { path: path.into(), role }),
    };
    match binding.mapping.sources.get(&role) {
        Some(Source::FileName) => get_name(0),
        Some(&Source::DirectoryName(level)) => get_name(level),
        Some(&Source::NamePart { level, number }) => {
            let name = get_name(level)?;
            let part = number.checked_sub(1).and_then(|index| Source::split_name(name).nth(index));
            part.ok_or_else(|| ImportError::MissingNamePart { path: path.into(), role, name: name.into(), number })
        }
        _ => Ok(""),
    }
}
