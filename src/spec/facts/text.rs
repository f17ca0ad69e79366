//! `balanced(s)`, `palindrome(s)`, `not palindrome(s)` and `substring(p, s)`: about the letters of each
//! word, or the values of an array.

use itertools::Itertools;

use super::{Breach, Claim, Fact, Form, Table};
use crate::random::Dice;
use crate::spec::column::{Column, Pool};
use crate::spec::generate::styles;
use crate::spec::interval::Interval;
use crate::spec::model::{Expr, Op, Spec};
use crate::spec::resolve::{Call, Resolved, Resolver};

const BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

#[derive(Clone, Copy, PartialEq)]
enum Says {
    Balanced,
    Palindrome,
    NoPalindrome,
    Substring,
}

struct Text {
    says: Says,
    /// It is about each word, and not about an array.
    of_words: bool,
}

pub fn declare(resolver: &mut Resolver, call: &Call) -> Resolved<()> {
    let says = match call.name {
        "balanced" => Says::Balanced,
        "palindrome" => Says::Palindrome,
        "substring" => Says::Substring,
        _ => Says::NoPalindrome,
    };
    match says {
        Says::Substring => call.expect(2, "(p, s), where s holds p")?,
        _ => call.expect(1, "(s), with one name")?,
    }
    let (spec, var) = (&resolver.spec, call.vars[0]);
    let (axis, of_words) = (spec.vars[var].axis, spec.is_word(var));
    if says == Says::Substring
        && !call.vars.iter().all(|&one| spec.is_word(one) && spec.vars[one].axis == axis)
    {
        return call.refuse(
            "`substring` is for two words of one row",
            "give each a `matches` rule; a `validator` can check anything else",
        );
    }
    let letters = spec.letters(var);
    let pairs = BRACKETS.iter().filter(|pair| pair.iter().all(|one| letters.contains(one))).count();
    if says == Says::Balanced && (pairs == 0 || 2 * pairs < letters.len()) {
        return call.refuse(
            "`balanced` is for brackets alone, in pairs",
            "write s in \"()[]\"; among other characters, count them with `sofar`",
        );
    }
    let place = if of_words { (axis, axis) } else { resolver.axes_of(call)? };
    resolver.spec.facts.push(Fact::new(Text { says, of_words }, &call.vars, place, call.span));
    Ok(())
}

/// The bracket that closes `value`, if that opens.
fn closing(value: i128) -> Option<i128> {
    BRACKETS.iter().find(|pair| i128::from(pair[0]) == value).map(|pair| pair[1].into())
}

fn opening(value: i128) -> i128 {
    BRACKETS.iter().find(|pair| i128::from(pair[1]) == value).map_or(value, |pair| pair[0].into())
}

impl Text {
    /// Each word of a name, or else its one array.
    fn sequences(&self, column: &Column) -> Vec<Vec<i128>> {
        let letters =
            |row| column.word(row).into_iter().flatten().map(|&letter| letter.into()).collect();
        if self.of_words {
            (0..column.numbers.len()).map(letters).collect()
        } else {
            vec![column.numbers.clone()]
        }
    }

    /// How it is broken, and at which value if one is to blame.
    fn flaw(&self, values: &[i128], whole: &[u8]) -> Option<(Option<usize>, &'static str)> {
        let unlike = || values.iter().zip(values.iter().rev()).position(|(a, b)| a != b);
        match self.says {
            Says::Balanced => {
                let mut open = Vec::new();
                for (at, &value) in values.iter().enumerate() {
                    match closing(value) {
                        Some(close) => open.push((close, at)),
                        None if open.pop().is_some_and(|last| last.0 == value) => {}
                        None => return Some((Some(at), "closes a bracket that is not open")),
                    }
                }
                open.pop().map(|last| (Some(last.1), "leaves a bracket open"))
            }
            Says::Palindrome => unlike().map(|at| (Some(at), "differs from its mirror image")),
            Says::NoPalindrome => unlike().is_none().then_some((None, "reads the same backwards")),
            Says::Substring => {
                let part = values.iter().map(|&letter| letter as u8).collect_vec();
                memchr::memmem::find(whole, &part).is_none().then_some((None, "is not found"))
            }
        }
    }

