//! The known layouts, each defined as one or more mappings.

use super::Mapping;
use std::sync::LazyLock;

/// The data set whose conventions a file follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    PlainKeystrokes,
    PlainContext,
    Klicke,
    Aalto,
    BbMas,
    Monaco,
    Mobikey,
    /// The CMU benchmark of Killourhy and Maxion.
    Cmu,
    Hmog,
    StudentLife,
    /// StudentLife's WiFi as the names of buildings.
    StudentLifeBuildings,
    Aware,
    /// A mapping from `Options::mappings`.
    Mapped,
}

/// The definition of one kind of table in a layout.
pub struct TableDefinition {
    pub layout: Layout,
    pub required: Mapping,
    /// Columns that are read if the table has them.
    pub optional: Mapping,
    /// Columns that are not read, but must be present to distinguish this table from similar ones.
    pub marker_columns: &'static [&'static str],
}

/// The layout, the required columns, the optional columns and the marker columns of each known table.
#[rustfmt::skip]
const DEFINITIONS: &[(Layout, &str, &str, &[&str])] = &[
    (Layout::PlainKeystrokes, "user=user,session=session,key=key,press=press_ms,release=release_ms",
        "pressure=pressure", &[]),
    (Layout::PlainContext, "user=user,time=time",
        "session=session,wifi=wifi,latitude=latitude,longitude=longitude,app=app,screen=screen", &[]),
    (Layout::Mobikey, "user=UserId,session=SessionId,key=Key,press=DownTime,release=UpTime",
        "pressure=Pressure,sample=Repetition", &[]),
    (Layout::Klicke, "user=@file,session=@file,key=DownEvent,press=DownTime,release=UpTime", "", &[]),
    (Layout::Aalto, "user=PARTICIPANT_ID,session=TEST_SECTION_ID,key_code=KEYCODE,press=PRESS_TIME,release=RELEASE_TIME",
        "", &[]),
    (Layout::BbMas, "user=@file,session=@file,key=key,direction=direction,press=time,down=0", "", &["EID"]),
    (Layout::Monaco, "user=user,session=session,key=keyname,press=timepress,release=timerelease",
        "pressure=pressure", &[]),
    (Layout::Cmu, "user=subject,session=sessionIndex,latency_columns=#4", "", &["rep"]),
    (Layout::Hmog, "file=KeyPressEvent,user=@folder,session=@folder,time=#1,press=#2,direction=#4,char_code=#5,down=0",
        "", &[]),
    (Layout::Hmog, "file=TouchEvent_im,user=@folder,session=@folder,press=#2,pressure=#9", "", &[]),
    (Layout::StudentLife, "user=@file,time=time,latitude=latitude,longitude=longitude", "", &["network_type"]),
    (Layout::StudentLife, "user=@file,time=time,wifi=BSSID", "", &["freq", "level"]),
    (Layout::StudentLife, "user=@file,time=timestamp,app=RUNNING_TASKS_topActivity_mPackage", "", &[]),
    (Layout::StudentLife, "file=phonelock,user=@file,time=start,locked_until=end", "", &[]),
    (Layout::StudentLifeBuildings, "file=wifi_location,user=@file,time=time,wifi=location", "", &[]),
    (Layout::Aware, "user=device_id,time=timestamp,app=package_name", "", &[]),
    (Layout::Aware, "user=device_id,time=timestamp,wifi=bssid", "", &[]),
    (Layout::Aware, "user=device_id,time=timestamp,latitude=double_latitude,longitude=double_longitude", "", &[]),
    (Layout::Aware, "user=device_id,time=timestamp,screen=screen_status", "", &[]),
];

/// The known tables, in the order in which they are tried.
pub static KNOWN_TABLES: LazyLock<Vec<TableDefinition>> = LazyLock::new(|| {
    let parse_mapping = |text: &str| text.parse().expect("the known layouts are well formed");
    let to_definition = |&(layout, required, optional, marker_columns)| TableDefinition {
        layout,
        required: parse_mapping(required),
        optional: parse_mapping(optional),
        marker_columns,
    };
    DEFINITIONS.iter().map(to_definition).collect()
});

impl From<Mapping> for TableDefinition {
    fn from(required: Mapping) -> Self {
        Self { layout: Layout::Mapped, required, optional: Mapping::default(), marker_columns: &[] }
    }
}

impl Layout {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::PlainKeystrokes => "plain keystroke CSV",
            Self::PlainContext => "plain context CSV",
            Self::Klicke => "KLiCKe",
            Self::Aalto => "Aalto",
            Self::BbMas => "BB-MAS",
            Self::Monaco => "Monaco",
            Self::Mobikey => "MOBIKEY",
            Self::Cmu => "CMU",
            Self::Hmog => "HMOG",
            Self::StudentLife | Self::StudentLifeBuildings => "StudentLife",
            Self::Aware => "AWARE",
            Self::Mapped => "mapped",
        }
    }

    /// Whether Keyprint itself writes this layout.
    pub(crate) fn is_plain(self) -> bool {
        matches!(self, Self::PlainKeystrokes | Self::PlainContext)
    }

    /// Whether each file was logged by a participant's own browser. Implausible times in one such file are a logging
    /// fault, not a wrong unit or column, and must not abort the import of thousands of others.
    pub(crate) fn is_crowdsourced(self) -> bool {
        matches!(self, Self::Aalto | Self::Klicke)
    }

    pub(crate) fn is_studentlife(self) -> bool {
        matches!(self, Self::StudentLife | Self::StudentLifeBuildings)
    }

    /// Extracts the user from a file or directory name: `u01` from `gps_u01`, and `100669` from `100669_session_3`.
    pub(crate) fn extract_user(self, name: &str) -> &str {
        match self {
            Self::Hmog => name.split("_session").next().unwrap_or(name),
            _ if self.is_studentlife() => name.rsplit('_').next().unwrap_or(name),
            _ => name,
        }
    }

    /// AWARE's other app tables have the columns of `applications_foreground`, but don't record the foreground app.
    pub(crate) fn excludes_file(self, file_name: &str) -> bool {
        self == Self::Aware && ["_notifications", "_crashes", "_history"].iter().any(|table| file_name.contains(table))
    }
}
