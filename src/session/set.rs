//! Plays the open set list: reads each piece ahead of its turn, and forgets those that are over.

use std::sync::Arc;

use super::{Document, Reply, Session};
use crate::files::FileError;
use crate::files::set::{ReadTurn, SetFile, SetPlayer, StartedSet};
use crate::piece::DocumentId;
use crate::protocol::{Command, Next, SetProgress, SetRequest, SetStatus};
use crate::sequencer::Sequencer;
use crate::setlist::{SetList, Turn};
use crate::text::{Invalid, unknown_name};

/// Edited pieces of a list that can be gone back to. Older ones are left to the recovery folder.
const MOST_EDITED: usize = 16;

#[derive(Debug)]
pub struct OpenSet {
    pub(super) player: SetPlayer,
    /// Its file's text when it was last read or written, with or without a fault.
    pub(super) seen: Arc<str>,
    /// The list before each edit, the latest last.
    pub(super) earlier: Vec<Arc<SetList>>,
    /// How many of its entries have been checked.
    pub(super) checked: usize,
    /// The serial of the last turn, and whether it still played, when the list was last tended.
    tended: Option<(Option<u64>, bool)>,
    queued: Option<u64>,
    /// The turn that `previous-piece` has queued, from which another press counts.
    stepped_back: Option<u64>,
    replay: Option<String>,
}

impl OpenSet {
    pub fn new(player: SetPlayer) -> Self {
        let (earlier, checked, tended, queued, stepped_back, replay) = Default::default();
        let seen = player.list().text.clone();
        Self { player, seen, earlier, checked, tended, queued, stepped_back, replay }
    }
}

fn standing(progress: Option<&SetProgress>) -> (Option<u64>, bool) {
    progress.map_or((None, false), |it| (it.serial, it.turn.is_some()))
}

impl Session {
    /// Plays on through a list, whose first turn is the first document.
    pub fn begin_set(&mut self, StartedSet { player, first }: StartedSet) {
        if let Some(document) = self.documents.first_mut() {
            document.turn = player.replay(first.serial, &first.piece, None);
        }
        self.set = Some(OpenSet::new(player));
        self.replies.push(Reply::Command(Command::BeginSet(first)));
    }

    /// Whether [`Self::tend_set`] has work, by how the sequencer was last seen to stand.
    pub fn set_needs_tending(&self, progress: Option<&SetProgress>) -> bool {
        let lacks_next = progress.is_none_or(|it| it.next == Next::Unknown);
        self.set.as_ref().is_some_and(|set| lacks_next || set.tended != Some(standing(progress)))
    }

    /// Says what has come on, reads the piece after it, and closes those that are over.
    pub fn tend_set(&mut self, sequencer: &Sequencer) {
        let progress = sequencer.set_progress();
        let (Some(set), now) = (&mut self.set, standing(progress.as_ref())) else { return };
        set.player.note_playing(now.0);
        if set.tended.replace(now) != Some(now) {
            set.replay = progress.as_ref().and_then(|it| replay(&set.player, it, sequencer));
            let piece = sequencer.piece();
            if let Some(command) = &set.replay {
                let brief = format!("{}, seed {}", piece.name(), piece.seed());
                self.replies.push(Reply::FileNotice(
                    format!("now {}: {command}", piece.name()),
                    Some(brief),
                ));
            }
            piece.document.into_iter().for_each(|id| self.note_opened(id));
        }
        self.close_finished(sequencer);
        if progress.is_none_or(|it| it.next == Next::Unknown) {
            self.queue_next(sequencer);
        }
    }

    /// Checks one more entry of the list, so that its fault is known long before its turn. False
    /// once all have been.
    pub fn check_set(&mut self) -> bool {
        let unchecked =
            self.set.as_mut().filter(|set| set.checked < set.player.list().entries.len());
        let Some(set) = unchecked else { return false };
        // The player keeps the fault.
        let _ = set.player.check(set.checked);
        set.checked += 1;
        self.pass_on_faults();
        true
    }

