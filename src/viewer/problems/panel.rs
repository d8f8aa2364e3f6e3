//! The audit, as rows that take the camera to each fault, and the way to mend them.

use egui::{RichText, Ui};
use strum::VariantArray;

use crate::base::table::TableFormat;
use crate::level::explain::cell_name;
use crate::tools::audit::{Finding, RayOptions, Section, Topic};
use crate::tools::export::forge::ForgeId;
use crate::tools::repair::{EditOptions, Figures, Method};
use crate::viewer::commands::{Audit, Edit, JobKind};
use crate::viewer::files::request::Wanted;
use crate::viewer::problems::audit::AuditState;
use crate::viewer::problems::repair::{Edited, Edits};
use crate::viewer::ui::access::Viewer;
use crate::viewer::ui::widgets;

/// A saved report has the rest.
const MAX_ROWS: usize = 60;

#[derive(Default)]
pub struct AuditPanel {
    rays: RayOptions,
    may_grow: bool,
    filter: String,
    /// The serial of the level whose data it last had checked, so that cancelling that is final.
    has_checked: u64,
}

impl AuditPanel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let (state, has_data) = (viewer.get::<AuditState>(), crate::viewer::occlusion::panel::has_data(ui, viewer));
        let is_running = widgets::progress(ui, viewer, JobKind::Audit);
        if std::mem::replace(&mut self.has_checked, viewer.opened().serial()) != viewer.opened().serial()
            && has_data
            && state.result().is_none()
            && !is_running
        {
            viewer.send(Audit::Run(None));
        }
        if has_data && !is_running {
            widgets::buttons(ui, |ui| self.controls(ui, viewer));
        }
        if !widgets::progress(ui, viewer, JobKind::Edit) {
            widgets::buttons(ui, |ui| self.mending(ui, viewer, has_data));
        }
        viewer.get::<Edits>().get().into_iter().for_each(|edited| outcome(ui, viewer, edited));

        let Some(found) = state.result().filter(|_| has_data) else { return };
        ui.separator();
        visited(ui, viewer);
        ui.add(
            egui::TextEdit::singleline(&mut self.filter).hint_text("Filter the findings").desired_width(f32::INFINITY),
        );
        if !state.dismissed().is_empty()
            && ui.link(format!("Bring back {} dismissed", state.dismissed().len())).clicked()
        {
            viewer.send(Audit::RestoreDismissed);
        }
        found.sections.iter().for_each(|section| self.findings(ui, viewer, section));
        widgets::section(ui, "Summary", true, |ui| found.summary.iter().for_each(|line| _ = ui.label(line)));
    }

    fn controls(&mut self, ui: &mut Ui, viewer: &Viewer) {
        if ui.button("Look for holes").on_hover_text("Casts rays from every cell. It can take a minute.").clicked() {
            viewer.send(Audit::Run(Some(self.rays)));
        }
        let stays_open =
            egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        egui::containers::menu::MenuButton::new("Sampling ⏷").config(stays_open).ui(ui, |ui| {
            let mut density = self.rays.density.unwrap_or(1.0);
            if ui.add(egui::Slider::new(&mut density, 0.1..=16.0).logarithmic(true).text("Density")).changed() {
                self.rays.density = Some(density);
            }
            ui.add(egui::DragValue::new(&mut self.rays.seed).prefix("Seed "));
        });
        ui.menu_button("Report ⏷", |ui| {
            for &format in TableFormat::VARIANTS {
                if ui
                    .add_enabled(viewer.get::<AuditState>().result().is_some(), egui::Button::new(format!("{format}…")))
                    .clicked()
                {
                    viewer.ask(
                        "Save the audit",
                        viewer.file_named(&format!("-audit.{}", format.extension())),
                        move |path| Audit::Save(format, path),
                    );
                }
            }
            if ui.button("Cells, masks and mappings as CSV…").clicked() {
                viewer.ask("A folder for the occlusion's data", viewer.file_named("-occlusion"), Audit::SaveData);
            }
        });
    }

    fn mending(&mut self, ui: &mut Ui, viewer: &Viewer, has_data: bool) {
        let options = EditOptions { may_grow: self.may_grow, ..EditOptions::default() };
        let repair = ui.add_enabled(has_data, egui::Button::new("Repair"));
        if repair
            .on_hover_text("Closes the holes, and hides nothing that was shown. Your file is not touched")
            .clicked()
        {
            viewer.send(Edit::Run(Method::Repair, options));
        }
        if ui.button("Bake").on_hover_text("Makes the masks anew from the geometry. Your file is not touched").clicked()
        {
            viewer.send(Edit::Run(Method::Bake, options));
        }
        ui.checkbox(&mut self.may_grow, "May grow")
            .on_hover_text("Lets the grid take more of the console's memory than it did. The game never checks");
    }

    fn findings(&self, ui: &mut Ui, viewer: &Viewer, section: &Section) {
        let title = format!("{} ({})", section.title, widgets::number(section.findings.len()));
        let is_grave = section.topic == Topic::Hole
            || (matches!(section.topic, Topic::NeverVisible | Topic::Mapping) && section.findings.len() <= 20);
        let header =
            egui::CollapsingHeader::new(RichText::new(title).strong()).id_salt(section.title).default_open(is_grave);
        header.open((!self.filter.is_empty()).then_some(true)).show_unindented(ui, |ui| {
            ui.weak(section.meaning);
            let (dismissed, filter, mut shown) =
                (viewer.get::<AuditState>().dismissed(), self.filter.trim().to_lowercase(), 0);
            for finding in &section.findings {
                let (key, text) = (AuditState::key(section.topic, finding), describe(viewer, finding));
                if dismissed.contains(&key) || !text.to_lowercase().contains(&filter) {
                    continue;
                }
                shown += 1;
                if shown > MAX_ROWS {
                    ui.weak("Filter, or save the report, for the rest.");
                    break;
                }
                row(ui, viewer, finding, key, text);
            }
        });
    }
}

