use std::fmt::Debug;

use csp_core::Grid;

use super::clues::Clue::{self, Number, Unknown};
use super::clues::Pearl::{Black, White};
use super::read::{fillomino, hashiwokakero, heyawake, masyu, numberlink, nurikabe, slitherlink};
use super::rooms::Rooms;

fn link(query: &str) -> String {
    format!("https://puzz.link/p?{query}")
}

#[track_caller]
fn assert_refused(result: Result<impl Debug, String>, cause: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(cause), "{message}");
}

fn clean_grid() -> Grid<Option<Clue>> {
    Grid::from_rows([[Some(Number(3)), None, None], [None, Some(Unknown), None]]).unwrap()
}

#[test]
fn ordinary_grids_read_like_a_clean_one() {
    for text in [
        "2 3\n3 - -\n- ? -",
        "\n2,3\n\n\"3\"\t. _\n. ? . \n",
        "# An easy one\nNo. 7, by Ann\n2x3\n3 0 0\n# the last row\n0 ? 0",
        "2,3,\n3,,\n,?,",
        "2,3,,\n3.0,,,\n,,,\n,?,,\n,,,",
        "```text\n2 3\n3 - -\n- ? -\n```",
        "3 2\n3..\n.?.",
        "3 - -\n- ? -\n\n",
        "3..\n.?.",
        "Adapted from https://puzz.link/p?nurikabe/1/1/1\n2 3\n3 - -\n- ? -",
    ] {
        assert_eq!(nurikabe(text), Ok(clean_grid()), "{text}");
    }
    assert_eq!(slitherlink("2\n1 -\n- 0").unwrap(), slitherlink("2 2\n1,\n,0").unwrap());
    assert_eq!(numberlink("2 1\n12\n-").unwrap()[(0, 0)].as_deref(), Some("12"));
    assert_eq!(numberlink("1 0 1\nB 0 B").unwrap(), numberlink("2 3\n1.1\nB.B").unwrap());
}

#[test]
fn bad_grids_are_named() {
    for (text, cause) in [
        ("", "there is no puzzle"),
        ("1 999", "line 1: expected `ROWS COLUMNS`"),
        ("1 2\n3 5", "line 2: expected `-` or a number from 0 to 4"),
        ("1 2\n# 3", "line 2: expected `-` or a number from 0 to 4, not \"#\""),
        ("2 2\n3 3\n1", "line 3: expected 2 cells"),
        ("2 2\n3 3", "line 1: it announces 2 rows, but 1 follow"),
        ("1 2\n3 3\n1 2\n3 3", "line 1: it announces 1 rows, but 3 follow"),
        ("3 - -\n- -", "line 2: expected 3 cells"),
        ("2,2\n,\n1,\n,", "line 1: it announces 2 rows, but 3 follow"),
        (",1,2\n,1,", "line 2: expected 2 cells, but there are 3"),
        ("3,,\n,,1", "line 1: empty fields need"),
        ("3 - -\n\n- - 1", "line 3: a gap may start another puzzle"),
        ("pzprv3\nslither\n1\n2\n3 3", "the format `pzprv3`"),
    ] {
        assert_refused(slitherlink(text), cause);
    }
}

#[test]
fn a_region_is_no_larger_than_its_grid() {
    assert_eq!(fillomino("2 3\n6 0 0\n- - ?").unwrap()[(0, 0)], Some(Number(6)));
    assert_refused(fillomino("2 3\n7 - -\n- - -"), "line 2: expected `-` or a number from 1 to 6");
    assert_refused(fillomino(&link("fillomino/3/2/j7")), "7 at row 2, column 2");
}

#[test]
fn pearls_are_letters_or_circles() {
    let clean = Grid::from_rows([[Some(White), None], [None, Some(Black)]]).unwrap();
    for text in [
        "2 2\nw -\n- b",
        "By Ann\n2x2\nW.\n.B",
        "○ 0\n0 ●",
        "2,2\nw,\n,b",
        &link("mashu/2/2/9i"),
        &link("masyu/2/2/9i"),
    ] {
        assert_eq!(masyu(text).as_ref(), Ok(&clean), "{text}");
    }
    assert_refused(masyu("1 2\nw o"), "line 2: expected `-` or a pearl, `w` or `b`, not \"o\"");
    assert_refused(masyu(&link("mashu/2/2/9j")), "more data");
    assert_refused(masyu(&link("mashu/2/2/9r")), "'r' in its data");
}

#[test]
fn rooms_read_alike_in_every_form() {
    let clean = Rooms {
        clues: Grid::from_rows([[Some(Number(2)), None, Some(Number(0))], [None; 3]]).unwrap(),
        labels: Grid::from_rows([[0, 0, 1], [0, 2, 2]]).unwrap(),
    };
    for text in [
        "2 3\n2 - 0\n- - -\n1 1 2\n1 3 3",
        "By Ann\n2x3\n\n- 2 0\n2 - -\n\n# the rooms\naab\nacc\n",
        "3 2\n..0\n2..\nA1 A1 B\nA1 0 0",
        "2,3,\n2,,0\n,,\n7,7,8\n7,9,9",
        "2\t3\t\n2\t\t0\n\t\t\n\t\t\n7\t7\t8\n7\t9\t9\n\t\t",
        "2.0\n...\n\naab\nacc",
        &link("heyawake/3/2/cc20g"),
        &link("heyawake/3/2/cc20"),
    ] {
        assert_eq!(heyawake(text).as_ref(), Ok(&clean), "{text}");
    }
    assert_eq!(heyawake("2\n1.\n..\nab\nab").unwrap(), heyawake("1.\n..\nab\nab").unwrap());
    assert_eq!(heyawake(&link("heyawake/1/1/0")).unwrap(), heyawake("1 1\n0\na").unwrap());
}

