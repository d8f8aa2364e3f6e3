//! Any [`Table`] on screen, and the ways to take it elsewhere. Only the cells in sight are laid out.

use std::sync::Arc;

use egui::{Rect, RichText, Sense, Ui, pos2, vec2};
use serde_json::Value;
use strum::VariantArray;

use crate::base::choice::title_of;
use crate::base::table::{Table, TableFormat};
use crate::viewer::commands::Capture;
use crate::viewer::ui::access::Viewer;

const ROW_HEIGHT: f32 = 19.0;
/// The rows that decide how wide a column is.
const SAMPLED_ROWS: usize = 200;

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// Where each column starts, and where the last ends.
fn edges_of(table: &Table) -> Arc<Vec<f32>> {
    let mut edges = vec![0.0];
    for (column, title) in table.columns.iter().enumerate() {
        let cells = table.rows.iter().take(SAMPLED_ROWS).map(|row| text_of(&row[column]).chars().count());
        let letters = cells.chain([title.chars().count()]).max().unwrap_or(0).min(40);
        edges.push(edges[column] + 14.0 + 6.8 * letters as f32);
    }
    edges.into()
}

/// Gives the row that was clicked.
pub fn show(ui: &mut Ui, name: &str, table: &Table, height: f32, is_current: impl Fn(usize) -> bool) -> Option<usize> {
    let (id, identity) = (ui.id().with(name), (table.rows.as_ptr() as usize, table.rows.len(), table.columns.len()));
    let known: Option<((usize, usize, usize), Arc<Vec<f32>>)> = ui.data(|data| data.get_temp(id));
    let edges = known.filter(|(own, _)| *own == identity).map_or_else(|| edges_of(table), |(_, edges)| edges);
    ui.data_mut(|data| data.insert_temp(id, (identity, edges.clone())));

    let mut clicked = None;
    let area = egui::ScrollArea::both()
        .id_salt(name)
        .auto_shrink([false, true])
        .max_height(height)
        .min_scrolled_height(height.min(240.0));
    area.show_viewport(ui, |ui, sight| {
        let size =
            vec2(edges[table.columns.len()].max(sight.width() - 8.0), ROW_HEIGHT * (table.rows.len() + 1) as f32 + 6.0);
        let origin = ui.allocate_space(size).1.min;
        let band = |top: f32| Rect::from_min_size(origin + vec2(0.0, top), vec2(size.x, ROW_HEIGHT));
        let columns = edges.partition_point(|&edge| edge <= sight.min.x).saturating_sub(1)
            ..edges.partition_point(|&edge| edge < sight.max.x).min(table.columns.len());
        let write = |ui: &mut Ui, band: Rect, text: &dyn Fn(usize) -> RichText| {
            for column in columns.clone() {
                let cell = Rect::from_min_max(
                    pos2(origin.x + edges[column] + 3.0, band.top()),
                    pos2(origin.x + edges[column + 1] - 3.0, band.bottom()),
                );
                let builder =
                    egui::UiBuilder::new().max_rect(cell).layout(egui::Layout::left_to_right(egui::Align::Center));
                ui.new_child(builder).add(egui::Label::new(text(column)).truncate());
            }
        };

        let first = (sight.min.y / ROW_HEIGHT) as usize;
        for (number, row) in table.rows.iter().enumerate().skip(first).take((sight.height() / ROW_HEIGHT) as usize + 1)
        {
            let band = band(ROW_HEIGHT * (number + 1) as f32);
            let response = ui.interact(band, id.with(number), Sense::click());
            let fill = match () {
                () if is_current(number) => ui.visuals().selection.bg_fill,
                () if response.contains_pointer() => ui.visuals().widgets.hovered.weak_bg_fill,
                () if number % 2 == 0 => ui.visuals().faint_bg_color,
                () => egui::Color32::TRANSPARENT,
            };
            ui.painter().rect_filled(band, 2.0, fill);
            write(ui, band, &|column| text_of(&row[column]).into());
            clicked = clicked.or(response.clicked().then_some(number));
        }
        // The titles stay in sight.
        ui.painter().rect_filled(band(sight.min.y - 2.0).expand(2.0), 0.0, ui.visuals().extreme_bg_color);
        let title = |name: &String| if name.starts_with("0x") { name.clone() } else { title_of(name) };
        write(ui, band(sight.min.y), &|column| RichText::new(title(&table.columns[column])).weak());
    });
    clicked
}

/// A menu that copies or saves a table in each of its forms. `name` ends the file's name.
pub fn menu(ui: &mut Ui, viewer: &Viewer, name: &str, table: impl Fn() -> Table) {
    ui.menu_button("Table ⏷", |ui| {
        for &form in TableFormat::VARIANTS {
            if ui.button(format!("Copy as {form}")).clicked() {
                viewer.copy("the table", table().written(form).unwrap_or_default());
            }
        }
        ui.separator();
        if ui.button("Save as CSV…").clicked() {
            let bytes = Arc::new(table().for_a_file(TableFormat::Csv).unwrap_or_default().into_bytes());
            viewer.ask("Save the table", viewer.file_named(&format!("-{name}.csv")), move |path| {
                Capture::Bytes(bytes.clone(), path)
            });
        }
    });
}
