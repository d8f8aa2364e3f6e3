//! The audit, as rows that take the camera to each fault.

use egui::{RichText, Ui};

use super::dialogs::{Dialogs, FileRequest};
use super::widgets;
use crate::analysis::audit::{Finding, RayOptions, Section, Topic};
use crate::analysis::explain::cell_name;
use crate::render::label_of;
use crate::view::{Chunk, Switch};
use crate::viewer::session::{AuditForm, Session, TaskKind};

/// A saved report has the rest.
const MOST_ROWS: usize = 100;

#[derive(Default)]
pub struct AuditPanel {
    rays: RayOptions,
}

impl AuditPanel {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
        if !super::occlusion::has_data(ui, session) {
            return;
        }
        if session.findings.audit.is_none() && session.task(TaskKind::Audit).is_none() {
            session.audit(None);
        }
        if !widgets::progress(ui, session, TaskKind::Audit) {
            ui.horizontal(|ui| self.controls(ui, session, dialogs));
        }
        let Some(found) = session.findings.audit.clone() else { return };
        ui.separator();
        widgets::scrolled(ui, "audit", |ui| {
            widgets::section(ui, "Summary", true, |ui| {
                found.0.summary().into_iter().for_each(|line| _ = ui.label(line))
            });
            found.1.iter().for_each(|section| findings(ui, session, section));
        });
    }

    fn controls(&mut self, ui: &mut Ui, session: &mut Session, dialogs: &mut Dialogs) {
        if ui.button("Look for holes").on_hover_text("Casts rays from every cell. It can take a minute.").clicked() {
            session.audit(Some(self.rays));
        }
        let stays_open =
            egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        egui::containers::menu::MenuButton::new("Sampling").config(stays_open).ui(ui, |ui| {
            let mut density = self.rays.density.unwrap_or(1.0);
            if ui.add(egui::Slider::new(&mut density, 0.1..=16.0).logarithmic(true).text("Density")).changed() {
                self.rays.density = Some(density);
            }
            ui.add(egui::DragValue::new(&mut self.rays.seed).prefix("Seed "));
        });
        ui.menu_button("Save", |ui| {
            let forms = [
                (AuditForm::Html, "Report as a web page…", "audit.html"),
                (AuditForm::Json, "Report as JSON…", "audit.json"),
                (AuditForm::Csv, "Findings as CSV…", "audit.csv"),
                (AuditForm::RawData, "Cells, masks and mappings as CSV…", "occlusion"),
            ];
            for (form, label, ending) in forms {
                if ui.button(label).clicked() {
                    let name = format!("{}-{ending}", session.file_stem());
                    dialogs.ask(
                        FileRequest::save("Save the audit", &name, move |session, path| session.save_audit(form, path)),
                        session,
                    );
                }
            }
        });
    }
}

fn findings(ui: &mut Ui, session: &mut Session, section: &Section) {
    let title = format!("{} ({})", section.title, widgets::number(section.findings.len()));
    let header = egui::CollapsingHeader::new(RichText::new(title).strong()).id_salt(section.title);
    let is_grave = matches!(section.topic, Topic::Hole | Topic::NeverVisible | Topic::Mapping);
    header.default_open(is_grave && section.findings.len() <= 20 || section.topic == Topic::Hole).show_unindented(
        ui,
        |ui| {
            ui.weak(section.meaning);
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| {
                section.findings.iter().take(MOST_ROWS).for_each(|finding| row(ui, session, finding));
            });
            if section.findings.len() > MOST_ROWS {
                ui.weak("Save the report for the rest.");
            }
        },
    );
}

fn row(ui: &mut Ui, session: &mut Session, finding: &Finding) {
    let Some(loaded) = session.loaded() else { return };
    let object = finding.object.and_then(|id| loaded.level.object(id));
    let label = object.map(|object| label_of(object, loaded.level.game(), &session.names));
    let subject: Vec<_> =
        label.into_iter().chain(finding.cell.map(|cell| format!("cell {}", cell_name(cell)))).collect();
    let text =
        if subject.is_empty() { finding.detail.clone() } else { format!("{}\n{}", subject.join(", "), finding.detail) };
    let is_current = finding.camera.is_some_and(|camera| camera.eye == session.view.camera.eye);
    let response = ui.add(egui::Button::new(text).wrap().selected(is_current));
    if let Some(camera) = finding.camera.filter(|_| response.clicked()) {
        session.visit(camera);
        session.view.selection = finding.object.into_iter().collect();
        (session.view.occlusion.mode, session.view.chunk) = (Switch::On, Chunk::Follow);
    }
}
