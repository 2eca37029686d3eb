//! Finds the few items that a server refuses, in few trials.

use std::ops::Range;

/// Whether a server took some of the items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trial {
    Passed,
    Failed,
}

/// The search gives up after this many trials, since each is a request that may be paid for.
const MOST_TRIALS: usize = 64;

/// The items that fail alone, the last first, given that `items` fail together.
pub async fn culprits<E, Tried: Future<Output = Result<Trial, E>>>(
    items: Range<usize>,
    mut try_some: impl FnMut(Range<usize>) -> Tried,
) -> Result<Vec<usize>, E> {
    let mut found = Vec::new();
    let mut waiting = if items.len() > 1 { halves(items).to_vec() } else { vec![items] };
    for _ in 0..MOST_TRIALS {
        let Some(some) = waiting.pop().filter(|some| !some.is_empty()) else { break };
        match try_some(some.clone()).await? {
            Trial::Passed => {}
            Trial::Failed if some.len() == 1 => found.push(some.start),
            Trial::Failed => waiting.extend(halves(some)),
        }
    }
    Ok(found)
}

fn halves(Range { start, end }: Range<usize>) -> [Range<usize>; 2] {
    let middle = start.midpoint(end);
    [start..middle, middle..end]
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    /// The culprits that are found, and the number of trials.
    fn search(count: usize, fails: impl Fn(&Range<usize>) -> bool) -> (Vec<usize>, usize) {
        let mut trials = 0;
        let found = culprits(0..count, |some| {
            trials += 1;
            std::future::ready(Ok::<_, ()>(if fails(&some) {
                Trial::Failed
            } else {
                Trial::Passed
            }))
        });
        (found.now_or_never().unwrap().unwrap(), trials)
    }

    #[test]
    fn each_item_that_fails_alone_is_found() {
        assert_eq!(search(128, |some| some.contains(&77)), (vec![77], 14));
        assert_eq!(search(9, |some| some.contains(&0) || some.contains(&8)).0, [8, 0]);
        assert_eq!(search(1, |_| true).0, [0]);
        assert_eq!(search(0, |_| true), (vec![], 0));
    }

    #[test]
    fn items_that_fail_only_together_are_not_blamed() {
        assert_eq!(search(8, |some| some.len() > 2).0, [0; 0]);
    }

    #[test]
    fn the_trials_are_bounded() {
        assert_eq!(search(10_000, |_| true).1, MOST_TRIALS);
    }
}
