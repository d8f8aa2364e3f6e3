//! Small pictures for the panels. Views are drawn in the background, one at a time, when they first come into sight.

use std::collections::HashMap;
use std::hash::Hash;

use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};

use crate::gpu::BackgroundRenderer;
use crate::tools::names::ClassNames;
use crate::tools::picture;
use crate::view::ClassId;
use crate::view::rules::{Extras, framing};
use crate::view::saved::PictureOptions;
use crate::viewer::jobs::Jobs;
use crate::viewer::prelude::*;
use crate::viewer::viewport::Graphics;

/// Past this many they are all let go, and those in sight are drawn again.
const MAX_THUMBNAILS: usize = 1500;
/// Decoding more textures than this would make a frame late.
const TEXTURES_PER_FRAME: usize = 16;
/// See [`Extras::draft`]. It leaves out what would be a pixel or two of a thumbnail.
const THUMBNAIL_DRAFT: f32 = 0.03;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Thumbnails>().add_systems(LevelOpened, forget);
}

/// What a thumbnail is of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A model of the open level.
    Class(usize),
    /// A bookmark or another place, by a hash of it.
    Place(u64),
    Map,
    /// A level of the open source, by its number.
    Level(u32),
    /// The picture that would be saved.
    Preview,
    /// What the game draws from the frozen camera.
    Inset,
}

/// The thumbnails that have been drawn.
#[derive(Resource, Default)]
pub struct Thumbnails {
    made: HashMap<Subject, Thumbnail>,
    /// Whether the adapter has time for them now. A real window sets it whenever its camera rests.
    pub may_draw: bool,
}

struct Thumbnail {
    version: egui::Id,
    /// One that could not be drawn has none, and is not tried again.
    texture: Option<TextureHandle>,
}

impl Thumbnails {
    /// Whether a thumbnail has been drawn.
    pub fn has(&self, subject: Subject) -> bool {
        self.texture(subject).is_some()
    }

    /// The latest picture of a subject.
    pub fn texture(&self, subject: Subject) -> Option<TextureId> {
        Some(self.made.get(&subject)?.texture.as_ref()?.id())
    }

    /// Takes in a picture, or with `None` the news that there will be none.
    pub fn insert(&mut self, context: &egui::Context, subject: Subject, version: egui::Id, image: Option<ColorImage>) {
        if self.made.len() >= MAX_THUMBNAILS {
            self.made.clear();
        }
        let texture = image.map(|image| context.load_texture("thumbnail", image, TextureOptions::LINEAR));
        self.made.insert(subject, Thumbnail { version, texture });
    }
}

/// Whether a thumbnail can be started now.
pub fn can_draw(world: &World) -> bool {
    let jobs = world.resource::<Jobs>();
    world.resource::<Thumbnails>().may_draw && jobs.is_clear_of(JobKind::Thumbnail) && jobs.is_clear_of(JobKind::Load)
}

fn forget(world: &mut World) {
    let opened = world.resource::<Opened>();
    if opened.reason() == OpenReason::Variant || opened.is_as_before() {
        return;
    }
    let keeps_levels = opened.is_same_source();
    jobs::cancel(world, &[JobKind::Thumbnail]);
    world.resource_mut::<Thumbnails>().made.retain(|subject, _| keeps_levels && matches!(subject, Subject::Level(_)));
}

/// The request for one small picture.
pub struct DrawThumbnail {
    pub loaded: Arc<LevelCache>,
    pub view: View,
    pub options: PictureOptions,
    pub names: Arc<ClassNames>,
    pub renderer: Arc<BackgroundRenderer>,
    pub is_draft: bool,
}

impl Request for DrawThumbnail {
    /// A picture that cannot be drawn is not worth a message.
    type Reply = Option<ColorImage>;

    async fn run(self, progress: &Progress) -> Result<Self::Reply> {
        if self.view.check().is_err() {
            return Ok(None);
        }
        let is_draft = self.is_draft && self.view.previewed_class.is_none() && self.view.camera.ortho.is_none();
        let extras = Extras { draft: is_draft.then_some(THUMBNAIL_DRAFT), ..default() };
        let request =
            picture::Request { extras, ..picture::Request::new(&self.loaded, &self.view, &self.options, &self.names) };
        let rendering = request.render(&*self.renderer, progress).await;
        Ok(rendering.ok().map(|rendering| colour_image(&rendering.into_bare_image())))
    }
}

/// A picture in egui's form.
pub fn colour_image(image: &image::RgbaImage) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image)
}

struct WantThumbnail {
    context: egui::Context,
    subject: Subject,
    version: egui::Id,
    view: View,
    options: PictureOptions,
}

impl Command for WantThumbnail {
    fn run(self, world: &mut World) -> Result<()> {
        // Of those that a frame asks for, the first is drawn. The others ask again when it is done.
        if !can_draw(world) {
            return Ok(());
        }
        let Self { context, subject, version, view, options } = self;
        let (loaded, graphics) = (world.need_level()?, world.resource::<Graphics>());
        let is_draft = graphics.is_too_slow_for(&loaded.level);
        let (names, renderer) = (world.names().clone(), graphics.renderer.clone());
        let request = DrawThumbnail { loaded, view, options, names, renderer, is_draft };
        jobs::start(world, JobKind::Thumbnail, "Drawing", request, move |world, image| {
            world.resource_mut::<Thumbnails>().insert(&context, subject, version, image);
            Ok(())
        });
        Ok(())
    }
}

