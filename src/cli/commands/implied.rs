//! `implied`.

use crate::{
    cli::{output::Report, page::Page},
    operations::calculators::Fair,
};

impl Report for Fair {
    fn render(&self, page: &mut Page) {
        page.strong(format!("Probabilities by the {} method", self.method));
        page.table(&[">decimal odds", ">1 / odds", ">without margin"], self.rows().map(Vec::from));
        self.working.iter().for_each(|step| page.say(step));
        page.aside(self.notice);
    }
}
