//! The opcode table, which every other part of the crate reads.

use super::Type;

/// An operation. All the encodings of a push are the one operation [`Op::PUSH`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Op(u8);

/// What comes after an opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Follows {
    None,
    /// The variable or property to change, encoded like a push of it.
    Target,
    Jump,
    Call,
}

/// What is known about an opcode. Types are letters, `I` or `F`, in push order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub(crate) mnemonic: &'static str,
    pub(crate) source: &'static str,
    pub(crate) follows: Follows,
    pub(crate) pops: &'static str,
    pub(crate) pushes: &'static str,
    pub(crate) note: &'static str,
    is_builtin: bool,
}

macro_rules! opcodes {
    ($($byte:literal $name:ident $source:literal $follows:ident $pops:literal -> $pushes:literal $($note:literal)?;)*) => {
        impl Op {
            $(
                #[doc = concat!("In source: `", $source, "`.")]
                pub const $name: Self = Self($byte);
            )*

            /// The operation with this upper-case mnemonic, if it has a meaning.
            pub(crate) fn named(mnemonic: &[u8]) -> Option<Self> {
                $(if mnemonic == stringify!($name).as_bytes() {
                    return Some(Self::$name);
                })*
                None
            }
        }

        static TABLE: [Row; 256] = {
            let mut table = [UNUSED; 256];
            $(table[$byte] = Row {
                mnemonic: stringify!($name),
                source: $source,
                follows: Follows::$follows,
                pops: $pops,
                pushes: $pushes,
                note: concat!($($note)?),
                is_builtin: $source.eq_ignore_ascii_case(stringify!($name)),
            };)*
            table
        };
    };
}

const UNUSED: Row = Row {
    mnemonic: "",
    source: "",
    follows: Follows::None,
    pops: "",
    pushes: "",
    note: "",
    is_builtin: false,
};

/// `ERRx00` to `ERRxFF`, the names of opcodes without a meaning.
static UNUSED_NAMES: [[u8; 6]; 256] = {
    let digits = b"0123456789ABCDEF";
    let mut names = [*b"ERRx00"; 256];
    let mut byte = 0;
    while byte < 256 {
        names[byte][4] = digits[byte / 16];
        names[byte][5] = digits[byte % 16];
        byte += 1;
    }
    names
};

/// An operator's float twin has its number plus this.
const FLOAT_TWIN: u8 = 0x20;

impl Op {
    /// The operation of an instruction that starts with `byte`.
    pub(crate) fn of(byte: u8) -> Self {
        match byte {
            0x80..=0xe6 | 0xe8 | 0xe9 => Self::PUSH,
            _ => Self(byte),
        }
    }

    /// The opcode's number; for a push, the lowest of them.
    pub const fn byte(self) -> u8 {
        self.0
    }

