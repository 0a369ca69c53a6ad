//! The bytes of an event file: TFRecords, each of which holds one event.

use prost::Message;

use super::proto::Event;

/// A record is its length and then its data, each with a checksum after it.
pub fn encode(event: &Event) -> Vec<u8> {
    let data = event.encode_to_vec();
    let length = (data.len() as u64).to_le_bytes();
    [&length[..], &checksum(&length), &data, &checksum(&data)].concat()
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

fn first_event(bytes: &[u8]) -> Option<(Event, &[u8])> {
    let (length, rest) = checked(bytes, size_of::<u64>())?;
    let length = u64::from_le_bytes(length.try_into().ok()?);
    let (data, rest) = checked(rest, length.try_into().ok()?)?;
    Some((Event::decode(data).ok()?, rest))
}

/// The first `length` bytes if their checksum is right, and what follows that.
fn checked(bytes: &[u8], length: usize) -> Option<(&[u8], &[u8])> {
    let (data, rest) = bytes.split_at_checked(length)?;
    let (stored, rest) = rest.split_first_chunk()?;
    (*stored == checksum(data)).then_some((data, rest))
}

/// TensorFlow's masked CRC-32C.
fn checksum(data: &[u8]) -> [u8; 4] {
    crc32c::crc32c(data).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_released_file_is_written_again_byte_for_byte() {
        let file = include_bytes!("../../../../tests/formats/0.1.0/run/events/events.out.tfevents.000001");
        assert_eq!(decode(file).flat_map(|event| encode(&event.unwrap())).collect::<Vec<_>>(), file);
    }
}