    pub fn answer_set(&mut self, sequencer: &Sequencer, request: &SetRequest) {
        self.tend_set(sequencer);
        let outcome = match request {
            SetRequest::Previous => self.step_back(sequencer),
            SetRequest::Play(entry) => self.play_entry(sequencer, *entry),
            SetRequest::Open(name) => self.open_named_set(sequencer, name),
            SetRequest::Edit(edit) => self.edit_set(sequencer, edit),
            SetRequest::AddPlaying => self.add_playing(sequencer),
            SetRequest::UndoEdit => self.undo_set_edit(sequencer),
            SetRequest::Close => {
                self.set = None;
                self.replies.push(Reply::Command(Command::LeaveSet));
                Ok(())
            }
        };
        self.pass_on_faults();
        outcome.unwrap_or_else(|problem| self.warn(problem));
    }

    pub fn set_status(&self) -> Option<SetStatus> {
        let OpenSet { player, tended, queued, replay, earlier, .. } = self.set.as_ref()?;
        let playing = tended.filter(|(_, is_on)| *is_on).and_then(|(serial, _)| serial);
        Some(SetStatus {
            list: player.list().clone(),
            playing: playing.and_then(|serial| player.entry_of(serial)),
            next: queued.and_then(|serial| player.entry_of(serial)),
            faults: (0..player.list().entries.len()).map(|it| player.fault(it).cloned()).collect(),
            replay: replay.clone(),
            can_undo: !earlier.is_empty(),
        })
    }

    /// The lists that can be opened, each with a line about it.
    pub fn set_listing(&self) -> Vec<(String, String)> {
        SetFile::listing(self.folders.config())
    }

    pub(super) fn open_set_mut(&mut self) -> Result<&mut OpenSet, Invalid> {
        self.set.as_mut().ok_or_else(|| Invalid::because("no set list is open"))
    }

    fn step_back(&mut self, sequencer: &Sequencer) -> Result<(), Invalid> {
        let (progress, set) = (sequencer.set_progress(), self.open_set_mut()?);
        let is_armed = progress.as_ref().is_some_and(|it| it.change_in.is_some());
        let stepped_back = set.stepped_back.filter(|it| is_armed && Some(*it) == set.queued);
        let read = set.player.read_before(stepped_back.or(standing(progress.as_ref()).0))?;
        set.stepped_back = Some(read.turn.serial);
        self.cue(sequencer, read);
        Ok(())
    }

    fn play_entry(&mut self, sequencer: &Sequencer, entry: usize) -> Result<(), Invalid> {
        let set = self.open_set_mut()?;
        if set.queued.and_then(|serial| set.player.entry_of(serial)) == Some(entry) {
            self.replies.push(Reply::Command(Command::NextPiece));
            return Ok(());
        }
        let read = set.player.read_entry(entry);
        // Its fault is the answer, and need not be told twice.
        set.player.take_warnings();
        self.cue(sequencer, read?);
        Ok(())
    }

    fn open_named_set(&mut self, sequencer: &Sequencer, name: &str) -> Result<(), Invalid> {
        let config = self.folders.config();
        let unknown = || Invalid(unknown_name("set list", name, SetFile::names(config)));
        self.open_set(sequencer, SetFile::named(name, config).ok_or_else(unknown)?)
    }

    /// Changes to the first piece of another list.
    pub(super) fn open_set(
        &mut self,
        sequencer: &Sequencer,
        file: Result<SetFile, FileError>,
    ) -> Result<(), Invalid> {
        if self.is_hosted {
            return Err(Invalid("the plug-in plays one piece, and no set list".into()));
        }
        let mut player = self.player_of(file.map_err(Invalid::because)?, sequencer);
        let first = player.read_next();
        player.take_warnings().into_iter().for_each(|warning| self.warn(warning));
        let first = first.ok_or_else(|| Invalid::because("no piece of that list can be played"))?;
        self.set = Some(OpenSet::new(player));
        self.cue(sequencer, first);
        Ok(())
    }

