//! The reports of `member`.

use super::Report;
use crate::{
    Diagnostic,
    operations::membership::{Invitation, MemberList},
    view::{Block, Document, Table, Words},
};

impl Report for Invitation {
    fn document(&self) -> Document {
        let mut blocks: Vec<_> = self.details.iter().map(Block::text).collect();
        if let Some(link) = &self.link {
            blocks.push(Block::text(format!(
                "Send {} this link. It signs one browser in, within seven days:",
                self.name
            )));
            blocks.push(Block::Code(link.clone()));
        }
        if let Some(token) = &self.token {
            let advice = Words::from(format!("Give {} this token, to send as ", self.name))
                .code("Authorization: Bearer …")
                .plain(". It is not shown again:");
            blocks.push(Block::Text(advice));
            blocks.push(Block::Code(token.clone()));
        }
        Document::untitled(blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for MemberList {
    fn document(&self) -> Document {
        if self.members.is_empty() {
            let none =
                "There are no members. A server that had some stays closed until it is restarted.";
            return Document::untitled(vec![Block::text(none)]);
        }
        let table = Table::with_rows("Members", &self.members)
            .text("member", |member| member.name.clone())
            .text("signs in by", |member| if member.agent { "token" } else { "link" })
            .text(
                "may",
                |member| if member.forecast_only { "only forecast" } else { "do everything" },
            )
            .text("added", |member| member.added.strftime("%F").to_string());
        Document::untitled(vec![Block::Table(table.finish())])
    }
}
