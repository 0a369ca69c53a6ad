//! Games as Parquet, with a row for each step. Observations are not stored: reading a file plays its games again.

use std::collections::HashMap;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, FloatType, Int32Type, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use tavola_env::diagram::is_position;
use tavola_env::{Action, Actor, Features, Mix, Rules, Value};
use tavola_models::learn::Targets;

use crate::episode::{Episode, PARTS};

const VERSION: u32 = 1;
const SCHEMA: &str = "message replay {
    required int64 game;
    required int32 ply;
    required binary actor (STRING);
    required binary step (STRING);
    required binary result (STRING);
    optional float value;
    optional float target_win;
    optional float target_draw;
    optional float target_loss;
    optional float target_lead;
    required group actions (LIST) { repeated group list { required int32 element; } }
    required group shares (LIST) { repeated group list { required float element; } }
}";
/// A row group holds whole games, and is closed at about this many steps, so that little is in memory twice.
const GROUP_ROWS: usize = 16_384;

/// The columns of one row group.
#[derive(Default)]
struct Rows {
    games: Vec<i64>,
    plies: Vec<i32>,
    /// The actors, the steps and the results.
    texts: [Vec<ByteArray>; 3],
    /// 1 in the rows that were searched, which alone have numbers and a policy.
    searched: Vec<i16>,
    numbers: [Vec<f32>; 5],
    /// Parquet's levels for both lists: whether an entry exists, and whether it continues a row.
    listed: Vec<i16>,
    continued: Vec<i16>,
    actions: Vec<i32>,
    probabilities: Vec<f32>,
}

pub fn write<'a>(mix: impl Into<Mix>, games: impl Iterator<Item = (u64, &'a Episode)>) -> Result<Vec<u8>> {
    let mix = mix.into();
    let rules = mix.first();
    let metadata =
        identity(rules, rules.encoding().layout().version).map(|(key, value)| KeyValue::new(key.into(), value));
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_key_value_metadata(Some(metadata.into()));
    for distinct in ["value", "target_win", "target_draw", "target_loss"] {
        properties = properties.set_column_dictionary_enabled(distinct.into(), false);
    }
    let mut writer =
        SerializedFileWriter::new(Vec::new(), Arc::new(parse_message_type(SCHEMA)?), Arc::new(properties.build()))?;
    let mut games = games.peekable();
    while games.peek().is_some() {
        let mut rows = Rows::default();
        let mut texts = HashMap::new();
        while let Some((number, episode)) = games.next_if(|_| rows.games.len() < GROUP_ROWS) {
            rows.add(&mix.variants()[episode.variant].rules, number, episode, &mut texts);
        }
        let mut group = writer.next_row_group()?;
        rows.write(&mut group)?;
        group.close()?;
    }
    writer.into_inner()
}

/// Hands each game of a file to `each`, with its number.
pub fn read(mix: impl Into<Mix>, bytes: Vec<u8>, mut each: impl FnMut(u64, Episode)) -> Result<()> {
    let mix = mix.into();
    let rules = mix.first();
    let reader = SerializedFileReader::new(bytes::Bytes::from(bytes))?;
    let stored = reader.metadata().file_metadata().key_value_metadata().cloned().unwrap_or_default();
    let is_stored = |(key, value): &(&str, String)| {
        stored.iter().any(|pair| pair.key == *key && pair.value.as_ref() == Some(value))
    };
    // The games are played again, so those of an earlier encoding gain the new features.
    let is_readable = rules.encoding().versions().any(|(version, _)| identity(rules, version).iter().all(is_stored));
    let expected = identity(rules, rules.encoding().layout().version);
    if let Some((key, value)) = expected.iter().find(|pair| !is_readable && !is_stored(pair)) {
        return Err(ParquetError::General(format!("its `{key}` is not {value}")));
    }
    (0..reader.num_row_groups())
        .try_for_each(|group| Rows::read(&*reader.get_row_group(group)?)?.replay(&mix, &mut each))
}

