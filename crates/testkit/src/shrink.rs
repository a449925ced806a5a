//! Cuts a failing script down to a few tokens.

type Tokens<'a> = Vec<&'a [u8]>;

/// A short script for which `fails` still holds. It must hold for `source`.
pub fn shrink(source: &[u8], mut fails: impl FnMut(&[u8]) -> bool) -> Vec<u8> {
    let mut tokens = split(source);
    loop {
        let before = tokens.len();
        let mut start = 0;
        while start < tokens.len() {
            let found = cuts(&tokens, start).find(|cut| fails(&cut.concat()));
            match found {
                Some(shorter) => tokens = shorter,
                None => start += 1,
            }
        }
        if tokens.len() == before {
            return tokens.concat();
        }
    }
}

/// Splits into words and single other bytes, each with the white space that follows it.
fn split(source: &[u8]) -> Tokens<'_> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_\"".contains(byte);
    source
        .chunk_by(|a, b| b.is_ascii_whitespace() || (in_word(a) && in_word(b)))
        .collect()
}

/// The ways to shorten the script at `start`, boldest first: drop a run of tokens, put a name in
/// its place, or drop a run together with the closing bracket that it leaves behind.
fn cuts<'a>(tokens: &Tokens<'a>, start: usize) -> impl Iterator<Item = Tokens<'a>> {
    let (before, rest) = tokens.split_at(start);
    let (mut ends, mut unwraps, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for (place, token) in rest.iter().enumerate() {
        if b"([{".contains(&token[0]) {
            open.push(place);
        } else if b")]}".contains(&token[0]) {
            match open.pop() {
                None => break,
                Some(opener) if open.is_empty() => unwraps.push((opener, place)),
                Some(_) => {}
            }
        }
        if open.is_empty() {
            ends.push(place + 1);
        }
    }
    // Far ends are thinned out, so that a long script costs few tries per token.
    let is_worth_trying = move |&(rank, end): &(usize, usize)| {
        rank < 12 || rank.is_power_of_two() || b";}".contains(&rest[end - 1][0])
    };
    let ends = ends.into_iter().enumerate().filter(is_worth_trying).rev();
    let dropped = ends.flat_map(move |(_, end)| {
        let named = (end > 1).then(|| [before, &[b"a "], &rest[end..]].concat());
        [Some([before, &rest[end..]].concat()), named]
    });
    let unwrapped = unwraps.into_iter().take(2).map(move |(opener, closer)| {
        [before, &rest[opener + 1..closer], &rest[closer + 1..]].concat()
    });
    dropped.flatten().chain(unwrapped)
}
