//! The real window on a private X display, driven by xdotool. The LED wall tells what is on the
//! board, and screenshots tell what is in the window.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use lifesynth::unstable::view::{Palette, Point, Theme};

use crate::player::Player;
use crate::program::{Owned, Program, eventually, lifesynth};

/// An empty board that stands still, where changes wait for nothing.
const BLANK: &str = "plain --set fill=0 --set freeze=true --set quantize=now";

struct Screen {
    program: Program,
    server: Option<Owned>,
    display: String,
    window: String,
    /// The same view with no display, to tell where things are.
    twin: Player,
}

/// An X server, and the name of its display.
fn start_server() -> (Owned, String) {
    let mut command = Command::new("Xvfb");
    command.args("-displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset".split(' '));
    let mut server =
        Owned(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb runs"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{number}"))
}

impl Screen {
    fn open(arguments: &str) -> Self {
        let (server, display) = start_server();
        let program = Program::play(arguments, "", &[("DISPLAY", &display)]);
        let twin = Player::empty(&[]);
        let mut screen =
            Self { program, server: Some(server), display, window: String::new(), twin };
        screen.window = eventually("the window opens", || {
            let found = screen.run("xdotool", "search --onlyvisible --name lifesynth");
            String::from_utf8(found).unwrap().lines().next().map(str::to_owned)
        });
        eventually("it is drawn", || {
            screen.picture().iter().any(|pixel| *pixel != [0; 3]).then_some(())
        });
        screen.xdotool("windowfocus --sync WINDOW");
        screen
    }

    fn run(&self, tool: &str, arguments: &str) -> Vec<u8> {
        let arguments = arguments.replace("WINDOW", &self.window);
        let output = Command::new(tool)
            .args(arguments.split_whitespace())
            .env("DISPLAY", &self.display)
            .output();
        output.unwrap_or_else(|error| panic!("{tool} does not run: {error}")).stdout
    }

    fn xdotool(&self, arguments: &str) {
        self.run("xdotool", arguments);
    }

    fn picture(&self) -> Vec<[u8; 3]> {
        self.run("import", "-silent -window WINDOW -depth 8 rgb:-").as_chunks().0.to_vec()
    }

    fn colour_at(&self, Point { x, y }: Point) -> [u8; 3] {
        self.picture()[y as usize * self.twin.size.0 as usize + x as usize]
    }

    /// What makes xdotool move to a cell.
    fn to(&self, x: u32, y: u32) -> String {
        let Point { x, y } = self.twin.cell(x, y);
        format!("mousemove --window WINDOW {} {}", x as i32, y as i32)
    }

    fn await_cells(&self, cells: &[(u32, u32)]) {
        eventually(&format!("the board holds {cells:?}"), || {
            (self.program.lit(16) == cells).then_some(())
        });
    }

    fn await_three_steps(&self) {
        for _ in 0..3 {
            let before = self.program.frame();
            eventually("the playhead moves", || (self.program.frame() != before).then_some(()));
        }
    }

