//! Phrases: whether each is new or an earlier one come back, and how a return is varied.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::world::set_pace;
use super::{Material, News, PlayState};
use crate::piece::{Gardening, Piece, Quantize, Touch};
use crate::protocol::{MarkKind, PhraseView};
use crate::sequencer::gardener::{Change, nudge};
use crate::sequencer::track::PhrasePlace;

/// `repeat` from which a letter always returns within one round of the form.
const FORM_IS_KEPT: f64 = 0.35;
/// `repeat` between which themes go from never to always lasting into the next round.
const THEMES_LAST: (f64, f64) = (0.3, 0.85);
/// `repeat` between which the phrase just played goes from never to always coming straight back.
const PHRASE_LOOPS: (f64, f64) = (0.85, 0.995);
/// Bars of exact repeats after which the next is varied, unless the loop is locking.
const MOST_EXACT_BARS: u32 = 12;
/// Cells drawn by hand that one phrase remembers.
const MOST_TOUCHES: usize = 4096;

/// A phrase that can come back.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Theme {
    pub start: Material,
    /// In order of time.
    pub touches: Vec<Touch>,
    /// Rounds of the form that it has outlasted.
    pub rounds: u32,
}

/// A theme for each letter from A to Z that has been played.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Themes([Option<Arc<Theme>>; 26]);

impl Themes {
    fn index(letter: char) -> usize {
        (letter as usize).wrapping_sub('A' as usize)
    }

    pub fn get(&self, letter: char) -> Option<&Arc<Theme>> {
        self.0.get(Self::index(letter))?.as_ref()
    }

    fn get_mut(&mut self, letter: char) -> Option<&mut Arc<Theme>> {
        self.0.get_mut(Self::index(letter))?.as_mut()
    }

