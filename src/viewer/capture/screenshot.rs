//! The screenshot dialog: a preview of just what will be saved, on which callouts are placed and dragged.

use super::figure::{EditFigure, Figure, callouts_for_pins};
use super::preview::{self, Preview, Shown};
use super::{Capture, Destination, command_for, needs_selection};
use crate::platform::IS_BROWSER;
use crate::tools::names::ClassRef;
use crate::tools::picture::flags::Fit;
use crate::tools::picture::request::fitted;
use crate::tools::search::{marked, table_of_marks};
use crate::view::rules::framing;
use crate::view::saved::{Callout, CalloutTarget, MAX_CALLOUT_LETTERS, PictureOptions};
use crate::view::{ClassId, Labels};
use crate::viewer::files::{AskPath, Wanted, named_after_level};
use crate::viewer::prelude::*;
use crate::viewer::settings::SetScreenshotFolder;
use crate::viewer::shell::dialogs::{self, ShowDialog};
use crate::viewer::ui::widgets::Button;
use crate::viewer::ui::{pictures, table};
use crate::viewer::viewport::{Play, Viewport};

const SIZES: [[u32; 2]; 4] = [[1280, 720], [1920, 1080], [3840, 2160], [2048, 2048]];
const OPTIONS_WIDTH: f32 = 280.0;
const MAX_HEIGHT: f32 = 480.0;
/// How many pixels away from a line a click on the preview still meets it.
const REACH: f32 = 6.0;

/// The callout whose field should take the keyboard, and how many there were in the last frame.
#[derive(Default)]
struct Typing {
    to_focus: Option<usize>,
    known: usize,
}

/// The dialog's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer, is_new: bool) {
    let Some(loaded) = viewer.loaded() else { return };
    if is_new {
        // The picture is of one moment.
        viewer.send(Play::Level(false));
        viewer.send(Play::Solo(false));
    }
    let mut figure = viewer.resource::<Figure>().clone();
    let (view, options, fault) = match picture_of(viewer, loaded, &figure) {
        Ok((view, options)) => (view, options, None),
        Err(error) => (viewer.view().clone(), viewer.resource::<Viewport>().as_picture(), Some(format!("{error:#}"))),
    };
    let (_, room) = ui.allocate_space(vec2(ui.available_width(), dialogs::body_height(ui.ctx()).min(MAX_HEIGHT)));
    let is_upright = room.width() < 1.5 * OPTIONS_WIDTH;
    let (stage, options_room) = if is_upright {
        room.split_top_bottom_at_fraction(0.45)
    } else {
        let (left, right) = room.split_left_right_at_x(room.right() - OPTIONS_WIDTH.min(0.5 * room.width()));
        (left.with_max_x(left.right() - theme::PADDING), right)
    };
    let options_room = options_room.with_min_y(options_room.top() + if is_upright { theme::PADDING } else { 0.0 });
    viewer.with_memory(|typing: &mut Typing| {
        let callouts = figure.options.callouts.len();
        if callouts == std::mem::replace(&mut typing.known, callouts) + 1 {
            typing.to_focus = Some(callouts - 1);
        }
        ui.painter().rect_filled(stage, theme::RADIUS, theme::WELL);
        let fault = fault.as_ref().or(viewer.resource::<Preview>().error.as_ref());
        let is_current = preview::request(ui, viewer, &view, &options);
        if let Some(shown) = &viewer.resource::<Preview>().shown {
            let scene = Scene::new(loaded, &view);
            show_preview(
                ui,
                viewer,
                &scene,
                shown,
                stage.shrink(8.0).with_max_y(stage.bottom() - 28.0),
                &mut figure,
                typing,
            );
        }
        let (remark, colour) = match fault {
            Some(fault) => (text::sentence(fault), theme::CAUTION),
            None if is_current => (
                "Click something for a callout, or Shift+click for a point. Drag one to move it.".to_owned(),
                theme::WEAK,
            ),
            None => ("Drawing…".to_owned(), theme::WEAK),
        };
        let foot = stage.with_min_y(stage.bottom() - 28.0).shrink2(vec2(10.0, 0.0));
        ui.place(foot, egui::Label::new(text::caption(remark).color(colour)).truncate());
        widgets::within(ui, "figure options", options_room, |ui| {
            ui.spacing_mut().item_spacing.y = theme::GAP;
            widgets::scrolled(ui, "options", |ui| show_options(ui, viewer, &mut figure, &view, &options, typing));
        });
    });
    if figure != *viewer.resource() {
        viewer.send(EditFigure::Set(figure.into()));
    }
    dialogs::footer(ui, |ui| {
        if fault.is_some() {
            ui.disable();
        }
        buttons(ui, viewer, &loaded.level, view, options);
    });
}

