//! The mask's 1,024 bits as a picture.

use egui::{Color32, Rect, Sense, Ui, vec2};

use crate::base::phrases::short_list;
use crate::format::occlusion::ALWAYS_VISIBLE;
use crate::view::rules::colours::{self, Rgb};
use crate::viewer::commands::Select;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{theme, widgets};

const UNUSED: Rgb = [46, 50, 60];

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let (Some(loaded), Some(scene)) = (viewer.loaded(), viewer.scene()) else { return };
    let (mask, selected, bits) = (scene.active.mask, scene.selected_bits(), loaded.bits());
    ui.horizontal(|ui| {
        let side = ((ui.available_width() - 110.0) / 32.0).floor().clamp(3.0, 9.0);
        let (rect, response) = ui.allocate_exact_size(vec2(32.0, 32.0) * side, Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The mask's bits"));
        let square = |bit: u16| {
            Rect::from_min_size(
                rect.min + vec2((bit % 32).into(), (bit / 32).into()) * side,
                vec2(side - 1.0, side - 1.0),
            )
        };
        let mut mesh = egui::Mesh::default();
        for bit in 0..=ALWAYS_VISIBLE {
            let colour = match (bits.objects_on(bit).is_empty(), mask.shows(bit)) {
                (true, _) => UNUSED,
                (false, true) => colours::DRAWN,
                (false, false) => colours::scaled(colours::CULLED, 0.72),
            };
            mesh.add_colored_rect(square(bit), theme::colour(colour));
        }
        ui.painter().add(mesh);
        let hovered =
            response.hover_pos().map(|point| ((point - rect.min) / side).clamp(vec2(0.0, 0.0), vec2(31.0, 31.0)));
        let hovered = hovered.map(|at| at.y as u16 * 32 + at.x as u16);
        for bit in selected.into_iter().chain(hovered) {
            ui.painter().rect_stroke(square(bit), 0.0, (1.5, Color32::WHITE), egui::StrokeKind::Outside);
        }
        if let Some(bit) = hovered {
            let ids = bits.objects_on(bit);
            viewer.point_at(ids.iter().filter_map(|&id| loaded.level.ordinal_of(id)));
            let state = if bit == ALWAYS_VISIBLE {
                "always set"
            } else if mask.shows(bit) {
                "set"
            } else {
                "clear"
            };
            let objects = if ids.is_empty() { "No object has it".to_owned() } else { short_list(ids) };
            egui::Tooltip::for_widget(&response).at_pointer().gap(14.0).show(|ui| {
                ui.strong(format!("Bit {bit} is {state}"));
                ui.add(egui::Label::new(objects).extend());
            });
            if response.clicked() {
                viewer.send(Select::All(ids.to_vec()));
            }
        }
        ui.vertical(|ui| {
            widgets::key(ui, colours::DRAWN, "Set");
            widgets::key(ui, colours::scaled(colours::CULLED, 0.72), "Clear");
            widgets::key(ui, UNUSED, "No object");
            ui.add(egui::Label::new(egui::RichText::new("Point at a bit to light up its objects.").weak()).wrap());
        });
    });
}
