//! The source's levels as pictures. Each is read and drawn in the background when its card comes into sight.

use std::collections::HashMap;

use super::{Open, OpenSource};
use crate::LevelEntry;
use crate::level::Counts;
use crate::view::rules::framing;
use crate::view::saved::PictureOptions;
use crate::viewer::prelude::*;
use crate::viewer::shell::dialogs::{self, ShowDialog};
use crate::viewer::ui::pictures::{self, DrawThumbnail, Subject, Thumbnails};
use crate::viewer::viewport::Graphics;
use crate::viewer::work::KeptWork;

const PICTURE_SIZE: [u32; 2] = [384, 216];
/// Cards are at least this wide, in points, and grow to fill their row.
const MIN_CARD_WIDTH: f32 = 200.0;
const CARD_GAP: f32 = 14.0;

/// What has been learned of each level of the open source, or why it cannot be read.
#[derive(Resource, Default)]
pub struct LevelCards(HashMap<u32, Result<Figures, String>>);

struct Figures {
    counts: Counts,
    problems: usize,
}

pub(super) fn forget_other_source(opened: Res<Opened>, mut cards: ResMut<LevelCards>) {
    if opened.reason() != OpenReason::Variant && !opened.is_same_source() && !opened.is_as_before() {
        cards.0.clear();
    }
}

/// The request for one card.
struct DrawCard {
    open: Arc<OpenSource>,
    number: u32,
    /// The level, if it is the open one.
    loaded: Option<Arc<LevelCache>>,
    graphics: Graphics,
}

struct Card {
    figures: Result<Figures, String>,
    picture: Option<egui::ColorImage>,
}

impl Request for DrawCard {
    type Reply = Card;

    async fn run(self, progress: &Progress) -> Result<Card> {
        let loaded = match self.loaded {
            Some(loaded) => loaded,
            None => match self.open.source.fetch(self.number, None, progress).await {
                Ok(level) => Arc::new(LevelCache::new(level)),
                Err(error) => return Ok(Card { figures: Err(format!("{error:#}")), picture: None }),
            },
        };
        progress.advance(0)?;
        let (level, options) = (&loaded.level, PictureOptions::sized(PICTURE_SIZE));
        let mut camera = self.open.built_in.first_camera(self.number, Camera::default());
        if !camera.is_placed() {
            camera = framing::start(level, camera, options.aspect());
        }
        let figures = Ok(Figures { counts: level.counts(), problems: level.problems().len() });
        let (view, is_draft) = (View { camera, ..default() }.without_overlays(), self.graphics.is_too_slow_for(level));
        let thumbnail =
            DrawThumbnail { loaded, view, options, names: default(), renderer: self.graphics.renderer, is_draft };
        Ok(Card { figures, picture: thumbnail.run(progress).await? })
    }
}

struct WantCard(egui::Context, u32);

impl Command for WantCard {
    fn run(self, world: &mut World) -> Result<()> {
        let Self(context, number) = self;
        if !pictures::can_draw(world) {
            return Ok(());
        }
        let loaded = world.original().filter(|loaded| loaded.level.number() == number).cloned();
        let request =
            DrawCard { open: world.need_source()?, number, loaded, graphics: world.resource::<Graphics>().clone() };
        jobs::start(world, JobKind::Thumbnail, "Drawing", request, move |world, card| {
            world.resource_mut::<LevelCards>().0.insert(number, card.figures);
            world.resource_mut::<Thumbnails>().insert(&context, Subject::Level(number), egui::Id::NULL, card.picture);
            Ok(())
        });
        Ok(())
    }
}

/// A level's picture, once it has been drawn.
pub fn picture(ui: &Ui, viewer: &Viewer, number: u32) -> Option<egui::TextureId> {
    if !viewer.resource::<LevelCards>().0.contains_key(&number) && pictures::can_draw(viewer) {
        viewer.send(WantCard(ui.ctx().clone(), number));
    }
    viewer.resource::<Thumbnails>().texture(Subject::Level(number))
}

/// The width that suits this many levels.
pub fn width(viewer: &Viewer) -> f32 {
    let levels = viewer.source().map_or(0, |open| open.source.levels().len());
    if levels <= 4 { 620.0 } else { 960.0 }
}

/// The gallery's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer, is_new: bool) {
    let Some(open) = viewer.source() else { return };
    let levels = open.source.levels();
    widgets::note(ui, format!("{}, {}", text::sentence(&open.id.to_string()), count(levels.len(), "level")));
    let columns = (((ui.available_width() + CARD_GAP) / (MIN_CARD_WIDTH + CARD_GAP)) as usize).max(1);
    let width = ((ui.available_width() - 6.0 + CARD_GAP) / columns as f32 - CARD_GAP).max(1.0);
    dialogs::body(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(CARD_GAP);
        ui.add_space(3.0);
        for row in levels.chunks(columns) {
            ui.horizontal(|ui| {
                ui.add_space(3.0);
                for entry in row {
                    card(ui, viewer, entry, width, is_new);
                }
            });
        }
    });
    dialogs::footer(ui, |ui| {
        if widgets::Button::new(icons::FOLDER_OPEN, "Open another disc…").clicked(ui) {
            viewer.send(ShowDialog::Close);
            viewer.send(Action::Open);
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| missions(ui, viewer));
    });
}

