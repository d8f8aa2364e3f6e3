//! Every object of the level, by kind and class. Only the rows in sight are laid out.

use crate::viewer::objects::query;

use std::collections::HashSet;
use std::ops::Range;

use egui::{AtomExt, RichText, Ui};

use crate::Level;
use crate::format::occlusion::Mask;
use crate::level::{Kind, Object, ObjectId};
use crate::viewer::commands::{Navigate, Select};
use crate::viewer::library::names::Library;
use crate::viewer::shell::open_dialogs::Dialogs;
use crate::viewer::ui::{theme, widgets};

use crate::base::choice::title_of;
use crate::view::ClassId;
use crate::view::rules::{Scene, colours};
use crate::viewer::objects::query::{ClassFacts, Query};
use crate::viewer::ui::access::Viewer;

const ROW_HEIGHT: f32 = 19.0;

/// A kind, or one class of it.
type Branch = (Kind, Option<i32>);

#[derive(Clone)]
enum Row {
    /// With its part of the matches.
    Branch(Branch, Range<usize>),
    /// Its ordinal in the level's objects, and its number within its class, from 1.
    Object(usize, Option<usize>),
}

/// The list of objects.
#[derive(Default)]
pub struct Outliner {
    /// How many requests for the focus it has answered.
    focus_requests: u64,
    filter: String,
    /// Ordinals in the level's objects, by kind and class, each with its number within the class.
    sorted: Vec<(usize, usize)>,
    matches: Vec<(usize, usize)>,
    /// The filter, the library's revision, and the mask if the filter asks about that.
    matched_for: Option<(String, u64, Option<Mask>)>,
    /// Branches start closed with no filter, and open with one.
    toggled: HashSet<Branch>,
    rows: Vec<Row>,
    revealed: Option<ObjectId>,
}

impl Outliner {
    /// With the same filter, so that it outlasts a reload.
    pub fn for_another_level(&self) -> Self {
        Self { focus_requests: self.focus_requests, filter: self.filter.clone(), ..Self::default() }
    }
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let Some(loaded) = viewer.loaded() else { return };
        let field = egui::TextEdit::singleline(&mut self.filter).hint_text("Name, class, tie:317, culled…");
        let field = ui.add(field.desired_width(f32::INFINITY)).on_hover_text(query::HELP);
        let requests = viewer.get::<Dialogs>().filter_requests();
        if std::mem::replace(&mut self.focus_requests, requests) != requests {
            widgets::focus(&field, &self.filter);
        }
        if field.changed() {
            self.toggled.clear();
        }
        viewer.scene().iter().for_each(|scene| self.find_matches(scene, viewer.get()));
        let level = &loaded.level;
        if let Some(&(ordinal, _)) =
            self.matches.first().filter(|_| widgets::was_entered(&field) && !self.filter.is_empty())
        {
            widgets::go_to(level.objects[ordinal].id, viewer);
        }
        if !self.filter.is_empty() {
            ui.horizontal(|ui| {
                ui.weak(format!("{} found", widgets::number(self.matches.len())));
                if ui.small_button("Select all").clicked() {
                    viewer.send(Select::All(self.ids(level, 0..self.matches.len()).collect()));
                }
                if ui.small_button("Clear").clicked() {
                    self.filter.clear();
                    self.toggled.clear();
                }
            });
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = egui::ScrollArea::vertical().id_salt("outliner").auto_shrink(false);
        if let Some(row) = self.reveal_selection(viewer, level) {
            list = list.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        list.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, in_sight| {
            // A click on a row can change the rows.
            let rows = self.rows[in_sight].to_vec();
            for row in rows {
                match row {
                    Row::Branch(branch, matches) => self.branch(ui, viewer, level, branch, matches),
                    Row::Object(ordinal, number) => self.object(ui, viewer, &level.objects[ordinal], number),
                }
            }
        });
    }

    fn ids<'a>(&'a self, level: &'a Level, matches: Range<usize>) -> impl Iterator<Item = ObjectId> + 'a {
        self.matches[matches].iter().map(|&(ordinal, _)| level.objects[ordinal].id)
    }

    fn find_matches(&mut self, scene: &Scene, library: &Library) {
        let (objects, query) = (&scene.level.objects, Query::parse(&self.filter));
        let key = Some((self.filter.clone(), library.revision(), query.follows_occlusion().then(|| scene.mask())));
        if self.matched_for == key {
            return;
        }
        let branch = |ordinal: usize| (objects[ordinal].id.kind, objects[ordinal].class);
        if self.sorted.is_empty() {
            let mut ordinals: Vec<_> = (0..objects.len()).collect();
            ordinals.sort_by_key(|&ordinal| branch(ordinal));
            self.sorted = ordinals
                .chunk_by(|&a, &b| branch(a) == branch(b))
                .flat_map(|run| run.iter().copied().zip(1..))
                .collect();
        }
        self.matches.clear();
        for run in self.sorted.chunk_by(|a, b| branch(a.0) == branch(b.0)) {
            let (game, first) = (scene.level.game(), &objects[run[0].0]);
            let layout = first.class.map(|class| library.layouts().of(game, first.id.kind, class)).unwrap_or_default();
            let class = ClassFacts { name: library.names().of(game, first).unwrap_or_default().to_lowercase(), layout };
            let is_match = |&&(ordinal, _): &&(usize, usize)| {
                query.matches(scene.level, &objects[ordinal], &class, scene.is_culled(&objects[ordinal]))
            };
            self.matches.extend(run.iter().filter(is_match));
        }
        self.matched_for = key;
        self.lay_out(scene.level);
    }

    fn is_open(&self, branch: Branch) -> bool {
        self.toggled.contains(&branch) == Query::parse(&self.filter).is_empty()
    }

