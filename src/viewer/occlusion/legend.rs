//! The key to the view's colours and marks. It is the same one that a saved picture gets.

use crate::view::rules::legend::{Legend, Swatch};
use crate::viewer::camera::Motion;
use crate::viewer::prelude::*;
use crate::viewer::problems;
use crate::viewer::viewport::Viewport;

/// A view has room for one entry, and for one more with each step of height above the least.
const LEAST_HEIGHT: f32 = 400.0;
const HEIGHT_PER_ENTRY: f32 = 45.0;

/// The legend, if the view holds anything that needs one. It is made anew when the camera rests.
pub fn legend(viewer: &Viewer) -> Option<Arc<Legend>> {
    let scene = viewer.scene()?;
    // A problem's card says what its colours mean.
    if problems::has_card(viewer) {
        return None;
    }
    let key = (viewer.resource::<Motion>().settled_view(), viewer.resource::<problems::Comparison>().get().is_some());
    let legend = viewer.cached("legend", key, || scene.legend(viewer.resource::<Viewport>().aspect()));
    legend.has_key().then_some(legend)
}

/// Its entries, one under another: as many as suit a view of this height.
pub fn show_legend(ui: &mut Ui, legend: &Legend, view_height: f32) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 15.0;
    let label = |ui: &mut Ui, words: &str| ui.label(text::line(ui, words, theme::regular(12.0), theme::TEXT, 280.0));
    for entry in legend.entries.iter().take(1 + ((view_height - LEAST_HEIGHT) / HEIGHT_PER_ENTRY) as usize) {
        ui.horizontal(|ui| {
            let ((_, rect), colour) = (ui.allocate_space(vec2(12.0, 12.0)), theme::colour(entry.colour));
            match entry.swatch {
                Swatch::Fill => ui.painter().rect_filled(rect, 3.0, colour),
                Swatch::Outline => ui.painter().rect_stroke(rect, 3.0, (1.5, colour), egui::StrokeKind::Inside),
                Swatch::Line => ui.painter().hline(rect.x_range(), rect.center().y, (2.0, colour)),
                Swatch::Dot => ui.painter().circle_filled(rect.center(), 5.0, colour),
                Swatch::HollowDot => ui.painter().circle_stroke(rect.center(), 4.5, (1.5, colour)),
            };
            label(ui, &entry.text);
        });
    }
    if let Some(range) = &legend.heat {
        ui.horizontal(|ui| {
            label(ui, &number(*range.start()));
            let (_, scale) = ui.allocate_space(vec2(80.0, 10.0));
            for step in 0..20u8 {
                let band = Rect::from_min_size(scale.min + vec2(4.0 * f32::from(step), 0.0), vec2(4.5, 10.0));
                ui.painter().rect_filled(band, 0.0, theme::colour(colours::heat(f32::from(step) / 19.0)));
            }
            label(ui, &count(*range.end(), "triangle"));
        });
    }
}
