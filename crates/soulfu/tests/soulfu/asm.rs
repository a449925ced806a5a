use crate::support::*;
use bytewright_core::Diagnostics;
use bytewright_soulfu::archive::Archive;
use bytewright_soulfu::bytecode::{Linkage, Module, looks_like};
use bytewright_soulfu::{Surroundings, asm, graph};

fn linkage(bytes: &[u8]) -> Linkage {
    Module::read(bytes, &mut Diagnostics::default())
        .unwrap()
        .linkage()
}

#[test]
fn listings_name_everything() {
    let file = sample("mod.sdf");
    let archive = Outcome::of(|diagnostics| Archive::read(&file, diagnostics)).clean();
    let mut surroundings = defines_only();
    surroundings.set_members(bytewright_soulfu::Members::of(&archive));
    for name in [
        "linked/PROPS",
        "linked/CALLER",
        "unlinked/LITERALS",
        "unlinked/TEXTS",
    ] {
        expect(
            &format!("{}.sfasm", name.replace('/', "-")),
            listing(&sample(&format!("{name}.RUN")), &surroundings),
        );
    }
}

#[test]
fn a_listing_assembles_to_its_file_whatever_the_surroundings() {
    for bytes in all_bytecode() {
        assert!(looks_like(&bytes));
        let text = listing(&bytes, &MOD);
        let elsewhere = Surroundings::default();
        assert_eq!(
            Outcome::of(|diagnostics| asm::assemble(text.as_bytes(), &elsewhere, diagnostics))
                .clean(),
            bytes
        );
    }
}

/// Stored text must open in every later release, so `odd.sfasm` is only ever added to.
#[test]
fn odd_files_lose_nothing() {
    let bytes = assembled(include_str!("odd.sfasm")).clean();
    let text = listing(&bytes, &MOD);
    expect("odd.sfasm", &text);
    assert_eq!(assembled(&text).clean(), bytes);
}

#[test]
fn an_edit_moves_labels_tables_and_sites() {
    let before = compiled(
        function("while(a < 5)\n  LogMessage(\"hi\")\n  a++") + "int Later()\n  return 2\n",
    )
    .clean();
    let after = function("while(a < 500)\n  LogMessage(\"hello\")\n  DebugMessage(\"new\")\n  a++")
        + "int Later()\n  return 2\n";
    let edited = listing(&before, &MOD)
        .replace("PUSH 5", "PUSH 500")
        .replace("\"hi\"", "\"hello\"")
        .replace("LOGMESSAGE", "LOGMESSAGE\n  push \"new\"\n  debugmessage");
    assert_eq!(assembled(&edited).clean(), compiled(after).clean());
}

#[test]
fn an_edit_that_moves_nothing_keeps_the_links() {
    let edited = listing(&sample("linked/ASSETS.RUN"), &MOD).replace("PUSH 90", "PUSH 91");
    assert_eq!(linkage(&assembled(&edited).clean()), Linkage::Linked);
}

#[test]
fn an_edit_that_makes_links_stale_drops_them() {
    for (old, new) in [
        ("PUSH 4", "PUSH 400"),
        ("FILE:CRITTER", "FILE:GENERIC"),
        ("SETUP()", "EVENT()"),
    ] {
        let edit = |form| {
            assembled(&listing(&sample(&format!("{form}/ASSETS.RUN")), &MOD).replace(old, new))
        };
        let outcome = edit("linked");
        assert_eq!(outcome.codes(), ["link-dropped"], "{new}");
        assert_eq!(outcome.value, Some(edit("unlinked").clean()));
    }
}

#[test]
fn the_old_games_links_are_kept() {
    let mut bytes = compiled(function("Test(\"text\", 1, 1.0)")).clean();
    let module = Module::read(&bytes, &mut Diagnostics::default()).unwrap();
    let (site, call) = (
        usize::from(module.strings[0].site),
        usize::from(module.instructions[3].offset),
    );
    bytes[site..site + 4].fill(0x88);
    bytes[call + 1..call + 17].fill(0x99);
    assert_eq!(linkage(&bytes), Linkage::OldGame);
    assert_eq!(assembled(&listing(&bytes, &MOD)).clean(), bytes);
}

#[test]
fn mistakes_are_all_reported() {
    let text = r#".format soulfu 1
.funtion int A()
.function int B(int, double)
.slot Spwan top
top:
top:
  PSUH 1
  PUSH I32
  PUSH [I00].OILL
  PUSH 3000000000
  PUSH.I9 1
  PUSH "a\x00"
  ADD 1
  EQUALS 5
  JUMP tpo
.property FOREIGN 3
  PUSH [I00].OIL
"#;
    let outcome = assembled(text);
    expect("asm-mistakes.txt", outcome.report(text.as_bytes()));
    assert_eq!(outcome.value, None);
}

#[test]
fn every_cut_of_a_file_is_noticed_unless_it_follows_a_return() {
    let bytes = sample("unlinked/TEXTS.RUN");
    let unnoticed: Vec<_> = (0..bytes.len())
        .filter(|&length| {
            Outcome::of(|diagnostics| Module::read(&bytes[..length], diagnostics))
                .findings
                .is_empty()
        })
        .collect();
    assert_eq!(unnoticed, [bytes.len() - 2]);
}

#[test]
fn graphs_follow_the_jumps() {
    let bytes = compiled(function("while(a)\n  if(b)\n    return 0\n  a--")).clean();
    let module = Outcome::of(|diagnostics| Module::read(&bytes, diagnostics)).clean();
    expect(
        "loop.dot",
        bytewright_core::graph::dot(&graph::graphs(&module, &MOD)),
    );
}

#[test]
fn slips_that_would_give_a_useless_file_are_errors() {
    for (lines, code) in [
        ("CALLFUNCTION F()\nRETURNINT", "asm-operand"),
        ("PUSH I+1\nRETURNINT", "asm-operand"),
        ("RETURNINT\n.function int G()", "asm-syntax"),
    ] {
        let text = format!(".format soulfu 1\n.function int F()\n{lines}\n");
        assert_eq!(assembled(&text).codes(), [code], "{lines}");
    }
}
