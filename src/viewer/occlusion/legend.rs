//! The key to the view's colours and marks. It is a saved picture's, less what the window names in other ways.

use crate::view::rules::legend::{Legend, Swatch};
use crate::viewer::camera::Motion;
use crate::viewer::prelude::*;
use crate::viewer::problems;
use crate::viewer::viewport::Viewport;

/// A view has room for one entry, and for one more with each step of height above the least.
const MIN_HEIGHT: f32 = 400.0;
const HEIGHT_PER_ENTRY: f32 = 45.0;
/// A longer entry goes on in a second line.
const MAX_WIDTH: f32 = 300.0;

/// The legend, if the view holds anything that needs one. It is made anew when the camera rests.
pub fn legend(viewer: &Viewer) -> Option<Arc<Legend>> {
    let scene = viewer.scene()?;
    // A problem's card says what its colours mean.
    if problems::has_card(viewer) {
        return None;
    }
    let key = (viewer.resource::<Motion>().settled_view(), viewer.resource::<problems::Comparison>().get().is_some());
    let legend = viewer.cached("legend", key, || {
        let mut legend = scene.legend(viewer.resource::<Viewport>().aspect());
        legend.entries.retain(|entry| !entry.is_named_in_the_window());
        legend
    });
    legend.has_key().then_some(legend)
}

/// Its entries, one under another: as many as suit a view of this height.
pub fn show_legend(ui: &mut Ui, legend: &Legend, view_height: f32) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 15.0;
    ui.set_max_width(ui.available_width().min(MAX_WIDTH));
    let label = |ui: &mut Ui, words: &str| ui.add(egui::Label::new(RichText::new(words).size(12.0)).wrap());
    for entry in legend.entries.iter().take(1 + ((view_height - MIN_HEIGHT) / HEIGHT_PER_ENTRY) as usize) {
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
        let (_, scale) = ui.allocate_space(vec2(160.0, 10.0));
        for step in 0..40u8 {
            let band = Rect::from_min_size(scale.min + vec2(4.0 * f32::from(step), 0.0), vec2(4.5, 10.0));
            ui.painter().rect_filled(band, 0.0, theme::colour(colours::heat(f32::from(step) / 39.0)));
        }
        label(ui, &format!("{} to {}", number(*range.start()), count(*range.end(), "triangle")));
    }
}
