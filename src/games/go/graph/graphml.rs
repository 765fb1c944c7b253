//! A graph from GraphML. A point's name is its node's id.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use super::Draft;
use super::edges::Names;
use crate::io::input::quoted;

pub(super) fn is_xml(text: &str) -> bool {
    ["<?xml", "<!", "<graphml", "<gexf"]
        .iter()
        .any(|start| text.trim_start().starts_with(start))
}

pub(super) fn read(text: &str) -> Result<Draft> {
    let document =
        Document::parse(text.trim_start()).context("cannot read the board as GraphML")?;
    let root = document.root_element();
    ensure!(
        root.tag_name().name() == "graphml",
        "the board is XML of the kind {}, which is not read; convert it to GraphML or an edge list",
        quoted(root.tag_name().name())
    );
    // An editor's own elements, which may have the same names, are in other name spaces.
    let elements = |name: &'static str| {
        let space = root.tag_name().namespace();
        root.descendants().filter(move |node| {
            node.tag_name().name() == name && node.tag_name().namespace() == space
        })
    };
    let line = |node: Node<'_, '_>| {
        format!(
            "line {} of the GraphML",
            document.text_pos_at(node.range().start).row
        )
    };
    ensure!(
        elements("graph").count() == 1 && elements("hyperedge").next().is_none(),
        "a board in GraphML must be one graph, with no groups or hyperedges"
    );
    let mut draft = Draft::new();
    let mut names = Names::default();
    let mut declared = HashSet::new();
    for node in elements("node") {
        let id = node.attribute("id").context("a node has no id");
        let id = id.and_then(|id| names.point(&mut draft, id).map(|_| id));
        declared.insert(id.with_context(|| line(node))?);
    }
    for edge in elements("edge") {
        let [source, target] = ["source", "target"].map(|end| {
            let id = edge.attribute(end).filter(|id| declared.contains(id));
            let id = id.with_context(|| format!("{}: the edge's {end} is no node", line(edge)))?;
            names.point(&mut draft, id)
        });
        draft.link(source?, target?);
    }
    Ok(draft)
}
