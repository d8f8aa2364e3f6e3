//! The Problems tab.

use egui::Key;
use strum::VariantArray;

use super::checks::{Check, audit_of, knows_holes};
use super::chosen::{self, Choose};
use super::compare::{Compare, Compared, Comparison};
use super::list::{ProblemList, Sift};
use super::repair::{KeptRepair, Repair, Repairs, is_repaired};
use super::rows::{Evidence, Problem};
use crate::base::phrases::short_list;
use crate::base::table::TableFormat;
use crate::level::flaws::{self, FlawKind};
use crate::tools::audit::RayOptions;
use crate::tools::diff;
use crate::viewer::actions::keyboard::{FocusList, List, list_key};
use crate::viewer::actions::menu;
use crate::viewer::files::{AskPath, Wanted, named_after_level};
use crate::viewer::prelude::*;
use crate::viewer::ui::list::{self, Heights};
use crate::viewer::ui::table;
use crate::viewer::ui::widgets::Button;

const PROBLEM_ROW: f32 = 40.0;
const HEADING_ROW: f32 = 26.0;
/// A shorter list needs no filter.
const MIN_ROWS_FOR_A_FILTER: usize = 8;

#[derive(Default)]
struct Panel {
    rays: RayOptions,
    may_grow: bool,
    /// The chosen problem that has been brought into sight.
    revealed: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Group(usize),
    Problem(usize),
}

/// The tab's contents.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let listed = viewer.resource::<ProblemList>();
    viewer.with_memory(|panel: &mut Panel| {
        // In a low window the controls scroll, so that some of the list is always in sight.
        let room = ui.available_height() - if listed.problems().is_empty() { 0.0 } else { 2.0 * PROBLEM_ROW };
        egui::ScrollArea::vertical().id_salt("controls").auto_shrink([false, true]).max_height(room).show(ui, |ui| {
            widgets::padded(ui, |ui| panel.controls(ui, viewer, listed));
        });
        panel.list(ui, viewer, listed);
    });
}

