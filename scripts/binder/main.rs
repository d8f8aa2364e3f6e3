//! `racview-binder MODULE FOLDER` writes the module as a page loads it, and the script that does so.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else { bail!("usage: racview-binder MODULE FOLDER") };
    let mut binder = wasm_bindgen_cli_support::Bindgen::new();
    binder.input_path(module).out_name("racview").web(true)?.typescript(true).remove_name_section(true);
    binder.generate(folder)
}
