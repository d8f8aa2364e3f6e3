//! Every class and every texture of the level, placed or not.

use std::collections::HashMap;

use crate::tools::export::picture::texture_png;
use crate::view::ClassId;
use crate::viewer::camera::Navigate;
use crate::viewer::capture::Capture;
use crate::viewer::files::{AskPath, Wanted};
use crate::viewer::inspector::textures_of;
use crate::viewer::objects::Select;
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs::{self, ShowDialog};
use crate::viewer::shell::words::icon_of;
use crate::viewer::ui::pictures;
use crate::viewer::ui::widgets::{Button, fact};

const TILE: f32 = 96.0;
const DETAILS_WIDTH: f32 = 230.0;
const MAX_WEARERS: usize = 100;

#[derive(Default)]
struct Assets {
    /// The kind of class that is listed, or with `None` the textures.
    tab: Option<Kind>,
    filter: String,
    texture: Option<usize>,
}

/// The dialog's contents. It starts at `texture` if there is one.
pub fn show(ui: &mut Ui, viewer: &Viewer, texture: Option<usize>, is_new: bool) {
    let Some(level) = viewer.level() else { return };
    viewer.with_memory(|assets: &mut Assets| {
        if is_new {
            *assets = Assets { tab: texture.is_none().then_some(Kind::Moby), texture, filter: String::new() };
        }
        let tabs =
            [(Some(Kind::Moby), "Mobys"), (Some(Kind::Tie), "Ties"), (Some(Kind::Shrub), "Shrubs"), (None, "Textures")];
        ui.horizontal(|ui| {
            widgets::segmented(ui, |ui| {
                for (tab, label) in tabs {
                    if widgets::segment("", label, assets.tab == tab).clicked(ui) {
                        assets.tab = tab;
                    }
                }
            });
            ui.add(widgets::field(&mut assets.filter, "Filter by name or number"));
        });
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), dialogs::body_height(ui.ctx())));
        match assets.tab {
            Some(kind) => widgets::within(ui, "classes", room, |ui| assets.classes(ui, viewer, level, kind)),
            None => assets.textures(ui, viewer, level, room),
        }
    });
}

/// Only the rows in sight are laid out. `cell` shows a tile, and gives the two lines under it.
fn grid(ui: &mut Ui, items: &[usize], mut cell: impl FnMut(&mut Ui, usize) -> [String; 2]) {
    let columns = ((ui.available_width() / (TILE + 12.0)) as usize).max(1);
    let size = vec2(ui.available_width() / columns as f32, TILE + 48.0);
    let area = egui::ScrollArea::vertical().id_salt(items.first()).auto_shrink(false);
    area.show_rows(ui, size.y, items.len().div_ceil(columns), |ui, rows| {
        for row in items.chunks(columns).skip(rows.start).take(rows.len()) {
            let (_, line) = ui.allocate_space(vec2(ui.available_width(), size.y));
            for (column, &item) in row.iter().enumerate() {
                let corner = line.min + vec2(size.x * column as f32 + 2.0, 2.0);
                let tile = Rect::from_min_size(corner, egui::Vec2::splat(TILE));
                let [title, detail] =
                    cell(&mut ui.new_child(egui::UiBuilder::new().id_salt(item).max_rect(tile)), item);
                let mut caption = Rect::from_min_size(tile.left_bottom() + vec2(0.0, 4.0), vec2(size.x - 8.0, 16.0));
                let mut second = caption.translate(vec2(0.0, 15.0));
                text::paint_left(ui, &mut caption, &title, theme::regular(12.0), theme::TEXT);
                text::paint_left(ui, &mut second, &detail, theme::regular(theme::SMALL), theme::WEAK);
            }
        }
    });
}

impl Assets {
    fn passes(&self, text: &str) -> bool {
        text.to_lowercase().contains(&self.filter.trim().to_lowercase())
    }

    fn classes(&self, ui: &mut Ui, viewer: &Viewer, level: &Level, kind: Kind) {
        let class_of = |model: usize| level.models[model].class.unwrap_or_default();
        let name_of = |model: usize| viewer.names().get(level.game(), kind, class_of(model));
        let is_listed = |&model: &usize| {
            level.models[model].kind == kind
                && self.passes(&format!(
                    "{} {}",
                    name_of(model).unwrap_or_default(),
                    text::class_number(class_of(model))
                ))
        };
        let mut models: Vec<_> = (0..level.models.len()).filter(is_listed).collect();
        models.sort_by_key(|&model| (level.models[model].triangle_count() == 0, class_of(model)));
        let placed = viewer.cached("placed", (), || {
            let mut placed = HashMap::<usize, usize>::new();
            for model in level.scenery().iter().filter_map(|object| object.model) {
                *placed.entry(model).or_default() += 1;
            }
            placed
        });
        grid(ui, &models, |ui, model| {
            let (class, has_mesh) = (class_of(model), level.models[model].triangle_count() > 0);
            let title = name_of(model).map_or_else(|| format!("Class {class}"), str::to_owned);
            let icon = if has_mesh { icon_of(Layer::of(kind)) } else { icons::CIRCLE_DASHED };
            let picture = |ui: &Ui| pictures::of_model(ui, viewer, level, model);
            let tile = pictures::tile(ui, egui::Vec2::splat(TILE), &format!("Show {title} alone"), icon, picture);
            let tip = format!("Class {}{}", text::class_number(class), if has_mesh { "" } else { ", with no mesh" });
            if tile.on_hover_text(tip).clicked() {
                viewer.send(ShowDialog::Close);
                viewer.send(Navigate::ShowClass(ClassId { kind: Some(kind), class }));
            }
            [title, placed.get(&model).map_or("Not placed".to_owned(), |&placed| format!("{} placed", number(placed)))]
        });
    }

