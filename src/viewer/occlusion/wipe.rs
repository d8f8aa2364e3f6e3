//! Two pictures of the view, with a handle between them: occlusion on and off, or two versions of the level.
//!
//! Both are drawn in the background once the camera rests, by one renderer, so that they can be compared exactly.

use egui::{ColorImage, TextureHandle, TextureOptions};

use crate::gpu::BackgroundRenderer;
use crate::tools::picture::{OffscreenRenderer, RenderRequest};
use crate::view::saved::PictureOptions;
use crate::view::{Culled, Switch};
use crate::viewer::prelude::*;
use crate::viewer::problems::{Comparison, Repairs};
use crate::viewer::ui::pictures::{can_draw, colour_image};
use crate::viewer::viewport::{Graphics, Viewport};

const HANDLE_SIDE: f32 = 32.0;
/// A pixel differs if one of its channels does by more than this. Less than that cannot be seen.
const VISIBLE_DIFFERENCE: u8 = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Wipe>();
}

/// What the two sides show.
#[derive(Clone, Copy, PartialEq)]
pub enum Sides {
    Occlusion,
    Repair,
    Source,
}

impl Sides {
    /// The words for the choice, and for its left and right side.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Occlusion => ["On and off", "Occlusion on", "Occlusion off"],
            Self::Repair => ["Before and after", "Before the repair", "After the repair"],
            Self::Source => ["Old and new", "The old source", "The new source"],
        }
    }

    /// The left and the right level, unless there is no such pair now.
    fn levels(self, world: &World) -> Option<[&Arc<LevelCache>; 2]> {
        match self {
            Self::Occlusion => world.loaded().filter(|loaded| loaded.level.occlusion.is_some()).map(|own| [own; 2]),
            Self::Repair => Some([world.original()?, world.resource::<Repairs>().repaired()?]),
            Self::Source => Some([&world.resource::<Comparison>().get()?.old, world.original()?]),
        }
    }

    /// Those that can be compared now. A repair or an older source comes first, since the user has just asked for it.
    fn available(world: &World) -> Vec<Self> {
        [Self::Repair, Self::Source, Self::Occlusion]
            .into_iter()
            .filter(|sides| sides.levels(world).is_some())
            .collect()
    }
}

/// The wipe across the view.
#[derive(Resource, Default)]
pub struct Wipe {
    chosen: Option<Sides>,
    drawn: Option<DrawnPair>,
}

impl Wipe {
    /// Whether there is anything to compare.
    pub fn is_possible(world: &World) -> bool {
        world.view().previewed_class.is_none() && !Sides::available(world).is_empty()
    }

    /// What is being compared. If the chosen pair has gone, such as a repair that was undone, the next takes its place.
    pub fn sides(world: &World) -> Option<Sides> {
        let chosen = world.resource::<Self>().chosen?;
        if !Self::is_possible(world) {
            return None;
        }
        if chosen.levels(world).is_some() { Some(chosen) } else { Sides::available(world).first().copied() }
    }
}

/// Switches the wipe on or off, or chooses its sides.
pub enum ShowWipe {
    Toggle,
    Of(Sides),
}

impl Command for ShowWipe {
    fn run(self, world: &mut World) -> Result<()> {
        let chosen = match self {
            Self::Toggle if Wipe::sides(world).is_some() => None,
            Self::Toggle => Sides::available(world).first().copied(),
            Self::Of(sides) => Some(sides),
        };
        world.insert_resource(Wipe { chosen, drawn: None });
        Ok(())
    }
}

/// All that the two pictures depend on.
#[derive(Clone)]
struct Pair {
    sides: Sides,
    levels: [Arc<LevelCache>; 2],
    /// The game's own picture, with occlusion on.
    view: View,
    size: [u32; 2],
}

impl Pair {
    fn wanted(world: &World) -> Option<Self> {
        let sides = Wipe::sides(world)?;
        let mut view = world.view().without_overlays();
        view.occlusion.mode = Switch::On;
        view.occlusion.culled = Culled::Hidden;
        let size = world.resource::<Viewport>().pixels().into();
        Some(Self { sides, levels: sides.levels(world)?.map(Arc::clone), view, size })
    }

