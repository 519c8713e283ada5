//! Links between pages lead somewhere, and every page has one from the README.

use std::fs;

use crate::{Page, pages, root};

fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|sign: char| !sign.is_alphanumeric() && sign != '-', "")
}

fn links_within_the_repository(page: &Page) -> Vec<String> {
    let prose = String::from_iter(page.prose());
    let mut links = Vec::new();
    for rest in prose.split("](").skip(1) {
        let (link, _) = rest.split_once(')').unwrap();
        if !link.contains("://") {
            links.push(link.to_string());
        }
    }
    links
}

#[test]
fn every_link_within_the_repository_has_its_file_and_heading() {
    let mut checked = 0;
    for page in pages() {
        let path = &page.path;
        for link in links_within_the_repository(&page) {
            let (file, heading) = link.split_once('#').unwrap_or((&link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(file.exists(), "{} links to {link}", path.display());

            if !heading.is_empty() {
                let target = fs::read_to_string(file).unwrap();
                let mut headings = target.lines().filter(|line| line.starts_with('#'));
                let is_there = headings.any(|line| anchor(line) == heading);
                assert!(is_there, "{} links to {link}", path.display());
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    for Page { path, .. } in pages() {
        if !path.ends_with("README.md") {
            let link = format!("]({}) |", path.strip_prefix(root()).unwrap().display());
            assert!(readme.contains(&link), "the README's table lacks {}", path.display());
        }
    }
}
