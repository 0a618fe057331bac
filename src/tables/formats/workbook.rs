//! Workbooks: xlsx, xls and ods.

use std::{collections::BTreeSet, io::Cursor};

use calamine::{Data, Reader, Sheets};

use super::{
    builder::Builder,
    opening::{Fit, Opening},
    table::Table,
};
use crate::{
    Code, Diagnostic, Result,
    diagnostic::{Change, Control, Remedy},
    probability::number,
    tables::limits::{MOST_COLUMNS, bad_table, damaged, too_large},
    text::{listed, quoted},
};

type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// The sheet that was asked for, or else the first that fits best.
pub fn open(name: &str, bytes: &[u8], opening: &Opening<'_>) -> Result<Table> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|cause| damaged(name, cause))?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.sort_by_key(|sheet| sheet.visible != calamine::SheetVisible::Visible);
    let sheets: Vec<_> = sheets.into_iter().map(|sheet| sheet.name).collect();
    let wanted = opening.options.sheet.as_ref();
    let mut best: Option<(Option<Fit>, &String, Result<Table>)> = None;
    for sheet in &sheets {
        if wanted.is_some_and(|wanted| !wanted.eq_ignore_ascii_case(sheet)) {
            continue;
        }
        let title = if sheets.len() > 1 {
            format!("{name}, sheet {}", quoted(sheet))
        } else {
            name.to_owned()
        };
        let table = read_sheet(&mut book, sheet, &title);
        let fit = table.as_ref().ok().map(opening.fit);
        if best.as_ref().is_none_or(|(best_fit, ..)| fit > *best_fit) {
            best = Some((fit, sheet, table));
        }
        if fit == Some(Fit::Scorable) {
            break;
        }
    }
    let Some((_, sheet, table)) = best else {
        let hint = format!("Its sheets are: {}.", listed(&sheets));
        return Err(bad_table("the workbook has no such sheet", hint).in_file(name));
    };
    let mut table = table?;
    if wanted.is_none() && sheets.len() > 1 {
        let others =
            listed(sheets.iter().filter(|other| *other != sheet).map(|other| quoted(other)));
        let message = format!("only the sheet {} was read, and not {others}", quoted(sheet));
        let remedy =
            Remedy::new("To read another, name it with {}.", [Change::Use(Control::Sheet)]);
        table
            .layout
            .warnings
            .push(Diagnostic::warning(Code::LeftOut, message, remedy).in_file(name));
    }
    Ok(table)
}

fn read_sheet(book: &mut Book<'_>, sheet: &str, title: &str) -> Result<Table> {
    let mut rows = SheetRows::default();
    rows.read(book, sheet, title)?;
    // A cell shown as 90% holds 0.9, which needs its sign only where 80 stands for 80%.
    let mixed: BTreeSet<_> = rows.with_percents.intersection(&rows.with_large).copied().collect();
    if !mixed.is_empty() {
        rows = SheetRows { signed: mixed, ..SheetRows::default() };
        rows.read(book, sheet, title)?;
    }
    let mut table = rows.builder.finish(title, "row", None)?;
    table.layout.hides_percent_signs = !matches!(book, Sheets::Xlsx(_));
    Ok(table)
}

#[derive(Default)]
struct SheetRows {
    builder: Builder,
    row: u32,
    cells: Vec<String>,
    /// The columns with a cell that is shown as a percentage.
    with_percents: BTreeSet<u32>,
    /// The columns with a plain number above 1.
    with_large: BTreeSet<u32>,
    /// The columns whose percentages are written with their sign.
    signed: BTreeSet<u32>,
}

impl SheetRows {
    fn read(&mut self, book: &mut Book<'_>, sheet: &str, name: &str) -> Result<()> {
        if let Sheets::Xlsx(book) = book {
            // Cell by cell, as one stray cell far away would make the whole range enormous.
            let mut reader =
                book.worksheet_cells_reader(sheet).map_err(|cause| damaged(name, cause))?;
            let percent_styles: Vec<_> = reader.styles().iter().map(shows_percent).collect();
            while let Some((cell, style)) =
                reader.next_cell_with_style_id().map_err(|cause| damaged(name, cause))?
            {
                let is_percent = percent_styles.get(style) == Some(&true);
                self.add(cell.get_position(), &cell.get_value().clone().into(), is_percent, name)?;
            }
        } else {
            let range = book.worksheet_range(sheet).map_err(|cause| damaged(name, cause))?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                self.add((top + row as u32, left + column as u32), value, false, name)?;
            }
        }
        self.end_row();
        Ok(())
    }

    fn add(
        &mut self,
        (row, column): (u32, u32),
        value: &Data,
        is_percent: bool,
        name: &str,
    ) -> Result<()> {
        if row != self.row {
            self.end_row();
            self.row = row;
        }
        if column as usize >= MOST_COLUMNS {
            return Err(too_large("the sheet", "20,000 columns", "Put one forecast in each row.")
                .in_file(name));
        }
        let mut text = text(value);
        if text.is_empty() {
            return Ok(());
        }
        match (value, is_percent) {
            (Data::Float(share), true) if self.signed.contains(&column) => {
                text = format!("{}%", number::to_figures(share * 100.0, 15));
            }
            (Data::Float(_), true) => {
                self.with_percents.insert(column);
            }
            _ if number::decimal(&text).is_some_and(|number| number > 1.0) => {
                self.with_large.insert(column);
            }
            _ => {}
        }
        self.cells.resize(self.cells.len().max(column as usize + 1), String::new());
        self.cells[column as usize] = text;
        self.builder.check_size(name)
    }

    fn end_row(&mut self) {
        self.builder.row(u64::from(self.row) + 1, &std::mem::take(&mut self.cells));
    }
}

/// A % sign in quotes or after a backslash is only a letter, and does not scale the number.
fn shows_percent(style: &calamine::Style) -> bool {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    code.replace("\\%", "").split('"').step_by(2).any(|unquoted| unquoted.contains('%'))
}

fn text(value: &Data) -> String {
    match value {
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            let clock = format!("{hour:02}:{minute:02}:{second:02}");
            match time.as_f64() {
                0.0..1.0 => clock,
                _ if !time.is_datetime() => value.to_string(),
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {clock}"),
            }
        }
        // OpenDocument writes a time of day as PT09H30M00S.
        Data::DurationIso(time) => {
            time.trim_start_matches("PT").trim_end_matches('S').replace(['H', 'M'], ":")
        }
        // A spreadsheet shows fifteen figures, so that 1 − 0.9 is 0.1 and lands in that bin.
        Data::Float(number) => number::to_figures(*number, 15).to_string(),
        other => other.to_string(),
    }
}