    /// The clock is left out, or no picture would be current while it runs.
    fn is_same_as(&self, other: &Self) -> bool {
        let without_clock = |view: &View| View { time: 0.0, solo: None, ..view.clone() };
        (self.sides, self.size) == (other.sides, other.size)
            && self.levels.iter().zip(&other.levels).all(|(own, other)| Arc::ptr_eq(own, other))
            && without_clock(&self.view) == without_clock(&other.view)
    }
}

struct DrawnPair {
    of: Pair,
    textures: [TextureHandle; 2],
    /// The share of the pixels that differ, from 0 to 1.
    difference: f32,
}

/// The pictures of the view as it is now, if they are ready.
fn current_pictures(world: &World) -> Option<&DrawnPair> {
    let wanted = Pair::wanted(world)?;
    world.resource::<Wipe>().drawn.as_ref().filter(|drawn| drawn.of.is_same_as(&wanted))
}

/// The request for both pictures.
struct DrawPair {
    pair: Pair,
    renderer: Arc<BackgroundRenderer>,
}

struct PairImages {
    images: [ColorImage; 2],
    difference: f32,
}

impl Request for DrawPair {
    /// A failure is a reply too, since the wipe must then end.
    type Reply = Result<PairImages>;

    async fn run(self, progress: &Progress) -> Result<Self::Reply> {
        Ok(self.draw(progress).await)
    }
}

impl DrawPair {
    async fn draw(self, progress: &Progress) -> Result<PairImages> {
        let Pair { sides, levels, view, size } = self.pair;
        let draw = async |level: &Arc<LevelCache>, mode: Switch| {
            let mut view = view.clone();
            view.occlusion.mode = mode;
            view.forget_what_is_missing(&level.level);
            self.renderer.take(level, RenderRequest::new(view, &PictureOptions::sized(size)), progress).await
        };
        let left = draw(&levels[0], Switch::On).await?;
        let right = draw(&levels[1], Switch::from(sides != Sides::Occlusion)).await?;
        let differs = |a: &image::Rgba<u8>, b: &image::Rgba<u8>| {
            a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > VISIBLE_DIFFERENCE)
        };
        let differing = left.pixels().zip(right.pixels()).filter(|(a, b)| differs(a, b)).count();
        let difference = differing as f32 / left.pixels().len().max(1) as f32;
        Ok(PairImages { images: [&left, &right].map(colour_image), difference })
    }
}

struct WantPair(egui::Context);

impl Command for WantPair {
    fn run(self, world: &mut World) -> Result<()> {
        let (Some(pair), true) = (Pair::wanted(world), can_draw(world)) else { return Ok(()) };
        let renderer = world.resource::<Graphics>().renderer.clone();
        let request = DrawPair { pair: pair.clone(), renderer };
        jobs::start(world, JobKind::Thumbnail, "Drawing", request, move |world, reply| {
            // A pair that cannot be drawn ends the wipe, or it would be asked for again in every frame.
            let PairImages { images, difference } = reply.inspect_err(|_| world.insert_resource(Wipe::default()))?;
            let textures = images.map(|image| self.0.load_texture("wipe", image, TextureOptions::LINEAR));
            world.resource_mut::<Wipe>().drawn = Some(DrawnPair { of: pair, textures, difference });
            Ok(())
        });
        Ok(())
    }
}

/// How far the handle is from the middle of the view, as a share of its width.
#[derive(Default)]
struct HandleOffset(f32);

