//! What the page's scripts offer. They put it in the global `host` before the module starts.

use anyhow::anyhow;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// The paths of all files that the user has given to the page.
    #[wasm_bindgen(js_name = filePaths)]
    pub fn file_paths() -> Vec<String>;
    #[wasm_bindgen(js_name = fileSize)]
    pub fn file_size(path: &str) -> Option<f64>;
    /// A number that is new each time that a file is given.
    #[wasm_bindgen(js_name = fileSerial)]
    pub fn file_serial(path: &str) -> Option<u32>;
    /// The page can read only small files, and the start of large ones. A worker can read all.
    #[wasm_bindgen(catch)]
    pub fn read(path: &str, offset: f64, length: u32) -> Result<Uint8Array, JsValue>;
    /// Gives the path of the chosen file, or nothing.
    #[wasm_bindgen(js_name = chooseFiles)]
    pub async fn choose_files(is_source: bool) -> JsValue;
    pub fn download(name: &str, bytes: &[u8]);

    #[wasm_bindgen(catch, js_name = storedKeys)]
    pub fn stored_keys() -> Result<Vec<String>, JsValue>;
    #[wasm_bindgen(catch, js_name = storedText)]
    pub fn stored_text(key: &str) -> Result<Option<String>, JsValue>;
    /// With no text the key goes.
    #[wasm_bindgen(catch)]
    pub fn store(key: &str, text: Option<&str>) -> Result<(), JsValue>;

    /// Gives an errand to a worker. `on_progress` hears often how far it is, and ends it by returning true.
    #[wasm_bindgen(catch, js_name = sendErrand)]
    pub async fn send_errand(
        kind: &str,
        errand: Uint8Array,
        on_progress: &Closure<dyn Fn(String, f32) -> bool>,
    ) -> Result<JsValue, JsValue>;
    /// In a worker, tells the page how far its errand is.
    #[wasm_bindgen(js_name = reportProgress)]
    pub fn report_progress(activity: &str, fraction: f32);
    /// Lets the browser draw, and hear input.
    pub async fn pause();
    /// Waits until [`ring`] is called, but no longer than this.
    #[wasm_bindgen(js_name = waitForRing)]
    pub async fn wait_for_ring(milliseconds: f64);
    pub fn ring();

    /// `wake` is called when files have been dropped, or the address has changed.
    #[wasm_bindgen(js_name = onNews)]
    pub fn on_news(wake: JsValue);
    #[wasm_bindgen(js_name = takeDroppedPath)]
    pub fn take_dropped_path() -> Option<String>;
    #[wasm_bindgen(js_name = takeLink)]
    pub fn take_link() -> Option<String>;
    #[wasm_bindgen(js_name = showLink)]
    pub fn show_link(link: &str);
    /// For the tab, the loading screen and a screen reader.
    #[wasm_bindgen(js_name = showState)]
    pub fn show_state(title: &str, summary: &str, notices: &str, is_busy: bool);
    #[wasm_bindgen(js_name = showFocus)]
    pub fn show_focus(control: &str);
    #[wasm_bindgen(js_name = hasTouchscreen)]
    pub fn has_touchscreen() -> bool;
    #[wasm_bindgen(js_name = graphicsName)]
    pub fn graphics_name() -> String;
    #[wasm_bindgen(js_name = hasSoftwareGraphics)]
    pub fn has_software_graphics() -> bool;
    /// Ends the page, or a worker's errand, with a message.
    pub fn fail(message: &str);
}

/// What a script threw.
pub fn error(thrown: JsValue) -> anyhow::Error {
    match thrown.dyn_into::<js_sys::Error>() {
        Ok(error) => anyhow!(String::from(error.message())),
        Err(other) => anyhow!("{other:?}"),
    }
}