/// The view and the options that the choices come to.
fn picture_of(viewer: &Viewer, loaded: &LevelCache, figure: &Figure) -> Result<(View, PictureOptions)> {
    let (level, mut view, mut options) = (&*loaded.level, viewer.view().clone(), figure.options.clone());
    if !figure.has_own_size {
        options.size = viewer.resource::<Viewport>().pixels().into();
    }
    options.marks = marks_of(viewer, level, &figure.marks)?;
    options.inset &= view.occlusion.frozen_at.is_some();
    if view.camera.ortho.is_some()
        && let Some(fit) = figure.fit
    {
        ensure!(fit != Fit::Marks || !options.marks.is_empty(), "name a class to put dots on");
        ensure!(fit != Fit::Selection || !view.selection.is_empty(), "select something first");
        let key = (fit as u8, options.size, &options.marks, &view.selection);
        let place = || framing::map_of(level, fitted(level, fit, &view, &options.marks), None, options.aspect());
        view.camera = *viewer.cached("fitted map", key, place);
    }
    if !figure.has_selection.unwrap_or_else(|| needs_selection(viewer)) && options.labels != Labels::Selection {
        view.selection.clear();
    }
    options.legend = figure.has_legend.unwrap_or_else(|| crate::viewer::occlusion::legend(viewer).is_some());
    Ok((view, options))
}

fn marks_of(viewer: &Viewer, level: &Level, typed: &str) -> Result<Vec<ClassId>> {
    let mut marks = Vec::new();
    for word in typed.split(',').map(str::trim).filter(|word| !word.is_empty()) {
        let classes = word.parse::<ClassRef>()?.all(level.game(), viewer.names()).unwrap_or_default();
        ensure!(!marked(level, &classes).is_empty(), "this level places no class {word}");
        marks.extend(classes);
    }
    Ok(marks)
}