fn describe(viewer: &Viewer, finding: &Finding) -> String {
    let label =
        |id| viewer.opened().level().and_then(|level| Some(viewer.names().label(level.game(), level.object(id)?)));
    let subject: Vec<_> = finding
        .object
        .and_then(label)
        .into_iter()
        .chain(finding.cell.map(|cell| format!("cell {}", cell_name(cell))))
        .collect();
    if subject.is_empty() { finding.detail.clone() } else { format!("{}\n{}", subject.join(", "), finding.detail) }
}

fn row(ui: &mut Ui, viewer: &Viewer, finding: &Finding, key: String, text: String) {
    ui.horizontal_top(|ui| {
        let is_current = finding.camera.is_some_and(|camera| camera.eye == viewer.view().camera.eye);
        let layout = egui::Layout::top_down_justified(egui::Align::LEFT);
        let shown =
            ui.allocate_ui_with_layout(egui::vec2((ui.available_width() - 32.0).max(40.0), 0.0), layout, |ui| {
                ui.add(egui::Button::new(text).wrap().selected(is_current))
            });
        if let Some(camera) = finding.camera.filter(|_| shown.inner.clicked()) {
            viewer.send(Audit::Visit { camera, object: finding.object });
        }
        let dismiss = ui.small_button("×").on_hover_text("Dismiss");
        dismiss.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Dismiss {key}")));
        if dismiss.clicked() {
            viewer.send(Audit::Dismiss(key));
        }
    });
}

/// How to find, in the map's editor, what the camera has gone to.
fn visited(ui: &mut Ui, viewer: &Viewer) {
    let (Some(level), Some(id)) = (viewer.opened().level(), viewer.get::<AuditState>().visited()) else { return };
    let Some(object) = level.object(id) else { return };
    ui.horizontal(|ui| {
        widgets::stands_for(&ui.link(id.to_string()), id, viewer);
        ui.weak("in Horizon Forge");
    });
    crate::viewer::inspector::panel::forge_id(ui, viewer, ForgeId::of(level, object));
    ui.separator();
}

fn outcome(ui: &mut Ui, viewer: &Viewer, edited: &Edited) {
    ui.separator();
    egui::Grid::new("figures").striped(true).spacing([14.0, 1.0]).show(ui, |ui| {
        ui.label("");
        for (label, is_after) in [("Before", false), ("After", true)] {
            if ui.add(egui::Button::new(label).selected(edited.is_on_show(viewer.opened()) == is_after)).clicked() {
                viewer.send(Edit::ShowAfter(is_after));
            }
        }
        ui.end_row();
        let values =
            |figures: Figures| [figures.holes, figures.mean_triangles, figures.cells, figures.masks, figures.bytes];
        for ((name, before), after) in ["Holes", "Mean triangles", "Cells", "Masks", "Bytes"]
            .into_iter()
            .zip(values(edited.before))
            .zip(values(edited.after))
        {
            ui.weak(name);
            ui.label(widgets::number(before));
            ui.label(widgets::number(after));
            ui.end_row();
        }
    });
    widgets::buttons(ui, |ui| {
        if ui.button("Save a copy…").clicked()
            && let Some(open) = viewer.opened().source()
        {
            let stem = open.path.file_stem().unwrap_or_default().display();
            let extension = if open.source.is_disc() { "iso" } else { "wad" };
            viewer.ask("Save a copy", Wanted::FileToWrite(format!("{stem}-mended.{extension}")), Edit::SaveCopy);
        }
        if ui.button("Discard").clicked() {
            viewer.send(Edit::Discard);
        }
        ui.weak(if viewer.get::<Edits>().is_unsaved() { "Not saved" } else { "Saved" });
    });
}
