//! The bar along the top: the menus, the level, the palette and the screenshot.

use egui::{Align, Layout, UiBuilder};

use super::layout::{MIN_WIDTH_FOR_A_SIDE_PANEL, shows_left_panel};
use crate::viewer::actions::menu;
use crate::viewer::levels::gallery;
use crate::viewer::prelude::*;
use crate::viewer::ui::pictures;
use crate::viewer::ui::widgets::Button;

const HEIGHT: f32 = 28.0;
const PALETTE_WIDTH: f32 = 420.0;

/// The bar.
pub fn show(ui: &mut Ui, viewer: &Viewer) {
    let bar = ui.max_rect().shrink2(vec2(8.0, 8.0));
    let (has_level, is_wide) = (viewer.loaded().is_some(), bar.width() > 1080.0);
    // What is left out on a phone is still in the menus.
    let is_tiny = ui.max_rect().width() < MIN_WIDTH_FOR_A_SIDE_PANEL;
    let icon = |ui: &mut Ui, action: Action| {
        Button::icon(action.entry().icon, action.entry().label).height(HEIGHT).runs(ui, viewer, action);
    };

    let mut left =
        ui.new_child(UiBuilder::new().id_salt("left").max_rect(bar).layout(Layout::left_to_right(Align::Center)));
    left.spacing_mut().item_spacing.x = 0.0;
    if has_level && (is_tiny || !shows_left_panel(viewer)) {
        icon(&mut left, Action::LeftPanel);
    }
    menu::bar(&mut left, viewer);
    if has_level {
        left.add_space(10.0);
        level_button(&mut left, viewer, if is_tiny { bar.width() - 226.0 } else { 0.24 * bar.width() });
    }
    if has_level && !is_tiny {
        left.add_space(6.0);
        icon(&mut left, Action::Back);
        icon(&mut left, Action::Forward);
    }

    let mut right =
        ui.new_child(UiBuilder::new().id_salt("right").max_rect(bar).layout(Layout::right_to_left(Align::Center)));
    if has_level {
        if !viewer.settings().shows_right_panel && !is_tiny {
            icon(&mut right, Action::RightPanel);
        }
        let screenshot = Button::new(icons::CAMERA, "Screenshot").labelled(bar.width() > 620.0).main();
        screenshot.height(HEIGHT).runs(&mut right, viewer, Action::PictureDialog);
    }
    if has_level && !is_tiny {
        Button::new(icons::BOOKMARK_SIMPLE, "Bookmark").labelled(is_wide).height(HEIGHT).runs(
            &mut right,
            viewer,
            Action::Bookmark,
        );
        right.spacing_mut().item_spacing.x = 0.0;
        icon(&mut right, Action::Redo);
        icon(&mut right, Action::Undo);
    }

    let free = bar.with_min_x(left.min_rect().right() + 12.0).with_max_x(right.min_rect().left() - 12.0);
    let width = PALETTE_WIDTH.min(free.width());
    if width >= HEIGHT {
        let start = (bar.center().x - width / 2.0).min(free.right() - width).max(free.left());
        palette_button(ui, viewer, free.with_min_x(start).with_max_x(start + width));
    }
}

fn level_button(ui: &mut Ui, viewer: &Viewer, max_width: f32) {
    let (Some(open), Some(level)) = (viewer.source(), viewer.level()) else { return };
    let font = theme::regular(theme::BODY);
    let width_of = |text: &str| text::line(ui, text, font.clone(), theme::TEXT, max_width).size().x + theme::GAP;
    let mission = level.lumps.mission.map(|mission| format!(", mission {mission}")).unwrap_or_default();
    let (source, name) = (format!("{} /", open.short_name()), format!("{}{mission}", level.name()));
    // The picture and the caret take this much.
    let frame = 76.0;
    let has_source = width_of(&source) + width_of(&name) + frame <= max_width;
    let width = (frame + width_of(&name) + if has_source { width_of(&source) } else { 0.0 }).min(max_width);
    let (rect, response) = ui.allocate_exact_size(vec2(width.ceil(), HEIGHT), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, Action::Levels.entry().label));
    ui.painter().rect_filled(rect, theme::RADIUS, if response.hovered() { theme::HOVERED } else { theme::RAISED });
    widgets::show_focus(ui, &response);
    let picture = Rect::from_min_size(rect.min + vec2(4.0, 4.0), vec2(36.0, 20.0));
    pictures::paint(ui, picture, gallery::picture(ui, viewer, level.number()), icons::PLANET);
    let mut room = rect.with_min_x(picture.right() + 8.0).with_max_x(rect.right() - 8.0);
    text::paint_right(ui, &mut room, icons::CARET_DOWN, theme::icon_font(12.0), theme::WEAK);
    if has_source {
        text::paint_left(ui, &mut room, &source, font.clone(), theme::WEAK);
    }
    text::paint_left(ui, &mut room, &name, font, theme::TEXT);
    if response.on_hover_ui(|ui| Action::Levels.describe(ui, viewer)).clicked() {
        viewer.send(Action::Levels);
    }
}

fn palette_button(ui: &mut Ui, viewer: &Viewer, rect: Rect) {
    let (response, label) = (ui.interact(rect, ui.id().with("palette"), Sense::click()), Action::Palette.entry().label);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    let rim = if response.hovered() { theme::SELECTED } else { theme::LINE };
    ui.painter().rect(rect, theme::RADIUS, theme::WELL, (1.0, rim), egui::StrokeKind::Inside);
    widgets::show_focus(ui, &response);
    let mut room = rect.shrink2(vec2(7.0, 0.0));
    text::paint_left(ui, &mut room, icons::MAGNIFYING_GLASS, theme::icon_font(14.0), theme::WEAK);
    if room.width() > 110.0 {
        widgets::paint_key_cap(ui, &mut room, &Action::Palette.keys(ui.ctx(), viewer));
    }
    let hint = if room.width() > 250.0 { label } else { "Find" };
    text::paint_left(ui, &mut room, hint, theme::regular(theme::BODY), theme::WEAK);
    if response.clicked() {
        viewer.send(Action::Palette);
    }
}
