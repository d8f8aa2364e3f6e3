//! One tree of all that the level holds: layers, classes and objects, each with an eye that shows or hides it.

use std::collections::HashSet;
use std::ops::Range;

use egui::Key;

use super::collision::{self, CollisionRow};
use super::{FilterTree, Query, Select, TreeFilter, query};
use crate::base::choice::Choice;
use crate::view::ClassId;
use crate::viewer::actions::keyboard::{FocusList, List, list_key};
use crate::viewer::camera::Navigate;
use crate::viewer::library::Library;
use crate::viewer::prelude::*;
use crate::viewer::search::SourceQuery;
use crate::viewer::shell::words::{icon_of, names_of};
use crate::viewer::ui::list::{self, Heights};
use crate::viewer::ui::{links, pictures};

/// A class with no name is known by its picture, which needs more room than a name.
const PICTURE_ROW: f32 = 46.0;
const HEADING_ROW: f32 = 28.0;
const INDENT: f32 = 14.0;

/// A part of the tree that opens and closes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Branch {
    Layer(u8),
    Class(Kind, i32),
}

impl Branch {
    fn of_layer(layer: Layer) -> Self {
        Self::Layer(layer as u8)
    }
}

/// A range is the row's part of the matches.
#[derive(Clone, PartialEq)]
enum Row {
    Heading(&'static str),
    Layer(Layer, Range<usize>),
    Class { kind: Kind, class: i32, has_name: bool, matches: Range<usize> },
    Object(usize),
    Collision(CollisionRow),
}

impl Row {
    fn branch(&self) -> Option<Branch> {
        match self {
            Self::Layer(layer, matches) if !matches.is_empty() || *layer == Layer::Collision => {
                Some(Branch::of_layer(*layer))
            }
            Self::Class { kind, class, .. } => Some(Branch::Class(*kind, *class)),
            _ => None,
        }
    }

    fn height(&self) -> f32 {
        match self {
            Self::Heading(_) => HEADING_ROW,
            Self::Class { kind, has_name: false, .. } if kind.is_scenery() => PICTURE_ROW,
            _ => theme::ROW,
        }
    }
}

#[derive(Default)]
struct Tree {
    filter: String,
    /// The ordinals of the objects that pass the filter, by kind and class.
    matches: Arc<Vec<usize>>,
    /// Branches start closed with no filter, and open with one. These are the other way round.
    toggled: HashSet<Branch>,
    /// The branches that are open only to show the selection. They close when it moves on.
    opened_for_selection: Vec<Branch>,
    rows: Vec<Row>,
    heights: Heights,
    /// The selected object that has been brought into sight.
    revealed: Option<ObjectId>,
    /// The row that the arrows move from.
    cursor: Option<usize>,
    is_stale: bool,
}

/// The filter and the tree.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let Some(scene) = viewer.scene() else { return };
    viewer.with_memory(|tree: &mut Tree| {
        tree.find_matches(viewer, &scene);
        widgets::padded(ui, |ui| tree.filter_field(ui, viewer, scene.level));
        let moved_to = tree.follow_keys(ui, viewer, scene.level);
        let is_new_selection = tree.open_to_selection(&scene);
        if std::mem::take(&mut tree.is_stale) {
            tree.lay_out(viewer, scene.level);
        }
        if is_new_selection {
            let ordinal = tree.revealed.and_then(|id| scene.level.ordinal_of(id));
            tree.cursor = tree.rows.iter().position(|row| Some(row) == ordinal.map(Row::Object).as_ref());
        }
        let reveal = if is_new_selection { tree.cursor } else { moved_to };
        let heights = std::mem::take(&mut tree.heights);
        list::show(ui, ("tree", tree.filter.clone()), &heights, reveal, |ui, index, rect| {
            tree.row(ui, viewer, &scene, index, rect)
        });
        tree.heights = heights;
    });
}

