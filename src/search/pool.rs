//! The inputs that edits start from.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::random::Dice;
use crate::store::Data;

const MAX_FOUND: usize = 2000;

/// Every kind of answer is as likely as any other to be drawn. Most random inputs of a problem may share
/// one answer, such as "impossible", and the faults lie near the others.
pub struct Pool {
    /// The test set's own, which have structure that chance seldom makes.
    given: Vec<Data>,
    /// The rest, by the kind of their answer.
    found: BTreeMap<String, Vec<Data>>,
    found_count: usize,
}

impl Pool {
    pub fn new(given: Vec<Data>) -> Self {
        Self { given, found: BTreeMap::new(), found_count: 0 }
    }

    pub fn draw(&self, dice: &mut Dice) -> Option<Data> {
        let group = match self.found.len() {
            0 => &self.given,
            _ if !self.given.is_empty() && dice.one_in(3) => &self.given,
            kinds => self.found.values().nth(dice.below(kinds))?,
        };
        (!group.is_empty()).then(|| dice.choose(group).clone())
    }

    /// When it is full, an input with the commonest answer makes room.
    pub fn add(&mut self, input: Data, answer: &[u8], dice: &mut Dice) {
        if self.found_count < MAX_FOUND {
            self.found_count += 1;
        } else if let Some(group) =
            self.found.values_mut().max_by_key(|group| (group.len(), dice.below(MAX_FOUND)))
        {
            group.swap_remove(dice.below(group.len()));
            self.found.retain(|_, group| !group.is_empty());
        }
        self.found.entry(kind_of(answer)).or_default().push(input);
    }
}

/// What two answers share if they tell of the same behaviour: their length roughly, and their
/// short words, least numbers, and the signs and sizes of the rest.
fn kind_of(answer: &[u8]) -> String {
    let text = String::from_utf8_lossy(answer);
    let count = text.split_whitespace().count();
    let kind = |word: &str| match word.parse::<f64>() {
        Ok(number)
            if number.abs() <= if count == 1 { 4.0 } else { 1.0 } && number.fract() == 0.0 =>
        {
            number.to_string()
        }
        Ok(number) if count == 1 => {
            format!("{}e{}", number.signum(), (number.abs().log10() / 2.0) as i32)
        }
        Ok(number) => format!("{}e", number.signum()),
        Err(_) if word.len() <= 10 && (count == 1 || word.len() > 1) => word.to_owned(),
        Err(_) => String::new(),
    };
    let kinds = text.split_whitespace().map(kind).sorted().dedup().take(4).join(" ");
    format!("{} {kinds}", count.checked_ilog(3).map_or(0, |log| log + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_answer_is_kept_and_drawn_as_often_as_a_common_one() {
        let (dice, mut pool) = (&mut Dice::new([1; 32]), Pool::new(Vec::new()));
        assert!(pool.draw(dice).is_none());
        pool.add(Data::Bytes(b"rare".into()), b"yes", dice);
        for _ in 0..5 * MAX_FOUND {
            pool.add(Data::Bytes(b"common".into()), b"no", dice);
        }
        assert_eq!(pool.found.values().flatten().count(), MAX_FOUND);
        let draws = (0..1000).map(|_| pool.draw(dice).unwrap().into_bytes().unwrap());
        let rare = draws.filter(|input| input == b"rare").count();
        assert!((400..600).contains(&rare), "{rare}");
    }
}
