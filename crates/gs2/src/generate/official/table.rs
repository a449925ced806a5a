//! The official compiler's function table.

use super::{Official, hash_order};
use crate::generate::generator::Generator;
use crate::generate::program::Row;
use crate::syntax::{FunctionId, FunctionName, Tree};
use rustc_hash::FxHashSet;

/// The one handler that is also listed as a function of `universe`.
const LISTER_HANDLER: &[u8] = b"onServerListerConnect";

pub(super) struct LambdaNames {
    id: u32,
    /// For each function, how many anonymous ones start no later.
    counts: Vec<u32>,
}

impl LambdaNames {
    pub(super) fn of(tree: &Tree, id: u32) -> Self {
        let mut lambdas: Vec<_> = tree
            .function_ids()
            .filter(|&id| matches!(tree[id].name, FunctionName::Anonymous(_)))
            .collect();
        lambdas.sort_by_key(|&id| tree[id].heading.start);
        let mut counts = vec![0; tree.functions().len()];
        for (count, lambda) in (1..).zip(lambdas) {
            counts[lambda.index()] = count;
        }
        Self { id, counts }
    }

    pub(super) fn get(&self, function: FunctionId) -> String {
        format!("function_{}_{}", self.id, self.counts[function.index()])
    }
}

/// The functions without an object in hash order, and then the others in the order of their code.
pub(super) fn rows(generator: &mut Generator<'_, Official<'_>>) -> Vec<Row> {
    let (mut plain, mut dotted, mut taken) = (Vec::new(), Vec::new(), FxHashSet::default());
    let symbols = &mut *generator.symbols;
    for function in &generator.functions {
        let (is_public, object, name) = match generator.tree[function.id].name {
            FunctionName::Declared {
                public,
                object,
                name,
            } => (public, object, name.symbol),
            FunctionName::Anonymous(_) => (
                true,
                None,
                symbols.intern(generator.target.lambda_names.get(function.id).as_bytes()),
            ),
        };
        let (own, object) = (
            symbols.text(name).to_vec(),
            object.map(|object| symbols.text(object.symbol).to_vec()),
        );
        let mut row = |prefix: &[u8]| Row {
            name: symbols.intern(&[prefix, &own].concat()),
            entry: function.entry,
        };
        if let Some(object) = object {
            dotted.push(row(&[&object[..], b"."].concat()));
        } else if taken.insert(name) {
            plain.push((
                hash_order::hash([&own[..]]),
                row(if is_public { b"public." } else { b"" }),
            ));
            dotted.extend((own == LISTER_HANDLER).then(|| row(b"universe.")));
        }
    }
    hash_order::arrange(plain.into_iter())
        .chain(dotted)
        .collect()
}
