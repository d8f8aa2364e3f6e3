//! Small pictures for the panels, made when they first come into sight and a few to a frame.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Color32, ColorImage, Rect, Response, TextureHandle, TextureId, TextureOptions, Ui, Vec2, pos2};

use crate::Level;
use crate::view::rules::framing;
use crate::view::saved::PictureOptions;
use crate::view::{ClassId, View};
use crate::viewer::commands::WantThumbnail;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::thumbnails::Thumbnails;

const TIME_A_FRAME: Duration = Duration::from_millis(12);

/// The textures that panels show.
#[derive(Default)]
pub struct Pictures {
    /// One that could not be made is not tried again.
    made: HashMap<egui::Id, Option<TextureHandle>>,
    spent: Duration,
}

impl Pictures {
    pub fn begin_frame(&mut self) {
        self.spent = Duration::ZERO;
    }

    fn get(
        &mut self,
        ui: &Ui,
        key: impl Hash,
        options: TextureOptions,
        make: impl FnOnce() -> Option<ColorImage>,
    ) -> Option<TextureId> {
        let key = egui::Id::new(key);
        if !self.made.contains_key(&key) {
            ui.ctx().request_repaint();
            if self.spent < TIME_A_FRAME {
                let started = Instant::now();
                self.made.insert(key, make().map(|image| ui.ctx().load_texture("picture", image, options)));
                self.spent += started.elapsed();
            }
        }
        Some(self.made.get(&key)?.as_ref()?.id())
    }

    /// `index` is in the level's textures.
    pub fn texture(&mut self, ui: &Ui, level: &Level, index: usize) -> Option<TextureId> {
        let picture = &level.textures[index].picture;
        let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
        self.get(ui, ("texture", index), options, || {
            Some(ColorImage::from_rgba_unmultiplied([picture.width, picture.height], &picture.rgba()))
        })
    }

    /// A picture that was made elsewhere.
    pub fn image(&mut self, ui: &Ui, key: impl Hash, image: &Arc<ColorImage>) -> Option<TextureId> {
        self.get(ui, key, TextureOptions::LINEAR, || Some(ColorImage::clone(image)))
    }

    /// A view of the open level. It is drawn in the background.
    pub fn view(&mut self, ui: &Ui, viewer: &Viewer, view: &View, options: PictureOptions) -> Option<TextureId> {
        let key = egui::Id::new(serde_json::to_string(&(view, &options)).ok()?).value();
        match viewer.get::<Thumbnails>().get(key) {
            Some(image) => self.image(ui, key, image.as_ref()?),
            None => {
                viewer.send(WantThumbnail { key, view: view.clone().into(), options });
                None
            }
        }
    }

    pub fn class(&mut self, ui: &Ui, viewer: &Viewer, level: &Level, model: usize) -> Option<TextureId> {
        let class = ClassId { kind: Some(level.models[model].kind), class: level.models[model].class? };
        let lens = crate::view::Camera { fov: 30.0, ..Default::default() };
        let view = View {
            previewed_class: Some(class),
            camera: framing::portrait(level, model, lens, 1.0),
            ..View::default()
        };
        self.view(ui, viewer, &view, PictureOptions::sized([128; 2]))
    }
}

/// A picture that can be clicked, on a chequered ground that shows its alpha.
pub fn tile(ui: &mut Ui, size: Vec2, label: &str, texture: impl FnOnce(&Ui) -> Option<TextureId>) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    ui.painter().rect_filled(rect, 0.0, Color32::from_gray(44));
    if let Some(texture) = texture(ui) {
        for square in (0..16).filter(|square| (square + square / 4) % 2 == 0) {
            let corner = rect.min + egui::vec2((square % 4) as f32, (square / 4) as f32) * size / 4.0;
            ui.painter().rect_filled(Rect::from_min_size(corner, size / 4.0), 0.0, Color32::from_gray(64));
        }
        ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
    if response.hovered() {
        ui.painter().rect_stroke(rect, 0.0, (1.5, crate::viewer::ui::theme::ACCENT), egui::StrokeKind::Outside);
    }
    response
}

/// A texture in its own proportions, within a square.
pub fn texture_tile(ui: &mut Ui, pictures: &mut Pictures, level: &Level, index: usize, side: f32) -> Response {
    let texture = &level.textures[index];
    let size = egui::vec2(texture.picture.width as f32, texture.picture.height as f32);
    let size = (size * side / size.max_elem()).max(Vec2::splat(8.0));
    let tip = format!("{}, {} × {}", texture.name(), texture.picture.width, texture.picture.height);
    tile(ui, size, &texture.name(), |ui| pictures.texture(ui, level, index)).on_hover_text(tip)
}
