# Stands for `lifesynth` in the manual's commands: runs PROGRAM as they say, but briefly.
set -e
# Whatever hardware the machine has is hidden.
unset DISPLAY WAYLAND_DISPLAY
export ALSA_CONFIG_PATH=/dev/null JACK_DEFAULT_SERVER=none PULSE_SERVER=unix:/nonexistent

# until_it_says PATTERN ARG... ends the program once it has said so, and fails if it ends first.
until_it_says() {
  : >said
  "$PROGRAM" "${@:2}" 2>said &
  local program=$!
  until grep -q "$1" said; do
    kill -0 $program || { cat said >&2; return 1; }
    sleep 0.02
  done
  sleep 0.1
  kill $program
  wait $program
}

render() {
  local words=()
  while (($#)); do
    case $1 in
      --duration | --bars | --from-bar | --fade-*) shift ;;
      # Video needs ffmpeg, and has tests of its own.
      *.mp4) words+=("$1.flac") ;;
      *) words+=("$1") ;;
    esac
    shift
  done
  [[ ${words[*]} == *.take* ]] || words+=(--bars 1)
  "$PROGRAM" "${words[@]}"
}

play() {
  local words=()
  while (($#)); do
    # Nothing is sent to, or taken from, another machine.
    case $1 in
      --wall | --osc-out) words+=("$1" "$SINK"); shift ;;
      --osc) words+=("$1" 0); shift ;;
      --wait) ;;
      *) words+=("$1") ;;
    esac
    shift
  done
  until_it_says '^playing' "${words[@]}" --wait
}

lifesynth() {
  case "${1-}" in
    check | completions | evolve | identify | list | man | show) "$PROGRAM" "$@" ;;
    find) "$PROGRAM" "$@" --seeds 4 ;;
    render) render "$@" ;;
    # It runs until a signal kills it.
    monitor) until_it_says 'no MIDI input yet' "$@" || (($? == 128 + 15)) ;;
    # With no port, all that it can do is to look for one.
    test-note) "$PROGRAM" "$@" 2>&1 | grep -E 'no MIDI output matches|names no destination' ;;
    *) play "$@" ;;
  esac
}
