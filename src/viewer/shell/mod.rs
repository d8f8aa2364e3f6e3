//! What frames the features: the layout, the bars, dialogs and notices.

pub mod dialogs;
pub mod help;
pub mod layout;
pub mod notices;
pub mod open_dialogs;
pub mod small_dialogs;
pub mod status_bar;
pub mod words;
