//! The real sequencer follows a simulated leader, on simulated time.

use lifesynth::unstable::engine::{EventSink, Scheduler, StampedEvent, Timeline, TransportSource};
use lifesynth::unstable::midi::{ClockSettings, Follow, Loss, Message};
use lifesynth::unstable::music::Tick;
use lifesynth::unstable::piece::Piece;
use lifesynth::unstable::protocol::{Command, EventKind, NoteId};
use lifesynth::unstable::sequencer::Sequencer;

use crate::bench::noise;

/// Seconds between the scheduler's turns, and by which it runs ahead.
const TURN: f64 = 0.002;
const HORIZON: f64 = 0.04;

/// Sixteen columns, a beat each, with a glider among blocks so that no beat is silent and no
/// sweep is like the last.
fn piece() -> Piece {
    let text = "2o2b2o2b2o2b2o$2o2b2o2b2o2b2o3$2b2o2b2o2b2o2b2o$2b2o2b2o2b2o2b2o4$3bo$4bo$2b3o5$!";
    let mut piece = Piece::preset("plain").unwrap();
    piece.set("pattern", format!("x = 16, y = 16\n{text}")).unwrap();
    piece
}

/// The column and key of each note of a beat.
type Chord = Vec<(u32, u8)>;

/// Each beat, when nobody leads.
fn score(beats: u64) -> Vec<Chord> {
    let (mut events, mut score) = (Vec::new(), vec![Vec::new(); beats as usize]);
    Sequencer::new(&piece()).advance_to(Tick::from_beats(beats), &mut events);
    for event in events {
        if let EventKind::NoteOn(note) = event.kind {
            score[event.tick.beats() as usize].push((note.cell.unwrap().0, note.pitch.key()));
        }
    }
    score
}

/// Hears notes as a MIDI port would: late ones at once, and cancelled ones never.
#[derive(Default)]
struct Ear {
    now: f64,
    /// Seconds from the sending of a note to its sound, within which it cannot be taken back.
    latency: f64,
    notes: Vec<(f64, Tick, (u32, u8))>,
    beats: Vec<f64>,
    held: Vec<NoteId>,
    losses: u32,
}

impl EventSink for Ear {
    fn handle(&mut self, StampedEvent { event, seconds, .. }: &StampedEvent, _: &Timeline) {
        let time = seconds.max(self.now + self.latency);
        match event.kind {
            EventKind::NoteOn(note) => {
                self.notes.push((time, event.tick, (note.cell.unwrap().0, note.pitch.key())));
                self.held.push(note.id);
            }
            EventKind::NoteOff(id) => self.held.retain(|held| *held != id),
            EventKind::Beat { .. } => self.beats.push(time),
            _ => {}
        }
    }

    fn cancel(&mut self) {
        self.notes.retain(|(time, ..)| *time <= self.now + self.latency);
        self.beats.retain(|time| *time <= self.now + self.latency);
    }

    fn clock_lost(&mut self) {
        self.losses += 1;
    }
}

struct Stage {
    scheduler: Scheduler,
    transport: TransportSource,
    ear: Ear,
    /// When the leader's next pulse is due, and the seconds between its pulses.
    due: f64,
    period: f64,
    /// When a pulse that is due at some time arrives.
    delivery: Box<dyn FnMut(f64) -> f64>,
    /// When each pulse was due.
    pulses: Vec<f64>,
}

impl Stage {
    fn new(bpm: f64, follow: Follow, lost: Loss) -> Self {
        let clock = ClockSettings {
            input: Some("leader".parse().unwrap()),
            follow,
            lost,
            ..Default::default()
        };
        let transport = TransportSource::new(&clock, Sequencer::new(&piece()).bpm());
        let (scheduler, ear) = (Scheduler::new(&piece(), &transport), Ear::default());
        let delivery = Box::new(|due| due);
        Self {
            scheduler,
            transport,
            ear,
            due: 1.0,
            period: 2.5 / bpm,
            delivery,
            pulses: Vec::new(),
        }
    }

