//! Making, editing and playing a route, and what the game would draw along it.

use egui::Ui;
use egui_plot::{Line, Plot, VLine};

use crate::base::phrases::short_list;
use crate::level::Kind;
use crate::tools::route::{Key, Route, Survey};
use crate::view::rules::colours;
use crate::viewer::actions::list::Action;
use crate::viewer::commands::{Dialog, EditRoute};
use crate::viewer::files::request::Wanted;
use crate::viewer::route::state::RouteState;
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::{table, theme, widgets};

const ROW_HEIGHT: f32 = 20.0;

pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let state = viewer.get::<RouteState>();
    widgets::buttons(ui, |ui| sources(ui, viewer, state));
    if state.is_recording() {
        ui.label(format!("Recording: {:.1} s. Fly, or play the game.", state.route().seconds()));
        return;
    }
    if !state.is_in(viewer.view()) {
        ui.weak(if state.route().keys.is_empty() {
            "A route is a list of timed cameras. Fly somewhere and add the view, a few times over."
        } else {
            "The route is in another level."
        });
        return;
    }
    ui.separator();
    player(ui, viewer, state);
    widgets::section(ui, "Keys", true, |ui| keys(ui, viewer, state.route()));
    if let Some(survey) = state.survey() {
        widgets::section(ui, "Along the route", true, |ui| along(ui, viewer, survey, state.time()));
    }
}

fn sources(ui: &mut Ui, viewer: &Viewer, state: &RouteState) {
    widgets::action_button(ui, "Add this view", Action::AddRouteKey, viewer);
    if ui
        .add(egui::Button::new("Record").selected(state.is_recording()))
        .on_hover_text("Starts a new route from your flight")
        .clicked()
    {
        viewer.send(EditRoute::Record(!state.is_recording()));
    }
    if ui.button("From bookmarks").clicked() {
        viewer.send(EditRoute::FromBookmarks);
    }
    let path = viewer.view().selection.iter().find(|id| matches!(id.kind, Kind::Path | Kind::GrindPath));
    let along_path = ui
        .add_enabled(path.is_some(), egui::Button::new("From the path"))
        .on_disabled_hover_text("Select a path first");
    if let Some(&path) = path.filter(|_| along_path.clicked()) {
        viewer.send(EditRoute::FromPath(path));
    }
    if ui.button("Open…").clicked() {
        viewer.ask("Open a route", Wanted::FileToRead, EditRoute::Open);
    }
}

fn player(ui: &mut Ui, viewer: &Viewer, state: &RouteState) {
    state.survey().into_iter().for_each(|survey| _ = ui.strong(survey.summary()));
    widgets::buttons(ui, |ui| {
        if ui.button(if state.is_playing() { "Pause" } else { "Play the route" }).clicked() {
            viewer.send(EditRoute::Play(!state.is_playing()));
        }
        widgets::action_button(ui, "Film…", Action::Show(Dialog::Film), viewer);
        if ui.button("Save…").clicked() {
            viewer.ask("Save the route", viewer.file_named("-route.json"), EditRoute::Save);
        }
        if ui.button("Clear").clicked() {
            viewer.send(EditRoute::Set(Route::default()));
        }
    });
    let mut time = state.time();
    ui.spacing_mut().slider_width = (ui.available_width() - 75.0).max(40.0);
    let slider = egui::Slider::new(&mut time, 0.0..=state.route().seconds()).clamping(egui::SliderClamping::Edits);
    if ui.add(slider.fixed_decimals(2).suffix(" s")).changed() {
        viewer.send(EditRoute::Scrub(time));
    }
}

fn keys(ui: &mut Ui, viewer: &Viewer, route: &Route) {
    let edit = |change: &dyn Fn(&mut Vec<Key>)| {
        let mut route = route.clone();
        change(&mut route.keys);
        viewer.send(EditRoute::Set(route));
    };
    let list = egui::ScrollArea::vertical()
        .id_salt("keys")
        .auto_shrink([false, true])
        .max_height(6.0 * ROW_HEIGHT)
        .min_scrolled_height(6.0 * ROW_HEIGHT);
    list.show_rows(ui, ROW_HEIGHT, route.keys.len(), |ui, rows| {
        for number in rows {
            let key = &route.keys[number];
            ui.horizontal(|ui| {
                if ui.link(format!("Key {}", number + 1)).on_hover_text(widgets::point(key.eye)).clicked() {
                    viewer.send(EditRoute::Scrub(key.time - route.start()));
                }
                let mut time = key.time;
                let field = ui
                    .add_enabled(number > 0, egui::DragValue::new(&mut time).speed(0.05).max_decimals(2).suffix(" s"));
                if field.on_hover_text("The keys after it move along").changed() {
                    edit(&|keys| keys[number..].iter_mut().for_each(|later| later.time += time - key.time));
                }
                if ui.small_button("Move here").on_hover_text("Gives this key the present camera").clicked() {
                    edit(&|keys| keys[number] = Key::new(key.time, viewer.view().camera));
                }
                if ui.small_button("🗑").on_hover_text("Delete").clicked() {
                    edit(&|keys| _ = keys.remove(number));
                }
            });
        }
    });
}

fn along(ui: &mut Ui, viewer: &Viewer, survey: &Survey, time: f32) {
    let ends = survey.moments.iter().skip(1).map(|next| next.time).chain([survey.seconds]);
    let steps = survey
        .moments
        .iter()
        .zip(ends)
        .flat_map(|(moment, end)| [moment.time, end].map(|time| [f64::from(time), moment.drawn.triangles as f64]));
    ui.weak("Triangles that the game would draw");
    let shown = crate::viewer::occlusion::panel::small_plot(ui, Plot::new("route"))
        .label_formatter(|_, at| format!("{:.1} s", at.x))
        .show(ui, |plot| {
            plot.line(Line::new("", steps.collect::<Vec<_>>()).color(theme::colour(colours::DRAWN)).fill(0.0_f32));
            plot.vline(VLine::new("", time).color(theme::ACCENT));
            plot.pointer_coordinate()
        });
    if let Some(point) = shown.inner.filter(|_| shown.response.clicked()) {
        viewer.send(EditRoute::Scrub((point.x as f32).clamp(0.0, survey.seconds)));
    }

    table::menu(ui, viewer, "route", || survey.table());
    let current = survey.moments.partition_point(|moment| moment.time <= time).saturating_sub(1);
    let list = egui::ScrollArea::vertical()
        .id_salt("moments")
        .auto_shrink([false, true])
        .max_height(10.0 * ROW_HEIGHT)
        .min_scrolled_height(10.0 * ROW_HEIGHT);
    list.show_rows(ui, ROW_HEIGHT, survey.moments.len(), |ui, rows| {
        for number in rows {
            let moment = &survey.moments[number];
            let text =
                format!("{:.2} s: {} appear, {} vanish", moment.time, moment.appeared.len(), moment.vanished.len());
            let tip = |ui: &mut Ui| {
                _ = ui.label(format!(
                    "{}\nAppear: {}\nVanish: {}",
                    moment.mask,
                    short_list(&moment.appeared),
                    short_list(&moment.vanished)
                ))
            };
            if ui.add(egui::Button::selectable(number == current, text).truncate()).on_hover_ui(tip).clicked() {
                viewer.send(EditRoute::Scrub(moment.time));
            }
        }
    });
}
