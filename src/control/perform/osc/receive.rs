//! Packets in, requests out.

use rosc::{OscMessage, OscPacket, OscType};

use super::pattern::{expand, is_pattern};
use crate::control::perform::NamedAction;
use crate::control::perform::action::{checked, counted, split_verb};
use crate::control::perform::outlet::Outlet;
use crate::piece::{Key, MOST_TRACKS, Param, Setting, Value};
use crate::protocol::{Command, Learnable, Request, Snapshot};
use crate::text::{Invalid, printable};

/// Bytes in the largest packet that is read. This also bounds the nesting of bundles.
const LARGEST_PACKET: usize = 4096;
/// Characters in the longest address or text.
const LONGEST_TEXT: usize = 200;

/// The messages of a packet, in order; `None` if it is malformed. Time tags are ignored.
pub fn decode(packet: &[u8]) -> Option<Vec<OscMessage>> {
    if packet.len() > LARGEST_PACKET {
        return None;
    }
    let ([], whole) = rosc::decoder::decode_udp(packet).ok()? else { return None };
    let (mut messages, mut unread) = (Vec::new(), vec![whole]);
    while let Some(packet) = unread.pop() {
        match packet {
            OscPacket::Message(message) => messages.push(message),
            OscPacket::Bundle(bundle) => unread.extend(bundle.content.into_iter().rev()),
        }
    }
    Some(messages)
}

/// What a message asks for.
pub fn interpret(message: &OscMessage, snapshot: &Snapshot) -> Result<Vec<Request>, Invalid> {
    answer(message, snapshot)
        .map_err(|problem| Invalid(format!("OSC {}: {problem}", printable(&message.addr))))
}

fn answer(message: &OscMessage, snapshot: &Snapshot) -> Result<Vec<Request>, Invalid> {
    let values: Vec<Value> = message.args.iter().map(value_of).collect::<Result<_, _>>()?;
    let path: Vec<&str> = short(&message.addr)?.split('/').filter(|it| !it.is_empty()).collect();
    let allowed = |path: &[&str]| {
        let requests = read(path, &values, snapshot)?;
        requests.iter().try_for_each(allow).map(|()| requests)
    };
    if !is_pattern(&path) {
        return allowed(&path);
    }
    // A pattern reaches those of its addresses that can take the arguments.
    let addresses = expand(&path, &snapshot.piece)?;
    let answers =
        addresses.iter().map(|parts| allowed(&Vec::from_iter(parts.iter().map(String::as_str))));
    let (taken, refused): (Vec<_>, Vec<_>) = answers.partition(Result::is_ok);
    match refused.into_iter().next() {
        Some(refusal) if taken.is_empty() => refusal,
        _ => Ok(taken.into_iter().flatten().flatten().collect()),
    }
}

fn read(path: &[&str], values: &[Value], snapshot: &Snapshot) -> Result<Vec<Request>, Invalid> {
    let is_key = |parts: &[&str]| snapshot.piece.keys_matching(&parts.join(".")).is_ok();
    // The key that an address starts with, and the value after it, which may hold slashes.
    let key_length =
        |parts: &[&str]| (1..parts.len()).rev().find(|length| is_key(&parts[..*length]));
    let with_value = |parts: &[&str]| {
        let length = key_length(parts).unwrap_or(parts.len() - 1);
        (length, Value::from(parts[length..].join("/")))
    };
    let for_keys = |parts: &[&str], command: &dyn Fn(Key) -> Result<Command, Invalid>| {
        let keys = snapshot.piece.keys_matching(&parts.join(".")).map_err(Invalid::because)?;
        keys.into_iter().map(|key| command(key).map(Request::from)).collect()
    };
    let one = |command: Command| Ok(vec![command.into()]);
    let track =
        |value: &Value| Ok(counted(&value.to_string(), "track", MOST_TRACKS as u64)? as u8 - 1);
    let byte = |value: &Value| number(value, Param::whole(0, 127)).map(|byte| byte as u8);
    let set = |parts: &[&str]| {
        let (length, value) = with_value(parts);
        for_keys(&parts[..length], &|key| Ok(Command::Set(key, checked(key, &value)?)))
    };
    match (path, values) {
        (["set", parts @ ..], []) if parts.len() > 1 => set(parts),
        (["set", parts @ ..], [state]) if !is_key(parts) && key_length(parts).is_some() => {
            let requests = set(parts)?;
            Ok(if is_on(state)? { requests } else { Vec::new() })
        }
        (["momentary", parts @ ..], [state]) if parts.len() > 1 => {
            let ((length, value), is_down) = (with_value(parts), is_on(state)?);
            for_keys(&parts[..length], &|key| {
                Ok(Command::Momentary { key, value: checked(key, &value)?, is_down })
            })
        }
        (["send", ..], [position]) => {
            let outlet: Outlet = path.join(" ").parse()?;
            Ok(outlet.moved_to(number(position, Param::amount())?, &snapshot.piece))
        }
        (["next" | "previous" | "learn", key @ ..], [] | [_])
            if key.len() > 1 && (path[0] != "learn" || is_key(key)) =>
        {
            act(&format!("{} {}", path[0], key.join(".")), values).map(Vec::from_iter)
        }
        (["set", key @ ..], [value]) if !key.is_empty() => {
            for_keys(key, &|key| Ok(Command::Set(key, checked(key, value)?)))
        }
        (["knob", key @ ..], [position]) => {
            for_keys(key, &|key| Ok(Command::Turn(key, number(position, Param::amount())?)))
        }
        (["cell"], [column, row, alive]) => {
            let size = snapshot.board.size();
            let x = counted(&column.to_string(), "column", size.width.into())? as u32 - 1;
            let y = size.height - counted(&row.to_string(), "row", size.height.into())? as u32;
            one(Command::SetCell { x, y, alive: is_on(alive)? })
        }
        (["play"], [number, key, velocity]) => {
            one(Command::Play { track: track(number)?, key: byte(key)?, velocity: byte(velocity)? })
        }
        (["plant"], [number, key]) => {
            one(Command::Plant { track: track(number)?, key: byte(key)?, glider: false })
        }
        (["momentary", ..], _) => {
            Err(Invalid::because("this takes a key and a value in its address, and 1 or 0"))
        }
        (["knob" | "send", ..], _) => Err(Invalid::because("this takes one number, from 0 to 1")),
        (["cell"], _) => Err(Invalid::because("this takes a column, a row, and 1 or 0")),
        (["play"], _) => Err(Invalid::because("this takes a track, a key and a velocity")),
        (["plant"], _) => Err(Invalid::because("this takes a track and a key")),
        _ => act(&path.join(" "), values).map(Vec::from_iter),
    }
}

