//! Whose name a program's call is made under.

use serde_json::Value;

use crate::{
    Code, Error, Result,
    ledger::names,
    members::Rights,
    operations::{Sight, membership},
    text::quoted,
};

/// Who a call comes from, before its `forecaster` argument is read.
#[derive(Clone, Debug)]
pub enum Caller {
    /// A member, or the agent that `mcp --as` names. No argument changes the name.
    Known(String, Rights),
    /// An agent, which must name itself to write.
    Agent,
    /// A program on this machine, with the name to use if it gives none.
    Local(Option<String>),
}

impl Caller {
    pub(super) fn rights(&self) -> Rights {
        match self {
            Self::Known(_, rights) => *rights,
            Self::Agent | Self::Local(_) => Rights::Full,
        }
    }

    /// The caller's name, if they have one, and how much they see of others.
    pub(super) fn identify(&self, argument: Option<Value>) -> Result<(Option<String>, Sight)> {
        let named = match argument {
            None | Some(Value::Null) => None,
            Some(Value::String(name)) => Some(name),
            Some(_) => {
                let hint = "Give a name such as agent:scout.";
                return Err(Error::new(Code::BadValue, "the forecaster is not a string", hint));
            }
        };
        match self {
            Self::Known(own, _) => {
                refuse_other(own, named.as_deref())?;
                Ok((Some(own.clone()), Sight::Blind))
            }
            Self::Agent => {
                let who = named.map(|name| membership::prefixed("agent", &name)).transpose()?;
                Ok((who, Sight::Blind))
            }
            Self::Local(default) => {
                let Some(name) = named.as_ref().or(default.as_ref()) else {
                    return Ok((None, Sight::Full));
                };
                let who = names::checked_forecaster(name)?;
                let sight = Sight::usual_for(&who);
                Ok((Some(who), sight))
            }
        }
    }
}

/// A known caller may repeat their own name, with or without its prefix.
fn refuse_other(own: &str, named: Option<&str>) -> Result<()> {
    let Some(named) = named else { return Ok(()) };
    let is_short_form = own.split_once(':').is_some_and(|(_, short)| short == named);
    if named == own || is_short_form {
        return Ok(());
    }
    let message = format!("you are {own}, and cannot act as {}", quoted(named));
    Err(Error::new(Code::Forbidden, message, "Leave `forecaster` out."))
}
