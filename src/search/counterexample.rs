//! An input on which a solution fails, and saving it as a case.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::corpus::{Case, TestData};
use crate::engine::Worker;
use crate::judge::{Contestant, Failure, Judge};
use crate::store::{Data, files, output};

#[derive(Clone)]
pub struct Counterexample {
    pub input: Vec<u8>,
    /// `None` if the solution ran alone.
    pub answer: Option<Vec<u8>>,
    pub failure: Failure,
}

impl Counterexample {
    /// Judges `contestant` on `input`, and keeps it if that fails.
    pub fn find(
        judge: &Judge,
        worker: &mut Worker,
        contestant: &Contestant,
        input: Data,
        answer: Option<Data>,
    ) -> Result<Option<Self>> {
        let (outcome, input, answer) = match answer {
            Some(answer) => {
                let data = TestData { input, answer };
                (judge.on_data(worker, contestant, &data)?, data.input, Some(data.answer))
            }
            None => (judge.on_input(worker, contestant, &input)?, input, None),
        };
        let Some(failure) = outcome.failure else { return Ok(None) };
        let (input, answer) = (input.into_bytes()?, answer.map(Data::into_bytes).transpose()?);
        Ok(Some(Self { input, answer, failure: *failure }))
    }

    /// Judges `contestant` on its input and answer.
    pub fn retried(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        contestant: &Contestant,
    ) -> Result<Option<Self>> {
        let (input, answer) =
            (Data::Bytes(self.input.clone()), self.answer.clone().map(Data::Bytes));
        Self::find(judge, worker, contestant, input, answer)
    }
}

/// Saves a case as `stem` and the first free number, unless it is there already. The answer goes
/// first, so that no input is left without one.
pub fn save_case(folder: &Path, stem: &str, input: &[u8], answer: Option<&[u8]>) -> Result<Case> {
    files::create_folder(folder)?;
    let create = |path: &Path, bytes: &[u8]| {
        let mut draft = output::draft_in(folder)?;
        draft.write_all(bytes)?;
        draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
    };
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("{stem}-{number:02}");
        let paths = ["in", "out", "ans", "desc"].map(|kind| folder.join(format!("{name}.{kind}")));
        let is_taken = paths.iter().any(|path| path.exists());
        let [input_path, answer_path, ..] = paths;
        let holds = |path: &Path, bytes: &[u8]| {
            files::read(path, bytes.len() as u64).is_ok_and(|its| its == bytes)
        };
        if is_taken
            && holds(&input_path, input)
            && answer.map_or(!answer_path.exists(), |answer| holds(&answer_path, answer))
        {
            return Ok(Case::new(name, input_path, answer_path));
        } else if is_taken {
            continue;
        }
        match answer
            .map_or(Ok(()), |answer| create(&answer_path, answer))
            .and_then(|()| create(&input_path, input))
        {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            saved => {
                saved.with_context(files::cannot_write(&input_path))?;
                return Ok(Case::new(name, input_path, answer_path));
            }
        }
    }
}
