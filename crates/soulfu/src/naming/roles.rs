//! The places in which the engine gives a number a meaning.

use super::family::Family::{self, *};
use crate::bytecode::Op;

/// What an int points to. Characters and particles give some properties different meanings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Object {
    Character,
    Particle,
    Window,
}

/// The family of a built-in's argument, counted from 0.
pub(super) fn argument(op: Op, number: usize) -> Option<Family> {
    Some(match (op, number) {
        (Op::SYSTEMGET | Op::SYSTEMSET, 0) => System,
        (Op::ACQUIRETARGET, 0) => Acquire,
        (Op::AUTOAIM, 6) => AutoAim,
        (Op::BUTTONPRESS, 0) => ButtonState,
        (Op::BUTTONPRESS, 1) => Button,
        (Op::BUTTONPRESS, 2) => Axis,
        (Op::DAMAGETARGET, 0) => Damage,
        (Op::EXPERIENCEFUNCTION, 1) => Experience,
        (Op::FILEOPEN, 1) => FileMode,
        (Op::FINDBYINDEX | Op::INDEXISLOCALPLAYER, 0) => CharacterIndex,
        (Op::GOPOOF, 0) => Poof,
        (Op::MODELASSIGN, 0) | (Op::WINDOW3DMODEL, 1) => ModelSlot,
        (Op::MODELASSIGN, 1) => Texture,
        (Op::PLAYMUSIC, 2) => Music,
        (Op::SPAWN, 0) => ObjectType,
        (Op::UPDATEFILES, 0) => Update,
        (Op::WINDOW3DMODEL, 0) => ModelMode,
        (Op::WINDOW3DPOSITION, 3) => Position,
        (Op::WINDOW3DROOM, 6) => RoomMode,
        (Op::WINDOWBORDER, 5) => Border,
        (Op::WINDOWIMAGE, 4) => Image,
        (Op::WINDOWMEGAIMAGE, 13) => Alpha,
        (Op::WINDOWSTRING, 0) | (Op::WINDOWMEGAIMAGE, 12) | (Op::WINDOW3DROOM, 4) => Colour,
        (Op::WINDOWBORDER, 0) | (Op::EXPERIENCEFUNCTION, 3) | (Op::WINDOW3DSTART, 4) => Truth,
        (Op::ACQUIRETARGET | Op::FINDWINDOW, 1)
        | (Op::STRINGAPPEND, 1)
        | (Op::STRINGLENGTH | Op::PLAYMUSIC, 0)
        | (Op::WINDOWIMAGE | Op::WINDOWMINILIST, 5)
        | (Op::WINDOWMEGAIMAGE, 14) => Pointer,
        _ => return None,
    })
}

/// The family of what a built-in gives.
pub(super) fn result(op: Op) -> Option<Family> {
    Some(match op {
        Op::GETDIRECTION => Direction,
        Op::FINDINDEX => CharacterIndex,
        _ if op == Op::FINDSELF || op.may_find_nothing() => Pointer,
        _ => return None,
    })
}

/// For the macro that selects a `SystemGet` or `SystemSet`: the families of the two arguments
/// after it, and of the value. For some, the macro in the second of those, the `field`, decides.
pub(super) fn system(selector: &str, field: Option<&str>) -> [Option<Family>; 3] {
    let [first, second, value] = match selector.strip_prefix("SYS_").unwrap_or_default() {
        "CHARFASTFUNCTION" | "FASTFUNCTION" => [Any, Any, FastFunction],
        "COLLISIONCHAR" | "LOCALPLAYER" => [Any, Any, CharacterIndex],
        "ITEMINDEX" => [Any, Any, Item],
        "DEFENSERATING" => [Any, Damage, Any],
        "ENCHANTCURSOR" => [Any, EnchantCursor, Any],
        "GLOBALSPAWN" => match field {
            Some("GLOBAL_SPAWN_TEAM") => [Any, GlobalSpawn, Team],
            Some("GLOBAL_SPAWN_CLASS") => [Any, GlobalSpawn, Class],
            _ => [Any, GlobalSpawn, Any],
        },
        "ITEMREGISTRYFLAGS" => [Item, Any, ItemFlag],
        "ITEMREGISTRYSCRIPT" | "ITEMREGISTRYICON" | "ITEMREGISTRYOVERLAY" => [Item, Any, Pointer],
        "KEEPITEM" | "ROOMSELECT" | "CURSORDRAW" => [Any, Any, Truth],
        "LANGUAGEFILE" => [Language, Any, Any],
        "LOCALPLAYERINPUT" => [Any, DeviceButton, Any],
        "MAPROOM" => match field {
            Some("MAP_ROOM_AREA") => [Any, MapRoom, Area],
            Some("MAP_ROOM_FLAGS" | "MAP_ROOM_UPDATE_FLAGS") => [Any, MapRoom, MapRoomFlag],
            _ => [Any, MapRoom, Any],
        },
        "NETWORKSCRIPT" => [Any, NetworkScript, Any],
        "PLAYERDEVICE" => match field {
            Some("PLAYER_DEVICE_TYPE") => [Any, DeviceButton, Device],
            _ => [Any, DeviceButton, Any],
        },
        "ROOMWATERTYPE" => [Any, Any, Water],
        "STARTFADE" => [Fade, Any, Any],
        "WATERTEXTURE" => [Truth, Any, Any],
        "WEAPONREFRESHFLASH" => [Colour, Colour, Any],
        other if other.starts_with("ITEMREGISTRY") && other != "ITEMREGISTRYCLEAR" => {
            [Item, Any, Any]
        }
        _ => [Any; 3],
    };
    [first, second, value].map(|family| (family != Any).then_some(family))
}

