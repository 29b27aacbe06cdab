//! The column mapper: a table's first rows, a choice of role above each column, and what those choices read.

use super::jobs::TryMapping;
use super::settings::Reading;
use super::{count, sentence};
use crate::ui::{self, Control, El, el};
use crate::worker::Runner;
use keyprint::dataset::{FileReport, Mapping, Options, Preview, Role, Source, TimeUnit};
use keyprint::table::Table;
use std::cell::RefCell;
use std::rc::Rc;

pub struct Mapper {
    pub el: El,
    pub preview: Preview,
    /// The mapping that the user has accepted.
    pub accepted: RefCell<Option<Mapping>>,
    roles: Vec<Control<String>>,
    /// The user and the session where no column has them, the unit, the value for down, and the files' names.
    settings: [Control<String>; 5],
    reading: Rc<Reading>,
    runner: Runner,
}

impl Mapper {
    /// `accept` is called when the user has settled on a mapping.
    pub fn new(preview: Preview, reading: Rc<Reading>, accept: impl Fn() + 'static) -> Rc<Self> {
        let roles: Vec<_> =
            preview.columns.iter().map(|column| role_control(column, &preview.proposed_mapping)).collect();
        let (el, settings) = (el("details.mapper").markup(include_str!("mapper.html")), settings(&preview));
        let others = preview.file_count - 1;
        let alike = if others > 0 { format!(" and {} like it", count(others, "file")) } else { String::new() };
        el.flag("open", true).find("summary").text(&format!("The columns of {}{alike}", preview.path));
        let cell = |tag, content: &El| ui::el(tag).class("words", true).child(content);
        el.find("thead tr").children(roles.iter().map(|role| cell("th", &role.el).attr("scope", "col")));
        let row = |row: &Vec<String>| ui::el("tr").children(row.iter().map(|text| ui::el("td.words").text(text)));
        el.find("tbody").children(preview.rows.iter().map(row));
        el.find(".controls").children(settings.iter().map(|control| control.el.clone()));

        let runner = Runner::default();
        el.find(".trial").child(&runner.status.el);
        let mapper = Rc::new(Self { el, preview, accepted: RefCell::default(), roles, settings, reading, runner });
        for (index, control) in mapper.roles.iter().chain(&mapper.settings).enumerate() {
            let mapper = Rc::downgrade(&mapper);
            control
                .on_change(move |value| mapper.upgrade().into_iter().for_each(|mapper| mapper.changed(index, &value)));
        }
        let weak = Rc::downgrade(&mapper);
        mapper.el.find(".primary").on("click", move |_| {
            let Some(mapper) = weak.upgrade() else { return };
            mapper.accepted.replace(Some(mapper.mapping()));
            mapper.el.flag("open", false).find("summary").focus().ok();
            accept();
        });
        mapper.try_out();
        mapper
    }

    /// A role that is given to one column is taken from any other.
    fn changed(&self, index: usize, value: &str) {
        let rivals = self.roles.iter().enumerate().filter(|(other, role)| *other != index && role.value() == value);
        rivals.filter(|_| index < self.roles.len()).for_each(|(_, role)| role.set(String::new()));
        self.try_out();
    }

    fn mapping(&self) -> Mapping {
        let [user, session, unit, down, file] = self.settings.each_ref().map(Control::value);
        let filled = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let from_path = [(Role::User, user), (Role::Session, session)].into_iter();
        let from_path = from_path.filter_map(|(role, source)| Some((role, source.parse().ok()?)));
        let from_columns = self
            .roles
            .iter()
            .zip(&self.preview.columns)
            .filter_map(|(chosen, column)| Some((Role::from_name(&chosen.value())?, column.clone())));
        let mut mapping = Mapping {
            sources: from_path.chain(from_columns).collect(),
            file_filter: filled(file),
            unit: TimeUnit::from_symbol(&unit),
            down_value: filled(down),
        };
        mapping.down_value.take_if(|_| !mapping.sources.contains_key(&Role::Direction));
        mapping
    }

