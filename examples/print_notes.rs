//! Runs a sequencer for two bars, changes its key, and prints the notes of two more.

use lifesynth::{Command, EventKind, Piece, Sequencer, Tick};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut piece = Piece::preset("plain")?;
    piece.set("pattern", "pulsar")?;

    let mut sequencer = Sequencer::new(&piece);
    let mut events = Vec::new();
    sequencer.advance_to(Tick::from_beats(8), &mut events);
    sequencer.apply(Command::Set(piece.key("root")?, "G3".into()))?;
    sequencer.advance_to(Tick::from_beats(16), &mut events);

    for event in events {
        if let EventKind::NoteOn(note) = event.kind {
            println!(
                "beat {:2}: {} ({:.1} Hz)",
                event.tick.beats(),
                note.pitch,
                note.pitch.hertz()
            );
        }
    }
    Ok(())
}
