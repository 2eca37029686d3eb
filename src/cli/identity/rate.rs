//! A count, with how far it can be trusted.

use std::fmt;

use serde::Serialize;

/// The normal quantile for 95% confidence.
const Z: f64 = 1.96;

/// A count out of a total, with its confidence interval.
#[derive(Serialize)]
pub struct Rate {
    pub count: usize,
    pub of: usize,
    /// Wilson's score interval, which unlike the usual one is sound at a count of zero.
    interval: [f64; 2],
}

impl Rate {
    /// The rate of `count` in `of`.
    pub fn new(count: usize, of: usize) -> Self {
        let hits = count as f64;
        let n = of as f64;
        let centre = (hits + Z * Z / 2.0) / (n + Z * Z);
        let reach = Z * (hits * (n - hits) / n.max(1.0) + Z * Z / 4.0).sqrt() / (n + Z * Z);
        Self { count, of, interval: [centre - reach, centre + reach].map(|it| it.clamp(0.0, 1.0)) }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.interval.map(|it| it * 100.0);
        write!(f, "{}/{} ({low:.0}-{high:.0}%)", self.count, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(Rate::new(0, 10).to_string(), "0/10 (0-28%)");
        assert_eq!(Rate::new(50, 100).to_string(), "50/100 (40-60%)");
        assert_eq!(Rate::new(10, 10).to_string(), "10/10 (72-100%)");
        assert_eq!(Rate::new(0, 0).to_string(), "0/0 (0-100%)");
    }
}
