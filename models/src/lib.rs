//! Tavola's networks: fast inference, model files, and training on burn.
