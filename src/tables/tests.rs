//! A table gives the same rows however it was saved, cut into chunks or shared among threads.

use std::io::Write;

use proptest::prelude::*;

use super::{
    limits::MOST_COLUMNS,
    scan::{Plan, Rows, scan},
    *,
};
use crate::{
    Code, Result,
    probability::assert_near,
    scoring::{Scorer, Selection},
};

const CLEAN: &str = "forecaster,question,probability,outcome\nZoë,Rain?,0.625,1\nZoë,\"Ship, soon?\",0.1,0\nKit,Rain?,0.01,1\n";
const ALL: Needs<'static> = Needs::PLAIN;

/// Each forecaster's rows, as `name: probability/outcome/question …`.
fn read_with(bytes: &[u8], options: &ReadingOptions, needs: Needs<'_>) -> Result<String> {
    let input = Input::bytes("t", bytes);
    let sheet = Sheet::read(
        vec![OpenTable { table: open_table(&input, options)?, input: &input }],
        options,
        needs,
    )?;
    let rows = |track: &crate::scoring::Track| {
        let rows = track.observations.iter().map(|row| {
            format!(
                " {}/{}/{}",
                row.forecast().get(),
                u8::from(row.happened()),
                row.question as i32
            )
        });
        format!("{}:{}", track.name, rows.collect::<String>())
    };
    Ok(sheet.record.yes_no.iter().map(rows).collect::<Vec<_>>().join("; "))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<String> {
    read_with(bytes.as_ref(), &ReadingOptions::default(), ALL)
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_way_of_saving_gives_the_same_rows() {
    let european = "Prognosen;;;\r\n;;;\r\nWho;Title;Probability (%);Result\r\nZoë;Rain?;62,5 %;Yes\r\n\r\nZoë;Ship, soon?;10%;no;;\r\nKit; Rain? ;1;RIGHT\r\nKit;Snow?\r\n;;;\r\n";
    let records = r#"{"model":"Zoë","question":"Rain?","forecast":{"p":0.625},"y":true}
        {"y":false,"model":"Zoë","question":"Ship, soon?","forecast":{"p":"0.1"}}
        {"model":"Kit","question":"Snow?","forecast":{"p":NaN},"y":null}
        {"model":"Kit","question":"Rain?","forecast":{"p":1e-2},"y":1.0}"#;
    let spellings: Vec<Vec<u8>> = vec![
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace("Zoë,\"", "ZOE\u{308},\"").replace("Kit,Rain", "Kit,\u{a0}rain").into(),
        CLEAN.trim_end().replace('\n', "\r").into(),
        CLEAN.replace(',', ", ").into(),
        format!("sep=\t\n{}", CLEAN.replace(',', "\t")).into(),
        CLEAN.replace("Kit,", &format!("{}\nKit,", CLEAN.lines().next().unwrap())).into(),
        CLEAN.replace("0.625", "62.5").replace("0.1", "10").replace("0.01", "1").into(),
        CLEAN.replace("probability,outcome", "my number,what came of it").into(),
        [0xfeff].into_iter().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
        CLEAN.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(european).0.into(),
        gzipped(european.as_bytes()),
        records.into(),
        format!("{{\"meta\": 1, \"rows\": [{}]}}", records.replace('\n', ",")).into(),
        r#"{"who":["Zoë","Zoë","Kit"],"question":["Rain?","Ship","Rain?"],"p":[0.625,0.1,0.01],"y":[1,0,1]}"#.into(),
        r#"{"columns":["who","question","p","y"],"data":[["Zoë",1,0.625,1],["Zoë",2,0.1,0],["Kit",1,0.01,1]]}"#.into(),
        "# Notes\n\n| Who | Question | P | Outcome |\n|--|--|--|--|\n| Zoë | Rain? | **62.5%** | y |\n| Zoë | a \\| b | 10% | n |\n| Kit | Rain? | 1% | y |\n\nEnd.".into(),
        include_bytes!("../../tests/fixtures/tables/book.xlsx").into(),
        include_bytes!("../../tests/fixtures/tables/book.xls").into(),
        include_bytes!("../../tests/fixtures/tables/book.ods").into(),
    ];
    assert_eq!(read(CLEAN).unwrap(), "Zoë: 0.625/1/0 0.1/0/1; Kit: 0.01/1/0");
    for spelling in spellings {
        assert_eq!(read(&spelling), read(CLEAN), "{}", String::from_utf8_lossy(&spelling));
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    for (text, code, says) in [
        ("p,y\n0.2,0\n\n-0.01,1\n", Code::BadProbability, "line 4: \"-0.01\" in column \"p\""),
        ("p,y\n20%,0\n140%,1\n", Code::BadProbability, "line 3"),
        ("p,y\n0.2,0\n70,1\n0.4,0\n", Code::BadProbability, "--scale percent"),
        ("p,y\n20%,0\n0.3,1\n", Code::AmbiguousProbability, "--scale fraction"),
        ("q,p,outcome\n\"a\nb\",0.2,0\nc,0.3,0.5\n", Code::BadOutcome, "line 4"),
        ("p,y\n0.5,1\n0,1,1\n", Code::BadTable, "line 3"),
        ("question,p,y\na,0.5,1\n\"b,0.5,1\nc,0.5,1\n", Code::BadTable, "line 3: a quote opens"),
        (
            "question,p,y\na,0.5,1\nb,0.5,0\n\"a\",0.5,0\n",
            Code::TwoOutcomes,
            "line 4: the question \"a\" has another outcome here than on line 2",
        ),
        ("a,b,y\n0.1,0.2,1\n0.3,0.4,0\n", Code::UnknownColumn, "--probability COLUMN"),
        ("question,p,y\n\"a,0.5,1\nb,0.5,1\n\"c\",0.5,1\n", Code::BadTable, "line 2"),
        ("p,p,y\n0.1,0.2,1\n", Code::UnknownColumn, "cannot tell"),
        (
            "[{\"p\":0.2,\"y\":0},{\"p\":0.2,\"y\":7},{\"p\":0.2,\"y\":0}]",
            Code::BadOutcome,
            "record 2",
        ),
        ("[{\"p\":0.2,\n\"y\":0,}]", Code::BadTable, "line 2"),
        (&"[".repeat(200), Code::BadTable, "128"),
        (&format!("p,y{}\n0.5,1\n", ",c".repeat(MOST_COLUMNS)), Code::TooLarge, "20,000"),
        ("\0\0\0\0\0", Code::Encoding, "binary"),
        ("", Code::BadTable, "empty"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.code() == code && error.to_string().contains(says), "{error}");
    }
}

#[test]
fn a_bad_first_row_is_refused_and_never_taken_for_the_header() {
    for (start, line) in [
        ("p,y\ntbd,0", 2),
        ("My forecasts\np,y\ninf,0", 3),
        ("mine,theirs\nabout 0.3,0", 2),
        ("p,theirs\n#NAME?,#NAME?", 2),
        ("p,theirs\n-,-\ntbd,0", 3),
        ("#DIV/0!,0", 1),
        ("#DIV/0!,no", 1),
    ] {
        let text = format!("{start}\n{}", "0.2,0\n0.7,1\n".repeat(30));

        let error = read(text).expect_err(start);

        assert!(error.to_string().contains(&format!("line {line}: ")), "{start}: {error}");
    }
}

#[test]
fn a_header_of_numbers_is_found_under_a_title() {
    assert_eq!(read("Run 7,,\n0,1,y\n0.9,0.1,0\n0.2,0.8,1\n").unwrap(), ": 0.1/0/-1 0.8/1/-1");
}

#[test]
fn the_scale_is_that_of_the_whole_column_and_not_of_its_first_rows() {
    let rows = read(format!("p,y\n{}{}", "1,0\n".repeat(2500), "40,1\n".repeat(2600))).unwrap();
    assert!(rows.starts_with(": 0.01/0/-1") && rows.ends_with("0.4/1/-1"));
    let error =
        read(format!("p,y\n{}{}", "40,0\n".repeat(2500), "0.4,1\n".repeat(2600))).unwrap_err();
    assert_eq!(error.diagnostic().line, Some(2));
}

#[test]
fn a_wide_table_skips_cells_and_pairs_by_row() {
    let options = ReadingOptions { wide: true, ..ReadingOptions::default() };
    let rows = read_with(b"Ann,Bo,note,outcome\n0.2,30,x,0\n,80,y,1\n0.5,NA,z,1\n", &options, ALL)
        .unwrap();
    assert_eq!(
        read_with(b"a,b,y\n70%,60%,1\n140%,20%,0\n", &options, ALL).unwrap_err().diagnostic().line,
        Some(3)
    );
    assert_eq!(rows, "Ann: 0.2/0/0 0.5/1/2; Bo: 0.3/0/0 0.8/1/1");
}

#[test]
fn a_models_log_is_read_by_its_probabilities_and_not_its_classes() {
    assert_eq!(read("label,prediction,score\n1,1,0.9\n0,1,0.6\n").unwrap(), ": 0.9/1/-1 0.6/0/-1");
    assert_eq!(
        read("prediction,confidence,correct\ncat,0,1\ncat,0,0\ndog,70,0\n").unwrap(),
        ": 0/1/-1 0/0/-1 0.7/0/-1"
    );
}

#[test]
fn dates_order_the_rows_and_matter_only_when_used() {
    let text = b"question,date,p,y\na,03/04/2026,0.1,1\na,04/03/2026,0.9,1\n";
    let last = |date_order| {
        read_with(
            text,
            &ReadingOptions { date_order, ..ReadingOptions::default() },
            Needs { selection: Selection::Final, ..ALL },
        )
    };
    assert_eq!(read(text).unwrap(), ": 0.1/1/0 0.9/1/0");
    assert!(last(None).unwrap_err().to_string().contains("--date-order"));
    assert_eq!(
        [DateOrder::Dmy, DateOrder::Mdy].map(|order| last(Some(order)).unwrap()),
        [": 0.1/1/0", ": 0.9/1/0"]
    );
}

#[test]
fn running_totals_agree_with_the_full_scorer() {
    let row = |i: u32| format!("f{},{},{}\n", i % 3, f64::from(i * 7 % 101) / 100.0, i / 3 % 2);
    let input = Input::bytes(
        "t",
        format!("who,p,y\n{}", (0..6000).map(row).collect::<String>()).into_bytes(),
    );
    let options = ReadingOptions::default();
    let file = || OpenTable { table: open_table(&input, &options).unwrap(), input: &input };
    let quick = QuickSheet::read(file(), &options, None, 10).unwrap();
    let tracks = Sheet::read(vec![file()], &options, ALL).unwrap().record.yes_no;
    for ((_, quick), track) in quick.forecasters.iter().zip(&tracks) {
        let full = Scorer::new().score(&track.observations);
        assert_near(quick.brier.unwrap(), full.brier.unwrap());
        assert_near(quick.log_clipped.unwrap(), full.log_clipped.unwrap());
        let counts = |m: &crate::scoring::Measures| {
            (m.certain_misses, m.bins.iter().map(|bin| (bin.n, bin.frequency)).collect::<Vec<_>>())
        };
        assert_eq!(counts(quick), counts(&full));
    }
}

/// The rows or the error, with the table cut into chunks of this size.
fn scanned(text: &str, chunk_size: usize, threads: usize) -> Result<Vec<(String, u32, u64)>> {
    let input = Input::bytes("t.csv", text.as_bytes());
    let options = ReadingOptions::default();
    let table = open_table(&input, &options)?;
    let reading = propose(&table, &options, Purpose::Score)?;
    let mut plan = Plan { chunk_size, threads, ..Plan::new(table.layout, reading, &options)? };
    let reopen = || Ok(open_table(&input, &options)?.body);
    let (rows, found) = scan(&mut plan, table.body, reopen, Rows::default)?;
    let rows = rows.chunks.iter().flat_map(|chunk| chunk.rows());
    Ok(rows
        .map(|row| {
            (
                found.forecasters.names[row.forecaster as usize].clone(),
                row.question,
                row.observation().key,
            )
        })
        .collect())
}

#[test]
fn no_row_is_lost_behind_many_empty_columns() {
    let header: String = (0..150).map(|column| format!("c{column},")).collect();
    let rows = ["0.7,1\n", "0.2,0\n", "0.9,0\n"].map(|row| ",".repeat(150) + row).concat();

    let read = scanned(&format!("{header}probability,outcome\n{rows}"), 1 << 16, 1).unwrap();

    assert_eq!(read.len(), 3);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn neither_chunks_nor_threads_change_a_row_or_an_error(
        rows in prop::collection::vec(("a|\"a\"|b|\"c,\r\nd\"|5\" pipe|a long name indeed", 0..12u8, 0..=10u8, 0..60u8), 0..40),
        chunk_size in 1..200usize,
        threads in 1..4usize,
    ) {
        let row = |(who, question, tenths, slip): &(String, u8, u8, u8)| {
            format!("{who},\"q\n{question}\",{},{}\r\n", if *slip == 0 { 70.0 } else { f64::from(*tenths) / 10.0 }, (question + u8::from(*slip == 1)) % 2)
        };
        let text = format!("who,question,probability,outcome\n{}", rows.iter().map(row).collect::<String>());
        prop_assert_eq!(scanned(&text, chunk_size, threads), scanned(&text, 1 << 16, 1));
    }

    #[test]
    fn any_bytes_are_read_or_refused_without_a_panic(
        pieces in prop::collection::vec(prop::sample::select(&[
            "p", "y", "question", ",", ",", ";", "\n", "\n", "\r", "\"", "0.5", "1", "%", "|", "---", "{", "}", "[", "]", ":", "sep=", "é", " ", "PK\x03\x04",
        ][..]), 0..30)
    ) {
        if let Err(error) = read(pieces.concat()) {
            prop_assert!(!error.diagnostic().hint.is_empty());
        }
    }
}
