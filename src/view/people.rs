//! Forecasters as a page names them.
//!
//! A ledger tells people from agents by a prefix. A page calls a person by their name alone.

use super::{
    Block,
    html::{Blocks, escaped},
};

const PERSON: &str = "human:";
/// A chart may cut a name short, but never to fewer letters than this.
const SURE_LETTERS: usize = 3;

#[derive(Clone, Default)]
pub struct People {
    /// The names that have no prefix. A person who shares one keeps theirs, to tell the two apart.
    bare: Vec<String>,
    /// The people's names, without the prefix.
    known: Vec<String>,
}

impl People {
    pub fn new<'a>(forecasters: impl IntoIterator<Item = &'a str>) -> Self {
        let mut people = Self::default();
        for name in forecasters {
            match name.strip_prefix(PERSON) {
                Some(name) => people.known.push(name.to_owned()),
                None => people.bare.push(name.to_owned()),
            }
        }
        people.known.retain(|name| !people.bare.contains(name));
        people
    }

    pub fn name<'a>(&self, who: &'a str) -> &'a str {
        match who.strip_prefix(PERSON) {
            Some(name) if !self.bare.iter().any(|bare| bare == name) => name,
            _ => who,
        }
    }

    /// A sentence that may name forecasters.
    pub fn in_text(&self, text: &str) -> String {
        self.without_prefixes(text, str::to_owned)
    }

    /// The markup of a report that may name them, in its charts too.
    pub fn in_blocks(&self, blocks: &[Block]) -> String {
        self.without_prefixes(&Blocks::served(blocks).to_string(), escaped)
    }

    /// Someone's own words may hold the prefix too, so it goes only before a known name.
    fn without_prefixes(&self, text: &str, spelt: fn(&str) -> String) -> String {
        let mut pieces = text.split(PERSON);
        let mut result = pieces.next().unwrap_or_default().to_owned();
        let names: Vec<_> = self.known.iter().map(|name| spelt(name)).collect();
        for piece in pieces {
            let cut_short = piece.split_once('…').map(|(start, _)| start);
            let cut_short = cut_short.filter(|start| start.len() >= SURE_LETTERS);
            let is_named = |name: &String| {
                piece.starts_with(name) || cut_short.is_some_and(|start| name.starts_with(start))
            };
            if !names.iter().any(is_named) {
                result += PERSON;
            }
            result += piece;
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_known_persons_prefix_is_dropped() {
        let people = People::new(["human:O'Neil", "agent:scout", "human:kit", "kit"]);
        let text = "human:O'Neil, human:O'N…, agent:scout and human:kit on the human:robot ratio";
        assert_eq!(
            people.in_text(text),
            "O'Neil, O'N…, agent:scout and human:kit on the human:robot ratio"
        );
        assert!(!people.in_blocks(&[Block::text("human:O'Neil")]).contains("human:"));
        assert_eq!(["human:sam", "human:kit"].map(|who| people.name(who)), ["sam", "human:kit"]);
    }
}