/// A view of the open level. When `version` changes, the old picture stands in until the new one is drawn.
pub fn of_view(
    ui: &Ui,
    viewer: &Viewer,
    subject: Subject,
    version: impl Hash,
    describe: impl FnOnce() -> (View, PictureOptions),
) -> Option<TextureId> {
    let (thumbnails, version) = (viewer.resource::<Thumbnails>(), egui::Id::new(version));
    if thumbnails.made.get(&subject).is_none_or(|made| made.version != version) && can_draw(viewer) {
        let (view, options) = describe();
        viewer.send(WantThumbnail { context: ui.ctx().clone(), subject, version, view, options });
    }
    thumbnails.texture(subject)
}

/// A class alone, or a fragment of terrain.
pub fn of_model(ui: &Ui, viewer: &Viewer, level: &Level, model: usize) -> Option<TextureId> {
    let own = level.models.get(model).filter(|own| own.triangle_count() > 0)?;
    // An older version of the level may have another model at the same index.
    of_view(ui, viewer, Subject::Class(model), (own.class, own.triangle_count()), || {
        let lens = Camera { fov: 30.0, ..default() };
        let view = match own.class {
            Some(class) => {
                let previewed_class = Some(ClassId { kind: Some(own.kind), class });
                View { previewed_class, camera: framing::portrait(level, model, lens, 1.0), ..default() }
            }
            None => fragment_alone(level, model, lens),
        };
        (view, PictureOptions::sized([144; 2]))
    })
}

fn fragment_alone(level: &Level, model: usize, lens: Camera) -> View {
    let mut view = View::default();
    picture::request::for_an_overview(&mut view);
    for layer in [Layer::Sky, Layer::Water, Layer::Background] {
        view.layers.set(layer, false);
    }
    if let Some(fragment) = level.of_kind(Kind::Tfrag).iter().find(|fragment| fragment.model == Some(model)) {
        view.isolated.insert(fragment.id);
        view.camera = Camera { look_at: Vec3::new(0.4, 0.6, -0.7), ..lens }.framing(fragment.bounds, 1.0);
    }
    view
}

/// The level's textures as egui has them.
#[derive(Default)]
struct Textures {
    serial: u64,
    made: HashMap<usize, TextureHandle>,
    pass: u64,
    made_in_pass: usize,
}

/// `index` is in the level's textures.
fn of_texture(ui: &Ui, viewer: &Viewer, level: &Level, index: usize) -> Option<TextureId> {
    viewer.with_memory(|textures: &mut Textures| {
        let (serial, pass) = (viewer.resource::<Opened>().serial(), ui.ctx().cumulative_pass_nr());
        if textures.serial != serial {
            *textures = Textures { serial, ..default() };
        }
        if textures.pass != pass {
            textures.pass = pass;
            textures.made_in_pass = 0;
        }
        if !textures.made.contains_key(&index) {
            if textures.made_in_pass == TEXTURES_PER_FRAME {
                ui.ctx().request_repaint();
                return None;
            }
            let picture = &level.textures[index].picture;
            let image = ColorImage::from_rgba_unmultiplied([picture.width, picture.height], &picture.rgba());
            let options = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };
            textures.made.insert(index, ui.ctx().load_texture("texture", image, options));
            textures.made_in_pass += 1;
        }
        Some(textures.made[&index].id())
    })
}

/// Paints a picture with round corners. Until there is one, an icon stands in.
pub fn paint(ui: &Ui, rect: Rect, texture: Option<TextureId>, stand_in: &str) {
    let radius = theme::RADIUS.min(rect.height() / 6.0);
    match texture {
        Some(texture) => {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter()
                .add(egui::epaint::RectShape::filled(rect, radius, Color32::WHITE).with_texture(texture, whole));
        }
        None => {
            ui.painter().rect_filled(rect, radius, theme::colour(colours::STUDIO));
            text::paint_icon(ui, rect, stand_in, (0.45 * rect.height()).clamp(12.0, 32.0), theme::FAINT);
        }
    }
}

/// A picture that can be clicked. `texture` is asked only while it is in sight.
pub fn tile(
    ui: &mut Ui,
    size: egui::Vec2,
    label: &str,
    stand_in: &str,
    texture: impl FnOnce(&Ui) -> Option<TextureId>,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    if ui.is_rect_visible(rect) {
        paint(ui, rect, texture(ui), stand_in);
    }
    if response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(rect, theme::RADIUS, (1.5, theme::TEXT), egui::StrokeKind::Outside);
    }
    response
}

/// A texture in its own proportions within a square, on a chequered ground that shows its alpha.
pub fn texture_tile(ui: &mut Ui, viewer: &Viewer, level: &Level, index: usize, side: f32) -> Response {
    let texture = &level.textures[index];
    let size = vec2(texture.picture.width as f32, texture.picture.height as f32);
    let size = (size * side / size.max_elem().max(1.0)).max(egui::Vec2::splat(8.0));
    let ground = ui.painter().add(egui::Shape::Noop);
    let response = tile(ui, size, &texture.name(), "", |ui| of_texture(ui, viewer, level, index));
    if !texture.picture.opaque {
        let (area, mut squares) = (response.rect.shrink(1.0), egui::Mesh::default());
        for (x, y) in (0..4u8).flat_map(|x| (0..4u8).map(move |y| (x, y))) {
            let corner = area.lerp_inside(vec2(x.into(), y.into()) / 4.0);
            let colour = if (x + y) % 2 == 0 { theme::RAISED } else { theme::SELECTED };
            squares.add_colored_rect(Rect::from_min_size(corner, area.size() / 4.0), colour);
        }
        ui.painter().set(ground, squares);
    }
    response.on_hover_text(format!("{}, {} × {}", texture.name(), texture.picture.width, texture.picture.height))
}
