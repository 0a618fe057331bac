//! Each layout is read rightly or not at all, whatever else the table holds and in whatever order.

use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

use crate::{
    Result,
    scoring::Scorer,
    tables::{Input, Needs, OpenTable, ReadingOptions, Sheet, open_table},
};

type Column = (String, Vec<String>);

/// The names of columns that have nothing to do with the forecast. Any may hold any kind of value.
const UNRELATED: [&str; 24] = [
    "x1",
    "feature_7",
    "age",
    "sex",
    "smoker",
    "fold",
    "weekend",
    "humidity",
    "ratio",
    "city",
    "colour",
    "notes",
    "status",
    "category",
    "hypertension",
    "income",
    "index",
    "row",
    "group",
    "amount",
    "alpha",
    "z",
    "name",
    "date",
];

fn read(text: &str, options: &ReadingOptions) -> Result<Sheet> {
    let input = Input::bytes("t.csv", text.as_bytes());

    Sheet::read(
        vec![OpenTable { table: open_table(&input, options)?, input: &input }],
        options,
        Needs::PLAIN,
    )
}

fn brier(text: &str, options: &ReadingOptions) -> Result<f64> {
    let rows: Vec<_> = read(text, options)?
        .record
        .yes_no
        .into_iter()
        .flat_map(|track| track.observations)
        .collect();
    Ok(Scorer::new().score(&rows).brier.unwrap_or(f64::NAN))
}

fn csv(columns: &[Column]) -> String {
    let line = |cells: Vec<&str>| cells.join(",") + "\n";
    let rows = (0..columns[0].1.len())
        .map(|row| line(columns.iter().map(|(_, cells)| &*cells[row]).collect()));
    line(columns.iter().map(|(name, _)| &**name).collect()) + &rows.collect::<String>()
}

/// One of the layouts that need no flags, holding these percentages and outcomes.
fn layout(which: usize, rows: &[(u32, bool)]) -> Vec<Column> {
    let column = |name: &str, cell: &dyn Fn(usize, u32, bool) -> String| {
        (
            name.to_owned(),
            rows.iter().enumerate().map(|(row, &(percent, yes))| cell(row, percent, yes)).collect(),
        )
    };
    let fraction = |name| column(name, &|_, percent, _| (f64::from(percent) / 100.0).to_string());
    let words = |name, yes: &str, no: &str| {
        column(name, &|_, _, is_yes| if is_yes { yes } else { no }.to_owned())
    };
    let percents = |name| column(name, &|_, percent, _| percent.to_string());
    match which {
        0 => vec![fraction("probability"), words("outcome", "yes", "no")],
        1 => vec![percents("confidence"), words("is_correct", "True", "False")],
        2 => vec![fraction("probwin"), words("probwin_outcome", "1", "0")],
        3 => vec![
            column("prob_0", &|_, percent, _| (f64::from(100 - percent) / 100.0).to_string()),
            fraction("prob_1"),
            words("y_true", "1", "0"),
        ],
        4 => vec![
            column("true_label", &|row, _, _| (row % 7).to_string()),
            column("pred_label", &|row, _, yes| ((row + usize::from(!yes)) % 7).to_string()),
            fraction("confidence"),
        ],
        5 => vec![
            words("y_true", "1", "0"),
            column("y_pred", &|_, percent, _| u8::from(percent >= 50).to_string()),
            fraction("y_prob"),
        ],
        6 => vec![fraction("p_home"), words("home_won", "✓", "✗")],
        7 => vec![fraction("xgb"), words("y", "1", "-1")],
        8 => vec![fraction("risk"), words("relapsed", "1", "0")],
        9 => vec![percents("mine"), words("result", "won", "lost")],
        _ => vec![
            fraction("probability"),
            words("isResolved", "true", "true"),
            words("resolution", "YES", "NO"),
        ],
    }
}

