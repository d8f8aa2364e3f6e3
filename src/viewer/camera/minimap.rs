//! One height of the grid from above, over a picture of the level.

use std::ops::RangeInclusive;

use egui::{Color32, ColorImage, TextureHandle, Ui, vec2};
use egui_plot::{Line, Plot, PlotImage, PlotPoint, PlotUi, Points};
use glam::{Vec2, Vec3};

use crate::format::mesh::Bounds;
use crate::format::occlusion::{CELL_SIZE, Cell, Grid, cell_bounds, cell_of};
use crate::level::bits::Cost;
use crate::level::explain::cell_name;
use crate::view::rules::{Scene, colours, framing, grid};
use crate::view::saved::PictureOptions;
use crate::view::{Chunk, GridView, Layer, Switch, View};
use crate::viewer::commands::Navigate;
use crate::viewer::places::bookmarks::Bookmarks;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::pictures::Pictures;
use crate::viewer::ui::{theme, widgets};

const MAX_TEXELS: f32 = 1024.0;
/// Past this, the picture under the cells has only terrain: drawing it all would stall a software renderer.
const MAX_TRIANGLES: usize = 3_000_000;

#[derive(
    Clone, Copy, Default, PartialEq, serde::Serialize, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
enum Measure {
    /// How many triangles a cell shows
    #[default]
    Triangles,
    /// How many objects a cell shows
    Objects,
    /// Whether a cell shows the selection
    Selection,
}

impl Measure {
    fn of(self, cost: Cost) -> usize {
        if self == Self::Objects { cost.objects } else { cost.triangles }
    }
}

/// The picture of one layer of cells.
struct Sheet {
    key: (i32, Measure, Vec<u16>),
    texture: TextureHandle,
    bounds: Bounds,
    range: RangeInclusive<usize>,
}

#[derive(Default)]
pub struct MapPanel {
    measure: Measure,
    /// The view was drawing the cells that show the selection.
    was_seeing: bool,
    sheet: Option<Sheet>,
    ground: Option<View>,
}

pub fn height_slider(ui: &mut Ui, viewer: &Viewer) {
    let Some(scene) = viewer.scene() else { return };
    let cells = scene.level.occlusion.as_ref().map_or(&[][..], |occlusion| &occlusion.grid.cells);
    let (Some(lowest), Some(highest)) = (cells.first(), cells.last()) else { return };
    let (mut layer, range, eye) = (scene.slice_layer(), lowest.at.z..=highest.at.z, scene.view.standpoint());
    let mut slice = scene.view.occlusion.slice;
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - 175.0).max(40.0);
        let heights = cell_bounds(glam::IVec3::Z * layer);
        ui.weak("Height");
        if ui.add(egui::Slider::new(&mut layer, range).show_value(false)).changed() {
            slice = Some(cell_bounds(glam::IVec3::Z * layer).centre().z);
        }
        let follow = egui::Button::new("Follow").selected(slice.is_none());
        if ui.add(follow).on_hover_text("Stay at the camera's height").clicked() {
            slice = slice.is_none().then_some(eye.z);
        }
        ui.label(format!("{} to {}", heights.min.z, heights.max.z));
    });
    viewer.edit_view(|view| view.occlusion.slice = slice);
}

