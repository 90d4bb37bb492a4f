//! Half an hour under JACK, with a set list, the window, MIDI both ways, a take and random commands.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::peer::{Peer, stuck_notes};
use crate::performer::{Performer, STUDIO};
use crate::program::{Holdings, Room, wait_for};
use crate::stalls::{self, Stall};
use crate::{Targets, extremes, minutes, punctuality};

const SET_LIST: &str = "endless = true
length = '8 bars'
piece = [
    { preset = 'garden' },
    { preset = 'groove', transition = 'blend 2 bars', carry = 'key, world' },
    { preset = 'waltz', transition = 'cut' },
    { preset = 'techno', carry = 'tempo' },
]";
const GESTURE: Duration = Duration::from_millis(100);
/// Time for a stop to take effect.
const SETTLING: Duration = Duration::from_secs(1);
/// How long after a stall its late notes may arrive, and the first note of postponed music.
const AFTERMATH: Duration = Duration::from_millis(100);
const AFTER_A_PAUSE: Duration = Duration::from_secs(10);

pub fn report(targets: &mut Targets) {
    let (room, peer, stalls) = (Room::small(), Peer::start(), stalls::watch());
    fs::write(room.path("studio.toml"), STUDIO).unwrap();
    fs::write(room.path("set.toml"), SET_LIST).unwrap();
    let playing = room.play(
        "set.toml --seed 1 --audio jack --midi-out jack:peer:in --clock-out jack:peer:in \
         --midi-in jack:peer:out --osc 0 --record set.take",
    );
    let port = wait_for("the OSC port", || {
        playing.said().split_once("OSC on 127.0.0.1:")?.1.split_once('\n')?.0.parse().ok()
    });
    let mut performer = Performer::new(port, peer.controller.clone());
    sleep(SETTLING);

    let (mut received, mut holdings, mut stuck) = (Vec::new(), Vec::new(), 0);
    for _ in 0..minutes(30) {
        let end = Instant::now() + Duration::from_secs(60) - 2 * SETTLING;
        while Instant::now() < end {
            performer.gesture();
            sleep(GESTURE);
        }
        performer.let_go();
        sleep(SETTLING);
        performer.ask("stop", Vec::new());
        sleep(SETTLING);
        received.extend(peer.received());
        stuck += stuck_notes(&received);
        holdings.push(playing.holdings());
        performer.ask("start", Vec::new());
    }
    sleep(SETTLING);
    let said = playing.quit();
    received.extend(peer.received());
    stuck += stuck_notes(&received);

    println!("\n{} minutes live, with {} gestures", holdings.len(), performer.gestures);
    println!("Keys down after each minute's stop and after quitting: {stuck}");
    targets.check(stuck == 0, "no stuck note");
    let notes = punctuality::judge(&received, &room.path("set.take"), peer.rate);
    report_lateness(&notes, &Vec::from_iter(stalls.try_iter()), targets);
    let counted = said.lines().last().filter(|it| it.contains("dropout") || it.contains(" note"));
    println!("By its own count: {}", counted.unwrap_or("no dropout and no late note"));
    report_growth(&holdings, targets);
}

fn report_lateness(notes: &punctuality::Punctuality, stalls: &[Stall], targets: &mut Targets) {
    let unexplained = |times: &[Instant], within: Duration| {
        times.iter().filter(|at| !stalls.iter().any(|stall| stall.explains(**at, within))).count()
    };
    let unexplained =
        unexplained(&notes.late, AFTERMATH) + unexplained(&notes.pauses, AFTER_A_PAUSE);
    let longest = stalls.iter().map(|stall| stall.to - stall.from).max().unwrap_or_default();
    println!("Stalls of the machine: {}, the longest {} ms", stalls.len(), longest.as_millis());
    println!(
        "Notes: {} on their frame, {} from keys, {} late; {} pauses; {unexplained} with no stall",
        notes.on_their_frame,
        notes.from_keys,
        notes.late.len(),
        notes.pauses.len()
    );
    targets.check(unexplained == 0, "no late note without a stall of the machine");
}

/// Compares the peak of the last third of the run with that of the first.
fn report_growth(holdings: &[Holdings], targets: &mut Targets) {
    let third = holdings.len().div_ceil(3);
    let mut compare = |name: &str, of: fn(&Holdings) -> f64| {
        let (early, late) = (&holdings[..third], &holdings[holdings.len() - third..]);
        let [early, late] = [early, late].map(|part| extremes(part.iter().map(of)).1);
        println!("{name}: {early:.0} in the first third, {late:.0} in the last");
        targets.check(late <= 1.1 * early, format!("{name} grow by at most 10% live"));
    };
    compare("Megabytes", |it| it.megabytes);
    compare("Threads", |it| it.threads as f64);
    compare("Open files", |it| it.files as f64);
    let megabytes: Vec<String> = holdings.iter().map(|it| format!("{:.1}", it.megabytes)).collect();
    println!("Megabytes by the minute: {}", megabytes.join(" "));
}
