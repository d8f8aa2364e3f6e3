//! Every class and every texture of the level, placed or not.

use std::collections::HashMap;

use egui::{RichText, Ui, Vec2, vec2};

use crate::viewer::commands::{Capture, Dialog, Navigate, ShowDialog};
use crate::viewer::files::request::Wanted;
use crate::viewer::shell::open_dialogs::Dialogs;

use crate::Level;
use crate::level::Kind;
use crate::tools::export::picture::texture_png;
use crate::view::ClassId;
use crate::viewer::inspector::class::textures_of;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::pictures;
use crate::viewer::ui::pictures::Pictures;
use crate::viewer::ui::widgets;
use crate::viewer::ui::widgets::fact;

const TILE: f32 = 80.0;

#[derive(Clone, Copy, Default, PartialEq, strum::Display, strum::VariantArray)]
enum Tab {
    #[default]
    Mobys,
    Ties,
    Shrubs,
    Textures,
}

/// The dialog of classes and textures.
#[derive(Default)]
pub struct Assets {
    tab: Tab,
    filter: String,
    texture: Option<usize>,
    /// The models that wear a texture, with the level's serial and that texture.
    wearers: Option<((u64, usize), Vec<usize>)>,
}

/// Only the rows in sight are laid out.
fn grid(ui: &mut Ui, items: &[usize], mut cell: impl FnMut(&mut Ui, usize)) {
    let size = vec2(TILE + 4.0, TILE + 36.0);
    let columns = (((ui.available_width() - 8.0) / (size.x + ui.spacing().item_spacing.x)) as usize).max(1);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, size.y, items.len().div_ceil(columns), |ui, rows| {
        for row in items.chunks(columns).skip(rows.start).take(rows.len()) {
            ui.horizontal(|ui| {
                for &item in row {
                    let (_, rect) = ui.allocate_space(size);
                    let layout = egui::Layout::top_down(egui::Align::Center);
                    let mut ui = ui.new_child(egui::UiBuilder::new().id_salt(item).max_rect(rect).layout(layout));
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                    ui.spacing_mut().item_spacing.y = 1.0;
                    cell(&mut ui, item);
                }
            });
        }
    });
}

