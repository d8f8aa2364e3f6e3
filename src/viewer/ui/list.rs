//! Long lists, of which only the rows in sight are laid out.

use egui::{WidgetInfo, WidgetType};

use crate::viewer::prelude::*;

/// Shows rows of these heights in all the room that is left, and scrolls so that the row `reveal` is in sight.
pub fn show(
    ui: &mut Ui,
    id: impl std::hash::Hash,
    heights: &Heights,
    reveal: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize, Rect),
) {
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).show_viewport(ui, |ui, sight| {
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), heights.top_of(heights.0.len())));
        let rect_of = |index: usize| {
            whole.with_min_y(whole.top() + heights.top_of(index)).with_max_y(whole.top() + heights.0[index])
        };
        if let Some(index) = reveal
            && index < heights.0.len()
            && !ui.clip_rect().contains_rect(rect_of(index).shrink(1.0))
        {
            ui.scroll_to_rect(rect_of(index).expand2(vec2(0.0, theme::ROW)), None);
        }
        let first = heights.0.partition_point(|&bottom| bottom <= sight.top());
        for index in (first..heights.0.len()).take_while(|&index| heights.top_of(index) < sight.bottom()) {
            row(ui, index, rect_of(index));
        }
    });
}

/// Where each row of a list ends.
#[derive(Default)]
pub struct Heights(Vec<f32>);

impl Heights {
    /// The height of all rows before this one.
    pub fn top_of(&self, index: usize) -> f32 {
        index.checked_sub(1).map_or(0.0, |previous| self.0[previous])
    }
}

impl FromIterator<f32> for Heights {
    fn from_iter<I: IntoIterator<Item = f32>>(heights: I) -> Self {
        let mut bottoms = Self::default();
        for height in heights {
            bottoms.0.push(bottoms.top_of(bottoms.0.len()) + height);
        }
        bottoms
    }
}

/// Makes a rectangle a row that can be clicked, and paints its ground. `label` is its name for a screen reader.
pub fn row(ui: &Ui, rect: Rect, id: impl std::hash::Hash, label: &str, is_selected: bool) -> Response {
    let response = ui.interact(rect, ui.id().with(id), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, is_selected, label));
    let ground = rect.shrink2(vec2(4.0, 0.0));
    if is_selected {
        ui.painter().rect_filled(ground, theme::RADIUS, theme::SELECTED);
    } else if response.contains_pointer() || response.context_menu_opened() {
        ui.painter().rect_filled(ground, theme::RADIUS, theme::RAISED);
    }
    response
}

/// The next row of a short list that is laid out whole. Gives it, and the room inside it.
pub fn next_row(ui: &mut Ui, label: &str, height: f32, is_selected: bool) -> (Response, Rect) {
    let (id, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    ui.add_space(-ui.spacing().item_spacing.y);
    (row(ui, rect.expand2(vec2(10.0, 0.0)), id, label, is_selected), rect)
}

/// A small button at the right of a row, whose width it takes off the room. Tells whether it was clicked.
pub fn row_button(ui: &Ui, row: &Response, room: &mut Rect, icon: &str, label: &str, colour: Color32) -> bool {
    let rect = room.with_min_x(room.right() - 22.0);
    room.max.x = rect.left() - 2.0;
    let response = ui.interact(rect, row.id.with(label), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    text::paint_icon(ui, rect, icon, theme::ICON, if response.hovered() { Color32::WHITE } else { colour });
    response.on_hover_text(label).clicked()
}

/// The title of a group of rows.
pub fn paint_heading(ui: &Ui, rect: Rect, title: &str, remark: &str) {
    let mut room = rect.shrink2(vec2(theme::PADDING, 0.0)).with_min_y(rect.bottom() - 20.0);
    text::paint_right(ui, &mut room, remark, theme::regular(theme::SMALL), theme::WEAK);
    text::paint_left(ui, &mut room, &title.to_uppercase(), theme::regular(10.5), theme::WEAK);
}

/// Paints a title, and under it a weaker line.
pub fn paint_two_lines(ui: &Ui, room: Rect, title: &str, detail: &str, colour: Color32) {
    let line = |offset: f32| Rect::from_center_size(room.center() + vec2(0.0, offset), vec2(room.width(), 16.0));
    let title_offset = if detail.is_empty() { 0.0 } else { -8.0 };
    text::paint_left(ui, &mut line(title_offset), title, theme::regular(theme::BODY), colour);
    text::paint_left(ui, &mut line(8.5), detail, theme::regular(theme::SMALL), theme::WEAK);
}
