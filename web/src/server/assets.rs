//! The page's files, as they are served.

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use crate::PAGE;

/// The file at a URL's path. Files of other types, such as `types.d.ts`, are not served.
pub fn find(path: &str) -> Option<impl IntoResponse + use<>> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some(([(CONTENT_TYPE, media_type)], PAGE.get_file(name)?.contents()))
}
