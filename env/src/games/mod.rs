//! The built-in games: a file each, in folders by family.

mod blocking;
mod capture;
mod custodian;
mod dexterity;
mod dice;
mod place_then_move;
mod placement;
mod races;
#[cfg(test)]
mod study;

pub const FAMILIES: &[&[&crate::Entry]] = &[
    placement::ENTRIES,
    place_then_move::ENTRIES,
    capture::ENTRIES,
    custodian::ENTRIES,
    blocking::ENTRIES,
    races::ENTRIES,
    dice::ENTRIES,
    dexterity::ENTRIES,
];
