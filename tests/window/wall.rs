//! The LED wall, the clock, and pictures made with no display.

use lifesynth::unstable::life::Size;
use lifesynth::unstable::protocol::Command;
use lifesynth::unstable::sequencer::Sequencer;
use lifesynth::unstable::view::{WallSettings, light_wall};
use tempfile::TempDir;

use crate::player::{Player, piece};
use crate::program::{Program, eventually, lifesynth};

/// The places along the wire of the LEDs that one cell of an 8x4 board lights.
fn leds_of(x: u32, y: u32, wall: &WallSettings) -> Vec<usize> {
    let mut player = Player::empty(&[("size", "8x4")]);
    let before = light_wall(&player.snapshot(), wall);
    player.command(Command::SetCell { x, y, alive: true });
    let after = light_wall(&player.snapshot(), wall);
    (0..after.len() / 3).filter(|led| after[3 * led..][..3] != before[3 * led..][..3]).collect()
}

#[test]
fn a_cell_lights_its_own_leds_however_the_matrix_is_wired() {
    let wall = |size: Option<(u32, u32)>, serpentine| WallSettings {
        size: size.map(|(width, height)| Size { width, height }),
        serpentine,
        ..WallSettings::default()
    };
    assert_eq!(leds_of(2, 1, &wall(None, false)), [10]);
    assert_eq!(leds_of(2, 1, &wall(None, true)), [13]);
    assert_eq!(leds_of(2, 2, &wall(None, true)), [18]);
    assert_eq!(leds_of(2, 0, &wall(Some((16, 8)), true)), [4, 5, 26, 27]);
    assert_eq!(leds_of(7, 3, &wall(Some((4, 2)), false)), [7]);
}

#[test]
fn brightness_scales_every_channel() {
    let snapshot = Player::empty(&[("fill", "0.5")]).snapshot();
    let light =
        |brightness| light_wall(&snapshot, &WallSettings { brightness, ..WallSettings::default() });
    assert!(light(1.0).iter().any(|channel| *channel > 100));
    assert!(
        light(1.0).iter().zip(light(0.25)).all(|(full, quarter)| (full / 4).abs_diff(quarter) <= 1)
    );
    assert!(light(0.0).iter().all(|channel| *channel == 0));
}

#[test]
fn a_large_frame_is_split_into_ddp_packets_and_pushed_by_the_last() {
    let program = Program::play("plain --no-window", "size = \"32x32\"", &[]);
    let heads =
        [(); 3].map(|()| program.packet()).map(|packet| (packet[..10].to_vec(), packet.len()));
    assert_eq!(heads[0], (vec![0x40, 1, 0x0b, 1, 0, 0, 0x00, 0x00, 0x05, 0xa0], 1450));
    assert_eq!(heads[1], (vec![0x40, 2, 0x0b, 1, 0, 0, 0x05, 0xa0, 0x05, 0xa0], 1450));
    assert_eq!(heads[2], (vec![0x41, 3, 0x0b, 1, 0, 0, 0x0b, 0x40, 0x00, 0xc0], 202));
}

#[test]
fn the_wall_mirrors_the_board_and_goes_dark_at_the_end() {
    let program = Program::play("plain --no-window --pattern block --bars 2 --bpm 400", "", &[]);
    assert_eq!(program.lit(16), [(7, 7), (8, 7), (7, 8), (8, 8)]);
    while program.packet()[10..].iter().any(|channel| *channel > 0) {}

    assert!(program.finish().0.success());
}

#[test]
fn an_absent_receiver_or_a_wrong_address_does_not_stop_the_piece() {
    let vacant = std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (address, complains) in [(vacant.to_string(), false), ("127.0.0.1:wall".to_owned(), true)] {
        let home = TempDir::new().unwrap();
        let play = "play plain --no-audio --no-window --bars 1 --bpm 400 --wall".split(' ');
        let output = lifesynth(&home).args(play).arg(address).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{said}");
        assert_eq!(said.matches("LED wall").count(), usize::from(complains), "{said}");
    }
}

#[test]
fn a_clock_piece_is_told_the_local_time() {
    let changes = [
        ("size", "24x12"),
        ("fill", "0"),
        ("clock", "true"),
        ("freeze", "true"),
        ("quantize", "now"),
    ];
    let options: String =
        changes.iter().map(|(key, value)| format!(" --set {key}={value}")).collect();
    let program = Program::play(&format!("plain --no-window{options}"), "", &[("TZ", "XYZ-5:45")]);
    eventually("the board shows the time", || {
        let minutes = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() / 60 + 5 * 60 + 45;
        let mut sequencer = Sequencer::new(&piece("plain", &changes));
        sequencer
            .apply(Command::Time { hour: (minutes / 60 % 24) as u8, minute: (minutes % 60) as u8 })
            .unwrap();
        sequencer.advance_to(lifesynth::Tick::from_beats(5), &mut Vec::new());
        let digits: Vec<_> =
            sequencer.snapshot().board.to_pattern().cells().map(|(x, y, _)| (x, y)).collect();
        assert!(!digits.is_empty());
        (program.lit(24) == digits).then_some(())
    });
}

#[test]
fn render_draws_the_same_picture_of_a_bar_each_time() {
    let home = TempDir::new().unwrap();
    let picture = |bar| {
        let output = lifesynth(&home)
            .args(["render", "-o", "view.png", "--from-bar", bar])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        tiny_skia::Pixmap::load_png(home.path().join("view.png")).unwrap()
    };
    let ninth = picture("9");
    assert_eq!((ninth.width(), ninth.height()), (1200, 620));
    assert!(ninth == picture("9") && ninth != picture("10"));
}
