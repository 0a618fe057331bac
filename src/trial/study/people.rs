//! Participants, who they are, and their answers, in the database.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row, params};

use super::Study;
use crate::{
    Result,
    probability::Guess,
    secrets, storage,
    training::lesson::Response,
    trial::{
        dataset::{Allocation, Dataset, Demographic, ModuleAnswer, Participation, TestAnswer},
        flow::{Answer, Participant},
        materials::{BLOCKS, Materials},
        stage::{Ending, Stage},
    },
};

const PEOPLE: &str = "SELECT id, stage, step, ending, reason, rotation, stratum, slot, arm, last_at, randomised_at, module_began_at,
    post_test_ended_at, token, platform_id FROM participants LEFT JOIN identities ON participant = id";

/// What a platform says of someone that it sends.
#[derive(Default)]
pub struct Platform {
    pub id: Option<String>,
    pub study: Option<String>,
    pub session: Option<String>,
}

pub struct Person {
    pub participant: Participant,
    /// The secret in their address. It is erased with their platform id.
    pub token: Option<String>,
    pub platform_id: Option<String>,
}

impl Study<'_> {
    pub fn everyone(&self) -> Result<Vec<Person>> {
        self.people("ORDER BY id", [])
    }

    pub fn with_token(&self, token: &str) -> Result<Option<Person>> {
        Ok(self.people("WHERE token = ?", [token])?.pop())
    }

    pub fn with_platform_id(&self, id: &str) -> Result<Option<Person>> {
        Ok(self.people("WHERE platform_id = ?", [id])?.pop())
    }

    /// Gives the new participant's token.
    pub fn enrol(&self, platform: &Platform) -> Result<String> {
        let token = secrets::hex(&secrets::random::<16>()?);
        self.execute("INSERT INTO participants DEFAULT VALUES", [])?;
        let row = params![
            token,
            self.database.last_insert_rowid(),
            platform.id,
            platform.study,
            platform.session
        ];
        self.execute("INSERT INTO identities VALUES (?, ?, ?, ?, ?)", row).map(|()| token)
    }

    pub fn randomised(&self) -> Result<u32> {
        self.number("SELECT randomised FROM study", [])
    }

    /// Stores answers and the participant's new place. Whoever has just reached the pre-test gets
    /// the next rotation, and whoever has just finished it the next slot of their stratum.
    pub fn advance(
        &self,
        mut participant: Participant,
        answers: &[Answer],
        materials: &Materials,
        now: Timestamp,
    ) -> Result<()> {
        let spent = participant
            .last_at
            .replace(now)
            .map_or(0, |last| now.as_millisecond() - last.as_millisecond());
        for Answer { stage, step, question, response } in answers {
            let row = params![
                participant.id,
                stage.as_str(),
                step,
                question,
                storage::to_json(response)?,
                spent.max(0)
            ];
            self.execute("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", row)?;
        }
        if participant.stage >= Stage::PreTest && participant.rotation.is_none() {
            participant.rotation =
                Some(self.number("SELECT count(rotation) FROM participants", [])? % BLOCKS as u32);
        }
        if participant.stage >= Stage::Module && participant.slot.is_none() {
            let stratum = *participant.stratum.get_or_insert(0);
            let slot = self.number(
                "SELECT count(*) FROM participants WHERE stratum = ? AND slot IS NOT NULL",
                [stratum],
            )?;
            self.execute("UPDATE study SET randomised = randomised + 1", [])?;
            let drawn = self
                .seed
                .arms(stratum, &materials.protocol.allocation.block_sizes)
                .nth(slot as usize);
            // Only a preview has chosen an arm already.
            (participant.slot, participant.arm, participant.randomised_at) =
                (Some(slot), participant.arm.or(drawn), Some(now));
        }
        self.save(&participant)
    }

    pub fn responses(&self, participant: u32, stage: Stage) -> Result<Vec<Response>> {
        let sql = "SELECT response FROM answers WHERE participant = ? AND stage = ? ORDER BY step";
        self.rows(sql, params![participant, stage.as_str()], |row| {
            storage::from_json(&row.get::<_, String>(0)?)
        })
    }

    /// Erases their answers, or after the lock the link to them. The files must then be scrubbed.
    pub fn withdraw(&self, participant: &Participant) -> Result<()> {
        if self.history()?.data_hash().is_some() {
            return self.execute("DELETE FROM identities WHERE participant = ?", [participant.id]);
        }
        self.execute("DELETE FROM answers WHERE participant = ?", [participant.id])?;
        let Participant { id, stage, rotation, stratum, slot, arm, .. } = *participant;
        let stratum = stratum.filter(|_| slot.is_some());
        self.save(&Participant {
            id,
            stage,
            rotation,
            stratum,
            slot,
            arm,
            ending: Some(Ending::Withdrew),
            ..Participant::default()
        })
    }

    /// Gives the platform ids that it erases.
    pub fn forget_the_withdrawn(&self) -> Result<Vec<String>> {
        let sql = "DELETE FROM identities WHERE participant IN (SELECT id FROM participants WHERE ending = 'withdrew') RETURNING platform_id";
        let mut ids: Vec<_> = self
            .rows(sql, [], |row| Ok(row.get::<_, Option<String>>(0)?))?
            .into_iter()
            .flatten()
            .collect();
        ids.sort();
        Ok(ids)
    }

    /// Gives how many were forgotten.
    pub fn forget_everyone(&self) -> Result<usize> {
        Ok(self.database.execute("DELETE FROM identities", [])?)
    }

    /// Everyone who answered the consent page, with no identity and no time of day.
    pub fn dataset(&self) -> Result<Dataset> {
        let mut data = Dataset::default();
        for Person { participant: person, .. } in self.everyone()? {
            let Participant { id: participant, stage: reached, ending, rotation, .. } = person;
            if reached == Stage::Consent && ending.is_none() {
                continue;
            }
            let (reason, randomised) = (person.reason.unwrap_or_default(), person.slot.is_some());
            data.participants.push(Participation {
                participant,
                reached,
                ending,
                reason,
                rotation,
                randomised,
            });
            let slot = person.stratum.zip(person.slot).zip(person.arm);
            data.allocation.extend(slot.map(|((stratum, slot), arm)| Allocation {
                participant,
                stratum,
                slot,
                arm,
            }));
        }
        let sql = "SELECT participant, stage, step, question, response, milliseconds / 1000.0 FROM answers";
        self.rows(sql, [], |row| {
            let (participant, stage, order, question, response, seconds): (
                u32,
                String,
                u32,
                String,
                String,
                f64,
            ) = row.try_into()?;
            match (stage.parse()?, storage::from_json(&response)?) {
                (Stage::Screening, Response::Written(texts)) => data
                    .demographics
                    .push(Demographic { participant, question, answer: texts.concat() }),
                (Stage::Module, response) => data.module.push(ModuleAnswer {
                    participant,
                    page: order,
                    step: question,
                    answer: response.brief(),
                    seconds,
                }),
                (test, Response::Range(Guess { low, guess, high })) => {
                    data.answers.push(TestAnswer {
                        participant,
                        test,
                        order,
                        item: question,
                        low,
                        guess,
                        high,
                        seconds,
                    });
                }
                _ => return Err(storage::damaged("an answer does not fit its stage")),
            }
            Ok(())
        })?;
        data.demographics
            .sort_by(|a, b| (a.participant, &a.question).cmp(&(b.participant, &b.question)));
        data.answers.sort_by_key(|row| (row.participant, row.test, row.order));
        data.module.sort_by_key(|row| (row.participant, row.page));
        Ok(data)
    }

    fn save(&self, p: &Participant) -> Result<()> {
        let sql = "UPDATE participants SET (stage, step, ending, reason, rotation, stratum, slot, arm, last_at, randomised_at,
            module_began_at, post_test_ended_at) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?";
        let [last, randomised, began, ended] =
            [p.last_at, p.randomised_at, p.module_began_at, p.post_test_ended_at]
                .map(|time| time.map(Timestamp::as_millisecond));
        let (ending, arm) = (p.ending.map(Ending::as_str), p.arm.map(|arm| arm.as_str()));
        self.execute(
            sql,
            params![
                p.stage.as_str(),
                p.step,
                ending,
                p.reason,
                p.rotation,
                p.stratum,
                p.slot,
                arm,
                last,
                randomised,
                began,
                ended,
                p.id
            ],
        )
    }

    fn people(&self, clause: &str, values: impl rusqlite::Params) -> Result<Vec<Person>> {
        self.rows(&format!("{PEOPLE} {clause}"), values, person)
    }

    fn number(&self, sql: &str, values: impl rusqlite::Params) -> Result<u32> {
        Ok(self
            .database
            .prepare_cached(sql)?
            .query_row(values, |row| row.get(0))
            .optional()?
            .unwrap_or(0))
    }
}

fn person(row: &Row<'_>) -> Result<Person> {
    let time = |column| {
        row.get::<_, Option<i64>>(column)?
            .map(Timestamp::from_millisecond)
            .transpose()
            .map_err(storage::damaged)
    };
    let word = |column| row.get::<_, Option<String>>(column);
    let participant = Participant {
        id: row.get(0)?,
        stage: row.get::<_, String>(1)?.parse()?,
        step: row.get(2)?,
        ending: word(3)?.as_deref().map(str::parse).transpose()?,
        reason: word(4)?,
        rotation: row.get(5)?,
        stratum: row.get(6)?,
        slot: row.get(7)?,
        arm: word(8)?.as_deref().map(str::parse).transpose()?,
        last_at: time(9)?,
        randomised_at: time(10)?,
        module_began_at: time(11)?,
        post_test_ended_at: time(12)?,
    };
    Ok(Person { participant, token: word(13)?, platform_id: word(14)? })
}
