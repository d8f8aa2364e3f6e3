//! Every object of the level, by kind and class. Only the rows in sight are laid out.

mod query;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use egui::{RichText, Ui};

use super::{theme, widgets};
use crate::Level;
use crate::level::{Kind, Object, ObjectId};
use crate::names::ClassNames;
use crate::scene::{Scene, colours};
use crate::view::{ClassId, title_of};
use crate::viewer::session::Session;
use query::Query;

const ROW_HEIGHT: f32 = 19.0;

/// A kind, or one class of it.
type Branch = (Kind, Option<i32>);

#[derive(Clone)]
enum Row {
    /// With its part of the matches.
    Branch(Branch, Range<usize>),
    /// Its place in the level's objects, and its number within its class, from 1.
    Object(usize, Option<usize>),
}

#[derive(Default)]
pub struct Outliner {
    pub wants_focus: bool,
    filter: String,
    /// Places in the level's objects, by kind and class, each with its number within the class.
    sorted: Vec<(usize, usize)>,
    matches: Vec<(usize, usize)>,
    matched_for: Option<(String, Arc<ClassNames>, Option<u64>)>,
    /// Branches start closed with no filter, and open with one.
    toggled: HashSet<Branch>,
    rows: Vec<Row>,
    revealed: Option<ObjectId>,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(loaded) = session.loaded() else { return };
        let field = egui::TextEdit::singleline(&mut self.filter).hint_text("Name, class, tie:317, culled…");
        let field = ui.add(field.desired_width(f32::INFINITY)).on_hover_text(query::HELP);
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        if field.changed() {
            self.toggled.clear();
        }
        session.scene().iter().for_each(|scene| self.find_matches(scene, &session.names));
        let level = &loaded.level;
        if let Some(&(place, _)) =
            self.matches.first().filter(|_| widgets::was_entered(&field) && !self.filter.is_empty())
        {
            session.go_to_object(level.objects[place].id);
        }
        if !self.filter.is_empty() {
            ui.horizontal(|ui| {
                ui.weak(format!("{} found", widgets::number(self.matches.len())));
                if ui.small_button("Select all").clicked() {
                    session.view.selection = self.ids(level, 0..self.matches.len()).collect();
                }
                if ui.small_button("Clear").clicked() {
                    self.filter.clear();
                    self.toggled.clear();
                }
            });
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = egui::ScrollArea::vertical().id_salt("outliner").auto_shrink(false);
        if let Some(row) = self.reveal_selection(session, level) {
            list = list.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 2.0).max(0.0));
        }
        list.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, in_sight| {
            // A click on a row can change the rows.
            let rows = self.rows[in_sight].to_vec();
            for row in rows {
                match row {
                    Row::Branch(branch, matches) => self.branch(ui, session, level, branch, matches),
                    Row::Object(place, number) => self.object(ui, session, &level.objects[place], number),
                }
            }
        });
    }

    fn ids<'a>(&'a self, level: &'a Level, matches: Range<usize>) -> impl Iterator<Item = ObjectId> + 'a {
        self.matches[matches].iter().map(|&(place, _)| level.objects[place].id)
    }

    fn find_matches(&mut self, scene: &Scene, names: &Arc<ClassNames>) {
        let (objects, query) = (&scene.level.objects, Query::parse(&self.filter));
        let generation = query.follows_occlusion().then_some(scene.shown.generation);
        let is_same =
            |(text, own, seen): &(String, _, _)| *text == self.filter && Arc::ptr_eq(own, names) && *seen == generation;
        if self.matched_for.as_ref().is_some_and(is_same) {
            return;
        }
        let branch = |place: usize| (objects[place].id.kind, objects[place].class);
        if self.sorted.is_empty() {
            let mut places: Vec<_> = (0..objects.len()).collect();
            places.sort_by_key(|&place| branch(place));
            self.sorted =
                places.chunk_by(|&a, &b| branch(a) == branch(b)).flat_map(|run| run.iter().copied().zip(1..)).collect();
        }
        self.matches.clear();
        for run in self.sorted.chunk_by(|a, b| branch(a.0) == branch(b.0)) {
            let name = names.of(scene.level.game(), &objects[run[0].0]).unwrap_or_default().to_lowercase();
            let is_match = |&&(place, _): &&(usize, usize)| {
                query.matches(&objects[place], &name, scene.shown.is_culled(&objects[place]))
            };
            self.matches.extend(run.iter().filter(is_match));
        }
        self.matched_for = Some((self.filter.clone(), names.clone(), generation));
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
        let object = |&(place, _): &(usize, usize)| &level.objects[place];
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
                    rows.extend(of_class.iter().map(|&(place, number)| Row::Object(place, class.map(|_| number))));
                }
                first += of_class.len();
            }
        }
        self.rows = rows;
    }

    /// The row of an object that has just been selected somewhere else.
    fn reveal_selection(&mut self, session: &Session, level: &Level) -> Option<usize> {
        let only = session.view.selection.first().copied().filter(|_| session.view.selection.len() == 1);
        if std::mem::replace(&mut self.revealed, only) == only {
            return None;
        }
        let place = level.position_of(only?)?;
        let object = &level.objects[place];
        [None, object.class].into_iter().for_each(|class| self.set_open((object.id.kind, class), true));
        self.lay_out(level);
        self.rows.iter().position(|row| matches!(row, Row::Object(own, _) if *own == place))
    }

    fn branch(&mut self, ui: &mut Ui, session: &mut Session, level: &Level, branch: Branch, matches: Range<usize>) {
        let ((kind, class), is_open) = (branch, self.is_open(branch));
        let title = match class.map(|class| (class, session.names.get(level.game(), kind, class))) {
            None => RichText::new(title_of(&format!("{kind}s"))).color(theme::colour(colours::of_kind(kind))),
            Some((class, Some(name))) => RichText::new(format!("{name} ({class})")),
            Some((class, None)) => RichText::new(format!("Class {}", widgets::class_number(class))),
        };
        let arrow = RichText::new(if is_open { "⏷" } else { "⏵" }).weak();
        let response = row(ui, class.map_or(0.0, |_| 10.0), false, (arrow, title), widgets::number(matches.len()));
        if response.hovered() && class.is_some() {
            session.extras.hovered.extend(self.matches[matches.clone()].iter().map(|&(place, _)| place));
        }
        if response.clicked() {
            self.set_open(branch, !is_open);
            self.lay_out(level);
        }
        response.context_menu(|ui| {
            if ui.button("Select all").clicked() {
                session.view.selection = self.ids(level, matches.clone()).collect();
            }
            if ui.button("Hide all").clicked() {
                session.view.hidden.extend(self.ids(level, matches.clone()));
            }
            if ui.button("Isolate").clicked() {
                session.view.isolated = self.ids(level, matches.clone()).collect();
            }
            if let Some(class) = class.filter(|_| kind.is_scenery() && ui.button("Show the class alone").clicked()) {
                session.show_specimen(ClassId { kind: Some(kind), class });
            }
        });
    }

    fn object(&mut self, ui: &mut Ui, session: &mut Session, object: &Object, number: Option<usize>) {
        let (id, Some(scene)) = (object.id, session.scene()) else { return };
        let state = match () {
            () if session.view.hidden.contains(&id) => RichText::new("hidden"),
            () if scene.shown.is_culled(object) => RichText::new("culled").color(theme::colour(colours::CULLED)),
            () => RichText::new(""),
        };
        let number = RichText::new(number.map_or(String::new(), |number| format!("{number}."))).weak();
        let response = row(ui, 22.0, session.view.selection.contains(&id), (number, id.to_string()), state);
        widgets::stands_for(&response, id, session);
        if response.clicked() {
            self.revealed = Some(id);
        }
        response.context_menu(|ui| {
            let actions: [(_, fn(&mut Session)); 4] = [
                ("Go to it", Session::frame_selection),
                ("Hide", Session::hide_selection),
                ("Isolate", Session::isolate_selection),
                ("Select all of its class", Session::select_class),
            ];
            for (label, action) in actions {
                if ui.button(label).clicked() {
                    session.select(id, false);
                    action(session);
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