impl Panel {
    fn controls(&mut self, ui: &mut Ui, viewer: &Viewer, listed: &ProblemList) {
        widgets::buttons(ui, |ui| self.buttons(ui, viewer, listed));
        for kind in [JobKind::Audit, JobKind::Flaws, JobKind::Repair, JobKind::Compare] {
            widgets::progress(ui, viewer, kind);
        }
        if let Some(kept) = viewer.resource::<Repairs>().kept() {
            widgets::card(ui, theme::tint(theme::WEAK), |ui| repair_card(ui, viewer, kept));
        }
        if let Some(compared) = viewer.resource::<Comparison>().get() {
            widgets::card(ui, theme::tint(theme::WEAK), |ui| comparison_card(ui, viewer, compared));
        }
        if listed.unfiltered >= MIN_ROWS_FOR_A_FILTER || !listed.filter.is_empty() {
            let mut filter = listed.filter.clone();
            widgets::sides(
                ui,
                |ui| _ = ui.add(widgets::field(&mut filter, "Filter, such as hole or crack")),
                |ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    widgets::action_icon(ui, viewer, Action::NextProblem);
                    widgets::action_icon(ui, viewer, Action::PreviousProblem);
                },
            );
            if filter != listed.filter {
                viewer.send(Sift::Filter(filter));
            }
        }
        let outcomes = outcomes(viewer);
        for outcome in &outcomes {
            outcome.show(ui);
        }
        if listed.unfiltered > 0 && listed.problems().is_empty() {
            widgets::note(ui, "No problem has all the words of the filter.");
        } else if listed.unfiltered == 0 && outcomes.is_empty() && viewer.resource::<Comparison>().get().is_none() {
            widgets::note(
                ui,
                "Nothing is known to be wrong. A hole is something that the game leaves out although a player could see it, and finding those takes rays.",
            );
        }
        if listed.dismissed > 0 && ui.link(format!("Bring back {} dismissed", number(listed.dismissed))).clicked() {
            viewer.send(Sift::RestoreDismissed);
        }
    }

    fn buttons(&mut self, ui: &mut Ui, viewer: &Viewer, listed: &ProblemList) {
        let is_free = |kind| !jobs::is_running(viewer, kind);
        let has_open_holes = || {
            listed
                .problems()
                .iter()
                .any(|problem| matches!(problem.evidence, Evidence::Holes(_)) && !is_repaired(viewer, problem))
        };
        if Action::FindHoles.is_enabled(viewer) && !knows_holes(viewer) {
            let button = Button::new(icons::SCAN, "Look for holes").enabled(is_free(JobKind::Audit)).show(ui);
            if button.on_hover_text("Casts rays from every cell. It can take a minute").clicked() {
                viewer.send(Check::Holes(self.rays));
            }
        } else if has_open_holes() {
            let button = Button::new(icons::WRENCH, "Repair all").enabled(is_free(JobKind::Repair)).show(ui);
            if button
                .on_hover_text("Closes the holes, and hides nothing that was shown. Your file is not touched")
                .clicked()
            {
                viewer.send(Repair::All { may_grow: self.may_grow });
            }
        }
        if viewer.original().is_some_and(|loaded| loaded.ready_flaws().is_none()) {
            let button = Button::new(icons::BANDAIDS, "Collision")
                .labelled(ui.max_rect().width() > 285.0)
                .enabled(is_free(JobKind::Flaws))
                .show(ui);
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Button, true, Action::FindFlaws.entry().label)
            });
            if button
                .on_hover_text("Looks for cracks, flipped faces, open edges, and floors or walls that are not solid")
                .clicked()
            {
                viewer.send(Check::Flaws);
            }
        }
        ui.spacing_mut().item_spacing.x = 0.0;
        widgets::menu(ui, Button::icon(icons::DOTS_THREE, "More checks and reports"), |ui| self.more(ui, viewer));
        let options = Button::icon(icons::SLIDERS_HORIZONTAL, "Options of the checks and repairs");
        widgets::options(ui, options, 280.0, |ui| self.options(ui, viewer));
    }

    fn more(&self, ui: &mut Ui, viewer: &Viewer) {
        menu::actions(ui, viewer, &[Action::Compare]);
        let (has_grid, may_grow) = (Action::FindHoles.is_enabled(viewer), self.may_grow);
        if knows_holes(viewer) && widgets::menu_choice(ui, icons::SCAN, "Look for holes again") {
            viewer.send(Check::Holes(self.rays));
        }
        if has_grid && widgets::menu_choice(ui, icons::WRENCH, "Repair the occlusion") {
            viewer.send(Repair::All { may_grow });
        }
        if widgets::menu_choice(ui, icons::HAMMER, "Bake the occlusion anew") {
            viewer.send(Repair::Bake { may_grow });
        }
        if audit_of(viewer).is_some() {
            widgets::menu_rule(ui);
            menu::submenu(ui, icons::FILE_TEXT, "Save the audit", |ui| report_formats(ui, viewer));
        }
        if let Some(found) = viewer.original().and_then(|loaded| loaded.ready_flaws()) {
            menu::submenu(ui, icons::TABLE, "The table of flaws", |ui| {
                table::menu_items(ui, viewer, "flaws", || flaws::table(found))
            });
        }
    }

    fn options(&mut self, ui: &mut Ui, viewer: &Viewer) {
        widgets::heading(ui, "Looking for holes");
        let cells = viewer.original().map_or(0, |loaded| loaded.level.counts().occlusion_cells);
        let mut density = self.rays.density_for(cells);
        let slider = egui::Slider::new(&mut density, 0.1..=16.0).logarithmic(true);
        if widgets::row(ui, "Density of rays", |ui| ui.add(slider)).changed() {
            self.rays.density = Some(density);
        }
        widgets::row(ui, "Seed", |ui| ui.add(egui::DragValue::new(&mut self.rays.seed)));
        widgets::heading(ui, "Repairing");
        let grow = ui.checkbox(&mut self.may_grow, "Let the data take more memory");
        grow.on_hover_text("The masks can be more exact, but the game never checks that a level fits in the console");
        if let Some(audit) = audit_of(viewer) {
            widgets::heading(ui, "The occlusion in figures");
            for line in viewer.cached("audit summary", Arc::as_ptr(audit), || audit.summary()).iter() {
                ui.label(text::caption(line));
            }
        }
    }

    fn list(&mut self, ui: &mut Ui, viewer: &Viewer, listed: &ProblemList) {
        match list_key(ui, viewer, List::Problems) {
            Some(Key::ArrowDown) => viewer.send(Choose::Step(1)),
            Some(Key::ArrowUp) => viewer.send(Choose::Step(-1)),
            _ => {}
        }
        let laid_out = viewer.cached("problem rows", listed.revision, || {
            let mut rows = Vec::new();
            for (index, group) in listed.groups.iter().enumerate() {
                rows.push(Row::Group(index));
                rows.extend(group.problems.clone().map(Row::Problem));
            }
            let heights: Heights =
                rows.iter().map(|row| if matches!(row, Row::Group(_)) { HEADING_ROW } else { PROBLEM_ROW }).collect();
            (rows, heights)
        });
        let (rows, heights) = &*laid_out;
        let current = chosen::current(viewer).map(|(index, _)| index);
        let is_news = std::mem::replace(&mut self.revealed, current) != current;
        let reveal = if is_news { rows.iter().position(|&row| Some(row) == current.map(Row::Problem)) } else { None };
        list::show(ui, "problems", heights, reveal, |ui, row, rect| match rows[row] {
            Row::Group(index) => {
                let group = &listed.groups[index];
                list::paint_heading(ui, rect, &group.name, &number(group.problems.len()));
            }
            Row::Problem(index) => {
                if problem_row(ui, viewer, rect, index, &listed.problems()[index], current == Some(index)) {
                    // It is under the pointer, so the list must not move.
                    self.revealed = Some(index);
                    viewer.send(Choose::At(index));
                    viewer.send(FocusList(Some(List::Problems)));
                }
            }
        });
    }
}

