//! The properties of characters, particles and windows.
//!
//! Bytecode holds only a property's number. Its name and type are those of the `#proper` line of
//! that number in DEFINE.TXT, so a mod may have a table of its own.

use super::{Operand, Type, Variable};
use crate::words::{Word, Words};
use bytewright_core::{Span, escape};
use std::fmt;

/// A field of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Property {
    /// Its name, in upper case.
    pub(crate) name: String,
    /// How it is stored: `F` float; `I`, `W`, `B` int of 32, 16 or 8 bits; `S`, `T` text.
    pub(crate) kind: char,
    /// Where it is in the object, if DEFINE.TXT is at hand.
    offset: Option<u32>,
    /// Its line in DEFINE.TXT.
    pub(crate) span: Span,
    /// Whether the name can be written, and then means this property and no earlier one.
    is_nameable: bool,
}

/// As on its `#proper` line.
impl fmt::Display for Property {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.name, self.kind.escape_default())?;
        self.offset
            .map_or(Ok(()), |offset| write!(out, " {offset}"))
    }
}

impl Property {
    /// Whether code for an `older` property works with this one in its place: it is the same field
    /// under another name, or has the same name and takes the same kind of value.
    pub(crate) fn can_replace(&self, older: &Self) -> bool {
        let class = |kind| match kind {
            'F' => 'F',
            'S' | 'T' => 'S',
            _ => 'I',
        };
        (self.offset.is_some() && (self.kind, self.offset) == (older.kind, older.offset))
            || (self.name == older.name && class(self.kind) == class(older.kind))
    }

    /// How many bits a store keeps, if it cuts an int.
    pub(crate) fn bits(&self) -> Option<u32> {
        match self.kind {
            'B' => Some(8),
            'W' => Some(16),
            _ => None,
        }
    }
}

/// A mod's properties, by number.
#[derive(Clone, Debug, Default)]
pub(crate) struct Properties {
    list: Vec<Property>,
    by_name: Words<u8>,
    is_assumed: bool,
}

impl Properties {
    /// The game keeps this many characters of a property's name.
    pub(crate) const NAME_BYTES: usize = 7;

    /// The table of the unmodified game.
    pub(crate) fn game() -> Self {
        let mut table = Self {
            is_assumed: true,
            ..Self::default()
        };
        for (name, kind) in GAME
            .split_ascii_whitespace()
            .filter_map(|entry| entry.split_once(':'))
        {
            table.add(name.as_bytes(), kind.as_bytes()[0], None, Span::default());
        }
        table
    }

    /// Gives a property the next number, unless all 256 are taken.
    pub(crate) fn add(
        &mut self,
        name: &[u8],
        kind: u8,
        offset: Option<u32>,
        span: Span,
    ) -> Option<u8> {
        let index = u8::try_from(self.list.len()).ok()?;
        let name = name[..name.len().min(Self::NAME_BYTES)].to_ascii_uppercase();
        let is_word = name.first().is_some_and(|first| !first.is_ascii_digit())
            && name
                .iter()
                .all(|&it| it.is_ascii_alphanumeric() || it == b'_');
        self.list.push(Property {
            is_nameable: is_word && self.find(&name).is_none(),
            name: escape::printable(&name),
            kind: kind.to_ascii_uppercase().into(),
            offset,
            span,
        });
        self.by_name.add(Word::new(&name), index);
        Some(index)
    }

    /// Whether this is the game's table, standing in for a DEFINE.TXT that is not at hand.
    pub(crate) fn is_assumed(&self) -> bool {
        self.is_assumed
    }

    /// The property with this number.
    pub(crate) fn get(&self, index: u8) -> Option<&Property> {
        self.list.get(usize::from(index))
    }

    /// The number of the first property with this upper-case name.
    pub(crate) fn find(&self, name: &[u8]) -> Option<u8> {
        self.find_word(Word::new(name))
    }

    #[inline(always)]
    pub(crate) fn find_word(&self, name: Word<'_>) -> Option<u8> {
        self.by_name.get(name).copied()
    }

