use super::*;

fn graph(flows: impl IntoIterator<Item = Flow>) -> Graph {
    let step = |(index, flow)| Step {
        label: None,
        text: format!("STEP {index}"),
        flow,
    };
    Graph::new("f".into(), flows.into_iter().enumerate().map(step))
}

fn branch(target: usize, when: bool) -> Flow {
    let target = Some(target);
    Flow::Branch { target, when }
}

/// A `while` loop, a return, and a step that nothing reaches.
fn counting_loop() -> Graph {
    use Flow::{Jump, Next, Stop};
    graph([
        Next,
        Next,
        branch(5, false),
        Next,
        Jump(Some(1)),
        Stop,
        Next,
    ])
}

#[test]
fn dot_shows_blocks_and_every_kind_of_edge() {
    let text = dot(&[counting_loop()]);
    let lines: Vec<&str> = text.lines().skip(6).map(str::trim).collect();
    let expected = [
        r#"f0_0 [label="STEP 0\l"];"#,
        r##"f0_0 -> f0_1 [color="#7a8496"];"##,
        r#"f0_1 [label="STEP 1\lSTEP 2\l"];"#,
        r##"f0_1 -> f0_2 [color="#1f9d63", label="true"];"##,
        r##"f0_1 -> f0_3 [color="#e0524d", label="false"];"##,
        r#"f0_2 [label="STEP 3\lSTEP 4\l"];"#,
        r##"f0_2 -> f0_1 [color="#7a8496", style=dashed];"##,
        r#"f0_3 [label="STEP 5\l"];"#,
        r#"f0_4 [label="STEP 6\l", style=dotted];"#,
        r##"f0_4 -> f0_out [color="#7a8496"];"##,
        r#"f0_out [label="outside", shape=plain];"#,
        "}",
        "}",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn svg_tells_edges_apart() {
    let (legend, picture) = (svg(&[]), svg(&[counting_loop()]));
    let drawn = |class: &str| {
        let class = format!(r#"class="{class}""#);
        picture.matches(&class).count() - legend.matches(&class).count()
    };
    let classes = [
        "edge true",
        "edge false",
        "edge always back",
        "block",
        "block unreachable",
    ];
    assert_eq!(classes.map(drawn), [1, 1, 1, 4, 1]);
}

#[test]
fn inner_jumps_take_inner_lanes_and_jumps_to_one_place_share_a_line() {
    let flows = [
        branch(4, false),
        branch(4, false),
        branch(3, true),
        Flow::Next,
        Flow::Stop,
    ];
    let routes = lanes::routes(&graph(flows));
    let summary: Vec<_> = routes
        .iter()
        .map(|route| (&route.sources[..], route.lane))
        .collect();
    assert_eq!(summary, [(&[2][..], Some(0)), (&[0, 1][..], Some(1))]);
}

#[test]
fn a_huge_switch_stays_narrow_and_names_its_targets() {
    let cases = 5_000;
    let bodies = (0..cases).map(|_| Flow::Jump(Some(2 * cases)));
    let tests = (0..cases).map(|case| branch(case, true));
    let picture = svg(&[graph(bodies.chain(tests).chain([Flow::Stop]))]);
    let width: usize = picture.split('"').nth(3).unwrap().parse().unwrap();
    assert!(width < 700, "{width}");
    assert_eq!(
        picture.matches(">block ").count(),
        cases - lanes::MOST_LANES
    );
}

#[test]
fn a_long_function_packs_its_lines_and_loses_no_step() {
    let picture = svg(&[graph([Flow::Next; 1000])]);
    assert_eq!(picture.matches(">STEP<").count(), 1000);
    assert!(picture.matches("<text").count() < 200);
}

#[test]
fn empty_functions_and_wild_targets_are_drawn() {
    let graphs = [
        graph([]),
        graph([Flow::Jump(Some(9)), Flow::Jump(None), Flow::Jump(Some(2))]),
    ];
    assert_eq!(svg(&graphs).matches(">outside<").count(), 2);
    assert_eq!(dot(&graphs).matches("-> f1_out").count(), 2);
}

#[test]
fn script_text_stays_text() {
    let hostile = "</text>&\"\\\u{1b}\n.";
    let step = Step {
        label: Some(hostile.into()),
        text: hostile.into(),
        flow: Flow::Stop,
    };
    let graphs = [Graph::new(hostile.into(), vec![step])];
    assert_eq!(
        svg(&graphs)
            .matches(r#"&lt;/text&gt;&amp;"\\x1b\n."#)
            .count(),
        3
    );
    assert_eq!(
        dot(&graphs).matches(r#"</text>&amp;\"\\\\x1b\\n."#).count(),
        3
    );
}

#[test]
fn long_lines_are_cut() {
    assert_eq!(caption(&"é".repeat(64)), "é".repeat(64));
    assert_eq!(caption(&"é".repeat(65)), "é".repeat(63) + "…");
}