fn identity(rules: &Rules, encoding: u32) -> [(&'static str, String); 3] {
    let encoding = encoding.to_string();
    [("tavola.version", VERSION.to_string()), ("tavola.spec", rules.spec().to_string()), ("tavola.encoding", encoding)]
}

impl Rows {
    fn add(&mut self, rules: &Rules, number: u64, episode: &Episode, texts: &mut HashMap<String, ByteArray>) {
        let mut position = rules.after(&episode.start).expect("a game's start is possible");
        let mut samples = episode.samples.iter().peekable();
        let constant = |text: &'static str| ByteArray::from(bytes::Bytes::from_static(text.as_bytes()));
        let variant = (episode.variant > 0).then(|| ("variant", rules.spec().to_string()));
        let heading: Vec<_> =
            variant.into_iter().chain(episode.start.iter().map(|word| ("start", word.to_string()))).collect();
        let steps = (0..).zip(episode.steps.iter().copied().map(Some));
        for (row, (ply, action)) in heading.iter().map(|_| (0, None)).chain(steps).enumerate() {
            let mover = position.actor().player().map_or("chance", |mover| ["0", "1"][mover.index()]);
            let (actor, token) = action.map_or_else(|| heading[row].clone(), |action| (mover, position.token(action)));
            self.games.push(number as i64);
            self.plies.push(ply as i32);
            self.texts[0].push(constant(actor));
            self.texts[1].push(texts.entry(token).or_insert_with_key(|token| token.as_str().into()).clone());
            self.texts[2].push(constant(episode.ending.map_or("", |(outcome, _)| outcome.token())));

            let sample = samples.next_if(|sample| action.is_some() && sample.ply == ply);
            let first_entry = self.listed.len();
            self.searched.push(sample.is_some().into());
            if let Some(sample) = sample {
                let Targets { outcome: [win, draw, loss], lead } = sample.targets;
                self.numbers
                    .iter_mut()
                    .zip([sample.value.0, win, draw, loss, lead])
                    .for_each(|(column, n)| column.push(n));
                for &(action, parts) in episode.policy(sample).iter().filter(|&&(_, parts)| parts > 0) {
                    self.continued.push((self.listed.len() > first_entry).into());
                    self.listed.push(1);
                    self.actions.push(action.into());
                    self.probabilities.push(f32::from(parts) / PARTS);
                }
            }
            if self.listed.len() == first_entry {
                self.continued.push(0);
                self.listed.push(0);
            }
            action.into_iter().for_each(|action| position.play(action));
        }
    }

    fn write(&self, group: &mut SerializedRowGroupWriter<Vec<u8>>) -> Result<()> {
        fn column<T: DataType>(
            group: &mut SerializedRowGroupWriter<Vec<u8>>,
            values: &[T::T],
            levels: [Option<&[i16]>; 2],
        ) -> Result<()> {
            let mut column = group.next_column()?.expect("the schema has a column for each of `Rows`");
            column.typed::<T>().write_batch(values, levels[0], levels[1])?;
            column.close()
        }
        let lists = [Some(&self.listed[..]), Some(&self.continued[..])];
        column::<Int64Type>(group, &self.games, [None; 2])?;
        column::<Int32Type>(group, &self.plies, [None; 2])?;
        self.texts.iter().try_for_each(|texts| column::<ByteArrayType>(group, texts, [None; 2]))?;
        self.numbers
            .iter()
            .try_for_each(|numbers| column::<FloatType>(group, numbers, [Some(&self.searched), None]))?;
        column::<Int32Type>(group, &self.actions, lists)?;
        column::<FloatType>(group, &self.probabilities, lists)
    }

    /// Reads the columns that the games cannot be played again without.
    fn read(group: &dyn RowGroupReader) -> Result<Rows> {
        type Levels = Vec<i16>;
        fn column<T: DataType>(group: &dyn RowGroupReader, index: usize) -> Result<(Vec<T::T>, Levels, Levels)> {
            let mut values = Vec::new();
            let mut defined = Vec::new();
            let mut continued = Vec::new();
            let mut reader = get_typed_column_reader::<T>(group.get_column_reader(index)?);
            reader.read_records(
                group.metadata().num_rows() as usize,
                Some(&mut defined),
                Some(&mut continued),
                &mut values,
            )?;
            Ok((values, defined, continued))
        }
        let mut rows = Rows { games: column::<Int64Type>(group, 0)?.0, ..Rows::default() };
        rows.texts[1] = column::<ByteArrayType>(group, 3)?.0;
        for (index, numbers) in rows.numbers.iter_mut().enumerate() {
            (*numbers, rows.searched, _) = column::<FloatType>(group, 5 + index)?;
        }
        (rows.actions, rows.listed, rows.continued) = column::<Int32Type>(group, 10)?;
        rows.probabilities = column::<FloatType>(group, 11)?.0;
        Ok(rows)
    }

    fn replay(&self, mix: &Mix, each: &mut impl FnMut(u64, Episode)) -> Result<()> {
        let (rules, others) = (mix.first(), mix.others());
        let mut position = rules.start();
        let mut episode = Episode::default();
        let mut features = Features::default();
        let mut numbers = (0..self.numbers[0].len()).map(|sample| self.numbers.each_ref().map(|column| column[sample]));
        let mut entries =
            self.actions.iter().zip(&self.probabilities).map(|(&action, &probability)| (action as Action, probability));
        let mut level = 0;
        let mut probabilities = vec![0.0; mix.encoding().action_count()];
        for (row, &game) in self.games.iter().enumerate() {
            let levels = 1 + self.continued[level + 1..].iter().take_while(|&&continued| continued == 1).count();
            let policy = entries.by_ref().take(levels * self.listed[level] as usize);
            policy.for_each(|(action, probability)| probabilities[usize::from(action)] = probability);
            level += levels;

            if let (1, Actor::Player(mover)) = (self.searched[row], position.actor())
                && let Some([value, win, draw, loss, lead]) = numbers.next()
            {
                let policy =
                    position.legal().into_iter().map(|a| (a, std::mem::take(&mut probabilities[usize::from(a)])));
                episode.observe(&position, mover, Value(value), policy, &mut features).targets =
                    Targets { outcome: [win, draw, loss], lead };
            }
            let token = self.texts[1][row].as_utf8()?;
            let in_game = |error| ParquetError::General(format!("in game {game}, {error}"));
            if let Some(other) = others.iter().position(|spec| episode.steps.is_empty() && spec == token) {
                episode.variant = 1 + other;
                position = mix.variants()[episode.variant].rules.start();
            } else if episode.steps.is_empty() && is_position(token) {
                position = rules.after([token]).map_err(in_game)?;
                episode.start = Some(token.into());
            } else {
                position.play(*episode.steps.push_mut(position.action(token).map_err(in_game)?));
            }
            if self.games.get(row + 1) != Some(&game) {
                episode.end(&position, &mut features);
                each(game as u64, episode.clone());
                episode.clear();
                position = rules.start();
            }
        }
        Ok(())
    }
}
