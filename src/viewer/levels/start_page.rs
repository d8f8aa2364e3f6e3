//! What fills the window while nothing is open.

use super::Open;
use crate::viewer::prelude::*;
use crate::viewer::ui::list;
use crate::viewer::ui::widgets::Button;
use crate::viewer::work::KeptWork;

const WIDTH: f32 = 500.0;
const MAX_UNSAVED_SHOWN: usize = 6;

/// The page.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let room = ui.available_rect_before_wrap();
    ui.painter().rect_filled(room, 0.0, theme::BAR);
    widgets::scrolled(ui, "start", |ui| {
        let width = WIDTH.min(room.width() - 32.0).max(0.0);
        ui.add_space(((room.height() - 420.0) * 0.4).max(20.0));
        ui.horizontal_top(|ui| {
            ui.add_space((room.width() - width).max(0.0) / 2.0);
            ui.vertical(|ui| {
                ui.set_width(width);
                column(ui, viewer);
            });
        });
    });
}

fn column(ui: &mut Ui, viewer: &Viewer) {
    ui.label(RichText::new("racview").font(theme::bold(40.0)));
    widgets::note(ui, "The levels of the four PS2 Ratchet & Clank games, straight from your disc image.");
    ui.add_space(16.0);
    if widgets::progress(ui, viewer, JobKind::Load) {
        return;
    }
    if let Some(wish) = super::link::wish(viewer) {
        widgets::card(ui, theme::tint(theme::WEAK), |ui| _ = ui.add(egui::Label::new(wish).wrap()));
        ui.add_space(8.0);
    }
    let settings = viewer.settings();
    widgets::buttons(ui, |ui| {
        let open = Button::new(icons::FOLDER_OPEN, "Open a disc…").height(36.0);
        match &settings.last_source {
            Some(last) if !super::link::is_waiting(viewer) => {
                let label = format!("Continue in {}", text::file_name(last));
                if Button::new(icons::PLAY, &label).height(36.0).main().clicked(ui) {
                    viewer.send(Open::Last);
                }
                open.runs(ui, viewer, Action::Open);
            }
            _ => open.main().runs(ui, viewer, Action::Open),
        }
        Button::new(icons::PLANET, "Open the demo").height(36.0).runs(ui, viewer, Action::Demo);
    });
    ui.label(text::caption("Or drop a file on this window: an ISO, CHD, CSO, ZSO or BIN image, a level, or a class."));

    let unsaved = viewer.resource::<KeptWork>().unsaved();
    if !unsaved.is_empty() {
        ui.add_space(18.0);
        widgets::heading(ui, "Where you have unsaved work");
        for work in unsaved.iter().take(MAX_UNSAVED_SHOWN) {
            let title = format!("{}, in {}", work.level_name, text::file_name(&work.key.source));
            if entry(ui, icons::PENCIL_SIMPLE, &title, &text::sentence(&work.summary)) {
                viewer.send(Open::Work(work.key.clone()));
            }
        }
    }
    if !settings.recent.is_empty() {
        ui.add_space(18.0);
        widgets::heading(ui, "Recent");
        for path in &settings.recent {
            if entry(ui, icons::DISC, &text::file_name(path), &path.parent().unwrap_or(path).display().to_string()) {
                viewer.send(Open::Path(path.clone()));
            }
        }
    }
}

fn entry(ui: &mut Ui, icon: &str, title: &str, detail: &str) -> bool {
    let (row, mut room) = list::next_row(ui, &format!("{title}: {detail}"), 42.0, false);
    text::paint_left(ui, &mut room, icon, theme::icon_font(20.0), theme::WEAK);
    list::paint_two_lines(ui, room.with_min_x(room.left() + 4.0), title, detail, theme::TEXT);
    row.clicked()
}