impl MapPanel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer, pictures: &mut Pictures) {
        let Some(loaded) = viewer.loaded().filter(|_| crate::viewer::occlusion::panel::has_data(ui, viewer)) else {
            return;
        };
        let Some(occlusion) = &loaded.level.occlusion else { return };
        let is_seeing = viewer.view().occlusion.grid == GridView::Seeing;
        if std::mem::replace(&mut self.was_seeing, is_seeing) != is_seeing {
            self.measure = if is_seeing { Measure::Selection } else { Measure::default() };
        }
        widgets::facts(ui, "map", |ui| widgets::choose(ui, "Colour by", &mut self.measure));
        height_slider(ui, viewer);
        let ground = self.ground.get_or_insert_with(|| {
            let camera = framing::map_of(&loaded.level, grid::extent(&occlusion.grid), None, 1.0);
            let mut view = View { camera, chunk: Chunk::All, ..View::default() };
            view.occlusion.mode = Switch::Off;
            let is_small = loaded.level.counts().placed_triangles <= MAX_TRIANGLES;
            [Layer::Ties, Layer::Shrubs, Layer::Mobys].into_iter().for_each(|layer| view.layers.set(layer, is_small));
            view.without_overlays()
        });
        let (picture, frame) = (pictures.view(ui, viewer, ground, PictureOptions::sized([768; 2])), ground.camera);
        let Some(scene) = viewer.scene() else { return };
        let key = (
            scene.slice_layer(),
            self.measure,
            if self.measure == Measure::Selection { scene.selected_bits() } else { Vec::new() },
        );
        let sheet = self
            .sheet
            .take()
            .filter(|sheet| sheet.key == key)
            .unwrap_or_else(|| Sheet::new(ui, &scene, &occlusion.grid, key));
        let sheet = self.sheet.insert(sheet);
        legend(ui, sheet, &scene);

        let cell_at = |point: PlotPoint| {
            let at = cell_of(Vec3::new(point.x as f32, point.y as f32, 0.0));
            occlusion.grid.find(at.with_z(sheet.key.0))
        };
        let plot = Plot::new(("map", viewer.opened().serial())).data_aspect(1.0).show_grid(false).show_axes(false);
        let plot = plot
            .height((ui.available_height() - 40.0).clamp(80.0, 1.4 * ui.available_width().max(80.0)))
            .set_margin_fraction(vec2(0.0, 0.0));
        let shown = plot.show_x(false).show_y(false).allow_scroll(false).show(ui, |plot| {
            let image = |texture, centre: Vec3, size: Vec2| {
                PlotImage::new("", texture, PlotPoint::new(centre.x, centre.y), size.to_array())
            };
            if let Some(picture) = picture {
                plot.image(
                    image(picture, frame.eye, Vec2::splat(frame.ortho.unwrap_or(1.0))).tint(Color32::from_gray(150)),
                );
            }
            plot.image(image(sheet.texture.id(), sheet.bounds.centre(), sheet.bounds.size().truncate()));
            zoom_with_wheel(plot);
            markers(plot, &scene, viewer);
            plot.pointer_coordinate().filter(|_| plot.response().hovered())
        });
        let pointed = shown.inner.map(|point| (point, cell_at(point)));
        ui.weak(match pointed {
            Some((_, Some(cell))) => describe(cell, loaded.mask_costs()[cell.mask]),
            Some((point, None)) => format!("No cell at {:.0}, {:.0}", point.x, point.y),
            None => "Click to go there. Drag to pan, scroll to zoom.".to_owned(),
        });
        if let Some((point, _)) = pointed.filter(|_| shown.response.clicked()) {
            let height = cell_bounds(glam::IVec3::Z * sheet.key.0).centre().z;
            viewer.send(Navigate::StandAt(Vec3::new(point.x as f32, point.y as f32, height)));
        }
    }
}

fn describe(cell: Cell, cost: Cost) -> String {
    format!(
        "Cell {}: {} objects, {} triangles",
        cell_name(cell.at),
        widgets::number(cost.objects),
        widgets::number(cost.triangles)
    )
}

fn zoom_with_wheel(plot: &mut PlotUi) {
    let wheel = plot.ctx().input(|input| input.smooth_scroll_delta.y);
    if wheel != 0.0 && plot.response().hovered() {
        plot.zoom_bounds_around_hovered(egui::Vec2::splat((wheel / 200.0).exp()));
    }
}

