//! Tavola's self-play, replay store, learner and run folder.