/// The family of a property's values. In a function that `handles_buttons`, the event is a button.
pub(super) fn property(
    name: &str,
    object: Option<Object>,
    handles_buttons: bool,
) -> Option<Family> {
    Some(match name {
        "FLAGS" => match object? {
            Object::Character => CharacterFlag,
            Object::Particle => ParticleFlag,
            Object::Window => return None,
        },
        "EVENT" if handles_buttons => Button,
        "EVENT" => Event,
        "ACTION" | "DACTION" => Action,
        "AISTATE" => AiState,
        "BAXIS" => Axis,
        "CLASS" => Class,
        "DTYPE" => Damage,
        "EFLAGS" => EnchantFlag,
        "FOOD" => Food,
        "IMAGE" | "IMAGE2" => Pointer,
        "KEYS" => Keys,
        "MFLAGS" => MoreFlag,
        "MONEY" => Money,
        "OFLAGS" => OtherFlag,
        "SFLAGS" => ScriptFlag,
        "TARGET" | "OWNER" | "RIDER" | "MOUNT" | "BINDING" | "STUCKTO" => CharacterIndex,
        "TEAM" => Team,
        "VFLAGS" => VirtueFlag,
        "EQLEFT" | "EQRIGHT" | "EQSPEC1" | "EQSPEC2" | "EQHELM" | "EQBODY" | "EQLEGS" => Item,
        _ if name.starts_with("ITEM") => Item,
        _ => return None,
    })
}

/// The family of the bits of a property that otherwise holds a plain number.
pub(super) fn bits_of(property: &str) -> Option<Family> {
    (property == "NUMBER").then_some(SpecialFlag)
}

/// The only kind of object that has a property.
pub(super) fn owner_of(property: &str) -> Option<Object> {
    match property {
        "LENGTH" | "WIDTH" | "IMAGE" | "IMAGE2" | "STUCKTO" | "COLSIZE" | "DTYPE" => {
            Some(Object::Particle)
        }
        "ACTION" | "DACTION" | "HITS" | "HITSMAX" | "MANA" | "BOXSIZE" | "HEIGHT" | "GOTOX"
        | "RIDER" | "MOUNT" | "SFLAGS" | "VFLAGS" | "EFLAGS" | "EQCOL01" => Some(Object::Character),
        _ => None,
    }
}

/// The kind of object that a built-in finds.
pub(super) fn found_by(op: Op) -> Option<Object> {
    match op {
        Op::FINDTARGET | Op::FINDOWNER | Op::FINDBINDING | Op::FINDBYINDEX => {
            Some(Object::Character)
        }
        Op::FINDPARTICLE => Some(Object::Particle),
        Op::FINDWINDOW => Some(Object::Window),
        _ => None,
    }
}

/// The kind that a macro for `Spawn` names. By custom, a script's name starts like that of its kind.
pub(super) fn object_named(name: &str) -> Option<Object> {
    match name.bytes().next()?.to_ascii_uppercase() {
        b'C' => Some(Object::Character),
        b'P' => Some(Object::Particle),
        b'W' => Some(Object::Window),
        _ => None,
    }
}
