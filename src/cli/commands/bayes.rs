//! `bayes`.

use crate::{
    cli::{output::Report, page::Page},
    operations::calculators::Posterior,
};

impl Report for Posterior {
    fn render(&self, page: &mut Page) {
        page.strong(format!("From {} to {}", self.prior.brief(), self.posterior.brief()));
        self.working.iter().for_each(|step| page.item("  ", step));
    }
}
