//! Vectors of the plane, in operations that IEEE 754 rounds the same way on every machine.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const ZERO: Vector = Vector::new(0.0, 0.0);

    pub const fn new(x: f64, y: f64) -> Vector {
        Vector { x, y }
    }

    /// The unit vector at this angle. The platform's own sine and cosine differ between machines; `libm`'s do not.
    pub fn at_degrees(degrees: f64) -> Vector {
        let (y, x) = libm::sincos(degrees * (std::f64::consts::PI / 180.0));
        Vector { x, y }
    }

    /// Its angle, from 0 to 360.
    pub fn degrees(self) -> f64 {
        let degrees = libm::atan2(self.y, self.x) * (180.0 / std::f64::consts::PI);
        if degrees < 0.0 { degrees + 360.0 } else { degrees }
    }

    pub fn dot(self, other: Vector) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Vector) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn squared(self) -> f64 {
        self.dot(self)
    }

    pub fn length(self) -> f64 {
        self.squared().sqrt()
    }

    /// Its direction and its length. The zero vector points north.
    pub fn split(self) -> (Vector, f64) {
        let length = self.length();
        (if length > 0.0 { self * (1.0 / length) } else { Vector::new(0.0, 1.0) }, length)
    }

    /// Turned anticlockwise, exactly.
    pub fn quarter_turns(self, turns: u8) -> Vector {
        match turns % 4 {
            0 => self,
            1 => Vector::new(-self.y, self.x),
            2 => Vector::new(-self.x, -self.y),
            _ => Vector::new(self.y, -self.x),
        }
    }

    /// Its distance from the upright rectangle that reaches this far from the origin.
    pub fn beyond(self, half_width: f64, half_height: f64) -> f64 {
        Vector::new((self.x.abs() - half_width).max(0.0), (self.y.abs() - half_height).max(0.0)).length()
    }
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Vector;

    fn sub(self, other: Vector) -> Vector {
        Vector::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Vector;

    fn mul(self, factor: f64) -> Vector {
        Vector::new(self.x * factor, self.y * factor)
    }
}
