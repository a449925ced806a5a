//! The kinds of diagnostic that both formats report.

/// Declares a constant for each kind of diagnostic, and `ALL`, the list of them.
#[macro_export]
macro_rules! codes {
    ($($constant:ident = $severity:ident $name:literal $summary:literal;)*) => {
        $(
            #[doc = $summary]
            pub const $constant: &$crate::Code =
                &$crate::Code::new($name, $crate::Severity::$severity, $summary);
        )*
        /// Every kind declared here.
        pub const ALL: &[&$crate::Code] = &[$($constant),*];
    };
}

codes! {
    TOO_LARGE = Error "too-large" "The input, or what would be made of it, is past a size limit.";
    TOO_DEEP = Error "too-deep" "Expressions or statements are nested more than 256 deep, or GS2 updates of elements more than 4 deep.";
    DAMAGED = Error "damaged-file" "Bytecode or an archive is cut short, or is not of this format.";
    WRONG_ENCODING = Error "wrong-encoding" "Text is UTF-16 without a byte-order mark, or bytecode is spelt out as hexadecimal or base64 text.";
    ASM_SYNTAX = Error "asm-syntax" "A line of assembly is malformed.";
    ASM_FORMAT = Error "asm-format" "Assembly text lacks its `.format` line, or is of a later version.";
    ASM_UNKNOWN_NAME = Error "asm-unknown-name" "A mnemonic, directive or label in assembly is not known.";
    ASM_DUPLICATE = Error "asm-duplicate" "A label or a directive in assembly is given twice.";
    ASM_OPERAND = Error "asm-operand" "An operand in assembly is missing, of the wrong kind or out of range.";
    NOT_STRUCTURED = Warning "not-structured" "A function could not be decompiled and is kept as commented assembly.";
}
