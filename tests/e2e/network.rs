//! Proxies and the system's roots.