impl Assets {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, pictures: &mut Pictures, is_new: bool) {
        if let Some(index) = viewer.get::<Dialogs>().texture().filter(|_| is_new) {
            (self.tab, self.texture) = (Tab::Textures, Some(index));
        }
        let Some(loaded) = viewer.loaded() else { return };
        let kind = match widgets::tabs(ui, &mut self.tab) {
            Tab::Mobys => Some(Kind::Moby),
            Tab::Ties => Some(Kind::Tie),
            Tab::Shrubs => Some(Kind::Shrub),
            Tab::Textures => None,
        };
        ui.add(egui::TextEdit::singleline(&mut self.filter).hint_text("Filter by name or number"));
        match kind {
            Some(kind) => self.classes(ui, viewer, &loaded.level, kind, pictures),
            None => self.textures(ui, viewer, &loaded.level, pictures),
        }
    }

    fn passes(&self, text: &str) -> bool {
        text.to_lowercase().contains(&self.filter.trim().to_lowercase())
    }

    fn classes(&self, ui: &mut Ui, viewer: &Viewer, level: &Level, kind: Kind, pictures: &mut Pictures) {
        let names = viewer.names();
        let title = |model: usize| {
            let class = level.models[model].class.unwrap_or_default();
            names
                .get(level.game(), kind, class)
                .map_or(widgets::class_number(class), |name| format!("{name} ({class})"))
        };
        let is_listed = |&model: &usize| level.models[model].kind == kind && self.passes(&title(model));
        let mut placed = HashMap::<_, usize>::new();
        level.of_kind(kind).iter().for_each(|object| *placed.entry(object.model).or_default() += 1);
        let mut models: Vec<_> = (0..level.models.len()).filter(is_listed).collect();
        models.sort_by_key(|&model| (level.models[model].triangle_count() == 0, level.models[model].class));
        grid(ui, &models, |ui, model| {
            let (class, has_mesh) = (level.models[model].class, level.models[model].triangle_count() > 0);
            let picture = |ui: &Ui| has_mesh.then(|| pictures.class(ui, viewer, level, model))?;
            let tile = pictures::tile(ui, Vec2::splat(TILE), &format!("Show {}", title(model)), picture);
            if !has_mesh {
                ui.painter().text(
                    tile.rect.center(),
                    egui::Align2::CENTER_CENTER,
                    "No mesh",
                    egui::FontId::proportional(11.0),
                    ui.visuals().weak_text_color(),
                );
            }
            if let Some(class) = class.filter(|_| tile.on_hover_text(title(model)).clicked()) {
                viewer.send(Navigate::ShowClass(ClassId { kind: Some(kind), class }));
                // It would cover what was asked for.
                viewer.send(ShowDialog::Close(Dialog::Assets));
            }
            ui.label(RichText::new(title(model)).small());
            ui.label(
                RichText::new(
                    placed.get(&Some(model)).map_or("not placed".to_owned(), |count| format!("{count} placed")),
                )
                .small()
                .weak(),
            );
        });
    }

    fn textures(&mut self, ui: &mut Ui, viewer: &Viewer, level: &Level, pictures: &mut Pictures) {
        if let Some(index) = self.texture.filter(|&index| index < level.textures.len()) {
            egui::Panel::right("texture").exact_size(210.0).show_inside(ui, |ui| {
                widgets::scrolled(ui, "texture", |ui| self.texture(ui, viewer, level, index, pictures));
            });
        }
        let listed: Vec<_> =
            (0..level.textures.len()).filter(|&index| self.passes(&level.textures[index].name())).collect();
        grid(ui, &listed, |ui, index| {
            let (texture, top) = (&level.textures[index], ui.cursor().top());
            if pictures::texture_tile(ui, pictures, level, index, TILE).clicked() {
                self.texture = Some(index);
            }
            ui.add_space(top + TILE + 1.0 - ui.cursor().top());
            ui.label(RichText::new(texture.name()).small());
            ui.label(RichText::new(format!("{} × {}", texture.picture.width, texture.picture.height)).small().weak());
        });
    }

    fn texture(&mut self, ui: &mut Ui, viewer: &Viewer, level: &Level, index: usize, pictures: &mut Pictures) {
        let (name, picture) = (level.textures[index].name(), &level.textures[index].picture);
        ui.strong(&name);
        pictures::texture_tile(ui, pictures, level, index, 160.0);
        let mut is_used = [false; 256];
        picture.pixels.iter().for_each(|&pixel| is_used[usize::from(pixel)] = true);
        let used = || picture.palette.iter().zip(is_used).filter(|(_, is_used)| *is_used).map(|(colour, _)| colour);
        let is_cut_out = used().all(|colour| matches!(colour[3], 0 | 255));
        widgets::facts(ui, "texture", |ui| {
            fact(ui, "Size", format!("{} × {}", picture.width, picture.height));
            fact(
                ui,
                "Alpha",
                if picture.opaque {
                    "Opaque"
                } else if is_cut_out {
                    "Cut out"
                } else {
                    "Translucent"
                },
            );
            fact(ui, "Palette", format!("{} of 256 used", used().count()));
        });
        let (rect, _) = ui.allocate_exact_size(vec2(160.0, 40.0), egui::Sense::hover());
        for (number, &[red, green, blue, _]) in picture.palette.iter().enumerate() {
            let square = egui::Rect::from_min_size(
                rect.min + 5.0 * vec2((number % 32) as f32, (number / 32) as f32),
                vec2(5.0, 5.0),
            );
            ui.painter().rect_filled(square, 0.0, egui::Color32::from_rgb(red, green, blue));
        }
        if ui.button("Save as PNG…").clicked()
            && let Ok(png) = texture_png(picture).map(std::sync::Arc::new)
        {
            viewer.ask("Save the texture", Wanted::FileToWrite(format!("{name}.png")), move |path| {
                Capture::Bytes(png.clone(), path)
            });
        }
        self.wearers(ui, viewer, level, index);
    }

    fn wearers(&mut self, ui: &mut Ui, viewer: &Viewer, level: &Level, index: usize) {
        let key = (viewer.opened().serial(), index);
        let find = || {
            (
                key,
                (0..level.models.len())
                    .filter(|&model| textures_of(level, &level.models[model]).contains(&index))
                    .collect(),
            )
        };
        let found = self.wearers.take().filter(|(own, _)| *own == key).unwrap_or_else(find);
        let (_, models) = self.wearers.insert(found);
        let is_in_sky = level.sky_textures.contains(&Some(index));
        ui.weak(if is_in_sky {
            "The sky uses it."
        } else if models.is_empty() {
            "No mesh uses it."
        } else {
            "Used by:"
        });
        for model in models.iter().map(|&model| &level.models[model]).take(200) {
            if let Some(class) = model.class.filter(|class| ui.link(format!("{} class {class}", model.kind)).clicked())
            {
                viewer.send(Navigate::ShowClass(ClassId { kind: Some(model.kind), class }));
            }
        }
        let fragments = level
            .of_kind(Kind::Tfrag)
            .iter()
            .filter(|object| object.model.is_some_and(|model| models.binary_search(&model).is_ok()));
        widgets::object_links(ui, &fragments.map(|object| object.id).collect::<Vec<_>>(), viewer);
    }
}
