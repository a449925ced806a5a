//! Which function owns each instruction.

use super::Module;
use std::ops::Range;

/// The code of a file, divided among its functions.
#[derive(Clone, Debug)]
pub struct Outline {
    /// One for each function, in the order of their offsets, after any code that none owns.
    pub bodies: Vec<Body>,
    by_function: Vec<Range<usize>>,
}

/// A stretch of code. A function extends to the start of the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    /// Its owner, as an index into the function table; `None` for code before the first function.
    pub function: Option<usize>,
    /// The indexes of its instructions.
    pub instructions: Range<usize>,
}

impl Outline {
    /// Divides the code of `module`.
    pub fn of(module: &Module<'_>) -> Self {
        let mut order: Vec<usize> = (0..module.functions.len()).collect();
        order.sort_by_key(|&function| module.functions[function].offset);

        let mut by_function = vec![0..0; order.len()];
        let mut bodies = Vec::with_capacity(order.len());
        let mut end = module.instructions.len();
        for &function in order.iter().rev() {
            let offset = module.functions[function].offset;
            let start = if usize::from(offset) < module.code_start {
                end
            } else {
                module
                    .instructions
                    .partition_point(|instruction| instruction.offset < offset)
            };
            by_function[function] = start..end;
            bodies.push(Body {
                function: Some(function),
                instructions: start..end,
            });
            end = start;
        }
        if end > 0 {
            bodies.push(Body {
                function: None,
                instructions: 0..end,
            });
        }
        bodies.reverse();
        Self {
            bodies,
            by_function,
        }
    }

    /// The indexes of the instructions of an entry of the function table.
    pub fn body_of(&self, function: usize) -> Range<usize> {
        self.by_function[function].clone()
    }
}
