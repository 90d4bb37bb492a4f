//! What our fundsp nodes have in common.

use fundsp::Frame;
use fundsp::audionode::AudioNode;
use fundsp::buffer::BufferArray;

/// `AudioNode::tick` for a node that works in blocks: a block of one frame.
pub fn tick_by_block<N: AudioNode>(
    node: &mut N,
    input: &Frame<f32, N::Inputs>,
) -> Frame<f32, N::Outputs> {
    let mut inputs = BufferArray::<N::Inputs>::new();
    let mut outputs = BufferArray::<N::Outputs>::new();
    for (channel, &sample) in input.iter().enumerate() {
        inputs.set_f32(channel, 0, sample);
    }
    node.process(1, &inputs.buffer_ref(), &mut outputs.buffer_mut());
    (0..node.outputs()).map(|channel| outputs.at_f32(channel, 0)).collect()
}
