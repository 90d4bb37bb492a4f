-- For Ardour: records the notes of the plug-in, with its preset `trial`, on a second track.
local folder, name, bpm, seconds = arg[1], arg[2], tonumber(arg[3]), tonumber(arg[4])

local backend = AudioEngine:set_backend("None (Dummy)", "", "")
backend:set_buffer_size(1024)
assert(create_session(folder, "trial", 48000))
local map = Temporal.TempoMap.write_copy()
map:set_tempo(Temporal.Tempo(bpm, bpm, 4), Temporal.timepos_t(0))
Temporal.TempoMap.update(map)

local function midi_track(title)
  local midi = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1)
  return Session:new_midi_track(midi, midi, false, ARDOUR.PluginInfo(), nil, nil, 1, title,
    ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, false):front()
end

local player, recorder = midi_track("player"), midi_track("recorder")
-- Ardour can crash if ports are added while it is still connecting the new tracks.
sleep(1)
local processor = ARDOUR.LuaAPI.new_plugin(Session, name, ARDOUR.PluginType.VST3, "")
assert(not processor:isnil(), "Ardour has not found the plug-in")
assert(player:add_processor_by_index(processor, 0, nil, true) == 0)
local plugin = processor:to_insert():plugin(0)
assert(plugin:load_preset(plugin:preset_by_label("trial")), "the preset was refused")
recorder:input():midi(0):connect(player:output():midi(0):name())
recorder:rec_enable_control():set_value(1, PBD.GroupControlDisposition.NoGroup)

sleep(1)
Session:maybe_enable_record(false)
Session:request_roll(ARDOUR.TransportRequestSource.TRS_UI)
while Session:transport_sample() < seconds * 48000 do sleep(0.1) end
Session:request_stop(false, false, ARDOUR.TransportRequestSource.TRS_UI)
sleep(1)
print("density", ARDOUR.LuaAPI.get_processor_param(processor, 0))
print("outputs", processor:to_insert():natural_output_streams():n_audio(), "latency", processor:signal_latency())
Session:save_state("", false, false, false, false, false)
close_session()
