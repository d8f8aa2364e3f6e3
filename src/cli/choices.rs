//! Lets the command line read the choices of the layers below, which know nothing of it.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::VariantArray;

use crate::base::choice::Choice;
use crate::view::{CollisionColours, Culled, Detail, Filter, GridView, Labels, Layer, Shading, Switch};

macro_rules! as_flag_values {
    ($($choice:ty),*) => {$(
        impl ValueEnum for $choice {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let value = PossibleValue::new(Choice::name(*self));
                Some(self.help().into_iter().fold(value, |value, help| value.help(help.trim().trim_end_matches('.'))))
            }
        }
    )*};
}

as_flag_values!(CollisionColours, Culled, Detail, Filter, GridView, Labels, Layer, Shading, Switch);
as_flag_values!(
    crate::Game,
    crate::OutsideRule,
    crate::disc::ClassKind,
    crate::level::Bangles,
    crate::level::flaws::FlawKind
);
#[cfg(feature = "viewer")]
as_flag_values!(crate::gpu::Backend);