    fn usual(bpm: f64) -> Self {
        Self::new(bpm, Follow::Position, Loss::Stop)
    }

    fn turn(&mut self, now: f64, message: Option<Message>) {
        self.ear.now = now;
        message.into_iter().for_each(|it| self.transport.midi_clock().unwrap().receive(now, it));
        self.scheduler.advance(now, now + HORIZON, &mut self.transport, &mut self.ear);
    }

    fn deliver(&mut self, time: f64, message: Option<Message>) {
        while self.ear.now + TURN < time {
            self.turn(self.ear.now + TURN, None);
        }
        self.turn(time.max(self.ear.now), message);
    }

    /// Sends messages just before the next pulse is due.
    fn send(&mut self, messages: &[Message]) -> &mut Self {
        messages.iter().for_each(|message| self.deliver(self.due - 0.003, Some(*message)));
        self
    }

    fn pulses(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            let arrival = (self.delivery)(self.due);
            self.deliver(arrival, Some(Message::Pulse));
            self.pulses.push(self.due);
            self.due += self.period;
        }
        self
    }

    fn beats(&mut self, count: usize) -> &mut Self {
        self.pulses(24 * count)
    }

    fn silence(&mut self, seconds: f64) -> &mut Self {
        self.due += seconds;
        self.deliver(self.due - 0.003, None);
        self
    }

    fn heard(&self) -> Vec<Chord> {
        let chords = self.ear.notes.chunk_by(|a, b| a.1 == b.1);
        chords.map(|chord| chord.iter().map(|(.., note)| *note).collect()).collect()
    }

    /// Milliseconds from each 24th pulse to its beat.
    fn errors(&self) -> Vec<f64> {
        assert_eq!(self.ear.beats.len(), self.pulses.len() / 24, "beats were lost or doubled");
        let pairs = self.ear.beats.iter().zip(self.pulses.iter().step_by(24));
        pairs.map(|(beat, pulse)| (beat - pulse) * 1000.0).collect()
    }
}

fn worst(errors: &[f64]) -> f64 {
    errors.iter().fold(0.0, |worst, error| error.abs().max(worst))
}