/// An address that is a whole action may carry the state of a button. Any other is completed by
/// its arguments.
fn act(path: &str, values: &[Value]) -> Result<Option<Request>, Invalid> {
    let is_whole =
        split_verb(path).is_some_and(|(verb, rest)| verb.argument.is_empty() || !rest.is_empty());
    if let ([state], true) = (values, is_whole) {
        let (action, is_down): (NamedAction, _) = (path.parse()?, is_on(state)?);
        return Ok(action.switched(is_down).or(is_down.then_some(action.request)));
    }
    let text = values.iter().fold(path.to_owned(), |text, value| format!("{text} {value}"));
    Ok(Some(text.parse::<NamedAction>()?.request))
}

/// Refuses what only the machine's own user may change, now or through a learnt control.
fn allow(request: &Request) -> Result<(), Invalid> {
    match request {
        Request::Command(
            Command::Set(key, _)
            | Command::Turn(key, _)
            | Command::Nudge(key, _)
            | Command::Momentary { key, .. }
            | Command::Toggle(key),
        )
        | Request::Learn(Some(Learnable::Param(key)))
            if !key.param().remote =>
        {
            Err(Invalid(format!("`{key}` cannot be set over the network")))
        }
        Request::Command(Command::OnTrack(_, command)) => allow(&Command::clone(command).into()),
        Request::Learn(Some(Learnable::Action(name))) => {
            name.parse().map_or(Ok(()), |action: NamedAction| allow(&action.request))
        }
        _ => Ok(()),
    }
}

fn short(text: &str) -> Result<&str, Invalid> {
    let too_long =
        || Invalid(format!("text is longer than the limit of {LONGEST_TEXT} characters"));
    text.chars().nth(LONGEST_TEXT).is_none().then_some(text).ok_or_else(too_long)
}

fn value_of(argument: &OscType) -> Result<Value, Invalid> {
    Ok(match argument {
        OscType::Int(whole) => f64::from(*whole).into(),
        // As text, since a seed has more bits than a float keeps.
        OscType::Long(whole) => whole.to_string().into(),
        // By its shortest digits, so that 0.3 stays 0.3 and a range's end is not overshot.
        OscType::Float(number) => number.to_string().parse().unwrap_or(f64::NAN).into(),
        OscType::Double(number) => (*number).into(),
        OscType::Bool(is_on) => (*is_on).into(),
        OscType::Inf => true.into(),
        OscType::String(text) => short(text)?.into(),
        _ => return Err(Invalid::because("arguments must be numbers, text, true or false")),
    })
}

fn number(value: &Value, range: Param) -> Result<f64, Invalid> {
    f64::read(&range.check(value)?)
}

fn is_on(value: &Value) -> Result<bool, Invalid> {
    Ok(Param::toggle().check(value)? == Value::Toggle(true))
}