/// A list of the open level's missions, if it has any.
pub fn missions(ui: &mut Ui, viewer: &Viewer) {
    let Some(lumps) = viewer.original().map(|loaded| &loaded.level.lumps) else { return };
    if lumps.missions.is_empty() {
        return;
    }
    let mut mission = lumps.mission;
    let all = [None].into_iter().chain(lumps.missions.iter().copied().map(Some));
    let name = |mission: Option<u8>| mission.map_or("No mission".to_owned(), |number| format!("Mission {number}"));
    widgets::pick(ui, "Mission", &mut mission, all, name);
    if mission != lumps.mission {
        viewer.send(Open::Mission(mission));
    }
}

fn card(ui: &mut Ui, viewer: &Viewer, entry: &LevelEntry, width: f32, is_new: bool) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, width * 9.0 / 16.0 + 46.0), Sense::click());
    let is_open = viewer.view().level == Some(entry.number);
    let label = format!("Level {}: {}", entry.number, entry.name);
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::WidgetType::Button, entry.unavailable.is_none(), is_open, &label)
    });
    if (is_new && is_open) || response.gained_focus() {
        // The arrows go on from here.
        response.request_focus();
        response.scroll_to_me(None);
    }
    if !ui.is_rect_visible(rect) {
        return;
    }
    let (frame, caption) = rect.split_top_bottom_at_y(rect.bottom() - 46.0);
    let known = viewer.resource::<LevelCards>().0.get(&entry.number);
    let fault = entry.unavailable.as_ref().or(known.and_then(|known| known.as_ref().err()));
    match fault {
        Some(_) => pictures::paint(ui, frame, None, icons::WARNING),
        None => pictures::paint(ui, frame, picture(ui, viewer, entry.number), icons::PLANET),
    }
    if is_open || response.hovered() || response.has_focus() {
        let colour = if is_open { theme::ACCENT } else { theme::TEXT };
        ui.painter().rect_stroke(frame, theme::RADIUS, (2.0, colour), egui::StrokeKind::Outside);
    }
    let (mut title, mut detail) = caption.shrink2(vec2(0.0, 5.0)).split_top_bottom_at_fraction(0.55);
    text::paint_left(ui, &mut title, &entry.number.to_string(), theme::regular(theme::BODY), theme::WEAK);
    text::paint_left(ui, &mut title, &entry.name, theme::bold(theme::BODY), theme::TEXT);
    let small = theme::regular(theme::SMALL);
    if let Some(fault) = fault {
        text::paint_left(ui, &mut detail, &text::sentence(fault), small, theme::DANGER);
        response.on_hover_text(text::sentence(fault));
        return;
    }
    if let Some(Ok(Figures { counts, problems })) = known {
        if *problems > 0 {
            text::paint_right(ui, &mut detail, &count(*problems, "problem"), small.clone(), theme::CAUTION);
        }
        let objects = counts.tfrags + counts.ties + counts.shrubs + counts.mobys;
        let figures = format!("{} · {}", count(objects, "object"), count(counts.placed_triangles, "triangle"));
        text::paint_left(ui, &mut detail, &figures, small, theme::WEAK);
    }
    mark_unsaved(ui, viewer, entry, frame);
    if response.clicked() {
        viewer.send(ShowDialog::Close);
        if !is_open {
            viewer.send(Open::Level(entry.number));
        }
    }
}

fn mark_unsaved(ui: &Ui, viewer: &Viewer, entry: &LevelEntry, frame: Rect) {
    let source = viewer.source().map(|open| &open.path);
    let mut all = viewer.resource::<KeptWork>().unsaved().iter();
    if let Some(unsaved) = all.find(|unsaved| Some(&unsaved.key.source) == source && unsaved.key.level == entry.number)
    {
        let summary = text::sentence(&unsaved.summary);
        let galley = text::line(ui, &summary, theme::regular(theme::SMALL), theme::CAUTION, frame.width() - 28.0);
        let badge = Rect::from_min_size(frame.min + vec2(7.0, 7.0), galley.size() + vec2(14.0, 6.0));
        ui.painter().rect_filled(badge, theme::RADIUS, theme::PLATE);
        ui.painter().galley(badge.min + vec2(7.0, 3.0), galley, theme::CAUTION);
    }
}