impl Tree {
    fn find_matches(&mut self, viewer: &Viewer, scene: &Scene) {
        let filter = viewer.resource::<TreeFilter>().0.trim();
        if self.filter != filter {
            filter.clone_into(&mut self.filter);
            self.toggled.clear();
            self.opened_for_selection.clear();
            self.cursor = None;
        }
        let query = Query::parse(filter);
        let mask = query.follows_occlusion().then(|| scene.mask().0);
        let key = (filter, viewer.resource::<Library>().revision(), mask);
        let matches = viewer.cached("tree matches", key, || query.run(viewer));
        self.is_stale |= !Arc::ptr_eq(&matches, &self.matches);
        self.matches = matches;
    }

    fn filter_field(&mut self, ui: &mut Ui, viewer: &Viewer, level: &Level) {
        let mut typed = viewer.resource::<TreeFilter>().0.clone();
        let margin = egui::Margin { left: 28, right: 26, top: 5, bottom: 5 };
        let field = ui.add(widgets::field(&mut typed, "Filter").margin(margin)).on_hover_text(query::HELP);
        text::paint_icon(
            ui,
            field.rect.with_max_x(field.rect.left() + 28.0),
            icons::FUNNEL_SIMPLE,
            theme::ICON,
            theme::WEAK,
        );
        if widgets::was_entered(&field)
            && !self.filter.is_empty()
            && let Some(&first) = self.matches.first()
        {
            viewer.send(Select::AndGo(level.objects[first].id));
        }
        let is_cleared = !typed.is_empty()
            && list::row_button(ui, &field, &mut field.rect.shrink(2.0), icons::X, "Clear the filter", theme::WEAK);
        if field.changed() || is_cleared {
            viewer.send(FilterTree(if is_cleared { String::new() } else { typed }));
        }
        if !self.filter.is_empty() {
            ui.horizontal(|ui| {
                ui.weak(format!("{} found", number(self.matches.len())));
                if !self.matches.is_empty() && ui.link("Select them").clicked() {
                    viewer.send(Select::All(self.ids(level, 0..self.matches.len())));
                }
            });
        }
    }

    fn ids(&self, level: &Level, matches: Range<usize>) -> Vec<ObjectId> {
        self.matches[matches].iter().map(|&ordinal| level.objects[ordinal].id).collect()
    }

    fn is_open(&self, branch: Branch) -> bool {
        self.toggled.contains(&branch) == self.filter.is_empty()
    }

    fn set_open(&mut self, branch: Branch, is_open: bool) {
        if self.is_open(branch) != is_open && !self.toggled.remove(&branch) {
            self.toggled.insert(branch);
        }
        self.opened_for_selection.retain(|&other| other != branch);
        self.is_stale = true;
    }

    /// Opens the branches of an object that has just been selected somewhere else, and tells whether there is one.
    fn open_to_selection(&mut self, scene: &Scene) -> bool {
        let selection = &scene.view.selection;
        let only = if selection.len() == 1 { selection.first().copied() } else { None };
        if std::mem::replace(&mut self.revealed, only) == only {
            return false;
        }
        for branch in std::mem::take(&mut self.opened_for_selection) {
            self.set_open(branch, false);
        }
        let Some(object) = only.and_then(|id| scene.level.object(id)) else { return false };
        // Hundreds of nameless fragments would bury the rest of the tree.
        if object.id.kind == Kind::Tfrag {
            return self.is_open(Branch::of_layer(Layer::Tfrags));
        }
        let class = object.class.map(|class| Branch::Class(object.id.kind, class));
        for branch in [Branch::of_layer(Layer::of(object.id.kind))].into_iter().chain(class) {
            if !self.is_open(branch) {
                self.set_open(branch, true);
                self.opened_for_selection.push(branch);
            }
        }
        true
    }