fn root_mean_square(errors: &[f64]) -> f64 {
    (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt()
}

use Message::{Continue, SongPosition, Start, Stop};

#[test]
fn pulses_while_stopped_set_the_tempo_only_and_column_one_sounds_once_on_the_next_after_start() {
    let mut stage = Stage::usual(97.0);
    stage.pulses(31);
    assert_eq!((stage.heard().len(), stage.scheduler.sequencer().bpm()), (0, 97.0));
    stage.pulses.clear();
    stage.silence(0.007).send(&[Start]).beats(20).send(&[Stop]).beats(2).pulses.truncate(480);
    assert_eq!(stage.heard(), score(20));
    assert!(worst(&stage.errors()) < 0.01 && stage.ear.held.is_empty());
}

#[test]
fn an_hour_with_two_milliseconds_of_jitter_loses_no_step_and_stays_within_half_a_millisecond() {
    let (mut stage, mut jitter) = (Stage::usual(120.0), noise(1));
    stage.delivery = Box::new(move |due| due + 0.002 * jitter());
    stage.send(&[Start]).beats(7200).send(&[Stop]);
    let errors = stage.errors();
    let (early, all) = (root_mean_square(&errors[8..40]), root_mean_square(&errors[8..]));
    println!(
        "RMS error: {early:.3} ms in bars 3 to 10, {all:.3} ms in all; worst {:.3}",
        worst(&errors[8..])
    );
    assert!(early < 0.5 && all < 0.5, "{early} {all}");
}

#[test]
fn a_ramp_is_followed_closely_and_a_jump_within_a_beat() {
    for (jitter, limit) in [(0.0, 0.5), (0.001, 3.0)] {
        let (mut stage, mut noise) = (Stage::usual(90.0), noise(2));
        stage.delivery = Box::new(move |due| due + jitter * noise());
        stage.send(&[Start]).beats(4);
        for pulse in 0..24 * 32 {
            stage.period = 2.5 / (90.0 + 60.0 * f64::from(pulse) / 768.0);
            stage.pulses(1);
        }
        for bpm in [60.0, 180.0, 120.0] {
            stage.period = 2.5 / bpm;
            stage.beats(4);
        }
        let errors = stage.send(&[Stop]).errors();
        println!("jitter {jitter}: worst error {:.3} ms", worst(&errors));
        assert!(worst(&errors) < limit, "{errors:.2?}");
        assert_eq!(stage.heard(), score(48));
    }
}

#[test]
fn pulses_in_bursts_and_a_hiccup_are_smoothed() {
    for size in [2.0, 3.0, 4.0] {
        let mut stage = Stage::usual(120.0);
        let burst = size * stage.period;
        stage.delivery = Box::new(move |due| 1.0 + ((due - 1.0) / burst - 1e-6).ceil() * burst);
        let errors = stage.send(&[Start]).beats(32).pulses(1).send(&[Stop]).errors_of_whole_beats();
        assert!(worst(&errors[8..]) < 1.0, "bursts of {size}: {errors:.2?}");
    }
    let mut stage = Stage::usual(120.0);
    stage.delivery = Box::new(|due| if (4.93..4.99).contains(&due) { 4.99 } else { due });
    let errors = stage.send(&[Start]).beats(16).send(&[Stop]).errors();
    assert!(worst(&errors) < 1.0, "{errors:.2?}");
}

impl Stage {
    /// As `errors`, after a last pulse that began a beat.
    fn errors_of_whole_beats(&mut self) -> Vec<f64> {
        self.ear.beats.truncate(self.pulses.len() / 24);
        self.errors()
    }
}

#[test]
fn a_loop_of_five_beats_repeats_the_right_columns_of_the_right_generation_on_time() {
    let ways: [&[Message]; 4] = [
        &[Stop, SongPosition(124), Continue],
        &[SongPosition(124)],
        &[Stop, Stop, Continue, SongPosition(124), Continue],
        &[SongPosition(124), Stop, SongPosition(124), Continue],
    ];
    let lap = &score(36)[31..];
    assert_ne!(lap, &score(20)[15..], "the generations sound alike");
    for way in ways {
        let mut stage = Stage::usual(120.0);
        for _ in 0..3 {
            stage.send(way).send(&[Continue]).beats(5);
        }
        stage.send(&[Stop]);
        assert_eq!(stage.heard(), [lap; 3].concat(), "{way:?}");
        assert!(worst(&stage.errors()) < 0.01, "{way:?}");
    }
}

/// A stage whose sound is 30 ms from the speaker, one beat into the third lap of beats 5 to 7.
fn looping(follow: Follow, way: &[Message]) -> Stage {
    let mut stage = Stage::new(120.0, follow, Loss::Stop);
    (stage.ear.latency, stage.transport.midi_clock().unwrap().foresees_loops) = (0.03, true);
    stage.send(&[SongPosition(20), Continue]).beats(3).send(way).beats(3).send(way).pulses(12);
    (stage.ear.notes, stage.ear.beats) = Default::default();
    stage.pulses(12).pulses.clear();
    stage
}

#[test]
fn despite_output_latency_a_learnt_loop_starts_each_lap_on_time_with_no_stray_note() {
    let score = score(40);
    for way in [&[Stop, SongPosition(20), Continue][..], &[SongPosition(20)]] {
        let mut stage = looping(Follow::Position, way);
        stage.beats(2).send(way).beats(3).send(way).pulses(60).send(&[Stop]).pulses(12);
        assert_eq!(stage.heard(), [&score[6..8], &score[5..8], &score[5..8]].concat());
        assert!(worst(&stage.errors()) < 0.01, "{:?}", stage.errors());

        // Each lap starts on the second beat of a bar, so the first is passed over.
        let mut stage = looping(Follow::Tempo, way);
        stage.beats(2).send(way).pulses(60).send(&[Stop]).pulses(12);
        assert_eq!(stage.heard(), [&score[10..12], &score[13..16]].concat());
        assert!(worst(&stage.errors()) < 0.01, "{:?}", stage.errors());
    }
}

#[test]
fn a_leader_that_leaves_a_learnt_loop_is_caught_up_with_at_once() {
    let (score, way) = (score(40), [Stop, SongPosition(20), Continue]);
    let leavings: [(&[Message], usize); 3] = [(&[], 8), (&[SongPosition(120)], 30), (&[Start], 0)];
    for (leaving, beat) in leavings {
        let mut stage = looping(Follow::Position, &way);
        stage.beats(2).send(leaving).pulses(60).send(&[Stop]);
        assert_eq!(stage.heard(), [&score[6..8], &score[5..6], &score[beat..beat + 3]].concat());
    }
    let mut stage = looping(Follow::Position, &way);
    stage.beats(2).send(&[Stop]).silence(0.1);
    assert!(stage.ear.held.is_empty() && !stage.scheduler.sequencer().is_playing());
    stage.send(&[Continue]).pulses(12);
    assert_eq!(stage.heard().last(), Some(&score[8]));
}

#[test]
fn any_order_of_messages_is_survived_and_a_start_then_plays_from_the_top() {
    let messages = [Start, Stop, Continue, SongPosition(0), SongPosition(3), SongPosition(40)];
    let mut dice = noise(4);
    let mut roll = |sides: usize| (dice().abs() * sides as f64) as usize;
    for (follow, lost) in [(Follow::Position, Loss::Run), (Follow::Tempo, Loss::Stop)] {
        let mut stage = Stage::new(140.0, follow, lost);
        stage.transport.midi_clock().unwrap().foresees_loops = true;
        for _ in 0..3000 {
            stage.send(&[messages[roll(6)]]).pulses([0, 0, 1, 6, 6, 6][roll(6)]);
            stage.silence([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.04, 0.7][roll(8)]);
        }
        stage.send(&[Stop]).beats(8);
        assert!(stage.ear.held.is_empty());
        (stage.ear.notes, stage.transport.midi_clock().unwrap().foresees_loops) =
            (Vec::new(), false);
        let heard = stage.send(&[Start]).beats(4).send(&[Stop]).heard();
        assert!(follow == Follow::Tempo || heard == score(4));
    }
}

#[test]
fn a_jump_keeps_live_settings() {
    let mut stage = Stage::usual(120.0);
    stage.send(&[Start]).beats(2);
    let root = Command::Set(piece().key("root").unwrap(), "D3".into());
    stage.scheduler.command(root, stage.ear.now, &mut stage.transport, &mut stage.ear).unwrap();
    stage.beats(6).send(&[Stop, SongPosition(0), Continue]).beats(1).send(&[Stop]);
    let raised: Chord = score(1)[0].iter().map(|(column, key)| (*column, key + 2)).collect();
    assert_eq!(stage.heard().last(), Some(&raised));
}

#[test]
fn stop_and_continue_between_beats_and_redundant_messages_skip_and_repeat_nothing() {
    let mut stage = Stage::usual(120.0);
    stage.send(&[Stop, Start, Start, Continue]).beats(2).send(&[Continue, SongPosition(8)]);
    stage.pulses(23).send(&[Stop]).silence(3.0).send(&[Continue]).pulses(25).send(&[Stop]);
    stage.beats(1).send(&[Continue]).beats(2).send(&[Stop]);
    assert_eq!((stage.heard(), stage.ear.losses), (score(6), 0));
}

#[test]
fn following_the_tempo_alone_needs_no_start_and_evolves_through_a_loop() {
    let mut stage = Stage::new(133.0, Follow::Tempo, Loss::Stop);
    stage.beats(4);
    for _ in 0..9 {
        stage.send(&[Stop, SongPosition(0), Continue]).beats(4);
    }
    stage.send(&[Stop]).beats(2);
    assert_eq!(stage.heard(), score(40));
}

#[test]
fn the_player_can_join_a_clock_that_sends_no_start() {
    let mut stage = Stage::usual(120.0);
    stage.beats(1);
    stage.scheduler.command(Command::StartOrStop, 1.49, &mut stage.transport, &mut ()).unwrap();
    stage.pulses.clear();
    assert_eq!(stage.beats(3).send(&[Stop]).heard(), score(3));
    assert!(worst(&stage.errors()) < 0.01);
}

#[test]
fn a_vanished_clock_is_told_once_and_stops_the_music_or_lets_it_run_on() {
    let mut stage = Stage::usual(120.0);
    stage.send(&[Start]).beats(4).pulses(3).silence(5.0);
    assert_eq!((stage.heard(), stage.ear.losses, stage.ear.held.len()), (score(5), 1, 0));

    let mut stage = Stage::new(120.0, Follow::Position, Loss::Run);
    stage.send(&[Start]).beats(4).silence(4.0).beats(4).send(&[Stop]);
    assert_eq!((stage.heard(), stage.ear.losses), (score(16), 1));
    let errors: Vec<f64> =
        (0..).zip(&stage.ear.beats).map(|(at, it)| it - 1.0 - 0.5 * f64::from(at)).collect();
    assert!(worst(&errors) < 1e-5, "{errors:?}");
}

/// The chords of some beats, without the silent ones that come once the glider has crashed.
fn chords_of(beats: std::ops::Range<usize>) -> Vec<Chord> {
    score(beats.end as u64).into_iter().skip(beats.start).filter(|it| !it.is_empty()).collect()
}

#[test]
fn after_a_far_song_position_the_music_catches_up_with_a_leader_that_has_played_on() {
    let mut stage = Stage::usual(120.0);
    stage.send(&[Start]).beats(1).send(&[Stop, SongPosition(16_000), Continue]).beats(16);
    let heard = stage.send(&[Stop]).heard();
    let joined = stage.ear.beats.len() - 1;
    assert!((1..16).contains(&joined), "{joined} beats were heard after the jump");
    assert_eq!(heard[1..], chords_of(4016 - joined..4016));
    let last_beat = stage.pulses[stage.pulses.len() - 24];
    assert!((stage.ear.beats.last().unwrap() - last_beat).abs() < 1e-5);
    assert!(stage.ear.held.is_empty());
}

#[test]
fn a_leader_that_stops_during_a_far_jump_is_found_where_it_stopped() {
    let mut stage = Stage::usual(120.0);
    stage.send(&[SongPosition(16_000), Continue]).beats(1).send(&[Stop]).beats(16);
    assert!(stage.heard().is_empty());
    assert_eq!(stage.send(&[Continue]).beats(2).send(&[Stop]).heard(), chords_of(4001..4003));
}

#[test]
fn a_leaders_tempo_is_played_but_is_no_edit_and_is_not_saved() {
    let mut stage = Stage::usual(97.0);
    let sequencer = stage.send(&[Start]).beats(4).scheduler.sequencer();
    assert_eq!((sequencer.bpm(), sequencer.snapshot().edits), (97.0, 0));
    assert_eq!(sequencer.saved().get(piece().key("bpm").unwrap()), 120.0.into());
}

#[test]
fn a_slow_leader_that_is_stopped_does_not_let_the_scheduler_run_ahead() {
    let mut stage = Stage::usual(20.0);
    stage.beats(8);
    let lead = stage.scheduler.computed() - stage.ear.now;
    assert!((0.0..HORIZON).contains(&lead), "{lead} s");
}
