//! The mask's 1,024 bits as a picture.

use crate::base::phrases::short_list;
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::viewer::objects::Select;
use crate::viewer::prelude::*;

/// Bits along each side.
const SIDE: u16 = 32;

/// Pointing at a bit lights up its objects, and a click selects them.
pub fn show(ui: &mut Ui, viewer: &Viewer, scene: &Scene) {
    let (mask, bits) = (scene.active.mask, scene.loaded.bits());
    ui.horizontal_top(|ui| {
        let step = ((ui.available_width() - 96.0) / f32::from(SIDE)).floor().clamp(3.0, 9.0);
        let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(f32::from(SIDE) * step), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The mask's bits"));
        let square = |bit: u16| {
            Rect::from_min_size(
                rect.min + vec2((bit % SIDE).into(), (bit / SIDE).into()) * step,
                egui::Vec2::splat(step - 1.0),
            )
        };
        let mut mesh = egui::Mesh::default();
        for bit in 0..=ALWAYS_VISIBLE {
            let colour = match (bits.objects_on(bit).is_empty(), mask.shows(bit)) {
                (true, _) => theme::RAISED,
                (false, true) => theme::DRAWN,
                (false, false) => theme::CULLED,
            };
            mesh.add_colored_rect(square(bit), colour);
        }
        ui.painter().add(mesh);
        let pointed = response.hover_pos().map(|point| {
            let place = (point - rect.min) / step;
            (place.y as u16).min(SIDE - 1) * SIDE + (place.x as u16).min(SIDE - 1)
        });
        for bit in scene.selected_bits().into_iter().chain(pointed) {
            ui.painter().rect_stroke(square(bit), 0.0, (1.5, Color32::WHITE), egui::StrokeKind::Outside);
        }
        if let Some(bit) = pointed {
            point_at(&response, viewer, scene, bit);
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            widgets::key(ui, theme::DRAWN, "Drawn");
            widgets::key(ui, theme::CULLED, "Culled");
            widgets::key(ui, theme::RAISED, "Unused");
        });
    });
    ui.label(text::caption("Each square is a bit. Point at one to light up its objects."));
}

fn point_at(response: &Response, viewer: &Viewer, scene: &Scene, bit: u16) {
    let ids = scene.loaded.bits().objects_on(bit);
    viewer.hover(ids.iter().filter_map(|&id| scene.level.ordinal_of(id)));
    let state = match (bit, scene.active.mask.shows(bit)) {
        (ALWAYS_VISIBLE, _) => "always set",
        (_, true) => "set",
        (_, false) => "clear",
    };
    egui::Tooltip::for_widget(response).at_pointer().gap(14.0).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.label(text::strong(format!("Bit {bit} is {state}")));
        ui.label(if ids.is_empty() { "No object has it".to_owned() } else { short_list(ids) });
    });
    if response.clicked() {
        viewer.send(Select::All(ids.to_vec()));
    }
}