    pub fn insert(&mut self, letter: char, theme: Theme) {
        if let Some(slot) = self.0.get_mut(Self::index(letter)) {
            *slot = Some(Arc::new(theme));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Theme>> {
        self.0.iter().flatten()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Form {
    /// The bar from which phrases are counted.
    pub first_bar: u64,
    pub themes: Themes,
    /// The theme being played, unless the board has been reworked since it began.
    pub current: Option<char>,
    pub returning: bool,
    /// Where the newest phrase ended, while older ones return.
    pub frontier: Option<Arc<Material>>,
    /// Whether this return takes another turn halfway.
    varied: bool,
    exact_bars: u32,
    /// Whether this phrase ends open.
    #[serde(default)]
    pub asks: bool,
}

impl Form {
    pub fn forget(&mut self) {
        *self = Self { first_bar: self.first_bar, asks: self.asks, ..Self::default() };
    }

    fn theme_mut(&mut self) -> Option<&mut Theme> {
        self.themes.get_mut(self.current?).map(Arc::make_mut)
    }

    pub fn remember_drawing(&mut self, touch: Touch) {
        // New material now grows from what the player sees.
        self.frontier = None;
        if let Some(theme) = self.theme_mut().filter(|theme| theme.touches.len() < MOST_TOUCHES) {
            let at = theme.touches.partition_point(|other| other.offset <= touch.offset);
            theme.touches.insert(at, touch);
        }
    }

    pub fn keep(&mut self, letter: char, start: &Material) {
        let theme = Theme { start: start.clone(), touches: Vec::new(), rounds: 0 };
        self.themes.insert(letter, theme);
        self.current = Some(letter);
    }
}

fn ramp(value: f64, (from, to): (f64, f64)) -> f64 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

impl PlayState {
    /// The phrase, counted from the start of the form, and the bar within it.
    pub(super) fn phrase(&self, piece: &Piece) -> (u64, u64) {
        piece.form.phrase_at(self.position.bar - self.form.first_bar)
    }

    /// The length of this phrase.
    fn phrase_bars(&self, piece: &Piece) -> u64 {
        piece.form.bars_of(self.phrase(piece).0)
    }

    pub(super) fn phrase_offset(&self, piece: &Piece) -> u64 {
        self.phrase(piece).1 * self.meter.bar() + self.position.offset
    }

    /// Ticks since the form began.
    pub fn form_offset(&self) -> u64 {
        (self.position.bar - self.form.first_bar) * self.meter.bar() + self.position.offset
    }

    /// Ticks until a phrase starts; 0 if one does now.
    pub fn ticks_to_phrase(&self, piece: &Piece) -> u64 {
        let ticks = self.phrase_bars(piece) * self.meter.bar();
        (ticks - self.phrase_offset(piece)) % ticks
    }

    /// Whether the bar line so many bars after the next, or after this one, is one that `quantize`
    /// waits for.
    pub fn is_on_grid_after(&self, bars: u64, quantize: Quantize, piece: &Piece) -> bool {
        let bar = self.form_offset().div_ceil(self.meter.bar()) + bars;
        match quantize {
            Quantize::Phrase => piece.form.phrase_at(bar).1 == 0,
            Quantize::Every(span) => {
                (bar * self.meter.bar()).is_multiple_of(span.ticks(self.meter))
            }
            _ => true,
        }
    }

    /// Has this phrase end as a question, and not on its tonic.
    pub fn end_phrase_open(&mut self) {
        self.form.asks = true;
    }

    pub(super) fn place_in_phrase(&self, piece: &Piece) -> PhrasePlace {
        let (form, phrase) = (&piece.form.form, self.phrase(piece).0);
        // Under one letter throughout, each second phrase starts a section.
        let is_new_letter = |at: u64| {
            let is_uniform = (0..3).all(|ahead| form.at(at - 1 + ahead).0 == form.at(at + 2).0);
            form.at(at).0 != form.at(at - 1).0 || is_uniform && at.is_multiple_of(2)
        };
        PhrasePlace {
            first_bar: self.material.bar.saturating_sub(self.phrase(piece).1),
            offset: self.phrase_offset(piece),
            bars: self.phrase_bars(piece),
            bar_ticks: self.meter.bar(),
            asks: self.form.asks,
            starts_section: phrase > 0 && is_new_letter(phrase),
            ends_section: is_new_letter(phrase + 1),
        }
    }

    pub(super) fn is_locked(&self, piece: &Piece) -> bool {
        f64::from(piece.macros.repeat) >= PHRASE_LOOPS.1 && self.form.returning
    }

    /// What sets the dice of a varied return apart, in its second half; otherwise 0.
    pub(super) fn variation(&self, piece: &Piece) -> u64 {
        let (phrase, bar) = self.phrase(piece);
        if self.form.varied && bar >= self.phrase_bars(piece) / 2 { phrase + 1 } else { 0 }
    }

    pub(super) fn remember_gardening(&mut self, piece: &Piece, changes: &[Change]) {
        let offset = self.phrase_offset(piece);
        // On a phrase's first bar line they are part of the board that it starts from.
        if offset > 0
            && !changes.is_empty()
            && let Some(theme) = self.form.theme_mut()
        {
            let touch = |&Change { x, y, alive }| Touch { offset, x, y, alive, by_hand: false };
            theme.touches.extend(changes.iter().map(touch));
            theme.touches.sort_by_key(|touch| touch.offset);
        }
    }

    /// The touches still to come in a returning phrase.
    fn touches_ahead(&self, piece: &Piece) -> &[Touch] {
        let theme = self.form.current.filter(|_| self.form.returning);
        let touches =
            theme.and_then(|it| self.form.themes.get(it)).map_or(&[][..], |it| &it.touches);
        let offset = self.phrase_offset(piece);
        &touches[touches.partition_point(|touch| touch.offset < offset)..]
    }

    pub(super) fn ticks_to_next_touch(&self, piece: &Piece) -> Option<u64> {
        self.touches_ahead(piece).first().map(|touch| touch.offset - self.phrase_offset(piece))
    }

    pub(super) fn replay_touches(&mut self, piece: &Piece, news: &mut News) {
        let offset = self.phrase_offset(piece);
        let due = self.touches_ahead(piece).iter().take_while(|touch| touch.offset == offset);
        let (drawn, gardened): (Vec<Touch>, Vec<Touch>) = due.partition(|touch| touch.by_hand);
        let change = |&Touch { x, y, alive, .. }| Change { x, y, alive };
        self.apply(&gardened.iter().map(change).collect::<Vec<_>>(), news);
        drawn.iter().for_each(|touch| self.set_by_hand(piece, touch.x, touch.y, touch.alive));
    }

    /// On a bar line, once the world has stepped: starts a phrase, or varies one.
    pub(super) fn open_bar(&mut self, piece: &Piece, news: &mut News) {
        let (phrase, bar) = self.phrase(piece);
        if bar == 0 {
            match self.theme_to_return_to(piece) {
                Some(letter) => self.rewind(piece, letter, news),
                None => self.go_on(piece.form.form.at(phrase).0, news),
            }
            set_pace(&mut self.material.board, piece);
        }
        let is_halfway = bar == self.phrase_bars(piece) / 2;
        if is_halfway && self.form.varied && self.has_gardener(piece) {
            let changes = nudge(self.board(), Self::dice(piece, "variation").with(phrase));
            self.apply(&changes, news);
        }
    }

    fn theme_to_return_to(&mut self, piece: &Piece) -> Option<char> {
        let (phrase, _) = self.phrase(piece);
        let (dice, repeat) =
            (Self::dice(piece, "form").with(phrase), f64::from(piece.macros.repeat));
        if self.form.current.is_some() && dice.about("loop").chance(ramp(repeat, PHRASE_LOOPS)) {
            return self.form.current;
        }
        let (letter, came_in_this_round) = piece.form.form.at(phrase);
        let theme = self.form.themes.get_mut(letter)?;
        if came_in_this_round {
            return dice.chance(repeat / FORM_IS_KEPT).then_some(letter);
        }
        // A theme that has had its rounds makes way, however the dice fall.
        let lasting = ramp(repeat, THEMES_LAST);
        let is_spent = f64::from(theme.rounds) * (1.0 - lasting) > 1.0;
        let returns = !is_spent && dice.chance(lasting);
        Arc::make_mut(theme).rounds = theme.rounds.saturating_add(1);
        returns.then_some(letter)
    }

    fn rewind(&mut self, piece: &Piece, letter: char, news: &mut News) {
        let Some(theme) = self.form.themes.get(letter) else { return };
        let left = std::mem::replace(&mut self.material, theme.start.clone());
        self.material.follow_on_from(&left);
        // A directed theme's first returns differ by their endings, and keep their creatures whole.
        let may_vary = piece.world.gardener != Gardening::Direct || theme.rounds > 0;
        let bars = self.phrase_bars(piece) as u32;
        let form = &mut self.form;
        if !form.returning || form.frontier.is_none() {
            form.frontier = Some(Arc::new(left));
        }
        (form.current, form.returning) = (Some(letter), true);

        let freedom = 1.0 - f64::from(piece.macros.repeat) / PHRASE_LOOPS.0;
        let exact_bars = form.exact_bars.saturating_add(bars);
        let dice = Self::dice(piece, "vary").with(self.position.bar);
        form.varied = may_vary
            && freedom > 0.0
            && (exact_bars > MOST_EXACT_BARS || dice.chance(1.3 * freedom));
        form.exact_bars = if form.varied { 0 } else { exact_bars };
        // Any gardening on this bar line was done to the board that has been left.
        news.marks = vec![(MarkKind::Rewound, Vec::new())];
    }

    fn go_on(&mut self, letter: char, news: &mut News) {
        if let Some(frontier) = self.form.frontier.take() {
            let left = std::mem::replace(&mut self.material, Arc::unwrap_or_clone(frontier));
            self.material.follow_on_from(&left);
            // A new phrase takes its key and first chord from the last that was heard.
            self.material.harmony = left.harmony;
            news.marks.push((MarkKind::Resumed, Vec::new()));
        }
        (self.form.returning, self.form.varied, self.form.exact_bars) = (false, false, 0);
        self.form.keep(letter, &self.material);
    }

    /// The phrase that starts on this tick, if one does, counted from the start of the form.
    pub fn phrase_starting(&self, piece: &Piece) -> Option<u64> {
        (self.phrase_offset(piece) == 0).then(|| self.phrase(piece).0)
    }

    pub fn phrase_view(&self, piece: &Piece) -> Option<PhraseView> {
        let (phrase, bar) = self.phrase(piece);
        (piece.macros.repeat > 0.0).then(|| PhraseView {
            letter: self.form.current.unwrap_or(piece.form.form.at(phrase).0),
            returning: self.form.returning,
            bar: bar as u32,
            bars: self.phrase_bars(piece) as u32,
        })
    }
}
