//! A voice that plays any fundsp graph, with a copy of it for each note.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fundsp::audiounit::AudioUnit;
use fundsp::buffer::BufferArray;
use fundsp::math::AttoHash;
use fundsp::typenum::{U2, U8};

use crate::synth::dsp::{BLOCK, COUNT, Clock, LANES, RandomStream, Span, between, mix};
use crate::synth::notes::{Model, Rows, Shape, Timbre, Tone};

const INPUTS: usize = 8;
/// The input that is switched, and not smoothed.
const GATE: usize = 1;

type Make = dyn Fn() -> Box<dyn AudioUnit> + Send + Sync;

/// An instrument written in [fundsp], for [`RenderOptions::voices`](crate::RenderOptions::voices).
///
/// Its graph has one or two outputs, about as loud as a sine of amplitude 1, and takes as many of
/// these inputs as it likes:
///
/// | Input | Is |
/// |---|---|
/// | 0 | The frequency in hertz, with the tuning and the wheels |
/// | 1 | The gate: 1 while the note is held, and then 0 |
/// | 2 | The velocity, from 0 to 1 |
/// | 3 to 7 | The track's `brightness`, `colour`, `attack`, `decay` and `motion`, from 0 to 1 |
///
/// The track adds the loudness of the velocity, its level, pan and effects, and a fade at each end
/// of the note, which `attack` and `decay` lengthen. So a graph needs no envelope.
///
/// ```
/// use lifesynth::fundsp::prelude32::*;
///
/// let mut options = lifesynth::RenderOptions::default();
/// options.voices.insert("tune".into(), lifesynth::Graph::new(|| saw() >> lowpole_hz(900.0))?);
/// # Ok::<(), lifesynth::GraphError>(())
/// ```
#[derive(Clone)]
pub struct Graph(Arc<AssertUnwindSafe<Box<Make>>>);

/// A graph has more than eight inputs, or neither one nor two outputs.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("a voice has up to {INPUTS} inputs and 1 or 2 outputs, not {inputs} and {outputs}")]
pub struct GraphError {
    inputs: usize,
    outputs: usize,
}

impl Graph {
    /// The notes that it sounds at once. One more fades out the least audible.
    pub(crate) const POLYPHONY: usize = 32;

    /// `make` builds the same graph each time, once for each note that can sound. Clones would not
    /// do, since those of some nodes share their state.
    pub fn new<U: AudioUnit + 'static>(
        make: impl Fn() -> U + Send + Sync + 'static,
    ) -> Result<Self, GraphError> {
        let unit = make();
        match (unit.inputs(), unit.outputs()) {
            (..=INPUTS, 1 | 2) => {
                Ok(Self(Arc::new(AssertUnwindSafe(Box::new(move || Box::new(make()))))))
            }
            (inputs, outputs) => Err(GraphError { inputs, outputs }),
        }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Graph").finish_non_exhaustive()
    }
}

/// A graph equals only its clones.
impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// One note. It is rendered in whole blocks from its own start, since some nodes give other samples
/// when a block is divided.
#[derive(Clone)]
struct Instance {
    unit: Box<dyn AudioUnit>,
    /// The inputs at the end of the last block, and where they are heading.
    inputs: [f32; INPUTS],
    targets: [f32; INPUTS],
    block: BufferArray<U2>,
    /// Frames of the block that have been played.
    played: usize,
}

/// Eight notes of a [`Graph`].
#[derive(Clone)]
pub struct Hosted([Instance; LANES]);

impl Hosted {
    /// Allocates.
    pub fn new(graph: &Graph, clock: Clock) -> Self {
        Self(std::array::from_fn(|_| {
            let mut unit = (graph.0.0)();
            unit.set_sample_rate(clock.rate().into());
            unit.allocate();
            Instance {
                unit,
                inputs: [0.0; INPUTS],
                targets: [0.0; INPUTS],
                block: BufferArray::new(),
                played: 0,
            }
        }))
    }
}

impl Instance {
    fn render_block(&mut self) {
        let mut input = BufferArray::<U8>::new();
        self.inputs[GATE] = self.targets[GATE];
        for (channel, (from, to)) in self.inputs.iter().zip(self.targets).enumerate() {
            let samples = input.channel_f32_mut(channel).iter_mut().zip(COUNT);
            samples.for_each(|(sample, count)| *sample = mix(*from, to, count / BLOCK as f32));
        }
        let (inputs, outputs) = (self.unit.inputs().min(INPUTS), self.unit.outputs().min(2));
        let mut block = self.block.buffer_mut();
        self.unit.process(
            BLOCK,
            &input.buffer_ref().subset(0, inputs),
            &mut block.subset(0, outputs),
        );
        (self.inputs, self.played) = (self.targets, 0);
    }
}

fn inputs(tone: &Tone) -> [f32; INPUTS] {
    let Timbre { brightness, colour, attack, decay, motion } = tone.timbre;
    let gate = u8::from(tone.is_held).into();
    [tone.hertz * tone.bend, gate, tone.velocity, brightness, colour, attack, decay, motion]
}

impl Model for Hosted {
    const STEREO: bool = true;

    fn start(&mut self, lane: usize, tone: &Tone, random: &mut RandomStream) {
        let Instance { unit, inputs: held, played, .. } = &mut self.0[lane];
        // Phases and noise come from this hash, and would otherwise be the same in every note.
        unit.ping(false, AttoHash::new(random.unit().to_bits().into()));
        unit.reset();
        // `adsr_live` waits for a gate that rises.
        *held = inputs(&Tone { is_held: false, ..*tone });
        let (inputs, outputs) = (unit.inputs().min(INPUTS), unit.outputs().min(2));
        unit.tick(&held[..inputs], &mut [0.0; 2][..outputs]);
        *played = BLOCK;
    }

    fn tune(&mut self, _: usize, tone: &Tone) -> Shape {
        Shape {
            attack: between(0.003, 1.5, tone.timbre.attack * tone.timbre.attack),
            release: between(0.04, 16.0, tone.timbre.decay),
            ..Shape::OPEN
        }
    }

    fn steer(&mut self, lane: usize, tone: &Tone) -> f32 {
        self.0[lane].targets = inputs(tone);
        1.0
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, _: S, span: &Span, live: u8, rows: &mut Rows) {
        for (lane, note) in self.0.iter_mut().enumerate().filter(|(lane, _)| live >> lane & 1 == 1)
        {
            let last = note.unit.outputs().clamp(1, 2) - 1;
            for (mid, side) in rows.mid[lane].iter_mut().zip(&mut rows.side[lane]).take(span.frames)
            {
                if note.played == BLOCK {
                    note.render_block();
                }
                let (left, right) =
                    (note.block.at_f32(0, note.played), note.block.at_f32(last, note.played));
                (*mid, *side) = (0.5 * (left + right), 0.5 * (left - right));
                note.played += 1;
            }
        }
    }
}
