//! The page of one object, and that of several.

use bevy::math::EulerRot;

use super::header::{self, Header};
use super::{Links, animation, class, pvars, record, visibility};
use crate::base::choice::{Choice, title_of};
use crate::level::Shape;
use crate::tools::export::forge::ForgeId;
use crate::viewer::game::RunningGame;
use crate::viewer::objects::{Select, instances_like};
use crate::viewer::prelude::*;
use crate::viewer::shell::words::{icon_of, names_of};
use crate::viewer::ui::widgets::{fact, fold};
use crate::viewer::ui::{links, list};
use crate::viewer::viewport::extras::Hover;

/// The most rows of a list that can be of any length.
const MAX_ROWS: usize = 200;

/// The page of one object.
pub fn page(ui: &mut Ui, viewer: &Viewer, scene: &Scene, object: &Object) {
    let (level, id) = (scene.level, object.id);
    widgets::padded(ui, |ui| {
        header_of(viewer, level, object).show(ui, viewer, level, |ui| {
            header::selection_buttons(ui, viewer);
            stepper(ui, viewer, level, object);
        });
        ui.add_space(2.0);
        visibility::verdict(ui, viewer, scene, object);
        ui.add_space(2.0);
        if object.shape != Shape::Broken {
            facts(ui, viewer, level, object);
        }
        if let Some(model) = object.model {
            class::textures(ui, viewer, level, model);
        }
    });
    in_the_game(ui, viewer, id);
    if object.pvar.is_some() {
        fold(ui, "Pvars", &count(level.pvar_of(object).len(), "byte"), |ui| pvars::show(ui, viewer, level, object));
    }
    if let Some(model) = level.mesh_model(object) {
        animation::fold(ui, viewer, level, model, id.index);
    }
    if !object.members.is_empty() {
        fold(ui, "Members", &number(object.members.len()), |ui| links::objects(ui, viewer, &object.members));
    }
    if let Shape::Line { points, .. } = &object.shape {
        fold(ui, "Points", &number(points.len()), |ui| {
            let lines: Vec<String> = points.iter().take(MAX_ROWS).map(|&point| text::point(point)).collect();
            ui.add(egui::Label::new(lines.join("\n")).selectable(true));
        });
    }
    if id.kind.is_scenery() && level.occlusion.is_some() {
        visibility::fold(ui, viewer, scene, object);
    }
    referrers(ui, viewer, id);
    fold(ui, "Record and bytes", "", |ui| record::show(ui, viewer, level, object.origin));
    if let Some(model) = object.model {
        class::fold(ui, viewer, level, model);
    }
    // Horizon Forge makes maps for these two games.
    if id.kind.is_scenery() && matches!(level.game(), crate::Game::Rac3 | crate::Game::Rac4) {
        fold(ui, "In Horizon Forge", "", |ui| forge_id(ui, viewer, ForgeId::of(level, object)));
    }
}

fn header_of(viewer: &Viewer, level: &Level, object: &Object) -> Header<'static> {
    let (id, layer) = (object.id, Layer::of(object.id.kind));
    let class = object.class.map(|class| format!("class {}", text::class_number(class)));
    let (title, subtitle) = match (viewer.names().of(level.game(), object), class) {
        (Some(name), Some(class)) => (name.to_owned(), format!("{id} · {class}")),
        (_, Some(class)) => (id.to_string(), text::sentence(&class)),
        (_, None) if id.kind == Kind::Tfrag => (id.to_string(), "A fragment of terrain".to_owned()),
        (_, None) => (id.to_string(), layer.help().map_or_else(|| title_of(&id.kind.to_string()), str::to_owned)),
    };
    let model = if object.triangles > 0 { object.model } else { None };
    Header { title, subtitle, icon: icon_of(layer), model, class: object.class.map(|class| (id.kind, class)) }
}

/// Steps through the instances of its class.
fn stepper(ui: &mut Ui, viewer: &Viewer, level: &Level, object: &Object) {
    let alike = viewer.cached("instances", (object.id.kind, object.class), || instances_like(level, object));
    if object.class.is_none() || alike.len() < 2 {
        return;
    }
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let place = alike.binary_search(&object.id).unwrap_or_default() + 1;
        let label = format!("{} of {}", number(place), number(alike.len()));
        let has_room = ui.available_width() > 48.0 + 6.5 * label.len() as f32;
        header::action(ui, viewer, Action::NextOfClass);
        if has_room {
            ui.label(text::caption(label));
        }
        header::action(ui, viewer, Action::PreviousOfClass);
    });
}

fn facts(ui: &mut Ui, viewer: &Viewer, level: &Level, object: &Object) {
    let kind = object.id.kind;
    fact(ui, "Position", text::point(object.position()));
    if kind != Kind::Tfrag && !matches!(object.shape, Shape::Line { .. } | Shape::Members) {
        transform(ui, object);
    }
    if object.triangles > 0 {
        fact(ui, "Triangles", number(object.triangles));
    }
    if object.triangles > 0 && kind != Kind::Tfrag && object.draw_distance.is_finite() {
        let value = fact(ui, "Draw distance", number(object.draw_distance as usize));
        if value.on_hover_text("The rings in the view show it").hovered() {
            viewer.with_memory(|hover: &mut Hover| hover.draw_distance_of = Some(object.id));
        }
    }
    let chunk = (level.chunks.len() > 1).then_some(i32::from(object.chunk));
    for (name, value) in [("Uid", object.uid), ("Mission", object.mission), ("Chunk", chunk)] {
        if let Some(value) = value {
            fact(ui, name, value.to_string());
        }
    }
    if let Some(index) = object.group {
        let group_kind = match kind {
            Kind::Tie => Kind::TieGroup,
            Kind::Shrub => Kind::ShrubGroup,
            _ => Kind::MobyGroup,
        };
        widgets::fact_with(ui, "Group", |ui| links::object(ui, viewer, ObjectId::new(group_kind, index)));
    }
}

