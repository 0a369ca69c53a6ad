//! Tavola's agents, matches and ratings.
