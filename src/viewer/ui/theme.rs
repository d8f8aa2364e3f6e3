//! Colours, type and spacing.

use egui::{Color32, FontId, TextStyle, vec2};

use crate::view::rules::colours::Rgb;

pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 64);
pub const PIN: Color32 = Color32::from_rgb(255, 96, 110);
pub const PLATE: Color32 = Color32::from_rgba_premultiplied(20, 22, 28, 248);

pub fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        // The zoom is one of our settings.
        options.zoom_with_keyboard = false;
        // egui times a click by frames, and one frame of a software renderer can outlast its usual limit.
        options.input_options.max_click_duration = 10.0;
    });
    let mut fonts = egui::FontDefinitions::default();
    // It has the arrows and shapes that the usual face lacks.
    fonts.families.entry(egui::FontFamily::Proportional).or_default().push("Hack".to_owned());
    context.set_fonts(fonts);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Heading, FontId::proportional(17.0)),
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.spacing.tooltip_width = 340.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(29, 32, 39);
        visuals.window_fill = Color32::from_rgb(35, 39, 47);
        visuals.extreme_bg_color = Color32::from_rgb(17, 19, 24);
        visuals.faint_bg_color = Color32::from_rgb(36, 40, 48);
        visuals.hyperlink_color = Color32::from_rgb(120, 190, 255);
        visuals.weak_text_color = Some(Color32::from_rgb(146, 153, 166));
        visuals.selection.bg_fill = Color32::from_rgb(122, 80, 22);
        visuals.selection.stroke.color = Color32::from_rgb(255, 236, 206);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_rgb(208, 213, 222);
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(56, 61, 73);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_rgb(222, 226, 233);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(52, 57, 69);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(58, 64, 77);
        visuals.widgets.hovered.weak_bg_fill = Color32::from_rgb(68, 75, 90);
        visuals.error_fg_color = Color32::from_rgb(255, 128, 128);
        visuals.warn_fg_color = ACCENT;
        // Blinking would keep the window from ever resting.
        visuals.text_cursor.blink = false;
    });
}
