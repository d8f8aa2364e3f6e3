//! The Route tab: making, editing and playing a route, and what the game would draw along it.

use super::{EditRoute, RouteState};
use crate::base::phrases::short_list;
use crate::tools::route::{Key, Route, Survey};
use crate::viewer::files::{AskPath, Wanted, named_after_level};
use crate::viewer::prelude::*;
use crate::viewer::ui::widgets::{Button, Series};
use crate::viewer::ui::{list, table};

const ROW_HEIGHT: f32 = 26.0;

/// The tab's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let state = viewer.resource::<RouteState>();
    let has_route = !state.route.keys.is_empty() && !state.is_recording();
    widgets::padded(ui, |ui| {
        widgets::buttons(ui, |ui| sources(ui, viewer, state));
        if state.is_recording() {
            ui.label(format!("Recording: {:.1} s. Fly, or play the game.", state.route.seconds()));
        } else if has_route {
            player(ui, viewer, state);
        } else {
            widgets::note(
                ui,
                "A route is a list of timed cameras, to play, to film, or to see what the game draws along it. Fly somewhere and add the view, a few times over.",
            );
        }
    });
    if has_route {
        widgets::fold(ui, "Its keys", &number(state.route.keys.len()), |ui| keys(ui, viewer, &state.route));
        if let Some(survey) = &state.survey {
            widgets::fold(ui, "What appears on the way", "", |ui| moments(ui, viewer, survey, state.time));
        }
    }
}

fn sources(ui: &mut Ui, viewer: &Viewer, state: &RouteState) {
    Button::new(icons::PLUS, "Add this view").runs(ui, viewer, Action::AddRouteKey);
    let record = Button::new(icons::RECORD, "Record").on(state.is_recording()).show(ui);
    if record.on_hover_text("Starts a new route from your flight").clicked() {
        viewer.send(EditRoute::Record(!state.is_recording()));
    }
    widgets::menu(ui, Button::icon(icons::DOTS_THREE, "More ways to make a route"), |ui| {
        if widgets::menu_choice(ui, icons::BOOKMARKS_SIMPLE, "Through the bookmarks") {
            viewer.send(EditRoute::FromPlaces);
        }
        let path = viewer.view().selection.iter().find(|id| matches!(id.kind, Kind::Path | Kind::GrindPath));
        if widgets::menu_item(ui, icons::PATH, "Along the selected path", "", path.is_some()).clicked()
            && let Some(&path) = path
        {
            viewer.send(EditRoute::FromPath(path));
        }
        if widgets::menu_choice(ui, icons::FOLDER_OPEN, "Open a route…") {
            viewer.send(AskPath::new("Open a route", Wanted::FileToRead, EditRoute::Open));
        }
    });
}

fn player(ui: &mut Ui, viewer: &Viewer, state: &RouteState) {
    if let Some(survey) = &state.survey {
        ui.add(egui::Label::new(survey.summary()).wrap());
        chart(ui, viewer, survey, state.time);
    }
    ui.horizontal(|ui| {
        let play = match state.is_playing {
            true => Button::new(icons::PAUSE, "Pause the route"),
            false => Button::new(icons::PLAY, "Play the route"),
        };
        if play.labelled(false).clicked(ui) {
            viewer.send(EditRoute::Play(!state.is_playing));
        }
        let mut time = state.time;
        ui.spacing_mut().slider_width = (ui.available_width() - 72.0).max(40.0);
        let slider = egui::Slider::new(&mut time, 0.0..=state.route.seconds()).clamping(egui::SliderClamping::Edits);
        if ui.add(slider.fixed_decimals(2).suffix(" s")).changed() {
            viewer.send(EditRoute::Scrub(time));
        }
    });
    widgets::buttons(ui, |ui| {
        widgets::action_button(ui, viewer, "Film…", Action::Film);
        if Button::new(icons::FLOPPY_DISK, "Save…").clicked(ui) {
            viewer.send(AskPath::new("Save the route", named_after_level(viewer, "-route.json"), EditRoute::Save));
        }
        if widgets::icon_button(ui, icons::TRASH, "Clear the route") {
            viewer.send(EditRoute::Set("clearing the route", Route::default()));
            viewer.send(Notify::Undoable("The route is cleared".to_owned()));
        }
    });
}

