//! What real model servers demand, and what their faults mean.
