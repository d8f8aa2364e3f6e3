//! Places to go: the user's bookmarks, the views that racview finds in any level, and the demo's tour.

mod bookmarks;
pub mod panel;
pub mod tour;

pub use bookmarks::{Bookmark, BookmarkChange, Bookmarks, apply};

use super::levels::Open;
use super::prelude::*;
use super::viewport::Viewport;
use crate::tools::picture::request::for_an_overview;
use crate::view::rules::places::{self, Place};
use crate::view::saved::SavedView;

const MAX_PINS: usize = 100;
/// A nearer bookmark is where the camera stands.
const MIN_PIN_DISTANCE: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FoundPlaces>().add_plugins((bookmarks::plugin, tour::plugin)).add_systems(LevelOpened, prepare);
}

/// The places worth seeing in the open level, once they have been found.
#[derive(Resource, Default)]
struct FoundPlaces(Vec<Place>);

/// The request for a level's ray trees, which picking needs, and for its places.
struct Prepare(Arc<LevelCache>);

impl Request for Prepare {
    type Reply = Vec<Place>;

    async fn run(self, progress: &Progress) -> Result<Vec<Place>> {
        self.0.prepare().await;
        progress.advance(0)?;
        Ok(places::worth_seeing(&self.0))
    }
}

fn prepare(world: &mut World) {
    let Some(loaded) = world.loaded().cloned() else { return };
    if world.resource::<Opened>().reason() == OpenReason::New {
        world.resource_mut::<FoundPlaces>().0.clear();
    }
    jobs::start(world, JobKind::Prepare, "Preparing", Prepare(loaded), |world, found| {
        world.insert_resource(FoundPlaces(found));
        Ok(())
    });
}

/// The places that were found in the open level, as views.
pub fn found_views(world: &World) -> Vec<SavedView> {
    let view_of = |place: &Place| {
        let mut view =
            View { level: world.view().level, mission: world.view().mission, camera: place.camera, ..default() };
        if place.is_overview {
            for_an_overview(&mut view);
        }
        SavedView { name: place.name.clone(), view, ..default() }
    };
    world.resource::<FoundPlaces>().0.iter().map(view_of).collect()
}

/// The views that come with the source, in the open level.
pub fn built_in_views(world: &World) -> impl Iterator<Item = &SavedView> {
    let all = world.source().into_iter().flat_map(|open| open.built_in.iter());
    all.filter(|saved| saved.view.level == world.view().level)
}

/// The bookmarks that have a pin in the view, each with where that stands on screen.
pub fn pinned(world: &World, viewport: Viewport) -> impl Iterator<Item = (&SavedView, egui::Pos2)> {
    let camera = world.view().camera;
    let has_a_pin = move |saved: &&SavedView| {
        let own = saved.view.camera;
        saved.view.previewed_class.is_none() && own.ortho.is_none() && own.eye.distance(camera.eye) >= MIN_PIN_DISTANCE
    };
    let all = Bookmarks::of_level(world).filter(has_a_pin);
    all.filter_map(move |saved| Some((saved, viewport.on_screen(camera, saved.view.camera.eye)?))).take(MAX_PINS)
}

/// A pin in the view for each bookmark of the level.
pub fn pins(ui: &mut Ui, viewer: &Viewer, viewport: Viewport) {
    if !viewer.view().layers.has(Layer::Markers) {
        return;
    }
    for (index, (saved, foot)) in pinned(viewer, viewport).enumerate() {
        let name = text::line(ui, &saved.name, theme::regular(12.0), theme::TEXT, 160.0);
        let plate = Align2::CENTER_BOTTOM.anchor_size(foot - vec2(0.0, 8.0), name.size() + vec2(32.0, 8.0));
        let response = ui.interact(plate, ui.id().with(("pin", index)), Sense::CLICK);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Pin of {}", saved.name))
        });
        ui.painter().rect_filled(
            plate,
            plate.height() / 2.0,
            if response.hovered() { theme::HOVERED } else { theme::PLATE },
        );
        text::paint_icon(ui, plate.with_max_x(plate.left() + 26.0), icons::BOOKMARK_SIMPLE, 13.0, theme::PIN);
        ui.painter().galley(plate.min + vec2(23.0, 4.0), name, theme::TEXT);
        super::camera::minimap::paint_dot(ui.painter(), foot, 3.5, theme::PIN);
        if response.on_hover_text(if saved.note.is_empty() { "Go there" } else { &saved.note }).clicked() {
            viewer.send(Open::View(saved.clone().into()));
        }
    }
}
