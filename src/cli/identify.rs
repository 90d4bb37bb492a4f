//! `lifesynth identify`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::evolve::Start;
use super::progress::Progress;
use super::{Failure, say};
use crate::life::{Identity, USUAL_GENERATIONS, identify};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// Give up after this many generations [default: after some seconds of work]
    #[arg(short, long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let world = args.start.world(args.start.pattern()?)?;
    let (progress, most) =
        (Progress::start("watching"), args.generations.unwrap_or(USUAL_GENERATIONS));
    let identity =
        identify(world, args.generations, |age| progress.goes_on(age as f64 / most as f64))?;
    if !progress.goes_on(1.0) {
        return Err(Failure::work(format_args!("interrupted; {identity}")));
    }
    drop(progress);

    let answer = if args.json { to_json(identity).to_string() } else { identity.to_string() };
    writeln!(io::stdout(), "{answer}")?;
    if matches!(identity, Identity::Unsettled { .. }) && args.generations.is_none() {
        say("note: --generations N looks further");
    }
    Ok(())
}

fn to_json(identity: Identity) -> Value {
    match identity {
        Identity::Empty => json!({ "kind": "empty" }),
        Identity::StillLife { cells } => json!({ "kind": "still life", "cells": cells }),
        Identity::Oscillator { period, cells } => {
            json!({ "kind": "oscillator", "period": period, "cells": cells })
        }
        Identity::Spaceship { period, dx, dy, dz, cells } => json!({
            "kind": "spaceship", "period": period, "cells": cells,
            "dx": dx, "dy": dy, "dz": dz, "speed": identity.speed(),
        }),
        Identity::Gun { period } => json!({ "kind": "gun", "period": period }),
        Identity::Grows { generation, period, gain } => {
            json!({ "kind": "grows", "generation": generation, "period": period, "gain": gain })
        }
        Identity::Dies { generation } => json!({ "kind": "dies", "generation": generation }),
        Identity::Settles { generation, cells, period } => {
            json!({ "kind": "settles", "generation": generation, "cells": cells, "period": period })
        }
        Identity::Unsettled { generation, cells } => {
            json!({ "kind": "unsettled", "generation": generation, "cells": cells })
        }
    }
}
