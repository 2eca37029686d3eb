//! A name's consonants, by which it is known again in another script.

use unicode_normalization::UnicodeNormalization;

/// The letters of each class of consonant. Whatever scripts disagree on is left out: vowels, `h`,
/// `v`, `w` and `y`.
const CLASSES: [(char, &str); 7] = [
    ('P', "bpfбпфبپفपफबभᄇᄈᄑᆸ"),
    ('T', "dtđдтتثدذضطटठडढतथदधᄃᄄᄐ"),
    ('K', "cgkqxгкغقكکگकखगघᄀᄁᄏᆨ"),
    ('S', "jszжзсцчшщجزسشصظचछजझशषसᄉᄊᄌᄍᄎ"),
    ('L', "lrлрرلरलृᄅᆯ"),
    ('M', "mмمमᄆᆷ"),
    ('N', "nнنणनंᄂᆫᆼ"),
];
/// So many consonants are seldom shared by chance.
const DISTINCT: usize = 3;

/// How one word sounds, roughly.
#[derive(Debug)]
pub(super) struct Sound {
    consonants: String,
    /// The Unicode block of its first letter, which is 0 for all Latin ones.
    script: u32,
}

impl Sound {
    /// Of `word` as it was written.
    pub fn of(word: &str) -> Self {
        let letters: String = word.nfkd().flat_map(char::to_lowercase).collect();
        let first = letters.chars().find(|c| c.is_alphabetic()).map_or(0, u32::from);
        let spelled = [("дж", "j"), ("ch", "s"), ("ce", "se"), ("ci", "si"), ("x", "ks")]
            .iter()
            .fold(letters, |text, (from, to)| text.replace(from, to));
        let class = |c| CLASSES.iter().find(|(_, letters)| letters.contains(c)).map(|it| it.0);
        let mut classes: Vec<_> = spelled.chars().map(class).collect();
        classes.dedup();
        let script = if first < 0x370 { 0 } else { first >> 8 };
        Self { consonants: classes.into_iter().flatten().collect(), script }
    }

    /// Whether it has consonants enough to tell it from an ordinary word.
    pub fn is_distinct(&self) -> bool {
        self.consonants.len() >= DISTINCT
    }

    /// Whether this is `name` in another script.
    pub fn transliterates(&self, name: &Self) -> bool {
        self.script != name.script
            && name.consonants.len() > 1
            && self.consonants == name.consonants
    }

    /// Whether this may be `name` in another script or case. It errs towards yes.
    pub fn may_be(&self, name: &Self) -> bool {
        if (self.script == 0 && name.script == 0) || name.consonants.is_empty() {
            return false;
        }
        let whole = name.consonants.as_str();
        // Korean drops a final r, and a j may be read as a y.
        let clipped = [whole.strip_suffix('L'), whole.strip_prefix('S')];
        let mut forms =
            clipped.into_iter().flatten().filter(|it| it.len() >= DISTINCT).chain([whole]);
        // Russian adds -om, and Arabic bi-.
        let heard = self.consonants.as_str();
        let stems = [Some(heard), heard.strip_suffix('M'), heard.strip_prefix('P')];
        forms.any(|form| stems.contains(&Some(form)))
    }
}