    /// The name in listings.
    pub fn mnemonic(self) -> &'static str {
        match self.row().mnemonic {
            "" => str::from_utf8(&UNUSED_NAMES[usize::from(self.0)]).unwrap_or_default(),
            mnemonic => mnemonic,
        }
    }

    /// Whether the game gives the opcode no meaning.
    pub(crate) fn is_unused(self) -> bool {
        self.row().mnemonic.is_empty()
    }

    /// Every operation once, the unused ones too.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(Self).filter(|&op| Self::of(op.0) == op)
    }

    pub(crate) fn row(self) -> &'static Row {
        &TABLE[usize::from(self.0)]
    }

    /// The type of the value that the operation leaves, if it is fixed.
    pub(crate) fn result(self) -> Option<Type> {
        self.row().pushes.bytes().next().map(Type::of_letter)
    }

    /// Whether source code calls the operation by its name.
    pub(crate) fn is_builtin(self) -> bool {
        self.row().is_builtin
    }

    /// The operator that does the same to floats, if there is one.
    pub(crate) fn float_twin(self) -> Option<Self> {
        (self.0 <= Self::NEGATE.0).then(|| Self(self.0 + FLOAT_TWIN))
    }

    /// The int operator whose float twin this is; any other operation stays as it is.
    pub(crate) fn int_twin(self) -> Self {
        let is_twin = (Self::F_EQUALS.0..=Self::F_NEGATE.0).contains(&self.0);
        if is_twin {
            Self(self.0 - FLOAT_TWIN)
        } else {
            self
        }
    }

    /// The operator for operands of this type, if there is one.
    #[inline]
    pub(crate) fn for_type(self, kind: Type) -> Option<Self> {
        match kind {
            Type::Int => Some(self),
            Type::Float => self.float_twin(),
        }
    }

    pub(crate) fn returning(kind: Type) -> Self {
        match kind {
            Type::Int => Self::RETURNINT,
            Type::Float => Self::RETURNFLOAT,
        }
    }

    pub(crate) fn converting_to(kind: Type) -> Self {
        match kind {
            Type::Int => Self::TOINT,
            Type::Float => Self::TOFLOAT,
        }
    }

    pub(crate) fn is_comparison(self) -> bool {
        (Self::ISEQUAL.0..=Self::ISLESSER.0).contains(&self.int_twin().0)
    }

    /// Whether it gives an object, or 0 if there is none.
    pub(crate) fn may_find_nothing(self) -> bool {
        matches!(
            self,
            Self::SPAWN
                | Self::FINDTARGET
                | Self::FINDOWNER
                | Self::FINDBINDING
                | Self::FINDBYINDEX
                | Self::FINDPARTICLE
                | Self::FINDWINDOW
        )
    }

    pub(crate) fn is_return(self) -> bool {
        matches!(self, Self::RETURNINT | Self::RETURNFLOAT)
    }
}