fn show_preview(
    ui: &mut Ui,
    viewer: &Viewer,
    scene: &Scene,
    shown: &Shown,
    room: Rect,
    figure: &mut Figure,
    typing: &mut Typing,
) {
    let scale = (room.size() / shown.texture.size_vec2()).min_elem().max(0.01);
    let rect = Rect::from_center_size(room.center(), shown.texture.size_vec2() * scale);
    pictures::paint(ui, rect, Some(shown.texture.id()), "");
    let on_screen = |pixel: Vec2| rect.min + vec2(pixel.x, pixel.y) * scale;
    let response =
        ui.interact(rect, ui.id().with("preview"), Sense::CLICK).on_hover_cursor(egui::CursorIcon::Crosshair);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "The preview"));
    if response.clicked()
        && let Some(pointer) = response.interact_pointer_pos()
    {
        let pixel = Vec2::from(<[f32; 2]>::from((pointer - rect.min) / scale)) % shown.pane_size;
        if let Some(pick) = scene.pick(pixel, shown.pane_size, REACH) {
            // A fragment of terrain is no thing that a reader could tell from its neighbours.
            let is_point = pick.id.kind == Kind::Tfrag || ui.input(|input| input.modifiers.shift);
            viewer.send(EditFigure::AddCallout(if is_point {
                CalloutTarget::Point(pick.position)
            } else {
                CalloutTarget::Object(pick.id)
            }));
        }
    }
    for (index, (callout, placed)) in figure.options.callouts.iter_mut().zip(&shown.callouts).enumerate() {
        let Some(placed) = placed else { continue };
        let drawn_offset = (placed.plate.centre() - placed.anchor) / shown.pane_size.y;
        let plate =
            Rect::from_min_max(on_screen(placed.plate.corner), on_screen(placed.plate.corner + placed.plate.size));
        let handle = ui.interact(plate, ui.id().with(("callout", index)), Sense::CLICK | Sense::DRAG);
        handle
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("Callout {}", index + 1)));
        if handle.drag_started() {
            callout.offset = Some(drawn_offset);
        }
        if handle.dragged() {
            let moved = Vec2::from(<[f32; 2]>::from(handle.drag_delta())) / scale / shown.pane_size.y;
            callout.offset =
                Some((callout.offset.unwrap_or(drawn_offset) + moved).clamp(Vec2::splat(-4.0), Vec2::splat(4.0)));
        }
        if handle.hovered() || handle.dragged() {
            // The outline is at once where the text is on its way to.
            let centre = on_screen(placed.anchor + callout.offset.unwrap_or(drawn_offset) * shown.pane_size.y);
            let outline = if handle.dragged() { Rect::from_center_size(centre, plate.size()) } else { plate };
            ui.painter().rect_stroke(outline, theme::RADIUS, (1.5, theme::LINK), egui::StrokeKind::Outside);
        }
        if handle.on_hover_and_drag_cursor(egui::CursorIcon::Grab).clicked() {
            typing.to_focus = Some(index);
            ui.ctx().request_repaint();
        }
    }
}

fn show_options(
    ui: &mut Ui,
    viewer: &Viewer,
    figure: &mut Figure,
    view: &View,
    now: &PictureOptions,
    typing: &mut Typing,
) {
    let is_map = view.camera.ortho.is_some();
    widgets::segmented(ui, |ui| {
        for (icon, label, shows_map) in [(icons::IMAGE, "This view", false), (icons::MAP_TRIFOLD, "From above", true)] {
            if widgets::segment(icon, label, is_map == shows_map).clicked(ui) && is_map != shows_map {
                viewer.send(Action::TopDown);
            }
        }
    });
    if is_map {
        let all = [None, Some(Fit::Level), Some(Fit::Playable), Some(Fit::Marks), Some(Fit::Selection)];
        widgets::pick(ui, "Fit to", &mut figure.fit, all, |fit| fit_name(fit).to_owned());
    }
    size(ui, figure, now.size);
    widgets::pick(ui, "Smoothing", &mut figure.options.supersample, 1..=PictureOptions::MAX_SUPERSAMPLING, |samples| {
        match samples {
            1 => "As on screen".to_owned(),
            _ => format!("{samples} × {samples} samples"),
        }
    });

    ui.add_space(2.0);
    widgets::heading(ui, "Written on it");
    ui.add(widgets::field(&mut figure.options.title, "A title"));
    callouts(ui, &mut figure.options.callouts, typing);
    let pins = callouts_for_pins(viewer, &figure.options.callouts);
    if !pins.is_empty() && Button::new(icons::BOOKMARK_SIMPLE, "Add the bookmarks' pins").clicked(ui) {
        figure.options.callouts.extend(pins);
    }
    ui.add(widgets::field(&mut figure.marks, "Dots on classes, such as 500, Crate"));
    widgets::choose(ui, "Names on", &mut figure.options.labels);
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut has_legend = now.legend;
    if ui.checkbox(&mut has_legend, "A key to the colours").changed() {
        figure.has_legend = Some(has_legend);
    }
    if view.occlusion.frozen_at.is_some() {
        ui.checkbox(&mut figure.options.inset, "An inset of what the game draws");
    }
    let mut has_selection = !view.selection.is_empty();
    if !viewer.view().selection.is_empty() && ui.checkbox(&mut has_selection, "The selection's outline").changed() {
        figure.has_selection = Some(has_selection);
    }
    ui.checkbox(&mut figure.options.compare, "Occlusion on and off, side by side");
    ui.checkbox(&mut figure.options.transparent, "No sky or background");
}