    /// The name to write for a property, if it has one that leads back to its number.
    pub(crate) fn spelling(&self, index: u8) -> Option<&str> {
        let property = self.get(index)?;
        property.is_nameable.then_some(&property.name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.list.iter().map(|property| property.name.as_bytes())
    }

    /// The type that a push gives; `None` for a property that is not in the table.
    pub(crate) fn pushed_type(&self, operand: Operand<'_>) -> Option<Type> {
        match operand {
            Operand::Variable(variable) => self.type_of(variable),
            Operand::FloatOne | Operand::Float(_) => Some(Type::Float),
            _ => Some(Type::Int),
        }
    }

    /// The type that pushing a variable gives; `None` for a property that is not in the table.
    #[inline]
    pub(crate) fn type_of(&self, variable: Variable) -> Option<Type> {
        Some(match variable {
            Variable::Int(_) => Type::Int,
            Variable::Float(_) => Type::Float,
            Variable::Property { index, .. } if self.get(index)?.kind == 'F' => Type::Float,
            Variable::Property { .. } => Type::Int,
        })
    }
}

/// The game's properties as `NAME:KIND`, in the order of their numbers.
const GAME: &str = "
    X:F Y:F Z:F GOTOX:F GOTOY:F HOVERZ:F B0TIMER:B B1TIMER:B
    B2TIMER:B B3TIMER:B PSTIMER:W PTTIMER:W FLOORZ:F FLATTEN:B LASTWAY:B NEXTWAY:B
    ACTION:B DACTION:B MORPHOC:W EXP:W CBTIMER:B LEVEL:B STATPTS:B COMBO:B
    HITSMAX:B HITSTAP:B HITS:B MANAMAX:B MANATAP:B MANA:B STR:B DEX:B
    INT:B VIRCOMP:B VIRDILL:B VIRHONO:B VIRFAIT:B VIRCOUR:B OFLAGS:B DEFEDGE:B
    DEFBASH:B DEFACID:B DEFFIRE:B DEFICE:B DEFVOLT:B DEFWOUN:B MFLAGS:B VFLAGS:B
    RIDER:W SIDEX:F SIDEY:F SIDEZ:F FRONTX:F FRONTY:F FRONTZ:F UPX:F
    UPY:F UPZ:F NAME:S BOXSIZE:F MOUNT:W NCTIMER:W DMTIMER:W INTIMER:W
    VRTIMER:W THEIGHT:B HEIGHT:B AITIMER:W FRAME:W FOOD:W EFRAME:W MFRAME:W
    EACTION:B MACTION:B MONEY:W KEYS:B CDTIMER:B AISTATE:B AIMODE:B RLTIMER:W
    RRTIMER:W BFLAGS:B BAXIS:B SETIMER:W TETIMER:W CLASS:B SFLAGS:B BRIGHT:B
    CHARGE:B LASTHIT:W EXPGIVE:W FLYFRIC:F EFLAGS:B MANACST:B LASTX:F LASTY:F
    LASTZ:F VX:F VY:F VZ:F LENGTH:F WIDTH:F IMAGE:I RED:B
    GREEN:B BLUE:B NUMBER:B TIMER:W EVTIMER:W SPIN:W VSPIN:W FLAGS:W
    TARGET:W BONE:B TRAIL:B DTYPE:B EVENT:B IMAGE2:I MISC0:B MISC1:B
    MISC2:B MISC3:B MISC4:B MISC5:B MISC6:B MISC7:B OWNER:W TEAM:B
    ALPHA:B COLSIZE:F STUCKTO:W INT0001:I STAT00W:W STAT00H:B STAT00L:B STAT01W:W
    STAT01H:B STAT01L:B INT0203:I STAT02W:W STAT02H:B STAT02L:B STAT03W:W STAT03H:B
    STAT03L:B INT0405:I STAT04W:W STAT04H:B STAT04L:B STAT05W:W STAT05H:B STAT05L:B
    INT0607:I STAT06W:W STAT06H:B STAT06L:B STAT07W:W STAT07H:B STAT07L:B INT0809:I
    STAT08W:W STAT08H:B STAT08L:B STAT09W:W STAT09H:B STAT09L:B INT1011:I STAT10W:W
    STAT10H:B STAT10L:B STAT11W:W STAT11H:B STAT11L:B INT1213:I STAT12W:W STAT12H:B
    STAT12L:B STAT13W:W STAT13H:B STAT13L:B INT1415:I STAT14W:W STAT14H:B STAT14L:B
    STAT15W:W STAT15H:B STAT15L:B INT1617:I STAT16W:W STAT16H:B STAT16L:B STAT17W:W
    STAT17H:B STAT17L:B INT1819:I STAT18W:W STAT18H:B STAT18L:B STAT19W:W STAT19H:B
    STAT19L:B INT2021:I STAT20W:W STAT20H:B STAT20L:B STAT21W:W STAT21H:B STAT21L:B
    INT2223:I INT2425:I INT2627:I INT2829:I BIGTEXT:T STRING0:S STRING1:S STRING2:S
    STRING3:S STRING4:S STRING5:S STRING6:S STRING7:S BINDING:W SLOTYPE:B XTRA00W:W
    XTRA01W:W XTRA02W:W XTRA03W:W ITEM00:B ITEM01:B ITEM02:B ITEM03:B ITEM04:B
    ITEM05:B ITEM06:B ITEM07:B ITEM08:B ITEM09:B ITEM10:B ITEM11:B ITEM12:B
    ITEM13:B ITEM14:B ITEM15:B EQCOL01:B EQCOL23:B EQLEFT:B EQRIGHT:B EQSPEC1:B
    EQSPEC2:B EQHELM:B EQBODY:B EQLEGS:B
";
