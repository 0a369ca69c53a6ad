//! An observation in any nesting of sequences and arrays, as its features that are not zero.

use numpy::{PyArrayDyn, PyArrayMethods, PyUntypedArray};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple};
use tavola_env::Feature;

/// Planes, ranks and files, with room to spare.
const DEEPEST: usize = 8;

#[derive(Default)]
pub struct Numbers {
    pub count: usize,
    pub active: Vec<Feature>,
    /// Whether there was something that is neither a number nor a collection.
    pub has_other: bool,
}

impl Numbers {
    pub fn of(value: &Bound<'_, PyAny>) -> PyResult<Numbers> {
        let mut numbers = Numbers { active: Vec::with_capacity(64), ..Numbers::default() };
        numbers.add(value, 0)?;
        Ok(numbers)
    }

    #[inline]
    fn add(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        if let Ok(flag) = value.cast_exact::<PyBool>() {
            self.push(flag.is_true().into());
        } else if value.is_exact_instance_of::<PyInt>() || value.is_exact_instance_of::<PyFloat>() {
            self.push(value.extract()?);
        } else {
            self.add_any(value, depth + 1)?;
        }
        Ok(())
    }

    fn add_any(&mut self, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<()> {
        if depth > DEEPEST || value.is_instance_of::<PyString>() {
            self.has_other = true;
        } else if let Ok(list) = value.cast::<PyList>() {
            list.iter().try_for_each(|item| self.add(&item, depth))?;
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            tuple.iter_borrowed().try_for_each(|item| self.add(&item, depth))?;
        } else if let Ok(array) = value.cast::<PyArrayDyn<f32>>() {
            array.try_readonly()?.as_array().iter().for_each(|&number| self.push(number));
        } else if value.is_instance_of::<PyUntypedArray>() {
            let py = value.py();
            self.add_any(&value.call_method1(intern!(py, "astype"), (numpy::dtype::<f32>(py),))?, depth + 1)?;
        } else if let Ok(mut items) = value.try_iter() {
            items.try_for_each(|item| self.add(&item?, depth))?;
        } else {
            match value.extract() {
                Ok(number) => self.push(number),
                Err(_) => self.has_other = true,
            }
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, value: f32) {
        if value != 0.0 {
            self.active.push(Feature { index: self.count as u32, value });
        }
        self.count += 1;
    }
}
