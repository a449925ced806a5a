//! Families of macros, known by their names alone.

use crate::syntax::Macros;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// A number this large is hardly ever equal to a macro by chance.
const UNMISTAKABLE: i32 = 100_000;

macro_rules! families {
    ($($name:ident $patterns:literal;)*) => {
        /// The macros that can stand in one kind of place.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Family { $($name),* }

        /// A pattern is a name, or a prefix and `*`. One after `!` takes names out.
        const PATTERNS: &[&str] = &[$($patterns),*];
    };
}

families! {
    Any "*";
    Acquire "ACQUIRE_*";
    Action "ACTION_*";
    AiState "STANDARD_AISTATE_*";
    Alpha "ALPHA_*";
    Area "AREA_*";
    AutoAim "AUTOAIM_*";
    Axis "AXIS_*";
    Border "BORDER_* !BORDER_SIMPLE !BORDER_DRAG !BORDER_SELECT !BORDER_POINT_PICK !BORDER_CROSS_HAIRS !BORDER_MOVE";
    Button "BUTTON_* !BUTTON_PRESS* !BUTTON_UNPRESS !BUTTON_HANDLED";
    ButtonState "BUTTON_PRESS* BUTTON_UNPRESS BUTTON_HANDLED";
    CharacterFlag "CHAR_*";
    CharacterIndex "MAX_CHARACTER NO_TARGET";
    Class "CLASS_*";
    Colour "WHITE BLACK GREY GRAY RED GREEN BLUE CYAN MAGENTA YELLOW ORANGE PURPLE BROWN FLESH DARK_* LIGHT_*";
    Damage "DAMAGE_*";
    Device "PLAYER_DEVICE_* !PLAYER_DEVICE_BUTTON_* !PLAYER_DEVICE_TYPE";
    DeviceButton "PLAYER_DEVICE_BUTTON_* PLAYER_DEVICE_TYPE";
    Direction "DIRECTION_*";
    EnchantCursor "ENCHANT_CURSOR_*";
    EnchantFlag "ENCHANT_FLAG_*";
    Event "EVENT_*";
    Experience "EXPERIENCE_*";
    Fade "FADE_TYPE_*";
    FastFunction "FAST_FUNCTION_*";
    FileMode "FILE_*";
    Food "MAX_FOOD";
    GlobalSpawn "GLOBAL_SPAWN_*";
    Image "NULL KANJI_IMAGE";
    Item "ITEM_* !ITEM_FLAG_* !ITEM_GOODIES_*";
    ItemFlag "ITEM_FLAG_*";
    Keys "MAX_KEYS";
    Language "ENGLISH FRENCH SPANISH ITALIAN GERMAN POLISH";
    MapRoom "MAP_ROOM_* !MAP_ROOM_FLAG_*";
    MapRoomFlag "MAP_ROOM_FLAG_*";
    ModelMode "WIN_3D_*";
    ModelSlot "MODEL_* !MODEL_COPY !MODEL_PASTE";
    Money "MAX_MONEY";
    MoreFlag "MORE_FLAG_*";
    Music "MUSIC_*";
    NetworkScript "NETWORK_SCRIPT_*";
    ObjectType "CHARACTER PARTICLE WINDOW";
    OtherFlag "OTHER_FLAG_*";
    ParticleFlag "PART_*";
    Pointer "NULL";
    Poof "POOF_* WARN_*";
    Position "WIN_* !WIN_3D_*";
    RoomMode "ROOM_MODE_*";
    ScriptFlag "SCRIPT_*";
    SpecialFlag "SPECIAL_FLAG_*";
    System "SYS_*";
    Team "TEAM_*";
    Texture "NULL WHITE GREY RED GREEN BLUE CYAN MAGENTA YELLOW FLESH DARK_*";
    Truth "TRUE FALSE";
    Update "UPDATE_*";
    VirtueFlag "VIRTUE_FLAG_*";
    Water "WATER_TYPE_*";
}

impl Family {
    /// Whether its members are bits, which are joined with `|` and picked out with `&`.
    pub(super) fn is_set(self) -> bool {
        use Family::*;
        matches!(
            self,
            Acquire
                | Axis
                | CharacterFlag
                | EnchantFlag
                | ItemFlag
                | MapRoomFlag
                | MoreFlag
                | OtherFlag
                | ParticleFlag
                | ScriptFlag
                | SpecialFlag
                | VirtueFlag
        )
    }

    /// Whether scripts add to its members, as in `self + MODEL_BASE_FILE` or `ALPHA_TRANS + 80`.
    pub(super) fn is_base(self) -> bool {
        use Family::*;
        matches!(self, Alpha | Item | ModelMode | ModelSlot | RoomMode)
    }

    /// Whether it only names limits of a quantity, so that most numbers in its places are plain.
    pub(super) fn is_limit(self) -> bool {
        matches!(
            self,
            Self::CharacterIndex | Self::Food | Self::Keys | Self::Money
        )
    }

    /// A test of whether a name belongs to the family. The last pattern that fits decides.
    fn test(self) -> impl Fn(&[u8]) -> bool {
        let parsed = |pattern: &'static str| {
            let stem = pattern.trim_matches(['!', '*']).as_bytes();
            (stem, pattern.ends_with('*'), !pattern.starts_with('!'))
        };
        let patterns: Vec<_> = PATTERNS[self as usize].rsplit(' ').map(parsed).collect();
        move |name| {
            let fits = |&&(stem, is_prefix, _): &&(&[u8], bool, bool)| {
                name.starts_with(stem) && (is_prefix || name.len() == stem.len())
            };
            patterns
                .iter()
                .find(fits)
                .is_some_and(|&(.., belongs)| belongs)
        }
    }
}

/// Each family's names by their values. A value that two of them share has none.
#[derive(Debug)]
pub(super) struct Families([OnceLock<FxHashMap<i32, Option<Box<str>>>>; PATTERNS.len()]);

impl Default for Families {
    fn default() -> Self {
        Self([const { OnceLock::new() }; _])
    }
}

impl Families {
    /// The name of a value in a place for this `family`, if there is no doubt.
    pub(super) fn name(&self, family: Option<Family>, value: i32, macros: &Macros) -> Option<&str> {
        let family = family.or((value >= UNMISTAKABLE).then_some(Family::Any))?;
        let members = self.0[family as usize].get_or_init(|| {
            let (mut members, belongs) = (FxHashMap::default(), family.test());
            for (name, value) in macros.integers().filter(|(name, _)| belongs(name)) {
                let entry = members.entry(value).and_modify(|name| *name = None);
                entry.or_insert_with(|| str::from_utf8(name).ok().map(Box::from));
            }
            members
        });
        members.get(&value)?.as_deref()
    }
}
