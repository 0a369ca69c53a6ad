//! Files that players may bring and that Tavola does not read. Each is refused by its name.

use super::wthor;
use crate::InputError;

const READ: &str = "Tavola reads PGN, GGF, WTHOR and board strings of Othello, SGF of Hex and Gomoku, HexWorld's links, \
                    Piskvork's games, and steps as text";

const SIGNATURES: [(&[u8], &str); 8] = [
    (b"PK\x03\x04", "a ZIP archive or an office document; unpack it, or save it as text"),
    (b"\x1f\x8b", "compressed with gzip; unpack it first"),
    (b"BZh9", "compressed with bzip2; unpack it first"),
    (b"7z\xbc\xaf", "a 7-Zip archive; unpack it first"),
    (b"%PDF", "a PDF; copy the steps out as text"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"\xffRenLib", "a RenLib library; export its games as SGF"),
    (b"PAR1", "Parquet, such as a run's replay; read it with pandas"),
];

pub fn refusal(what: impl std::fmt::Display) -> InputError {
    InputError::new(format!("this is {what}. {READ}"))
}

/// `head` is the first bytes of a file.
pub fn check_bytes(head: &[u8]) -> Result<(), InputError> {
    let is_utf_16 = head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff");
    match SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
        Some((_, what)) => Err(refusal(what)),
        None if head.contains(&0) && !is_utf_16 && !wthor::is_header(head) => {
            Err(refusal("a binary file, or UTF-16 without its byte order mark; save it as UTF-8"))
        }
        None => Ok(()),
    }
}

/// `line` is no record.
pub fn check_line(line: &str) -> Result<(), InputError> {
    let first = line.split_whitespace().next().unwrap_or_default().to_lowercase();
    Err(refusal(match first.as_str() {
        _ if first.starts_with('<') => "HTML or XML; save the game as text",
        _ if first.starts_with("http:") || first.starts_with("https:") => {
            "a link that holds no game; download the game"
        }
        _ if first.starts_with("dim:") || line.contains("[rules:") => {
            "OpenTafl's own notation; give its steps after the game's name"
        }
        _ if first.split('/').count() == 8 && first.contains('k') && !first.starts_with('@') => {
            "a position of chess, in FEN"
        }
        _ => return Ok(()),
    }))
}
