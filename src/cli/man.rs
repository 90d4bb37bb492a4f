//! `lifesynth man`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, EXAMPLES, Failure};

const CLOSING_SECTIONS: &str = r".SH FILES
The config folder is ~/.config/lifesynth on Linux.
.TP
studio.toml
Devices, ports, destinations and mappings.
.TP
presets/
Presets of your own, which open by name, and whatever is saved while playing.
.TP
sets/
Set lists of your own, which open by name.
.TP
controllers/
Descriptions of controllers that are not built in.
.TP
recovered/
Changes that were never saved.
.SH ENVIRONMENT
.TP
LIFESYNTH_CONFIG
The config folder, in place of the usual one.
.TP
NO_COLOR
Turns colour off.
.SH EXIT STATUS
0 on success, also after Ctrl\-C in play; 2 for a wrong call; 1 otherwise.
";

/// One page for the program, with the options of each command in a section of its own.
pub fn run() -> Result<(), Failure> {
    let mut page = Vec::new();
    let man = Man::new(Cli::command());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    for command in Cli::command().get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
        writeln!(page, ".SH \"LIFESYNTH {}\"\n{about}.", name.to_uppercase())?;
        let mut options = Vec::new();
        Man::new(command.clone()).render_options_section(&mut options)?;
        page.extend(String::from_utf8_lossy(&options).replace(".SH ", ".SS ").bytes());
    }
    write!(page, ".SH EXAMPLES\n.nf\n{}\n.fi\n{CLOSING_SECTIONS}", EXAMPLES.replace('-', r"\-"))?;
    Ok(io::stdout().write_all(&page)?)
}
