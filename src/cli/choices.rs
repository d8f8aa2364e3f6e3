//! Lets the command line read the choices of the layers below, which know nothing of it.

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::VariantArray;

use crate::base::choice::Choice;
use crate::base::table::TableFormat;
use crate::tools::export::request::ExportFormat;
use crate::view::saved::Typeface;
use crate::view::{CollisionColours, Culled, Detail, Filter, GridView, Labels, Layer, Shading, Switch};

fn possible_value(choice: impl Choice) -> PossibleValue {
    let value = PossibleValue::new(choice.name());
    match choice.help() {
        Some(help) => value.help(help.trim().trim_end_matches('.')),
        None => value,
    }
}

macro_rules! as_flag_values {
    ($($choice:ty),*) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(possible_value(*self))
            }
        }
    )*};
}

as_flag_values!(CollisionColours, Culled, Detail, Filter, GridView, Labels, Layer, Shading, Switch, Typeface);
as_flag_values!(
    crate::Game,
    crate::OutsideRule,
    crate::disc::ClassKind,
    crate::level::Bangles,
    crate::level::flaws::FlawKind,
    crate::tools::picture::flags::Fit
);
#[cfg(feature = "viewer")]
as_flag_values!(crate::gpu::Backend);

/// A format also goes by its extensions, which is how the name of an output chooses one.
impl ValueEnum for TableFormat {
    fn value_variants<'a>() -> &'a [Self] {
        Self::VARIANTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let value = possible_value(*self).alias(self.extension());
        Some(if *self == Self::Html { value.alias("htm") } else { value })
    }
}

impl ValueEnum for ExportFormat {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<ExportFormat>> = LazyLock::new(ExportFormat::all);
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Glb => PossibleValue::new("glb").help("A scene, in binary glTF"),
            Self::Instances(format @ TableFormat::Json) => {
                format.to_possible_value()?.help("Instances, with every field of their records")
            }
            Self::Instances(format) => format.to_possible_value()?.help("Instances, as a table"),
            Self::Textures => PossibleValue::new("textures").help("A folder with every texture as PNG"),
            Self::Lumps => PossibleValue::new("lumps").help("A folder with every lump, decompressed"),
        })
    }
}