fn transform(ui: &mut Ui, object: &Object) {
    let matrix = object.matrix.matrix3;
    let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3::from);
    if matrix.determinant().abs() > 1e-12 {
        let (z, y, x) = object.matrix.to_scale_rotation_translation().1.normalize().to_euler(EulerRot::ZYX);
        let [x, y, z] = [x, y, z].map(|angle| (angle.to_degrees() * 10.0).round() / 10.0 + 0.0);
        fact(ui, "Rotation", format!("{x}°, {y}°, {z}°")).on_hover_text("About X, then Y, then Z");
    }
    let scale = Vec3::from(axes.map(Vec3::length));
    let is_even = scale.max_element() - scale.min_element() < 0.005;
    let mut words = if is_even { format!("{:.2}", scale.x) } else { text::point(scale) };
    if matrix.determinant() < 0.0 {
        words += ", mirrored";
    }
    if (0..3).any(|i| axes[i].normalize_or_zero().dot(axes[(i + 1) % 3].normalize_or_zero()).abs() > 1e-3) {
        words += ", sheared";
    }
    if words != "1.00" {
        fact(ui, "Scale", words);
    }
}

/// What a map maker's editor knows an object by. A click copies a value.
fn forge_id(ui: &mut Ui, viewer: &Viewer, id: ForgeId) {
    let values = [
        ("Class", id.class.map(|class| class.to_string())),
        ("Occlusion id", id.occlusion_id.map(|id| id.to_string())),
        ("Unity position", Some(id.vector())),
    ];
    for (name, value) in values {
        if let Some(value) = value
            && widgets::fact_with(ui, name, |ui| ui.vertical(|ui| ui.link(&value)).inner)
                .on_hover_text("Copy")
                .clicked()
        {
            viewer.copy("it", value);
        }
    }
}

/// A moby's record in the running game.
fn in_the_game(ui: &mut Ui, viewer: &Viewer, id: ObjectId) {
    let game = viewer.resource::<RunningGame>();
    let Some(mobys) = game.sample().and_then(|sample| sample.mobys.as_ref()) else { return };
    if id.kind != Kind::Moby || !game.is_in_open_level(viewer) {
        return;
    }
    fold(ui, "In the running game", "", |ui| match mobys.iter().find(|moby| moby.index == Some(id.index)) {
        Some(moby) => {
            for (name, value) in moby.fields() {
                fact(ui, &title_of(name), record::value_text(&value));
            }
        }
        None => widgets::note(ui, "The game does not have it now."),
    });
}

fn referrers(ui: &mut Ui, viewer: &Viewer, id: ObjectId) {
    let links: Vec<_> = Links::of(viewer).iter().flat_map(|links| &links.all).filter(|link| link.to == id).collect();
    if links.is_empty() {
        return;
    }
    fold(ui, "Referred to by", &number(links.len()), |ui| {
        for link in links.iter().take(MAX_ROWS) {
            ui.horizontal(|ui| {
                links::object(ui, viewer, link.from);
                ui.add(egui::Label::new(RichText::new(&link.by).weak()).truncate());
            });
        }
    });
}

/// The selected instances of one class, or the selected objects of a kind that has none.
struct Group {
    kind: Kind,
    class: Option<i32>,
    ids: Vec<ObjectId>,
}

/// The page of a selection of more than one: what it holds, by class.
pub fn several(ui: &mut Ui, viewer: &Viewer, level: &Level) {
    let selection = &viewer.view().selection;
    let summary = viewer.cached("selected groups", selection, || {
        let class_of = |id: ObjectId| (id.kind, level.object(id).and_then(|object| object.class));
        let mut ids: Vec<ObjectId> = selection.iter().copied().collect();
        ids.sort_by_key(|&id| class_of(id));
        let group = |ids: &[ObjectId]| Group { kind: ids[0].kind, class: class_of(ids[0]).1, ids: ids.to_vec() };
        let groups: Vec<Group> = ids.chunk_by(|&a, &b| class_of(a) == class_of(b)).map(group).collect();
        (groups, ids.iter().filter_map(|&id| level.object(id)).map(|object| object.triangles).sum::<usize>())
    });
    let (groups, triangles) = &*summary;
    widgets::padded(ui, |ui| {
        let first = level.object(groups[0].ids[0]);
        let header = Header {
            title: format!("{} selected", number(selection.len())),
            subtitle: count(*triangles, "triangle"),
            icon: icons::SELECTION_ALL,
            model: if groups.len() == 1 && groups[0].class.is_some() {
                first.and_then(|object| object.model)
            } else {
                None
            },
            class: None,
        };
        header.show(ui, viewer, level, |ui| header::selection_buttons(ui, viewer));
        for group in groups.iter().take(MAX_ROWS) {
            let title = match group.class {
                Some(class) => text::class_title(level, viewer.names(), group.kind, class),
                None => names_of(Layer::of(group.kind)).0,
            };
            let (row, mut room) = list::next_row(ui, &title, theme::ROW, false);
            text::paint_right(ui, &mut room, &number(group.ids.len()), theme::regular(12.0), theme::WEAK);
            text::paint_left(ui, &mut room, icon_of(Layer::of(group.kind)), theme::icon_font(theme::ICON), theme::WEAK);
            text::paint_left(ui, &mut room, &title, theme::regular(theme::BODY), theme::TEXT);
            // A click narrows the selection, and in the end goes to the first of its class.
            if row.clicked() {
                viewer.send(if groups.len() > 1 { Select::All(group.ids.clone()) } else { Select::Only(group.ids[0]) });
            }
        }
    });
}
