//! Where the level is expensive to draw, and why. Each answer is worked out when its fold is first opened.

use glam::IVec3;

use crate::format::occlusion::cell_of;
use crate::level::visibility::{ChosenMask, MaskSource};
use crate::tools::cost::{Breakdown, Place, USUAL_PLACES, costliest_places, table_of_places};
use crate::tools::names::ClassNames;
use crate::viewer::camera::{Motion, Navigate};
use crate::viewer::objects::Select;
use crate::viewer::prelude::*;
use crate::viewer::ui::{list, table};

/// The table has the rest.
const MAX_CLASSES: usize = 10;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Costs>().add_systems(LevelOpened, |world: &mut World| {
        jobs::cancel(world, &[JobKind::Cost, JobKind::CostliestPlaces]);
        world.insert_resource(Costs::default());
    });
}

#[derive(Resource, Default)]
struct Costs {
    /// The cell whose breakdown was last asked for.
    asked_for: Option<IVec3>,
    breakdown: Option<Breakdown>,
    has_asked_for_places: bool,
    places: Vec<Place>,
}

/// The request for what one cell draws.
struct BreakDown {
    loaded: Arc<LevelCache>,
    names: Arc<ClassNames>,
    position: Vec3,
    mask: ChosenMask,
}

impl Request for BreakDown {
    type Reply = Breakdown;

    async fn run(self, _: &Progress) -> Result<Breakdown> {
        Ok(Breakdown::new(&self.loaded, &self.names, self.position, &self.mask))
    }
}

enum WantCosts {
    OfThisCell,
    Places,
}

impl Command for WantCosts {
    fn run(self, world: &mut World) -> Result<()> {
        let loaded = world.need_level()?;
        match self {
            Self::OfThisCell => {
                let (position, mask) = (world.view().standpoint(), Scene::new(&loaded, world.view()).active);
                world.resource_mut::<Costs>().asked_for = Some(cell_of(position));
                let request = BreakDown { loaded, names: world.names().clone(), position, mask };
                jobs::start(world, JobKind::Cost, "Counting", request, |world, breakdown| {
                    world.resource_mut::<Costs>().breakdown = Some(breakdown);
                    Ok(())
                });
            }
            Self::Places => {
                world.resource_mut::<Costs>().has_asked_for_places = true;
                let request = task(move || Ok(costliest_places(&loaded, USUAL_PLACES)));
                jobs::start(world, JobKind::CostliestPlaces, "Counting", request, |world, places| {
                    world.resource_mut::<Costs>().places = places;
                    Ok(())
                });
            }
        }
        Ok(())
    }
}

/// What this cell costs, and the places that cost most.
pub fn folds(ui: &mut Ui, viewer: &Viewer, scene: &Scene) {
    let costs = viewer.resource::<Costs>();
    let triangles =
        *viewer.cached("cost", scene.active.mask.0, || scene.loaded.bits().cost(&scene.active.mask).triangles);
    widgets::fold(ui, "What it costs here", &count(triangles, "triangle"), |ui| {
        if costs.asked_for != Some(cell_of(scene.view.standpoint())) && !viewer.resource::<Motion>().is_moving() {
            viewer.send(WantCosts::OfThisCell);
        }
        match &costs.breakdown {
            Some(breakdown) => classes(ui, viewer, scene.level, breakdown),
            None => widgets::note(ui, "Counting…"),
        }
    });
    widgets::fold(ui, "Costliest places", "", |ui| {
        if !costs.has_asked_for_places {
            viewer.send(WantCosts::Places);
        }
        places(ui, viewer, scene, &costs.places);
    });
}

/// A row with a bar of its share along its foot.
fn bar_row(ui: &mut Ui, title: &str, triangles: usize, most: usize, is_current: bool) -> Response {
    let (response, rect) = list::next_row(ui, title, 28.0, is_current);
    let (mut room, foot) = rect.split_top_bottom_at_y(rect.bottom() - 6.0);
    text::paint_right(ui, &mut room, &number(triangles), theme::regular(12.0), theme::WEAK);
    text::paint_left(ui, &mut room, title, theme::regular(theme::BODY), theme::TEXT);
    let length = (rect.width() * triangles as f32 / most.max(1) as f32).max(2.0);
    ui.painter().rect_filled(Rect::from_min_size(foot.min, vec2(length, 3.0)), 1.5, theme::DRAWN);
    response
}

fn classes(ui: &mut Ui, viewer: &Viewer, level: &Level, breakdown: &Breakdown) {
    let unreached = 100.0 * breakdown.unreached_share();
    ui.label(text::caption(format!(
        "All round the camera, shrubs included. No ray from here reaches {unreached:.0}% of it."
    )));
    for row in breakdown.classes.iter().take(MAX_CLASSES) {
        let name =
            row.class.map_or("Terrain".to_owned(), |class| text::class_title(level, viewer.names(), row.kind, class));
        let title = format!("{name} × {}", number(row.objects));
        let response = bar_row(ui, &title, row.triangles, breakdown.classes[0].triangles, false);
        if response.hovered() {
            viewer.hover(breakdown.objects_of(row).filter_map(|object| level.ordinal_of(object.id())));
        }
        let tip = format!("No ray reaches {}. Click to select them", count(row.unreached_triangles, "triangle"));
        if response.on_hover_text(tip).clicked() {
            viewer.send(Select::All(breakdown.objects_of(row).map(|object| object.id()).collect()));
        }
    }
    ui.add_space(theme::GAP);
    table::menu(ui, viewer, "cost", || breakdown.table());
}

fn places(ui: &mut Ui, viewer: &Viewer, scene: &Scene, places: &[Place]) {
    let Some(costliest) = places.first() else { return widgets::note(ui, "Counting…") };
    for place in places {
        let is_here = matches!(scene.active.source, MaskSource::Cell(cell) if cell.at == place.cell);
        let title = format!("Cell {}, {}, {}", place.cell.x, place.cell.y, place.cell.z);
        if bar_row(ui, &title, place.triangles, costliest.triangles, is_here)
            .on_hover_text("Go there, and face the load")
            .clicked()
        {
            viewer.send(Navigate::Visit(place.camera));
        }
    }
    ui.add_space(theme::GAP);
    table::menu(ui, viewer, "costliest", || table_of_places(places));
}
