//! The level from above, in the view's corner. It shows the camera, goes where it is clicked, and grows into the view.

use egui::{ColorImage, Pos2, Shape, TextureHandle};

use super::Navigate;
use crate::format::mesh::Bounds;
use crate::format::occlusion::{CELL_SIZE, Grid, cell_bounds, cell_of};
use crate::level::explain::cell_name;
use crate::tools::picture::request::for_an_overview;
use crate::view::GridView;
use crate::view::rules::{framing, grid};
use crate::view::saved::PictureOptions;
use crate::viewer::places::Bookmarks;
use crate::viewer::prelude::*;
use crate::viewer::problems;
use crate::viewer::ui::pictures::{self, Subject};
use crate::viewer::ui::widgets::Button;
use crate::viewer::viewport::Graphics;

const PICTURE_SIDE: u32 = 400;
/// The cells' picture has at most this many texels a side.
const MAX_TEXELS: f32 = 512.0;
/// More dots than this would only hide the map.
const MAX_DOTS: usize = 500;

/// The square of the level that the map shows, and where that is on screen.
#[derive(Clone, Copy)]
struct Frame {
    centre: Vec2,
    side: f32,
    rect: Rect,
}

impl Frame {
    fn on_screen(self, point: Vec3) -> Pos2 {
        let share = (point.truncate() - self.centre) / self.side;
        self.rect.center() + vec2(share.x, -share.y) * self.rect.width()
    }

    fn in_level(self, place: Pos2) -> Vec2 {
        let share = (place - self.rect.center()) / self.rect.width();
        self.centre + Vec2::new(share.x, -share.y) * self.side
    }
}

/// The map, `side` points wide.
pub fn show(ui: &mut Ui, viewer: &Viewer, side: f32) {
    let Some(scene) = viewer.scene() else { return };
    let level = scene.level;
    let camera = *viewer.cached("map camera", (), || framing::map_of(level, level.playable_bounds(), None, 1.0));
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(side), Sense::CLICK);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The minimap"));
    let frame = Frame { centre: camera.eye.truncate(), side: camera.ortho.unwrap_or(1.0), rect };
    let ground = pictures::of_view(ui, viewer, Subject::Map, (), || ground_view(viewer, level, camera));
    pictures::paint(ui, rect, ground, icons::MAP_TRIFOLD);

    let painter = ui.painter_at(rect);
    paint_cells(ui, viewer, &scene, frame);
    for saved in Bookmarks::of_level(viewer).take(MAX_DOTS) {
        paint_dot(&painter, frame.on_screen(saved.view.camera.eye), 2.5, theme::PIN);
    }
    problems::paint_on_map(&painter, viewer, |point| Some(frame.on_screen(point)));
    for ordinal in scene.selected().take(MAX_DOTS) {
        painter.circle_stroke(frame.on_screen(level.objects[ordinal].position()), 3.0, (3.0, Color32::BLACK));
        painter.circle_stroke(frame.on_screen(level.objects[ordinal].position()), 3.0, (1.5, Color32::WHITE));
    }
    if let Some(frozen) = scene.view.game_camera() {
        paint_camera(&painter, frame, frozen, theme::colour(colours::GAME_CAMERA));
    }
    paint_camera(&painter, frame, scene.view.camera, Color32::WHITE);

    if let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) {
        let point = frame.in_level(pointer);
        if response.clicked() {
            viewer.send(Navigate::StandOn(point));
        }
        response.on_hover_cursor(egui::CursorIcon::Crosshair).on_hover_text(describe(&scene, point));
    }
    let corner = Align2::RIGHT_TOP.align_size_within_rect(egui::Vec2::splat(22.0), rect.shrink(3.0));
    ui.painter().rect_filled(corner, theme::RADIUS, theme::PLATE);
    let mut child = ui.new_child(egui::UiBuilder::new().max_rect(corner));
    Button::icon(icons::ARROWS_OUT_SIMPLE, Action::TopDown.entry().label).height(22.0).runs(
        &mut child,
        viewer,
        Action::TopDown,
    );
}

fn ground_view(viewer: &Viewer, level: &Level, camera: Camera) -> (View, PictureOptions) {
    let mut view = View { camera, ..default() };
    for_an_overview(&mut view);
    if viewer.resource::<Graphics>().is_too_slow_for(level) {
        for layer in [Layer::Ties, Layer::Shrubs, Layer::Mobys] {
            view.layers.set(layer, false);
        }
    }
    (view.without_overlays(), PictureOptions::sized([PICTURE_SIDE; 2]))
}

