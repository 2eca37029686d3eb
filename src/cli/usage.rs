//! `doorkeep usage`.

use clap::{Args, value_parser};

use super::Failure;
use super::arguments::Listing;
use crate::store::Grouping;

/// The arguments of `doorkeep usage`.
#[derive(Args)]
pub struct Options {
    /// What to add up by
    #[arg(long, value_enum, default_value = "model")]
    by: Grouping,
    /// How many days back, by UTC and counting today
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    days: u32,
    #[command(flatten)]
    listing: Listing,
}

/// Prints the tokens and the cost, largest first.
pub fn run(Options { by, days, listing }: &Options) -> Result<(), Failure> {
    let (_, store) = listing.file.inspect()?;
    let shares = store.read(|db| db.costs().shares(*by, *days, None))?;
    listing.format.list(&shares, [&by.as_str().to_uppercase(), "TOKENS", "COST"], |it| {
        let id = if it.id.is_empty() { "(none)" } else { &it.id };
        [
            id.to_owned(),
            it.tokens.to_string(),
            it.cost.map(|cost| format!("{cost:.4}")).unwrap_or_default(),
        ]
    });
    Ok(())
}
