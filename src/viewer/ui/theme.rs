//! The design tokens: every colour, type size and measure that the window uses. Each colour has one meaning.

use egui::epaint::text::VariationCoords;
use egui::{Color32, CornerRadius, FontData, FontFamily, FontId, FontTweak, Margin, Shadow, Stroke, TextStyle, vec2};

use crate::view::rules::colours::{self, Rgb};

/// The top bar, the status bar and the start page.
pub const BAR: Color32 = Color32::from_rgb(20, 22, 27);
/// The side panels and dialogs.
pub const PANEL: Color32 = Color32::from_rgb(28, 31, 38);
/// What is sunk into a panel: fields and tracks.
pub const WELL: Color32 = Color32::from_rgb(15, 17, 21);
/// What stands out of a panel: buttons and cards.
pub const RAISED: Color32 = Color32::from_rgb(42, 46, 56);
/// Whatever the pointer is over.
pub const HOVERED: Color32 = Color32::from_rgb(52, 57, 70);
/// The chosen row, and a switch that is on.
pub const SELECTED: Color32 = Color32::from_rgb(62, 70, 92);
/// Rules between parts.
pub const LINE: Color32 = Color32::from_rgb(44, 48, 59);
/// What floats over the view.
pub const PLATE: Color32 = Color32::from_rgba_premultiplied(19, 21, 26, 250);
/// What dims the window behind a dialog.
pub const BACKDROP: Color32 = Color32::from_black_alpha(150);

/// Ordinary text.
pub const TEXT: Color32 = Color32::from_rgb(226, 229, 236);
/// Labels and explanations.
pub const WEAK: Color32 = Color32::from_rgb(150, 157, 172);
/// What is switched off or cannot be used.
pub const FAINT: Color32 = Color32::from_rgb(98, 105, 120);
/// The main button and the current tab, and nothing else.
pub const ACCENT: Color32 = Color32::from_rgb(247, 172, 56);
/// Text on the accent.
pub const ON_ACCENT: Color32 = Color32::from_rgb(32, 22, 6);
/// What can be followed.
pub const LINK: Color32 = Color32::from_rgb(125, 190, 255);
/// What the game draws.
pub const DRAWN: Color32 = colour(colours::DRAWN);
/// What occlusion leaves out.
pub const CULLED: Color32 = colour(colours::CULLED);
/// Errors, and faults in a level.
pub const DANGER: Color32 = Color32::from_rgb(255, 108, 108);
/// What needs attention, such as work that is not saved.
pub const CAUTION: Color32 = Color32::from_rgb(240, 212, 120);
/// Bookmarks, in the view and on the map.
pub const PIN: Color32 = Color32::from_rgb(255, 130, 190);
/// The X, Y and Z axes.
pub const AXES: [Color32; 3] =
    [Color32::from_rgb(244, 104, 104), Color32::from_rgb(140, 214, 100), Color32::from_rgb(108, 172, 255)];

/// The space between neighbours.
pub const GAP: f32 = 6.0;
/// The space inside a panel's edge.
pub const PADDING: f32 = 12.0;
/// The height of a button or a field.
pub const CONTROL: f32 = 26.0;
/// The height of a row of a list.
pub const ROW: f32 = 24.0;
/// The corners of a control.
pub const RADIUS: f32 = 5.0;
/// The corners of a card, a plate or a dialog.
pub const LARGE_RADIUS: f32 = 9.0;

/// Captions and counts.
pub const SMALL: f32 = 11.5;
/// Ordinary text.
pub const BODY: f32 = 13.0;
/// The name of a thing or of a dialog.
pub const TITLE: f32 = 15.5;
/// The one figure that a panel leads with.
pub const FIGURE: f32 = 24.0;
/// An icon beside ordinary text.
pub const ICON: f32 = 15.0;

/// One of the picture's colours, for a panel.
pub const fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A colour thinned down to be the ground of a card.
pub fn tint(colour: Color32) -> Color32 {
    PANEL.lerp_to_gamma(colour, 0.16)
}

/// Inter at its usual weight.
pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

/// Inter, semibold.
pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Phosphor. It has a family of its own, because Inter has other glyphs at the same code points.
pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// Sets the fonts and the style. The fonts can be used from the next frame on.
pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        // The zoom is one of our settings.
        options.zoom_with_keyboard = false;
        // egui times a click by frames, and one frame of a software renderer can outlast its usual limit.
        options.input_options.max_click_duration = 10.0;
    });
    context.set_fonts(fonts());
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Heading, bold(TITLE)),
            (TextStyle::Body, regular(BODY)),
            (TextStyle::Button, regular(BODY)),
            (TextStyle::Small, regular(SMALL)),
            (TextStyle::Monospace, FontId::monospace(SMALL)),
        ]);
        set_spacing(&mut style.spacing);
        set_visuals(&mut style.visuals);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        // Each step of an animation is a frame, and a frame can be slow.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
    });
}

fn fonts() -> egui::FontDefinitions {
    let inter = |weight: f32| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let mut fonts = egui::FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, data, family) in [
        ("inter", inter(400.0), FontFamily::Proportional),
        ("inter bold", inter(620.0), bold(BODY).family),
        ("phosphor", egui_phosphor::Variant::Regular.font_data(), icon_font(ICON).family),
    ] {
        fonts.font_data.insert(name.to_owned(), data.into());
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

fn set_spacing(spacing: &mut egui::Spacing) {
    spacing.item_spacing = vec2(GAP, GAP);
    spacing.button_padding = vec2(9.0, 4.0);
    spacing.interact_size = vec2(32.0, 22.0);
    spacing.menu_margin = Margin::same(6);
    spacing.tooltip_width = 320.0;
    spacing.slider_rail_height = 4.0;
    spacing.scroll = egui::style::ScrollStyle { bar_width: 7.0, dormant_handle_opacity: 0.25, ..Default::default() };
}

fn set_visuals(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.window_corner_radius = LARGE_RADIUS.into();
    visuals.menu_corner_radius = LARGE_RADIUS.into();
    visuals.popup_shadow = Shadow { offset: [0, 6], blur: 18, spread: 0, color: Color32::from_black_alpha(110) };
    visuals.extreme_bg_color = WELL;
    visuals.faint_bg_color = PANEL.lerp_to_gamma(RAISED, 0.35);
    visuals.hyperlink_color = LINK;
    visuals.weak_text_color = Some(WEAK);
    visuals.error_fg_color = DANGER;
    visuals.warn_fg_color = CAUTION;
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, TEXT);
    visuals.slider_trailing_fill = true;
    // Blinking would keep the window from ever resting.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (look, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, RAISED, TEXT),
        (&mut widgets.hovered, HOVERED, Color32::WHITE),
        (&mut widgets.active, SELECTED, Color32::WHITE),
        (&mut widgets.open, HOVERED, TEXT),
    ] {
        look.bg_fill = fill;
        look.weak_bg_fill = fill;
        look.bg_stroke = Stroke::NONE;
        look.fg_stroke = Stroke::new(1.2, text);
        // With more, a tick box would pass for a radio button.
        look.corner_radius = CornerRadius::from(RADIUS - 2.0);
        look.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    // A check box and a slider's handle have this fill, and must show against a card too.
    widgets.inactive.bg_fill = SELECTED;
}
