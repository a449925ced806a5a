//! A mod, kept in the module's memory so that many inputs can share it.

use crate::TypeError;
use bytewright::{Archive, Input};
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// What surrounds a SoulFu script.
#[wasm_bindgen]
pub struct Mod(pub(crate) Rc<bytewright::Mod>);

#[wasm_bindgen]
impl Mod {
    /// `contents` holds the files one after another, and `sizes` says how long each is.
    #[wasm_bindgen(constructor)]
    pub fn new(names: Vec<String>, sizes: &[usize], mut contents: &[u8]) -> Self {
        let files = names.iter().zip(sizes);
        let files =
            files.map_while(|(name, &size)| Some((name.as_str(), contents.split_off(..size)?)));
        Self(Rc::new(bytewright::Mod::new(files)))
    }

    /// The mod that an archive holds.
    #[wasm_bindgen(js_name = ofArchive)]
    pub fn of_archive(bytes: &[u8]) -> Result<Mod, TypeError> {
        let archive = Archive::read(Input::new("", bytes)).output;
        let archive = archive.ok_or_else(|| TypeError::new("not a SoulFu archive"))?;
        Ok(Self(Rc::new(archive.to_mod())))
    }
}
