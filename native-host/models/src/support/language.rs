//! A text's language, told by the words that only hold its sentences together.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::ranker::words::{self, Word};

/// English is the first, and German the second.
const IDLE: [&str; 8] = [
    "a about after again also although an and any are as at be because been before being between both \
    but by can could did do does during each for from had has have he her here him his how however i if \
    in into is it its itself later may more most of on once one only or other our over s she should \
    since so some such than that the their them then there these they this those through to under until \
    up upon us was we were what when where whether which while who whom whose will with within would you your",
    "aber als am an auch auf aus bei bis da damit dann das dass dem den der des die dies diese diesem \
    diesen dieser dieses durch ein eine einem einen einer eines er es für haben hat ihr ihre im in ist kann \
    können lässt man mit nach noch oder sein sich sie sind so über um und unter vom von vor war wenn werden \
    wie wird wurde wurden zu zum zur",
    "à a au aux avec c ce ces cet cette comme d dans de des du elle elles en est et été être il ils l la le \
    les leur leurs lors mais on ont ou par peut peuvent pour qu que qui s sa se ses si son sont sous sur un \
    une vous votre y",
    "a al como con de del el ella en entre es esta están está este fue ha han la las lo los más o para pero \
    por puede que se ser si son su sus también un una y",
    "a al alla anche che come con da dal dei del della delle di e è gli ha hanno i il in la le lo nel nella \
    o per può questo si sono su un una",
    "a ao as com como da das de do dos e é em foi mais na nas no nos o os ou para pela pelo pode por que são \
    se seu sua um uma",
    "aan als bij dat de deze die dit door een en er heeft het in is kan met naar of om ook op te tot uit van \
    voor was werd worden wordt zijn",
    "а без был была были в для до за и из или к как на о он она от по при с также то у что это",
];

/// For each of those words, a bit for each language that has it.
static LANGUAGES: LazyLock<HashMap<Word, u8>> = LazyLock::new(|| {
    let mut all = HashMap::new();
    for (position, list) in IDLE.iter().enumerate() {
        words::of(list).into_iter().for_each(|word| *all.entry(word).or_default() |= 1 << position);
    }
    all
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Listed(usize),
    /// One that is written in another script: by the block of Unicode that holds its letters.
    Written(u32),
    /// A long text in Latin letters that has none of the lists' words.
    Unlisted,
}

impl Language {
    pub const ENGLISH: Self = Self::Listed(0);
    pub const GERMAN: Self = Self::Listed(1);

    /// None if the text is too short to tell. Of languages that fit equally, `likely` wins.
    pub fn of(text: &str, likely: Option<Self>) -> Option<Self> {
        let words = words::of(text);
        let script = |word: &Word| match word.as_str().chars().next().map_or(0, u32::from) {
            0..0x370 | 0x400..0x530 => None,
            0x3040..0xa000 => Some(0x3040),
            0x1100..0x1200 => Some(0x1100),
            letter => Some(letter & !0x7f),
        };
        let foreign: Vec<_> = words.iter().filter_map(script).collect();
        if let Some(script) =
            foreign.get(foreign.len() / 2).filter(|_| 3 * foreign.len() > words.len())
        {
            return Some(Self::Written(*script));
        }
        let hits = |language: Self| words.iter().filter(|word| language.is_idle(word)).count();
        let all = likely.into_iter().chain((0..IDLE.len()).map(Self::Listed));
        let (best, most) =
            all.map(|it| (it, hits(it))).reduce(|a, b| if b.1 > a.1 { b } else { a })?;
        let is_prose = words.len() > 60 && text.matches(". ").count() > 3;
        match most {
            _ if is_prose && 14 * most < words.len() => Some(Self::Unlisted),
            0 => None,
            // A name like "de Gaulle" is in no language.
            _ if best != Self::ENGLISH && likely.is_some_and(|likely| most <= hits(likely) + 1) => {
                likely.filter(|likely| hits(*likely) > 0)
            }
            _ => Some(best),
        }
    }

    pub fn is_idle(self, word: &Word) -> bool {
        match self {
            Self::Listed(position) => {
                LANGUAGES.get(word).is_some_and(|bits| bits >> position & 1 == 1)
            }
            // Japanese endings and particles.
            Self::Written(_) => word
                .as_str()
                .starts_with(|c| matches!(c, '\u{3040}'..='\u{309f}' | '的' | '了' | '是')),
            Self::Unlisted => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_tells_its_language_and_a_label_does_not() {
        let of = |text| Language::of(text, Some(Language::ENGLISH));
        assert_eq!(of("Die Fähre legt um zwölf ab."), Some(Language::GERMAN));
        assert_eq!(of("Le bac part de la jetée."), Some(Language::Listed(2)));
        assert_eq!(of("Charles de Gaulle died in 1970."), Some(Language::ENGLISH));
        assert_eq!(of("東京は首都です。"), of("北京是首都。"));
        assert_eq!(of("Port: Brest; Depth: 12 m"), None);
    }
}
