//! What a file of layouts gave.

use super::Layouts;
use crate::tools::names::ClassNames;

#[derive(Default)]
pub struct Imported {
    pub layouts: Layouts,
    pub names: ClassNames,
    pub warnings: Vec<String>,
}