/// The camera with its field of view, the frozen camera, the selection and the bookmarks.
fn markers(plot: &mut PlotUi, scene: &Scene, viewer: &Viewer) {
    let bounds = plot.plot_bounds();
    // Held within the picture, so that flying far away does not shrink the map.
    let flat = |point: Vec3| {
        let [x, y] = [0, 1].map(|axis| f64::from(point[axis]).max(bounds.min()[axis]).min(bounds.max()[axis]));
        [x, y]
    };
    let camera = scene.view.camera;
    let heading = camera.right().truncate().perp() * bounds.width() as f32 / 12.0;
    let [left, right] = [0.6, -0.6].map(|turn| camera.eye + Vec2::from_angle(turn).rotate(heading).extend(0.0));
    plot.line(Line::new("", [left, camera.eye, right].map(flat).to_vec()).color(Color32::WHITE).width(2.0_f32));
    let selected = scene.selected().take(2000).map(|ordinal| scene.level.objects[ordinal].position()).collect();
    let pins =
        viewer.get::<Bookmarks>().of_level(viewer.opened()).take(500).map(|saved| saved.view.camera.eye).collect();
    let groups = [
        (pins, [theme::PIN.r(), theme::PIN.g(), theme::PIN.b()]),
        (selected, colours::SELECTION),
        (Vec::from_iter(scene.view.occlusion.frozen_at), colours::CELL),
        (vec![camera.eye], colours::WHITE),
    ];
    for (points, colour) in groups {
        let points: Vec<_> = points.into_iter().map(flat).collect();
        plot.points(Points::new("", points.clone()).radius(5.0_f32).color(Color32::BLACK));
        plot.points(Points::new("", points).radius(3.5_f32).color(theme::colour(colour)));
    }
}

fn legend(ui: &mut Ui, sheet: &Sheet, scene: &Scene) {
    ui.horizontal(|ui| {
        if sheet.key.1 != Measure::Selection {
            ui.label(widgets::number(*sheet.range.start()));
            let (rect, _) = ui.allocate_exact_size(vec2(120.0, 10.0), egui::Sense::hover());
            for step in (0..30).map(|step| step as f32) {
                let band = egui::Rect::from_min_size(rect.min + vec2(4.0 * step, 0.0), vec2(4.5, 10.0));
                ui.painter().rect_filled(band, 0.0, theme::colour(colours::heat(step / 29.0)));
            }
            ui.label(widgets::number(*sheet.range.end()));
        } else if scene.view.selection.is_empty() {
            ui.weak("Nothing is selected.");
        } else {
            widgets::key(ui, colours::DRAWN, "Shows it");
            widgets::key(ui, colours::CULLED, "Hides it");
        }
    });
}

impl Sheet {
    fn new(ui: &Ui, scene: &Scene, grid: &Grid, key: (i32, Measure, Vec<u16>)) -> Self {
        let (layer, measure, bits) = &key;
        let costs = scene.loaded.mask_costs();
        let range = grid::cost_range(grid, costs, |cost| measure.of(cost));
        let bounds = grid::extent(grid);
        let texel = CELL_SIZE.max(bounds.size().max_element() / MAX_TEXELS);
        let size = (bounds.size().truncate() / texel).ceil().as_uvec2();
        let mut image = ColorImage::filled([size.x as usize, size.y as usize], Color32::TRANSPARENT);
        for cell in grid::layer(grid, *layer) {
            let [red, green, blue] = match measure {
                Measure::Selection if bits.iter().any(|&bit| grid.masks[cell.mask].shows(bit)) => colours::DRAWN,
                Measure::Selection => colours::CULLED,
                _ => colours::heat(grid::share_of(&range, measure.of(costs[cell.mask]))),
            };
            let own = cell_bounds(cell.at);
            let low = ((own.min - bounds.min) / texel).truncate().as_uvec2();
            let high = ((own.max - bounds.min) / texel).truncate().ceil().as_uvec2().min(size);
            for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                image[(x as usize, (size.y - 1 - y) as usize)] = Color32::from_rgba_unmultiplied(red, green, blue, 215);
            }
        }
        Self { texture: ui.ctx().load_texture("cells", image, egui::TextureOptions::NEAREST), key, bounds, range }
    }
}