    fn set_open(&mut self, branch: Branch, is_open: bool) {
        if self.is_open(branch) != is_open && !self.toggled.remove(&branch) {
            self.toggled.insert(branch);
        }
    }

    fn lay_out(&mut self, level: &Level) {
        let (mut rows, mut start) = (Vec::new(), 0);
        let object = |&(ordinal, _): &(usize, usize)| &level.objects[ordinal];
        for of_kind in self.matches.chunk_by(|a, b| object(a).id.kind == object(b).id.kind) {
            let (kind, mut first) = (object(&of_kind[0]).id.kind, start);
            start += of_kind.len();
            rows.push(Row::Branch((kind, None), first..start));
            if !self.is_open((kind, None)) {
                continue;
            }
            for of_class in of_kind.chunk_by(|a, b| object(a).class == object(b).class) {
                let class = object(&of_class[0]).class;
                rows.extend(class.map(|_| Row::Branch((kind, class), first..first + of_class.len())));
                if self.is_open((kind, class)) {
                    rows.extend(of_class.iter().map(|&(ordinal, number)| Row::Object(ordinal, class.map(|_| number))));
                }
                first += of_class.len();
            }
        }
        self.rows = rows;
    }

    /// The row of an object that has just been selected somewhere else.
    fn reveal_selection(&mut self, viewer: &Viewer, level: &Level) -> Option<usize> {
        let only = viewer.view().selection.first().copied().filter(|_| viewer.view().selection.len() == 1);
        if std::mem::replace(&mut self.revealed, only) == only {
            return None;
        }
        let ordinal = level.ordinal_of(only?)?;
        let object = &level.objects[ordinal];
        [None, object.class].into_iter().for_each(|class| self.set_open((object.id.kind, class), true));
        self.lay_out(level);
        self.rows.iter().position(|row| matches!(row, Row::Object(own, _) if *own == ordinal))
    }

    fn branch(&mut self, ui: &mut Ui, viewer: &Viewer, level: &Level, branch: Branch, matches: Range<usize>) {
        let ((kind, class), is_open) = (branch, self.is_open(branch));
        let title = match class.map(|class| (class, viewer.names().get(level.game(), kind, class))) {
            None => RichText::new(title_of(&format!("{kind}s"))).color(theme::colour(colours::of_kind(kind))),
            Some((class, Some(name))) => RichText::new(format!("{name} ({class})")),
            Some((class, None)) => RichText::new(format!("Class {}", widgets::class_number(class))),
        };
        let arrow = RichText::new(if is_open { "⏷" } else { "⏵" }).weak();
        let (tip, count) = (title.text().to_owned(), widgets::number(matches.len()));
        let response = match class {
            Some(_) => row(ui, 10.0, false, (arrow, title.atom_shrink(true)), count).on_hover_text(tip),
            None => {
                let response = row(
                    ui,
                    0.0,
                    false,
                    (arrow, title, RichText::new(crate::viewer::shell::words::gloss(kind)).weak().atom_shrink(true)),
                    count,
                );
                crate::viewer::shell::words::meaning(kind).into_iter().fold(response, egui::Response::on_hover_text)
            }
        };
        if response.hovered() && class.is_some() {
            viewer.point_at(self.matches[matches.clone()].iter().map(|&(ordinal, _)| ordinal));
        }
        if response.clicked() {
            self.set_open(branch, !is_open);
            self.lay_out(level);
        }
        response.context_menu(|ui| {
            if ui.button("Select all").clicked() {
                viewer.send(Select::All(self.ids(level, matches.clone()).collect()));
            }
            if ui.button("Hide all").clicked() {
                viewer.edit_view(|view| view.hidden.extend(self.ids(level, matches.clone())));
            }
            if ui.button("Isolate").clicked() {
                viewer.edit_view(|view| view.isolated = self.ids(level, matches.clone()).collect());
            }
            if let Some(class) = class.filter(|_| kind.is_scenery() && ui.button("Show the class alone").clicked()) {
                viewer.send(Navigate::ShowClass(ClassId { kind: Some(kind), class }));
            }
        });
    }

    fn object(&mut self, ui: &mut Ui, viewer: &Viewer, object: &Object, number: Option<usize>) {
        let (id, Some(scene)) = (object.id, viewer.scene()) else { return };
        let state = match () {
            () if viewer.view().hidden.contains(&id) => RichText::new("hidden"),
            () if scene.is_culled(object) => RichText::new("culled").color(theme::colour(colours::CULLED)),
            () => RichText::new(""),
        };
        let number = RichText::new(number.map_or(String::new(), |number| format!("{number}."))).weak();
        let response = row(ui, 22.0, viewer.view().selection.contains(&id), (number, id.to_string()), state);
        widgets::stands_for(&response, id, viewer);
        if response.clicked() {
            self.revealed = Some(id);
        }
        response.context_menu(|ui| {
            if ui.button("Go to it").clicked() {
                widgets::go_to(id, viewer);
            }
            for (label, command) in
                [("Hide", Select::Hide), ("Isolate", Select::Isolate), ("Select all of its class", Select::Class)]
            {
                if ui.button(label).clicked() {
                    viewer.send(Select::Only(id));
                    viewer.send(command);
                }
            }
        });
    }
}

fn row<'a>(
    ui: &mut Ui,
    indent: f32,
    is_selected: bool,
    text: impl egui::IntoAtoms<'a>,
    right: impl Into<RichText>,
) -> egui::Response {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(ui.available_width() - 6.0, ROW_HEIGHT), egui::Sense::hover());
    let button = egui::Button::selectable(is_selected, text).right_text(right.into().weak()).truncate();
    ui.place(rect.with_min_x(rect.min.x + indent), button)
}
