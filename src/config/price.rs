//! What a model's tokens cost.

use serde::{Deserialize, Deserializer, de};

/// For a million tokens, in whatever unit the operator likes.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    input: Amount,
    /// Left out, the same as `input`.
    cached: Option<Amount>,
    output: Amount,
}

impl Price {
    /// The cost of `input` tokens, of which `cached` came from the cache, and of `output` tokens.
    pub fn of(self, input: u64, cached: u64, output: u64) -> f64 {
        let cached = cached.min(input);
        let parts = [
            (input - cached, self.input),
            (cached, self.cached.unwrap_or(self.input)),
            (output, self.output),
        ];
        parts.iter().map(|(tokens, price)| *tokens as f64 * price.0).sum::<f64>() / 1e6
    }
}

/// A sum of money, which is never negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount(f64);

impl Amount {
    /// As a limit, which zero turns off.
    pub fn limit(self) -> Option<f64> {
        (self.0 > 0.0).then_some(self.0)
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(from).ok().filter(|it| it.is_finite() && *it >= 0.0);
        number.map(Self).ok_or_else(|| {
            de::Error::custom(
                "write a number of 0 or more, such as 2.5, without quotes or a currency",
            )
        })
    }
}