    fn lay_out(&mut self, viewer: &Viewer, level: &Level) {
        let is_whole = self.filter.is_empty();
        let scenery_end = self.matches.partition_point(|&ordinal| level.objects[ordinal].id.kind.is_scenery());
        let mut scenery = self.rows_of(viewer, level, 0..scenery_end);
        let mut gameplay = Vec::new();
        if is_whole && !level.effects.liquids.is_empty() {
            scenery.push(Row::Layer(Layer::Water, 0..0));
        }
        if is_whole && !level.sky.is_empty() {
            scenery.push(Row::Layer(Layer::Sky, 0..0));
        }
        if is_whole {
            gameplay.push(Row::Layer(Layer::Collision, 0..0));
            if self.is_open(Branch::of_layer(Layer::Collision)) {
                gameplay.extend(collision::rows(level).into_iter().map(Row::Collision));
            }
        }
        gameplay.extend(self.rows_of(viewer, level, scenery_end..self.matches.len()));
        self.rows.clear();
        for (heading, rows) in [("Scenery", scenery), ("Gameplay", gameplay)] {
            if !rows.is_empty() {
                self.rows.push(Row::Heading(heading));
                self.rows.extend(rows);
            }
        }
        self.heights = self.rows.iter().map(Row::height).collect();
    }

    fn rows_of(&self, viewer: &Viewer, level: &Level, matches: Range<usize>) -> Vec<Row> {
        let layer_of = |ordinal: usize| Layer::of(level.objects[ordinal].id.kind);
        let class_of = |ordinal: usize| (level.objects[ordinal].id.kind, level.objects[ordinal].class);
        let (mut rows, mut next) = (Vec::new(), matches.start);
        for of_layer in self.matches[matches].chunk_by(|&a, &b| layer_of(a) == layer_of(b)) {
            let (layer, mut start) = (layer_of(of_layer[0]), next);
            next += of_layer.len();
            rows.push(Row::Layer(layer, start..next));
            if !self.is_open(Branch::of_layer(layer)) {
                continue;
            }
            for of_class in of_layer.chunk_by(|&a, &b| class_of(a) == class_of(b)) {
                let (kind, class) = class_of(of_class[0]);
                if let Some(class) = class {
                    let has_name = viewer.names().get(level.game(), kind, class).is_some();
                    rows.push(Row::Class { kind, class, has_name, matches: start..start + of_class.len() });
                }
                if class.is_none_or(|class| self.is_open(Branch::Class(kind, class))) {
                    rows.extend(of_class.iter().copied().map(Row::Object));
                }
                start += of_class.len();
            }
        }
        rows
    }

    /// Gives the row that the cursor has moved to.
    fn follow_keys(&mut self, ui: &Ui, viewer: &Viewer, level: &Level) -> Option<usize> {
        let key = list_key(ui, viewer, List::Objects)?;
        let cursor = self.cursor.filter(|&cursor| cursor < self.rows.len() && !self.is_stale)?;
        let is_a_stop = |&index: &usize| !matches!(self.rows[index], Row::Heading(_));
        let moved_to = match (key, self.rows[cursor].branch(), &self.rows[cursor]) {
            (Key::ArrowDown, ..) => (cursor + 1..self.rows.len()).find(is_a_stop),
            (Key::ArrowUp, ..) => (0..cursor).rfind(is_a_stop),
            (Key::ArrowLeft, None, _) => (0..cursor).rfind(|&index| self.rows[index].branch().is_some()),
            (Key::Enter, _, &Row::Object(ordinal)) => {
                viewer.send(Select::AndGo(level.objects[ordinal].id));
                None
            }
            (_, Some(branch), _) => {
                self.set_open(branch, key == Key::ArrowRight || (key == Key::Enter && !self.is_open(branch)));
                None
            }
            _ => None,
        };
        self.cursor = moved_to.or(self.cursor);
        if let Row::Object(ordinal) = self.rows[moved_to?] {
            self.revealed = Some(level.objects[ordinal].id);
            viewer.send(Select::Only(level.objects[ordinal].id));
        }
        moved_to
    }