fn unrelated(name: &str, rows: usize, rng: &mut ChaCha8Rng) -> Column {
    let kind = rng.random_range(0..9);
    let cell = |row: usize| match kind {
        0 => format!("{:.3}", rng.random::<f64>()),
        1 => rng.random_range(0..2).to_string(),
        2 => ["yes", "no"][rng.random_range(0..2)].to_owned(),
        3 => rng.random_range(1..100).to_string(),
        4 => (rng.random_range(1..20) * 5).to_string(),
        5 => ["red", "green"][rng.random_range(0..2)].to_owned(),
        6 => row.to_string(),
        7 => format!("{}%", rng.random_range(1..100)),
        _ => format!("a few words of text {row}"),
    };
    (name.to_owned(), (0..rows).map(cell).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: std::env::var("PROPTEST_CASES").map_or(600, |cases| cases.parse().unwrap()), ..crate::seeded() })]

    #[test]
    fn unrelated_columns_and_their_order_never_give_another_score(
        which in 0..11usize,
        count in prop::sample::select(&[4, 6, 12, 40, 150][..]),
        extras in prop::sample::subsequence(&UNRELATED[..], 0..5),
        seed: u64,
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let percents: Vec<u32> = (0..count).map(|_| rng.random_range(1..20) * 5).collect();
        let rows: Vec<_> = percents.into_iter().map(|percent| (percent, rng.random_ratio(percent, 100))).collect();
        let errors = rows.iter().map(|&(percent, yes)| (f64::from(percent) / 100.0 - f64::from(yes)).powi(2));
        let expected = errors.sum::<f64>() / count as f64;
        let mut columns = layout(which, &rows);
        let options = ReadingOptions::default();
        let alone = brier(&csv(&columns), &options);
        prop_assert!(count < 40 || alone.is_ok(), "{alone:?}");
        columns.extend(extras.iter().map(|name| unrelated(name, count, &mut rng)));
        columns.shuffle(&mut rng);
        for found in [alone, brier(&csv(&columns), &options)].into_iter().flatten() {
            prop_assert!((found - expected).abs() < 1e-9, "{}", csv(&columns));
        }
    }
}

/// The table of these rows, with a space for each line end.
fn table(rows: &str) -> String {
    rows.replace(' ', "\n")
}

#[test]
fn these_layouts_need_no_flags() {
    for (rows, expected) in [
        ("0,1,y 0.9,0.1,0 0.2,0.8,1", 0.025),
        ("1,0,y 0.1,0.9,0 0.8,0.2,1", 0.025),
        ("p,isResolved,resolution 0.9,true,YES 0.5,false,NO", 0.01),
        ("proba_1,proba_0,label 0.1,0.9,0 0.8,0.2,1", 0.025),
        ("prob_home,prob_away,home_win 0.1,0.9,0 0.8,0.2,1", 0.025),
        ("label,prediction,confidence 0,0,0.9 1,0,0.6 1,1,0.8", 0.41 / 3.0),
        ("label,prediction,confidence 0,0,0.1 1,0,0.4 1,1,0.8", 0.41 / 3.0),
        ("label,confidence,correct 0,0.9,1 1,0.6,0 1,0.8,1", 0.41 / 3.0),
        ("label,prob,correct 0,0.6,1 1,0.9,1 0,0.2,1 1,0.7,0", 0.125),
        ("gold,answer,confidence A,A,90 B,C,60 D,D,80", 0.41 / 3.0),
        ("label,pred,score 3,3,0.9 7,2,0.6 5,5,0.8", 0.41 / 3.0),
        ("p,outcome,resolved 0.1,0,true 0.8,1,true 0.9,0,false", 0.025),
        ("p,outcome,status 0.1,0,closed 0.8,1,resolved 0.9,0,open 0.9,0,cancelled", 0.025),
        ("p,outcome,resolved 0.1,0,no 0.8,1,yes", 0.025),
        ("p,resolved 0.1,no 0.8,yes", 0.025),
        ("p,y 1.0004,1 0.5,0", 0.125),
        ("true_label,pred_label,confidence cat,cat, dog,cat,0.1 fox,Fox.,0.8", 0.025),
    ] {
        let found = brier(&table(rows), &ReadingOptions::default());
        assert!(
            found.as_ref().is_ok_and(|found| (found - expected).abs() < 1e-9),
            "{rows}: {found:?}"
        );
    }
}

