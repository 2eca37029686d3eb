//! What the real Discord sends and demands.