    fn row(&mut self, ui: &mut Ui, viewer: &Viewer, scene: &Scene, index: usize, rect: Rect) {
        let row = self.rows[index].clone();
        let is_open = row.branch().map(|branch| self.is_open(branch));
        let response = match &row {
            Row::Heading(title) => return list::paint_heading(ui, rect, title, ""),
            Row::Layer(layer, matches) => layer_row(ui, viewer, rect, *layer, matches.len(), is_open),
            Row::Class { kind, class, matches, .. } => class_row(
                ui,
                viewer,
                scene,
                rect,
                ClassId { kind: Some(*kind), class: *class },
                &self.matches[matches.clone()],
                is_open,
            ),
            Row::Object(ordinal) => object_row(ui, viewer, scene, rect, &scene.level.objects[*ordinal]),
            Row::Collision(row) => row.show(ui, viewer, scene, rect, content_of(rect, 2.0)),
        };
        if response.clicked() {
            self.cursor = Some(index);
            viewer.send(FocusList(Some(List::Objects)));
            if let Some(branch) = row.branch() {
                self.set_open(branch, !self.is_open(branch));
            }
            if let Row::Object(ordinal) = row {
                self.revealed = Some(scene.level.objects[ordinal].id);
            }
        }
        if self.cursor == Some(index)
            && viewer.resource::<crate::viewer::actions::keyboard::Keyboard>().list() == Some(List::Objects)
        {
            let ring = rect.shrink2(vec2(4.0, 0.0));
            ui.painter().rect_stroke(ring, theme::RADIUS, (1.0, theme::FAINT), egui::StrokeKind::Inside);
        }
        if let Row::Layer(_, matches) | Row::Class { matches, .. } = &row
            && !matches.is_empty()
        {
            response.context_menu(|ui| self.branch_menu(ui, viewer, scene.level, &row, matches.clone()));
        }
    }

    fn branch_menu(&self, ui: &mut Ui, viewer: &Viewer, level: &Level, row: &Row, matches: Range<usize>) {
        let ids = || self.ids(level, matches.clone());
        if widgets::menu_choice(ui, icons::SELECTION_ALL, &format!("Select all {}", number(matches.len()))) {
            viewer.send(Select::All(ids()));
        }
        if widgets::menu_choice(ui, icons::SELECTION, "Isolate them") {
            let ids = ids();
            viewer.change_view(move |view| view.isolated = ids.into_iter().collect());
        }
        if let Row::Class { kind, class, .. } = *row
            && kind.is_scenery()
        {
            let class = ClassId { kind: Some(kind), class };
            if widgets::menu_choice(ui, icons::CUBE_FOCUS, "Show the class alone") {
                viewer.send(Navigate::ShowClass(class));
            }
            if widgets::menu_choice(ui, icons::DISC, "Find it on the disc") {
                viewer.send(SourceQuery::find_class(class));
            }
        }
    }
}

/// The room for a row's contents, at a depth in the tree.
fn content_of(rect: Rect, depth: f32) -> Rect {
    rect.with_min_x(rect.left() + 8.0 + INDENT * depth).with_max_x(rect.right() - 8.0)
}

fn paint_caret(ui: &Ui, room: &mut Rect, is_open: Option<bool>) {
    if let Some(is_open) = is_open {
        let caret = if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
        text::paint_icon(ui, room.with_max_x(room.left() + 12.0), caret, 11.0, theme::WEAK);
    }
    room.min.x += 16.0;
}

/// The eye at a row's right. Tells whether it was clicked.
pub(super) fn eye(ui: &Ui, row: &Response, room: &mut Rect, name: &str, is_shown: bool) -> bool {
    match is_shown {
        true => list::row_button(ui, row, room, icons::EYE, &format!("Hide {name}"), theme::WEAK),
        false => list::row_button(ui, row, room, icons::EYE_CLOSED, &format!("Show {name}"), theme::FAINT),
    }
}

/// The colour of a row's name.
pub(super) fn ink(is_shown: bool) -> Color32 {
    if is_shown { theme::TEXT } else { theme::WEAK.lerp_to_gamma(theme::FAINT, 0.4) }
}