    /// A player for another list, within the same run.
    pub(super) fn player_of(&self, file: SetFile, sequencer: &Sequencer) -> SetPlayer {
        let seed = file.list.settings.seed.or(self.seed).unwrap_or_else(super::fresh_seed);
        let player = SetPlayer::new(file, Vec::new(), seed, sequencer.piece().form.length);
        match &self.set {
            Some(earlier) => player.numbered_after(&earlier.player),
            None => player,
        }
    }

    /// Changes to a turn by its transition, in place of any change that was on its way.
    fn cue(&mut self, sequencer: &Sequencer, read: ReadTurn) {
        let next = Next::Piece(self.open_turn(sequencer, read));
        let commands = [
            Command::Queue { after: None, next: Next::Unknown },
            Command::Queue { after: None, next },
            Command::NextPiece,
        ];
        self.replies.extend(commands.map(Reply::Command));
    }

    pub(super) fn queue_next(&mut self, sequencer: &Sequencer) {
        let Some(set) = &mut self.set else { return };
        set.queued = None;
        let read = set.player.read_next();
        let next = read.map_or(Next::End, |read| Next::Piece(self.open_turn(sequencer, read)));
        let after = standing(sequencer.set_progress().as_ref()).0;
        self.replies.push(Reply::Command(Command::Queue { after, next }));
        self.pass_on_faults();
    }

    /// Gives a turn its document: a new one, unless the same music was edited and left.
    fn open_turn(&mut self, sequencer: &Sequencer, read: ReadTurn) -> Arc<Turn> {
        let ReadTurn { turn, mut source } = read;
        let music =
            self.set.as_ref().and_then(|it| it.player.replay(turn.serial, &turn.piece, None));
        let is_left = |(id, edits): &(DocumentId, u64)| {
            let is_same =
                self.documents.get(id.0).is_some_and(|it| !it.is_closed && it.turn == music);
            is_same && *edits > 0 && Some(*id) != sequencer.piece().document
        };
        source.piece.document = sequencer.edits().find(is_left).map(|(id, _)| id);
        if source.piece.document.is_none() {
            let free = self.documents.iter().position(|document| document.is_closed);
            let id = DocumentId(free.unwrap_or(self.documents.len()));
            let document = Document::with_options(
                id,
                source.written,
                source.path,
                &mut source.piece,
                &source.named,
            );
            let mut document = document.among(&self.folders);
            document.turn = music;
            match free {
                Some(free) => self.documents[free] = document,
                None => self.documents.push(document),
            }
        }
        if let Some(set) = &mut self.set {
            set.queued = Some(turn.serial);
        }
        self.queued_document = source.piece.document;
        Arc::new(Turn { piece: source.piece.into(), ..turn })
    }

    /// Closes the documents of turns that are over, but for the latest that were edited.
    fn close_finished(&mut self, sequencer: &Sequencer) {
        self.keep_unsaved(sequencer);
        let queued = match sequencer.set_progress().map(|progress| progress.next) {
            Some(Next::Piece(turn)) => turn.piece.document,
            _ => None,
        };
        let is_edited = |id: &&DocumentId| sequencer.edits().any(|it| it.0 == **id && it.1 > 0);
        let edited = self.opened.iter().rev().filter(is_edited).take(MOST_EDITED).copied();
        let in_use = [
            sequencer.piece().document,
            sequencer.intended_document(),
            queued,
            self.queued_document,
        ];
        let kept: Vec<DocumentId> = edited.chain(in_use.into_iter().flatten()).collect();
        for (id, document) in (0..).map(DocumentId).zip(&mut self.documents) {
            if document.turn.is_some() && !document.is_closed && !kept.contains(&id) {
                document.close();
                self.opened.retain(|other| *other != id);
                self.recovery.forget(id);
                self.replies.push(Reply::Command(Command::Forget(id)));
            }
        }
    }

    fn pass_on_faults(&mut self) {
        let warnings = self.set.iter_mut().flat_map(|set| set.player.take_warnings());
        self.replies.extend(warnings.map(Reply::Warning));
    }
}

fn replay(player: &SetPlayer, progress: &SetProgress, sequencer: &Sequencer) -> Option<String> {
    player.replay(progress.turn.as_ref()?.serial, sequencer.piece(), progress.timed_bars())
}