/// What came of a finished check, besides the rows of the list.
struct Outcome {
    /// What it looked for, such as "holes".
    subject: &'static str,
    has_found_any: bool,
    /// Why it could not look everywhere. With any of these, finding nothing is no good news.
    unchecked: Vec<String>,
}

fn outcomes(viewer: &Viewer) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    if let Some(audit) = audit_of(viewer)
        && knows_holes(viewer)
    {
        let unchecked = audit.unchecked.clone();
        outcomes.push(Outcome { subject: "holes", has_found_any: audit.rays.hole_count > 0, unchecked });
    }
    if let Some(loaded) = viewer.original()
        && let Some(found) = loaded.ready_flaws()
    {
        let unchecked =
            viewer.cached("unchecked collision", (), || flaws::unchecked(&loaded.level, FlawKind::VARIANTS));
        let unchecked = unchecked.to_vec();
        outcomes.push(Outcome { subject: "collision flaws", has_found_any: !found.is_empty(), unchecked });
    }
    outcomes
}

impl Outcome {
    fn show(&self, ui: &mut Ui) {
        if !self.unchecked.is_empty() {
            widgets::warning(ui, format!("Not checked for {}: {}.", self.subject, short_list(&self.unchecked)));
        } else if !self.has_found_any {
            let news = format!("No {} were found.", self.subject);
            ui.add(egui::Label::new(RichText::new(news).color(theme::DRAWN)).wrap());
        }
    }
}

/// Tells whether it was clicked.
fn problem_row(ui: &Ui, viewer: &Viewer, rect: Rect, index: usize, problem: &Problem, is_chosen: bool) -> bool {
    let (heading, is_repaired) = (problem.heading(viewer), is_repaired(viewer, problem));
    let detail = if is_repaired { "Repaired" } else { &problem.detail };
    let response = list::row(ui, rect, &problem.key, &format!("{heading}. {detail}"), is_chosen);
    let can_be_repaired = matches!(problem.evidence, Evidence::Holes(_)) && !is_repaired;
    let mut room = rect.shrink2(vec2(theme::PADDING, 0.0));
    let (mut is_dismissed, mut is_to_repair) = (false, false);
    if response.contains_pointer() || is_chosen {
        is_dismissed = list::row_button(ui, &response, &mut room, icons::BELL_SLASH, "Dismiss", theme::WEAK);
        is_to_repair = can_be_repaired
            && list::row_button(ui, &response, &mut room, icons::WRENCH, "Repair it alone", theme::WEAK);
    }
    let mark = room.with_max_x(room.left() + 12.0);
    if is_repaired {
        text::paint_icon(ui, mark, icons::CHECK, theme::ICON, theme::DRAWN);
    } else {
        ui.painter().circle_filled(mark.center(), 4.0, problem.colour);
    }
    list::paint_two_lines(ui, room.with_min_x(mark.right() + 8.0), &heading, detail, theme::TEXT);
    response.context_menu(|ui| {
        is_to_repair |= can_be_repaired && widgets::menu_choice(ui, icons::WRENCH, "Repair it alone");
        is_dismissed |= widgets::menu_choice(ui, icons::BELL_SLASH, "Dismiss");
        if widgets::menu_choice(ui, icons::COPY, "Copy its text") {
            viewer.copy("the problem", format!("{heading}. {}", problem.detail));
        }
    });
    if is_dismissed {
        viewer.send(Sift::Dismiss(problem.key.clone()));
    }
    if is_to_repair {
        viewer.send(Repair::One(index));
    }
    response.clicked()
}

