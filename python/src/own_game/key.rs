//! What tells one Python state from another. Python's own `hash` will not do: a solver trusts that keys never collide,
//! and `hash(-1) == hash(-2)`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};
use twox_hash::XxHash64;

/// A value that is nested deeper than this probably holds itself.
const DEEPEST: usize = 32;

/// The same in every process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub [u64; 2]);

impl Key {
    /// Also tells whether any part of the value could be changed in place.
    pub fn of(value: &Bound<'_, PyAny>) -> PyResult<(Key, bool)> {
        let mut text = Text { bytes: Vec::with_capacity(256), is_mutable: false };
        text.add(value, 0)?;
        Ok((Key([0, 1].map(|seed| XxHash64::oneshot(seed, &text.bytes))), text.is_mutable))
    }
}

/// A value as bytes, from which it could be read back. A byte below 128 is a small number, and any other names a type.
struct Text {
    bytes: Vec<u8>,
    is_mutable: bool,
}

#[repr(u8)]
enum Tag {
    None = 128,
    Int,
    LongInt,
    Float,
    Str,
    Bytes,
    Sequence,
    Set,
    End,
}

impl Text {
    fn add(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        if value.is_exact_instance_of::<PyInt>() || value.is_instance_of::<PyInt>() {
            match value.extract::<i64>() {
                Ok(small @ -16..112) => self.bytes.push((small + 16) as u8),
                Ok(number) => self.tagged(Tag::Int, &number.to_le_bytes()),
                Err(_) => {
                    self.tagged(Tag::LongInt, value.call_method1("__format__", ("x",))?.extract::<&str>()?.as_bytes())
                }
            }
        } else if value.is_none() {
            self.bytes.push(Tag::None as u8);
        } else if depth > DEEPEST {
            return Err(PyTypeError::new_err(
                "a state is nested too deeply, or holds itself; give the game a `key` method",
            ));
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            self.bytes.push(Tag::Sequence as u8);
            tuple.iter_borrowed().try_for_each(|item| self.add(&item, depth + 1))?;
            self.bytes.push(Tag::End as u8);
        } else if let Ok(text) = value.cast::<PyString>() {
            self.tagged(Tag::Str, text.to_str()?.as_bytes());
        } else if let Ok(bytes) = value.cast::<PyBytes>() {
            self.tagged(Tag::Bytes, bytes.as_bytes());
        } else if let Ok(number) = value.cast::<PyFloat>() {
            self.tagged(Tag::Float, &(number.value() + 0.0).to_le_bytes());
        } else if value.is_instance_of::<PyFrozenSet>() {
            self.add_set(value, depth)?;
        } else {
            self.is_mutable = true;
            self.add_mutable(value, depth)?;
        }
        Ok(())
    }

    fn add_mutable(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        if let Ok(list) = value.cast::<PyList>() {
            self.add(&list.to_tuple(), depth + 1)
        } else if let Ok(dictionary) = value.cast::<PyDict>() {
            self.add_set(&dictionary.items(), depth)
        } else if value.is_instance_of::<PySet>() {
            self.add_set(value, depth)
        } else {
            self.add(&value.py().import("tavola._rules")?.call_method1("plain", (value,))?, depth + 1)
        }
    }

    fn add_set(&mut self, set: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        let mut members = Vec::new();
        for member in set.try_iter()? {
            let start = self.bytes.len();
            self.add(&member?, depth + 1)?;
            members.push(self.bytes.split_off(start));
        }
        members.sort_unstable();
        self.tagged(Tag::Set, &members.concat());
        Ok(())
    }

    fn tagged(&mut self, tag: Tag, bytes: &[u8]) {
        self.bytes.push(tag as u8);
        self.bytes.extend((bytes.len() as u32).to_le_bytes());
        self.bytes.extend(bytes);
    }
}
