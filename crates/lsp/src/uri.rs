//! URIs and paths. A document that is no file, such as an untitled one, has its URI as a relative
//! path, which no file's path can equal.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;
use std::path::{Path, PathBuf};

const ESCAPED_IN_PATH: &AsciiSet = &(NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~'));

const NEVER_IN_URI: &AsciiSet = &(CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\'))
    .union(
        AsciiSet::EMPTY
            .add(b'[')
            .add(b']')
            .add(b'^')
            .add(b'`')
            .add(b'{')
            .add(b'|')
            .add(b'}'),
    );

pub(crate) fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file:") else {
        return uri.as_str().into();
    };
    let local = ["//localhost/", "///"]
        .iter()
        .find_map(|host| rest.strip_prefix(host));
    let path = local.map_or(rest.to_owned(), |path| format!("/{path}"));
    bytewright_project::resolved(&native(percent_decode_str(&path).collect()))
}

/// The URI of a file.
pub(crate) fn of_path(path: &Path) -> Option<Uri> {
    let path = portable(path);
    let uri = match percent_encode(&path, ESCAPED_IN_PATH).to_string() {
        shared if shared.starts_with("//") => format!("file:{shared}"),
        local => format!("file://{local}"),
    };
    uri.parse().ok()
}

/// Escapes what some clients leave as it is in the URIs of a message, such as spaces and brackets.
pub(crate) fn escape_all(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(escape_all),
        Value::Object(fields) => {
            for (key, field) in fields {
                match (key.as_str(), field) {
                    ("uri" | "rootUri", Value::String(uri)) => {
                        *uri = percent_encode(uri.as_bytes(), NEVER_IN_URI).to_string();
                    }
                    (_, field) => escape_all(field),
                }
            }
        }
        _ => {}
    }
}

#[cfg(unix)]
fn native(path: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(path).into()
}

#[cfg(unix)]
fn portable(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().to_vec()
}

/// `/c:/a` is `C:\a`, and `//host/a` is `\\host\a`.
#[cfg(not(unix))]
fn native(path: Vec<u8>) -> PathBuf {
    let path = String::from_utf8_lossy(&path).replace('/', "\\");
    match path.as_bytes() {
        [b'\\', _, b':', ..] => (path[1..2].to_ascii_uppercase() + &path[2..]).into(),
        _ => path.into(),
    }
}

#[cfg(not(unix))]
fn portable(path: &Path) -> Vec<u8> {
    let path = path.to_string_lossy().replace('\\', "/");
    let slash = if path.starts_with('/') { "" } else { "/" };
    format!("{slash}{path}").into_bytes()
}