opcodes! {
    0x00 EQUALS "=" Target "I" -> "I" "The stored value stays on the stack.";
    0x01 ADD "+" None "II" -> "I";
    0x02 SUBTRACT "-" None "II" -> "I";
    0x03 MULTIPLY "*" None "II" -> "I";
    0x04 DIVIDE "/" None "II" -> "I" "Dividing by 0 gives the dividend.";
    0x05 INCREMENT "++" Target "" -> "I" "Gives the value before the step.";
    0x06 DECREMENT "--" Target "" -> "I" "Gives the value before the step.";
    0x07 ISEQUAL "==" None "II" -> "I";
    0x08 ISNOTEQUAL "!=" None "II" -> "I";
    0x09 ISGREATEREQUAL ">=" None "II" -> "I";
    0x0a ISLESSEREQUAL "<=" None "II" -> "I";
    0x0b ISGREATER ">" None "II" -> "I";
    0x0c ISLESSER "<" None "II" -> "I";
    0x0d LOGICALAND "&&" None "II" -> "I" "Both sides are always evaluated.";
    0x0e LOGICALOR "||" None "II" -> "I" "Both sides are always evaluated.";
    0x0f LOGICALNOT "!" None "I" -> "I";
    0x10 NEGATE "-" None "I" -> "I";
    0x13 BITWISEAND "&" None "II" -> "I";
    0x14 BITWISEOR "|" None "II" -> "I";
    0x15 BITWISELEFT "<<" None "II" -> "I";
    0x16 BITWISERIGHT ">>" None "II" -> "I" "Keeps the sign.";
    0x17 MODULUS "%" None "II" -> "I" "Dividing by 0 gives the dividend.";
    0x18 LOCALMESSAGE "LocalMessage" None "II" -> "I";
    0x19 LOGMESSAGE "LogMessage" None "I" -> "I";
    0x1a FINDSELF "FindSelf" None "" -> "I";
    0x1b SYSTEMSET "SystemSet" None "IIII" -> "I";
    0x1c SYSTEMGET "SystemGet" None "III" -> "I";
    0x1d DEBUGMESSAGE "DebugMessage" None "I" -> "I";
    0x1e TOFLOAT "ToFloat" None "I" -> "F";
    0x1f TOINT "ToInt" None "F" -> "I" "Drops the fraction.";
    0x20 F_EQUALS "=" Target "F" -> "F" "The stored value stays on the stack.";
    0x21 F_ADD "+" None "FF" -> "F";
    0x22 F_SUBTRACT "-" None "FF" -> "F";
    0x23 F_MULTIPLY "*" None "FF" -> "F";
    0x24 F_DIVIDE "/" None "FF" -> "F" "A divisor within 0.0001 of 0 gives the dividend.";
    0x25 F_INCREMENT "++" Target "" -> "F" "Gives the value before the step.";
    0x26 F_DECREMENT "--" Target "" -> "F" "Gives the value before the step.";
    0x27 F_ISEQUAL "==" None "FF" -> "I";
    0x28 F_ISNOTEQUAL "!=" None "FF" -> "I";
    0x29 F_ISGREATEREQUAL ">=" None "FF" -> "I";
    0x2a F_ISLESSEREQUAL "<=" None "FF" -> "I";
    0x2b F_ISGREATER ">" None "FF" -> "I";
    0x2c F_ISLESSER "<" None "FF" -> "I";
    0x2d F_LOGICALAND "&&" None "FF" -> "I" "Both sides are always evaluated.";
    0x2e F_LOGICALOR "||" None "FF" -> "I" "Both sides are always evaluated.";
    0x2f F_LOGICALNOT "!" None "F" -> "I";
    0x30 F_NEGATE "-" None "F" -> "F";
    0x31 STRING "String" None "I" -> "I" "The address of one of 16 scratch strings of 256 bytes.";
    0x32 STRINGGETNUMBER "StringGetNumber" None "I" -> "I";
    0x33 STRINGCLEAR "StringClear" None "I" -> "I";
    0x34 STRINGCLEARALL "StringClearAll" None "" -> "I";
    0x35 STRINGAPPEND "StringAppend" None "III" -> "I";
    0x36 STRINGCOMPARE "StringCompare" None "II" -> "I";
    0x37 STRINGLENGTH "StringLength" None "I" -> "I";
    0x38 STRINGCHOPLEFT "StringChopLeft" None "II" -> "I";
    0x39 STRINGCHOPRIGHT "StringChopRight" None "II" -> "I";
    0x3a STRINGRANDOMNAME "StringRandomName" None "II" -> "I";
    0x3b STRINGSANITIZE "StringSanitize" None "I" -> "I" "Logs an error and gives its argument back.";
    0x3c NETWORKMESSAGE "NetworkMessage" None "III" -> "I";
    0x3d STRINGLANGUAGE "StringLanguage" None "I" -> "I";
    0x3e STRINGUPPERCASE "StringUppercase" None "I" -> "I";
    0x3f STRINGAPPENDNUMBER "StringAppendNumber" None "III" -> "I";
    0x40 CALLFUNCTION "a call" Call "" -> "" "Takes and gives what the callee's signature says.";
    0x41 RETURNINT "return" None "I" -> "";
    0x42 RETURNFLOAT "return" None "F" -> "";
    0x43 IFFALSEJUMP "if, while" Jump "I" -> "" "Jumps if the value is 0.";
    0x44 JUMP "else, while" Jump "" -> "";
    0x45 SQRT "Sqrt" None "F" -> "F";
    0x46 FILEOPEN "FileOpen" None "II" -> "I";
    0x47 FILEREADBYTE "FileReadByte" None "II" -> "I" "Also called StringGetValue.";
    0x48 FILEWRITEBYTE "FileWriteByte" None "III" -> "I" "Also called StringSetValue.";
    0x49 FILEINSERT "FileInsert" None "IIII" -> "I" "Does nothing outside a developer build.";
    0x4a SPAWN "Spawn" None "IFFFI" -> "I";
    0x4b GOPOOF "GoPoof" None "I" -> "" "With 0, also returns 0 from the function.";
    0x4c DISMOUNT "Dismount" None "" -> "";
    0x4d ROLLDICE "RollDice" None "II" -> "I";
    0x4e PLAYSOUND "PlaySound" None "III" -> "I";
    0x4f PLAYMEGASOUND "PlayMegaSound" None "IIIII" -> "I";
    0x50 DISTANCESOUND "DistanceSound" None "I" -> "I";
    0x51 PLAYMUSIC "PlayMusic" None "III" -> "I";
    0x52 UPDATEFILES "UpdateFiles" None "I" -> "" "With 2, also ends the function.";
    0x53 SIN "Sin" None "F" -> "F";
    0x54 ACQUIRETARGET "AcquireTarget" None "IIF" -> "I";
    0x55 FINDPATH "FindPath" None "" -> "I";
    0x56 BUTTONPRESS "ButtonPress" None "III" -> "";
    0x57 AUTOAIM "AutoAim" None "FFIIIII" -> "F";
    0x58 ROOMHEIGHTXY "RoomHeightXY" None "FF" -> "F";
    0x60 WINDOWBORDER "WindowBorder" None "IFFIII" -> "I" "Gives its first argument back.";
    0x61 WINDOWSTRING "WindowString" None "IFFI" -> "I";
    0x62 WINDOWMINILIST "WindowMiniList" None "FFIIII" -> "I";
    0x63 WINDOWSLIDER "WindowSlider" None "FFIII" -> "I";
    0x64 WINDOWIMAGE "WindowImage" None "FFFFIII" -> "I";
    0x65 WINDOWTRACKER "WindowTracker" None "FFFFIIIIII" -> "I";
    0x66 WINDOWBOOK "WindowBook" None "FFIIIII" -> "I";
    0x67 WINDOWINPUT "WindowInput" None "FFIII" -> "I";
    0x68 WINDOWEMACS "WindowEmacs" None "FFIIII" -> "I" "Does nothing outside a developer build.";
    0x69 WINDOWMEGAIMAGE "WindowMegaImage" None "FFFFFFFFFFFFIII" -> "I";
    0x6a WINDOW3DSTART "Window3DStart" None "FFFFI" -> "I";
    0x6b WINDOW3DEND "Window3DEnd" None "" -> "I";
    0x6c WINDOW3DPOSITION "Window3DPosition" None "FFFI" -> "I";
    0x6d WINDOW3DMODEL "Window3DModel" None "IIII" -> "I";
    0x6e MODELASSIGN "ModelAssign" None "II" -> "";
    0x6f PARTICLEBOUNCE "ParticleBounce" None "" -> "I" "Always gives 1.";
    0x70 WINDOWEDITKANJI "WindowEditKanji" None "IFFFI" -> "";
    0x71 WINDOW3DROOM "Window3DRoom" None "FFFIIII" -> "";
    0x72 INDEXISLOCALPLAYER "IndexIsLocalPlayer" None "I" -> "I";
    0x73 FINDBINDING "FindBinding" None "" -> "I";
    0x74 FINDTARGET "FindTarget" None "" -> "I";
    0x75 FINDOWNER "FindOwner" None "" -> "I";
    0x76 FINDINDEX "FindIndex" None "I" -> "I";
    0x77 FINDBYINDEX "FindByIndex" None "I" -> "I";
    0x78 FINDWINDOW "FindWindow" None "II" -> "I";
    0x79 FINDPARTICLE "FindParticle" None "I" -> "I";
    0x7b ATTACHTOTARGET "AttachToTarget" None "I" -> "I";
    0x7c GETDIRECTION "GetDirection" None "FF" -> "I";
    0x7d DAMAGETARGET "DamageTarget" None "III" -> "";
    0x7e EXPERIENCEFUNCTION "ExperienceFunction" None "IIII" -> "I";
    0x80 PUSH "an operand" None "" -> "";
}