fn fit_name(fit: Option<Fit>) -> &'static str {
    match fit {
        None => "What is on screen",
        Some(Fit::Level) => "The level",
        Some(Fit::Playable) => "The playable area",
        Some(Fit::Marks) => "The dots",
        Some(Fit::Selection) => "The selection",
    }
}

fn size(ui: &mut Ui, figure: &mut Figure, before: [u32; 2]) {
    let mut size = before;
    widgets::row(ui, "Size", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for side in &mut size {
            ui.add(egui::DragValue::new(side).range(1..=32_768).speed(8.0));
        }
        widgets::menu(ui, Button::icon(icons::CARET_DOWN, "Usual sizes").height(24.0), |ui| {
            if widgets::menu_choice(ui, icons::MONITOR, "As on screen") {
                figure.has_own_size = false;
            }
            for [width, height] in SIZES {
                if widgets::menu_choice(ui, icons::FRAME_CORNERS, &format!("{width} × {height}")) {
                    size = [width, height];
                }
            }
        });
    });
    if size != before {
        figure.options.size = size;
        figure.has_own_size = true;
    }
}

fn callouts(ui: &mut Ui, callouts: &mut Vec<Callout>, typing: &mut Typing) {
    let mut deleted = None;
    for (index, callout) in callouts.iter_mut().enumerate() {
        let id = egui::Id::new(("callout text", index));
        // A click elsewhere takes the keyboard from a field, even one that it has just been given to.
        let can_focus = !ui.is_sizing_pass() && !ui.input(|input| input.pointer.any_click());
        if can_focus && typing.to_focus.take_if(|wanted| *wanted == index).is_some() {
            widgets::focus(ui.ctx(), id, 0..callout.text.chars().count());
        }
        let field = widgets::field(&mut callout.text, "A callout").id(id).char_limit(MAX_CALLOUT_LETTERS);
        let delete = |ui: &mut Ui| {
            if widgets::icon_button(ui, icons::TRASH, &format!("Delete callout {}", index + 1)) {
                deleted = Some(index);
            }
        };
        widgets::sides(ui, |ui| _ = ui.add(field), delete);
    }
    if let Some(index) = deleted {
        callouts.remove(index);
    }
}

fn buttons(ui: &mut Ui, viewer: &Viewer, level: &Level, view: View, options: PictureOptions) {
    let tip = format!("Under a new name in {}", viewer.settings().screenshots_in_words());
    let is_saved = Button::new(icons::CAMERA, "Save it").main().show(ui).on_hover_text(tip).clicked();
    let is_saved_as = !IS_BROWSER && widgets::button(ui, "Save as…");
    let is_copied = Button::new(icons::COPY, "Copy it").clicked(ui);
    widgets::menu(ui, Button::icon(icons::DOTS_THREE, "More about screenshots"), |ui| {
        if widgets::menu_choice(ui, icons::TERMINAL, "Copy as command") {
            viewer.copy("the command", command_for(viewer, &view, &options));
        }
        if !IS_BROWSER && widgets::menu_choice(ui, icons::FOLDER, "Change the folder for screenshots…") {
            viewer.send(ShowDialog::Close);
            viewer.send(AskPath::new("A folder for screenshots", Wanted::Folder, SetScreenshotFolder));
        }
    });
    if !options.marks.is_empty() {
        table::menu(ui, viewer, "marks", || table_of_marks(level, &marked(level, &options.marks), viewer.names()));
    }
    if !(is_saved || is_saved_as || is_copied) {
        return;
    }
    viewer.send(ShowDialog::Close);
    let picture = move |to| Capture::Picture { view: view.clone().into(), options: options.clone(), to };
    if is_saved_as {
        let file = named_after_level(viewer, ".png");
        viewer.send(AskPath::new("Save the picture", file, move |path| picture(Destination::File(path))));
    } else {
        viewer.send(picture(if is_saved { Destination::NewFile } else { Destination::Clipboard }));
    }
}
