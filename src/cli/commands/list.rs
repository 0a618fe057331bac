//! `list` and `due`.

use std::{io::Write, process::ExitCode};

use crate::{
    Diagnostic, Result,
    cli::{
        output::{self, Output, Report},
        page::Page,
    },
    operations::{
        Context, calendar,
        listing::{self, Due, DueQuestions, QuestionList},
        views::{EstimateView, QuestionRow},
    },
    text::counted,
};

#[derive(clap::Args)]
pub struct DueOptions {
    #[command(flatten)]
    request: DueQuestions,
    /// Print every open question's due date as an iCalendar file
    #[arg(long, conflicts_with_all = ["by", "tag", "who", "json"])]
    ics: bool,
}

pub fn due(context: &Context, options: DueOptions, output: Output) -> Result<ExitCode> {
    if !options.ics {
        return output.show(&listing::due_questions(context, options.request)?);
    }
    let calendar = calendar::due_dates(context)?;
    output::print(|out| out.write_all(calendar.as_bytes()))
}

impl Report for QuestionList {
    fn render(&self, page: &mut Page) {
        if self.total == 0 {
            return page.say("No question matches. Ask one with `calibrant add`.");
        }
        table(page, &self.questions);
        let shown = if self.questions.len() < self.total {
            format!("{} of ", self.questions.len())
        } else {
            String::new()
        };
        page.aside(format!("{shown}{}", counted(self.total, "question")));
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for Due {
    fn render(&self, page: &mut Page) {
        match self.list.questions.first() {
            None => page.say("Nothing is due."),
            Some(first) => {
                table(page, &self.list.questions);
                page.aside(format!("Resolve one with: calibrant resolve {}", first.id));
            }
        }
        if let Some((next, day)) =
            self.next.as_ref().and_then(|next| Some((next, next.resolve_by?)))
        {
            page.aside(format!("Next is {}, on {day}.", next.id));
        }
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.list.warnings
    }
}

fn table(page: &mut Page, questions: &[QuestionRow]) {
    let text = |estimate: Option<&EstimateView>| {
        estimate.map(|estimate| estimate.gist.clone()).unwrap_or_default()
    };
    let row = |question: &QuestionRow| {
        let pool = if question.hidden { "hidden".to_owned() } else { text(question.others_pool()) };
        let due = question.resolve_by.map(|day| day.to_string()).unwrap_or_default();
        vec![
            question.id.clone(),
            due,
            question.standing(),
            text(question.yours.as_ref()),
            pool,
            question.title.clone(),
        ]
    };
    page.table(&["id", "due", "status", "you", "pool", "~question"], questions.iter().map(row));
}