    fn await_colour(&self, point: Point, colour: [u8; 3]) {
        eventually(&format!("{point:?} is {colour:?}"), || {
            (self.colour_at(point) == colour).then_some(())
        });
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_click_changes_a_cell_and_the_playhead_moves_until_space_stops_it() {
    let screen = Screen::open(BLANK);
    screen.xdotool(&format!("{} click 1", screen.to(3, 4)));
    screen.await_colour(screen.twin.cell(3, 4), Palette::of(Theme::Dark).newborn.channels());

    let playhead = || {
        let (picture, top) = (screen.picture(), screen.twin.cell(0, 0).y as usize - 8);
        let is_amber = |[red, _, blue]: [u8; 3]| red > 150 && blue < 80;
        (0..16)
            .find(|x| {
                is_amber(
                    picture[top * screen.twin.size.0 as usize + screen.twin.cell(*x, 0).x as usize],
                )
            })
            .unwrap()
    };
    let first = playhead();
    eventually("the playhead moves", || (playhead() != first).then_some(()));
    screen.xdotool("key space");
    eventually("the picture stands still", || {
        let before = screen.picture();
        std::thread::sleep(std::time::Duration::from_millis(600));
        (screen.picture() == before).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn clicks_and_strokes_that_take_no_time_are_not_lost() {
    let screen = Screen::open(BLANK);
    let clicks: String =
        (0..16).map(|x| format!("{} mousedown 1 mouseup 1 ", screen.to(x, 0))).collect();
    screen.xdotool(&format!(
        "{clicks} {} mousedown 1 {} mouseup 1",
        screen.to(0, 9),
        screen.to(15, 9)
    ));
    screen.await_cells(
        &[0, 9].into_iter().flat_map(|y| (0..16).map(move |x| (x, y))).collect::<Vec<_>>(),
    );
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_pattern_is_stamped_copied_undone_and_pasted() {
    let screen = Screen::open(BLANK);
    let glider = |x, y| [(x, y - 1), (x + 1, y), (x - 1, y + 1), (x, y + 1), (x + 1, y + 1)];
    screen.xdotool(&format!("{} key p click 1", screen.to(5, 5)));
    screen.await_cells(&glider(5, 5));
    screen.xdotool("key Escape ctrl+c ctrl+z");
    screen.await_cells(&[]);
    screen.xdotool(&format!("{} key ctrl+v Return", screen.to(10, 12)));
    screen.await_cells(&glider(10, 12));
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_parameter_is_typed_into_the_panel() {
    let screen = Screen::open(BLANK);
    screen.xdotool("key --delay 0 slash s i z e Return Return 8 x 4 Return");
    eventually("the board is 8x4", || (screen.program.frame().len() == 32).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool, setxkbmap and ImageMagick"]
fn keys_follow_their_labels_on_other_layouts() {
    // On each of these layouts, some of `z`, `?` and `d` lie elsewhere than on a US keyboard.
    for layout in ["de", "fr", "us -variant dvorak"] {
        let screen = Screen::open(BLANK);
        // The first key makes X copy the layout of xdotool's own keyboard, so it comes first.
        screen.xdotool("key Return");
        screen.await_cells(&[(8, 8)]);
        screen.run("setxkbmap", layout);
        screen.xdotool("key ctrl+z d");
        screen.await_cells(&[]);
        let (palette, corner) = (Palette::of(Theme::Light), screen.twin.cell(15, 15));
        let corner = Point { x: corner.x - 8.0, y: corner.y - 8.0 };
        screen.await_colour(corner, palette.surface.channels());
        screen.xdotool("key question");
        let rule_under_the_header = Point { x: 25.0, y: 63.0 };
        screen.await_colour(rule_under_the_header, palette.ground.channels());
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn it_follows_a_resize_and_is_drawn_again_after_being_hidden() {
    let mut screen = Screen::open(BLANK);
    screen.xdotool("key space windowsize --sync WINDOW 700 500");
    screen.twin.size = (700, 500);
    let rule_over_the_hints = Point { x: 100.0, y: 466.0 };
    screen.await_colour(rule_over_the_hints, Palette::of(Theme::Dark).raised.channels());
    screen.xdotool(&format!("{} click 1", screen.to(12, 14)));
    screen.await_cells(&[(12, 14)]);
    screen.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW");
    screen.await_colour(screen.twin.cell(12, 14), Palette::of(Theme::Dark).newborn.channels());
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn closing_the_window_ends_the_program_quietly() {
    for closing in ["key ctrl+q", "windowclose WINDOW"] {
        let screen = Screen::open(BLANK);
        screen.xdotool(closing);
        let (status, said) = screen.program.finish();
        assert!(status.success() && !said.contains("X Error"), "{closing}: {status}, {said}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_music_outlives_the_display_and_ends_in_order() {
    let mut screen = Screen::open(BLANK);
    drop(screen.server.take());
    screen.await_three_steps();
    screen.program.interrupt();
    let (status, said) = screen.program.finish();
    assert!(status.success() && said.contains("display was lost"), "{status}, {said}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_frozen_display_holds_up_neither_the_music_nor_the_exit() {
    let screen = Screen::open(BLANK);
    screen.server.as_ref().unwrap().signal("-STOP");
    screen.await_three_steps();
    screen.program.interrupt();
    let (status, said) = screen.program.finish();
    assert!(status.success(), "{status}, {said}");
}

#[test]
#[ignore = "needs Xvfb"]
fn an_error_that_nobody_would_read_is_shown_in_a_window() {
    let ((_server, display), home) = (start_server(), tempfile::tempdir().unwrap());
    let start = |stderr: Stdio| {
        let mut command = lifesynth(&home);
        command.arg("no-such-piece").env("DISPLAY", &display);
        Owned(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr).spawn().unwrap())
    };
    let status = |it: &mut Owned| eventually("it exits", || it.0.try_wait().unwrap()).code();
    let read = status(&mut start(Stdio::piped()));
    assert_ne!(read, Some(0));

    let mut unread = start(Stdio::null());
    let xdotool = |arguments: &str| {
        let done =
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &display).output();
        done.unwrap().status.success().then_some(())
    };
    eventually("it has a window", || xdotool("search --onlyvisible --class lifesynth windowfocus"));
    xdotool("sleep 0.2 key Escape");
    assert_eq!(status(&mut unread), read);
}