#[test]
fn separate_areas_with_one_label_are_separate_rooms() {
    let Rooms { clues, labels } = heyawake("1 3\n1 - 0\na b a").unwrap();
    assert_eq!(labels.row(0), [0, 1, 2]);
    assert_eq!(clues.row(0), [Some(Number(1)), None, Some(Number(0))]);
}

#[test]
fn bad_rooms_are_named() {
    for (text, cause) in [
        ("2 2\n1 -\n- 2\nk k\nk k", "line 3: room k has two clues, 1 and 2"),
        ("2 2\n1 -\n- -", "line 1: it announces 2 rows of clues and then 2 of rooms, but 2"),
        ("1 2\n1 -\na a\na a", "line 1: it announces 1 rows of clues and then 1 of rooms, but 3"),
        ("1 2\n1 -\na -", "line 3: expected a room's number or letters, not \"-\""),
        ("1 2\n1 -\na a a", "line 3: expected 2 cells"),
        ("2,2\n,\n1,\n,\na,a\na,a", "line 1: it announces 2 rows, but 3 follow"),
        ("1..\naab\naab", "there are 3 in all"),
        ("1..\naa", "line 2: expected 3 cells"),
        ("", "there is no puzzle"),
        (&link("heyawake/2/2/g01"), "a border inside a room, at row 1, column 1"),
        (&link("heyawake/2/2/0011"), "more data"),
    ] {
        assert_refused(heyawake(text), cause);
    }
}

#[test]
fn an_address_reads_alike_however_it_is_passed_on() {
    let address = link("nurikabe/3/2/3i.g");
    for text in [
        "http://pzv.jp/p.html?nurikabe/3/2/3i.g",
        "pzplus.tck.mn/p?nurikabe_edit/3/2/3i.g/",
        "https://pzprxs.vercel.app/p?Nurikabe_play/3/2/3i./",
        "https://puzz.link/p?type=editor&nurikabe/3/2/3i.g#top",
        "https://puzz.link/p?nurikabe%2F3%2F2%2F3i.g=&from=feed",
        "https://example.com/out?to=https%3A%2F%2Fpuzz.link%2Fp%3Fnurikabe%2F3%2F2%2F3i.g&n=1",
        &format!("\n  \"{address}\"  \n"),
        &format!("No. 7\n=====\nToo easy? Try {address}.\nby Ann"),
        &format!("# was {}\n<{address}> # 2 stars", link("nurikabe/1/1/1")),
        &format!("[{address}]({address})"),
        &format!("**{address}**\n2026-01-04"),
    ] {
        assert_eq!(nurikabe(text), Ok(clean_grid()), "{text}");
    }
}

#[test]
fn each_code_gives_the_clues_of_its_grid() {
    let grid = slitherlink("2 5\n0 1 - 2 -\n- ? - - 4").unwrap();
    assert_eq!(slitherlink(&link("slither/5/2/06c.he")), Ok(grid));
    let grid = hashiwokakero("2 3\n1 - 8\n- - -").unwrap();
    assert_eq!(hashiwokakero(&link("hashikake/3/2/1g8")), Ok(grid));
    let grid = numberlink("1 3\n16 - 16").unwrap();
    assert_eq!(numberlink(&link("numlin/3/1/-10g-10")), Ok(grid));

    let huge = fillomino(&link("fillomino/200/100/zf-ff+100=001%2b0@001*0001")).unwrap();
    let numbers = [15, 255, 256, 4097, 8880, 8193, 12241];
    assert_eq!(huge.row(0)[20..27], numbers.map(|number| Some(Number(number))));
    assert_eq!(huge.iter().flatten().count(), numbers.len());
}

#[test]
fn bad_addresses_are_named() {
    for (query, cause) in [
        ("mashu/3/2/9i", "for the example `masyu`, not `fillomino`"),
        ("symmarea/3/2/3", "of the kind `symmarea`, not `fillomino`"),
        ("fillomino/t/3/2/3", "the flag `t`"),
        ("fillomino/v:/3/2/3", "the flag `v:`"),
        ("fillomino/3", "needs `COLUMNS/ROWS`"),
        ("fillomino/0/2/", "each from 1 to 200"),
        ("fillomino/3/201/", "each from 1 to 200"),
        ("fillomino/3/99999999999999999999999/", "each from 1 to 200"),
        ("fillomino/3/2/3kg0", "more data than the clues of 3 columns and 2 rows"),
        ("fillomino/3/2/3?2", "'?' in its data"),
        ("fillomino/3/2/3A", "'A' in its data"),
        ("fillomino/3/2/3/2", "'/' in its data"),
        ("fillomino/3/2/3…", "'…' in its data"),
        ("fillomino/3/2/3-1", "in the middle of a number"),
        ("fillomino/3/2/0", "0 at row 1, column 1, but a clue is from 1 to 6"),
        ("fillomino/3/2/3...", "its last `.` may be a clue or punctuation"),
        ("fillomino/3/2/3g\nh2g", "the next word may be the rest of it"),
        ("fillomino/3/2/3g,h2g", "the next word may be the rest of it"),
        ("fillomino/1/1/1\npuzz.link/p?fillomino/1/1/g", "line 2: there is a second address"),
        ("type=editor&pzprv3/fillomino/1/1/1", "the format `pzprv3`"),
        ("id=7", "nothing is fetched"),
    ] {
        assert_refused(fillomino(&link(query)), cause);
    }
    assert_refused(slitherlink(&link("slither/2/1/f")), "'f' in its data");
    assert_refused(numberlink(&link("numlin/2/1/1.")), "`?` at row 1, column 2");
}