fn report_formats(ui: &mut Ui, viewer: &Viewer) {
    for &format in TableFormat::VARIANTS {
        if widgets::menu_choice(ui, icons::FLOPPY_DISK, &format!("As {format}…")) {
            let file = named_after_level(viewer, &format!("-audit.{}", format.extension()));
            viewer.send(AskPath::new("Save the audit", file, move |path| Check::SaveReport(format, path)));
        }
    }
    if widgets::menu_choice(ui, icons::FOLDER, "Cells, masks and mappings as CSV…") {
        viewer.send(AskPath::new(
            "A folder for the occlusion's data",
            named_after_level(viewer, "-occlusion"),
            Check::SaveData,
        ));
    }
}

/// A switch between two versions of the level. `choose` hears whether the second was clicked.
pub(super) fn flip(ui: &mut Ui, labels: [&str; 2], is_second: bool, choose: impl Fn(bool)) {
    widgets::segmented(ui, |ui| {
        for (label, side) in labels.into_iter().zip([false, true]) {
            if widgets::segment("", label, is_second == side).clicked(ui) {
                choose(side);
            }
        }
    });
}

pub(super) fn before_and_after(ui: &mut Ui, viewer: &Viewer) {
    flip(ui, ["Before", "After"], Repairs::is_on_show(viewer), |is_after| viewer.send(Repair::ShowAfter(is_after)));
}

fn repair_card(ui: &mut Ui, viewer: &Viewer, kept: &KeptRepair) {
    let (repairs, is_stale) = (viewer.resource::<Repairs>(), Repairs::is_stale(viewer));
    let change = |figure: &super::repair::Figure| {
        format!("{}: {} → {}", figure.name, number(figure.before), number(figure.after))
    };
    if is_stale {
        widgets::warning(ui, "This level has been rebuilt since you repaired it.");
    } else if let Some(holes) = kept.figures.first() {
        ui.horizontal(|ui| {
            let all: Vec<String> = kept.figures.iter().map(change).collect();
            ui.label(text::strong(change(holes))).on_hover_text(all.join("\n"));
            match repairs.unsaved() {
                Some(_) => ui.label(text::caption("not saved").color(theme::CAUTION)),
                None => ui.label(text::caption("saved")),
            };
        });
    }
    widgets::buttons(ui, |ui| {
        if is_stale
            && Button::new(icons::WRENCH, "Repair it again")
                .enabled(!jobs::is_running(viewer, JobKind::Repair))
                .clicked(ui)
        {
            viewer.send(Repair::Again);
        }
        if let (Some(open), Some(_)) = (viewer.source(), repairs.repaired()) {
            before_and_after(ui, viewer);
            if widgets::button(ui, "Save a copy…") {
                let stem = open.path.file_stem().unwrap_or_default().display();
                let name = format!("{stem}-mended.{}", if open.source.is_disc() { "iso" } else { "wad" });
                viewer.send(AskPath::new("Save a copy", Wanted::FileToWrite(name), Repair::SaveCopy));
            }
        }
        if widgets::icon_button(ui, icons::TRASH, "Discard the repair") {
            viewer.send(Repair::Discard);
        }
    });
}

fn comparison_card(ui: &mut Ui, viewer: &Viewer, compared: &Compared) {
    let summary = format!("Since {}: {}", text::file_name(&compared.path), compared.diff.summary());
    ui.add(egui::Label::new(summary).wrap());
    widgets::buttons(ui, |ui| {
        flip(ui, ["Old", "New"], !compared.is_old_on_show(viewer), |is_new| viewer.send(Compare::ShowOld(!is_new)));
        if let Some(new) = viewer.original() {
            table::menu(ui, viewer, "changes", || {
                diff::table(&compared.diff, &compared.old.level, &new.level, viewer.names())
            });
        }
        if widgets::icon_button(ui, icons::X, "Stop comparing") {
            viewer.send(Compare::Stop);
        }
    });
}