fn describe(scene: &Scene, point: Vec2) -> String {
    let at = cell_of(point.extend(0.0)).with_z(scene.slice_layer());
    let cell = scene.level.occlusion.as_ref().and_then(|occlusion| occlusion.grid.find(at));
    match cell {
        Some(cell) if shows_cells(scene) => {
            let triangles = scene.loaded.mask_costs()[cell.mask].triangles;
            format!("Cell {}: {}. Click to go there", cell_name(cell.at), count(triangles, "triangle"))
        }
        _ => "Click to go there".to_owned(),
    }
}

/// A dot with a dark rim, so that it shows on any ground.
pub fn paint_dot(painter: &egui::Painter, place: Pos2, radius: f32, colour: Color32) {
    painter.circle(place, radius, colour, (1.0, Color32::BLACK));
}

/// A camera far outside the map is held at its edge, which tells the way back.
fn paint_camera(painter: &egui::Painter, frame: Frame, camera: Camera, colour: Color32) {
    let place = frame.rect.shrink(5.0).clamp(frame.on_screen(camera.eye));
    let heading = camera.right().truncate().perp();
    let mut fan = vec![place];
    for turn in [0.62, 0.31, 0.0, -0.31, -0.62] {
        let way = Vec2::from_angle(turn).rotate(heading);
        fan.push(place + 24.0 * vec2(way.x, -way.y));
    }
    painter.add(Shape::closed_line(fan.clone(), (2.5, Color32::from_black_alpha(140))));
    painter.add(Shape::convex_polygon(fan, colour.gamma_multiply(0.45), (1.0, colour)));
    paint_dot(painter, place, 4.0, colour);
}

/// The map has the cells whenever the view has them in colour.
fn shows_cells(scene: &Scene) -> bool {
    matches!(scene.view.occlusion.grid, GridView::Slice | GridView::Heat | GridView::Seeing)
}

struct Sheet {
    texture: TextureHandle,
    bounds: Bounds,
}

fn paint_cells(ui: &Ui, viewer: &Viewer, scene: &Scene, frame: Frame) {
    let Some(occlusion) = &scene.level.occlusion else { return };
    if !shows_cells(scene) || occlusion.grid.cells.is_empty() {
        return;
    }
    let bits = (scene.view.occlusion.grid == GridView::Seeing).then(|| scene.selected_bits());
    let key = (scene.slice_layer(), &bits);
    let sheet = viewer.cached("cells", key, || draw_sheet(ui, scene, &occlusion.grid, bits.as_deref()));
    let rect = Rect::from_two_pos(frame.on_screen(sheet.bounds.min), frame.on_screen(sheet.bounds.max));
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter_at(frame.rect).image(sheet.texture.id(), rect, whole, Color32::WHITE);
}

/// One height of the grid: by cost, or with `bits` by whether each cell shows any of those.
fn draw_sheet(ui: &Ui, scene: &Scene, grid: &Grid, bits: Option<&[u16]>) -> Sheet {
    let costs = scene.loaded.mask_costs();
    let range = grid::cost_range(grid, costs, |cost| cost.triangles);
    let bounds = grid::extent(grid);
    let texel = CELL_SIZE.max(bounds.size().max_element() / MAX_TEXELS);
    let size = (bounds.size().truncate() / texel).ceil().as_uvec2();
    let mut image = ColorImage::filled([size.x as usize, size.y as usize], Color32::TRANSPARENT);
    for cell in grid::layer(grid, scene.slice_layer()) {
        let [red, green, blue] = match bits {
            Some(bits) if bits.iter().any(|&bit| grid.masks[cell.mask].shows(bit)) => colours::DRAWN,
            Some(_) => colours::CULLED,
            None => colours::heat(grid::share_of(&range, costs[cell.mask].triangles)),
        };
        let own = cell_bounds(cell.at);
        let low = ((own.min - bounds.min) / texel).truncate().as_uvec2();
        let high = ((own.max - bounds.min) / texel).truncate().ceil().as_uvec2().min(size);
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            image[(x as usize, (size.y - 1 - y) as usize)] = Color32::from_rgba_unmultiplied(red, green, blue, 205);
        }
    }
    Sheet { texture: ui.ctx().load_texture("cells", image, egui::TextureOptions::NEAREST), bounds }
}