#[test]
fn these_are_asked_about_and_each_suggestion_can_be_followed() {
    for (rows, expected) in [
        ("case,smoker,model_a,relapsed 1,0,0.9,1 2,1,0.2,0 3,1,0.3,0", &[][..]),
        ("risk,hypertension,diagnosis 0.9,1,M 0.2,1,B 0.3,0,B 0.8,0,M", &[]),
        ("cloud,dewpoint,rain 88,13.1,1 23,4.5,0 91,15.2,1", &[]),
        (
            "price,side,outcome 0.9,Yes,Yes 0.8,No,No 0.3,No,Yes",
            &["--predicted side", "--outcome outcome --yes yes"],
        ),
        ("max_price,min_price,outcome 0.9,0.2,1 0.4,0.1,0", &[]),
        (
            "gold,answer,said_conf,token_conf A,A,0.9,0.8 B,C,0.6,0.7 D,D,0.8,0.9",
            &[
                "--probability said_conf --probability token_conf",
                "--probability said_conf",
                "--probability token_conf",
            ],
        ),
        ("p,isResolved 0.9,true 0.2,false", &[]),
        ("actual_share,outcome 0.6,1 0.3,0", &[]),
        ("confidence,correct 5,1 4,1 2,0", &[]),
        ("y_true,y_prob junk,0.9 keep,0.2 junk,0.6 keep,0.4", &["--yes junk"]),
        ("y,p 1,0.9 0,0.2 -1,0.6 -1,0.5", &["--void=-1"]),
        ("p,result 0.9,win 0.2,loss 0.5,pass 0.5,pass", &["--void pass"]),
        ("pop,obs 0.1,0 0.8,2.4 0.6,1.5 0.4,0", &["--yes-above 0"]),
        ("y,logit 1,2.2 0,-1.4", &["--probability logit --scale logit"]),
        (
            "a_conf,a_correct,b_conf,b_correct 0.6,1,0.7,0",
            &[
                "--probability a_conf --outcome a_correct",
                "--probability b_conf --outcome b_correct",
            ],
        ),
        ("y,prob_0 1,0.2 0,0.7", &["--probability prob_0 --yes 0"]),
        ("p,y 20%,0 0.3,1", &["--scale fraction", "--scale percent"]),
        ("label,pred,prob a,a,0.9 b,b,0.2 a,b,0.4", &["--outcome label --yes a"]),
        (
            "a,a_outcome,b,b_outcome 0.6,1,0.4,0",
            &["--probability a --outcome a_outcome", "--probability b --outcome b_outcome"],
        ),
        (
            "outcome,resolution,p YES,NO,0.1 NO,YES,0.9 YES,YES,0.8",
            &["--outcome resolution", "--outcome outcome"],
        ),
    ] {
        let error = brier(&table(rows), &ReadingOptions::default()).expect_err(rows);
        let suggestions = &error.diagnostic().suggestions;
        assert_eq!(
            suggestions.iter().map(|suggestion| suggestion.typed()).collect::<Vec<_>>(),
            expected,
            "{rows}: {error}"
        );
        for suggestion in suggestions {
            let mut options = ReadingOptions::default();
            for change in &suggestion.changes {
                options.apply(change).unwrap();
            }
            assert!(brier(&table(rows), &options).is_ok(), "{rows}: {}", suggestion.typed());
        }
    }
}

#[test]
fn a_doubtful_result_comes_with_its_likely_cause() {
    for (rows, says) in [
        ("p,y 0.9,0 0.8,0 0.2,1 0.1,1", "point the wrong way"),
        ("probability,y 1,1 0,0 1,1", "equal to the outcome"),
        ("y_pred,y_true 1,1 0,1 1,0", "all 0 or 1"),
        ("p,y,sample_weight 0.9,1,1 0.2,0,10", "sample_weight"),
        ("p,result 0.9,right 0.2,right 0.1,wrong", "under 50%"),
        ("p,y 1.0004,1 0.5,0", "clipped 1 fraction"),
        ("p,y 0.9,✓ 0.2, 0.8,✓ 0.7,✓", "only one outcome and blanks"),
        ("p,relapsed 0.9,1 0.2,0", "taken as the outcome"),
    ] {
        let warnings = read(&table(rows), &ReadingOptions::default()).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].message.contains(says), "{rows}: {warnings:?}");
    }
    assert_eq!(
        read(&table("p,y,weight 0.9,1,1 0.2,0,1"), &ReadingOptions::default()).unwrap().warnings,
        []
    );
}

#[test]
fn a_wide_table_says_which_columns_are_not_forecasters() {
    let text =
        table("runs,won,lost,coin,elo,Bo,y 9,1,0,1,0.7,80,1 3,0,1,1,0.4,30,0 4,1,0,0,0.6,55,1");
    let sheet = read(&text, &ReadingOptions { wide: true, ..ReadingOptions::default() }).unwrap();
    assert_eq!(sheet.columns.probability, ["coin", "elo", "Bo"]);
    let passed = "\"runs\" (whole numbers), \"won\" (a copy of the outcome), \"lost\" (the opposite of the outcome)";
    assert!(sheet.warnings[0].message.ends_with(passed), "{:?}", sheet.warnings);
}
