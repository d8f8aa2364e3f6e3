//! What racview can do, each written once. The command line and the window both fill in a request and call these.

pub mod edit;
