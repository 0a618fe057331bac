//! `odds`.

use crate::{
    cli::{output::Report, page::Page},
    operations::calculators::Converted,
};

impl Report for Converted {
    fn render(&self, page: &mut Page) {
        page.strong(format!("Read as {}", self.from));
        page.table(
            &["", ">", ""],
            self.rows()
                .map(|(name, value, working)| vec![name.to_owned(), value, working.to_owned()]),
        );
        page.aside(self.notice);
    }
}