    fn mend(&self, values: &mut [i128], (whole, pool): (&[u8], &Pool), dice: &mut Dice) {
        let count = values.len();
        match self.says {
            Says::Balanced => {
                let mut open = Vec::new();
                for (at, value) in values.iter_mut().enumerate() {
                    let closes = open.len() >= count - at || closing(*value).is_none();
                    *value = open.pop_if(|_| closes).unwrap_or(opening(*value));
                    open.extend(closing(*value));
                }
            }
            Says::Palindrome => (0..count / 2).for_each(|at| values[count - 1 - at] = values[at]),
            // A change near the middle is the one that a comparison from the ends meets last.
            Says::NoPalindrome if count > 1 => {
                let anywhere = dice.below(count / 2);
                let at = dice.pick(&[0, count / 2 - 1, anywhere]);
                let drawn = styles::uniform(dice, pool.range);
                let mut others =
                    [drawn, pool.range.low, pool.range.high].map(|one| pool.value(one)).into_iter();
                values[at] = others.find(|&other| other != values[at]).unwrap_or(values[at]);
            }
            Says::Substring if count <= whole.len() => {
                let (last, anywhere) = (whole.len() - count, dice.within(0..=whole.len() - count));
                let start = dice.pick(&[0, last, anywhere, anywhere]);
                values
                    .iter_mut()
                    .zip(&whole[start..])
                    .for_each(|(value, &letter)| *value = letter.into());
            }
            _ => {}
        }
    }
}

/// The word that the first must be part of, if there is one.
fn whole<'t>(table: &'t Table, row: usize) -> &'t [u8] {
    (table.keys.len() > 1).then(|| table.key(1).word(row)).flatten().map_or(&[], |word| word)
}

impl Claim for Text {
    fn form(&self) -> Form {
        Form::default()
    }

    fn check(&self, table: &Table) -> Result<(), Breach> {
        let sequences = self.sequences(table.key(0));
        let flaw = sequences
            .iter()
            .enumerate()
            .find_map(|(row, values)| Some((row, self.flaw(values, whole(table, row))?)));
        flaw.map_or(Ok(()), |(row, (at, how))| match if self.of_words { Some(row) } else { at } {
            None => Err(Breach::of_all(format!("it {how}"))),
            row => Breach::at(row, how),
        })
    }

    fn cpp(&self) -> String {
        let values = match self.of_words {
            true => "const vector<Int> values(rows[0][0].second.begin(), rows[0][0].second.end());",
            false => {
                "vector<Int> values; for (const Row &row : rows) values.push_back(row[0].first);"
            }
        };
        let check = match self.says {
            Says::Balanced => {
                "const string pairs = \"()[]{}<>\"; vector<size_t> open;
    for (const Int value : values) {
        const size_t kind = pairs.find((char)value);
        if (kind % 2 == 0) open.push_back(kind);
        else require(!open.empty() && open.back() + 1 == kind), open.pop_back();
    }
    require(open.empty());"
            }
            Says::Palindrome => {
                "require(std::equal(values.begin(), values.end(), values.rbegin()));"
            }
            Says::NoPalindrome => {
                "require(!std::equal(values.begin(), values.end(), values.rbegin()));"
            }
            Says::Substring => {
                "const string &part = rows[0][0].second, &whole = rows[0][1].second;
    require(memmem(whole.data(), whole.size(), part.data(), part.size()));"
            }
        };
        format!("{values}\n    {check}")
    }

    fn implied(&self, fact: &Fact, spec: &Spec) -> Vec<Expr> {
        let length = |at: usize| match self.of_words {
            true => Some(Expr::Var(spec.length_of(*fact.vars.get(at)?))),
            false => fact.row_count(spec),
        };
        let rule = |own: Expr| match self.says {
            Says::Balanced => {
                Some(own.with(Op::Mod, Expr::Const(2)).with(Op::Equal, Expr::Const(0)))
            }
            Says::NoPalindrome => Some(Expr::Const(2).at_most(own)),
            Says::Substring => Some(own.at_most(length(1)?)),
            Says::Palindrome => None,
        };
        Vec::from_iter(length(0).and_then(rule))
    }

    fn repair(&self, table: &mut Table, dice: &mut Dice) {
        let (column, mut sequences) = (table.key(0), self.sequences(table.key(0)));
        let pool = if self.of_words {
            Pool::whole(table.spec, column.var, Interval::ALL)
        } else {
            column.pool.clone()
        };
        for (row, values) in sequences.iter_mut().enumerate() {
            if self.flaw(values, whole(table, row)).is_some() {
                self.mend(values, (whole(table, row), &pool), dice);
            }
        }
        let column = table.key_mut(0);
        if self.of_words {
            let words = sequences
                .iter()
                .map(|word| word.iter().map(|&letter| letter as u8).collect_vec())
                .collect_vec();
            *column = Column::of_words(column.var, &words, None, column.drawn_from);
        } else {
            column.numbers = sequences.remove(0);
        }
    }
}