/// The triangles that the game would draw, as steps over time.
fn chart(ui: &mut Ui, viewer: &Viewer, survey: &Survey, time: f32) {
    let seconds = survey.seconds.max(1e-3);
    let ends = survey.moments.iter().skip(1).map(|next| next.time).chain([survey.seconds]);
    let steps = survey.moments.iter().zip(ends);
    let points =
        steps.flat_map(|(moment, end)| [moment.time, end].map(|at| (at / seconds, moment.drawn.triangles))).collect();
    let response = widgets::chart(ui, &[Series { colour: theme::DRAWN, points }]);
    let rect = response.rect;
    ui.painter().vline(rect.left() + rect.width() * time / seconds, rect.y_range(), (1.0, theme::TEXT));
    if let Some(pointer) = response.interact_pointer_pos() {
        viewer.send(EditRoute::Scrub(((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0) * survey.seconds));
    }
}

/// Lays out only those of some rows that are in sight, within the tab's own scrolling.
fn rows_in_sight(ui: &mut Ui, count: usize, mut row: impl FnMut(&mut Ui, usize, Rect)) {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT * count as f32));
    let first = ((ui.clip_rect().top() - whole.top()) / ROW_HEIGHT) as usize;
    for index in (first..count).take((ui.clip_rect().height() / ROW_HEIGHT) as usize + 2) {
        let top = whole.top() + ROW_HEIGHT * index as f32;
        row(ui, index, whole.with_min_y(top).with_max_y(top + ROW_HEIGHT));
    }
}

fn keys(ui: &mut Ui, viewer: &Viewer, route: &Route) {
    let edit = |label, change: &dyn Fn(&mut Vec<Key>)| {
        let mut route = route.clone();
        change(&mut route.keys);
        viewer.send(EditRoute::Set(label, route));
    };
    rows_in_sight(ui, route.keys.len(), |ui, index, rect| {
        let (key, name) = (&route.keys[index], format!("Key {}", number(index + 1)));
        let (response, mut room) = (list::row(ui, rect.expand2(vec2(10.0, 0.0)), index, &name, false), rect);
        if list::row_button(
            ui,
            &response,
            &mut room,
            icons::TRASH,
            &format!("Delete {}", name.to_lowercase()),
            theme::WEAK,
        ) {
            edit("deleting a key of the route", &|keys| _ = keys.remove(index));
        }
        if list::row_button(ui, &response, &mut room, icons::CROSSHAIR, "Give it this camera", theme::WEAK) {
            edit("moving a key of the route", &|keys| keys[index] = Key::new(key.time, viewer.view().camera));
        }
        text::paint_left(ui, &mut room.clone(), &name, theme::regular(theme::BODY), theme::TEXT);
        let mut time = key.time;
        let mut cell = ui
            .new_child(egui::UiBuilder::new().id_salt(index).max_rect(room.with_min_x(room.left() + 80.0).shrink(1.0)));
        let field =
            cell.add_enabled(index > 0, egui::DragValue::new(&mut time).speed(0.05).max_decimals(2).suffix(" s"));
        if field.on_hover_text("The keys after it move along").changed() {
            edit("timing the route", &|keys| {
                for later in &mut keys[index..] {
                    later.time += time - key.time;
                }
            });
        }
        if response.on_hover_text(text::point(key.eye)).clicked() {
            viewer.send(EditRoute::Scrub(key.time - route.start()));
        }
    });
}

fn moments(ui: &mut Ui, viewer: &Viewer, survey: &Survey, time: f32) {
    table::menu(ui, viewer, "route", || survey.table());
    let current = survey.moments.partition_point(|moment| moment.time <= time).saturating_sub(1);
    rows_in_sight(ui, survey.moments.len(), |ui, index, mut rect| {
        let moment = &survey.moments[index];
        let label = format!(
            "{:.2} s: {} appear, {} vanish",
            moment.time,
            number(moment.appeared.len()),
            number(moment.vanished.len())
        );
        let response = list::row(ui, rect.expand2(vec2(10.0, 0.0)), index, &label, index == current);
        text::paint_left(ui, &mut rect, &label, theme::regular(theme::BODY), theme::TEXT);
        let tip = |ui: &mut Ui| {
            ui.label(format!(
                "{}\nAppear: {}\nVanish: {}",
                moment.mask,
                short_list(&moment.appeared),
                short_list(&moment.vanished)
            ));
        };
        if response.on_hover_ui(tip).clicked() {
            viewer.send(EditRoute::Scrub(moment.time));
        }
    });
}
