//! The program against a real PulseAudio server.

use crate::music::onsets;
use crate::program::*;

fn recorder() -> Process {
    let format = "--format=float32le --rate=48000 --channels=1";
    let recorder = Process::run(&format!("parec -d null.monitor --latency-msec=200 {format}"));
    wait_for("the recording to start", || !recorder.output().is_empty());
    recorder
}

fn heard(recorder: &Process) -> Vec<usize> {
    let samples =
        recorder.output().as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect();
    onsets(Vec::as_slice(&samples))
}

pub fn server(rate: u32) -> Process {
    let sink = format!("module-null-sink sink_name=null rate={rate} norewinds=1");
    let mut command = std::process::Command::new("pulseaudio");
    command.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "-L", &sink]);
    command.args(["-L", "module-native-protocol-unix auth-anonymous=1"]);
    Process::start(&mut command)
}

#[test]
#[ignore = "needs pulseaudio"]
fn recorded_notes_are_on_the_beat_and_the_piece_rings_out() {
    under_rig("with-pulse", &[], || {
        let recorder = recorder();
        let said =
            on_piece("play", &["track.1.length=0.3"], "--bars 2 --buffer 8192").exits_with(0);
        assert!(said.contains("through pulseaudio:null at 48000 Hz"), "{said}");
        wait_for("eight beats", || heard(&recorder).len() >= 8);
        let beats = heard(&recorder);
        assert_eq!(beats.len(), 8);
        // Each chord takes its own few frames to pass the threshold.
        assert!(beats.windows(2).all(|it| (it[1] - it[0]).abs_diff(24_000) < 24), "{beats:?}");

        let said = on_piece("play", &[], "--audio pulseaudio:speakers").exits_with(1);
        assert!(said.contains("There are:\n  pulseaudio:null"), "{said}");
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn sound_returns_by_itself_when_the_server_does_at_another_rate() {
    under_rig("with-pulse", &[], || {
        let mut early = on_piece("play", &["track.1.length=0.3"], "--buffer 4096");
        early.wait_to_say("at 48000 Hz");
        signal_the_rigs_server(libc::SIGKILL);
        early.wait_to_say("lost audio device");
        let mut late = on_piece("play", &["track.1.mute=true"], "--audio pulseaudio --wait");
        late.wait_to_say("no audio device `pulseaudio`");

        let _server = server(44_100);
        for program in [&mut early, &mut late] {
            program.wait_to_say("found audio device pulseaudio:null at 44100 Hz");
        }
        let recorder = recorder();
        wait_for("notes", || heard(&recorder).len() >= 3);
        assert_eq!(early.quit(libc::SIGINT).matches("lost").count(), 1);
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn after_a_suspension_the_sound_resumes_with_no_burst() {
    under_rig("with-pulse", &[], || {
        let recorder = recorder();
        let mut program = on_piece("play", &["track.1.length=0.3"], "--bars 2 --buffer 4096");
        wait_for("a beat", || !heard(&recorder).is_empty());
        program.signal(libc::SIGSTOP);
        std::thread::sleep(std::time::Duration::from_secs(10));
        program.signal(libc::SIGCONT);
        let said = program.exits_with(0);
        assert!(!said.contains("until it is back"), "{said}");
        // A burst would merge the beats. One may pass while the stream is opened again, and the
        // note that was cut in two may count twice.
        wait_for("seven beats", || heard(&recorder).len() >= 7);
        assert!(heard(&recorder).len() <= 9, "{:?}", heard(&recorder));
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn a_dropout_is_counted_and_reported_at_exit() {
    under_rig("with-pulse", &[], || {
        let recorder = recorder();
        let mut program = on_piece("play", &["track.1.length=0.3"], "");
        wait_for("a beat", || !heard(&recorder).is_empty());
        signal_the_rigs_server(libc::SIGSTOP);
        std::thread::sleep(std::time::Duration::from_millis(700));
        signal_the_rigs_server(libc::SIGCONT);
        wait_for("more beats", || heard(&recorder).len() >= 4);
        let said = program.quit(libc::SIGINT);
        assert!(said.lines().last().unwrap().contains(" dropout"), "{said}");
    });
}

#[test]
#[ignore = "needs pulseaudio and user namespaces"]
fn it_takes_real_time_priority_where_that_is_granted_and_plays_without() {
    under_rig("with-pulse", &[], || {
        // A new user namespace has none of root's rights over the scheduler.
        for prefix in ["env", "prlimit --rtprio=0 unshare --user"] {
            let recorder = recorder();
            let run = |line: &str| Process::run(&format!("{prefix} {line}"));
            let mut probe = std::process::Command::new("sh");
            let probe = probe.args(["-c", &format!("{prefix} chrt --fifo 4 true")]).output();
            let options = "plain --pattern pulsar --bpm 300 --no-window --set track.1.length=0.3";
            let mut program = run(&format!("{} {options}", env!("CARGO_BIN_EXE_lifesynth")));
            wait_for("three beats", || heard(&recorder).len() >= 3);
            let wanted = if probe.unwrap().status.success() { 2 } else { 0 };
            wait_for("priorities", || program.real_time_threads().len() >= wanted);
            let raised = program.real_time_threads();
            assert_eq!(raised.len(), wanted, "{prefix}: {raised:?}");
            program.quit(libc::SIGINT);
        }
    });
}

#[test]
#[ignore = "needs pulseaudio and ALSA's plug-in for it"]
fn alsas_bridge_to_a_server_is_kept_while_it_plays_and_its_death_is_told_once() {
    under_rig("with-pulse", &[], || {
        let recorder = recorder();
        let mut program =
            on_piece("play", &["track.1.length=0.3"], "--audio alsa:pulse --buffer 4096");
        wait_for("six beats", || heard(&recorder).len() >= 6);
        assert!(!program.errors().contains("lost"));
        signal_the_rigs_server(libc::SIGKILL);
        program.wait_to_say("lost audio device alsa:pulse");
        let _server = server(48_000);
        program.wait_to_say("found audio device alsa:pulse");
        let said = program.quit(libc::SIGINT);
        assert!(said.matches("lost").count() == 1 && !said.contains("ALSA lib"), "{said}");
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn an_interface_with_aux_channels_is_heard_on_the_pair_that_is_chosen() {
    under_rig("with-pulse", &[], || {
        let map = "aux0,aux1,aux2,aux3";
        let sink =
            format!("module-null-sink sink_name=pro channels=4 channel_map={map} norewinds=1");
        Process::run(&format!("pactl load-module {sink}")).exits_with(0);
        let format = format!("--format=float32le --channels=4 --channel-map={map}");
        let recorder = Process::run(&format!("parec -d pro.monitor --latency-msec=200 {format}"));
        let (_file, option) = studio("audio.device = 'pulseaudio:pro'\naudio.channel = 3");
        let _program = on_piece("play", &[], &option);
        let heard_on = || {
            let mut heard = [false; 4];
            for (index, sample) in recorder.output().as_chunks().0.iter().enumerate() {
                heard[index % 4] |= f32::from_le_bytes(*sample).abs() > 0.01;
            }
            heard
        };
        wait_for("sound", || heard_on()[2] && heard_on()[3]);
        assert_eq!(heard_on(), [false, false, true, true]);
    });
}

#[test]
#[ignore = "needs pulseaudio"]
fn a_live_run_fades_in_and_out_and_ends_in_silence() {
    under_rig("with-pulse", &[], || {
        let recorder = recorder();
        let options = "--bars 3 --buffer 8192 --fade-in 2s --fade-out 2s";
        on_piece("play", &["track.1.length=0.3"], options).exits_with(0);
        let samples = || -> Vec<f32> {
            recorder.output().as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect()
        };
        let ended = samples().len();
        wait_for("the rest of the sound", || samples().len() > ended + 48_000);
        let samples = samples();
        let last = samples.iter().rposition(|it| it.abs() > 1e-3).unwrap();
        let peak = |beat: &[f32]| beat.iter().fold(0.0, |peak: f32, it| peak.max(it.abs()));
        // The twelve beats, from the last to the first. The early chords are louder than the late.
        let peaks: Vec<f32> = samples[..last + 4800].rchunks(24_000).take(12).map(peak).collect();
        let (fall, rise) = (&peaks[..4], &peaks[8..]);
        assert!(fall.is_sorted() && fall[0] < 0.3 * peaks[5], "{peaks:?}");
        assert!(rise.iter().rev().is_sorted() && peaks[10] < 0.3 * peaks[7], "{peaks:?}");
    });
}
