//! The kinds of diagnostic that concern files and not their contents.

bytewright_core::codes! {
    CANNOT_READ = Error "cannot-read" "A file or folder is missing or cannot be read.";
    CANNOT_WRITE = Error "cannot-write" "An output cannot be written. No part of it is left behind.";
    WOULD_OVERWRITE = Error "would-overwrite" "An output would replace a file that could not be made again.";
    OUTPUT_CLASH = Error "output-clash" "Two inputs would be written to the same output.";
    NO_INPUT = Error "no-input" "A folder or archive holds nothing for the command to read.";
    STALE_OUTPUT = Warning "stale-output" "The output folder has bytecode for an NPC that the level no longer has.";
    OUTPUT_DETACHED = Warning "output-detached" "A replaced output could not keep its owner or its other hard links.";
    WARNINGS_DENIED = Error "warnings-denied" "A file has warnings, and `--deny-warnings` was given.";
    INCOMPLETE = Error "incomplete" "Part of a file could not be decompiled.";
}
