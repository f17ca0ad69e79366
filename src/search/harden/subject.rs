//! A program that may be wrong, and what has been found out about it.

use std::sync::Arc;

use anyhow::Result;

use crate::corpus::TestData;
use crate::judge::Failure;
use crate::mutate::Kind;
use crate::problem::Verdict;
use crate::store::Data;

pub struct Subject {
    /// Of its file, or of the one that it is a mutant of. Escaped.
    pub name: String,
    pub mutation: Option<Mutation>,
    pub fate: Fate,
}

pub struct Mutation {
    pub kind: Kind,
    pub line: usize,
    /// That line before and after. Escaped.
    pub texts: [String; 2],
}

pub enum Fate {
    /// The time ran out first.
    Untried,
    Unbuilt,
    /// The checker or interactor failed on its output, and no other case rejects it.
    Unjudged,
    Rejected {
        case: String,
        verdict: Verdict,
    },
    /// It passes the test set, and is wrong.
    Wrong(Hole),
    /// It passes the test set, and the inputs that were tried.
    Unrefuted {
        inputs: usize,
    },
    /// It passes, since it builds into the very program that it is a mutant of.
    Identical,
}

pub struct Hole {
    /// The inputs on which it fails.
    pub witnesses: Vec<Arc<Input>>,
    /// The smallest of those, or that one shrunk.
    pub example: Arc<Input>,
    pub failure: Failure,
}

/// An input, with its answer.
pub struct Input {
    pub input: Data,
    pub answer: Data,
    pub bytes: u64,
}

impl Subject {
    /// As in "a.cpp:12, with a bound off by one".
    pub fn title(&self) -> String {
        match &self.mutation {
            Some(Mutation { kind, line, .. }) => {
                format!("{}:{line}, with {}", self.name, kind.name())
            }
            None => self.name.clone(),
        }
    }

    pub fn hole(&self) -> Option<&Hole> {
        if let Fate::Wrong(hole) = &self.fate { Some(hole) } else { None }
    }
}

impl Input {
    pub fn new(input: Data, answer: Data) -> Result<Self> {
        Ok(Self { bytes: input.size()?, input, answer })
    }

    pub fn data(&self) -> TestData {
        TestData { input: self.input.clone(), answer: self.answer.clone() }
    }

    /// Tiny, small or large. A fault often shows in one of them only.
    pub fn class(&self) -> usize {
        usize::from(self.bytes > 100) + usize::from(self.bytes > 5000)
    }
}