    fn textures(&mut self, ui: &mut Ui, viewer: &Viewer, level: &Level, mut room: Rect) {
        if let Some(index) = self.texture.filter(|&index| index < level.textures.len()) {
            let details = room.with_min_x(room.right() - DETAILS_WIDTH);
            room.max.x = details.left() - theme::GAP;
            ui.painter().rect_filled(details, theme::RADIUS, theme::BAR);
            widgets::within(ui, "texture", details, |ui| {
                widgets::scrolled(ui, index, |ui| widgets::padded(ui, |ui| texture_details(ui, viewer, level, index)));
            });
        }
        let listed: Vec<_> =
            (0..level.textures.len()).filter(|&index| self.passes(&level.textures[index].name())).collect();
        widgets::within(ui, "textures", room, |ui| {
            grid(ui, &listed, |ui, index| {
                if pictures::texture_tile(ui, viewer, level, index, TILE).clicked() {
                    self.texture = Some(index);
                }
                let picture = &level.textures[index].picture;
                [level.textures[index].name(), format!("{} × {}", picture.width, picture.height)]
            });
        });
    }
}

fn texture_details(ui: &mut Ui, viewer: &Viewer, level: &Level, index: usize) {
    let (name, picture) = (level.textures[index].name(), &level.textures[index].picture);
    ui.heading(&name);
    pictures::texture_tile(ui, viewer, level, index, ui.available_width());
    let mut is_used = [false; 256];
    for &pixel in &picture.pixels {
        is_used[usize::from(pixel)] = true;
    }
    let used = || picture.palette.iter().zip(is_used).filter(|(_, is_used)| *is_used).map(|(colour, _)| colour);
    let alpha = match (picture.opaque, used().all(|colour| matches!(colour[3], 0 | 255))) {
        (true, _) => "Opaque",
        (false, true) => "Cut out",
        (false, false) => "Translucent",
    };
    fact(ui, "Size", format!("{} × {}", picture.width, picture.height));
    fact(ui, "Alpha", alpha);
    fact(ui, "Palette", format!("{} of 256 used", used().count()));
    let side = (ui.available_width() / 32.0).floor();
    let (_, rect) = ui.allocate_space(vec2(32.0, 8.0) * side);
    for (entry, &[red, green, blue, _]) in picture.palette.iter().enumerate() {
        let corner = rect.min + side * vec2((entry % 32) as f32, (entry / 32) as f32);
        ui.painter().rect_filled(
            Rect::from_min_size(corner, vec2(side, side)),
            0.0,
            Color32::from_rgb(red, green, blue),
        );
    }
    if Button::new(icons::FLOPPY_DISK, "Save as PNG…").clicked(ui)
        && let Ok(png) = texture_png(picture).map(Arc::new)
    {
        let file = Wanted::FileToWrite(format!("{name}.png"));
        viewer.send(ShowDialog::Close);
        viewer.send(AskPath::new("Save the texture", file, move |path| Capture::Bytes(png.clone(), path)));
    }
    wearers(ui, viewer, level, index);
}

fn wearers(ui: &mut Ui, viewer: &Viewer, level: &Level, texture: usize) {
    let models = viewer.cached("wearers", texture, || {
        let wears_it = |&model: &usize| textures_of(level, &level.models[model]).contains(&texture);
        (0..level.models.len()).filter(wears_it).collect::<Vec<_>>()
    });
    widgets::heading(ui, "Used by");
    if level.sky_textures.contains(&Some(texture)) {
        ui.label("The sky");
    } else if models.is_empty() {
        widgets::note(ui, "No mesh");
    }
    let classes = models.iter().filter_map(|&model| Some((level.models[model].kind, level.models[model].class?)));
    for (kind, class) in classes.take(MAX_WEARERS) {
        if ui.link(text::class_title(level, viewer.names(), kind, class)).clicked() {
            viewer.send(ShowDialog::Close);
            viewer.send(Navigate::ShowClass(ClassId { kind: Some(kind), class }));
        }
    }
    let wears_it = |object: &&Object| object.model.is_some_and(|model| models.binary_search(&model).is_ok());
    let fragments: Vec<ObjectId> = level.of_kind(Kind::Tfrag).iter().filter(wears_it).map(|object| object.id).collect();
    if !fragments.is_empty() && ui.link(format!("{} of terrain", count(fragments.len(), "fragment"))).clicked() {
        viewer.send(ShowDialog::Close);
        viewer.send(Select::All(fragments));
    }
}