    /// Shows the settings that matter for the roles chosen, and what they all make of the first rows.
    pub fn try_out(&self) {
        let chosen = |role: Role| self.roles.iter().any(|control| control.value() == role.name());
        let [user, session, _, down, _] = &self.settings;
        user.el.visible(!chosen(Role::User));
        session.el.visible(!chosen(Role::Session));
        down.el.visible(chosen(Role::Direction));

        let mapping = self.mapping();
        let (result, accept) = (self.el.find(".result").clear(), self.el.find(".primary").flag("disabled", true));
        self.el.find("code").text(&format!("--map '{mapping}'"));
        if let Err(lack) = mapping.validate() {
            self.runner.stop();
            return self.runner.status.notice(&sentence(&lack.to_string()));
        }
        let options = Options { mappings: vec![mapping], ..self.reading.options() };
        let job = TryMapping { path: self.preview.path.clone(), sample: self.preview.sample.clone(), options };
        let status = self.runner.status.clone();
        self.runner.start(&job, drop, move |trial| match trial {
            Ok((FileReport { error: Some(error), .. }, _)) => status.error(&format!("Read this way, {error}.")),
            Ok((report, rows)) => {
                show_trial(&result, &report, &rows);
                accept.flag("disabled", false);
            }
            Err(_) => {}
        });
    }
}

fn show_trial(result: &El, report: &FileReport, rows: &Table) {
    let skipped = report
        .skipped_rows
        .first()
        .map_or(String::new(), |first| format!(" The first that can't is on line {}: {}.", first.line, first.error));
    let words = format!(
        "{} of the first {} can be read.",
        report.row_count - report.skipped_row_count,
        count(report.row_count, "row")
    );
    result.child(&el("p.note").text(&(words + &skipped)));
    result.children((!rows.rows.is_empty()).then(|| ui::table("The first rows, as they will be read", rows)));
}

fn role_control(column: &Source, proposed_mapping: &Mapping) -> Control<String> {
    let name = if let Source::ColumnName(name) = column { name.clone() } else { format!("Column {column}") };
    let options: Vec<_> =
        [("", "Not used")].into_iter().chain(Role::iter().map(|role| (role.name(), role.description()))).collect();
    let control = Control::select(&name, &options);
    proposed_mapping
        .sources
        .iter()
        .filter(|(_, source)| *source == column)
        .for_each(|(role, _)| control.set(role.name().into()));
    control
}

fn settings(Preview { path, proposed_mapping, .. }: &Preview) -> [Control<String>; 5] {
    let path_options = path.rsplit('/').enumerate().map(|(level, name)| match level {
        0 => (Source::FileName.to_string(), format!("The file's name: {name}")),
        _ => (Source::DirectoryName(level).to_string(), format!("The folder's name: {name}")),
    });
    let file_name = path.rsplit('/').next().unwrap_or(path);
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let name_parts: Vec<_> = Source::split_name(stem).filter(|&part| part != stem).zip(1..).collect();
    let path_options = path_options.chain(name_parts.iter().map(|&(part, number)| {
        (Source::NamePart { level: 0, number }.to_string(), format!("Part {number} of the file's name: {part}"))
    }));
    let unmarked = (String::new(), "Locks, or else the clock".to_owned());
    let units =
        [("", "Told from the values")].into_iter().chain(TimeUnit::ALL.map(|unit| (unit.symbol(), unit.name())));
    let controls = [
        Control::select("User from", &Vec::from_iter(path_options.clone())),
        Control::select("Session from", &Vec::from_iter([unmarked].into_iter().chain(path_options))),
        Control::select("TimeUnit of times", &Vec::from_iter(units)),
        Control::text("The value that means down"),
        Control::text("Only files whose name has"),
    ];
    let source = |role| proposed_mapping.sources.get(&role).map(Source::to_string);
    let values = [
        source(Role::User),
        source(Role::Session),
        None,
        proposed_mapping.down_value.clone(),
        proposed_mapping.file_filter.clone(),
    ];
    controls.iter().zip(values).for_each(|(control, value)| value.into_iter().for_each(|value| control.set(value)));
    controls
}
