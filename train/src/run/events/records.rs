//! The bytes of an event file.
//!
//! tensorboard-rs has no reader, and its writer appends from a thread that panics on a full disk, so this uses its parts.

use protobuf::Message;
use tensorboard_proto::event::Event;
use tensorboard_rs::masked_crc32c::masked_crc32c;
use tensorboard_rs::record_writer::RecordWriter;

pub fn encode(event: &Event) -> Vec<u8> {
    let data = event.write_to_bytes().expect("an event has no required field");
    let mut bytes = Vec::new();
    RecordWriter::new(&mut bytes).write(&data).expect("memory takes any write");
    bytes
}

/// Each event in turn, and `None` for each byte that is part of no sound record.
pub fn decode(mut bytes: &[u8]) -> impl Iterator<Item = Option<Event>> {
    std::iter::from_fn(move || {
        let after_one_byte = bytes.get(1..)?;
        let (event, rest) = first_event(bytes).unzip();
        bytes = rest.unwrap_or(after_one_byte);
        Some(event)
    })
}

/// A record is its length and then its data, each with a checksum after it.
fn first_event(bytes: &[u8]) -> Option<(Event, &[u8])> {
    let (length, rest) = checked(bytes, size_of::<u64>())?;
    let length = u64::from_le_bytes(length.try_into().ok()?);
    let (data, rest) = checked(rest, length.try_into().ok()?)?;
    Some((Event::parse_from_bytes(data).ok()?, rest))
}

/// The first `length` bytes if their checksum is right, and what follows that.
fn checked(bytes: &[u8], length: usize) -> Option<(&[u8], &[u8])> {
    let (data, rest) = bytes.split_at_checked(length)?;
    let (checksum, rest) = rest.split_first_chunk()?;
    (u32::from_le_bytes(*checksum) == masked_crc32c(data)).then_some((data, rest))
}
