//! The page's files, embedded in the binary.

use hyper::body::Bytes;

use crate::routes::Answer;

macro_rules! embed {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "api.js",
    "board/aim.js",
    "board/board.js",
    "board/geometry.js",
    "board/keys.js",
    "board/layout.js",
    "board/marks.js",
    "board/motion.js",
    "board/picker.js",
    "board/picture.js",
    "board/pieces.js",
    "board/pointer.js",
    "board/surface.js",
    "dom.js",
    "gallery.js",
    "icon.svg",
    "index.html",
    "main.js",
    "play/analysis.js",
    "play/game.js",
    "play/moves.js",
    "play/page.js",
    "play/review.js",
    "play/series.js",
    "play/status.js",
    "play/tools.js",
    "play/wording.js",
    "records.js",
    "runs/curve.js",
    "runs/page.js",
    "seating.js",
    "setup.js",
    "storage.js",
    "style/base.css",
    "style/board.css",
    "style/lists.css",
    "style/play.css",
    "types.js",
];

pub fn find(path: &str) -> Option<Answer> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Answer { media_type, body: Bytes::from_static(text.as_bytes()) })
}