fn layer_row(ui: &Ui, viewer: &Viewer, rect: Rect, layer: Layer, objects: usize, is_open: Option<bool>) -> Response {
    let ((name, other_name), is_shown) = (names_of(layer), viewer.view().layers.has(layer));
    let response = list::row(ui, rect, &name, format!("{name} {other_name}").trim_end(), false);
    let mut room = content_of(rect, 0.0);
    if eye(ui, &response, &mut room, &name.to_lowercase(), is_shown) {
        match layer {
            Layer::Collision => viewer.send(Action::Collision),
            _ => viewer.change_view(move |view| view.layers.set(layer, !is_shown)),
        }
    }
    if objects > 0 {
        text::paint_right(ui, &mut room, &number(objects), theme::regular(12.0), theme::WEAK);
    }
    paint_caret(ui, &mut room, is_open);
    let kind = <Kind as strum::VariantArray>::VARIANTS.iter().find(|&&kind| Layer::of(kind) == layer);
    let colour = kind.map_or(theme::LINK, |&kind| theme::colour(colours::of_kind(kind)));
    text::paint_left(
        ui,
        &mut room,
        icon_of(layer),
        theme::icon_font(16.0),
        if is_shown { colour } else { theme::FAINT },
    );
    text::paint_left(ui, &mut room, &name, theme::regular(theme::BODY), ink(is_shown));
    if room.width() > 52.0 {
        text::paint_left(ui, &mut room, other_name, theme::regular(theme::SMALL), theme::FAINT);
    }
    widgets::with_tip(response, layer.help())
}

fn class_row(
    ui: &Ui,
    viewer: &Viewer,
    scene: &Scene,
    rect: Rect,
    id: ClassId,
    ordinals: &[usize],
    is_open: Option<bool>,
) -> Response {
    let (level, first) = (scene.level, &scene.level.objects[ordinals[0]]);
    let name = viewer.names().of(level.game(), first);
    let title = name.map_or_else(|| format!("Class {}", id.class), str::to_owned);
    let response = list::row(ui, rect, id, &title, false);
    let ids = || ordinals.iter().map(|&ordinal| level.objects[ordinal].id);
    let is_shown = !ids().all(|id| scene.view.hidden.contains(&id));
    let mut room = content_of(rect, 1.0);
    if eye(ui, &response, &mut room, &title, is_shown) {
        set_hidden(viewer, ids().collect(), is_shown);
    }
    text::paint_right(ui, &mut room, &number(ordinals.len()), theme::regular(12.0), theme::WEAK);
    paint_caret(ui, &mut room, is_open);
    let picture = |ui: &Ui| pictures::of_model(ui, viewer, level, first.model?);
    let icon = icon_of(Layer::of(first.id.kind));
    if rect.height() == PICTURE_ROW {
        let frame = Rect::from_min_size(room.min + vec2(0.0, 3.0), egui::Vec2::splat(PICTURE_ROW - 6.0));
        pictures::paint(ui, frame, picture(ui), icon);
        let detail = if first.triangles == 0 { "No mesh".to_owned() } else { format!("0x{:X}", id.class) };
        list::paint_two_lines(ui, room.with_min_x(frame.right() + 8.0), &title, &detail, ink(is_shown));
    } else {
        text::paint_left(ui, &mut room, &title, theme::regular(theme::BODY), ink(is_shown));
    }
    if response.hovered() {
        viewer.hover(ordinals.iter().copied());
    }
    response.on_hover_ui(|ui| {
        if first.triangles > 0 {
            pictures::tile(ui, egui::Vec2::splat(144.0), "", icon, picture);
        }
        ui.label(text::caption(format!("Class {}", text::class_number(id.class))));
    })
}

fn object_row(ui: &Ui, viewer: &Viewer, scene: &Scene, rect: Rect, object: &Object) -> Response {
    let (id, name) = (object.id, object.id.to_string());
    let response = list::row(ui, rect, id, &name, scene.view.selection.contains(&id));
    let is_shown = !scene.view.hidden.contains(&id);
    let mut room = content_of(rect, if object.class.is_some() { 3.0 } else { 2.2 });
    if eye(ui, &response, &mut room, &name, is_shown) {
        set_hidden(viewer, vec![id], is_shown);
    }
    text::paint_left(ui, &mut room, &name, theme::regular(theme::BODY), ink(is_shown));
    if scene.is_culled(object) {
        text::paint_left(ui, &mut room, "culled", theme::regular(theme::SMALL), theme::CULLED);
    }
    links::stands_for(&response, viewer, id);
    response
}

fn set_hidden(viewer: &Viewer, ids: Vec<ObjectId>, is_hidden: bool) {
    viewer.change_view(move |view| {
        for id in ids {
            if is_hidden {
                view.hidden.insert(id);
            } else {
                view.hidden.remove(&id);
            }
        }
    });
}
