//! Adapters. They translate and deliver, and decide nothing.
