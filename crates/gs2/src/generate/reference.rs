//! The reference compiler's layout. The default mode keeps it, so that a script which the
//! reference compiles rightly keeps its bytes. `defects` adds where the reference goes wrong.

mod builtins;
mod defects;
mod functions;
mod types;

pub(crate) use builtins::operands;
pub(crate) use defects::{Compat, operands as defective_operands};
pub(crate) use types::{Type, converts, skips_conversion};

use super::generator::Generator;
use super::{Need, Operands, Target};
use crate::builtin::Builtin;
use crate::syntax::{ExprId, FunctionId};

/// Right code, in the reference's layout.
pub(crate) struct Corrected;

impl Target for Corrected {
    #[inline(always)]
    fn converts(generator: &mut Generator<'_, Self>, id: ExprId, need: Need) -> bool {
        // No type changes this, and it is the commonest case by far.
        if need == Need::Owner && generator.code.last_op().is_scope() {
            return false;
        }
        let found = types::of(generator.tree, id);
        converts(found, generator.code.last_op(), need)
            && !types::names_member(generator.tree, id, found, need)
    }

    fn operands(builtin: &Builtin) -> Operands {
        operands(builtin)
    }

    fn lambda_name(generator: &Generator<'_, Self>, function: FunctionId) -> String {
        functions::lambda_name(generator.tree, function)
    }

    fn finish(mut generator: Generator<'_, Self>) -> Vec<u8> {
        let table = functions::Table::of(&mut generator);
        table.report_taken_names(&mut generator);
        table.skip_to_top_level_code(&mut generator);
        let events = generator.facts.event_mask();
        table.into_file(&mut generator, events)
    }
}