/// Lays the two sides and their handle over the view. Tells whether they cover it.
pub fn paint_wipe(ui: &Ui, viewer: &Viewer, view: Rect) -> bool {
    let Some(sides) = Wipe::sides(viewer) else { return false };
    let Some(drawn) = current_pictures(viewer) else {
        if can_draw(viewer) {
            viewer.send(WantPair(ui.ctx().clone()));
        }
        return false;
    };
    let offset = viewer.with_memory(|HandleOffset(offset): &mut HandleOffset| *offset);
    let x = view.center().x + offset * view.width();
    let [_, left_words, right_words] = sides.words();
    let halves = [(view.with_max_x(x), left_words, -1.0), (view.with_min_x(x), right_words, 1.0)];
    for (texture, (half, words, way)) in drawn.textures.iter().zip(halves) {
        let painter = ui.painter_at(half);
        painter.image(texture.id(), view, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        let words = text::line(ui, words, theme::regular(12.0), theme::TEXT, 240.0);
        let size = words.size() + vec2(18.0, 8.0);
        let plate =
            Rect::from_center_size(pos2(x + way * (size.x / 2.0 + 10.0), view.top() + 0.3 * view.height()), size);
        painter.rect_filled(plate, size.y / 2.0, theme::PLATE);
        painter.galley(plate.min + vec2(9.0, 4.0), words, theme::TEXT);
    }
    ui.painter().vline(x, view.y_range(), (4.0, theme::PLATE));
    ui.painter().vline(x, view.y_range(), (2.0, Color32::WHITE));
    // An area of its own keeps the drag from turning the view as well.
    let area = egui::Area::new("wipe handle".into()).pivot(Align2::CENTER_CENTER).fixed_pos(pos2(x, view.center().y));
    area.fade_in(false).constrain(false).show(ui.ctx(), |ui| handle(ui, viewer, view));
    true
}

fn handle(ui: &mut Ui, viewer: &Viewer, view: Rect) {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(HANDLE_SIDE), Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, "The wipe's handle"));
    let response = response.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal);
    ui.painter().circle(rect.center(), HANDLE_SIDE / 2.0 - 1.0, theme::PLATE, (2.0, Color32::WHITE));
    text::paint_icon(ui, rect, icons::ARROWS_HORIZONTAL, 18.0, theme::TEXT);
    if let Some(pointer) = response.interact_pointer_pos() {
        // The handle stays within reach at both ends.
        let reach = 0.5 - HANDLE_SIDE / 2.0 / view.width().max(HANDLE_SIDE);
        let dragged = ((pointer.x - view.center().x) / view.width()).clamp(-reach, reach);
        viewer.with_memory(|HandleOffset(offset): &mut HandleOffset| *offset = dragged);
    }
}

/// Says how the two sides differ, and offers the other pairs.
pub fn wipe_card(ui: &mut Ui, viewer: &Viewer) {
    let Some(sides) = Wipe::sides(viewer) else { return };
    let available = Sides::available(viewer);
    let choices = |ui: &mut Ui| {
        if available.len() == 1 {
            ui.label(text::strong("Compare"));
            return;
        }
        widgets::segmented(ui, |ui| {
            for &other in &available {
                if widgets::segment("", other.words()[0], other == sides).clicked(ui) {
                    viewer.send(ShowWipe::Of(other));
                }
            }
        });
    };
    widgets::sides(ui, choices, |ui| {
        if widgets::icon_button(ui, icons::X, "Close the wipe") {
            viewer.send(ShowWipe::Toggle);
        }
    });
    let sentence = match current_pictures(viewer) {
        Some(drawn) => verdict(drawn),
        None => "Both sides are drawn once the camera rests.".to_owned(),
    };
    ui.add(egui::Label::new(sentence).wrap());
}

fn verdict(drawn: &DrawnPair) -> String {
    let Pair { sides, levels, view, .. } = &drawn.of;
    if drawn.difference == 0.0 {
        let reason = match sides {
            Sides::Occlusion if Scene::new(&levels[0], view).culled_share() == 0.0 => "Nothing is culled from here.",
            Sides::Occlusion => "That is good: all that is culled is out of sight, so a player misses nothing.",
            Sides::Repair => "That is good: there was no hole in this view, and the repair has opened none.",
            Sides::Source => "Nothing that can be seen from here has changed.",
        };
        return format!("Both sides are the same. {reason}");
    }
    let meaning = match sides {
        Sides::Occlusion if view.occlusion.frozen_at.is_some() => "The right adds what the frozen mask leaves out.",
        Sides::Occlusion => "What shows only on the right is a hole.",
        Sides::Repair => "What shows only on the right was a hole.",
        Sides::Source => "Drag the handle to see what has changed.",
    };
    let percent = 100.0 * drawn.difference;
    let share = if percent < 0.1 { "Under 0.1".to_owned() } else { format!("{percent:.1}") };
    format!("{share}% of the view differs. {meaning}")
}
